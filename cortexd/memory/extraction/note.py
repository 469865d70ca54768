"""A note, split into clauses, with its paths and addresses set apart from its prose."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

# In `Note.prose`, one of these stands for each character of a literal, so that `~/old/plans` holds no words.
PATH, LOCAL_ADDRESS, ADDRESS = "\ue000", "\ue001", "\ue002"
LITERAL = f"[{PATH}{LOCAL_ADDRESS}{ADDRESS}]"

MAX_CANDIDATES = 64
"""Of each kind, which bounds the work that one note can cause."""

_WINDOW = 300
_ROOT = r"(?:~/|\$HOME/|\$\{HOME\}/|/(?=[\w.]))"
_STOPS = r"\s`\"“”«»,;|()\[\]。，、；：！？（）「」"
_START = r"(?<![A-Za-z0-9./$}\\-])(?<![^~]~)(?<!\w[_>])(?<![^*\s]\*)"
_LOOPBACK = r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])"
_LITERALS = re.compile(
    rf"(?<=[`\"“'「])(?<!\w['\"])(?P<quoted>{_ROOT}[^`\"”'」\n]{{0,300}})(?=[`\"”'」])"
    rf"|{_START}(?:"
    rf"(?P<local>(?:[a-z+]{{2,20}}://)?(?:[^\s/@]{{1,80}}@)?{_LOOPBACK}(?::\d+|(?![\w.]))(?:/[^{_STOPS}]*)?)"
    rf"|(?P<address>[a-z+]{{2,20}}://[^{_STOPS}]+"
    rf"|[\w.-]{{1,64}}@(?:[a-z]|\d+\.\d+\.\d+\.)[^{_STOPS}]*"
    rf"|[a-z][a-z\d.-]{{0,64}}:[~/][^{_STOPS}]*"
    rf"|\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?::\d+)?"
    rf"|(?:[a-z\d-]{{1,63}}\.){{1,6}}(?:com|org|net|io|dev|local|lan|internal|home|cloud|de|co"
    rf"|ai)(?![\w.-]\w)\b(?:[:/][^{_STOPS}]+)?)"
    rf"|(?P<bare>{_ROOT}(?:\\ |[^{_STOPS}])*))",
    re.IGNORECASE,
)
_PATH_LABEL = re.compile(r"(?:path|dir|file|repo|config|notes|logs?|cwd|vault|project):", re.IGNORECASE)
# `~/My Docs/x` and `~/Library/Application Support`: the words after the space lead on to a slash or a file's suffix.
_SPACED_REST = re.compile(rf"(?: [A-Z\d][\w&-]{{0,40}}){{1,3}}(?:/[^{_STOPS}]*|\.[a-z]{{2,4}}\b)| Support\b")
_COMMAND_REST = re.compile(r"(?:\.(?:sh|py|js|rb|pl)|/bin/[\w.-]+)(?= )|(?= [-<|>&$~/])")
_CJK_PARTICLE = re.compile(
    r"(?<=[A-Za-z0-9])[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]|[にでをはがの](?=[あ置保入使]|$)"
)
_LINE_SUFFIX = re.compile(r"(?::\d+(?:[:-]\d+)?|#[\w-]+|::\w+|'s)$")
_MARKUP = re.compile(r"[`*]|(?<!\w)__?|__?(?!\w)")
_EMPHASIS = re.compile(r"[*_]{1,2}$")
_ABBREVIATION = r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bz\.B)(?<!\bex)(?<!\bej)(?<!\bapprox)"
_BREAKS = re.compile(
    rf"(?P<sentence>\n|{_ABBREVIATION}[.!?](?=\s|$)|[。！？])|[;；]|,? (?=but (?!not )|whereas )|(?P<open>\()"
    rf"|(?P<close>\))"
)
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s")


@dataclass(frozen=True, slots=True)
class Literal:
    kind: str
    start: int
    end: int
    text: str
    quoted: bool = False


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
        self.literals = tuple(_literals(text))
        characters = list(text)
        for literal in self.literals:
            characters[literal.start : literal.end] = literal.kind * (literal.end - literal.start)
        self.prose = _MARKUP.sub(lambda mark: " " * len(mark[0]), "".join(characters)).replace("’", "'")
        """As long as the text, so that a position means the same in both."""
        self.clauses = tuple(self._clauses())
        self._starts = [clause.start for clause in self.clauses]

    def clause_at(self, position: int) -> Clause:
        return self.clauses[bisect_right(self._starts, position) - 1]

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
                line, written = _tidy(self.prose[line_start:start]), self.text[line_start:start]
                if line.endswith((":", "：")) or (line and not _BULLET.match(written)):
                    introduces = line.endswith((":", "：")) or line[0] == "#" or _BULLET.match(self.text, start)
                    heading = line[:_WINDOW] if introduces else ""
                line_start = start


def _tidy(words: str) -> str:
    """One space between words, and one character for each literal."""
    return " ".join(re.sub(rf"[\"'“”]?({LITERAL})\1*(?:[\"“”]|'(?!s))?", r" \1 ", words).split())


def _literals(text: str) -> Iterator[Literal]:
    position = 0
    while found := _LITERALS.search(text, position):
        start, end = found.span()
        kind = {"local": LOCAL_ADDRESS, "address": ADDRESS}.get(found.lastgroup or "", PATH)
        if kind == ADDRESS and (label := _PATH_LABEL.match(found[0])):
            start, kind = start + label.end(), PATH
        if found["quoted"]:
            end = start + command.end() if (command := _COMMAND_REST.search(found[0])) else end
        elif kind == PATH:
            while text[end - 1] not in ".:/" and (rest := _SPACED_REST.match(text, end)):
                end = rest.end()
            end = particle.start() if (particle := _CJK_PARTICLE.search(text, start, end)) else end
        position = end
        written = text[start:end]
        if not written.endswith("..."):
            if emphasis := _EMPHASIS.search(text, max(start - 2, 0), start):
                written = written.rstrip(".:!?").removesuffix(emphasis[0])
            written = _LINE_SUFFIX.sub("", written.rstrip(".:!?'~")) if kind == PATH else written.rstrip(".:!?'*>")
        yield Literal(kind, start, start + len(written), written, bool(found["quoted"]))
