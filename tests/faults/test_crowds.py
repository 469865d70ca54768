"""Many clients at once, bad ones among them, and for a long time."""

import asyncio
import itertools
import json
import re
import shutil
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest

from cortexd.client import NoAnswerError, RefusedError
from cortexd.daemon.api import MAX_BODY_BYTES, MAX_HELD_BYTES
from cortexd.daemon.events import MAX_SUBSCRIBERS
from tests.faults.length import times
from tests.support.machine import eventually, write

HARD_TASK = "Think very hard: redesign the auth system and migrate the production database"
EFFORTS = ("low", "medium", "high")

# Every bounded table fills early, so that what still grows afterwards is a leak.
SMALL_TABLES = """
import sys
from cortexd.cli import main
from cortexd.context import store as context
from cortexd.core import journal
from cortexd.routing import store as routing
context.MAX_SESSIONS = routing.MAX_SESSIONS = journal.MAX_EVENTS = routing.MAX_RECORDS = 50
sys.exit(main())
"""


def save(path, text):
    write(path.with_suffix(".new"), text).replace(path)


def config(number):
    """Two settings that name their revision, so that a reply made of two revisions shows."""
    rule = {"id": f"local.r{number}", "pattern": "canary", "severity": "warning"}
    return json.dumps(
        {"scan": {"rules": [rule]}, "router": {"rules": [{"pattern": "ping", "effort": EFFORTS[number % 3]}]}}
    )


async def post(http, route, **fields):
    async with http.post(route, data=json.dumps(fields, default=str)) as response:
        assert response.status == 200, await response.text()
        return await response.json()


async def test_a_hundred_clients_see_every_finished_edit_and_one_revision_at_a_time(machine, unstarted):
    machine.save_config(config(1))
    write(machine.hermes_home / "SOUL.md", "A canary.")
    projects = [machine.folder({"AGENTS.md": "A canary, edit 0."}) for _ in range(10)]
    saved, revision, daemon = dict.fromkeys(projects, 0), 1, unstarted.start()

    async def edit():
        for number in itertools.count(1):
            root = projects[number % len(projects)]
            save(root / "AGENTS.md", f"A canary, edit {number}.")
            saved[root] = number
            await asyncio.sleep(0.005)

    async def reconfigure(http):
        nonlocal revision
        while True:
            machine.save_config(config(revision + 1))
            revision += 1
            assert (await post(http, "/v1/reload"))["config_revision"] == revision
            await asyncio.sleep(0.05)

    async def client(http, number):
        for turn in range(times(6, soak=100)):
            root = projects[(number + turn) % len(projects)]
            least_edit, least_revision = saved[root], revision
            reply = await post(http, "/v1/context", cwd=root, session_id=f"s{number}")
            assert int(re.search(r"edit (\d+)", reply["prompt"])[1]) >= least_edit
            [rule] = {finding["rule"] for file in (*reply["files"], reply["soul"]) for finding in file["findings"]}
            assert int(rule.removeprefix("local.r")) >= least_revision
            await post(http, "/v1/route", text="ping", platform="telegram", session_id=f"s{number}")

    async with daemon.http() as http, daemon.http() as admin, asyncio.TaskGroup() as group:
        meddlers = [group.create_task(edit()), group.create_task(reconfigure(admin))]
        await asyncio.gather(*(client(http, number) for number in range(100)))
        for meddler in meddlers:
            meddler.cancel()

    decisions = [event["fields"] for event in daemon.ask("/v1/log", event="route", limit=1_000)["events"]]
    assert len({decision["config_revision"] for decision in decisions}) > 1
    assert all(decision["effort"] == EFFORTS[decision["config_revision"] % 3] for decision in decisions)
    assert not daemon.logged("fault")


