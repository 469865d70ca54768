"""The routes, and the checks that every request passes on its way to one."""

import asyncio
import os
import time
from difflib import get_close_matches
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from cortexd.core.feature import Operation
from cortexd.daemon import metrics as prometheus
from cortexd.daemon import openapi
from cortexd.daemon.bodies import Bodies
from cortexd.daemon.events import Broadcast
from cortexd.daemon.metrics import Metrics
from cortexd.daemon.peers import peer_uid
from cortexd.daemon.problems import problem
from cortexd.daemon.workers import Workers
from cortexd.engine import Engine
from cortexd.errors import CortexdError


def create_app(engine: Engine, broadcast: Broadcast, metrics: Metrics) -> web.Application:
    async def show_metrics(_: web.Request) -> web.Response:
        return web.Response(body=metrics.render(engine), headers={"Content-Type": prometheus.CONTENT_TYPE})

    async def show_openapi(_: web.Request) -> web.Response:
        body = await asyncio.to_thread(openapi.document, engine.operations.values())
        return web.Response(body=body, content_type="application/json")

    app, bodies = web.Application(middlewares=[_edge(metrics)]), Bodies()
    for operation in engine.operations.values():
        app.add_routes([web.route(operation.method, operation.route, _handler(engine, operation, bodies))])
    app.router.add_get("/v1/events", broadcast.stream, allow_head=False)
    app.router.add_get("/v1/openapi.json", show_openapi)
    app.router.add_get("/metrics", show_metrics)
    app.on_shutdown.append(broadcast.end_streams)
    return app


def _handler(engine: Engine, operation: Operation, bodies: Bodies) -> Handler:
    workers = Workers(operation.route)

    async def handle(request: web.Request) -> web.Response:
        async with bodies.read(request) as body:
            reply = await workers.run(partial(engine.answer, operation, body if operation.method == "POST" else b""))
        return web.Response(body=reply, content_type="application/json")

    return handle


def _edge(metrics: Metrics) -> Middleware:
    @web.middleware
    async def edge(request: web.Request, handler: Handler) -> web.StreamResponse:
        started = time.perf_counter()
        response = await _answer(request, handler)
        resource = request.match_info.route.resource
        metrics.count_request(
            resource.canonical if resource else "unknown", response.status, time.perf_counter() - started
        )
        return response

    return edge


def _is_from_owner(request: web.Request) -> bool:
    connection = request.get_extra_info("socket")
    return connection is not None and peer_uid(connection) == os.geteuid()


async def _answer(request: web.Request, handler: Handler) -> web.StreamResponse:
    if not _is_from_owner(request):
        return problem(403, "this daemon serves only the user who runs it; start your own with `cortexd serve`")
    try:
        return await handler(request)
    except CortexdError as error:
        return problem(error.status, str(error))
    except web.HTTPMethodNotAllowed as error:
        response = problem(405, f"{request.path} takes {' or '.join(sorted(error.allowed_methods))}")
        response.headers["Allow"] = error.headers["Allow"]
        return response
    except web.HTTPNotFound:
        close = get_close_matches(request.path[:100], [one.canonical for one in request.app.router.resources()], n=1)
        return problem(
            404, "there is no such route; " + (f"did you mean {close[0]}?" if close else "see /v1/openapi.json")
        )
