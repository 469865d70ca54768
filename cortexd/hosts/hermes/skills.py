"""Skills on disk: found where Hermes finds them, and written whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from cortexd.core.files import read_bytes, read_text
from cortexd.core.freshness import Disk, Stamp, stamp
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.config import hermes_list
from cortexd.hosts.hermes.home import skills_folder
from cortexd.hosts.hermes.skill_format import ARCHIVE, NEVER_SEARCHED, SKILL_FILE, SUPPORT_FOLDERS, Skill, SkillFiles
from cortexd.text.decoding import normalise_line_ends
from cortexd.text.paths import may_hold_credentials, path_text

__all__ = [
    "SKILL_FILE",
    "Stop",
    "files_of",
    "load_skill",
    "may_read",
    "read_part",
    "search_for_skills",
    "skill_folders",
    "skill_roots",
    "write_skill",
]

MAX_FOLDERS = 20_000
MAX_FILES_EACH = 20_000

_STAGING = ".cortexd-draft"


@dataclass(frozen=True, slots=True)
class Stop:
    """Where a search reached `MAX_FOLDERS`."""

    path: str

    @property
    def reason(self) -> str:
        return f"the search for skills ended after {MAX_FOLDERS:,} folders, before {self.path}"


def skill_roots(home: Path) -> list[Path]:
    """The home's own folder, then those that its config adds."""
    external = hermes_list(home, "skills", "external_dirs")
    return [skills_folder(home), *(home / os.path.expanduser(os.path.expandvars(one)) for one in external)]  # noqa: PTH111


def search_for_skills(roots: Iterable[Path], disk: Disk | None = None) -> tuple[list[Path], Stop | None]:
    """The folders that hold a SKILL.md, root by root and in order of name. Links are followed, each target once."""
    disk, waiting = disk or Disk(), list(roots)[::-1]
    found: list[Path] = []
    seen: set[object] = set()
    while waiting:
        folder = waiting.pop()
        real = (status.device, status.inode) if isinstance(status := stamp(folder), Stamp) else folder
        if real in seen:
            disk.dependencies.observe_content(folder)
            continue
        try:
            entries = dict(disk.entries(folder))
        except UnreadableError:
            continue
        if len(seen) == MAX_FOLDERS:
            return found, Stop(path_text(folder))
        seen.add(real)
        names = entries.keys() - NEVER_SEARCHED
        if SKILL_FILE in entries:
            found.append(folder)
            names -= {SKILL_FILE, *SUPPORT_FOLDERS}
        waiting += [
            folder / name for name in sorted(names, reverse=True) if entries[name] or disk.is_directory(folder / name)
        ]
    return found, None


def skill_folders(roots: Iterable[Path], disk: Disk | None = None) -> list[Path]:
    return search_for_skills(roots, disk)[0]


def load_skill(folder: Path) -> Skill:
    """As strictly as Hermes does, which guesses no encoding."""
    path = path_text(folder)
    try:
        return Skill(path, normalise_line_ends(read_bytes(folder / SKILL_FILE).decode("utf-8-sig")))
    except UnicodeDecodeError:
        return Skill(path, "", "it is not UTF-8; save it as that")
    except UnreadableError as error:
        return Skill(path, "", str(error))


def files_of(folder: Path) -> SkillFiles:
    """Hidden files and dependencies are left out."""
    found = _files(folder)
    sizes = dict(sorted(islice(found, MAX_FILES_EACH)))
    shortfall = f"only {MAX_FILES_EACH:,} of its files are listed" if next(found, None) else None
    return SkillFiles(sizes, shortfall)


def may_read(folder: Path, name: str) -> bool:
    return not _refusal(folder, name)


def read_part(folder: Path, name: str) -> str:
    name = name.replace("\0", "\ufffd")
    if reason := _refusal(folder, name):
        raise UnreadableError(reason)
    return read_text(folder / name).text


def write_skill(root: Path, folder: Path, files: Mapping[str, str], replace: bool) -> Path | None:
    """Call it with `root` locked. A skill that is replaced goes to Hermes's archive, and that place is returned.

    The files are put together in a hidden folder, SKILL.md last, and one rename brings them in.
    """
    staging = root / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # A process that was killed may have left it.
    staging.mkdir()
    backup = root / ARCHIVE / f"{folder.name}-{datetime.now(UTC):%Y%m%d%H%M%S%f}" if replace else None
    try:
        for name in sorted(files, key=lambda name: name == SKILL_FILE):
            _write_durably(staging / name, files[name])
        if backup:
            backup.parent.mkdir(exist_ok=True)
            folder.rename(backup)
        staging.rename(folder)  # It fails if anything but an empty folder is there.
    except BaseException:
        if backup and os.path.lexists(backup) and not os.path.lexists(folder):
            backup.rename(folder)
        shutil.rmtree(staging, ignore_errors=True)
        raise
    return backup


def _refusal(folder: Path, name: str) -> str | None:
    real, root = Path(os.path.realpath(folder / name)), Path(os.path.realpath(folder))
    # Dotfile managers link each file into place, and Hermes itself follows a SKILL.md wherever it leads.
    if not real.is_relative_to(root) and not (name == SKILL_FILE and real.name == SKILL_FILE):
        return "it is outside the skill"
    if may_hold_credentials(Path(name), real):
        return "it may hold credentials"
    return None


def _write_durably(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("xb") as file:
        file.write(text.encode(errors="replace"))
        file.flush()
        os.fsync(file.fileno())


def _files(folder: Path) -> Iterator[tuple[str, int]]:
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        is_new = (real := os.path.realpath(parent)) not in seen
        seen.add(real)
        folders[:] = sorted(name for name in folders if is_new and name[0] != "." and name not in NEVER_SEARCHED)
        for file in (Path(parent, name) for name in names if is_new and name[0] != "."):
            with suppress(OSError):
                yield path_text(file.relative_to(folder)), file.stat().st_size
