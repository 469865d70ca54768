"""The config keys that belong to no feature."""

from enum import StrEnum
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct, field
from msgspec.structs import astuple

_Section = TypeVar("_Section", bound=Struct)

_Settings = TypeVar("_Settings", bound=Struct)


class Level(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


class WatchSettings(Struct, frozen=True):
    enabled: bool = True
    max_projects: Annotated[int, Meta(ge=1, le=1_000)] = 64


class CoreConfig(Struct, frozen=True):
    projects: Annotated[tuple[str, ...], Meta(max_length=1_000)] = ()
    watch: WatchSettings = field(default_factory=WatchSettings)
    log_level: Level = Level.INFO

    def __post_init__(self) -> None:
        for project in self.projects:
            if not project.startswith(("/", "~/")) and project != "~":
                raise ValueError(f'projects has the relative path "{project}"; start it with / or ~/')

    def section(self, kind: type[_Section]) -> _Section:
        """A feature's section of the config. The subclass `Config` adds these."""
        return next(value for value in astuple(self) if isinstance(value, kind))


class ConfigProblem(Struct, frozen=True):
    line: int
    message: str


class Parsed(Struct, Generic[_Settings], frozen=True):
    value: _Settings
    """A key that has a problem keeps its value from the base."""
    problems: list[ConfigProblem]
    lines: dict[str, int]
    """The line on which each dotted key is set."""
