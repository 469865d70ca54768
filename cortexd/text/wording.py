"""Numbers, ages and users' text, put into one line for a person. Every command imports this, so it imports nothing."""

# Emoji sequences and Persian and Indic words need the joiners.
_KEPT = "\u200c\u200d\u00a0\u202f\u3000"


_SECONDS_IN = {"year": 365 * 86_400, "month": 30 * 86_400, "day": 86_400, "hour": 3_600, "minute": 60, "second": 1}


def printable(text: object) -> str:
    """`text` with line breaks, escape codes and invisible characters spelt out."""
    line = str(text)
    if line.isprintable():
        return line
    return "".join(char if char.isprintable() or char in _KEPT else ascii(char)[1:-1] for char in line)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def tally(**numbers: int) -> str:
    """`tally(error=2, warning=1)` is "2 errors and 1 warning". A noun of which there are none is left out."""
    return " and ".join(count(number, noun) for noun, number in numbers.items() if number)


def age(seconds: float, largest_unit: str = "year") -> str:
    """In the largest unit that fits, rounded down."""
    whole = max(int(seconds), 0)
    fitting = (unit for unit, size in _SECONDS_IN.items() if size <= min(whole, _SECONDS_IN[largest_unit]))
    unit = next(fitting, "second")
    return count(whole // _SECONDS_IN[unit], unit)


def period(days: int) -> str:
    return "today" if days == 1 else f"in the last {days} days"


def first_few(names: list[str] | tuple[str, ...], most: int, separator: str = ", ") -> str:
    """An ellipsis stands for the rest, so that a list is never taken for complete."""
    return separator.join([*names[:most], "…"] if len(names) > most else names)


def clipped(text: str, limit: int) -> str:
    """At most `limit` characters, the ellipsis included."""
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def shortened(text: str, limit: int) -> str:
    """Like `clipped`, but between words, where the script has them."""
    last_space = text.rfind(" ", limit // 2, limit - 1) if len(text) > limit else -1
    return clipped(text, limit if last_space < 0 else last_space + 1)


def names_by_age(seconds: dict[str, float]) -> list[str]:
    """Lines such as "2 minutes ago: context, routing", newest first."""
    groups: dict[str, list[str]] = {}
    for name in sorted(seconds, key=seconds.__getitem__):
        groups.setdefault(age(seconds[name], largest_unit="day"), []).append(name)
    return [f"{when} ago: {', '.join(names)}" for when, names in groups.items()]
