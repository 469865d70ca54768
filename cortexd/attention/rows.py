"""What each kind of finding looks like in the list: how bad it is, and what mends it."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum
from pathlib import Path

from msgspec import Struct

from cortexd.hosts.agents import TITLES, Agent
from cortexd.hosts.formats import Room
from cortexd.knowledge.findings import LintFinding, LintLevel
from cortexd.memory.claims import Status
from cortexd.memory.losses import Loss
from cortexd.memory.report import Entry, Notice
from cortexd.memory.tidy import TidyReason
from cortexd.scan.verdict import Finding, Severity, Verdict, gravest
from cortexd.text.paths import path_text
from cortexd.text.secrets import preview
from cortexd.text.wording import count, first_few

_TITLE_CHARS = 110
_LINES_NAMED = 5


class Urgency(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class Area(StrEnum):
    CONTEXT = "context"
    MEMORY = "memory"
    AGENT = "agent"
    HEALTH = "health"
    WIKI = "wiki"
    SKILLS = "skills"


class ProblemKind(StrEnum):
    """Worst first."""

    INJECTION = "injection"
    NO_EFFECT = "no_effect"
    LOST_MEMORY = "lost_memory"
    FALSE_MEMORY = "false_memory"
    SECRET = "secret"
    CUT = "cut"
    DEAD_REFERENCE = "dead_reference"
    FULL_MEMORY = "full_memory"
    UNHEALTHY = "unhealthy"
    UNREAD = "unread"
    SUSPICIOUS = "suspicious"
    DISPUTED_MEMORY = "disputed_memory"
    UPKEEP = "upkeep"


class Row(Struct, frozen=True, kw_only=True):
    """A row never quotes flagged text."""

    severity: Urgency
    problem: ProblemKind
    area: Area
    title: str
    detail: str
    remedy: str
    agent: Agent | None = None
    """None for a project's file, which any agent may read."""
    home: str | None = None
    """The agent's folder, which tells Hermes's profiles apart."""
    project: str | None = None
    path: str | None = None
    line: int | None = None
    entry: str | None = None


def worst_first(rows: Iterable[Row]) -> tuple[Row, ...]:
    """Each finding once, though several agents may load its file."""
    once: dict[object, Row] = {}
    for row in rows:
        once.setdefault((row.problem, row.path or row.title, row.line, row.entry, row.detail), row)
    order = list(ProblemKind)
    return tuple(sorted(once.values(), key=lambda row: (row.severity is Urgency.WARNING, order.index(row.problem))))


def from_home(path: str, user_home: Path) -> str:
    is_inside = user_home in Path(path).parents and user_home.parent != user_home
    return f"~/{Path(path).relative_to(user_home)}" if is_inside else path


def for_a_shell(path: str, user_home: Path) -> str:
    short = from_home(path, user_home)
    return f"~/{shlex.quote(short[2:])}" if short != path else shlex.quote(path)


