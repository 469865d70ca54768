"""What real turns have achieved, for `cortexd status` and `cortexd doctor`.

It is a file in the Hermes home and not a request, because one thing to report is that the daemon did not answer.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from .client import Json
from .sessions import FOLDER, write_json

_MAX_CAUSE_CHARS = 300
_lock = threading.Lock()


class Feature(StrEnum):
    TURNS = "turns"
    """Reaching the turn's agent, without which nothing else works."""
    DAEMON = "daemon"
    CONTEXT = "context"
    HINTS = "hints"
    ROUTING = "routing"
    USAGE = "usage"
    NOTES = "notes"
    NOTICES = "notices"
    CHECKPOINTS = "checkpoints"
    ARCHIVE = "archive"


@dataclass
class Outcomes:
    """Of one turn. Within it, a failure outweighs any success."""

    causes: dict[Feature, str | None] = field(default_factory=dict)
    lasting: set[Feature] = field(default_factory=set)
    """The failures that will not pass by themselves, as a slow answer does."""
    limits: dict[str, int] = field(default_factory=dict)

    def worked(self, feature: Feature) -> None:
        self.causes.setdefault(feature, None)

    def failed(self, feature: Feature, cause: str, *, lasts: bool = True) -> None:
        self.causes[feature] = self.causes.get(feature) or " ".join(cause.split())[:_MAX_CAUSE_CHARS]
        if lasts:
            self.lasting.add(feature)


def report_path(home: Path) -> Path:
    return home / FOLDER / "report.json"


def read(home: Path) -> dict[str, Json]:
    """Each feature's `worked_at`, `failure` and `failed_at`."""
    return _features(_stored(home))


def write(home: Path, outcomes: Outcomes) -> None:
    now = datetime.now(UTC).isoformat()
    with _lock, suppress(OSError):
        stored = _stored(home)
        features = _features(stored)
        for feature, cause in list(outcomes.causes.items()):
            latest = {"failure": cause, "failed_at": now} if cause else {"failure": None, "worked_at": now}
            features[feature] = features.get(feature, {}) | latest
        write_json(report_path(home), stored | outcomes.limits | {"turn_at": now, "features": features})


def _stored(home: Path) -> Json:
    try:
        return dict(json.loads(report_path(home).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _features(stored: Json) -> dict[str, Json]:
    features = stored.get("features")
    return {name: one for name, one in features.items() if isinstance(one, dict)} if isinstance(features, dict) else {}
