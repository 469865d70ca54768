"""How many of the files and tasks that a repository's instructions name are reported once they are removed.

Run with `python benchmarks/drift_recall.py SCRATCH REPOSITORY...`. Each repository is cloned into SCRATCH, where the
removals are committed and kept, so that other tools can be run on them. What to remove is picked by plain text search,
which shares no code with cortexd.
"""

import argparse
import json
import os
import posixpath
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from cortexd.engine import Engine

INSTRUCTIONS = re.compile(r"(?:^|/)(?:AGENTS|CLAUDE|GEMINI|copilot-instructions)\.md$")
KEPT = re.compile(rf"{INSTRUCTIONS.pattern}|(?:^|/)(?:package\.json|Makefile|[Jj]ustfile|\.gitignore)$|lock")
PATH = re.compile(r"(?<![\w/.:@~-])(?:\./)?([\w.-]+(?:/[\w.-]+)*\.\w+)(?![\w/*-])")
NAME = r"(?: -\S+(?: [@./][\w@./-]+)?)* ([a-z][\w:-]*\w)"
COMMANDS = {
    "package.json": re.compile(rf"\b(?:npm|pnpm|yarn|bun)(?: (?:--filter|-F) \S+)?(?: run)?{NAME}"),
    "Makefile": re.compile(rf"(?:^|[`$&] ?|^ +)make{NAME}", re.MULTILINE),
    "justfile": re.compile(rf"(?:^|[`$&] ?|^ +)just{NAME}", re.MULTILINE),
}


def git(root: Path, *arguments: str) -> str:
    identity = ("-c", "user.name=B", "-c", "user.email=b@example.invalid")
    return subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True, text=True).stdout


def named_files(text: str, folder: str, files: list[str]) -> Iterator[tuple[str, str]]:
    """A word that is a path from the root or from `folder`, or else the end of only one path."""
    for written in dict.fromkeys(PATH.findall(text)):
        exact = [path for path in (posixpath.normpath(posixpath.join(folder, written)), written) if path in files]
        found = exact[:1] or [path for path in files if path.endswith(f"/{written}")]
        if len(found) == 1 and not KEPT.search(found[0]):
            yield found[0], written


def named_tasks(text: str, folder: str, root: Path, files: list[str]) -> Iterator[tuple[str, str]]:
    """With the manifest in `folder` or the root that defines it, or else the only one that does."""
    for kind, command in COMMANDS.items():
        manifests = [path for path in files if posixpath.basename(path).lower() == kind.lower()]
        for name in dict.fromkeys(command.findall(text)):
            defining = [path for path in manifests if without_task(root / path, name)]
            near = [path for base in (folder, "") for path in defining if posixpath.dirname(path) == base]
            if len(found := near[:1] or defining) == 1:
                yield found[0], name


def without_task(manifest: Path, name: str) -> str | None:
    """None if it defines no such task."""
    text = manifest.read_text(errors="replace")
    if manifest.name != "package.json":
        rest, removed = re.subn(rf"(?m)^@?{re.escape(name)}(?: [^:\n]*)?:(?![=\w]).*\n(?:[ \t].*\n)*", "", text)
        return rest if removed else None
    try:
        package = json.loads(text)
        del package["scripts"][name]
    except (ValueError, KeyError, TypeError):
        return None
    return json.dumps(package, indent=2, ensure_ascii=False) + "\n"


def remove_some(root: Path, most: int) -> list[dict[str, str]]:
    files = [path for path in git(root, "ls-files", "-z").split("\0") if (root / path).is_file()]
    paths, tasks = {}, {}
    for file in filter(INSTRUCTIONS.search, files):
        if not (root / file).is_symlink() and not re.search("templates?/|fixtures|skills/|vendor/", file):
            text, folder = (root / file).read_text(errors="replace"), posixpath.dirname(file).removesuffix(".github")
            paths |= {path: (file, written) for path, written in named_files(text, folder, files)}
            tasks |= dict.fromkeys(named_tasks(text, folder, root, files), file)
    choose, removed = random.Random(0).sample, []
    for path in choose(sorted(paths), min(most, len(paths))):
        (root / path).unlink()
        removed.append({"kind": "file", "file": paths[path][0], "name": paths[path][1]})
    for manifest, name in choose(sorted(tasks), min(most // 2, len(tasks))):
        (root / manifest).write_text(without_task(root / manifest, name) or "")
        removed.append({"kind": "task", "file": tasks[manifest, name], "name": name})
    git(root, "commit", "-qam", "Remove", "--allow-empty")
    return removed


def is_reported(removal: dict[str, str], root: Path, findings: list[dict[str, str]]) -> bool:
    in_file = (one["reference"] for one in findings if one["file"] == str(root / removal["file"]))
    words = (word.lstrip("@").removeprefix("./") for reference in in_file for word in reference.split())
    return any(word == removal["name"] or word.endswith(f"/{removal['name']}") for word in words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--files", type=int, default=10, help="to remove from each, with half as many tasks")
    args = parser.parse_args()
    scratch, totals = args.scratch.resolve(), Counter[tuple[str, bool]]()
    os.environ["HOME"] = str(home := scratch / "home")
    home.mkdir(parents=True, exist_ok=True)
    engine = Engine(home / "config.yaml", home / "state", home / ".hermes")
    for repository in args.repositories:
        root, record = scratch / repository.name, scratch / f"{repository.name}.json"
        if not record.exists():
            git(scratch, "clone", "-q", "--shared", str(repository.resolve()), str(root))
            record.write_text(json.dumps(remove_some(root, args.files)))
        reply = json.loads(engine.answer(engine.operations["/v1/drift"], json.dumps({"cwd": str(root)}).encode()))
        for removal in json.loads(record.read_text()):
            totals[removal["kind"], found := is_reported(removal, root, reply["findings"])] += 1
            if not found:
                print(f"missed: {root.name}/{removal['file']}: {removal['name']}")
    for kind in ("file", "task"):
        print(f"{kind}s found: {totals[kind, True]} of {totals[kind, True] + totals[kind, False]}")


if __name__ == "__main__":
    main()
