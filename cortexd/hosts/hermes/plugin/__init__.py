"""The Hermes plugin. It runs in Hermes's interpreter, so it uses the standard library alone.

This folder is whole by itself: `cortexd install` and `hermes plugins install` both copy it as it is. Hence the relative
imports, and hence `client.py` and `places.py` are here, with links to them at the top of cortexd.
"""

from functools import partial
from pathlib import Path
from typing import Any


def register(ctx: Any) -> None:
    # The daemon imports this package too, for the formats of its records, and needs none of these.
    from . import tool
    from .commands import Commands
    from .hooks import Hooks
    from .link import DaemonLink, socket_path
    from .sessions import Sessions

    link, sessions = DaemonLink(socket_path()), Sessions()
    hooks, commands = Hooks(link, ctx, sessions), Commands(link, ctx, sessions)
    ctx.register_hook("pre_gateway_dispatch", hooks.note_gateway)
    ctx.register_hook("pre_llm_call", hooks.begin_turn)
    ctx.register_hook("post_api_request", hooks.after_call)
    ctx.register_hook("post_tool_call", hooks.after_tool)
    ctx.register_hook("transform_llm_output", hooks.before_reply)
    ctx.register_hook("post_llm_call", hooks.after_reply)
    ctx.register_hook("on_session_end", hooks.end_turn)
    # Not `llm_request`, whose results do not chain: another plugin's would replace ours.
    ctx.register_middleware("llm_execution", hooks.send_request)
    ctx.register_tool(tool.NAME, "cortexd", tool.SCHEMA, partial(tool.run, link, sessions), emoji="🧭")
    ctx.register_command("cortex", commands.cortex, "cortexd's view", "[status|context|memory|usage]")
    ctx.register_command("reasoning-router", commands.router, "How hard the model thinks", "[status|…]")
    ctx.register_skill("knowledge", Path(__file__).with_name("knowledge-skill.md"), "Write wiki pages and skills")
