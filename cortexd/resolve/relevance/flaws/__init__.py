"""The ways in which a passage can share a question's words and fail to answer it. The first that applies is given.

A doubt raised in error costs a check; one that is missed costs a confident wrong answer. So confidence needs a positive
sign that the passage says what was asked.
"""

from cortexd.resolve.relevance.candidate import Flaw
from cortexd.resolve.relevance.flaws import detail, explanation, mentions, reasons, stance, subject

# The passage plainly says something else. It is named in the chain and in `next_step`, but is never the answer.
NEAR_MISSES = (
    Flaw("{lacks_words}", subject.lacks_a_name),
    Flaw("{lacks_words}", subject.has_another_word_in_its_place),
    Flaw("it is about another sort of thing", subject.is_another_sort_of_thing),
    Flaw("it gives no {answer_type}", detail.lacks_the_answer_type),
    Flaw("its figure counts something else", detail.counts_something_else),
    Flaw("it names this only in the reason for something else", reasons.is_only_in_the_reason),
    Flaw("the port is that of something it connects to", subject.is_a_client_of_the_port),
    Flaw("it is not about security", subject.is_not_about_security),
    Flaw("it has not been written yet", explanation.is_a_placeholder),
    Flaw("it mentions the subject without explaining it", explanation.does_not_explain),
)
# The passage may be an answer in other words. It is offered, without confidence.
LEADS = (
    Flaw("{lacks_words}", lambda candidate: bool(candidate.missing)),
    Flaw("the question is too general to be sure", subject.is_too_general),
    Flaw("it may be about another thing", subject.may_be_of_another_thing),
    Flaw("no one sentence of it speaks of the whole question", subject.is_scattered),
    Flaw("it gives no clear {answer_type}", detail.may_lack_the_answer_type),
    Flaw("its figure may count something else", detail.may_count_something_else),
    Flaw("it does not say which", detail.does_not_say_which),
    Flaw("it is tentative", stance.is_tentative),
    Flaw("it speaks of the past", stance.is_bygone),
    Flaw("it says what is not so", stance.is_denied),
    Flaw("it may say the opposite", stance.says_the_opposite),
    Flaw("its {answer_type} may be for something else", reasons.explains_something_else),
    Flaw("it says that this was passed over", reasons.was_passed_over),
    Flaw("it does not say that this was dropped", reasons.was_kept),
    Flaw("it is a passing mention, deep in the docs", mentions.is_a_passing_mention),
    Flaw("it may not say what to do", explanation.may_not_instruct),
    Flaw("it may not explain the subject", explanation.may_not_explain),
    Flaw("it only mentions the subject", mentions.only_mentions),
)
