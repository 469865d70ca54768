"""Clues put into a few lines, for a person or a model to read."""

from collections.abc import Sequence

from cortexd import confidence
from cortexd.confidence import Source
from cortexd.resolve.evidence.clues import Clue
from cortexd.text.secrets import preview

_LONGEST_ANSWER = 560
_LONGEST_MISS = 160
_MAX_LINES = 8
_AS_GOOD = 0.3
"""A clue whose fit is this close to that of the best is shown with it."""


def closest(miss: Clue) -> str:
    """The reader may see in it a paraphrase that the rules did not."""
    text = preview(miss.passage.text, _LONGEST_MISS)
    return f'The closest is {confidence.citation(miss.claim)} "{text}", but {miss.doubt}.'


def worded(best: Clue, usable: Sequence[Clue], caveats: Sequence[Clue]) -> str:
    """The best clue with its equals from the same place, then what others add, for as long as there is room."""
    peers = [one for one in usable if one.bearing is best.bearing and one.passage.text != best.passage.text]
    if best.claim.source is Source.LIVE:
        near, others = [one for one in peers if one.claim.source is Source.LIVE], []
    else:
        as_good = [one for one in peers if one.fit >= best.fit - _AS_GOOD]
        near = [one for one in as_good if one.passage.where == best.passage.where]
        # Memory may hold a local exception to the docs, and the reverse, even in other words.
        elsewhere = as_good + [one for one in peers if one.claim.source is not best.claim.source and not best.doubt]
        others = [one for one in elsewhere if one not in near and (one.value is None or one.value != best.value)]

    lines, label = [], ""
    for one in (best, *near):
        is_new_label = one.passage.label not in ("", label)
        lines.append(one.passage.labelled if is_new_label else one.passage.text)
        label = one.passage.label
    lines[1:1] = map(_cited, caveats)
    return _fitted(list(dict.fromkeys([*lines, *map(_cited, others[:2])])))


def _cited(clue: Clue) -> str:
    place = f" {clue.passage.where}:" if clue.claim.source is Source.DOCS else ""
    return f"{confidence.citation(clue.claim)}{place} {clue.passage.text}"


def _fitted(lines: list[str]) -> str:
    if len(lines[0]) > _LONGEST_ANSWER:
        return f"{lines[0][:_LONGEST_ANSWER]}…"
    shown = lines[:_MAX_LINES]
    while len("\n".join(shown)) > _LONGEST_ANSWER:
        shown.pop()
    return "\n".join([*shown, "…"] if len(shown) < len(lines) else shown)
