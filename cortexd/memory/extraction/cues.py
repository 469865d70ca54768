"""The words that tell whether a note speaks of this machine, in the present, as a fact.

Each cue is a list of patterns separated by commas. English comes first, then the same in German, Spanish, Portuguese,
French, Italian, Dutch, Polish, Russian, Chinese, Japanese and Korean, as far as each has a word that is unambiguous.
"""

import re

from cortexd.memory.extraction.note import ADDRESS, LITERAL

# Chinese, Japanese and Korean words need no space beside them.
_UNSPACED = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")


def any_of(listing: str) -> str:
    """A pattern for any item of a list, as whole words. A comma inside a pattern has no space after it."""
    items = [item for item in re.split(r",\s", " ".join(listing.split()) + " ") if item.strip()]
    spaced = "|".join(item.strip() for item in items if not _UNSPACED.search(item))
    unspaced = "".join(f"|{item.strip()}" for item in items if _UNSPACED.search(item))
    return rf"(?:(?<!\w)(?:{spaced})(?!\w){unspaced})"


def cue(listing: str) -> re.Pattern[str]:
    return pattern(any_of(listing))


def pattern(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.IGNORECASE)


# Where

_MACHINE = "(?:machine|box|host|server|laptop|desktop|computer|system|workstation|mac|macbook|pc|vm|vps|pi)"
HERE = cue(
    rf"""(?:this|local|current) (?:\w+ )?{_MACHINE}, locally, local, here, lokal,
    (?:diesem|este|esta|cette|этой|этом) \w+, localmente, локально, 本机, 本地"""
)
_HOSTS = any_of(
    r"""vps, vms?, nas, pi\d?, rpi, raspberry ?(?:pi)?, droplet, ec2, (?:cloud|aws|gcp|gpu) instance, cluster,
    bastion, jump ?(?:host|box), homelab, rds, aurora, elasticache, cloud ?sql, azure,
    (?:jenkins|build) agents?, load balancer, fleet, data ?cent(?:er|re), (?:seed|dev|build|jump)box,
    containers?, pods?, chroot, jail, sandbox, devcontainer, codespaces?, ci, runners?, github actions, remote,
    router, printer, appliance, device, tablet, tv, camera, vultr, prod, production, staging, cloud,
    hetzner, digitalocean, linode, heroku, synology, proxmox, unraid, truenas, k8s, kubernetes, wsl2?, windows,
    phone, android, termux, colab, lambda, hpc, guest, (?:docker|base|the) image"""
)
_OWNED_MACHINE = any_of(r"machines?, box(?:es)?, laptop, desktop, computer, workstation, mac, macbook, imac, pc, nodes")
_SERVER = any_of("servers?, servidor, serveur, serwerze, сервере?, 服务器, サーバー?, 서버")
_ON = any_of("on, in, inside, within, auf, im, en, no, na, sur, dans, sul, nel, op, на, в")
_MAKE = any_of("mac ?mini, mac studio, thinkpad, chromebook, nuc, steam deck")
_HOST_NAME = any_of(r"(?:db|web|srv|app|host|box|vm|gpu|node|worker|server|dev)-?\d\d?, [a-z]+-\d\d")
_ON_A_MACHINE = (
    rf"{_ON} (?:(?!this |local |port )[\w'-]+ ){{0,3}}(?:{_HOSTS}|{_OWNED_MACHINE}|{_SERVER}|{_MAKE}|hosts?\b)"
    r"(?! (?:config|repo|folder|dir|mode))"
)
_BY_LOGIN = (
    rf"\b(?:on|ssh(?: to| into)?|host|server) \(?{ADDRESS}"
    r"|\b(?:ssh (?:in)?to|(?:via|over|after) ssh|ssh -?\w+ ?[,:]|remotely|at (?:work|school|uni|the office))"
)
_QUALIFIED_MACHINE = rf"(?!(?:the|this|local|dev) )[\w'-]+ {_OWNED_MACHINE}"
_MACHINE_AS_SUBJECT = (
    rf"^\W*(?:the |my )?(?:[\w'-]+ ){{0,2}}(?:{_HOSTS}|{_MAKE}|{_HOST_NAME}|{ADDRESS}|{_QUALIFIED_MACHINE})"
    rf"(?: (?:{_SERVER}|{_OWNED_MACHINE}|host|dev box|[\w-]*\d))?(?: ?\(.*\))? ?"
    r"(?::(?<!remote:)|[—–]|- |$|'s|(?:has|runs|uses|keeps|stores|serves|hosts|holds)\b)"
)
_SERVER_AS_HOST = rf"(?<!this )(?<!local ){_SERVER} (?:hosts|runs (?!on|at|as|in|under|here|\w+ly))"
_IN_EAST_ASIAN = "(?:服务器|容器|主机|サーバー?|コンテナ|서버) ?(?:上|里|中|内|では|の|에)|远程|本番|生产"
ELSEWHERE = pattern("|".join((_ON_A_MACHINE, _BY_LOGIN, _MACHINE_AS_SUBJECT, _SERVER_AS_HOST, _IN_EAST_ASIAN)))
ANOTHER_MACHINE = pattern(rf"{_HOSTS}|{_OWNED_MACHINE}|{_MAKE}|{_HOST_NAME}|{ADDRESS}|\b(?:ssh|host|hosted)\b")
SERVER = pattern(_SERVER)
_PEOPLE = any_of("sister, brother, wife, husband, partner, mum, mom, dad, mother, father, son, daughter, boss, tutor")
SOMEONE_ELSE = cue(
    rf"""colleague'?s?, coworker'?s?, teammate'?s?, friend'?s?, customer'?s?, client's, their own, other users?,
    {_PEOPLE}(?:'s| has| keeps| uses| runs)"""
)
_NOT_A_HOST = any_of(
    rf"""ports?, branch, (?:the )?(?:\$?path|disk|host|system|filesystem|\w+ branch|same port), this, localhost,
    loopback, all, tcp, udp, https?, version, v?[\d:]\S*, top, boot, startup, login, every, each, main, master,
    github, gitlab, it, (?:mon|tues|wednes|thurs|fri|satur|sun)days?,
    (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d+, {LITERAL}, purpose, push, save, merge, exit,
    error, failure, and, at, in, node, python, java, go, ruby, (?:the )?\S+ branch"""
)
ON_A_NAMED_HOST = pattern(
    rf"(?<!work )(?<!working )(?<!works )(?<!notes )(?<!based )(?<!always )\bon (?!{_NOT_A_HOST})\w"
)
WIDER_SCOPE = cue(
    r"""across, in (?:all|each|every|both), there(?!'s| is), internally, out of the box, ^in (?:the|a) \w+, their,
    team's, shared, managed, hosted, upstream, partner, vendor, company, corporate, office,
    external, central, public"""
)
REMOVABLE = cue(
    r"""external (?:\w+ )?(?:drive|disk|ssd|hdd), usb, sd card, thumb drive,
    (?:portable|removable|backup|spare) (?:drive|disk|ssd|hdd), flash drive, attached, connected, encrypted \w+,
    (?:un)?mount\w*, plugged, network (?:drive|share), nfs, smb, sshfs, samba, veracrypt, unlocked"""
)

