"""How long the fault tests run. `make soak` sets SOAK=1."""

import os

_IS_SOAK = os.environ.get("SOAK") == "1"


def times(quick, soak):
    return soak if _IS_SOAK else quick
