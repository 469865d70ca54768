"""Work that the assistant offers at the end of a response, as in "Shall I apply the fix?"."""

from cortexd.routing import vocabulary
from cortexd.routing.effort import Effort
from cortexd.routing.explicit import requested_effort
from cortexd.routing.groups import matched_groups
from cortexd.routing.guardrails import named_risk
from cortexd.routing.kinds import MessageKind, Offer
from cortexd.routing.meaning import cheapest_effort
from cortexd.routing.model import LIKELY, PLAINLY, POSSIBLY, PROBABLY, Model, Prediction
from cortexd.routing.reading import Reading

# An offer is among a response's last sentences, or is a question with a plan listed under it.
_LAST_SENTENCES = 3
_LAST_QUESTIONS_WITHIN = 12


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
    most_doubt = PLAINLY if sentence.folded in vocabulary.OFFERING else PROBABLY if sentence.asks else POSSIBLY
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
