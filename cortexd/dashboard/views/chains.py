"""The chains and conflicts that the resolver has recorded."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cortexd.dashboard.source import Source
from cortexd.errors import MissingError, UnreadableError
from cortexd.resolve.records import CHAINS_FILE, CONFLICTS_FILE, MOST_CHARS
from cortexd.system.files import read_text
from cortexd.text.digest import digest
from cortexd.text.secrets import mask


@dataclass(frozen=True, slots=True)
class Record:
    id: str
    when: str
    parts: dict[str, list[str]]
    """The lines under each heading. The person may have edited the file, so no heading is counted on."""


def chains(source: Source, query: Mapping[str, str]) -> dict[str, object]:
    folder = source.home / "memories"
    return {"chains": _newest_first(folder / CHAINS_FILE), "conflicts": _newest_first(folder / CONFLICTS_FILE)}


def _newest_first(path: Path) -> list[Record]:
    try:
        log = mask(read_text(path).text)[-2 * MOST_CHARS :]
    except MissingError:
        return []
    except UnreadableError as error:
        raise UnreadableError(f"{path} is not shown, because {error}") from error
    return [_record(text) for text in reversed(f"\n{log}".split("\n## ")[1:])]


def _record(text: str) -> Record:
    head, *sections = (part.strip().split("\n") for part in text.split("\n### "))
    parts = {heading: [line for line in lines if line] for heading, *lines in sections}
    return Record(digest(text.strip())[:12], head[0].rpartition(" — ")[2], parts)
