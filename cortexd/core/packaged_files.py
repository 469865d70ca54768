"""The data files that ship with the code: the example config, the units and the plist."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def packaged_text(name: str) -> str:
    """In a wheel the files are under `share/`; in a checkout they are at the top level."""
    packaged = _PACKAGE / "share" / name
    return (packaged if packaged.exists() else _PACKAGE.parent / name).read_text(encoding="utf-8")
