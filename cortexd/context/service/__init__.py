"""The context routes: what loads at the start, what a tool call adds, and what has changed since."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cortexd.context import store
from cortexd.context.changes import describe_changes
from cortexd.context.discovery import Context, Soul, discover
from cortexd.context.files import ServedFile, Skipped
from cortexd.context.hints import find_hints, reload_hints
from cortexd.context.ownership import Ownership
from cortexd.context.project import Project
from cortexd.context.self_loaded import discover_self_loaded
from cortexd.context.service.cache import ChangeAnnouncer, ContextCache, ContextKey
from cortexd.context.service.messages import (
    ChangesReply,
    ChangesRequest,
    ContextReply,
    ContextRequest,
    HintsReply,
    HintsRequest,
    SoulFile,
    loaded_files,
    skipped_files,
)
from cortexd.context.service.projects import listed_projects, open_project, open_soul, raise_limit, with_hermes_limits
from cortexd.context.settings import ContextSettings
from cortexd.context.store import ContextSession, GivenFile, directory_in_hand
from cortexd.context.touches import touches
from cortexd.core.dispatch import Call, Shared, absolute_path, existing_directory, operation
from cortexd.core.freshness import Disk
from cortexd.core.locks import Locks
from cortexd.hosts.formats import Loading
from cortexd.scan.service.verdicts import ScanningService, Verdicts
from cortexd.text.digest import digest
from cortexd.text.paths import path_text

if TYPE_CHECKING:
    from cortexd.hosts.protocol import Host

_FILES_NAMED = 4


class ContextService(ScanningService):
    def __init__(self, shared: Shared, verdicts: Verdicts) -> None:
        super().__init__(shared, verdicts)
        self._announcer = ChangeAnnouncer(shared.journal)
        self._cache = ContextCache(shared, verdicts, self._announcer)
        # Tools run in parallel, and two that touch one folder must not both get its hint.
        self._sessions = Locks()

    @operation("/v1/context")
    def context(self, request: ContextRequest, call: Call) -> ContextReply:
        """The project context and SOUL.md that a session starts with."""
        from cortexd.hosts.registry import requested_host  # `check` loads this package, and needs no agent.

        cwd = existing_directory(request.cwd, "cwd")
        if loading := requested_host(request.agent, request.agent_home, call).loading(cwd):
            found = self.self_loaded(call, cwd, loading)
            whole = digest("\0".join(file.digest for file in found.files))
            return ContextReply(None, "", loaded_files(found.files), skipped_files(found.skipped), None, whole)
        if request.dry_run:
            cwd = Path(directory_in_hand(self.shared.store, call.home, request.session_id, request.cwd) or cwd)
        max_chars = _max_chars(request, call)
        context = self._cache.context(ContextKey(cwd, request.agents_md, max_chars), call)
        soul = self._cache.soul(call, max_chars, create=not request.dry_run)
        files, skipped = (*context.files, *soul.files), _skipped_at_start(context, soul, cwd, call)
        if request.session_id and not request.dry_run:
            with self._sessions[request.session_id]:
                earlier = store.load(self.shared.store, call.home, request.session_id)
                session = replace(
                    _in_directory(earlier or ContextSession(None, None, {}, {}), request.cwd),
                    agents_md=request.agents_md,
                    max_chars=max_chars,
                    start=_given(files),
                    listed_at_start=_listed(context.skipped),
                )
                self._save(call, request.session_id, earlier, session)
        self._record("context", call, cwd, files, skipped, session_id=request.session_id, kind=context.kind)
        soul_file = next((replace(SoulFile.of(file), text=file.text) for file in soul.files), None)
        whole = _digest_of_both(context.prompt, soul_file.text if soul_file else "")
        return ContextReply(
            context.kind, context.prompt, loaded_files(context.files), skipped_files(skipped), soul_file, whole
        )

    @operation("/v1/context/hints")
    def hints(self, request: HintsRequest, call: Call) -> HintsReply:
        """The instructions that a tool call brings into play, once for each session."""
        cwd = existing_directory(request.cwd, "cwd")
        observed = absolute_path(request.shell, "shell") if request.shell else None
        with self._sessions[request.session_id]:
            before = self._session(request.session_id, cwd, call)
            session = _drop_forgotten_hints(_in_directory(before, request.cwd), request)
            key = ContextKey(cwd, session.agents_md, session.max_chars)
            project = self._cache.project(key, call.revision, Disk(), request.min_chars)
            ownership = _ownership(project, call, request.install_tree, request.sandboxed)
            previous = Path(session.previous_shell) if session.previous_shell else None
            touched = touches(project, request.args, Path(session.shell or project.cwd), previous, observed)
            loaded = {Path(path): file.digest for path, file in (session.start | session.hints).items()}
            listed = set(map(Path, session.listed_at_start | session.listed_in_hints))
            hints = find_hints(ownership, touched.paths, loaded, listed)
            session = replace(
                session,
                hints=session.hints | _given(hints.files),
                listed_in_hints=session.listed_in_hints | _listed(hints.skipped),
                shell=path_text(touched.shell),
                previous_shell=path_text(touched.previous_shell) if touched.previous_shell else None,
            )
            if hints.project and not request.sandboxed:
                is_own = hints.project == ownership.own_folder
                session = replace(session, project=None if is_own else path_text(hints.project))
            self._save(call, request.session_id, before, session)
        if hints.project and session.project not in (None, before.project):
            self._cache.follow(ContextKey(hints.project))
        self._announcer.compare(None, hints.files)
        if hints.files or hints.skipped:
            place = hints.project or cwd
            self._record(
                "hint", call, place, hints.files, hints.skipped, session_id=request.session_id, tool=request.tool
            )
        return HintsReply(hints.text, loaded_files(hints.files), skipped_files(hints.skipped), session.project)

    @operation("/v1/context/changes")
    def changes(self, request: ChangesRequest, call: Call) -> ChangesReply:
        """A short note on how a session's files have changed since it last asked."""
        cwd = existing_directory(request.cwd, "cwd")
        with self._sessions[request.session_id]:
            before = self._session(request.session_id, cwd, call)
            key = ContextKey(cwd, before.agents_md, before.max_chars)
            context, soul = self._cache.context(key, call), self._cache.soul(call, before.max_chars)
            start = (*context.files, *soul.files)
            project = self._cache.project(key, call.revision, Disk())
            given = {Path(path): file.digest for path, file in before.hints.items() if path not in _given(start)}
            unchanged, edited, unloaded = reload_hints(_ownership(project, call), given)
            limits = {Path(path): file.limit for path, file in before.hints.items()}
            hinted = [one.cut_to(limits[one.path] or project.settings.hint_max_chars) for one in edited]
            hints = {path_text(path): before.hints[path_text(path)] for path in unchanged} | _given(hinted)
            after = replace(_in_directory(before, request.cwd), start=_given(start), hints=hints)
            old, new = _texts_received(before, request.received), _texts(after)
            undo = {label: old.get(label) for label in old | new if old.get(label) != new.get(label)}
            after = replace(after, notes=before.notes + bool(undo), before_last_note=undo)
            self._save(call, request.session_id, before, after)
        self._announcer.compare(None, hinted)
        changed = [file for file in (*start, *hinted) if file.label in undo]
        skipped = (*_skipped_at_start(context, soul, cwd, call), *unloaded)
        if text := describe_changes(old, new):
            self._record("context_note", call, cwd, changed, skipped, session_id=request.session_id)
        return ChangesReply(text, loaded_files(changed), skipped_files(skipped), after.notes)

    def standing_texts(self, call: Call, host: "Host", folders: Sequence[Path]) -> dict[str, str]:
        """By path, the files with which a session in one of the folders starts."""
        keys = [ContextKey(folder, loading=host.loading(folder)) for folder in folders]
        files = [file for key in keys for file in self._cache.context(key, call).files]
        soul = () if host.loading(host.home) else self._cache.soul(call, None).files
        return {path_text(file.path): file.text for file in (*files, *soul)}

    def at_start(self, call: Call, host: "Host | None", cwd: Path) -> Context:
        """What a session of `host` would start with, or the project's part alone. Nothing is kept or watched."""
        settings = with_hermes_limits(call.revision.config.section(ContextSettings), host.home if host else call.home)
        project = open_project(cwd, Disk(), self.verdicts, call.revision, settings)
        if host and (loading := host.loading(cwd)):
            return discover_self_loaded(project, loading)
        context = discover(project)
        soul = open_soul(host.home, Disk(), self.verdicts, call.revision, settings.max_chars) if host else Soul()
        return Context(context.kind, "", (*context.files, *soul.files), (*context.skipped, *soul.skipped))

    def self_loaded(self, call: Call, cwd: Path, loading: Loading) -> Context:
        return self._cache.context(ContextKey(cwd, loading=loading), call)

    def self_loaded_after(
        self, call: Call, cwd: Path, loading: Loading, touched: Sequence[Path]
    ) -> tuple[ServedFile, ...]:
        project = self._cache.project(ContextKey(cwd), call.revision, Disk())
        return discover_self_loaded(project, loading, touched).files if touched else ()

    def touched(self, call: Call, shell: Path, arguments: Mapping[str, str]) -> list[Path]:
        """A patch may come as a command."""
        project = self._cache.project(ContextKey(shell), call.revision, Disk())
        is_patch = arguments.get("command", "").startswith("*** Begin Patch")
        return touches(project, {"patch": arguments["command"]} if is_patch else arguments, shell, None, None).paths

    def hints_for(
        self, call: Call, cwd: Path, touched: list[Path], have: Mapping[Path, str], max_chars: int
    ) -> tuple[ServedFile, ...]:
        """For a session that keeps its own record."""
        settings = call.revision.config.section(ContextSettings)
        limit = min(settings.hint_max_chars, max_chars)
        settings = replace(settings, max_chars=limit, hint_max_chars=limit)
        project = open_project(cwd, Disk(), self.verdicts, call.revision, settings)
        return find_hints(_ownership(project, call), touched, have).files

    def follow(self, cwd: Path, host: "Host") -> None:
        self._cache.follow(ContextKey(cwd, loading=host.loading(cwd)))

    def projects(self, call: Call) -> list[Path]:
        return self._cache.directories(call)

    def homes(self) -> list[Path]:
        return self._cache.homes()

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        self._cache.refresh(call, changed)

    def watched(self) -> Iterable[Disk]:
        return self._cache.watched()

    def _session(self, session_id: str, cwd: Path, call: Call) -> ContextSession:
        """A session that never asked for its context is assumed to have loaded the default one."""
        session = store.load(self.shared.store, call.home, session_id)
        if session is None:
            context, soul = self._cache.context(ContextKey(cwd), call), self._cache.soul(call, None)
            session = ContextSession(None, None, _given((*context.files, *soul.files)), {}, _listed(context.skipped))
            store.save(self.shared.store, call.home, session_id, session)
        return session

    def _save(self, call: Call, session_id: str, before: ContextSession | None, after: ContextSession) -> None:
        if after != before:
            store.save(self.shared.store, call.home, session_id, after)

    def _record(
        self, event: str, call: Call, cwd: Path, files: Sequence[ServedFile], skipped: Sequence[Skipped], **more: object
    ) -> None:
        named = f"{len(files)} files" if len(files) > _FILES_NAMED else ", ".join(file.label for file in files)
        self.shared.journal.decision(
            event,
            f"{cwd}: {named or 'nothing to load'}" + (f"; {len(skipped)} skipped" if skipped else ""),
            call.revision.number,
            cwd=cwd,
            files=[{"path": file.path, "verdict": file.verdict, "notices": file.notices} for file in files],
            skipped=[{"path": skip.path, "reason": skip.reason} for skip in skipped],
            **more,
        )


