"""The rules that come before the model: an effort asked for by name, kinds of demanding work, and risky requests.

Apart from a lead-in such as "explain", only a match's own clause counts: "no, think harder" is not negated.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cortexd.routing import vocabulary
from cortexd.routing.decision import Proposal, RouteSource, highest
from cortexd.routing.effort import Effort
from cortexd.routing.features import width
from cortexd.routing.parsing import ParsedText
from cortexd.text.word_lists import WordList, WordMatch, word_line

_CHARS_AFTER = 20
_CHARS_BEFORE = 40
_CHARS_OF_LEAD_IN = 80


_PHRASES = (
    (Effort.MAX, vocabulary.THINK_MOST),
    (Effort.LOW, vocabulary.THINK_LITTLE),
    (Effort.XHIGH, vocabulary.THINK_HARD),
    (Effort.NONE, vocabulary.NO_THINKING),
)
_NAME = f"({'|'.join([*Effort, 'ultra'])})"
# They are matched in a word line. "Effort" has an everyday sense too, so what follows it counts.
_WAYS_TO_NAME = (
    f"(?:use|with|at|on) {_NAME} (?:reasoning|thinking|effort(?= $| for | on | please ))",
    f"(?:reasoning effort|reasoning level|reasoning|effort) (?:to )?{_NAME}(?= $| for | and | please )",
    f"{_NAME} reasoning",
    "(?<=^ )(xhigh)",
)
_NAMED_EFFORT = re.compile(f" (?:{'|'.join(_WAYS_TO_NAME)})(?= )")


GROUPS = {
    "architecture": WordList("""
        architect*, redesign*, system design, arquitect*, arquitet*, architektur*, архитектур*, 架构, アーキテクチャ
    """),
    "security": WordList("""
        security, auth, authenticat*, oauth, credential*, vulnerab*, permissions, secrets, seguridad, segurança
        sécurité, sicherheit*, безопасност*, уязвимост*, 安全, 漏洞, 权限, セキュリティ, 脆弱性, 認証
    """),
    "destructive": WordList("""
        delete, wipe, purge, destroy, truncate, rollback, roll back
        borra*, apagar, supprim*, lösch*, удали*, 删除, 削除
    """),
    "implementation": WordList("""
        implement*, refactor*, patch, rewrite, implémente*, refator*, реализуй*, рефактор*, 实现, 重构, 実装, リファクタ
    """),
    "configuration": WordList("""
        config*, reconfigur*, settings, konfigur*, настро*, конфиг*, 配置, 設定
    """),
    "debugging": WordList("""
        debug*, fix, troubleshoot*, diagnos*, root cause, depura*, arregla*, corrig*, conserta*, débogu*, beheb*
        исправ*, почини*, отлад*, 修复, 排查, 调试, 修正, 直して, デバッグ
    """),
    "operations": WordList("""
        deploy*, redeploy*, restart, install, upgrade, migrat*, systemd, despliega*, desplegar, reinicia*, déploi*
        redémarr*, neustart*, задепло*, разверни*, перезапус*, 部署, 重启, 迁移, デプロイ, 再起動, 移行
    """),
    "verification": WordList("""
        test, tests, verify, validate, pruebas, verifica*, testes, vérifi*, teste, тест*, 测试, 验证, テスト, 検証
    """),
    "logging": WordList("""
        logging, audit*, telemetry, protokollier*, логирован*, аудит*, 审计, 監査
    """),
}


# Room for "all of the old" between a verb and its object, and not for another object.
_NEAR = 20


def is_requested(sentence: ParsedText, hit: WordMatch) -> bool:
    lead_in = sentence.word_line[max(hit.start - _CHARS_OF_LEAD_IN, 0) : hit.start]
    is_discussed = vocabulary.DISCUSSION.occurs_in_line(lead_in)
    return not (is_discussed or is_negated(sentence, hit) or is_asked_about(sentence, hit))


def is_negated(sentence: ParsedText, hit: WordMatch) -> bool:
    after = f" {_after(sentence, hit).lstrip()}"
    return _follows(vocabulary.NEGATION, sentence, hit) or vocabulary.NEGATION_AFTER.opening(after) is not None


def is_asked_about(sentence: ParsedText, hit: WordMatch) -> bool:
    """As in "what does ultrathink mean"."""
    return vocabulary.DISCUSSION_AFTER.occurs_in_line(_after(sentence, hit))


def is_narrated(sentence: ParsedText, hit: WordMatch) -> bool:
    """As in "I think hard drives are loud"."""
    return _follows(vocabulary.NARRATOR, sentence, hit)


def _after(sentence: ParsedText, hit: WordMatch) -> str:
    clause_end = next((at + 1 for at in sentence.clause_breaks if at >= hit.end), len(sentence.word_line))
    return sentence.word_line[hit.end : min(hit.end + _CHARS_AFTER, clause_end)]


def _follows(terms: WordList, sentence: ParsedText, hit: WordMatch) -> bool:
    before = sentence.word_line[max(hit.start - _CHARS_BEFORE, 0) : hit.start]
    begins_clause = hit.start - 1 in sentence.clause_breaks
    return not begins_clause and any(not before[earlier.end :].strip() for earlier in terms.find(before))


# One look at a whole message, since few have any of this. The four words cover `_NAMED_EFFORT`.
_ANY_EFFORT = sum((phrases for _, phrases in _PHRASES), WordList("reasoning, thinking, effort, xhigh"))


def requested_effort(parsed: ParsedText) -> Proposal | None:
    """The highest, if it asks for several."""
    if not _ANY_EFFORT.occurs_in_line(parsed.word_line):
        return None
    requests = [
        Proposal(effort, RouteSource.EXPLICIT, effort.value, f"asks for {effort} effort", (hit.text,))
        for sentence in parsed.sentences
        for effort, hit in _efforts_in(sentence.word_line)
        if not (is_negated(sentence, hit) or is_narrated(sentence, hit) or is_asked_about(sentence, hit))
    ]
    return highest(*requests)


def _efforts_in(line: str) -> Iterator[tuple[Effort, WordMatch]]:
    for effort, phrases in _PHRASES:
        for hit in phrases.find(line):
            yield effort, hit
    for match in _NAMED_EFFORT.finditer(line):
        yield Effort(match[match.lastindex or 0]), WordMatch(match[0][1:], match.start() + 1, match.end())


def matched_groups(parsed: ParsedText) -> tuple[str, ...]:
    return tuple(name for name, terms in GROUPS.items() if terms.occurs_in_line(parsed.word_line))


@dataclass(frozen=True)
class Guardrail:
    """Fires on a request that has the `action`, and near it the `target` if there is one."""

    id: str
    reason: str
    action: WordList
    target: WordList | None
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
_ANY_ACTION = sum((rule.action for rule in GUARDRAILS), WordList(""))


def requested_risk(parsed: ParsedText) -> Proposal | None:
    """The first guardrail that the message's orders trigger. Asking whether to do something is not an order."""
    risk = named_risk(parsed)
    if risk and parsed.is_question:
        orders = (sentence.words for sentence in parsed.sentences if _may_be_order(sentence))
        return named_risk(replace(parsed, words="\n".join(orders)))
    return risk


