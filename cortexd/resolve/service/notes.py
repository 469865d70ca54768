"""Memory entries, the archive and checkpoints, as documents. They are read afresh for each question."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property, partial
from pathlib import Path

from cortexd.confidence import Claim, Source, SourceKind
from cortexd.core.files import read_text
from cortexd.core.git import last_commit_time
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.history import History
from cortexd.hosts.hermes.home import memories_folder
from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.memory import claims
from cortexd.memory.assessment import Assessment
from cortexd.memory.checkpoints import Checkpoint
from cortexd.memory.ledger import LedgerRecord
from cortexd.memory.service.checkpoints import read_checkpoint, read_checkpoints, recovery_path
from cortexd.memory.staleness import checkpoint_before_commit
from cortexd.probes.known_programs import commands_for
from cortexd.resolve.evidence import Evidence, LiveCheck, UnobservableError
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.question import Question
from cortexd.resolve.service.caller import Caller
from cortexd.resolve.service.documents import SourceText
from cortexd.resolve.service.omissions import Omissions
from cortexd.resolve.service.projects import expanded, is_about_another_project
from cortexd.text.paths import path_text

ANOTHER_PROJECT = "it is about another project"

_CONTRADICTED_WEIGHT, _ANOTHER_PROJECTS_WEIGHT, _TRANSCRIPT_WEIGHT = 0.8, 0.4, 0.8
_AT_THE_SAME_TIME = timedelta(minutes=1)


@dataclass(frozen=True)
class Notes:
    question: Question
    caller: Caller
    omissions: Omissions
    assess: Callable[[LedgerRecord], Assessment]
    """May raise `UnobservableError`."""

    def entries(self) -> Iterator[SourceText]:
        for place, record in enumerate(self.caller.records()):
            kind = SourceKind.USER if (record.origin or record.file) == MemoryFile.USER else SourceKind.MEMORY
            # Of entries first seen together, the one further down is the newer.
            claim = Claim(Source.MEMORY, "", kind, record.known_at + timedelta(microseconds=place))
            document = SourceText.of(record.last_wording, claim, record.file, line=1)
            document.described = partial(self._described_entry, record)
            yield document

    def checkpoints(self) -> Iterator[SourceText]:
        """Newest first, but those of the project in hand before the others."""
        caller, situation, recovery = self.caller, self.question.situation, recovery_path(self.caller.home)
        found = read_checkpoints(caller.home)
        if (latest := read_checkpoint(recovery)) and latest.at:
            # It tells how a session ended, where a checkpoint of the same time tells what was done.
            at = latest.at + _AT_THE_SAME_TIME * (1 if situation is Situation.LAST_SESSION else -1)
            found.insert(sum(bool(one.at and one.at > at) for _, one in found), (recovery, latest))
        if situation is Situation.LAST_SESSION and caller.session_id:
            found = [(path, one) for path, one in found if one.session != caller.session_id]
        for path, checkpoint in sorted(found, key=lambda pair: self._is_elsewhere(pair[1])):
            if self._is_visible(checkpoint):
                yield self._checkpoint(path, checkpoint, recovery)

    def checks(self, record: LedgerRecord) -> tuple[LiveCheck, ...]:
        """With a check kept from the caller, the rest cannot vouch for the entry."""
        try:
            checked = self.assess(record).checks
        except UnobservableError as reason:
            self.omissions.add(f"not every note was checked ({reason})")
            return ()
        shown = [(mention, check) for mention, check in checked if self._may_show(mention.claim)]
        return tuple(
            LiveCheck(
                _about(mention.claim),
                self.caller.clean(record.last_wording[slice(*mention.span)]),
                check.status is claims.Status.CONFIRMED,
                check.observed,
                check.correction,
            )
            for mention, check in shown
            if check.status is claims.Status.CONTRADICTED
            or (check.status is claims.Status.CONFIRMED and not mention.incidental and len(shown) == len(checked))
        )

    def _described_entry(self, record: LedgerRecord, found: Evidence, _text: str) -> Evidence:
        line = _start_line(memories_folder(self.caller.home) / record.file, record.last_wording, found)
        found = replace(found, line=line, checks=self.checks(record))
        if is_about_another_project(record.last_wording, self.question, self.caller):
            return _demoted(replace(found, is_background=True), ANOTHER_PROJECT, _ANOTHER_PROJECTS_WEIGHT)
        if found.objections:
            observed = "; ".join(dict.fromkeys(check.observed for check in found.objections))
            return _demoted(found, f"a live check contradicts it: {observed}", _CONTRADICTED_WEIGHT)
        return found

    def _checkpoint(self, path: Path, checkpoint: Checkpoint, recovery: Path) -> SourceText:
        is_narrative = self.question.situation in NARRATIVE and not self.question.subject
        body = (is_narrative and checkpoint.last_exchange) or checkpoint.body
        claim = Claim(
            Source.MEMORY,
            "",
            SourceKind.RECOVERY if path == recovery else SourceKind.CHECKPOINT,
            checkpoint.at,
            current_session=self.caller.session_id is not None and checkpoint.session == self.caller.session_id,
            interrupted=checkpoint.interrupted,
        )

        def described(found: Evidence, _text: str) -> Evidence:
            found = replace(found, line=_start_line(path, body, found))
            if self._is_elsewhere(checkpoint):
                # With nothing of this project's to tell, the last work is still what was asked for.
                found = replace(found, is_background=not is_narrative)
                return _demoted(found, "it was written in another project", _ANOTHER_PROJECTS_WEIGHT)
            if checkpoint.at and self.question.situation in NARRATIVE:
                stale = checkpoint_before_commit(found.where, checkpoint.at, "the project", self._last_commit)
                return replace(found, warning=stale.message if stale else None)
            return (
                _demoted(found, "it is an extract of a chat", _TRANSCRIPT_WEIGHT) if checkpoint.last_exchange else found
            )

        document = SourceText.of(body, claim, path_text(path.relative_to(recovery.parent)), line=1)
        return replace(document, described=described)

    @cached_property
    def _last_commit(self) -> datetime | None:
        return last_commit_time(self.caller.project.root) if self.caller.project else None

    def _is_visible(self, checkpoint: Checkpoint) -> bool:
        chat = self.caller.chat
        if chat is None or checkpoint.visible_to(chat.key) or checkpoint.session in chat.sessions:
            return True
        return {self.caller.session_id, checkpoint.session} <= self._terminal_sessions

    @cached_property
    def _terminal_sessions(self) -> frozenset[str]:
        """Each is a chat of its own to Hermes, but all are the owner's."""
        return History(self.caller.home).terminal_sessions()

    def _is_elsewhere(self, checkpoint: Checkpoint) -> bool:
        if not (checkpoint.project and self.caller.project):
            return False
        theirs, ours = Path(os.path.realpath(checkpoint.project)), self.caller.project.root
        return not (theirs.is_relative_to(ours) or ours.is_relative_to(theirs))

    def _may_show(self, claim: claims.MemoryClaim) -> bool:
        """Checking these claims reads a file, and what was observed quotes it."""
        read, project = claims.lookup_of(claim), self.caller.project
        reads_a_file = isinstance(
            read, claims.SettingClaim | claims.BranchClaim | claims.RemoteClaim | claims.CatalogKey
        )
        path = getattr(read, "path", "") if reads_a_file else ""
        return self.caller.chat is None or not path or (project is not None and project.holds(expanded(path)))


def _about(claim: claims.MemoryClaim) -> str:
    match claim:
        case claims.ProgramClaim(program) | claims.VersionClaim(program):
            return f"{claim.kind} {min(commands_for(program))}"
        case claims.BranchClaim(path, checked_out=True):
            return f"branch {os.path.realpath(expanded(path))}"
        case claims.PathClaim(path, exists=True):
            return f"path {path}"
        case claims.PortClaim(port):
            return f"port {port}"
    return "other"


def _demoted(found: Evidence, warning: str, weight: float) -> Evidence:
    return replace(found, warning=warning, match=found.match.scaled(weight))


def _start_line(path: Path, part: str, found: Evidence) -> int | None:
    """The line in the file, of evidence whose line is counted from the start of `part`."""
    with suppress(UnreadableError):
        text = read_text(path).text
        if (at := f"\n{text}".find(f"\n{part}")) >= 0:
            return text.count("\n", 0, at) + (found.line or 1)
    return None
