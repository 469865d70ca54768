"""Correcting what the agent remembers, and recording where its work stands."""

import threading

from ..client import Json
from . import hermes
from .link import Link, field
from .sessions import fingerprint
from .turn import Turn

_MAX_AT_ONCE = 5
_MAX_QUOTED_CHARS = 300
_MAX_CHECKPOINT_CHARS = 20_000


def check(link: Link, timeout: float) -> list[Json]:
    """The entries, judged in the agent's world and not the daemon's."""
    reply = link.ask("/v1/memory", timeout, home=hermes.home(), cwd=hermes.working_directory(), **hermes.world())
    return field(reply, "entries", list)


def corrections(link: Link, turn: Turn, timeout: float) -> str:
    """Once for each session: its prompt keeps the memory that it began with."""
    if not hermes.has_memory(turn.agent):
        return ""
    # A flagged entry's words must not reach the model by this road.
    false = [one for one in check(link, timeout) if one["status"] == "contradicted" and one["verdict"] == "clean"]
    new = {key: one for one in false if (key := fingerprint(one["text"])) not in turn.session.corrected}
    notes = [_note(entry) for entry in list(new.values())[:_MAX_AT_ONCE]]
    turn.session.corrected += list(new)[:_MAX_AT_ONCE]
    return (
        "\n".join(["[cortexd: these memories are no longer true. Correct them with the memory tool.]", *notes])
        if notes
        else ""
    )


def evidence(entry: Json) -> str:
    return "; ".join(claim["observed"] for claim in entry["claims"] if claim["status"] == "contradicted")


def quote(text: str) -> str:
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= _MAX_QUOTED_CHARS else f'"{line[:_MAX_QUOTED_CHARS]}…"'


def write_checkpoint(link: Link, turn: Turn, response: str | None) -> None:
    """Beside the turn, so that the reply does not wait for the disk. No `response` means that it was interrupted."""

    def write() -> None:
        with link.attempt("/v1/checkpoint"):
            link.ask(
                "/v1/checkpoint",
                home=turn.home,
                session_id=turn.session_id,
                cwd=turn.session.cwd,
                user_message=turn.message[:_MAX_CHECKPOINT_CHARS],
                assistant_response=response and response[:_MAX_CHECKPOINT_CHARS],
                interrupted=response is None,
            )

    # Not a daemon thread: `hermes -q` exits as soon as it has replied.
    threading.Thread(target=write, name="cortexd-checkpoint", daemon=False).start()


def _note(entry: Json) -> str:
    correction = f" It should read: {quote(entry['correction'])}" if entry.get("correction") else ""
    return f"- {entry['file']}: {quote(entry['text'])} Now {evidence(entry)} {entry['citation']}.{correction}"
