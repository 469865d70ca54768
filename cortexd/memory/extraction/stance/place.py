"""Whether a claim is about this machine, by the words that name another. `subjects` works from the other side."""

from cortexd.memory.claims import PortClaim
from cortexd.memory.extraction.cues import HERE, any_of, cue, last, pattern
from cortexd.memory.extraction.literals import ADDRESS, LITERAL
from cortexd.memory.extraction.stance.context import Context

_LOGIN_HOSTS = any_of(
    r"""vps, vms?, nas, pi\d?, rpi, raspberry ?(?:pi)?, droplets?, ec2, (?:cloud|aws|gcp|gpu) instance, cluster,
    bastion, jump ?(?:host|box), homelab, (?:seed|dev|build|jump)box, vultr, hetzner, digitalocean, linode, synology,
    proxmox, unraid, truenas, termux, hpc, codespaces?"""
)
_OTHER_HOSTS = any_of(
    """rds, aurora, elasticache, cloud ?sql, azure, heroku, colab, lambda, cloud, k8s, kubernetes, load balancer, fleet,
    data ?cent(?:er|re), (?:jenkins|build) agents?, ci, runners?, github actions, prod, production, staging, remote,
    containers?, pods?, chroot, jail, sandbox, devcontainer, guest, (?:docker|base|the) image, wsl2?, windows, router,
    printer, appliance, device, tablet, tv, camera, phone, android"""
)
_HOSTS = f"(?:{_LOGIN_HOSTS}|{_OTHER_HOSTS})"
_OWNED_MACHINE = any_of(r"machines?, box(?:es)?, laptop, desktop, computer, workstation, mac, macbook, imac, pc, nodes")
_SERVER = any_of("servers?, servidor, serveur, serwerze, сервере?, 服务器, サーバー?, 서버")
_MAKE = any_of("mac ?mini, mac studio, thinkpad, chromebook, nuc, steam deck")
_HOST_NAME = any_of(r"(?:db|web|srv|app|host|box|vm|gpu|node|worker|server|dev)-?\d\d?, [a-z]+-\d\d")
_ANOTHER_MACHINE = pattern(_HOSTS, _OWNED_MACHINE, _MAKE, _HOST_NAME, ADDRESS, any_of("ssh, host, hosted"))
_A_SERVER = pattern(_SERVER)
_THE_MACHINE = cue(r"the (?:machine|box|host), ^\s*machine(?= has)")
_NOT_THIS_ONE = any_of("second, other, old, spare, work, office, build, lab, gaming, family, shared")
_SERVER_MACHINE = rf"(?<!mcp )(?<!api )(?<!dev )(?<!web )(?<!http ){_SERVER}"
_HOSTING = any_of(r"ssh(?:es|ed|ing), hosts, hosting, instance, account(?= ?[:(]| at| on|$)")
_ANOTHER_HOME = pattern(_LOGIN_HOSTS, _HOST_NAME, _SERVER_MACHINE, _HOSTING, f"{_NOT_THIS_ONE} {_OWNED_MACHINE}")
"""Machines with a home folder of their own."""

_ON = any_of("on, in, inside, within, auf, im, en, no, na, sur, dans, sul, nel, op, на, в")
_ON_A_MACHINE = (
    rf"{_ON} (?:(?!this |local |port )[\w'-]+ ){{0,3}}(?:{_HOSTS}|{_OWNED_MACHINE}|{_SERVER}|{_MAKE}|hosts?\b)"
    r"(?! (?:config|repo|folder|dir|mode))"
)
_AT_AN_ADDRESS = rf"\b(?:on|ssh(?: to| into)?|host|server) \(?{ADDRESS}"
_AWAY = r"\b(?:ssh (?:in)?to|(?:via|over|after) ssh|ssh -?\w+ ?[,:]|remotely|at (?:work|school|uni|the office))"
_QUALIFIED_MACHINE = rf"(?!(?:the|this|local|dev) )[\w'-]+ {_OWNED_MACHINE}"
_NAMED_MACHINE = (
    rf"(?:{_HOSTS}|{_MAKE}|{_HOST_NAME}|{ADDRESS}|{_QUALIFIED_MACHINE})"
    rf"(?: (?:{_SERVER}|{_OWNED_MACHINE}|host|dev box|[\w-]*\d))?"
)
_END_OF_SUBJECT = r"(?::(?<!remote:)|[—–]|- |$|'s|(?:has|runs|uses|keeps|stores|serves|hosts|holds)\b)"
_MACHINE_AS_SUBJECT = rf"^\W*(?:the |my )?(?:[\w'-]+ ){{0,2}}{_NAMED_MACHINE}(?: ?\(.*\))? ?{_END_OF_SUBJECT}"
_SERVER_AS_HOST = rf"(?<!this )(?<!local ){_SERVER} (?:hosts|runs (?!on|at|as|in|under|here|\w+ly))"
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
_PEOPLE = any_of("sister, brother, wife, husband, partner, mum, mom, dad, mother, father, son, daughter, boss, tutor")
_SOMEONE_ELSE = cue(
    rf"""colleague'?s?, coworker'?s?, teammate'?s?, friend'?s?, customer'?s?, client's, their own, other users?,
    {_PEOPLE}(?:'s| has| keeps| uses| runs)"""
)
_REFERS_BACK = pattern(r"\W*" + any_of("this, that, these, those, it, they, both, all, (?:on|in|inside|only)(?= )"))
_LOGGING_IN = pattern(r"\bssh (?!keys?\b|config)")
_SENT_AWAY = cue("(?:deployed|uploaded) to$")


def is_elsewhere(words: Context) -> bool:
    own_phrase = f"{words.lead} … {words.near_tail}"
    return not words.say_here and bool(_ELSEWHERE.search(words.heading) or _ELSEWHERE.search(own_phrase))


def may_be_elsewhere(words: Context) -> bool:
    return not words.say_here and bool(
        _ELSEWHERE.search(words.clause)
        or (_REFERS_BACK.match(words.after) and _ELSEWHERE.search(words.after))
        or last(_ELSEWHERE, words.before) > last(HERE, words.before)
        or _ON_A_NAMED_HOST.search(f"{words.heading} … {words.lead} 0 {words.near_tail}")
        or _SOMEONE_ELSE.search(words.clause)
        or _SENT_AWAY.search(words.near_lead)
        or _follows_another_home(words)
        or (_is_in_another_home(words) if words.looks_local else _is_near_another_machine(words))
    )


def _follows_another_home(words: Context) -> bool:
    """It is named in a label, a heading or an earlier clause, and nothing since says "here"."""
    label, _, statement = words.lead.rpartition(":")
    earlier = f"{words.heading} {words.before} {label if statement else ''}".strip()
    return bool(_ANOTHER_HOME.search(earlier, max(last(HERE, earlier), 0)))


def _is_in_another_home(words: Context) -> bool:
    """A file here often serves another machine ("the key for the NAS"), so naming one in the clause is not enough."""
    aside = words.tail_with_asides.partition(")")[0] if words.tail_with_asides.startswith("(") else ""
    return bool(_ANOTHER_HOME.search(aside) or _LOGGING_IN.search(words.so_far) or words.tail.endswith("there"))


def _is_near_another_machine(words: Context) -> bool:
    surroundings = _THE_MACHINE.sub("", HERE.sub("", words.so_far))
    # What listens on a port is called a server wherever it runs.
    is_on_a_server = _A_SERVER.search(surroundings) and not isinstance(words.claim, PortClaim)
    return bool(is_on_a_server or _ANOTHER_MACHINE.search(surroundings))
