"""Every use of a name that Hermes does not offer to plugins. Nothing of Hermes is edited or patched.

A name that has gone raises, the caller's `attempt` catches that, and the one feature stops. `cortexd doctor` looks
for each of `NEEDS` in the installed Hermes.
"""

import copy
import inspect
import os
import re
import threading
from importlib import import_module
from pathlib import Path
from typing import Any

Agent = Any

# What the plugin would lose, and for each module the names that its source must hold.
NEEDS = {
    "project context": {
        "agent.prompt_builder": (
            "build_context_files_prompt",
            "allow_install_tree_fallback",
            "load_soul_md",
            "DEFAULT_AGENT_IDENTITY",
            "_get_context_file_max_chars",
            "drain_truncation_warnings",
        ),
        "agent.runtime_cwd": ("resolve_context_cwd", "_is_install_tree"),
        "agent.agent_init": ("skip_context_files", "load_soul_identity", "_cached_system_prompt"),
        "hermes_cli.middleware": ("llm_execution",),
    },
    "hints": {
        "agent.agent_init": ("_subdirectory_hints", "_session_db"),
        "agent.subdirectory_hints": ("check_tool_call",),
    },
    "routing": {
        "agent.agent_init": ("reasoning_config",),
        "gateway.run": ("_session_reasoning_overrides",),
        "gateway.session_context": ("get_session_env",),
        "hermes_cli.plugins": ("_cli_ref", "pre_gateway_dispatch"),
        "hermes_constants": ("resolve_reasoning_config",),
        "run_agent": ("bg-review",),
    },
    "notices and memory notes": {
        "agent.agent_init": ("status_callback", "_memory_store"),
        "agent.turn_context": ("api_content",),
        "run_agent": ("_emit_status",),
    },
}

CONTEXT_HEADING = "# Project Context\n\nThe following project context files"
TIMESTAMP_LINE = "Conversation started:"
_HINT_START = re.compile(r"(?=\n\n\[Subdirectory context discovered: )")
_OWN_MESSAGES = ("[IMPORTANT: ", "[ASYNC DELEGATION ", "[Continuing toward ")
_UNATTENDED = ("cron", "subagent", "curator")
_TERMINALS = ("cli", "tui")


def calling_agent() -> Agent:
    """The agent whose turn called the hook.

    Hooks are not given it, and no registry has it on every surface (`hermes -q`, cron, a session resumed at
    start-up). They are called on its own thread, though, so it is always on the stack.
    """
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if "agent" in frame.f_code.co_varnames and hasattr(agent := frame.f_locals.get("agent"), "run_conversation"):
            return agent
    raise LookupError("no agent is on the stack")


def home() -> Path:
    """Asked each time: one gateway can serve several profiles."""
    return Path(import_module("hermes_constants").get_hermes_home()).absolute()


def chat_value(name: str) -> str | None:
    """KEY, CHAT_ID, THREAD_ID or USER_ID. The key names the chat and survives /new; a terminal has none."""
    return import_module("gateway.session_context").get_session_env(f"HERMES_SESSION_{name}") or None


def is_background_review() -> bool:
    """It runs under the user's own session id and platform."""
    return threading.current_thread().name == "bg-review"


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


def has_memory(agent: Agent) -> bool:
    return agent._memory_store is not None


def working_directory() -> Path:
    return Path(import_module("agent.runtime_cwd").resolve_context_cwd() or Path.cwd()).resolve()


def world() -> dict[str, Any]:
    """Where the agent's commands run. In a container or on another host, this machine proves nothing."""
    return {"search_path": os.environ.get("PATH"), "sandboxed": os.environ.get("TERMINAL_ENV", "local") != "local"}


def loads_soul(agent: Agent) -> bool:
    return bool(agent.load_soul_identity or not agent.skip_context_files)


def loads_project_context(agent: Agent) -> bool:
    """A gateway that merely started inside Hermes's own source tree is not working on it."""
    cwd = import_module("agent.runtime_cwd")
    strayed = (
        agent.platform not in _TERMINALS and cwd.resolve_context_cwd() is None and cwd._is_install_tree(Path.cwd())
    )
    return not agent.skip_context_files and not strayed


def size_limit(agent: Agent | None) -> int:
    return int(import_module("agent.prompt_builder")._get_context_file_max_chars(_context_length(agent)))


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


def effort_set_in_gateway(gateway: Any) -> dict[str, Any] | None:
    """The plugin never writes to this table, so any entry is the user's."""
    return dict(gateway._session_reasoning_overrides.get(chat_value("KEY")) or {}) or None


def terminal_effort(ctx: Any) -> tuple[Any, Any]:
    """The interactive terminal's setting, and the one that its config gives. /reasoning replaces the first."""
    terminal = ctx._manager._cli_ref
    if terminal is None:
        return None, None
    config = import_module("hermes_cli.config").load_config()
    return terminal.reasoning_config, import_module("hermes_constants").resolve_reasoning_config(config, terminal.model)


def tell_person(agent: Agent, line: str, key: str) -> None:
    if agent.status_callback and agent.platform not in _TERMINALS:
        agent.status_callback(key, line)  # Telegram would edit an earlier status of the same key, far up the chat.
    else:
        agent._emit_status(line)


def _context_length(agent: Agent | None) -> int | None:
    length = getattr(getattr(agent, "context_compressor", None), "context_length", None)
    return length if isinstance(length, int) and length > 0 else None
