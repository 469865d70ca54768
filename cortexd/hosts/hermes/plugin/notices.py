"""Telling the person in the chat, once for each change and in one line, what did not reach the model."""

import json
import threading
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from . import hermes, report
from .client import Json
from .report import Feature, Outcomes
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
_told_here: deque[tuple[Path, str]] = deque(maxlen=_MAX_REMEMBERED)


def tell(turn: Turn, reply: Json) -> None:
    """Never the flagged text itself: a chat can be quoted back to the model."""
    notices = {fingerprint(turn.chat, *about): line for about, line in _notices(reply, Path(turn.session.cwd or "/"))}
    if not notices or not hermes.is_attended(turn.agent):
        return
    new = _not_yet_told(turn.home, list(notices))
    lines = [notices[key] for key in new]
    if len(lines) > _MAX_AT_ONCE:
        lines[_MAX_AT_ONCE - 1 :] = [
            f"has notices on {len(lines) - _MAX_AT_ONCE + 1} more files. To look, run `cortexd check`."
        ]
    for key, line in zip(new, lines, strict=False):
        hermes.tell_person(turn.agent, f"⚠️ cortexd {line}", f"cortexd-{key}")
        turn.outcomes.worked(Feature.NOTICES)


def tell_of_losses(turn: Turn, losses: list[Json]) -> None:
    found = {fingerprint(turn.chat, loss["file"], loss["at"]): loss for loss in losses}
    for key in _not_yet_told(turn.home, list(found)) if found and hermes.is_attended(turn.agent) else ():
        loss = found[key]
        vanished = f"{len(loss['ids'])} of the {loss['had']} entries of {loss['file']} vanished at once"
        line = f"⚠️ cortexd saw that {vanished}. `/cortex memory restore` brings them back."
        hermes.tell_person(turn.agent, line, f"cortexd-{key}")


def tell_of_archiving(turn: Turn, files: list[str]) -> None:
    if files:
        full, facts = " and ".join(sorted(set(files))), "1 fact" if len(files) == 1 else f"{len(files)} facts"
        line = f"Memory is full ({full}), so cortexd kept {facts} in its archive. `/cortex memory tidy` makes room."
        hermes.tell_person(turn.agent, line, f"cortexd-{fingerprint(turn.session_id, turn.reported_at)}")


def of_failures(home: Path, chat: str, outcomes: Outcomes) -> str | None:
    """A line on what has had no effect, once until it has worked again."""
    if not outcomes.lasting:
        return None
    known = report.read(home)
    keys = {fingerprint(chat, one, known.get(one, {}).get("worked_at")): one for one in sorted(outcomes.lasting)}
    features = [keys[key] for key in _not_yet_told(home, list(keys))]
    if Feature.TURNS in features:
        what = "is installed, but has no effect on this Hermes"
    elif Feature.DAEMON in features:
        what = "is not answering, so Hermes is working without it"
    elif features:
        what = f"could not do its {' and '.join(features)} here"
    else:
        return None
    return f"⚠️ cortexd {what}. Run `cortexd doctor` on its machine."


def tell_of_late_start(turn: Turn) -> None:
    turn.session.is_owed_notice = False
    if hermes.is_attended(turn.agent) and hermes.loads_project_context(turn.agent):
        if turn.session.context:
            line = (
                "cortexd was too slow when this session began, so the model has only the paths of the project's rules. "
            )
            line += "/new tries again."
        else:
            line = "cortexd was away when this session began, so it has Hermes's own context. /new picks up cortexd's."
        hermes.tell_person(turn.agent, line, f"cortexd-{fingerprint(turn.session.id)}")


def name_of(path: str, cwd: Path) -> str:
    """On one line and as code, so that a file's name cannot become a link or a mention."""
    full = Path(path)
    shown = str(full.relative_to(cwd)) if full.is_relative_to(cwd) else path
    return "`{}`".format("".join(char if char.isprintable() and char != "`" else "?" for char in shown)[-120:])


def omitted_lines(file: Json) -> str:
    """The notice of a cut, without its headings, which are the file's own words."""
    return str(next(notice for notice in file["notices"] if notice.startswith("lines "))).partition(", including")[0]


def why_skipped(skip: Json) -> str:
    return str(skip["reason"]) + ("; the agent gets its path" if skip["listed"] else "")


def _notices(reply: Json, cwd: Path) -> Iterator[tuple[tuple[str, ...], str]]:
    is_start = "soul" in reply  # Hermes itself says what it cuts at the start, and the limit is the same.
    for file in filter(None, [*reply["files"], reply.get("soul")]):
        if outcome := _OUTCOMES.get(file["verdict"]):
            gravest = min(file["findings"], key=lambda finding: finding["severity"] != "threat", default={"line": 1})
            line = outcome.format(name=name_of(file["path"], cwd), line=gravest["line"])
            yield (
                (file["path"], file["digest"], file["verdict"]),
                f"{line}. To look, run `cortexd scan` on that file.",
            )
        if file["truncated"] and not is_start:
            yield (file["path"], file["digest"], "cut"), f"cut {name_of(file['path'], cwd)}: {omitted_lines(file)}."
    for skip in reply["skipped"]:
        if skip["cause"] == "refused":
            yield (skip["path"], skip["reason"]), f"did not load {name_of(skip['path'], cwd)}: {why_skipped(skip)}."


def _not_yet_told(home: Path, keys: list[str]) -> list[str]:
    """They count as told from now on, in this process even when the record cannot be written."""
    record = home / FOLDER / "notices.json"
    with _lock:
        told = _read(record)
        new = [key for key in keys if key not in told and (home, key) not in _told_here]
        try:
            if new:
                write_json(record, [*told, *new][-_MAX_REMEMBERED:])
        except OSError:
            _told_here.extend((home, key) for key in new)
    return new


def _read(record: Path) -> list[str]:
    try:
        return list(json.loads(record.read_bytes()))
    except (OSError, ValueError, TypeError):
        return []
