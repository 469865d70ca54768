"""The tasks and programs that a line of shell runs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from cortexd.drift.tree import words


class Runner(Enum):
    """The value is how a message speaks of the file that defines its tasks."""

    PACKAGE = "package.json"
    MAKE = "Makefile"
    JUST = "justfile"


@dataclass(frozen=True, slots=True)
class ProjectTask:
    runner: Runner
    name: str
    folder: str | None = None
    """Where the same line says that it runs."""
    may_be_program: bool = False
    """`pnpm x` runs the script `x`, or else a program that a dependency installs."""


@dataclass(frozen=True, slots=True)
class Invocation:
    """`line[start:end]` runs from the program's name to the task's."""

    task: ProjectTask
    start: int
    end: int


_RUNNERS = dict.fromkeys(("npm", "pnpm", "yarn", "bun"), Runner.PACKAGE) | {"make": Runner.MAKE, "just": Runner.JUST}
_FOLDER_OPTIONS = words("-C --directory --dir --prefix --cwd")
_VALUE_OPTIONS = _FOLDER_OPTIONS | words("--filter -F --workspace workspace -j -f --file --justfile --set -d")
_LISTING_OPTIONS = words("--list -l --show --help -h --version --if-present -g --global")
_BUILT_IN = words("""
    add approve-builds audit berry bin c cache cat-file catalog ci classic completion config constraints create dedupe
    deploy dlx doctor env exec explain fetch global help i import info init install licenses link list ln login logout
    ls monorepo node npm outdated owner pack patch patch-commit patch-remove plugin pm policies prune publish rb
    rebuild recursive remove repl rm root self-update server set setup store un uninstall unlink unplug up update
    upgrade upgrade-interactive version view whoami why workspace workspaces x
""")
_BUILT_INTO_BUN = words("build test")
_PREFIXES = words("$ > % sudo time env npx corepack exec")
_MAX_TARGETS = 4

_COMMAND = re.compile(r"[^;&|()`]+")
_WORD = re.compile(r"\S+")
_ASSIGNMENT = re.compile(r"\w+=")
_TASK_NAME = re.compile(r"[A-Za-z_][\w:-]{0,80}(?<![:-])", re.ASCII)
_COMMENT, _DASH, _NEXT_COLUMN = r"(?:^|\s)(?:#|//)", r"\s[-–—→]\s", r"\s{3}(?<=\S\s{3})"
_REMARK = re.compile(f"{_COMMENT}|{_DASH}|{_NEXT_COLUMN}")
_ENGLISH = words("a an the it sure this that them your changes use to for and or in is be as one")


def invocations(line: str) -> Iterator[Invocation]:
    folder = None
    remark = _REMARK.search(line)
    for command in _COMMAND.finditer(line, 0, remark.start() if remark else len(line)):
        parts = list(_WORD.finditer(line, *command.span()))
        first = next((i for i, part in enumerate(parts) if not _is_prefix(part[0])), len(parts))
        program, *arguments = [part[0] for part in parts[first:]] or [""]
        if program == "cd" and arguments:
            folder = f"{folder}/{arguments[0]}" if folder else arguments[0]
        elif program in _RUNNERS and _LISTING_OPTIONS.isdisjoint(arguments):
            for index, task in _tasks(program, arguments, folder):
                if _TASK_NAME.fullmatch(task.name):
                    yield Invocation(task, parts[first].start(), parts[first + 1 + index].end())


def _is_prefix(word: str) -> bool:
    return word in _PREFIXES or bool(_ASSIGNMENT.match(word))


def _tasks(program: str, arguments: list[str], folder: str | None) -> Iterator[tuple[int, ProjectTask]]:
    """Each with the index of its name among the arguments."""
    runner = _RUNNERS[program]
    operands, folder = _operands(program, arguments, folder)
    if not operands or operands[0][1] in _ENGLISH:
        return
    first, may_be_program = operands[0][1], False
    if runner is Runner.MAKE:
        named = operands[:_MAX_TARGETS] if _ENGLISH.isdisjoint(arguments) else []
    elif runner is Runner.JUST:
        named = operands[:1]
    elif first in ("run", "run-script"):
        named, may_be_program = operands[1:2], program in ("yarn", "bun")
    elif program == "npm":
        named = operands[:1] if first in ("test", "start") else []
    else:
        is_built_in = first in _BUILT_IN or (program == "bun" and first in _BUILT_INTO_BUN)
        named, may_be_program = [] if is_built_in else operands[:1], True
    yield from ((index, ProjectTask(runner, name, folder, may_be_program)) for index, name in named)


def _operands(program: str, arguments: list[str], folder: str | None) -> tuple[list[tuple[int, str]], str | None]:
    """The arguments that are no option or setting, and the folder that the options lead to."""
    operands, option = [], None
    for index, word in enumerate(arguments):
        if word == "--":
            break
        if option in _FOLDER_OPTIONS:
            folder = f"{folder}/{word}" if folder else word
        if option:
            option = None
        elif word in _VALUE_OPTIONS or (program, word) == ("npm", "-w"):
            option = word
        elif not word.startswith("-") and "=" not in word:
            operands.append((index, word))
    return operands, folder
