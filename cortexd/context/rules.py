"""Rule folders, `.cursor/rules` and `.claude/rules`, and when each rule in them applies.

Their front matter only looks like YAML (`globs: *.tsx` is not valid there), so it is read line by line.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

from wcmatch import glob

from cortexd.context.files import ContextFile, SkipCause
from cortexd.context.project import Project
from cortexd.text.front_matter import split_front_matter
from cortexd.text.wording import shortened

MAX_RULES = 500
_MAX_FOLDER_DEPTH = 3
_MAX_WILDCARDS = 6  # Matching backtracks, so more could stall a request.
_MAX_DESCRIPTION_CHARS = 300
_MAX_FRONT_MATTER_CHARS = 20_000
_GLOB_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.MATCHBASE | glob.NEGATE
# A value runs on over the indented lines and list items below its key.
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_COMMENT = re.compile(r"[ \t]#.*")
_LIST_MARKER = re.compile(r"^[ \t]*-[ \t]", re.MULTILINE)
_GLOB = re.compile(r"""(?:\{[^{}]*\}|[^\s,"'])+""")


@dataclass(frozen=True, slots=True)
class RuleFormat:
    folder: str
    suffix: str
    globs_key: str
    always_key: str | None
    """If None, every rule without globs always applies."""


CURSOR_RULES = RuleFormat(".cursor", ".mdc", "globs", "alwaysapply")
CLAUDE_RULES = RuleFormat(".claude", ".md", "paths", None)


@dataclass(frozen=True, slots=True)
class RuleScope:
    always: bool
    globs: tuple[str, ...] = ()
    costly_globs: tuple[str, ...] = ()
    """Globs with too many wildcards. They match nothing."""
    description: str = ""

    def covers(self, relative: Path) -> bool:
        try:
            return glob.globmatch(relative.as_posix(), self.globs, flags=_GLOB_FLAGS)
        except Exception:  # noqa: BLE001 - the library does not export its error for braces that expand without end.
            return False


def scope_of(text: str, rules: RuleFormat) -> RuleScope:
    """A file with no front matter always applies, as it does in Hermes."""
    front_matter, _ = split_front_matter(text[:_MAX_FRONT_MATTER_CHARS])
    if front_matter is None:
        return RuleScope(always=True)
    fields = {key.lower(): _COMMENT.sub("", value).strip() for key, value in _FIELD.findall(front_matter)}
    listed = fields.get(rules.globs_key, "")
    listed = listed[1:-1] if listed.startswith("[") and listed.endswith("]") else _LIST_MARKER.sub("", listed)
    globs = [found.removeprefix("./").lstrip("/") for found in _GLOB.findall(listed) if found != "null"]
    always = fields.get(rules.always_key, "").strip("\"'").lower() if rules.always_key else None
    return RuleScope(
        always=not globs if always is None else always in ("true", "yes", "on"),
        globs=tuple(f"{one}**" if one.endswith("/") else one for one in globs if _is_cheap(one)),
        costly_globs=tuple(filterfalse(_is_cheap, globs)),
        description=" ".join(fields.get("description", "").lstrip("|>-").split()).strip("\"'"),
    )


def rule_paths(project: Project, directory: Path, rules: RuleFormat) -> list[Path]:
    if not project.has_settings_folder(directory, rules.folder):
        return []
    folder = directory / rules.folder / "rules"
    paths = sorted(_rules_below(project, folder, rules.suffix, _MAX_FOLDER_DEPTH))
    if len(paths) > MAX_RULES:
        project.skip(folder, SkipCause.OUT_OF_BOUNDS, f"only its first {MAX_RULES} rules are read")
    return paths[:MAX_RULES]


def scopes(project: Project, directory: Path, rules: RuleFormat) -> Iterator[tuple[Path, RuleScope]]:
    for path in rule_paths(project, directory, rules):
        if source := project.read(path):
            scope = scope_of(source.text, rules)
            if scope.costly_globs and not scope.always:
                reason = f"its glob {scope.costly_globs[0]} has more than {_MAX_WILDCARDS} wildcards; split it"
                project.skip(path, SkipCause.OUT_OF_BOUNDS, reason)
            yield path, scope


def always_on_rules(project: Project, directory: Path, rules: RuleFormat) -> Iterator[ContextFile]:
    for path, scope in scopes(project, directory, rules):
        if scope.always and (rule := project.load(path)):
            yield rule
        elif scope.globs:
            project.skip(
                path, SkipCause.NOT_CHOSEN, f"it arrives as a hint when a tool touches {', '.join(scope.globs)}"
            )


def rules_for(project: Project, directory: Path, rules: RuleFormat, touched: list[Path]) -> Iterator[ContextFile]:
    """The rules of `directory` whose globs match a touched path."""
    below = [path.relative_to(directory) for path in touched if path.is_relative_to(directory)]
    for path, scope in scopes(project, directory, rules):
        if not scope.always and any(map(scope.covers, below)) and (rule := project.load(path)):
            yield rule


def list_rules_on_request(project: Project, directory: Path, rules: RuleFormat, listed: Collection[Path] = ()) -> None:
    """List the rules that no glob will trigger, so that the agent can open them itself."""
    for path, scope in scopes(project, directory, rules):
        if path not in listed and not scope.always and (scope.costly_globs or not scope.globs):
            if not scope.costly_globs:
                project.unskip(path)
                project.skip(path, SkipCause.NOT_CHOSEN, "it has neither alwaysApply: true nor globs")
            project.list_if_safe(path, shortened(scope.description, _MAX_DESCRIPTION_CHARS) or "a rule on request")


def _rules_below(project: Project, folder: Path, suffix: str, depth: int) -> Iterator[Path]:
    listing = project.listing(folder)
    yield from (folder / name for name in listing.names if name.lower().endswith(suffix))
    for name in listing.subdirectories:
        if depth:
            yield from _rules_below(project, folder / name, suffix, depth - 1)
        else:
            project.skip(
                folder / name, SkipCause.OUT_OF_BOUNDS, f"rules are read at most {_MAX_FOLDER_DEPTH} folders deep"
            )


def _is_cheap(pattern: str) -> bool:
    return len(re.findall(r"\*+", pattern)) <= _MAX_WILDCARDS
