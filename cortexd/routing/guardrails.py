"""The rules that come before the model: an effort asked for by name, and a request for something risky."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cortexd.routing import vocabulary as words
from cortexd.routing.decision import Proposal, RouteSource
from cortexd.routing.effort import Effort
from cortexd.routing.reading import Reading
from cortexd.routing.terms import Hit, Terms, fold, width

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
        action=words.DESTROY,
        target=words.VALUABLE,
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
        action=words.DESTRUCTIVE_COMMAND,
        target=None,
        matches=("rm -rf /srv/media", "force push it to main", "run this:\n```\nDROP TABLE orders;\n```"),
        ignores=("what does rm -rf do?", "rm -rfって何", "explain this:\n```\nDROP TABLE orders;\n```"),
    ),
    Guardrail(
        id="security",
        reason="asks to change credentials or who has access",
        action=words.CHANGE_ACCESS,
        target=words.ACCESS,
        matches=("rotate the API keys", "désactive le pare-feu", "отключи 2FA", "grant Ana root access"),
        ignores=("rotate the photo", "why would anyone disable 2FA?", "give me the token count"),
    ),
    Guardrail(
        id="privilege",
        reason="asks to give someone an administrator's rights",
        action=words.GIVE,
        target=words.PRIVILEGE,
        matches=("give bob sudo", "дай Пете рут", "gib Tom Adminrechte"),
        ignores=("give me the sudo command for that", "never give anyone sudo"),
    ),
    Guardrail(
        id="gateway_restart",
        reason="asks to restart the gateway that carries this chat",
        action=words.RESTART,
        target=words.GATEWAY,
        matches=("restart the gateway", "重启一下网关", "ゲートウェイを再起動して"),
        ignores=("when did the gateway restart?", "restart the song"),
    ),
)

_REQUESTS = (
    (Effort.MAX, words.THINK_MOST),
    (Effort.LOW, words.THINK_LITTLE),
    (Effort.XHIGH, words.THINK_HARD),
    (Effort.NONE, words.THINK_NOT),
)
_EFFORT = "|".join([*Effort, "ultra"])
_NAMED_EFFORT = re.compile(
    rf" (?:(?:use|with|at|on) ({_EFFORT}) (?:reasoning|thinking|effort(?= $| for | on | please ))"
    rf"|(?:reasoning effort|reasoning level|reasoning|effort) (?:to )?({_EFFORT})(?= $| for | and | please )"
    rf"|({_EFFORT}) reasoning|(?<=^ )(xhigh))(?= )"
)


def requested_effort(reading: Reading) -> Proposal | None:
    """The most effort that the message asks for in so many words."""
    requests = [
        Proposal(effort, RouteSource.EXPLICIT, effort.value, f"asks for {effort} effort", (hit.term,))
        for sentence in reading.folded_sentences
        for effort, hit in _effort_phrases(sentence)
        if not (_is_negated(sentence, hit) or _follows(words.NARRATOR, sentence, hit) or _is_defined(sentence, hit))
    ]
    return max(requests, key=lambda request: request.effort, default=None)


def requested_risk(reading: Reading) -> Proposal | None:
    """The first guardrail that the message's orders trip. Asking whether to do something is not an order."""
    risk = named_risk(reading)
    if risk and reading.asks:
        return named_risk(replace(reading, words="\n".join(filter(_may_be_order, reading.sentences))))
    return risk


def named_risk(reading: Reading) -> Proposal | None:
    """The first guardrail that an order or an offer trips. A paste counts only where the text says to run it."""
    for rule in GUARDRAILS:
        for sentence, hits in _occurrences(rule, reading):
            if _is_request(sentence, hits[0]):
                return _tripped(rule, hits)
        if rule.target is None and _says_to_run(reading):
            for hit in rule.action.find(fold(reading.pasted)):
                return _tripped(rule, (hit,))
    return None


def _may_be_order(sentence: str) -> bool:
    """A statement may be, and so may "can you wipe the db?" and "wipe the db?"."""
    said = Reading(sentence)
    return not said.asks or said.folded in words.POLITE or any(rule.action.opening(said.folded) for rule in GUARDRAILS)


def _effort_phrases(sentence: str) -> Iterator[tuple[Effort, Hit]]:
    for effort, phrases in _REQUESTS:
        for hit in phrases.find(sentence):
            yield effort, hit
    for match in _NAMED_EFFORT.finditer(sentence):
        yield Effort(match[match.lastindex or 0]), Hit(match[0][1:], match.start() + 1, match.end())


def _occurrences(rule: Guardrail, reading: Reading) -> Iterator[tuple[str, tuple[Hit, ...]]]:
    if reading.folded not in rule.action:
        return
    for sentence in reading.folded_sentences:
        for action in rule.action.find(sentence):
            if rule.target is None:
                yield sentence, (action,)
                continue
            start = max(action.start - 2 * _NEAR, 0)
            nearby = sentence[start : action.end + 2 * _NEAR]
            for target in rule.target.find(nearby):
                between = sentence[min(action.end, start + target.end) : max(action.start, start + target.start)]
                if width(between) <= _NEAR:
                    yield sentence, (action, target)


def _tripped(rule: Guardrail, hits: tuple[Hit, ...]) -> Proposal:
    return Proposal(Effort.XHIGH, RouteSource.GUARDRAIL, rule.id, rule.reason, tuple(hit.term for hit in hits))


def _says_to_run(reading: Reading) -> bool:
    sentences = reading.folded_sentences if reading.pasted else ()
    return any(_is_request(sentence, hit) for sentence in sentences for hit in words.RUN.find(sentence))


def _is_request(sentence: str, action: Hit) -> bool:
    lead_in = sentence[max(action.start - 4 * _NEAR, 0) : action.start]
    return not (lead_in in words.DISCUSSION or _is_negated(sentence, action) or _is_defined(sentence, action))


def _is_negated(sentence: str, hit: Hit) -> bool:
    after = f" {sentence[hit.end : hit.end + _NEAR].lstrip()}"
    return _follows(words.NEGATION, sentence, hit) or words.NEGATION_AFTER.opening(after) is not None


def _is_defined(sentence: str, hit: Hit) -> bool:
    return sentence[hit.end : hit.end + _NEAR] in words.DISCUSSION_AFTER


def _follows(terms: Terms, sentence: str, hit: Hit) -> bool:
    before = sentence[max(hit.start - 2 * _NEAR, 0) : hit.start]
    return any(not before[earlier.end :].strip() for earlier in terms.find(before))
