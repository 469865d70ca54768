"""Adding cortexd's hooks and MCP server to an agent's settings, and taking them out. All else in a file is kept."""

import json
import re
import shlex
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cortexd import places
from cortexd.core.files import read_bytes, write_atomically
from cortexd.core.steps import DoctorCheck, Plan, Step, failed, passed, warned
from cortexd.errors import BadInputError, MissingError, UnreadableError
from cortexd.hosts.agents import TITLES, Agent

Table = MutableMapping[str, Any]

SERVER_NAME = "cortexd"
_EVENTS = ("SessionStart", "UserPromptSubmit", "PostToolUse")
_TIMEOUT_SECONDS = 10
_MAX_BYTES = 256 * 2**20
"""Claude Code keeps the state of every project in the file that lists its MCP servers."""
_ANY_CORTEXD_HOOK = re.compile(rb"""\bcortexd(?:'|\\")? hook\b""")
_NO_SDK = "The MCP server needs the `mcp` extra: install cortexd with `[mcp]`, and run this again."


@dataclass(frozen=True, slots=True)
class SettingsFile:
    """JSON, or TOML with its comments."""

    path: Path

    def read(self) -> Table:
        return self._parsed(self._bytes())

    def values(self) -> Table:
        """Empty if it cannot be read. The agent says so itself."""
        try:
            return self.read()
        except BadInputError:
            return {}

    def edit(self, verb: str, change: Callable[[Table], None], *, back_up: bool) -> Iterator[Step]:
        if self._edited(self._bytes(), change) is not None:
            yield Step(verb, self.path, partial(self._save, change, back_up))

    def search(self, pattern: re.Pattern[bytes]) -> bool:
        """In its bytes, so that it need not parse."""
        try:
            return bool(pattern.search(self._bytes()))
        except BadInputError:
            return False

    def _save(self, change: Callable[[Table], None], back_up: bool) -> None:
        """It is read again, since a running agent writes to it."""
        before, backup = self._bytes(), self.path.with_name(f"{self.path.name}.before-cortexd")
        if (after := self._edited(before, change)) is not None:
            if before and (back_up or not backup.exists()):
                write_atomically(backup, before)
            write_atomically(self.path, after)

    def _edited(self, before: bytes, change: Callable[[Table], None]) -> bytes | None:
        settings = self._parsed(before)
        original = deepcopy(settings)
        try:
            change(settings)
        except (AttributeError, TypeError):
            raise BadInputError(f"{self.path}: its hooks or servers have an unknown shape, so it was left") from None
        if settings == original:
            return None
        if self.path.suffix == ".toml":
            text = self._as_toml(settings)
        else:
            indent = found[1].decode() if (found := re.search(rb'\n([ \t]+)"', before)) else "  "
            text = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
        line_end = "\r\n" if b"\r\n" in before else "\n"
        return re.sub(r"\r?\n", line_end, text).encode(errors="backslashreplace")

    def _as_toml(self, settings: Table) -> str:
        """It is read back, since a misplaced header would take the keys below it into its table."""
        import tomlkit

        assert isinstance(settings, tomlkit.TOMLDocument)
        text = tomlkit.dumps(settings)
        if tomlkit.parse(text).unwrap() != settings.unwrap():
            raise BadInputError(f"{self.path}: its other settings would not stay as they are, so it was left")
        return text

    def _parsed(self, data: bytes) -> Table:
        try:
            text = data.decode("utf-8-sig")
            if self.path.suffix == ".toml":
                import tomlkit

                return tomlkit.parse(text)
            if isinstance(settings := json.loads(text if text.strip() else "{}"), dict):
                return settings
            line, cause = 1, "it is not a JSON object"
        except UnicodeDecodeError as error:
            line, cause = data.count(b"\n", 0, error.start) + 1, "it is not UTF-8"
        except (ValueError, RecursionError) as error:
            line, cause = getattr(error, "lineno", None) or getattr(error, "line", 1), getattr(error, "msg", str(error))
        raise BadInputError(f"{self.path}:{line}: {cause}\nNothing was changed. Mend it, and run this again.")

    def _bytes(self) -> bytes:
        try:
            return read_bytes(self.path, _MAX_BYTES)
        except MissingError:
            return b""
        except UnreadableError as error:
            raise BadInputError(f"{self.path}: {error}") from error


