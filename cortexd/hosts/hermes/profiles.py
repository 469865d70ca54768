"""Hermes's profiles, each of which is a home under `profiles/`."""

import os
from pathlib import Path

from cortexd.errors import BadInputError


def require_profile(home: Path) -> None:
    """Call it before writing. Hermes takes any folder there for a profile, so a typo must not make one."""
    if home.parent.name == "profiles" and not os.path.isdir(home):  # noqa: PTH112 - the method can raise.
        raise BadInputError(f"there is no profile at {home}; `hermes profile list` shows them")
