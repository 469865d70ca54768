"""The scripts, targets and recipes that a line of shell runs, and the package managers that it calls."""

import re
from collections.abc import Iterator

from msgspec import Struct

from cortexd.drift.tree import name_set
from cortexd.text.manifests import Runner


class ProjectTask(Struct, frozen=True):
    runner: Runner
    name: str
    folder: str | None = None
    """Where the same line says that it runs."""
    package: str | None = None
    """The workspace that an option picks. `*` if the options leave open which manifest is meant."""
    may_be_program: bool = False
    """`pnpm x` runs the script `x`, or else a program that a dependency installs."""


class ManagerCall(Struct, frozen=True):
    program: str
    folder: str | None
    installs: bool
    """It installs the project's own dependencies, and so reads or writes a lock file."""
    is_plain: bool
    """Nothing follows the words that are quoted."""


class Invocation(Struct, frozen=True):
    """`line[start:end]` runs from the program's name to the task's, or to the package manager's subcommand."""

    called: ProjectTask | ManagerCall
    start: int
    end: int


_RUNNERS = dict.fromkeys(("npm", "pnpm", "yarn", "bun"), Runner.PACKAGE) | {"make": Runner.MAKE, "just": Runner.JUST}
_MANAGERS = name_set("npm pnpm yarn bun uv poetry pdm pipenv")
INSTALLS = name_set("install i ci sync lock")
_USES_THE_PROJECT = INSTALLS | name_set("add remove uninstall run test start")
_FOLDER_OPTIONS = name_set("-C --directory --dir --prefix --cwd")
_PACKAGE_OPTIONS = name_set("--filter -F --workspace workspace")
_MANIFEST_OPTIONS = name_set("-f --file --justfile -d")
_VALUE_OPTIONS = _FOLDER_OPTIONS | _PACKAGE_OPTIONS | _MANIFEST_OPTIONS | name_set("-j --set")
_ANY_PACKAGE_OPTIONS = _MANIFEST_OPTIONS | name_set("-r --recursive --workspaces -ws -w --workspace-root -T")
_LISTING_OPTIONS = name_set("--list -l --show --help -h --version --if-present -g --global")
_BUILT_IN = name_set("""
    add approve-builds audit berry bin c cache cat-file catalog ci classic completion config constraints create dedupe
    deploy dlx doctor env exec explain fetch global help i import info init install licenses link list ln login logout
    ls monorepo node npm outdated owner pack patch patch-commit patch-remove plugin pm policies prune publish rb
    rebuild recursive remove repl rm root self-update server set setup store un uninstall unlink unplug up update
    upgrade upgrade-interactive version view whoami why workspace workspaces x
""")
_BUILT_INTO_BUN = name_set("build test")
_PREFIXES = name_set("$ > % sudo time env npx corepack exec")
_MAX_TARGETS = 4

_COMMAND = re.compile(r"[^;&|()`]+")
_SHELL_WORD = re.compile(r"\S+")
_ASSIGNMENT = re.compile(r"\w+=")
_NAME = r"[A-Za-z_][\w:-]{0,80}(?<![:-])"
_TASK_NAME = re.compile(_NAME, re.ASCII)
_SPELT_OUT = re.compile(rf"(?<![\w./-])(npm|pnpm|yarn|bun) run ({_NAME})(?![\w/<{{$-]|[.:*]+[\w<{{$]|:\*| -)", re.ASCII)
_COMMENT, _DASH, _NEXT_COLUMN = r"(?:^|\s)(?:#|//)", r"\s[-–—→]\s", r"\s{3}(?<=\S\s{3})"
_REMARK = re.compile(f"{_COMMENT}|{_DASH}|{_NEXT_COLUMN}")
_ENGLISH = name_set("a an the it sure this that them your changes use to for and or in is be as one with commands")


def invocations(line: str) -> Iterator[Invocation]:
    folder = None
    remark = _REMARK.search(line)
    for command in _COMMAND.finditer(line, 0, remark.start() if remark else len(line)):
        parts = list(_SHELL_WORD.finditer(line, *command.span()))
        first = next((i for i, part in enumerate(parts) if not _is_prefix(part[0])), len(parts))
        program, *arguments = [part[0] for part in parts[first:]] or [""]
        if program == "cd" and arguments:
            folder = f"{folder}/{arguments[0]}" if folder else arguments[0]
        elif _LISTING_OPTIONS.isdisjoint(arguments):
            found: list[tuple[int, ProjectTask | ManagerCall]] = [*_tasks(program, arguments, folder)]
            found += _manager_calls(program, arguments, folder)
            for index, called in found:
                yield Invocation(called, parts[first].start(), parts[first + 1 + index].end())


def invocations_in_prose(text: str) -> Iterator[Invocation]:
    """Outside code, only `npm run NAME` and its like are surely commands."""
    for found in _SPELT_OUT.finditer(text):
        if found[2] not in _ENGLISH:
            task = ProjectTask(Runner.PACKAGE, found[2], may_be_program=found[1] in ("yarn", "bun"))
            yield Invocation(task, *found.span())


def _is_prefix(word: str) -> bool:
    return word in _PREFIXES or bool(_ASSIGNMENT.match(word))


def _tasks(program: str, arguments: list[str], folder: str | None) -> Iterator[tuple[int, ProjectTask]]:
    """Each with the index of its name among the arguments."""
    if not (runner := _RUNNERS.get(program)):
        return
    operands, folder, package = _operands(program, arguments, folder)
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
    for index, name in named:
        if _TASK_NAME.fullmatch(name):
            is_shared = program == "yarn" and ":" in name  # Yarn runs such a script from any workspace.
            yield index, ProjectTask(runner, name, folder, "*" if is_shared else package, may_be_program)


def _manager_calls(program: str, arguments: list[str], folder: str | None) -> Iterator[tuple[int, ManagerCall]]:
    """`bun run`, `bun test` and `uv run` are left out, since they serve projects that other tools install."""
    if program not in _MANAGERS:
        return
    operands, folder, _ = _operands(program, arguments, folder)
    if not operands:
        return
    index, subcommand = operands[0]
    installs = subcommand in INSTALLS and len(operands) == 1
    if subcommand == "run" and operands[1:]:
        index = operands[1][0]
    is_script = program in ("pnpm", "yarn") and subcommand not in _BUILT_IN | _ENGLISH
    if installs or (program not in ("bun", "uv") and (is_script or subcommand in _USES_THE_PROJECT)):
        yield index, ManagerCall(program, folder, installs, is_plain=len(arguments) == index + 1)


def _operands(
    program: str, arguments: list[str], folder: str | None
) -> tuple[list[tuple[int, str]], str | None, str | None]:
    """The arguments that are no option or setting, and the folder and the package that the options lead to."""
    operands, package, option = [], None, None
    for index, word in enumerate(arguments):
        if word == "--":
            break
        name, has_value, value = (option, "=", word) if option else word.partition("=")
        name, option = "--workspace" if (program, name) == ("npm", "-w") else name, None
        if name in _ANY_PACKAGE_OPTIONS:
            package = "*"
        if not has_value and name in _VALUE_OPTIONS:
            option = name
        elif name in _FOLDER_OPTIONS:
            folder = f"{folder}/{value}" if folder else value
        elif name in _PACKAGE_OPTIONS:
            package = "*" if package else value.strip("\"'")
        elif not has_value and not word.startswith("-"):
            operands.append((index, word))
    return operands, folder, package
