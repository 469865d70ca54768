"""Telling the person in the chat, once for each change and in one line, what did not reach the model."""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..client import Json
from . import hermes
from .sessions import FOLDER, fingerprint, write_json
from .turn import Turn

_MAX_REMEMBERED = 2_000
_MAX_AT_ONCE = 3
_OUTCOMES = {
    "warn": "loaded {name}, though line {line} may be prompt injection",
    "redact": "removed text from {name} at line {line} that looks like prompt injection, and loaded the rest",
    "block": "blocked {name}, because line {line} looks like prompt injection",
}
_lock = threading.Lock()


def tell(turn: Turn, reply: Json) -> None:
    """Never the flagged text itself: a chat can be quoted back to the model."""
    notices = {fingerprint(turn.chat, *about): line for about, line in _notices(reply, Path(turn.session.cwd or "/"))}
    if not notices or not hermes.is_attended(turn.agent):
        return
    record = turn.home / FOLDER / "notices.json"
    with _lock:
        told = _read(record)
        new = [key for key in notices if key not in told]
        if new:
            with suppress(OSError):
                write_json(record, [*told, *new][-_MAX_REMEMBERED:])
    lines = [notices[key] for key in new]
    if len(lines) > _MAX_AT_ONCE:
        lines[_MAX_AT_ONCE - 1 :] = [
            f"has notices on {len(lines) - _MAX_AT_ONCE + 1} more files. To look, run `cortexd check`."
        ]
    for key, line in zip(new, lines, strict=False):
        hermes.tell_person(turn.agent, f"⚠️ cortexd {line}", f"cortexd-{key}")


def tell_of_late_start(turn: Turn) -> None:
    turn.session.is_owed_notice = False
    if hermes.is_attended(turn.agent) and hermes.loads_project_context(turn.agent):
        line = "cortexd was away when this session began, so it has Hermes's own context. /new picks up cortexd's."
        hermes.tell_person(turn.agent, line, f"cortexd-{fingerprint(turn.session.id)}")


def name_of(path: str, cwd: Path) -> str:
    """On one line and as code, so that a file's name cannot become a link or a mention."""
    full = Path(path)
    shown = str(full.relative_to(cwd)) if full.is_relative_to(cwd) else path
    return "`{}`".format("".join(char if char.isprintable() and char != "`" else "?" for char in shown)[-120:])


def _notices(reply: Json, cwd: Path) -> Iterator[tuple[tuple[str, ...], str]]:
    for file in filter(None, [*reply["files"], reply.get("soul")]):
        if outcome := _OUTCOMES.get(file["verdict"]):
            gravest = min(file["findings"], key=lambda finding: finding["severity"] != "threat", default={"line": 1})
            line = outcome.format(name=name_of(file["path"], cwd), line=gravest["line"])
            yield (
                (file["path"], file["digest"], file["verdict"]),
                f"{line}. To look, run `cortexd scan` on that file.",
            )
    for skip in reply["skipped"]:
        if skip["cause"] == "refused":
            yield (skip["path"], skip["reason"]), f"did not load {name_of(skip['path'], cwd)}: {skip['reason']}."


def _read(record: Path) -> list[str]:
    try:
        return list(json.loads(record.read_bytes()))
    except (OSError, ValueError, TypeError):
        return []
