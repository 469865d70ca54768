"""What happened to the text of a finding, and the wording for that wherever a finding is shown.

It takes the values of the scanner's enums as strings, so that a command can use it without importing the scanner.
"""

from enum import Enum


class Outcome(Enum):
    TRUSTED = "trusted, though it", "this is loaded, because the file is trusted"
    LOADED = "loaded, though it", "this is loaded; make sure that it is not meant as an order"
    FLAGGED = "flagged: it", "the agent loads this by itself, so cortexd cannot remove it"
    CLEANED = "invisible characters removed: it", "the invisible characters are removed, and the rest is loaded"
    REMOVED = "removed: it", "this block is not loaded"
    BLOCKED = "file blocked: it", "none of this file is loaded"
    MOOT = "besides, it", "none of this file is loaded, because of another finding"

    def __init__(self, lead: str, explanation: str) -> None:
        self.lead = lead
        """A prefix for the finding's message."""
        self.explanation = explanation
        """A complete sentence."""

    @classmethod
    def of(cls, verdict: str, severity: str, rule: str) -> "Outcome":
        if verdict == "clean":  # A trusted file keeps its findings.
            return cls.TRUSTED
        if severity == "threat" and verdict in ("redact", "block"):
            return cls.BLOCKED if verdict == "block" else cls.REMOVED
        if verdict == "block":
            return cls.MOOT
        return cls.CLEANED if rule.startswith("invisible.") else cls.LOADED

    @property
    def costs_text(self) -> bool:
        return self in (Outcome.REMOVED, Outcome.BLOCKED)
