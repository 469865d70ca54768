"""Is it running, and on which port? Notes, docs and settings name ports; only the socket table confirms one."""

from collections.abc import Sequence
from contextlib import suppress

from cortexd.confidence import Claim, Source
from cortexd.resolve.english import vocabulary
from cortexd.resolve.english.terms import key_terms, terms
from cortexd.resolve.evidence.clues import Clue, observation
from cortexd.resolve.evidence.passages import Passage
from cortexd.resolve.evidence.world import SeenListener, UnobservableError, World
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import PORT
from cortexd.text.wording import first_few

_WHERE = "listening ports"
_MAX_LISTED = 12
_MAY_HAVE_MOVED = "it may be stopped, or on another port"


def service(question: Question, earlier: Sequence[Clue], world: World) -> list[Clue]:
    listeners = {listener.port: listener for listener in world.listeners()}
    if ports := [int(word) for word in question.subject if _is_port(word)]:
        doubt = (
            question.doubt_about(" ".join(map(str, ports))) if question.says(*vocabulary.ELSEWHERE.split()) else None
        )
        return [observation(_state(port, listeners), _WHERE, doubt) for port in ports]
    if not question.subject and not question.says("project"):
        listed = first_few([*map(_named, listeners.values())], _MAX_LISTED) or "none"
        doubt = None if question.says("ports", "listening") else "it names no service"
        return [observation(f"Listening ports: {listed}.", _WHERE, doubt)]
    if own := [port for port, one in listeners.items() if question.terms and question.terms <= terms(one.process)]:
        doubt = _whether_the_same(earlier, own)
        return [
            observation(_state(port, listeners), _WHERE, doubt, str(port) if len(own) == 1 else None) for port in own
        ]
    return _verified(question, earlier, listeners, world) or _unnamed(question, listeners, world)


def _whether_the_same(earlier: Sequence[Clue], ports: Sequence[int]) -> str | None:
    """A process of the same name need not be the server that a note is about."""
    for lead in earlier:
        if lead.refuted_by and _is_port(lead.refuted_by.said) and int(lead.refuted_by.moved_to or 0) not in ports:
            return f"it may be another server than the one in {lead.passage.where}: {lead.refuted_by.observed}"
    return None


def _verified(
    question: Question, earlier: Sequence[Clue], listeners: dict[int, SeenListener], world: World
) -> list[Clue]:
    leads = [lead for lead in (*earlier, *_configured(question, world)) if lead.value and _is_port(lead.value)]
    leads = [lead for lead in leads if lead.passage.where != _WHERE]
    leads.sort(key=lambda lead: bool(lead.doubt))
    for lead in leads:
        listener = listeners.get(int(lead.value or 0))
        if listener and world.may_be(listener, " ".join(question.subject)):
            text = f"{_state(listener.port, listeners)} {lead.passage.where} says: {lead.passage.text}"
            return [observation(text, _WHERE, lead.doubt, lead.value)]
        if lead.refuted_by and (port := lead.refuted_by.moved_to):
            before = f"The same command in the same folder had {lead.value}, which {lead.passage.where} names."
            text = f"{_state(int(port), listeners)} {before}"
            return [observation(text, _WHERE, lead.doubt, port)]
    if not leads:
        return []
    best = leads[0].passage
    text = f"{_state(int(leads[0].value or 0), listeners)} {best.where} says: {best.text} {_in_project(listeners)}"
    return [observation(text.strip(), _WHERE, best.doubt or _MAY_HAVE_MOVED, "nothing is listening")]


def _configured(question: Question, world: World) -> list[Clue]:
    found = []
    with suppress(UnobservableError):
        for setting in world.settings():
            ports = {setting.value} if "port" in key_terms(setting.key[-1]) else PORT.values(setting.value)
            owner = key_terms(" ".join(setting.key)) - terms("port url listen bind address")
            is_main = _is_main(question.terms) and _is_main(owner)
            if len(ports) == 1 and (is_main or (question.terms and question.terms <= owner)):
                claim = Claim(Source.LIVE, f"{'.'.join(setting.key)} = {setting.value}")
                found.append(Clue(Passage(claim, setting.where), *ports))
    return found


def _unnamed(question: Question, listeners: dict[int, SeenListener], world: World) -> list[Clue]:
    """With no port to check, the process table is all there is."""
    for listener in listeners.values():
        if question.terms and question.terms <= terms(listener.command):
            return [observation(_state(listener.port, listeners), _WHERE, "only its command line matches")]
    if _is_main(question.terms) and (text := _in_project(listeners)):
        return [observation(text, _WHERE, "nothing says which service that is")]
    if len(question.names) == 1 and not question.says("port", "ports"):
        name = question.names[0]
        if world.is_running(name):
            return [observation(f"{name} is running.", "processes")]
        return [observation(f"{name} is not running under that name.", "processes", "it may run under another name")]
    return []


def _state(port: int, listeners: dict[int, SeenListener]) -> str:
    if port not in listeners:
        return f"Nothing is listening on port {port}."
    return f"{listeners[port].process or 'A process'} is listening on port {port}."


def _in_project(listeners: dict[int, SeenListener]) -> str:
    own = [_named(listener) for listener in listeners.values() if listener.in_project]
    return f"Started from this project and listening: {first_few(own, _MAX_LISTED)}." if own else ""


def _named(listener: SeenListener) -> str:
    return f"{listener.port} ({listener.process})" if listener.process else str(listener.port)


def _is_port(word: str) -> bool:
    return word.isascii() and word.isdigit() and 1 < len(word) < 6 and int(word) < 65_536


def _is_main(some: frozenset[str]) -> bool:
    return some <= terms(vocabulary.MAIN_SERVICE)
