"""Terminal output. All of it passes through `say`, which escapes control characters in users' text."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from enum import Enum
from pathlib import Path
from typing import TextIO

from cortexd.text.wording import printable


class Style(Enum):
    BOLD = 1
    DIM = 2
    RED = 31
    GREEN = 32
    YELLOW = 33
    CYAN = 36

    def __call__(self, text: object) -> "Styled":
        return Styled(self, text)


class Styled:
    def __init__(self, style: Style, text: object) -> None:
        self.style, self.text = style, text

    def __str__(self) -> str:
        return str(self.text)


GOOD, DOUBTFUL, BAD = Style.GREEN("✓"), Style.YELLOW("!"), Style.RED("✗")


def say(*parts: object, to: TextIO | None = None) -> None:
    """Print one line, joining the parts with no separator."""
    stream = to or sys.stdout
    in_colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    line = "".join(
        f"\x1b[{part.style.value}m{printable(part)}\x1b[0m"
        if in_colour and isinstance(part, Styled)
        else printable(part)
        for part in parts
    )
    print(line.rstrip().encode(stream.encoding, "replace").decode(stream.encoding), file=stream)


def say_table(rows: Iterable[Sequence[object]], indent: str = "  ") -> None:
    """Print aligned columns. A row's last cell does not affect the widths."""
    table = list(rows)
    widths: dict[int, int] = {}
    for row in table:
        for column, cell in enumerate(row[:-1]):
            widths[column] = max(widths.get(column, 0), len(printable(cell)))
    for row in table:
        padded = ((cell, " " * (widths[column] - len(printable(cell)) + 2)) for column, cell in enumerate(row[:-1]))
        say(indent, *(part for pair in padded for part in pair), row[-1])


def say_json(reply: object) -> None:
    print(json.dumps(reply, indent=2))


def confirm(question: str) -> bool:
    """Ask a yes/no question on stderr, where a pipe does not hide it. False unless stdin is a terminal."""
    if not sys.stdin.isatty():
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def complain(message: str) -> None:
    """Print one line to stderr. Line breaks in the message are escaped."""
    say(message, to=sys.stderr)


def short_path(path: str | Path) -> str:
    """Relative to the current directory or to `~`, where it is inside one."""
    full = Path(path)
    for base, prefix in ((Path.cwd(), ""), (Path.home(), "~/")):
        if base in full.parents and base.parent != base:
            return f"{prefix}{full.relative_to(base)}"
    return str(full)
