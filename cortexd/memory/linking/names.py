"""Finding many names in a text at once, whatever their case, accents and separators."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from cortexd.memory.claims import Span
from cortexd.memory.extraction.literals import PATH
from cortexd.memory.extraction.note import Note
from cortexd.text.folding import UNSPACED, fold
from cortexd.text.keywords import is_common

_Meaning = TypeVar("_Meaning")

_LETTER = rf"[^\W_{UNSPACED}]"
_TOKEN = re.compile(rf"[{UNSPACED}]|{_LETTER}+")
_JOINED_BEFORE = re.compile(rf"{_LETTER}[-_.]$")
_JOINED_AFTER = re.compile(rf"[-_.]{_LETTER}")
_SENTENCE_BREAK = re.compile(r"[\n,;]|[.!?] ")
_CODE_LIKE = re.compile(r"[A-Za-z\d][-_./][A-Za-z\d]|[A-Za-z] ?\d|\d[A-Za-z]")
_MOST_TOKENS = 24


class Token(NamedTuple):
    text: str
    start: int
    end: int


class NameIndex(Generic[_Meaning]):
    def __init__(self, names: Iterable[tuple[str, _Meaning]]) -> None:
        self._meanings: dict[tuple[str, ...], list[_Meaning]] = defaultdict(list)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for name, meaning in names:
            if 0 < len(parts := tuple(map(fold, _TOKEN.findall(name)))) <= _MOST_TOKENS:
                self._meanings[parts].append(meaning)
                self._lengths[parts[0]].add(len(parts))

    def find(self, note: Note) -> Iterator[tuple[Span, list[_Meaning]]]:
        """The longest name at each place. `ledger` is not found in `crate-ledger`, or in a path."""
        found, resume = _tokens(note.text), 0
        for at, token in enumerate(found):
            if at < resume or token.text not in self._lengths:
                continue
            for length in sorted(self._lengths[token.text], reverse=True):
                run = found[at : at + length]
                span, meanings = (token.start, run[-1].end), self._meanings.get(tuple(one.text for one in run))
                if meanings and _stands_alone(note, span):
                    resume = at + length
                    yield span, meanings
                    break


def is_distinctive(note: Note, span: Span) -> bool:
    """Whether it is written so that it can hardly be anything but a name. A common word alone is not."""
    written = note.text[slice(*span)]
    if note.is_quoted(span) or (_CODE_LIKE.search(written) and re.search("[A-Za-z]", written)):
        return True
    return written.isalpha() and len(written) > 2 - (not written.isascii()) and not is_common(fold(written))


def tokens_between(note: Note, start: int, end: int) -> int:
    return len(_TOKEN.findall(note.text, start, end))


@lru_cache(maxsize=1_024)
def _tokens(text: str) -> list[Token]:
    return [Token(fold(found[0]), *found.span()) for found in _TOKEN.finditer(text)]


def _stands_alone(note: Note, span: Span) -> bool:
    start, end = span
    literal = note.literal_at(start)
    is_command = literal and literal.text == f"/{note.text[start:end]}"
    if literal and not is_command and (literal.kind == PATH or end - start < len(literal.text.rstrip("/"))):
        return False
    is_joined = _JOINED_BEFORE.search(note.text, max(start - 2, 0), start) or _JOINED_AFTER.match(note.text, end)
    return not (is_joined or _SENTENCE_BREAK.search(note.text, start, end))
