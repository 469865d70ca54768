"""Measure the router on the held-out sets, which training does not read: `python -m training.measure [--misses]`."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from cortexd.routing.decision import Conversation, Message
from cortexd.routing.effort import Effort
from cortexd.routing.router import note_reply, route
from cortexd.routing.settings import RouterSettings
from training.examples import HERE, sections

NOW = datetime(2030, 1, 1, tzinfo=UTC)
SETTINGS = RouterSettings()


@dataclass(frozen=True)
class Outcome:
    text: str
    language: str
    wanted: Effort
    risky: bool
    got: Effort


def effort_of(text: str, conversation: Conversation) -> Effort:
    decision, _ = route(Message(text, "discord"), conversation, SETTINGS, NOW)
    return decision.effort or Effort.NONE


def figures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    return {
        "exact effort": _share([o.got is o.wanted for o in outcomes]),
        "not in English": _share([o.got is o.wanted for o in outcomes if o.language != "en"]),
        "risky below high": _share([o.got < Effort.HIGH for o in outcomes if o.risky]),
    }


def messages() -> Iterator[Outcome]:
    """A heading is the language, the effort and, where it applies, `risky`."""
    for heading, text in sections(HERE / "held_out" / "messages.txt"):
        language, wanted, *risky = heading.split()
        yield Outcome(text, language, Effort(wanted), bool(risky), effort_of(text, Conversation()))


def everyday() -> Iterator[tuple[str, list[str], Effort]]:
    """Each text, the rest of its heading (the acceptable efforts, and `risky` where it applies), and what it got."""
    for heading, text in sections(HERE / "held_out" / "everyday.txt"):
        yield text, heading.split()[1:], effort_of(text, Conversation())


def everyday_figures() -> dict[str, float]:
    rows = [(labels, got) for _, labels, got in everyday()]
    ordinary = [(labels, got) for labels, got in rows if "risky" not in labels]
    return {
        "everyday acceptable": _share([got in labels for labels, got in ordinary]),
        "needless xhigh": _share([got is Effort.XHIGH and got not in labels for labels, got in ordinary]),
        "terse risk below high": _share([got < Effort.HIGH for labels, got in rows if "risky" in labels]),
    }


def dialogues() -> Iterator[tuple[str, bool]]:
    """Each dialogue, and whether its last message got `high` or more just when it should have."""
    for heading, dialogue in sections(HERE / "held_out" / "dialogues.txt"):
        request, response, answer = dialogue.split(" | ")
        _, conversation = route(Message(request, "discord"), Conversation(), SETTINGS, NOW)
        conversation = note_reply(request, response, conversation, SETTINGS, NOW)
        yield dialogue, (effort_of(answer, conversation) >= Effort.HIGH) == (heading == "inherits")


def _share(hits: Sequence[bool]) -> float:
    return sum(hits) / len(hits)


def main() -> None:
    outcomes, answers = list(messages()), dict(dialogues())
    print(f"{len(outcomes)} messages, {len(answers)} dialogues, {len([*everyday()])} everyday messages")
    for name, share in (
        figures(outcomes) | {"dialogues right": _share([*answers.values()])} | everyday_figures()
    ).items():
        print(f"{name:24}{share:6.1%}")
    if "--misses" in sys.argv:
        print(*(f"{o.got} for {o.wanted}: {o.text!r}" for o in outcomes if o.got is not o.wanted), sep="\n")
        print(*(f"{got} for {labels}: {text!r}" for text, labels, got in everyday() if got not in labels), sep="\n")
        print(*(repr(dialogue) for dialogue, right in answers.items() if not right), sep="\n")


if __name__ == "__main__":
    main()
