"""Reading request bodies, bounded one by one and in total."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from cortexd.errors import BadInputError, UnavailableError

MAX_BODY_BYTES = 16 * 2**20
MAX_HELD_BYTES = 128 * 2**20
_BODY_SECONDS = 30
_SMALL_BODY_BYTES = 256 * 2**10  # Always let in, so that a flood of large ones costs no message its route.


class BodyTooLargeError(BadInputError):
    status = 413

    def __init__(self) -> None:
        super().__init__(f"the body is larger than {MAX_BODY_BYTES >> 20} MiB; send less")


class Bodies:
    """Counts the bytes that have arrived, not those that were promised, so a client that stalls takes up no room."""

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
