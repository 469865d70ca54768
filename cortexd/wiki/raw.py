"""A raw source: its origin and the hash of its body, then the body, which never changes."""

import re
from datetime import date

from cortexd.text.digest import digest
from cortexd.text.fields import with_fields

_HASH = re.compile(r"(?:sha256:)?([0-9a-f]{8,64})")


def raw_file(title: str, origin: str, body: str, today: date) -> str:
    return with_fields({"title": title, "source_url": origin, "ingested": today, "sha256": digest(body)}, body)


def body_digest(body: str) -> str:
    """The same for two copies that differ only in the blank space around them."""
    return digest(body.strip())


def is_intact(body: str, recorded: str) -> bool | None:
    """None when `recorded` is no hash. Other writers differ on where a body begins and ends, and on line ends."""
    if not (found := _HASH.fullmatch(recorded.lower())):
        return None
    starts = (body, body.lstrip("\n"), f"\n{body}", body.lstrip())
    readings = (reading for start in starts for reading in (start, start.rstrip(), f"{start.rstrip()}\n"))
    return any(digest(text.replace("\n", end)).startswith(found[1]) for text in readings for end in ("\n", "\r\n"))
