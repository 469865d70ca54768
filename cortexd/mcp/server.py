"""The tools on the official SDK, over standard input and output."""

import asyncio
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from cortexd import __version__
from cortexd.client import Json
from cortexd.errors import BadInputError, CortexdError
from cortexd.hosts.agents import Agent
from cortexd.mcp.tools import TOOLS


def serve(ask: Callable[..., Json], agent: Agent, agent_home: Path) -> None:
    # With a session, the daemon answers as it does an agent. No chat has this one.
    session_id = f"mcp-{os.urandom(12).hex()}"
    fixed = {"session_id": session_id, "agent": agent, "agent_home": agent_home, "search_path": os.environ.get("PATH")}

    async def list_tools(*_: Any) -> types.ListToolsResult:
        hints = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
        tools = [
            types.Tool(name=name, description=tool.description, input_schema=tool.schema, annotations=hints)
            for name, tool in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(_: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            reply = await asyncio.to_thread(_call, ask, fixed, call.name, call.arguments or {})
        except CortexdError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        return types.CallToolResult(content=[types.TextContent(text=json.dumps(reply, ensure_ascii=False))])

    async def run() -> None:
        server: Server[Any] = Server("cortexd", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool)
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    asyncio.run(run())


def _call(ask: Callable[..., Json], fixed: Json, name: str, arguments: Json) -> Json:
    if (tool := TOOLS.get(name)) is None:
        raise BadInputError(f"there is no such tool; they are {', '.join(TOOLS)}")
    if not arguments.keys() <= {*tool.fields, "cwd"}:
        raise BadInputError(f"{name} takes only {' and '.join((*tool.fields, 'cwd'))}")
    fields = arguments | fixed | {"cwd": arguments.get("cwd") or Path.cwd()}
    if tool.route == "/v1/memory" and fixed["agent"] is Agent.HERMES:  # Its memory is judged where its plugin last was.
        fields = {}
    return tool.shown(ask(tool.route, **{field: value for field, value in fields.items() if tool.takes(field)}))
