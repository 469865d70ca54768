"""Running RE2 patterns in little memory. They are compiled on first use, unless the daemon prepares them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

import re2

from cortexd.scan.budget import metered, spend

_MAX_MEMORY = 4 << 20
_MAX_KEPT = 24
"""Enough for a project's own files. Each takes about 150 KB, and a millisecond to compile again."""

_BOUNDED_GAP = re.compile(r"\{0,(\d\d+)\}\?")
_prepared: dict[tuple[str, ...], re2.Set] = {}
"""An automaton grows as it is used, so these go when the others are dropped."""


def matching(patterns: tuple[str, ...], text: bytes) -> list[str]:
    """The patterns that occur in `text`, in order, from one pass. Case is ignored, which needs fewer states."""
    return [patterns[number] for number in sorted(_matching_indexes(_ignoring_case(patterns), text))]


def occurs(regex: str, text: bytes) -> bool:
    loose = _loosened(regex)
    if not _matching_indexes((loose,), text):
        return False
    if loose == regex:
        return True
    spend(len(text) * _cost_per_byte(regex))
    return bool(_matching_indexes((regex,), text))


def spans(regex: str, text: bytes) -> Iterator[tuple[int, int]]:
    if _matching_indexes((_loosened(regex),), text):
        spend(len(text) * _cost_per_byte(regex))
        yield from (match.span() for match in metered(_compiled(regex).finditer(text), 12))


def prepare(regexes: Iterable[str]) -> None:
    """Compile what `occurs` and `spans` try first. Non-ASCII patterns are left out: they are large and seldom used."""
    wanted = {(_loosened(regex),) for regex in regexes if regex.isascii()}
    _prepared.update({patterns: _new_set(patterns) for patterns in wanted.difference(_prepared)})


def ascii_matches(regex: str, text: str) -> Iterator["re2._Match"]:
    """For a pattern that treats all non-ASCII characters alike. Each becomes one byte, so positions are unchanged."""
    spend(5 + len(text) / 150)
    yield from metered(_compiled(regex, capture=True).finditer(text.encode("ascii", "replace")), 6)


def drop_surplus_patterns() -> None:
    """Forgets the compiled patterns if a large scan has left many."""
    if _set.cache_info().currsize > _MAX_KEPT:
        _prepared.clear()
        _set.cache_clear()
        _compiled.cache_clear()
        re2.purge()


def _matching_indexes(patterns: tuple[str, ...], text: bytes) -> list[int]:
    """The indexes of the patterns that match. This takes a fraction of the memory that finding positions does."""
    spend(3 + len(text) / 200)
    numbers = _set(patterns).Match(text)
    if numbers is None:
        raise MemoryError("RE2 had no room to match a pattern")
    return [number - 1 for number in numbers if number]


@cache
def _ignoring_case(patterns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"(?i){regex}" for regex in patterns)


@cache
def _loosened(regex: str) -> str:
    """`regex` with unbounded gaps. It matches wherever `regex` does, compiles faster and has far fewer states."""
    return _BOUNDED_GAP.sub("*", regex)


@cache
def _cost_per_byte(regex: str) -> float:
    """At worst, a pattern with bounded gaps reaches a new state at every byte, and wide gaps make large states."""
    return 0.01 + min(max(map(int, _BOUNDED_GAP.findall(regex)), default=0), 90) / 130


@cache
def _set(patterns: tuple[str, ...]) -> re2.Set:
    return _prepared.get(patterns) or _new_set(patterns)


def _new_set(patterns: tuple[str, ...]) -> re2.Set:
    compiled = re2.Set.SearchSet(_options("".join(patterns)))
    # RE2 reports running out of memory as no match. One pattern that always matches tells the two apart.
    for regex in ("^", *patterns):
        compiled.Add(regex.encode())
    compiled.Compile()
    return compiled


@cache
def _compiled(regex: str, *, capture: bool = False) -> "re2._Regexp":
    options = _options(regex)
    options.never_capture = not capture
    return re2.compile(regex.encode(), options)


def _options(regex: str) -> re2.Options:
    options = re2.Options()
    options.never_capture = True
    options.log_errors = False
    options.max_mem = _MAX_MEMORY
    if regex.isascii():  # With a byte for a character, the program is several times smaller.
        options.encoding = re2.Options.Encoding.LATIN1
    return options
