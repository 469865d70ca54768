"""The overview page: what needs attention, with links, and then summary figures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from cortexd.context.files import SkipCause
from cortexd.dashboard.display import short_path
from cortexd.dashboard.projects import as_checked
from cortexd.dashboard.source import DataSource
from cortexd.dashboard.views.activity import efforts
from cortexd.dashboard.views.context import file_id, notes_on
from cortexd.dashboard.views.parts import Tone
from cortexd.drift.service.messages import CheckedFile
from cortexd.errors import CortexdError
from cortexd.knowledge.findings import LintFinding, LintLevel
from cortexd.memory.claims import Status
from cortexd.memory.report import NEARLY_FULL
from cortexd.memory.service.messages import MemoryReply
from cortexd.scan.verdict import Verdict
from cortexd.skills.service import SkillLintReply
from cortexd.status.service import HealthReply
from cortexd.text.secrets import preview
from cortexd.text.wording import count
from cortexd.wiki.service.messages import WikiLintReply

_CHART_DAYS = 14


@dataclass(frozen=True, slots=True)
class Alert:
    tone: Tone
    area: str
    title: str
    detail: str
    address: str | None = None


_Values = dict[str, object]


def overview(source: DataSource, query: Mapping[str, str]) -> _Values:
    """Each part adds its figures to `values` and yields its alerts. A part that fails does not hide the others."""
    values: _Values = dict.fromkeys(("memory", "snapshots", "stats", "wiki", "skills"))
    parts = {"Health": _health, "Memory": _memory, "Context": _context, "Wiki": _wiki, "Skills": _skills}
    items: list[Alert] = []
    for area, part in parts.items():
        try:
            items += part(source, values)
        except CortexdError as error:
            items.append(Alert(Tone.BAD, area, "This could not be checked", str(error)))
    return values | {"items": sorted(items, key=lambda item: item.tone is not Tone.BAD)}


def _health(source: DataSource, values: _Values) -> Iterator[Alert]:
    health = source.ask("/v1/health", HealthReply)
    if source.daemon_problem:
        yield Alert(
            Tone.BAD, "Health", "The daemon is not answering properly", f"{source.daemon_problem}. Run cortexd doctor."
        )
    # Memory's own rows say the same, and link to the file.
    for warning in (one for one in health.warnings if not one.code.startswith("memory_")):
        cause, _, fix = warning.message.rpartition("\n")
        yield Alert(Tone.WARN, "Health", cause, fix)
    values |= efforts(source, _CHART_DAYS, recent=0)


def _memory(source: DataSource, values: _Values) -> Iterator[Alert]:
    values["memory"] = memory = source.ask("/v1/memory", MemoryReply, staleness=True)
    for entry in memory.entries:
        text, address = preview(entry.text, 110), f"memory#entry-{entry.id}"
        if objections := [claim.observed for claim in entry.claims if claim.status is Status.CONTRADICTED]:
            yield Alert(Tone.BAD, "Memory", text, f"No longer true: {objections[0]}", address)
        elif entry.verdict is not Verdict.CLEAN and entry.findings:
            tone = Tone.WARN if entry.verdict is Verdict.WARN else Tone.BAD
            yield Alert(tone, "Memory", text, f"It {entry.findings[0].message}", address)
        elif entry.superseded_by:
            yield Alert(Tone.WARN, "Memory", text, "Another entry says otherwise, and wins", address)
    for file in memory.files:
        if file.notice:
            yield Alert(Tone.WARN, "Memory", file.file, file.notice, f"memory#{file.file}")
        elif file.share >= NEARLY_FULL:
            title = f"{file.file} is {file.share:.0%} full"
            yield Alert(Tone.WARN, "Memory", title, "Hermes refuses an entry that does not fit", f"memory#{file.file}")
    for loss in memory.losses:
        yield Alert(Tone.BAD, "Memory", loss.summary, "cortexd memory restore brings them back", "memory#removed")
    yield from (Alert(Tone.WARN, "Memory", "Something could not be read", one, "memory") for one in memory.notices)
    for stale in memory.stale or ():
        yield Alert(Tone.WARN, "Memory", short_path(stale.path), stale.message, "memory#stale")


def _context(source: DataSource, values: _Values) -> Iterator[Alert]:
    values["snapshots"] = snapshots = [
        source.projects.recent_snapshot(directory) for directory in source.known_projects()
    ]
    files = {
        file.path: (file, f"project?id={snapshot.id}")
        for snapshot in reversed(snapshots)
        for file in snapshot.report.files
    }
    for file, address in reversed(files.values()):
        yield from _about_file(file, address)
    soul = source.projects.soul()
    for loaded in soul.files:
        yield from _about_file(as_checked(loaded), "context")
    places = [
        (soul.skipped, "context"),
        *((snapshot.context.skipped, f"project?id={snapshot.id}") for snapshot in snapshots),
    ]
    for skip, place in {skip: place for skipped, place in places for skip in skipped}.items():
        if skip.cause is SkipCause.REFUSED:
            detail = f"It does not load: {skip.reason}"
            yield Alert(Tone.WARN, "Context", short_path(skip.path), detail, f"{place}#skipped")


def _about_file(file: CheckedFile, address: str) -> Iterator[Alert]:
    if notes := [note for note in notes_on(file) if note.tone is not Tone.PLAIN]:
        worst = min(notes, key=lambda note: note.tone is not Tone.BAD)
        detail = worst.text + (f" (and {count(len(notes) - 1, 'more finding')})" if notes[1:] else "")
        title = f"{short_path(file.path)}, line {worst.line}"
        yield Alert(
            worst.tone,
            "Context",
            title,
            detail,
            f"{address}{'&' if '?' in address else '?'}file={file_id(file.path)}&line={worst.line}#place",
        )


def _wiki(source: DataSource, values: _Values) -> Iterator[Alert]:
    values["wiki"] = lint = source.ask("/v1/wiki/lint", WikiLintReply)
    return _errors("Wiki", lint.findings)


def _skills(source: DataSource, values: _Values) -> Iterator[Alert]:
    values["skills"] = lint = source.ask("/v1/skills/lint", SkillLintReply)
    return _errors("Skills", lint.findings)


def _errors(area: str, findings: tuple[LintFinding, ...]) -> Iterator[Alert]:
    """Only lint errors reach the overview. Warnings stay on their own page."""
    if errors := [finding for finding in findings if finding.level is LintLevel.ERROR]:
        detail = f"{short_path(errors[0].path)}: {errors[0].message}"
        yield Alert(Tone.WARN, area, count(len(errors), "lint error"), detail, f"{area.lower()}#lint")
