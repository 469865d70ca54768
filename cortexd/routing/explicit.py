"""An effort that the message asks for: "think hard", "use medium effort"."""

import re
from collections.abc import Iterator

from cortexd.routing import vocabulary
from cortexd.routing.decision import Proposal, RouteSource, highest
from cortexd.routing.effort import Effort
from cortexd.routing.reading import Reading
from cortexd.routing.stance import is_asked_about, is_narrated, is_negated
from cortexd.routing.terms import TermMatch

_PHRASES = (
    (Effort.MAX, vocabulary.THINK_MOST),
    (Effort.LOW, vocabulary.THINK_LITTLE),
    (Effort.XHIGH, vocabulary.THINK_HARD),
    (Effort.NONE, vocabulary.THINK_NOT),
)
_NAME = f"({'|'.join([*Effort, 'ultra'])})"
# They are matched in folded text. "Effort" has an everyday sense too, so what follows it counts.
_WAYS_TO_NAME = (
    f"(?:use|with|at|on) {_NAME} (?:reasoning|thinking|effort(?= $| for | on | please ))",
    f"(?:reasoning effort|reasoning level|reasoning|effort) (?:to )?{_NAME}(?= $| for | and | please )",
    f"{_NAME} reasoning",
    "(?<=^ )(xhigh)",
)
_NAMED_EFFORT = re.compile(f" (?:{'|'.join(_WAYS_TO_NAME)})(?= )")


def requested_effort(reading: Reading) -> Proposal | None:
    """The highest, if it asks for several."""
    requests = [
        Proposal(effort, RouteSource.EXPLICIT, effort.value, f"asks for {effort} effort", (hit.term,))
        for sentence in reading.sentences
        for effort, hit in _efforts_in(sentence.folded)
        if not (is_negated(sentence, hit) or is_narrated(sentence, hit) or is_asked_about(sentence, hit))
    ]
    return highest(*requests)


def _efforts_in(folded: str) -> Iterator[tuple[Effort, TermMatch]]:
    for effort, phrases in _PHRASES:
        for hit in phrases.find(folded):
            yield effort, hit
    for match in _NAMED_EFFORT.finditer(folded):
        yield Effort(match[match.lastindex or 0]), TermMatch(match[0][1:], match.start() + 1, match.end())
