"""The context routes: what loads at the start, what a tool call adds, and what has changed since."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from cortexd.context import HIGHEST_LIMIT, Loaded, Skipped, describe_changes, find_hints, reload_hints, touched_paths
from cortexd.engine.context.announcer import Announcer
from cortexd.engine.context.messages import (
    AdditionReply,
    ChangesRequest,
    ContextReply,
    ContextRequest,
    HintsRequest,
    SoulFile,
    loaded_files,
    skipped_files,
)
from cortexd.engine.context.start import StartKey, Starts
from cortexd.engine.feature import Call, Feature, Shared, existing_directory, operation
from cortexd.engine.locks import Locks
from cortexd.system.disk import Disk
from cortexd.system.store import context_sessions
from cortexd.system.store.context_sessions import ContextSession, GivenFile
from cortexd.text.digest import digest
from cortexd.text.paths import path_text

_FILES_NAMED = 4


class ContextFeature(Feature):
    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self._announcer = Announcer(shared.journal)
        self._starts = Starts(shared, self._announcer)
        # Tools run in parallel, and two that touch one folder must not both get its hint.
        self._sessions = Locks()

    @operation("/v1/context")
    def context(self, request: ContextRequest, call: Call) -> ContextReply:
        """The project context and SOUL.md that a session starts with."""
        cwd, max_chars = existing_directory(request.cwd, "cwd"), request.max_chars
        if request.min_chars and request.min_chars > (max_chars or call.revision.config.context.max_chars):
            max_chars = min(request.min_chars, HIGHEST_LIMIT)
        context, soul = self._starts.both(StartKey(cwd, request.agents_md, max_chars), call)
        files, skipped = (*context.files, *soul.files), (*context.skipped, *soul.skipped)
        if request.session_id:
            with self._sessions[request.session_id]:
                earlier = context_sessions.load(self.shared.store, call.home, request.session_id)
                session = ContextSession(request.agents_md, max_chars, _given(files), earlier.hints if earlier else {})
                if session != earlier:
                    context_sessions.save(self.shared.store, call.home, request.session_id, session)
        self._record("context", call, cwd, files, skipped, session_id=request.session_id, kind=context.kind)
        soul_file = next((replace(SoulFile.of(file), text=file.text) for file in soul.files), None)
        whole = digest(f"{context.prompt}\0{soul_file.text if soul_file else ''}")
        return ContextReply(
            context.kind, context.prompt, loaded_files(context.files), skipped_files(skipped), soul_file, whole
        )

    @operation("/v1/context/hints")
    def hints(self, request: HintsRequest, call: Call) -> AdditionReply:
        """The instructions that a tool call brings into play, once for each session."""
        cwd = existing_directory(request.cwd, "cwd")
        project = self._starts.project(StartKey(cwd), call.revision, Disk())
        touched = touched_paths(project, request.args)
        with self._sessions[request.session_id]:
            before = self._session(request.session_id, cwd, call)
            kept = {path: file for path, file in before.hints.items() if path not in request.forget}
            hints = find_hints(
                project, touched, {Path(path): file.digest for path, file in (before.start | kept).items()}
            )
            if hints.files or request.forget:
                after = replace(before, hints=kept | _given(hints.files))
                context_sessions.save(self.shared.store, call.home, request.session_id, after)
        self._announcer.compare(None, hints.files)
        if hints.files or hints.skipped:
            self._record(
                "hint", call, cwd, hints.files, hints.skipped, session_id=request.session_id, tool=request.tool
            )
        return AdditionReply(hints.text, loaded_files(hints.files), skipped_files(hints.skipped))

    @operation("/v1/context/changes")
    def changes(self, request: ChangesRequest, call: Call) -> AdditionReply:
        """A short note on how a session's files have changed since it last asked."""
        cwd = existing_directory(request.cwd, "cwd")
        with self._sessions[request.session_id]:
            before = self._session(request.session_id, cwd, call)
            context, soul = self._starts.both(StartKey(cwd, before.agents_md, before.max_chars), call)
            start = (*context.files, *soul.files)
            project = self._starts.project(StartKey(cwd), call.revision, Disk())
            given = {Path(path): file.digest for path, file in before.hints.items() if path not in _given(start)}
            unchanged, hinted = reload_hints(project, given)
            hints = {path_text(path): before.hints[path_text(path)] for path in unchanged} | _given(hinted)
            after = replace(before, start=_given(start), hints=hints)
            if after != before:
                context_sessions.save(self.shared.store, call.home, request.session_id, after)
        self._announcer.compare(None, hinted)
        old, new = _texts(before), _texts(after)
        changed = [file for file in (*start, *hinted) if old.get(file.label) != file.text]
        skipped = (*context.skipped, *soul.skipped, *project.skipped)
        if text := describe_changes(old, new):
            self._record("context_note", call, cwd, changed, skipped, session_id=request.session_id)
        return AdditionReply(text, loaded_files(changed), skipped_files(skipped))

    def projects(self) -> list[Path]:
        return self._starts.directories()

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        self._starts.refresh(call, changed)

    def watched(self) -> Iterable[Disk]:
        return self._starts.watched()

    def _session(self, session_id: str, cwd: Path, call: Call) -> ContextSession:
        """A session that never asked for its context is taken to have loaded the usual one."""
        session = context_sessions.load(self.shared.store, call.home, session_id)
        if session is None:
            context, soul = self._starts.both(StartKey(cwd), call)
            session = ContextSession(None, None, _given((*context.files, *soul.files)), {})
            context_sessions.save(self.shared.store, call.home, session_id, session)
        return session

    def _record(
        self, event: str, call: Call, cwd: Path, files: Sequence[Loaded], skipped: Sequence[Skipped], **more: object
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


def _given(files: Iterable[Loaded]) -> dict[str, GivenFile]:
    return {path_text(file.path): GivenFile(file.label, file.digest, file.text) for file in files}


def _texts(session: ContextSession) -> dict[str, str]:
    return {file.label: file.text for file in (session.start | session.hints).values()}
