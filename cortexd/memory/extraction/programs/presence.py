"""Whether a note says that a program is installed, or that it is not."""

import re

from cortexd.memory.extraction.cues import HERE, any_of, pattern
from cortexd.memory.extraction.literals import PATH
from cortexd.memory.extraction.programs.naming import ITEM, SEPARATOR, Naming, before_the_list

_INSTALLED = any_of(
    r"""(?:pre-?|re)?installed, available, present, on (?:the |my )?\$?path, in (?:the )?\$?path, set up,
    installiert, vorhanden, instalad[oa]s?, installée?s?, installat[oi], geïnstalleerd, zainstalowany,
    установлен\w?, 已?经?安装, インストール, 설치"""
)
_NOT = r"(?:not|n't|no longer|never|nicht|no|não|n'est pas|non|niet|не|未|没有?)"

# Said after the name: "jq and rg are both installed".
_ITEMS_AFTER = pattern(rf"^(?:{SEPARATOR}{ITEM}){{1,16}}? ?(?=(?:are|aren't|all|both|installed|not|sind|están|sont)\b)")
_AUXILIARY = any_of(
    """cli, binary, command, itself, is, are, was, has, have, been, got, also, both, all, already, now, still,
    [a-z]+ly, ist, sind, est[áa]?n?, estão, sont, è, jest, は, が"""
)
_BE = rf"(?:(?:{_AUXILIARY}|[:—✓✅-]) ?){{0,6}}"
_PRESENT_AFTER = pattern(rf"{_BE}(?:{_INSTALLED}|(?:at|in|lives at|lives in) {PATH})")
_ABSENT_AFTER = pattern(
    rf"{_BE}{_NOT} ?{_BE}(?:yet )?(?:{_INSTALLED}|found\b|on this \w+)",
    rf"{_BE}(?:missing|absent|unavailable)(?=$|[,.]| (?:here|on|from (?:this|path)|so|and)\b)",
    rf"{_BE}インストールされていません",
)
_SAID_LATER = pattern(rf"(?:is [\w ]{{1,40}} and(?: is)?|[:,—-] (?:it is|it's|which is)) (?P<denial>not )?{_INSTALLED}")
_ONLY_IS_NOT = pattern(r"(?:is|are) ?(?:not|n't)$")
_CONTRACTION = re.compile(r"\b(is|are|has)n't")
_STARTS_A_PHRASE = pattern(
    r"(?:^|[,:(—–-]|\b(?:has|have|both|only|the|that|and|but|so|no|neither|because|since|also|user|system))$"
)
_PREPOSITION = pattern(r"\b(?:for|of|with|in|to|from|by|via|using|through|under)$")

# Said before it: "Installed: jq, rg".
_LABEL_REST = r"(?: [\w'-]+){0,4} ?[:：—–-]"
_MACHINE = any_of("machine, box, system, host, laptop, mac")
_PRESENT_BEFORE = pattern(
    rf"{_INSTALLED}(?:{_LABEL_REST})?$", r"\b(?:have|tools|clis|toolchain|binaries)(?: here)? ?:$", rf"{_MACHINE} has$"
)
_ABSENT_BEFORE = pattern(
    rf"{_NOT} ?{_INSTALLED}(?:{_LABEL_REST})?$",
    rf"\b(?:missing|unavailable|absent){_LABEL_REST}$",
    rf"{_MACHINE} (?:has no|lacks|does ?n[o']t have)$",
)
_NO = pattern(r"(?:\bno|\bneither|\bkein|n't have|\bnot have|no longer ha(?:s|ve))$")
_WE_HAVE = pattern(r"^(?:the )?\w+ (?:have|has)$")
_AFTER_AN_ITEM = any_of(
    "via, with, from, using, through, on, for, to, in, at, last, today, yesterday, here, so, [a-z]+ly"
)
_ENDS_AN_ITEM = pattern("$", SEPARATOR, _AFTER_AN_ITEM, r"[—–\d-]")


def is_installed(words: Naming) -> bool | None:
    """What the words around a name, or around the list that it is in, say of it. None when they say neither."""
    opening, tail = before_the_list(words.lead), _CONTRACTION.sub(r"\1 not", words.tail)
    denied = bool(_NO.search(words.lead) or _NO.search(opening))
    if not _PREPOSITION.search(words.lead):
        predicate = _ITEMS_AFTER.sub("", tail) if starts_a_phrase(opening) else tail
        # "jq is installed; yq is not."
        is_contrast = _ONLY_IS_NOT.match(predicate) and re.search(_INSTALLED, f"{words.before} {words.lead}")
        if is_contrast or _ABSENT_AFTER.match(predicate):
            return False
        if says_installed(predicate):
            return not denied
        if later := _SAID_LATER.match(tail):
            return not later["denial"]
    if not _ENDS_AN_ITEM.match(tail):
        return None
    label = opening or words.heading
    if _ABSENT_BEFORE.search(label) or (denied and (HERE.search(words.clause) or re.search(_INSTALLED, tail))):
        return False
    return True if _PRESENT_BEFORE.search(label) or (_WE_HAVE.search(opening) and HERE.search(tail)) else None


def is_listed_or_subject(words: Naming) -> bool:
    """Unlike the "go" of "reports go in ~/x"."""
    return starts_a_phrase(words.lead) or not words.tail.startswith(("in ", "at "))


def says_installed(tail: str) -> bool:
    return bool(_PRESENT_AFTER.match(tail))


def starts_a_phrase(lead: str) -> bool:
    return bool(_STARTS_A_PHRASE.search(lead))
