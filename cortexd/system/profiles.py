"""Hermes's profiles, each of which is a home under `profiles/`."""

from pathlib import Path

from cortexd.errors import BadInputError


def require_profile(home: Path) -> None:
    """Call it before writing. Hermes takes any folder there for a profile, so a typo must not make one."""
    if home.parent.name == "profiles" and not home.is_dir():
        raise BadInputError(f"there is no profile at {home}; `hermes profile list` shows them")
