"""A Hermes profile as a `Host`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from cortexd.core.freshness import Disk
from cortexd.core.steps import DoctorCheck, Plan
from cortexd.errors import BadInputError, UnreadableError
from cortexd.hosts.agents import Agent
from cortexd.hosts.hermes import catalogs
from cortexd.hosts.hermes.config import read_hermes_config
from cortexd.hosts.hermes.history import History
from cortexd.hosts.hermes.home import CONFIG_NAME, ENV_NAME, JOBS_NAME, memories_folder, profile_option, skills_folder
from cortexd.hosts.hermes.memories import hermes_lock
from cortexd.hosts.hermes.memory_format import LOADED_FILES, HermesFormat
from cortexd.hosts.protocol import MemoryLayout
from cortexd.probes.catalogs import settings_file
from cortexd.probes.deadline import Probe


@dataclass(frozen=True, slots=True)
class Hermes:
    """The installer and the checks are imported when they are used, since the daemon needs neither."""

    home: Path
    agent = Agent.HERMES

    @property
    def option(self) -> str:
        return profile_option(self.home)

    def memory(self, cwd: Path | None) -> "HermesMemory":
        return HermesMemory(self)

    def loading(self, cwd: Path) -> None:
        return None

    def projects(self) -> list[Path]:
        try:
            return History(self.home).directories()
        except UnreadableError:
            return []

    def is_installed(self) -> bool:
        from cortexd.hosts.hermes.installer import Profile

        return Profile(self.home).has_plugin()

    def plan_install(self, plan: Plan, program: Sequence[str], socket: Path) -> None:
        from cortexd.hosts.hermes.installer import RIVAL_NAME, Profile

        if not self.home.is_dir():
            plan.left_to_do.append(f"Hermes is not set up in {self.home}. When it is, run `cortexd install` again.")
            return
        changes = list(Profile(self.home).install(socket))
        plan.steps += changes
        if Profile(self.home).enables(RIVAL_NAME):
            disable = f"hermes{self.option} plugins disable {RIVAL_NAME}"
            plan.left_to_do.append(f"Run `{disable}`. cortexd takes over its config and its command.")
        if changes:
            plan.left_to_do.append(self._restart)

    def plan_removal(self, plan: Plan) -> None:
        from cortexd.hosts.hermes.installer import Profile

        changes = list(Profile(self.home).remove_plugin())
        try:
            changes[:0] = Profile(self.home).disable()
        except BadInputError as error:  # Hermes ignores the name of a missing plugin.
            if changes:
                plan.left_to_do.append(str(error))
        plan.steps += changes
        if changes:
            plan.left_to_do.append(self._restart)

    def checks(self, program: Sequence[str], socket: Path) -> Iterator[DoctorCheck]:
        from cortexd.hosts.hermes.checks import check_hermes
        from cortexd.hosts.hermes.installer import Profile

        return check_hermes(Profile(self.home), socket)

    def quick_checks(self) -> Iterator[DoctorCheck]:
        from cortexd.hosts.hermes.checks import check_plugin
        from cortexd.hosts.hermes.installer import Profile

        return check_plugin(Profile(self.home), None)

    @property
    def _restart(self) -> str:
        return f"Restart Hermes: `hermes{self.option} gateway restart`, and any open terminal session."


@dataclass(frozen=True, slots=True)
class HermesMemory:
    host: Hermes
    project = None
    is_read_only = False
    format = HermesFormat()

    @property
    def key(self) -> Path:
        return self.host.home

    @property
    def path(self) -> Path:
        return memories_folder(self.key)

    def layout(self, disk: Disk) -> MemoryLayout:
        for name in (CONFIG_NAME, ENV_NAME):
            disk.depend_on(self.key / name)
        config = read_hermes_config(self.key)
        limits = {file.value: limit for file, limit in config.memory_limits.items()}
        return MemoryLayout(LOADED_FILES, limits, config.memories, config.sandboxed)

    def reference_folders(self) -> list[Path]:
        return [self.key, self.path, self.key / "scripts"]

    def other_checkouts(self) -> list[Path]:
        return []

    def catalogs(self) -> Mapping[str, tuple[Path, Probe]]:
        home = self.key
        return {
            "skills": (skills_folder(home), Probe(catalogs.skills, (home,))),
            "jobs": (home / JOBS_NAME, Probe(catalogs.jobs, (home,))),
            "config": (home / CONFIG_NAME, Probe(catalogs.config, (home,))),
            "env": (home / ENV_NAME, Probe(settings_file, (home / ENV_NAME,))),
            "profiles": (home / "profiles", Probe(catalogs.profiles, (home,))),
        }

    def lock(self, path: Path) -> AbstractContextManager[None]:
        return hermes_lock(path)
