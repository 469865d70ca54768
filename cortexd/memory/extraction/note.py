"""An entry split into clauses, with its paths and addresses set apart from its prose, and the words around a name."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from cortexd.memory.claims import Span
from cortexd.memory.extraction.literals import ADDRESS, LOCAL_ADDRESS, PATH, Literal, literals
from cortexd.text.sentences import sentences
from cortexd.text.word_lists import WordList, word_line

MAX_CHARS = 4_000
MAX_CANDIDATES = 64
"""Of each kind, which bounds the work that one entry can cause."""

# The words that stand for literals and punctuation in a `Words`, so that a word list can name them.
A_PATH, A_LOCAL_ADDRESS, AN_ADDRESS, A_COLON, AN_ARROW = "xpath", "xlocal", "xaddress", "xcolon", "xarrow"
_STAND_INS = (
    (re.compile(f"{PATH}+"), A_PATH),
    (re.compile(f"{LOCAL_ADDRESS}+"), A_LOCAL_ADDRESS),
    (re.compile(f"{ADDRESS}+"), AN_ADDRESS),
    (re.compile(r"->|→|=>"), AN_ARROW),
    (re.compile(r"(?<!\d)[:：]|[:：](?!\d)|="), A_COLON),
)
_NO_IN_A_NAME = re.compile(r"(?<![a-z])no[_-](?=[a-z])")
_WINDOW = 300
_MARKUP = re.compile(r"[`*]|(?<!\w)__?|__?(?!\w)")
_CLAUSE_BREAK = re.compile(r"(?<=[ ,])(?=but (?!not )|whereas )|(?<=;)(?=[^\x00-\x7f])|(?<=[^\x00-\x7f];)")
_PHRASE_BREAK = re.compile(
    r"[,，(（)）—–|]| [-+] | and (?=\w+ (?:is|are|has)\b|it |they |the |on |in |at )| (?:which|because|since|so) "
)
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)", re.MULTILINE)
_COMMAND = re.compile(r"(?<!\w)`[a-z][\w-]* [^`\n]{1,80}`")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s")


class Words(str):
    """Some prose as a `word_line`."""

    __slots__ = ()

    @classmethod
    def of(cls, prose: str) -> "Words":
        prose = prose.replace("'re ", " are ")  # Without its apostrophe, "we're" would be "were".
        prose = _NO_IN_A_NAME.sub("no", prose)
        for pattern, word in _STAND_INS:
            prose = pattern.sub(f" {word} ", prose)
        return cls(word_line(prose))

    def has(self, listed: WordList) -> bool:
        return listed.occurs_in_line(self)

    def starts(self, listed: WordList) -> bool:
        return listed.opening(self) is not None

    def ends(self, listed: WordList, within: int = 0) -> bool:
        """Whether at most `within` words follow one of them."""
        return (end := self.last(listed)) >= 0 and len(self[end:].partition(" ")[2].split()) <= within

    def last(self, listed: WordList) -> int:
        """Where the last of them ends, or -1."""
        return max((match.end for match in listed.find(self)), default=-1)


@dataclass(frozen=True, slots=True)
class Wording:
    """The words around a name. A clause ends at a full stop or a semicolon, and a phrase at a comma or a bracket."""

    heading: Words
    earlier: Words
    """The clauses before its own."""
    lead: Words
    """Its clause up to it, without asides."""
    near_lead: Words
    near_tail: Words
    tail: Words
    later: Words
    """The next clause."""
    raw_lead: str
    raw_tail: str
    is_local_address: bool
    asides: Words
    """In its phrase, before it."""
    has_command: bool
    """Its clause quotes one, with arguments."""
    is_in_a_code_block: bool
    home: str

    def clause_has(self, listed: WordList) -> bool:
        return self.heading.has(listed) or self.lead.has(listed) or self.tail.has(listed)

    def phrase_has(self, listed: WordList) -> bool:
        return self.near_lead.has(listed) or self.near_tail.has(listed)


@dataclass(frozen=True, slots=True)
class Clause:
    start: int
    end: int
    heading: str
    """The prose of the line that introduces the list which this clause is in."""


class Note:
    def __init__(self, text: str, home: str) -> None:
        self.text, self.home = text, home
        self.literals = tuple(literals(text))
        characters = list(text)
        for literal in self.literals:
            characters[literal.start : literal.end] = literal.kind * (literal.end - literal.start)
        self.prose = _MARKUP.sub(lambda mark: " " * len(mark[0]), "".join(characters)).replace("’", "'")
        """As long as the text, so that a position means the same in both."""
        self.clauses = tuple(self._clauses()) or (Clause(0, len(text), ""),)
        self._starts = [clause.start for clause in self.clauses]
        self.around = lru_cache(4 * MAX_CANDIDATES)(self._around)

    def clause_at(self, position: int) -> Clause:
        return self.clauses[max(bisect_right(self._starts, position) - 1, 0)]

    def literal_at(self, position: int) -> Literal | None:
        return next((literal for literal in self.literals if literal.start <= position < literal.end), None)

    def is_quoted(self, span: Span) -> bool:
        start, end = span
        return start > 0 and self.text[start - 1] in "`\"'“«「" and self.text[end : end + 1] in tuple("`\"'”»」")

    def paths(self) -> list[Literal]:
        return [literal for literal in self.literals if literal.kind == PATH][:MAX_CANDIDATES]

    def _around(self, span: Span) -> Wording:
        start, end = (literal.start, literal.end) if (literal := self.literal_at(span[0])) else span
        clause = self.clause_at(start)
        lead = _ASIDE.sub(" ", self.prose[max(clause.start, start - _WINDOW) : start])
        tail = self.prose[end : min(self.clause_at(end - 1).end, end + _WINDOW)]
        following = next((one for one in self.clauses if one.start > start), None)
        later = self.prose[following.start : following.end] if following else ""
        lead = lead[bullet.end() :] if (bullet := _BULLET.match(lead)) else lead
        return Wording(
            heading=Words.of(clause.heading),
            earlier=Words.of(self.prose[max(clause.start - 2 * _WINDOW, 0) : clause.start]),
            lead=Words.of(lead),
            near_lead=Words.of(_PHRASE_BREAK.split(lead)[-1]),
            near_tail=Words.of(_PHRASE_BREAK.split(tail)[0]),
            tail=Words.of(tail),
            later=Words.of("" if _BULLET.match(later) else later[:_WINDOW]),
            raw_lead=lead,
            raw_tail=tail,
            is_local_address=literal is not None and literal.kind == LOCAL_ADDRESS,
            asides=Words.of(" ".join(_ASIDE.findall(re.split("[,，]", self.prose[clause.start : start])[-1]))),
            has_command=bool(_COMMAND.search(self.text, clause.start, min(clause.end + 1, end + _WINDOW))),
            is_in_a_code_block=len(_FENCE.findall(self.text, 0, start)) % 2 == 1,
            home=self.home,
        )

    def _clauses(self) -> Iterator[Clause]:
        heading, line_start = "", 0
        for line in self.prose.split("\n"):
            for sentence in sentences(line):
                start = line_start + sentence.start
                for part in filter(None, _CLAUSE_BREAK.split(sentence.text)):
                    yield Clause(start, start := start + len(part), heading)
            is_item, line_start = _BULLET.match(self.text, line_start), line_start + len(line) + 1
            if line.rstrip().endswith((":", "：")) or line.startswith("#"):
                heading = line[:_WINDOW]
            elif line.strip() and not is_item:
                heading = line[:_WINDOW] if _BULLET.match(self.text, line_start) else ""


@lru_cache(maxsize=1_024)
def note_of(text: str, home: str = "~") -> Note:
    """Of the first `MAX_CHARS` characters, in whole sentences: half of one could lose its "not"."""
    if len(text) > MAX_CHARS:
        text = text[: max(0, text.rfind("\n", 0, MAX_CHARS), text.rfind(". ", 0, MAX_CHARS))]
    return Note(text, home)
