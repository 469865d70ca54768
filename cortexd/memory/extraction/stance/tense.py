"""Whether a claim is about the present."""

from cortexd.memory.claims import ProgramClaim
from cortexd.memory.extraction.cues import MOVE, NOW, PRESENT, any_of, cue, last, pattern
from cortexd.memory.extraction.literals import LITERAL
from cortexd.memory.extraction.stance.context import ClaimContext

_LONG_AGO = cue(
    r"""previously, formerly, originally, used to, earlier, initially, at first, back (?:in|then|when), in the past,
    once(?! (?:a|per|every|daily)), until,
    (?:old|former|previous|prior|original) (?:[\w-]+ ){0,2}(?:path|location|port|place|value|version|address|url|setup),
    (?:old|former|previous|last) (?:employer|job|company|team),
    (?:old|before|history|historical\w*|obsolete|outdated|deprecated)(?= ?:), stopped using, früher, vorher, ehemals,
    antes, anteriormente, antigamente, avant, auparavant, autrefois, prima, vroeger, wcześniej, раньше, ранее,
    以前, 之前, 曾经, 原来, かつて, 예전, 이전"""
)
_PAST = cue(
    r"""was, were, had, lived, ran, listened, sat, tried, deleted, removed, uninstalled, dropped, purged, wiped,
    killed, retired, abandoned, got rid of, (?:came|went|took) off, no longer, replaced, replaces, replacing,
    supersedes, instead of, rather than, war, waren, lag, lagen, lief, gelöscht, statt, estaba, estaban, estava,
    era, était, étaient, stond, był[aoy]?, был[аои]?"""
)
_FROM = cue("from, off, out of, von, desde, de, из, с, 从")
_TO = pattern(rf"{any_of('to, into, with, by, nach, auf, a, para, vers, в, на, 到')}|->|→|=>")
_OVER = cue(
    r"""was, were, used to, until, back (?:in|then), before the, at the time,
    any ?more, no longer,
    (?:is|are) (?:the )?(?:old|gone|dead|obsolete|deprecated|outdated|stale|wrong|retired|history),
    (?:got|been|now|is|are|since) (?:deleted|removed|moved|renamed|replaced|retired), wurde, war, でした,
    だった, ていた, ました"""
)
_DATED = cue("ago, last (?:year|month|week)")
_ARROW_TO_ANOTHER = pattern(rf"(?:->|→|=>|to) (?:port )?(?:{LITERAL}|v?\d)")

_DATE_AND_PERSON = r"(?:\[?\d{4}-\d\d\S*\W*|on (?:\w+day|\d+ \w+|\w+ \d+),? )?(?:(?:i|we|user) )?"
_STATE = r"(?:(?:install|locat|stor|host|serv|shar|expos|confirm|verifi|check|preferr|relat|advanc|embedd|clon|sync)ed)"
_DEED = rf"(?!{_STATE}|\w*eed)(?:[a-z]{{3,}}ed|wrote|made|built|found|saw|took|got|left|sent)\b"
_STORY = pattern(
    rf"^\W*{_DATE_AND_PERSON}{_DEED}(?! ?:)",
    any_of(r"yesterday, last (?:night|time|session|year), (?:in|during) (?:19|20)\d\d"),
)
_LASTING_DEED = pattern("installed", "set up")


def is_history(words: ClaimContext) -> bool:
    """The last word of tense before the claim decides, and failing that the words just after it."""
    lead = words.lead
    is_struck_through = f"{words.before} {lead}".count("~~") % 2
    if is_struck_through or last(_LONG_AGO, lead) > last(NOW, lead):
        return True
    move, gives_way = MOVE.search(lead), _ARROW_TO_ANOTHER.match(words.tail)
    now = max(last(NOW, lead), last(_TO, lead, move.end()) if move else -1)
    if words.is_denial:
        return last(_PAST, lead.replace("no longer", "")) > now
    departure = last(_FROM, lead) if move or gives_way else -1
    if departure > now or last(_PAST, lead) > max(now, last(PRESENT, lead)):
        return True
    is_moved = move and not PRESENT.search(lead)  # "It is cloned at" is a state.
    moves_on = (is_moved or MOVE.search(words.near_tail)) and _TO.search(words.tail)
    # A program that was installed last week is still there, but may have another version.
    is_dated = _DATED.search(words.near_tail) and not isinstance(words.claim, ProgramClaim)
    is_over = is_dated or _OVER.search(words.near_tail) or _LONG_AGO.search(words.heading)
    return now < 0 and bool(moves_on or gives_way or is_over)


def is_story(words: ClaimContext) -> bool:
    """Unlike "Moved it to", "Wrote a report to" does not say that the place is there now."""
    without_label = words.lead.rpartition(":")[2].strip()
    lasts = _LASTING_DEED.search(without_label) or any(tense.search(words.lead) for tense in (MOVE, PRESENT, NOW))
    return bool(_STORY.search(without_label) and not lasts)
