"""A project's files, and tests on a path's spelling. Paths are relative to the root, with `/`."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Protocol

from msgspec import Struct

from cortexd.text.paths import DEPENDENCY_FOLDERS

_PERSONAL_SETTINGS = (".claude/settings.json", ".cursor/mcp.json", ".vscode/", ".idea/")
_GENERATED_OR_PRIVATE_FILE = re.compile(
    r"""^\.env(?!.*(?:example|sample|template))
    | [._-](?:local|override|generated|gen|min|pb|pb2|g|freezed)(?:\.|$)
    | \.(?:log|db|sqlite3?|env|pem|key|pid|sock|exe|dll|so|jar|apk|zip|gz|bak|tmp)$""",
    re.VERBOSE,
)
_PLACEHOLDER_NAME = re.compile(
    r"""(?:test_)?(?:[a-cxyzA-CNXYZ]|file\d?|filename|name|example|sample|some\w*|path|module)
    | (?:new|example|sample)[-_A-Z].*
    | (?:New|Example|Sample|Some)[A-Z].*
    | .*(?:[a-z]Name|[-_]name|_NAME|[-_][NX])
    | (?:kebab|snake|camel|Pascal)[-_]?[cC]ase.*""",
    re.VERBOSE,
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# Brackets and parentheses are in the routes of web frameworks: `app/(shop)/[id]/page.tsx`.
_SPELLING = re.compile(r"[\w.(\[][\w.@+/()\[\]-]{1,250}")
_HOST = re.compile(r"(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|co|in|cn|me|land)/|localhost/")


class Tree:
    """Files and the folders that hold them, found by how their paths end."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = frozenset(files)
        folders = {""}
        for path in self.files:
            while (path := path.rpartition("/")[0]) not in folders:
                folders.add(path)
        self.folders = frozenset(folders)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def named(self, name: str) -> list[str]:
        return sorted(self._by_name.get(name, ()))

    def ending_with(self, tail: str) -> list[str]:
        same_name = self._by_name.get(posixpath.basename(tail), ())
        return sorted(path for path in same_name if path == tail or path.endswith(f"/{tail}"))

    def modules_ending_with(self, tail: str) -> list[str]:
        """The files that `tail` names once their extensions are dropped: `lib/db` is `src/lib/db.ts`."""
        folder, stem = posixpath.split(tail)
        return [path for name in self._by_stem.get(stem, ()) for path in self.ending_with(posixpath.join(folder, name))]

    @cached_property
    def extensions(self) -> frozenset[str]:
        return frozenset(map(extension, self._by_name))

    @cached_property
    def _by_name(self) -> Mapping[str, list[str]]:
        paths = defaultdict(list)
        for path in (*self.files, *self.folders):
            paths[path.rpartition("/")[2]].append(path)
        return paths

    @cached_property
    def _by_stem(self) -> Mapping[str, list[str]]:
        names = defaultdict(list)
        for name in self._by_name:
            if stem := name.rpartition(".")[0]:
                names[stem].append(name)
        return names


class Removal(Struct, frozen=True):
    """What git knows of a file or folder that is gone."""

    commit: str | None
    """None while the change is not committed."""
    moved_to: str | None
    is_certain: bool = False
    """All of it went there, and it is not merely one empty file like another."""


class Hunk(Struct, frozen=True):
    removed: list[str]
    added: list[str]


class Checkout(Protocol):
    """What drift needs from the disk and git. Nothing here looks outside the project."""

    @property
    def tree(self) -> Tree:
        """What is there and not ignored."""

    @property
    def is_complete(self) -> bool:
        """False when the project was too large to list, so that a name absent from `tree` may yet exist."""

    @property
    def removed(self) -> Tree:
        """The files that recent history has deleted or moved."""

    def may_exist(self, path: str) -> bool:
        """True too behind a link, in a submodule and in a folder that cannot be read."""

    def ignored_or_present(self, paths: Collection[str]) -> set[str]:
        """Those that git ignores, and those that may exist."""

    def read(self, path: str) -> str | None: ...
    def removal(self, path: str) -> Removal: ...

    def text_before_removal(self, file: str, path: str) -> str:
        """`file` as it was committed while the removed `path` still existed."""

    def text_before(self, commit: str | None, file: str) -> str:
        """`file` as it was committed before `commit`, or last of all if that is None."""

    def changes(self, path: str) -> list[tuple[str | None, list[Hunk]]]:
        """What each commit did to a file, the latest first. None stands for what is not yet committed."""


