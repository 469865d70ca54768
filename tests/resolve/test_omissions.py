"""A search that stops early says so, and never concludes that something is absent."""

import errno
import os
import socket
from contextlib import ExitStack

import pytest

from tests.support.machine import write

CUT_SHORT = "The search was cut short: "


@pytest.fixture
def crowded(desk, monkeypatch):
    monkeypatch.setattr("cortexd.core.folders.MAX_NAMES", 40)
    for number in range(50):
        desk.save(f"data/{number}.csv", "")
    return desk


@pytest.fixture
def locked(desk, monkeypatch):
    """Permissions do not stop the root user, so the refusal is injected."""
    folder, scandir = desk.save("private/plan.txt", "").parent, os.scandir

    def refusing(path):
        if path == folder:
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    return desk


def test_a_file_that_a_short_search_did_not_reach_is_not_said_to_be_absent(crowded):
    reply = crowded.ask("Does totals.csv exist?")

    assert (reply["answer"], reply["action"]) == ("totals.csv was not found.", "verify")
    assert reply["next_step"].endswith(f"{CUT_SHORT}not every name was read in data/.")


def test_a_crowded_folder_does_not_hide_the_next_one(crowded):
    crowded.save("docs/importing.md", "# Importing\n\nRun `bin/import`.")

    reply = crowded.ask("How do I import?")

    assert "Run `bin/import`." in reply["answer"]


def test_a_folder_that_cannot_be_listed_is_not_taken_for_empty(locked):
    assert "Permission denied" in locked.ask("List the files in private/")["chain"][0]["found"]
    assert "Permission denied" in locked.ask("What is the project structure?")["answer"]
    assert locked.ask("Does plan.txt exist?")["action"] == "verify"


def test_a_folder_that_holds_only_generated_things_is_not_empty(desk):
    desk.save("site/dist/index.html", "")

    assert "site/ (dist/)" in desk.ask("What is the project structure?")["answer"]
    assert desk.ask("List the files in site/")["answer"] == "site:\ndist/"


@pytest.mark.parametrize(
    ("folder", "name"), [("src/main/java/org/shop", "Cart.java"), (".github/workflows", "ci.yml"), ("app/db", "seeds/")]
)
def test_a_name_is_found_at_any_depth(desk, folder, name):
    desk.save(f"{folder}/{name.replace('/', '/first.sql')}", "")

    assert desk.ask(f"Does {name} exist?")["answer"] == f"{folder}/{name.rstrip('/')} exists."


def test_absence_after_a_full_search_says_where_was_not_searched(desk):
    reply = desk.ask("Does bundle.js exist?")

    assert (reply["action"], reply["next_step"]) == ("act", None)
    assert "leaving aside hidden, dependency and build folders" in reply["answer"]
    assert desk.ask("Does ./bundle.js exist?")["answer"] == "./bundle.js does not exist."


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"README.md": "x" * (2**20 + 1)}, "README.md was not read ("),
        ({f"{number}.toml": "a = 1" for number in range(21)}, "only 20 settings files were read"),
        ({"app.toml": "# queue size\n" * 3_000}, "app.toml is too long"),
        ({"package.json": "{"}, "package.json was not read ("),
    ],
)
def test_each_bound_on_the_projects_files_is_named(desk, files, said):
    for name, text in files.items():
        desk.save(name, text)

    assert CUT_SHORT + said in desk.ask("What is the queue size?")["next_step"]


def test_a_file_that_is_not_the_callers_is_not_named(desk):
    desk.save("secrets.yaml", "queue_size: 4")
    (desk.project / "README.md").symlink_to(write(desk.machine.home / "notes.md", "Text."))

    assert CUT_SHORT not in desk.ask("What is the queue size?", session_id="s1")["next_step"]


def test_a_question_that_names_too_many_files_is_told_so(desk):
    assert "only the first 3 files" in desk.ask("Do a.txt, b.txt, c.txt and e.txt exist?")["next_step"]


@pytest.mark.parametrize(("bound", "most"), [("MAX_FILES", 2), ("MAX_TEXT_BYTES", 40)])
def test_a_full_index_keeps_what_is_nearest_the_root_and_says_so(desk, monkeypatch, bound, most):
    monkeypatch.setattr(f"cortexd.resolve.service.indexes.{bound}", most)
    for name in ("z.md", "docs/b.md", "docs/deep/a.md"):
        desk.save(name, f"The kiln {name[-4]}.".ljust(16))

    reply = desk.ask("kiln")

    assert {one["where"] for one in reply["candidates"]} == {"z.md", "docs/b.md"}
    assert f"{CUT_SHORT}the index is full, and stops before docs/deep/a.md" in reply["next_step"]


def test_a_first_question_is_answered_in_time_from_part_of_the_index(desk, monkeypatch):
    desk.save("README.md", "The kiln is fired on Mondays.")
    for number in range(5):
        desk.save(f"docs/{number}.md", f"Glaze {number}.")
    with monkeypatch.context() as hurried:
        hurried.setattr("cortexd.resolve.service.world.INDEXING_SECONDS", 0)
        first = desk.ask("When is the kiln fired?")

    assert "Mondays" in first["answer"]
    assert "the index is not complete, with 5 files to go" in first["next_step"]
    assert CUT_SHORT not in desk.ask("When is the kiln fired?")["next_step"]


def test_the_records_of_sessions_do_not_crowd_out_an_older_note(desk):
    desk.remember("Chose polling because the vendor has no webhooks.", file="checkpoints/choices.md", days_ago=0.5)
    for number in range(13):
        desk.machine.ask("/v1/checkpoint", session_id=f"s{number}", user_message="go", assistant_response="Done.")

    assert "no webhooks" in desk.ask("Why did we choose polling?")["answer"]


def test_a_list_of_ports_that_is_cut_shows_it(desk):
    with ExitStack() as servers:
        for _ in range(13):
            servers.enter_context(socket.create_server(("127.0.0.1", 0)))

        assert desk.ask("Which ports are listening?")["answer"].endswith(", ….")
