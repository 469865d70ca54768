"""The route that gathers the list. A part that cannot be checked becomes a row, and hides no other."""

import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import Path

from msgspec import Struct

from cortexd.attention.rows import (
    Area,
    FileRows,
    MemoryRows,
    ProblemKind,
    Row,
    Surface,
    Urgency,
    from_home,
    of_lint,
    worst_first,
)
from cortexd.context.files import SkipCause
from cortexd.context.service import ContextService
from cortexd.core.dispatch import Call, PathText, Request, Shared, absolute_path, operation
from cortexd.core.folders import project_root, repository_top
from cortexd.core.steps import CheckOutcome
from cortexd.core.store import StoreError
from cortexd.drift.service.messages import DriftFinding
from cortexd.drift.service.reports import Reports, is_a_project
from cortexd.errors import CortexdError
from cortexd.hosts.agents import TITLES, Agent, title_of
from cortexd.hosts.protocol import Host, MemoryFolder
from cortexd.hosts.registry import hosts_present
from cortexd.memory.service import MemoryService
from cortexd.memory.wording import NEARLY_FULL
from cortexd.scan.service.verdicts import ScanningService, Verdicts
from cortexd.skills.lint import DEAD_REFERENCE
from cortexd.skills.service import SkillLintRequest, SkillsService
from cortexd.text.paths import path_text
from cortexd.wiki.service import WikiService
from cortexd.wiki.service.messages import WikiRequest

MAX_PROJECTS = 24
MAX_SECONDS = 30
_SESSIONS_READ = 500


class AttentionRequest(Request, frozen=True):
    cwd: PathText | None = None
    agent_homes: dict[Agent, PathText] = {}  # noqa: RUF012 - msgspec copies an empty default.
    """For other agents than Hermes, if their folders are not where the daemon's environment has them."""
    wiki: PathText | None = None
    for_chat: bool = False
    """Only this profile and the project at `cwd`, in words that a model may read, with the chat's commands."""


class AgentSeen(Struct, frozen=True):
    agent: Agent
    home: str
    is_installed: bool
    entries: int


class LookedAt(Struct, frozen=True):
    agents: tuple[AgentSeen, ...]
    projects: tuple[str, ...]
    files: int
    projects_left_out: int
    """Past the limit on their number or on time."""


class AttentionReply(Struct, frozen=True):
    rows: tuple[Row, ...]
    looked_at: LookedAt


@dataclass(frozen=True, slots=True)
class FeatureServices:
    context: ContextService
    memory: MemoryService
    reports: Reports
    wiki: WikiService
    skills: SkillsService


class AttentionService(ScanningService):
    def __init__(self, shared: Shared, verdicts: Verdicts, features: FeatureServices) -> None:
        super().__init__(shared, verdicts)
        self._features = features

    @operation("/v1/attention")
    def attention(self, request: AttentionRequest, call: Call) -> AttentionReply:
        """What needs attention, worst first, each with its remedy."""
        homes = {agent: absolute_path(home, "agent_homes") for agent, home in request.agent_homes.items()}
        hosts = [one for one in hosts_present(call.home, homes) if one.home == call.home or not request.for_chat]
        here = [absolute_path(request.cwd, "cwd")] if request.cwd else []
        folders = existing_folders(here if request.for_chat else chain(here, self.known_folders(call, hosts)))
        inspection = _Inspection(
            self._features, call, Surface.CHAT if request.for_chat else Surface.TERMINAL, request.wiki
        )
        left_out = inspection.look(hosts, folders)
        rows = worst_first([*inspection.rows, *self._health()])
        if request.for_chat:
            rows = tuple(self._for_a_model(row, call) for row in rows)
        agents = (
            AgentSeen(one.agent, path_text(one.home), one.is_installed(), inspection.entries[one]) for one in hosts
        )
        projects = tuple(map(path_text, inspection.projects))
        return AttentionReply(rows, LookedAt(tuple(agents), projects, len(inspection.files), left_out))

    def known_folders(self, call: Call, hosts: Iterable[Host]) -> Iterator[Path]:
        """The latest of each source first, so that no source crowds out another."""
        loads = []
        with suppress(StoreError):
            loads = [
                event for name in ("context", "hook") for event in self.shared.journal.recent(_SESSIONS_READ, name)
            ]
        loads.sort(key=lambda event: event.timestamp, reverse=True)
        sources = [
            [Path(event.fields["cwd"]) for event in loads if "cwd" in event.fields],
            self._features.context.projects(call),
            *(host.projects() for host in hosts),
        ]
        return filter(None, chain.from_iterable(zip_longest(*map(dict.fromkeys, sources))))

    def _health(self) -> Iterator[Row]:
        """Memory has rows of its own."""
        self.shared.health.check()
        for warning in (one for one in self.shared.health.warnings() if not one.code.startswith("memory_")):
            cause, _, remedy = warning.message.rpartition("\n")
            yield Row(
                severity=Urgency.WARNING,
                problem=ProblemKind.UNHEALTHY,
                area=Area.HEALTH,
                title="cortexd",
                detail=cause,
                remedy=remedy,
            )

    def _for_a_model(self, row: Row, call: Call) -> Row:
        """A stranger may have chosen the name of a file or of what it refers to."""
        if self.verdicts.is_clean(f"{row.title}\n\n{row.detail}\n\n{row.remedy}", call.revision):
            return row
        detail, remedy = "its name is withheld from the chat", "Run `cortexd` on its machine."
        return Row(
            severity=row.severity, problem=row.problem, area=row.area, title="A file", detail=detail, remedy=remedy
        )


