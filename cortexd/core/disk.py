"""The disk as one computation sees it: each look is recorded, so that the result can be revalidated."""

import errno
import os
from collections.abc import Iterator
from pathlib import Path

from cortexd.core.files import read_text, unreadable
from cortexd.core.freshness import Dependencies
from cortexd.core.real_paths import real_path
from cortexd.errors import UnreadableError
from cortexd.text.decoding import Decoded

_PASSING_ERRORS = frozenset({errno.EIO, errno.EAGAIN, errno.ESTALE})


class Disk:
    def __init__(self) -> None:
        self.dependencies = Dependencies()
        self.directories: dict[Path, bool] = {}
        """Where a change would show, in the order first looked at, and whether a file was read there."""

    def entries(self, directory: Path) -> Iterator[tuple[str, bool]]:
        """Each name, and whether it is a directory and not a link to one."""
        self.dependencies.observe_content(directory)
        self.directories.setdefault(directory, False)
        try:
            with os.scandir(directory) as found:
                for entry in found:
                    yield entry.name, entry.is_dir(follow_symlinks=False)
        except OSError as error:
            self._note_failure(error)
            raise unreadable(error, directory) from error

    def depend_on(self, path: Path) -> None:
        """For a file that is about to be read by other means."""
        self.dependencies.observe_content(path)
        target = Path(real_path(path))
        self.dependencies.paths.add(target)
        self.directories |= {path.parent: True, target.parent: True}

    def read(self, path: Path) -> Decoded:
        self.depend_on(path)
        try:
            return read_text(path)
        except UnreadableError as error:
            self._note_failure(error.__cause__)
            raise

    def resolve(self, path: Path) -> Path:
        return Path(self.dependencies.observe(real_path, path))

    def exists(self, path: Path) -> bool:
        return self.dependencies.observe(os.path.lexists, path)

    def is_directory(self, path: Path) -> bool:
        return self.dependencies.observe(os.path.isdir, path)

    def _note_failure(self, error: BaseException | None) -> None:
        if isinstance(error, OSError) and error.errno in _PASSING_ERRORS:
            self.dependencies.distrust()