@lru_cache(maxsize=8)
def _digest_of_both(prompt: str, soul: str) -> str:
    return digest(f"{prompt}\0{soul}")


def _max_chars(request: ContextRequest, call: Call) -> int | None:
    """The limit for this request. None means the config's value, which follows reloads."""
    settings = call.revision.config.section(ContextSettings)
    if request.dry_run and not request.max_chars and not request.min_chars:
        limit = with_hermes_limits(settings, call.home).max_chars
    else:
        limit = raise_limit(request.max_chars or settings.max_chars, request.min_chars)
    return limit if request.max_chars or limit != settings.max_chars else None


def _ownership(project: Project, call: Call, install_tree: str | None = None, sandboxed: bool = False) -> Ownership:
    listed = frozenset(map(project.files.resolve, listed_projects(call.revision.config.projects)))
    tree = project.files.resolve(absolute_path(install_tree, "install_tree")) if install_tree else None
    return Ownership(project, listed, call.home, tree, sandboxed)


def _skipped_at_start(context: Context, soul: Soul, cwd: Path, call: Call) -> tuple[Skipped, ...]:
    """Nothing is misplaced in Hermes's home when that is the working directory."""
    skipped = (*context.skipped, *soul.skipped)
    if cwd != call.home:
        return skipped
    loading = {file.path for file in (*context.files, *soul.files)}
    return tuple(skip for skip in skipped if skip.path not in loading)


def _in_directory(session: ContextSession, cwd: str) -> ContextSession:
    """A new working directory resets the shell and the project."""
    return session if session.cwd == cwd else replace(session, cwd=cwd, shell=None, project=None)


def _drop_forgotten_hints(session: ContextSession, request: HintsRequest) -> ContextSession:
    def has(path: str) -> bool:
        return path not in request.forget and (request.have is None or path in request.have)

    hints = {path: file for path, file in session.hints.items() if has(path)}
    return replace(session, hints=hints, listed_in_hints=frozenset(filter(has, session.listed_in_hints)))


def _given(files: Iterable[ServedFile]) -> dict[str, GivenFile]:
    return {path_text(file.path): GivenFile(file.label, file.digest, file.text, file.limit) for file in files}


def _listed(skipped: Iterable[Skipped]) -> frozenset[str]:
    return frozenset(path_text(skip.path) for skip in skipped if skip.listed)


def _texts(session: ContextSession) -> dict[str, str]:
    return {file.label: file.text for file in (session.start | session.hints).values()}


def _texts_received(session: ContextSession, received: int | None) -> dict[str, str]:
    texts = {**_texts(session), **({} if received in (None, session.notes) else session.before_last_note)}
    return {label: text for label, text in texts.items() if text is not None}
