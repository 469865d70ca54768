"""The whole config: the core's keys, and a section for each feature that has settings."""

from pathlib import Path

from msgspec import field

from cortexd.context.settings import ContextSettings
from cortexd.core.config import read_config
from cortexd.core.settings import CoreConfig, Parsed
from cortexd.memory.settings import MemorySettings
from cortexd.routing.settings import RouterSettings
from cortexd.scan.settings import ScanSettings


class Config(CoreConfig, frozen=True):
    context: ContextSettings = field(default_factory=ContextSettings)
    scan: ScanSettings = field(default_factory=ScanSettings)
    memory: MemorySettings = field(default_factory=MemorySettings)
    router: RouterSettings = field(default_factory=RouterSettings)


def load_config(path: Path) -> Parsed[Config]:
    return read_config(path, Config())