@dataclass(frozen=True, slots=True)
class FileRows:
    """The rows of one context file."""

    path: str
    user_home: Path
    project: str | None = None
    agent: Agent | None = None
    home: str | None = None

    def flagged(self, verdict: Verdict, findings: Sequence[Finding]) -> Iterator[Row]:
        """One for each line, for its gravest finding. A trusted file keeps its findings, and is clean."""
        if verdict is Verdict.CLEAN:
            return
        trust = f"`cortexd trust {for_a_shell(self.path, self.user_home)}`"
        by_line = {one.line: one for one in sorted(findings, key=lambda one: one.severity is Severity.THREAT)}
        for line, finding in sorted(by_line.items()):
            urgency, problem = _flagged_as(is_threat=finding.severity is Severity.THREAT)
            remedy = f"Read that line, and remove it. If it is harmless, run {trust}."
            yield self._row(urgency, problem, f"it {finding.message}", remedy, line)

    def dead(self, lines: list[int], reference: str, message: str, suggestion: str | None, *, is_fixable: bool) -> Row:
        """One for a reference, however often the file repeats it."""
        if is_fixable:
            remedy = f"Run `cortexd check --fix {for_a_shell(self.path, self.user_home)}` to write `{suggestion}`."
        else:
            mend = f"Write `{suggestion}` if that is meant" if suggestion else "Correct it or remove it"
            remedy = f"{mend}. To accept it, add `<!-- cortexd-ignore {reference} -->` to the file."
        others = [str(line) for line in dict.fromkeys(lines) if line != lines[0]]
        repeats = f" (also on line {first_few(others, _LINES_NAMED)})" if others else ""
        return self._row(
            Urgency.ERROR, ProblemKind.DEAD_REFERENCE, f"{reference}: {message}{repeats}", remedy, lines[0]
        )

    def cut(self, line: int, message: str, *, only_as_hint: bool = False) -> Row:
        remedy = "Shorten the file, or move a part to another file that it links to."
        return self._row(Urgency.WARNING if only_as_hint else Urgency.ERROR, ProblemKind.CUT, message, remedy, line)

    def refused(self, reason: str) -> Row:
        cause, _, advice = reason.partition("; ")
        remedy = f"{_sentence(advice)} Or remove it." if advice else "Put readable text in its place, or remove it."
        return self._row(Urgency.WARNING, ProblemKind.UNREAD, f"it is not checked: {cause}", remedy)

    def _row(self, urgency: Urgency, problem: ProblemKind, detail: str, remedy: str, line: int | None = None) -> Row:
        name = from_home(self.path, self.user_home)
        return Row(
            severity=urgency,
            problem=problem,
            area=Area.CONTEXT,
            title=f"{name}, line {line}" if line else name,
            detail=detail,
            remedy=remedy,
            agent=self.agent,
            home=self.home,
            project=self.project,
            path=self.path,
            line=line,
        )


class Surface(Enum):
    """Where a remedy will be typed."""

    TERMINAL = "terminal"
    CHAT = "chat"


