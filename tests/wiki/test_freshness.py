"""The index is never stale, warm equals cold, and an edit costs one file."""

import json
import os
import random
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from cortexd.engine import Engine
from cortexd.search import store
from cortexd.wiki.service import WikiService, index, listing
from cortexd.wiki.service.listing import stamp_of
from tests.support.knowledge import page
from tests.support.machine import eventually, write

NAMES = ["a", "b", "c", "d"]
FOLDERS = ["", "concepts/", "concepts/deep/", "raw/"]
QUESTIONS = [
    ("pages", {}),
    ("graph", {}),
    ("lint", {}),
    ("search", {"query": "walrus"}),
    ("search", {"query": "海象 b"}),
]


def answers(engine):
    def ask(route, fields):
        return json.loads(engine.answer(engine.operations[f"/v1/wiki/{route}"], json.dumps(fields).encode()))

    replies = [ask(*question) for question in QUESTIONS]
    return replies + [ask("page", {"name": entry["path"]}) for entry in replies[0]["pages"]]


def change_something(root, dice):
    """Returns the paths that a watcher would be told of."""
    path, other = (root / f"{dice.choice(FOLDERS)}{dice.choice(NAMES)}.md" for _ in range(2))
    action = dice.choice(["write", "write", "write", "disguised", "delete", "rename", "drop folder"])
    if action == "write" or not path.exists():
        words = " ".join(dice.choices(["walrus", "海象", "seal", *(f"[[{name}]]" for name in [*NAMES, "e"])], k=6))
        write(path, page(words, aliases=f"[{dice.choice('ef')}]"))
    elif action == "disguised":
        before = path.stat()
        path.write_text(path.read_text().replace("walrus", "narwal"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    elif action == "rename":
        other.parent.mkdir(parents=True, exist_ok=True)
        path.replace(other)
    elif action == "delete" or path.parent == root:
        path.unlink()
    else:
        shutil.rmtree(path.parent)
    return {path, path.parent, other}


@pytest.mark.parametrize("events_heard", [0, 0.5, 1])
def test_after_any_edits_a_warm_index_answers_as_a_new_one(wiki, machine, events_heard):
    dice = random.Random(events_heard)
    for step in range(60):
        changed = change_something(wiki.root, dice)
        if dice.random() < events_heard:
            machine.engine.service(WikiService).refresh(machine.engine.call(), changed)
        if step % 4 == 0:
            warm = answers(machine.engine)
            with closing(Engine(machine.config, machine.root / f"state-{step}", machine.hermes_home)) as cold:
                assert warm == answers(cold)
            # Graph and page reach backlinks by different ways.
            paths = [node["path"] for node in warm[1]["nodes"]]
            backlinks = {(one["path"], reply["path"]) for reply in warm[len(QUESTIONS) :] for one in reply["backlinks"]}
            assert backlinks == {(paths[one], paths[other]) for one, other in warm[1]["edges"]}


def test_an_edit_that_keeps_size_and_date_is_seen_once_the_index_has_settled(wiki):
    path = write(wiki.root / "a.md", "walrus")
    eventually(lambda: stamp_of(wiki.root, "a.md"))
    assert wiki.found("walrus") == ["a.md"]
    before = path.stat()

    path.write_text("narwal")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    eventually(lambda: stamp_of(wiki.root, "a.md"))

    assert (wiki.found("walrus"), wiki.found("narwal")) == ([], ["a.md"])


def test_an_edit_reads_one_file_and_lists_no_folder_and_a_restart_reads_none(wiki, machine, monkeypatch):
    wiki.write({f"concepts/{number}.md": "[[0]]" for number in range(30)})
    eventually(lambda: stamp_of(wiki.root, "concepts/29.md"))
    wiki.ask("pages")
    feature = machine.engine.service(WikiService)
    for _ in range(2):  # As the watcher does around setting its watches.
        feature.refresh(machine.engine.call(), None)
    touched = []
    for module, name in ((index, "read_text"), (listing, "_list_folder")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args, real=real: touched.append(args[0].name) or real(*args))

    path = write(wiki.root / "concepts/new.md", "walrus")
    eventually(lambda: stamp_of(wiki.root, "concepts/new.md"))
    feature.refresh(machine.engine.call(), {path})
    feature.refresh(machine.engine.call(), None)
    assert touched == ["new.md"]

    machine.restart_engine()
    assert wiki.found("walrus") == ["concepts/new.md"]
    assert [name for name in touched if name.endswith(".md")] == ["new.md"]


def test_a_sweep_looks_at_a_few_folders_and_reaches_all_in_turn(wiki, machine, monkeypatch):
    monkeypatch.setattr(index, "FOLDERS_PER_SWEEP", 4)
    wiki.write({f"{number}/a.md": "" for number in range(11)})
    eventually(lambda: stamp_of(wiki.root, "10"))
    wiki.ask("pages")
    feature, looked_at = machine.engine.service(WikiService), []
    for _ in range(2):  # As the watcher does around setting its watches.
        feature.refresh(machine.engine.call(), None)
    monkeypatch.setattr(index, "stamp_of", lambda root, path: looked_at.append(path) or stamp_of(root, path))

    for _ in range(3):
        feature.refresh(machine.engine.call(), None)

    assert sorted(looked_at) == sorted(["", *map(str, range(11))])


def test_two_processes_share_one_index(wiki, machine):
    wiki.write({"a.md": "walrus", "b.md": "walrus"}).ask("pages")
    (wiki.root / "a.md").rename(machine.root / "away.md")
    assert "a.md" not in machine.cli("wiki", "search", "walrus").stdout
    (machine.root / "away.md").rename(wiki.root / "a.md")

    assert wiki.found("walrus") == ["a.md", "b.md"]


@pytest.mark.parametrize("damage", ["deleted", "garbage", "table dropped", "folder blocked"])
def test_the_index_is_only_derived_data(wiki, machine, damage):
    wiki.write({"a.md": "walrus"}).ask("pages")
    (file,) = (machine.state / "wiki").glob("*.db")
    if damage == "table dropped":
        with closing(sqlite3.connect(file)) as db:
            db.execute("DROP TABLE passages")
    else:
        machine.restart_engine()
        shutil.rmtree(file.parent)
    if damage in ("garbage", "folder blocked"):
        write(file if damage == "garbage" else file.parent, b"not a database" * 100)

    assert wiki.found("walrus") == ["a.md"]


def test_only_so_many_indexes_are_kept(machine):
    for _ in range(store.MAX_INDEXES + 3):
        machine.ask("/v1/wiki/pages", wiki=machine.folder({"a.md": "A"}))

    assert len(list((machine.state / "wiki").glob("*.db"))) == store.MAX_INDEXES


def test_a_wiki_that_does_not_exist_is_not_watched(machine):
    feature = machine.engine.service(WikiService)
    feature.refresh(machine.engine.call(), None)

    assert list(feature.watched()) == []


async def test_the_daemon_indexes_and_announces_changes_before_anyone_asks(wiki, unstarted, machine):
    wiki.write({"a.md": "seal"})
    daemon = unstarted.start()
    eventually(
        lambda: str(wiki.root) in str(write(wiki.root / "a.md", str(time.time())) and daemon.logged("file_changed"))
    )

    async with daemon.events() as next_event:
        path = write(wiki.root / "new/folder/b.md", "walrus")
        while str(path) not in (await next_event("file_changed"))["paths"]:
            pass
        path.write_text("narwal")
        await next_event("file_changed", path=path)

    assert daemon.ask("/v1/wiki/search", query="narwal")["hits"][0]["path"] == "new/folder/b.md"
