"""Giving the model cortexd's project context and SOUL.md in place of Hermes's own."""

from ..client import Json
from . import hermes, shapes
from .hermes import Agent
from .link import Link, field
from .sessions import Session, Swap, fingerprint
from .turn import Turn

_FIRST_SCAN_SECONDS = 3.0


def start(link: Link, turn: Turn, min_chars: int) -> Json | None:
    """Fix a new session's text for good. Returns the daemon's reply, or None if the session stays Hermes's own."""
    agent, session, cwd = turn.agent, turn.session, hermes.working_directory()
    reply = link.ask(
        "/v1/context", _FIRST_SCAN_SECONDS, cwd=cwd, home=turn.home, session_id=session.id, min_chars=min_chars
    )
    session.is_owed_notice = False
    ours, prompt = field(reply, "prompt", str).strip(), hermes.system_prompt(agent)
    their_soul, theirs = hermes.own_soul_and_context(agent)
    soul = context = None
    if hermes.loads_project_context(agent):
        # A daemon that sees no file where Hermes sees one is looking at another file system.
        is_blind = theirs and not ours and not field(reply, "skipped", list)
        if is_blind or not _holds_context(prompt, theirs):
            return None
        context = Swap(ours, theirs)
    if reply.get("soul") and hermes.loads_soul(agent):
        soul = Swap(field(reply["soul"], "text", str), their_soul)
    session.cwd, session.soul, session.context, session.prompt = str(cwd), soul, context, fingerprint(prompt)
    return reply


def follow_rebuild(agent: Agent, session: Session) -> bool:
    """After compression or a change of model, Hermes's prompt holds the files as they are by then."""
    prompt = hermes.system_prompt(agent)
    if not (session.soul or session.context) or fingerprint(prompt) == session.prompt:
        return False
    soul, context = hermes.own_soul_and_context(agent)
    if session.soul and prompt.startswith(f"{soul}\n\n"):
        session.soul.theirs = soul
    if session.context and _holds_context(prompt, context):
        session.context.theirs = context
    session.prompt = fingerprint(prompt)
    return True


def swap(request: Json, session: Session) -> Json:
    """Without an exact match nothing is changed, so the model never gets a file twice."""

    def rewrite(texts: list[str]) -> list[str]:
        if session.context:
            texts = _swap_context(texts, session.context)
        if soul := session.soul:
            texts = [
                soul.ours + text[len(soul.theirs) :] if text.startswith(f"{soul.theirs}\n\n") else text
                for text in texts
            ]
        return texts

    return shapes.rewrite_system(request, rewrite)


def changes(link: Link, turn: Turn) -> Json:
    """A new `terminal.cwd` is a change like any other."""
    turn.session.cwd = str(hermes.working_directory())
    return link.ask("/v1/context/changes", session_id=turn.session.id, cwd=turn.session.cwd, home=turn.home)


def _holds_context(prompt: str, theirs: str) -> bool:
    return f"{theirs}\n\n" in prompt if theirs else hermes.CONTEXT_HEADING not in prompt


def _swap_context(texts: list[str], context: Swap) -> list[str]:
    if not _holds_context("\n\n".join(texts), context.theirs):
        return texts
    ours = f"{context.ours}\n\n" if context.ours else ""
    target = f"{context.theirs}\n\n" if context.theirs else hermes.TIMESTAMP_LINE
    for index, text in reversed(list(enumerate(texts))):
        before, found, after = text.rpartition(target)
        if found:
            return [*texts[:index], before + ours + ("" if context.theirs else found) + after, *texts[index + 1 :]]
    return texts
