import json
import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support.machine import eventually, write
from tests.support.provider import ToolCall

FULL = "\n§\n".join(f"Note {number}: {'x' * 200}" for number in range(10)) + "\n§\n" + "y" * 70
ALLERGY = "Mirela is allergic to penicillin and cashews."
SERVER = "import socket, sys; s = socket.create_server(('127.0.0.1', int(sys.argv[1]))); print(flush=True); input()"


@contextmanager
def api_server(root):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, write(root / "api.py", SERVER), str(port)]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        yield port
        server.kill()


def test_when_the_server_moves_the_model_is_told_what_was_observed(machine, daemon, hermes):
    root = machine.repository()
    hermes.configure(root).install_plugin().start()
    with api_server(root) as old:
        remember = ToolCall("memory", {"action": "add", "target": "memory", "content": f"The API is on port {old}."})
        hermes.say("Remember where the API is.", remember)
        assert hermes.say("Good.").request.user_messages[-1] == "Good."

    with api_server(root) as new:
        note = hermes.say("Call the API.").request.user_messages[-1]
        assert (f"on {old}" in note, f"The API is on port {new}" in note, "should read" in note) == (True, False, False)
        assert hermes.say("Go on.").request.user_messages[-1] == "Go on."
        assert f"port {old}" in hermes.say("/cortex memory").chat[0]


def test_the_agent_gets_five_candidates_in_about_a_thousand_tokens(machine, daemon, hermes):
    pages = {
        f"docs/{word}.md": f"The kiln is {word}. " + " ".join(f"{word}{number}窑" for number in range(70))
        for word in ("red", "hot", "old", "wide", "new", "slow")
    }
    hermes.configure(machine.repository(pages)).install_plugin().start()

    (result,) = hermes.say(
        "Kiln?", ToolCall("cortex", {"action": "resolve", "query": "kiln"}), "Yes."
    ).request.tool_results

    reply = json.loads(result)
    assert 3_000 < len(result.encode()) < 4_200
    assert [one["where"][-5:] for one in reply["candidates"]] == [".md:1"] * 5
    assert result.count("The kiln is") == 5


def test_the_agent_can_resolve_a_question_and_each_turn_leaves_a_checkpoint(machine, daemon, hermes):
    write(hermes.home / "memories/MEMORY.md", "We chose SQLite because it needs no server.")
    hermes.configure(machine.repository()).install_plugin().start()
    ask = ToolCall("cortex", {"action": "resolve", "query": "Why did we choose SQLite?"})

    request = hermes.say(
        "Remind me about the database.", ask, ToolCall("cortex", {"action": "learn"}), "It needs no server."
    ).request

    answer, mistake = map(json.loads, request.tool_results)
    assert ("needs no server" in answer["answer"], answer["citation"][:4]) == (True, "[M: ")
    assert mistake == {"error": "learn needs name and sources"}
    assert "Remind me about the database." in (hermes.home / "memories/SESSION_RECOVERY.md").read_text()


def remember(content, **more):
    return ToolCall("memory", {"action": "add", "target": "memory", "content": content} | more)


@pytest.mark.parametrize("hooks", ["threaded", "inline"])
def test_when_a_skill_and_a_job_are_removed_the_next_relevant_request_says_so(machine, daemon, hermes):
    hermes.configure(machine.repository(), cron={"enabled": True}).install_plugin().start()
    skill = "---\nname: shelf-audit\ndescription: Count the shelves.\n---\n\nCount them twice.\n"
    hermes.say(
        "Set up the stock count.",
        ToolCall("skill_manage", {"action": "create", "name": "shelf-audit", "content": skill}),
        ToolCall("cronjob", {"action": "create", "name": "stock-digest", "schedule": "0 7 * * 1", "prompt": "Count."}),
        remember("Inventario: skill shelf-audit; resumen por el cron stock-digest."),
    )
    (job,) = json.loads((hermes.home / "cron/jobs.json").read_text())["jobs"]
    eventually(lambda: [one for one in daemon.logged("memory") if one.get("status") == "confirmed"])
    hermes.say("/new")
    hermes.say(
        "Clean up.",
        ToolCall("skill_manage", {"action": "delete", "name": "shelf-audit"}),
        ToolCall("cronjob", {"action": "remove", "job_id": job["id"]}),
    )
    hermes.say("/new")

    assert hermes.say("thanks!").request.user_messages[-1] == "thanks!"
    note = hermes.say("Haz el inventario.").request.user_messages[-1]
    assert re.search("skill `shelf-audit` was there on .* is gone; job `stock-digest` was there on .* is gone", note)
    assert hermes.say("Y otra vez el inventario.").request.user_messages[-1] == "Y otra vez el inventario."
    assert hermes.complaints() == []


