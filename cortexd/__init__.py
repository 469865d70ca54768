"""A sidecar for the Hermes Agent that keeps what it reads true and safe, and sets how hard it thinks."""

__version__ = "0.2.0"
