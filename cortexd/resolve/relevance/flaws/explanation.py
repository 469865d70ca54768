"""Does the passage say how the thing works, or how to do it?"""

import re

from cortexd.confidence import Source
from cortexd.resolve.english.terms import content_words, terms
from cortexd.resolve.evidence.passages import sentence_texts
from cortexd.resolve.phrases import Phrases, words
from cortexd.resolve.question.answer_types import INSTRUCTIONS
from cortexd.resolve.relevance.candidate import Candidate

_PLACEHOLDER = Phrases("^ todo/tbd/tba/wip/undocumented, ^ not yet? documented/written, ^ coming soon, ^ to be written")
_DESCRIBES_WORKINGS = Phrases("then/when/whenever/if/until/each/every/by/using/and/into/after/before")
_INSTRUCTS = Phrases("^ to/run/use/call/set/add/copy/edit/open/pass/create/install/start/first, you can/should/must")
_GIVES_STEPS = Phrases("^ _ the/a/an/your/it/to, then/via/with, by *ing")
_ENDS_IN_A_COMMAND = re.compile(r"`[^` ]+ [^`]+`\.?$")
_EXPLAINS_NOTHING = Phrases(
    "^ see/refer _? _? _? _? $, ^ _ _? is/are in/under/not? _ $, ^ _ _? was/were added/introduced"
)
_OPENING_WORDS = 4


def is_a_placeholder(candidate: Candidate) -> bool:
    return candidate.passage.claim.source is Source.DOCS and _PLACEHOLDER.occur_in(candidate.passage.text)


def does_not_explain(candidate: Candidate) -> bool:
    """A note explains a thing only if it opens with it and goes on to say what happens, or gives a command."""
    question, passage = candidate.question, candidate.passage
    if not question.asks_how or passage.claim.source is Source.DOCS or "`" in passage.text:
        return False
    if question.says("default", "support"):  # These ask the docs for a fact, which a note may hold.
        return False
    if question.answer_type is INSTRUCTIONS:
        return not INSTRUCTIONS.is_in(passage.text)
    opens_with_it = question.terms & terms(" ".join(content_words(candidate.sentence)[:1]))
    return not (opens_with_it and _DESCRIBES_WORKINGS.occur_in(passage.text))


def may_not_explain(candidate: Candidate) -> bool:
    """Docs explain what is in their headings or opens their sentences. Of a note, only a command can be trusted to."""
    question, passage = candidate.question, candidate.passage
    if not question.asks_how:
        return False
    is_about_it = passage.claim.source is Source.DOCS and question.is_mentioned_in(_opening(candidate))
    gives_a_command = question.answer_type is INSTRUCTIONS and "`" in passage.text
    return _EXPLAINS_NOTHING.occur_in(passage.text) or not (is_about_it or gives_a_command)


def may_not_instruct(candidate: Candidate) -> bool:
    question, passage = candidate.question, candidate.passage
    if question.answer_type is not INSTRUCTIONS:
        return False
    is_imperative = any(map(_INSTRUCTS.occur_in, sentence_texts(passage.text)))
    if not passage.is_deep_in_docs:
        return not (is_imperative or "`" in passage.text or _GIVES_STEPS.occur_in(passage.text))
    # A long manual quotes commands for many reasons, so the task must be named at the start.
    instructs = is_imperative or _ENDS_IN_A_COMMAND.search(passage.text)
    return not (instructs and question.is_covered_by(_opening(candidate)))


def _opening(candidate: Candidate) -> str:
    return candidate.passage.in_context(" ".join(words(candidate.sentence)[:_OPENING_WORDS]))
