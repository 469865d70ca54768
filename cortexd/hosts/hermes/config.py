"""The few facts that cortexd takes from Hermes's own `config.yaml` and `.env`. A broken file means the defaults."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from cortexd.core.freshness import Disk
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.home import CONFIG_NAME, ENV_NAME
from cortexd.hosts.hermes.memory_format import DEFAULT_LIMITS, MemoryFile
from cortexd.text.config_values import values_of

_MAX_CHARS = 500_000
_APPROVAL_ON = ("true", "on", "yes", "1", "approve", "enabled")
OFF = ("false", "no", "off")
_SWITCHES = {MemoryFile.MEMORY: "memory_enabled", MemoryFile.USER: "user_profile_enabled"}
_LIMIT_KEYS = {MemoryFile.MEMORY: "memory_char_limit", MemoryFile.USER: "user_char_limit"}


@dataclass(frozen=True, slots=True)
class HermesConfig:
    sandboxed: bool
    """The agent's terminal is a container or another host."""
    memory_limits: Mapping[MemoryFile, int]
    memories: tuple[MemoryFile, ...]
    """The files that Hermes loads."""


def read_hermes_config(home: Path) -> HermesConfig:
    disk = Disk()
    config = _parsed(_text(home / CONFIG_NAME, disk))
    # As in Hermes, the config wins over the environment file.
    backend = _at(config, "terminal", "backend") or _at(config, "terminal", "env_type")
    backend = backend or hermes_variable(home, "TERMINAL_ENV", disk) or "local"
    limits = {file: _at(config, "memory", key) or "" for file, key in _LIMIT_KEYS.items()}
    return HermesConfig(
        sandboxed=backend.strip().lower() != "local",
        memory_limits={file: _number(limit) or DEFAULT_LIMITS[file] for file, limit in limits.items()},
        memories=tuple(
            file for file, key in _SWITCHES.items() if (_at(config, "memory", key) or "").lower() not in OFF
        ),
    )


def disabled_skills(home: Path) -> list[str]:
    return hermes_list(home, "skills", "disabled")


def skill_writes_need_approval(home: Path) -> bool:
    return (hermes_setting(home, "skills", "write_approval") or "").lower() in _APPROVAL_ON


def configured_wiki(home: Path, disk: Disk | None = None) -> str | None:
    """The path that Hermes's own wiki skill is set to use."""
    return hermes_setting(home, "skills", "config", "wiki", "path", disk=disk)


def hermes_setting(home: Path, *keys: str, disk: Disk | None = None) -> str | None:
    """One scalar of `config.yaml` as it is written, such as that of `"terminal", "cwd"`."""
    return _at(_parsed(_text(home / CONFIG_NAME, disk or Disk())), *keys)


def hermes_list(home: Path, *keys: str, disk: Disk | None = None) -> list[str]:
    """A list of scalars in `config.yaml`. A lone scalar is a list of one."""
    node = _node(_parsed(_text(home / CONFIG_NAME, disk or Disk())), *keys)
    return [text for item in (node if isinstance(node, list) else [node]) if (text := _at(item))]


def hermes_variable(home: Path, name: str, disk: Disk | None = None) -> str | None:
    """One variable of the home's `.env`."""
    return next(iter(values_of(name, _text(home / ENV_NAME, disk or Disk()), ENV_NAME)), None)


def _text(path: Path, disk: Disk) -> str:
    try:
        return disk.read(path).text[:_MAX_CHARS]
    except UnreadableError:
        return ""


@lru_cache(maxsize=8)
def _parsed(text: str) -> object:
    if not text:
        return None
    import yaml  # Slow to import, and not needed without Hermes.

    try:
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None


def _node(node: object, *keys: str) -> object:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _at(node: object, *keys: str) -> str | None:
    node = _node(node, *keys)
    return node if isinstance(node, str) and node not in ("", "~", "null") else None


def _number(text: str) -> int | None:
    digits = text.replace("_", "")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None
