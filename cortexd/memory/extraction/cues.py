"""How lists of words are written, and the lists that several modules use.

A list holds patterns separated by commas. English comes first, then the same in German, Spanish, Portuguese, French,
Italian, Dutch, Polish, Russian, Chinese, Japanese and Korean, as far as each has a word that is unambiguous.
"""

import re

# Chinese, Japanese and Korean words need no space beside them.
_UNSPACED = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")


def any_of(listing: str) -> str:
    """A pattern for any item of a list, as whole words. A comma inside a pattern has no space after it."""
    items = " ".join(listing.split()).split(", ")
    spaced = "|".join(item for item in items if not _UNSPACED.search(item))
    unspaced = "".join(f"|{item}" for item in items if _UNSPACED.search(item))
    return rf"(?:(?<!\w)(?:{spaced})(?!\w){unspaced})"


def cue(listing: str) -> re.Pattern[str]:
    return pattern(any_of(listing))


def pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


def last(words: re.Pattern[str], text: str, start: int = 0) -> int:
    """Where the words last end, or -1."""
    return max((found.end() for found in words.finditer(text, start)), default=-1)


_MACHINE = "(?:machine|box|host|server|laptop|desktop|computer|system|workstation|mac|macbook|pc|vm|vps|pi)"
HERE = cue(
    rf"""(?:this|local|current) (?:\w+ )?{_MACHINE}, locally, (?<!its )local, here, lokal,
    (?:diesem|este|esta|cette|этой|этом) \w+, localmente, локально, 本机, 本地"""
)
NOW = cue(
    r"""now, currently, nowadays, these days, (?:new|current) \w+, jetzt, nun, ahora, agora, maintenant, désormais,
    ora, nu, teraz, теперь, сейчас, 现在, 目前, 現在, 今は, 지금"""
)
PRESENT = cue(
    "is, it's, are, has, lives?, runs, listens, uses?, keeps, holds, sets, sits?, stays?, resides?, can be found"
)
MOVE = cue(
    r"""moved, migrated, renamed, relocated, switched, cloned, changed, upgraded, updated, downgraded, bumped,
    raised, lowered, increased, reduced, went, replaced, verschoben, umgezogen, movid[oa], movió, déplacée?s?,
    переехал\w*, перенес\w*"""
)
ALWAYS_UP = cue(
    r"""always[- ](?:on|running|up), 24/7, permanently, (?:is|are) (?:currently |now )?(?:running|listening|up),
    right now"""
)
FOREIGN_IS = cue(
    r"""liegt, liegen, ist, sind, läuft, lauscht, befinde[nt], steht, stehen, est[áa]n?, estão, escucha, corre, usa,
    vive, fica[m]?, roda, escuta, encuentran?, guardan?, est, sont, trouve(?:nt)?, tourne, écoute, è, sono,
    trova(?:no)?, gira, staat, staan, draait, jest, są, działa, znajduj\w+, лежит, лежат, наход[ия]тся,
    хран[ия]тся, слушает, работает, установлен\w?, 在, 位于, 是, 监听, 安装, インストール済み, あります, ある,
    です, います, 있"""
)
"""The plain "is", "lies in" and "runs on" of the languages other than English."""