@dataclass(frozen=True, slots=True)
class MemoryRows:
    """The rows of one memory."""

    agent: Agent
    home: str
    option: str
    folder: Path
    project: str | None
    is_read_only: bool
    user_home: Path
    surface: Surface

    def of_entry(self, entry: Entry) -> Iterator[Row]:
        title, forget = preview(entry.text, _TITLE_CHARS), self._forget(entry)
        if entry.verdict is not Verdict.CLEAN:
            title = f"Entry {entry.id}"
            urgency, problem = _flagged_as(is_threat=entry.verdict.is_threat)
            finding = gravest(entry.findings)
            detail = f"it {finding.message}" if finding else "it could not be scanned"
            yield self._row(urgency, problem, title, detail, forget, entry.file, entry.id)
        if entry.status is Status.CONTRADICTED:
            observed = next(one.observed for one in entry.claims if one.status is Status.CONTRADICTED)
            detail = f"no longer true: {observed}" if entry.verdict is Verdict.CLEAN else "no longer true"
            yield self._row(
                Urgency.ERROR, ProblemKind.FALSE_MEMORY, title, detail, self._mend(entry), entry.file, entry.id
            )
        elif entry.superseded_by:
            detail = f"entry {entry.superseded_by} says otherwise, and wins"
            yield self._row(Urgency.WARNING, ProblemKind.DISPUTED_MEMORY, title, detail, forget, entry.file, entry.id)
        if TidyReason.SECRET in entry.tidy:
            detail, remedy = "it holds a secret, which goes to the model's provider", self._take_out_secret(entry)
            yield self._row(Urgency.WARNING, ProblemKind.SECRET, title, detail, remedy, entry.file, entry.id)

    def of_room(self, file: str, room: Room, entries: Sequence[Entry]) -> Row:
        if any(entry.file == file and set(entry.tidy) - {TidyReason.SECRET} for entry in entries):
            remedy = f"{self._run('tidy')} to see what can go."
        else:
            remedy = f"{self._run('')} to choose entries, and `tidy ID` to move them to the archive."
        urgency, detail = Urgency.ERROR if room.share > 1 else Urgency.WARNING, room.notice or "a new entry may not fit"
        return self._row(urgency, ProblemKind.FULL_MEMORY, f"{file} is {room.share:.0%} full", detail, remedy, file)

    def of_loss(self, loss: Loss) -> Row:
        remedy = f"{self._run('restore')} to bring them back. If that was meant, add --dismiss."
        return self._row(Urgency.ERROR, ProblemKind.LOST_MEMORY, loss.file, loss.summary, remedy, loss.file)

    def of_notice(self, notice: Notice) -> Row:
        path = path_text(notice.path)
        title = from_home(path, self.user_home)
        return self._row(Urgency.WARNING, ProblemKind.UNREAD, title, path_text(notice.cause), notice.remedy, path)

    def command(self, action: str) -> str:
        """For a terminal, in any directory."""
        enter = f"cd {for_a_shell(self.project, self.user_home)} && " if self.project else ""
        return f"{enter}cortexd memory{self.option} {action}".strip()

    def _mend(self, entry: Entry) -> str:
        if self.is_read_only:
            return (
                f"Tell {TITLES[self.agent]} what has changed. Or: {self._run(f'confirm {entry.id}')} to let it stand."
            )
        if entry.correction:
            return f"{self._run(f'fix {entry.id}')} to correct it."
        return f"{self._edit(entry)} to reword it. In place of `edit`, `forget` removes it and `confirm` lets it stand."

    def _edit(self, entry: Entry) -> str:
        return self._run(f"edit {entry.id} NEW TEXT" if self.surface is Surface.CHAT else f"edit {entry.id}")

    def _forget(self, entry: Entry) -> str:
        if self.is_read_only:
            return f"Remove it from {from_home(str(self.folder / entry.file), self.user_home)}."
        return f"{self._run(f'forget {entry.id}')} to remove it."

    def _take_out_secret(self, entry: Entry) -> str:
        """A purge takes the whole entry, with no undo, so it comes second."""
        if self.is_read_only:
            return self._forget(entry)
        purge = self.command(f"forget --purge {entry.id}")
        return f"{self._edit(entry)} to take it out. `{purge}` destroys the whole entry, and cortexd's copies."

    def _run(self, action: str) -> str:
        if self.surface is Surface.CHAT:
            return f"Send `{f'/cortex memory {action}'.strip()}`"
        return f"Run `{self.command(action)}`"

    def _row(
        self, urgency: Urgency, problem: ProblemKind, title: str, detail: str, remedy: str, file: str, entry: str = ""
    ) -> Row:
        return Row(
            severity=urgency,
            problem=problem,
            area=Area.MEMORY,
            title=title,
            detail=detail,
            remedy=remedy,
            agent=self.agent,
            home=self.home,
            project=self.project,
            path=str(self.folder / file),
            entry=entry or None,
        )


def of_lint(area: Area, findings: Sequence[LintFinding], command: str, home: Path, user_home: Path) -> Iterator[Row]:
    """Only errors count. Warnings are upkeep, which the command lists."""
    if errors := [finding for finding in findings if finding.level is LintLevel.ERROR]:
        yield Row(
            severity=Urgency.WARNING,
            problem=ProblemKind.UPKEEP,
            area=area,
            title=f"{count(len(errors), 'lint error')} in the {area}",
            detail=f"{from_home(errors[0].path, user_home)}: {errors[0].message}",
            remedy=f"Run `{command}` to see each with its line.",
            agent=Agent.HERMES,
            home=str(home),
        )


def _flagged_as(*, is_threat: bool) -> tuple[Urgency, ProblemKind]:
    return (Urgency.ERROR, ProblemKind.INJECTION) if is_threat else (Urgency.WARNING, ProblemKind.SUSPICIOUS)


def _sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."
