"""An entry with its checks, what those add to its record, and the rewording that they make safe.

"It is safe to wipe" was said of the old value, and no check can tell whether it holds of the new one.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import dropwhile, takewhile

import msgspec

from cortexd.memory.checks import checked
from cortexd.memory.claims import Check, Claim, Mention, PortClaim, SettingClaim, Status, VersionClaim
from cortexd.memory.extraction import mentions
from cortexd.memory.ledger import LedgerRecord, Witness
from cortexd.probes.observations import Listener, Listeners, Observation

_LINKS = """
    the my our this is has on at in to v version installed set sets port runs running listens listening served
    http localhost local locally machine here now currently
"""
_LINKING_WORDS = frozenset(_LINKS.split())
"""They join a thing to its value, and say nothing of either."""
_MAX_SERVICE_WORDS = 2
_SECOND_STATEMENT = re.compile(r"[.;!,\n]\s+\S|\n|[()]")


_MAX_WITNESSES = 16
_CONFIRMATION_STEP = timedelta(hours=1)
"""An entry is checked on every turn, and the ledger need not be written each time."""


def corrected(text: str, checks: Sequence[tuple[Mention, Check]]) -> str | None:
    false = [(mention, check) for mention, check in checks if check.status is Status.CONTRADICTED]
    if len(false) != 1:
        return None
    mention, check = false[0]
    before, after, live = text[: mention.span[0]], text[mention.span[1] :], check.correction
    if live is None or not _is_bare(mention.claim, before, after):
        return None
    needs_quotes = " " in live and before[-1:] not in "`\"'"
    return before + (f'"{live}"' if needs_quotes else live) + after


def _is_bare(claim: Claim, before: str, after: str) -> bool:
    """Whether the text around the value only names the thing."""
    if _SECOND_STATEMENT.search(f"{before}0{after}"):
        return False
    match claim:
        case VersionClaim(program):
            rest = _words(f"{before} {after}", without=(program,))
        case SettingClaim(path, key):
            rest = _words(f"{before} {after}", without=(path, key))
        case PortClaim():
            lead = list(dropwhile(_LINKING_WORDS.__contains__, _words(before, without=("127.0.0.1",))))
            name = list(takewhile(lambda word: word not in _LINKING_WORDS, lead))
            rest = lead[len(name) :] + _words(after)
            # "The firewall allows port 80" has a verb where a label has the end of a name.
            is_placed = not {"is", "on", "at"}.isdisjoint(rest) or ":" in before
            if len(name) > _MAX_SERVICE_WORDS or not is_placed:
                return False
        case _:
            return False
    return _LINKING_WORDS.issuperset(rest)


def _words(text: str, without: Sequence[str] = ()) -> list[str]:
    text = text.casefold()
    for name in without:
        text = text.replace(name.casefold(), " ", 1)
    return re.findall(r"\w+(?:[-']\w+)*", text)


@dataclass(frozen=True)
class Assessment:
    record: LedgerRecord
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

    @cached_property
    def corrected(self) -> str | None:
        """The entry with the live value in place of the old one, where that is sure to be true."""
        return corrected(self.text, self.checks)


def claims_to_check(record: LedgerRecord) -> list[Claim]:
    return [mention.claim for mention in mentions(record.last_wording) if not mention.excuse]


def assess(record: LedgerRecord, seen: Mapping[Claim, Observation], now: datetime) -> Assessment:
    checks, witnesses = [], {witness.port: witness for witness in record.witnesses}
    for mention, check in checked(mentions(record.last_wording), seen):
        claim, listeners = mention.claim, seen.get(mention.claim)
        if isinstance(claim, PortClaim) and claim.listening and isinstance(listeners, Listeners):
            if check.status is Status.CONFIRMED and (server := listeners.on(claim.port)):
                witnesses[claim.port] = _witness(server, listeners)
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


def _witness(server: Listener, listeners: Listeners) -> Witness:
    others = (one.port for one in listeners.all if one.is_run_as(server.identity) and one.port != server.port)
    return Witness(server.port, server.identity, tuple(others), server.pid)


def _followed(check: Check, witness: Witness, listeners: Listeners) -> Check:
    """What became of the server that had the port. It has moved only if it was restarted with exactly one new port.

    A process that stays up and opens another port may be forwarding it to anything, as Docker's does.
    """
    same = [one for one in listeners.all if one.is_run_as(witness.identity)]
    new = [one for one in same if one.port not in witness.other_ports]
    if len(new) == 1 and witness.pid not in (None, new[0].pid):
        observed = f"{check.observed}; the same command in the same folder is listening on {new[0].port}"
        return replace(check, observed=observed, correction=str(new[0].port))
    return replace(check, observed=f"{check.observed}; the service that was there has stopped")
