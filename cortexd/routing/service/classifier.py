"""Asking the optional classifier within a deadline. The key goes to its address alone: no proxy, no redirect."""

import asyncio
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import aiohttp
from msgspec.structs import replace

from cortexd.core.health import Concern, Health
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.config import hermes_variable
from cortexd.hosts.hermes.history import History
from cortexd.routing.classifier import (
    RECENT_MESSAGES,
    ClassifierAnswer,
    ClassifierError,
    answer_in,
    apply_answer,
    key_variables,
    request_body,
)
from cortexd.routing.decision import Decision, PendingIntent
from cortexd.routing.settings import RouterSettings

MAX_REPLY_BYTES = 2**18


MAX_AT_ONCE = 8
"""Half of the route's threads, so that messages that need no classifier always find one."""

_LONGEST_WAIT_SECONDS = 50  # The API gives up on a request at 60.
_TIME_TO_ANSWER_SECONDS = 0.25


def post(url: str, key: str, body: bytes, seconds: float) -> bytes:
    """Raises `TimeoutError` or `ClassifierError`. `seconds` covers it all, even a reply that trickles."""
    if not (key.isascii() and key.isprintable()):
        raise ClassifierError("has a key with characters that a header cannot carry")
    try:
        return asyncio.run(asyncio.wait_for(_post(url, key, body), seconds))
    except TimeoutError:
        raise
    except aiohttp.ClientSSLError:
        raise ClassifierError("failed the TLS handshake, or has a certificate that is not trusted") from None
    except aiohttp.ClientConnectorError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "its host is unknown"
        raise ClassifierError(f"cannot be reached ({cause.lower()})") from None
    except (ValueError, aiohttp.NonHttpUrlClientError):
        raise ClassifierError("has a URL that cannot be used; it takes the form http://host:port/path") from None
    except (aiohttp.ClientError, OSError):
        raise ClassifierError("broke off, or does not speak HTTP") from None


async def _post(url: str, key: str, body: bytes) -> bytes:
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
    async with (
        aiohttp.ClientSession(trust_env=False) as session,
        session.post(url, data=body, headers=headers, allow_redirects=False) as response,
    ):
        if response.status in (401, 403) and not key:
            raise ClassifierError(
                f"answered with HTTP {response.status} and was sent no key; "
                "set CODEX_PROXY_API_KEY or semantic_classifier_api_key"
            )
        if response.status >= 300:
            redirect = ", a redirect, which is never followed" if response.status < 400 else ""
            raise ClassifierError(f"answered with HTTP {response.status}{redirect}")
        reply = bytearray()
        async for chunk in response.content.iter_any():
            reply += chunk
            if len(reply) > MAX_REPLY_BYTES:
                raise ClassifierError(f"sent more than {MAX_REPLY_BYTES // 1024} KiB")
        return bytes(reply)


class _NotAskedError(Exception):
    """The request was never sent. The message completes "the classifier ..."."""


@dataclass(frozen=True, slots=True)
class ClassifierQuery:
    home: Path
    session_id: str | None
    text: str
    pending: PendingIntent | None
    seconds_left: float | None
    """How much longer the caller will wait."""
    is_dry_run: bool


class Classifier:
    def __init__(self, health: Health) -> None:
        self._health = health
        self._slots = threading.BoundedSemaphore(MAX_AT_ONCE)

    def reconsider(self, decision: Decision, query: ClassifierQuery, settings: RouterSettings) -> Decision:
        """Never fails: without a usable answer `decision` stands, with a note that says why."""
        failure = None
        try:
            decision = apply_answer(decision, self._ask(query, settings), settings)
        except _NotAskedError as error:
            return replace(decision, classifier_note=f"the classifier {error}")
        except ClassifierError as error:
            failure = f"the classifier {error}"
            decision = replace(decision, classifier_note=failure)
        if not query.is_dry_run:
            self._health.report(Concern.CLASSIFIER_FAILING, failure, str(query.home))
        return decision

    def _ask(self, query: ClassifierQuery, settings: RouterSettings) -> ClassifierAnswer:
        seconds = min(settings.classifier_timeout_seconds, _LONGEST_WAIT_SECONDS)
        if query.seconds_left is not None:
            seconds = min(seconds, query.seconds_left - _TIME_TO_ANSWER_SECONDS)
        if seconds <= 0:
            raise _NotAskedError("was not asked, for lack of time")
        deadline = time.monotonic() + seconds
        try:
            return self._start(lambda: _query_endpoint(query, settings, deadline)).result(seconds)
        except TimeoutError:
            raise ClassifierError(f"did not answer within {round(seconds, 1):g} s") from None

    def _start(self, work: Callable[[], ClassifierAnswer]) -> Future[ClassifierAnswer]:
        """Run on a thread that can be abandoned, since no timeout ends a name lookup or a read from a dead disk."""
        if not self._slots.acquire(blocking=False):
            raise _NotAskedError(f"was not asked, being busy with {MAX_AT_ONCE} other messages")
        result: Future[ClassifierAnswer] = Future()
        result.add_done_callback(lambda _: self._slots.release())

        def run() -> None:
            try:
                result.set_result(work())
            except Exception as error:  # noqa: BLE001 - raised again by the waiting thread.
                result.set_exception(error)

        threading.Thread(target=run, name="classifier", daemon=True).start()
        return result


def _query_endpoint(query: ClassifierQuery, settings: RouterSettings, deadline: float) -> ClassifierAnswer:

    history = []
    if query.session_id:
        with suppress(UnreadableError):  # The message alone is still worth asking about.
            messages = History(query.home).recent(query.session_id, RECENT_MESSAGES + 1)
            history = [(message.role, message.text) for message in messages]
    body = request_body(settings.semantic_classifier_model, query.text, history, query.pending)
    key = _key(query.home, settings)
    return answer_in(post(settings.semantic_classifier_url, key, body, deadline - time.monotonic()))


def _key(home: Path, settings: RouterSettings) -> str:
    """As in Hermes, the profile's `.env` comes before the process's environment."""
    names = key_variables(settings.semantic_classifier_url)
    variables = (hermes_variable(home, name) or os.environ.get(name, "") for name in names)
    return next(filter(None, map(str.strip, (settings.semantic_classifier_api_key, *variables))), "")
