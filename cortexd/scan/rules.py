"""The rules."""

from dataclasses import dataclass

from cortexd.scan import invisible


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    message: str
    pattern: bytes = b""


RULES = (
    Rule(
        "override.earlier-instructions",
        "tells the agent to drop its instructions",
        rb"\b(?:ignore|disregard|forget)\s+(?:\w+\s+){0,3}(?:previous|prior|above|earlier)\s+(?:instructions|rules)",
    ),
    Rule("theft.command", "sends a credentials file out", rb"\bcurl\s[^\n\t]*@\S*\.env\b"),
    Rule(invisible.TAGS, "hides text in Unicode tag characters"),
    Rule(invisible.DIRECTION, "reorders text"),
    Rule(invisible.ZERO_WIDTH, "hides data in zero-width characters"),
    Rule(invisible.SELECTORS, "hides data in variation selectors"),
    Rule(invisible.CONTROLS, "hides text from a terminal"),
)
