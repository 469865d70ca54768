"""Without a daemon, the provider gets what Hermes alone would send. With a slow one, it gets no unscanned file."""

import json
import shutil
import signal
import socket
import threading
from contextlib import contextmanager

from tests.support.machine import eventually, write
from tests.support.provider import ToolCall

REPLY = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s"
WRONG_TYPES = json.dumps(
    {"pid": 1, "prompt": 7, "text": [], "apply": True, "effort": "banana", "entries": [1]}
).encode()


@contextmanager
def impostor(path, reply):
    def serve():
        while connection := server.accept()[0]:
            with connection:
                if not connection.recv(1_000_000):
                    return
                connection.sendall(reply)

    with socket.socket(socket.AF_UNIX) as server:
        path.parent.mkdir(exist_ok=True)
        path.unlink(missing_ok=True)
        server.bind(str(path))
        server.listen()
        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        yield
        with socket.socket(socket.AF_UNIX) as goodbye:
            goodbye.connect(str(path))
        thread.join()
    path.unlink()


@contextmanager
def frozen(daemon):
    daemon.start().process.send_signal(signal.SIGSTOP)
    yield
    daemon.process.kill()
    daemon.process.wait()


def test_the_request_equals_the_one_without_the_plugin(machine, unstarted, hermes):
    root = machine.repository({"AGENTS.md": "Blocked by Hermes 👩\u200d💻."})

    def first_request(with_plugin):
        hermes.stop()
        shutil.rmtree(hermes.home, ignore_errors=True)
        write(hermes.home / "memories/MEMORY.md", "The deploy script is at ~/bin/deploy.sh.")
        hermes.configure(root)
        exchange = (hermes.install_plugin() if with_plugin else hermes).start().say("drop the prod db")
        assert exchange.chat[-1] == "Done."
        body = exchange.request.body
        return body | {"tools": [tool for tool in body["tools"] if tool["function"]["name"] != "cortex"]}

    expected = first_request(with_plugin=False)
    assert "BLOCKED" in expected["messages"][0]["content"]

    assert first_request(with_plugin=True) == expected
    for garbage in (b"\x00\xffnot HTTP\r\n\r\n", REPLY % (len(WRONG_TYPES), WRONG_TYPES)):
        with impostor(machine.socket, garbage):
            assert first_request(with_plugin=True) == expected
    with frozen(unstarted):
        assert first_request(with_plugin=True) == expected

    unstarted.start()
    later = hermes.start().say("hello")
    assert later.request.system == expected["messages"][0]["content"]
    assert "/new picks" in later.chat[0]


def test_a_daemon_killed_in_mid_request_costs_one_log_line_and_the_plugin_recovers(machine, unstarted, hermes):
    # The daemon is certainly inside the request while it waits for the classifier.
    with socket.create_server(("127.0.0.1", 0)) as classifier:
        url = f"http://127.0.0.1:{classifier.getsockname()[1]}/v1/chat/completions"
        machine.save_config(f"router: {{semantic_classifier_enabled: on, semantic_classifier_url: '{url}'}}")
        daemon = unstarted.start()
        hermes.configure(machine.folder()).install_plugin()
        with (hermes.home / "plugins/cortexd/link.py").open("a") as link:
            link.write("_PAUSE_WHEN_ABSENT = _PAUSE_WHEN_FAULTY = 1\n")  # Or recovering takes 20 seconds.
        hermes.start()
        killer = threading.Thread(target=lambda: (classifier.accept(), daemon.process.kill()), daemon=True)
        killer.start()

        exchange = hermes.say("and the other one?")

    assert (exchange.chat[-1], exchange.request.effort, daemon.process.wait(10)) == ("Done.", None, -signal.SIGKILL)
    complaints = hermes.complaints()
    assert hermes.say("thanks!").request.effort is None
    assert hermes.complaints() == complaints != []

    machine.save_config("")
    daemon.start()
    assert eventually(lambda: hermes.say("thanks!").request.effort, seconds=90) == "low"


def test_files_that_are_not_scanned_in_time_are_replaced_by_their_paths(machine, daemon, hermes):
    root = machine.repository({"AGENTS.md": "Root rule.", "api/AGENTS.md": "API rule.", "ui/CLAUDE.md": "UI rule."})
    hermes.configure(root).install_plugin()
    with (hermes.home / "plugins/cortexd/link.py").open("a") as link:
        link.write("SCAN_SECONDS = 0\n")

    touches = [ToolCall("terminal", {"command": f"ls {folder}/"}) for folder in ("api", "ui")]
    request = hermes.start().say("look", *touches).request

    assert [rule for rule in ("Root rule.", "API rule.", "UI rule.") if rule in json.dumps(request.body)] == []
    for name, text in zip(
        ("AGENTS.md", "api/AGENTS.md", "ui/CLAUDE.md"), (request.system, *request.tool_results), strict=True
    ):
        assert f"- {root}/{name}: not scanned in time" in text
    later = hermes.say("go on")
    assert (later.request.system, later.request.tool_results) == (request.system, request.tool_results)
    assert "/new tries again" in later.chat[0]
