"""The passages that bear on a question: from docs, skills, the wiki, the caller's own chat, memory and checkpoints."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from cortexd.confidence import Claim, Source, SourceKind
from cortexd.core.dispatch import Call
from cortexd.core.git import last_commit_time
from cortexd.errors import CortexdError
from cortexd.hosts.hermes.history import MAX_SESSIONS, History
from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.hosts.hermes.messages import HistoryMessage
from cortexd.hosts.hermes.skill_format import SKILL_FILE
from cortexd.hosts.hermes.skills import skill_folders, skill_roots
from cortexd.memory.checkpoints import Checkpoint
from cortexd.memory.ledger import LedgerRecord
from cortexd.memory.service.checkpoints import read_checkpoint, read_checkpoints, recovery_path
from cortexd.memory.staleness import checkpoint_before_commit
from cortexd.resolve.english.terms import spellings
from cortexd.resolve.evidence.docs import Corpus, DocFile, most_promising, passages_of
from cortexd.resolve.evidence.history import latest, replies_to_the_agent, statements
from cortexd.resolve.evidence.passages import Passage, split_markdown, split_prose
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import USERS_NAME
from cortexd.resolve.service.caller import Caller, Omissions
from cortexd.resolve.service.project_folder import read_unless_secret
from cortexd.text.paths import path_text
from cortexd.wiki.service import WikiService

MAX_FILES = 300
_MAX_CHARS = 4_000_000
"""Both for the project, and again for the skills."""
_MAX_CHARS_EACH = 100_000
_IS_DOC = re.compile(r"\.(?:md|rst)$|(?:^|/)readme(?:\.(?:txt|markdown|mdx|adoc|org))?$", re.IGNORECASE)


_MAX_MATCHES = 20
_MAX_RECENT = 30


_MAX_CHECKPOINTS = 12
_MAX_NOTE_CHARS = 20_000


def docs(question: Question, caller: Caller, call: Call, wiki: WikiService, omissions: Omissions) -> list[Passage]:
    skimmed = [*_project(caller, omissions), *_skills(call, omissions), *_wiki(question, caller, call, wiki, omissions)]
    passages: list[Passage] = []
    for document in most_promising(question, skimmed):
        text = omissions.head(_MAX_CHARS_EACH, caller.clean(document.text), document.where)
        passages += passages_of(question, replace(document, text=text))
    return passages


def _project(caller: Caller, omissions: Omissions) -> Iterator[DocFile]:
    if project := caller.project:
        names = [*filter(_IS_DOC.search, omissions.paths_in(project.tree))]
        files = [(name, project.root / name) for name in omissions.first(MAX_FILES, names, "of the project's docs")]
        yield from _read(Corpus.PROJECT, files, project.read, omissions)


def _skills(call: Call, omissions: Omissions) -> Iterator[DocFile]:
    folders = omissions.first(MAX_FILES, skill_folders(skill_roots(call.home)), "skills")
    files = [(f"{folder.name}/{SKILL_FILE}", folder / SKILL_FILE) for folder in folders]
    return _read(Corpus.SKILLS, files, read_unless_secret, omissions)


def _wiki(question: Question, caller: Caller, call: Call, wiki: WikiService, omissions: Omissions) -> list[DocFile]:
    """A sandboxed agent cannot reach the wiki's folder."""
    if not (question.subject and caller.may_read_files):
        return []
    try:
        pages = wiki.documents(" ".join(question.subject), call, caller.wiki)
    except CortexdError as error:
        omissions.add(f"the wiki was not searched ({error})")
        return []
    return [DocFile(Corpus.WIKI, page.path, page.text, page.title, page.doubt) for page in pages]


def _read(
    corpus: Corpus, files: list[tuple[str, Path]], read: Callable[[Path], str], omissions: Omissions
) -> Iterator[DocFile]:
    room = _MAX_CHARS
    for name, path in files:
        if text := omissions.read(path, f"{corpus}{path_text(name)}", read):
            if (room := room - len(text)) < 0:
                omissions.add(f"only {_MAX_CHARS:,} characters of docs were read")
                return
            yield DocFile(corpus, path_text(name), text)


def said(question: Question, caller: Caller, omissions: Omissions) -> list[Passage]:
    history = History(caller.home)
    sessions = caller.chat.sessions if caller.chat else None

    def cleaned(messages: Sequence[HistoryMessage]) -> list[HistoryMessage]:
        return [replace(message, text=caller.clean(message.text)) for message in messages]

    session = caller.session_id or history.latest_session()
    if question.situation is Situation.LAST_SESSION and sessions:
        session = history.latest_session([one for one in sessions if one != caller.session_id])
    recent = cleaned(history.recent(session, _MAX_RECENT)) if session else []
    words = [spellings(word) for word in question.subject] + [[name] for name in question.files]
    matches = history.search(words, sessions, _MAX_MATCHES + 1)
    matches = cleaned(omissions.first(_MAX_MATCHES, matches, "of the matching messages"))
    if words and len(sessions or ()) >= MAX_SESSIONS:
        omissions.add(f"only this chat's newest {MAX_SESSIONS} sessions were searched")

    passages = list(statements(question, matches))
    if question.situation in NARRATIVE:
        passages += latest(question, recent)
    elif caller.session_id:
        passages += replies_to_the_agent(recent)
    return passages


def notes(question: Question, caller: Caller, records: Sequence[LedgerRecord], omissions: Omissions) -> list[Passage]:
    return [*_entries(caller, records, omissions), *_checkpoints(question, caller, omissions)]


def _entries(caller: Caller, records: Sequence[LedgerRecord], omissions: Omissions) -> Iterator[Passage]:
    # As a heading, the user's name makes every entry of the profile speak of "Sam".
    profile = [one.last_wording for one in records if one.file is MemoryFile.USER]
    name = " ".join(name for entry in profile for name in USERS_NAME.values(entry))
    for place, entry in enumerate(records):
        is_profile = (entry.origin or entry.file) is MemoryFile.USER
        # Of entries first seen together, the one further down is the newer.
        at = entry.known_at + timedelta(microseconds=place)
        text = omissions.head(_MAX_NOTE_CHARS, caller.clean(entry.last_wording), f"an entry in {entry.file}")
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
            omissions.head(_MAX_NOTE_CHARS, caller.clean(body), where),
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
