"""Whether a claim is stated as a fact, and not wished, supposed, ordered or taken back."""

from cortexd.memory.claims import PathClaim, PortClaim, ProgramClaim
from cortexd.memory.extraction.cues import PRESENT, any_of, cue, pattern
from cortexd.memory.extraction.literals import LITERAL
from cortexd.memory.extraction.stance.context import ClaimContext

_EXAMPLE = cue(
    r"""e\.g\.?, eg, for (?:example|instance), (?:examples?|ex|sample)(?= ?:), as an example,
    an? (?:sample|example|typical), such as, like, imagine, suppose, ^say, let's say, pretend, dummy, fictional,
    made-up, along the lines of, for the reader\S*, hypothetical\w*, placeholder,
    (?:pattern|format|convention|usage|syntax)(?= ?:| is),
    (?:tutorial|docs|readme|guide|article|post|ticket) (?:says?|uses?|mentions?|shows?), z\. ?B\.?, zum beispiel,
    por ejemplo, por exemplo, par exemple, ad esempio, например, 例如, 比如, 例えば"""
)
_WISH = cue(
    r"""wants?, wanted, ideally, dreams?, aims? (?:to|is), pending, roadmap, backlog(?= ?:), wish(?:es|ed)?, would,
    'd like, plan(?:s|ned|ning)? (?:to|on|is), (?<!\w )plans?(?= ?:),
    (?:goal|idea|next|later|future|proposal|suggestion|recommendation)s?(?= ?:), tempted, keen to, meaning to, the goal,
    planned, planning, to-?do(?! (?:list|file|is|lives|in|at)), next step, will, 'll, going to, about to, intends?,
    hop(?:es?|ing), should, needs? to, ha(?:s|ve) to, must, consider\w*, thinking, propos(?:es?|ed|ing),
    suggest(?:s|ed|ing)?, recommend(?:s|ed|ing)?, eventually, someday, soon, tomorrow, next (?:week|month|year),
    remind\w*, remember to, asked, evaluating, (?<!used )to be, möchte, soll\w*, geplant, wird, quiere, planea,
    deberí\w+, quer, pretende, veut, prévu, devrait, vuole, wil, chce, хочет, планиру\w+, нужно, надо, будет,
    计划, 打算, 想, 将, 需要, 予定, たい, 예정"""
)
_NEW_STATEMENT = pattern(r", (?:and|so) (?=(?:the|their|its|my|our) (?:[\w-]+ ){1,3}(?:is|are|lives?)\b)")
_GUESS = cue(
    r"""if, whether, unless, in case, maybe, perhaps, probably, possibly, might, may(?! \d), could, not sure,
    unsure, unverified, i think, assum\w+, supposedly, claims?, either, check (?:that|for), make sure, ensure,
    falls, wenn, vielleicht, si, quizás?, talvez, peut-être, если, возможно, 如果, 可能, もし, かも"""
)
_NEGATION = pattern(
    r"n't\b",
    any_of(
        r"""not, no, never, neither, nor, nothing, none, without, avoid, ignore, cannot, lacks?, nicht, kein\w*, nie,
        não, nunca, pas, jamais, non, niet, geen, не, нет, 不, 没, 未, ない, ません, 않"""
    ),
)

