import signal

import pytest

from tests.support.machine import write
from tests.support.provider import ToolCall

WORK = "Refactor the invoice module and add tests for it"
LONG_ANSWER = "The totals are now rounded in one place. " * 1_000
RULES = "Keep each function short, and name it for what it returns.\n" * 100
MEMORY = "Prefers short answers, with the command first."


@pytest.mark.parametrize(("shape", "hooks"), [("anthropic", "inline"), ("responses", "threaded")])
def test_chatter_keeps_the_cache_risk_does_not_and_usage_matches_the_provider(machine, daemon, hermes, shape):
    root, cache = machine.repository({"AGENTS.md": RULES}), hermes.provider.keep_a_cache()
    write(hermes.home / "memories/MEMORY.md", MEMORY)
    hermes.configure(root, shape, agent={"reasoning_effort": "medium"}).install_plugin().start()

    work = hermes.say(WORK, ToolCall("read_file", {"path": "AGENTS.md"}), LONG_ANSWER).request
    write(root / "AGENTS.md", f"{RULES}Use tabs.\n")
    thanks = hermes.say("thanks").request
    own = hermes.say("[IMPORTANT: Background process 7 completed (exit code 0).]").request
    risky = hermes.say("drop the prod db").request

    assert (work.effort, thanks.effort, own.effort) == ("high",) * 3
    assert risky.effort in ("xhigh", "max")  # Hermes translates it for the model.
    assert [call["cache_read_tokens"] > 0 for call in cache.calls] == [False, True, True, True, False]
    usage = daemon.ask("/v1/usage")
    assert usage["measured"] == cache.totals(reports_writes=shape == "anthropic")
    assert [(group["name"], group["calls"]) for group in usage["by_effort"]] == [("high", 4), ("xhigh", 1)]
    estimated = usage["estimated"]
    assert (list(estimated["misses"]), estimated["kept"]["count"]) == (["effort_changed"], 2)
    assert estimated["parts"]["context_tokens"] / 5 == pytest.approx(len(RULES) / 4, rel=0.4)
    assert 0 < estimated["parts"]["notes_tokens"] < estimated["parts"]["context_tokens"]
    assert len(MEMORY) / 4 < estimated["parts"]["memory_tokens"] / 5 < 200
    assert "wanted low; kept high, since a change would re-read" in hermes.say("/reasoning-router recent").chat[0]
    assert f"5 calls, {usage['measured']['prompt_tokens']:,} tokens in" in hermes.say("/cortex usage").chat[0]
    assert hermes.complaints() == []


@pytest.mark.parametrize("hooks", ["inline", "threaded"])
def test_the_background_review_shares_the_turns_cache(machine, daemon, hermes):
    cache = hermes.provider.keep_a_cache()
    hermes.configure(machine.folder(), "anthropic", memory={"nudge_interval": 1}, agent={"reasoning_effort": "low"})
    hermes.install_plugin().start()

    turn, review = hermes.say(WORK, "Done.", "Nothing to save.").requests

    assert (turn.effort, review.effort) == ("high", "high")
    assert daemon.ask("/v1/usage")["measured"] == cache.totals(reports_writes=True)


def test_a_turn_does_not_wait_for_its_report(machine, daemon, hermes):
    hermes.provider.keep_a_cache()
    hermes.configure(machine.folder(), "anthropic").install_plugin().start()
    hermes.say("hello")

    def stop_the_daemon():
        daemon.process.send_signal(signal.SIGSTOP)
        return ToolCall("todo", {})

    def resume_it():
        daemon.process.send_signal(signal.SIGCONT)
        return "Done."

    hermes.say(WORK, stop_the_daemon, resume_it)

    # Had the turn waited for the first call's report, that would have missed its deadline.
    assert daemon.ask("/v1/usage")["measured"]["calls"] == 3
    assert hermes.complaints() == []
