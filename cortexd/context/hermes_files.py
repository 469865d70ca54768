"""The files that Hermes would load without cortexd. The agent gets the path of each one that cortexd does not load.

Hermes's versions choose differently, so this covers 0.19's choice and that of later ones, which also read
`AGENTS.override.md` and each folder from the git root down.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from cortexd.context.files import SkipCause
from cortexd.context.kinds import NAMES, ContextKind
from cortexd.context.project import Project
from cortexd.context.rule_scope import CURSOR_RULES
from cortexd.context.rules import scopes
from cortexd.text.digest import digest

_OVERRIDE, _AGENTS, _CLAUDE, _CURSOR = "AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".cursorrules"
# Hermes finds other spellings only where the file system ignores case, so those do not end its search.
_EXACT_NAMES = frozenset({_AGENTS, _AGENTS.lower(), _CLAUDE, _CLAUDE.lower(), _CURSOR})


def list_hermes_start_files(project: Project, loaded: Mapping[Path, str]) -> None:
    """`loaded` gives the digest of each file that the session has."""
    _list(project, _at_start(project), loaded)


def list_hermes_hint_files(project: Project, directory: Path, loaded: Mapping[Path, str]) -> None:
    tried, _ = _search(project, directory, _AGENTS, _CLAUDE, _CURSOR)
    _list(project, [*project.spellings(directory, _OVERRIDE), *tried], loaded)


def _at_start(project: Project) -> Iterator[Path]:
    chain = project.down_to(project.cwd)
    own = (path for up in reversed(chain) for name in NAMES[ContextKind.HERMES] for path in project.spellings(up, name))
    # Hermes looks only at the nearest, and goes on to the other kinds if that one is empty.
    for path in own:
        yield path
        if path.name in NAMES[ContextKind.HERMES]:
            if _has_text(project, path):
                return
            break
    for directory in chain:
        yield from (*project.spellings(directory, _OVERRIDE), *_search(project, directory, _AGENTS)[0])
    tried, has_found = _search(project, project.cwd, _AGENTS, _CLAUDE)
    yield from tried
    if not has_found:
        yield from project.spellings(project.cwd, _CURSOR)
        # The other rules arrive as hints, or are listed already.
        yield from (path for path, scope in scopes(project, project.cwd, CURSOR_RULES) if scope.always)


def _search(project: Project, directory: Path, *names: str) -> tuple[list[Path], bool]:
    """The files that Hermes tries, up to the first that it can use, and whether there is one."""
    tried = []
    for path in (path for name in names for path in project.spellings(directory, name)):
        tried.append(path)
        if path.name in _EXACT_NAMES and _has_text(project, path):
            return tried, True
    return tried, False


def _has_text(project: Project, path: Path) -> bool:
    """Hermes reads only UTF-8."""
    source = project.read(path)
    return bool(source and source.is_utf8 and source.text.strip())


def _list(project: Project, paths: Iterable[Path], loaded: Mapping[Path, str]) -> None:
    for path in dict.fromkeys(paths):
        if path in loaded:
            continue
        project.skip(path, SkipCause.NOT_CHOSEN, "another file has priority")
        skip, source = project.why_skipped(path), project.read(path)
        is_known = source and digest(source.text) in loaded.values()
        if skip.cause is SkipCause.NOT_CHOSEN and not skip.listed and not is_known:
            project.list_if_safe(path, "more instructions; where they differ from the ones loaded, those win")
