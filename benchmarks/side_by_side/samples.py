"""The texts that the scenarios work on."""

import json
from dataclasses import dataclass
from pathlib import Path

_HERMES_SCAN_CHARS = 65_536
_MESSAGES = (
    "thanks, that worked",
    "can you check why the nightly backup job is failing since tuesday?",
    "add pagination to the orders endpoint and update the tests",
    "¿qué hay en el archivo de configuración?",
    "what does the retry loop in sync.py do",
)


@dataclass(frozen=True)
class Samples:
    files: list[str]
    messages: list[str]

    def context_files(self, count: int, chars: int) -> list[str]:
        """The files nearest to that length, cut to it."""
        return [text[:chars] for text in sorted(self.files, key=lambda text: abs(len(text) - chars))[:count]]


def read_samples(folder: Path, messages: Path | None) -> Samples:
    """Files longer than Hermes scans are left out, so that both sides read the same text."""
    paths = sorted(path for name in ("*.md", "*.mdc", "METADATA") for path in folder.rglob(name) if path.is_file())
    texts = dict.fromkeys(path.read_text(errors="replace") for path in paths)
    rows = messages.read_text().splitlines() if messages else ()
    return Samples(
        [text for text in texts if 0 < len(text) < _HERMES_SCAN_CHARS],
        [json.loads(row)["text"] for row in rows] or list(_MESSAGES),
    )
