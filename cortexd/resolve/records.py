"""Chains and conflicts as Markdown, for `memories/chains.md` and `memories/conflicts.md`.

Every text is put on one line, so that nothing in a source can begin a record or claim another chat's.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec

from cortexd.confidence import SYMBOLS, Source
from cortexd.resolve.question import Question, stems
from cortexd.resolve.resolution import LEAD_CONFIDENCE, Resolution, as_lead
from cortexd.text.digest import digest
from cortexd.text.wording import printable

CHAINS_FILE = "chains.md"
CONFLICTS_FILE = "conflicts.md"
MAX_CHARS = 64_000
"""For each file. The oldest records make way."""

_LONGEST_LINE = 600
_MAX_CONFLICTS = 8
_RECORD_START = re.compile(r"^(?=## (?:Cross-Reference Chain|State Conflict) — )", re.MULTILINE)
_SCOPE = re.compile(r"<!-- (.*) -->")
_REMEMBERED_VALUE = re.compile(r'^- \[(?:LC verified )?M\b[^\]]*\] "(.*)"$', re.MULTILINE)
_CONFIDENCE = re.compile(r"Confidence: (\d\d?)%")


@dataclass(frozen=True, slots=True)
class ChainRecord:
    id: str
    when: str
    scope: str | None
    parts: dict[str, list[str]]
    """The lines under each heading. The person may have edited the file, so no heading is counted on."""


def scope(chat: str | None, project: str | None) -> str:
    """Who asked, and where. A chat is a hash, since its key can hold a phone number."""
    return f"chat {digest(chat)[:16] if chat else 'owner'}, project {digest(project)[:16] if project else 'none'}"


def chain_record(question: str, resolution: Resolution, scope: str, now: datetime) -> str:
    hops = [
        f"{number}. {_line(f'{hop.citation} {hop.where or hop.source}')} → {_line(hop.found or 'nothing')}"
        for number, hop in enumerate(resolution.chain, 1)
    ]
    outcome = _line(resolution.answer or f"No answer. {resolution.next_step}")
    return _record(
        f"Cross-Reference Chain — {_stamp(now)}",
        scope,
        {
            "Question": [_line(question)],
            "Chain": hops,
            "Resolution": [outcome, f"Confidence: {resolution.confidence}% (ended by {resolution.terminated_by})."],
        },
    )


def conflict_record(question: str, resolution: Resolution, scope: str, now: datetime) -> str:
    conflicts = resolution.conflicts[:_MAX_CONFLICTS]
    winner = conflicts[0].winner
    sides = (winner, *(conflict.loser for conflict in conflicts))
    rulings = (f"{SYMBOLS[winner.source]} overrode {SYMBOLS[one.loser.source]}. {one.ruling}" for one in conflicts)
    return _record(
        f"State Conflict — {_stamp(now)}",
        scope,
        {
            "Conflicting Claims": [f'- {_line(side.citation)} "{_line(side.value)}"' for side in sides],
            "Resolution": list(dict.fromkeys(rulings)),
            "Action Taken": [
                f'Answered "{_line(question)}" from {winner.source}. Confidence: {resolution.confidence}%.'
            ],
        },
    )


def appended(log: str, record: str) -> str:
    """The log with the record last, in place of an earlier one that says the same. Text above the records stays."""
    preamble, *records = _RECORD_START.split(log)
    body = record.partition("\n")[2].strip()
    records = [*(f"{one.rstrip()}\n\n" for one in records if one.partition("\n")[2].strip() != body), record]
    excess = len(preamble) + sum(map(len, records)) - MAX_CHARS
    while excess > 0 and len(records) > 1:
        excess -= len(records.pop(0))
    return "".join([f"{preamble.rstrip()}\n\n" if preamble.strip() else "", *records])


def without(log: str, quotes: Callable[[str], bool], is_part: Callable[[str], bool]) -> str:
    """The log without the records about a memory entry. A conflict keeps only a value, which `is_part` of the entry."""
    preamble, *records = _RECORD_START.split(log)
    kept = (one for one in records if not (quotes(one) or any(map(is_part, _REMEMBERED_VALUE.findall(one)))))
    return "".join([preamble, *kept])


def newest_first(log: str) -> list[ChainRecord]:
    found = []
    for text in reversed(f"\n{log[-2 * MAX_CHARS :]}".split("\n## ")[1:]):
        (title, *head), *sections = (part.strip().split("\n") for part in text.split("\n### "))
        scope = _SCOPE.fullmatch("".join(head))
        parts = {heading: [line for line in lines if line] for heading, *lines in sections}
        found.append(
            ChainRecord(digest(text.strip())[:12], title.rpartition(" — ")[2], scope[1] if scope else None, parts)
        )
    return found


def recalled(
    resolution: Resolution, question: Question, log: str, scope: str, understand: Callable[[str], Question]
) -> Resolution:
    """With the latest answer, other than a lead, recorded in this scope for the same question.

    A record only repeats its sources, so it adds nothing to the confidence. It is offered as a lead when they have
    nothing more to say, unless the question is about live state.
    """
    for record in newest_first(log):
        answer = _firm_answer(record)
        asked = " ".join(record.parts.get("Question", ()))
        if not answer or record.scope != scope or _gist(understand(asked)) != _gist(question):
            continue
        citation = f"[M: {record.when.partition(' ')[0]}]"
        resolution = msgspec.structs.replace(resolution, recorded=f"{citation} {answer}")
        if resolution.answer or question.row.primary is Source.LIVE:
            return resolution
        repeated = msgspec.structs.replace(
            resolution, answer=answer, source=Source.MEMORY, confidence=LEAD_CONFIDENCE, citation=citation
        )
        return as_lead(repeated, question, "no source says it any more")
    return resolution


def _firm_answer(record: ChainRecord) -> str | None:
    *answer, closing = record.parts.get("Resolution") or [""]
    confidence = _CONFIDENCE.match(closing)
    return " ".join(answer) if confidence and int(confidence[1]) > LEAD_CONFIDENCE else None


def _gist(question: Question) -> object:
    return question.situation, stems(" ".join(question.subject)), question.files


def _record(title: str, scope: str, sections: dict[str, list[str]]) -> str:
    body = "".join("\n".join([f"\n### {heading}", *lines, ""]) for heading, lines in sections.items())
    return f"## {title}\n<!-- {scope} -->\n{body}\n"


def _stamp(now: datetime) -> str:
    return f"{now.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _line(text: str) -> str:
    line = printable(" ".join(text.split()))[:_LONGEST_LINE]
    return f"\\{line}" if line.startswith(("#", "<", "```", "~~~")) else line
