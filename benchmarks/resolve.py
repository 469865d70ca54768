"""How well, and how quickly, questions are answered in the worlds of `tests/resolve/worlds`.

Run with `python -m benchmarks.resolve [WORLD.yaml...]`. To test a change to the rules, write a new world first.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from tests.resolve.world import WORLDS, Asked, ask_all
from tests.support.machine import Machine


def ask_in_a_new_home(world: Path) -> list[Asked]:
    with tempfile.TemporaryDirectory() as root:
        machine = Machine(Path(root).resolve())
        os.environ.clear()
        os.environ.update(machine.env)
        try:
            return ask_all(machine, world)
        finally:
            machine.restart_engine()


def main() -> None:
    started = time.monotonic()
    asked = [one for world in [*map(Path, sys.argv[1:])] or WORLDS for one in ask_in_a_new_home(world)]
    seconds = time.monotonic() - started
    answerable = [one for one in asked if one.is_answerable]
    figures = {
        "first source right": [not one.starts_at_the_wrong_source for one in asked if one.primary],
        "answered": [one.is_right for one in answerable],
        "answered with confidence": [one.is_right and one.is_confident for one in answerable],
        "confidently wrong": [one.is_confidently_wrong for one in asked if one.expected],
        "a lead where nothing answers": [one.reply["answer"] is not None for one in asked if one.expected == "-"],
    }
    for name, outcomes in figures.items():
        print(f"{name}: {sum(outcomes)} of {len(outcomes)}")
    print(f"{len(asked)} questions, {1000 * seconds / len(asked):.0f} ms each")
    for one in asked:
        if one.starts_at_the_wrong_source or one.is_confidently_wrong or (one.is_answerable and not one.is_right):
            print(f"  missed: {one.question} ({one.reply['situation']}, {one.reply['action']})")


if __name__ == "__main__":
    main()
