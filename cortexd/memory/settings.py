"""The config's `memory` section."""

from msgspec import Struct


class MemorySettings(Struct, frozen=True):
    automatic_checkpoints: bool = True
