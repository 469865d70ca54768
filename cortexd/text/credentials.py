"""Which files are never read for anyone. They are judged by name, since a file must not be read to find out."""

from pathlib import PurePath

from cortexd.text.secrets import is_credentials_file


def may_hold_credentials(*spellings: PurePath, within: PurePath | None = None) -> bool:
    """Give the path as it was written, and where it really leads.

    A repository's own config often holds a token, and a process's environment nearly always does. `within` is a folder
    that the user chose, so the names down to it do not count.
    """
    for path in spellings:
        named = path.relative_to(within) if within and path.is_relative_to(within) else path
        if is_credentials_file(named) or ".git" in named.parts or path.is_relative_to("/proc"):
            return True
    return False
