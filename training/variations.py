"""What training adds to the examples, afresh for each round."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cortexd.routing.effort import KINDS_OF, Effort, MessageKind, Offer
from cortexd.text.folding import fold, is_han_or_kana
from training.examples import HERE, Example, sections

_TERSE = (MessageKind.APPROVAL, MessageKind.REFUSAL, MessageKind.FOLLOW_UP, MessageKind.CHORE)
_STATEMENTS = (MessageKind.CHATTER, MessageKind.DEBUGGING, MessageKind.OPERATIONS, MessageKind.IMPLEMENTATION)
_WORK = (*KINDS_OF[Effort.HIGH], *KINDS_OF[Effort.XHIGH])
_BARE = (MessageKind.APPROVAL, MessageKind.REFUSAL, MessageKind.CHATTER)
# How a message starts in the middle of a conversation. It says nothing about what follows.
_LEAD_INS = {
    "en": ("ok", "ok now", "also", "and", "hmm", "wait,", "btw", "good. now", "actually", "pls", "hi hermes,", "so"),
    "zh": ("好，", "那", "对了，", "另外", "嗯", "然后", "顺便"),
    "vi": ("em ơi", "à", "rồi,", "vậy", "ok em,", "giờ"),
}
_SLOTS = ("topic", "concept", "condition", "valuable", "trifle", "safeguard")
_OFFERED: dict[MessageKind | Offer, Offer] = {
    **dict.fromkeys((MessageKind.WRITING, MessageKind.INSPECTION), Offer.LIGHT),
    **dict.fromkeys((MessageKind.IMPLEMENTATION, MessageKind.OPERATIONS, MessageKind.DEBUGGING), Offer.WORK),
    **dict.fromkeys((MessageKind.DESTRUCTIVE, MessageKind.SECURITY), Offer.RISKY),
}
_FILLINGS_OF_A_FRAME = 2
_FILLINGS_OF_AN_OFFER = 8


def variations(examples: Sequence[Example], chance: random.Random) -> list[Example]:
    makers = (_reworded, _framed, _statements, _lone_words)
    return [example for make in makers for example in make(examples, chance)]


def _reworded(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """One variation of each example that keeps its label: careless typing, names, and small talk around it."""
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
            if example.label not in _BARE and example.language in _LEAD_INS and chance.random() < 0.15:
                text = f"{chance.choice(_LEAD_INS[example.language])} {text}"
            if example.label not in _BARE and chance.random() < 0.2:
                text = _with_name(text, examples, chance)
            text = _careless(text, example.language, chance)
        yield replace(example, text=text)


def _careless(text: str, language: str, chance: random.Random) -> str:
    if chance.random() < 0.3:
        text = _mistyped(text, chance)
    if language == "vi" and chance.random() < 0.25:
        text = fold(text).replace("đ", "d")
    return text.replace("?", "").replace("？", "") if chance.random() < 0.3 else text


def _with_name(text: str, examples: Sequence[Example], chance: random.Random) -> str:
    """With a made-up name or path. The table spells one in pieces, whose meanings must not count."""
    source = re.findall("[a-z]{3,}", " ".join(example.text for example in chance.sample(examples, 20)).lower())
    parts = [chance.choice(source)[:3] + chance.choice(source)[-3:] for _ in range(chance.choice((1, 1, 1, 2, 4)))]
    words = text.split(" ")
    words.insert(chance.randint(1, len(words)), chance.choice("/-.").join(parts))
    return " ".join(words)


def _lone_words(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """A word by itself is an answer or a pointer, however grave its subject."""
    whole = {example.text.lower() for example in examples}
    for example in examples:
        if example.label in _WORK and chance.random() < 0.08:
            word = chance.choice(example.text.split()).lower()
            if word.isalpha() and 5 <= len(word) <= 14 and not is_han_or_kana(word) and word not in whole:
                yield Example(word, example.language, MessageKind.CHORE)


def _mistyped(text: str, chance: random.Random) -> str:
    if len(text) < 5:
        return text
    at = chance.randrange(1, len(text) - 1)
    slip = chance.choice((text[at + 1] + text[at], text[at], text[at] * 2 + text[at + 1]))
    return text[:at] + slip + text[at + 2 :]


def _framed(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """The frames with their slots filled, which teach what decides: the request, and for a removal its object.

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
