"""The resolve route."""

from cortexd.engine.feature import Feature, Shared
from cortexd.engine.memory import MemoryFeature
from cortexd.engine.wiki import WikiFeature


class ResolveFeature(Feature):
    def __init__(self, shared: Shared, memory: MemoryFeature, wiki: WikiFeature) -> None:
        super().__init__(shared)
        self._memory, self._wiki = memory, wiki
