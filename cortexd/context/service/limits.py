"""Size limits as a session gets them."""

from pathlib import Path

import msgspec

from cortexd.context.settings import HIGHEST_LIMIT, ContextSettings
from cortexd.hosts.hermes.plugin_report import read_report, start_limit


def raised(limit: int, at_least: int | None) -> int:
    return max(limit, min(at_least or 0, HIGHEST_LIMIT))


def with_hermes_limits(settings: ContextSettings, home: Path) -> ContextSettings:
    """What a session in `home` gets, since the plugin raises each limit to Hermes's own."""
    report = read_report(home)
    return msgspec.structs.replace(
        settings,
        max_chars=raised(settings.max_chars, start_limit(home, report)),
        hint_max_chars=raised(settings.hint_max_chars, report.hint_max_chars if report else None),
    )
