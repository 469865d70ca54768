"""The wording that keeps a name from being linked. Each rule has its examples, with the name between « and ».

That a name exists here is good evidence that the entry means it, so these rules are few and narrow.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from cortexd.memory.claims import (
    MemoryClaim,
    PathClaim,
    PortClaim,
    ProgramClaim,
    SkipReason,
    ThingClaim,
    VersionClaim,
)
from cortexd.memory.extraction.note import A_COLON, A_PATH, AN_ADDRESS, AN_ARROW, Wording, Words
from cortexd.probes.observations import ThingKind
from cortexd.text.word_lists import NEGATIONS, WordList


@dataclass(frozen=True, slots=True)
class WordingRule:
    id: str
    applies: Callable[[Wording, MemoryClaim], bool]
    matches: tuple[str, ...]
    ignores: tuple[str, ...]
    skip: SkipReason | None = None
    """With none, a veto still lets the claim be confirmed."""


_COMPUTER = "machine/box/host/server/laptop/desktop/computer/system/workstation/mac/macbook/pc/vm/vps/pi"
HERE = WordList(f"""
    this/local/current _? {_COMPUTER}, locally, local, here, lokal, diesem/cette/этой/этом _, en/em este/esta _
    localmente, локально, 本机, 本地
""")
HOST = (
    "vps/vm/vms/nas/pi/pis/rpi/raspberry/droplet/ec2/cluster/bastion/homelab/hetzner/synology/proxmox/hpc/rig/jetson"
    "/container*/pod/pods/image/prod/production/staging/remote/cloud/ci/runner*/router/phone/devcontainer/windows/wsl/wsl2"
)
OWNED = "machine*/box/boxes/laptop/desktop/computer/workstation/mac/macbook/imac/pc/thinkpad/nuc/server/servers/host"
_ON = "on/in/inside/auf/im/en/no/na/sur/dans/sul/nel/op/на/в"
ON_A_MACHINE = WordList(f"""
    {_ON} _? _? _? {HOST}, on _? _? _? {OWNED}, on {AN_ADDRESS}, {_ON} el/le/o? servidor/serveur/сервере, auf dem server
    over/via ssh, remotely, {HOST}/{AN_ADDRESS}/服务器/容器/主机 上/里/中/内/的/では, サーバー では/の, 远程, 生产
    the {HOST} has/runs, not here, nicht hier, не здесь, 那边, 那台, shared host*, in/在 github actions
    ci/actions secrets, clients/customers _? _? uses/runs/has/host/server/site
""")

_STILL_DONE = re.compile(r" (?:was|were) (?=added|set |created|installed|enabled|configured|registered|cloned)")
_PAST = WordList("""
    was, were, wasn't, had, lived, ran, listened, tried, deleted, removed, uninstalled, dropped, purged, wiped, killed
    retired, abandoned, reverted, came, considered, shut down, got rid, gave up, no longer, replaces, replacing
    supersedes, instead of, rather than, war, waren, lag, lagen, lief, statt, estaba*, estava, était, étaient, był*
    был/была/было/были, 删了
""")
_LONG_AGO = WordList(f"""
    previous*, former*, originally, used to, earlier, initially, at first, back in/then/when, in the past, until
    old _? _? value/path/location/port/place/version/address/setup/job/copy/one/name/folder/dir/skill/key/model/script
    old/before/history/obsolete/outdated/deprecated/legacy/retired {A_COLON}, stopped using, at the time, back then
    früher, vorher, ehemals, antes, anteriormente, antigamente, auparavant, autrefois, vroeger, wcześniej, раньше, ранее
    eskiden, 早先, 试过, önceden, dulu, trước đây, 曾, 此前, 以前, 之前, 曾经, 原来, 原先, 当时, 那次, 旧的, 旧版
    かつて, 예전, 이전
""")
MOVED = WordList("""
    moved, migrated, renamed, relocated, switched, changed, upgraded, updated, downgraded, bumped, replaced, verschoben
    umgezogen, movid*, movió, déplacé*, переехал*, перенес*, 挪, 迁, 搬, 换, 改
