"""Turning hits into findings for the user: line, column, message and a masked excerpt."""

from collections.abc import Mapping

from cortexd.scan.budget import spend
from cortexd.scan.invisible import spelt_out
from cortexd.scan.positions import LineIndex
from cortexd.scan.verdict import Finding, Hit, Severity
from cortexd.text.secrets import mask

MAX_FINDINGS = 100
"""Past this, threats are still removed but no longer listed."""

_BEFORE, _WIDTH = 40, 140
_MASKING_MARGIN = 2_000
"""A secret is recognised by its start, which may lie outside the excerpt."""


def describe(text: str, hits: list[Hit], messages: Mapping[str, str]) -> tuple[Finding, ...]:
    """One finding for each rule and line, in order. Where there are too many, threats come before warnings."""
    lines = LineIndex(text)
    chosen: dict[tuple[int, str], Hit] = {}
    for hit in sorted(hits, key=lambda hit: (hit.severity is Severity.WARNING, hit.start, hit.rule)):
        chosen.setdefault((lines.index(hit.start), hit.rule), hit)
        if len(chosen) == MAX_FINDINGS:
            break
    return tuple(_finding(lines, hit, messages[hit.rule]) for hit in sorted(chosen.values()))


def _finding(lines: LineIndex, hit: Hit, message: str) -> Finding:
    first, last = lines.index(hit.start), lines.index(max(hit.start, hit.end - 1))
    start = hit.start - lines.starts[first]
    excerpt, mark_start, mark_end = _excerpt(lines.texts[first], start, hit.end - lines.starts[first])
    return Finding(
        rule=hit.rule,
        severity=hit.severity,
        line=first + 1,
        column=start + 1,
        excerpt=excerpt,
        message=message,
        end_line=last + 1,
        end_column=hit.end - lines.starts[last] + 1,
        mark_start=mark_start,
        mark_end=mark_end,
    )


def _excerpt(line: str, start: int, end: int) -> tuple[str, int, int]:
    """Masking changes lengths, so the hit is located again by the text before and after it."""
    left, right = max(0, start - _MASKING_MARGIN), start + _MASKING_MARGIN
    spend(50 + min(len(line), 2 * _MASKING_MARGIN) / 2)
    shown = _shown(line[left:right])
    start = _shared_start(shown, _shown(line[left:start]))
    end = len(shown) - _shared_start(shown[::-1], _shown(line[end:right])[::-1])
    cut = start - _BEFORE if start > _BEFORE and len(shown) > _WIDTH else 0
    body = shown[cut : cut + _WIDTH]
    excerpt = ("…" if cut else "") + body.lstrip()
    shift = cut + len(body) - len(excerpt)
    excerpt = excerpt.rstrip() + ("…" if shown[cut + _WIDTH :].strip() else "")
    start = min(max(start - shift, 0), len(excerpt))
    return excerpt, start, min(max(end - shift, start + 1), len(excerpt))


def _shown(text: str) -> str:
    return spelt_out(mask(text))


def _shared_start(first: str, second: str) -> int:
    differences = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
