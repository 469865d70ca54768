"""The chains and conflicts that the resolver has recorded."""

from collections.abc import Mapping
from pathlib import Path

from cortexd.core.files import read_text
from cortexd.dashboard.source import DataSource
from cortexd.errors import MissingError, UnreadableError
from cortexd.hosts.hermes.home import memories_folder
from cortexd.resolve.answer.records import CHAINS_FILE, CONFLICTS_FILE, ChainRecord, newest_first
from cortexd.text.secrets import mask


def chains(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    folder = memories_folder(source.home)
    return {"chains": _newest_first(folder / CHAINS_FILE), "conflicts": _newest_first(folder / CONFLICTS_FILE)}


def _newest_first(path: Path) -> list[ChainRecord]:
    try:
        return newest_first(mask(read_text(path).text))
    except MissingError:
        return []
    except UnreadableError as error:
        raise UnreadableError(f"{path} is not shown, because {error}") from error
