"""The wiki routes."""

from cortexd.engine.feature import Feature


class WikiFeature(Feature):
    pass
