"""Separating the words of a message's writer from pasted logs, code and quotations."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import accumulate

from cortexd.hosts.hermes.messages import LOG_LEVEL
from cortexd.text.secrets import mask_message
from cortexd.text.sentences import sentences
from cortexd.text.word_lists import word_line

# People ask before a paste or after it, so only the start and end of a long message are read.
_END_CHARS = 2000
_FENCE = "```"

_SLASH_COMMAND = re.compile(r"/[A-Za-z][\w:-]*(?:@\w+)?(?:\s|$)")
_ROOT_FOLDER = re.compile(r"/(?:tmp|var|etc|usr|home|opt|srv|mnt|data|dev|boot|root)\s")

_LOG_LINES = (
    r"\W{0,2}\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:",  # 2025-03-01 12:00
    r"\W{0,2}(?:[A-Z][a-z]{2} +\d+ )?\d\d:\d\d:\d\d",  # Mar 1 12:00:00
    r"\[ *\d+\.\d+\]",  # [  12.345], from the kernel
    r"\d{1,3}(?:\.\d{1,3}){3} ",  # 10.0.0.1, from a web server
    rf"\W{{0,2}}(?:npm )?(?:{LOG_LEVEL})\b",
    r"[\w.]{0,80}(?:Error|Exception):\s",
    r"(?:[Ee]rror(?:\[\w+\])?|[Ww]arning|fatal|panic|Caused by|E):\s",
    r"Traceback \(|\s+File \"|\s+at \S+",  # A stack trace.
    r"(?:time|level|ts)=",
)
_CODE_LINES = (
    r"(?: {4,}|\t)(?![-*•\s]|\d+[.)])",  # Indented, and not a list item.
    r"  [^-*•].*[=({\[:_<|$]",  # Indented a little, with the punctuation of code.
    r"\$ |#!|@@ |diff --git",
    r"[{}\]]|</?\w+[ >]",  # JSON or a tag.
    r"(?:def|class|func|fn|function) \w+[(:]|(?:const|let|var) \w+ =",
    r"import [\w.]+$|from [\w.]+ import ",
    r"[\w.]+ ?= ?\S+$",  # An assignment.
    r"(?:SELECT|INSERT|UPDATE|DELETE|DROP|ALTER|CREATE|TRUNCATE) .*;$",
    r".*(?:\{|\);)$",
)
_LOG_LINE, _CODE_LINE = re.compile("|".join(_LOG_LINES)), re.compile("|".join(_CODE_LINES))
_QUOTATION = re.compile(
    r"""
    "[^"\n]{1,600}" | “[^”\n]{1,600}” | „[^“\n]{1,600}“ | «[^»\n]{1,600}» | 「[^」\n]{1,600}」
    | (?<!\w)'[^'\n]{1,600}'(?!\w)
    """,
    re.VERBOSE,
)
_CLAUSE_BREAK = re.compile(r"[,，、—]| [-–] ")
_REMARK_BREAK = re.compile(r"[.,;] | (?:[-–—]{1,2}|<-) |[，。]")
_TIME = re.compile(r"\d\d:\d\d:\d\d")
_LINK = re.compile(r"https?://\S+")
_MENTION = re.compile(r"<@[!&]?\d+>|^@\w+")


class Paste(StrEnum):
    LOG = "log"
    CODE = "code"
    QUOTE = "quote"


@dataclass(frozen=True)
class ParsedText:
    """`words` are the writer's own, with secrets masked; `pasted` is the rest."""

    words: str
    pasted: str = ""
    pastes: frozenset[Paste] = frozenset()

    @cached_property
    def word_line(self) -> str:
        return word_line(self.words)

    @property
    def sentences(self) -> "tuple[ParsedText, ...]":
        """Most messages are one sentence, which is then not folded a second time."""
        return (self,) if self._sentences == (self,) else self._sentences

    @cached_property
    def _sentences(self) -> "tuple[ParsedText, ...]":
        return tuple(ParsedText(sentence.text) for sentence in sentences(self.words))

    @cached_property
    def clause_breaks(self) -> tuple[int, ...]:
        """The spaces of `word_line` where a comma or a dash stood."""
        clauses = filter(str.strip, map(word_line, _CLAUSE_BREAK.split(self.words)))
        return tuple(accumulate(len(clause) - 1 for clause in clauses))[:-1]

    @property
    def is_question(self) -> bool:
        return "?" in self.words or "？" in self.words


def is_slash_command(text: str) -> bool:
    return bool(_SLASH_COMMAND.match(text)) and not _ROOT_FOLDER.match(text)


def parse_text(text: str, answering: str = "") -> ParsedText:
    """`answering` is the message that `text` replies to, whose secrets it may repeat."""
    parts = text.split(_FENCE)
    pasted = [(Paste.CODE, "\n".join(parts[1::2]))] if len(parts) > 1 else []
    own = []
    # The first cut is wider, so that the second cannot separate a secret from its label.
    prose = head_and_tail("\n".join(parts[::2]), 2 * _END_CHARS)
    masked = mask_message(prose, head_and_tail(answering, 2 * _END_CHARS))
    for line in head_and_tail(masked).splitlines():
        if paste := _paste(line):
            pasted.append((paste, line))
        elif line.strip():
            own.append(_MENTION.sub("", _LINK.sub("URL", line)).strip())
    if not own and len(parts) == len(pasted) == 1:
        own = [_own_words_in(*pasted[0])]
    words = "\n".join(own)
    # A message that is one quotation and nothing else is still what its writer says.
    if (passages := list(filter(_is_passage, _QUOTATION.findall(words)))) and passages != [words]:
        pasted += [(Paste.QUOTE, passage) for passage in passages]
        words = _QUOTATION.sub(lambda match: '"…"' if _is_passage(match[0]) else match[0], words)
    pasted_text = head_and_tail("\n".join(part for _, part in pasted))
    return ParsedText(words, pasted_text, frozenset(paste for paste, _ in pasted))


def head_and_tail(text: str, chars: int = _END_CHARS) -> str:
    """The start and the end of a long text, cut between lines where it has any."""
    if len(text) <= 2 * chars:
        return text
    head, tail = text[:chars], text[-chars:]
    return "\n".join((head.rpartition("\n")[0] or head, tail.partition("\n")[2] or tail))


def _paste(line: str) -> Paste | None:
    if line.startswith(">"):
        return Paste.QUOTE
    if _LOG_LINE.match(line):
        return Paste.LOG
    return Paste.CODE if _CODE_LINE.match(line) else None


def _own_words_in(paste: Paste, line: str) -> str:
    """A message of one line: a bare command is an order, and a line of a log may end with a remark."""
    if paste is Paste.LOG:
        # A line with a time is a program's up to its last clause. A person may well begin with "FAILED".
        *logged, remark = _REMARK_BREAK.split(line, maxsplit=0 if _TIME.search(line) else 1)
        return remark if logged else ""
    return line if paste is Paste.CODE else ""


def _is_passage(quotation: str) -> bool:
    """A quoted name, as in `drop the "orders" table`, is part of the sentence."""
    return " " in quotation or not quotation[1:-1].isascii()
