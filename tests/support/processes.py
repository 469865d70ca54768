"""Python processes that start in milliseconds, as forks of one that has done the importing and compiling.

Each is a real process with its own environment, directory, streams, signals and exit code. It cannot show what an
interpreter does as it starts or what a command imports: a test of that asks for a `fresh` one.
"""

import atexit
import json
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from functools import cache
from pathlib import Path

LANG = "C.UTF-8"

_CORTEXD = """
from pathlib import Path
import cortexd.daemon.lifecycle, cortexd.dashboard.server
from cortexd.cli import COMMANDS, build_parser
from cortexd.engine import Engine

build_parser(COMMANDS)
engine = Engine(Path.home() / "config.yaml", Path.home() / "state", Path.home() / "hermes")
engine.warm_up()
engine.close()
"""
# Little but libraries, because Hermes's own modules read its home and config as they are imported. It finds its tools
# by parsing their source, which is the same each time.
_HERMES = """
import functools, pathlib
import anthropic.resources, httpcore, openai.resources, prompt_toolkit, requests, rich.console, yaml
from tools import registry

registry._module_registers_tools = functools.cache(registry._module_registers_tools)
for module in pathlib.Path(registry.__file__).resolve().parent.glob("*.py"):
    registry._module_registers_tools(module)
"""

_FORK_OPTIONS = {"stdin", "stdout", "stderr", "text", "bufsize"}
_READ_AT_START_UP = ("PYTHON", "LC_", "TZ")
_starting = threading.Lock()


def start(command, *, cwd, env, fresh=False, **options):
    """Like `Popen`, for a `command` of `[python, "-m" or "-c" or "-P", ...]`.

    It is fresh too when it has an option or a variable that takes effect only as a process starts.
    """
    can_fork = (
        options.keys() <= _FORK_OPTIONS
        and env["LANG"] == LANG
        and not any(name.startswith(_READ_AT_START_UP) for name in env)
    )
    return (_Fork if can_fork and not fresh else subprocess.Popen)(command, cwd=cwd, env=env, **options)


class _Fork(subprocess.Popen):
    """Its parent is the server, which reports its end."""

    def _execute_child(self, command, _executable, _preexec, _close, _keep, cwd, env, _info, _flags, _shell, *rest):
        python, *arguments = map(os.fsdecode, command)
        pipes = rest[:6]
        streams = [number if end == -1 else end for number, end in enumerate((pipes[0], pipes[3], pipes[5]))]
        with _starting:
            server, log = _server(python, env.get("LD_PRELOAD", ""))
        channel, theirs = socket.socketpair()
        with channel:
            self._reports, self._reading = os.fdopen(os.dup(channel.fileno()), "rb", 0), threading.Lock()
            try:
                with theirs:
                    socket.send_fds(server, [b"."], [theirs.fileno(), *streams])
                channel.sendall(json.dumps([arguments, cwd, env], default=os.fsdecode).encode() + b"\n")
                self.pid = int(self._reports.readline())
            except (ConnectionError, ValueError):
                raise AssertionError(f"the fork server has failed:\n{log.read_text()}") from None
        self._close_pipe_fds(*pipes)

    def poll(self):
        return self._return_code(0)

    def wait(self, timeout=None):
        if self._return_code(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def _return_code(self, timeout):
        if self.returncode is None and select.select([self._reports], [], [], timeout and max(timeout, 0))[0]:
            with self._reading:
                if self.returncode is None:
                    self.returncode = int(self._reports.readline())
        return self.returncode

    def __del__(self):
        if reports := getattr(self, "_reports", None):
            reports.close()


@cache
def _server(python, library):
    """One for each interpreter and preloaded library, in a HOME of its own."""
    home = Path(tempfile.mkdtemp(prefix="cortexd-"))
    ours, theirs = socket.socketpair()
    with theirs, (home / "log").open("w") as log:
        process = subprocess.Popen(
            [
                python,
                "-P",
                Path(__file__).with_name("fork_server.py"),
                _CORTEXD if python == sys.executable else _HERMES,
            ],
            cwd=home,
            env={"HOME": str(home), "LANG": LANG, "LD_PRELOAD": library, "FAULTS": str(home)},
            stdin=theirs,
            stdout=log,
            stderr=log,
        )

    @atexit.register
    def stop():
        ours.close()
        process.wait()
        shutil.rmtree(home)

    return ours, home / "log"
