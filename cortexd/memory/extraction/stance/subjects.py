"""Whether the subject of a sentence is known to be on this machine.

No list can hold every host, person and product, so this works from the other side. Where nothing else places a claim
here, its subject must be made of words that are understood, and a name that nobody foresaw gives a miss, not an alarm.
"""

import re

from cortexd.memory.claims import PathClaim, PortClaim
from cortexd.memory.extraction.cues import ALWAYS_UP, FOREIGN_IS, MOVE, any_of, cue, pattern
from cortexd.memory.extraction.literals import PATH
from cortexd.memory.extraction.stance.context import ClaimContext
from cortexd.probes.known_programs import known_program

_SELF_HOSTED = cue(
    """adguard, adminer, airflow, audiobookshelf, calibre, chroma, clickhouse, comfyui, django, elasticsearch, express,
    fastapi, flask, forgejo, freshrss, gitea, grafana, gunicorn, home assistant, immich, influxdb, jellyfin,
    keycloak, kibana, litellm, llama, lm studio, loki, mailhog, mailpit, mealie, meilisearch, metabase, miniflux, minio,
    mlflow, mosquitto, n8n, navidrome, next.js, nextcloud, node-red, ntfy, open ?webui, paperless, pgadmin, pgbouncer,
    plex, portainer, prometheus, qdrant, rabbitmq, radarr, rails, searxng, sonarr, sshd, traefik, transmission,
    uptime kuma, uvicorn, valkey, vaultwarden, vllm, zigbee2mqtt, telegram, discord, slack, whatsapp"""
)
_THING = cue(
    """admin, apis?, apps?, backend, backups?, blog, board, bot, bridge, broker, cache, configs?, daemon, dashboard,
    data, database, db, dev, dir, docs, endpoint, exporter, files?, folder, frontend, gateway, gui, listener, logs?,
    metrics, panel, projects?, proxy, queue, receiver, repos?, scripts?, server, service, shop, site, ui, web,
    webhooks?, website, wiki, workers?, nothing, tracker, manager, reader, viewer, monitor, player, scraper,
    assistant, agent, media, gallery, search, sync, chat, mail, console, engine, instance, interface, page, process,
    registry, relay, store, tool, job, hook"""
)
_DOCUMENT = cue("docs, page, wiki, blog")
_USER = cue("user, hermes, we, i, you, they, he, she")
_ABOUT_THIS_MACHINE = cue(
    """machine, box, host, system, laptop, computer, workstation, mac, env, environment, setup, os,
    also, already, doesn't, don't, not, longer, and, now, still, currently, it, notes?,
    path, my, our, local, current, development, fyi, update, reminder, important, correction,
    installed, available, missing, tools, tooling, toolchain, versions, runtimes?, ports?, services, stack"""
)
_NAME = re.compile(r"[A-Z][a-z]\w*")
_DOER = pattern(r"[a-z]{3,}[eo]r")
"""An indexer or an aggregator."""
_ADVERB = pattern(r"\w+ly|now|still|also|always|itself")
_DEFINITE = cue(r"the, our, my, their, its, \w+'s")
_ONE_OF_SEVERAL = cue("^an?, each, every, another, other")

_VERB = any_of(
    """is, it's, are, lives?, listen(?:s|ing)?, run(?:s|ning)?, serve[sd]?, uses?, binds?, bound, answers?,
    keeps?, stores?, has, on, in, at"""
)
_END_OF_SUBJECT = pattern(_VERB, MOVE.pattern, r"\bports?\b", "[:=]")
_HANDLES = any_of(
    """keeps?, stores, has(?! (?:been|moved)), holds, reads, loads, sources, caches, writes, saves, puts, installs,
    uses, hosts, points"""
)
_HANDLER = pattern(rf"(?P<who>.*?\w) {_HANDLES}(?! (?:is|are|dir|folder|file|at|live)\b|.*(?::|\b(?:is|are)\b))")
_OWNER = pattern(r"([\w'-]+) (?:has|have|ships|comes with|includes|provides|bundles|is on)\b(?! been)")
_IN_GENERAL = pattern(r"(?P<product>[\w-]+) (?:\w+s (?:are|live|get)|is \w+ed)\b")
_LABEL = re.compile(r"(?:^|\. )\W*([\w-]+)(?: (?:env|environment|system|setup|stack))? ?(?::| [—–-]) (?!v?\d)")
_SETTING_THE_SCENE = pattern(r"(?:in|inside|as) (?:the|an?) (?P<scene>\w+(?: \w+)?)")
_AT_A_NAME = re.compile(r"\b(?:at|in) (?:the )?([A-Z]\w+|\w+(?='s? ))")
_IN_SOMETHING = pattern(rf"\b(?:installed|available|default|present) in (?!(?:the |my )?(?:\$?path|shell|{PATH}))\w")
_WIDER_SCOPE = cue(
    r"""across, in (?:all|each|every|both), there(?!'s| is), internally, out of the box, ^in (?:the|a) \w+, their,
    team's, shared, managed, hosted, upstream, partner, vendor, supplier, company, corporate, office, external, central,
    public, region, live(?= (?!in|at|on|under))"""
)


