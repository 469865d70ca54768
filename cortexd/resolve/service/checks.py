"""The live hop: which check a situation calls for, and what its result says about the question."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from cortexd.confidence import Source
from cortexd.core.git import git
from cortexd.errors import UnreadableError
from cortexd.memory.claims import PortClaim, Status
from cortexd.memory.service.machine import Machine
from cortexd.probes import vitals
from cortexd.probes.known_programs import commands_for, known_program, satisfies
from cortexd.probes.observations import Executable, Listener, Unknown
from cortexd.resolve.evidence import (
    LEAST_COVERAGE,
    Evidence,
    UnobservableError,
    accounting_for,
    background,
    observation,
)
from cortexd.resolve.matrix import Situation
from cortexd.resolve.phrases import Phrases
from cortexd.resolve.question import Question, paths_in, stems
from cortexd.resolve.requirements import ASKS_WHAT_IS_WANTED, from_manifests
from cortexd.resolve.service import files
from cortexd.resolve.service.caller import Caller
from cortexd.resolve.service.notes import Notes
from cortexd.resolve.service.omissions import Omissions
from cortexd.resolve.service.projects import expanded
from cortexd.text.wording import first_few

_Seen = TypeVar("_Seen")

_SANDBOXED = "the agent's terminal is not on this machine"
_PORTS = "listening ports"
_MAX_NAMES, _MAX_LISTED = 5, 12
_LOW_SHARE, _HIGH_LOAD_PER_CORE = 0.05, 2
_PORT = re.compile(
    r"(?:\b[Pp][Oo][Rr][Tt]\b\W{0,4}(?:is )?|(?:\w{4}|\.\d{1,3}|\s):|\b(?:on|to) (?=\d{4}))(\d{2,5})(?![\w-]|\.\d)"
)
_COMMAND = re.compile(r"`(?:\$ )?([a-z][\w.+-]{1,30}) ")
_REQUIREMENT = re.compile(
    r"\b([A-Za-z][\w.+-]{1,30})`? (>= ?)?v?(\d{1,4}(?:\.\d{1,4}){0,2})(\+| or (?:newer|later|above))?"
)
_ASKS_FOR_PORTS = Phrases("port/ports/listening")
_ASKS_WHAT_LISTENS = Phrases("ports are listening/open/in/taken, listening/open ports, what is listening")
_ASKS_ABOUT_THE_MACHINE = Phrases("installed/running/have/got/machine/box/system/computer/laptop/host/path/locally")
_NAMES_A_KIND_OF_THING = Phrases("is there a/an PROGRAM _, have/has/got a/an PROGRAM _")
"""Such as a helm chart."""
_ASKS_FOR_ADVICE = Phrases("should/must/do/does/can/how")


@dataclass(frozen=True)
class Checks:
    question: Question
    caller: Caller
    omissions: Omissions
    machine: Machine
    notes: Notes

    def run(self, earlier: Sequence[Evidence]) -> list[Evidence]:
        """Raises `UnobservableError`."""
        question, caller = self.question, self.caller
        leads = [one for one in earlier if one.match.coverage >= LEAST_COVERAGE and one.source is not Source.LIVE]
        leads = [one for one in leads if not one.is_background]
        check: Callable[[Sequence[Evidence]], list[Evidence]] = {
            Situation.INSTALLED: self._installed,
            Situation.VERSION: self._installed,
            Situation.HOW_IT_WORKS: self._gaps,
            Situation.SERVICE: self._service,
            Situation.HEALTH: self._health,
            Situation.REPOSITORY: self._repository,
            Situation.TRUST: self._memory_entry,
            Situation.DIAGNOSIS: lambda _: self._symptoms(leads) if earlier else self._state_of_things(),
            Situation.PREFERENCES: self._platform,
        }.get(question.situation, self._files)
        try:
            if found := self._wanted() if self._may_ask_for_a_field else []:
                return found
            if not caller.may_read_files or (caller.is_sandboxed and check not in (self._files, self._repository)):
                raise UnobservableError(_SANDBOXED)
            return check(leads)
        except (UnreadableError, OSError, ValueError) as error:
            raise UnobservableError(str(error)) from error

    @property
    def _may_ask_for_a_field(self) -> bool:
        question = self.question
        if question.situation is Situation.VERSION:
            return not question.subject or question.says(ASKS_WHAT_IS_WANTED)
        return question.situation is not Situation.INSTALLED and not question.files

    def _wanted(self) -> list[Evidence]:
        """What the project's manifests say."""
        caller = self.caller
        fields = caller.project.manifest_fields(caller.cwd, self.omissions) if caller.project else ()
        found = from_manifests(self.question, fields, known_program)[:_MAX_NAMES]
        return [one.claiming(value=caller.clean(one.text)) for one in found]

    def _files(self, _leads: Sequence[Evidence]) -> list[Evidence]:
        return files.read(self.question, self.caller, self.omissions)

    def _installed(self, _leads: Sequence[Evidence]) -> list[Evidence]:
        question, project = self.question, self.caller.project
        asks_version = question.situation is Situation.VERSION
        names = [*question.programs] or [name for name in question.names if not name[0].isdigit()]
        left = question.missing_from(*names[:_MAX_NAMES], "version")
        if (names[1:] and not question.programs) or (left and question.says(_NAMES_A_KIND_OF_THING)):
            return []
        # Unless the question says which is meant, what the project wants stands beside what is installed.
        wanted = self._wanted() if asks_version and not question.says(_ASKS_ABOUT_THE_MACHINE) else []
        found = []
        for name in names[:_MAX_NAMES]:
            doubt = None
            if package := project and not known_program(name) and project.package_version(name):
                text = f"{name} {package} is installed in the project."
            elif program := self._program(name):
                text = f"{name}{f' {program.version}' if program.version else ''} is installed at {program.path}."
                doubt = "its version could not be asked safely" if asks_version and not program.version else None
            elif asks_version and not known_program(name):
                return wanted or self._wanted()
            elif known_program(name):
                text = f"No, {name} is not installed: it is not found on PATH."
                doubt = "it may run in a container or on another host" if asks_version else None
            else:
                text = f"{name} is not installed as a command on PATH, nor as a package of the project."
                doubt = "it could be installed in some other form"
            about = tuple(f"{kind} {min(commands_for(name))}" for kind in ("version", "program"))
            seen = observation(text, "packages" if package else "PATH", doubt)
            found.append(replace(seen, about=about if asks_version else about[::-1]))
        found += [one.claiming(value=f"The project wants: {one.text}") for one in wanted]
        # An answer about several programs is no surer than its least sure part.
        doubt = next((one.doubt for one in found if one.doubt), None)
        return [accounting_for(one.doubted(doubt), question, left) for one in found]

    def _gaps(self, leads: Sequence[Evidence]) -> list[Evidence]:
        """Where this machine lacks a program that the best passage of the docs relies on, with memory's note on it."""
        text = next((one.text for one in leads if one.source is Source.DOCS), "")
        wanted = dict.fromkeys(_COMMAND.findall(text), "") | {
            name: version + ("+" if at_least or or_newer else "")
            for name, at_least, version, or_newer in _REQUIREMENT.findall(text)
        }
        gaps = []
        for name in [name for name in wanted if known_program(name)][:_MAX_NAMES]:
            program, version = self._program(name), wanted[name]
            if program is None:
                said, about = f"{name} is not installed here.", f"program {name}"
            elif version and program.version and not satisfies(program.version, version, name.lower()):
                said, about = (
                    f"The docs are for {name} {version}, and {program.version} is installed.",
                    f"version {name}",
                )
            else:
                continue
            notes = (
                one.last_wording for one in self.caller.records() if stems(f"install {name}") <= stems(one.last_wording)
            )
            said += "".join(f" Memory says: {self.caller.clean(note)}" for note in [*notes][-1:])
            gaps.append(replace(background(said, "PATH"), about=(about,)))
        return gaps

    def _service(self, leads: Sequence[Evidence]) -> list[Evidence]:
        """Notes, history and docs name ports, and only the socket table confirms one."""
        question, listeners = self.question, self._listeners()
        if ports := [word for word in question.subject if _is_port(word)]:
            states = (
                replace(observation(_state(int(port), listeners), _PORTS), about=(f"port {port}",)) for port in ports
            )
            return [accounting_for(one, question, question.missing_from(*ports)) for one in states]
        if not question.subject:
            project = self.caller.project if "project" in question.text or "repo" in question.text else None
            own = [one for one in listeners.values() if not project or (one.cwd and project.holds(Path(one.cwd)))]
            listed = first_few(
                [f"{one.port} ({one.process})" if one.process else str(one.port) for one in own], _MAX_LISTED
            )
            doubt = None if question.says(_ASKS_WHAT_LISTENS) and not project else "it names no service"
            title = "Listening ports of this project" if project else "Listening ports"
            return [observation(f"{title}: {listed or 'none'}.", _PORTS, doubt)]
        if own := [one for one in listeners.values() if not question.missing_from(one.process)]:
            moved = [
                int(check.moved_to or 0) for one in leads for check in one.objections if check.about.startswith("port")
            ]
            is_same = all(port in [one.port for one in own] for port in moved)
            doubt = None if is_same else "it may be another server than the one in memory, whose port is closed"
            return [
                observation(
                    _state(one.port, listeners), _PORTS, doubt, str(one.port) if not own[1:] and is_same else None
                )
                for one in own
            ]
        if found := self._named_port(leads, listeners):
            return [found]
        if len(question.names) == 1 and not question.says(_ASKS_FOR_PORTS) and vitals.is_running(question.names[0]):
            return [observation(f"{question.names[0]} is running.", "processes")]
        return []

    def _named_port(self, leads: Sequence[Evidence], listeners: dict[int, Listener]) -> Evidence | None:
        named = []
        for lead in (*leads, *files.port_settings(self.question, self.caller, self.omissions)):
            line = next(
                (one for one in lead.text.split("\n") if _PORT.search(one) and not self.question.missing_from(one)), ""
            )
            is_plain = bool(lead.value and _is_port(lead.value))
            if port := lead.value if is_plain else next(iter(_PORT.findall(line)), None):
                named.append((lead, int(port), is_plain, f"{lead.where} says: {line or lead.text}"))
        named.sort(key=lambda row: not row[2])
        for lead, port, is_plain, said in named:
            doubt = None if is_plain else "the port may be that of something else"
            if (
                port in listeners
                and self.machine.check(PortClaim(port, service=" ".join(self.question.subject))).status
                is Status.CONFIRMED
            ):
                cwd, project = listeners[port].cwd, self.caller.project
                if lead.source in (Source.DOCS, Source.LIVE) and not (project and cwd and project.holds(Path(cwd))):
                    doubt = "the listener was not started in this project"
                return observation(f"{_state(port, listeners)} {said}", _PORTS, doubt, str(port))
            for moved_to in (
                check.moved_to for check in lead.objections if check.about == f"port {port}" and check.moved_to
            ):
                before = f"The same command in the same folder had {port}, which {lead.where} names."
                return observation(f"{_state(int(moved_to), listeners)} {before}", _PORTS, doubt, moved_to)
        for lead, port, is_plain, said in named[:1]:
            if is_plain or lead.source is not Source.DOCS:
                return observation(
                    f"{_state(port, listeners)} {said}", _PORTS, "it may be stopped, or on another port", "none"
                )
        return None

    def _health(self, _leads: Sequence[Evidence]) -> list[Evidence]:
        """The services that memory says are listening are the baseline."""
        with_ports = [record for record in self.caller.records() if _PORT.search(record.last_wording)][:_MAX_LISTED]
        checks = [
            check for record in with_ports for check in self.notes.checks(record) if check.about.startswith("port")
        ]
        lines = [self._vitals()]
        if down := [check.observed for check in checks if not check.holds]:
            lines.append(f"Against what memory says, {' and '.join(down)}.")
        elif checks:
            lines.append(f"The ports that memory names are as it says: {', '.join(check.said for check in checks)}.")
        return [accounting_for(observation("\n".join(lines), "vitals"), self.question, self.question.missing_from())]

    def _repository(self, _leads: Sequence[Evidence]) -> list[Evidence]:
        root, clean = self.caller.required_project().root, self.caller.clean
        if any(not expanded(path).is_relative_to(root) for path in paths_in(self.question.text)):
            raise UnobservableError("it names a folder that is no repository, or is outside the project")
        if not os.path.lexists(root / ".git"):
            raise UnobservableError("the project is not a git repository")
        found = _known(self.machine.repository(str(root)))
        lines = [f"On branch {found.branch}." if found.branch else "HEAD is detached."]
        if stems("remote origin") & stems(self.question.text):
            lines.append(f"Remotes: {', '.join(f'{name} {url}' for name, url in found.remotes) or 'none'}.")
        if commit := git(root, "log", "-1", "--format=%h %s (%cs)", timeout=2):
            lines.append(f"Last commit: {commit.strip()}")
        if (status := git(root, "status", "--porcelain", timeout=2)) is not None:
            changed = [line[3:] for line in status.splitlines()[: _MAX_LISTED + 1]]
            lines.append(f"Uncommitted: {first_few(changed, _MAX_LISTED) or 'nothing'}.")
        asks_branch = "branch" in stems(self.question.text)
        seen = replace(observation(clean("\n".join(lines)), "git"), about=(f"branch {root}",) if asks_branch else ())
        asks_advice = self.question.says(_ASKS_FOR_ADVICE) and "checked out" not in self.question.text
        doubt = "it asks what is wanted, and this is what is checked out" if asks_advice else None
        return [accounting_for(seen.doubted(doubt), self.question, self.question.missing_from("main master"))]

    def _memory_entry(self, leads: Sequence[Evidence]) -> list[Evidence]:
        entries = [one for one in leads if one.source is Source.MEMORY]
        if not (entries and entries[0].checks):
            return []
        entry = entries[0]
        verdict = "No, it is stale" if entry.objections else "Yes, what can be checked of it holds"
        observed = "; ".join(check.observed for check in entry.objections or entry.checks)
        is_meant = self.question.subject and not any(not self.question.missing_from(one.text) for one in entries[1:])
        found = observation(
            f"{verdict}: {observed}. {entry.where} says: {entry.text}",
            "live checks",
            None if is_meant else "another entry may be meant",
        )
        found = replace(found, about=tuple(check.about for check in entry.objections or entry.checks))
        return [accounting_for(found, self.question, self.question.missing_from(entry.text))]

    def _state_of_things(self) -> list[Evidence]:
        found = [background(self._vitals(), "vitals")]
        with suppress(UnreadableError, UnobservableError):
            found += [background(one.text, one.where) for one in self._repository(())]
        return found

    def _symptoms(self, leads: Sequence[Evidence]) -> list[Evidence]:
        """Whatever the notes and messages about the failure name, and is not so."""
        objections = [check for one in leads for check in one.objections]
        ports = {int(port) for one in leads if one.source is not Source.DOCS for port in _PORT.findall(one.text)}
        closed = sorted(ports - self._listeners().keys()) if ports else []
        causes = [check.observed for check in objections if not check.about.startswith("port") or check.moved_to]
        causes += [f"nothing is listening on {port}" for port in closed]
        return [observation(f"{cause}.", "live checks", "it is one possible cause") for cause in dict.fromkeys(causes)]

    def _platform(self, _leads: Sequence[Evidence]) -> list[Evidence]:
        name = self.caller.chat and self.caller.chat.platform
        return [background(f"This chat is on {name}.", "platform")] if name else []

    def _program(self, name: str) -> Executable | None:
        is_scoped_package = name.startswith("@") or "/" in name
        return None if is_scoped_package else next(iter(_known(self.machine.program(name)).executables), None)

    def _listeners(self) -> dict[int, Listener]:
        return {one.port: one for one in _known(self.machine.listeners()).all if not one.udp}

    def _vitals(self) -> str:
        seen = vitals.vitals(self.caller.cwd or Path.home())
        troubles = {
            "the disk is nearly full": seen.disk_free < _LOW_SHARE * seen.disk_total,
            "memory is low": seen.memory_free < _LOW_SHARE * seen.memory_total,
            "the load is high": seen.load > _HIGH_LOAD_PER_CORE * seen.cores,
        }
        present = " and ".join(trouble for trouble, applies in troubles.items() if applies)
        return (
            f"{f'The machine is under strain: {present}.' if present else 'The machine looks healthy.'} "
            f"Disk: {seen.disk_free / 2**30:.1f} of {seen.disk_total / 2**30:.0f} GiB free. "
            f"Memory: {seen.memory_free / 2**30:.1f} of {seen.memory_total / 2**30:.0f} GiB free. "
            f"Load: {seen.load:.1f} on {seen.cores} cores."
        )


def _state(port: int, listeners: dict[int, Listener]) -> str:
    if port not in listeners:
        return f"Nothing is listening on port {port}."
    return f"{listeners[port].process or 'A process'} is listening on port {port}."


def _is_port(word: str) -> bool:
    return word.isascii() and word.isdigit() and 1 < len(word) < 6 and int(word) < 65_536


def _known(seen: _Seen | Unknown) -> _Seen:
    if isinstance(seen, Unknown):
        raise UnobservableError(seen.reason)
    return seen
