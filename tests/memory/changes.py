"""Entries with the home in which each is true, a change to that home, and whether the change makes the entry false."""

import json
import shutil
import socket
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from cortexd.hosts.hermes.host import Hermes
from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.memory.ledger import LedgerRecord, Version
from cortexd.memory.service.machine import Machine
from tests.memory import world
from tests.support.machine import write

CASES = Path(__file__).with_suffix(".jsonl")


def outcomes(root):
    """How many entries had each outcome."""
    counts = Counter()
    for number, line in enumerate(CASES.read_text().splitlines()):
        with ExitStack() as ports:
            case = _Case(root / str(number), json.loads(line), ports)
            before, after, at_first_sight = case.statuses()
        is_false, is_alarm = case.row["falsified"], after == "contradicted"
        counts.update(all=1, early_alarms=int(before == "contradicted"))
        if is_false:
            counts.update(false=1, caught=int(is_alarm and before != after), confirmed=int(after == "confirmed"))
            counts.update(caught_at_first_sight=int(at_first_sight == "contradicted"))
        else:
            counts.update(harmless=1, late_alarms=int(is_alarm))
    return counts


class _Case:
    def __init__(self, home, row, ports):
        self.home, self.row, self._ports = home, row, ports
        self._sockets = {name: self._bound(0) for name in ("PORT_A", "PORT_B")}
        self._values = {"HOME": home} | {name: one.getsockname()[1] for name, one in self._sockets.items()}
        self._machine = Machine(str(home / "programs"), home=home, memory=Hermes(home / ".hermes").memory(None))

    def statuses(self):
        now = datetime.now(UTC)
        new = LedgerRecord("", MemoryFile.MEMORY, now, (Version(self._filled(self.row["entry"]), now),))
        self._apply(self.row["world"])
        (before,), _ = self._machine.assess([new], now)
        self._apply(self.row["change"])
        later, _ = self._machine.assess([before.record, new], now)
        return [one.status for one in (before, *later)]

    def _apply(self, steps):
        for path in map(self._machine.expanded, steps.get("remove", ())):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        for path in map(self._machine.expanded, steps.get("dirs", ())):
            path.mkdir(parents=True, exist_ok=True)
        for name, text in steps.get("files", {}).items():
            write(self._machine.expanded(name), self._filled(text))
        for name, repository in steps.get("repos", {}).items():
            _set_repository(self._machine.expanded(name) / ".git", **repository)
        for name, version in steps.get("programs", {}).items():
            (self.home / "programs" / name).unlink(missing_ok=True)
            if version is not None:
                world.install(self.home / "programs", name, f"/bin/cat <<'END'\n{version}\nEND")
        for name, old in self._sockets.items() if "listening" in steps else ():
            old.close()
            self._sockets[name] = self._bound(self._values[name])
            if name in steps["listening"]:
                self._sockets[name].listen()

    def _bound(self, port):
        server = self._ports.enter_context(socket.socket())
        server.bind(("127.0.0.1", port))
        return server

    def _filled(self, text):
        for name, value in self._values.items():
            text = text.replace(f"{{{name}}}", str(value))
        return text


def _set_repository(folder, branch=None, remote=None):
    if branch or not folder.exists():
        shutil.rmtree(folder / "refs", ignore_errors=True)
        write(folder / "HEAD", f"ref: refs/heads/{branch or 'main'}\n")
        write(folder / "refs/heads" / (branch or "main"), "0" * 40)
    if remote:
        write(folder / "config", f'[remote "origin"]\n\turl = {remote}\n')
