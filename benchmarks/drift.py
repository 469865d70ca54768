"""How long `/v1/drift` takes in a large project, with and without its repository.

Run with `python benchmarks/drift.py [FILES]`.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cortexd.engine import Engine

COMMITS = 2_000
FILES_PER_PACKAGE = 500


def build(root: Path, files: int) -> None:
    """Packages with a manifest and a context file each, and a history in which every commit deletes a file."""
    names = [f"packages/p{n // FILES_PER_PACKAGE}/src/d{n // 25}/unit{n}.ts" for n in range(files + COMMITS)]
    contents = dict.fromkeys(names, "")
    for start in range(0, files, FILES_PER_PACKAGE):
        package = f"packages/p{start // FILES_PER_PACKAGE}"
        contents[f"{package}/package.json"] = json.dumps({"scripts": {"build": "tsc"}})
        contents[f"{package}/AGENTS.md"] = "".join(f"- `{name}`: `npm run build`\n" for name in names[start:][:20])
    contents["AGENTS.md"] = "".join(f"- `{name}`\n" for name in names[-20:])
    commit = "commit refs/heads/main\ncommitter B <b@example.invalid> 0 +0000\ndata 0\n"
    added = "".join(f"M 644 inline {name}\ndata {len(text)}\n{text}\n" for name, text in contents.items())
    stream = commit + added + "".join(f"{commit}D {name}\n" for name in names[files:])
    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=stream.encode(), check=True)
    subprocess.run(["git", "checkout", "-qf"], cwd=root, check=True)


def measure(label: str, engine: Engine, root: Path) -> None:
    seconds = []
    for _ in range(4):
        start = time.perf_counter()
        reply = json.loads(engine.answer(engine.operations["/v1/drift"], json.dumps({"cwd": str(root)}).encode()))
        seconds.append(time.perf_counter() - start)
    counts = f"{len(reply['files'])} context files, {len(reply['findings'])} findings"
    print(f"{label}: first {seconds[0]:.2f} s, then {statistics.median(seconds[1:]):.2f} s ({counts})")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home, root = Path(scratch, "home"), Path(scratch, "project")
        os.environ["HOME"] = str(home)
        build(root, int(sys.argv[1]) if sys.argv[1:] else 100_000)
        engine = Engine(home / "config.yaml", home / "state", home / ".hermes")
        measure("repository", engine, root)
        (root / ".git").rename(Path(scratch, "git"))
        measure("plain folder", engine, root)
        os.environ["HOME"] = str(root)
        measure("home folder", engine, root)


if __name__ == "__main__":
    main()
