"""Keeping the facts that a full memory refuses.

A turn's writes wait in a file until it ends, since a retry may yet succeed. So they outlast a crash, or a daemon that
is away, and a later turn hands them over.
"""

import json
import re
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from .client import Json, RefusedError
from .link import DaemonLink, field
from .sessions import FOLDER, fingerprint, write_json

TOOL = "memory"
MAX_WRITES = 200
MAX_WRITE_CHARS = 100_000
_FILES = {"memory": "MEMORY.md", "user": "USER.md"}
_NO_ROOM = re.compile(r"\d/[\d,]+ chars")
_ABANDONED_SECONDS = 900
"""A turn that fails never says that it has ended."""
_lock = threading.Lock()


def note(home: Path, turn_id: str, args: dict[str, Any], result: str) -> None:
    """For each call of the memory tool."""
    outcome, path = json.JSONDecoder().raw_decode(result)[0], _path(home, turn_id)
    file = _FILES.get(args.get("target") or "memory")
    operations = [one for one in args.get("operations") or [args] if isinstance(one, dict)]
    with _lock:
        waiting = _read(path).get("writes", [])
        # After a few failures Hermes only says to give up. An `add` fails that way for no other reason than room.
        has_given_up = outcome.get("done") and (waiting or all(one.get("action") == "add" for one in operations))
        is_refused = not outcome.get("success") and bool(has_given_up or _NO_ROOM.search(outcome.get("error") or ""))
        # Some builds make room by dropping the oldest entries.
        texts = [(text, True) for text in outcome.get("evicted") or ()]
        if is_refused or (outcome.get("success") and waiting):
            texts += [(one.get("content") or one.get("new_text"), is_refused) for one in operations]
        writes = [
            {"file": file, "text": text[:MAX_WRITE_CHARS], "refused": refused}
            for text, refused in texts
            if file and text and isinstance(text, str)
        ]
        if writes:
            write_json(path, {"writes": [*waiting, *writes][:MAX_WRITES]})


def end_turn(home: Path, turn_id: str) -> bool:
    """Whether the turn left any."""
    path = _path(home, turn_id)
    with _lock:
        if record := _read(path):
            write_json(path, record | {"has_ended": True})
    return bool(record)


def archive(link: DaemonLink, home: Path) -> None:
    """Hand over those of every turn that has ended. The record stays, without its text, until a chat is told."""
    refusal = None
    with _lock:
        for path in sorted(_folder(home).glob("*.json")):
            record = _read(path)
            if record.get("writes") and (record.get("has_ended") or _is_abandoned(path)):
                try:
                    reply = link.ask("/v1/memory/archive", home=home, writes=record["writes"])
                except RefusedError as error:  # It waits, and must not hold up the others.
                    refusal = error
                else:
                    write_json(path, {"archived": field(reply, "archived", list)})
    if refusal:
        raise refusal


def take_untold(home: Path) -> list[str]:
    """For each fact that has been archived since a chat was last told, the file that had no room for it."""
    files = []
    with _lock:
        for path in _folder(home).glob("*.json"):
            if "archived" in (record := _read(path)):
                files += record["archived"]
                path.unlink(missing_ok=True)
    return files


def _folder(home: Path) -> Path:
    return home / FOLDER / "refused"


def _path(home: Path, turn_id: str) -> Path:
    return _folder(home) / f"{fingerprint(turn_id)}.json"


def _is_abandoned(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > _ABANDONED_SECONDS


def _read(path: Path) -> Json:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(path.read_bytes()))
    return {}
