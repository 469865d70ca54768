"""Each project's context: what loads, its share of the budget, and findings on their lines."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from cortexd.context.files import ServedFile
from cortexd.context.service.messages import skipped_files
from cortexd.context.settings import ContextSettings
from cortexd.core.files import read_text
from cortexd.dashboard.projects import ProjectSnapshot, as_checked, project_id
from cortexd.dashboard.source import DataSource
from cortexd.dashboard.views.parts import Annotation, Tone, number_in
from cortexd.drift.service.messages import CheckedFile
from cortexd.errors import BadInputError, UnreadableError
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
    soul = source.projects.soul()
    return {
        "projects": [
            (snapshot, [note for file in snapshot.report.files for note in notes_on(file)]) for snapshot in snapshots
        ],
        "soul": [_listing(as_checked(file), file, query) for file in soul.files],
        "skipped": soul.skipped,
        "max_chars": source.engine.call().revision.config.section(ContextSettings).max_chars,
    }


def project(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    directory = next((one for one in source.known_projects() if project_id(one) == query.get("id")), None)
    if directory is None:
        raise BadInputError("there is no such project; it may have been moved or deleted")
    snapshot = source.projects.snapshot(directory)
    loading, others = _files(snapshot)
    listed = _listings(loading, query), _listings([(file, None) for file in others], query)
    return {
        "snapshot": snapshot,
        "loading": listed[0],
        "others": listed[1],
        "unlisted": len(loading) + len(others) - sum(map(len, listed)),
        "skipped": {
            skip.path: skip.reason for skip in (*snapshot.report.skipped, *skipped_files(snapshot.context.skipped))
        },
    }


def file_id(path: str) -> str:
    return f"file-{digest(path)[:8]}"


def notes_on(file: CheckedFile) -> Iterator[Annotation]:
    for finding in file.findings:
        outcome = Outcome.of(file.verdict, finding.severity, finding.rule)
        tone = Tone.BAD if outcome.costs_text else Tone.PLAIN if outcome is Outcome.TRUSTED else Tone.WARN
        yield Annotation(tone, f"{outcome.lead.capitalize()} {finding.message}", finding.line)
    for dead in file.drift:
        advice = f"; write {dead.suggestion}" if dead.suggestion and dead.suggestion not in dead.message else ""
        yield Annotation(Tone.WARN, f"Dead reference to {dead.reference}: {dead.message}{advice}", dead.line)
    if file.cut:
        yield Annotation(Tone.WARN, f"Too long: {file.cut.message}", file.cut.line)


def _files(snapshot: ProjectSnapshot) -> tuple[list[tuple[CheckedFile, ServedFile]], list[CheckedFile]]:
    """The files that load at the start, in order, and the other files, those with findings first."""
    checked = {file.path: file for file in snapshot.report.files}
    loading = [(checked.pop(path_text(file.path), as_checked(file)), file) for file in snapshot.context.files]
    return loading, sorted(checked.values(), key=lambda file: not any(notes_on(file)))


def _listings(files: Sequence[tuple[CheckedFile, ServedFile | None]], query: Mapping[str, str]) -> list[FileView]:
    """The first few, and the one that the link names."""
    return [
        _listing(file, loaded, query)
        for position, (file, loaded) in enumerate(files)
        if position < _MAX_FILES or file_id(file.path) == query.get("file")
    ]


def _listing(file: CheckedFile, loaded: ServedFile | None, query: Mapping[str, str]) -> FileView:
    notes = list(notes_on(file))
    place = number_in(query, "line") if file_id(file.path) == query.get("file") else 0
    try:
        lines = _masked_lines(read_text(loaded.path if loaded else Path(file.path)).text)
    except UnreadableError as error:
        lines, notes = {1: ""}, [Annotation(Tone.WARN, f"It cannot be shown, because {error}")]
    shown = [note for position, note in enumerate(notes) if position < _MAX_NOTES or note.line == place]
    return FileView(file_id(file.path), file.path, loaded, notes, list(_line_groups(lines, shown, place)), bool(place))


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
