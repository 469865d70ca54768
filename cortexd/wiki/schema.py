"""The rules that a wiki's SCHEMA.md sets. It is prose in any layout, so it is read generously."""

import re
from dataclasses import dataclass

from cortexd.text.markup import Markup, folded

_USUAL_FIELDS = ("title", "created", "updated", "type", "tags", "sources")
_TAG_HEADING = re.compile(r"\btags?\b|taxonom|标签|標籤|タグ|태그|\bтег|étiquette|etiqueta|schlagw", re.IGNORECASE)
_TAG = re.compile(r"\w[\w/.+-]*")
_FIELD_LINE = re.compile(r"^[ \t]{0,8}(\w+):(.*)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Schema:
    required_fields: tuple[str, ...]
    taxonomy: str
    """The sections on tags, folded. Empty when there are none, and then every tag is allowed."""
    tags: frozenset[str]

    def allows(self, tag: str) -> bool:
        """A nested tag, like `model/vision`, is allowed with its parent."""
        name = folded(tag)
        is_listed = name in self.tags or name.partition("/")[0] in self.tags
        return not self.taxonomy or is_listed or (not _TAG.fullmatch(name) and name in self.taxonomy)


def parse_schema(text: str) -> Schema:
    taxonomy = folded(_sections_on_tags(Markup(text)))
    return Schema(_required_fields(text), taxonomy, frozenset(tag.rstrip("./") for tag in _TAG.findall(taxonomy)))


def _required_fields(text: str) -> tuple[str, ...]:
    """The usual ones, less those that the schema's own example leaves out or calls optional."""
    shown = {name for name, rest in _FIELD_LINE.findall(text) if "optional" not in rest.lower()}
    return tuple(name for name in _USUAL_FIELDS if name in shown) or _USUAL_FIELDS


def _sections_on_tags(markup: Markup) -> str:
    headings = {heading.line: heading for heading in markup.headings()}
    kept, level = [], None
    for number, line in enumerate(markup.lines, 1):
        heading = headings.get(number)
        if heading and (level is None or heading.level <= level):
            level = heading.level if _TAG_HEADING.search(heading.title) else None
        elif level is not None:
            kept.append(line)
    return "\n".join(kept).strip()
