"""Every use of Hermes's own names. Nothing of Hermes is edited or patched.

Where Hermes has a public name it is preferred, and what the running Hermes offers is detected, never its version. A
name that has gone raises, the caller's `attempt` catches and reports that, and the one feature stops.
"""

import copy
import inspect
import os
import re
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

Agent = Any

CONTEXT_HEADING = "# Project Context\n\nThe following project context files"
TIMESTAMP_LINE = "Conversation started:"
_HINT_START = re.compile(r"(?=\n\n\[Subdirectory context discovered: )")
_CONTEXT_NAMES = (
    *(".hermes.md", "HERMES.md", "AGENTS.override.md", "AGENTS.md", "agents.md"),
    *("CLAUDE.md", "claude.md", ".cursorrules", ".cursor/rules"),
)
_OWN_MESSAGES = ("[IMPORTANT: ", "[ASYNC DELEGATION ", "[Continuing toward ")
_UNATTENDED = ("cron", "subagent", "curator")
_READ_BY_PROGRAMS = ("api_server", "webhook")
_SILENT_REPLY = re.compile(r"\W*(?:SILENT|NO[ _]REPLY)\W*", re.IGNORECASE)
_TERMINALS = ("cli", "tui")
_FILE_TOOLS = frozenset({"read_file", "search_files", "terminal"})

_dispatched: ContextVar[tuple[Any, Any] | None] = ContextVar("cortexd_dispatched", default=None)


def calling_agent() -> Agent:
    """The agent whose turn called the hook, which hooks are not given.

    From 0.20 Hermes keeps it in a context variable. Before that, hooks ran on its own thread, so it is on the stack.
    """
    if (active := _offered("agent.subagent_lifecycle", "get_active_subagent_parent")) and (agent := active()):
        return agent
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if "agent" in frame.f_code.co_varnames and hasattr(agent := frame.f_locals.get("agent"), "run_conversation"):
            return agent
    raise LookupError("this Hermes gives plugins no way to the agent, as with plugins.isolation: host")


def home() -> Path:
    """Asked each time: one gateway can serve several profiles."""
    return Path(import_module("hermes_constants").get_hermes_home()).absolute()


def chat_value(name: str) -> str | None:
    """KEY, ID, CHAT_ID, THREAD_ID or USER_ID. The key names the chat and survives /new; a terminal has none."""
    return import_module("gateway.session_context").get_session_env(f"HERMES_SESSION_{name}") or None


def note_dispatch(gateway: Any, event: Any) -> None:
    """A command's handler gets only its arguments, but runs in the task that dispatched the message."""
    _dispatched.set((gateway, event))


def commanding_chat(ctx: Any) -> tuple[str | None, str | None]:
    """The key and the session id of the chat that typed a command, as far as they are known."""
    if dispatched := _dispatched.get():
        gateway, event = dispatched
        key = gateway._session_key_for_source(gateway._normalize_source_for_session_key(event.source))
        return key, gateway.session_store.peek_session_id(key)
    if terminal := _terminal(ctx):
        return None, terminal.session_id
    # Without a key, the id could be that of whichever session this process last ran.
    return (key, chat_value("ID")) if (key := chat_value("KEY")) else (None, None)


def is_side_task() -> bool:
    """The background review and its kin, which run under the user's own session id and platform."""
    origin = _offered("hermes_cli.plugin_session", "fork_origin")
    return bool((origin or import_module("tools.skill_provenance").is_background_review)())


def is_read_by_a_person(platform: str, reply: str) -> bool:
    return platform not in (*_UNATTENDED, *_READ_BY_PROGRAMS) and not _SILENT_REPLY.fullmatch(reply[:100])


def is_attended(agent: Agent) -> bool:
    return agent.platform not in _UNATTENDED


def is_own_message(text: str) -> bool:
    """A skill's slash command, expanded, or Hermes reporting to itself."""
    return text.startswith(_OWN_MESSAGES)


def notes_so_far(history: list[dict[str, Any]]) -> str | None:
    """The user's messages as the model got them. None if this one has a picture: Hermes drops a note on those."""
    messages = [message for message in history if message.get("role") == "user"]
    if messages and not isinstance(messages[-1].get("content"), str):
        return None
    return "\n".join(message.get("api_content") or "" for message in messages)


def parent_session_id(agent: Agent) -> str | None:
    stored = agent._session_db and agent._session_db.get_session(agent.session_id)
    return stored.get("parent_session_id") if stored else None


def loaded_memories(agent: Agent) -> list[str]:
    """The memory files in its prompt. A cron job and a subagent have none."""
    switches = {"MEMORY.md": agent._memory_enabled, "USER.md": agent._user_profile_enabled}
    return [file for file, is_on in switches.items() if is_on and agent._memory_store is not None]


def memory_blocks(agent: Agent) -> tuple[str, ...]:
    """MEMORY.md and USER.md as the session's prompt has them."""
    store = agent._memory_store
    return tuple(filter(None, map(store.format_for_system_prompt, ("memory", "user")))) if store else ()


def working_directory(agent: Agent | None = None) -> Path:
    if agent and _has_strayed(agent):
        return Path.home().resolve()
    return Path(import_module("agent.runtime_cwd").resolve_context_cwd() or Path.cwd()).resolve()


def shell_directory(task_id: str) -> str | None:
    """Where the session's last command left its shell. With None, the daemon follows `cd` instead."""
    recorded = _offered("tools.terminal_tool", "get_session_cwd")
    key = _offered("tools.approval", "get_current_session_key")
    directory = recorded and key and recorded(key(default="") or task_id)
    return directory if isinstance(directory, str) and directory.startswith("/") else None


