"""The named things of a project's folder: its tasks, package manager, dependencies and git identity."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from cortexd.core.freshness import Disk
from cortexd.probes.catalogs import catalog_probe, identity_things, names_in, text_of
from cortexd.probes.observations import Catalog, Thing, ThingKind
from cortexd.text.manifests import (
    DEPENDENCY_FILES,
    MAIN_FILES,
    NODE_LOCK_FILES,
    PYTHON_LOCK_FILES,
    Runner,
    dependencies,
    read_manifest,
)

_LOCK_FILES = {"JavaScript": NODE_LOCK_FILES, "Python": PYTHON_LOCK_FILES}
_COMMANDS = {
    Runner.MAKE: ("make",),
    Runner.JUST: ("just",),
    Runner.PACKAGE: ("npm run", "pnpm run", "yarn run", "bun run", "npm", "pnpm", "yarn", "bun"),
}
_VERSION = re.compile(r"\d+(?:\.\d+){0,3}")


@catalog_probe
def project(folder: Path, disk: Disk) -> Catalog:
    """From the manifests in the folder itself."""
    names = names_in(folder, disk)
    things, is_complete = [*_package_managers(folder, names), *_dependencies(folder, names, disk)], True
    for runner, files in MAIN_FILES.items():
        for name in filter(names.__contains__, files):
            manifest, included = read_manifest(runner, text_of(folder / name, disk))
            is_complete &= not (manifest.is_open or included)
            for task in sorted(task for task in manifest.names if task[:1].isalpha()):
                key, *others = (f"{command} {task}" for command in _COMMANDS[runner])
                things.append(Thing(ThingKind.TASK, key, tuple(others), path=folder / name))
    if ".git" in names:
        things += identity_things(text_of(folder / ".git/config", disk), folder / ".git/config")
    return Catalog(tuple(things), is_complete)


def _package_managers(folder: Path, names: list[str]) -> Iterator[Thing]:
    """Every manager of the language is a keyword, so that an entry which names the wrong one is not confirmed."""
    for language, managers in _LOCK_FILES.items():
        if locks := [name for name in managers if name in names]:
            used = tuple(dict.fromkeys(managers[name] for name in locks))
            yield Thing(
                ThingKind.PACKAGE_MANAGER,
                f"{language} package manager",
                keywords=tuple(managers.values()),
                values=used,
                aliases=used,
                shown=" and ".join(used),
                path=folder / locks[0],
            )


def _dependencies(folder: Path, names: list[str], disk: Disk) -> Iterator[Thing]:
    for file in filter(names.__contains__, DEPENDENCY_FILES):
        for name, wanted in dependencies(file, text_of(folder / file, disk)).items():
            version = found[0] if (found := _VERSION.search(wanted)) else ""
            short = name.rpartition("/")[2] if file == "go.mod" else name
            yield Thing(
                ThingKind.DEPENDENCY,
                name,
                names=(short, f"{short}.js", f"{short}js") if file == "package.json" else (short,),
                values=tuple(accumulate(version.split("."), "{}.{}".format)),
                shown=version,
                path=folder / file,
            )
