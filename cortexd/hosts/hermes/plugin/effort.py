"""Setting how hard the model thinks, for one turn.

The effort is put on the agent, and Hermes translates it for the provider. Hermes's own per-session override would
apply a turn late from here, and would stick.
"""

from typing import Any
from weakref import WeakKeyDictionary

from . import hermes
from .client import NoAnswerError
from .hermes import Agent
from .link import DaemonLink, field
from .report import Feature
from .turn import Turn

_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
# Long enough for the optional classifier. A daemon that hangs has been noticed before this is asked.
_ROUTE_SECONDS = 10.0
_MAX_TEXT_CHARS = 200_000


class Efforts:
    def __init__(self, link: DaemonLink, ctx: Any) -> None:
        self._link, self._ctx = link, ctx
        self.gateway: Any = None
        self._replaced: WeakKeyDictionary[Agent, tuple[object, object]] = WeakKeyDictionary()
        self._terminal_began_with: tuple[str, object] | None = None

    def route(self, turn: Turn) -> None:
        reply = self._link.ask(
            "/v1/route",
            _ROUTE_SECONDS,
            deadline_seconds=_ROUTE_SECONDS,
            text=_ends_of(turn.message),
            platform=turn.agent.platform or "cli",
            session_id=turn.session.id,
            home=turn.home,
            user_effort=self._set_by_hand(turn),
            session_key=hermes.chat_value("KEY"),
            user_id=hermes.chat_value("USER_ID"),
            chat_id=hermes.chat_value("CHAT_ID"),
            thread_id=hermes.chat_value("THREAD_ID"),
        )
        turn.is_routed = reply.get("effort") is not None
        if field(reply, "apply", bool):
            if reply["effort"] not in _EFFORTS:
                raise NoAnswerError("no usable answer: the effort is unknown")
            config = {"enabled": False} if reply["effort"] == "none" else {"enabled": True, "effort": reply["effort"]}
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
        ours, theirs = self._replaced.pop(agent, (object(), None))
        if agent.reasoning_config is ours:
            agent.reasoning_config = theirs

    def _set_by_hand(self, turn: Turn) -> str | None:
        config = hermes.effort_set_in_gateway(self.gateway) if self.gateway else self._set_in_terminal(turn.session_id)
        if not config and (hermes.is_local_session() or not self.gateway):
            config = hermes.effort_unlike_config(turn.agent)
        if not config:
            return None
        effort = config.get("effort") if config.get("enabled", True) else "none"
        return str(effort) if effort in _EFFORTS else "max"  # Hermes also knows "ultra".

    def _set_in_terminal(self, session_id: str) -> Any:
        current, configured = hermes.terminal_effort(self._ctx)
        if self._terminal_began_with is None or self._terminal_began_with[0] != session_id:
            self._terminal_began_with = (session_id, current)
        return current if current != configured or current is not self._terminal_began_with[1] else None


def _ends_of(text: str) -> str:
    """What is asked stands before or after a huge paste, not in the middle of it."""
    half = _MAX_TEXT_CHARS // 2
    return text if len(text) <= _MAX_TEXT_CHARS else f"{text[:half]}\n{text[-half:]}"
