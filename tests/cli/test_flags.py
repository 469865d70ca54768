"""Each flag changes what its command does."""

import json
import sys

import pytest

from tests.dashboard.running import Dashboard
from tests.routing.profile import HARD, Profile
from tests.support.machine import write

# The browser is opened on a thread. Joining it makes a browser that was never opened a fact, not a matter of waiting.
WITH_THREADS_JOINED = """
import runpy, threading, webbrowser
webbrowser.open = lambda address: open("opened", "w").close()
start = threading.Thread.start
def start_and_join(thread):
    is_browser = thread._target is webbrowser.open
    start(thread)
    if is_browser:
        thread.join()
threading.Thread.start = start_and_join
runpy.run_module("cortexd", run_name="__main__")
"""


@pytest.fixture
def reply(machine):
    def run(*args, **options):
        done = machine.cli("--json", *args, **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture
def profile(machine):
    return Profile(machine, machine.hermes_home)


def test_agents_md_chooses_which_files_load(machine, reply):
    root = machine.repository({"AGENTS.md": "Use tabs.", "api/AGENTS.md": "Use spaces."})

    def loaded(*flags):
        return [file["path"] for file in reply("context", root / "api", *flags)["files"]]

    assert loaded() == [str(root / "AGENTS.md"), str(root / "api/AGENTS.md")]
    assert loaded("--agents-md", "cwd") == [str(root / "api/AGENTS.md")]


def test_max_chars_cuts_a_file_that_would_fit(machine, reply):
    root = machine.folder({"AGENTS.md": "Keep each function short.\n\n" * 200})

    assert not reply("context", root)["files"][0]["truncated"]
    assert reply("context", root, "--max-chars", 2_000)["files"][0]["truncated"]


@pytest.mark.parametrize(("flag", "value"), [("chat", "42"), ("platform", "telegram")])
def test_chat_and_platform_reach_the_users_own_rules(profile, reply, flag, value):
    profile.configure(enabled_platforms=["discord", "telegram"], rules=[{flag: value, "effort": "xhigh"}])

    assert reply("route", "thanks")["effort"] != "xhigh"
    assert reply("route", "thanks", f"--{flag}", value)["effort"] == "xhigh"


def test_a_routes_session_brings_in_its_pending_offer(profile, reply):
    offer = profile.offer(session_id="s1")

    assert reply("route", "yes", "--session", "s1")["effort"] == offer["effort"]
    assert reply("route", "yes")["effort"] != offer["effort"]


def test_show_limits_the_changes_that_a_replay_lists(machine, profile):
    for session_id in "abc":
        profile.route(HARD, session_id=session_id)

    everything, one = (machine.cli("router", "replay", "max=high", *flags).stdout for flags in ((), ("--show", 1)))

    assert (everything.count("xhigh → high"), one.count("xhigh → high")) == (3, 1)
    assert "and 2 more" in one


def test_cwd_names_the_project_that_resolve_reads(machine, reply):
    project = machine.repository({"README.md": "## Testing\n\nRun `make check`."})

    assert reply("resolve", "How do I test?")["answer"] is None
    assert "make check" in reply("resolve", "How do I test?", "--cwd", project)["answer"]


def test_a_session_keeps_resolve_inside_the_project(machine, reply):
    outside, project = write(machine.home / "plans/notes.toml", 'name = "heron"'), machine.repository()

    assert "heron" in reply("resolve", f"What is in {outside}?", cwd=project)["answer"]
    assert "heron" not in json.dumps(reply("resolve", f"What is in {outside}?", "--session", "s1", cwd=project))


def test_title_and_origin_are_stored_with_a_source(machine, reply):
    source = write(machine.root / "a.md", "# Notes\n\nTwice a day.\n")

    (added,) = reply("wiki", "add", source, "--title", "Tide tables", "--origin", "https://example.org/tides")[
        "sources"
    ]

    stored = (machine.home / "wiki" / added["path"]).read_text()
    assert "title: Tide tables" in stored
    assert "https://example.org/tides" in stored
    assert str(source) not in stored


def test_a_description_is_what_the_skill_is_listed_with(machine, reply):
    source = write(machine.root / "a.md", "# Tides\n\nTwice a day.\n")

    reply("skill", "learn", source, "--name", "tides", "--description", "Use when planning a crossing")

    assert [skill["description"] for skill in reply("skill", "list")["skills"]] == ["Use when planning a crossing"]


@pytest.mark.parametrize(("flags", "opens"), [((), True), (("--no-browser",), False)])
def test_no_browser_only_prints_the_address(machine, flags, opens):
    # Once the dashboard has answered a request, it is past the point of opening one.
    with Dashboard(machine, *flags, env={"BROWSER": "true"}, command=[sys.executable, "-c", WITH_THREADS_JOINED]):
        assert (machine.home / "opened").exists() is opens
