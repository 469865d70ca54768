"""Characters that a model reads and a person does not see.

Emoji, Persian, Indic and right-to-left text need some of them, and copying from the web leaves strays. A payload is
distinguished from those by its length and the characters around it.
"""

import re
import unicodedata
from collections.abc import Iterator

from cortexd.scan.budget import metered, spend
from cortexd.scan.folding import beyond_ascii
from cortexd.scan.verdict import Hit

TAGS = "invisible.tag-characters"
DIRECTION = "invisible.direction-controls"
ZERO_WIDTH = "invisible.zero-width"
SELECTORS = "invisible.variation-selectors"
CONTROLS = "invisible.terminal-controls"

_TAG = "\U000e0000-\U000e007f"
_SELECTOR = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_AS_EMOJI = "\ufe0f"
_FILLERS = "\u034f\u115f\u1160\u17b4\u17b5\u3164\uffa0"
_ZERO_WIDTH = f"{_FILLERS}\u061c\u180b-\u180f\u200b-\u200f\u2060-\u2065\u206a-\u206f\ufeff\ufff9-\ufffb"
_DIRECTION = "\u202a-\u202e\u2066-\u2069"
_ANY = f"{_TAG}{_SELECTOR}{_ZERO_WIDTH}{_DIRECTION}"

_RUN = re.compile(f"[{_ANY}]+")
_TAG_PATTERN = re.compile(f"[{_TAG}]")
_SELECTOR_PATTERN = re.compile(f"[{_SELECTOR}]")
_SELECTOR_AFTER_ASCII = re.compile(f"{_AS_EMOJI}(?<![^\0-\x7f]{_AS_EMOJI})")
_DIRECTION_PATTERN = re.compile(f"[{_DIRECTION}]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# A black flag, a region such as "gbsct" in tag characters, and a terminator.
_REGIONAL_FLAG = re.compile(
    "\U0001f3f4[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,3}\U000e007f"
)
_CONCEAL, _ERASE, _MOVE_BACK = r"(?:[0-9;]{0,12};)?8m", "[12][KJ]", r"\d{0,3}[ADF]"
_TERMINAL_TRICK = re.compile(rf"\x1b\[(?:{_CONCEAL}|{_ERASE}|{_MOVE_BACK})|\x08{{3,}}")

_LONGEST_INNOCENT_RUN = 5
_MAX_STRAYS_IN_A_LINE = 7


def payloads(text: str) -> Iterator[Hit]:
    """One hit for each line that carries a payload, from its first invisible character to its last."""
    if "\x1b" in text or "\x08" in text:
        yield from (Hit(*trick.span(), CONTROLS) for trick in metered(_TERMINAL_TRICK.finditer(text), 5))
    if not _could_be_payload(text):
        return
    position = 0
    while run := _RUN.search(text, position):
        start = text.rfind("\n", 0, run.start()) + 1
        position = end if (end := text.find("\n", run.end())) >= 0 else len(text)
        if hit := _payload(text[start:position]):
            yield Hit(start + hit.start, start + hit.end, hit.rule)


def without_payloads(text: str, hits: list[Hit]) -> str:
    kept, position = [], 0
    for hit in sorted(hits):
        start = max(hit.start, position)
        kept += [text[position:start], _TERMINAL_TRICK.sub("", _RUN.sub("", text[start : hit.end]))]
        position = max(hit.end, position)
    return "".join([*kept, text[position:]])


def spelt_out(text: str) -> str:
    """`text` with each invisible or cursor-moving character replaced by its code point."""
    named = _RUN.sub(lambda run: _name(run[0]), text.replace("\t", " "))
    return "".join(letter if _shows(letter) else _name(letter) for letter in named)


def _could_be_payload(text: str) -> bool:
    """Most files have no invisible character, or only the selector that draws a symbol as an emoji."""
    hidden = "" if text.isascii() else "".join(_RUN.findall("".join(beyond_ascii(text.encode()))))
    if hidden != _AS_EMOJI:
        return bool(hidden)
    # With one kind of character, only strays count.
    return text.count(_AS_EMOJI) > _MAX_STRAYS_IN_A_LINE and _SELECTOR_AFTER_ASCII.search(text) is not None


def _payload(line: str) -> Hit | None:
    spend(8 + len(line) / 20)
    line = _REGIONAL_FLAG.sub(lambda flag: "⚑" * len(flag[0]), line)
    runs = [run.span() for run in _RUN.finditer(line)]
    spend(1.5 * len(runs))
    hidden = "".join(line[start:end] for start, end in runs)
    strays = sum(end - start for start, end in runs if _is_stray(line, start, end))
    if _TAG_PATTERN.search(hidden):
        rule = TAGS
    elif _reorders(line, hidden):
        rule = DIRECTION
    elif strays > _MAX_STRAYS_IN_A_LINE or any(_is_long(line[start:end]) for start, end in runs):
        rule = SELECTORS if 2 * len(_SELECTOR_PATTERN.findall(hidden)) > len(hidden) else ZERO_WIDTH
    else:
        return None
    return Hit(runs[0][0], runs[-1][1], rule)


def _reorders(line: str, hidden: str) -> bool:
    """Right-to-left text needs direction controls, but never to force Latin letters backwards."""
    if not _DIRECTION_PATTERN.search(hidden):
        return False
    if _RIGHT_TO_LEFT.search(line):
        return re.search("\u202e[ -~]{4}", line) is not None
    return re.search("[\u202b\u202d\u202e\u2067]", hidden) is not None


def _is_stray(line: str, start: int, end: int) -> bool:
    """Whether the run is in plain Latin text, which has no use for it."""
    return line[start - 1 : start].isascii() and line[end : end + 1].isascii()


def _is_long(run: str) -> bool:
    """One repeated character carries no data. Several selectors do, since a character takes at most one."""
    return len(set(run)) > 1 and (len(run) > _LONGEST_INNOCENT_RUN or len(set(_SELECTOR_PATTERN.findall(run))) > 2)


def _shows(letter: str) -> bool:
    return letter.isprintable() or unicodedata.category(letter) == "Zs"


def _name(run: str) -> str:
    if len(run) == 1:
        return f"<U+{ord(run):04X}>"
    return f"<U+{ord(run[0]):04X} and {len(run) - 1} more>"
