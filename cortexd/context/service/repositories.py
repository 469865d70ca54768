"""Asking git what a repository ignores and tracks."""

import time
from pathlib import Path

from cortexd.core.freshness import Disk
from cortexd.core.git import git

MAX_GIT_SECONDS = 2.0


class GitRepositories:
    """For one request. If git is missing, or has used up its time, nothing is ignored and nothing is tracked."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._seconds_left = MAX_GIT_SECONDS
        self._ignored: dict[tuple[Path, Path], bool] = {}

    def ignored(self, root: Path, paths: list[Path]) -> set[Path]:
        if new := {f"./{path.relative_to(root)}": path for path in paths if (root, path) not in self._ignored}:
            for folder in {up for path in new.values() for up in path.parents if up.is_relative_to(root)}:
                self._disk.depend_on(folder / ".gitignore")
            answer = set(self._ask(root, "check-ignore", "-z", "--stdin", stdin="\0".join(new)).split("\0"))
            self._ignored |= {(root, path): name in answer for name, path in new.items()}
        return {path for path in paths if self._ignored[root, path]}

    def tracks(self, root: Path, path: Path) -> bool:
        return bool(self._ask(root, "ls-files", "--", f":(literal){path.relative_to(root)}"))

    def _ask(self, root: Path, *command: str, stdin: str | None = None) -> str:
        if self._seconds_left <= 0:
            return ""
        started = time.monotonic()
        answer = git(root, *command, stdin=stdin, timeout=self._seconds_left)
        self._seconds_left -= time.monotonic() - started
        return answer or ""
