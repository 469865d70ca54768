import asyncio
import os
import sys
from contextlib import suppress

import pytest

from cortexd.daemon.api import MAX_BODY_BYTES
from cortexd.errors import BadConfigError, BadInputError, UnavailableError
from tests.support.machine import write

PROBLEMS = [
    ("/v1/context", b"{", 400, "not valid JSON"),
    ("/v1/context", b'{"cwd": "\xff"}', 400, "not valid JSON"),
    ("/v1/context", b"[]", 400, "expected object"),
    ("/v1/context", b"", 400, '"cwd" is missing'),
    ("/v1/context", b'{"cwd": 7}', 400, "cwd: expected str, got int"),
    ("/v1/context", b'{"cwd": "src"}', 400, "give an absolute path"),
    ("/v1/context", b'{"cwd": "/\\u0000"}', 400, "give an absolute path"),
    ("/v1/context", b'{"cwd": "/no/such"}', 400, "not a directory"),
    ("/v1/context", b'{"cwd": "/", "home": "~"}', 400, "home is"),
    ("/v1/context", b'{"cwd": "/", "max_char": 1}', 400, 'did you mean "max_chars"?'),
    ("/v1/context", b'{"cwd": "/", "agents_md": "all"}', 400, "agents_md must be one of chain, tree, cwd"),
    ("/v1/context/hints", b'{"args": {"a": ' + b"[" * 100_000, 400, "not valid JSON"),
    ("/v1/scan", b"{}", 400, '"text" and "path"'),
    ("/v1/scan", b'{"path": "/dev/zero"}', 400, "not a regular file"),
    ("/v1/contxt", b"{}", 404, "did you mean /v1/context?"),
    ("/v1/health", b"{}", 405, "takes GET"),
]


async def test_each_mistake_gets_a_problem_that_names_it_and_the_daemon_goes_on(daemon):
    async with daemon.http() as http:
        for route, body, status, detail in PROBLEMS:
            response = await http.post(route, data=body)
            problem = await response.json(content_type="application/problem+json")
            assert (response.status, problem["status"], detail in problem["detail"]) == (status, status, True), problem

    assert daemon.get("/v1/health")["status"] == "ok"


async def test_a_body_past_the_limit_is_refused_before_it_is_sent(machine, daemon):
    reader, writer = await asyncio.open_unix_connection(machine.socket)
    writer.write(f"POST /v1/scan HTTP/1.1\r\nHost: x\r\nContent-Length: {MAX_BODY_BYTES + 1}\r\n\r\n".encode())

    assert b" 413 " in await reader.readline()
    writer.close()


@pytest.mark.skipif(os.geteuid() != 0 or sys.platform != "linux", reason="needs to act as another user")
async def test_another_user_is_refused_even_if_the_socket_is_opened_up(machine, daemon):
    for path in (machine.root, machine.socket.parent, machine.socket):
        path.chmod(0o777)
    script = (
        "import os, socket, sys; os.setuid(65534); s = socket.socket(socket.AF_UNIX); s.connect(sys.argv[1]);"
        r"s.send(b'GET /v1/health HTTP/1.1\r\nHost: x\r\n\r\n'); print(s.recv(12))"
    )
    stranger = await asyncio.create_subprocess_exec(
        sys.executable, "-c", script, machine.socket, stdout=asyncio.subprocess.PIPE
    )

    assert b"403" in (await stranger.communicate())[0]


def test_a_home_that_cannot_be_looked_at_is_never_a_server_error(machine):
    chat, source = {"session_id": "s"}, str(write(machine.root / "a.md", "# Tides\n\nTwice a day."))
    required = chat | {"cwd": str(machine.folder()), "sources": [source], "platform": "telegram"}
    required |= dict.fromkeys(("text", "question", "query", "name", "tool", "user_message", "assistant_response"), "a")

    for home in (f"/{'a' * 300}", f"/{'a' * 300}/profiles/work"):
        for route, operation in machine.engine.operations.items():
            fields = {name: required[name] for name in required.keys() & set(operation.request.__struct_fields__)}
            with suppress(BadInputError, BadConfigError, UnavailableError):
                machine.ask(route, home=home, **fields)

    assert not [event for event in machine.ask("/v1/log", event="fault")["events"] if event["level"] == "error"]
