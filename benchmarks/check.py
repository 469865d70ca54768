"""How long `cortexd check` takes with no daemon, beside another installation's.

Run with `python benchmarks/check.py THIS_CORTEXD OTHER_CORTEXD REPOSITORY...`, with both installed from wheels.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

ROUNDS = 15


def seconds(command: str, repository: str, home: str) -> float:
    environment = {"HOME": home, "PATH": os.environ["PATH"]}
    start = time.perf_counter()
    done = subprocess.run([command, "check", repository], env=environment, capture_output=True, text=True, check=False)
    if done.returncode > 1 or "context file" not in done.stdout:
        sys.exit(f"{command} failed: {done.stderr}")
    return time.perf_counter() - start


def main() -> None:
    this, other, *repositories = sys.argv[1:]
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as other_home:
        for repository in repositories:
            # In turns, so that a busy moment falls on both.
            rounds = [(seconds(this, repository, home), seconds(other, repository, other_home)) for _ in range(ROUNDS)]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            print(f"{repository}: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
