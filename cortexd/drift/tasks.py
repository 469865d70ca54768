"""The scripts, targets and recipes that a line of shell runs, and those that a project defines."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

from cortexd.drift.tree import Checkout, is_placeholder, join, name_set, upwards
from cortexd.text.manifests import MAIN_FILES, Manifest, Runner, read_manifest
from cortexd.text.paths import DEPENDENCY_FOLDERS

MAX_MANIFESTS = 3_000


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
_FOLDER_OPTIONS = name_set("-C --directory --dir --prefix --cwd")
_VALUE_OPTIONS = _FOLDER_OPTIONS | name_set("--filter -F --workspace workspace -j -f --file --justfile --set -d")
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
_TASK_NAME = re.compile(r"[A-Za-z_][\w:-]{0,80}(?<![:-])", re.ASCII)
_COMMENT, _DASH, _NEXT_COLUMN = r"(?:^|\s)(?:#|//)", r"\s[-–—→]\s", r"\s{3}(?<=\S\s{3})"
_REMARK = re.compile(f"{_COMMENT}|{_DASH}|{_NEXT_COLUMN}")
_ENGLISH = name_set("a an the it sure this that them your changes use to for and or in is be as one")


def invocations(line: str) -> Iterator[Invocation]:
    folder = None
    remark = _REMARK.search(line)
    for command in _COMMAND.finditer(line, 0, remark.start() if remark else len(line)):
        parts = list(_SHELL_WORD.finditer(line, *command.span()))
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


_PART_SUFFIXES = {Runner.PACKAGE: (), Runner.MAKE: (".mk", ".make"), Runner.JUST: (".just",)}
_MAKEFILE_GENERATORS = ("CMakeLists.txt", "configure.ac", "Makefile.am", "Makefile.in")
_PLACEHOLDERS = name_set("script command cmd target task recipe")
# Programs that projects run through their package manager, often without depending on a package of that name.
_PROGRAMS = name_set("""
    astro ava biome changeset concurrently cypress dotenv drizzle-kit eas electron esbuild eslint expo husky jest knip
    lefthook lerna lint-staged mocha nest next ng nodemon nuxi nuxt nx oxfmt oxlint playwright prettier prisma rollup
    shadcn sst storybook stylelint supabase svelte-check svelte-kit tauri ts-node tsc tsgo tsup tsx turbo typeorm
    vercel vite vitest vue-tsc webpack wrangler wxt
""")


class Tasks:
    """Texts seldom say where a command runs, so a task exists if any manifest of the project defines it."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._manifests, self.nearest_name = cache(self._read_all), cache(self._find_nearest_name)
        self.past_limit: set[Runner] = set()
        """The runners that were asked about, and have too many manifests to read."""

    def is_dead(self, task: ProjectTask, folder: str) -> bool:
        """`folder` is the one that the context file describes."""
        manifests = self._manifests(task.runner)
        if not manifests or task.name in _PLACEHOLDERS or is_placeholder(task.name.replace(":", "/")):
            return False
        if task.may_be_program and self._is_program(task.name, folder):
            return False
        if task.name == "start" and self._checkout.tree.named("server.js"):  # What `npm start` falls back on.
            return False
        if task.runner is Runner.MAKE and any(map(self._checkout.tree.named, _MAKEFILE_GENERATORS)):
            return False
        if task.folder and not self._has_manifest(task, folder):
            return False
        return not any(_may_define(manifest, task) for manifest in manifests.values())

    def _find_nearest_name(self, task: ProjectTask) -> str | None:
        names = {name for manifest in self._manifests(task.runner).values() for name in manifest.names}
        return next(iter(get_close_matches(task.name, sorted(names)[:2_000], n=1, cutoff=0.8)), None)

    def _is_program(self, name: str, folder: str) -> bool:
        installed = (posixpath.join(up, "node_modules/.bin", name) for up in upwards(folder))
        return name in _PROGRAMS or (":" not in name and any(map(self._checkout.may_exist, installed)))

    def _has_manifest(self, task: ProjectTask, folder: str) -> bool:
        """A command that first enters a folder with none is run on something else: a build, or another project."""
        places = {join(base, task.folder or "") for base in upwards(folder)}
        return any(posixpath.dirname(path) in places for path in self._manifests(task.runner))

    def _read_all(self, runner: Runner) -> dict[str, Manifest]:
        """None at all where some cannot be seen."""
        tree = self._checkout.tree
        paths = [path for name in MAIN_FILES[runner] for path in tree.named(name) if path in tree.files]
        if paths and (suffixes := _PART_SUFFIXES[runner]):
            paths += [path for path in tree.files if path.endswith(suffixes)]
        paths = [path for path in paths if DEPENDENCY_FOLDERS.isdisjoint(path.split("/"))]
        if len(paths) > MAX_MANIFESTS:
            self.past_limit.add(runner)
        if runner in self.past_limit or not self._checkout.is_complete:
            return {}
        manifests = {}
        while paths:
            if (path := paths.pop()) not in manifests:
                manifests[path], included = self._read(runner, path)
                paths += included
        return manifests

    def _read(self, runner: Runner, path: str) -> tuple[Manifest, list[str]]:
        text = self._checkout.read(path)
        if text is None:
            return Manifest(is_open=True), []
        manifest, written = read_manifest(runner, text)
        included = [found for word in written if (found := join(posixpath.dirname(path), word))]
        if len(included) < len(written) or not self._checkout.tree.files.issuperset(included):
            return Manifest(manifest.names, is_open=True), []
        return manifest, included


def _may_define(manifest: Manifest, task: ProjectTask) -> bool:
    name = task.name.partition(":")[0] if task.runner is Runner.JUST else task.name
    return (
        manifest.is_open
        or name in manifest.names
        or (task.may_be_program and name in manifest.programs)
        or any(name.startswith(head) and name.endswith(tail) for head, tail in manifest.patterns)
    )
