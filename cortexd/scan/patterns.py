"""RE2, set up to stay small. Patterns are compiled on first use, unless a process that will last prepares them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

import re2

_MAX_MEMORY = 4 << 20
_MAX_KEPT = 48
"""Enough for a project's own files. Each takes about 150 KB, and a millisecond to compile again."""

_BOUNDED_GAP = re.compile(r"\{0,\d\d+\}\?")
_prepared: dict[tuple[str, ...], re2.Set] = {}
"""An automaton grows as it is used, so these are replaced when the others are dropped."""


def matching(patterns: tuple[str, ...], text: bytes) -> list[str]:
    """Those that occur in `text`, from one pass. This takes a fraction of the memory that finding places does."""
    numbers = _set(patterns).Match(text)
    if numbers is None:
        raise MemoryError("RE2 had no room to match a pattern")
    return [patterns[number - 1] for number in numbers if number]


def spans(regex: str, text: bytes) -> Iterator[tuple[int, int]]:
    if matching(_loosened(regex), text):
        yield from (match.span() for match in _compiled(regex).finditer(text))


def prepare(regexes: Iterable[str]) -> None:
    """Compiles now what `spans` tries first."""
    _prepared.update(
        {patterns: _new_set(patterns) for patterns in map(_loosened, regexes) if patterns not in _prepared}
    )


def ascii_matches(regex: str, text: str) -> Iterator["re2._Match"]:
    """For a pattern that tells no other characters apart. With a byte for each, no position needs converting."""
    yield from _compiled(regex, capture=True).finditer(text.encode("ascii", "replace"))


def drop_surplus_patterns() -> bool:
    """Forgets the compiled patterns if a large scan has left many, and tells whether it did."""
    if _set.cache_info().currsize <= _MAX_KEPT:
        return False
    _prepared.update({patterns: _new_set(patterns) for patterns in list(_prepared)})
    _set.cache_clear()
    _compiled.cache_clear()
    re2.purge()
    return True


@cache
def _loosened(regex: str) -> tuple[str]:
    """Matches wherever `regex` does. With no gaps to count, it compiles sooner and has far fewer states."""
    return (_BOUNDED_GAP.sub("*", regex),)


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
