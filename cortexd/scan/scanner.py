"""The scanner's entry point: from a text to its verdict, findings and redacted form."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

import msgspec

from cortexd import __version__
from cortexd.scan import invisible
from cortexd.scan.budget import OverBudgetError, budget_for, metered
from cortexd.scan.findings import describe
from cortexd.scan.redaction import NOTICE, redact
from cortexd.scan.settings import OnThreat, ScanSettings
from cortexd.scan.verdict import Finding, Hit, Scan, Severity, Verdict

if TYPE_CHECKING:
    from cortexd.scan.detection import Detector

_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_THREATS = 1_000
"""A text with more is blocked, and not searched further."""

_MAX_ROUNDS = 3
"""Removing a block can join two others, or remove what made one harmless. After this many rounds, the text is blocked.
"""

_NOT_SCANNED = "[cortexd blocked this file: it could not be scanned]"
_TOO_DENSE = "holds so much that resembles an attack, or could hide one, that the scan stopped; shorten it or trust it"
_OVER_BUDGET = Finding("scan.over-budget", Severity.THREAT, 1, 1, "", _TOO_DENSE, 1, 1, 0, 0)


class Scanner:
    """Safe to share between threads. `version` changes whenever a verdict could."""

    def __init__(self, settings: ScanSettings) -> None:
        from cortexd.scan.rules import RULES  # Importing builds the tables, so only a process that scans does it.

        self._on_threat = settings.on_threat
        self._disabled = frozenset(settings.disabled_rules)
        self._detector = _shared_detector()
        self._custom = [(rule, rule.compile()) for rule in settings.rules]
        self._messages = {rule.id: rule.message for rule in RULES} | {rule.id: rule.message for rule in settings.rules}
        self.version = hashlib.sha256(msgspec.json.encode([__version__, settings])).hexdigest()[:16]

    def warm_up(self) -> None:
        """Compile the patterns now, for a process that will scan many texts."""
        self._detector.warm_up()

    def scan(self, text: str, *, trusted: bool = False) -> Scan:
        """Scan all of `text`, or block it if that exceeds its budget.

        A trusted text loses only invisible payloads, and only those cause a warning.
        """
        try:
            with budget_for(text):
                return self._scan(text, trusted=trusted)
        except OverBudgetError:
            if not trusted:
                return Scan(Verdict.BLOCK, (_OVER_BUDGET,), _NOT_SCANNED)
        payloads = self._payloads(_plain(text))
        return Scan(
            Verdict.WARN if payloads else Verdict.CLEAN, (_OVER_BUDGET,), invisible.without_payloads(text, payloads)
        )

    def _scan(self, text: str, *, trusted: bool) -> Scan:
        plain = _plain(text)
        payloads = self._payloads(plain)
        hits = [*payloads, *self._hits(plain)]
        if not hits:
            return Scan(Verdict.CLEAN, (), text)
        findings = describe(plain, payloads if trusted and payloads else hits, self._messages)
        if trusted and not payloads:
            return Scan(Verdict.CLEAN, findings, text)
        threats = _threats(hits)
        if trusted or not threats or self._on_threat == OnThreat.WARN:
            return Scan(Verdict.WARN, findings, invisible.without_payloads(text, payloads))
        if self._on_threat == OnThreat.REDACT and (redacted := self._redacted(text, plain, threats)) is not None:
            return Scan(Verdict.REDACT, findings, redacted)
        return Scan(Verdict.BLOCK, findings, f"[cortexd blocked this file: {min(threats).rule}]")

    def _redacted(self, text: str, plain: str, threats: list[Hit]) -> str | None:
        for _ in range(_MAX_ROUNDS):
            if len(threats) > _MAX_THREATS:
                break
            text = redact(text, plain, threats)
            plain = _plain(text)
            threats = _threats([*self._payloads(plain), *self._hits(plain)])
            if not threats:
                return text
        return None

    def _payloads(self, text: str) -> list[Hit]:
        return [hit for hit in invisible.payloads(text) if hit.rule not in self._disabled]

    def _hits(self, text: str) -> Iterator[Hit]:
        threats = 0
        for hit in chain(self._detector.hits(text), self._custom_hits(text)):
            if hit.rule not in self._disabled:
                yield hit
                threats += hit.severity is Severity.THREAT
                if threats > _MAX_THREATS:
                    return

    def _custom_hits(self, text: str) -> Iterator[Hit]:
        if self._custom:  # A notice names its rule, and a rule's id often holds the word that it looks for.
            text = NOTICE.sub(lambda notice: " " * len(notice[0]), text)
        for rule, pattern in self._custom:
            matches = metered(pattern.finditer(text), 8)
            yield from (Hit(match.start(), match.end(), rule.id, rule.severity) for match in matches if match[0])


def failed_scan(error: Exception) -> Scan:
    """Text that could not be scanned is not served. The error's message is left out, as it might quote that text."""
    message = f"could not be scanned ({type(error).__name__}); please report this"
    finding = Finding("scan.failed", Severity.THREAT, 1, 1, "", message, 1, 1, 0, 0)
    return Scan(Verdict.BLOCK, (finding,), _NOT_SCANNED)


@cache
def _shared_detector() -> "Detector":
    """One for the process, so that a config reload does not rebuild the prefilters."""
    from cortexd.scan.detection import Detector

    return Detector()


def _plain(text: str) -> str:
    """`text` at the same length, with `\\n` line ends and no lone surrogates."""
    if "\r" in text:
        text = text.replace("\r\n", " \n").replace("\r", "\n")
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\u00ad", text)
    return text


def _threats(hits: list[Hit]) -> list[Hit]:
    return [hit for hit in hits if hit.severity is Severity.THREAT]
