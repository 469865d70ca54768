"""What keeps a statement from being contradicted at first sight. Each rule has its examples, as a veto does.

Nothing was ever seen to hold, so the entry may be about anywhere. There are too many ways to say so to list them, and
so the rules ask for a plain shape: wording that nobody foresaw gives a miss, and not an alarm.
"""

import re
from dataclasses import replace
from functools import lru_cache

from cortexd.memory.claims import (
    MemoryClaim,
    Mention,
    PathClaim,
    PortClaim,
    ProgramClaim,
    RemoteClaim,
    ThingClaim,
    VersionClaim,
)
from cortexd.memory.extraction.note import A_COLON, A_PATH, AN_ADDRESS, AN_ARROW, Note, Wording, Words
from cortexd.memory.extraction.vetoes import (
    GUESS,
    HERE,
    HOST,
    IT,
    MOVED,
    NOW,
    ON_A_MACHINE,
    OVER,
    OWNED,
    PLAN,
    PRESENT,
    VETOES,
    WISH,
    WordingRule,
    is_denial,
)
from cortexd.probes.known_programs import known_program
from cortexd.probes.observations import ThingKind
from cortexd.text.folding import fold
from cortexd.text.keywords import is_common
from cortexd.text.word_lists import WordList

_A_MACHINE = WordList(f"""
    {HOST}, {OWNED}, {AN_ADDRESS}, ssh, scp, hosted, nodes, peer, printer, replica, device, appliance, tablet, tv
    aws, azure, gcp, heroku, k8s, kubernetes, compose, servidor, serveur, сервер*, 服务器, サーバ, 서버
""")
_A_HOME_ELSEWHERE = WordList(f"""
    vps/vm/nas/pi/rpi/raspberry/droplet*/ec2/cluster/bastion/homelab/hetzner/linode/synology/proxmox/hpc/rig/termux
    {AN_ADDRESS}, ssh, mosh, scp, rented/cloud/gpu/tier instance, hosting, account {A_COLON}/at, remote, hostname
    host {A_COLON}, tailnet, over there, prod, boxes/machines/servers/computers/macs, server {A_COLON}/notes/side
    imac/thinkpad/nuc/mini/chromebook/seedbox
    that/second/other/old/spare/work/office/build/lab/family/shared/dev/home/company/dedicated/cloud {OWNED}
""")
_NO_OTHER_MACHINE = re.compile(r" ssh (?:keys?|config)|(?:^| the| users) (?:machine|box|host)(?= )")
_ON = re.compile(r"(?<!work)(?<!notes) on (?:the |my |a )?(\S+)")
_NOT_A_HOST = WordList("""
    port, ports, xcolon, branch, path, disk, system, push, this, localhost, xlocal, xpath, main, master, tcp, udp, boot
    host
""")
_SOMEONE_ELSE = WordList("""
    colleague*, coworker*, teammate*, friend*, customer*, their own, other, as the _ user, they have, students
    some users, for root, vendor*, supplier*, company, corporate, office, upstream, external, managed _ _? _? _? port
    everyone, most people, at work
""")
_HIS_OR_HER = WordList("his, her, their, say*, said, told")
_OURS = WordList("""
    user, users, hermes, agent, we, i, you, also, and, now, still, machine, box, host, system, laptop, it, there, not
    longer, currently, doesn't, don't
""")
_A_SERVICE = WordList("""
    admin, api*, app, apps, backend, blog, board, bot, bridge, broker, cache, daemon, dashboard, database, db, endpoint
    exporter, frontend, gateway, gui, listener, metrics, panel, proxy, queue, receiver, server, service, shop, site, ui
    web, webhook*, website, wiki, worker*, indexer, tracker, agent, nothing, project, repo, script, http, port, ports
    grafana, prometheus, jellyfin, gitea, home assistant, comfyui, n8n, minio, searxng, qdrant, litellm, vllm, webui
    dienst, servicio, serviço, servizio, usługa, сервис, 服务, サービス, 서비스
""")
_KEEPS = re.compile(
    r" (\S+) (?:keeps?|stores|has|have|puts?|takes|hosts|ships|comes with|gets|reads|loads) (?!been|moved)"
)
_POSSESSIVE = re.compile(r"([\w-]+)'s\b")
_AN_ARROW_TO_A_FILE = re.compile(r"\W*?(?:→|->)\W*[\w/-]+\.\w")
_A_WORD = re.compile(r"[A-Za-z][\w-]*")

