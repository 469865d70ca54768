import sqlite3
from contextlib import closing

import pytest

from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.history import History
from tests.support.hermes_db import HermesDatabase
from tests.support.machine import write


@pytest.fixture
def hermes(machine, hermes_python):
    with HermesDatabase(hermes_python, machine.hermes_home) as database:
        yield database


@pytest.fixture
def history(machine):
    return History(machine.hermes_home)


def texts(messages):
    return [message.text for message in messages]


def test_each_message_is_seen_while_hermes_has_the_database_open(hermes, history):
    hermes.session("s1", "first", "reply")
    assert texts(history.recent("s1", 5)) == ["first", "reply"]

    call = {"id": "c1", "type": "function", "function": {"name": "terminal", "arguments": '{"command": "ls"}'}}
    hermes.call("append_message", session_id="s1", role="assistant", content=None, tool_calls=[call])
    hermes.call("append_message", session_id="s1", role="tool", content="raw output", tool_name="terminal")
    hermes.talk("s1", [{"type": "text", "text": "a photo"}, {"type": "image_url", "image_url": {"url": "x" * 50_000}}])

    assert [(one.text, one.exchanges_ago) for one in history.recent("s1", 2)] == [("reply", 1), ("a photo", 0)]
    assert texts(history.transcript("s1")) == ["first", "reply", 'terminal {"command": "ls"}', "raw output", "a photo"]


def test_a_transcript_is_uncut(hermes, history):
    hermes.session("s1", "word " * 40_000 + "end")

    assert history.transcript("s1")[0].text.endswith("end")
    assert len(history.recent("s1", 1)[0].text) <= 16_000


def test_search_uses_prefixes_and_treats_words_as_words(hermes, history):
    hermes.session("s1", "the backups are encrypted", 'NEAR "quoted" OR not')
    hermes.session("s2", "backups run nightly")

    assert texts(history.search([["backup"], ["encrypt", "cipher"]], None, 1)) == ["the backups are encrypted"]
    assert texts(history.search([["nightly"], ["weekly"]], None, 9)) == ["backups run nightly"]
    assert texts(history.search([["backup"]], ["s2"], 9)) == ["backups run nightly"]
    assert texts(history.search([["NEAR"], ['"quoted'], ["OR"]], None, 9)) == ['NEAR "quoted" OR not']
    assert history.search([["backup"]], [], 9) == []


def test_compacted_messages_were_said_and_rewound_ones_were_not(hermes, history):
    hermes.session("s1", "plan alpha", "done")
    summary = {"role": "user", "content": "[CONTEXT COMPACTION — REFERENCE ONLY] plan alpha"}
    hermes.call("archive_and_compact", session_id="s1", compacted_messages=[summary])
    hermes.talk("s1", "plan beta")
    hermes.call("rewind_to_message", session_id="s1", target_message_id=4)

    assert texts(history.search([["plan"]], None, 9)) == ["plan alpha"]


def test_a_chat_is_the_sessions_of_one_key_or_one_lineage(hermes, history):
    for session, key in (("ann-1", "ann"), ("ann-2", "ann"), ("bob-1", "bob"), ("shell-1", None), ("shell-2", None)):
        hermes.session(session, key=key)
    hermes.session("delegate", parent_session_id="ann-2")
    hermes.session("shell-3", parent_session_id="shell-1")

    assert set(history.chat_of("delegate").sessions) == {"delegate", "ann-1", "ann-2"}
    assert [history.chat_of(one).key for one in ("ann-1", "shell-3", "unknown")] == ["ann", "shell-1", "unknown"]
    assert history.chat_of("shell-2").sessions == ("shell-2",)


def test_an_older_schema_is_read_as_far_as_it_goes(machine, history):
    with closing(sqlite3.connect(write(machine.hermes_home / "state.db", ""))) as db, db:
        db.execute("CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content, timestamp)")
        db.execute("INSERT INTO messages VALUES (1, 's1', 'user', 'hello', 'not a time')")
    before = (machine.hermes_home / "state.db").read_bytes()

    assert (texts(history.recent("s1", 5)), history.chat_of("s1").sessions) == (["hello"], ("s1",))
    with pytest.raises(UnreadableError, match="messages_fts"):
        history.search([["hello"]], None, 5)
    assert (machine.hermes_home / "state.db").read_bytes() == before


def test_no_database_is_no_history_and_a_broken_one_is_reported(machine, history):
    assert history.recent("s1", 5) == []
    assert not machine.hermes_home.exists()

    write(machine.hermes_home / "state.db", "not a database" * 100)

    chain = machine.ask("/v1/resolve", question="What did we just do?", session_id="s1")["chain"]
    assert "state.db cannot be read" in chain[0]["found"]
