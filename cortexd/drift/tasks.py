"""Whether the script, target or recipe that a command runs is gone."""

import posixpath
import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache

from msgspec import Struct

from cortexd.drift.invocations import ProjectTask
from cortexd.drift.references import Reference
from cortexd.drift.tree import Checkout, Hunk, is_placeholder, join, name_set, upwards
from cortexd.text.manifests import MAIN_FILES, Manifest, Runner, read_manifest
from cortexd.text.paths import DEPENDENCY_FOLDERS

MAX_MANIFESTS = 3_000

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
# Words in the names of packages, such as `@playwright/test`, that are no program of theirs.
_USUAL_SCRIPTS = name_set("build check clean coverage dev docs format generate lint preview release start test types")
# The line that defines a task: its name, and the rest.
_DEFINITION = {
    Runner.PACKAGE: re.compile(r'\s*"([^"]+)"\s*:\s*(".*"),?\s*'),
    Runner.MAKE: re.compile(r"([\w-]+)( *:(?!=).*)"),
    Runner.JUST: re.compile(r"@?([\w-]+)((?: [^:]*)?:(?!=).*)"),
}


class TaskLoss(Struct, frozen=True):
    """The commit in which a manifest lost a task, which is None while the change is not committed."""

    manifest: str
    commit: str | None
    renamed_to: str | None


class TaskAbsence(Struct, frozen=True):
    manifest: str | None
    """The one that the command would read, if only others define the task."""
    loss: TaskLoss | None


class Tasks:
    """Texts seldom say where a command runs, so a task exists if any manifest of the project defines it.

    That is not so if the command names its package, or if the text was written while the nearest manifest had the task.
    """

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._manifests, self.nearest_name = cache(self._read_all), cache(self._find_nearest_name)
        self._losses, self._defining = cache(self._find_losses), cache(self._find_defining)
        self._chosen, self._is_program = cache(self._find_chosen), cache(self._find_program)
        self.past_limit: set[Runner] = set()
        """The runners that were asked about, and have too many manifests to read."""

    def absence(self, task: ProjectTask, reference: Reference, file: str, folder: str) -> TaskAbsence | None:
        """`folder` is the one that `file` describes."""
        setting = reference.setting
        if not self._can_be_judged(task, folder, setting):
            return None
        is_scoped = bool(task.folder or task.package)
        defining = self._defining(task)
        own = self._chosen(task, folder) if is_scoped else self._in_folders(task.runner, upwards(folder))
        is_included = (posixpath.basename(path) not in MAIN_FILES[task.runner] for path in defining)
        if any(path in defining for path in own) or any(is_included):
            return None
        if defining and not (own and (is_scoped or not any(_is_named(path, setting) for path in defining))):
            return None
        loss = self._losses(task.runner, own[0]).get(task.name) if own else None
        if loss and not reference.was_claimed_in(self._checkout.text_before(loss.commit, file)):
            loss = None
        return TaskAbsence(own[0] if defining else None, loss) if loss or is_scoped or not defining else None

    def is_defined(self, task: ProjectTask) -> bool:
        return bool(self._defining(task))

    def _find_defining(self, task: ProjectTask) -> frozenset[str]:
        return frozenset(path for path, manifest in self._manifests(task.runner).items() if _may_define(manifest, task))

    def _can_be_judged(self, task: ProjectTask, folder: str, setting: str) -> bool:
        tree, manifests = self._checkout.tree, self._manifests(task.runner)
        if not manifests or task.name in _PLACEHOLDERS or is_placeholder(task.name.replace(":", "/")):
            return False
        if task.may_be_program and self._is_program(task.name, folder):
            return False
        servers = (posixpath.join(posixpath.dirname(path), "server.js") for path in manifests)
        if task.name == "start" and any(path in tree for path in servers):  # What `npm start` falls back on.
            return False
        generators = (path for name in _MAKEFILE_GENERATORS for path in tree.named(name))
        if task.runner is Runner.MAKE and any(
            posixpath.dirname(path) in upwards(folder) or _is_named(path, setting) for path in generators
        ):
            return False
        # A command that first enters a folder with no manifest is run on something else: a build, or another project.
        return not task.folder or bool(self._entered(task, folder))

    def _find_program(self, name: str, folder: str) -> bool:
        installed = (posixpath.join(up, "node_modules/.bin", name) for up in upwards(folder))
        if name in _PROGRAMS or (":" not in name and any(map(self._checkout.may_exist, installed))):
            return True
        manifests = self._manifests(Runner.PACKAGE).values()
        return name not in _USUAL_SCRIPTS and any(name in manifest.programs for manifest in manifests)

    def _find_chosen(self, task: ProjectTask, folder: str) -> list[str]:
        """The manifests that the command's own words pick, if that can be told."""
        if not task.package:
            return self._entered(task, folder)
        place = posixpath.normpath(task.package)
        return [
            path
            for path, manifest in self._manifests(task.runner).items()
            if place in (manifest.package, manifest.package.rpartition("/")[2], posixpath.dirname(path))
        ]

    def _entered(self, task: ProjectTask, folder: str) -> list[str]:
        places = (join(base, task.folder or "") for base in upwards(folder))
        return self._in_folders(task.runner, [place for place in places if place is not None])

    def _in_folders(self, runner: Runner, folders: list[str]) -> list[str]:
        paths = (posixpath.join(folder, name) for folder in folders for name in MAIN_FILES[runner])
        return [path for path in paths if path in self._manifests(runner)]

    def _find_nearest_name(self, task: ProjectTask) -> str | None:
        names = {name for manifest in self._manifests(task.runner).values() for name in manifest.names}
        return next(iter(get_close_matches(task.name, sorted(names - {task.name})[:2_000], n=1, cutoff=0.8)), None)

    def _find_losses(self, runner: Runner, path: str) -> dict[str, TaskLoss]:
        """By name, the latest of each."""
        losses: dict[str, TaskLoss] = {}
        for commit, hunks in self._checkout.changes(path):
            for name, new in _lost_in(runner, hunks):
                is_there = new in self._manifests(runner)[path].names
                losses.setdefault(name, TaskLoss(path, commit, new if is_there else None))
        return losses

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
        or any(name.startswith(head) and name.endswith(tail) for head, tail in manifest.patterns)
    )


def _is_named(manifest: str, setting: str) -> bool:
    """Whether the text names the folder that holds it."""
    folder = posixpath.dirname(manifest)
    name = posixpath.basename(folder)
    return bool(folder) and (folder in setting or f"{name}/" in setting or f"cd {name}" in setting)


def _lost_in(runner: Runner, hunks: list[Hunk]) -> Iterator[tuple[str, str | None]]:
    """The tasks that one commit took out, each with its new name if nothing but the name changed."""

    def defined(lines: list[str]) -> dict[str, str]:
        return {found[1]: found[2] for found in map(_DEFINITION[runner].fullmatch, lines) if found}

    removed = defined([line for hunk in hunks for line in hunk.removed])
    added = defined([line for hunk in hunks for line in hunk.added])
    for hunk in hunks:
        # A script is all on its line. A rule's recipe is unchanged only if its first line is all of the hunk.
        is_one_line = len(hunk.removed) == len(hunk.added) == 1
        candidates = added if runner is Runner.PACKAGE else defined(hunk.added) if is_one_line else {}
        for name, rest in defined(hunk.removed).items():
            if name not in added:
                same = [new for new in candidates if candidates[new] == rest and new not in removed]
                yield name, same[0] if len(same) == 1 else None
