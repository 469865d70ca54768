"""Each project's context: what loads, its share of the budget, and findings on their lines."""

import os
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path

from markupsafe import Markup

from cortexd.attention.rows import Row
from cortexd.context.files import ServedFile
from cortexd.core.files import read_text
from cortexd.dashboard.display import link_to_place
from cortexd.dashboard.projects import ProjectSnapshot, Start, as_checked, project_id
from cortexd.dashboard.source import DataSource
from cortexd.dashboard.views.parts import Annotation, Tone, number_in
from cortexd.drift.service.messages import CheckedFile
from cortexd.errors import BadInputError, UnreadableError
from cortexd.hosts.protocol import Host
from cortexd.scan.outcomes import Outcome
from cortexd.text.digest import digest
from cortexd.text.paths import path_text
from cortexd.text.secrets import mask
from cortexd.text.wording import shortened

_MAX_FILES = 60
_MAX_NOTES = 100
_FIRST_LINES = 400
_SHORTEST_FOLD = 10
_LINES_AROUND = 3
_LONGEST_LINE = 2_000


@dataclass(frozen=True, slots=True)
class NumberedLine:
    number: int
    text: str
    notes: Sequence[Annotation]
    is_place: bool


@dataclass(frozen=True, slots=True)
class LineGroup:
    """Consecutive lines that are all near a finding or the marked line, or all far from those. Far ones are folded."""

    lines: Sequence[NumberedLine]
    left_out: int
    is_folded: bool


@dataclass(frozen=True, slots=True)
class FileView:
    id: str
    path: str
    loaded: ServedFile | None
    notes: Sequence[Annotation]
    groups: Sequence[LineGroup]
    holds_place: bool


