"""Memory as passages: the entries with their ledger dates, and the checkpoints of the caller's own chat."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path

from cortexd.confidence.claims import Claim, Source, SourceKind
from cortexd.core.git import last_commit_time
from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.memory.checkpoints import Checkpoint
from cortexd.memory.ledger import LedgerRecord
from cortexd.memory.service.checkpoint_files import read_checkpoint, read_checkpoints, recovery_path
from cortexd.memory.staleness import checkpoint_before_commit
from cortexd.resolve.evidence.passages import Passage, split_markdown, split_prose
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import USERS_NAME
from cortexd.resolve.service.caller import Caller
from cortexd.resolve.service.omissions import Omissions
from cortexd.text.paths import path_text

_MAX_CHECKPOINTS = 12
_MAX_CHARS = 20_000


def notes(question: Question, caller: Caller, records: Sequence[LedgerRecord], omissions: Omissions) -> list[Passage]:
    return [*_entries(caller, records, omissions), *_checkpoints(question, caller, omissions)]


def _entries(caller: Caller, records: Sequence[LedgerRecord], omissions: Omissions) -> Iterator[Passage]:
    # As a heading, the user's name makes every entry of the profile speak of "Sam".
    profile = [one.last_wording for one in records if one.file is MemoryFile.USER]
    name = " ".join(name for entry in profile for name in USERS_NAME.values(entry))
    for place, entry in enumerate(records):
        is_profile = entry.file is MemoryFile.USER
        # Of entries first seen together, the one further down is the newer.
        at = entry.known_at + timedelta(microseconds=place)
        text = omissions.head(_MAX_CHARS, caller.clean(entry.last_wording), f"an entry in {entry.file}")
        claim = Claim(Source.MEMORY, text, SourceKind.USER if is_profile else SourceKind.MEMORY, at)
        yield from split_prose(Passage(claim, entry.file, (name, "") if is_profile else ()))


def _checkpoints(question: Question, caller: Caller, omissions: Omissions) -> Iterator[Passage]:
    recovery = recovery_path(caller.home)
    found = [(recovery, one) for one in [read_checkpoint(recovery)] if one] + read_checkpoints(caller.home)
    if caller.chat:
        found = [(path, one) for path, one in found if _is_of_this_chat(one, caller)]
    if question.situation is Situation.LAST_SESSION and caller.session_id:
        found = [(path, one) for path, one in found if one.session != caller.session_id]
    # Of the running record of a session, history has everything but how it ended.
    if question.situation not in NARRATIVE:
        found = [(path, one) for path, one in found if one.last_exchange is None]
    # Without a subject, only the latest is asked for.
    newest = omissions.first(_MAX_CHECKPOINTS, found, "checkpoints") if question.subject else found[:_MAX_CHECKPOINTS]
    asks_how_far = question.situation in (Situation.PROGRESS, Situation.JUST_DONE)
    committed = last_commit_time(caller.project.root) if found and asks_how_far and caller.project else None

    for path, checkpoint in newest:
        where = path_text(path.relative_to(recovery.parent))
        body = checkpoint.last_exchange or checkpoint.body
        claim = Claim(
            Source.MEMORY,
            omissions.head(_MAX_CHARS, caller.clean(body), where),
            SourceKind.RECOVERY if path == recovery else SourceKind.CHECKPOINT,
            checkpoint.at,
            current_session=caller.session_id is not None and checkpoint.session == caller.session_id,
            interrupted=checkpoint.interrupted,
        )
        stale = checkpoint.at and checkpoint_before_commit(where, checkpoint.at, "the project", committed)
        doubt = stale.message if stale else _project_doubt(checkpoint, caller)
        yield from split_markdown(Passage(claim, where, doubt=doubt))


def _is_of_this_chat(checkpoint: Checkpoint, caller: Caller) -> bool:
    sessions = caller.chat.sessions if caller.chat else ()
    return any(checkpoint.visible_to(caller.chat_key, session) for session in sessions)


def _project_doubt(checkpoint: Checkpoint, caller: Caller) -> str | None:
    if checkpoint.project and caller.project:
        theirs, ours = Path(checkpoint.project), caller.project.root
        if not (caller.project.holds(theirs) or ours.is_relative_to(theirs)):
            return "it was written in another project"
    return None
