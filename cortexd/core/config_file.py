"""Reading the config file, and knowing when a save of it has finished."""

import fcntl
import os
import signal
import sys
import time
from pathlib import Path
from typing import TypeVar

from cortexd.core.config_parsing import Parsed, parse
from cortexd.core.files import read_text
from cortexd.core.freshness import Stamp, stamp
from cortexd.core.settings import CoreConfig
from cortexd.errors import BadConfigError, MissingError, UnreadableError

_Config = TypeVar("_Config", bound=CoreConfig)

MAX_CONFIG_BYTES = 2**18
_QUIET_SECONDS = 0.1
_QUIET_TRIES = 4
_LONGEST_SAVE_SECONDS = 10


def read_config(path: Path, defaults: _Config) -> Parsed[_Config]:
    """The whole file or `BadConfigError`. No file means the defaults."""
    try:
        text = read_text(path, MAX_CONFIG_BYTES).text
    except MissingError:
        text = ""
    except UnreadableError as error:
        raise BadConfigError(f"{path}: {error}") from error
    parsed = parse(text, defaults)
    if parsed.problems:
        raise BadConfigError("\n".join(f"{path}:{one.line}: {one.message}" for one in parsed.problems[:20]))
    return parsed


def wait_until_saved(path: Path) -> bool:
    """False if it is still being written. Half a config is often valid, and so is none, so parsing cannot tell."""
    for _ in range(_QUIET_TRIES):
        before = stamp(path)
        age = abs(before.age()) if isinstance(before, Stamp) else 0
        time.sleep(max(_QUIET_SECONDS - age, 0))
        if stamp(path) == before:
            return age > _LONGEST_SAVE_SECONDS or not _is_open_for_writing(path)
    return False


def _is_open_for_writing(path: Path) -> bool:
    """Linux refuses a read lease on a file that any process has open for writing. Elsewhere, quiet has to do."""
    if sys.platform != "linux":
        return False
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return False
    try:
        # A writer who arrives during the lease signals this process. The default signal kills; this one is ignored.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    finally:
        os.close(descriptor)
    return False