def test_a_tool_call_that_names_what_has_changed_gets_the_news_once(machine, daemon, hermes):
    script = write(machine.home / "bin/publish.sh", "")
    write(hermes.home / "memories/MEMORY.md", "Blog → ~/bin/publish.sh")
    hermes.configure(machine.repository()).install_plugin().start()
    hermes.say("Hello.")
    run = ToolCall("terminal", {"command": f"ls {script}"})

    def remove_and_run():
        script.unlink()
        return run

    request = hermes.say("Do the usual.", remove_and_run, ToolCall(run.name, run.arguments)).request

    assert ["was there on" in result for result in request.tool_results] == [True, False]


@pytest.mark.parametrize("hooks", ["threaded", "inline"])
def test_a_write_to_a_full_memory_is_found_again_in_a_later_session(machine, daemon, hermes):
    write(hermes.home / "memories/MEMORY.md", FULL)
    hermes.configure(machine.repository()).install_plugin().start()

    chat = hermes.say("Remember her allergies.", *[remember(ALLERGY) for _ in range(5)]).chat

    assert len([line for line in chat if "kept 1 fact in its archive" in line]) == 1
    assert (hermes.home / "memories/archive.md").read_text().count(ALLERGY) == 1
    hermes.say("/new")
    assert ALLERGY not in hermes.say("How tall is the Eiffel tower?").request.user_messages[-1]
    assert ALLERGY in hermes.say("Can Mirela eat cashews?").request.user_messages[-1]
    ask = ToolCall("cortex", {"action": "resolve", "query": "What is Mirela allergic to?"})
    assert "penicillin" in hermes.say("Look it up.", ask).request.tool_results[-1]


def test_a_retry_that_succeeds_leaves_nothing_in_the_archive(machine, daemon, hermes):
    write(hermes.home / "memories/MEMORY.md", FULL)
    hermes.configure(machine.repository()).install_plugin().start()
    make_room = ToolCall("memory", {"action": "remove", "target": "memory", "old_text": "Note 3"})

    chat = hermes.say("Remember it.", remember(ALLERGY), make_room, remember("Mirela: allergic to penicillin, cashews"))

    assert [line for line in chat.chat if "archive" in line] == []
    assert not (hermes.home / "memories/archive.md").exists()
    assert list(hermes.home.glob("cortexd/refused/*")) == []


def test_a_write_that_is_refused_while_the_daemon_is_away_is_archived_later(machine, unstarted, hermes):
    write(hermes.home / "memories/MEMORY.md", FULL)
    hermes.configure(machine.repository()).install_plugin().start()
    hermes.say("Remember her allergies.", remember(ALLERGY))
    unstarted.start()

    chat = hermes.start().say("Hello.").chat

    assert any("kept 1 fact in its archive" in line for line in chat)
    assert ALLERGY in (hermes.home / "memories/archive.md").read_text()


def test_a_waiting_write_that_the_daemon_refuses_holds_up_no_other(machine, daemon, hermes):
    write(hermes.home / "memories/MEMORY.md", FULL)
    odd = write(hermes.home / "cortexd/refused/0.json", '{"has_ended": true, "writes": [{"file": "?", "text": "a"}]}')
    hermes.configure(machine.repository()).install_plugin().start()

    hermes.say("Remember her allergies.", remember(ALLERGY))

    assert (ALLERGY in (hermes.home / "memories/archive.md").read_text(), odd.exists()) == (True, True)


def test_a_write_of_the_background_review_is_kept_too(machine, daemon, hermes):
    write(hermes.home / "memories/MEMORY.md", FULL)
    memory = {"memory_enabled": True, "nudge_interval": 1}
    hermes.configure(machine.repository(), memory=memory).install_plugin().start()

    hermes.say("Mirela has allergies.", "Noted.", remember(ALLERGY), "Nothing more.")

    eventually(lambda: (hermes.home / "memories/archive.md").exists())
    eventually(lambda: "archived" in "".join(path.read_text() for path in hermes.home.glob("cortexd/refused/*.json")))
    assert any("kept 1 fact in its archive" in line for line in hermes.say("Hello.").chat)


def test_a_chat_is_told_of_a_loss_once_and_only_it_can_agree_to_its_change(machine, daemon, hermes):
    path = write(hermes.home / "memories/MEMORY.md", FULL)
    hermes.configure(machine.repository()).install_plugin().start()
    hermes.say("Hello.")
    write(path, "")

    told = [line for text in ("Go on.", "And more.") for line in hermes.say(text).chat if "vanished" in line]
    shown = hermes.say("/cortex memory restore").chat[0]

    assert (len(told), "Note 4" in shown, path.read_text()) == (1, True, "")
    assert "No change is waiting" in hermes.say("/cortex memory yes", sender="43").chat[0]
    assert ("Restored 11" in hermes.say("/cortex memory yes").chat[0], path.read_text()) == (True, FULL)
