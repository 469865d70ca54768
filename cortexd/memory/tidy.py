"""Why an entry can go. These are proposals: nothing moves until a person asks."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import lru_cache

from cortexd.memory.claims import Span
from cortexd.memory.extraction.note import A_COLON, note_of
from cortexd.text.word_lists import NEGATIONS, WordList

LONG_FALSE = timedelta(days=14)


class TidyReason(StrEnum):
    EXPIRED = "expired"
    FINISHED = "finished"
    REPEAT = "repeat"
    FALSE = "false"
    SECRET = "secret"
    """It is only reported. In the archive it would be no safer."""


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<name>(?a:{'|'.join(_MONTHS)}))(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_DAY, _YEAR = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b", r"(?:,? (?P<year>(?:19|20)\d\d))?"
_DATES = tuple(
    re.compile(rf"(?<![A-Za-z\d./-]){form}(?!\d)", re.IGNORECASE)
    for form in (
        r"(?P<year>(?:19|20)\d\d)[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        r"(?P<day>\d\d?)[./](?P<month>\d\d?)[./](?P<year>(?:19|20)\d\d)",
        rf"{_DAY} (?:of )?{_MONTH}{_YEAR}",
        rf"{_MONTH} {_DAY}{_YEAR}",
        rf"{_MONTH} (?P<year>(?:19|20)\d\d)",
        r"(?P<month>\d\d?)月(?P<day>\d\d?)[日号]",
    )
)
_DAYS_AHEAD = {"today": 0, "tonight": 0, "tomorrow": 1, "this week": 7, "this weekend": 7, "next week": 14, "明天": 1}
_SOON = re.compile(rf"(?<![a-z'])(?:{'|'.join(_DAYS_AHEAD)})(?![a-z'])", re.IGNORECASE | re.ASCII)
_DEADLINE_BEFORE = WordList(f"""
    before, by, until, till, through, due on/{A_COLON}?, deadline is/{A_COLON}?, expires on/{A_COLON}?, ends on?
    bis zum?, hasta el?, antes del?, até, avant le?, jusqu au, до, 截止, 有效期
""")
_DEADLINE_AFTER = WordList("前, 之前, 截止, 到期, まで")
_AN_EVENT = WordList("""
    appointment*, flight*, flies, flying, meeting, interview, exam, trip, travelling, traveling, visiting, vacation
    holiday, away, conference, demo, remind*, todo, scheduled, booked, will, upcoming, termin, cita, встреча, 会议, 出差
""")
_LASTS = WordList("""
    every, each, annual*, yearly, daily, weekly, always, never, birthday*, born, anniversary, since, was, were, had
    lived, worked, used to, as of, 每, 生日
""")
_DONE = WordList("""
    done, completed, complete, finished, resolved, shipped, closed, cancelled, erledigt, terminado, completado, terminé
    concluído, готово, завершен*, выполнен*, 已完成, 完成了, 已解决, 已结束, 完了, ✅, ✔
""")
_STILL_OPEN = NEGATIONS + WordList("""
    when, once, after, until, if, before, always, every, mark*, todo, next, pending, remaining, still, but, half, almost
    nearly, means, should, must, get, gets, want*, prefer*, like*, report*, say*
""")
_MOST_CLAUSES = 2
"""A longer entry holds other facts, which do not expire with one of them."""


@lru_cache(maxsize=1_024)
def last_day(text: str, written: date) -> date | None:
    """After which the entry is of no use. A date with no year is the first such after the entry was `written`."""
    note, found = note_of(text), list(_dates(text, written))
    if len(note.clauses) > _MOST_CLAUSES:
        return None
    for _, span in found:
        words = note.around(span)
        is_deadline = words.near_lead.ends(_DEADLINE_BEFORE, within=1) or words.near_tail.starts(_DEADLINE_AFTER)
        if (is_deadline or words.clause_has(_AN_EVENT)) and not words.clause_has(_LASTS):
            return max(day for day, _ in found)
    return None


@lru_cache(maxsize=1_024)
def is_finished(text: str) -> bool:
    """Whether it is a task whose status, at its start or at the end of a phrase, is that it is done."""
    note = note_of(text)
    if len(note.clauses) > _MOST_CLAUSES or _STILL_OPEN.occurs_in(note.prose):
        return False
    first, *others = (
        note.around(phrase.span()) for phrase in re.finditer(r"^|(?<=[(\[—–:.;,] )|(?<=[(\[])|$", note.prose)
    )
    is_ticked = re.match(r"\W*\[x\]", text, re.IGNORECASE) is not None
    is_status = any(
        _DONE.occurs_in_line(one.near_tail) and _ends_with_status(one.near_tail) for one in (first, *others)
    )
    return is_ticked or first.near_tail.starts(_DONE) or is_status


def has_been_false_for_long(since: datetime | None, now: datetime) -> bool:
    return since is not None and now - since > LONG_FALSE


def _ends_with_status(phrase: str) -> bool:
    """Nothing but a date may follow the word."""
    rest = phrase[max(found.end for found in _DONE.find(phrase)) :].split()
    return all(word.isdigit() or word in ("on", "in", "now", A_COLON) or word[:3] in _MONTHS for word in rest)


def _dates(text: str, written: date) -> Iterator[tuple[date, Span]]:
    taken: list[Span] = []
    for found in (found for form in _DATES for found in form.finditer(note_of(text).prose)):
        if not any(start < found.end() and found.start() < end for start, end in taken):
            taken.append(found.span())
            if readings := list(_readings(found, written)):
                yield max(readings), found.span()
    for found in _SOON.finditer(note_of(text).prose):
        yield written + timedelta(days=_DAYS_AHEAD[found[0].lower()] + 1), found.span()


def _readings(found: re.Match[str], written: date) -> Iterator[date]:
    """3/4/2030 may be in March or in April. A month alone lasts to its end."""
    parts = found.groupdict()
    month = _MONTHS.index(parts["name"].lower()) + 1 if "name" in parts else int(parts["month"])
    day = int(parts.get("day") or 28)
    for order in {(month, day), (day, month) if found.re is _DATES[1] else (month, day)}:
        with suppress(ValueError):
            read = date(int(parts.get("year") or written.year), *order) + timedelta(days=0 if "day" in parts else 3)
            yield read.replace(year=read.year + 1) if not parts.get("year") and read < written else read