_MODAL = WordList("""
    should, must, could, may, can be placed/listed/put, if, unless, in case, once, need, needs, has/have to, make sure
    ensure, check* that, either, prefer*, likes, favour*, favor*, suggest*, recommend*, propos*, remember to, remind*
    asked, soon, tomorrow, docs/readme/guide/log/error/who say*/said/means, claims, thinks, thought, believes
    according to, apparently, myth, reportedly, report* that, insists, mentions
    default/standard/usual/target/ideal _? location/place/port/config/path
    default/standard/usual _? directory/dir/folder, defaults to, by default, usually, typically, normally, sometimes
    conventional*, common*, generally, optional*, expects, looks for/in/up, fall* back, fallback, belong*, from now on
    going forward, decided, agreed, reserved, assigned, destination, alternative, only when, sample app, tip
    in the game/exercise, soll*, wird, falls, wenn, si, deberí*, devrait, если, нужно, надо, 如果, 需, 要, 加上, 添加
    将, もし
""")
_UNDONE = (
    OVER
    + GUESS
    + PLAN
    + WordList("yet, tbd, unwritten, placeholder, example, has since, afterwards, external, not installed")
)
_ON_THIS_MACHINE = WordList("installed, this machine/host/box/laptop/computer/server")
_IS_NOT = WordList("is/are/does/do not, isn't, aren't, doesn't, not, never")
_ORDER = WordList("""
    save, write, put, create, store, place, add, set, export, make, mkdir, generate, output, download, clone, copy, move
    install, delete, remove, rm, change, switch, upgrade, try, append, dump, extract, build, drop, send, keep, enable
    setting, adding, putting, changing, switching, creating, moving, installing, upgrading
""")
_BEFORE_AN_ORDER = re.compile(r" (?:always|please|and|then|to|xcolon)(?= )")
_AS_A_NOUN = WordList(f"is, are, has, up, {A_COLON}, dir*, folder, path, file*, script*, repo, server, notes")
_SCRIPT = WordList("script, wrapper, helper, tool, bash, sh, python, python3")
_RUN = WordList("run, call, use, invoke, through, via")
_DEED = WordList("""
    wrote, found, saw, took, left, sent, fixed, deployed, uploaded, exported, downloaded, restored, ran, tested, opened
    generated, rmd, yesterday, last night/time/session/year/week/month, as of, during
""")
_STANDING = PRESENT + NOW + MOVED + WordList("be found")
_PRODUCES = WordList("""
    creates, generates, produces, deletes, removes, wipes, clears, appear*, land, lands, go/goes in/into/to
    end/ends up, installs, caches, opens, hides
""")
_PLACES = WordList(f"""
    {A_COLON}, {AN_ARROW}, in, at, under, from, is, are, it's, see, use, uses, using, run, calls, through, via
    logged/appended/cloned/written to, check, edit, open, read, script, file, folder, directory, dir, repo, checkout
    config, key, vault, path, root, venv, database, db, project, now, and, 看
    moved/migrated/relocated/renamed _? _? _? _? _? to
    cd, activate, source, with, out of, inside, unter, im, auf, en, em, na, no, dans, sous, nel, nella, w, в, 在, 存, 于
    见, 进, 到, は
""")
_HAPPENED = re.compile(r" (?:(?:has|have) been |\w{3,}ed |is where .*(?:once|wants))")
_IS_UP = WordList(f"""
    {A_COLON}, is, are, it's, runs, running, listen*, serve*, bound, binds, answers, responds, lives, stays, reachable
    accepts, reached, uses, holds, moved, now, läuft, lauscht, escucha, corre, roda, écoute, tourne, gira, draait
    działa, слушает, работает, 监听, 端口
""")
_A_ROLE_LISTENS = re.compile(r"(?:The|Our|My) (?:[a-z-]+ ){1,2}(?:listens|is listening) ")
_ITS_RUNNING = WordList("it, is running/listening, always, moved")
_SOMEWHERE = WordList("""
    in, at, to, by the, inside, the oldest/version, under, across, via docker, as a/an, but not, default, there
    for the _ account, available from/via/through, on homebrew/pypi/npm/github
""")
_STILL_HERE = WordList(f"in the/my? path/shell/terminal, at {A_PATH}, by the? user")
_NARROWER = WordList(f"""
    project*, repo, repository, monorepo, venv*, virtualenv*, virtual env*, conda/nix/poetry env*/shell, node_modules
    dependenc*, npx, uvx, flatpak, appimage, bundled, vendored, cron, sudo, alias*, nvmrc, lock file, lockfile, pinned
    extension*, plugin*, librar*, package*, module*, bindings, theme*, sdk, deps, desktop, headers, knows, learn*
    test/qa _? {A_COLON}, in/for/under {A_PATH}
""")


