"""What a project's manifests define: tasks, dependencies with their versions, and the toolchain that it requires."""

import json
import re
from collections.abc import Iterator
from enum import Enum
from itertools import islice

from msgspec import Struct

from cortexd.text.config_values import all_settings
from cortexd.text.secrets import mask
from cortexd.text.wording import clipped


class Runner(Enum):
    """The value is how a message speaks of the file that defines its tasks."""

    PACKAGE = "package.json"
    MAKE = "Makefile"
    JUST = "justfile"


MAIN_FILES = {
    Runner.PACKAGE: ("package.json",),
    Runner.MAKE: ("Makefile", "makefile", "GNUmakefile"),
    Runner.JUST: ("justfile", "Justfile", ".justfile"),
}
DEPENDENCY_FILES = ("package.json", "pyproject.toml", "requirements.txt", "Cargo.toml", "go.mod")
_VERSION_FILES = {
    ".nvmrc": "node",
    ".node-version": "node",
    ".python-version": "python",
    ".ruby-version": "ruby",
    "rust-toolchain": "rust",
}
MANIFEST_FILES = (
    *_VERSION_FILES,
    ".tool-versions",
    "rust-toolchain.toml",
    *DEPENDENCY_FILES,
    *MAIN_FILES[Runner.MAKE],
    *MAIN_FILES[Runner.JUST],
)
NODE_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}
PYTHON_LOCK_FILES = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv"}
LOCK_FILES = NODE_LOCK_FILES | PYTHON_LOCK_FILES
"""Each with the package manager that writes it."""
_TASK_TABLES = {
    "tool.poe.tasks": "poe",
    "tool.pdm.scripts": "pdm run",
    "tool.taskipy.tasks": "task",
    "tool.pixi.tasks": "pixi run",
    "tool.hatch.envs.default.scripts": "hatch run",
}
_CONVENTIONS = (
    ("go.mod", "module ", {"build": "go build ./...", "test": "go test ./...", "lint": "go vet ./..."}),
    ("Cargo.toml", "[", {"build": "cargo build", "test": "cargo test", "lint": "cargo clippy", "format": "cargo fmt"}),
    ("pyproject.toml", "[build-system]", {"build": "python -m build"}),
    ("pyproject.toml", "[tool.pytest", {"test": "pytest"}),
    ("pyproject.toml", "[tool.ruff", {"lint": "ruff check"}),
    ("pyproject.toml", "[tool.black", {"format": "black ."}),
    ("pyproject.toml", "[tool.mypy", {"type check": "mypy"}),
)
"""A file, how a line of it starts, and the usual commands of a project that has that line."""
_REQUIREMENT_KEYS = {
    "project.requires-python": "python",
    "tool.poetry.dependencies.python": "python",
    "package.rust-version": "rust",
    "workspace.package.rust-version": "rust",
    "toolchain.channel": "rust",
}
_VERSION_KEYS = ("version", "project.version", "tool.poetry.version", "package.version", "workspace.package.version")
_MAX_FIELDS, _MAX_SETTINGS = 500, 5_000
_LONGEST_RECIPE = 300

_MAKE_RULE = re.compile(r"^(?!\t)([^:=#\n]++)::?(?![:=])", re.MULTILINE)
_MAKE_INCLUDE = re.compile(r"^ *+[-s]?include[ \t]++(.+)", re.MULTILINE)
_MAKE_SETTINGS_FILE = re.compile(r"env|\.d\b|DEP", re.IGNORECASE)
# A word that starts a line, unless it is a variable.
_JUST_RECIPE = re.compile(r"^(?:alias +|mod\?? +|@)?([\w-]++)(?! *:=.*[\"'`])", re.MULTILINE)
_JUST_IMPORT = re.compile(r"""^import\??[ \t]++["']([^"'\n]+)""", re.MULTILINE)
# A rule, with the comment or the documented .PHONY line above it.
_RECIPE = re.compile(
    r"^(?:(?:#|\.PHONY:(?=.*#)).*+\n){0,2}(?P<rule>@?(?P<name>\w[\w./-]*+)[^:\n]*+::?(?![:=])).*+(?:\n[ \t].*+)*+",
    re.MULTILINE,
)
_WORD = re.compile(r"[\w-]+")
_REQUIREMENT = re.compile(r"^[ \t]*+([A-Za-z][\w.-]*+)([^;#\n]*)", re.MULTILINE)
_GO_REQUIREMENT = re.compile(r"^(?:require |\t)?(\S++) v?(\d\S*)$", re.MULTILINE)


