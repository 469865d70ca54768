"""The memory routes."""

from cortexd.engine.feature import Feature


class MemoryFeature(Feature):
    pass
