"""The plugin's report on real turns in one Hermes home, and the size limits that follow from it."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct, field

from cortexd.core.files import read_bytes
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.config import hermes_setting
from cortexd.hosts.hermes.plugin.report import report_path

_MAX_BYTES = 2**16
# Hermes 0.19 gives a context file 6% of the model's window, at four characters a token.
_CHARS_PER_TOKEN_OF_WINDOW = 0.24
_HERMES_CEILING = 500_000


class FeatureReport(Struct, frozen=True):
    worked_at: datetime | None = None
    failure: str | None = None
    """Why it failed the last time that it was tried. Null when it worked."""
    failed_at: datetime | None = None


class PluginReport(Struct, frozen=True):
    turn_at: datetime
    """When the plugin last took part in a turn."""
    features: dict[str, FeatureReport] = field(default_factory=dict)
    max_chars: int | None = None
    hint_max_chars: int | None = None
    """These two are Hermes's own limits, for the model of the last chat."""


def read_report(home: Path) -> PluginReport | None:
    with suppress(UnreadableError, msgspec.DecodeError):
        return msgspec.json.decode(read_bytes(report_path(home), _MAX_BYTES), type=PluginReport)
    return None


def start_limit(home: Path, report: PluginReport | None) -> int | None:
    """Hermes's size limit on a context file: from its config, or else the last turn, or else the model's window."""
    if limit := _number(hermes_setting(home, "context_file_max_chars")) or (report.max_chars if report else None):
        return limit
    window = _number(hermes_setting(home, "model", "context_length"))
    return min(int(window * _CHARS_PER_TOKEN_OF_WINDOW), _HERMES_CEILING)


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0
