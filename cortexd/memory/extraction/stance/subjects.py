"""Whether the subject of a sentence is known to be on this machine.

No list can hold every host and hosted product, so this works from the other side. Where nothing else places a claim
here, its subject must be made of words that are understood, and a name that nobody foresaw gives a miss, not an alarm.
"""

import re

from cortexd.memory.extraction.cues import ALWAYS_UP, FOREIGN_IS, MOVE, any_of, cue, pattern
from cortexd.memory.extraction.literals import PATH
from cortexd.memory.extraction.stance.context import Context
from cortexd.memory.programs import known_program

_SELF_HOSTED = cue(
    """adguard, adminer, airflow, audiobookshelf, calibre, chroma, clickhouse, comfyui, django, elasticsearch, express,
    fastapi, flask, forgejo, freshrss, gitea, grafana, gunicorn, hermes, home assistant, immich, influxdb, jellyfin,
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
    assistant, agent, media, gallery, search, sync, chat, mail"""
)
_ABOUT_THIS_MACHINE = cue(
    """user, we, i, machine, box, host, system, laptop, computer, workstation, mac, env, environment, setup, os,
    also, already, doesn't, don't, not, longer, and, now, still, currently, it, notes?,
    fyi, update, reminder, important, correction,
    installed, available, missing, tools, tooling, toolchain, versions, runtimes?, ports?, services, stack"""
)
_NAME = re.compile(r"[A-Z][a-z]\w*")
_ADVERB = pattern(r"\w+ly|now|still|also|always|itself")
_DETERMINER = pattern(r"(?:the|our|my|their|its|an?|user's)\b")
_VERB = any_of(
    """is, it's, are, lives?, listen(?:s|ing)?, run(?:s|ning)?, serve[sd]?, uses?, binds?, bound, answers?,
    keeps?, stores?, has, on, in, at"""
)
_END_OF_SUBJECT = pattern(rf"{_VERB}|{MOVE.pattern}|\bports?\b|[:=]")
_LABEL = re.compile(r"(?:^|\. )\W*([\w-]+) ?(?::| [—–-]) (?!v?\d)")
_OWNER = pattern(r"([\w'-]+) (?:has|have|ships|comes with|includes|provides|bundles)\b(?! been)")
_IN_SOMETHING = pattern(rf"\b(?:installed|available|default|present) in (?!(?:the |my )?(?:\$?path|shell|{PATH}))\w")
_WIDER_SCOPE = cue(
    r"""across, in (?:all|each|every|both), there(?!'s| is), internally, out of the box, ^in (?:the|a) \w+, their,
    team's, shared, managed, hosted, upstream, partner, vendor, company, corporate, office,
    external, central, public"""
)


def may_be_anywhere(words: Context) -> bool:
    if words.say_here or words.looks_local:
        return False
    if _is_under_a_name(f"{words.heading} {words.before} {words.lead}"):
        return True
    if words.is_about_a_program:
        return not _places_a_program_here(words.lead, words.near_tail)
    is_widespread = _WIDER_SCOPE.search(f"{words.lead} … {words.near_tail}")
    return bool(is_widespread) or not _places_a_service_here(words.near_lead, words.near_tail)


def _places_a_service_here(lead: str, tail: str) -> bool:
    """For a port or a system path: "the billing API" and "Grafana" do, and "Kestrel" may be anything, anywhere."""
    subject = _END_OF_SUBJECT.split(lead.rpartition(": ")[2])[0].strip(" -")
    words = re.findall(r"[\w']+", subject)
    # Outside English, a capital need not mark a name.
    if not words or FOREIGN_IS.search(f"{lead} {tail}") or _SELF_HOSTED.search(subject):
        return True
    head = next((word for word in reversed(words) if word.isalpha() and not _ADVERB.fullmatch(word)), "")
    names = [word for word in words[1:] if _NAME.fullmatch(word)]
    owners = [word[:-2] for word in words if word.endswith("'s")]
    if not all(map(_is_understood, names + owners)):
        return False
    return bool(_DETERMINER.match(subject) or ALWAYS_UP.search(lead)) or _is_understood(head)


def _places_a_program_here(lead: str, tail: str) -> bool:
    """Whoever has the program must be this machine or its user."""
    return not _IN_SOMETHING.search(tail) and all(map(_is_understood, _OWNER.findall(lead)))


def _is_under_a_name(introduction: str) -> bool:
    """In "atlas: the app is in /opt/app", the label may be a host."""
    return any(not _is_understood(label) for label in _LABEL.findall(introduction))


def _runs_locally(name: str) -> bool:
    """The programs that are never run include the clients of hosted services, which share their names."""
    program = known_program(name)
    return bool(program and program.version_arguments)


def _is_understood(word: str) -> bool:
    return _runs_locally(word) or any(words.fullmatch(word) for words in (_THING, _SELF_HOSTED, _ABOUT_THIS_MACHINE))
