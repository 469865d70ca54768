"""Linting a skill: what would keep Hermes from listing, loading or editing it, and references to missing files."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set

from cortexd.hosts.hermes import skill_format
from cortexd.hosts.hermes.skill_format import SKILL_FILE, SUPPORT_FOLDERS, Skill, SkillFiles
from cortexd.knowledge.findings import LintFinding, LintLevel, LintRule
from cortexd.text.front_matter import read_fields
from cortexd.text.markup import LinkStyle, Markup

LEAN_SKILL_FILE = 40_000

RULES = (
    UNREADABLE := LintRule("unreadable", LintLevel.ERROR),
    FRONT_MATTER := LintRule("front-matter", LintLevel.ERROR),
    DUPLICATE_NAME := LintRule("duplicate-name", LintLevel.ERROR),
    TOO_LARGE := LintRule("too-large", LintLevel.ERROR),
    DEAD_REFERENCE := LintRule("dead-reference", LintLevel.ERROR),
    NOT_CHECKED := LintRule("not-checked", LintLevel.WARNING),
    DEAD_LINK := LintRule("dead-link", LintLevel.WARNING),
    NOT_LEAN := LintRule("not-lean", LintLevel.WARNING),
    LONG_DESCRIPTION := LintRule("long-description", LintLevel.WARNING),
)

_NAME = re.compile(r"[a-z0-9][a-z0-9._-]*")
_RELATIVE_FILE = re.compile(r"[^/~$<{].*\.[A-Za-z]\w{0,4}")
_SUPPORT_FILE = re.compile(
    rf"""
    (?<![\w/.$}}>~-]) (?<!\]\()                        # Not the end of a longer path, and not a link.
    (?: \./ | (?:\$\{{?)? (?:HERMES_)? SKILL_DIR \}}? / )?  # The skill's own folder.
    (?P<path> (?P<folder>{"|".join(SUPPORT_FOLDERS)}) / [\w./-]{{1,200}} \.[A-Za-z]\w{{0,11}} )
    (?! [\w/*<{{-] | \.\w )                            # Not the start of a longer path, or of a pattern.
    """,
    re.VERBOSE,
)
_EXAMPLE_WORDS = re.compile(r"\b(?:e\.g\.|for example|such as|create|save|write|generate|add)", re.IGNORECASE)
_MARKED_NAME = re.compile(r"[`\[*]([\w-]{2,64})[`\]*]")  # `name`, [name] or *name*


def lint_skill(
    skill: Skill, files: SkillFiles, references: Mapping[str, str], neighbours: Set[str]
) -> Iterator[LintFinding]:
    """`references` are its Markdown references by path, and `neighbours` the names of skills that it may refer to."""
    path = f"{skill.path}/{SKILL_FILE}"
    if skill.unreadable:
        yield UNREADABLE.at(path, f"Hermes cannot load it: {skill.unreadable}")
        return
    yield from _format(skill, path)
    yield from _sizes(skill, files, path)
    if files.shortfall:
        yield NOT_CHECKED.at(path, f"{files.shortfall}, so its references were not checked")
        return
    yield from _dead_references(skill, files, neighbours, path)
    for name, text in references.items():
        for line, target in _dead_links(Markup(text), name, files):
            yield DEAD_LINK.at(f"{skill.path}/{name}", f"{target} does not exist", line)


def duplicate_names(skills: Iterable[Skill]) -> Iterator[LintFinding]:
    """Hermes refuses to choose between two skills with the same name."""
    called: defaultdict[str, list[Skill]] = defaultdict(list)
    for skill in skills:
        for name in {skill.name, skill.folder_name}:
            called[name].append(skill)
    for name, group in called.items():
        for skill in (skill for skill in group if skill.name == name and len(group) > 1):
            other = next(one for one in group if one is not skill)
            yield DUPLICATE_NAME.at(f"{skill.path}/{SKILL_FILE}", f'"{name}" also names {other.path}; rename one')


def _format(skill: Skill, path: str) -> Iterator[LintFinding]:
    fields, body = read_fields(skill.text)
    if fields is None or not skill.text.startswith("---"):
        yield FRONT_MATTER.at(path, "must begin with front matter that gives a name and a description")
        return
    if fields.problem:
        yield FRONT_MATTER.at(path, f"the front matter is not valid YAML: {fields.problem}")
    if len(skill.text) - len(body) > skill_format.LISTED_HEAD:
        yield FRONT_MATTER.at(path, f"Hermes lists only front matter of up to {skill_format.LISTED_HEAD:,} characters")
    yield from (FRONT_MATTER.at(path, f"has no {key}") for key in ("name", "description") if not fields.text(key))
    if (name := fields.text("name")) and (len(name) > skill_format.LONGEST_NAME or not _NAME.fullmatch(name)):
        fix = f"use up to {skill_format.LONGEST_NAME} lower-case letters, digits and hyphens"
        yield FRONT_MATTER.at(path, f'the name is "{name[:80]}"; {fix}', fields.lines.get("name", 1))
    length, line = len(skill.description), fields.lines.get("description", 1)
    if length > skill_format.LONGEST_DESCRIPTION:
        yield FRONT_MATTER.at(
            path, f"the description has {length:,} characters, over {skill_format.LONGEST_DESCRIPTION:,}", line
        )
    elif length > skill_format.LISTED_DESCRIPTION:
        message = f"the description has {length} characters, and the prompt shows {skill_format.LISTED_DESCRIPTION}"
        yield LONG_DESCRIPTION.at(path, message, line)
    if not body.strip():
        yield FRONT_MATTER.at(path, "has nothing after its front matter")


def _sizes(skill: Skill, files: SkillFiles, path: str) -> Iterator[LintFinding]:
    if (size := len(skill.text)) > skill_format.LONGEST_SKILL_FILE:
        yield TOO_LARGE.at(path, f"has {size:,} characters; Hermes edits none over {skill_format.LONGEST_SKILL_FILE:,}")
    elif size > LEAN_SKILL_FILE:
        yield NOT_LEAN.at(path, f"all its {size:,} characters load at once; move the detail to references/")
    for name, size in files.sizes.items():
        if (
            size > skill_format.LARGEST_SUPPORT_FILE
            and name.startswith("references/")
            and name.endswith((".md", ".txt"))
        ):
            yield TOO_LARGE.at(f"{skill.path}/{name}", f"has {size:,} bytes, too many to load; split it")


def _dead_references(skill: Skill, files: SkillFiles, neighbours: Set[str], path: str) -> Iterator[LintFinding]:
    markup, first_lines = Markup(skill.text), dict[str, int]()
    for line, target in (*_dead_links(markup, SKILL_FILE, files), *_dead_mentions(markup, files, neighbours)):
        first_lines.setdefault(target, line)
    for target, line in first_lines.items():
        yield DEAD_REFERENCE.at(path, f"{target} does not exist", line)


def _dead_links(markup: Markup, origin: str, files: SkillFiles) -> Iterator[tuple[int, str]]:
    for link in markup.links():
        if link.style is LinkStyle.MARKDOWN and _RELATIVE_FILE.fullmatch(link.target):
            places = [posixpath.normpath(posixpath.join(base, link.target)) for base in (posixpath.dirname(origin), "")]
            if not places[0].startswith(".") and not any(place in files.sizes for place in places):
                yield link.line, link.target.removeprefix("./")


def _dead_mentions(markup: Markup, files: SkillFiles, neighbours: Set[str]) -> Iterator[tuple[int, str]]:
    """Paths in prose and commands. A project has `scripts/` too, so a folder counts only if the skill has it."""
    own_folders = {"references", *(name.partition("/")[0] for name in files.sizes)}
    lines = zip(["", *markup.lines], markup.lines, markup.outside_code.split("\n"), strict=False)
    for number, (above, line, as_prose) in enumerate(lines, 1):
        for found in _SUPPORT_FILE.finditer(line):
            before = line[max(0, found.start() - 200) : found.start()]
            is_own = found["folder"] in own_folders and (as_prose or found["folder"] == "scripts")
            is_example = _EXAMPLE_WORDS.search(before, len(before) - 60)
            is_a_neighbours = not neighbours.isdisjoint(_MARKED_NAME.findall(f"{above[-200:]} {before}"))
            is_doubtful = is_example or is_a_neighbours or not is_own
            if found["path"] not in files.sizes and ("SKILL_DIR" in found[0] or not is_doubtful):
                yield number, found["path"]
