"""An entry with its checks, what those add to its record, and its rewording to the live values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

import msgspec

from cortexd.memory.checks import checked
from cortexd.memory.claims import Check, Claim, Mention, PortClaim, SettingClaim, Status
from cortexd.memory.extraction import mentions
from cortexd.memory.ledger import Record, Witness
from cortexd.memory.observations import Listeners, Observation

_MAX_WITNESSES = 16
_CONFIRMATION_STEP = timedelta(hours=1)
"""An entry is checked on every turn, and the ledger need not be written each time."""


@dataclass(frozen=True)
class Assessment:
    record: Record
    """Brought up to date with these checks."""
    checks: tuple[tuple[Mention, Check], ...]

    @property
    def text(self) -> str:
        return self.record.last_wording

    @cached_property
    def status(self) -> Status:
        found = {check.status for _, check in self.checks}
        return next((status for status in (Status.CONTRADICTED, Status.CONFIRMED) if status in found), Status.UNCHECKED)

    @property
    def objection(self) -> str:
        """What the machine says against it. Empty unless it is contradicted."""
        return "; ".join(
            dict.fromkeys(check.observed for _, check in self.checks if check.status is Status.CONTRADICTED)
        )

    @property
    def is_correctable(self) -> bool:
        spans = self._corrections.keys()
        return all(mention.span in spans for mention, check in self.checks if check.status is Status.CONTRADICTED)

    @cached_property
    def corrected(self) -> str | None:
        """The entry with each live value that is known in place of the old one, or None when none is."""
        text, limit = self.text, len(self.text)
        for (start, end), live in sorted(self._corrections.items(), reverse=True):
            if end <= limit:
                text, limit = text[:start] + live + text[end:], start
        return text if text != self.text else None

    @property
    def _corrections(self) -> dict[tuple[int, int], str]:
        return {span: live for mention, check in self.checks for span, live in _edits(self.text, mention, check)}


def claims_to_check(record: Record) -> list[Claim]:
    return [mention.claim for mention in mentions(record.last_wording) if not mention.excuse]


def assess(record: Record, seen: Mapping[Claim, Observation], now: datetime) -> Assessment:
    checks, witnesses = [], {witness.port: witness for witness in record.witnesses}
    for mention, check in checked(mentions(record.last_wording), seen):
        claim, listeners = mention.claim, seen.get(mention.claim)
        if isinstance(claim, PortClaim) and claim.listening and isinstance(listeners, Listeners):
            if check.status is Status.CONFIRMED and (witness := _witness(claim.port, listeners)):
                witnesses[claim.port] = witness
            elif check.status is Status.CONTRADICTED and claim.port in witnesses:
                check = _followed(check, witnesses[claim.port], listeners)
        checks.append((mention, check))
    latest = tuple(witnesses.values())[-_MAX_WITNESSES:]
    return dated(Assessment(msgspec.structs.replace(record, witnesses=latest), tuple(checks)), now)


def dated(assessment: Assessment, now: datetime) -> Assessment:
    """With the record's dates as they are when the checks come out this way at `now`."""
    record = assessment.record
    if assessment.status is Status.CONTRADICTED and not record.contradicted_since:
        record = msgspec.structs.replace(record, contradicted_since=now)
    elif assessment.status is Status.CONFIRMED:
        recent = record.last_confirmed and timedelta() <= now - record.last_confirmed < _CONFIRMATION_STEP
        record = msgspec.structs.replace(
            record, last_confirmed=record.last_confirmed if recent else now, contradicted_since=None
        )
    return assessment if record == assessment.record else replace(assessment, record=record)


def _witness(port: int, listeners: Listeners) -> Witness | None:
    server = listeners.on(port)
    if not server or not server.identity:
        return None
    others = (one.port for one in listeners.all if one.identity == server.identity and one.port != port)
    return Witness(port, server.identity, tuple(others))


def _followed(check: Check, witness: Witness, listeners: Listeners) -> Check:
    """If the server that had the port now has exactly one that it did not have then, it has moved there."""
    new = [
        one.port for one in listeners.all if one.identity == witness.identity and one.port not in witness.other_ports
    ]
    if check.correction or len(new) != 1:
        return check
    return replace(
        check, observed=f"{check.observed}; the server that had it is now on {new[0]}", correction=str(new[0])
    )


def _edits(text: str, mention: Mention, check: Check) -> list[tuple[tuple[int, int], str]]:
    if check.correction is None:
        return []
    if isinstance(mention.claim, PortClaim):
        # "Port 8080 (localhost:8080/docs)" is one claim. The same number elsewhere may be another host's, or no port.
        addresses = re.finditer(rf"(?:localhost|127\.0\.0\.1):({mention.claim.port})(?!\d)", text)
        excused = {other.span for other in mentions(text) if other.excuse}
        spans = {mention.span, *(found.span(1) for found in addresses)} - excused
        return [(span, check.correction) for span in spans]
    start = mention.span[0]
    needs_quotes = isinstance(mention.claim, SettingClaim) and " " in check.correction and text[start - 1] not in "`\"'"
    return [(mention.span, f'"{check.correction}"' if needs_quotes else check.correction)]
