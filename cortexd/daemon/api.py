"""The HTTP API: its routes, the owner check, body limits and error replies. The work is left to `Workers`."""

import asyncio
import os
import socket
import struct
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from difflib import get_close_matches
from functools import partial
from http import HTTPStatus

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from msgspec import Struct, json

from cortexd.core.dispatch import Operation
from cortexd.daemon import metrics as prometheus
from cortexd.daemon import openapi
from cortexd.daemon.events import EventStream
from cortexd.daemon.metrics import Metrics
from cortexd.daemon.workers import Workers
from cortexd.engine import Engine
from cortexd.errors import BadInputError, CortexdError, UnavailableError
from cortexd.text.secrets import mask

CONTENT_TYPE = "application/problem+json"
MAX_BODY_BYTES = 16 * 2**20
MAX_HELD_BYTES = 128 * 2**20
_BODY_SECONDS = 30
_SMALL_BODY_BYTES = 256 * 2**10  # Always accepted, so that a flood of large bodies cannot block routing.
_SOL_LOCAL = 0  # From macOS's sys/un.h.


class Problem(Struct, frozen=True):
    type: str
    title: str
    status: int
    detail: str


def create_app(engine: Engine, events: EventStream, metrics: Metrics) -> web.Application:
    async def show_metrics(_: web.Request) -> web.Response:
        return web.Response(body=metrics.render(engine), headers={"Content-Type": prometheus.CONTENT_TYPE})

    async def show_openapi(_: web.Request) -> web.Response:
        body = await asyncio.to_thread(openapi.document, engine.operations.values())
        return web.Response(body=body, content_type="application/json")

    app, bodies = web.Application(middlewares=[_middleware(metrics)]), _BodyReader()
    for operation in engine.operations.values():
        app.add_routes([web.route(operation.method, operation.route, _handler(engine, operation, bodies))])
    app.router.add_get("/v1/events", events.stream, allow_head=False)
    app.router.add_get("/v1/openapi.json", show_openapi)
    app.router.add_get("/metrics", show_metrics)
    app.on_shutdown.append(events.end_streams)
    return app


def _problem_response(status: int, detail: str) -> web.Response:
    body = json.encode(Problem("about:blank", HTTPStatus(status).phrase, status, mask(detail)))
    return web.Response(status=status, body=body, content_type=CONTENT_TYPE)


def peer_uid(connection: socket.socket) -> int:
    if sys.platform == "linux":
        ucred = struct.Struct("iII")  # pid, uid, gid
        return int(ucred.unpack(connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, ucred.size))[1])
    xucred = struct.Struct("IIh16I")  # version, uid, and the groups
    return int(xucred.unpack(connection.getsockopt(_SOL_LOCAL, socket.LOCAL_PEERCRED, xucred.size))[1])


class BodyTooLargeError(BadInputError):
    status = 413

    def __init__(self) -> None:
        super().__init__(f"the body is larger than {MAX_BODY_BYTES >> 20} MiB; send less")


class _BodyReader:
    """Limits the memory held by bodies. It counts bytes received, not Content-Length, so a stalled client uses none."""

    def __init__(self) -> None:
        self._held = 0

    @asynccontextmanager
    async def read(self, request: web.Request) -> AsyncIterator[bytearray]:
        """The body counts towards the total until the block ends."""
        body = bytearray()
        try:
            await self._fill(body, request)
            yield body
        finally:
            self._held -= len(body)

    async def _fill(self, body: bytearray, request: web.Request) -> None:
        if (request.content_length or 0) > MAX_BODY_BYTES:
            raise BodyTooLargeError
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                async for chunk in request.content.iter_any():
                    body += chunk
                    self._held += len(chunk)
                    if len(body) > MAX_BODY_BYTES:
                        raise BodyTooLargeError
                    if len(body) > _SMALL_BODY_BYTES and self._held > MAX_HELD_BYTES:
                        raise UnavailableError("too many large requests are under way; try again shortly")
        except (TimeoutError, ConnectionError, web.RequestPayloadError):
            raise BadInputError("the body did not arrive whole; send as many bytes as Content-Length says") from None


def _handler(engine: Engine, operation: Operation, bodies: _BodyReader) -> Handler:
    workers = Workers(operation.route)

    async def answer(body: bytes | bytearray) -> web.Response:
        reply = await workers.run(partial(engine.answer, operation, body if operation.method == "POST" else b""))
        return web.Response(body=reply, content_type="application/json")

    async def handle(request: web.Request) -> web.Response:
        if request.content.is_eof() and (request.content_length or 0) <= _SMALL_BODY_BYTES:  # It is all here already.
            return await answer(request.content.read_nowait())
        async with bodies.read(request) as body:
            return await answer(body)

    return handle


def _middleware(metrics: Metrics) -> Middleware:
    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        started = time.perf_counter()
        response = await _answer(request, handler)
        resource = request.match_info.route.resource
        metrics.count_request(
            resource.canonical if resource else "unknown", response.status, time.perf_counter() - started
        )
        return response

    return middleware


def _is_from_owner(request: web.Request) -> bool:
    connection = request.get_extra_info("socket")
    return connection is not None and peer_uid(connection) == os.geteuid()


async def _answer(request: web.Request, handler: Handler) -> web.StreamResponse:
    if not _is_from_owner(request):
        return _problem_response(
            403, "this daemon serves only the user who runs it; start your own with `cortexd serve`"
        )
    try:
        return await handler(request)
    except CortexdError as error:
        return _problem_response(error.status, str(error))
    except web.HTTPMethodNotAllowed as error:
        response = _problem_response(405, f"{request.path} takes {' or '.join(sorted(error.allowed_methods))}")
        response.headers["Allow"] = error.headers["Allow"]
        return response
    except web.HTTPNotFound:
        close = get_close_matches(request.path[:100], [one.canonical for one in request.app.router.resources()], n=1)
        return _problem_response(
            404, "there is no such route; " + (f"did you mean {close[0]}?" if close else "see /v1/openapi.json")
        )
