"""`/v1/events`: changes, as server-sent events."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import msgspec
from aiohttp import web

from cortexd.core.journal import Event
from cortexd.errors import UnavailableError

ANNOUNCED = frozenset({"file_changed", "verdict_changed", "entry_contradicted", "config_reloaded"})
MAX_SUBSCRIBERS = 128
_MAX_BACKLOG = 1_000
_KEEP_ALIVE_SECONDS = 15


class EventStream:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.on_subscribers_changed: Callable[[bool], None] = lambda _: None
        """Called with whether there are any subscribers, each time one connects or leaves."""
        self._loop = loop
        self._subscribers: dict[asyncio.Queue[bytes | None], web.Request] = {}

    def listen(self, event: Event) -> None:
        """Safe to call from any thread."""
        if event.event in ANNOUNCED and self._subscribers:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._send, event.event, msgspec.json.encode(event.flat()))

    async def stream(self, request: web.Request) -> web.StreamResponse:
        if len(self._subscribers) >= MAX_SUBSCRIBERS:
            raise UnavailableError(f"{MAX_SUBSCRIBERS} clients are already subscribed; close one")
        backlog: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._subscribers[backlog] = request
        self.on_subscribers_changed(True)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "Cache-Control": "no-store"})
        try:
            with suppress(ConnectionError):
                await response.prepare(request)
                chunk: bytes | None = b": subscribed\n\n"
                while chunk:
                    await response.write(chunk)
                    try:
                        chunk = await asyncio.wait_for(backlog.get(), _KEEP_ALIVE_SECONDS)
                    except TimeoutError:
                        chunk = b": alive\n\n"
        finally:
            del self._subscribers[backlog]
            self.on_subscribers_changed(bool(self._subscribers))
        return response

    async def end_streams(self, _: web.Application) -> None:
        for backlog in self._subscribers:
            backlog.put_nowait(None)

    def _send(self, name: str, data: bytes) -> None:
        for backlog, request in self._subscribers.items():
            if backlog.qsize() < _MAX_BACKLOG:
                backlog.put_nowait(b"event: %s\ndata: %s\n\n" % (name.encode(), data))
            elif request.transport:  # Disconnecting tells a reader that it missed events; skipping would not.
                request.transport.abort()
