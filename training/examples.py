"""The model-labelled examples.

A file in `examples/` is named for its label. `[es]` starts a language, and `[other]` a mix of them;
each other line is one text, in which `\\n` breaks a line.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cortexd.routing.effort import MessageKind, Offer

HERE = Path(__file__).parent
LABELS: tuple[MessageKind | Offer, ...] = (*MessageKind, *Offer)


@dataclass(frozen=True)
class Example:
    text: str
    language: str
    label: MessageKind | Offer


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