def may_be_anywhere(words: ClaimContext) -> bool:
    """For a port, a program or a system path, of which every machine may have one."""
    if words.say_here or words.looks_local:
        return False
    # "atlas: the app is in /opt/app" and "the database at Neon" may each name a host.
    labels = _LABEL.findall(f"{words.heading} {words.before} {words.lead}")
    if not all(map(_is_understood, labels + _AT_A_NAME.findall(words.clause))):
        return True
    if words.is_about_a_program:
        return bool(_IN_SOMETHING.search(words.near_tail)) or not all(map(_is_understood, _OWNER.findall(words.lead)))
    return bool(_WIDER_SCOPE.search(f"{words.lead} … {words.near_tail}")) or not _is_a_service_here(words)


def may_have_another_keeper(words: ClaimContext) -> bool:
    """In "X keeps it in ~/x", X may be a host, a colleague, or a program that does so wherever it is used."""
    if words.say_here or not isinstance(words.claim, PathClaim | PortClaim):
        return False
    phrase = words.near_lead.rpartition(": ")[2].strip()
    if handler := _HANDLER.match(phrase):
        return not _is_ours(handler["who"])
    if scene := _SETTING_THE_SCENE.match(words.lead):
        return not any(map(_THING.fullmatch, scene["scene"].split()))
    general = _IN_GENERAL.match(phrase)
    return bool(general and isinstance(words.claim, PathClaim) and _is_own_folder(general["product"], words.claim.path))


def _is_ours(who: str) -> bool:
    """The user, or "the bot" and the like. A subject that is left out, as in "Also keeps", is the user."""
    head = _head(who)
    is_a_thing = (_DEFINITE.search(who) or _THING.match(who)) and (_THING.fullmatch(head) or _DOER.fullmatch(head))
    if _DOCUMENT.fullmatch(head) or any(map(known_program, who.split())):
        return False
    return not head or PATH in who or bool(_USER.fullmatch(head) or _ABOUT_THIS_MACHINE.fullmatch(head) or is_a_thing)


def _is_own_folder(product: str, path: str) -> bool:
    """As `~/.ollama` is in "Ollama models are stored in ~/.ollama"."""
    return not _THING.fullmatch(product) and product.lower() in path.lower().partition("/.")[2].split("/")


def _is_a_service_here(words: ClaimContext) -> bool:
    """ "The billing API" and "Grafana" are. "Kestrel" and "the doorbell" may be anything, anywhere."""
    lead = words.near_lead
    subject = _END_OF_SUBJECT.split(lead.rpartition(": ")[2])[0].strip(" -")
    parts, head = re.findall(r"[\w']+", subject), _head(subject)
    # Outside English, a capital need not mark a name.
    if not parts or FOREIGN_IS.search(f"{lead} {words.near_tail}") or _SELF_HOSTED.search(subject):
        return True
    names = [word for word in parts[1:] if _NAME.fullmatch(word)]
    owners = [word[:-2] for word in parts if word.endswith("'s")]
    if _ONE_OF_SEVERAL.search(subject) or not all(map(_is_understood, names + owners)):
        return False
    if _DEFINITE.match(subject):
        return any(_is_understood(word) or _DOER.fullmatch(word) for word in parts[1:])
    return _is_understood(head) or bool(ALWAYS_UP.search(lead))


def _head(subject: str) -> str:
    words = reversed(re.findall(r"[\w']+", subject))
    return next((word for word in words if word.isalpha() and not _ADVERB.fullmatch(word)), "")


def _is_understood(word: str) -> bool:
    # The programs that are never run include the clients of hosted services, which share their names.
    runs_locally = (program := known_program(word)) and program.version_arguments
    return bool(runs_locally) or any(
        words.fullmatch(word) for words in (_THING, _SELF_HOSTED, _USER, _ABOUT_THIS_MACHINE)
    )
