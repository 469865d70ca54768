"""SIGKILL at random moments, while files and the store are being written."""

import itertools
import json
import random
import re
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import yaml

from cortexd.client import NoAnswerError
from tests.faults.length import times
from tests.support.machine import eventually, write

PADDING = "and some words to make a write take a while " * 60

# Each child forgets and restores an entry until it is killed.
EDITOR = """
import os, random, signal, sys, time
from cortexd.cli import main

for seed in range(int(sys.argv[1])):
    started, tell = os.pipe()
    if not (child := os.fork()):
        sys.stdout = sys.stderr = open(os.devnull, "w")
        while True:
            main(["memory", "forget", sys.argv[2]])
            main(["memory", "undo", sys.argv[2]])
            os.write(tell, b".")
    os.close(tell)
    assert os.read(started, 1)
    time.sleep(random.Random(seed).uniform(0, 0.1))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    os.close(started)
    print(flush=True)
    input()
"""


def query(machine, statement):
    with closing(sqlite3.connect(machine.state / "cortexd.db")) as db:
        return [value for (value,) in db.execute(statement)]


def script(machine, *args):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return machine.start([sys.executable, "-c", *map(str, args)], bufsize=0, **pipes)


@contextmanager
def killed_at_the_end(daemon):
    daemon.start()
    try:
        yield
    finally:
        daemon.process.kill()
        daemon.process.wait()


class Writers:
    """Each writes rising numbers, and remembers the last that the daemon acknowledged."""

    def __init__(self, machine, daemon):
        self.machine, self.daemon = machine, daemon
        self.project = machine.folder({"AGENTS.md": PADDING})
        self.acknowledged = {}
        self._numbers = {}

    def until_killed(self, writer):
        with suppress(NoAnswerError):
            for number in self._numbers.setdefault(writer.__name__, itertools.count(1)):
                writer(number)
                self.acknowledged[writer.__name__] = number

    def session(self, number):
        self.daemon.ask("/v1/context", cwd=self.project, session_id=f"{number:09}")

    def decision(self, number):
        self.daemon.ask("/v1/route", text="Debug the build", platform="telegram", session_id="s", user_id=number)

    def checkpoint(self, number):
        self.daemon.ask("/v1/checkpoint", note=f"Note {number} {PADDING} end {number}.")

    def setting(self, number):
        self.daemon.ask("/v1/router/command", args=f"platforms telegram,p{number}")

    def kept(self):
        home = self.machine.hermes_home
        notes = {path.name: path.read_text() for path in home.glob("memories/**/*.md")}
        whole = {name: re.search(r"Note (\d+) .* end \1\.\n", text, re.DOTALL) for name, text in notes.items()}
        assert all(whole.values())
        settings = yaml.safe_load((home / "reasoning-router/config.yaml").read_text())
        [record] = query(self.machine, "SELECT record FROM route_records ORDER BY number DESC LIMIT 1")
        return {
            "session": int(*query(self.machine, "SELECT max(session_id) FROM context_sessions")),
            "decision": json.loads(record)["user_id"],
            "checkpoint": int(whole["SESSION_RECOVERY.md"][1]),
            "setting": int(settings["enabled_platforms"][1][1:]),
        }


def test_a_killed_daemon_loses_nothing_that_it_acknowledged_and_tears_no_file(machine, unstarted):
    machine.hermes_home.mkdir()
    writers, chance = Writers(machine, unstarted), random.Random(0)
    each = (writers.session, writers.decision, writers.checkpoint, writers.setting)

    def check_what_was_kept():
        """After the next daemon has started, so that it is the first to meet what the kill left."""
        assert not unstarted.warnings()
        assert query(machine, "PRAGMA integrity_check") == ["ok"]
        for name, number in writers.kept().items() if writers.acknowledged else ():
            assert number >= writers.acknowledged.pop(name), name

    for _ in range(times(6, soak=200)):
        with ThreadPoolExecutor(len(each)) as pool, killed_at_the_end(unstarted):
            check_what_was_kept()
            running = [pool.submit(writers.until_killed, writer) for writer in each]
            eventually(lambda: len(writers.acknowledged) == len(each))
            time.sleep(chance.uniform(0, 0.2))
        assert [one.exception() for one in running] == [None] * len(each)
    with killed_at_the_end(unstarted):
        check_what_was_kept()

    assert not list(machine.state.glob("*damaged*"))


def test_a_killed_edit_leaves_memory_as_it_was_or_as_it_was_to_be(machine):
    entries = ["The user likes tea.", "The user keeps bees.", "The user rows on Sundays."]
    memory = write(machine.hermes_home / "memories/MEMORY.md", "\n§\n".join(entries))
    kills, entry = times(10, soak=200), machine.ask("/v1/memory")["entries"][1]["id"]

    with script(machine, EDITOR, kills, entry) as editor:
        for _ in range(kills):
            assert editor.stdout.readline()
            assert sorted(memory.read_text().strip().split("\n§\n")) in (sorted(entries), sorted(entries[::2]))
            assert query(machine, "PRAGMA integrity_check") == ["ok"]
            editor.stdin.write(b"\n")

    assert list(machine.state.glob("backups/*/MEMORY.md.*"))
    if entries[1] not in memory.read_text():
        undone = machine.cli("memory", "undo", entry)
        assert entries[1] in memory.read_text(), undone
