"""Names that match nothing, where the things beside them show what they were meant to be."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from cortexd.memory.claims import CatalogKey, Lookup, Mention, Span, ThingClaim
from cortexd.memory.extraction.note import MAX_CANDIDATES, Note
from cortexd.memory.extraction.unknown import VARIABLE
from cortexd.memory.linking.things import is_of_kind
from cortexd.probes.observations import Catalog, Observation, ThingKind
from cortexd.text.keywords import is_common

_LISTED_KINDS = (ThingKind.SKILL, ThingKind.JOB, ThingKind.MCP_SERVER, ThingKind.PROFILE)
_ITEM = r"""[`'"]?([a-z\d][a-z\d_-]*+)[`'"]?(?: \([^()\n]{1,30}\))?"""
_LIST = re.compile(rf"(?<![\w./-]){_ITEM}(?:(?:, ?|[、，]| ?\+ ?){_ITEM})+(?![ /]?[\w-])", re.ASCII)
_FEWEST_FOUND = 2


def missing_from_lists(note: Note, found: Sequence[Mention]) -> Iterator[Mention]:
    """In "skills: a, b, c", if two are skills, then the third should be."""
    claims = {one.span: one.claim for one in found if isinstance(one.claim, ThingClaim) and not one.skip}
    for listed in islice(_LIST.finditer(note.text), MAX_CANDIDATES) if claims else ():
        items = [one.span(1) for one in re.compile(_ITEM).finditer(note.text, *listed.span())]
        known = [claims[span] for span in items if span in claims]
        unknown = [span for span in items if not any(_overlap(span, one.span) for one in found)]
        if len(known) >= max(_FEWEST_FOUND, len(unknown)) and len({one.kind for one in known}) == 1:
            kind, catalog = known[0].kind, known[0].catalog
            for span in unknown if kind in _LISTED_KINDS and is_of_kind(note, items[0], kind) else ():
                if not is_common(name := note.text[slice(*span)]):
                    yield Mention(ThingClaim(kind, catalog, name), span, plain=True)


def missing_from_file(note: Note, at: Span, key: CatalogKey, seen: Mapping[Lookup, Observation]) -> Iterator[Mention]:
    """The variables in the clause that names a `.env` file at `at`, which the file lacks."""
    clause, catalog = note.clause_at(at[0]), seen.get(key)
    for found in islice(VARIABLE.finditer(note.text, clause.start, clause.end), MAX_CANDIDATES):
        if isinstance(catalog, Catalog) and not (catalog.find(found[0]) or note.literal_at(found.start())):
            yield Mention(ThingClaim(ThingKind.VARIABLE, key, found[0]), found.span(), plain=True)


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
