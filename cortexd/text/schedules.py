"""Times, intervals and days in one spelling, whether a person or a cron expression wrote them."""

import re
from collections.abc import Iterator
from itertools import product

from cortexd.text.folding import fold
from cortexd.text.word_lists import WordList, word_line

_WEEKDAYS = tuple(
    map(
        WordList,
        (
            "sun, sunday*, sonntag*, domingo*, dimanche*, воскресен*, 周日, 周天, 星期日, 星期天, 日曜",
            "mon, monday*, montag*, lunes, lundi*, понедельник*, 周一, 星期一, 月曜",
            "tue, tuesday*, dienstag*, martes, mardi*, вторник*, 周二, 星期二, 火曜",
            "wed, wednesday*, mittwoch*, miércoles, mercredi*, средам, 周三, 星期三, 水曜",
            "thu, thursday*, donnerstag*, jueves, jeudi*, четверг*, 周四, 星期四, 木曜",
            "fri, friday*, freitag*, viernes, vendredi*, пятниц*, 周五, 星期五, 金曜",
            "sat, saturday*, samstag*, sábado*, samedi*, суббот*, 周六, 星期六, 土曜",
        ),
    )
)
_WEEK_PARTS = {
    (1, 2, 3, 4, 5): WordList("weekdays, workdays, werktags, entre semana, en semaine, будням, 工作日, 平日"),
    (6, 0): WordList("weekends, wochenenden, fines de semana, выходным, 周末, 週末"),
}
_DAY_OF_MONTH = re.compile(r"(?<![\w.:/-])([1-9]\d?)(?:st|nd|rd|th)?(?![\w:/-]|\.\d)", re.ASCII)
_HAN_HOURS = {name: hour for hour, name in enumerate([*"三四五六七八九十", "十一", "十二"], 3)}
"""一点 and 两点 more often mean "a little" and "two things"."""
_CLOCK = re.compile(
    rf"(?<![\d.])(?<!\d:)(?P<hour>[012]?\d|(?:{'|'.join(reversed(_HAN_HOURS))})(?=点))"
    r"(?:[:：h点時](?P<minute>[0-5]\d)(?!\d)|(?P<half>[点時]半)|(?= ?(?:[ap]\.?m\b|uhr|o'clock)|[点時]))"
    r"(?: ?(?P<half_day>[ap])\.?m\b)?",
    re.IGNORECASE,
)
_AMOUNT = re.compile(
    r"(?<![\d.:])(\d{1,4}) ?(?:(m|mins?|minut\w*|мин\w*|dakika\w*|menit|phut|분|分钟?)"
    r"|(h|hrs?|hours?|horas?|heures?|stunden|час\w*|saat\w*|jam|ore|uur|个?小时|時間)|d|days?|天)(?![a-z\d])"
)
_NAMED_INTERVALS = {60: WordList("hourly, every hour, 每小时"), 1_440: WordList("daily, every day, 每天, 每日")}
_EXPRESSION = re.compile(r"(?<![\d*/,-])(?:[\d*/,-]{1,30} ){4}[\d*/,-]{1,30}")
_MOST_TIMES = 12


def clock_times(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """As `07:30`, each with its place. "7:30" may be in the evening, and so gives both readings."""
    for found in _CLOCK.finditer(text):
        hour, minute = (
            _HAN_HOURS.get(found["hour"]) or int(found["hour"]),
            int(found["minute"] or (30 if found["half"] else 0)),
        )
        if found["half_day"]:
            hour = hour % 12 + 12 * (found["half_day"] in "pP")
        elif hour < 12 and not found["hour"].startswith("0"):
            yield _time(hour + 12, minute), found.span()
        yield _time(hour, minute), found.span()


def periods(text: str) -> Iterator[str]:
    """Intervals, and cron expressions as they are."""
    for number, minutes, hours in _AMOUNT.findall(fold(text)):
        yield every(int(number) * (1 if minutes else 60 if hours else 1_440))
    yield from _EXPRESSION.findall(text)


def rhythms(text: str) -> Iterator[str]:
    """Days and the like, which many schedules share. Any small number that is no time may be a day of the month."""
    line = word_line(text)
    yield from (f"weekday {day}" for day, names in enumerate(_WEEKDAYS) if names.occurs_in_line(line))
    yield from (f"weekday {day}" for days, names in _WEEK_PARTS.items() if names.occurs_in_line(line) for day in days)
    yield from (f"day {number}" for number in _DAY_OF_MONTH.findall(_CLOCK.sub(" ", text)))
    yield from (every(minutes) for minutes, names in _NAMED_INTERVALS.items() if names.occurs_in_line(line))


def every(minutes: int) -> str:
    return f"every {minutes} minutes"


def cron_spellings(expression: str) -> Iterator[str]:
    """What the functions above would find in a description of it."""
    yield " ".join(fields := expression.split())
    if len(fields) < 5:
        return
    minute, hour, day, month, weekday = fields[:5]
    times = list(product(_numbers(hour), _numbers(minute)))
    yield from (_time(*time) for time in times[:_MOST_TIMES])
    yield from (f"weekday {number % 7}" for number in _numbers(weekday))
    yield from (f"day {number}" for number in _numbers(day))
    if day == month == weekday == "*":
        step = re.fullmatch(r"\*/(\d{1,4})", minute if hour == "*" else hour)
        if step or hour == "*":
            yield every(int(step[1]) * (1 if hour == "*" else 60) if step else 60)
        elif times:
            yield every(1_440)


def _numbers(field: str) -> list[int]:
    """Of a list such as `1-5,7`. None for a field with a star or a step."""
    if not re.fullmatch(r"\d\d?(?:[-,]\d\d?){0,30}", field):
        return []
    ranges = ([int(end) for end in part.split("-")] for part in field.split(","))
    return [number for ends in ranges for number in range(ends[0], ends[-1] + 1)]


def _time(hour: int, minute: int) -> str:
    return f"{hour:02}:{minute:02}"
