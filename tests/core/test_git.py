import subprocess
import time

import pytest

from cortexd.core.git import git, last_commit_time


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    folder = tmp_path / "repository"
    folder.mkdir()
    (folder / "a.txt").write_text("one\n")
    (folder / ".gitignore").write_text("build/\n")
    (folder / ".gitattributes").write_text("*.txt filter=mine diff=mine\n")
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.invalid commit -qm Start"):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("key", ["core.fsmonitor", "filter.mine.clean", "diff.mine.textconv", "diff.external"])
def test_a_command_that_the_repository_configures_never_runs(repository, tmp_path, key):
    marker = tmp_path / "ran"
    subprocess.run(["git", "config", key, f"touch {marker}; cat"], cwd=repository, check=True)
    (repository / "a.txt").write_text("two\n")

    assert git(repository, "status", "--short") == " M a.txt\n"
    assert "+two" in git(repository, "diff")
    assert "+one" in git(repository, "log", "-p")
    assert not marker.exists()

    subprocess.run(["git", "diff"], cwd=repository, capture_output=True, stdin=subprocess.DEVNULL)
    assert marker.exists()


def test_a_git_inside_the_project_is_passed_over(repository, monkeypatch):
    (repository / "git").write_text("#!/bin/sh\necho impostor\n")
    (repository / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(repository), prepend=":")

    assert "a.txt" in git(repository, "ls-files")


def test_nothing_found_is_an_answer_and_no_repository_is_not(repository, tmp_path):
    assert git(repository, "check-ignore", "--stdin", stdin="build/x\na.txt\n") == "build/x\n"
    assert git(repository, "check-ignore", "--stdin", stdin="a.txt\n") == ""
    assert git(tmp_path, "ls-files") is None
    assert git(tmp_path / "missing", "ls-files") is None


def test_the_last_commit_has_a_time(repository, tmp_path):
    assert last_commit_time(repository).timestamp() == pytest.approx(time.time(), abs=600)
    assert last_commit_time(tmp_path) is None
