"""Giving the model cortexd's hints with tool results, in place of Hermes's own.

They are added to each request and not to the result itself. Hermes may cut a large result, hint and all, and only
one plugin's change to a result counts.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import hermes, shapes
from .client import Json, LateError
from .context import unscanned_listing
from .link import SCAN_SECONDS, DaemonLink, PausedError, field
from .notices import omitted_lines
from .report import Feature, Outcomes
from .sessions import Hint, Session
from .turn import Turn

_PATH_ARGUMENTS = ("path", "file_path", "workdir", "command", "patch")


def collect(link: DaemonLink, turn: Turn, tool: str, args: dict[str, Any], call_id: str, task_id: str) -> Json | None:
    """Returns the daemon's reply if the session has changed."""
    paths: Json = {key: args[key] for key in _PATH_ARGUMENTS if isinstance(args.get(key), str)}
    if not paths or not hermes.takes_hints(turn.agent):
        return None
    session, theirs = turn.session, hermes.own_hints(turn.agent, tool, args)
    is_confined = not hermes.can_read_this_machine(turn.agent)
    # One at a time, or `have` would lack a hint that is on its way.
    with turn.lock, _withholding_if_late(turn, theirs, call_id):
        reply = link.ask(
            "/v1/context/hints",
            SCAN_SECONDS,
            session_id=session.id,
            cwd=session.cwd,
            home=turn.home,
            tool=tool,
            args=paths | {"background": bool(args.get("background"))},
            have=[path for hint in session.hints for path in hint.paths],
            shell=None if is_confined else hermes.shell_directory(task_id),
            min_chars=hermes.hint_size_limit(),
            install_tree=hermes.install_tree(),
            sandboxed=is_confined,
        )
        text, has_moved = field(reply, "text", str), reply["project"] != session.project
        session.project = reply["project"]
        session.hermes_hints += [hint for hint in theirs if hint not in session.hermes_hints]
        if text:
            listed = [skip["path"] for skip in reply["skipped"] if skip["listed"]]
            cuts = {file["path"]: omitted_lines(file) for file in reply["files"] if file["truncated"]}
            given = [*(file["path"] for file in reply["files"]), *listed]
            session.hints.append(Hint(_plain(call_id), text, given, listed=listed, cuts=cuts))
    turn.outcomes.worked(Feature.HINTS)
    return reply if text or theirs or has_moved or reply["skipped"] else None


def add_note(session: Session, call_id: str, text: str) -> None:
    """It travels as a hint does. Call it with the turn's lock."""
    session.hints.append(Hint(_plain(call_id), text, []))


def follow_history(request: Json, session: Session, outcomes: Outcomes) -> bool:
    """Tie each new hint to a result, and let go of those whose result has gone. Returns whether anything changed."""
    call_ids: list[str] = []

    def note(call_id: str, texts: list[str]) -> list[str]:
        call_ids.append(_plain(call_id))
        return texts

    if session.hints:
        shapes.rewrite_tool_results(request, note)
    unsettled = [hint for hint in session.hints if not hint.is_anchored or hint.call_id not in call_ids]
    for hint in unsettled:
        if hint.is_anchored or not call_ids:
            session.hints.remove(hint)
            if not hint.is_anchored:
                outcomes.failed(Feature.HINTS, "the request had no tool result to put a hint in", lasts=False)
        elif hint.call_id not in call_ids:  # The provider's adapter renamed the call.
            hint.call_id = call_ids[-1]
        hint.is_anchored = True
    return bool(unsettled)


def swap(request: Json, session: Session) -> Json:
    ours: dict[str, str] = defaultdict(str)
    for hint in session.hints:
        ours[hint.call_id] += f"\n\n{hint.text}"
    # Longest first: after an edit, an older hint may be the start of a newer one.
    theirs = sorted(session.hermes_hints, key=len, reverse=True)

    def rewrite(call_id: str, texts: list[str]) -> list[str]:
        for hint in theirs:
            texts = [text.replace(hint, "") for text in texts]
        return [texts[0] + ours.pop(_plain(call_id), ""), *texts[1:]]

    return shapes.rewrite_tool_results(request, rewrite) if ours or theirs else request


@contextmanager
def _withholding_if_late(turn: Turn, theirs: list[str], call_id: str) -> Iterator[None]:
    """Replace Hermes's hints with their paths if the daemon is up but too slow. The next touch asks again."""
    try:
        yield
    except (LateError, PausedError):
        session = turn.session
        if theirs and not turn.outcomes.causes.get(Feature.DAEMON):
            paths = [hermes.hinted_path(hint, Path(session.cwd or "/")) for hint in theirs]
            session.hermes_hints += [hint for hint in theirs if hint not in session.hermes_hints]
            session.hints.append(Hint(_plain(call_id), unscanned_listing(paths), [], listed=list(map(str, paths))))
        raise


def _plain(call_id: str) -> str:
    """As every provider's adapter leaves it."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", call_id.partition("|")[0])