def _is_at_home(words: Wording, claim: MemoryClaim) -> bool:
    """A path in the home and a loopback address are some evidence that this machine is meant."""
    return getattr(claim, "path", "").startswith(("~", words.home, "/home/", "/Users/")) or words.is_local_address


def _is_here(words: Wording, claim: MemoryClaim) -> bool:
    return (
        isinstance(claim, ThingClaim | RemoteClaim)
        or words.phrase_has(HERE)
        or "/.hermes/" in getattr(claim, "path", "")
    )


def _is_near_another_machine(words: Wording, claim: MemoryClaim) -> bool:
    """A machine that was named holds until something says "here"."""
    # A file in the home often serves another machine ("the key for the router"), so there fewer words count.
    machines = (_A_HOME_ELSEWHERE if _is_at_home(words, claim) else _A_MACHINE + _A_HOME_ELSEWHERE) + ON_A_MACHINE
    so_far, tail = f"{words.heading}{words.earlier}{words.lead}", words.tail
    if isinstance(claim, PortClaim):  # What listens on a port is called a server wherever it runs.
        so_far = re.sub(r"(?<!the)(?<!home) server (?!xcolon)", " service ", so_far)
    so_far = Words(_NO_OTHER_MACHINE.sub("", so_far))
    is_after = tail.has(ON_A_MACHINE) or (not _is_at_home(words, claim) and words.near_tail.has(machines))
    is_named = so_far.last(machines) > so_far.last(HERE) or (is_after and not tail.has(HERE))
    places = (Words(f" {place} ") for place in _ON.findall(f"{words.lead}x{words.near_tail}"))
    is_on_a_name = any(
        not (place.has(_NOT_A_HOST) or place[1].isdigit() or place == " x " or known_program(place.strip()))
        for place in places
    )
    is_placed_later = words.later.starts(IT) and words.later.has(ON_A_MACHINE)
    return is_named or is_on_a_name or is_placed_later or words.near_tail in (" there ", " over there ")


def _is_anothers(words: Wording, claim: MemoryClaim) -> bool:
    """In "X keeps it in ~/x", X may be a host, a colleague, or a program that does so wherever it is used."""
    # A file of "the scraper's" is ours, but a port of "the router's" is not.
    names = [one for one in _POSSESSIVE.findall(words.raw_lead) if one.istitle() or not _is_at_home(words, claim)]
    owners = [*names, *_KEEPS.findall(words.near_lead)]
    is_a_third_person = words.lead.has(_HIS_OR_HER) and " user" not in words.earlier + words.lead
    is_ours = all(Words.of(owner).has(_OURS + _A_SERVICE) or owner == A_PATH for owner in owners)
    hidden_folders = getattr(claim, "path", "").lower().partition("/.")[2].split("/")[:3]
    product = next(iter(words.lead.split()), "")
    is_its_own_folder = product in hidden_folders and product not in ("", "ssh", "git", "config", "dotfiles")
    return (
        not is_ours
        or is_a_third_person
        or words.lead.has(_SOMEONE_ELSE)
        or (is_its_own_folder and A_COLON not in words.lead)
    )


