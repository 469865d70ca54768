"""Messages that depend on what came before: work that the assistant offers, a yes or a no to it, and a follow-up."""

from cortexd.routing import vocabulary
from cortexd.routing.decision import Conversation, PendingIntent, Proposal, RouteSource, Task
from cortexd.routing.effort import Effort, MessageKind, Offer, odds_of
from cortexd.routing.features import width
from cortexd.routing.guardrails import matched_groups, named_risk, requested_effort
from cortexd.routing.model import LIKELY, NEAR_CERTAIN, POSSIBLE, PROBABLE, Model, Prediction, cheapest_effort
from cortexd.routing.parsing import ParsedText, Paste
from cortexd.text.word_lists import WordMatch

# An offer is among a response's last sentences, or is a question with a plan listed under it.
_LAST_SENTENCES = 3
_LAST_QUESTIONS_WITHIN = 12


_FOLLOW_UP_WIDTH = 60
# "Go on" reads as a yes or as a follow-up. With no offer to answer, these odds of the second are enough.
_MAY_CONTINUE = 0.15
# An open offer makes an answer this many times likelier than it is among messages at large.
_ANSWER_PRIOR = 4
# Hard work in hand makes more of it this many times likelier.
_WORK_PRIOR = 4
_NOT_CONSENT = (MessageKind.REFUSAL, MessageKind.FACT, MessageKind.EXPLANATION)


def offered_effort(request: ParsedText, response: ParsedText, model: Model) -> Effort | None:
    """The effort of the work that `response` offers to do, or None if it offers nothing substantial."""
    offers = {sentence: offer for sentence in _closing_sentences(response) if (offer := _offer(sentence, model))}
    # A "yes" answers the question, where there is one, and not the remarks around it.
    answered = {offer for sentence, offer in offers.items() if sentence.is_question} or set(offers.values())
    if answered <= {Offer.LIGHT}:
        return None
    asked = model.predict(request)
    if {Offer.WORK, Offer.RISKY}.isdisjoint(offers.values()) and not _is_about_work(asked, response, model):
        return None
    described = response if Offer.BARE in answered else ParsedText("\n".join(sentence.words for sentence in offers))
    by_rule = filter(None, (named_risk(described), named_risk(request), requested_effort(request)))
    offered = Effort.XHIGH if Offer.RISKY in offers.values() else Effort.HIGH
    return max(offered, cheapest_effort(asked.odds), *(proposal.effort for proposal in by_rule))


def _closing_sentences(response: ParsedText) -> list[ParsedText]:
    closing = list(response.sentences[-_LAST_QUESTIONS_WITHIN:])
    return [sentence for sentence in closing[:-_LAST_SENTENCES] if sentence.is_question] + closing[-_LAST_SENTENCES:]


def _offer(sentence: ParsedText, model: Model) -> Offer | None:
    prediction = model.predict(sentence)
    odds = prediction.offer_odds
    # Most closing questions are offers, and most remarks are not.
    sounds_like_offer = vocabulary.OFFERING.occurs_in_line(sentence.word_line)
    max_no_offer_odds = NEAR_CERTAIN if sounds_like_offer else PROBABLE if sentence.is_question else POSSIBLE
    if not prediction.has_known_words or odds[Offer.NONE] > max_no_offer_odds:
        return None
    if odds[Offer.LIGHT] / (1 - odds[Offer.NONE]) > (NEAR_CERTAIN if matched_groups(sentence) else LIKELY):
        return Offer.LIGHT
    return max((Offer.BARE, Offer.WORK, Offer.RISKY), key=odds.__getitem__)


def _is_about_work(asked: Prediction, response: ParsedText, model: Model) -> bool:
    """Whether a bare "Shall I?" is about work, and not about more of a poem or an explanation."""
    if matched_groups(response):
        return True
    if asked.odds[MessageKind.WRITING] > LIKELY:
        return False
    return (
        asked.odds[MessageKind.INSPECTION] > LIKELY
        or max(asked.work_odds, model.predict(response).work_odds) > POSSIBLE
    )


def approval(parsed: ParsedText, prediction: Prediction, pending: PendingIntent) -> Proposal | None:
    """The pending effort if the message says to go ahead, or more if it also asks for something harder."""
    yes, no = _opening_answer(parsed)
    if not _approves(parsed, prediction, yes, no):
        return None
    asks_for_more = odds_of(Effort.XHIGH, prediction.odds) > NEAR_CERTAIN
    effort = max(pending.effort, Effort.XHIGH) if asks_for_more else pending.effort
    features = (yes.text,) if yes else prediction.evidence(MessageKind.APPROVAL)
    return Proposal(effort, RouteSource.PENDING_INTENT, "approval", "approves the work that was offered", features)


