"""The files that an agent loads by itself. cortexd can say what is in them, and can take nothing out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path

from cortexd.context.discovery import Context
from cortexd.context.files import ContextFile, ServedFile, SkipCause
from cortexd.context.imports import imports_of
from cortexd.context.project import Project
from cortexd.context.rule_scope import CLAUDE_RULES, scope_of
from cortexd.context.rules import rules_below
from cortexd.context.truncation import Cut
from cortexd.hosts.formats import Loading

MAX_FILES = 200


def discover_self_loaded(project: Project, loading: Loading, touched: Sequence[Path] = ()) -> Context:
    """At a session's start, or once its tools have also `touched` some paths."""
    finder = _Finder(project, loading, touched)
    own = [*finder.first_with_text(loading.own), *finder.rules(loading.own_rules, project.root)]
    files = [_as_loaded(one) for one in finder.with_imports(own, is_own=True)]
    room = loading.max_bytes
    for document in finder.with_imports(list(finder.project_files()), is_own=False):
        if room is not None and room <= 0:
            project.skip(document.path, SkipCause.NO_ROOM, f"the files above it take all {loading.max_bytes:,} bytes")
            continue
        files.append(_as_loaded(document, _cut(document, room, loading) if room else None))
        room = room and room - len(document.source.text.encode(errors="replace"))
    return Context(None, "", tuple(files), project.skipped)


class _Finder:
    def __init__(self, project: Project, loading: Loading, touched: Sequence[Path]) -> None:
        self._project, self._loading, self._touched = project, loading, touched
        self._seen: set[Path] = set()

    def project_files(self) -> Iterator[ContextFile]:
        project, loading = self._project, self._loading
        chain = (
            [*reversed(project.cwd.parents), project.cwd] if loading.above_the_project else project.down_to(project.cwd)
        )
        below = (up for path in self._touched for up in (*reversed(path.parents), path) if project.cwd in up.parents)
        has_main = any(self._existing(folder, loading.names) for folder in chain)
        for folder in dict.fromkeys([*chain, *below]):
            main, other = self._existing(folder, loading.names), self._existing(folder, loading.other_names)
            chosen = main[:1] if loading.one_for_each_folder else main or ([] if has_main else other)
            loaded = set(map(project.files.resolve, chosen))
            for path in (path for path in (*main, *other) if project.files.resolve(path) not in loaded):
                winner = chosen[0].name if chosen else loading.names[0]
                project.skip(path, SkipCause.NOT_CHOSEN, f"{loading.title} takes {winner} instead")
            yield from filter(None, map(self._load, chosen))
            yield from self.rules(loading.own_rules and folder / ".claude/rules", folder)

    def first_with_text(self, paths: Sequence[Path]) -> list[ContextFile]:
        return list(islice(filter(None, map(self._load, filter(self._project.files.exists, paths))), 1))

    def rules(self, folder: Path | None, base: Path) -> Iterator[ContextFile]:
        below = [path.relative_to(base).as_posix() for path in self._touched if path.is_relative_to(base)]
        for path in rules_below(self._project, folder, CLAUDE_RULES) if folder else ():
            if rule := self._load(path):
                scope = scope_of(rule.source.text, CLAUDE_RULES)
                if scope.always or (below and scope.covers(below, self._project.afford_globs)):
                    yield rule
                else:
                    self._project.skip(
                        path, SkipCause.NOT_CHOSEN, f"it loads when a tool reads {', '.join(scope.globs)}"
                    )

    def with_imports(self, documents: Sequence[ContextFile], *, is_own: bool, depth: int = 0) -> Iterator[ContextFile]:
        project, most = self._project, self._loading.import_depth
        for document in documents:
            yield document
            for path in imports_of(project, document, document.excerpt.text) if most else ():
                if depth == most:
                    project.skip(path, SkipCause.OUT_OF_BOUNDS, f"{self._loading.title} follows imports {most} deep")
                elif imported := self._load(path, document.path):
                    if not (is_own or path.is_relative_to(project.root)):
                        notice = "it is outside the project, so it loads only once you have allowed that"
                        imported = replace(imported, source=replace(imported.source, notice=notice))
                    yield from self.with_imports([imported], is_own=is_own, depth=depth + 1)

    def _existing(self, folder: Path, names: Sequence[str]) -> list[Path]:
        paths = (folder / name for name in names)
        return [path for path in paths if path not in self._loading.own and self._project.files.exists(path)]

    def _load(self, path: Path, imported_by: Path | None = None) -> ContextFile | None:
        project, real = self._project, self._project.files.resolve(path)
        if real in self._seen:
            return None
        self._seen.add(real)
        if self._loading.excluded and _matches([path, real], self._loading.excluded):
            project.skip(path, SkipCause.NOT_CHOSEN, f"{self._loading.title}'s settings exclude it")
        elif len(self._seen) > MAX_FILES:
            project.skip(path, SkipCause.OUT_OF_BOUNDS, f"it may load, but cortexd looks at {MAX_FILES} files")
        else:
            return project.load_anywhere(path, imported_by)
        return None


def _matches(paths: Sequence[Path], globs: Sequence[str]) -> bool:
    from wcmatch import glob  # Slow to import, and `check` needs none of it.

    return bool(glob.globfilter(list(map(str, paths)), globs, flags=glob.GLOBSTAR | glob.DOTGLOB))


def _cut(document: ContextFile, room: int, loading: Loading) -> Cut | None:
    lines = document.source.text.removesuffix("\n").split("\n")
    whole = sum(end <= room + 1 for end in accumulate(len(line.encode(errors="replace")) + 1 for line in lines))
    notice = (
        f"lines {whole + 1} to {len(lines)} are cut: {loading.title} loads {loading.max_bytes:,} bytes of a project"
    )
    return Cut(whole + 1, notice, len(document.source.text)) if whole < len(lines) else None


def _as_loaded(document: ContextFile, cut: Cut | None = None) -> ServedFile:
    """Its text is the scanned one, as everywhere, though the agent has the original."""
    file = document.cut_to(len(document.body) + 1)
    return replace(file, cut=cut, notices=(*file.notices, cut.notice)) if cut else file