def projects(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    snapshots = [source.projects.recent_snapshot(directory) for directory in source.known_projects()]
    outside = []
    for host, start in source.projects.outside_projects().items():
        own_query = query if query.get("host") == file_id(path_text(host.home)) else {}  # Two may load one file.
        files = _listings([(as_checked(file), file) for file in start.context.files], own_query, start)
        skipped = {path_text(skip.path): skip.reason for skip in start.context.skipped}
        outside.append((host, start, files, _skipped(skipped, files, own_query)))
    return {"projects": [(snapshot, _all_notes(snapshot)) for snapshot in snapshots], "outside": outside}


def project(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    directory = next((one for one in source.known_projects() if project_id(one) == query.get("id")), None)
    if directory is None:
        raise BadInputError("there is no such project; it may have been moved or deleted")
    snapshot = source.projects.snapshot(directory)
    agent = min(snapshot.starts, key=lambda one: one != query.get("agent"))
    start, files = snapshot.starts[agent], snapshot.files(agent)
    loading, others = files[: len(start.context.files)], files[len(start.context.files) :]
    others.sort(key=lambda pair: not any(notes_on(pair[0])))
    listed = [_listings(group, query, start) for group in (loading, others)]
    return {
        "snapshot": snapshot,
        "agent": agent,
        "start": start,
        "loading": listed[0],
        "others": listed[1],
        "unlisted": len(files) - sum(map(len, listed)),
        "skipped": _skipped(snapshot.skipped(agent), [*chain(*listed)], query),
    }


def file_address(row: Row, snapshots: Sequence[ProjectSnapshot], outside: Mapping[Host, Start]) -> Markup | None:
    """Where a row's file is shown: as its agent loads it, or else among its project's files."""
    path = row.path or ""
    file, line = file_id(path), row.line or 1
    for host, start in () if row.project else outside.items():
        if path_text(host.home) == row.home and start.concerns(path):
            return link_to_place("context", line, host=file_id(row.home or ""), file=file)
    loading = (
        (snapshot, agent)
        for snapshot in snapshots
        for agent, start in snapshot.starts.items()
        if agent is row.agent and start.concerns(path)
    )
    holding = ((snapshot, next(iter(snapshot.starts))) for snapshot in snapshots if snapshot.report.root == row.project)
    for snapshot, agent in chain(loading, holding):
        return link_to_place("project", line, id=snapshot.id, agent=agent, file=file)
    return None


def file_id(path: str) -> str:
    """The same for each name of a file."""
    return f"file-{digest(os.path.realpath(path))[:8]}"


def notes_on(file: CheckedFile, *, is_composed: bool = False) -> Iterator[Annotation]:
    """Only of a file that cortexd itself hands to the agent can it be said what was removed."""
    for finding in file.findings:
        outcome = Outcome.of(file.verdict, finding.severity, finding.rule)
        tone = Tone.BAD if outcome.costs_text else Tone.PLAIN if outcome is Outcome.TRUSTED else Tone.WARN
        lead = outcome.lead if is_composed or outcome is Outcome.TRUSTED else Outcome.FLAGGED.lead
        yield Annotation(tone, f"{lead.capitalize()} {finding.message}", finding.line)
    for dead in file.drift:
        advice = f"; write {dead.suggestion}" if dead.suggestion and dead.suggestion not in dead.message else ""
        yield Annotation(Tone.WARN, f"Dead reference to {dead.reference}: {dead.message}{advice}", dead.line)
    if file.cut:
        yield Annotation(Tone.WARN, f"Too long: {file.cut.message}", file.cut.line)


def _skipped(
    reasons: Mapping[str, str], shown: Sequence[FileView], query: Mapping[str, str]
) -> list[tuple[str, str, bool]]:
    """Each path with its reason, and whether the link names it and not a file that is shown."""
    named = None if any(file.holds_place for file in shown) else query.get("file")
    return [(path, reason, file_id(path) == named) for path, reason in reasons.items()]


def _all_notes(snapshot: ProjectSnapshot) -> list[Annotation]:
    """Each once, however many agents it concerns."""
    files = (file for agent in snapshot.starts for file, _ in snapshot.files(agent))
    return [note for _, note in dict.fromkeys((file.path, note) for file in files for note in notes_on(file))]


def _listings(
    files: Sequence[tuple[CheckedFile, ServedFile | None]], query: Mapping[str, str], start: Start
) -> list[FileView]:
    """The first few, and the one that the link names."""
    views = []
    for position, (file, loaded) in enumerate(files):
        is_named = file_id(file.path) == query.get("file")
        if position < _MAX_FILES or is_named:
            notes = list(notes_on(file, is_composed=bool(loaded and start.max_chars)))
            views.append(_listing(file.path, loaded, notes, number_in(query, "line") if is_named else 0))
    return views


def _listing(path: str, loaded: ServedFile | None, notes: Sequence[Annotation], place: int) -> FileView:
    try:
        lines = _masked_lines(read_text(loaded.path if loaded else Path(path)).text)
    except UnreadableError as error:
        lines, notes = {1: ""}, [Annotation(Tone.WARN, f"It cannot be shown, because {error}")]
    shown = [note for position, note in enumerate(notes) if position < _MAX_NOTES or note.line == place]
    name = path_text(loaded.path) if loaded else path
    return FileView(file_id(path), name, loaded, notes, list(_line_groups(lines, shown, place)), bool(place))


def _line_groups(lines: Mapping[int, str], notes: Sequence[Annotation], place: int) -> Iterator[LineGroup]:
    present = list(lines)

    def nearest(line: int) -> int:
        """A masked key's lines are one, and a file may have shrunk since a link was made."""
        return present[max(bisect(present, line) - 1, 0)]

    by_line, place = defaultdict(list), place and nearest(place)
    for note in notes:
        by_line[nearest(note.line)].append(note)
    marked = {*by_line, place} - {0}
    near = {number + step for number in marked for step in range(-_LINES_AROUND, _LINES_AROUND + 1)}
    for is_near, group in groupby(lines, key=near.__contains__):
        numbers = list(group)
        kept = [number for number in numbers if is_near or number <= _FIRST_LINES]
        shown = [
            NumberedLine(number, shortened(lines[number], _LONGEST_LINE), by_line.get(number, ()), number == place)
            for number in kept
        ]
        is_folded = bool(marked) and not is_near and len(numbers) > _SHORTEST_FOLD
        yield LineGroup(shown, len(numbers) - len(kept), is_folded)


def _masked_lines(text: str) -> dict[int, str]:
    """Masked lines by number. A private key spans lines, so they are masked together, each prefixed with its number."""
    numbered = "\n".join(f"{number} {line}" for number, line in enumerate(text.rstrip("\n").split("\n"), 1))
    parts = (line.partition(" ") for line in mask(numbered).split("\n"))
    return {int(number): line for number, _, line in parts}
