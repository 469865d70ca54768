"""Which files cortexd's tools may read for a chat: no more than the agent can read already."""

import os
from dataclasses import dataclass
from pathlib import Path

from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.home import default_home_of
from cortexd.text.paths import may_hold_credentials

_CREDENTIALS = "it may hold credentials"


class AccessDeniedError(UnreadableError):
    """The caller may not read the file."""


@dataclass(frozen=True, slots=True)
class FileAccess:
    project: Path | None
    forbidden: tuple[Path, ...] = ()
    """Folders that hold other chats' text. A gateway's project is often the user's home, which contains them."""
    sandboxed: bool = False

    def admit(self, path: Path) -> Path:
        """The real path, if it may be read. The reason for a refusal does not reveal whether the file exists."""
        if self.sandboxed:
            raise AccessDeniedError("Hermes's terminal is sandboxed, so this machine's files are not the agent's")
        if self.project is None:
            raise AccessDeniedError("the request names no project")
        real, project = _real(path), _real(self.project)
        if not real.is_relative_to(project):
            raise AccessDeniedError("it is outside the project")
        refuse_credentials(path)
        if _is_a_dotfile_of_the_home(real, project):
            raise AccessDeniedError(_CREDENTIALS)
        for folder in map(_real, (*self.forbidden, *map(default_home_of, self.forbidden))):
            # A project below such a folder, like ~/.hermes/workspace, is an ordinary one.
            if real.is_relative_to(folder) and folder.is_relative_to(project):
                raise AccessDeniedError("it is part of Hermes's or cortexd's own state")
        return real


def refuse_credentials(path: Path) -> None:
    """This applies to the owner too."""
    if may_hold_credentials(path, _real(path)):
        raise AccessDeniedError(_CREDENTIALS)


def _is_a_dotfile_of_the_home(real: Path, project: Path) -> bool:
    """The home's dotfiles hold tokens under many names."""
    home = _real(Path.home())
    return home.is_relative_to(project) and home in real.parents and real.relative_to(home).parts[0][0] == "."


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
