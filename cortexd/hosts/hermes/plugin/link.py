"""The plugin's line to the daemon. Every call has a deadline, and a failure is waited out, not repeated."""

import json
import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from . import places
from .client import Client, Json, NoAnswerError, NotRunningError, RefusedError

_Value = TypeVar("_Value")

INSTALL_RECORD = "install.json"
QUICK_SECONDS = 2.0
SCAN_SECONDS = 8.0
"""For whatever scans files. Giving up leaves the model with only their paths, so this is generous."""
PING_SECONDS = 1.0
# Trying a missing socket costs nothing; trying a daemon that hangs costs a deadline.
_PAUSE_WHEN_ABSENT, _PAUSE_WHEN_FAULTY = 3, 20
_DAEMON = "the daemon"

logger = logging.getLogger("cortexd")


class PausedError(Exception):
    """This failed a moment ago."""


class DaemonLink:
    def __init__(self, path: Path) -> None:
        self.client = Client(path)
        self._paused_until: dict[str, float] = {}

    def is_up(self) -> bool:
        """Asked once a turn, so that a daemon that hangs costs one short wait, and not one for each feature."""
        with self.attempt(_DAEMON):
            self._check(_DAEMON)
            field(self.client.ask("/v1/health", timeout=PING_SECONDS), "pid", int)
            self._succeeded(_DAEMON)
            return True
        return False

    def ask(self, route: str, timeout: float = QUICK_SECONDS, **fields: object) -> Json:
        """Call it inside `attempt(route)`."""
        self._check(_DAEMON)
        self._check(route)
        reply = self.client.ask(route, without_none(fields), timeout=timeout)
        self._succeeded(route)
        return reply

    def resume(self) -> None:
        self._paused_until = dict.fromkeys(self._paused_until, 0)

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """The plugin's edge: whatever goes wrong inside, Hermes goes on as it would without cortexd.

        A failure is logged once for each `what`, and pauses the route if `what` is one.
        """
        try:
            yield
        except PausedError:
            pass
        except NotRunningError as error:
            self._failed(_DAEMON, error, _PAUSE_WHEN_ABSENT)
        except RefusedError as error:
            # A refusal of one session's request says nothing about another's.
            self._failed(what, error, _PAUSE_WHEN_FAULTY if error.status >= 500 else 0)
        except Exception as error:  # noqa: BLE001
            self._failed(what, error, _PAUSE_WHEN_FAULTY)

    def _check(self, what: str) -> None:
        if time.monotonic() < self._paused_until.get(what, 0):
            raise PausedError

    def _failed(self, what: str, error: Exception, pause: float) -> None:
        if what not in self._paused_until:
            logger.warning("cortexd: %s failed (%r). Hermes goes on without it; see `cortexd doctor`.", what, error)
        self._paused_until[what] = time.monotonic() + pause

    def _succeeded(self, what: str) -> None:
        if self._paused_until.pop(what, None) is not None:
            logger.info("cortexd: %s answers again.", what)


def field(reply: Json, name: str, kind: type[_Value]) -> _Value:
    """What goes into a request to the provider is checked first."""
    value = reply.get(name)
    if not isinstance(value, kind):
        raise NoAnswerError(f"no usable answer: {name} is not a {kind.__name__}")
    return value


def without_none(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def socket_path() -> Path:
    """The environment's, else the one that `cortexd install` was given, since a gateway's HOME may be another."""
    try:
        installed = Path(json.loads(Path(__file__).with_name(INSTALL_RECORD).read_bytes())["socket"])
    except (OSError, ValueError, KeyError):
        return places.socket_path()
    return places.socket_path() if os.environ.get("CORTEXD_SOCKET") else installed
