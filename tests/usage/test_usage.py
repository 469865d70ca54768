import json
from datetime import UTC, datetime, timedelta

import pytest

from cortexd.client import RefusedError
from cortexd.daemon.metrics import MAX_MODELS
from tests.routing.cached_session import CLAUDE, GPT, RISKY, THANKS, WORK, CachedSession

CALL = {
    "session_id": "s",
    "model": CLAUDE,
    "effort": "high",
    "prompt_tokens": 1_000,
    "cache_read_tokens": 600,
    "cache_write_tokens": 100,
    "output_tokens": 50,
}


def converse(asker):
    """Four calls of 84,000 tokens: a first, a hit that was kept, a change of effort, and one after a pause."""
    session = CachedSession(asker, prompt_chars={"total": 1_000, "context": 100, "memory": 20, "notes": 5})
    for text in (WORK, THANKS, RISKY):
        session.turn(text)
    session.wait(600)
    session.call("xhigh")


def test_what_was_measured_is_summed_by_day_model_and_effort(machine):
    today = datetime.now(UTC)
    earlier, long_ago = today - timedelta(days=3), today - timedelta(days=40)
    for fields in (
        {"at": long_ago},
        {"at": earlier},
        {"at": today, "effort": "low"},
        {"at": today, "model": GPT, "effort": None},
    ):
        machine.ask("/v1/route/usage", **CALL | fields)
    machine.restart_engine()

    usage = machine.ask("/v1/usage")

    assert usage["measured"] == {"calls": 3} | {name: 3 * CALL[name] for name in CALL if name.endswith("_tokens")}
    assert [[(group["name"], group["calls"]) for group in usage[by]] for by in ("by_day", "by_model", "by_effort")] == [
        [(str(earlier.date()), 1), (str(today.date()), 2)],
        [(CLAUDE, 2), (GPT, 1)],
        [("low", 1), ("high", 1), ("unset", 1)],
    ]
    assert machine.ask("/v1/usage", days=60)["measured"]["calls"] == 4
    assert machine.ask("/v1/usage", home=machine.folder())["measured"]["calls"] == 0


def test_misses_and_parts_are_estimated_apart(machine):
    converse(machine)

    once = {"count": 1, "tokens": 84_000}
    parts = {"context_tokens": 33_600, "memory_tokens": 6_720, "notes_tokens": 1_680}
    assert machine.ask("/v1/usage")["estimated"] == {
        "misses": {"effort_changed": once, "expired": once},
        "kept": once,
        "parts": {"calls": 4, "prompt_tokens": 336_000, **parts},
    }


def test_the_command_leads_with_the_totals(machine):
    assert "No model call was reported in the last 30 days" in machine.cli("usage").stdout
    converse(machine)

    shown = machine.cli("usage", "7").stdout

    assert shown.startswith(
        "4 model calls in the last 7 days: 336,000 tokens in, 25% of them from the cache; 2,000 out"
    )
    measured, estimated = shown.split("Estimated")
    assert CLAUDE in measured
    for text in ("the effort changed", "the cache had expired", "kept the effort on 1 turn", "context files"):
        assert text in estimated
    assert json.loads(machine.cli("usage", "--json").stdout) == machine.ask("/v1/usage")
    assert machine.cli("usage", "0").returncode == 2


def test_a_models_name_stays_text(machine):
    machine.ask("/v1/route/usage", **CALL | {"model": "@everyone `x`\x1b[2J sk-" + "a1B2" * 8})

    shown, summary = machine.cli("usage").stdout, machine.ask("/v1/usage")["summary"]

    assert ("\x1b" in shown, "a1B2" in shown) == (False, False)
    assert summary[1].startswith("- `@everyone 'x'")


def test_bad_figures_are_refused_and_absent_ones_change_nothing(daemon):
    for fields in (
        {"prompt_tokens": -1},
        {"cache_read_tokens": -1},
        {"output_tokens": 10**12},
        {"prompt_tokens": 1.5},
        {"cache_read_tokens": 950},
        {"effort": "lots"},
        {"at": "9999-12-31T00:00:00Z"},
        {"prompt_chars": {"total": 10, "memory": 11}},
    ):
        with pytest.raises(RefusedError) as refusal:
            daemon.ask("/v1/route/usage", **CALL | fields)
        assert refusal.value.status == 400, fields

    assert daemon.ask("/v1/route/usage", session_id="s", model=CLAUDE)["counted"] is False
    assert daemon.ask("/v1/usage")["measured"]["calls"] == 0


async def test_prometheus_gets_the_same_figures_for_a_bounded_number_of_models(daemon):
    converse(daemon)
    for number in range(MAX_MODELS + 2):
        daemon.ask("/v1/route/usage", **CALL | {"model": f"model-{number}", "side_task": True})

    async with daemon.http() as http, http.get("/metrics") as response:
        lines = (await response.text()).splitlines()

    assert {
        f'cortexd_tokens_total{{effort="high",kind="cache_read",model="{CLAUDE}"}} 84000.0',
        'cortexd_model_calls_total{effort="high",model="other"} 3.0',
        'cortexd_estimated_cache_misses_total{cause="expired"} 1.0',
        'cortexd_estimated_part_tokens_total{part="memory"} 6720.0',
        "cortexd_estimated_spared_tokens_total 84000.0",
    } <= set(lines)
