"""`cortexd mcp`"""

from argparse import ArgumentParser, Namespace
from functools import partial
from importlib.util import find_spec

from cortexd.cli.arguments import add_agent, agent_home, agent_of
from cortexd.cli.asking import ask
from cortexd.errors import UnavailableError


def add_arguments(parser: ArgumentParser) -> None:
    add_agent(parser, "whose memory the tools describe")


def run(args: Namespace) -> int:
    if not find_spec("mcp"):
        raise UnavailableError("the MCP server needs the `mcp` extra; install cortexd with `[mcp]`")
    from cortexd.mcp.server import serve

    serve(partial(ask, args), agent_of(args), agent_home(args))
    return 0
