"""What one file of the wiki says about itself. It depends on no other file, so an edit costs one parse."""

import posixpath
import re
from collections.abc import Iterator
from datetime import date

from msgspec import Struct

from cortexd.text.folding import fold_name
from cortexd.text.front_matter import Fields, first_line_of, read_fields
from cortexd.text.markup import DocumentLink, LinkStyle, Markup, links_in, source_link
from cortexd.text.sentences import sentences
from cortexd.text.wording import shortened
from cortexd.wiki.layout import FileKind, body_digest, is_index, is_intact, is_set_aside, kind_of

MAX_LINKS = 100_000
"""An index may list as many files as a wiki may have."""
_LONGEST_TITLE, _LONGEST_SUMMARY = 200, 140
_NOTHING = ("none", "null", "false", "~")
_DAY = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)")
_INITIAL = re.compile(r"\b[^\W\d]\.")


class Page(Struct, frozen=True, omit_defaults=True):
    path: str
    kind: FileKind
    title: str
    summary: str = ""
    type: str = ""
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    updated: date | None = None
    doubt: str | None = None
    """Why the page itself says that it should not be relied on."""
    lines: int = 0
    links: tuple[DocumentLink, ...] = ()
    anchors: tuple[str, ...] = ()
    field_lines: dict[str, int] | None = None
    """None without front matter."""
    field_problems: tuple[str, ...] = ()
    digest: str | None = None
    """Of a source's body as it is now."""
    intact: bool | None = None
    """Whether a source still has the hash that it records. None when it records none."""
    unreadable: str | None = None

    @property
    def is_kept_up(self) -> bool:
        """It should follow the schema, be linked to and be in the index."""
        return self.kind is FileKind.PAGE and not is_set_aside(self.path) and not self.unreadable

    @property
    def names(self) -> set[str]:
        """Each `link_key` under which a link may mean this file."""
        return {link_key(name) for name in (self.path, self.title, *self.aliases)}


def link_key(target: str) -> str:
    """The part that every way of writing a link to one file has in common."""
    return fold_name(posixpath.basename(target.rstrip("/"))).removesuffix(".md")


def unread_page(path: str, reason: str | None = None) -> Page:
    return Page(path, kind_of(path), _name(path), unreadable=reason)


def parse_page(path: str, text: str) -> Page:
    kind = kind_of(path)
    found, body = read_fields(text)
    fields = found or Fields()
    head = text[: len(text) - len(body)]
    markup = Markup(body, first_line_of(body, text))
    summary = fields.text("summary") or fields.text("description") or _first_sentence(markup.first_paragraph())
    is_source = kind is FileKind.SOURCE
    # A source's links were written for another place.
    links = [] if is_source else [*_field_links(fields, head), *markup.links()]
    links += markup.mentions() if is_index(path) else []
    return Page(
        path=path,
        kind=kind,
        title=shortened(fields.text("title") or markup.title() or _name(path), _LONGEST_TITLE),
        summary=shortened(summary, _LONGEST_SUMMARY),
        type=fields.text("type"),
        tags=tuple(tag.removeprefix("#") for tag in fields.items("tags")),
        aliases=fields.items("aliases") or fields.items("alias"),
        updated=_day(fields.text("ingested" if is_source else "updated")),
        doubt=_doubt(fields),
        lines=text.rstrip().count("\n") + 1,
        links=tuple(dict.fromkeys(links))[:MAX_LINKS],
        anchors=tuple(sorted(markup.anchors())),
        field_lines=found.lines if found else None,
        field_problems=tuple(_field_problems(fields)),
        digest=body_digest(body) if is_source else None,
        intact=is_intact(body, fields.text("sha256")) if is_source else None,
    )


def _name(path: str) -> str:
    return posixpath.basename(path).removesuffix(".md")


def _first_sentence(paragraph: str) -> str:
    """A page about a person opens with the name, so a summary does not end at an initial."""
    ends = (sentence.end for sentence in sentences(paragraph, at_semicolons=False, at_line_breaks=False))
    return paragraph[: next((end for end in ends if not _INITIAL.match(paragraph, end - 2)), None)]


def _field_links(fields: Fields, head: str) -> list[DocumentLink]:
    line = fields.lines.get("sources", 1)
    sources = [source_link(item, line) for item in fields.items("sources") if "://" not in item]
    cited = {link.target for link in sources}
    others = (link for number, text in enumerate(head.split("\n"), 1) for link in links_in(text, number))
    return [*sources, *(link for link in others if link.style is LinkStyle.WIKI and link.target not in cited)]


def _doubt(fields: Fields) -> str | None:
    if others := [name for name in fields.items("contradictions") if name.lower() not in _NOTHING]:
        return f"contradicts {', '.join(others)}"
    if fields.text("contested").lower() in ("true", "yes"):
        return "is marked as contested"
    return "has low confidence" if fields.text("confidence").lower() == "low" else None


def _field_problems(fields: Fields) -> Iterator[str]:
    if fields.problem:
        yield f"the front matter is not valid YAML: {fields.problem}"
    for key in ("created", "updated"):
        if (written := fields.text(key)) and not _day(written):
            yield f'{key} is "{written}"; write it as YYYY-MM-DD'


def _day(text: str) -> date | None:
    try:
        return date(*map(int, found.groups())) if (found := _DAY.match(text)) else None
    except ValueError:
        return None
