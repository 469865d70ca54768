"""How long a question takes in a large repository and a long history, and how well the test worlds are answered.

Run with `python -m benchmarks.resolve [speed] [history] [worlds]`. The documents are this repository's own, shuffled.
`history` needs real Hermes in `.venv-hermes`.
"""

import os
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tests.resolve.world import WORLDS, ask_all
from tests.support.hermes_db import HermesDatabase
from tests.support.machine import Machine, write

ROOT = Path(__file__).parents[1]
QUESTIONS = """
    how do I install it on a mac
    where is the config file
    what happens when the daemon is not running
    why was my file redacted
    how do I undo a memory fix
    which files are loaded at the start of a session
    can another user read the socket
    how large may a skill be
    how do I turn routing off for one chat
    is there a helm chart
    ¿cómo desinstalo el programa?
    日志保存在哪里？
    как проверить ссылки в вики?
    what does the dashboard show
    how is a secret masked in the journal
"""
MESSAGES = 200_000


@contextmanager
def new_machine() -> Iterator[Machine]:
    with tempfile.TemporaryDirectory() as root:
        machine = Machine(Path(root).resolve())
        os.environ.clear()
        os.environ.update(machine.env)
        try:
            yield machine
        finally:
            machine.restart_engine()


def timed(machine: Machine, question: str, **fields: object) -> tuple[float, dict[str, str]]:
    """In milliseconds of processor time, which other work on the machine changes least."""
    started = time.process_time()
    reply = machine.ask("/v1/resolve", question=question, **fields)
    return 1_000 * (time.process_time() - started), reply


def paragraphs() -> list[str]:
    found = (one for page in sorted(ROOT.glob("docs/*.md")) for one in page.read_text().split("\n\n"))
    return [one for one in found if len(one) < 1_500 and "```" not in one]


def speed() -> None:
    """Each question is asked once. The home has a full memory and as many checkpoints as are kept."""
    pool, chance = paragraphs(), random.Random(0)
    for documents in (800, 8_000):
        with new_machine() as machine:
            project = machine.repository()
            for number in range(documents):
                text = "\n\n".join(f"{one} {number}" for one in chance.sample(pool, 14))
                write(project / f"docs/part-{number // 20}/page-{number}.md", text)
            write(machine.hermes_home / "memories/MEMORY.md", "\n§\n".join(one[:120] for one in pool[:16]))
            for number in range(50):
                exchange = {"user_message": pool[number][:200], "assistant_response": pool[-number]}
                machine.ask("/v1/checkpoint", session_id=f"s{number}", **exchange)
            started = time.monotonic()
            reply, first = timed(machine, "how do I start it", cwd=project)[1], time.monotonic() - started
            is_complete = "not complete" not in reply["next_step"]
            while "not complete" in timed(machine, "how do I stop it", cwd=project)[1]["next_step"]:
                pass
            times = [timed(machine, line.strip(), cwd=project)[0] for line in QUESTIONS.strip().splitlines()]
            text_bytes, index_bytes = (
                sum(file.stat().st_size for file in files)
                for files in (project.glob("docs/*/*"), machine.state.glob("docs/*"))
            )
            print(
                f"{documents:,} documents ({text_bytes / 2**20:.0f} MiB, index {index_bytes / 2**20:.0f} MiB): "
                f"first question {first:.1f} s ({'' if is_complete else 'says that it is not '}complete), "
                f"then median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
            )


def history() -> None:
    """One decision, followed by messages of which a quarter mention its subject."""
    pool, chance = [one[:300] for one in paragraphs() if one[0] != "#"], random.Random(0)
    with new_machine() as machine:
        with HermesDatabase(ROOT / ".venv-hermes/bin/python", machine.hermes_home) as hermes:
            hermes.session("s1", *["The job queue is slow."] * 40, "We decided to use Valkey for the job queue.")
        rows = (
            (("user", "assistant")[number % 2], chance.choice(pool) + "\nThe job queue is busy." * (number % 4 == 0))
            for number in range(MESSAGES)
        )
        with closing(sqlite3.connect(machine.hermes_home / "state.db")) as db, db:
            query = "INSERT INTO messages (session_id, role, content, timestamp) VALUES ('s1', ?, ?, unixepoch())"
            db.executemany(query, rows)
        timed(machine, "hello there", session_id="s1")
        for question in ("What did we decide to use for the job queue?", "which job queue are we using"):
            milliseconds, reply = timed(machine, question, session_id="s1")
            print(
                f"{MESSAGES:,} messages: {milliseconds:.0f} ms for {question!r}: {reply['answer']} ({reply['action']})"
            )


def worlds() -> None:
    asked = []
    for world in WORLDS:
        with new_machine() as machine:
            asked += ask_all(machine, world)
    answerable = [one for one in asked if one.is_answerable]
    figures = {
        "first source right": [not one.starts_at_the_wrong_source for one in asked if one.primary],
        "among the candidates": [one.is_found for one in answerable],
        "in the answer": [one.is_right for one in answerable],
        "confidently wrong": [one.is_confidently_wrong for one in asked if one.expected],
        "a lead where nothing answers": [one.reply["answer"] is not None for one in asked if one.expected == "-"],
    }
    for name, outcomes in figures.items():
        print(f"{name}: {sum(outcomes)} of {len(outcomes)}")


if __name__ == "__main__":
    for part in (speed, history, worlds):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
