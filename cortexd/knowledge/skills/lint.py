"""What would keep Hermes from listing, loading or editing a skill, and what it names that is not there."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass

from cortexd.knowledge.fields import read_fields
from cortexd.knowledge.findings import LintFinding, LintLevel, LintRule
from cortexd.knowledge.markup import LinkStyle, Markup
from cortexd.knowledge.skills import format
from cortexd.knowledge.skills.format import SKILL_FILE, SUPPORT_FOLDERS, Skill

LEAN_SKILL_FILE = 40_000

RULES = (
    UNREADABLE := LintRule("unreadable", LintLevel.ERROR),
    FRONT_MATTER := LintRule("front-matter", LintLevel.ERROR),
    DUPLICATE_NAME := LintRule("duplicate-name", LintLevel.ERROR),
    TOO_LARGE := LintRule("too-large", LintLevel.ERROR),
    DEAD_REFERENCE := LintRule("dead-reference", LintLevel.ERROR),
    DEAD_LINK := LintRule("dead-link", LintLevel.WARNING),
    NOT_LEAN := LintRule("not-lean", LintLevel.WARNING),
    LONG_DESCRIPTION := LintRule("long-description", LintLevel.WARNING),
)

_NAME = re.compile(r"[a-z0-9][a-z0-9._-]*")
_SKILL_FOLDER = r"(?:\./|(?:\$\{?)?(?:HERMES_)?SKILL_DIR\}?/)?"
_SUPPORT_FILE = re.compile(
    rf"(?<![\w/.$}}>~-])(?<!\]\(){_SKILL_FOLDER}((?:{'|'.join(SUPPORT_FOLDERS)})/[\w./-]{{1,200}}\.[A-Za-z]\w{{0,11}})(?![\w/*<{{-]|\.\w)"
)
_ILLUSTRATION = re.compile(r"\b(?:e\.g\.|for example|such as|create|save|write|generate|add)", re.IGNORECASE)
_MARKED_NAME = re.compile(r"[`\[*]([\w-]{2,64})[`\]*]")
_FILE_LINK = re.compile(r"[^/~$<{].*\.[A-Za-z]\w{0,4}")


@dataclass(frozen=True, slots=True)
class Contents:
    """Of a skill's folder, by relative path."""

    sizes: Mapping[str, int]
    references: Mapping[str, str]
    """The text of its Markdown references."""
    neighbours: Set[str]
    """The names of the skills beside it, whose files it may mention."""


def lint_skill(skill: Skill, contents: Contents) -> Iterator[LintFinding]:
    path = f"{skill.path}/{SKILL_FILE}"
    if skill.unreadable:
        yield UNREADABLE.at(path, f"Hermes cannot load it: {skill.unreadable}")
        return
    yield from _format(skill, path)
    yield from _sizes(skill, contents, path)
    yield from _dead_references(skill, contents, path)
    for name, text in contents.references.items():
        for line, target in _dead_links(Markup(text), name, contents):
            yield DEAD_LINK.at(f"{skill.path}/{name}", f"{target} does not exist", line)


def duplicate_names(skills: Iterable[Skill]) -> Iterator[LintFinding]:
    """Hermes refuses to choose between two skills that answer to one name."""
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
    if len(skill.text) - len(body) > format.LISTED_HEAD:
        yield FRONT_MATTER.at(path, f"Hermes lists only front matter of up to {format.LISTED_HEAD:,} characters")
    yield from (FRONT_MATTER.at(path, f"has no {key}") for key in ("name", "description") if not fields.text(key))
    if (name := fields.text("name")) and (len(name) > format.LONGEST_NAME or not _NAME.fullmatch(name)):
        fix = f"use up to {format.LONGEST_NAME} lower-case letters, digits and hyphens"
        yield FRONT_MATTER.at(path, f'the name is "{name[:80]}"; {fix}', fields.lines.get("name", 1))
    length, line = len(skill.description), fields.lines.get("description", 1)
    if length > format.LONGEST_DESCRIPTION:
        yield FRONT_MATTER.at(
            path, f"the description has {length:,} characters, over {format.LONGEST_DESCRIPTION:,}", line
        )
    elif length > format.LISTED_DESCRIPTION:
        message = f"the description has {length} characters, and the prompt shows {format.LISTED_DESCRIPTION}"
        yield LONG_DESCRIPTION.at(path, message, line)
    if not body.strip():
        yield FRONT_MATTER.at(path, "has nothing after its front matter")


def _sizes(skill: Skill, contents: Contents, path: str) -> Iterator[LintFinding]:
    if (size := len(skill.text)) > format.LONGEST_SKILL_FILE:
        yield TOO_LARGE.at(path, f"has {size:,} characters; Hermes edits none over {format.LONGEST_SKILL_FILE:,}")
    elif size > LEAN_SKILL_FILE:
        yield NOT_LEAN.at(path, f"all its {size:,} characters load at once; move the detail to references/")
    for name, size in contents.sizes.items():
        if size > format.LARGEST_SUPPORT_FILE and name.startswith("references/") and name.endswith((".md", ".txt")):
            yield TOO_LARGE.at(f"{skill.path}/{name}", f"has {size:,} bytes, too many to load; split it")


def _dead_references(skill: Skill, contents: Contents, path: str) -> Iterator[LintFinding]:
    markup = Markup(skill.text)
    dead = {target: line for line, target in reversed(list(_dead_links(markup, SKILL_FILE, contents)))}
    for line, target in _mentions(markup, contents):
        dead.setdefault(target, line)
    for target, line in sorted(dead.items(), key=lambda item: item[1]):
        yield DEAD_REFERENCE.at(path, f"{target} does not exist", line)


def _dead_links(markup: Markup, origin: str, contents: Contents) -> Iterator[tuple[int, str]]:
    for link in markup.links():
        if link.style is LinkStyle.MARKDOWN and _FILE_LINK.fullmatch(link.target):
            places = [posixpath.normpath(posixpath.join(base, link.target)) for base in (posixpath.dirname(origin), "")]
            if not places[0].startswith(".") and not any(place in contents.sizes for place in places):
                yield link.line, link.target.removeprefix("./")


def _mentions(markup: Markup, contents: Contents) -> Iterator[tuple[int, str]]:
    """Paths in prose and commands. A project has `scripts/` too, so a folder counts only if the skill has it."""
    own_folders = {"references", *(name.partition("/")[0] for name in contents.sizes)}
    outside_code = markup.outside_code.split("\n")
    for number, line in enumerate(markup.lines, 1):
        for found in _SUPPORT_FILE.finditer(line):
            folder = found[1].partition("/")[0]
            is_own = folder in own_folders and (outside_code[number - 1] or folder == "scripts")
            is_example = _ILLUSTRATION.search(line, max(0, found.start() - 60), found.start())
            before = f"{markup.lines[number - 2][-200:]} {line[max(0, found.start() - 200) : found.start()]}"
            is_neighbours = not contents.neighbours.isdisjoint(_MARKED_NAME.findall(before))
            is_doubtful = is_example or is_neighbours or not is_own
            if found[1] not in contents.sizes and ("SKILL_DIR" in found[0] or not is_doubtful):
                yield number, found[1]