class Manifest(Struct, frozen=True):
    names: frozenset[str] = frozenset()
    patterns: tuple[tuple[str, str], ...] = ()
    """What comes before and after the part that varies, in a rule such as `test-%`."""
    programs: frozenset[str] = frozenset()
    is_open: bool = False
    """It may define tasks that reading it does not show."""
    package: str = ""


class FieldKind(Enum):
    REQUIREMENT = "requirement"
    """The version of a language or a tool that the project asks for."""
    PACKAGE_MANAGER = "package manager"
    DEPENDENCY = "dependency"
    VERSION = "version"
    """The project's own."""
    TASK = "task"
    CONVENTION = "convention"
    """A command that is usual for such a project, and that this one does not state."""


class Field(Struct, frozen=True):
    kind: FieldKind
    name: str
    text: str
    """What the manifest says, in its own words where they can stand alone."""
    line: int


def manifest_fields(filename: str, text: str, package_manager: str = "npm") -> list[Field]:
    """For one of `MANIFEST_FILES`. Raises `ValueError` for a file that does not parse."""
    found = []
    for kind, name, said, marker in islice(_fields(filename, text, package_manager), _MAX_FIELDS):
        found.append(Field(kind, name, said, text.count("\n", 0, max(text.find(marker), 0) + 1) + 1))
    return found


def read_manifest(runner: Runner, text: str) -> tuple[Manifest, list[str]]:
    """Its own tasks, and the paths that it includes, as they are written."""
    if runner is Runner.PACKAGE:
        return _package(text), []
    if runner is Runner.JUST:
        return Manifest(frozenset(_JUST_RECIPE.findall(text))), _JUST_IMPORT.findall(text)
    lines = (line for line in _MAKE_INCLUDE.findall(text) if not _MAKE_SETTINGS_FILE.search(line))
    return _makefile(text.replace("\\\n", " ")), [word for line in lines for word in line.partition("#")[0].split()]


def dependencies(filename: str, text: str) -> dict[str, str]:
    """Each name with the version that is asked for. Raises `ValueError` for a file that does not parse."""
    if filename in ("requirements.txt", "go.mod"):
        return dict((_GO_REQUIREMENT if filename == "go.mod" else _REQUIREMENT).findall(text))
    import tomllib  # Slow to import, and not needed for tasks.

    try:
        return dict(_declared(json.loads(text) if filename == "package.json" else tomllib.loads(text)))
    except (ValueError, RecursionError):
        raise ValueError(f"{filename} does not parse") from None


def _fields(filename: str, text: str, package_manager: str) -> Iterator[tuple[FieldKind, str, str, str]]:
    """Each with a piece of the file by which its line can be found."""
    lines = [line for line in map(str.strip, text.split("\n")) if line and not line.startswith("#")]
    if filename in _VERSION_FILES:
        yield from ((FieldKind.REQUIREMENT, _VERSION_FILES[filename], line, line) for line in lines[:1])
    elif filename in (".tool-versions", "go.mod"):
        stated = (line for line in lines if filename != "go.mod" or line.startswith(("go ", "toolchain ")))
        yield from ((FieldKind.REQUIREMENT, line.split()[0].replace("toolchain", "go"), line, line) for line in stated)
    elif filename.endswith((".json", ".toml")):
        yield from _structured_fields(filename, text, package_manager)
    elif filename not in DEPENDENCY_FILES:
        yield from _recipes(Runner.MAKE if filename in MAIN_FILES[Runner.MAKE] else Runner.JUST, text)
    for file, opening, commands in _CONVENTIONS:
        if file == filename and any(line.startswith(opening) for line in lines):
            for name, command in commands.items():
                yield (
                    FieldKind.CONVENTION,
                    name,
                    f"the usual way to {name} such a project is `{command}`",
                    f"\n{opening}",
                )
    for name, version in dependencies(filename, text).items() if filename in DEPENDENCY_FILES else ():
        if version := version.strip():
            spaced = f"{name} v{version}" if filename == "go.mod" else f"{name} {version}"
            said = f"{name}{version}" if f"{name}{version}" in text else spaced
            marker = next((one for one in (said, f'"{name}"', f"\n{name} ") if one in text), name)
            yield FieldKind.DEPENDENCY, re.sub(r"^\S+\.\S+?/([^/]+)(?:/v\d+)?$", r"\1", name), said, marker