def install_tree() -> Path:
    return Path(import_module("hermes_constants").__file__ or "").parent


def world() -> dict[str, Any]:
    """Where the agent's commands run. In a container or on another host, this machine proves nothing."""
    setting = _offered("tools.terminal_scope", "terminal_env") or os.environ.get  # One gateway serves many profiles.
    return {"search_path": os.environ.get("PATH"), "sandboxed": setting("TERMINAL_ENV", "local") != "local"}


def can_read_this_machine(agent: Agent) -> bool:
    return not world()["sandboxed"] and not _FILE_TOOLS.isdisjoint(agent.valid_tool_names)


def takes_hints(agent: Agent) -> bool:
    """Newer Hermes gives none to a session that loads no context files."""
    return bool(getattr(agent._subdirectory_hints, "enabled", True))


def loads_soul(agent: Agent) -> bool:
    return bool(agent.load_soul_identity or not agent.skip_context_files)


def loads_project_context(agent: Agent) -> bool:
    return not agent.skip_context_files and not _has_strayed(agent)


def size_limit(agent: Agent) -> int:
    return int(import_module("agent.prompt_builder")._get_context_file_max_chars(_context_length(agent)))


def hint_size_limit() -> int:
    return int(_offered("agent.subdirectory_hints", "_MAX_HINT_CHARS") or 0)


def system_prompt(agent: Agent) -> str:
    return str(agent._cached_system_prompt or "")


def own_soul_and_context(agent: Agent) -> tuple[str, str]:
    """What Hermes would put in a prompt built now."""
    builder, length = import_module("agent.prompt_builder"), _context_length(agent)
    soul = builder.load_soul_md(length) or builder.DEFAULT_AGENT_IDENTITY
    context = builder.build_context_files_prompt(
        cwd=import_module("agent.runtime_cwd").resolve_context_cwd(),
        skip_soul=True,
        context_length=length,
        allow_install_tree_fallback=agent.platform in _TERMINALS,
    )
    builder.drain_truncation_warnings()  # Or the chat would be told of each cut a second time.
    return soul.strip(), context.strip()


def own_hints(agent: Agent, tool: str, args: dict[str, Any]) -> list[str]:
    """The exact texts that Hermes is about to append to this tool's result, worked out on a copy of its tracker.

    They have no end marker, and a message that the user sends in mid-turn follows them, so cutting by position
    would lose it.
    """
    hints = copy.deepcopy(agent._subdirectory_hints).check_tool_call(tool, args) or ""
    return [hint for hint in _HINT_START.split(hints) if hint]


def hinted_path(hint: str, cwd: Path) -> Path:
    """The file that one of `own_hints` came from."""
    label = hint.partition("]\n")[0].partition(": ")[2]
    return cwd / Path(label).expanduser() if label.startswith("~/") else cwd / label


def context_paths(context: str, cwd: Path) -> list[Path]:
    """The files that Hermes's own context came from. Its headings can be forged, so only known names count."""
    root = next((up for up in (cwd, *cwd.parents) if (up / ".git").exists()), cwd)
    folders = [up for up in (cwd, *cwd.parents) if up.is_relative_to(root)]
    return [up / name for up in folders for name in _CONTEXT_NAMES if name in context and (up / name).exists()]


def effort_set_in_gateway(gateway: Any) -> dict[str, Any] | None:
    """The plugin never sets a session's override, so any is the user's."""
    if not (key := chat_value("KEY")):
        return None
    if peek := getattr(gateway, "_peek_session_state", None):
        override = (state := peek(key)) and state.conversation.reasoning_override
    else:
        override = gateway._session_reasoning_overrides.get(key)
    return dict(override or {}) or None


def is_local_session() -> bool:
    """A terminal's or the desktop's session that newer Hermes runs inside the gateway, under a policy of its own."""
    source = _offered("hermes_cli.plugin_session", "session_source")
    return bool(source and source())


def effort_unlike_config(agent: Agent) -> dict[str, Any] | None:
    """Wherever a session keeps its `/reasoning` or `--reasoning`, the agent then has what the config would not give."""
    return agent.reasoning_config if agent.reasoning_config != _configured_effort(agent.model) else None


def terminal_effort(ctx: Any) -> tuple[Any, Any]:
    """The interactive terminal's setting, and the one that its config gives. /reasoning replaces the first."""
    terminal = _terminal(ctx)
    if terminal is None:
        return None, None
    return terminal.reasoning_config, _configured_effort(terminal.model)


def tell_person(agent: Agent, line: str, key: str) -> None:
    if agent.status_callback and agent.platform not in _TERMINALS:
        agent.status_callback(key, line)  # Telegram would edit an earlier status of the same key, far up the chat.
    else:
        agent._emit_status(line)


@cache
def _offered(module: str, name: str) -> Any:
    """None where this Hermes lacks it."""
    try:
        return getattr(import_module(module), name, None)
    except ImportError:
        return None


def _terminal(ctx: Any) -> Any:
    return getattr(getattr(ctx, "_manager", None), "_cli_ref", None)


def _configured_effort(model: str) -> Any:
    config = import_module("hermes_cli.config").load_config()
    return import_module("hermes_constants").resolve_reasoning_config(config, model)


def _has_strayed(agent: Agent) -> bool:
    """A gateway that merely started inside Hermes's own source tree is not working on it."""
    is_unset = agent.platform not in _TERMINALS and import_module("agent.runtime_cwd").resolve_context_cwd() is None
    return is_unset and Path.cwd().resolve().is_relative_to(install_tree().resolve())


def _context_length(agent: Agent) -> int | None:
    length = getattr(getattr(agent, "context_compressor", None), "context_length", None)
    return length if isinstance(length, int) and length > 0 else None
