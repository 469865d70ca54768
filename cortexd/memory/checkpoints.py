"""Where the work stood: a person's note, or the last few exchanges of a session, as Markdown with front matter."""

import contextlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from cortexd.errors import BadInputError
from cortexd.text.front_matter import split_front_matter
from cortexd.text.secrets import mask, mask_message

MAX_EXCHANGES = 5
MAX_NOTE_CHARS = 4_000
_MAX_ASKED_CHARS, _MAX_ANSWERED_CHARS = 400, 1_000
_SIGNATURE = "cortexd"
_ASKED, _ANSWERED = "## Asked", "## Answered"
_FIELD = re.compile(r"^(\w+):[ \t]*(.*)$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Checkpoint:
    body: str
    at: datetime | None = None
    """None in a file written by other means, whose mtime must then do."""
    chat: str | None = None
    session: str | None = None
    project: str | None = None
    interrupted: bool = False
    ours: bool = True
    """False for a file that a person or the agent wrote, which cortexd never overwrites or prunes."""

    @property
    def last_exchange(self) -> str | None:
        """None unless this is cortexd's running record of a chat."""
        is_transcript = self.ours and self.body.startswith(f"{_ASKED}\n")
        return self.body[self.body.rfind(f"\n{_ASKED}\n") + 1 :] if is_transcript else None

    def visible_to(self, chat: str | None, session: str | None = None) -> bool:
        """One chat's history is kept from another. A note that belongs to no chat or session is for all."""
        if self.chat is None and self.session is None:
            return True
        return (chat is not None and chat == self.chat) or (session is not None and session == self.session)


def parse(text: str) -> Checkpoint:
    front_matter, body = split_front_matter(text)
    fields = {name: _unquoted(value) for name, value in _FIELD.findall(front_matter or "")}
    at = None
    with contextlib.suppress(ValueError, OverflowError):
        at = datetime.fromisoformat(fields.get("at", "")).astimezone(UTC)
    chat, session, project = (fields.get(name) or None for name in ("chat", "session", "project"))
    interrupted, ours = fields.get("interrupted") == "true", fields.get("written_by") == _SIGNATURE
    return Checkpoint(body.strip(), at, chat, session, project, interrupted, ours)


def render(checkpoint: Checkpoint) -> str:
    fields = {
        "written_by": _SIGNATURE,
        "at": checkpoint.at and checkpoint.at.isoformat(),
        "chat": checkpoint.chat,
        "session": checkpoint.session,
        "project": checkpoint.project,
        "interrupted": checkpoint.interrupted,
    }
    lines = "".join(f"{name}: {json.dumps(value)}\n" for name, value in fields.items() if value is not None)
    return f"---\n{lines}---\n\n{checkpoint.body}\n".replace("\0", "")  # Or the file could pass for binary.


def with_body_edited(text: str, edit: Callable[[str], str]) -> str:
    """A checkpoint's file with its front matter as it is. A file that cortexd did not write stays whole."""
    checkpoint = parse(text)
    if not (checkpoint.ours and checkpoint.body):
        return text
    head, body, tail = text.rpartition(checkpoint.body)
    return head + edit(body) + tail


def note(text: str) -> str:
    """A person's own words are kept whole or refused, never cut."""
    if len(text := text.strip()) > MAX_NOTE_CHARS:
        raise BadInputError(f"nothing was saved, because a note may have {MAX_NOTE_CHARS:,} characters; shorten it")
    return mask(text)


def with_exchange(body: str, asked: str, answered: str | None) -> str:
    """`body` with one more exchange, and the oldest dropped. An answer completes the request before it."""
    exchanges = [part.strip() for part in re.split(rf"^(?={_ASKED}$)", body, flags=re.MULTILINE) if part.strip()]
    request = f"{_ASKED}\n\n{_quoted(_shortened(mask_message(asked), _MAX_ASKED_CHARS))}"
    if exchanges[-1:] == [request]:
        exchanges.pop()
    answered = answered and _shortened(mask_message(answered, answering=asked), _MAX_ANSWERED_CHARS)
    reply = f"\n\n{_ANSWERED}\n\n{_quoted(answered)}" if answered else ""
    return "\n\n".join([*exchanges, request + reply][-MAX_EXCHANGES:])


def _shortened(text: str, limit: int) -> str:
    """The end is kept with the start, since that is where an answer says what comes next."""
    text = text.strip()
    return text if len(text) <= limit else f"{text[: limit // 2]} […] {text[-limit // 2 + 5 :]}"


def _quoted(text: str) -> str:
    """So that no line of a message can pass for a heading of the file."""
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines() or [""])


def _unquoted(value: str) -> str:
    with contextlib.suppress(ValueError):
        return str(json.loads(value)) if value.startswith('"') else value.strip()
    return value
