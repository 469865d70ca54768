"""A sidecar for the Hermes Agent that keeps what it reads true, safe and cheap."""

__version__ = "0.2.0"
