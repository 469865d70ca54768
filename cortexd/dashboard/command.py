"""`cortexd dashboard`"""

import os
import sys
import threading
from argparse import ArgumentParser, Namespace

from cortexd import places
from cortexd.cli.arguments import config_path, hermes_home, socket_path
from cortexd.cli.output import Style, say, say_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: Namespace) -> int:
    from cortexd.dashboard.server import serve
    from cortexd.dashboard.source import DataSource

    def announce(address: str, single_use_address: str) -> None:
        if args.json:
            say_json({"url": address})
        else:
            say(Style.BOLD("The dashboard is at "), address)
            say("Whoever has that address on this machine can read it. Ctrl-C stops it.", to=sys.stderr)
        sys.stdout.flush()
        if not args.no_browser:
            _open_browser(single_use_address)

    socket = None if args.config else socket_path(args)  # The daemon would answer under its own config.
    serve(DataSource(socket, config_path(args), places.state_directory(), hermes_home(args)), announce)
    return 0


def _open_browser(address: str) -> None:
    """Skipped without a display, where Python would choose a text browser that takes over the terminal."""
    import webbrowser

    if sys.platform == "darwin" or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY"))):
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