""")
_FROM = WordList("from, off, out of, von, desde, из, 从")
_TO = WordList(f"to, into, with, by, nach, para, vers, в, на, 到, 成, 为, {AN_ARROW}")
NOW = WordList("now, currently, new, current, jetzt, nun, ahora, agora, maintenant, теперь, сейчас, 现在, 目前, 現在")
_LASTING = WordList("cloned, installed, set up")
PRESENT = WordList("is, it's, are, has, lives, live, runs, listens, use, uses, keeps, holds, sets, stays")
OVER = WordList("""
    war, waren, estaba, estava, était, был/была/было/были, idi
    nicht mehr, ya no, não _? mais, n'est plus, больше не, устарел*, 用不上, 不用了, 不用它, 廃止
    was, were, used to, until, back in/then, at the time, any more, anymore, no longer, ago, wurde, でした, だった, gone
    dead, obsolete, deprecated, outdated, retired, deleted, removed, replaced, decommissioned, superseded
    is/are old/stale/wrong/history, switched/turned off, merged into, became, is the old
    has/have/got been? moved/renamed, paused, stopped, disabled, cancelled, unused, 已停, 停用, 已删, 删了, 已弃, 弃用
    废弃, 作废, 不再, 下线, 当时, 那次, 暂停, 停了, 取消了, 已取消, 停止中
    pausiert, pausado/pausada, en pause, приостановлен*
""")
_EXAMPLE = WordList(f"""
    e g, eg, for example/instance, example/examples/ex/sample {A_COLON}/from, an example, a sample/typical, such as
    like, imagine, suppose, let's say, dummy, hypothetical*, placeholder, pattern/format/convention/usage {A_COLON}/is
    z b, p ej, p ex, örn, напр, zum beispiel, por ejemplo/exemplo, par exemple, ad esempio, например, 例如
    例/如 {A_COLON}, 比如, 例えば
""")
PLAN = WordList(f"""
    plan/plans/planning to, plan is to/that/for, planned, todo {A_COLON}, to do {A_COLON}
    idea/goal/next/later/future/backlog {A_COLON}
    someday, one day, pending, aim, eventually, going to, about to, intend*, hope*, considering, thinking, tempted
    evaluating, would, ideally, geplant, planea, pretende, prévu, планиру*, 计划, 打算, 予定, 예정
""")
WISH = WordList("want, wants, wanted, wishes, will, möchte, quiere, quer, veut, vuole, chce, хочет, будет, 想")
GUESS = WordList("""
    maybe, perhaps, probably, possibly, might, not sure, unsure, unverified, i think, assum*, supposedly, whether
    vielleicht, quizá*, talvez, peut être, возможно, 可能, かも
""")
_QUESTION = re.compile(r"(?:[^(（]|[(（][^(（)）]*[)）])*[?？]")
"""The rest of a sentence that ends with a question mark of its own, and not with that of an aside."""
_AVOID = NEGATIONS + WordList("avoid, ignore, skip, dislike*, hate*, nothing, none, stay out, 别用, 不走, 不放")
_REQUIREMENT = WordList("""
    require*, need, needs, support*, target*, minimum, compatible, latest, newest, released, is out, bug, bugs, breaks
    broke*, fails, introduced, added in, eol, built on/against/with, compiles, written for
""")
_ON_DEMAND = WordList("""
    on demand, as/if/when needed/required/started/asked, manually, by hand, not always, one off, per task, occasional*
    ad hoc, ssh tunnel*, the/a tunnel, tunnels, forward*, ssh l, bei bedarf, manuel*, manualmente, a mano, túnel
    вручную, туннел*, 手動, 按需, 手动, 隧道
""")
_TEMPORARY = WordList("""
    only exists/while/when/during, temporar*, temporal*, ephemeral, throwaway, scratch, one off, one shot, временн*
    临时, 一時, get/gets wiped/deleted/cleared, while working/running, deletes/removes it
