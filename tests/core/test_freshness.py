import os
from pathlib import Path

from cortexd.core.freshness import Disk, stamp
from tests.support.machine import eventually, write


def test_a_file_younger_than_a_clock_tick_proves_nothing(machine, monkeypatch):
    path = write(machine.home / "a.md", "One.")
    monkeypatch.setattr("time.time_ns", lambda: stamp(path).ctime_ns + 1)
    disk = Disk()

    disk.read(path)

    assert (disk.dependencies.have_changed(), disk.dependencies.are_unchanged()) == (False, False)


def test_a_folder_swapped_for_a_link_is_a_change_though_the_file_is_the_same(machine):
    path = write(machine.home / "docs/a.md", "One.")
    eventually(lambda: not stamp(path).is_too_young())
    disk = Disk()
    disk.read(disk.resolve(path))
    assert disk.dependencies.are_unchanged()

    path.parent.symlink_to(path.parent.rename(machine.home / "elsewhere"))

    assert not disk.dependencies.are_unchanged()


def test_a_path_resolves_as_the_system_resolves_it(machine):
    root = machine.folder({"real/file": ""})
    (root / "link").symlink_to("real")
    (root / "real/alias").symlink_to("file")
    names = ("real/file", "link/file", "real/alias", "link/../real", "real/../link", "link/absent", "real/file/below")

    for path in (*(root / name for name in names), Path(f"/{root}"), Path("/"), Path("relative")):
        assert Disk().resolve(path) == Path(os.path.realpath(path))
