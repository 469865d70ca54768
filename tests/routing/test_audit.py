import os
from datetime import datetime
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cortexd.routing.service import audit
from tests.routing.profile import HARD, OFFER, SECRET, Profile, older_row
from tests.support.machine import write


@pytest.fixture
def profile(machine):
    profile = Profile(machine, machine.hermes_home)
    profile.configure(decision_log=True)
    return profile


def test_a_row_has_every_field_of_the_older_plugin(profile):
    profile.configure(decision_log=True, shadow_mode=True, max="high")
    reply = profile.route(HARD, session_key="key", user_id="3", chat_id=-7)

    (row,) = profile.rows()
    decided = {name: reply[name] for name in ("id", "reason", "route_source", "route_detail", "matched_groups")}
    ids = {"session_key": "key", "platform": "discord", "user_id": "3", "chat_id": -7, "thread_id": None}
    outcome = {"effort": "high", "clamped_from": "xhigh", "shadow_mode": True, "override_applied": False}
    assert row.items() >= (decided | ids | outcome | {"message_preview": HARD}).items()
    assert datetime.fromisoformat(row["timestamp"]).tzinfo
    assert profile.audit.stat().st_mode & 0o777 == 0o600


def test_an_approvals_row_names_the_offer(profile):
    offered = profile.offer()
    profile.route("yes")

    (row,) = profile.rows()
    assert row["pending_effort"] == offered["effort"]
    assert (row["pending_task_preview"], row["pending_assistant_preview"]) == ("Why does the export hang?", OFFER)


def test_no_part_of_a_secret_is_kept_even_where_the_preview_would_cut_it(machine, profile):
    profile.route(f"{'x ' * 73}{SECRET} and more")

    kept = [profile.audit, *machine.state.glob("cortexd.db*")]
    assert all(SECRET[:8].encode() not in path.read_bytes() for path in kept)


def test_the_path_may_be_absolute_or_start_at_home(machine, profile):
    for written, path in (("~/a.jsonl", machine.home / "a.jsonl"), (f"{machine.root}/b/c", machine.root / "b/c")):
        profile.configure(decision_log=True, decision_log_path=written)
        profile.route(HARD)
        assert HARD in path.read_text()


@pytest.mark.parametrize("obstruct", [os.mkdir, os.mkfifo])
def test_an_audit_that_cannot_be_written_is_reported_and_routing_goes_on(profile, obstruct):
    profile.audit.parent.mkdir()
    obstruct(profile.audit)

    assert profile.effort() == "xhigh"
    assert str(profile.audit) in profile.warnings()["audit_unwritable"]
    assert "xhigh" in profile.command("recent")

    profile.audit.rename(profile.home / "aside")
    profile.route(HARD)
    assert not profile.warnings()


def test_rotation_keeps_the_newest_rows_in_a_bounded_number_of_files(machine, monkeypatch):
    monkeypatch.setattr(audit, "MAX_BYTES", 20)
    path = machine.folder() / "log"
    for number in range(1000, 1100):
        audit.append(path, b"%d" % number)

    assert sorted(one.name for one in path.parent.iterdir()) == ["log", "log.1", "log.2", "log.3"]
    assert [int(line) for line in audit.newest_first(path)] == list(range(1099, 1083, -1))


def test_a_torn_last_line_does_not_spoil_the_next(profile):
    write(profile.audit, '{"effort": "lo')
    profile.configure(decision_log=True, log_decisions=False)
    profile.route(HARD)

    assert profile.ask("/v1/router/stats")["efforts"] == {"xhigh": 1}


def test_the_newest_lines_cost_one_block_however_long_the_file(machine, monkeypatch):
    path = write(machine.root / "log", b"row\n" * 100_000)
    reads, pread = [], os.pread
    monkeypatch.setattr(os, "pread", lambda *args: reads.append(args) or pread(*args))

    assert len(list(islice(audit.newest_first(path), 20))) == 20
    assert len(reads) == 1


@given(text=st.text("ab\n", max_size=40), block=st.integers(1, 9))
def test_reading_from_the_end_gives_every_line_whatever_the_block_size(machine, text, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(audit, "_BLOCK_BYTES", block)
        assert list(audit.lines_from_end(write(machine.root / "log", text))) == text.encode().split()[::-1]


def test_the_older_plugins_rows_are_read_with_ours_and_masked(profile):
    junk = 'not json\n[1]\n{"effort": "loud"}\n' + older_row("x", "low", "0001-01-01T00:00:00+09:00")
    write(profile.audit, older_row(f"use {SECRET}", "high") + older_row("hi", "low", "2026-05-04T11:00:00") + junk)
    profile.route(HARD)

    recent = profile.ask("/v1/router/stats")["recent"]

    assert [row["message_preview"] for row in recent] == [HARD, "hi", "use [masked]"]
