"""What happens at each point of a turn. All but `note_gateway` run off the event loop, on any thread."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from . import context, drift, hermes, hints, memory, notes, notices, refused_writes, report, usage
from .client import Json, NoAnswerError, RefusedError
from .effort import Efforts
from .link import DaemonLink, PausedError, field
from .report import Feature, Outcomes
from .sessions import Session, Sessions
from .turn import Turn

_MAX_OPEN_TURNS = 256
_REPORT_SECONDS = 60


class Hooks:
    def __init__(self, link: DaemonLink, ctx: Any, sessions: Sessions) -> None:
        self._link, self._sessions = link, sessions
        self._efforts = Efforts(link, ctx)
        self._calls = usage.Calls(self._report_usage)
        self._turns: dict[str, Turn] = {}
        self._without_effect: dict[str, Outcomes] = {}
        """By session id, the turns that could not begin."""

    def note_gateway(self, gateway: Any = None, event: Any = None, **_: Any) -> None:
        """This comes before authorisation and on the event loop, so nothing is asked or consumed here."""
        self._efforts.gateway = gateway
        hermes.note_dispatch(gateway, event)

    def begin_turn(
        self,
        session_id: str = "",
        turn_id: str = "",
        user_message: Any = "",
        conversation_history: Any = (),
        parent_session_id: str = "",
        **_: Any,
    ) -> Json | None:
        outcomes, turn = Outcomes(), None
        with self._attempt(outcomes, Feature.TURNS, "starting a turn"):
            if hermes.is_side_task():
                with self._link.attempt("giving a side task its session's effort"):
                    self._efforts.pass_on(hermes.calling_agent())
                return None
            agent, home = hermes.calling_agent(), hermes.home()
            self._efforts.forget(agent)
            known = self._sessions.find(home, session_id, reread=True)
            session = known or self._new_session(agent, home, session_id, parent_session_id)
            chat = hermes.chat_value("KEY") or agent.platform or ""
            turn = Turn(agent, home, session_id, session, chat, _text_of(user_message), outcomes)
            self._open(turn_id, turn)
            outcomes.worked(Feature.TURNS)
            with self._attempt(outcomes, Feature.NOTES, "finding the agent's memory"):
                session.memories = hermes.loaded_memories(agent)
            if self._link.is_up():
                outcomes.worked(Feature.DAEMON)
                turn.note = self._consult(turn, known is None, hermes.notes_so_far(conversation_history))
            else:
                outcomes.failed(Feature.DAEMON, f"no answer on {self._link.client.path}")
            self._sessions.save(home, session_id, session)
        if turn is None and len(self._without_effect) < _MAX_OPEN_TURNS:
            self._without_effect[session_id] = outcomes
        with self._link.attempt("reporting"):
            report.write(hermes.home(), outcomes)
        return {"context": turn.note} if turn and turn.note else None

    def after_tool(
        self,
        tool_name: str = "",
        args: Any = None,
        tool_call_id: str = "",
        turn_id: str = "",
        task_id: str = "",
        result: Any = "",
        **_: Any,
    ) -> None:
        turn, reply = self._turns.get(turn_id), None
        if tool_name == refused_writes.TOOL:  # The background review writes too, and has no turn.
            with self._link.attempt("noting a write to memory"):
                refused_writes.note(hermes.home(), turn_id, args, result)
            return
        if turn and turn.session.cwd and isinstance(args, dict):
            with self._attempt(turn.outcomes, Feature.HINTS, "/v1/context/hints"):
                reply = hints.collect(self._link, turn, tool_name, args, tool_call_id, task_id)
            self._tell(turn, reply)
            if reply:
                with self._attempt(turn.outcomes, Feature.NOTES, drift.ROUTE):
                    drift.add_to_hint(self._link, turn, reply, tool_call_id)
                self._sessions.save(turn.home, turn.session_id, turn.session)
        if turn and isinstance(args, dict):
            with self._attempt(turn.outcomes, Feature.NOTES, memory.NOTES_ROUTE):
                if memory.add_to_result(self._link, turn, args, tool_call_id):
                    self._sessions.save(turn.home, turn.session_id, turn.session)

    def send_request(
        self,
        request: Json,
        next_call: Callable[[Json], Any],
        session_id: str = "",
        turn_id: str = "",
        api_request_id: str = "",
        **_: Any,
    ) -> Any:
        """Asks the daemon nothing, so the bytes are the same with and without it."""
        turn = self._turns.get(turn_id)
        with self._attempt(turn.outcomes if turn else Outcomes(), Feature.CONTEXT, "rewriting a request"):
            request = self._rewritten(request, session_id, turn)
        if turn:
            with self._link.attempt("reporting"):
                self._inspect(turn, request)
        with self._attempt(turn.outcomes if turn else Outcomes(), Feature.USAGE, "noting a request"):
            self._calls.note_request(api_request_id, request, self._session_of(session_id, turn), turn)
        return next_call(request)

    def after_call(self, api_request_id: str = "", **response: Any) -> None:
        with self._link.attempt("noting a call's usage"):
            self._calls.note_response(api_request_id, response)

    def before_reply(self, response_text: str = "", session_id: str = "", platform: str = "", **_: Any) -> str | None:
        """Says what had no effect. The reply itself carries that only when there is no other way to the chat."""
        with self._link.attempt("telling the chat"):
            turn = next((one for one in list(self._turns.values()) if one.session_id == session_id), None)
            outcomes = turn.outcomes if turn else self._without_effect.pop(session_id, None)
            if outcomes is None or hermes.is_side_task() or not hermes.is_read_by_a_person(platform, response_text):
                return None
            if turn and turn.session.context and not turn.requests:
                outcomes.failed(Feature.CONTEXT, "Hermes made its requests without showing them to plugins")
            chat = turn.chat if turn else hermes.chat_value("KEY") or platform
            if line := notices.of_failures(hermes.home(), chat, outcomes):
                if turn:
                    with suppress(Exception):
                        hermes.tell_person(turn.agent, line, "cortexd-failure")
                        return None
                return f"{response_text}\n\n{line}"
        return None

    def after_reply(self, turn_id: str = "", assistant_response: str = "", **_: Any) -> None:
        if not (turn := self._turns.get(turn_id)):
            return
        if turn.is_routed:
            with self._attempt(turn.outcomes, Feature.ROUTING, "/v1/route/reply"):
                self._efforts.note_reply(turn, assistant_response)
        self._checkpoint(turn, assistant_response)

    def end_turn(self, turn_id: str = "", interrupted: bool = False, **_: Any) -> None:
        turn = self._turns.pop(turn_id, None)
        with self._link.attempt("ending a turn's writes to memory"):
            if refused_writes.end_turn(hermes.home(), turn_id):
                self._archive(turn)
        if turn:
            with self._link.attempt("ending a turn"):
                self._efforts.restore(turn.agent)
                report.write(turn.home, turn.outcomes)
                if interrupted:
                    self._checkpoint(turn, None)

    @contextmanager
    def _attempt(self, outcomes: Outcomes, feature: Feature, what: str) -> Iterator[None]:
        with self._link.attempt(what):
            try:
                yield
            except PausedError:
                raise
            except (NoAnswerError, RefusedError) as error:
                outcomes.failed(feature, f"the daemon said: {error}", lasts=False)
                raise
            except Exception as error:
                outcomes.failed(feature, f"{type(error).__name__}: {error}")
                raise

    def _open(self, turn_id: str, turn: Turn) -> None:
        for old_id, old in list(self._turns.items()):
            if old.agent is turn.agent or len(self._turns) >= _MAX_OPEN_TURNS:
                self._turns.pop(old_id, None)
        self._turns[turn_id] = turn

    def _new_session(self, agent: hermes.Agent, home: Path, session_id: str, parent_id: str | None) -> Session:
        session = Session(session_id, is_owed_notice=True)
        with self._link.attempt("finding a session's parent"):
            # A branch has a copy of its parent's history, with Hermes's own hints still in it.
            parent_id = parent_id or hermes.parent_session_id(agent)
            if parent_id and (parent := self._sessions.find(home, parent_id)):
                session.hermes_hints = list(parent.hermes_hints)
        return session

    def _consult(self, turn: Turn, is_new: bool, said: str | None) -> str:
        """Each part fails by itself. Returns the notes for the model, unless `said` is None: none can be sent."""
        link, session, outcomes, parts, reply = self._link, turn.session, turn.outcomes, [], None
        if is_new:
            with self._attempt(outcomes, Feature.CONTEXT, "/v1/context"):
                reply = context.start(link, turn)
        elif session.is_owed_notice:
            with self._attempt(outcomes, Feature.NOTICES, "telling the chat"):
                notices.tell_of_late_start(turn)
        elif session.context and said is not None:
            with self._attempt(outcomes, Feature.NOTES, "/v1/context/changes"):
                reply = context.changes(link, turn)
                parts += notes.edits(session, field(reply, "text", str), said)
                outcomes.worked(Feature.NOTES)
        self._tell(turn, reply if session.context else None)
        if hermes.is_attended(turn.agent):
            with self._attempt(outcomes, Feature.ROUTING, "/v1/route"):
                self._efforts.route(turn)
        self._archive(turn)
        with self._attempt(outcomes, Feature.NOTES, drift.ROUTE):
            drift.note_files(turn, reply)
            parts += [] if said is None else [drift.for_message(link, turn, said)]
        if said is not None:
            with self._attempt(outcomes, Feature.NOTES, memory.NOTES_ROUTE):
                text, losses = memory.for_message(link, turn, said)
                parts.append(text)
                notices.tell_of_losses(turn, losses)
        return "\n\n".join(filter(None, parts))

    def _archive(self, turn: Turn | None) -> None:
        """What a full memory has refused, in any turn that has ended."""
        with self._attempt(turn.outcomes if turn else Outcomes(), Feature.ARCHIVE, "/v1/memory/archive"):
            refused_writes.archive(self._link, hermes.home())
            if turn and hermes.is_attended(turn.agent) and (files := refused_writes.take_untold(turn.home)):
                turn.outcomes.worked(Feature.ARCHIVE)
                notices.tell_of_archiving(turn, files)

    def _tell(self, turn: Turn, reply: Json | None) -> None:
        if reply:
            with self._attempt(turn.outcomes, Feature.NOTICES, "telling the chat"):
                notices.tell(turn, reply)

    def _checkpoint(self, turn: Turn, response: str | None) -> None:
        def write() -> None:
            outcomes = Outcomes()
            with self._attempt(outcomes, Feature.CHECKPOINTS, "/v1/checkpoint"):
                memory.write_checkpoint(self._link, turn, response)
                outcomes.worked(Feature.CHECKPOINTS)
            report.write(turn.home, outcomes)

        if hermes.is_attended(turn.agent):
            # Beside the turn, so that the reply does not wait. Not a daemon thread: `hermes -q` exits at once.
            threading.Thread(target=write, name="cortexd-checkpoint", daemon=False).start()

    def _report_usage(self, call: usage.FinishedCall) -> None:
        outcomes = Outcomes()
        with self._attempt(outcomes, Feature.USAGE, usage.ROUTE):
            self._link.ask(usage.ROUTE, **call.fields())
            outcomes.worked(Feature.USAGE)
        report.write(call.sent.home, outcomes)

    def _session_of(self, session_id: str, turn: Turn | None) -> Session | None:
        return turn.session if turn else self._sessions.find(hermes.home(), session_id)

    def _rewritten(self, request: Json, session_id: str, turn: Turn | None) -> Json:
        # The background review has no turn, and needs the same bytes so that it shares the provider's cache.
        session = self._session_of(session_id, turn)
        if session is None:
            return request
        outcomes = turn.outcomes if turn else Outcomes()
        if turn:
            turn.requests += 1
            was_rebuilt = context.follow_rebuild(turn.agent, session)
            hints_moved = hints.follow_history(request, session, outcomes)
            if was_rebuilt or hints_moved or session_id != turn.session_id:
                turn.session_id = session_id
                self._sessions.save(turn.home, session_id, session)
        return hints.swap(context.swap(request, session, outcomes), session)

    def _inspect(self, turn: Turn, request: Json) -> None:
        """The first request shows whether the effort and the notes took."""
        if turn.requests == 1:
            self._efforts.confirm(turn)
            notes.confirm(turn, request)
        elif time.monotonic() - turn.reported_at > _REPORT_SECONDS:
            turn.reported_at = time.monotonic()
            report.write(turn.home, turn.outcomes)


def _text_of(message: Any) -> str:
    if isinstance(message, list):
        return "\n".join(
            part["text"] for part in message if isinstance(part, dict) and isinstance(part.get("text"), str)
        )
    return str(message or "")
