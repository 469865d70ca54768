"""Messages that lean on what came before: the assistant's offer, the answer to it, and a follow-up."""

from cortexd.routing import vocabulary
from cortexd.routing.decision import PendingIntent, Proposal, RouteSource, Task
from cortexd.routing.effort import Effort
from cortexd.routing.groups import matched_groups
from cortexd.routing.guardrails import named_risk, requested_effort
from cortexd.routing.kinds import Kind, Offer, odds_of
from cortexd.routing.meaning import cheapest_effort
from cortexd.routing.model import Judgement, Model
from cortexd.routing.reading import Paste, Reading
from cortexd.routing.terms import Hit, width

# An offer is among a response's last sentences, or is a question with a plan listed under it.
_LAST_SENTENCES = 3
_LAST_QUESTIONS_WITHIN = 12
_FOLLOW_UP_WIDTH = 60
# An open offer makes an answer this many times likelier than it is among messages at large.
_ANSWER_PRIOR = 4
_POSSIBLY, _LIKELY, _PROBABLY, _PLAINLY = 0.3, 0.5, 0.7, 0.85
_NOT_CONSENT = (Kind.REFUSAL, Kind.FACT, Kind.EXPLANATION)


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
    ruled = filter(None, (named_risk(described), named_risk(request), requested_effort(request)))
    offered = Effort.XHIGH if Offer.RISKY in offers.values() else Effort.HIGH
    return max(offered, cheapest_effort(asked.odds), *(proposal.effort for proposal in ruled))


def approval(reading: Reading, judgement: Judgement, pending: PendingIntent) -> Proposal | None:
    """The pending effort if the message says to go ahead, or more if it also asks for something harder."""
    yes, no = _opening_answer(reading)
    odds = judgement.odds
    if yes and _only_puts_off(reading.folded[yes.end :]):
        return None
    if reading.asks:  # "Sure, why not?" and "yes, can you add tests too?", but not "yes, but how long will it take?"
        approves = odds[Kind.APPROVAL] > _PLAINLY and len(reading.sentences) == 1
        approves |= yes is not None and _work_odds(judgement) > _LIKELY
    elif yes:
        approves = sum(odds[kind] for kind in _NOT_CONSENT) < _PLAINLY
    else:
        consent = _as_answer(judgement, odds[Kind.APPROVAL] + odds[Kind.FOLLOW_UP] / _ANSWER_PRIOR)
        approves = judgement.understood and consent > (_PLAINLY if no else _LIKELY)
    if not approves:
        return None
    effort = max(pending.effort, Effort.XHIGH) if odds_of(Effort.XHIGH, odds) > _PLAINLY else pending.effort
    features = (yes.term,) if yes else judgement.evidence(Kind.APPROVAL)
    return Proposal(effort, RouteSource.PENDING_INTENT, "approval", "approves the work that was offered", features)


def refusal(reading: Reading, judgement: Judgement) -> Proposal | None:
    """A "no" to an offer is cheap although its reasons name the work, unless it plainly asks for other work."""
    _, no = _opening_answer(reading)
    refuses = (no and not reading.asks) or _as_answer(judgement, judgement.odds[Kind.REFUSAL]) > _LIKELY
    if not refuses or _work_odds(judgement) > _PLAINLY:
        return None
    features = (no.term,) if no else judgement.evidence(Kind.REFUSAL)
    return Proposal(Effort.LOW, RouteSource.MODEL, Kind.REFUSAL.value, "declines the work that was offered", features)


def follow_up(reading: Reading, judgement: Judgement, task: Task) -> Proposal | None:
    """The task's effort for "still failing", for a short report of a new fault, and for output pasted alone."""
    odds = judgement.odds[Kind.FOLLOW_UP]
    if width(reading.folded) <= _FOLLOW_UP_WIDTH:
        odds += judgement.odds[Kind.DEBUGGING]
    if not (odds > _LIKELY if judgement.understood else reading.pastes - {Paste.QUOTE}):
        return None
    features = judgement.evidence(Kind.FOLLOW_UP)
    return Proposal(task.effort, RouteSource.FOLLOW_UP, "task_in_hand", "follows up on the task in hand", features)


def _closing_sentences(response: Reading) -> list[Reading]:
    closing = [Reading(sentence) for sentence in response.sentences[-_LAST_QUESTIONS_WITHIN:]]
    return [sentence for sentence in closing[:-_LAST_SENTENCES] if sentence.asks] + closing[-_LAST_SENTENCES:]


def _offer(sentence: Reading, model: Model) -> Offer | None:
    judgement = model.judge(sentence)
    odds = judgement.offer_odds
    # Most closing questions are offers, and most remarks are not.
    doubt = _PLAINLY if sentence.folded in vocabulary.OFFERING else _PROBABLY if sentence.asks else _POSSIBLY
    if not judgement.understood or odds[Offer.NONE] > doubt:
        return None
    if odds[Offer.LIGHT] / (1 - odds[Offer.NONE]) > (_PLAINLY if matched_groups(sentence) else _LIKELY):
        return Offer.LIGHT
    return max((Offer.BARE, Offer.WORK, Offer.RISKY), key=odds.__getitem__)


def _is_about_work(asked: Judgement, response: Reading, model: Model) -> bool:
    """Whether a bare "Shall I?" is about work, and not about more of a poem or an explanation."""
    if matched_groups(response):
        return True
    if asked.odds[Kind.WRITING] > _LIKELY:
        return False
    return asked.odds[Kind.INSPECTION] > _LIKELY or max(map(_work_odds, (asked, model.judge(response)))) > _POSSIBLY


def _opening_answer(reading: Reading) -> tuple[Hit | None, Hit | None]:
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


def _as_answer(judgement: Judgement, odds: float) -> float:
    answers = judgement.odds[Kind.APPROVAL] + judgement.odds[Kind.REFUSAL]
    return _ANSWER_PRIOR * odds / (_ANSWER_PRIOR * answers + 1 - answers)


def _work_odds(judgement: Judgement) -> float:
    return odds_of(Effort.HIGH, judgement.odds) + odds_of(Effort.XHIGH, judgement.odds)