def _has_a_strange_name(words: Wording, claim: MemoryClaim) -> bool:
    """Every machine may have this port, program or system path, and any name beside it may be a machine's."""
    label = re.match(r"\W*([A-Za-z][\w-]*): ", words.raw_lead)
    if _is_at_home(words, claim):
        return label is not None and not (is_common(fold(label[1])) or label[1].istitle() or known_program(label[1]))
    written = _A_WORD.findall(f"{words.raw_lead} {re.split('[,;—]| and | so ', words.raw_tail)[0]}")
    names = [word for at, word in enumerate(written) if at and word.istitle()]
    if isinstance(claim, ProgramClaim | VersionClaim) or label:
        names += [word for word in written[:1] if words.lead.strip() and (word.istitle() or not is_common(fold(word)))]
    familiar = _A_SERVICE + _OURS + _FAMILIAR
    # The programs that are never run include the clients of hosted services, which share their names.
    names = [name for name in names if not ((program := known_program(name)) and program.version_arguments)]
    return not all(Words.of(name).has(familiar) for name in names if len(name) > 2)


_FAMILIAR = WordList("""
    the, installed, available, missing, tools, tooling, toolchain, version*, runtime*, env, environment, setup, stack
    upgraded, updated, downgraded, current*, default, have, has, uses, using, both, not, isn, aren, doesn, don, neither
    note, confirmed, verified, checked, dev, cli, clis, this, since, after, for, runs, telegram, discord, binary, lts
    openjdk, systemd, tcp, nvm, only, global*, there
""")


def _is_an_order(words: Wording, claim: MemoryClaim) -> bool:
    """Neither "Save reports to" nor "Moving it to" says that the place is there now."""
    starts = [part.split() for part in (*_BEFORE_AN_ORDER.split(words.lead), words.near_lead)]
    is_order = any(
        Words(f" {first} ").has(_ORDER) and not Words(f" {' '.join(rest[:1])} ").has(_AS_A_NOUN)
        for first, *rest in filter(None, starts)
    )
    return is_order and not (words.near_lead.has(PRESENT) or _is_to_run(words) or _is_pointer(claim))


def _is_to_run(words: Wording) -> bool:
    return words.near_lead.ends(_SCRIPT) and words.near_lead.has(_RUN)


def _is_pointer(claim: MemoryClaim) -> bool:
    """An order to use a skill says that it is there."""
    return isinstance(claim, ThingClaim) and claim.kind in (ThingKind.SKILL, ThingKind.JOB) and not claim.value


def _is_not_placed(words: Wording, claim: MemoryClaim) -> bool:
    if isinstance(claim, ProgramClaim | VersionClaim):
        is_limited = words.near_tail.has(_SOMEWHERE) and not words.near_tail.has(_STILL_HERE)
        return (
            words.lead.has(_NARROWER) or words.near_tail.has(_NARROWER) or (is_limited and not words.phrase_has(HERE))
        )
    if is_denial(claim):
        return False
    if isinstance(claim, PathClaim):
        is_labelled = len(words.near_lead.split()) <= 1 and not known_program(words.near_lead.strip())
        is_placed = words.near_lead.ends(_PLACES) or _is_to_run(words) or is_labelled
        return not is_placed or words.near_lead.has(_PRODUCES) or bool(_HAPPENED.match(words.near_tail))
    if isinstance(claim, PortClaim):
        is_here = words.is_local_address or words.clause_has(HERE)
        subject = Words(re.sub(r" ports?(?= )", "", words.lead))
        is_ours = is_here or subject.has(_A_SERVICE + _ITS_RUNNING) or any(map(known_program, subject.split()))
        is_ours |= bool(_A_ROLE_LISTENS.match(words.raw_lead))
        is_stated = words.clause_has(HERE) or words.lead.has(_IS_UP) or len(words.near_lead.split()) <= 3
        is_qualified = not is_here and (words.near_tail.starts(_SOMEWHERE) or bool(words.asides.strip()))
        return not (is_ours and is_stated) or is_qualified or words.has_command
    return False


def _is_taken_back(remark: Words) -> bool:
    """A remark that names another place or value is about that one."""
    return remark.has(_UNDONE) and not re.search(rf"{A_PATH}|\d\d", remark)