def _structured_fields(filename: str, text: str, package_manager: str) -> Iterator[tuple[FieldKind, str, str, str]]:
    settings: dict[tuple[str, ...], str] = {}
    for path, value in islice(all_settings(text, filename), _MAX_SETTINGS):
        settings[path] = f"{settings[path]}; {value}" if path in settings else value  # A list of commands.
    settings.pop((), None)
    package_manager = settings.get(("packageManager",), package_manager).partition("@")[0]
    for path, value in settings.items():
        key, name = ".".join(path), path[-1]
        task = path[:-1] if name in ("cmd", "shell") else path
        marker = f'"{name}":' if filename == "package.json" else f"\n{name} ="
        if key in _REQUIREMENT_KEYS or path[:-1] in (("engines",), ("volta",)):
            yield FieldKind.REQUIREMENT, _REQUIREMENT_KEYS.get(key, name), f'{key} = "{value}"', marker
        elif key == "packageManager":
            yield FieldKind.PACKAGE_MANAGER, package_manager, f'{key} = "{value.partition("+")[0]}"', marker
        elif key in _VERSION_KEYS:
            yield FieldKind.VERSION, name, f'{key} = "{value}"', marker
        elif runner := _TASK_TABLES.get(".".join(task[:-1])):
            yield FieldKind.TASK, task[-1], f"`{runner} {task[-1]}` runs `{value}`", f"\n{task[-1]} ="
        elif path[:-1] == ("scripts",) and filename == "package.json":
            # `bun test` is Bun's own runner.
            short = f" or `{package_manager} test`" if name == "test" and package_manager != "bun" else ""
            yield FieldKind.TASK, name, f"`{package_manager} run {name}`{short} runs `{value}`", marker


def _recipes(runner: Runner, text: str) -> Iterator[tuple[FieldKind, str, str, str]]:
    names = read_manifest(runner, text)[0].names
    for found in _RECIPE.finditer(text):
        name = found["name"]
        if name in names:
            command = f"{'make' if runner is Runner.MAKE else 'just'} {name}"
            yield (
                FieldKind.TASK,
                name,
                f"`{command}`\n{clipped(mask(found[0].strip()), _LONGEST_RECIPE)}",
                f"\n{found['rule']}",
            )


def _declared(node: object, *, is_listing: bool = False) -> Iterator[tuple[str, str]]:
    """From every table or list under a key such as `dependencies`, `devDependencies` or `dependency-groups`."""
    if isinstance(node, list) and is_listing:
        yield from _REQUIREMENT.findall("\n".join(item for item in node if isinstance(item, str)))
    for key, value in node.items() if isinstance(node, dict) else ():
        if is_listing and not isinstance(value, list):
            yield key, str(value.get("version", "") if isinstance(value, dict) else value)
        else:
            yield from _declared(value, is_listing=is_listing or "dependenc" in key.lower())


def _package(text: str) -> Manifest:
    try:
        package = json.loads(text or "{}")
    except (ValueError, RecursionError):
        return Manifest(is_open=True)

    def table(key: str) -> dict[str, object]:
        found = package.get(key) if isinstance(package, dict) else None
        return found if isinstance(found, dict) else {}

    packages = " ".join([*table("dependencies"), *table("devDependencies"), *table("bin")])
    commands = (command for script in table("scripts").values() for command in str(script).split("&&"))
    programs = {*_WORD.findall(packages), *packages.replace("-cli", " ").split()}
    programs.update(word for command in commands for word in command.split()[:1])
    name = package.get("name", "") if isinstance(package, dict) else ""
    return Manifest(frozenset(table("scripts")), programs=frozenset(programs), package=str(name))


def _makefile(text: str) -> Manifest:
    targets = {target for rule in _MAKE_RULE.findall(text) for target in rule.split()}
    patterns = tuple((target.partition("%")[0], target.rpartition("%")[2]) for target in targets if "%" in target)
    # A computed name such as `build-$(1)` is a pattern too. One that is all variable is spelt out somewhere.
    computed = [target.partition("$")[0] for target in targets if "$" in target]
    if "" in computed:
        targets.update(word for line in text.split("\n") if "=" in line for word in _WORD.findall(line))
    patterns += tuple((head, "") for head in computed if head)
    return Manifest(frozenset(targets), patterns, is_open=".DEFAULT" in targets)