# When

LONG_AGO = cue(
    r"""previously, formerly, originally, used to, earlier, initially, at first, back (?:in|then|when), in the past,
    once(?! (?:a|per|every|daily)), until,
    (?:old|former|previous|prior|original) (?:[\w-]+ ){0,2}(?:path|location|port|place|value|version|address|url|setup),
    (?:old|before|history|historical\w*|obsolete|outdated|deprecated)(?= ?:), stopped using, früher, vorher,
    ehemals, antes, anteriormente, antigamente, avant, auparavant, autrefois, prima, vroeger, wcześniej, раньше,
    ранее, 以前, 之前, 曾经, 原来, かつて, 예전, 이전"""
)
PAST = cue(
    r"""was, were, had, lived, ran, listened, sat, tried, deleted, removed, uninstalled, dropped, purged, wiped,
    killed, retired, abandoned, got rid of, (?:came|went|took) off, no longer, replaced, replaces, replacing,
    supersedes, instead of, rather than, war, waren, lag, lagen, lief, gelöscht, statt, estaba, estaban, estava,
    era, était, étaient, stond, był[aoy]?, был[аои]?"""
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
FROM = cue("from, off, von, desde, de, из, с, 从")
TO = pattern(rf"{any_of('to, into, with, by, nach, auf, a, para, vers, в, на, 到')}|->|→|=>")
OVER = cue(
    r"""was, were, used to, until, ago, last (?:year|month|week), back (?:in|then), before the, at the time,
    any ?more, no longer,
    (?:is|are) (?:the )?(?:old|gone|dead|obsolete|deprecated|outdated|stale|wrong|retired|history),
    (?:got|been|now|is|are|since) (?:deleted|removed|moved|renamed|replaced|retired), wurde, war, でした,
    だった, ていた, ました"""
)
NARRATIVE = pattern(
    r"^\W*(?:\[?\d{4}-\d\d\S*\W*|(?:i|we|user) )?"
    r"(?!(?:install|locat|stor|host|serv|shar|expos|confirm|verifi|check|preferr|relat|advanc|embedd|clon"
    r"|sync)ed|\w*eed)"
    r"(?:[a-z]{3,}ed|wrote|made|built|found|saw|took|got|left|sent)\b(?! ?:)"
    r"|\b(?:yesterday|last (?:night|time|session|year)|(?:in|during) (?:19|20)\d\d)\b"
)

# Whether

WISH = cue(
    r"""wants?, wanted, ideally, dreams?, aims? (?:to|is), pending, roadmap, backlog(?= ?:), wish(?:es|ed)?, would,
    'd like, plan(?:s|ned|ning)? (?:to|on|is), (?<!\w )plans?(?= ?:), (?:goal|idea|next|later|future)s?(?= ?:),
    tempted, keen to, meaning to, the goal, planned, planning, to-?do(?! (?:list|file|is|lives|in|at)),
    next step, will, 'll, going to, about to, intends?, hop(?:es?|ing), should, needs? to, ha(?:s|ve) to, must,
    consider\w*, thinking, propos\w+, suggest\w*, recommend\w*, eventually, someday, soon, tomorrow,
    next (?:week|month|year), remind\w*, remember to, asked, evaluating, (?<!used )to be, möchte, soll\w*,
    geplant, wird, quiere, planea, deberí\w+, quer, pretende, veut, prévu, devrait, vuole, wil, chce, хочет,
    планиру\w+, нужно, надо, будет, 计划, 打算, 想, 将, 需要, 予定, たい, 예정"""
)
GUESS = cue(
    r"""if, whether, unless, in case, maybe, perhaps, probably, possibly, might, may(?! \d), could, not sure,
    unsure, unverified, i think, assum\w+, supposedly, claims?, either, check (?:that|for), make sure, ensure,
    falls, wenn, vielleicht, si, quizás?, talvez, peut-être, если, возможно, 如果, 可能, もし, かも"""
)
EXAMPLE = cue(
    r"""e\.g\.?, eg, for (?:example|instance), (?:examples?|ex|sample)(?= ?:), as an example,
    an? (?:sample|example|typical), such as, like, imagine, suppose, ^say, let's say, pretend, dummy, fictional,
    made-up, along the lines of, for the reader\S*, hypothetical\w*, placeholder,
    (?:pattern|format|convention|usage|syntax)(?= ?:| is),
    (?:tutorial|docs|readme|guide|article|post|ticket) (?:says?|uses?|mentions?|shows?), z\. ?B\.?, zum beispiel,
    por ejemplo, por exemplo, par exemple, ad esempio, например, 例如, 比如, 例えば"""
)
NEGATION = pattern(
    any_of(
        r"""not, no, never, neither, nor, nothing, none, without, avoid, ignore, cannot, lacks?, nicht, kein\w*, nie,
        não, nunca, pas, jamais, non, niet, geen, не, нет, 不, 没, 未, ない, ません, 않"""
    )
    + r"|n't\b"
)
PREFERENCE = cue("prefer(?:s|red)?, likes?, loves?, favou?r\\w*, dislikes?, hates?, bevorzugt, prefiere, préfère")
_COMMAND = any_of(
    """save, write, put, create, store, place, add, set, export, make, mkdir, generate, output, download, clone, copy,
    move, install, delete, remove, rm, touch, change, switch, upgrade, try, pass, append, dump, extract, build, drop,
    log, send, keep, enable, disable"""
)
_AS_A_NOUN = r"-| ?[:=]| (?:is|are|has|v?\d|dir\w*|folder|path|files?|script|repo|server|notes|logs?)\b"
INSTRUCTION = pattern(rf"(?:^|[,:] |\b(?:always|please|then|and|to) ){_COMMAND}(?!{_AS_A_NOUN})")
SOMETIMES = cue(
    r"""(?:is|are|gets?|be) (?:re|auto-?)?(?:created|generated|deleted|removed|wiped|cleared), on (?:first|demand),
    first (?:run|use|launch|start), only (?:exists?|appears?|present|while|when|during|after),
    exists? (?:only|while|when|during|after), temp, temporar\w+, scratch, ephemeral, optional\w*,
    fall(?:s|ing)? ?back, defaults? to, by default, looks? (?:for|in), searches, sometimes,
    once (?:the|it|you|a)\b, as soon as, after (?:a|each|every|running), when (?:it|the|a)\b, belongs?,
    going forward, from now on, agreed, decided, usually, typically, normally, expects?, overrid\w+"""
)
ON_DEMAND = cue(
    r"""on[- ]demand, (?:as|if|when) (?:needed|required|asked), manually, by hand, not always, briefly, one-off,
    now and then, from time to time, fires? up, boots? up, turn\w* (?:it )?on, paused, suspended, asleep, idle,
    demos?, ad[- ]hoc, occasional\w*,
    start(?:s|ed|ing)?(?! (?:page|automatically|(?:at|on|with) (?:boot|login|system))), launch(?:es|ed)?,
    spins?, spun, bring\w* up, stop\w*, shut\w*,
    (?:is|it's|usually|normally|mostly|often|currently|turned|switched|kept|taken) (?:off|down|disabled),
    not running, only (?:runs?|up|when|while|during|for), socket[- ]activat\w+, tunnel\w*, (?:port-)?forward\w*,
    (?:npm|pnpm|yarn|bun) (?:run|dev|start), compose up, runserver, bei bedarf, 按需, 手动"""
)
AT_TIMES = cue(
    r"""when(?:ever)?, while, during, after, nightly, nights?, mornings?, evenings?, opens,
    (?:mon|tues|wednes|thurs|fri|satur|sun)days, weekdays, weekends, (?:work|office|business) hours, make \w+,
    \d+ ?[ap]m, nur, wenn, solo, cuando, quand, quando, только, когда, 时, とき, 時"""
)
MAKES = cue("creates?, generates?, produces?, deletes?, removes?, wipes?, clears?, cleans?")
PROSPECT = cue(
    r"will, would, should, might, may(?! \d), could, if, unless, planned, (?<!used )to be, wird, soll\w*, будет, 予定"
)
_DOING = any_of("setting, adding, putting, changing, switching, creating, moving, installing, upgrading")
SUPPOSING = pattern(rf"(?:^|: )\W*(?:(?:by|after|try) )?{_DOING}")
USUALLY_STOPPED = cue(
    r"""dev(?:elopment)?[- ](?:server|mode|port|build), preview, storybook, vite, streamlit, gradio,
    (?:hugo|jekyll|mkdocs|rails|ng|php artisan) (?:serve|server), http\.server, webpack, jupyter\w*, notebook,
    debug\w*, tests?, jobs?(?! queue), one-shot, batch, mocks?, emulator, callback, redirect, tensorboard,
    hot reload, live ?reload, old, legacy, defaults?, standard, configured, reserved?, assigned, firewall, ufw,
    blocks?, blocked, allows?, opened, outbound, conflicts?, smtp, imap"""
)
ALWAYS_UP = cue(
    r"""always[- ](?:on|running|up), 24/7, permanently, (?:is|are) (?:currently |now )?(?:running|listening|up),
    right now"""
)
AFTERTHOUGHT = cue(
    r"""yet, unwritten, planned, proposed, to be created, tbd, optional, if (?:it )?(?:present|exists|any), deleted,
    removed, gone, defunct, obsolete, deprecated, outdated, decommissioned, retired, uninstalled, no longer,
    not any ?more, (?:an|just an|for) example, placeholder, unverified, not sure, i think, maybe,
    (?<=\()(?:old|example|former|todo)(?=\)), created (?:on|when|by|at|if), (?:that|this|it) was,
    has (?:since )?(?:moved|changed), only (?:exists|while|when|during), (?:may|might|does) ?n[o']t exist,
    but not installed"""
)

# In what language

ENGLISH = cue(
    r"""the, is, are, at, of, to, for, with, and, on, in, from, has, have, uses?, runs?, lives?, keeps?, under, see,
    user, my, it, we, via, here, now, not, this, repo, dir, folder, files?, config, script, notes, project,
    port, sets?, holds, contains, listens, check, read, every, before, first, all, by, or, only, available,
    version, [a-z]{3,}(?:ed|ly|ing)"""
)
PLAIN_VERB = cue(
    r"""liegt, liegen, ist, sind, läuft, lauscht, befinde[nt], steht, stehen, est[áa]n?, estão, escucha, corre, usa,
    vive, fica[m]?, roda, escuta, encuentran?, guardan?, est, sont, trouve(?:nt)?, tourne, écoute, è, sono,
    trova(?:no)?, gira, staat, staan, draait, jest, są, działa, znajduj\w+, лежит, лежат, наход[ия]тся,
    хран[ия]тся, слушает, работает, установлен\w?, 在, 位于, 是, 监听, 安装, インストール済み, あります, ある,
    です, います, 있"""
)
