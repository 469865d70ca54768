"""A read-only page of all that cortexd knows, served on loopback while `cortexd dashboard` runs."""

from cortexd.dashboard.server import serve
from cortexd.dashboard.source import Source

__all__ = ["Source", "serve"]
