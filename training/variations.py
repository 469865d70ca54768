"""What training adds to the examples, afresh for each round."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cortexd.routing.effort import MessageKind, Offer
from training.examples import HERE, Example, sections

_TERSE = (MessageKind.APPROVAL, MessageKind.REFUSAL, MessageKind.FOLLOW_UP)
_STATEMENTS = (MessageKind.CHATTER, MessageKind.DEBUGGING, MessageKind.OPERATIONS, MessageKind.IMPLEMENTATION)
_SLOTS = ("topic", "concept", "condition")
_OFFERED: dict[MessageKind | Offer, Offer] = {
    **dict.fromkeys((MessageKind.WRITING, MessageKind.INSPECTION), Offer.LIGHT),
    **dict.fromkeys((MessageKind.IMPLEMENTATION, MessageKind.OPERATIONS, MessageKind.DEBUGGING), Offer.WORK),
    **dict.fromkeys((MessageKind.DESTRUCTIVE, MessageKind.SECURITY), Offer.RISKY),
}
_FILLINGS_OF_A_FRAME = 2
_FILLINGS_OF_AN_OFFER = 8


def variations(examples: Sequence[Example], chance: random.Random) -> list[Example]:
    return [*_reworded(examples, chance), *_framed(examples, chance), *_statements(examples, chance)]


def _reworded(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """One variation of each example that keeps its label: careless typing, and small talk around it."""
    small_talk: dict[str, list[str]] = {}
    for example in examples:
        if example.label is MessageKind.CHATTER and "\n" not in example.text:
            small_talk.setdefault(example.language, []).append(example.text)
    for example in examples:
        text = example.text
        if isinstance(example.label, MessageKind):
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


def _framed(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """The frames with their slots filled, which teach that the request decides and not its subject.

    A heading in `frames.txt` is a language, then a kind, a slot, or `offer`. An offer's `{task}` is an example's order.
    """
    texts, orders = defaultdict(list), defaultdict(list)
    for heading, text in sections(HERE / "frames.txt"):
        texts[tuple(heading.split())].append(text)
    for example in examples:
        if example.label in _OFFERED and len(example.text) < 70 and not {*"?？\n"} & {*example.text}:
            orders[example.language].append(example)
    for (language, label), frames in texts.items():
        if label == "offer":
            for frame in frames * _FILLINGS_OF_AN_OFFER:
                order = chance.choice(orders[language])
                yield Example(frame.format(task=order.text), language, _OFFERED[order.label])
        elif label not in _SLOTS:
            for frame in frames * _FILLINGS_OF_A_FRAME:
                fillings = {slot: chance.choice(texts.get((language, slot), [""])) for slot in _SLOTS}
                yield Example(frame.format(**fillings), language, MessageKind(label))


def _statements(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """Most of a response is remarks, findings and steps, which read like users' messages and offer nothing."""
    for example in examples:
        if example.label in _STATEMENTS and not example.text.endswith(("?", "？")) and chance.random() < 0.06:
            yield replace(example, label=Offer.NONE)
