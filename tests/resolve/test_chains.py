import socket
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cortexd.probes.observations import Vitals
from cortexd.resolve.matrix import MATRIX
from tests.resolve.world import ports
from tests.support.machine import write


def route(reply):
    return [hop["source"] for hop in reply["chain"]]


@pytest.mark.parametrize(("situation", "row"), MATRIX.items())
def test_each_situation_is_recognised_and_keeps_to_the_hop_limit(desk, situation, row):
    reply = desk.ask(row.example)

    assert (reply["situation"], reply["primary"], reply["fallback"]) == (situation, row.primary, row.fallback)
    assert 0 < len(reply["chain"]) <= len(row.sources) <= 5
    assert {row.primary, row.fallback} <= set(row.sources)


def test_gap_fill_checks_what_the_docs_rely_on_and_finds_the_install_note(desk):
    page = "---\nversion: 2.1\n---\n# Thumbnails\n\nWith ffmpeg 7 or newer, run `ffmpeg -vf thumbnail`."
    write(desk.machine.home / "wiki/concepts/thumbnails.md", page)
    desk.remember("Install ffmpeg from the static build, not from apt.")
    desk.install(ffmpeg="ffmpeg version 5.1.4")

    reply = desk.ask("How do I make thumbnails?")

    assert route(reply) == ["docs", "live", "memory"]
    assert (reply["citation"], reply["confidence"]) == ("[D: v2.1]", 70 - 20)
    assert all(part in reply["answer"] for part in ("-vf thumbnail", "5.1.4 is installed", "static build"))


def test_state_verification_ends_when_a_live_check_confirms_memory(desk):
    with ports() as (listening, _):
        desk.remember(f"The webhook receiver listens on port {listening}.", days_ago=40)
        reply = desk.ask("Which port is the webhook receiver on?")

    assert route(reply) == ["memory", "live"]
    assert (reply["citation"], reply["action"], reply["terminated_by"]) == ("[LC verified M]", "act", "live")


def test_state_verification_finds_the_new_port_in_history(desk, hermes):
    with ports() as (listening, closed):
        desk.remember(f"The API listens on port {closed}.")
        hermes.session("s1", "free that port", f"I moved the API from {closed} to {listening}.")
        reply = desk.ask("Which port is the API on?", session_id="s1")

    assert route(reply) == ["memory", "live", "session", "docs", "live"]
    assert reply["answer"].splitlines()[0].count(f"listening on port {listening}")
    assert (reply["citation"], reply["conflicts"][0]["loser"]["value"]) == ("[LC overrode M]", str(closed))


def test_a_server_that_has_moved_is_followed(desk):
    def serve(port):
        script = "import socket, sys; s = socket.create_server(('127.0.0.1', int(sys.argv[1]))); print(); input()"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        server = subprocess.Popen([sys.executable, "-uc", script, str(port)], cwd=desk.project, **pipes)
        server.stdout.readline()
        return server

    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        old, new = one.getsockname()[1], other.getsockname()[1]
    desk.remember(f"The billing worker listens on port {old}.")
    server = serve(old)
    desk.machine.ask("/v1/memory")
    server.communicate(b"\n")
    server = serve(new)
    reply = desk.ask("Which port is the billing worker on?")
    server.communicate(b"\n")

    assert f"listening on port {new}" in reply["answer"]
    assert (reply["citation"], reply["action"]) == ("[LC overrode M]", "act")


def test_decision_recovery_goes_from_memory_to_history_to_docs_to_the_user(desk, hermes):
    hermes.session("s1", "why did we choose Caddy", "We picked Caddy because it renews certificates by itself.", "ok")
    desk.save("docs/choices.md", "We chose Svelte over Vue since the bundle is smaller.")

    assert desk.ask("Why did we choose Caddy?", session_id="s1")["citation"] == "[SH: -1]"
    assert desk.ask("Why did we choose Svelte?")["source"] == "docs"
    unknown = desk.ask("Why did we choose Deno?")
    assert (route(unknown), unknown["answer"]) == (["memory", "session", "docs"], None)
    assert "Ask the user" in unknown["next_step"]


def test_bug_diagnosis_checks_what_its_leads_name_and_is_never_sure(desk):
    with ports() as (_, closed):
        desk.remember(f"The resizer listens on port {closed}. Uploads fail without it.")
        reply = desk.ask("Why are uploads failing?")

    assert route(reply) == ["live", "memory", "docs", "session", "live"]
    assert f"nothing is listening on {closed}" in reply["chain"][-1]["found"]
    assert (reply["action"], reply["terminated_by"]) == ("verify", "exhausted")


