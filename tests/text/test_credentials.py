from pathlib import PurePath

import pytest

from cortexd.text.paths import may_hold_credentials


@pytest.mark.parametrize("path", ["/code/.env", "/home/a/.ssh/config", "/code/.git/config", "/proc/1/environ"])
def test_either_spelling_of_a_private_file_is_enough(path):
    harmless, private = PurePath("/code/notes.md"), PurePath(path)

    assert may_hold_credentials(harmless, private)
    assert may_hold_credentials(private, harmless)
    assert may_hold_credentials(private, within=PurePath("/"))


@pytest.mark.parametrize("path", ["/code/.gitignore", "/code/.github/ci.md", "/code/proc/notes.md", "proc/notes.md"])
def test_a_similar_name_is_an_ordinary_file(path):
    assert not may_hold_credentials(PurePath(path))


@pytest.mark.parametrize(
    ("path", "expected"),
    [("/p/.env.local", True), ("/h/.SSH/notes.txt", True), ("/p/secrets.txt", True), ("/p/docs/style.md", False)],
)
def test_credentials_files_are_known_by_name(path, expected):
    assert may_hold_credentials(PurePath(path)) is expected


def test_the_folder_that_the_user_chose_may_have_any_name():
    project = PurePath("/code/.git/trees/fix")

    assert not may_hold_credentials(project / "AGENTS.md", within=project)
    assert may_hold_credentials(project / ".env", within=project)
