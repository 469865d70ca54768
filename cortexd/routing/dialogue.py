"""Messages that depend on what came before: work that the assistant offers, a yes or a no to it, and a follow-up."""

from cortexd.routing import vocabulary
from cortexd.routing.decision import PendingIntent, Proposal, RouteSource, Task
from cortexd.routing.effort import Effort, MessageKind, Offer, odds_of
from cortexd.routing.features import width
from cortexd.routing.guardrails import matched_groups, named_risk, requested_effort
from cortexd.routing.model import LIKELY, PLAINLY, POSSIBLY, PROBABLY, Model, Prediction, cheapest_effort
from cortexd.routing.parsing import Paste, Reading
from cortexd.text.word_lists import WordMatch

# An offer is among a response's last sentences, or is a question with a plan listed under it.
_LAST_SENTENCES = 3
_LAST_QUESTIONS_WITHIN = 12


_FOLLOW_UP_WIDTH = 60
# An open offer makes an answer this many times likelier than it is among messages at large.
_ANSWER_PRIOR = 4
_NOT_CONSENT = (MessageKind.REFUSAL, MessageKind.FACT, MessageKind.EXPLANATION)


def offered_effort(request: Reading, response: Reading, model: Model) -> Effort | None:
    """The effort of the work that `response` offers to do, or None if it offers nothing substantial."""
    offers = {sentence: offer for sentence in _closing_sentences(response) if (offer := _offer(sentence, model))}
    # A "yes" answers the question, where there is one, and not the remarks around it.
    answered = {offer for sentence, offer in offers.items() if sentence.asks} or set(offers.values())
    if answered <= {Offer.LIGHT}:
        return None
    asked = model.judge(request)
    if {Offer.WORK, Offer.RISKY}.isdisjoint(offers.values()) and not _is_about_work(asked, response, model):
        return None
    described = response if Offer.BARE in answered else Reading("\n".join(sentence.words for sentence in offers))
    by_rule = filter(None, (named_risk(described), named_risk(request), requested_effort(request)))
    offered = Effort.XHIGH if Offer.RISKY in offers.values() else Effort.HIGH
    return max(offered, cheapest_effort(asked.odds), *(proposal.effort for proposal in by_rule))


def _closing_sentences(response: Reading) -> list[Reading]:
    closing = list(response.sentences[-_LAST_QUESTIONS_WITHIN:])
    return [sentence for sentence in closing[:-_LAST_SENTENCES] if sentence.asks] + closing[-_LAST_SENTENCES:]


def _offer(sentence: Reading, model: Model) -> Offer | None:
    judgement = model.judge(sentence)
    odds = judgement.offer_odds
    # Most closing questions are offers, and most remarks are not.
    sounds_like_offer = vocabulary.OFFERING.occurs_in_line(sentence.folded)
    most_doubt = PLAINLY if sounds_like_offer else PROBABLY if sentence.asks else POSSIBLY
    if not judgement.understood or odds[Offer.NONE] > most_doubt:
        return None
    if odds[Offer.LIGHT] / (1 - odds[Offer.NONE]) > (PLAINLY if matched_groups(sentence) else LIKELY):
        return Offer.LIGHT
    return max((Offer.BARE, Offer.WORK, Offer.RISKY), key=odds.__getitem__)


def _is_about_work(asked: Prediction, response: Reading, model: Model) -> bool:
    """Whether a bare "Shall I?" is about work, and not about more of a poem or an explanation."""
    if matched_groups(response):
        return True
    if asked.odds[MessageKind.WRITING] > LIKELY:
        return False
    return (
        asked.odds[MessageKind.INSPECTION] > LIKELY or max(asked.work_odds, model.judge(response).work_odds) > POSSIBLY
    )


