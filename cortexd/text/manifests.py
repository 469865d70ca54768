"""What a project's manifests define: the tasks of package.json, Make and just, and dependencies with their versions."""

import json
import re
from collections.abc import Iterator
from enum import Enum

from msgspec import Struct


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

_MAKE_RULE = re.compile(r"^(?!\t)([^:=#\n]++)::?(?![:=])", re.MULTILINE)
_MAKE_INCLUDE = re.compile(r"^ *+[-s]?include[ \t]++(.+)", re.MULTILINE)
_MAKE_SETTINGS_FILE = re.compile(r"env|\.d\b|DEP", re.IGNORECASE)
# A word that starts a line, unless it is a variable.
_JUST_RECIPE = re.compile(r"^(?:alias +|mod\?? +|@)?([\w-]++)(?! *:=.*[\"'`])", re.MULTILINE)
_JUST_IMPORT = re.compile(r"""^import\??[ \t]++["']([^"'\n]+)""", re.MULTILINE)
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
