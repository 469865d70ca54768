"""Where things are. Standard library only, because the plugin carries a copy."""

import os
from pathlib import Path


def socket_path() -> Path:
    """The default ignores the XDG variables, because a service, a shell, cron and Hermes do not share them."""
    return _from_environment("CORTEXD_SOCKET") or Path.home() / ".local/state/cortexd/run/cortexd.sock"


def config_path() -> Path:
    return _from_environment("CORTEXD_CONFIG") or config_home() / "cortexd/config.yaml"


def config_home() -> Path:
    return _from_environment("XDG_CONFIG_HOME") or Path.home() / ".config"


def state_directory() -> Path:
    state_home = _from_environment("XDG_STATE_HOME") or Path.home() / ".local/state"
    return _from_environment("CORTEXD_STATE_DIR") or state_home / "cortexd"


def hermes_home() -> Path:
    return _from_environment("HERMES_HOME") or Path.home() / ".hermes"


def profile_home(name: str) -> Path:
    """As in Hermes, `default` is the home that holds the other profiles."""
    home = hermes_home()
    root = home.parent.parent if home.parent.name == "profiles" else home
    return root if name == "default" else root / "profiles" / name


def wiki_path() -> Path | None:
    """The one that this process names. The daemon lacks its variables, so a request carries it."""
    return _from_environment("WIKI_PATH")


def _from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).expanduser().absolute() if value else None