@dataclass(frozen=True, slots=True)
class HookSettings:
    agent: Agent
    hooks: SettingsFile
    servers: SettingsFile
    servers_key: str

    def is_installed(self) -> bool:
        return self.hooks.search(_ANY_CORTEXD_HOOK)

    def plan_install(self, plan: Plan, program: Sequence[str], socket: Path) -> bool:
        """Returns whether the hooks change."""
        hooks, server = self._missing(program, socket)
        plan.steps += [*hooks, *server]
        if not find_spec("mcp") and _NO_SDK not in plan.left_to_do:
            plan.left_to_do.append(_NO_SDK)
        if hooks or server:
            plan.left_to_do.append(f"Start a new session of {TITLES[self.agent]}.")
        return bool(hooks)

    def plan_removal(self, plan: Plan) -> None:
        """A file that does not mention cortexd need not parse."""
        for file, verb, change in (
            (self.hooks, "remove the hooks from", _remove_hooks),
            (self.servers, "remove the MCP server from", partial(_remove_server, self.servers_key)),
        ):
            if file.path.is_file() and SERVER_NAME.encode() in read_bytes(file.path, _MAX_BYTES):
                plan.steps += file.edit(verb, change, back_up=False)

    def checks(self, program: Sequence[str], socket: Path) -> Iterator[DoctorCheck]:
        name, install = self.agent.value, f"Run `cortexd install --agent {self.agent}`."
        try:
            hooks, server = self._missing(program, socket)
        except BadInputError as error:
            if not any(self.quick_checks()):  # Or the agent's own checks would say it again.
                yield failed(name, str(error).partition("\n")[0], "Mend it.")
            return
        if hooks:
            yield failed(name, f"{self.hooks.path} lacks cortexd's hooks, or has another install's", install)
        else:
            yield passed(name, f"the hooks are in {self.hooks.path}")
        if server or not find_spec("mcp"):
            yield warned(name, "the MCP server is not set up", install if server else _NO_SDK)

    def quick_checks(self) -> Iterator[DoctorCheck]:
        """The hooks name cortexd by its path, which a new Python or another installer changes."""
        try:
            settings = self.hooks.read()
        except BadInputError as error:
            yield failed(self.agent, str(error).partition("\n")[0], "Mend it. Until then, no hook in it runs.")
            return
        with suppress(AttributeError, TypeError, ValueError):  # `checks` reports settings of an unknown shape.
            groups = (group for groups in settings.get("hooks", {}).values() for group in groups)
            commands = (one["command"] for group in groups for one in group.get("hooks", ()) if _is_ours(one))
            for program in {shlex.split(command)[0] for command in commands}:
                if Path(program).is_absolute() and not Path(program).exists():
                    fix = f"Run `cortexd install --agent {self.agent}`."
                    yield failed(self.agent, f"its hooks run {program}, which is gone", fix)

    def _missing(self, program: Sequence[str], socket: Path) -> tuple[list[Step], list[Step]]:
        # An agent may not pass its environment on, so the socket is always named.
        options = ["--agent", self.agent.value, "--socket", str(socket)]
        hook = {"type": "command", "command": shlex.join([*program, "hook", *options]), "timeout": _TIMEOUT_SECONDS}
        state = {"CORTEXD_STATE_DIR": str(places.state_directory())}
        server = {"command": program[0], "args": [*program[1:], "mcp", *options], "env": state}
        add_server = partial(_add_server, self.servers_key, server)
        # A backup is of the file as it was without cortexd, so an upgrade leaves it.
        has_server = SERVER_NAME in str(self.servers.values().get(self.servers_key))
        hooks = self.hooks.edit("add the hooks to", partial(_add_hooks, hook), back_up=not self.is_installed())
        servers = self.servers.edit("add the MCP server to", add_server, back_up=not has_server)
        return list(hooks), list(servers) if find_spec("mcp") else []


def _add_hooks(hook: Table, settings: Table) -> None:
    """Ours go last, and stay where they are. Codex knows an approved hook by its position."""
    events = settings.setdefault("hooks", {})
    for event in _EVENTS:
        groups = events.setdefault(event, [])
        if holders := _holding_ours(groups):
            for group in holders:
                group["hooks"] = [hook if _is_ours(one) else one for one in group["hooks"]]
        else:
            groups.append({"hooks": [hook]})


def _remove_hooks(settings: Table) -> None:
    """A group, an event or the whole table goes too, if it held nothing else."""
    events = settings.get("hooks", {})
    for event in list(events):
        groups = events[event]
        holders = _holding_ours(groups)
        for group in holders:
            group["hooks"] = [one for one in group["hooks"] if not _is_ours(one)]
            groups[:] = [one for one in groups if one is not group or group["hooks"]]
        if holders and not groups:
            del events[event]
            if not events:
                del settings["hooks"]


def _holding_ours(groups: list[Table]) -> list[Table]:
    return [group for group in groups if any(map(_is_ours, group.get("hooks", ())))]


def _is_ours(hook: Table) -> bool:
    """Only a command that runs `cortexd hook` and nothing else. The user's own may call it among other things."""
    try:
        words = shlex.split(str(hook.get("command", "")))
        program, options = words[: words.index("hook")], words[words.index("hook") + 1 :]
    except ValueError:
        return False
    is_cortexd = program[-2:] == ["-m", "cortexd"] or (len(program) == 1 and Path(program[0]).name == "cortexd")
    return is_cortexd and {"--agent", "--socket"}.issuperset(options[::2])


def _add_server(key: str, server: Table, settings: Table) -> None:
    servers = settings.setdefault(key, {})
    if SERVER_NAME not in servers:
        servers[SERVER_NAME] = _inline_table(server) if _has_dotted_keys(settings, key) else server
    for name, value in server.items():  # What the user has added to it stays.
        if servers[SERVER_NAME].get(name) != value and name != "env":
            servers[SERVER_NAME][name] = value


def _remove_server(key: str, settings: Table) -> None:
    if settings.get(key, {}).pop(SERVER_NAME, None) is not None and not settings.get(key):
        settings.pop(key, None)


def _has_dotted_keys(settings: Table, table: str) -> bool:
    """As in TOML's `table.name = 1`. tomlkit would put a new header among them, above keys that are not the table's."""
    return any(key and key.key == table and key.is_dotted() for key, _ in getattr(settings, "body", ()))


def _inline_table(values: Table) -> Table:
    import tomlkit

    table = tomlkit.inline_table()
    table.update(values)
    return table
