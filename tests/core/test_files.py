import errno

import pytest

from cortexd.core.files import create_exclusively, read_text, write_atomically
from cortexd.errors import UnreadableError
from tests.support.machine import write


def test_a_write_keeps_the_link_and_the_mode(machine):
    real = write(machine.home / "dotfiles/config", "old")
    real.chmod(0o640)
    (link := machine.home / "config").symlink_to(real)

    write_atomically(link, b"new")

    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o640)


def test_creating_never_overwrites(machine):
    path = write(machine.home / "SOUL.md", "mine")

    with pytest.raises(FileExistsError):
        create_exclusively(path, b"default")

    assert [(entry.name, entry.read_text()) for entry in machine.home.iterdir()] == [("SOUL.md", "mine")]


def test_an_unreadable_file_says_why(machine, monkeypatch):
    def deny(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr("os.open", deny)  # A mode would not stop root, which CI may be.
        with pytest.raises(UnreadableError, match="permission to read it is denied"):
            read_text(machine.home / "AGENTS.md")


def test_creating_works_where_there_are_no_hard_links(machine, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr("pathlib.Path.hardlink_to", refuse)
    path = machine.folder() / ("long" * 63)

    create_exclusively(path, b"One.")
    with pytest.raises(FileExistsError):
        create_exclusively(path, b"Two.")

    assert [(one, one.read_bytes()) for one in path.parent.iterdir()] == [(path, b"One.")]
