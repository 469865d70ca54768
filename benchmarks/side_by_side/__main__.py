import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.side_by_side.samples import read_samples
from benchmarks.side_by_side.scenarios import HERMES, SCENARIOS
from tests.support.daemon import Daemon
from tests.support.machine import Machine


def main() -> int:
    parser = argparse.ArgumentParser(description="Prints each ratio with its range. Exits 1 if a target is missed.")
    parser.add_argument("--only", action="append", choices=[scenario.__name__ for scenario in SCENARIOS])
    parser.add_argument(
        "--files", type=Path, default=HERMES, metavar="DIR", help="Markdown files; by default, READMEs of packages"
    )
    parser.add_argument("--messages", type=Path, metavar="FILE", help='JSON lines with a "text" to route')
    args = parser.parse_args()
    samples, missed = read_samples(args.files, args.messages), False
    for scenario in [one for one in SCENARIOS if not args.only or one.__name__ in args.only]:
        with tempfile.TemporaryDirectory(dir="/tmp") as root:
            daemon = Daemon(Machine(Path(root).resolve())).start()
            try:
                for result in scenario(daemon, samples):
                    print(
                        "met   " if result.met else "MISSED",
                        f"{result.work}: {result.measured} [{result.target}]",
                        flush=True,
                    )
                    missed |= not result.met
            finally:
                daemon.stop()
    return int(missed)


sys.exit(main())
