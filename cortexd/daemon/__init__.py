"""The long-running process: it listens, watches, reloads, logs and stops."""

from cortexd.daemon.lifecycle import serve

__all__ = ["serve"]
