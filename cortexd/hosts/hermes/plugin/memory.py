"""Correcting what the agent remembers, and recording where its work stands."""

from itertools import islice

from . import hermes, notes
from .client import Json
from .link import QUICK_SECONDS, DaemonLink, field
from .turn import Turn

_HEADING = "[cortexd: these memories do not match this machine now. Check before you rely on one or reword it.]"
_MAX_AT_ONCE = 3
_MAX_QUOTED_CHARS = 300
_MAX_CHECKPOINT_CHARS = 20_000


def check(link: DaemonLink, timeout: float) -> list[Json]:
    """The entries, judged in the agent's world and not the daemon's."""
    reply = link.ask("/v1/memory", timeout, home=hermes.home(), cwd=hermes.working_directory(), **hermes.world())
    return field(reply, "entries", list)


def corrections(link: DaemonLink, turn: Turn, said: str) -> str:
    """Once for each session: its prompt keeps the memory that it began with."""
    if not hermes.has_memory(turn.agent):
        return ""
    # A flagged entry's words must not reach the model by this road.
    false = (one for one in check(link, QUICK_SECONDS) if one["status"] == "contradicted" and one["verdict"] == "clean")
    due = (entry for entry in false if notes.is_due(turn.session, _subject(entry), said))
    lines = [_note(entry) for entry in islice(due, _MAX_AT_ONCE)]
    return "\n".join([_HEADING, *lines]) if lines else ""


def evidence(entry: Json) -> str:
    return "; ".join(claim["observed"] for claim in entry["claims"] if claim["status"] == "contradicted")


def quote(text: str) -> str:
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= _MAX_QUOTED_CHARS else f'"{line[:_MAX_QUOTED_CHARS]}…"'


def write_checkpoint(link: DaemonLink, turn: Turn, response: str | None) -> None:
    """No `response` means that the turn was interrupted."""
    link.ask(
        "/v1/checkpoint",
        home=turn.home,
        session_id=turn.session_id,
        cwd=turn.session.project or turn.session.cwd,
        user_message=turn.message[:_MAX_CHECKPOINT_CHARS],
        assistant_response=response and response[:_MAX_CHECKPOINT_CHARS],
        interrupted=response is None,
    )


def _subject(entry: Json) -> str:
    return f"- {entry['file']}: {quote(entry['text'])}"


def _note(entry: Json) -> str:
    """What was observed, and never what the entry should say: the new value may belong to something else."""
    return f"{_subject(entry)} Now {evidence(entry)} {entry['citation']}."
