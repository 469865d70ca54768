"""Who gets in: a browser that came with a token, to a loopback name, and only to read.

A token is traded for a cookie at once, so it leaves the address bar. A browser sends a host's cookies to all of its
ports, so the cookie is tied to a random path that no other local server can guess.
"""

import secrets

from aiohttp import web
from aiohttp.typedefs import Handler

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


class Gate:
    def __init__(self, port: int) -> None:
        self.root = f"/{secrets.token_hex(8)}/"
        self._hosts = (f"127.0.0.1:{port}", f"localhost:{port}")
        self._token, self._single_use_token, self._pass = (secrets.token_urlsafe(24) for _ in range(3))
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
            welcome = web.Response(status=303, headers={"Location": self.root})
            welcome.set_cookie(_COOKIE, self._pass, path=self.root, httponly=True, samesite="Lax")
            return welcome
        if not _same(request.cookies.get(_COOKIE, ""), self._pass):
            raise web.HTTPForbidden(text=_REFUSAL)
        return await handler(request)

    def _accepts(self, token: str) -> bool:
        if _same(token, self._single_use_token):
            self._single_use_token = secrets.token_urlsafe(24)
            return True
        return _same(token, self._token)


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