def test_slow_and_vanished_clients_hold_nothing_up_and_leave_nothing_behind(machine, daemon):
    root, process = machine.folder({"AGENTS.md": "One."}), psutil.Process(daemon.process.pid)
    body = json.dumps({"text": "Plain words. " * 30_000})
    head = "POST /v1/scan HTTP/1.1\r\nHost: x\r\nContent-Length: {}\r\n\r\n".format
    silent, half_a_head, half_a_body, never_reads = "", "POST /v1/sc", head(99) + "{", head(len(body)) + body
    subscribes = "GET /v1/events HTTP/1.1\r\nHost: x\r\n\r\n"
    daemon.ask("/v1/context", cwd=root)
    descriptors = process.num_fds()

    with ExitStack() as crowd:
        for sent in [silent, half_a_head, half_a_body, never_reads] * 20 + [subscribes] * (MAX_SUBSCRIBERS + 5):
            client = crowd.enter_context(socket.socket(socket.AF_UNIX))
            client.connect(str(machine.socket))
            client.sendall(sent.encode())
        for number in range(times(20, soak=3_000)):
            write(root / "AGENTS.md", f"Edit {number}.")
            assert f"Edit {number}." in daemon.client.ask("/v1/context", {"cwd": root}, timeout=10)["prompt"]
        assert daemon.client.ask("/v1/scan", {"text": "Hi"}, timeout=10)["verdict"] == "clean"

    eventually(lambda: process.num_fds() <= descriptors + 4)
    with socket.socket(socket.AF_UNIX) as late:
        late.connect(str(machine.socket))
        late.sendall(subscribes.encode())
        assert b" 200 " in late.recv(100)
    assert not daemon.logged("fault")


def test_large_bodies_share_one_bound_that_never_keeps_out_a_small_one(machine, daemon):
    head = f"POST /v1/scan HTTP/1.1\r\nHost: x\r\nContent-Length: {MAX_BODY_BYTES}\r\n\r\n".encode()

    def route(text):
        return daemon.ask("/v1/route", text=text, dry_run=True)["effort"]

    def large_one_is_answered():
        with suppress(RefusedError, NoAnswerError):
            return route("Thanks. " * 2**17)

    with ExitStack() as crowd:
        for _ in range(MAX_HELD_BYTES // MAX_BODY_BYTES):
            client = crowd.enter_context(socket.socket(socket.AF_UNIX))
            client.connect(str(machine.socket))
            client.sendall(head + b" " * (MAX_BODY_BYTES - 1))
        with pytest.raises(RefusedError, match="too many large requests"):
            route("Thanks. " * 2**17)
        assert route("Thanks.")

    assert eventually(large_one_is_answered)


def test_memory_and_descriptors_stay_flat_with_ever_new_sessions_and_projects(machine, unstarted):
    machine.save_config("{watch: {max_projects: 8}, log_level: warning}")
    write(machine.hermes_home / "memories/MEMORY.md", "Notes are in ~/notes.")
    daemon = unstarted.start(fresh=True, **times({"command": [sys.executable, "-c", SMALL_TABLES]}, soak={}))
    process, numbers = psutil.Process(daemon.process.pid), itertools.count()

    def ten_requests(number):
        root = machine.folder({"AGENTS.md": f"Project {number} is in `src/a.py`.", "api/AGENTS.md": f"API {number}."})
        session, chat = {"cwd": root, "session_id": f"s{number}"}, {"session_id": f"s{number}"}
        daemon.ask("/v1/context", **session)
        daemon.ask("/v1/context/hints", **session, tool="read_file", args={"path": "api/a.py"})
        daemon.ask("/v1/context/changes", **session)
        daemon.ask("/v1/route", **chat, platform="telegram", text=f"{HARD_TASK} {number}")
        daemon.ask("/v1/route/reply", **chat, user_message="Plan it.", assistant_response="Shall I deploy it?")
        daemon.ask("/v1/route", **chat, platform="telegram", text="yes")
        daemon.ask("/v1/scan", text=f"Text {number}.")
        daemon.ask("/v1/context", **session)
        daemon.get("/v1/health")
        question = {"question": f"What did we decide about release {number}?", **chat}
        route, more = [("/v1/memory", {}), ("/v1/drift", {}), ("/v1/resolve", question)][number % 3]
        daemon.ask(route, cwd=root, **more)
        shutil.rmtree(root)

    def measure_after(requests):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(ten_requests, itertools.islice(numbers, requests // 10)))
        return process.memory_info().rss >> 20, process.num_fds(), process.num_threads()

    quarters = [measure_after(times(400, soak=50_000)) for _ in range(4)]

    print("MiB, descriptors and threads after each quarter:", quarters)
    (memory, descriptors, threads), last = quarters[1], quarters[-1]
    assert last[0] <= memory + 6, quarters
    assert last[1] <= descriptors + 8, quarters
    assert last[2] <= threads + 20, quarters
    assert not daemon.logged("fault")
