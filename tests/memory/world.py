"""One small machine, and the labelled entries that are checked in it."""

import re
import socket
from contextlib import contextmanager
from datetime import UTC, datetime

from cortexd.hosts.hermes.memory_format import MemoryFile
from cortexd.memory.ledger import LedgerRecord, Version
from cortexd.memory.service.machine import Machine
from tests.support.machine import write

FILES = {
    "notes/todo.md": "",
    "notes/journal.md": "",
    "My Docs/Tax 2024/receipts.pdf": "",
    "bin/deploy.sh": "",
    "code/blog/index.md": "",
    "code/dotfiles/README": "",
    "code/shop/app.py": "",
    "code/shop/.env": '# APP_ENV=production\nAPP_ENV="staging"\nLOG_LEVEL=debug\nPORT=4999\n',
    "code/shop/.git/HEAD": "ref: refs/heads/main\n",
    "code/shop/.git/packed-refs": "1 refs/heads/main\n2 refs/remotes/origin/develop\n",
    "code/shop/.git/config": '[remote "origin"]\n\turl = git@github.com:acme/shop.git\n',
    ".ssh/id_ed25519": "",
    ".bashrc": "export EDITOR=nvim\nexport PAGER=less # quiet\n",
    ".gitconfig": "[user]\n\tname = Sam\n\temail = sam@example.org\n[pull]\n\trebase = true\n",
    ".config/app/config.yaml": "theme: dark\ntelemetry: off\nserver:\n  workers: 4\n  port: 4999\n",
    ".config/app/settings.toml": 'name = "shop"\n[http]\nretries = 3\n',
    ".config/app/prefs.json": '{"fontSize": 14, "editor": {"wrap": true, "font": "Fira Code"}}',
    ".config/app/app.ini": "[main]\ntimeout = 30\n",
}
PROGRAMS = {
    "python3": "Python 3.11.7",
    "node": "v20.11.1",
    "git": "git version 2.43.0",
    "ffmpeg": "ffmpeg version 6.1.1-3ubuntu5 Copyright (c) 2000-2023",
    "rg": "ripgrep 14.1.0",
    "go": "go version go1.22.1 linux/amd64",
    "java": 'openjdk version "17.0.9" 2023-10-17',
    "jq": "jq-1.7",
    "uv": "uv 0.4.18",
    "tmux": "tmux 3.3a",
    "psql": "psql (PostgreSQL) 15.4",
    "nginx": "nginx version: nginx/1.24.0",
    "mytool": "never run",
}
_CHOICE = re.compile("«([^|»]*)\\|([^»]*)»")


def today():
    now = datetime.now().astimezone()
    return f"{now.day} {now:%B}"


def install(folder, name, script):
    path = write(folder / name, f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def build(home):
    """Fills `home`, and gives its PATH."""
    for name, text in FILES.items():
        write(home / name, text)
    for name, output in PROGRAMS.items():
        install(home / "programs", name, f"echo '{output}'")
    return str(home / "programs")


@contextmanager
def port(*, listening=True):
    """A port of our own. Holding it without listening keeps anything else from listening there."""
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listening:
            server.listen()
        yield server.getsockname()[1]


def results(sets, search_path):
    """Each entry, with the statuses that are right for it and the one that it gets."""
    agent = Machine(search_path)
    with port() as up, port(listening=False) as down:
        return [(text, right, _status(agent, text)) for path in sets for text, right in _labelled(path, up, down)]


def _status(agent, text):
    now = datetime.now(UTC)
    (entry,), _ = agent.assess([LedgerRecord("", MemoryFile.MEMORY, now, (Version(text, now),))], now)
    return entry.status


def _labelled(path, up, down):
    for line in path.read_text().splitlines():
        label, text = line[:1], line[2:].replace("\\n", "\n").replace("{UP}", str(up)).replace("{DOWN}", str(down))
        if label in ("=", "+"):
            yield _CHOICE.sub(r"\1", text), {"confirmed"}
        if label == "=":
            yield _CHOICE.sub(r"\2", text), {"contradicted"}
        if label == "?":
            yield text, {"unchecked", "confirmed"}
