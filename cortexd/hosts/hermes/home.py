"""Where things are in a Hermes home. Each profile is a home of its own, under `profiles/` in the default one."""

import os
from pathlib import Path

from cortexd.errors import BadInputError

CONFIG_NAME = "config.yaml"
ENV_NAME = ".env"
JOBS_NAME = "cron/jobs.json"
SOUL_NAME = "SOUL.md"
HISTORY_NAME = "state.db"
OWN_FOLDERS = frozenset({"hermes-agent", "skills", "plugins", "node", "cache", "backups"})
"""Hermes fills these itself. The agent may keep projects in any other."""


def standard_home(user_home: Path) -> Path:
    """Where the Hermes home is unless `HERMES_HOME` says otherwise."""
    return user_home / ".hermes"


def memories_folder(home: Path) -> Path:
    return home / "memories"


def skills_folder(home: Path) -> Path:
    return home / "skills"


def profiles_in(home: Path) -> list[Path]:
    return sorted(home.glob("profiles/*")) if os.path.isdir(home) else []  # noqa: PTH112 - the method can raise.


def is_profile(home: Path) -> bool:
    return home.parent.name == "profiles"


def profile_option(home: Path) -> str:
    """The flag that selects it, for both cortexd and Hermes."""
    return f" --profile {home.name}" if is_profile(home) else ""


def default_home_of(home: Path) -> Path:
    return home.parent.parent if is_profile(home) else home


def require_home(home: Path) -> None:
    if not os.path.isdir(home):  # noqa: PTH112 - the method can raise.
        raise BadInputError(f"there is no Hermes home at {home}; run Hermes once, or name another home")


def require_profile(home: Path) -> None:
    """Call it before writing. Hermes takes any folder there for a profile, so a typo must not make one."""
    if is_profile(home) and not os.path.isdir(home):  # noqa: PTH112 - the method can raise.
        raise BadInputError(f"there is no profile at {home}; `hermes profile list` shows them")
