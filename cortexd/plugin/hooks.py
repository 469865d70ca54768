"""What happens at each point of a turn. All but `note_gateway` run on the agent's worker, never the event loop."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..client import Json
from . import context, hermes, hints, memory, notes, notices
from .effort import Efforts
from .link import Link, field
from .sessions import Session, Sessions
from .turn import Turn

_MAX_OPEN_TURNS = 256


class Hooks:
    def __init__(self, link: Link, ctx: Any) -> None:
        self._link = link
        self._efforts = Efforts(link, ctx)
        self._sessions = Sessions()
        self._turns: dict[str, Turn] = {}
        self.min_chars: int | None = None
        """The latest session's size limit, which follows its model."""

    def note_gateway(self, gateway: Any = None, **_: Any) -> None:
        """This comes before authorisation and on the event loop, so nothing is asked or consumed here."""
        self._efforts.gateway = gateway

    def begin_turn(
        self, session_id: str = "", turn_id: str = "", user_message: Any = "", conversation_history: Any = (), **_: Any
    ) -> Json | None:
        if hermes.is_background_review():
            return None
        with self._link.attempt("starting a turn"):
            agent, home = hermes.calling_agent(), hermes.home()
            self._efforts.restore(agent)  # A turn that ends in an error never reaches `end_turn`.
            known = self._sessions.find(home, session_id, reread=True)
            session = known or self._new_session(agent, home, session_id)
            chat = hermes.chat_value("KEY") or agent.platform or ""
            turn = Turn(agent, home, session_id, session, chat, _text_of(user_message))
            self._open(turn_id, turn)
            is_up = self._link.is_up()
            text = self._consult(turn, known is None, hermes.notes_so_far(conversation_history)) if is_up else ""
            self._sessions.save(home, session_id, session)
            return {"context": text} if text else None
        return None

    def after_tool(
        self, tool_name: str = "", args: Any = None, tool_call_id: str = "", turn_id: str = "", **_: Any
    ) -> None:
        turn = self._turns.get(turn_id)
        if turn and turn.session.cwd and isinstance(args, dict):
            with self._link.attempt("/v1/context/hints"):
                if reply := hints.collect(self._link, turn, tool_name, args, tool_call_id):
                    self._sessions.save(turn.home, turn.session_id, turn.session)
                    notices.tell(turn, reply)

    def send_request(
        self, request: Json, next_call: Callable[[Json], Any], session_id: str = "", turn_id: str = "", **_: Any
    ) -> Any:
        """Asks the daemon nothing, so the bytes are the same with and without it."""
        with self._link.attempt("rewriting a request"):
            request = self._rewritten(request, session_id, self._turns.get(turn_id))
        return next_call(request)

    def after_reply(self, turn_id: str = "", assistant_response: str = "", **_: Any) -> None:
        if not (turn := self._turns.get(turn_id)):
            return
        if turn.is_routed:
            with self._link.attempt("/v1/route/reply"):
                self._efforts.note_reply(turn, assistant_response)
        if hermes.is_attended(turn.agent):
            memory.write_checkpoint(self._link, turn, assistant_response)

    def end_turn(self, turn_id: str = "", interrupted: bool = False, **_: Any) -> None:
        if turn := self._turns.pop(turn_id, None):
            with self._link.attempt("ending a turn"):
                self._efforts.restore(turn.agent)
                if interrupted and hermes.is_attended(turn.agent):
                    memory.write_checkpoint(self._link, turn, None)

    def _open(self, turn_id: str, turn: Turn) -> None:
        for old_id, old in list(self._turns.items()):
            if old.agent is turn.agent or len(self._turns) >= _MAX_OPEN_TURNS:
                self._turns.pop(old_id, None)
        self._turns[turn_id] = turn

    def _new_session(self, agent: hermes.Agent, home: Path, session_id: str) -> Session:
        session = Session(session_id, is_owed_notice=True)
        with self._link.attempt("finding a session's parent"):
            # A branch has a copy of its parent's history, with Hermes's own hints still in it.
            if (parent_id := hermes.parent_session_id(agent)) and (parent := self._sessions.find(home, parent_id)):
                session.hermes_hints = list(parent.hermes_hints)
        return session

    def _consult(self, turn: Turn, is_new: bool, said: str | None) -> str:
        """Each part fails by itself. Returns the notes for the model, unless `said` is None: none can be sent."""
        link, session, parts = self._link, turn.session, []
        if is_new:
            with link.attempt("/v1/context"):
                self.min_chars = hermes.size_limit(turn.agent)
                if (reply := context.start(link, turn, self.min_chars)) and session.context:
                    notices.tell(turn, reply)
        elif session.is_owed_notice:
            with link.attempt("telling the chat"):
                notices.tell_of_late_start(turn)
        elif session.context and said is not None:
            with link.attempt("/v1/context/changes"):
                reply = context.changes(link, turn)
                parts += notes.edits(session, field(reply, "text", str), said)
                notices.tell(turn, reply)
        if hermes.is_attended(turn.agent) and not hermes.is_own_message(turn.message):
            with link.attempt("/v1/route"):
                self._efforts.route(turn)
        if said is not None:
            with link.attempt("/v1/memory"):
                parts.append(memory.corrections(link, turn, said))
        return "\n\n".join(filter(None, parts))

    def _rewritten(self, request: Json, session_id: str, turn: Turn | None) -> Json:
        # The background review has no turn, and needs the same bytes so that it shares the provider's cache.
        session = turn.session if turn else self._sessions.find(hermes.home(), session_id)
        if session is None:
            return request
        if turn:
            was_rebuilt = context.follow_rebuild(turn.agent, session)
            hints_moved = hints.follow_history(request, session)
            if was_rebuilt or hints_moved or session_id != turn.session_id:
                turn.session_id = session_id
                self._sessions.save(turn.home, session_id, session)
        return hints.swap(context.swap(request, session), session)


def _text_of(message: Any) -> str:
    if isinstance(message, list):
        return "\n".join(
            part["text"] for part in message if isinstance(part, dict) and isinstance(part.get("text"), str)
        )
    return str(message or "")
