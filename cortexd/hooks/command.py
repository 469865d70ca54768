"""`cortexd hook`: an agent's JSON in, and its JSON out.

Exit code 2 would stop the user's message, so whatever happens, this exits 0, and soon. See `cli.main`.
"""

import json
import os
import signal
import sys
import time
from argparse import ArgumentParser, Namespace

from cortexd.cli.arguments import socket_path
from cortexd.client import Client
from cortexd.hosts.agents import Agent, home_of

DEADLINE_SECONDS = 4
_MAX_INPUT_BYTES = 64 * 2**20
_MAX_CHARS = 20_000
_CONTENTS = ("content", "old_string", "new_string", "description", "prompt")
"""A tool's arguments that name much which the call does not use."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--agent", choices=("claude-code", "codex"), help="default: the one whose input this is")


def run(args: Namespace) -> int:
    signal.signal(signal.SIGALRM, lambda *_: os._exit(0))  # Standard input may never end.
    signal.alarm(DEADLINE_SECONDS)
    given = json.loads(sys.stdin.buffer.read(_MAX_INPUT_BYTES))
    is_codex = "turn_id" in given or "/rollout-" in str(given.get("transcript_path"))
    agent = Agent(args.agent or (Agent.CODEX if is_codex else Agent.CLAUDE_CODE))
    tool_input = given.get("tool_input") if isinstance(given.get("tool_input"), dict) else {}
    request = {
        "agent": agent,
        "agent_home": home_of(agent),
        "event": given["hook_event_name"],
        # A subagent has its parent's id, and none of its history.
        "session": f"{given['session_id']}{given.get('agent_id') or ''}",
        "cwd": given["cwd"],
        "search_path": os.environ.get("PATH"),
        "is_resumed": given.get("source") == "resume",
        "prompt": str(given.get("prompt") or "")[:_MAX_CHARS],
        "arguments": {
            name: value[:_MAX_CHARS]
            for name, value in tool_input.items()
            if isinstance(value, str) and name not in _CONTENTS
        },
        "deadline": time.time() + DEADLINE_SECONDS - 1,
    }
    reply = Client(socket_path(args)).ask("/v1/hook", request, timeout=DEADLINE_SECONDS - 0.5)
    output: dict[str, object] = {"systemMessage": str(reply["message"])} if reply["message"] else {}
    if reply["context"]:
        output["hookSpecificOutput"] = {"hookEventName": request["event"], "additionalContext": str(reply["context"])}
    if output:
        print(json.dumps(output))
    return 0
