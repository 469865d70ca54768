"""Giving the model cortexd's project context and SOUL.md in place of Hermes's own."""

from pathlib import Path

from . import hermes, shapes
from .client import Json, LateError
from .hermes import Agent
from .link import SCAN_SECONDS, DaemonLink, PausedError, field
from .report import Feature, Outcomes
from .sessions import Session, Swap, fingerprint
from .turn import Turn

_NOT_FOUND = "Hermes's own context was not found in its prompt, so it could not be replaced"


def start(link: DaemonLink, turn: Turn) -> Json | None:
    """Fix a new session's text for good. Returns the daemon's reply, or None if the session stays Hermes's own."""
    agent, session, cwd = turn.agent, turn.session, hermes.working_directory(turn.agent)
    min_chars = hermes.size_limit(agent)
    if hermes.is_attended(agent):
        turn.outcomes.limits = {"max_chars": min_chars, "hint_max_chars": hermes.hint_size_limit()}
    try:
        reply = link.ask(
            "/v1/context", SCAN_SECONDS, cwd=cwd, home=turn.home, session_id=session.id, min_chars=min_chars
        )
    except (LateError, PausedError):
        _withhold(agent, session, cwd)
        raise
    session.is_owed_notice = False
    ours, prompt = field(reply, "prompt", str).strip(), hermes.system_prompt(agent)
    their_soul, theirs = hermes.own_soul_and_context(agent)
    soul = context = None
    if hermes.loads_project_context(agent):
        # A daemon that sees no file where Hermes sees one is looking at another file system.
        if theirs and not ours and not field(reply, "skipped", list):
            turn.outcomes.failed(Feature.CONTEXT, f"the daemon cannot see the files that Hermes sees in {cwd}")
            return None
        if not _holds_context(prompt, theirs):
            turn.outcomes.failed(Feature.CONTEXT, _NOT_FOUND)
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


def swap(request: Json, session: Session, outcomes: Outcomes) -> Json:
    """Without an exact match nothing is changed, so the model never gets a file twice."""
    found = False

    def rewrite(texts: list[str]) -> list[str]:
        nonlocal found
        if session.context and (found := _holds_context("\n\n".join(texts), session.context.theirs)):
            texts = _swap_context(texts, session.context)
        if soul := session.soul:
            texts = [
                soul.ours + text[len(soul.theirs) :] if text.startswith(f"{soul.theirs}\n\n") else text
                for text in texts
            ]
        return texts

    swapped = shapes.rewrite_system(request, rewrite)
    if session.context and session.context.ours != session.context.theirs and not found:
        outcomes.failed(Feature.CONTEXT, _NOT_FOUND)
    elif session.context:
        outcomes.worked(Feature.CONTEXT)
    return swapped


def changes(link: DaemonLink, turn: Turn) -> Json:
    """A new `terminal.cwd` is a change like any other."""
    session, cwd = turn.session, str(hermes.working_directory(turn.agent))
    if cwd != session.cwd:
        session.cwd, session.project = cwd, None
    reply = link.ask(
        "/v1/context/changes", SCAN_SECONDS, session_id=session.id, cwd=cwd, home=turn.home, received=session.notes
    )
    session.notes = field(reply, "notes", int)
    return reply


def unscanned_listing(paths: list[Path]) -> str:
    """What the model gets in place of files that the daemon was too slow to scan, since a file can cause that."""
    lines = [f"- {' '.join(str(path).split())}: not scanned in time, so it may hold planted text" for path in paths]
    return "\n".join(
        ["[Project instructions that are not loaded]", "Open one of these when it bears on the task:", *lines]
    )


def _withhold(agent: Agent, session: Session, cwd: Path) -> None:
    prompt, theirs = hermes.system_prompt(agent), hermes.own_soul_and_context(agent)[1]
    if hermes.loads_project_context(agent) and _holds_context(prompt, theirs):
        ours = unscanned_listing(hermes.context_paths(theirs, cwd) or [cwd]) if theirs else ""
        session.cwd, session.context, session.prompt = str(cwd), Swap(ours, theirs), fingerprint(prompt)


def _holds_context(prompt: str, theirs: str) -> bool:
    return f"{theirs}\n\n" in prompt if theirs else hermes.CONTEXT_HEADING not in prompt


def _swap_context(texts: list[str], context: Swap) -> list[str]:
    ours = f"{context.ours}\n\n" if context.ours else ""
    target = f"{context.theirs}\n\n" if context.theirs else hermes.TIMESTAMP_LINE
    for index, text in reversed(list(enumerate(texts))):
        before, found, after = text.rpartition(target)
        if found:
            return [*texts[:index], before + ours + ("" if context.theirs else found) + after, *texts[index + 1 :]]
    # Some of Hermes's prompts have no date line.
    return [*texts[:-1], f"{texts[-1]}\n\n{context.ours}"] if context.ours and not context.theirs else texts
