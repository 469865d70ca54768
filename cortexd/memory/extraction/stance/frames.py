"""The shapes of sentence that say where something is.

There are too many ways to excuse a claim to list them all. So a path or a port is firm only in a shape that is known to
assert it, and wording that nobody foresaw gives a miss rather than an alarm.
"""

import re

from cortexd.memory.claims import PathClaim, PortClaim
from cortexd.memory.extraction.cues import FOREIGN_IS, MOVE, NOW, any_of, cue, pattern
from cortexd.memory.extraction.literals import LITERAL
from cortexd.memory.extraction.stance.context import ClaimContext
from cortexd.probes.known_programs import known_program

_IS_THERE = any_of(
    r"""(?:is|are|'s|'re)(?! to\b), there's,
    (?:can|may) be (?:found|reached), has been, have been, lives?, sits?, stays?,
    resides?, keeps?, stores?, holds?, has, have, uses?, using, means?, goes, go, comes?, happens,
    points?, works?, working, kept, stored, located, saved, installed, cloned, checked out, defined, found,
    runs?, running, listens?, listening, serves?, served, bound, binds, answers, responds, (?<!its )files, accepts,
    exposes?, exposed, publishe[sd], occupies, hosts, reachable, available, scrapes, reads?, loads?, calls?,
    sources?, builds, writes, logs, saves, syncs, see, check, edit, open, activate, consult, look, start from,
    deploy, publish, cd"""
)
_PLACE = any_of(
    """scripts?, files?, folders?, director(?:y|ies), dir, repo(?:sitory)?, checkout, config, key, vault, path,
    root, venv, virtualenv, database, db, wrapper, interpreter, binary, project, notes, log, entry point"""
)
# "Is tempted to move it to" and "is a" say what might be, not what is.
_VERB_BEFORE = pattern(rf"{_IS_THERE}(?: (?!to (?!the|port))\S+){{0,7}}(?<! a)(?<! an)$")
_NOUN_BEFORE = pattern(rf"{_PLACE}(?: (?:at|in|under))?$")
_LABEL_BEFORE = pattern(r"(?:^|[:：=→@|(\[<—–>-])(?: ?(?:the )?(?:port|in|at|under|on|per|now))*$")
_SHORTHAND_BEFORE = pattern(r"(?:^|[:|] )(?:\S+ ){0,3}(?:(?:in|at|under|on|via|with)(?: port)?|port|and)$")
_TWO_WORDS_BEFORE = pattern(r"^\S+(?: \S+)?$")
_USER_DOES = pattern(r"^(?:the )?user [a-z]+s (?!to )(?:\S+ ){0,6}(?:in|at|under|,)$")
_SHAPES = (
    _VERB_BEFORE,
    _USER_DOES,
    _NOUN_BEFORE,
    _LABEL_BEFORE,
    _SHORTHAND_BEFORE,
    _TWO_WORDS_BEFORE,
    FOREIGN_IS,
    MOVE,
    NOW,
)

_DESTINED = pattern(r"\b(?:go|goes|lands?|ends? up) (?:in|into|to|under)$")
_CONDITION = cue("when(?:ever)?, while, as long as, once, until, provided")
_CHANGED = any_of("became, got, went, ha(?:s|ve) (?:since )?(?:been|become|gone), is being, [a-z]{3,}ed, predates")
_PAST_AFTER = pattern(_CHANGED, r"is where .*(?:once|used to|wants|ed\b)")
_VALUE = pattern(LITERAL, r"\d\d")

_ENGLISH = cue(
    r"""the, is, are, at, of, to, for, with, and, on, in, from, has, have, uses?, runs?, lives?, keeps?, under, see,
    user, my, it, we, via, here, now, not, this, repo, dir, folder, files?, config, script, notes, project,
    port, sets?, holds, contains, listens, check, read, every, before, first, all, by, or, only, available,
    version, [a-z]{3,}(?:ed|ly|ing)"""
)
_NON_LATIN = re.compile(r"[^\W\x00-\u024f]")
_WORD = re.compile(r"[^\W\d]{2,}")


def is_unfamiliar(words: ClaimContext) -> bool:
    if words.is_denial or not isinstance(words.claim, PathClaim | PortClaim):
        return False
    tail = words.near_tail
    # In "its own folder, ~/x" the words that matter are those before the comma.
    is_apposed = words.lead.endswith(",") and not tail and not _VALUE.search(words.lead)
    lead = words.lead.rstrip(",") + " ," if is_apposed else words.near_lead.strip(" \"'“")
    if _CONDITION.search(tail) or _DESTINED.search(lead):
        return True
    if not lead:
        return bool(_PAST_AFTER.match(tail))
    return not (any(shape.search(lead) for shape in _SHAPES) or FOREIGN_IS.search(tail))


def is_in_another_language(words: ClaimContext) -> bool:
    """Where the words that excuse a claim may be unknown, only a label or a plain "is in" can be trusted."""
    text = f"{words.lead} {words.tail}"
    is_label = words.lead.endswith((":", "：")) and len(words.lead.split()) <= 3 and not words.near_tail
    if is_label or FOREIGN_IS.search(text):
        return False
    later_words = _WORD.findall(f"{words.lead} {words.near_tail}")[1:]
    prose = [word for word in later_words if word.islower() and not known_program(word)]
    is_sentence = len(prose) > 2 or not "".join(prose).isascii()
    return bool(_NON_LATIN.search(text)) or (is_sentence and not _ENGLISH.search(text))
