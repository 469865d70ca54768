"""The config's `context` section."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

HIGHEST_LIMIT = 8_000_000
MaxChars = Annotated[int, Meta(ge=200, le=HIGHEST_LIMIT)]


class AgentsMode(StrEnum):
    CHAIN = "chain"
    TREE = "tree"
    CWD = "cwd"


class ContextSettings(Struct, frozen=True):
    agents_md: AgentsMode = AgentsMode.CHAIN
    max_chars: MaxChars = 20_000
    hint_max_chars: MaxChars = 8_000
    allowed_folders: tuple[str, ...] = ()

    @property
    def root_max_chars(self) -> int:
        """For the files of a project's root when they arrive as hints."""
        return max(self.max_chars, self.hint_max_chars)

    def __post_init__(self) -> None:
        for folder in self.allowed_folders:
            if not folder.startswith(("/", "~/")):
                raise ValueError(f'allowed_folders has the relative path "{folder}"; start it with / or ~/')
