"""Which project a path belongs to, and which folders hold someone else's instructions.

A session may work in the project where it started, in any git repository, and in any folder that the config lists. The
home folder is never a project, even when it is a repository of dotfiles.

Some folders are certainly someone else's, and the agent hears nothing of their files. Others only may be, such as those
that git ignores. Their files load if git shows that the user works there, and otherwise the agent gets their paths.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from cortexd.context.files import SkipCause
from cortexd.context.kinds import RULES, ContextKind, candidates
from cortexd.context.project import Project
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.home import OWN_FOLDERS, default_home_of, standard_home
from cortexd.text.paths import VENDORED_FOLDERS


class _Exclusion(StrEnum):
    DEPENDENCIES = "it is among dependencies, whose instructions are for their maintainers"
    DOWNLOADS = "it is among downloads, which anyone may have written"
    OTHER_PROGRAM = "it is in another program's own folder"
    HERMES = "it is part of Hermes itself"
    IGNORED = "git ignores its folder, so it may be a dependency's"
    VENDORED = "its folder's name suggests a copy of someone else's code"
    HIDDEN = "it is in a hidden folder, so it may be another program's"


_DOUBTFUL = (_Exclusion.IGNORED, _Exclusion.VENDORED, _Exclusion.HIDDEN)
_TO_LOAD = "to load it, add its folder to projects in cortexd's config"
_NO_PROJECT = "it is not in a git repository"

_AGENTS = frozenset({"agents", "amp", "claude", "code", "crush", "cursor", "goose", "opencode", "zed"})
"""Their folders are in ~/.config or hidden in the home. The rest of ~/.config is the user's own work."""
_HIDDEN_PROGRAMS = _AGENTS | {
    *("aider", "cline", "codeium", "codex", "continue", "copilot", "factory", "gemini", "kiro", "openclaw", "qwen"),
    *("roo", "windsurf", "vscode", "vscode-server", "cache", "cargo", "gradle", "m2", "npm", "rustup", "trash"),
}
_PROGRAMS_IN_HOME = ("Library", "snap", "go/pkg")
_PROGRAMS_ELSEWHERE = (
    *("/usr/lib", "/usr/share", "/usr/local/lib", "/usr/local/share"),
    *("/usr/local/Homebrew", "/opt/homebrew", "/home/linuxbrew"),
)
_COMMIT_IN_REFLOG = re.compile(r"^[^\t\n]*\tcommit\b", re.MULTILINE)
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
        if self.is_confined and not path.is_relative_to(self.own_folder or self.start.cwd):
            return []
        found: list[Path] = []
        for folder, excluded in self._exclusions(path):
            is_own_vendor = excluded is _Exclusion.VENDORED and folder.parent in found and self._has_own_file(folder)
            if is_own_vendor or (not excluded and (found or self.is_root(folder))):
                found.append(folder)
            elif folder.is_relative_to(self.start.cwd) or excluded in _DOUBTFUL:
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

    def _exclusions(self, path: Path, *, follow_worktrees: bool = True) -> Iterator[tuple[Path, _Exclusion | None]]:
        """Each folder down to `path`, with the reason why it is not the user's own. Folders below inherit a reason."""
        own, excluded, is_in_project = self.own_folder, None, False
        chosen = self.start.cwd
        for folder in takewhile(self.start.files.is_directory, (*reversed(path.parents), path)):
            if self._is_home_or_above(folder) or (own and path.is_relative_to(own) and folder in own.parents):
                continue
            if folder == own or (folder in self.listed and folder not in self._downloads):
                excluded, chosen = None, chosen if folder == own else folder
            elif not self.start.cwd.is_relative_to(folder) or not is_in_project:
                if excluded is None or excluded in _DOUBTFUL:
                    excluded = self._why_excluded(folder, is_in_project) or excluded
                if not excluded and is_in_project and self._is_ignored(folder, chosen):
                    excluded = _Exclusion.IGNORED
                if excluded and self._is_users_repository(folder, excluded, follow_worktrees):
                    excluded = None
            is_in_project = is_in_project or (not excluded and self.is_root(folder))
            yield folder, excluded

    def _why_excluded(self, folder: Path, is_in_project: bool) -> _Exclusion | None:
        if folder == self.install_tree or (self._is_hermes_home(folder.parent) and folder.name in OWN_FOLDERS):
            return _Exclusion.HERMES
        if is_in_project or not self.is_root(folder):
            if self.start.holds_dependencies(folder):
                return _Exclusion.DEPENDENCIES
            if folder.name in VENDORED_FOLDERS:
                return _Exclusion.DEPENDENCIES if self.is_root(folder.parent) else _Exclusion.VENDORED
        if is_in_project:
            return None
        return _Exclusion.DOWNLOADS if folder in self._downloads else self._why_a_programs(folder)

    def _why_a_programs(self, folder: Path) -> _Exclusion | None:
        home, name = self.start.user_home, folder.name.lower()
        if folder.parent == home and name.startswith("."):
            if name in (".config", ".local") or "dotfiles" in name or self._is_hermes_home(folder):
                return None
            return _Exclusion.OTHER_PROGRAM if name[1:] in _HIDDEN_PROGRAMS else _Exclusion.HIDDEN
        if folder.parent == home / ".local":
            return None if name == "src" else _Exclusion.HIDDEN
        is_an_agents = folder.parent == home / ".config" and name in _AGENTS
        is_a_programs = any(folder == home / one for one in (*_PROGRAMS_IN_HOME, *_PROGRAMS_ELSEWHERE))
        return _Exclusion.OTHER_PROGRAM if is_an_agents or is_a_programs else None

    def _is_ignored(self, folder: Path, chosen: Path) -> bool:
        """`chosen` is where the session started or a listed folder. Git is asked only where the answer matters."""
        has_rules = any(self.start.has_settings_folder(folder, rules.folder) for rules in RULES.values())
        is_repository = self.is_root(folder)
        if not (is_repository or has_rules or self._files_in(folder)):
            return False
        root = self.start.repository_around(folder)
        if not root or not self.start.ignored([folder], chosen if folder.is_relative_to(chosen) else root):
            return False
        # A folder of the user's own repositories ignores each by name, or ignores everything.
        return not (is_repository and (folder.parent == root or self.start.ignored([root / "any name"], root)))

    def _is_users_repository(self, folder: Path, excluded: _Exclusion, follow_worktrees: bool) -> bool:
        """Whether it is a worktree of one of the user's repositories, or a clone that the user has committed in."""
        if excluded is _Exclusion.HERMES or not self.is_root(folder):
            return False
        if follow_worktrees and (main := self._main_repository(folder)):
            return not any(reason for _, reason in list(self._exclusions(main, follow_worktrees=False))[-1:])
        return excluded in _DOUBTFUL and bool(_COMMIT_IN_REFLOG.search(self._text_of(folder / ".git/logs/HEAD")))

    def _main_repository(self, folder: Path) -> Path | None:
        """The folder that holds a linked worktree's repository. That must link back, which a download cannot fake."""
        files = self.start.files
        if not (link := self._text_of(folder / ".git")).startswith("gitdir: "):
            return None
        records = files.resolve(folder / link.removeprefix("gitdir: ").strip())
        if records.parent.name != "worktrees" or not (back := self._text_of(records / "gitdir").strip()):
            return None
        repository = records.parent.parent
        main = repository.parent if repository.name == ".git" else repository
        return main if files.resolve(records / back) == folder / ".git" else None

    def _has_own_file(self, folder: Path) -> bool:
        """Vendored code is in the folders below a `vendor`, so a tracked file directly in it is the project's own."""
        if folder.name not in VENDORED_FOLDERS:
            return False
        root, paths = self.start.repository_around(folder), self._files_in(folder)
        return bool(root and paths) and all(root and self.start.repositories.tracks(root, path) for path in paths)

    def _files_in(self, folder: Path) -> list[Path]:
        return [path for kind in ContextKind for path in candidates(self.start, folder, kind)]

    def _text_of(self, path: Path) -> str:
        try:
            return self.start.files.read(path).text
        except UnreadableError:
            return ""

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
        home = self.start.user_home
        names = ["Downloads", "downloads", *_DOWNLOADS_SETTING.findall(self._text_of(home / ".config/user-dirs.dirs"))]
        return {self.start.files.resolve(home / name) for name in names}

    def _explain(self, folder: Path, excluded: _Exclusion | None) -> None:
        """Record why the folder's files are skipped. Only the user's own are `REFUSED`, which the chat shows."""
        excluded = excluded or (_Exclusion.HERMES if self._is_hermes_home(folder) else None)
        for path in self._files_in(folder):
            if excluded and excluded not in _DOUBTFUL:
                self.start.skip(path, SkipCause.OUT_OF_BOUNDS, excluded.value)
                continue
            cause, reason = (SkipCause.OUT_OF_BOUNDS, excluded.value) if excluded else (SkipCause.REFUSED, _NO_PROJECT)
            self.start.skip(path, cause, f"{reason}; {_TO_LOAD}")
            self.start.list_if_safe(path, f"{reason}; follow it only if this is the user's own work")
