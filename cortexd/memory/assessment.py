"""An entry judged against what was seen: its checks, its status, and what these add to its record."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from msgspec import structs

from cortexd.memory import evidence
from cortexd.memory.checks import judge, unchecked
from cortexd.memory.claims import (
    Check,
    Lookup,
    Mention,
    MovedPath,
    PathClaim,
    PortClaim,
    SettingClaim,
    Status,
    ThingClaim,
    UnknownName,
    lookup_of,
)
from cortexd.memory.corrections import corrected
from cortexd.memory.extraction.unknown import unknown_names
from cortexd.memory.ledger import LedgerRecord, Witness
from cortexd.memory.linking import found_path, named_in
from cortexd.memory.links import Link, bounded, world_of
from cortexd.probes.observations import Catalog, Listeners, NewPlace, Observation, PathState, Unknown

_MAX_WITNESSES = 16
_DATING_STEP = timedelta(hours=1)
"""An entry is checked on every turn, and the ledger need not be written each time."""


@dataclass(frozen=True, slots=True)
class MachineSnapshot:
    """The machine at one moment, as an agent with one PATH sees it."""

    seen: Mapping[Lookup, Observation]
    at: datetime
    world: str
    home: str
    folders: Sequence[str]
    """What a relative path may start from. The first may be a repository."""
    project: str | None
    """The project that every entry is about, if the memory belongs to one."""


@dataclass(frozen=True)
class Assessment:
    record: LedgerRecord
    """Brought up to date with these checks."""
    checks: tuple[tuple[Mention, Check], ...]
    links: tuple[Link, ...]
    """Those of this world."""

    @property
    def contradicted_since(self) -> datetime | None:
        return min((link.broken_at for link in self.links if link.broken_at and link.is_alarm), default=None)

    @property
    def text(self) -> str:
        return self.record.last_wording

    @cached_property
    def status(self) -> Status:
        """Confirmed means that everything checkable holds, and that something more than a passing name does."""
        checked = [(mention, check.status) for mention, check in self.checks if not mention.skip]
        found = {status for _, status in checked}
        if Status.CONTRADICTED in found:
            return Status.CONTRADICTED
        is_confirmed = found == {Status.CONFIRMED} and not all(mention.incidental for mention, _ in checked)
        return Status.CONFIRMED if is_confirmed else Status.UNCHECKED

    @property
    def objections(self) -> list[str]:
        """What the machine says against it. What was in a folder that has gone is not listed again."""
        false = [(one.claim, check.observed) for one, check in self.checks if check.status is Status.CONTRADICTED]
        gone = tuple(f"{claim.path.rstrip('/')}/" for claim, _ in false if isinstance(claim, PathClaim))
        outermost = (text for claim, text in false if not getattr(claim, "path", "").rstrip("/").startswith(gone))
        return list(dict.fromkeys(outermost))

    @cached_property
    def corrected(self) -> str | None:
        """The entry with the live value in place of the old one, where that is sure to be true."""
        return corrected(self.text, self.checks)


class Assessor:
    """For one record and one snapshot. Observe all of its `lookups`, which may lead to more, before `assessment`."""

    def __init__(self, record: LedgerRecord, snapshot: MachineSnapshot) -> None:
        self._record, self._snapshot = record, snapshot
        named, self._catalogs = named_in(
            record.last_wording, snapshot.seen, snapshot.home, snapshot.folders, snapshot.project, record.salt
        )
        self._links = [link for link in record.links if link.world in ("", snapshot.world)]
        # What never held is checked only for as long as the entry is read as stating it.
        claims = {mention.claim for mention in named if mention.plain}
        self._links = [link for link in self._links if link.held_at or link.claim in claims]
        self._named = named

    def lookups(self) -> Iterator[Lookup]:
        yield from self._catalogs
        yield from (lookup_of(mention.claim) for mention in self._named if not mention.skip)
        for link in self._links:
            yield lookup_of(link.claim)
            if link.moved_to:
                yield PathClaim(link.moved_to)
            elif isinstance(link.claim, PathClaim) and link.identity and not link.broken_at:
                seen = self._snapshot.seen.get(link.claim)
                if isinstance(seen, PathState) and not seen.exists:
                    yield MovedPath(link.claim.path, link.identity)

    def assessment(self) -> Assessment:
        followed = [found for link in self._links if (found := self._follow(link))]
        links = [link for link, _ in followed]
        checks = [(link.mention, check) for link, check in followed]
        for mention in self._named:
            if not any(_stands_for(link, mention) for link in links[: len(followed)]):
                link, check = self._first_sight(mention)
                links += [link] if link else []
                checks += [(replace(mention, claim=link.claim) if link else mention, check)] if check else []
        if any(check.status is Status.CONFIRMED and not mention.incidental for mention, check in checks):
            checks += self._unknown_names(checks)
        checks.sort(key=lambda pair: pair[0].span)
        others = [link for link in self._record.links if link.world not in ("", self._snapshot.world)]
        record = structs.replace(self._record, links=bounded([*links, *others]), witnesses=self._witnesses(checks))
        return _dated(Assessment(record, tuple(checks), tuple(links)), self._snapshot.at)

    def _judge(self, mention: Mention) -> Check:
        return judge(mention.claim, self._snapshot.seen.get(lookup_of(mention.claim), Unknown("it was not looked at")))

    def _first_sight(self, mention: Mention) -> tuple[Link | None, Check | None]:
        if mention.skip:
            return None, None if mention.incidental else unchecked(mention.skip.value)
        claim, check, now = mention.claim, self._judge(mention), self._snapshot.at
        link = Link(claim, mention.span, world_of(claim, self._snapshot.world), mention.incidental)
        if check.status is Status.CONFIRMED:
            if isinstance(claim, PathClaim) and (path := found_path(claim, self._snapshot.seen[claim])):
                link = structs.replace(link, claim=PathClaim(path))
            return None if mention.transient else _held(link, check, now), check
        # "The file is hand-edited" looks like a setting until the file is read.
        was_prose = isinstance(claim, SettingClaim) and not claim.exact_key and check.status is Status.UNCHECKED
        if mention.incidental or was_prose:
            return None, None
        seen = self._snapshot.seen.get(lookup_of(claim))
        may_be_elsewhere = isinstance(seen, Catalog) and seen.has_others and check.state == "gone"
        if check.status is Status.CONTRADICTED and mention.plain and not may_be_elsewhere:
            since = now if self._record.links else self._record.contradicted_since or now
            return structs.replace(link, broken_at=since), self._with_server(mention, check, None)
        return None, unchecked(check.observed)

    def _follow(self, link: Link) -> tuple[Link, Check] | None:
        """None for a link to let go, so that its name is looked up again."""
        check = self._judge(link.mention)
        if check.status is Status.CONFIRMED:
            return _held(link, check, self._snapshot.at), check
        if check.status is Status.UNCHECKED:  # "Cannot tell" is no change.
            return link, check
        new_name = self._new_name(link)
        if new_name and isinstance(link.claim, ThingClaim) and link.claim.key not in self._record.last_wording:
            return None
        unbroken = link
        link = structs.replace(link, broken_at=link.broken_at or self._snapshot.at, moved_to=self._new_place(link))
        if link.held_at:
            check = evidence.of_change(link, check, new_name or link.moved_to)
        check = self._with_server(link.mention, check, link)
        if self._snapshot.project and isinstance(link.claim, PortClaim) and link.held_at and not check.correction:
            return unbroken, unchecked(check.observed)  # A project's server runs only while someone works on it.
        return link, unchecked(f"{check.observed}, which was accepted") if link.is_accepted else check

    def _new_name(self, link: Link) -> str:
        catalog = self._snapshot.seen[lookup_of(link.claim)]
        if isinstance(link.claim, ThingClaim) and isinstance(catalog, Catalog) and not catalog.find(link.claim.key):
            return renamed.key if (renamed := catalog.with_identity(link.identity)) else ""
        return ""

    def _new_place(self, link: Link) -> str:
        if link.moved_to:
            return link.moved_to if self._snapshot.seen[PathClaim(link.moved_to)] == PathState(exists=True) else ""
        found = (
            self._snapshot.seen.get(MovedPath(link.claim.path, link.identity))
            if isinstance(link.claim, PathClaim)
            else None
        )
        return (found.path or "") if isinstance(found, NewPlace) else ""

    def _with_server(self, mention: Mention, check: Check, link: Link | None) -> Check:
        claim, listeners = mention.claim, self._snapshot.seen[lookup_of(mention.claim)]
        if isinstance(claim, PortClaim) and claim.listening and isinstance(listeners, Listeners):
            for witness in self._record.witnesses:
                if witness.port == claim.port:
                    return evidence.of_server(link, check, witness, listeners)
        return check

    def _witnesses(self, checks: Sequence[tuple[Mention, Check]]) -> tuple[Witness, ...]:
        witnesses = {witness.port: witness for witness in self._record.witnesses}
        for mention, check in checks:
            if isinstance(mention.claim, PortClaim) and check.status is Status.CONFIRMED:
                listeners = self._snapshot.seen[mention.claim]
                if isinstance(listeners, Listeners) and (server := listeners.on(mention.claim.port)):
                    others = (one.port for one in listeners.all if one.is_run_as(server.identity) and one != server)
                    witnesses[server.port] = Witness(server.port, server.identity, tuple(others), server.pid)
        return tuple(witnesses.values())[-_MAX_WITNESSES:]

    def _unknown_names(self, checks: Sequence[tuple[Mention, Check]]) -> list[tuple[Mention, Check]]:
        known = [mention for mention, _ in checks] + [mention for mention in self._named if mention.skip]
        names = unknown_names(self._record.last_wording, known)
        return [
            (one, unchecked(f"nothing here is known as {one.claim.name}"))
            for one in names
            if isinstance(one.claim, UnknownName)
        ]


def _stands_for(link: Link, mention: Mention) -> bool:
    """While a link is broken, its name is not looked up again, or it would find a namesake."""
    claim = mention.claim
    if link.claim == claim or (link.span == mention.span and link.claim.kind is claim.kind and link.broken_at):
        return True
    are_paths = isinstance(link.claim, PathClaim) and isinstance(claim, PathClaim) and link.claim.exists == claim.exists
    return are_paths and getattr(link.claim, "path", "") in (
        getattr(claim, "path", ""),
        *getattr(claim, "other_readings", ()),
    )


def _held(link: Link, check: Check, now: datetime) -> Link:
    held_at = link.held_at if _is_recent(link.held_at, now) else now
    return Link(link.claim, link.span, link.world, link.incidental, held_at, check.value, check.identity)


def _dated(assessment: Assessment, now: datetime) -> Assessment:
    record = assessment.record
    since = (record.contradicted_since or now) if any(link.is_alarm for link in record.links) else None
    is_due = assessment.status is Status.CONFIRMED and not _is_recent(record.last_confirmed, now)
    record = structs.replace(record, contradicted_since=since, last_confirmed=now if is_due else record.last_confirmed)
    return replace(assessment, record=record)


def _is_recent(at: datetime | None, now: datetime) -> bool:
    return at is not None and timedelta() <= now - at < _DATING_STEP
