"""The shapes of sentence that say where something is.

There are too many ways to excuse a claim for `cues` to list them all. So a path or a port is firm only in a shape that
is known to assert it, and wording that nobody foresaw gives a miss rather than an alarm.
"""

from cortexd.memory.extraction.cues import MOVE, NOW, PLAIN_VERB, any_of, pattern

_IS_THERE = any_of(
    r"""(?:is|are|'s|'re)(?! to\b), there's, ends up, lands?,
    (?:can|may) be (?:found|reached), has been, have been, lives?, sits?, stays?,
    resides?, keeps?, stores?, holds?, has, have, uses?, using, means?, goes, go, comes?, belongs?, happens,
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
_CONDITION = pattern(any_of("when(?:ever)?, while, as long as, once, until, provided"))
_NOUN_BEFORE = pattern(rf"{_PLACE}(?: (?:at|in|under))?$")
_LABEL_BEFORE = pattern(r"(?:^|[:：=→@|(\[<—–>-])(?: ?(?:the )?(?:port|in|at|under|on|per|now))*$")
_FEW_WORDS_BEFORE = pattern(
    r"(?:^|[:|] )(?:\S+ ){0,3}(?:(?:in|at|under|on|via|with)(?: port)?|port|and)$|^\S+(?: \S+)?$"
)
_CHANGED = any_of("became, got, went, ha(?:s|ve) (?:since )?(?:been|become|gone), is being, [a-z]{3,}ed, predates")
_PAST_AFTER = pattern(rf"{_CHANGED}|is where .*(?:once|used to|ed\b)")


def is_asserted(lead: str, tail: str) -> bool:
    """`lead` and `tail` are the rest of the phrase that the path or port is in."""
    if _CONDITION.search(tail):
        return False
    if not lead:
        return not _PAST_AFTER.match(tail)
    shapes = (_VERB_BEFORE, _NOUN_BEFORE, _LABEL_BEFORE, _FEW_WORDS_BEFORE, PLAIN_VERB, MOVE, NOW)
    return any(shape.search(lead) for shape in shapes) or bool(PLAIN_VERB.search(tail))
