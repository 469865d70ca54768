"""The named things of Hermes's own set-up: skills, cron jobs, config values, MCP servers and profiles."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cortexd.core.freshness import Disk
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.config import OFF, hermes_list
from cortexd.hosts.hermes.home import CONFIG_NAME, JOBS_NAME, default_home_of
from cortexd.hosts.hermes.skill_format import LISTED_HEAD, SKILL_FILE
from cortexd.hosts.hermes.skills import search_for_skills, skill_roots
from cortexd.probes.catalogs import catalog_probe, names_in, setting_things, text_of
from cortexd.probes.observations import Catalog, Thing, ThingKind
from cortexd.text import schedules
from cortexd.text.config_values import parsed_settings
from cortexd.text.digest import digest
from cortexd.text.front_matter import split_front_matter

_SKILL_NAME = re.compile(r"""^name:[ \t]*["']?([^"'\n#]+)""", re.MULTILINE)
_CHOICES = re.compile(r"model|default|provider|backend|engine|voice|personality|base_url|enabled$")
"""The keys whose value is the name of something, which an entry may give without the key."""


@catalog_probe
def skills(home: Path, disk: Disk) -> Catalog:
    disabled, (own, *external) = hermes_list(home, "skills", "disabled", disk=disk), skill_roots(home)
    folders, stop = search_for_skills([own, *external], disk)
    things = []
    for folder in folders:
        text = ""
        with suppress(UnreadableError):
            text = disk.read(folder / SKILL_FILE).text
        # A YAML parser would take ten times as long over hundreds of skills.
        front_matter, body = split_front_matter(text)
        name = found[1].strip() if (found := _SKILL_NAME.search((front_matter or "")[:LISTED_HEAD])) else folder.name
        state = "disabled" if name in disabled else ""
        identity = digest(body)[:16] if body.strip() else ""
        things.append(
            Thing(ThingKind.SKILL, name, (folder.name,), state=state, identity=identity, path=folder / SKILL_FILE)
        )
    # The config names the other folders, so without it their skills would seem to be gone.
    are_all_found = isinstance(config(home), Catalog) and all(map(disk.is_directory, external))
    return Catalog(tuple(things), is_complete=are_all_found and not stop)


@catalog_probe
def jobs(home: Path, disk: Disk) -> Catalog:
    path = home / JOBS_NAME
    try:
        stored = json.loads(text_of(path, disk) if disk.exists(path) else "[]", strict=False)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", None)
        raise ValueError(f"it does not parse at line {line}" if line else "it does not parse") from None
    listed = stored.get("jobs") if isinstance(stored, dict) else stored
    if not isinstance(listed, list) or not all(isinstance(job, dict) and job.get("id") for job in listed):
        raise ValueError("it is not a list of jobs, each with an id")
    return Catalog(tuple(_job(job, path) for job in listed))


@catalog_probe
def config(home: Path, disk: Disk) -> Catalog:
    path = home / CONFIG_NAME
    settings = parsed_settings(text_of(path, disk), path.name)
    if any(value and not key for key, value in settings):
        raise ValueError("it is not a table of settings")
    servers = {key[1]: "" for key, _ in settings if key[:1] == ("mcp_servers",) and key[1:]}
    for key, value in settings:
        if key[:1] == ("mcp_servers",) and key[2:] == ("enabled",) and value.lower() in OFF:
            servers[key[1]] = "disabled"
    return Catalog(
        (
            *(
                Thing(ThingKind.MCP_SERVER, name, (f"mcp_{name}",), state=state, path=path)
                for name, state in servers.items()
            ),
            *map(
                _with_aliases, sorted(setting_things(settings, path), key=lambda one: not one.key.startswith("model"))
            ),
        )
    )


@catalog_probe
def profiles(home: Path, disk: Disk) -> Catalog:
    folder = default_home_of(home) / "profiles"
    return Catalog(tuple(Thing(ThingKind.PROFILE, name, path=folder / name) for name in names_in(folder, disk)))


def _job(job: dict[str, object], path: Path) -> Thing:
    job_id, name, script = (str(job.get(field) or "") for field in ("id", "name", "script"))
    schedule, repeat = (found if isinstance(found := job.get(field), dict) else {} for field in ("schedule", "repeat"))
    is_paused = job.get("enabled") is False or job.get("state") == "paused"
    # Hermes itself removes a job that has run its number of times.
    ends = schedule.get("kind") == "once" or bool(repeat.get("times"))
    return Thing(
        ThingKind.JOB,
        name or job_id,
        names=(job_id,),
        keywords=(name, script.rpartition("/")[2]),
        values=tuple(_spellings(schedule)),
        shown=str(schedule.get("expr") or schedule.get("display") or ""),
        state="paused" if is_paused else "",
        identity=job_id,
        is_temporary=ends,
        path=path,
    )


def _spellings(schedule: dict[str, object]) -> Iterator[str]:
    if isinstance(minutes := schedule.get("minutes"), int):
        yield schedules.every(minutes)
    elif isinstance(expression := schedule.get("expr"), str):
        yield from schedules.cron_spellings(expression)


def _with_aliases(setting: Thing) -> Thing:
    """People leave out a model's maker and its tag: `vendor/name:free` is `name`."""
    if not (setting.shown and _CHOICES.search(setting.key.rpartition(".")[2])):
        return setting
    short = [value.rpartition("/")[2].partition(":")[0] for value in setting.values if "://" not in value]
    values = tuple(dict.fromkeys([*setting.values, *filter(None, short)]))
    return replace(setting, values=values, aliases=values)
