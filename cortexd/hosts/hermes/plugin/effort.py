"""Setting how hard the model thinks, for one turn.

The effort is put on the agent, and Hermes translates it for the provider. Hermes's own per-session override would
apply a turn late from here, and would stick.
"""

import threading
from typing import Any
from weakref import WeakKeyDictionary

from . import hermes
from .client import NoAnswerError
from .hermes import Agent
from .link import DaemonLink, field
from .report import Feature
from .turn import Turn

_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
_HERMES_DEFAULT = "medium"
# Long enough for the optional classifier. A daemon that hangs has been noticed before this is asked.
_ROUTE_SECONDS = 10.0
_MAX_TEXT_CHARS = 200_000


class Efforts:
    def __init__(self, link: DaemonLink, ctx: Any) -> None:
        self._link, self._ctx = link, ctx
        self.gateway: Any = None
        self._lock = threading.Lock()
        self._replaced: WeakKeyDictionary[Agent, tuple[object, object]] = WeakKeyDictionary()
        """Our effort and Hermes's own, for each agent's last turn."""
        self._terminal_began_with: tuple[str, object] | None = None

    def route(self, turn: Turn) -> None:
        """A message of Hermes's own is not routed, but it too may keep the session's effort for the cache."""
        is_own = hermes.is_own_message(turn.message)
        reply = self._link.ask(
            "/v1/route",
            _ROUTE_SECONDS,
            deadline_seconds=_ROUTE_SECONDS,
            text="" if is_own else _ends_of(turn.message),
            platform=turn.agent.platform or "cli",
            session_id=turn.session.id,
            home=turn.home,
            model=turn.agent.model or None,
            configured_effort=effort_of(turn.agent.reasoning_config) or _HERMES_DEFAULT,
            user_effort=self._set_by_hand(turn),
            session_key=hermes.chat_value("KEY"),
            user_id=hermes.chat_value("USER_ID"),
            chat_id=hermes.chat_value("CHAT_ID"),
            thread_id=hermes.chat_value("THREAD_ID"),
        )
        turn.is_routed = reply.get("effort") is not None and reply.get("route_source") != "skipped"
        if field(reply, "apply", bool):
            if reply["effort"] not in _EFFORTS:
                raise NoAnswerError("no usable answer: the effort is unknown")
            config = {"enabled": False} if reply["effort"] == "none" else {"enabled": True, "effort": reply["effort"]}
            with self._lock:
                self._replaced[turn.agent] = (config, turn.agent.reasoning_config)
            turn.agent.reasoning_config = config

    def confirm(self, turn: Turn) -> None:
        """Whether the effort is still in place when the first request is made."""
        ours, _ = self._replaced.get(turn.agent, (turn.agent.reasoning_config, None))
        if turn.agent.reasoning_config != ours:
            turn.outcomes.failed(Feature.ROUTING, "Hermes or another plugin replaced the effort before the request")
        elif turn.is_routed:
            turn.outcomes.worked(Feature.ROUTING)

    def note_reply(self, turn: Turn, response: str) -> None:
        self._link.ask(
            "/v1/route/reply",
            session_id=turn.session.id,
            home=turn.home,
            user_message=_ends_of(turn.message),
            assistant_response=_ends_of(response),
        )

    def restore(self, agent: Agent) -> None:
        ours, theirs = self._replaced.get(agent, (object(), None))
        if agent.reasoning_config is ours:
            agent.reasoning_config = theirs

    def forget(self, agent: Agent) -> None:
        """Before a turn. One that ends in an error has not restored the effort."""
        self.restore(agent)
        with self._lock:
            self._replaced.pop(agent, None)

    def pass_on(self, fork: Agent) -> None:
        """Hermes copies a parent's effort to its background review, to share the cache, but after we restore it."""
        with self._lock:
            for agent, (ours, _) in self._replaced.items():
                if (agent.session_id, agent.model) == (fork.session_id, fork.model):
                    fork.reasoning_config = ours

    def _set_by_hand(self, turn: Turn) -> str | None:
        config = hermes.effort_set_in_gateway(self.gateway) if self.gateway else self._set_in_terminal(turn.session_id)
        if not config and (hermes.is_local_session() or not self.gateway):
            config = hermes.effort_unlike_config(turn.agent)
        return effort_of(config)

    def _set_in_terminal(self, session_id: str) -> Any:
        current, configured = hermes.terminal_effort(self._ctx)
        if self._terminal_began_with is None or self._terminal_began_with[0] != session_id:
            self._terminal_began_with = (session_id, current)
        return current if current != configured or current is not self._terminal_began_with[1] else None


def effort_of(config: Any) -> str | None:
    """The effort in one of Hermes's reasoning configs."""
    if not config:
        return None
    effort = config.get("effort") if config.get("enabled", True) else "none"
    return str(effort) if effort in _EFFORTS else "max"  # Hermes also knows "ultra".


def _ends_of(text: str) -> str:
    """What is asked stands before or after a huge paste, not in the middle of it."""
    half = _MAX_TEXT_CHARS // 2
    return text if len(text) <= _MAX_TEXT_CHARS else f"{text[:half]}\n{text[-half:]}"
