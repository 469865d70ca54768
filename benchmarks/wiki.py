"""What one edit, one question and doing nothing cost a real daemon, in wikis of several sizes.

Run with `python benchmarks/wiki.py [PAGES...]`. Processor time is the daemon's own, summed over its threads.
"""

import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path

import psutil

from cortexd.client import Client, NoAnswerError

EDITS = 100
QUESTIONS = 25
IDLE_SECONDS = 60
FOLDERS = ("entities", "concepts", "comparisons", "queries")
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
WORDS = ["".join(random.Random(rank).choices(SYLLABLES, k=3)) for rank in range(20_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def page(number: int, pages: int, dice: random.Random) -> str:
    """About 2.5 KB: front matter, five sections and five links."""
    texts = (" ".join(dice.choices(WORDS, cum_weights=ZIPF, k=65)) for _ in range(5))
    sections = (f"## {dice.choice(WORDS)}\n\n{text} [[page-{dice.randrange(pages)}]].\n" for text in texts)
    return f"---\ntitle: Page {number}\nupdated: 2026-01-01\ntype: concept\ntags: [tool]\n---\n\n" + "\n".join(sections)


def path_of(wiki: Path, number: int) -> Path:
    return wiki / FOLDERS[number % len(FOLDERS)] / f"page-{number}.md"


@contextmanager
def daemon(home: Path) -> Iterator[tuple[Client, psutil.Process]]:
    client = Client(home / "cortexd.sock")
    environment = {"HOME": str(home), "PATH": os.defpath, "CORTEXD_SOCKET": str(client.path)}
    process = subprocess.Popen([sys.executable, "-m", "cortexd", "serve"], env=environment, stderr=subprocess.DEVNULL)
    try:
        while process.poll() is None:
            with suppress(NoAnswerError):
                client.ask("/v1/health", timeout=5)
                break
            time.sleep(0.05)
        yield client, psutil.Process(process.pid)
    finally:
        process.terminate()
        process.wait()


def cost(process: psutil.Process, work: Callable[[], object], times: int) -> str:
    before, waits = sum(process.cpu_times()[:2]), []
    for _ in range(times):
        start = time.perf_counter()
        work()
        waits.append(time.perf_counter() - start)
    used = (sum(process.cpu_times()[:2]) - before) / times
    return f"{statistics.median(waits) * 1e3:9.1f} ms median, {used * 1e3:9.1f} ms of processor"


def idle(process: psutil.Process) -> str:
    before = sum(process.cpu_times()[:2])
    time.sleep(IDLE_SECONDS)
    share = (sum(process.cpu_times()[:2]) - before) / IDLE_SECONDS
    return f"{share:9.2%} of a core, {process.memory_info().rss / 2**20:.0f} MiB resident"


def measure(home: Path, pages: int) -> Iterator[tuple[str, str]]:
    wiki, dice = home / "wiki", random.Random(0)
    for number in range(pages):
        path_of(wiki, number).parent.mkdir(parents=True, exist_ok=True)
        path_of(wiki, number).write_text(page(number, pages, dice))
    with daemon(home) as (client, process), socket.socket(socket.AF_UNIX) as events:
        if not pages:
            time.sleep(5)
            yield "idle", idle(process)
            return

        def ask(route: str, **fields: object) -> object:
            return client.ask(f"/v1/wiki/{route}", fields, timeout=600)

        def edit() -> None:
            """Saved by rename, as editors do, and waited for until the daemon announces it."""
            path = path_of(wiki, number := dice.randrange(pages))
            (draft := path.with_name(".draft")).write_text(page(number, pages, dice))
            draft.replace(path)
            while path.name.encode() not in stream.readline():
                pass

        def search() -> object:
            return ask("search", query=" ".join(dice.choices(WORDS[50:500], k=2)))

        yield "first index", cost(process, search, 1)
        events.connect(str(client.path))
        events.sendall(b"GET /v1/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        stream = events.makefile("rb")
        time.sleep(2)  # For the watches to be set.
        yield "one edit, until it is announced", cost(process, edit, EDITS)
        yield "proof of freshness (a search with no hit)", cost(process, lambda: ask("search", query="xq"), QUESTIONS)
        yield "search", cost(process, search, QUESTIONS)
        yield "page with backlinks", cost(process, lambda: ask("page", name=f"page-{dice.randrange(pages)}"), QUESTIONS)
        yield "lint", cost(process, lambda: ask("lint"), 3)
        yield "idle", idle(process)


def main() -> None:
    for pages in [int(argument) for argument in sys.argv[1:]] or [0, 1_000, 10_000]:
        print(f"{pages:,} pages" if pages else "no wiki")
        with tempfile.TemporaryDirectory(dir="/tmp") as home:
            for label, figure in measure(Path(home).resolve(), pages):
                print(f"  {label:<44}{figure}", flush=True)


if __name__ == "__main__":
    main()
