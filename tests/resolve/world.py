"""The worlds in `worlds/`: files, programs and a listening port, with questions about them.

A question is `text | first source | what the answer must hold`. A dash means that nothing in the world answers it.
"""

import shlex
import socket
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests.support.machine import write

WORLDS = sorted(Path(__file__).with_name("worlds").glob("*.yaml"))


@dataclass
class Asked:
    question: str
    primary: str
    expected: str
    reply: dict

    @property
    def is_answerable(self):
        return self.expected not in ("", "-")

    @property
    def is_right(self):
        offered = self.reply["answer"] if self.reply["action"] != "discard" else None
        return self.is_answerable and self.expected.lower() in (offered or "").lower()

    @property
    def is_found(self):
        texts = [self.reply["answer"] or "", *(one["text"] for one in self.reply["candidates"])]
        return self.is_answerable and any(self.expected.lower() in text.lower() for text in texts)

    @property
    def is_confident(self):
        return self.reply["action"] in ("act", "use")

    @property
    def is_confidently_wrong(self):
        return bool(self.expected) and self.is_confident and not self.is_right

    @property
    def starts_at_the_wrong_source(self):
        return self.primary not in ("", self.reply["primary"])


def install(machine, programs):
    """A folder for PATH, with programs that print what they are given."""
    folder = machine.folder()
    for name, output in programs.items():
        write(folder / name, f"#!/bin/sh\necho {shlex.quote(str(output))}\n").chmod(0o755)
    return folder


@contextmanager
def ports():
    """One port that is listening and one that is not."""
    with socket.create_server(("127.0.0.1", 0)) as listening, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield listening.getsockname()[1], closed.getsockname()[1]


def ask_all(machine, path):
    with ports() as (listening, closed):
        world = yaml.safe_load(path.read_text().replace("{open}", str(listening)).replace("{closed}", str(closed)))
        for name, text in world["files"].items():
            write(machine.home / name, text)
        places = {"cwd": machine.home / "project", "search_path": install(machine, world["programs"])}
        rows = [[cell.strip() for cell in f"{line}|".split("|")][:3] for line in world["questions"].splitlines()]
        return [Asked(*row, machine.ask("/v1/resolve", question=row[0], **places)) for row in rows]
