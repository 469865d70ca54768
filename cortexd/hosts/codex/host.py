"""Codex as a `Host`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from cortexd.core.freshness import Disk
from cortexd.core.steps import DoctorCheck, Plan, warned
from cortexd.errors import BadInputError
from cortexd.hosts.agents import TITLES, Agent
from cortexd.hosts.formats import Loading
from cortexd.hosts.hook_settings import HookSettings, SettingsFile
from cortexd.hosts.markdown_memory import MarkdownMemory
from cortexd.hosts.protocol import MemoryLayout
from cortexd.hosts.skill_catalog import skills_in
from cortexd.probes.catalogs import settings_file
from cortexd.probes.deadline import Probe
from cortexd.probes.observations import Catalog

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_PROJECT_BYTES = 32_768
_MEMORY_FILES = ("memory_summary.md", "MEMORY.md")
_APPROVE = "In Codex, run /hooks and approve cortexd's three hooks. Until then, it skips them without a word."


@dataclass(frozen=True, slots=True)
class Codex:
    home: Path
    agent = Agent.CODEX
    option = f" --agent {agent}"

    def memory(self, cwd: Path | None) -> "CodexMemory":
        return CodexMemory(self)

    def loading(self, cwd: Path) -> Loading:
        limit = next(filter(str.isdecimal, self._setting("project_doc_max_bytes")), _PROJECT_BYTES)
        return Loading(
            TITLES[self.agent],
            own=tuple(self.home / name for name in _NAMES),
            names=(*_NAMES, *self._setting("project_doc_fallback_filenames")),
            one_for_each_folder=True,
            max_bytes=int(limit),
            loads_subfolders=False,
        )

    def projects(self) -> list[Path]:
        """The folders that Codex has asked the user whether to trust."""
        listed = self._settings.servers.values().get("projects")
        return [Path(name) for name in listed if name.startswith("/")][::-1] if isinstance(listed, dict) else []

    def is_installed(self) -> bool:
        return self._settings.is_installed()

    def plan_install(self, plan: Plan, program: Sequence[str], socket: Path) -> None:
        if self._settings.plan_install(plan, program, socket) or not self._has_approvals():
            plan.left_to_do.append(_APPROVE)

    def plan_removal(self, plan: Plan) -> None:
        self._settings.plan_removal(plan)

    def checks(self, program: Sequence[str], socket: Path) -> Iterator[DoctorCheck]:
        yield from self._settings.checks(program, socket)
        yield from self.quick_checks()

    def quick_checks(self) -> Iterator[DoctorCheck]:
        yield from self._settings.quick_checks()
        if self.is_installed() and not self._has_approvals():
            yield warned(self.agent, "its hooks have not been approved", _APPROVE)

    @property
    def _settings(self) -> HookSettings:
        hooks, config = SettingsFile(self.home / "hooks.json"), SettingsFile(self.home / "config.toml")
        return HookSettings(self.agent, hooks, config, "mcp_servers")

    def _setting(self, key: str) -> tuple[str, ...]:
        config = settings_file(self.home / "config.toml")
        found = config.find(key) if isinstance(config, Catalog) else None
        return found.values if found else ()

    def _has_approvals(self) -> bool:
        """Whether any hook of that file has one. Only a hook that runs shows that it is still valid."""
        config, prefix = settings_file(self.home / "config.toml"), f"hooks.state.{self._settings.hooks.path}:"
        return isinstance(config, Catalog) and any(thing.key.startswith(prefix) for thing in config.things)


@dataclass(frozen=True, slots=True)
class CodexMemory:
    host: Codex
    project = None
    is_read_only = True
    format = MarkdownMemory(_MEMORY_FILES)

    @property
    def path(self) -> Path:
        return self.host.home / "memories"

    @property
    def key(self) -> Path:
        return self.path

    def layout(self, disk: Disk) -> MemoryLayout:
        return MemoryLayout(_MEMORY_FILES, {}, _MEMORY_FILES)

    def reference_folders(self) -> list[Path]:
        return [self.path]

    def other_checkouts(self) -> list[Path]:
        return []

    def catalogs(self) -> Mapping[str, tuple[Path, Probe]]:
        skills, config = self.host.home / "skills", self.host.home / "config.toml"
        return {
            "skills": (skills, Probe(skills_in, (skills, Path.home() / ".agents/skills"))),
            "config": (config, Probe(settings_file, (config,))),
        }

    def lock(self, path: Path) -> AbstractContextManager[None]:
        raise BadInputError(
            "Codex generates its memory, so cortexd does not change it; tell Codex, or `confirm` the entry"
        )
