"""How accurate the memory checks are on the labelled entries, and what they cost for a full MEMORY.md.

python -m benchmarks.memory [--idle SECONDS]
"""

import json
import os
import statistics
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import psutil

from cortexd.hosts.hermes.memory_format import DEFAULT_LIMITS, MemoryFile, render
from tests.memory import changes, world
from tests.support.daemon import Daemon
from tests.support.machine import Machine, write

REQUESTS = 100
SETS = Path(world.__file__).parent
_SETTLING_SECONDS = 4
"""A file that has just been written is read again at each check."""


def after_a_change(root: Path) -> str:
    figures = (
        "caught {caught} of {false}, at first sight {caught_at_first_sight}, confirmed though false {confirmed}, "
        "alarms on true entries {early_alarms} of {all}, after a harmless change {late_alarms} of {harmless}"
    )
    return figures.format_map(changes.outcomes(root))


def at_first_sight(sets: Iterable[Path], search_path: str) -> str:
    counts = Counter[str]()
    for _, right, got in world.results(sets, search_path):
        is_false, is_true = right == {"contradicted"}, right == {"confirmed"}
        counts.update(false=is_false, other=not is_false, true=is_true)
        counts.update(caught=is_false and got in right, confirmed=is_true and got in right)
        counts.update(alarms=not is_false and got == "contradicted")
    figures = "caught {caught} of {false}, false alarms {alarms} of {other}, confirmed {confirmed} of {true}"
    return figures.format_map({name: int(number) for name, number in counts.items()})


def furnish(machine: Machine, scale: int, port: int) -> int:
    """500 skills, 100 jobs and a full memory, each times `scale`. Gives the number of entries."""
    home, limit = machine.hermes_home, DEFAULT_LIMITS[MemoryFile.MEMORY] * scale
    for number in range(500 * scale):
        text = f"---\nname: chore-{number}\ndescription: A chore.\n---\n{f'Step {number}. ' * 200}"
        write(home / f"skills/group-{number % 20}/chore-{number}/SKILL.md", text)
    schedules = ({"kind": "cron", "expr": f"{number % 60} 7 * * *"} for number in range(100 * scale))
    jobs = [{"id": f"{at:012x}", "name": f"digest-{at}", "schedule": one} for at, one in enumerate(schedules)]
    write(home / "cron/jobs.json", json.dumps({"jobs": jobs}))
    write(home / "config.yaml", f"model:\n  default: heron-7b\nmemory:\n  memory_char_limit: {limit}\n")
    texts = [f"The API is on port {port}.", "Python 3.11 and git 2 are installed.", "~/code/shop is on branch main."]
    while len(render(texts)) < limit - 100:
        number = len(texts)
        write(machine.home / f"clients/{number}/notes.md", "")
        texts.append(f"Client {number}: ~/clients/{number}, skill chore-{number}, cron digest-{number}, by heron-7b.")
    write(home / "memories/MEMORY.md", render(texts))
    return len(texts)


def cost(root: Path, scale: int, idle_seconds: float) -> str:
    root.mkdir()
    machine = Machine(root)
    machine.env["PATH"] = world.build(machine.home)
    with world.port() as port:
        entries, daemon = furnish(machine, scale, port), Daemon(machine).start()
        try:
            time.sleep(_SETTLING_SECONDS)
            times = []
            for _ in range(REQUESTS + 1):
                started = time.perf_counter()
                reply = daemon.ask("/v1/memory")
                times.append((time.perf_counter() - started) * 1_000)
            confirmed = sum(entry["status"] == "confirmed" for entry in reply["entries"])
            found = f"{confirmed} of {entries} entries confirmed in {statistics.median(times[1:]):.1f} ms"
            return found + (f", idle CPU {idle_share(daemon, idle_seconds):.3%}" if idle_seconds else "")
        finally:
            daemon.stop()


def idle_share(daemon: Daemon, seconds: float) -> float:
    """With the programs that it runs."""
    process = psutil.Process(daemon.process.pid)
    before = sum(process.cpu_times()[:4])
    time.sleep(seconds)
    return (sum(process.cpu_times()[:4]) - before) / seconds


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--idle", metavar="SECONDS", type=float, default=0, help="also measure the idle daemon")
    idle_seconds = parser.parse_args().idle
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        os.environ["HOME"] = str(root / "home")
        search_path = world.build(root / "home")
        print("changes.jsonl:", after_a_change(root / "changes"))
        print("held_out.txt:", at_first_sight([SETS / "held_out.txt"], search_path))
        print("tuned on:", at_first_sight([*SETS.glob("entries/*.txt"), SETS / "false_alarms.txt"], search_path))
        print("500 skills, 100 jobs:", cost(root / "one", 1, idle_seconds))
        print("ten times as much:", cost(root / "ten", 10, 0))


if __name__ == "__main__":
    main()
