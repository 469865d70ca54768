"""What a setting in one of the project's files is set to."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cortexd.resolve.english.terms import covered_by, key_terms, terms
from cortexd.resolve.evidence.clues import Clue, observation
from cortexd.resolve.evidence.world import Setting, World
from cortexd.resolve.matrix import Situation
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import PERSON, TIME
from cortexd.text.wording import clipped

_LONGEST_VALUE = 200
_SAYS_NOTHING_IN_A_KEY = "seconds ms minutes count num number enabled name path dir config"


def setting(question: Question, _earlier: Sequence[Clue], world: World) -> list[Clue]:
    if not question.subject or question.answer_type in (PERSON, TIME):  # No setting says who or when.
        return []
    return matching(question, world.settings())


def declared_version(question: Question, world: World) -> list[Clue]:
    """The version that the project gives itself, or asks of a dependency."""
    settings = [one for one in world.settings() if any(map(str.isdigit, one.value))]
    if not question.subject:
        own = [one for one in settings if one.key[-1] == "version" and one.key[:-1] in ((), ("project",), ("package",))]
        doubt = None if question.says("project", "app", "application", "package") else "the question names no program"
        return [_quoted(one, doubt) for one in own[:1]]
    return [found.doubted("it is what the project declares") for found in matching(question, settings)]


def matching(question: Question, settings: Iterable[Setting]) -> list[Clue]:
    """A setting answers when its name holds all of the subject and little else, and no other setting fits as well."""
    asked = covered_by(question.text) | terms(_SAYS_NOTHING_IN_A_KEY)
    asks_for_a_setting = question.situation is not Situation.FACT
    exact, near = [], []
    for one in settings:
        whole, last = key_terms(" ".join(one.key)), key_terms(one.key[-1])
        if not (question.terms & whole and question.terms <= whole | terms(one.where)):
            continue
        if question.answer_type and question.answer_type.value and question.is_unmet_by(one.value):
            continue
        is_named = last <= asked and bool(last & question.terms) and (asks_for_a_setting or len(question.terms) > 1)
        if is_named or whole <= asked:
            exact.append(one)
        elif asks_for_a_setting:
            near.append(one)
    if len({one.value for one in exact}) == 1:
        return [_quoted(exact[0])]
    if not exact:
        return [replace(_quoted(one, "the setting's name is only similar"), value=None) for one in near]
    return [replace(_quoted(one, None if question.files else "several settings fit"), value=None) for one in exact]


def _quoted(one: Setting, doubt: str | None = None) -> Clue:
    value = clipped(one.value, _LONGEST_VALUE)
    return observation(f"{one.where}: {'.'.join(one.key)} = {value}", one.where, doubt, value.lower())