def approval(reading: Reading, judgement: Prediction, pending: PendingIntent) -> Proposal | None:
    """The pending effort if the message says to go ahead, or more if it also asks for something harder."""
    yes, no = _opening_answer(reading)
    if not _approves(reading, judgement, yes, no):
        return None
    asks_for_more = odds_of(Effort.XHIGH, judgement.odds) > PLAINLY
    effort = max(pending.effort, Effort.XHIGH) if asks_for_more else pending.effort
    features = (yes.text,) if yes else judgement.evidence(MessageKind.APPROVAL)
    return Proposal(effort, RouteSource.PENDING_INTENT, "approval", "approves the work that was offered", features)


def refusal(reading: Reading, judgement: Prediction) -> Proposal | None:
    """A "no" to an offer is cheap although its reasons name the work, unless it plainly asks for other work."""
    _, no = _opening_answer(reading)
    refuses = (no and not reading.asks) or _as_answer(judgement, judgement.odds[MessageKind.REFUSAL]) > LIKELY
    if not refuses or judgement.work_odds > PLAINLY:
        return None
    features = (no.text,) if no else judgement.evidence(MessageKind.REFUSAL)
    return Proposal(
        Effort.LOW, RouteSource.MODEL, MessageKind.REFUSAL.value, "declines the work that was offered", features
    )


def follow_up(reading: Reading, judgement: Prediction, task: Task) -> Proposal | None:
    """The task's effort for "still failing", for a short report of a new fault, and for output pasted alone."""
    odds = judgement.odds[MessageKind.FOLLOW_UP]
    if width(reading.folded) <= _FOLLOW_UP_WIDTH:
        odds += judgement.odds[MessageKind.DEBUGGING]
    follows_up = odds > LIKELY if judgement.understood else bool(reading.pastes - {Paste.QUOTE})
    if not follows_up:
        return None
    features = judgement.evidence(MessageKind.FOLLOW_UP)
    return Proposal(task.effort, RouteSource.FOLLOW_UP, "task_in_hand", "follows up on the task in hand", features)


def _approves(reading: Reading, judgement: Prediction, yes: WordMatch | None, no: WordMatch | None) -> bool:
    odds = judgement.odds
    if yes and _only_puts_off(reading.folded[yes.end :]):
        return False
    if reading.asks:  # "Sure, why not?" and "yes, can you add tests too?", but not "yes, but how long will it take?"
        is_rhetorical = odds[MessageKind.APPROVAL] > PLAINLY and len(reading.sentences) == 1
        return is_rhetorical or (yes is not None and judgement.work_odds > LIKELY)
    if yes:
        return sum(odds[kind] for kind in _NOT_CONSENT) < PLAINLY
    consent = _as_answer(judgement, odds[MessageKind.APPROVAL] + odds[MessageKind.FOLLOW_UP] / _ANSWER_PRIOR)
    return judgement.understood and consent > (PLAINLY if no else LIKELY)


def _opening_answer(reading: Reading) -> tuple[WordMatch | None, WordMatch | None]:
    """The "yes" or the "no" that the message opens with. The longer counts: "yeah no" is a no."""
    yes, no = vocabulary.YES.opening(reading.folded), vocabulary.NO.opening(reading.folded)
    if yes and no:
        return (yes, None) if yes.end > no.end else (None, no)
    return yes, no


def _only_puts_off(after_yes: str) -> bool:
    """As in "sure, but later", and not in "sure, and tidy up later"."""
    rest = f" {after_yes.lstrip()}"
    if but := vocabulary.BUT.opening(rest):
        rest = f" {rest[but.end :].lstrip()}"
    delay = vocabulary.LATER.opening(rest)
    return delay is not None and not rest[delay.end :].strip()


def _as_answer(judgement: Prediction, odds: float) -> float:
    """The odds of an answer, given that an offer is open."""
    answers = judgement.odds[MessageKind.APPROVAL] + judgement.odds[MessageKind.REFUSAL]
    return _ANSWER_PRIOR * odds / (_ANSWER_PRIOR * answers + 1 - answers)
