"""The dashboard's web server and its access control: a request needs a loopback host name and a token.

The token is exchanged for a cookie at once, so it leaves the address bar. A browser sends a host's cookies to all of
its ports, so the cookie is tied to a random path that no other local server can guess.
"""

import asyncio
import secrets
import signal
import socket
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from cortexd.dashboard.display import render
from cortexd.dashboard.fingerprint import fingerprint
from cortexd.dashboard.source import DataSource
from cortexd.dashboard.views import SECTIONS, VIEWS, View
from cortexd.errors import BadInputError, CortexdError, UnavailableError

_COOKIE = "cortexd"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Server": "cortexd",
}
_REFUSAL = "Open the whole address that `cortexd dashboard` printed. Each run has a new one.\n"
_STATIC = {"style.css": "text/css", "live.js": "text/javascript", "icon.svg": "image/svg+xml"}
_GRACE_SECONDS = 1


def serve(source: DataSource, announce: Callable[[str, str], None]) -> None:
    """Serve until a signal arrives. `announce` is called with the address, and with one that works only once."""
    try:
        listener = socket.create_server(("127.0.0.1", 0))
    except OSError as error:
        raise UnavailableError(f"no port can be opened on 127.0.0.1: {error.strerror}") from error
    with listener:
        asyncio.run(_run(source, listener, announce))


class _AccessControl:
    def __init__(self, port: int) -> None:
        self.root = f"/{secrets.token_hex(8)}/"
        self._hosts = (f"127.0.0.1:{port}", f"localhost:{port}")
        self._token, self._single_use_token, self._cookie = (secrets.token_urlsafe(24) for _ in range(3))
        self.address = f"http://{self._hosts[0]}/?token={self._token}"
        self.single_use_address = f"http://{self._hosts[0]}/?token={self._single_use_token}"
        """For a browser's command line, which the machine's other users can read."""

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.headers.get("Host") not in self._hosts:
            raise web.HTTPForbidden(text=_REFUSAL)
        if request.method != "GET":
            raise web.HTTPMethodNotAllowed(request.method, ["GET"], text="The dashboard only reads.\n")
        if request.path == "/" and self._accepts(request.query.get("token", "")):
            redirect = web.Response(status=303, headers={"Location": self.root})
            redirect.set_cookie(_COOKIE, self._cookie, path=self.root, httponly=True, samesite="Lax")
            return redirect
        if not _same(request.cookies.get(_COOKIE, ""), self._cookie):
            raise web.HTTPForbidden(text=_REFUSAL)
        return await handler(request)

    def _accepts(self, token: str) -> bool:
        if _same(token, self._single_use_token):
            self._single_use_token = secrets.token_urlsafe(24)
            return True
        return _same(token, self._token)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


async def _run(source: DataSource, listener: socket.socket, announce: Callable[[str, str], None]) -> None:
    access = _AccessControl(listener.getsockname()[1])
    following = asyncio.create_task(source.follow())
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, following.cancel)
    runner = web.AppRunner(_create_app(source, access), access_log=None, shutdown_timeout=_GRACE_SECONDS)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        announce(access.address, access.single_use_address)
        with suppress(asyncio.CancelledError):
            await following
    finally:
        await runner.cleanup()


def _create_app(source: DataSource, access: _AccessControl) -> web.Application:
    async def page(view: View, request: web.Request) -> web.Response:
        await source.has_started.wait()
        status, html = await asyncio.to_thread(_render_view, source, view, dict(request.query))
        return web.Response(
            status=status, body=html.encode(errors="replace"), content_type="text/html", charset="utf-8"
        )

    async def show_fingerprint(_: web.Request) -> web.Response:
        await source.has_started.wait()
        return web.Response(text=await asyncio.to_thread(fingerprint, source))

    async def show_connection(_: web.Request) -> web.Response:
        return web.Response(text=render("connection", {"source": source}), content_type="text/html")

    async def static(content: bytes, kind: str, _: web.Request) -> web.Response:
        return web.Response(body=content, content_type=kind, charset="utf-8")

    app = web.Application(middlewares=[access.guard])
    app.on_response_prepare.append(_add_headers)
    app.router.add_get(f"{access.root}fingerprint", show_fingerprint)
    app.router.add_get(f"{access.root}connection", show_connection)
    for view in VIEWS:
        app.router.add_get(access.root + view.address, partial(page, view))
    for name, kind in _STATIC.items():
        content = (Path(__file__).with_name("static") / name).read_bytes()
        app.router.add_get(access.root + name, partial(static, content, kind))
    return app


def _render_view(source: DataSource, view: View, query: dict[str, str]) -> tuple[int, str]:
    # The fingerprint is taken first, so that a change during rendering triggers another update.
    frame = {"fingerprint": fingerprint(source), "sections": SECTIONS, "section": view.section, "source": source}
    try:
        return 200, render(view.template, frame | view.gather(source, query))
    except CortexdError as error:
        return 404 if isinstance(error, BadInputError) else error.status, render("problem", frame | {"problem": error})
    except Exception as error:  # noqa: BLE001 - the page keeps its frame, and tries again at the next change.
        fault = "".join(traceback.format_exception(error, limit=-3))
        return 500, render("problem", frame | {"problem": f"This is a fault in cortexd.\n\n{fault}"})
