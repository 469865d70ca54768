"""Errors as RFC 9457 problem documents."""

from http import HTTPStatus

from aiohttp import web
from msgspec import Struct, json

from cortexd.text.secrets import mask

CONTENT_TYPE = "application/problem+json"


class Problem(Struct, frozen=True):
    type: str
    title: str
    status: int
    detail: str


def problem(status: int, detail: str) -> web.Response:
    body = json.encode(Problem("about:blank", HTTPStatus(status).phrase, status, mask(detail)))
    return web.Response(status=status, body=body, content_type=CONTENT_TYPE)
