"""A message as Hermes stores it and as it hands it to plugins."""

import re
from dataclasses import dataclass
from datetime import datetime

LOG_LEVEL = "TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERR|ERROR|FATAL|CRITICAL|PANIC|FAILED|FAIL|PASSED"
_LOG_PREFIX = rf"(?:{LOG_LEVEL})\]|\d{{4}}-|\s*\d+[.:]"  # What follows `[` in a log: a level, a date or a time.
_NAME_PREFIX = re.compile(rf"\s*\[(?!{_LOG_PREFIX})[^\[\]\n]{{1,64}}\] +(?=\S)")
_REPLY_PREFIX = re.compile(r'\s*\[Replying to[^:\n]{0,80}: ".{0,4000}?"\](?=\s|$)', re.DOTALL)


@dataclass(frozen=True, slots=True)
class HistoryMessage:
    role: str
    text: str
    at: datetime
    exchanges_ago: int
    """How many messages the user has sent since."""


def without_prefixes(text: str) -> str:
    """Hermes puts `[Replying to: "…"]` and, in a shared chat, `[Name]` before what the person typed."""
    for prefix in (_NAME_PREFIX, _REPLY_PREFIX, _NAME_PREFIX):
        if match := prefix.match(text):
            text = text[match.end() :]
    return text.strip()
