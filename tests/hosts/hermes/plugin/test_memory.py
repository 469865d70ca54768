import json
import socket
import subprocess
import sys
from contextlib import contextmanager

from tests.support.machine import write
from tests.support.provider import ToolCall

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
