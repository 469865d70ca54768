"""What `cortexd hook` costs an agent: the whole process, with the daemon running.

python -m benchmarks.hook
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cortexd.hosts.claude_code.host import ClaudeCode
from tests.support.daemon import Daemon
from tests.support.machine import Machine, write

RUNS, FILES, TOPICS = 30, 1_100, 30
TARGET_MS = 100
_SETTLING_SECONDS = 4
"""A file that has just been written is read again at each check."""


def furnish(machine: Machine) -> Path:
    sources = {f"src/part{number % 100}/file{number}.ts": "" for number in range(FILES)}
    rules = "".join(f"- Part {number} is in `src/part{number}/file{number}.ts`.\n" for number in range(100))
    root = machine.repository(sources | {"CLAUDE.md": f"{rules}- See [the plan](docs/plan.md).\n"})
    memory = ClaudeCode(machine.home / ".claude").memory(root).path
    write(memory / "MEMORY.md", "".join(f"- [Topic {number}](topic{number}.md)\n" for number in range(TOPICS)))
    for number in range(TOPICS):
        write(memory / f"topic{number}.md", f"Topic {number} is in src/part{number}/file{number}.ts.\n")
    return root


def median_ms(machine: Machine, command: list[str], event: dict[str, object]) -> float:
    times = []
    for _ in range(RUNS + 1):
        started = time.perf_counter()
        subprocess.run(command, input=json.dumps(event), env=machine.env, text=True, capture_output=True, check=True)
        times.append((time.perf_counter() - started) * 1_000)
    return statistics.median(times[1:])


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(Path(folder).resolve())
        root, daemon = furnish(machine), Daemon(machine).start()
        events: dict[str, dict[str, object]] = {
            "SessionStart": {"source": "startup"},
            "UserPromptSubmit": {"prompt": "Why does the cart lose its items?"},
            "PostToolUse": {"tool_input": {"file_path": f"{root}/src/part1/file1.ts"}},
        }
        try:
            time.sleep(_SETTLING_SECONDS)
            print(f"Python alone: {median_ms(machine, [sys.executable, '-c', ''], {}):.0f} ms")
            command, times = [str(Path(sys.executable).with_name("cortexd")), "hook"], []
            for name, fields in events.items():
                times.append(
                    median_ms(machine, command, {"session_id": "s", "cwd": str(root), "hook_event_name": name} | fields)
                )
                print(f"{name}: {times[-1]:.0f} ms")
        finally:
            daemon.stop()
    return int(max(times) >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
