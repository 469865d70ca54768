"""The real daemon, in a process of its own, on a real socket."""

import json
from contextlib import asynccontextmanager

import aiohttp

from cortexd.client import Client, NoAnswerError
from tests.support.machine import CORTEXD, eventually


class Daemon:
    def __init__(self, machine):
        self.machine = machine
        self.log = machine.root / "daemon.log"
        self.client = Client(machine.socket)
        self.process = None

    def start(self, *args, command=CORTEXD, **options):
        with self.log.open("ab") as log:
            self.process = self.machine.start(
                [*command, "serve", *map(str, args)], cwd=self.machine.root, **{"stderr": log} | options
            )
        eventually(lambda: self.process.poll() is not None or self.answers(), seconds=60)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def stop(self):
        self.client.close()
        if self.process is None:
            return None
        self.process.terminate()
        try:
            return self.process.wait(20)
        finally:
            self.process.kill()

    def answers(self):
        try:
            return bool(self.client.ask("/v1/health", timeout=5))
        except NoAnswerError:
            return False

    def get(self, route):
        return self.client.ask(route, timeout=60)

    def ask(self, route, **fields):
        """POST. A problem raises `RefusedError`."""
        return self.client.ask(route, fields, timeout=60)

    def warnings(self):
        return {warning["code"]: warning["message"] for warning in self.get("/v1/health")["warnings"]}

    def logged(self, event):
        """The log lines of one event so far. They are written in the background, so use `eventually`."""
        entries = map(json.loads, self.log.read_text().split("\n")[:-1])
        return [entry for entry in entries if entry["event"] == event]

    def http(self):
        connector = aiohttp.UnixConnector(str(self.machine.socket))
        return aiohttp.ClientSession("http://cortexd", connector=connector, timeout=aiohttp.ClientTimeout(total=60))

    @asynccontextmanager
    async def events(self):
        """Yields `next_event(name, **fields)`, which waits for the next such event on /v1/events."""
        async with self.http() as http, http.get("/v1/events") as stream:

            async def next_event(name, **fields):
                wanted = json.loads(json.dumps({"event": name, **fields}, default=str))
                async for line in stream.content:
                    if line.startswith(b"data: ") and wanted.items() <= (event := json.loads(line[6:])).items():
                        return event
                raise AssertionError(f"the stream ended before {wanted}")

            yield next_event
