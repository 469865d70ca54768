"""Following symbolic links, quickly: each request and each sweep does it again for every file that it rests on."""

import ctypes
import os
from pathlib import Path

_PATH_MAX = 4_096
_realpath = ctypes.CDLL(None).realpath
_realpath.restype = ctypes.c_char_p


def real_path(path: Path) -> str:
    """As `os.path.realpath`, which takes three times as long to find that a path has no link in it."""
    written = os.fsencode(path)
    if _realpath(written, ctypes.create_string_buffer(_PATH_MAX)) == written:
        return str(path)
    try:
        return os.path.realpath(path)
    except (OSError, RecursionError):  # A link vanished while it was followed, or the chain is absurdly long.
        return str(path)
