"""The daemon's life cycle: startup, signals, the watchdog and graceful shutdown."""

import asyncio
import os
import resource
import signal
import sys
from contextlib import closing, suppress
from pathlib import Path

from aiohttp import web

from cortexd import __version__
from cortexd.core.settings import Level
from cortexd.daemon.api import create_app
from cortexd.daemon.events import EventStream
from cortexd.daemon.heap import settle, share_one_heap
from cortexd.daemon.listener import ListeningSocket
from cortexd.daemon.logs import Logs
from cortexd.daemon.metrics import Metrics
from cortexd.daemon.systemd import Notifier
from cortexd.daemon.watcher import Watcher
from cortexd.engine import Engine
from cortexd.errors import CortexdError

# A request releases the GIL dozens of times, and waits this long for it each time while a scan runs.
_SWITCH_SECONDS = 0.0005
_DRAIN_SECONDS = 0.5
_POLL_SECONDS = 0.01
_GRACE_SECONDS = 3
_HEARTBEAT_SECONDS = 3
_BACKLOG = 1_024
_DESCRIPTORS = 4_096


def serve(socket: Path, config: Path, state: Path, home: Path, log_file: Path | None) -> int:
    """Run until SIGTERM or SIGINT, and return the exit code."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    share_one_heap()
    logs = Logs(log_file)
    _allow_descriptors()
    try:
        with closing(ListeningSocket(socket)) as listener:
            asyncio.run(_run(listener, config, state, home, logs))
    except CortexdError as error:
        logs.fault(str(error), Level.ERROR, code="cannot_start")
        return error.exit_code
    finally:
        logs.stop()
    return 0


def _allow_descriptors() -> None:
    """macOS starts a process with 256, which the subscribers and a few busy routes could use up."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _DESCRIPTORS:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < _DESCRIPTORS else _DESCRIPTORS, hard))


async def _run(listener: ListeningSocket, config: Path, state: Path, home: Path, logs: Logs) -> None:
    loop, notifier = asyncio.get_running_loop(), Notifier()
    signals: asyncio.Queue[signal.Signals] = asyncio.Queue()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        loop.add_signal_handler(number, signals.put_nowait, number)

    events, metrics = EventStream(loop), Metrics()
    engine = Engine(config, state, home, listeners=(logs.listen, events.listen, metrics.listen))
    logs.threshold = lambda: engine.shared.revisions.latest.config.log_level
    engine.warm_up()
    settle()
    journal, watcher = engine.shared.journal, Watcher(engine)
    events.on_subscribers_changed = watcher.set_has_subscribers
    runner = web.AppRunner(
        create_app(engine, events, metrics),
        access_log=None,
        handler_cancellation=True,
        auto_decompress=False,
        shutdown_timeout=_GRACE_SECONDS,
    )
    await runner.setup()
    journal.record(
        "started",
        f"cortexd {__version__} is listening on {listener.path}",
        version=__version__,
        pid=os.getpid(),
        socket=listener.path,
        config=config,
    )
    watcher.start()
    listening = asyncio.create_task(_listen(runner, listener, notifier, engine))

    while await signals.get() is signal.SIGHUP:
        notifier.reloading()
        with suppress(CortexdError):  # Health and the journal report it.
            await asyncio.to_thread(engine.shared.revisions.reload)
        notifier.ready()

    notifier.stopping()
    listening.cancel()
    await asyncio.gather(_stop_serving(runner, listener), asyncio.to_thread(watcher.stop))
    journal.record("stopped", "cortexd has stopped")
    engine.close()


async def _listen(runner: web.AppRunner, listener: ListeningSocket, notifier: Notifier, engine: Engine) -> None:
    """Accept connections, feed the watchdog, and bring the socket back if someone removes it."""
    site = web.SockSite(runner, listener.socket, backlog=_BACKLOG)
    await site.start()
    notifier.ready()
    while True:
        await asyncio.sleep(min(_HEARTBEAT_SECONDS, (notifier.watchdog_seconds or 60) / 3))
        if notifier.watchdog_seconds:
            notifier.alive()
        if listener.was_removed():
            with suppress(CortexdError):  # Tried again at the next heartbeat.
                listener.bind_again()
                old, site = site, web.SockSite(runner, listener.socket, backlog=_BACKLOG)
                await site.start()
                await old.stop()
                message = f"{listener.path} was deleted or replaced, so it was made again"
                await asyncio.to_thread(
                    engine.shared.journal.record, "fault", message, Level.WARNING, code="socket_deleted"
                )


async def _stop_serving(runner: web.AppRunner, listener: ListeningSocket) -> None:
    """aiohttp reads nothing once it is stopping, so connected clients first get a moment to send their requests."""
    asyncio.get_running_loop().remove_reader(listener.socket)
    await asyncio.sleep(0)  # asyncio drops a connection that it has accepted and not yet set up.
    for site in runner.sites:
        await site.stop()
    for _ in range(round(_DRAIN_SECONDS / _POLL_SECONDS)):
        await asyncio.sleep(_POLL_SECONDS)
        if not (runner.server and runner.server.connections):
            break
    await runner.cleanup()
