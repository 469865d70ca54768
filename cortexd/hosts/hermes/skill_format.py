"""What Hermes expects of a skill, and what one says about itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from cortexd.text.front_matter import Fields, read_fields

SKILL_FILE = "SKILL.md"
SUPPORT_FOLDERS = ("references", "templates", "scripts", "assets")
ARCHIVE = ".archive"
NEVER_SEARCHED = frozenset(
    (
        *(ARCHIVE, ".hub", ".git", ".github", ".venv", "venv", "node_modules", "site-packages", "__pycache__"),
        *(".tox", ".nox", ".pytest_cache", ".mypy_cache", ".ruff_cache"),
    )
)
"""Hermes's own list of folders. With any other, a skill that it loads could go unlisted here."""

ACTIVE_MARKS = ("!`", "${HERMES_")
"""Hermes can be set to run the first, and always replaces the second, in a SKILL.md but not in a reference."""

LONGEST_NAME = 64
LONGEST_DESCRIPTION = 1_024
LISTED_DESCRIPTION = 60
"""The system prompt shows this much of it."""
LISTED_HEAD = 4_000
"""Hermes lists a skill from this much of its file."""
LONGEST_SKILL_FILE = 100_000
LARGEST_SUPPORT_FILE = 2**20


@dataclass(frozen=True)
class Skill:
    path: str
    """Of its folder."""
    text: str
    unreadable: str | None = None

    @cached_property
    def fields(self) -> Fields | None:
        return read_fields(self.text)[0]

    @property
    def folder_name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def name(self) -> str:
        return (self.fields and self.fields.text("name")) or self.folder_name

    @property
    def description(self) -> str:
        return self.fields.text("description") if self.fields else ""

    def answers_to(self, name: str) -> bool:
        """Its own name, its folder's, or `category/folder`."""
        return name == self.name or self.path.endswith(f"/{name}")

    @property
    def is_learned(self) -> bool:
        metadata = self.fields and self.fields.values.get("metadata")
        return isinstance(metadata, dict) and "cortexd" in metadata


class SkillFiles(Struct, frozen=True):
    sizes: Mapping[str, int]
    """By path within the skill's folder, in order."""
    shortfall: str | None = None
    """Why these are not all of them."""
