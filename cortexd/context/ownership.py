"""Which project a path belongs to, and which folders hold someone else's instructions.

A session may work in the project where it started, in any git repository, and in any folder that the config lists. The
home folder is never a project, even when it is a repository of dotfiles.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from cortexd.context.files import SkipCause
from cortexd.context.kinds import ContextKind, candidates
from cortexd.context.project import Project
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.home import OWN_FOLDERS, default_home_of, standard_home

_DEPENDENCIES = "it is among dependencies, whose instructions are for their maintainers"
_DOWNLOADS = "it is among downloads, which anyone may have written"
_OTHER_PROGRAM = "it is in another program's own folder"
_HERMES = "it is part of Hermes itself"
_NO_PROJECT = "it is not in a git repository; to load it, add its folder to projects in cortexd's config"

# The rest of ~/.config is the user's own work, which is often kept in git.
_AGENTS_IN_CONFIG = frozenset({"agents", "amp", "claude", "code", "crush", "cursor", "goose", "opencode", "zed"})
_PROGRAMS_IN_HOME = ("Library", "snap", "go/pkg")
_PROGRAMS_ELSEWHERE = (
    *("/usr/lib", "/usr/share", "/usr/local/lib", "/usr/local/share"),
    *("/usr/local/Homebrew", "/opt/homebrew", "/home/linuxbrew"),
)
_DOWNLOADS_SETTING = re.compile(r'^XDG_DOWNLOAD_DIR="\$HOME/([^"\n]+)"', re.MULTILINE)


@dataclass(frozen=True)
class Ownership:
    start: Project
    listed: Collection[Path] = ()
    hermes_home: Path | None = None
    install_tree: Path | None = None
    is_confined: bool = False
    """The agent's tools cannot read this machine's files, so it gets nothing from outside its working directory."""

    def folders_down_to(self, path: Path) -> list[Path]:
        """The folders from the outermost project around `path` down to it, except those that are not the user's own."""
        own = self.own_folder
        if self.is_confined and not path.is_relative_to(own or self.start.cwd):
            return []
        found: list[Path] = []
        excluded = None
        for folder in takewhile(self.start.files.is_directory, (*reversed(path.parents), path)):
            if self._is_home_or_above(folder) or (own and path.is_relative_to(own) and folder in own.parents):
                continue
            if folder == own or (folder in self.listed and folder not in self._downloads):
                excluded = None
            elif not self.start.cwd.is_relative_to(folder) or not found:
                excluded = excluded or self._why_excluded(folder, is_in_project=bool(found))
            if not excluded and (found or self.is_root(folder)):
                found.append(folder)
            elif folder.is_relative_to(self.start.cwd):
                self._explain(folder, excluded)
        return found

    def is_root(self, folder: Path) -> bool:
        if folder == self.own_folder or folder in self.listed:
            return True
        return not self._is_hermes_home(folder) and self.start.files.exists(folder / ".git")

    def project_at(self, outermost: Path) -> Project:
        return self.start if outermost == self.own_folder else self.start.other_project(outermost)

    @cached_property
    def own_folder(self) -> Path | None:
        """The project in which the session started, if it started in one."""
        return next((one for one in (self.start.root, self.start.cwd) if not self._is_home_or_above(one)), None)

    def _is_home_or_above(self, folder: Path) -> bool:
        return self.start.user_home.is_relative_to(folder)

    def _why_excluded(self, folder: Path, is_in_project: bool) -> str | None:
        if folder == self.install_tree or (self._is_hermes_home(folder.parent) and folder.name in OWN_FOLDERS):
            return _HERMES
        if self.start.holds_dependencies(folder) and (is_in_project or not self.is_root(folder)):
            return _DEPENDENCIES
        if is_in_project:
            return None
        if folder in self._downloads:
            return _DOWNLOADS
        return _OTHER_PROGRAM if self._belongs_to_a_program(folder) else None

    def _belongs_to_a_program(self, folder: Path) -> bool:
        home, name = self.start.user_home, folder.name.lower()
        if folder.parent == home and name.startswith("."):
            return name != ".config" and "dotfiles" not in name and not self._is_hermes_home(folder)
        if folder.parent == home / ".config":
            return name in _AGENTS_IN_CONFIG
        return any(folder == home / one for one in (*_PROGRAMS_IN_HOME, *_PROGRAMS_ELSEWHERE))

    def _is_hermes_home(self, folder: Path) -> bool:
        """Such a folder is not excluded, since the agent keeps its own projects below it."""
        return default_home_of(folder) in self._hermes_homes

    @cached_property
    def _hermes_homes(self) -> set[Path]:
        homes = filter(None, (standard_home(self.start.user_home), self.hermes_home))
        return {default_home_of(self.start.files.resolve(home)) for home in homes}

    @cached_property
    def _downloads(self) -> set[Path]:
        """A Linux desktop names the folder in the user's language."""
        home, names = self.start.user_home, ["Downloads", "downloads"]
        with suppress(UnreadableError):
            names += _DOWNLOADS_SETTING.findall(self.start.files.read(home / ".config/user-dirs.dirs").text)
        return {self.start.files.resolve(home / name) for name in names}

    def _explain(self, folder: Path, excluded: str | None) -> None:
        """Record why the folder's files are skipped. Only the user's own are `REFUSED`, which the chat shows."""
        excluded = excluded or (_HERMES if self._is_hermes_home(folder) else None)
        for path in (path for kind in ContextKind for path in candidates(self.start, folder, kind)):
            self.start.skip(path, SkipCause.OUT_OF_BOUNDS if excluded else SkipCause.REFUSED, excluded or _NO_PROJECT)
