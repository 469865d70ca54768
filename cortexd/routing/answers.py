"""Messages that depend on what came before: a yes or a no to an offer, and a follow-up on the task in hand."""

from cortexd.routing import vocabulary
from cortexd.routing.decision import PendingIntent, Proposal, RouteSource, Task
from cortexd.routing.effort import Effort
from cortexd.routing.kinds import MessageKind, odds_of
from cortexd.routing.model import LIKELY, PLAINLY, Prediction
from cortexd.routing.reading import Paste, Reading
from cortexd.routing.terms import TermMatch, width

_FOLLOW_UP_WIDTH = 60
# An open offer makes an answer this many times likelier than it is among messages at large.
_ANSWER_PRIOR = 4
_NOT_CONSENT = (MessageKind.REFUSAL, MessageKind.FACT, MessageKind.EXPLANATION)


def approval(reading: Reading, judgement: Prediction, pending: PendingIntent) -> Proposal | None:
    """The pending effort if the message says to go ahead, or more if it also asks for something harder."""
    yes, no = _opening_answer(reading)
    if not _approves(reading, judgement, yes, no):
        return None
    asks_for_more = odds_of(Effort.XHIGH, judgement.odds) > PLAINLY
    effort = max(pending.effort, Effort.XHIGH) if asks_for_more else pending.effort
    features = (yes.term,) if yes else judgement.evidence(MessageKind.APPROVAL)
    return Proposal(effort, RouteSource.PENDING_INTENT, "approval", "approves the work that was offered", features)


def refusal(reading: Reading, judgement: Prediction) -> Proposal | None:
    """A "no" to an offer is cheap although its reasons name the work, unless it plainly asks for other work."""
    _, no = _opening_answer(reading)
    refuses = (no and not reading.asks) or _as_answer(judgement, judgement.odds[MessageKind.REFUSAL]) > LIKELY
    if not refuses or judgement.work_odds > PLAINLY:
        return None
    features = (no.term,) if no else judgement.evidence(MessageKind.REFUSAL)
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


def _approves(reading: Reading, judgement: Prediction, yes: TermMatch | None, no: TermMatch | None) -> bool:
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


def _opening_answer(reading: Reading) -> tuple[TermMatch | None, TermMatch | None]:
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
