"""Finding a program and running it without a shell, with limits on its time and output."""

import contextlib
import os
import selectors
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from msgspec import Struct

from cortexd.core.folders import is_home_or_above

_MACOS_DEVELOPER_STUBS = frozenset({"git", "python3", "pip3", "make", "gcc", "g++", "clang", "cc", "swift"})
_MACOS_DEVELOPER_TOOLS = (
    "/Library/Developer/CommandLineTools/usr",
    "/Applications/Xcode.app",
    "/var/db/xcode_select_link",
)


class Completed(Struct, frozen=True):
    status: int
    output: str


def find_program(name: str, search_path: str, *, outside: Path | None = None) -> Path | None:
    """The first executable `name` in an absolute folder of `search_path`, skipping any inside `outside`."""
    for folder in search_path.split(os.pathsep):
        if not (folder.startswith("/") and os.access(f"{folder}/{name}", os.X_OK)):
            continue
        candidate = Path(folder, name)
        if (
            candidate.is_file()
            and not (outside and is_inside(candidate, outside))
            and not _opens_an_installer(candidate)
        ):
            return candidate
    return None


def is_inside(path: Path, folder: Path) -> bool:
    """Whether the file, or its link target, is below `folder`. Always false for the home folder and those above it."""
    if is_home_or_above(folder):
        return False
    folder = Path(os.path.realpath(folder))
    return any(Path(os.path.realpath(place)).is_relative_to(folder) for place in (path, path.parent))


def run(
    arguments: Sequence[str],
    *,
    cwd: Path,
    environment: Mapping[str, str],
    timeout: float,
    max_bytes: int,
    with_errors: bool = False,
    stdin: str | None = None,
) -> Completed | None:
    """None when the program could not start, took too long or wrote too much."""
    deadline = time.monotonic() + timeout
    try:
        with contextlib.ExitStack() as stack:
            process = subprocess.Popen(
                arguments,
                cwd=cwd,
                env=environment,
                stdin=subprocess.DEVNULL if stdin is None else stack.enter_context(_file_holding(stdin)),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if with_errors else subprocess.DEVNULL,
                start_new_session=True,
            )
    except (OSError, ValueError):
        return None
    with process:
        try:
            output = _read(process, deadline, max_bytes)
            if output is not None:
                return Completed(process.wait(max(deadline - time.monotonic(), 0.05)), os.fsdecode(output))
        except subprocess.TimeoutExpired:
            pass
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    return None


def _file_holding(text: str) -> IO[bytes]:
    """Input goes through a file, since a pipe could deadlock."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the caller closes it
    file.write(os.fsencode(text))
    file.seek(0)
    return file


def _read(process: subprocess.Popen[bytes], deadline: float, max_bytes: int) -> bytes | None:
    assert process.stdout
    output = bytearray()
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        while len(output) <= max_bytes and (left := deadline - time.monotonic()) > 0 and selector.select(left):
            chunk = os.read(process.stdout.fileno(), 65_536)
            if not chunk:
                return bytes(output)
            output += chunk
    return None


def _opens_an_installer(program: Path) -> bool:
    """Without the developer tools, macOS's stubs for them open an install dialog when run."""
    is_stub = sys.platform == "darwin" and program.parent == Path("/usr/bin") and program.name in _MACOS_DEVELOPER_STUBS
    return is_stub and not any(Path(place).exists() for place in _MACOS_DEVELOPER_TOOLS)
