"""`cortexd serve`"""

import signal
from argparse import ArgumentParser, Namespace

from cortexd import places
from cortexd.cli.arguments import absolute, config_path, hermes_home, socket_path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--log-file", metavar="FILE", type=absolute, help="log JSON lines there, rotated by size")


def run(args: Namespace) -> int:
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # Until the daemon is up. It reads the config on its way.
    from cortexd.daemon.lifecycle import serve

    return serve(socket_path(args), config_path(args), places.state_directory(), hermes_home(args), args.log_file)
