"""How accurate the memory checks are on the labelled entries, and what they cost for a full MEMORY.md.

python -m benchmarks.memory
"""

import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from cortexd.engine import Engine
from cortexd.hosts.hermes.memory_format import DEFAULT_LIMITS, MemoryFile, render
from cortexd.memory.service import MemoryService
from tests.memory import world

REQUESTS = 200
SETS = Path(world.__file__).parent


def accuracy(sets: Iterable[Path], search_path: str) -> str:
    counts = Counter[str]()
    for _, right, got in world.results(sets, search_path):
        is_false, is_true = right == {"contradicted"}, right == {"confirmed"}
        counts.update(false=is_false, other=not is_false, true=is_true)
        counts.update(caught=is_false and got in right, confirmed=is_true and got in right)
        counts.update(alarms=not is_false and got == "contradicted")
    figures = "caught {caught} of {false}, false alarms {alarms} of {other}, confirmed {confirmed} of {true}"
    return figures.format_map({name: int(number) for name, number in counts.items()})


def full_memory(root: Path, port: int) -> list[str]:
    (root / "app.yaml").write_text("workers: 4\n")
    texts = [
        f"The API is on port {port}.",
        "Notes are in ~/notes.",
        "Likes tea.",
        "Python 3.11 and git 2 are installed.",
        "Docker is not installed.",
        "~/app.yaml has `workers: 4`.",
        "~/code/shop is on branch main.",
    ]
    while len(render(texts)) < DEFAULT_LIMITS[MemoryFile.MEMORY] - 150:
        texts += [f"The notes for client {len(texts)} are in ~/clients/{len(texts)}.", f"Likes {len(texts)} things."]
    return texts


def cpu(action: Callable[[], object]) -> float:
    """The mean, in milliseconds."""
    started = time.process_time()
    for _ in range(REQUESTS):
        action()
    return (time.process_time() - started) * 1_000 / REQUESTS


def cost(home: Path, texts: list[str]) -> str:
    (home / "memories").mkdir(exist_ok=True)
    (home / "memories/MEMORY.md").write_text(render(texts))
    engine = Engine(home / "config.yaml", home / "state", home)
    memory = engine.service(MemoryService)
    memory.survey(engine.call())
    request = cpu(lambda: engine.answer(engine.operations["/v1/memory"], b"{}"))
    tick = cpu(memory.survey(engine.call()).still_holds)
    engine.close()
    return f"{len(texts)} entries: a request {request:.1f} ms, the timer's check {tick:.1f} ms of CPU"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, world.port() as port:
        os.environ["HOME"] = folder
        search_path = world.build(Path(folder))
        print("held out:", accuracy([SETS / "held_out.txt"], search_path))
        print("tuned on:", accuracy([*SETS.glob("entries/*.txt"), SETS / "false_alarms.txt"], search_path))
        texts = full_memory(Path(folder), port)
        print(cost(Path(folder), texts[:3]), cost(Path(folder), texts), sep="\n")


if __name__ == "__main__":
    main()
