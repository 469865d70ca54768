"""The real world behind a chain: files, probes, history and memory, as far as the caller may see them."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TypeVar

from cortexd.engine.feature import Call
from cortexd.engine.memory import MemoryFeature
from cortexd.engine.resolve.caller import Caller
from cortexd.engine.resolve.docs import docs
from cortexd.engine.resolve.history import said
from cortexd.engine.resolve.notes import notes
from cortexd.engine.wiki import WikiFeature
from cortexd.errors import MissingError, UnreadableError
from cortexd.memory.claims import BranchClaim, Check, Claim, Mention, PortClaim, RemoteClaim, SettingClaim, Status
from cortexd.memory.observations import Unknown
from cortexd.memory.programs import known_program
from cortexd.memory.settings import all_settings
from cortexd.memory.versions import satisfies
from cortexd.resolve import Source
from cortexd.resolve.passages import Passage
from cortexd.resolve.question import Question
from cortexd.resolve.world import File, Listener, LiveCheck, Program, Repository, Setting, UnobservableError, Vitals
from cortexd.system import library, vitals
from cortexd.system.git import git
from cortexd.system.library import Library
from cortexd.system.probes import Machine
from cortexd.text.secrets import MASK, mask

_Seen = TypeVar("_Seen")

_SECONDS = 8
"""No look starts later than this, and each has a limit of its own."""
_SETTINGS_SUFFIXES = (".toml", ".yaml", ".yml", ".json", ".ini", ".cfg", ".conf", ".properties")
_SETTINGS_FOLDERS = ("config", "configs", "conf", "etc", "settings")
_MOST_SETTINGS_FILES = 20
_LARGEST_SETTINGS_FILE = 32_000
_MOST_SETTINGS = 500
_SANDBOXED = "the agent's terminal is not on this machine"


class Evidence:
    """Implements `World`, for one request."""

    def __init__(self, caller: Caller, call: Call, memory: MemoryFeature, wiki: WikiFeature) -> None:
        self._caller, self._call, self._memory, self._wiki = caller, call, memory, wiki
        self._machine = Machine(caller.search_path, caller.project.root if caller.project else None)
        self._deadline = time.monotonic() + _SECONDS

    def passages(self, source: Source, question: Question) -> Sequence[Passage]:
        with self._looking(barred=False):
            if source is Source.MEMORY:
                return notes(question, self._caller, self._memory.records(self._call))
            if source is Source.SESSION:
                return said(question, self._caller)
            return docs(question, self._caller, self._call, self._wiki)

    def check(self, note: str) -> Sequence[LiveCheck]:
        with self._probing():
            found = []
            for mention, check in self._machine.check_text(note):
                if isinstance(mention.claim, PortClaim) and check.status is Status.CONTRADICTED:
                    check = self._followed_ports.get(mention, check)
                if check.status is not Status.UNCHECKED and self._may_show(mention.claim):
                    holds = check.status is Status.CONFIRMED
                    found.append(LiveCheck(note[slice(*mention.span)], holds, check.observed, check.correction))
            return found

    def program(self, name: str) -> Program:
        with self._probing():
            is_known = known_program(name) is not None
            if name.startswith("@") or "/" in name:  # A scoped package, which no command is named after.
                return Program(name, None)
            found = next(iter(_known(self._machine.program(name)).executables), None)
            return Program(name, found.path, found.version, is_known) if found else Program(name, None, None, is_known)

    def meets(self, program: Program, version: str) -> bool:
        return satisfies(program.version or "", version, program.name.lower())

    def package_version(self, name: str) -> str | None:
        with self._reading():
            return self._caller.project.package_version(name) if self._caller.project else None

    def listeners(self) -> Sequence[Listener]:
        project = self._caller.project
        with self._probing():
            return [
                Listener(one.port, one.process, one.command, bool(project and one.cwd and project.holds(Path(one.cwd))))
                for one in _known(self._machine.listeners()).all
                if not one.udp
            ]

    def may_be(self, listener: Listener, service: str) -> bool:
        with self._probing():
            return self._machine.check(PortClaim(listener.port, service=service)).status is Status.CONFIRMED

    def is_running(self, name: str) -> bool:
        with self._probing():
            return vitals.is_running(name)

    def file(self, name: str) -> File | None:
        with self._reading(name):
            path = self._located(name)
            project = self._caller.project
            where = project.label(path) if project else name
            if os.path.isdir(path):  # noqa: PTH112 - the method can raise.
                library.refuse_secret(path)
                return File(where, self._caller.clean(library.listing(path)))
            try:
                text = library.read_unless_secret(path)
            except MissingError:
                return None
            return File(
                where, self._caller.clean(text), _settings_in(text, where) if path.suffix in _SETTINGS_SUFFIXES else ()
            )

    def settings(self) -> Sequence[Setting]:
        with self._reading():
            project, found = self._project(), list[Setting]()
            for path in islice(filter(self._holds_settings, project.files), _MOST_SETTINGS_FILES):
                with suppress(UnreadableError):
                    found += _settings_in(project.read(path), project.label(path))
            return found

    def repository(self) -> Repository:
        with self._reading():
            root = self._project().root
            if not os.path.lexists(root / ".git"):
                raise UnobservableError("the project is not a git repository")
            found = _known(self._machine.repository(str(root)))
            commit = git(root, "log", "-1", "--format=%h %s (%cs)", timeout=2)
            status = git(root, "status", "--porcelain", timeout=2)
            changed = (
                None if status is None else tuple(self._caller.clean(line[3:]) for line in status.splitlines()[:20])
            )
            remotes = tuple(f"{name} {url}" for name, url in found.remotes)
            return Repository(found.branch, remotes, commit and self._caller.clean(commit.strip()), changed)

    def vitals(self) -> Vitals:
        with self._probing():
            return vitals.vitals(self._caller.cwd or Path.home())

    def platform(self) -> str | None:
        return self._caller.chat.platform if self._caller.chat else None

    @cached_property
    def _followed_ports(self) -> dict[Mention, Check]:
        """Only the ledger knows which server had a port, and so where that server has gone."""
        return dict(pair for entry in self._memory.survey(self._call).assessments for pair in entry.checks)

    def _probing(self) -> AbstractContextManager[None]:
        return self._looking(barred=self._caller.is_sandboxed)

    def _reading(self, name: str = "") -> AbstractContextManager[None]:
        return self._looking(name, barred=not self._caller.may_read_files)

    @contextmanager
    def _looking(self, name: str = "", *, barred: bool) -> Iterator[None]:
        if barred:
            raise UnobservableError(_SANDBOXED)
        if time.monotonic() > self._deadline:
            raise UnobservableError("the time for looking ran out")
        try:
            yield
        except (UnreadableError, OSError, ValueError) as error:
            raise UnobservableError(f"{name}: {error}" if name else str(error)) from error

    def _project(self) -> Library:
        if self._caller.project is None:
            raise UnobservableError("there is no project here; give its folder as cwd")
        return self._caller.project

    def _located(self, name: str) -> Path:
        """As written; or, for a bare name that is not there, the project's one file of that name."""
        cwd, project = self._caller.cwd, self._caller.project
        path = self._project().root if name == "." else _expanded(name)
        if not path.is_absolute():
            path = Path(os.path.realpath(cwd)) / path if cwd else self._project().root / path
            if project and not os.path.lexists(path) and ".." not in name:
                named = [file for file in project.files if _is_called(file, name)]
                if len(named) > 1 and len(named[0].parts) == len(named[1].parts):
                    raise UnobservableError(f"{len(named)} files are called {name}; give its path")
                path = named[0] if named else path
        if self._caller.chat:
            self._project().admit(path)
        return path

    def _may_show(self, claim: Claim) -> bool:
        """Checking these claims reads a file, and what was observed quotes it."""
        if self._caller.chat is None or not isinstance(claim, SettingClaim | BranchClaim | RemoteClaim):
            return True
        return self._caller.project is not None and self._caller.project.holds(_expanded(claim.path))

    def _holds_settings(self, path: Path) -> bool:
        folder = path.parent
        is_near = folder in (self._project().root, self._caller.cwd) or folder.name in _SETTINGS_FOLDERS
        is_sample = any(word in path.name for word in ("lock", "example", "sample", "template"))
        return is_near and path.suffix in _SETTINGS_SUFFIXES and not is_sample


def _known(seen: _Seen | Unknown) -> _Seen:
    if isinstance(seen, Unknown):
        raise UnobservableError(seen.reason)
    return seen


def _expanded(name: str) -> Path:
    return Path.home() / name[2:] if name.startswith("~/") else Path(name)


def _is_called(file: Path, name: str) -> bool:
    return str(file).lower().endswith(f"/{name.lower()}") or (name.isupper() and file.stem == name)


def _settings_in(text: str, where: str) -> tuple[Setting, ...]:
    """A value is masked by its key as well, since a short password looks like any other word."""
    found = all_settings(text, where) if len(text) <= _LARGEST_SETTINGS_FILE else []
    return tuple(
        Setting(where, key, MASK if MASK in mask(f"{key[-1]} = anything") else mask(value))
        for key, value in islice((pair for pair in found if pair[0]), _MOST_SETTINGS)
    )
