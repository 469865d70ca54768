"""The drift route."""

from cortexd.engine.context import ContextFeature
from cortexd.engine.feature import Feature, Shared


class DriftFeature(Feature):
    def __init__(self, shared: Shared, context: ContextFeature) -> None:
        super().__init__(shared)
        self._context = context
