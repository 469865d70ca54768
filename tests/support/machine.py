"""A user's machine: a temporary HOME with files, repositories, the CLI and an engine in this process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cortexd.engine import Engine
from tests.support import processes

CORTEXD = [sys.executable, "-m", "cortexd"]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def eventually(condition, seconds=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return value


class Machine:
    def __init__(self, root):
        self.root = root
        self.home = root / "home"
        self.hermes_home = self.home / ".hermes"
        self.config = self.home / ".config/cortexd/config.yaml"
        self.state = self.home / ".local/state/cortexd"
        self.socket = root / "run/cortexd.sock"
        self.home.mkdir()
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "LANG": processes.LANG,
            "CORTEXD_SOCKET": str(self.socket),
        }
        self._engine = None

    def folder(self, files=()):
        directory = Path(tempfile.mkdtemp(dir=self.root))
        for name, content in dict(files).items():
            write(directory / name, content)
        return directory

    def repository(self, files=()):
        directory = self.folder(files)
        self.git(directory, "init", "-q", "-b", "main")
        return directory

    def git(self, directory, *args):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", *identity, *args], cwd=directory, env=self.env, check=True, capture_output=True)

    def save_config(self, text):
        """By rename, as editors do."""
        write(self.config.with_suffix(".new"), text).replace(self.config)

    def start(self, command, cwd=None, env=(), **options):
        """A Python process on this machine. `processes.start` has the options."""
        return processes.start(command, cwd=cwd or self.home, env=self.env | dict(env), **options)

    def cli(self, *args, input=None, **options):
        command = [*CORTEXD, *map(str, args)]
        pipes = dict.fromkeys(["stdout", "stderr"] if input is None else ["stdin", "stdout", "stderr"], subprocess.PIPE)
        with self.start(command, text=True, **pipes | options) as process:
            try:
                printed = process.communicate(input, timeout=90)
            finally:
                process.kill()
        return subprocess.CompletedProcess(command, process.returncode, *printed)

    @property
    def engine(self):
        self._engine = self._engine or Engine(self.config, self.state, self.hermes_home)
        return self._engine

    def ask(self, route, **fields):
        """As JSON through the engine in this process, which is quicker than starting a daemon."""
        return json.loads(self.engine.answer(self.engine.operations[route], json.dumps(fields, default=str).encode()))

    def restart_engine(self):
        if self._engine:
            self._engine.close()
        self._engine = None
