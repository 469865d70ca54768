"""Describing how a session's files have changed, so that its cached prompt need not be rebuilt."""

from collections.abc import Iterator, Mapping
from difflib import unified_diff
from itertools import islice

MAX_NOTE_CHARS = 6_000
_SHORT_DIFF_CHARS = 1_000
_MAX_LINES_COMPARED = 2_000  # Comparing is quadratic at worst.


def describe_changes(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    """Both map a file's label to the text served for it, which has been scanned. Empty when nothing differs."""
    changes = list(_changes(before, after))
    share = MAX_NOTE_CHARS // max(sum(bool(detail) for _, detail in changes), 1)
    return "\n\n".join(f"[cortexd: {summary}]\n{_start_of(detail, share)}".rstrip() for summary, detail in changes)


def _changes(before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for label in before:
        if label not in after:
            yield f"{label} no longer applies.", ""
    for label, text in after.items():
        if label not in before:
            yield f"{label} now applies.", text
        elif text != before[label]:
            diff = _diff(before[label], text)
            if len(diff) > max(len(text), _SHORT_DIFF_CHARS):
                yield f"{label} was rewritten. This replaces it.", text
            else:
                yield f"{label} was edited. Lines with - no longer apply; lines with + do.", diff


def _start_of(detail: str, limit: int) -> str:
    if len(detail) <= limit:
        return detail
    return detail[:limit].rpartition("\n")[0] + "\n[cortexd: there is more; read the file for the rest.]"


def _diff(old: str, new: str) -> str:
    old_lines, new_lines = old.split("\n"), new.split("\n")
    if max(len(old_lines), len(new_lines)) > _MAX_LINES_COMPARED:
        old_set, new_set = set(old_lines), set(new_lines)
        old_lines = [line for line in old_lines if line not in new_set][:_MAX_LINES_COMPARED]
        new_lines = [line for line in new_lines if line not in old_set][:_MAX_LINES_COMPARED]
    lines = islice(unified_diff(old_lines, new_lines, n=0, lineterm=""), 2, None)
    return "\n".join(f"{line[0]} {line[1:]}" for line in lines if not line.startswith("@@") and line[1:].strip())
