"""Times `/v1/memory`, which the plugin asks on every turn, and the timer, for a full MEMORY.md about this machine.

python benchmarks/memory.py
"""

import socket
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from cortexd.engine import Engine
from cortexd.engine.memory import MemoryFeature
from cortexd.memory.entries import DEFAULT_LIMITS, MemoryFile, render

REQUESTS = 200


def entries(root: Path, port: int) -> list[str]:
    (root / "app.yaml").write_text("workers: 4\n")
    texts = [
        "Python 3.11 and git 2 are installed.",
        "Docker is not installed.",
        f"The API is on port {port}.",
        f"{root}/app.yaml has `workers: 4`.",
        f"{Path.cwd()} is on branch main.",
    ]
    while len(render(texts)) < DEFAULT_LIMITS[MemoryFile.MEMORY] - 150:
        texts += [f"The notes for client {len(texts)} are in {root}/{len(texts)}.", f"Likes {len(texts)} things."]
    return texts


def cpu(action: Callable[[], object]) -> float:
    """The mean, in milliseconds."""
    started = time.process_time()
    for _ in range(REQUESTS):
        action()
    return (time.process_time() - started) * 1_000 / REQUESTS


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as server:
        root = Path(folder)
        texts = entries(root, server.getsockname()[1])
        (root / "memories").mkdir()
        (root / "memories/MEMORY.md").write_text(render(texts))
        engine = Engine(root / "config.yaml", root / "state", root)
        times = []
        for _ in range(REQUESTS + 1):
            started = time.perf_counter()
            engine.answer(engine.operations["/v1/memory"], b"{}")
            times.append((time.perf_counter() - started) * 1_000)
        memory, call = engine.feature(MemoryFeature), engine.call()
        request = cpu(lambda: engine.answer(engine.operations["/v1/memory"], b"{}"))
        look, tick = cpu(lambda: memory.survey(call)), cpu(lambda: memory.refresh(call, None))
        engine.close()
    first, *later = times
    slow = statistics.quantiles(later, n=20)[-1]
    print(
        f"{len(texts)} entries: first {first:.0f} ms, then median {statistics.median(later):.1f} ms, p95 {slow:.1f} ms"
    )
    print(f"CPU: a request {request:.1f} ms, a look {look:.1f} ms, a tick of the timer {tick:.1f} ms")


if __name__ == "__main__":
    main()
