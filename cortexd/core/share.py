"""The files that ship beside the code: the example config, the units and the plist."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def shared_text(name: str) -> str:
    """A wheel has them under `share/`; a checkout has them at its top."""
    packaged = _PACKAGE / "share" / name
    return (packaged if packaged.exists() else _PACKAGE.parent / name).read_text(encoding="utf-8")
