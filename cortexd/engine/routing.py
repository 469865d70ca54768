"""The routing routes."""

from cortexd.engine.feature import Feature


class RoutingFeature(Feature):
    pass
