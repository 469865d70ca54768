"""Installs, enables and removes the plugin in a Hermes profile."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from cortexd import places
from cortexd.core import steps
from cortexd.core.files import read_bytes, read_text, write_atomically
from cortexd.core.steps import Step
from cortexd.errors import BadInputError, MissingError, UnreadableError
from cortexd.hosts.hermes import plugin_list
from cortexd.hosts.hermes.home import CONFIG_NAME, is_profile, profile_option, profiles_in
from cortexd.hosts.hermes.plugin.link import INSTALL_RECORD

PLUGIN_NAME = "cortexd"
RIVAL_NAME = "reasoning-router"
_PLUGIN = Path(__file__).with_name("plugin")
_MANIFEST = "plugin.yaml"
_FORMER_SUBFOLDER = "plugin"
"""Where release 0.1.0 installed the modules."""


@dataclass(frozen=True, slots=True)
class Profile:
    home: Path

    @property
    def folder(self) -> Path:
        return self.home / "plugins" / PLUGIN_NAME

    @property
    def config(self) -> Path:
        return self.home / CONFIG_NAME

    @property
    def name(self) -> str:
        return self.home.name if is_profile(self.home) else ""

    @property
    def option(self) -> str:
        return profile_option(self.home)

    def has_plugin(self) -> bool:
        return (self.folder / _MANIFEST).exists()

    def installed_at(self) -> datetime:
        return datetime.fromtimestamp((self.folder / _MANIFEST).stat().st_mtime, UTC)

    def plugin_is_current(self, socket: Path | None) -> bool:
        files = _plugin_files(socket or places.socket_path())
        if socket is None or (socket == places.socket_path() and not (self.folder / INSTALL_RECORD).exists()):
            del files[INSTALL_RECORD]  # `hermes plugins install` writes none, so the plugin uses the default.
        return self._holds(files)

    def enables(self, name: str) -> bool:
        text = self._config_text()
        return name in plugin_list.listed(text, "enabled") and name not in plugin_list.listed(text, "disabled")

    def install(self, socket: Path) -> Iterator[Step]:
        files = _plugin_files(socket)
        if not self._holds(files):
            yield Step("write", self.folder, partial(self._write_plugin, files))
        yield from self._edit_config("enable", enabled=True, disabled=False)

    def disable(self) -> Iterator[Step]:
        return self._edit_config("disable", enabled=False)

    def remove_plugin(self) -> Iterator[Step]:
        if self.has_plugin():
            remove = self.folder.unlink if self.folder.is_symlink() else partial(shutil.rmtree, self.folder)
            yield Step("remove", self.folder, remove)

    def _holds(self, files: dict[str, bytes]) -> bool:
        return all(steps.holds(self.folder / name, content) for name, content in files.items())

    def _write_plugin(self, files: dict[str, bytes]) -> None:
        for name, content in files.items():
            write_atomically(self.folder / name, content, new_mode=0o644)
        for module in self.folder.glob("*.py"):
            if module.name not in files:
                module.unlink()
        shutil.rmtree(self.folder / _FORMER_SUBFOLDER, ignore_errors=True)

    def _edit_config(self, verb: str, **lists: bool) -> Iterator[Step]:
        try:
            before = after = self._config_text()
            for key, present in lists.items():
                after = plugin_list.with_name(after, key, PLUGIN_NAME, present)
        except BadInputError as error:
            advice = f"mend it, or run `hermes{self.option} plugins {verb} {PLUGIN_NAME}`"
            raise BadInputError(f"{self.config}: {error}; {advice}") from error
        if after != before:
            yield Step(f"{verb} the plugin in", self.config, partial(self._save_config, before, after))

    def _save_config(self, before: str, after: str) -> None:
        if self._config_text() != before:
            raise BadInputError(f"{self.config} changed just now; run this again")
        if before:
            write_atomically(self.config.with_name("config.yaml.before-cortexd"), before.encode())
        write_atomically(self.config, after.encode())

    def _config_text(self) -> str:
        try:
            return read_bytes(self.config).decode()
        except MissingError:
            return ""
        except UnicodeDecodeError as error:
            raise UnreadableError("it is not UTF-8") from error


def active_profile() -> Profile:
    """The profile that `hermes` uses by default, as set by `hermes profile use`."""
    home = places.hermes_home()
    try:
        chosen = places.profile_home(read_text(home / "active_profile").text.strip() or "default")
    except UnreadableError:
        return Profile(home)
    return Profile(chosen if chosen.is_dir() else home)


def all_profiles() -> list[Profile]:
    root = places.profile_home("default")
    return [Profile(home) for home in (root, *profiles_in(root)) if home.is_dir()]


def _plugin_files(socket: Path) -> dict[str, bytes]:
    copied = sorted(path for path in _PLUGIN.iterdir() if path.suffix in (".py", ".md", ".yaml"))
    record = json.dumps({"socket": str(socket)}).encode()
    return {INSTALL_RECORD: record, **{path.name: path.read_bytes() for path in copied}}
