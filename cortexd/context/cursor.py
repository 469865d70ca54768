"""Cursor's rule modules, `.cursor/rules/*.mdc`, and when each applies.

Their front matter only looks like YAML (`globs: *.tsx` is not valid there), so it is read line by line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

from wcmatch import glob

from cortexd.context.document import Cause, Document
from cortexd.context.project import Project
from cortexd.text.front_matter import split_front_matter

MAX_RULES = 500
_MAX_FOLDER_DEPTH = 3
_MAX_WILDCARDS = 6  # Matching backtracks, so more could stall a request.
_GLOB_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.MATCHBASE | glob.NEGATE
# A value runs on over the indented lines and list items below its key.
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_COMMENT = re.compile(r"[ \t]#.*")
_LIST_MARKER = re.compile(r"^[ \t]*-[ \t]", re.MULTILINE)
_GLOB = re.compile(r"""(?:\{[^{}]*\}|[^\s,"'])+""")


@dataclass(frozen=True, slots=True)
class Scope:
    always: bool
    globs: tuple[str, ...] = ()
    costly_globs: tuple[str, ...] = ()
    """Those with too many wildcards, which match nothing."""

    def covers(self, relative: Path) -> bool:
        try:
            return glob.globmatch(relative.as_posix(), self.globs, flags=_GLOB_FLAGS)
        except Exception:  # noqa: BLE001 - the library does not export its error for braces that expand without end.
            return False


def scope_of(text: str) -> Scope:
    """A file with no front matter always applies, as it does in Hermes."""
    front_matter, _ = split_front_matter(text)
    if front_matter is None:
        return Scope(always=True)
    fields = {key.lower(): _COMMENT.sub("", value).strip() for key, value in _FIELD.findall(front_matter)}
    listed = fields.get("globs", "")
    listed = listed[1:-1] if listed.startswith("[") and listed.endswith("]") else _LIST_MARKER.sub("", listed)
    globs = [found.removeprefix("./").lstrip("/") for found in _GLOB.findall(listed) if found != "null"]
    return Scope(
        always=fields.get("alwaysapply", "").strip("\"'").lower() in ("true", "yes", "on"),
        globs=tuple(f"{one}**" if one.endswith("/") else one for one in globs if _is_cheap(one)),
        costly_globs=tuple(filterfalse(_is_cheap, globs)),
    )


def rule_paths(project: Project, directory: Path) -> list[Path]:
    if not project.spellings(directory, ".cursor"):
        return []
    folder = directory / ".cursor" / "rules"
    paths = sorted(_rules_below(project, folder, _MAX_FOLDER_DEPTH))
    if len(paths) > MAX_RULES:
        project.skip(folder, Cause.OUT_OF_BOUNDS, f"only its first {MAX_RULES} rules are read")
    return paths[:MAX_RULES]


def standing_rules(project: Project, directory: Path) -> Iterator[Document]:
    for rule, scope in _rules(project, directory):
        if scope.always:
            yield rule
        elif scope.globs:
            project.skip(
                rule.path, Cause.NOT_CHOSEN, f"it arrives as a hint when a tool touches {', '.join(scope.globs)}"
            )
        else:
            project.skip(rule.path, Cause.NOT_CHOSEN, "it has neither alwaysApply: true nor globs")


def rules_for(project: Project, directory: Path, touched: list[Path]) -> Iterator[Document]:
    """The rules of `directory` whose globs match a touched path."""
    below = [path.relative_to(directory) for path in touched if path.is_relative_to(directory)]
    return (rule for rule, scope in _rules(project, directory) if not scope.always and any(map(scope.covers, below)))


def _rules(project: Project, directory: Path) -> Iterator[tuple[Document, Scope]]:
    for path in rule_paths(project, directory):
        if rule := project.load(path):
            scope = scope_of(rule.source.text)
            if scope.costly_globs and not scope.always:
                reason = f"its glob {scope.costly_globs[0]} has more than {_MAX_WILDCARDS} wildcards; split it"
                project.skip(path, Cause.OUT_OF_BOUNDS, reason)
            yield rule, scope


def _rules_below(project: Project, folder: Path, depth: int) -> Iterator[Path]:
    listing = project.listing(folder)
    yield from (folder / name for name in listing.names if name.lower().endswith(".mdc"))
    for name in listing.subdirectories:
        if depth:
            yield from _rules_below(project, folder / name, depth - 1)
        else:
            project.skip(folder / name, Cause.OUT_OF_BOUNDS, f"rules are read at most {_MAX_FOLDER_DEPTH} folders deep")


def _is_cheap(pattern: str) -> bool:
    return len(re.findall(r"\*+", pattern)) <= _MAX_WILDCARDS
