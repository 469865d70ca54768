"""Finding an entry's words in another text, however it was cut, masked, lower-cased or wrapped.

A text quotes an entry if it has four of its words in a row, the whole of a shorter sentence, or one of its secrets.
"""

import re
from collections.abc import Iterable, Iterator

from cortexd.text.folding import UNSPACED, fold
from cortexd.text.secrets import mask, secrets_in
from cortexd.text.sentences import sentences

GAP = "…"

_RUN = 4
_MIN_CHARS = 4
_LETTER = rf"[^\W{UNSPACED}]"
_WORD = re.compile(rf"[{UNSPACED}]|{_LETTER}+(?:[^\s\w\"\\,=:]+{_LETTER}+)*")

_Run = tuple[str, ...]


class Quotations:
    def __init__(self, wordings: Iterable[str], others: Iterable[str] = ()) -> None:
        """Words that one of `others` has too may be a quotation of that, and so do not count. Secrets always do."""
        wordings = list(wordings)
        self._lines = [_line(wording) for wording in wordings]
        shared = "\n".join(map(_line, others))
        runs = {run for wording in wordings for text in (wording, mask(wording)) for run in _runs(text)}
        runs = {run for run in runs if run != ("masked",) and f" {' '.join(run)} " not in shared}
        runs |= {_words(secret) for wording in wordings for secret in secrets_in(wording)}
        self._runs: dict[str, set[_Run]] = {}
        for run in runs:
            if len("".join(run).encode()) >= _MIN_CHARS:
                self._runs.setdefault(run[0], set()).add(run)

    def occur_in(self, text: str) -> bool:
        return self.removed_from(text) != text

    def include(self, value: str) -> bool:
        """Whether `value` is a part of a wording, however short."""
        return bool(_words(value)) and any(_line(value) in line for line in self._lines)

    def removed_from(self, text: str) -> str:
        """With `GAP` in place of each quotation."""
        found = list(_WORD.finditer(text))
        words = tuple(fold(one[0]) for one in found)
        quoted: set[int] = set()
        for index, word in enumerate(words):
            for run in self._runs.get(word, ()):
                if words[index : (end := index + len(run))] == run:
                    # A preview may end in the middle of the next word.
                    goes_on = end < len(words) and any(f" {run[-1]} {words[end]}" in line for line in self._lines)
                    quoted.update(range(index, end + goes_on))
        kept, position = [], 0
        for index in sorted(quoted):
            if index - 1 not in quoted:
                kept += [text[position : found[index].start()], GAP]
            position = found[index].end()
        return "".join([*kept, text[position:]])


def _runs(text: str) -> Iterator[_Run]:
    words = _words(text)
    # A character of a script without spaces is about half a word.
    length = _RUN * 2 if re.search(f"[{UNSPACED}]", text) else _RUN
    yield from (words[start : start + length] for start in range(max(len(words) - length, 0) + 1))
    # "Yes." as one of several sentences would be found everywhere.
    yield from (run for sentence in sentences(text) if 1 < len(run := _words(sentence.text)) < length)


def _words(text: str) -> _Run:
    return tuple(map(fold, _WORD.findall(text)))


def _line(text: str) -> str:
    return f" {' '.join(_words(text))} "