DOUBTS = (
    WordingRule(
        "another machine",
        lambda words, claim: not _is_here(words, claim) and _is_near_another_machine(words, claim),
        matches=("There is a VPS. The bot is in «~/bot».", "On tatooine the stack is in «~/stack»."),
        ignores=("There is a VPS. The local checkout is in «~/bot».", "The key for the router is in «~/keys»."),
    ),
    WordingRule(
        "another owner",
        lambda words, claim: not _is_here(words, claim) and _is_anothers(words, claim),
        matches=("Dan's checkout is in «~/src».", "npm keeps it in «~/.npmrc».", "Ollama models are in «~/.ollama»."),
        ignores=("The user keeps it in «~/src».", "The bot's data is in «~/bot»."),
    ),
    WordingRule(
        "a strange name",
        lambda words, claim: not _is_here(words, claim) and _has_a_strange_name(words, claim),
        matches=("The Aiven broker listens on port «5672».", "Netlify: Node «18».", "octopi: files in «~/gcodes»"),
        ignores=("The billing API listens on port «8080».", "Notes: «~/notes»"),
    ),
    WordingRule(
        "hedge",
        lambda words, claim: (
            (
                words.heading.has(_MODAL)
                or words.near_lead.has(_MODAL)
                or words.lead.starts(_MODAL)
                or words.near_tail.starts(_MODAL + WISH)
            )
            and not _is_pointer(claim)
        ),
        matches=("The default port is «8080».", "The docs say that it is in «~/app»."),
        ignores=("Notes are in «~/notes», and should be kept short.",),
    ),
    WordingRule(
        "afterthought",
        lambda words, claim: (
            not is_denial(claim)
            and (words.near_tail.starts(_IS_NOT) or _is_taken_back(words.tail) or _is_taken_back(words.later))
        ),
        matches=("Notes are in «~/notes». It has been deleted.", "The key is in «~/keys»; unverified."),
        ignores=("Notes are in «~/notes». The old ~/docs has been deleted.",),
    ),
    WordingRule(
        "order",
        _is_an_order,
        matches=("Save reports in «~/reports».", "Always put them under «~/out»."),
        ignores=("Build scripts are in «~/bin».", "Run «~/bin/backup.sh» first."),
    ),
    WordingRule(
        "code block",
        lambda words, _: words.is_in_a_code_block,
        matches=("To check:\n```\nsource «~/env/bin/activate»\n```",),
        ignores=("```\nmake\n```\nNotes are in «~/notes».",),
    ),
    WordingRule(
        "renamed",
        lambda words, claim: isinstance(claim, PathClaim) and bool(_AN_ARROW_TO_A_FILE.match(words.raw_tail)),
        matches=("«~/notes/old.md» → new.md",),
        ignores=("«~/notes/todo.md» → the day's tasks",),
    ),
    WordingRule(
        "story",
        lambda words, _: words.lead.last(_DEED) > words.lead.last(_STANDING),
        matches=("Fixed a permissions problem in «/var/lib/shop».",),
        ignores=("Fixed the build; the script is in «~/bin/fix.sh».", "Created a scraper at «~/bin/get.py»."),
    ),
    WordingRule(
        "not placed",
        _is_not_placed,
        matches=(
            "python «~/script.py» 报错",
            "The drafts reached «~/drafts».",
            "The project's venv has Python «3.9» installed.",
        ),
        ignores=("Drafts: «~/drafts»", "The billing API is on port «8080».", "Python «3.9» is installed."),
    ),
)


def in_a_project(note: Note, mention: Mention) -> Mention:
    """There a port or a version describes the project's stack, which need not be running or installed."""
    if not isinstance(mention.claim, PortClaim | ProgramClaim | VersionClaim):
        return mention
    return replace(mention, plain=mention.plain and note.around(mention.span).clause_has(_ON_THIS_MACHINE))


@lru_cache(maxsize=4_096)
def weighed(note: Note, mention: Mention) -> Mention:
    """With the first veto that applies, and no longer plain if there is any doubt."""
    words, claim = note.around(mention.span), mention.claim
    veto = next((rule for rule in VETOES if rule.applies(words, claim)), None)
    skip, transient = mention.skip or (veto.skip if veto else None), mention.transient or bool(veto)
    plain = mention.plain and not (skip or transient or any(rule.applies(words, claim) for rule in DOUBTS))
    return replace(mention, plain=plain, transient=transient, skip=skip)
