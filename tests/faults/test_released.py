"""What each release stored and promised still holds. `release.py` made the files."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from cortexd.cli import COMMANDS, build_parser
from cortexd.config import load_config
from cortexd.core.store import Store
from cortexd.daemon import openapi
from cortexd.hooks.store import recent_sessions
from cortexd.hosts.hermes.plugin.sessions import Sessions
from cortexd.memory.service.checkpoints import read_checkpoints
from cortexd.resolve import records
from cortexd.routing.store import load_conversation
from tests.faults.release import DISPUTE, HINT, RELEASED, ROOT, SUSPECT, command_lines, furnish, furnish_profile
from tests.routing.cached_session import CachedSession
from tests.support.machine import write


@pytest.fixture(params=sorted(RELEASED.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def upgraded(machine, release):
    machine.state.mkdir(parents=True)
    with closing(sqlite3.connect(machine.state / "cortexd.db")) as db:
        db.executescript((release / "store.sql").read_text().replace(ROOT, str(machine.root)))
    return machine


@pytest.fixture
def lived_in(machine, release):
    """With the files that the release wrote in the user's home."""
    for path in filter(Path.is_file, (release / "home").rglob("*")):
        write(machine.home / path.relative_to(release / "home"), path.read_text().replace(ROOT, str(machine.root)))
    return machine


def test_trust_sessions_and_decisions_are_kept(upgraded):
    project = furnish(upgraded)

    assert upgraded.ask("/v1/health")["status"] == "ok"
    assert len(upgraded.ask("/v1/log", event="hint")["events"]) == 1
    assert upgraded.ask("/v1/context/hints", cwd=project, **HINT)["text"] == ""
    assert upgraded.ask("/v1/context/changes", cwd=project, session_id="s")["text"] == ""
    assert SUSPECT in upgraded.ask("/v1/context", cwd=project)["prompt"]
    assert upgraded.ask("/v1/router/stats")["recent"][0]["message_preview"] == "Debug the failing build"
    assert load_conversation(upgraded.engine.shared.store, upgraded.hermes_home, "s").pending


def test_an_old_session_gains_a_cache_and_its_old_decisions_replay(upgraded):
    session = CachedSession(upgraded)

    session.call("high")

    assert session.route("thanks!")["reason"].startswith("wanted low; kept high")
    assert upgraded.ask("/v1/usage")["measured"]["calls"] == 1
    assert json.loads(upgraded.cli("router", "replay", "--json").stdout)["before"] == {"high": 2}


def test_memory_keeps_its_dates(upgraded, release):
    furnish(upgraded)

    tea, _ = upgraded.ask("/v1/memory")["entries"]

    assert tea["first_seen"] in (release / "store.sql").read_text()


def test_memory_keeps_its_history_and_gains_links(upgraded):
    furnish(upgraded)
    notes = write(upgraded.home / "notes/plan.md", "")
    write(upgraded.hermes_home / "memories/USER.md", "笔记见 ~/notes/plan.md")
    before = upgraded.cli("memory", "history").stdout
    assert upgraded.ask("/v1/memory/notes", message="What is the plan?")["notes"] == []

    upgraded.restart_engine()
    notes.unlink()

    assert "is gone" in upgraded.ask("/v1/memory/notes", message="Tell me a fact about owls.")["notes"][0]["text"]
    assert ("(removed)" in before, upgraded.cli("memory", "history").stdout) == (True, before)


@pytest.mark.parametrize("release", sorted(RELEASED.iterdir())[1:], ids=lambda folder: folder.name)
def test_links_the_archive_usage_and_hooked_sessions_are_kept(upgraded, lived_in):
    home, store = furnish_profile(upgraded), upgraded.engine.shared.store

    memory = upgraded.ask("/v1/memory", home=home)

    assert "`shelf` was there" in memory["entries"][0]["claims"][0]["observed"]
    assert [entry["text"] for entry in memory["archived"]] == ["The ferry leaves at noon."]
    assert upgraded.ask("/v1/usage", home=home, days=3_650)["measured"]["prompt_tokens"] == 84_000
    assert [(one.agent, one.has_started) for one in recent_sessions(store)] == [("codex", True)]


def test_an_upgraded_store_has_the_tables_of_a_new_one(upgraded):
    def columns(store):
        query = "SELECT t.name, c.* FROM sqlite_master t LEFT JOIN pragma_table_info(t.name) c ORDER BY 1, 2"
        with store.reading() as db:
            return db.execute(query).fetchall()

    with closing(Store(upgraded.folder())) as new:
        assert columns(upgraded.engine.shared.store) == columns(new)


def test_every_config_key_is_still_taken(release):
    def keys(section, prefix=""):
        for key, value in section.items():
            yield from keys(value, f"{key}.") if isinstance(value, dict) else [f"{prefix}{key}"]

    path = release / "config.yaml"

    assert set(keys(yaml.safe_load(path.read_text()))) <= load_config(path).lines.keys()


