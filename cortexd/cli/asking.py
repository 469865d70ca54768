"""Sending a command's request to the daemon, or to an engine in this process when no daemon is running."""

import json
from argparse import Namespace
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from cortexd import __version__, places
from cortexd.cli.arguments import config_path, hermes_home, socket_path
from cortexd.client import Client, Json, NoAnswerError, NotRunningError, RefusedError
from cortexd.errors import BadConfigError, BadInputError, CortexdError, UnavailableError

if TYPE_CHECKING:
    from cortexd.engine import Engine

_TIMEOUT_SECONDS = 65
_HEALTH = "/v1/health"
_ERRORS = {kind.status: kind for kind in (BadInputError, BadConfigError, UnavailableError)}


def ask(args: Namespace, route: str, /, **fields: object) -> Json:
    """POST to a route. Fields that are None are left out, and `home` is added."""
    if args.config is None:  # The daemon would answer under its own config.
        with suppress(NotRunningError):
            return ask_daemon(args, route, _body(args, fields))
    return ask_locally(args, route, **fields)


def ask_locally(args: Namespace, route: str, /, **fields: object) -> Json:
    engine = local_engine(args)
    request = json.dumps(_body(args, fields), ensure_ascii=False, default=str).encode(errors="replace")
    return dict(json.loads(engine.answer(engine.operations[route], request)))


def ask_daemon(args: Namespace, route: str, body: Json | None = None, timeout: float = _TIMEOUT_SECONDS) -> Json:
    """Raises `NotRunningError` if no daemon is running."""
    try:
        client = _client(socket_path(args))
        if route != _HEALTH:
            _require_this_version(client.ask(_HEALTH, timeout=timeout))
        return client.ask(route, body, timeout=timeout)
    except RefusedError as error:
        raise _ERRORS.get(error.status, CortexdError)(str(error)) from error
    except NotRunningError:
        raise
    except NoAnswerError as error:
        raise UnavailableError(f"the daemon on {socket_path(args)} gave {error}; restart it") from error


def local_engine(args: Namespace) -> "Engine":
    return _engine(config_path(args), places.state_directory(), hermes_home(args))


def _body(args: Namespace, fields: Json) -> Json:
    """The daemon's own home may be another profile's."""
    return {name: value for name, value in fields.items() if value is not None} | {"home": hermes_home(args)}


def _require_this_version(health: Json) -> None:
    """A daemon that has not been restarted since an upgrade has other requests and replies."""
    if health["version"] != __version__:
        raise UnavailableError(
            f"the daemon (pid {health['pid']}) is cortexd {health['version']}, but {__version__} is installed.\n"
            "Run `cortexd install` to restart the service. If you started it yourself, stop it and run `cortexd serve`."
        )


@cache
def _engine(config: Path, state: Path, home: Path) -> "Engine":
    from cortexd.engine import Engine

    return Engine(config, state, home)


_client = cache(Client)
