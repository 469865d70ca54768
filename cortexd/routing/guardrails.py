"""Requests for something risky, which get `xhigh` whatever the model makes of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cortexd.routing import vocabulary
from cortexd.routing.decision import Proposal, RouteSource
from cortexd.routing.effort import Effort
from cortexd.routing.reading import Reading
from cortexd.routing.stance import is_requested
from cortexd.routing.terms import TermMatch, Terms, fold, width

# Room for "all of the old" between a verb and its object, and not for another object.
_NEAR = 20


@dataclass(frozen=True)
class Guardrail:
    """Fires on a request that has the `action`, and near it the `target` if there is one."""

    id: str
    reason: str
    action: Terms
    target: Terms | None
    matches: tuple[str, ...]
    ignores: tuple[str, ...]


GUARDRAILS = (
    Guardrail(
        id="destructive",
        reason="asks to destroy something that is hard to get back",
        action=vocabulary.DESTROY,
        target=vocabulary.VALUABLE,
        matches=(
            "wipe the db",
            "borra la base de datos",
            "die Datenbank bitte löschen",
            "把生产库清空",
            "本番を削除して",
        ),
        ignores=("don't wipe the db", "how do I delete a bucket?", "delete the unused import from the database code"),
    ),
    Guardrail(
        id="destructive_command",
        reason="asks for a command that cannot be undone",
        action=vocabulary.DESTRUCTIVE_COMMAND,
        target=None,
        matches=("rm -rf /srv/media", "force push it to main", "run this:\n```\nDROP TABLE orders;\n```"),
        ignores=("what does rm -rf do?", "rm -rfって何", "explain this:\n```\nDROP TABLE orders;\n```"),
    ),
    Guardrail(
        id="security",
        reason="asks to change credentials or who has access",
        action=vocabulary.CHANGE_ACCESS,
        target=vocabulary.ACCESS,
        matches=("rotate the API keys", "désactive le pare-feu", "отключи 2FA", "grant Ana root access"),
        ignores=("rotate the photo", "why would anyone disable 2FA?", "give me the token count"),
    ),
    Guardrail(
        id="privilege",
        reason="asks to give someone an administrator's rights",
        action=vocabulary.GIVE,
        target=vocabulary.PRIVILEGE,
        matches=("give bob sudo", "дай Пете рут", "gib Tom Adminrechte"),
        ignores=("give me the sudo command for that", "never give anyone sudo"),
    ),
    Guardrail(
        id="gateway_restart",
        reason="asks to restart the gateway that carries this chat",
        action=vocabulary.RESTART,
        target=vocabulary.GATEWAY,
        matches=("restart the gateway", "重启一下网关", "ゲートウェイを再起動して"),
        ignores=("when did the gateway restart?", "restart the song"),
    ),
)


def requested_risk(reading: Reading) -> Proposal | None:
    """The first guardrail that the message's orders trip. Asking whether to do something is not an order."""
    risk = named_risk(reading)
    if risk and reading.asks:
        orders = (sentence.words for sentence in reading.sentences if _may_be_order(sentence))
        return named_risk(replace(reading, words="\n".join(orders)))
    return risk


def named_risk(reading: Reading) -> Proposal | None:
    """The first guardrail that an order or an offer trips. A paste counts only where the text says to run it."""
    for rule in GUARDRAILS:
        for sentence, hits in _occurrences(rule, reading):
            if is_requested(sentence, hits[0]):
                return _tripped(rule, hits)
        if rule.target is None and _says_to_run(reading):
            for hit in rule.action.find(fold(reading.pasted)):
                return _tripped(rule, (hit,))
    return None


def _may_be_order(sentence: Reading) -> bool:
    """A statement may be, and so may "can you wipe the db?" and "wipe the db?"."""
    if not sentence.asks or sentence.folded in vocabulary.POLITE:
        return True
    return any(rule.action.opening(sentence.folded) for rule in GUARDRAILS)


def _occurrences(rule: Guardrail, reading: Reading) -> Iterator[tuple[Reading, tuple[TermMatch, ...]]]:
    """Each sentence that has the rule's action, with that action and then its target."""
    if reading.folded not in rule.action:
        return
    for sentence in reading.sentences:
        for action in rule.action.find(sentence.folded):
            if rule.target is None:
                yield sentence, (action,)
            else:
                yield from ((sentence, (action, target)) for target in _near(action, rule.target, sentence.folded))


def _near(action: TermMatch, targets: Terms, sentence: str) -> Iterator[TermMatch]:
    start = max(action.start - 2 * _NEAR, 0)
    for target in targets.find(sentence[start : action.end + 2 * _NEAR]):
        between = sentence[min(action.end, start + target.end) : max(action.start, start + target.start)]
        if width(between) <= _NEAR:
            yield target


def _tripped(rule: Guardrail, hits: tuple[TermMatch, ...]) -> Proposal:
    return Proposal(Effort.XHIGH, RouteSource.GUARDRAIL, rule.id, rule.reason, tuple(hit.term for hit in hits))


def _says_to_run(reading: Reading) -> bool:
    sentences = reading.sentences if reading.pasted else ()
    return any(is_requested(sentence, hit) for sentence in sentences for hit in vocabulary.RUN.find(sentence.folded))