def test_the_plugin_resumes_a_session(machine, release):
    [record] = (release / "sessions").iterdir()
    write(machine.hermes_home / "cortexd/sessions" / record.name, record.read_text().replace(ROOT, str(machine.root)))

    session = Sessions().find(machine.hermes_home, "s")

    assert (session.context.ours, session.hints[0].text) == ("Our context.", "Version the API.")


def test_the_routers_settings_and_audit_are_read(lived_in):
    assert lived_in.ask("/v1/router/stats")["recent"][0]["message_preview"] == "Audit the login flow"
    assert lived_in.ask("/v1/route", text="Drop the production database", dry_run=True)["effort"] == "high"


def test_checkpoints_are_read_and_known_as_cortexds_own(lived_in):
    folder = lived_in.hermes_home / "memories/checkpoints"

    assert [checkpoint.ours for _, checkpoint in read_checkpoints(lived_in.hermes_home)] == [True, True]
    lived_in.ask("/v1/checkpoint", session_id="s", user_message="Go on.")
    assert len(list(folder.iterdir())) == 2


def test_chains_and_conflicts_are_read_and_added_to(lived_in):
    before = {path: path.read_text() for path in lived_in.hermes_home.glob("memories/c*.md")}

    lived_in.ask("/v1/resolve", **DISPUTE | {"question": "Which port does the cache use?"}, record=True)

    assert len(before) == 2
    for path, text in before.items():
        assert len(records.newest_first(text)) == 1
        assert path.read_text().startswith(text)
        assert len(records.newest_first(path.read_text())) == 2


def test_the_wiki_and_a_learned_skill_are_whole(lived_in):
    assert "twice a day" in json.dumps(lived_in.ask("/v1/wiki/search", query="tide"))
    assert "twice a day" in json.dumps(lived_in.ask("/v1/skills/view", name="tides"))
    for route in ("/v1/wiki/lint", "/v1/skills/lint"):
        assert not [one for one in lived_in.ask(route)["findings"] if one["level"] == "error"]


def test_every_command_and_flag_is_still_taken(release):
    assert set((release / "commands.txt").read_text().splitlines()) <= set(command_lines(build_parser(COMMANDS)))


def forms(document, schema, where):
    """Each type, choice, bound and required field of a schema, named by its place."""
    if "$ref" in schema:
        schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    for option in schema.get("anyOf", ()):
        yield from forms(document, option, where)
    yield from (("allows", where, str(choice)) for choice in schema.get("enum", ()))
    yield from [("is", where, schema["type"])] if "type" in schema else ()
    yield from (("has", f"{where}.{name}", "") for name in schema.get("required", ()))
    yield from ((bound, where, value) for bound, value in schema.items() if bound.startswith(("min", "max")))
    for name, inner in schema.get("properties", {}).items():
        yield from forms(document, inner, f"{where}.{name}")
    for inner in (schema.get("items"), schema.get("additionalProperties")):
        yield from forms(document, inner, f"{where}[]") if isinstance(inner, dict) else ()


def promises(document):
    requests, replies = set(), set()
    for route, methods in document["paths"].items():
        for method, operation in methods.items():
            for found, part in ((requests, operation.get("requestBody", {})), (replies, operation["responses"]["200"])):
                for content in part.get("content", {}).values():
                    found.update(forms(document, content["schema"], f"{method} {route}"))
    return requests, replies


def broken(before, after):
    """A request may gain optional fields and choices, and a reply may gain fields and choices. Nothing else."""
    (asked, got), (asks, gets) = promises(before), promises(after)
    old_places, bounds = {where for _, where, _ in asked | got}, {(kind, where): value for kind, where, value in asked}
    return {
        *(form for form in asked - asks if form[0] in ("is", "allows")),
        *(form for form in asks - asked if form[0] == "has" and form[1].rpartition(".")[0] in old_places),
        *(form for form in asks if form[1] in old_places and is_tighter(form, bounds.get(form[:2]))),
        *(form for form in got - gets if form[0] == "has"),
        *(form for form in gets - got if form[0] == "is" and ("is", form[1]) in {one[:2] for one in got}),
    }


def is_tighter(form, before):
    kind, _, value = form
    return kind.startswith(("min", "max")) and (
        before is None or (value > before if kind.startswith("min") else value < before)
    )


def test_no_request_or_reply_has_changed_under_its_clients(machine, release):
    now = json.loads(openapi.document(machine.engine.operations.values()))

    assert broken(json.loads((release / "openapi.json").read_text()), now) == set()


@pytest.mark.parametrize(
    "change",
    [
        lambda schemas: schemas["ContextRequest"]["properties"].pop("session_id"),
        lambda schemas: schemas["ContextRequest"]["required"].append("session_id"),
        lambda schemas: schemas["ContextRequest"]["properties"]["cwd"].update(maxLength=10),
        lambda schemas: schemas["AgentsMode"]["enum"].pop(),
        lambda schemas: schemas["ContextReply"]["required"].remove("prompt"),
        lambda schemas: schemas["ContextReply"]["properties"]["prompt"].update(type="array"),
    ],
)
def test_a_breaking_change_would_be_noticed(release, change):
    before, after = (json.loads((release / "openapi.json").read_text()) for _ in "12")

    change(after["components"]["schemas"])

    assert broken(before, after)
