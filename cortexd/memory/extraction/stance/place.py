"""Whether a claim is about this machine, by the words that name another. `subjects` works from the other side."""

from cortexd.memory.claims import PortClaim
from cortexd.memory.extraction.cues import HERE, any_of, cue, last, pattern
from cortexd.memory.extraction.literals import ADDRESS, LITERAL
from cortexd.memory.extraction.stance.context import ClaimContext
from cortexd.memory.extraction.stance.machines import (
    ANOTHER_HOME,
    ANOTHER_MACHINE,
    HOST_NAME,
    HOSTS,
    LOGIN_HOSTS,
    MAKE,
    OWNED_MACHINE,
    SERVER,
)

_ON = any_of("on, in, inside, within, auf, im, en, no, na, sur, dans, sul, nel, op, на, в")
_ON_A_MACHINE = (
    rf"{_ON} (?:(?!this |local |port )[\w'-]+ ){{0,3}}(?:{HOSTS}|{OWNED_MACHINE}|{SERVER}|{MAKE}|hosts?\b)"
    r"(?! (?:config|repo|folder|dir|mode))"
)
_AT_AN_ADDRESS = rf"\b(?:on|ssh(?: to| into)?|host|server) \(?{ADDRESS}"
_AWAY = r"\b(?:ssh (?:in)?to|(?:via|over|after) ssh|ssh -?\w+ ?[,:]|remotely|at (?:work|school|uni|the office))"
_QUALIFIED_MACHINE = rf"(?!(?:the|this|local|dev) )[\w'-]+ {OWNED_MACHINE}"
_NAMED_MACHINE = (
    rf"(?:{HOSTS}|{MAKE}|{HOST_NAME}|{ADDRESS}|{_QUALIFIED_MACHINE})"
    rf"(?: (?:{SERVER}|{OWNED_MACHINE}|host|dev box|[\w-]*\d))?"
)
_END_OF_SUBJECT = r"(?::(?<!remote:)|[—–]|- |$|'s|(?:has|runs|uses|keeps|stores|serves|hosts|holds)\b)"
_MACHINE_AS_SUBJECT = rf"^\W*(?:the |my )?(?:[\w'-]+ ){{0,2}}{_NAMED_MACHINE}(?: ?\(.*\))? ?{_END_OF_SUBJECT}"
_SERVER_AS_HOST = rf"(?<!this )(?<!local ){SERVER} (?:hosts|runs (?!on|at|as|in|under|here|\w+ly))"
_IN_EAST_ASIAN = "(?:服务器|容器|主机|サーバー?|コンテナ|서버) ?(?:上|里|中|内|では|の|에)|远程|本番|生产"
_ELSEWHERE = pattern(_ON_A_MACHINE, _AT_AN_ADDRESS, _AWAY, _MACHINE_AS_SUBJECT, _SERVER_AS_HOST, _IN_EAST_ASIAN)

_NOT_A_HOST = any_of(
    rf"""ports?, branch, (?:the )?(?:\$?path|disk|host|system|filesystem|\w+ branch|same port), this, localhost,
    loopback, all, tcp, udp, https?, version, v?[\d:]\S*, top, boot, startup, login, every, each, main, master,
    github, gitlab, it, (?:mon|tues|wednes|thurs|fri|satur|sun)days?,
    (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d+, {LITERAL}, purpose, push, save, merge, exit,
    error, failure, and, at, in, node, python, java, go, ruby, (?:the )?\S+ branch"""
)
_ON_A_NAMED_HOST = pattern(
    rf"(?<!work )(?<!working )(?<!works )(?<!notes )(?<!based )(?<!always )\bon (?!{_NOT_A_HOST})\w"
)
_REFERS_BACK = pattern(r"\W*" + any_of("this, that, these, those, it, they, both, all, (?:on|in|inside|only)(?= )"))

_THE_MACHINE = cue(r"the (?:machine|box|host), ^\s*machine(?= has)")
_A_SERVER = pattern(SERVER)
_LOGGING_IN = pattern(r"\bssh (?!keys?\b|config)")
_AWAY_FROM_HERE = any_of("remote, server-side, prod, production")
_IN_ANOTHER_HOME = pattern(
    rf"(?:{LOGIN_HOSTS}|{OWNED_MACHINE}) (?:with|where|whose|that|which)\b",
    rf"(?:{LOGIN_HOSTS}|{_AWAY_FROM_HERE}) (?:copy|checkout|repo|path|dir)",
    any_of("(?:deployed|uploaded) to$, ^scp, over there"),
)

_PEOPLE = any_of("sister, brother, wife, husband, partner, mum, mom, dad, mother, father, son, daughter, boss, tutor")
_SOMEONE_ELSE = cue(
    rf"""colleague'?s?, coworker'?s?, teammate'?s?, friend'?s?, customer'?s?, client's, their own, other users?,
    {_PEOPLE}(?:'s| has| keeps| uses| runs)"""
)
_HIS_OR_HER, _USER = cue("his, her"), cue("user")


def is_elsewhere(words: ClaimContext) -> bool:
    own_phrase = f"{words.lead} … {words.near_tail}"
    return not words.say_here and bool(_ELSEWHERE.search(words.heading) or _ELSEWHERE.search(own_phrase))


def may_be_elsewhere(words: ClaimContext) -> bool:
    if words.say_here:
        return False
    return _is_placed_by_its_clause(words) or _is_placed_by_its_neighbours(words) or _is_near_another_machine(words)


def may_belong_to_another(words: ClaimContext) -> bool:
    is_a_third_person = _HIS_OR_HER.search(words.clause) and not _USER.search(words.so_far)
    return not words.say_here and bool(is_a_third_person or _SOMEONE_ELSE.search(words.clause))


def _is_placed_by_its_clause(words: ClaimContext) -> bool:
    return bool(
        _ELSEWHERE.search(words.clause)
        or _ON_A_NAMED_HOST.search(f"{words.heading} … {words.lead} 0 {words.near_tail}")
        or _IN_ANOTHER_HOME.search(HERE.sub("", words.lead))
        or words.tail.endswith("there")
    )


def _is_placed_by_its_neighbours(words: ClaimContext) -> bool:
    """A label, a heading or an earlier clause holds until something says "here". A later clause must refer back."""
    label, _, statement = words.lead.rpartition(":")
    earlier = f"{words.heading} {words.before} {label if statement else ''}".strip()
    return bool(
        last(_ELSEWHERE, words.before) > last(HERE, words.before)
        or ANOTHER_HOME.search(earlier, max(last(HERE, earlier), 0))
        or (_REFERS_BACK.match(words.after) and _ELSEWHERE.search(words.after))
    )


def _is_near_another_machine(words: ClaimContext) -> bool:
    # A file in the home often serves another machine ("the key for the NAS"), so there a mention is not enough.
    if words.looks_local:
        aside = words.tail_with_asides.partition(")")[0] if words.tail_with_asides.startswith("(") else ""
        return bool(ANOTHER_HOME.search(aside) or _LOGGING_IN.search(words.so_far))
    surroundings = _THE_MACHINE.sub("", HERE.sub("", words.so_far))
    # What listens on a port is called a server wherever it runs.
    is_on_a_server = _A_SERVER.search(surroundings) and not isinstance(words.claim, PortClaim)
    return bool(is_on_a_server or ANOTHER_MACHINE.search(surroundings))
