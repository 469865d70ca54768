"""Writing the journal's events to journald, a terminal, JSON lines on stderr, or a rotated file."""

import json
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path
from queue import Full, Queue
from typing import Any

from cachetools import TTLCache

from cortexd.core.journal import Event
from cortexd.core.settings import Level
from cortexd.daemon import systemd
from cortexd.errors import BadInputError
from cortexd.text.secrets import mask
from cortexd.text.wording import printable

MAX_FILE_BYTES = 5 * 2**20
FILES_KEPT = 3
_MAX_BACKLOG = 10_000
_FLUSH_SECONDS = 2
_LINGER_SECONDS = 0.02  # So that the request that caused a line gets its reply first.
_REPEAT_SECONDS = 60
_LEVELS = tuple(Level)


class Logs(logging.Handler):
    """Writes on its own thread, so that a stalled reader never blocks a request.

    It is also a `logging` handler, so that libraries' warnings have the same form as every other line.
    """

    def __init__(self, file: Path | None) -> None:
        super().__init__(logging.WARNING)
        self.threshold: Callable[[], Level] = lambda: Level.INFO
        self._render, self._write = _destination(file)
        self._backlog: Queue[Event | None] = Queue(_MAX_BACKLOG)
        self._dropped = 0
        self._recent_warnings: TTLCache[object, bool] = TTLCache(100, _REPEAT_SECONDS)
        self._thread = threading.Thread(target=self._write_backlog, name="logs", daemon=True)
        self._thread.start()
        logging.captureWarnings(True)
        logging.getLogger().addHandler(self)

    def listen(self, event: Event) -> None:
        if _LEVELS.index(event.level) >= _LEVELS.index(self.threshold()):
            try:
                self._backlog.put_nowait(event)
            except Full:
                self._dropped += 1

    def fault(self, message: str, level: Level, code: str) -> None:
        """Log a fault that occurs outside the engine, or before there is one."""
        self.listen(Event(datetime.now(UTC), "fault", level, mask(message)[-4_000:], {"code": code}))

    def emit(self, record: logging.LogRecord) -> None:
        """Log each library warning at most once a minute. Out of descriptors, asyncio logs a thousand a second."""
        opening = str(record.msg)[:40]
        if opening not in self._recent_warnings:
            self._recent_warnings[opening] = True
            self.fault(self.format(record), Level.WARNING, code="library")

    def stop(self) -> None:
        with suppress(Full):
            self._backlog.put(None, timeout=_FLUSH_SECONDS)
        self._thread.join(_FLUSH_SECONDS)

    def _write_backlog(self) -> None:
        while event := self._next_event():
            if self._dropped and self._backlog.empty():
                dropped, self._dropped = self._dropped, 0
                self.fault(f"{dropped} events were lost while the log was not read", Level.WARNING, code="log_stalled")
            with suppress(OSError):  # A full disk or a closed pipe; `cortexd log` still has the event.
                self._write(self._render(event.flat() | {"timestamp": event.timestamp.isoformat()}))

    def _next_event(self) -> Event | None:
        was_idle = self._backlog.empty()
        event = self._backlog.get()
        if event and was_idle:
            time.sleep(_LINGER_SECONDS)
        return event


def _destination(file: Path | None) -> tuple[Callable[[dict[str, Any]], Any], Callable[[Any], None]]:
    as_json = json.JSONEncoder(default=repr).encode
    if file:
        return as_json, _rotating(file)
    if systemd.is_standard_error():
        return systemd.render, systemd.send
    return _readable() if sys.stderr.isatty() else as_json, _to_standard_error


def _to_standard_error(line: str) -> None:
    # Unbuffered, so that a write stuck on a full pipe holds no lock that exiting needs.
    os.write(sys.stderr.fileno(), f"{line}\n".encode())


def _readable() -> Callable[[dict[str, Any]], str]:
    from structlog.dev import ConsoleRenderer  # It takes megabytes, and a service has no terminal.

    console = ConsoleRenderer(colors=not os.environ.get("NO_COLOR"), pad_event_to=0)

    def render(entry: dict[str, Any]) -> str:
        clock = datetime.fromisoformat(entry["timestamp"]).astimezone().strftime("%H:%M:%S")
        message = printable(entry["message"].replace("\n", " "))
        level = entry["level"]
        return console(None, level, {"timestamp": clock, "level": level, "event": f"{entry['event']:<16} {message}"})

    return render


def _rotating(file: Path) -> Callable[[str], None]:
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return _LogFile(file, maxBytes=MAX_FILE_BYTES, backupCount=FILES_KEPT - 1).write
    except OSError as error:
        raise BadInputError(
            f"cannot write the log to {file}: {error.strerror}; give --log-file another path"
        ) from error


class _LogFile(RotatingFileHandler):
    """Readable only by its owner, since it holds previews of messages. It is recreated if it is deleted."""

    def write(self, line: str) -> None:
        if not (path := Path(self.baseFilename)).exists():
            self.close()  # First, since it may have been deleted to make room. `emit` opens it again.
            path.parent.mkdir(mode=0o700, exist_ok=True)
        self.emit(logging.makeLogRecord({"msg": line}))

    def _open(self) -> TextIOWrapper:
        return open(self.baseFilename, "a", encoding="utf-8", opener=partial(os.open, mode=0o600))
