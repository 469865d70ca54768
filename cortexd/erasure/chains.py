"""Removing from `chains.md` and `conflicts.md` what a deleted session asked, and what may quote it."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path

from cortexd.core.files import read_bytes, write_atomically
from cortexd.hosts.hermes.home import memories_folder
from cortexd.hosts.hermes.memories import hermes_lock
from cortexd.hosts.hermes.roster import Deleted
from cortexd.resolve.answer.records import CHAINS_FILE, CONFLICTS_FILE, ChainRecord, newest_first

_SECTION_START = re.compile(r"^(?=##? )", re.MULTILINE)
_CHAT = re.compile(r"chat (\w+),")
_FROM_A_CHAT = r"\[(?:SH|U)\b|\[M\b[^\]]*\] (?:checkpoints/session-|SESSION_RECOVERY)"
_QUOTES_A_CHAT = re.compile(rf"(?:\d+\.|-) (?:{_FROM_A_CHAT})(?!.* → (?:nothing$|Not checked))")
_MINUTE = 60


def erase_chains(home: Path, deleted: Deleted) -> None:
    """A record names its chat and minute, not its session. Raises `CortexdError` or `OSError`."""
    gone: set[tuple[str, str | None]] = set()
    for path in (memories_folder(home) / name for name in (CHAINS_FILE, CONFLICTS_FILE)):
        if not os.path.isfile(path):  # noqa: PTH113 - the method can raise.
            continue
        with hermes_lock(path):
            sections, kept = _SECTION_START.split(read_bytes(path).decode(errors="surrogateescape")), []
            of_chains = gone.copy()
            for section in sections:
                record = next(iter(newest_first(section)), None)
                if record and (_is_of(record, deleted) or (record.when, record.scope) in of_chains):
                    gone.add((record.when, record.scope))
                else:
                    kept.append(section)
            if kept != sections:
                write_atomically(path, "".join(kept).encode(errors="surrogateescape"))


def _is_of(record: ChainRecord, deleted: Deleted) -> bool:
    chat = _CHAT.match(record.scope or "")
    try:
        minute = datetime.strptime(record.when, "%Y-%m-%d %H:%M UTC").replace(tzinfo=UTC).timestamp()
    except ValueError:
        return False
    # A later session of the chat can have found its answer in the deleted one.
    may_quote = any(_QUOTES_A_CHAT.match(line) for lines in record.parts.values() for line in lines)
    return chat is not None and deleted.had_chat(chat[1], 0 if may_quote else minute, minute + _MINUTE)