_PREFERENCE = cue("prefer(?:s|red)?, likes?, loves?, favou?r\\w*, dislikes?, hates?, bevorzugt, prefiere, préfère")
_PROSPECT = cue(
    r"will, would, should, might, may(?! \d), could, if, unless, planned, (?<!used )to be, wird, soll\w*, будет, 予定"
)
_HEARSAY = cue(
    r"""(?<!user )(?:says?|said|told|states|insists|mentions), reports? that, checks that, (?:myth|rumou?r) that,
    according to(?! the user| user), believes?, thinks?, thought, apparently, reportedly, wrongly, mistakenly"""
)
_PLACE = "(?:location|place|port|directory|dir|folder|path|config)"
_CONVENTION = cue(
    rf"""(?<!not the )(?:default|standard|usual|ideal|target) (?:\w+ )?{_PLACE},
    conventional(?:ly)?, customary, well-known, common(?:ly| ports?), generally, traditionally, most people, everyone,
    next (?:free|available), (?:alternative|destination) is"""
)
_RESERVATION = pattern(
    r"\W*(?:but|though|although|however)\b[^.]{0,40}\b(?:it|only|that)\b(?!'s (?:on|in|at)| is (?:on|in|at|now))"
)
_AFTERTHOUGHT = cue(
    r"""yet, unwritten, planned, proposed, to be created, tbd, optional, if (?:it )?(?:present|exists|any), deleted,
    removed, gone, defunct, obsolete, deprecated, outdated, decommissioned, retired, uninstalled, no longer,
    not any ?more, (?:an|just an|for) example, placeholder, unverified, not sure, i think, maybe,
    (?<=\()(?:old|example|former|todo)(?=\)), created (?:on|when|by|at|if), (?:that|this|it) was,
    has (?:moved|changed|since), only (?:exists|while|when|during), (?:may|might|does) ?n[o']t exist,
    but not installed"""
)
_ANOTHER_VALUE = pattern(LITERAL, r"\d\d")

_COMMAND = any_of(
    """save, write, put, create, store, place, add, set, export, make, mkdir, generate, output, download, clone, copy,
    move, install, delete, remove, rm, touch, change, switch, upgrade, try, pass, append, dump, extract, build, drop,
    log, send, keep, enable, disable"""
)
_AS_A_NOUN = r"-| ?[:=]| (?:is|are|has|v?\d|dir\w*|folder|path|files?|script|repo|server|notes|logs?)\b"
_INSTRUCTION = pattern(rf"(?:^|[,:] |\b(?:always|please|then|and|to) ){_COMMAND}(?!{_AS_A_NOUN})")
_DOING = any_of("setting, adding, putting, changing, switching, creating, moving, installing, upgrading")
_SUPPOSING = pattern(rf"(?:^|: )\W*(?:(?:by|after|try) )?{_DOING}")


def is_example(words: ClaimContext) -> bool:
    return bool(_EXAMPLE.search(words.introduction))


def is_wish(words: ClaimContext) -> bool:
    return bool(_WISH.search(_NEW_STATEMENT.split(words.introduction)[-1]))


def is_guess(words: ClaimContext) -> bool:
    return bool(_GUESS.search(words.introduction)) or words.tail.endswith(("?", "？"))


def is_negated(words: ClaimContext) -> bool:
    return not words.is_denial and bool(_NEGATION.search(words.near_lead))


def is_hedged(words: ClaimContext) -> bool:
    return bool(
        _PREFERENCE.search(words.near_lead) or _PROSPECT.search(words.near_tail) or _RESERVATION.match(words.after)
    )


def is_hearsay(words: ClaimContext) -> bool:
    """What a file or a version command "says" is no hearsay, so settings and versions are left out."""
    return isinstance(words.claim, PathClaim | PortClaim | ProgramClaim) and bool(_HEARSAY.search(words.lead))


def is_a_convention(words: ClaimContext) -> bool:
    """The standard place for a thing says where it would be, and not that it is there."""
    is_a_place = isinstance(words.claim, PathClaim | PortClaim)
    return is_a_place and bool(_CONVENTION.search(f"{words.near_lead} … {words.near_tail}"))


def is_taken_back(words: ClaimContext) -> bool:
    """By what follows it, as far as the next value, to which any later remark belongs."""
    remarks = f"{words.tail_with_asides} {words.after}"
    own = _ANOTHER_VALUE.split(remarks)[0] if words.after else remarks
    return not words.is_denial and bool(
        _AFTERTHOUGHT.search(own) or _NEGATION.search(words.near_tail.replace("no ", ""))
    )


def is_instruction(words: ClaimContext) -> bool:
    """Neither "Save reports to" nor "Moving it to" says that the place is there now."""
    is_order = _INSTRUCTION.search(words.lead) and not PRESENT.search(words.near_lead)
    return bool(is_order or _SUPPOSING.search(words.lead))
