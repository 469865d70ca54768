"""The paths that a tool call names."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from cortexd.context.project import Project

MAX_PATHS = 100
_MAX_PATH_CHARS = 4_096
_MAX_COMMAND_CHARS = 20_000
# Commands are only read for names, so a rough split serves, and unbalanced quotes are no error.
_WORD = re.compile(r""""([^"\n]*)"|'([^'\n]*)'|((?:\\.|[^\s"';&|<>()=\\])+)|[;&|(\n]""")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)
# A bare word names a folder only after one of these: in `npm test` and `git commit -m docs` it does not.
_TAKE_FOLDERS = frozenset(
    {"cd", "pushd", "ls", "tree", "find", "fd", "rg", "grep", "du", "cp", "mv", "rm", "pytest", "ruff", "mypy"}
)


def touched_paths(project: Project, args: Mapping[str, object]) -> list[Path]:
    """Resolved, and inside the project. They need not exist: a tool may be about to write one."""
    text = {key: value for key, value in args.items() if isinstance(value, str) and "\0" not in value}
    if len(text.get("workdir", "")) > _MAX_PATH_CHARS:
        return []
    base = project.expand(text.get("workdir", ""), project.cwd)
    written = [text[key] for key in ("path", "file_path") if text.get(key)] + _PATCHED_FILE.findall(
        text.get("patch", "")
    )
    named = [project.expand(path.strip(), base) for path in written[:MAX_PATHS] if len(path) <= _MAX_PATH_CHARS]
    if "workdir" in text or "command" in text:
        named += [base, *_in_command(project, text.get("command", "")[:_MAX_COMMAND_CHARS], base)]
    resolved = (project.files.resolve(path) for path in list(dict.fromkeys(named))[:MAX_PATHS])
    return list(dict.fromkeys(path for path in resolved if path.is_relative_to(project.root)))


def _in_command(project: Project, command: str, base: Path) -> Iterator[Path]:
    program = None
    for match in _WORD.finditer(command):
        if match.lastindex is None:
            program = None
            continue
        word = match[match.lastindex].replace("\\ ", " ")
        if program is None:
            program = word
            if "/" not in word:  # `test` and `make` run programs, even beside folders of those names.
                continue
        if not 0 < len(word) <= _MAX_PATH_CHARS or word.startswith("-") or "://" in word:
            continue
        path = Path(os.path.normpath(project.expand(word, base)))
        if program in ("cd", "pushd"):
            base = path
        if "/" in word or "." in word or program in _TAKE_FOLDERS:
            yield path
