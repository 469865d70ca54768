import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.side_by_side.scenarios import SCENARIOS, first_scan
from tests.support.daemon import Daemon
from tests.support.machine import Machine


def main() -> int:
    parser = argparse.ArgumentParser(description="Prints each ratio with its range. Exits 1 if a target is missed.")
    parser.add_argument("--only", action="append", choices=[scenario.__name__ for scenario in SCENARIOS])
    parser.add_argument("--files", type=Path, metavar="DIR", help="the Markdown files for the first scan")
    args = parser.parse_args()
    missed = False
    for scenario in [one for one in SCENARIOS if not args.only or one.__name__ in args.only]:
        with tempfile.TemporaryDirectory(dir="/tmp") as root:
            daemon = Daemon(Machine(Path(root).resolve())).start()
            try:
                for result in (
                    first_scan(daemon, args.files) if scenario is first_scan and args.files else scenario(daemon)
                ):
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
