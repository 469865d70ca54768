"""The model-labelled examples, and the variations of them that training adds.

A file in `examples/` is named for its label. `[es]` starts a language; each other line is one text, in which
`\\n` breaks a line.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cortexd.routing.kinds import Kind, Offer

HERE = Path(__file__).parent
LABELS: tuple[Kind | Offer, ...] = (*Kind, *Offer)
_TERSE = (Kind.APPROVAL, Kind.REFUSAL, Kind.FOLLOW_UP)


@dataclass(frozen=True)
class Example:
    text: str
    language: str
    label: Kind | Offer


def sections(path: Path) -> Iterator[tuple[str, str]]:
    """Each text of a file, with the heading that it stands under."""
    heading = ""
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("[") and line.endswith("]"):
            heading = line[1:-1]
        else:
            yield heading, line.replace("\\n", "\n")


def load_examples() -> list[Example]:
    return [
        Example(text, language, label)
        for label in LABELS
        for language, text in sections(HERE / "examples" / f"{label}.txt")
    ]


def variations(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """One variation of each example that keeps its label: careless typing, and small talk around it."""
    small_talk: dict[str, list[str]] = {}
    for example in examples:
        if example.label is Kind.CHATTER and "\n" not in example.text:
            small_talk.setdefault(example.language, []).append(example.text)
    for example in examples:
        text = example.text
        if isinstance(example.label, Kind):
            if example.label not in _TERSE and chance.random() < 0.25:
                aside = chance.choice(small_talk[example.language])
                text = f"{aside}. {text}" if chance.random() < 0.7 else f"{text}\n{aside}"
            if chance.random() < 0.2:
                text = _mistyped(text, chance)
            if chance.random() < 0.3:
                text = text.replace("?", "").replace("？", "")
        yield replace(example, text=text)


def _mistyped(text: str, chance: random.Random) -> str:
    if len(text) < 12:
        return text
    at = chance.randrange(1, len(text) - 2)
    slip = chance.choice((text[at + 1] + text[at], text[at], text[at] * 2 + text[at + 1]))
    return text[:at] + slip + text[at + 2 :]
