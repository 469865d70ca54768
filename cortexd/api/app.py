"""The routes, and the checks that every request passes on its way to one."""

import asyncio
import os
import time
from difflib import get_close_matches
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from cortexd.api import metrics as prometheus
from cortexd.api import openapi
from cortexd.api.events import Broadcast
from cortexd.api.metrics import Metrics
from cortexd.api.peers import peer_uid
from cortexd.api.problems import problem
from cortexd.api.workers import Workers
from cortexd.engine import Engine
from cortexd.engine.feature import Operation
from cortexd.errors import BadInputError, CortexdError

MAX_BODY_BYTES = 16 * 2**20
_BODY_SECONDS = 30
_TOO_LARGE = f"the body is larger than {MAX_BODY_BYTES >> 20} MiB; send less"


def create_app(engine: Engine, broadcast: Broadcast, metrics: Metrics) -> web.Application:
    async def show_metrics(_: web.Request) -> web.Response:
        return web.Response(body=metrics.render(engine), headers={"Content-Type": prometheus.CONTENT_TYPE})

    async def show_openapi(_: web.Request) -> web.Response:
        body = await asyncio.to_thread(openapi.document, engine.operations.values())
        return web.Response(body=body, content_type="application/json")

    app = web.Application(client_max_size=MAX_BODY_BYTES, middlewares=[_edge(metrics)])
    app.add_routes(web.route(one.method, one.route, _handler(engine, one)) for one in engine.operations.values())
    app.router.add_get("/v1/events", broadcast.stream, allow_head=False)
    app.router.add_get("/v1/openapi.json", show_openapi)
    app.router.add_get("/metrics", show_metrics)
    app.on_shutdown.append(broadcast.end_streams)
    return app


def _handler(engine: Engine, operation: Operation) -> Handler:
    workers = Workers(operation.route)

    async def handle(request: web.Request) -> web.Response:
        body = await _read_body(request) if operation.method == "POST" else b""
        reply = await workers.run(partial(engine.answer, operation, body))
        return web.Response(body=reply, content_type="application/json")

    return handle


async def _read_body(request: web.Request) -> bytes:
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            return await request.read()
    except (TimeoutError, ConnectionError, web.RequestPayloadError):
        raise BadInputError("the body did not arrive whole; send as many bytes as Content-Length says") from None


def _edge(metrics: Metrics) -> Middleware:
    @web.middleware
    async def edge(request: web.Request, handler: Handler) -> web.StreamResponse:
        started = time.perf_counter()
        refusal = _refusal(request)
        response = await _answer(request, handler) if refusal is None else refusal
        resource = request.match_info.route.resource
        metrics.count_request(
            resource.canonical if resource else "unknown", response.status, time.perf_counter() - started
        )
        return response

    return edge


def _refusal(request: web.Request) -> web.Response | None:
    connection = request.get_extra_info("socket")
    if connection is None or peer_uid(connection) != os.geteuid():
        return problem(403, "this daemon serves only the user who runs it; start your own with `cortexd serve`")
    if (request.content_length or 0) > MAX_BODY_BYTES:
        return problem(413, _TOO_LARGE)
    return None


async def _answer(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except CortexdError as error:
        return problem(error.status, str(error))
    except web.HTTPRequestEntityTooLarge:
        return problem(413, _TOO_LARGE)
    except web.HTTPMethodNotAllowed as error:
        response = problem(405, f"{request.path} takes {' or '.join(sorted(error.allowed_methods))}")
        response.headers["Allow"] = error.headers["Allow"]
        return response
    except web.HTTPNotFound:
        close = get_close_matches(request.path[:100], [one.canonical for one in request.app.router.resources()], n=1)
        return problem(
            404, "there is no such route; " + (f"did you mean {close[0]}?" if close else "see /v1/openapi.json")
        )
