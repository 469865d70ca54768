"""The skills routes."""

from cortexd.engine.feature import Feature


class SkillsFeature(Feature):
    pass
