"""Markdown's links, and the places that their `#fragment` may name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_IMAGE_TEXT = r"(?<=!)\[[^\[\]]{0,300}+\]"
_LABEL = rf"(?<!\\)\[(?P<label>(?:[^\[\]]|{_IMAGE_TEXT}){{0,500}}+)\]"
_DESTINATION = r"<(?P<bracketed>[^<>\n]{1,500}+)>|(?P<bare>(?:[^\s()]|\([^\s()]{0,100}+\)){1,500}+)"
_TITLE_OR_SIZE = r"""\s["'=][^\n)]{0,300}+"""
_INLINE = re.compile(rf"{_LABEL}\(\s?(?:{_DESTINATION})(?:{_TITLE_OR_SIZE})?\)")
_DEFINITION = re.compile(r"^ {0,3}\[[^\[\]^]{1,100}+\]: ++(\S{1,500}+)$", re.MULTILINE)
# `cart.py:12` is a line of a file, and `tel:12` is not.
_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+-]*+:|[A-Za-z][\w+.-]*+:(?!\d)|//|www\.")
_GIVEN_ANCHOR = re.compile(r"""(?:\b(?:id|name)=["']?|\{ ?#)([^\s"'>}]{1,200})""")


@dataclass(frozen=True, slots=True)
class MarkdownLink:
    destination: str
    """As it is written."""
    offset: int
    """Of the destination."""
    span: tuple[int, int]
    is_definition: bool = False
    """`[name]: destination`, which a line of prose can resemble."""


def markdown_links(text: str, start: int = 0, end: int | None = None) -> Iterator[MarkdownLink]:
    """Images too, also those that are a link's label. The caller has taken out what is code."""
    end = len(text) if end is None else end
    for found in _INLINE.finditer(text, start, end):
        yield from markdown_links(text, *found.span("label"))
        group = "bracketed" if found["bracketed"] else "bare"
        yield MarkdownLink(found[group], found.start(group), found.span())
    for found in _DEFINITION.finditer(text, start, end):
        yield MarkdownLink(found[1], found.start(1), found.span(), is_definition=True)


def is_external(destination: str) -> bool:
    return bool(_EXTERNAL.match(destination))


def labels_only(text: str) -> str:
    """With each link's label in its place."""
    return _INLINE.sub(lambda found: labels_only(found["label"]), text)


def given_anchors(text: str) -> list[str]:
    """From `<a id="name">` and `{#name}`. Headings are anchors too."""
    return _GIVEN_ANCHOR.findall(text)
