"""Claude Code as a `Host`."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cortexd.core.files import folder_lock, read_text
from cortexd.core.folders import repository_top
from cortexd.core.freshness import Disk, Stamp, stamp
from cortexd.core.steps import DoctorCheck, Plan, failed
from cortexd.errors import BadInputError, UnreadableError
from cortexd.hosts.agents import HOME_VARIABLES, TITLES, Agent, home_of
from cortexd.hosts.formats import ARCHIVE, Loading
from cortexd.hosts.hook_settings import HookSettings, SettingsFile
from cortexd.hosts.markdown_memory import MarkdownMemory
from cortexd.hosts.protocol import MemoryLayout
from cortexd.hosts.skill_catalog import skills_in
from cortexd.probes.catalogs import settings_file
from cortexd.probes.deadline import Probe

INDEX = "MEMORY.md"
MAX_TOPICS = 400
_INDEX_LINES, _INDEX_BYTES = 200, 25_000
_MAX_WORKTREES = 32
_IMPORT_DEPTH = 4
_LONGEST_FOLDER_NAME = 200


@dataclass(frozen=True, slots=True)
class ClaudeCode:
    home: Path
    agent = Agent.CLAUDE_CODE
    option = f" --agent {agent}"

    def memory(self, cwd: Path | None) -> "ClaudeMemory":
        if cwd is None:
            raise BadInputError("Claude Code has a memory for each project; give one as cwd")
        real = Path(os.path.realpath(cwd))
        project = repository_top(real) or real
        # Claude Code does not let a repository's shared settings move it.
        files = (project / ".claude/settings.local.json", self.home / "settings.json")
        moved = (SettingsFile(path).values().get("autoMemoryDirectory") for path in files)
        chosen = next((one for one in moved if isinstance(one, str) and one.startswith(("/", "~/"))), None)
        main = _main_checkout(project)
        return ClaudeMemory(Path(chosen).expanduser() if chosen else self._project_folder(main) / "memory", self, main)

    def loading(self, cwd: Path) -> Loading:
        project = repository_top(cwd) or cwd
        files = (self.home / "settings.json", *(project / f".claude/settings{one}.json" for one in ("", ".local")))
        lists = (SettingsFile(path).values().get("claudeMdExcludes") for path in files)
        return Loading(
            TITLES[self.agent],
            own=(self.home / "CLAUDE.md",),
            names=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
            other_names=("AGENTS.md", ".claude/AGENTS.md"),
            above_the_project=True,
            own_rules=self.home / "rules",
            import_depth=_IMPORT_DEPTH,
            excluded=tuple(str(glob) for listed in lists if isinstance(listed, list) for glob in listed),
        )

    def projects(self) -> list[Path]:
        listed = self._settings.servers.values().get("projects")
        folders = [Path(name) for name in listed if name.startswith("/")] if isinstance(listed, dict) else []

        def last_used(folder: Path) -> int:
            found = stamp(self._project_folder(folder))
            return found.mtime_ns if isinstance(found, Stamp) else 0

        return sorted(folders, key=last_used, reverse=True)

    def is_installed(self) -> bool:
        return self._settings.is_installed()

    def plan_install(self, plan: Plan, program: Sequence[str], socket: Path) -> None:
        self._settings.plan_install(plan, program, socket)

    def plan_removal(self, plan: Plan) -> None:
        self._settings.plan_removal(plan)

    def checks(self, program: Sequence[str], socket: Path) -> Iterator[DoctorCheck]:
        yield from self._settings.checks(program, socket)
        yield from self.quick_checks()

    def quick_checks(self) -> Iterator[DoctorCheck]:
        yield from self._settings.quick_checks()
        if self._settings.hooks.values().get("disableAllHooks"):
            yield failed(
                self.agent, "all hooks are turned off", f"Remove disableAllHooks from {self.home}/settings.json."
            )

    @property
    def _settings(self) -> HookSettings:
        is_moved = bool(os.environ.get(HOME_VARIABLES[self.agent])) or self.home != home_of(self.agent)
        state = (self.home if is_moved else Path.home()) / ".claude.json"
        return HookSettings(self.agent, SettingsFile(self.home / "settings.json"), SettingsFile(state), "mcpServers")

    def _project_folder(self, project: Path) -> Path:
        """Claude Code counts in UTF-16, and ends a long name with a hash of its own."""
        name = re.sub(r"[^A-Za-z0-9]", lambda found: "--" if ord(found[0]) > 0xFFFF else "-", str(project))
        projects = self.home / "projects"
        shortened = projects.glob(f"{name[:_LONGEST_FOLDER_NAME]}-*") if len(name) > _LONGEST_FOLDER_NAME else ()
        return min(shortened, default=projects / name[:_LONGEST_FOLDER_NAME])


@dataclass(frozen=True, slots=True)
class ClaudeMemory:
    path: Path
    host: ClaudeCode
    project: Path
    is_read_only = False
    format = MarkdownMemory((INDEX,), _INDEX_LINES)

    @property
    def key(self) -> Path:
        return self.path

    def layout(self, disk: Disk) -> MemoryLayout:
        names = []
        with suppress(UnreadableError):
            names = sorted(name for name, _ in disk.entries(self.path) if name.endswith(".md"))
        files = (INDEX, *[name for name in names if name not in (INDEX, ARCHIVE)][:MAX_TOPICS])
        return MemoryLayout(files, {INDEX: _INDEX_BYTES}, files)

    def reference_folders(self) -> list[Path]:
        return [self.project, self.path]

    def other_checkouts(self) -> list[Path]:
        found = []
        for pointer in islice(self.project.glob(".git/worktrees/*/gitdir"), _MAX_WORKTREES):
            with suppress(UnreadableError):
                found.append((pointer.parent / read_text(pointer, 4_096).text.strip()).parent)
        return found

    def catalogs(self) -> Mapping[str, tuple[Path, Probe]]:
        skills, settings = self.host.home / "skills", self.host.home / "settings.json"
        return {
            "skills": (skills, Probe(skills_in, (skills, self.project / ".claude/skills"))),
            "config": (settings, Probe(settings_file, (settings,))),
        }

    def lock(self, path: Path) -> AbstractContextManager[None]:
        """Claude Code takes none, so this only keeps two cortexd commands apart.

        Only the archive is locked. It is changed while another file is held, and those are checked by their text.
        """
        return folder_lock(self.path) if path.name == ARCHIVE else nullcontext()


def _main_checkout(top: Path) -> Path:
    """All worktrees of a repository share one memory."""
    with suppress(UnreadableError):
        if found := re.match(r"gitdir: (.+)/\.git/worktrees/[^/\n]+$", read_text(top / ".git", 4_096).text):
            return Path(os.path.realpath(top / found[1]))
    return top
