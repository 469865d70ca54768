"""A passage is the smallest piece of a source that can stand as an answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import msgspec

from cortexd.confidence import Claim, Source
from cortexd.text.front_matter import split_front_matter
from cortexd.text.markdown import BlockKind, blocks
from cortexd.text.sentences import sentences

LONGEST = 320
_MARKER = re.compile(r"^(?:\s{0,12}(?:[-*+>]|#{1,6})\s)+")
_FENCE = ("```", "~~~")
_LEAD_IN_LEVEL = 7
"""Below that of any real heading."""


@dataclass(frozen=True, slots=True)
class Passage:
    claim: Claim
    """Its value is the text."""
    where: str
    headings: tuple[str, ...] = ()
    """From the outermost to the nearest."""
    doubt: str | None = None
    """Why it can be a lead at most."""

    @property
    def text(self) -> str:
        return self.claim.value

    @property
    def label(self) -> str:
        """The nearest heading, unless that is the document's title."""
        return self.headings[-1] if len(self.headings) > 1 else ""

    @property
    def labelled(self) -> str:
        return f"{self.label}: {self.text}" if self.label else self.text

    @property
    def is_deep_in_docs(self) -> bool:
        """Not in one of the project's front pages, such as its README."""
        return self.claim.source is Source.DOCS and "/" in self.where

    def in_context(self, part: str | None = None) -> str:
        """The text, or a part of it, after all the headings."""
        return " ".join([*self.headings, self.text if part is None else part])

    def saying(self, text: str) -> "Passage":
        return self.changed(value=text)

    def changed(self, **fields_of_claim: object) -> "Passage":
        return replace(self, claim=msgspec.structs.replace(self.claim, **fields_of_claim))


def split_markdown(document: Passage) -> Iterator[Passage]:
    """Paragraphs, list items and table rows, each under its headings. Code stays with the prose that introduces it."""
    body = split_front_matter(document.text)[1]
    lines = body.split("\n")
    headings: dict[int, str] = {1: document.headings[0] if document.headings else ""}
    pieces: list[tuple[tuple[str, ...], str]] = []
    for block in blocks(body):
        own = lines[block.start : block.end]
        under = tuple(headings.values())
        if block.kind is BlockKind.HEADING:
            level = len(own[0]) - len(own[0].lstrip("#")) or 2
            title = f"{headings[1]} {_plain(own[:1])}".strip() if level == 1 else _plain(own[:1])
            headings = {depth: text for depth, text in headings.items() if depth < level} | {level: title[-120:]}
        elif block.kind is BlockKind.CODE:
            code = "; ".join(line.strip() for line in own if line.strip() and not line.lstrip().startswith(_FENCE))
            lead_in = pieces.pop()[1] if pieces and pieces[-1][0] == under else ""
            pieces.append((under, f"{lead_in} `{code[:LONGEST]}`".strip()))
        elif block.kind is BlockKind.TABLE_ROW:
            pieces.append((under, " | ".join(cell.strip() for cell in own[0].strip().strip("|").split("|"))))
        elif block.kind is BlockKind.PARAGRAPH:
            if pieces and pieces[-1][1].endswith(":") and len(pieces[-1][1]) < 60:
                # "Next:" above a list is a heading in all but name.
                headings[_LEAD_IN_LEVEL] = pieces.pop()[1].rstrip(":")
            elif not _MARKER.match(own[0]):
                headings.pop(_LEAD_IN_LEVEL, None)
            pieces.append((tuple(headings.values()), _plain(own)))
    for under, text in pieces:
        yield from split_prose(replace(document.saying(text), headings=under))


def split_prose(passage: Passage) -> Iterator[Passage]:
    """The passage, or runs of its sentences when it is too long to be about one thing."""
    run = ""
    for sentence in sentence_texts(passage.text):
        if run and len(run) + len(sentence) >= LONGEST:
            yield passage.saying(run)
            run = ""
        run = f"{run} {sentence[: 2 * LONGEST]}".strip()
    if run:
        yield passage.saying(run)


def sentence_texts(text: str) -> list[str]:
    return [" ".join(sentence.text.split()) for sentence in sentences(text, at_semicolons=False)]


def _plain(lines: list[str]) -> str:
    return " ".join(_MARKER.sub("", line).strip().replace("**", "") for line in lines)
