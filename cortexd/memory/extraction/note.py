"""A note, split into clauses, with its paths and addresses set apart from its prose."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from cortexd.memory.extraction.literals import LITERAL, PATH, Literal, literals

MAX_CANDIDATES = 64
"""Of each kind, which bounds the work that one note can cause."""

_WINDOW = 300
_MARKUP = re.compile(r"[`*]|(?<!\w)__?|__?(?!\w)")
_ABBREVIATION = r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bz\.B)(?<!\bex)(?<!\bej)(?<!\bapprox)"
_SENTENCE_END = rf"\n|{_ABBREVIATION}[.!?](?=\s|$)|[。！？]"
_CLAUSE_END = r"[;；]|,? (?=but (?!not )|whereas )"
_BREAKS = re.compile(rf"(?P<sentence>{_SENTENCE_END})|{_CLAUSE_END}|(?P<open>\()|(?P<close>\))")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_LITERAL_IN_QUOTES = re.compile(rf"[\"'“”]?({LITERAL})\1*(?:[\"“”]|'(?!s))?")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s")


@dataclass(frozen=True, slots=True)
class Clause:
    start: int
    end: int
    sentence: int
    heading: str
    """The prose of the line that introduces the list which this clause is in."""


class Note:
    def __init__(self, text: str) -> None:
        self.text = text
        self.literals = tuple(literals(text))
        characters = list(text)
        for literal in self.literals:
            characters[literal.start : literal.end] = literal.kind * (literal.end - literal.start)
        self.prose = _MARKUP.sub(lambda mark: " " * len(mark[0]), "".join(characters)).replace("’", "'")
        """As long as the text, so that a position means the same in both."""
        self.clauses = tuple(self._clauses())
        self._starts = [clause.start for clause in self.clauses]

    def clause_at(self, position: int) -> Clause:
        return self.clauses[bisect_right(self._starts, position) - 1]

    def literal_at(self, position: int) -> Literal | None:
        return next((literal for literal in self.literals if literal.start <= position < literal.end), None)

    def lead(self, position: int) -> str:
        """The clause up to `position`, without its asides or its bullet."""
        words = self.prose[max(self.clause_at(position).start, position - _WINDOW) : position]
        return _tidy(_ASIDE.sub(" ", words[bullet.end() :] if (bullet := _BULLET.match(words)) else words))

    def tail(self, position: int, *, asides: bool = False) -> str:
        """The clause from `position` on."""
        words = self.prose[position : min(self.clause_at(position - 1).end, position + _WINDOW)]
        return _tidy(words if asides else _ASIDE.sub(" ", words))

    def before(self, position: int) -> str:
        """The clauses before the one at `position`."""
        start = self.clause_at(position).start
        return _tidy(self.prose[max(start - 2 * _WINDOW, 0) : start])

    def after(self, position: int) -> str:
        """The clauses after the one at `position`, as far as the next item of a list."""
        end = self.clause_at(position).end
        return _tidy(re.split(r"\n ?[-+•]", self.prose[end : end + _WINDOW])[0])

    def is_quoted(self, start: int, end: int) -> bool:
        return start > 0 and self.text[start - 1] in "`\"'“" and self.text[end : end + 1] in tuple("`\"'”")

    def paths(self) -> list[Literal]:
        return [literal for literal in self.literals if literal.kind == PATH][:MAX_CANDIDATES]

    def _clauses(self) -> Iterator[Clause]:
        start, sentence, depth, heading, line_start = 0, 0, 0, "", 0
        for mark in _BREAKS.finditer(self.prose + "\n"):
            depth = max(depth + bool(mark["open"]) - bool(mark["close"]), 0) if mark[0] != "\n" else 0
            if depth or mark["close"]:
                continue
            yield Clause(start, mark.start() + (mark[0] in "?？"), sentence, heading)
            start, sentence = mark.end(), sentence + bool(mark["sentence"])
            if mark[0] == "\n":
                heading, line_start = self._heading_after(line_start, start, heading), start

    def _heading_after(self, start: int, end: int, heading: str) -> str:
        """The heading of what follows the line from `start` to `end`, which is itself under `heading`."""
        line = _tidy(self.prose[start:end])
        if line.endswith((":", "：")):
            return line[:_WINDOW]
        if not line or _BULLET.match(self.text[start:end]):
            return heading
        return line[:_WINDOW] if line[0] == "#" or _BULLET.match(self.text, end) else ""


def _tidy(words: str) -> str:
    """One space between words, and one character for each literal."""
    return " ".join(_LITERAL_IN_QUOTES.sub(r" \1 ", words).split())
