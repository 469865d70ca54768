"""What a session starts with, kept ready for each project and each Hermes home."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from cortexd.context import DEFAULT_SOUL, SOUL_NAME, AgentsMode, Context, Project, Screen, Soul, discover, load_soul
from cortexd.engine.context.announcer import Announcer
from cortexd.engine.feature import Call, Shared
from cortexd.engine.health import Concern
from cortexd.engine.precomputed import Precomputed
from cortexd.engine.revisions import Revision
from cortexd.system.disk import Disk
from cortexd.system.files import create_exclusively


@dataclass(frozen=True, slots=True)
class Question:
    """What a request asked for. None follows the config, through reloads."""

    directory: Path
    agents_md: AgentsMode | None = None
    max_chars: int | None = None


class Starts:
    def __init__(self, shared: Shared, announcer: Announcer) -> None:
        self._shared, self._announcer = shared, announcer
        self._contexts = Precomputed(self._discover, self._announce_context, shared.rewatch)
        self._souls = Precomputed(self._load_soul, self._announce_soul, shared.rewatch)

    def both(self, question: Question, call: Call) -> tuple[Context, Soul]:
        return self._contexts.get(question, call.revision), self._soul(call, question.max_chars)

    def project(self, question: Question, revision: Revision, disk: Disk) -> Project:
        settings = revision.config.context
        agents_md, max_chars = question.agents_md or settings.agents_md, question.max_chars or settings.max_chars
        settings = replace(settings, agents_md=agents_md, max_chars=max_chars)
        return Project(question.directory, disk, self._screen(revision, disk), settings, Path.home())

    def directories(self) -> list[Path]:
        return list(dict.fromkeys(question.directory for question in self._contexts.asked()))

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        listed = [Path(project).expanduser() for project in call.revision.config.projects]
        self._contexts.refresh(call.revision, changed, pinned={Question(path) for path in listed})
        self._souls.refresh(call.revision, changed, pinned={Question(call.home)})
        missing = {str(path) for path in listed if not os.path.isdir(path)}  # noqa: PTH112 - the method can raise.
        self._shared.health.clear_all_but(Concern.PROJECT_MISSING, missing)
        for path in missing:
            self._shared.health.report(Concern.PROJECT_MISSING, f"the project {path} is not a directory", path)

    def watched(self) -> list[Disk]:
        return [*self._souls.disks(), *self._contexts.disks()]

    def _soul(self, call: Call, max_chars: int | None) -> Soul:
        question = Question(call.home, max_chars=max_chars)
        soul = self._souls.get(question, call.revision)
        if not soul.missing:
            return soul
        # Someone else may have just made it, and a read-only home simply has none.
        with suppress(OSError):
            create_exclusively(path := call.home / SOUL_NAME, DEFAULT_SOUL.encode())
            self._shared.journal.record("soul_created", f"{path} was missing, so the default was written", path=path)
        return self._souls.get(question, call.revision)

    def _discover(self, question: Question, revision: Revision, disk: Disk) -> Context:
        return discover(self.project(question, revision, disk))

    def _load_soul(self, question: Question, revision: Revision, disk: Disk) -> Soul:
        max_chars = question.max_chars or revision.config.context.max_chars
        return load_soul(question.directory, disk, self._screen(revision, disk), max_chars)

    def _screen(self, revision: Revision, disk: Disk) -> Screen:
        return partial(self._shared.verdicts.scan, revision=revision, dependencies=disk.dependencies)

    def _announce_context(self, _: Question, before: Context | None, after: Context) -> None:
        self._announcer.compare(before.files if before else None, after.files)

    def _announce_soul(self, _: Question, before: Soul | None, after: Soul) -> None:
        self._announcer.compare(before.files if before else None, after.files)