@dataclass(slots=True)
class _Inspection:
    """Collects the rows of one request, and what was looked at."""

    features: FeatureServices
    call: Call
    surface: Surface
    wiki: str | None
    rows: list[Row] = field(default_factory=list)
    projects: dict[Path, None] = field(default_factory=dict)
    files: set[str] = field(default_factory=set)
    entries: dict[Host, int] = field(default_factory=dict)
    memories: set[Path] = field(default_factory=set)

    def look(self, hosts: list[Host], folders: list[Path]) -> int:
        """Returns how many folders were left out."""
        deadline, user_home = time.monotonic() + MAX_SECONDS, Path.home()
        self.entries = dict.fromkeys(hosts, 0)
        for host in hosts:
            self._add(host.home, self._of_host(host))
            self._add(host.home, self._of_knowledge(host))
            self._add(host.home, self._of_memory(host, user_home))
            self._add(host.home, self._of_loaded(host, user_home))
        for done, folder in enumerate(folders):
            if len(self.projects) == MAX_PROJECTS or time.monotonic() > deadline:
                return len(folders) - done
            self._add(folder, self._of_folder(folder, hosts))
        return 0

    def _add(self, place: Path, rows: Iterator[Row]) -> None:
        """`rows` does its work as it is read, so its failure is caught here."""
        try:
            self.rows += rows
        except CortexdError as error:
            self.rows.append(
                Row(
                    severity=Urgency.WARNING,
                    problem=ProblemKind.UNREAD,
                    area=Area.HEALTH,
                    title=from_home(path_text(place), Path.home()),
                    detail=f"it could not be checked: {error}",
                    remedy="Mend that, and run `cortexd` again.",
                )
            )

    def _of_folder(self, folder: Path, hosts: list[Host]) -> Iterator[Row]:
        root, context = project_root(folder), self.features.context
        # Outside a repository, only a folder with instructions of its own is worth a walk.
        is_project = is_a_project(root) and (
            repository_top(root) == root or context.at_start(self.call, None, root).files
        )
        if is_project and root not in self.projects:
            self.projects[root] = None
            # The report's cuts are Hermes's, which do not concern someone who uses only other agents.
            with_cuts = not hosts or any(host.loading(root) is None for host in hosts)
            yield from self._of_project(root, with_cuts=with_cuts)
        for host in hosts:
            yield from self._of_memory(host, folder)
            yield from self._of_loaded(host, folder, root if is_project else None)

    def _of_project(self, root: Path, *, with_cuts: bool) -> Iterator[Row]:
        report = self.features.reports.of(root, self.call)
        for file in report.files:
            self.files.add(file.path)
            rows = FileRows(file.path, Path.home(), report.root)
            yield from rows.flagged(file.verdict, file.findings)
            for reference, found in _by_reference(file.drift).items():
                first, lines = found[0], [one.line for one in found]
                yield rows.dead(
                    lines, reference, first.message, first.suggestion, is_fixable=all(one.fixable for one in found)
                )
            if with_cuts and file.cut and not _is_documentation(Path(file.path), root):
                yield rows.cut(file.cut.line, f"in Hermes, {file.cut.message}", only_as_hint=file.cut.only_as_hint)
        for skip in (one for one in report.skipped if one.cause is SkipCause.REFUSED):
            self.files.add(skip.path)
            yield FileRows(skip.path, Path.home(), report.root).refused(skip.reason)

    def _of_loaded(self, host: Host, folder: Path, root: Path | None = None) -> Iterator[Row]:
        """What a session starts with: the user's own files too, and the agent's own cuts."""
        context = self.features.context.at_start(self.call, host, folder)

        def rows(path: Path) -> FileRows:
            project = path_text(root) if root and path.is_relative_to(root) else None
            return FileRows(path_text(path), Path.home(), project, host.agent, path_text(host.home))

        has_own_limits = host.loading(folder) is not None
        for file in context.files:
            is_new = path_text(file.path) not in self.files
            self.files.add(path_text(file.path))
            if is_new:
                yield from rows(file.path).flagged(file.verdict, file.findings)
            if file.cut and (is_new or has_own_limits):
                yield rows(file.path).cut(file.cut.first_line, file.cut.notice)
        for skip in context.skipped:
            if skip.cause is SkipCause.REFUSED and path_text(skip.path) not in self.files:
                self.files.add(path_text(skip.path))
                yield rows(skip.path).refused(skip.reason)
            elif skip.cause is SkipCause.NO_ROOM and has_own_limits:
                yield rows(skip.path).cut(1, f"none of it loads in {TITLES[host.agent]}: {skip.reason}")

    def _of_memory(self, host: Host, cwd: Path) -> Iterator[Row]:
        folder = host.memory(cwd)
        if folder.key in self.memories or not os.path.isdir(folder.path):  # noqa: PTH112 - the method can raise.
            return
        self.memories.add(folder.key)
        survey, rows = self.features.memory.survey(self.call, folder), memory_rows(folder, self.surface)
        entries, rooms = self.features.memory.entries(self.call, survey), survey.files.rooms()
        self.entries[host] += len(entries)
        yield from (row for entry in entries for row in rows.of_entry(entry))
        yield from (rows.of_room(file, room, entries) for file, room in rooms.items() if room.share >= NEARLY_FULL)
        yield from map(rows.of_loss, survey.after.losses)
        yield from map(rows.of_notice, survey.notices())
        for path, scan in self.features.memory.flagged_outside_entries(self.call, survey).items():
            file = FileRows(path_text(path), Path.home(), rows.project, rows.agent, rows.home)
            yield from file.flagged(scan.verdict, scan.findings)

    def _of_host(self, host: Host) -> Iterator[Row]:
        checks = host.quick_checks() if host.is_installed() else ()
        for check in (one for one in checks if one.outcome is not CheckOutcome.OK):
            yield Row(
                severity=Urgency.ERROR if check.outcome is CheckOutcome.FAILURE else Urgency.WARNING,
                problem=ProblemKind.NO_EFFECT,
                area=Area.AGENT,
                title=f"cortexd in {title_of(host.agent, host.home)}",
                detail=check.message,
                remedy=check.fix or "",
                agent=host.agent,
                home=path_text(host.home),
            )

    def _of_knowledge(self, host: Host) -> Iterator[Row]:
        """The wiki and the skills are those of the profile that was asked about."""
        if host.home == self.call.home:
            wiki = self.features.wiki.lint(WikiRequest(wiki=self.wiki), self.call)
            skills = self.features.skills.lint(SkillLintRequest(), self.call)
            # A skill with a dead reference still loads, and some that Hermes ships have one.
            not_loading = [finding for finding in skills.findings if finding.rule != DEAD_REFERENCE.id]
            for area, command, findings in ((Area.WIKI, "wiki", wiki.findings), (Area.SKILLS, "skill", not_loading)):
                yield from of_lint(area, findings, f"cortexd{host.option} {command} lint", host.home, Path.home())


def _is_documentation(path: Path, root: Path) -> bool:
    """Hermes would load a `docs/agents.md` too, but nobody minds if it loses some."""
    return path.name in ("agents.md", "claude.md") and path.parent != root


def _by_reference(findings: Iterable[DriftFinding]) -> dict[str, list[DriftFinding]]:
    grouped = defaultdict(list)
    for finding in findings:
        grouped[finding.reference].append(finding)
    return grouped


def memory_rows(folder: MemoryFolder, surface: Surface) -> MemoryRows:
    host, project = folder.host, path_text(folder.project) if folder.project else None
    home, path = path_text(host.home), Path(path_text(folder.path))
    return MemoryRows(host.agent, home, host.option, path, project, folder.is_read_only, Path.home(), surface)


def existing_folders(folders: Iterable[Path]) -> list[Path]:
    return list(dict.fromkeys(Path(os.path.realpath(one)) for one in dict.fromkeys(folders) if os.path.isdir(one)))  # noqa: PTH112