""")
_STARTED = WordList("""
    started, starts it, starting, launch*, spin*, spun, bring* up, fires/boots up, stop*, shut*, not running
    not normally, when*, while, during, nights, weekends, as long as, only runs/up/with/at/on, in/for dev/development
    serve, npm/pnpm/yarn/bun run/dev/start, compose up, runserver, nur, wenn, cuando, quand, quando, когда, 时
""")
_STARTED_FOR_A_WHILE = WordList("""
    dev server, preview, storybook, vite, streamlit, cors, jupyter*, notebook, debug*, mock*, emulator, callback
    redirect
""")
IT = WordList("it, it's, its, that, this, they, both, all, only, start*, launch*, not, on, in, the user, but")
_ALWAYS_UP = WordList("always on/running/up, 24 7, permanently, start* at/on boot/login, start* automatically")
_REMOVABLE = WordList("""
    external/portable/removable/backup _? drive/disk/ssd, usb, sd card, mount*, unmount*, plugged, nfs, smb, sshfs
    veracrypt, encrypted, is/are/gets created/generated/recreated/regenerated/wiped/cleared, on first
""")


def _is_elsewhere(words: Wording, claim: MemoryClaim) -> bool:
    """A job here may work on another machine, and a skill is here wherever it is used."""
    if words.phrase_has(HERE) or claim.kind in (ThingKind.SKILL, ThingKind.MCP_SERVER, ThingKind.PROFILE):
        return False
    is_agents = isinstance(claim, ThingClaim) and claim.kind in (ThingKind.JOB, ThingKind.SETTING)
    parts = (words.heading, words.lead) if is_agents else (words.heading, words.lead, words.near_tail)
    is_named = words.asides == f" {AN_ADDRESS} " or words.asides.has(ON_A_MACHINE)
    is_labelled = is_named and not words.lead.has(HERE)
    is_in_a_crontab = claim.kind is ThingKind.JOB and " crontab " in words.near_lead
    return is_labelled or is_in_a_crontab or any(one.has(ON_A_MACHINE) and not one.has(HERE) for one in parts)


def _is_history(words: Wording, claim: MemoryClaim) -> bool:
    """The last word of tense before the name decides, and failing that the words just after it."""
    lead, gives_way = words.lead, words.tail.starts(_TO)
    if re.match(rf" {AN_ARROW} (?:port )?(?:{A_PATH}|\d+) $", words.near_tail) and isinstance(
        claim, PathClaim | PortClaim
    ):
        return True
    has_moved = lead.has(MOVED)
    now = max(lead.last(NOW), lead.last(_TO) if has_moved else -1)
    if words.raw_lead.count("~~") % 2 or lead.last(_LONG_AGO) > now:
        return True
    if is_denial(claim):
        return Words(lead.replace("no longer", "")).last(_PAST) > now
    if words.near_lead.last(_PAST) > words.near_lead.last(NOW + PRESENT + MOVED + _LASTING):
        return True
    if lead.last(_FROM) > now and lead.ends(_FROM, within=2) and (has_moved or gives_way or words.tail.has(MOVED)):
        return True
    aside = Words.of(re.split("[)）]", words.raw_tail)[0]) if re.match(" *[(（]", words.raw_tail) else words.near_tail
    # An aside that names another place, value or product is about that one.
    is_its_own = not (re.search(rf"{A_PATH}|\d\d", aside) or re.match(" *[(（][A-Z][a-z]+ ", words.raw_tail))
    following = (words.near_tail, aside) if is_its_own else (words.near_tail,)
    is_over = any(Words(_STILL_DONE.sub(" ", one)).has(OVER) for one in following)
    moves_on = (has_moved and not lead.has(PRESENT) and words.tail.starts(_TO)) or (
        words.near_tail.has(MOVED) and words.near_tail.has(_TO)
    )
    return now < 0 and (is_over or moves_on or lead.endswith(" replaced ") or words.heading.has(_LONG_AGO))


def _is_transient(words: Wording, claim: MemoryClaim) -> bool:
    if isinstance(claim, PortClaim):
        is_started = words.clause_has(_STARTED) or (words.later.has(_STARTED + _ON_DEMAND) and words.later.starts(IT))
        is_started |= words.lead.has(_STARTED_FOR_A_WHILE) or words.near_tail.has(_STARTED_FOR_A_WHILE)
        return (words.clause_has(_ON_DEMAND + _TEMPORARY) or is_started) and not words.clause_has(_ALWAYS_UP)
    return isinstance(claim, PathClaim | ThingClaim) and words.phrase_has(_REMOVABLE + _TEMPORARY)


VETOES = (
    WordingRule(
        "elsewhere",
        _is_elsewhere,
        matches=(
            "Kestrel (192.0.2.9): app → «~/app»",
            "On the VPS, the app is in «~/app».",
            "Postgres is on port «5432» inside the container.",
        ),
        ignores=("VPS notes are in «~/notes».", "It is on port «8080» on this server."),
        skip=SkipReason.ELSEWHERE,
    ),
    WordingRule(
        "history",
        _is_history,
        matches=(
            "Prompts are in ~/kits (was «~/Downloads/kits»).",
            "The blog moved from «~/old» to ~/blog.",
            "«~/bin/sync.sh» is deprecated.",
            "资料原先在«~/docs/»里",
        ),
        ignores=("The blog moved from ~/old to «~/blog».", "It was in ~/a and is now in «~/b»."),
        skip=SkipReason.PAST,
    ),
    WordingRule(
        "example",
        lambda words, _: words.heading.has(_EXAMPLE) or words.lead.ends(_EXAMPLE, within=12),
        matches=("Use full paths, for example «~/notes».", "Try it on a small folder like «~/tmp/one»."),
        ignores=("Short names (e.g. a1) are listed in «~/names.txt».",),
        skip=SkipReason.EXAMPLE,
    ),
    WordingRule(
        "plan",
        lambda words, claim: (
            words.heading.has(PLAN)
            or words.lead.has(PLAN)
            or (words.near_lead.has(WISH) and not isinstance(claim, ThingClaim))
        ),
        matches=("TODO: create «~/bin/prune.sh».", "User wants the notes in «~/notes»."),
        ignores=("User wants reports made with the «`weekly-report`» skill.",),
        skip=SkipReason.WISH,
    ),
    WordingRule(
        "guess",
        lambda words, _: words.lead.has(GUESS) or bool(_QUESTION.fullmatch(words.raw_tail)),
        matches=("Maybe they are in «~/notes».", "Is it in «~/notes»?"),
        ignores=("If asked for a recipe, look in «~/recipes».", "The form is «~/form.md» (who came? how many?)"),
        skip=SkipReason.GUESS,
    ),
    WordingRule(
        "negation",
        lambda words, claim: not is_denial(claim) and words.near_lead.ends(_AVOID, within=3),
        matches=("They are not in «~/notes».", "Use port 81 (not port «8080»)."),
        ignores=("Never push without running the checks in «~/bin/check.sh».",),
        skip=SkipReason.NEGATED,
    ),
    WordingRule(
        "requirement",
        lambda words, claim: isinstance(claim, VersionClaim) and words.phrase_has(_REQUIREMENT),
        matches=("The shop requires Python «3.12».", "ripgrep «13.0» had a bug."),
        ignores=("Python «3.12» is installed.",),
        skip=SkipReason.REQUIREMENT,
    ),
    WordingRule(
        "transient",
        _is_transient,
        matches=("The tunnel puts the database on localhost:«5433».", "Photos are on the USB disk at «~/photos»."),
        ignores=("The API starts at boot on port «8080».", "The API is on port «8080»."),
    ),
)


def is_denial(claim: MemoryClaim) -> bool:
    match claim:
        case PathClaim(exists=False) | PortClaim(listening=False) | ProgramClaim(installed=False):
            return True
    return False
