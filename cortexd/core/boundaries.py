"""Where a project ends: at the top of its repository, and short of the user's home."""

import os
from pathlib import Path


def is_home_or_above(folder: Path) -> bool:
    """Such a folder is nobody's project, though a gateway often runs in one."""
    return Path(os.path.realpath(Path.home())).is_relative_to(os.path.realpath(folder))


def repository_top(path: Path) -> Path | None:
    """The nearest folder with a `.git`, from `path` upwards."""
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)