def join(folder: str, written: str) -> str | None:
    """None when the path leaves the project."""
    path = posixpath.normpath(posixpath.join(folder, written))
    return None if path.partition("/")[0] in ("..", "") else "" if path == "." else path


def upwards(folder: str) -> list[str]:
    """`folder` and each one above it, ending with the root."""
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]


def extension(path: str) -> str:
    stem, _, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if stem else ""


def name_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SOURCE_EXTENSIONS = name_set("""
    astro bash bat c cc cjs clj cpp cs css cts cu cxx dart erl ex exs fish gd go gradle graphql groovy h hpp hs java
    jl js jsx kt kts less lua mjs ml mts nim nix php pl prisma proto ps1 py pyi r rb rs sass scala scss sh sol sql
    svelte swift tf ts tsx vue zig zsh
""")
DOCUMENT_EXTENSIONS = name_set("adoc markdown md mdc mdx rst")
AUTHORED_EXTENSIONS = _SOURCE_EXTENSIONS | DOCUMENT_EXTENSIONS
_OTHER_EXTENSIONS = name_set("""
    cfg cmake conf csproj csv erb example gif htm html ico ini ipynb j2 jpeg jpg json json5 jsonc lock mk mod pdf plist
    png properties service sln svg tex toml tmpl txt webp xml yaml yml
""")
_EXTENSIONS = AUTHORED_EXTENSIONS | _OTHER_EXTENSIONS
_PLAIN_FILES = name_set("""
    Brewfile CODEOWNERS Caddyfile Containerfile Dockerfile Gemfile Jenkinsfile Justfile LICENSE Makefile Pipfile
    Procfile Rakefile VERSION Vagrantfile justfile
""")

_GENERATED_FOLDERS = DEPENDENCY_FOLDERS | name_set("""
    .build .cache .git .gradle .next .nuxt .output .svelte-kit .terraform .tmp .turbo .worktrees DerivedData
    __generated__ _build _site artifacts build cache coverage dist gen generated htmlcov logs obj out output outputs
    target temp tmp vendor worktrees
""")

_FOREIGN_FOLDERS = DEPENDENCY_FOLDERS | name_set(
    "vendor third_party third-party assets template templates fixtures __fixtures__ testdata"
)

_PLACEHOLDERS = name_set(
    "foo bar baz qux xxx xxxx xx xyz yyy yyyy yyyymmdd nnn nnnn nn your my something whatever placeholder"
)


def could_be_path(word: str) -> bool:
    """Whether it is spelt as a relative path, with no wildcard, variable or host."""
    if not _SPELLING.fullmatch(word) or _HOST.match(word) or "..." in word or "//" in word or not word.strip("./"):
        return False
    return "/" in word or "." in word.rstrip(".") or word in _PLAIN_FILES


def names_a_file(path: str) -> bool:
    return extension(path) in _EXTENSIONS or path.rpartition("/")[2] in _PLAIN_FILES


def is_generated(path: str) -> bool:
    """Made by a tool or by each developer, whether or not the project remembered to ignore it."""
    parts = path.split("/")
    return (
        not _GENERATED_FOLDERS.isdisjoint(parts)
        or bool(_GENERATED_OR_PRIVATE_FILE.search(parts[-1]))
        or f"{path}/".startswith(_PERSONAL_SETTINGS)
    )


def is_foreign(path: str) -> bool:
    """Part of another project, which this one ships or tests against."""
    return not _FOREIGN_FOLDERS.isdisjoint(path.split("/"))


def is_placeholder(path: str) -> bool:
    stems = (part.partition(".")[0] for part in path.split("/"))
    return (
        "[" in path
        or path.partition(".")[0] == "script"
        or any(word.lower() in _PLACEHOLDERS for word in _WORD.findall(path))
        or any(_PLACEHOLDER_NAME.fullmatch(stem) for stem in stems)
    )
