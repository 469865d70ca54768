"""A file's name as text."""

import os
from pathlib import PurePath


def path_text(path: PurePath | str) -> str:
    """For a reply: a file's name need not be valid Unicode, and JSON must."""
    return os.fsencode(path).decode(errors="replace")
