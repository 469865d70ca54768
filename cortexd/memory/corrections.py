"""The rewording that a check makes safe to offer.

"It is safe to wipe" was said of the old value, and no check can tell whether it holds of the new one.
"""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from cortexd.memory.claims import (
    Check,
    MemoryClaim,
    Mention,
    PathClaim,
    PortClaim,
    SettingClaim,
    Status,
    ThingClaim,
    VersionClaim,
)

_LINKING = """
    the my our this is has on at in to v version installed set sets port runs running listens listening served
    http localhost local locally machine here now currently
"""
_LINKING_WORDS = frozenset(_LINKING.split())
"""They join a thing to its value, and say nothing of either."""
_MAX_SERVICE_WORDS = 2
_MAX_WORDS_BEFORE_A_PATH = 8
_SECOND_STATEMENT = re.compile(r"[.;!,\n]\s+\S|\n|[()]")


def corrected(text: str, checks: Sequence[tuple[Mention, Check]]) -> str | None:
    false = [(mention, check) for mention, check in checks if check.status is Status.CONTRADICTED]
    if len({(mention.span, check.correction) for mention, check in false}) != 1:
        return None
    mention, check = false[0]
    before, after, live = text[: mention.span[0]], text[mention.span[1] :], check.correction
    if live is None or not _is_bare(mention.claim, before, after):
        return None
    if isinstance(mention.claim, ThingClaim) and text[slice(*mention.span)] != mention.claim.key:
        return None
    if isinstance(mention.claim, PathClaim):  # A relative path stays relative.
        base = mention.claim.path.removesuffix(text[slice(*mention.span)].removeprefix("./"))
        live = live.removeprefix(base) if base.endswith("/") and base != mention.claim.path else live
    needs_quotes = " " in live and before[-1:] not in "`\"'"
    return before + (f'"{live}"' if needs_quotes else live) + after


def _is_bare(claim: MemoryClaim, before: str, after: str) -> bool:
    """Whether the text around the value only names the thing."""
    if isinstance(claim, ThingClaim):  # A skill or a job has only been renamed, so all else still holds of it.
        return True
    if _SECOND_STATEMENT.search(f"{before}0{after}"):
        return False
    match claim:
        case PathClaim():
            return not _words(after) and len(_words(before)) <= _MAX_WORDS_BEFORE_A_PATH
        case VersionClaim(program):
            rest = _words(f"{before} {after}", without=(program,))
        case SettingClaim(path, key):
            rest = _words(f"{before} {after}", without=(path, key))
        case PortClaim():
            lead = list(dropwhile(_LINKING_WORDS.__contains__, _words(before, without=("127.0.0.1",))))
            name = list(takewhile(lambda word: word not in _LINKING_WORDS, lead))
            rest = lead[len(name) :] + _words(after)
            # "The firewall allows port 80" has a verb where a label has the end of a name.
            is_placed = not {"is", "on", "at"}.isdisjoint(rest) or ":" in before
            if len(name) > _MAX_SERVICE_WORDS or not is_placed:
                return False
        case _:
            return False
    return _LINKING_WORDS.issuperset(rest)


def _words(text: str, without: Sequence[str] = ()) -> list[str]:
    text = text.casefold()
    for name in without:
        text = text.replace(name.casefold(), " ", 1)
    return re.findall(r"\w+(?:[-']\w+)*", text)
