"""The web server: a fixed set of views, three static files and the pulse."""

import asyncio
import signal
import socket
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from aiohttp import web

from cortexd.dashboard.display import render
from cortexd.dashboard.gate import Gate, add_headers
from cortexd.dashboard.pulse import pulse
from cortexd.dashboard.source import DataSource
from cortexd.dashboard.views import SECTIONS, VIEWS, View
from cortexd.errors import BadInputError, CortexdError, UnavailableError

_STATIC = {"style.css": "text/css", "live.js": "text/javascript", "icon.svg": "image/svg+xml"}
_GRACE_SECONDS = 1


def serve(source: DataSource, announce: Callable[[str, str], None]) -> None:
    """Run until a signal ends it. `announce` gets the address, and one that works only once."""
    try:
        listener = socket.create_server(("127.0.0.1", 0))
    except OSError as error:
        raise UnavailableError(f"no port can be opened on 127.0.0.1: {error.strerror}") from error
    with listener:
        asyncio.run(_run(source, listener, announce))


async def _run(source: DataSource, listener: socket.socket, announce: Callable[[str, str], None]) -> None:
    gate = Gate(listener.getsockname()[1])
    following = asyncio.create_task(source.follow())
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, following.cancel)
    runner = web.AppRunner(_create_app(source, gate), access_log=None, shutdown_timeout=_GRACE_SECONDS)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        announce(gate.address, gate.single_use_address)
        with suppress(asyncio.CancelledError):
            await following
    finally:
        await runner.cleanup()


def _create_app(source: DataSource, gate: Gate) -> web.Application:
    async def page(view: View, request: web.Request) -> web.Response:
        status, html = await asyncio.to_thread(_draw, source, view, dict(request.query))
        return web.Response(
            status=status, body=html.encode(errors="replace"), content_type="text/html", charset="utf-8"
        )

    async def beat(_: web.Request) -> web.Response:
        return web.Response(text=await asyncio.to_thread(pulse, source))

    async def static(content: bytes, kind: str, _: web.Request) -> web.Response:
        return web.Response(body=content, content_type=kind, charset="utf-8")

    app = web.Application(middlewares=[gate.guard])
    app.on_response_prepare.append(add_headers)
    app.router.add_get(f"{gate.root}pulse", beat)
    for view in VIEWS:
        app.router.add_get(gate.root + view.address, partial(page, view))
    for name, kind in _STATIC.items():
        content = (Path(__file__).with_name("static") / name).read_bytes()
        app.router.add_get(gate.root + name, partial(static, content, kind))
    return app


def _draw(source: DataSource, view: View, query: dict[str, str]) -> tuple[int, str]:
    # The pulse is taken first, so that a change during the drawing brings another.
    frame = {"pulse": pulse(source), "sections": SECTIONS, "section": view.section, "source": source}
    try:
        return 200, render(view.template, frame | view.gather(source, query))
    except CortexdError as error:
        return 404 if isinstance(error, BadInputError) else error.status, render("problem", frame | {"problem": error})
    except Exception as error:  # noqa: BLE001 - the page keeps its frame, and tries again at the next change.
        fault = "".join(traceback.format_exception(error, limit=-3))
        return 500, render("problem", frame | {"problem": f"This is a fault in cortexd.\n\n{fault}"})
