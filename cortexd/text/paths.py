"""What can be told from a path's name: whether it holds dependencies or credentials, and how it reads as text."""

import os
import re
from fnmatch import fnmatchcase
from pathlib import PurePath

DEPENDENCY_FOLDERS = frozenset(
    {"node_modules", "bower_components", "Pods", "venv", ".venv", "site-packages", "__pycache__"}
)
"""A package manager or an interpreter fills them, so nothing in them is the user's own writing."""

NEVER_SEARCHED = DEPENDENCY_FOLDERS | {".git", ".hub", ".archive"}
"""For instruction files and skills. The last two are where Hermes keeps skills that it does not load."""
VENDORED_FOLDERS = frozenset({"vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty"})
"""Copies of other people's code, which are often committed."""


_NAMES = (
    *(".env", ".env.*", "*.env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials"),
    *("*.pem", "*.key", "*.p12", "*.pfx", "*.kdbx", "id_rsa*", "id_ed25519*", "id_ecdsa*", "auth.json"),
    *("credentials", "credentials.*", "secret", "secret.*", "secrets", "secrets.*", "passwords.*"),
    *("*token.txt", "*tokens.txt", "token.json", "*key.txt", "*keys.txt", "*password.txt"),
)
# A repository's own config often holds a token in a remote's URL.
_FOLDERS = frozenset({".git", ".ssh", ".aws", ".gnupg", ".kube", ".secrets", ".password-store"})


def path_text(path: PurePath | str) -> str:
    """For a reply: a file's name need not be valid Unicode, and JSON must."""
    return os.fsencode(path).decode(errors="replace")


def remote_place(url: str) -> tuple[str, str]:
    """The host and path of a git remote, which its SSH and HTTPS forms share."""
    address = url.lower().rpartition("://")[2].rpartition("@")[2].rstrip("/").removesuffix(".git")
    host, _, path = re.sub(r":\d+/|:/?", "/", address, count=1).partition("/")
    return (host.removeprefix("www."), path) if "." in host or ":" in url else ("", address)


def may_hold_credentials(*spellings: PurePath, within: PurePath | None = None) -> bool:
    """Give the path as it was written, and where it really leads.

    `within` is a folder that the user chose, so the names down to it do not count.
    """
    for path in spellings:
        if path.is_relative_to("/proc"):  # A process's environment nearly always holds some.
            return True
        named = path.relative_to(within) if within and path.is_relative_to(within) else path
        if not _FOLDERS.isdisjoint(map(str.lower, named.parts)) or any(
            fnmatchcase(named.name.lower(), glob) for glob in _NAMES
        ):
            return True
    return False
