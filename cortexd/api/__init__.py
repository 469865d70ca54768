"""The engine as HTTP and JSON. No logic lives here, and nothing here blocks the event loop."""

from cortexd.api.app import create_app
from cortexd.api.events import Broadcast
from cortexd.api.metrics import Metrics

__all__ = ["Broadcast", "Metrics", "create_app"]
