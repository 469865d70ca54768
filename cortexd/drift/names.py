"""What can be told of a path from its spelling alone."""

import re

from cortexd.drift.tree import extension
from cortexd.text.folders import DEPENDENCY_FOLDERS


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SOURCE_EXTENSIONS = words("""
    astro bash bat c cc cjs clj cpp cs css cts cu cxx dart erl ex exs fish gd go gradle graphql groovy h hpp hs java
    jl js jsx kt kts less lua mjs ml mts nim nix php pl prisma proto ps1 py pyi r rb rs sass scala scss sh sol sql
    svelte swift tf ts tsx vue zig zsh
""")
DOCUMENT_EXTENSIONS = words("adoc markdown md mdc mdx rst")
AUTHORED_EXTENSIONS = _SOURCE_EXTENSIONS | DOCUMENT_EXTENSIONS
_OTHER_EXTENSIONS = words("""
    cfg cmake conf csproj csv erb example gif htm html ico ini ipynb j2 jpeg jpg json json5 jsonc lock mk mod pdf plist
    png properties service sln svg tex toml tmpl txt webp xml yaml yml
""")
_EXTENSIONS = AUTHORED_EXTENSIONS | _OTHER_EXTENSIONS
_PLAIN_FILES = words("""
    Brewfile CODEOWNERS Caddyfile Containerfile Dockerfile Gemfile Jenkinsfile Justfile LICENSE Makefile Pipfile
    Procfile Rakefile VERSION Vagrantfile justfile
""")

_GENERATED_FOLDERS = DEPENDENCY_FOLDERS | words("""
    .build .cache .git .gradle .next .nuxt .output .svelte-kit .terraform .tmp .turbo .worktrees DerivedData
    __generated__ _build _site artifacts build cache coverage dist gen generated htmlcov logs obj out output outputs
    target temp tmp vendor worktrees
""")
_PERSONAL_SETTINGS = (".claude/settings.json", ".cursor/mcp.json", ".vscode/", ".idea/")
_GENERATED_OR_PRIVATE_FILE = re.compile(
    r"""^\.env(?!.*(?:example|sample|template))
    | [._-](?:local|override|generated|gen|min|pb|pb2|g|freezed)(?:\.|$)
    | \.(?:log|db|sqlite3?|env|pem|key|pid|sock|exe|dll|so|jar|apk|zip|gz|bak|tmp)$""",
    re.VERBOSE,
)

_STAND_INS = words(
    "foo bar baz qux xxx xxxx xx xyz yyy yyyy yyyymmdd nnn nnnn nn your my something whatever placeholder"
)
_STAND_IN_NAME = re.compile(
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


def is_placeholder(path: str) -> bool:
    stems = (part.partition(".")[0] for part in path.split("/"))
    return (
        "[" in path
        or path.partition(".")[0] == "script"
        or any(word.lower() in _STAND_INS for word in _WORD.findall(path))
        or any(_STAND_IN_NAME.fullmatch(stem) for stem in stems)
    )
