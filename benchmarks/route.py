"""The cost of routing: CPU time for a decision, and the time and memory to load the model.

Run `python benchmarks/route.py`. It fails if a typical decision takes 2 ms of CPU or more.
"""

import statistics
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

import psutil

from cortexd.routing import Conversation, Message, RouterSettings, note_reply, route, warm_up

BUDGET_MS = 2
NOW = datetime.now(UTC)
SETTINGS = RouterSettings()
TYPICAL = (
    "thanks, that worked",
    "is the backup job still running on the nas?",
    "the exporter has been returning 502s since the upgrade, can you find out why and fix it",
    "añade un filtro por fecha al listado de pedidos y cúbrelo con pruebas",
    "посмотри, почему контейнер перезапускается каждые пять минут",
    "来週の打ち合わせの資料を三行で要約して",
    "[Sam] could you look through last night's logs and tell me whether anything needs attention before Monday?",
)
LONG = "We moved the reports to a queue last week, and since then a few of them arrive twice. " * 20
PASTE = "why does this happen?\n" + "2030-01-01 10:00:00 ERROR worker 7 lost its connection to the queue\n" * 15_000
RESPONSE = "The pool is too small for the new workers. I can raise it and add a test. Shall I go ahead?"


def decision(text: str) -> Callable[[], object]:
    return partial(route, Message(text, "discord"), Conversation(), SETTINGS, NOW)


def cpu_ms(*calls: Callable[[], object], rounds: int = 200) -> float:
    """The median over the rounds of one call's CPU time, on all of the process's threads."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        for call in calls:
            call()
        times.append((time.process_time() - start) / len(calls))
    return statistics.median(times) * 1000


def main() -> int:
    process = psutil.Process()
    resident, start = process.memory_info().rss, time.perf_counter()
    warm_up()
    decision(TYPICAL[0])()
    print(f"load and first decision  {(time.perf_counter() - start) * 1000:6.0f} ms")
    print(f"memory added             {(process.memory_info().rss - resident) / 1e6:6.0f} MB")
    typical = cpu_ms(*map(decision, TYPICAL))
    offer = partial(note_reply, TYPICAL[2], RESPONSE, Conversation(), SETTINGS, NOW)
    print(f"typical message          {typical:6.2f} ms of CPU")
    print(f"300 words                {cpu_ms(decision(LONG)):6.2f} ms")
    print(f"1 MB paste               {cpu_ms(decision(PASTE), rounds=20):6.2f} ms")
    print(f"noting a response        {cpu_ms(offer):6.2f} ms")
    return int(typical >= BUDGET_MS)


if __name__ == "__main__":
    sys.exit(main())
