"""The cost of routing: CPU time for a decision, and the time and memory to load the model.

Run `python benchmarks/route.py`. It fails if a typical decision takes 2 ms of CPU or more. Typical messages are the
training examples, each routed once, since the router remembers how it has cut a word. The whole request adds
the store: it weighs a warm prompt cache, and records the decision.
"""

import json
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from cortexd.engine import Engine
from cortexd.routing.decision import Conversation, Message
from cortexd.routing.effort import MessageKind
from cortexd.routing.router import note_reply, route, warm_up
from cortexd.routing.settings import RouterSettings

BUDGET_MS = 2
NOW = datetime.now(UTC)
SETTINGS = RouterSettings()
EXAMPLES = Path(__file__).parents[1] / "training/examples"
REQUEST = "the exporter has been returning 502s since the upgrade, can you find out why and fix it"
LONG = "We moved the reports to a queue last week, and since then a few of them arrive twice. " * 20
PASTE = "why does this happen?\n" + "2030-01-01 10:00:00 ERROR worker 7 lost its connection to the queue\n" * 15_000
RESPONSE = "The pool is too small for the new workers. I can raise it and add a test. Shall I go ahead?"


def decision(text: str) -> Callable[[], object]:
    return partial(route, Message(text, "discord"), Conversation(), SETTINGS, NOW)


def typical_messages() -> list[str]:
    lines = (
        line for kind in MessageKind for line in (EXAMPLES / f"{kind}.txt").read_text(encoding="utf-8").splitlines()
    )
    messages = [line.replace("\\n", "\n") for line in lines if line and not line.startswith("[")]
    return random.Random(0).sample(messages, len(messages))


def cpu_ms(calls: Iterable[Callable[[], object]]) -> float:
    """The median of one call's CPU time, on all of the process's threads."""
    times = []
    for call in calls:
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return statistics.median(times) * 1000


def through_the_engine(messages: list[str]) -> tuple[float, float]:
    """The CPU time of a request to route, and of a report of usage."""
    with TemporaryDirectory() as folder:
        engine = Engine(Path(folder, "config.yaml"), Path(folder, "state"), Path(folder))

        def request(route: str, **fields: object) -> Callable[[], object]:
            body = json.dumps({"session_id": "s", "model": "claude-opus-4-6", **fields}).encode()
            return partial(engine.answer, engine.operations[route], body)

        report = request("/v1/route/usage", effort="high", prompt_tokens=84_000, cache_read_tokens=83_000)
        reporting = cpu_ms([report] * 200)
        routing = cpu_ms(request("/v1/route", text=text, platform="discord") for text in messages)
        engine.close()
    return routing, reporting


def main() -> int:
    process = psutil.Process()
    resident, start = process.memory_info().rss, time.perf_counter()
    warm_up()
    decision(REQUEST)()
    print(f"load and first decision  {(time.perf_counter() - start) * 1000:6.0f} ms")
    print(f"memory added             {(process.memory_info().rss - resident) / 1e6:6.0f} MB")
    messages = typical_messages()
    typical = cpu_ms(map(decision, messages[::2]))
    whole, reporting = through_the_engine(messages[1::2])
    offer = partial(note_reply, REQUEST, RESPONSE, Conversation(), SETTINGS, NOW)
    print(f"typical message          {typical:6.2f} ms of CPU")
    print(f"its whole request        {whole:6.2f} ms")
    print(f"a report of usage        {reporting:6.2f} ms")
    print(f"300 words                {cpu_ms([decision(LONG)] * 200):6.2f} ms")
    print(f"1 MB paste               {cpu_ms([decision(PASTE)] * 20):6.2f} ms")
    print(f"noting a response        {cpu_ms([offer] * 200):6.2f} ms")
    return int(whole >= BUDGET_MS)


if __name__ == "__main__":
    sys.exit(main())