def named_risk(parsed: ParsedText) -> Proposal | None:
    """The first guardrail that an order or an offer triggers. A paste counts only where the text says to run it."""
    if not parsed.pasted and not _ANY_ACTION.occurs_in_line(parsed.word_line):
        return None
    for rule in GUARDRAILS:
        for sentence, hits in _occurrences(rule, parsed):
            if is_requested(sentence, hits[0]):
                return _proposal(rule, hits)
        if rule.target is None and _says_to_run(parsed):
            for hit in rule.action.find(word_line(parsed.pasted)):
                return _proposal(rule, (hit,))
    return None


def _may_be_order(sentence: ParsedText) -> bool:
    """A statement may be, and so may "can you wipe the db?" and "wipe the db?"."""
    if not sentence.is_question or vocabulary.POLITE.occurs_in_line(sentence.word_line):
        return True
    return any(rule.action.opening(sentence.word_line) for rule in GUARDRAILS)


def _occurrences(rule: Guardrail, parsed: ParsedText) -> Iterator[tuple[ParsedText, tuple[WordMatch, ...]]]:
    """Each sentence that has the rule's action, with that action and then its target."""
    if not rule.action.occurs_in_line(parsed.word_line):
        return
    for sentence in parsed.sentences:
        for action in rule.action.find(sentence.word_line):
            if rule.target is None:
                yield sentence, (action,)
            else:
                yield from ((sentence, (action, target)) for target in _near(action, rule.target, sentence.word_line))


def _near(action: WordMatch, targets: WordList, sentence: str) -> Iterator[WordMatch]:
    start = max(action.start - 2 * _NEAR, 0)
    for target in targets.find(sentence[start : action.end + 2 * _NEAR]):
        between = sentence[min(action.end, start + target.end) : max(action.start, start + target.start)]
        if width(between) <= _NEAR:
            yield target


def _proposal(rule: Guardrail, hits: tuple[WordMatch, ...]) -> Proposal:
    return Proposal(Effort.XHIGH, RouteSource.GUARDRAIL, rule.id, rule.reason, tuple(hit.text for hit in hits))


def _says_to_run(parsed: ParsedText) -> bool:
    sentences = parsed.sentences if parsed.pasted else ()
    return any(is_requested(sentence, hit) for sentence in sentences for hit in vocabulary.RUN.find(sentence.word_line))
