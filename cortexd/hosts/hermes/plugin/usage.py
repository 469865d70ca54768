"""Reporting each model call's tokens to the daemon, on a thread of its own so that no turn waits.

A call is noted as it is sent, since Hermes's report of it has neither the request nor the effort. Only counts and a
digest leave this module.
"""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from . import hermes, shapes
from .client import Json
from .effort import effort_of
from .sessions import Session, fingerprint
from .turn import Turn

ROUTE = "/v1/route/usage"

_FIGURES = ("prompt_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens")
_MAX_IN_FLIGHT = 64
_MAX_WAITING = 256
_LIFETIMES = {"5m": 300, "1h": 3_600}
# Pictures and sealed thinking are long, and their length says nothing about their tokens.
_OPAQUE = frozenset({"data", "image_url", "signature", "encrypted_content"})
_NOTE_START = "[cortexd"


@dataclass(frozen=True)
class SentRequest:
    request: Json
    home: Path
    session_id: str
    effort: str | None
    is_side_task: bool
    context: tuple[str, ...]
    memory: tuple[str, ...]
    notes: tuple[str, ...]
    """Those on tool results."""


@dataclass(frozen=True)
class FinishedCall:
    sent: SentRequest
    reported: Json

    def fields(self) -> Json:
        """The request to `ROUTE`. It reads all of the prompt, so keep it off the turn's thread."""
        sent = self.sent
        return self.reported | {
            "home": sent.home,
            "session_id": sent.session_id,
            "effort": sent.effort,
            "side_task": sent.is_side_task,
            "prompt_digest": fingerprint(shapes.system_texts(sent.request), sent.request.get("tools")),
            "prompt_chars": _sizes(sent),
            "cache_lifetime_seconds": _lifetime(sent.request),
        }


class Calls:
    def __init__(self, report: Callable[[FinishedCall], None]) -> None:
        """`report` must not raise."""
        self._report = report
        self._lock = threading.Lock()
        self._in_flight: OrderedDict[str, SentRequest] = OrderedDict()
        self._waiting: deque[FinishedCall] = deque(maxlen=_MAX_WAITING)
        self._is_reporting = False

    def note_request(self, request_id: str, request: Json, session: Session | None, turn: Turn | None) -> None:
        """A call with no turn, such as the background review's, runs beside the conversation."""
        agent = turn.agent if turn else hermes.calling_agent()
        swaps = filter(None, (session.soul, session.context) if session else ())
        hints = session.hints if session else []
        sent = SentRequest(
            request={key: list(value) if isinstance(value, list) else value for key, value in request.items()},
            home=turn.home if turn else hermes.home(),
            session_id=session.id if session else agent.session_id,
            effort=effort_of(agent.reasoning_config),
            is_side_task=turn is None or not hermes.is_attended(agent),
            context=(*(swap.ours for swap in swaps), *(hint.text for hint in hints if hint.paths)),
            memory=hermes.memory_blocks(agent),
            notes=tuple(hint.text for hint in hints if not hint.paths),
        )
        with self._lock:
            self._in_flight[request_id] = sent
            if len(self._in_flight) > _MAX_IN_FLIGHT:  # A call that fails is never reported.
                self._in_flight.popitem(last=False)

    def note_response(self, request_id: str, response: Json) -> None:
        """`response` has the arguments of Hermes's `post_api_request`."""
        with self._lock:
            sent, usage = self._in_flight.pop(request_id, None), response.get("usage")
            if not (sent and usage and response.get("model")):
                return
            began = datetime.fromtimestamp(response.get("started_at") or time.time(), UTC)
            reported = {
                "model": response["model"],
                "provider": response.get("provider") or None,
                "at": began.isoformat(),
            }
            self._waiting.append(FinishedCall(sent, reported | {name: usage.get(name) for name in _FIGURES}))
            if not self._is_reporting:
                # Not a daemon thread: `hermes -q` exits at once.
                threading.Thread(target=self._report_all, name="cortexd-usage", daemon=False).start()
                self._is_reporting = True

    def _report_all(self) -> None:
        """In order, since each call is compared with the one before."""
        while True:
            with self._lock:
                self._is_reporting = bool(self._waiting)
                if not self._waiting:
                    return
                call = self._waiting.popleft()
            self._report(call)


def _sizes(sent: SentRequest) -> Json:
    text = "\n".join(_texts(sent.request))
    context, memory, notes = (
        sum(len(part) for part in parts if part in text) for parts in (sent.context, sent.memory, sent.notes)
    )
    # Hermes appends a turn's notes to the user's message.
    notes += sum(len(said) - at for said in shapes.user_texts(sent.request) if (at := said.find(_NOTE_START)) >= 0)
    return {"total": max(len(text), context + memory + notes), "context": context, "memory": memory, "notes": notes}


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key not in _OPAQUE:
                yield str(key)
                yield from _texts(item)


def _lifetime(request: Json) -> int | None:
    """What the last of Anthropic's cache marks asks for. Newer Hermes lengthens it in mid-session."""
    marked = [request]
    for message in request.get("messages") or ():
        content = message.get("content")
        marked += [message, *(content if isinstance(content, list) else ())]
    marks = [mark for one in marked if isinstance(one, dict) and isinstance(mark := one.get("cache_control"), dict)]
    return _LIFETIMES.get(marks[-1].get("ttl", "")) if marks else None
