"""Something worth telling the person, and how loudly."""

from dataclasses import dataclass
from enum import StrEnum


class Tone(StrEnum):
    """Loudest first. Each is a class in the style sheet."""

    BAD = "bad"
    WARN = "warn"
    PLAIN = "plain"


@dataclass(frozen=True, slots=True)
class Remark:
    tone: Tone
    text: str
    line: int = 1
