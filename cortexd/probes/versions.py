"""Versions as programs print them and as people write them."""

import re

_NUMBERS = re.compile(r"\d{1,9}(?:\.\d{1,9}){0,3}")
_DOTTED = re.compile(r"(?<![\d.])\d{1,9}(?:\.\d{1,9}){1,3}")
_STATED = re.compile(r'(?:Distrib |^(?:openjdk|java)(?: version)? "?)(\d{1,9}(?:\.\d{1,9}){0,3})')
_NOISE = re.compile(r"warn|deprecat|picked up|notice", re.IGNORECASE)


def printed_version(output: str) -> str | None:
    """From the first line with a digit in it: later lines give the versions of compilers and libraries."""
    lines = (line for line in output.splitlines() if _NUMBERS.search(line) and not _NOISE.search(line))
    line = next(lines, "")
    if stated := _STATED.search(line):
        return stated[1]
    dotted = _DOTTED.search(line)
    return dotted[0] if dotted else None


def satisfies(version: str, wanted: str, program: str = "") -> bool:
    """`3.11` and `3.x` are prefixes; `18+`, `>=18`, `<4`, `^18.2`, `~3.11.2` and `18-20` are ranges."""
    actual, *_ = _numbers(version, program) or [()]
    bounds = _numbers(wanted, program)
    if not bounds:
        return False
    bound, head = bounds[0], _head(actual, len(bounds[0]))
    if len(bounds) > 1:
        return head >= bound and _head(actual, len(bounds[1])) <= bounds[1]
    if wanted.endswith("+") or wanted.startswith((">=", "≥")):
        return head >= bound
    match wanted[0]:
        case ">":
            return _head(actual, 4) > _head(bound, 4)
        case "<" | "≤":
            return head < bound if wanted[0] == "<" and wanted[1] != "=" else head <= bound
        case "^" | "~":
            fixed = min(len(bound), 1 if wanted[0] == "^" else 2)
            return head >= bound and head[:fixed] == bound[:fixed]
    return head == bound


def is_range(wanted: str) -> bool:
    return not wanted[0].isdigit() or wanted.endswith("+") or "-" in wanted


def upgraded(wanted: str, version: str) -> str | None:
    """`version` as precisely as `wanted` was written, or None unless it is an upgrade of that.

    22.3.0 is `22` to a note that said `18`, so that the note outlives the next patch release.
    """
    if is_range(wanted) or not satisfies(version, f">{wanted}"):
        return None
    parts, written = version.split("."), wanted.split(".")
    return ".".join(old if old in "xX*" else new for new, old in zip(parts, written, strict=False))


def _numbers(text: str, program: str) -> list[tuple[int, ...]]:
    versions = [tuple(map(int, found.split("."))) for found in _NUMBERS.findall(text)]
    # Java 8 calls itself 1.8.
    return [version[1:] if program == "java" and version[0] == 1 and version[1:] else version for version in versions]


def _head(version: tuple[int, ...], length: int) -> tuple[int, ...]:
    return (*version, 0, 0, 0, 0)[:length]