def test_preference_resolution_falls_back_to_defaults_and_past_messages(desk, hermes):
    hermes.session("s1", "I prefer dates in ISO form.", "Noted.", key="telegram:1")
    desk.save("README.md", "By default, units are metric.")

    dates = desk.ask("How does the user like dates?", session_id="s1")

    assert route(dates) == ["memory", "docs", "live", "session"]
    assert (dates["source"], dates["chain"][2]["found"]) == ("session", "This chat is on telegram.")
    assert desk.ask("Which units does the user prefer?")["source"] == "docs"


def test_a_chain_ends_when_the_user_has_answered_the_agent(desk, hermes):
    desk.remember("The deploy window is 09:00.")
    hermes.session("s1", "ship it", "When is the deploy window?", "22:30 from now on", "Which region?", "no idea")

    reply = desk.ask("When is the deploy window?", session_id="s1")

    assert (reply["source"], reply["confidence"], reply["terminated_by"]) == ("user", 99, "user")
    assert "22:30" in reply["answer"]
    assert reply["conflicts"][0]["rule"] == "user-memory"
    assert desk.ask("Which region do we use?", session_id="s1")["answer"] is None


def test_a_chain_ends_when_confidence_reaches_ninety(desk):
    desk.remember("Chose polling because the vendor has no webhooks.", file="checkpoints/today.md")

    reply = desk.ask("Why did we choose polling?")

    assert (route(reply), reply["terminated_by"]) == (["memory", "session"], "confidence")


def test_a_chain_that_finds_nothing_says_what_to_do(desk):
    desk.remember("The invoices are in the accounts folder.")

    reply = desk.ask("Who approves holidays?")

    assert [reply[key] for key in ("answer", "source", "citation", "confidence")] == [None, None, None, 0]
    assert (reply["terminated_by"], reply["action"]) == ("exhausted", "discard")
    assert "ask the user" in reply["next_step"]


def test_docs_never_answer_for_live_state(desk):
    with ports() as (_, closed):
        desk.save("README.md", f"ffmpeg 4.4 is installed.\n\nThe gateway runs on port {closed}.")
        installed, port = desk.ask("Is ffmpeg installed?"), desk.ask("Which port is the gateway on?")

    assert (installed["source"], "not installed" in installed["answer"]) == ("live", True)
    assert (port["source"], port["action"]) == ("live", "verify")
    assert port["answer"].startswith(f"Nothing is listening on port {closed}")


def test_a_checkpoint_does_not_end_the_chain_before_the_file_is_read(desk):
    desk.remember("The pool size is 10.", file="checkpoints/today.md")
    desk.save("app.toml", "pool_size = 25")

    reply = desk.ask("What is the pool size?")

    assert (reply["answer"], reply["citation"]) == ("app.toml: pool_size = 25", "[LC overrode M]")


def test_memory_is_consulted_even_when_a_live_check_has_answered(desk):
    desk.remember("node 16 is installed.", "The VPS has node 14.")
    desk.install(node="v22.1.0")

    reply = desk.ask("Which node version do we have?")

    assert (route(reply), reply["citation"]) == (["live", "memory"], "[LC overrode M]")
    assert [conflict["loser"]["value"] for conflict in reply["conflicts"]] == ["16"]


def test_history_newer_than_a_checkpoint_is_not_ignored(desk, hermes):
    desk.remember("The standup is at 09:30.", file="checkpoints/morning.md", days_ago=0.1)
    hermes.session("s1", "Our standup is at 11:00 now.", "Noted.")

    reply = desk.ask("When is the standup?", session_id="s1")

    assert (reply["answer"], reply["conflicts"][0]["rule"]) == ("Our standup is at 11:00 now.", "session-memory")


def test_the_newer_of_two_entries_wins(desk):
    desk.remember("The export runs at 01:00.", "The export runs at 04:00.")

    reply = desk.ask("When does the export run?")

    assert (reply["answer"], reply["action"]) == ("The export runs at 04:00.", "verify")


def test_a_copied_sentence_is_no_second_opinion(desk):
    decision = "We chose Caddy because it renews certificates by itself."
    desk.remember(decision)
    desk.save("README.md", decision)
    copied = desk.ask("Why did we choose Caddy?")
    desk.save("README.md", "Caddy was picked since nobody then has to look after TLS.")
    independent = desk.ask("Why did we choose Caddy?")

    assert (copied["confidence"], independent["confidence"]) == (85, 90)


def test_an_answer_that_the_agent_repeated_is_no_evidence(desk, hermes):
    hermes.session("s1", "remind me", "We chose Caddy because it is simple [M: 2030-01-01].")

    assert desk.ask("Why did we choose Caddy?", session_id="s1")["action"] == "verify"


