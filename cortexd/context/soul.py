"""`SOUL.md`: the agent's identity, which comes from the Hermes home and never from a project."""

from dataclasses import dataclass, replace
from pathlib import Path

from cortexd.context.files import ContextFile, Files, Loaded, ScanText, SkipCause, Skipped
from cortexd.context.misplaced import misplaced_in_home
from cortexd.errors import MissingError, UnreadableError
from cortexd.hosts.hermes.home import SOUL_NAME
from cortexd.text.printable import printable

DEFAULT_SOUL = (
    "You are Hermes Agent, a capable assistant. Answer plainly and keep it brief. "
    "Use your tools when they help, and say so when you are not sure.\n"
)


@dataclass(frozen=True, slots=True)
class Soul:
    files: tuple[Loaded, ...] = ()
    """One or none."""
    skipped: tuple[Skipped, ...] = ()
    missing: bool = False
    """The home exists and has no such file, so the default may be written."""


def load_soul(home: Path, files: Files, scan_text: ScanText, max_chars: int) -> Soul:
    soul = _soul(home, files, scan_text, max_chars)
    return replace(soul, skipped=(*soul.skipped, *misplaced_in_home(home, files)))


def _soul(home: Path, files: Files, scan_text: ScanText, max_chars: int) -> Soul:
    path = home / SOUL_NAME
    try:
        # A home's other files change all the time, so it is listed only when it must be.
        if not files.exists(path):
            spellings = sorted(name for name, _ in files.entries(home) if name.lower() == SOUL_NAME.lower())
            if not spellings:
                return Soul(missing=True)
            path = home / spellings[0]
        source = files.read(path)
    except MissingError:
        return Soul()
    except UnreadableError as error:
        return Soul(skipped=(Skipped(path, SkipCause.REFUSED, str(error)),))
    document = ContextFile.scanned(path, SOUL_NAME, source, scan_text, max_chars, place=printable(path))
    if not document.body:
        return Soul(skipped=(Skipped(path, SkipCause.EMPTY, "it is empty"),))
    return Soul((document.cut_to(max_chars),))