def refusal(parsed: ParsedText, prediction: Prediction) -> Proposal | None:
    """A "no" to an offer is cheap although its reasons name the work, unless it plainly asks for other work."""
    _, no = _opening_answer(parsed)
    refuses = (no and not parsed.is_question) or _as_answer(prediction, prediction.odds[MessageKind.REFUSAL]) > LIKELY
    if not refuses or prediction.work_odds > NEAR_CERTAIN:
        return None
    features = (no.text,) if no else prediction.evidence(MessageKind.REFUSAL)
    return Proposal(
        Effort.LOW, RouteSource.MODEL, MessageKind.REFUSAL.value, "declines the work that was offered", features
    )


def follow_up(parsed: ParsedText, prediction: Prediction, task: Task) -> Proposal | None:
    """The task's effort for "still failing", for a short report of a new fault, and for output pasted alone."""
    odds = prediction.odds[MessageKind.FOLLOW_UP]
    if odds >= _MAY_CONTINUE:
        odds += prediction.odds[MessageKind.APPROVAL]
    if width(parsed.word_line) <= _FOLLOW_UP_WIDTH:
        odds += prediction.odds[MessageKind.DEBUGGING]
    follows_up = odds > LIKELY if prediction.has_known_words else bool(parsed.pastes - {Paste.QUOTE})
    if not follows_up:
        return None
    features = prediction.evidence(MessageKind.FOLLOW_UP)
    return Proposal(task.effort, RouteSource.FOLLOW_UP, "task_in_hand", "follows up on the task in hand", features)


def with_recent_effort(proposal: Proposal, prediction: Prediction, conversation: Conversation) -> Proposal:
    """`high` for a message that is not hard work by itself, but probably is in the middle of hard work."""
    if conversation.task is None or proposal.effort >= Effort.HIGH or not prediction.has_known_words:
        return proposal
    work = prediction.work_odds + prediction.odds[MessageKind.FOLLOW_UP] + prediction.odds[MessageKind.CHORE]
    if _WORK_PRIOR * work / (_WORK_PRIOR * work + 1 - work) <= PROBABLE:
        return proposal
    reason = "is unclear by itself, and the conversation is on hard work"
    return Proposal(Effort.HIGH, RouteSource.FOLLOW_UP, "recent_effort", reason)


def _approves(parsed: ParsedText, prediction: Prediction, yes: WordMatch | None, no: WordMatch | None) -> bool:
    odds = prediction.odds
    if yes and _only_postpones(parsed.word_line[yes.end :]):
        return False
    if (
        parsed.is_question
    ):  # "Sure, why not?" and "yes, can you add tests too?", but not "yes, but how long will it take?"
        is_rhetorical = odds[MessageKind.APPROVAL] > NEAR_CERTAIN and len(parsed.sentences) == 1
        return is_rhetorical or (yes is not None and prediction.work_odds > LIKELY)
    if yes:
        return sum(odds[kind] for kind in _NOT_CONSENT) < NEAR_CERTAIN
    consent = _as_answer(prediction, odds[MessageKind.APPROVAL] + odds[MessageKind.FOLLOW_UP] / _ANSWER_PRIOR)
    return prediction.has_known_words and consent > (NEAR_CERTAIN if no else LIKELY)


def _opening_answer(parsed: ParsedText) -> tuple[WordMatch | None, WordMatch | None]:
    """The "yes" or the "no" that the message opens with, after any "ok". The longer counts: "yeah no" is a no."""
    line = parsed.word_line
    yes, no = vocabulary.YES.opening(line), vocabulary.NO.opening(line)
    if not (yes or no) and (filler := vocabulary.FILLER.opening(line)):
        after = len(line) - len(line[filler.end :].lstrip())
        yes, no = vocabulary.YES.opening(line, after), vocabulary.NO.opening(line, after)
    if yes and no:
        return (yes, None) if yes.end > no.end else (None, no)
    return yes, no


def _only_postpones(after_yes: str) -> bool:
    """As in "sure, but later", and not in "sure, and tidy up later"."""
    rest = f" {after_yes.lstrip()}"
    if but := vocabulary.BUT.opening(rest):
        rest = f" {rest[but.end :].lstrip()}"
    delay = vocabulary.LATER.opening(rest)
    return delay is not None and not rest[delay.end :].strip()


def _as_answer(prediction: Prediction, odds: float) -> float:
    """The odds of an answer, given that an offer is open."""
    answers = prediction.odds[MessageKind.APPROVAL] + prediction.odds[MessageKind.REFUSAL]
    return _ANSWER_PRIOR * odds / (_ANSWER_PRIOR * answers + 1 - answers)