def test_memory_ages_until_a_live_check_clears_it(desk):
    write(desk.machine.home / "scans/a.pdf", "")
    desk.remember("The scans are in ~/scans.", "The office closes at 18:00.", days_ago=9)

    aged, verified = desk.ask("When does the office close?"), desk.ask("Where are the scans?")

    assert (aged["confidence"], verified["confidence"], verified["citation"]) == (50, 85, "[LC verified M]")


def test_an_entry_that_the_machine_contradicts_is_not_passed_on_as_true(desk):
    desk.remember("The scans are in ~/scans.")

    reply = desk.ask("Where are the scans?")

    assert (reply["citation"], reply["action"]) == ("[LC overrode M]", "verify")
    assert "~/scans does not exist" in reply["answer"]


def test_a_checkpoint_older_than_the_last_commit_is_marked(desk):
    desk.remember("Finished the importer.", file="checkpoints/a.md", days_ago=0.2)
    before = desk.ask("What has been done so far?")
    desk.machine.git(desk.project, "init", "-q")
    desk.machine.git(desk.project, "commit", "--allow-empty", "-m", "Add the exporter")
    after = desk.ask("What has been done so far?")

    assert (before["candidates"][0]["warning"], after["action"]) == (None, "verify")
    assert "older than the last commit" in after["candidates"][0]["warning"]
    assert "older than the last commit" in after["next_step"]


def test_deprecated_docs_are_not_relied_on(desk):
    write(desk.machine.home / "wiki/concepts/relay.md", "# Relay\n\nThe relay is deprecated, and forwards by UDP.")

    reply = desk.ask("How does the relay work?")

    assert (reply["chain"][0]["where"], reply["confidence"]) == ("wiki/concepts/relay.md", 70 - 15)


def test_the_conversation_answers_for_itself(desk, hermes):
    hermes.session("s1", "tidy the thing up", "I removed 14 unused imports.", "what did we just do?")

    assert desk.ask("What did we just do?", session_id="s1")["answer"] == "I removed 14 unused imports."
    hermes.talk("s1", "make it pop")
    assert desk.ask("What did the user really mean?", session_id="s1")["answer"] == "make it pop"


def test_the_repository_and_the_projects_packages_are_live_state(desk):
    desk.machine.git(desk.project, "init", "-q", "-b", "trunk")
    desk.save("node_modules/left-pad/package.json", '{"version": "1.3.0"}')
    desk.save(".venv/lib/python3.11/site-packages/typing_extensions-4.12.2.dist-info/METADATA", "")

    assert desk.ask("Which branch are we on?")["answer"].startswith("On branch trunk.")
    assert "1.3.0" in desk.ask("Is left-pad installed?")["answer"]
    assert "4.12.2" in desk.ask("What version of typing-extensions do we have?")["answer"]
    assert desk.ask("Is right-pad installed?")["action"] == "verify"


def test_health_is_the_machines_vitals_against_what_memory_expects(desk, monkeypatch):
    nearly_full = Vitals(disk_free=2**30, disk_total=2**40, memory_free=2**32, memory_total=2**33, load=0.1, cores=2)
    monkeypatch.setattr("cortexd.probes.vitals.vitals", lambda _: nearly_full)
    with ports() as (_, closed):
        desk.remember(f"The indexer listens on port {closed}.")
        answer = desk.ask("Is the system healthy?")["answer"]

    assert "the disk is nearly full" in answer
    assert f"nothing is listening on {closed}" in answer


def test_an_answer_reflects_the_latest_write(desk):
    desk.save("app.toml", "workers = 2")
    assert desk.ask("What is workers set to?")["answer"].endswith("= 2")
    desk.save("app.toml", "workers = 3")
    assert desk.ask("What is workers set to?")["answer"].endswith("= 3")


def test_each_answer_is_journalled_under_its_id(desk):
    reply = desk.ask("Is jq installed?")

    (event,) = desk.machine.engine.shared.journal.recent(5, "resolve")
    assert (event.fields["id"], event.fields["terminated_by"]) == (reply["id"], "live")


PIECES = "what is why port in version installed how do I ../x ~/ / . a.toml 99999 ² \0 ' \" * NEAR( go 漢字 ? , . \n"


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES.split(" ")), min_size=1, max_size=9).map(" ".join).filter(str.strip))
def test_any_question_gets_a_short_reply(desk, question):
    desk.remember("The port is 99999 in a.toml. " * 200)
    desk.save("a.toml", "port = " + "9" * 5000)

    reply = desk.ask(question)

    assert len(reply["answer"] or "") <= 600
    assert all(len(one["text"]) <= 800 for one in reply["candidates"])
