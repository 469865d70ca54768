"""What `/v1/memory` says: each entry with its status, its evidence and how far to trust it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from cortexd.confidence import (
    LIVE_OVERRODE_MEMORY,
    PER_DISSENTING_SOURCE,
    Action,
    Claim,
    Source,
    SourceKind,
    action_for,
    citation,
    clamp,
    confidence_of,
)
from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.memory.assessment import Assessment
from cortexd.memory.claims import Status, subject
from cortexd.memory.ledger import LedgerRecord
from cortexd.memory.relations import disagreements
from cortexd.memory.repeats import repeats, said_in
from cortexd.memory.tidy import TidyReason, has_been_false_for_long, is_finished, last_day
from cortexd.probes.observations import ThingKind
from cortexd.scan.verdict import Finding, Scan, Verdict
from cortexd.text import secrets

_masked = lru_cache(maxsize=4_096)(secrets.mask)
_STANDING = {Status.CONTRADICTED: 0, Status.UNCHECKED: 1, Status.CONFIRMED: 2}


class Notice(NamedTuple):
    path: Path
    cause: str
    remedy: str


class CheckedClaim(Struct, frozen=True):
    kind: ThingKind
    subject: str
    status: Status
    observed: str
    """The evidence, or why there is none."""
    held_at: datetime | None
    """For a link: when it was last seen to hold, to the hour."""
    broken_at: datetime | None
    """When it was first seen not to."""


class Entry(Struct, frozen=True):
    """Secrets are masked throughout. Unless `verdict` is `clean`, its words are for the person and not the model."""

    id: str
    file: str
    text: str
    first_seen: datetime
    known_at: datetime
    """Its age counts from here: when it was last reworded or confirmed."""
    status: Status
    confidence: int
    action: Action
    citation: str
    claims: tuple[CheckedClaim, ...]
    correction: str | None
    """The entry with the live value in it. Null unless the thing is the same one and the entry says nothing else."""
    superseded_by: str | None
    """The id of an entry that disagrees with this one, and wins."""
    repeats: str | None
    """The id of an entry that says all that this one does."""
    said_by: str | None
    """The path of a file that the agent loads anyway, and that says all that this entry does."""
    tidy: tuple[TidyReason, ...]
    verdict: Verdict
    findings: tuple[Finding, ...]


def entries(
    assessments: Sequence[Assessment],
    standing: Mapping[str, str],
    scan: Callable[[str], Scan],
    now: datetime,
    is_pointer: Callable[[LedgerRecord], bool] = lambda _: False,
) -> tuple[Entry, ...]:
    """`standing` has the text of each file that the agent loads anyway, by its path."""
    # A line of an index is meant to repeat its topic.
    texts = tuple("" if is_pointer(one.record) else one.text for one in assessments)
    said_by = {index: path for path, document in standing.items() for index in said_in(texts, document)}
    winners, repeated = _winners(assessments, texts), repeats(texts)
    # An entry that the machine has already overruled takes nothing from the one that beats it.
    disputed = {winner for loser, winner in winners.items() if assessments[loser].status is not Status.CONTRADICTED}
    ids = [assessment.record.id for assessment in assessments]
    return tuple(
        _entry(
            assessment,
            scan(assessment.text),
            now,
            superseded_by=ids[winners[index]] if index in winners else None,
            repeated=ids[repeated[index]] if index in repeated else None,
            said_by=said_by.get(index),
            disputed=index in disputed,
        )
        for index, assessment in enumerate(assessments)
    )


def _winners(assessments: Sequence[Assessment], texts: tuple[str, ...]) -> dict[int, int]:
    """For each entry that loses a disagreement, the one that beats it: the machine decides, and then the newer wins."""

    def rank(index: int) -> tuple[int, datetime, int]:
        return _STANDING[assessments[index].status], assessments[index].record.known_at, index

    ranked = (sorted(pair, key=rank) for pair in disagreements(texts))
    return {
        loser: winner
        for loser, winner in sorted(ranked, key=lambda pair: rank(pair[1]))
        if assessments[loser].status is not Status.CONFIRMED and assessments[winner].status is not Status.CONTRADICTED
    }


def _entry(
    assessment: Assessment,
    scan: Scan,
    now: datetime,
    *,
    superseded_by: str | None,
    repeated: str | None,
    said_by: str | None,
    disputed: bool,
) -> Entry:
    record, status, correction = assessment.record, assessment.status, assessment.corrected
    overruled, verified = status is Status.CONTRADICTED, status is Status.CONFIRMED
    kind = SourceKind.USER if (record.origin or record.file) == MemoryFile.USER else SourceKind.MEMORY
    claim = Claim(Source.MEMORY, "", kind, record.known_at, verified=verified)
    confidence = confidence_of(claim, now, beaten_by=overruled + bool(superseded_by))
    confidence = clamp(confidence + PER_DISSENTING_SOURCE * (disputed and not verified))
    return Entry(
        id=record.id,
        file=record.file,
        text=_masked(assessment.text),
        first_seen=record.first_seen,
        known_at=record.known_at,
        status=status,
        confidence=confidence,
        action=Action.DISCARD if overruled or superseded_by else action_for(confidence),
        citation=LIVE_OVERRODE_MEMORY if overruled else citation(claim),
        claims=tuple(dict.fromkeys(_claims(assessment))),
        correction=correction and _masked(correction),
        superseded_by=superseded_by,
        repeats=repeated,
        said_by=said_by,
        tidy=tuple(_tidy(assessment, bool(repeated or said_by), now)),
        verdict=scan.verdict,
        findings=scan.findings,
    )


def _claims(assessment: Assessment) -> Iterator[CheckedClaim]:
    links = {link.claim: link for link in assessment.links}
    for mention, check in assessment.checks:
        link = links.get(mention.claim)
        dates = (link.held_at, link.broken_at) if link else (None, None)
        yield CheckedClaim(mention.claim.kind, _masked(subject(mention.claim)), check.status, check.observed, *dates)


def _tidy(assessment: Assessment, is_repeat: bool, now: datetime) -> Iterator[TidyReason]:
    text, is_false = assessment.text, assessment.status is Status.CONTRADICTED
    day = last_day(text, assessment.record.written_at.date())
    reasons = {
        TidyReason.EXPIRED: day is not None and day < now.astimezone().date(),
        TidyReason.FINISHED: is_finished(text),
        TidyReason.REPEAT: is_repeat,
        TidyReason.FALSE: is_false and has_been_false_for_long(assessment.contradicted_since, now),
        TidyReason.SECRET: _masked(text) != text,
    }
    return (reason for reason, applies in reasons.items() if applies)
