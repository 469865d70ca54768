"""Every config key, with its type and default. Each feature declares its own section."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct, field

from cortexd.context.settings import ContextSettings
from cortexd.memory import MemorySettings
from cortexd.routing.settings import RouterSettings
from cortexd.scan.settings import ScanSettings


class Level(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


class WatchSettings(Struct, frozen=True):
    enabled: bool = True
    max_projects: Annotated[int, Meta(ge=1, le=1_000)] = 64


class Config(Struct, frozen=True):
    projects: Annotated[tuple[str, ...], Meta(max_length=1_000)] = ()
    context: ContextSettings = field(default_factory=ContextSettings)
    scan: ScanSettings = field(default_factory=ScanSettings)
    memory: MemorySettings = field(default_factory=MemorySettings)
    router: RouterSettings = field(default_factory=RouterSettings)
    watch: WatchSettings = field(default_factory=WatchSettings)
    log_level: Level = Level.INFO

    def __post_init__(self) -> None:
        for project in self.projects:
            if not project.startswith(("/", "~/")) and project != "~":
                raise ValueError(f'projects has the relative path "{project}"; start it with / or ~/')
