import json
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper, save
from tokenizers import Tokenizer, models, pre_tokenizers

from cortexd.cli import main
from cortexd.routing import store as route_records
from cortexd.routing.service import minilm
from tests.routing.profile import HARD, Profile, older_row
from tests.support.machine import write

ALIKE = {
    "low": ("thank you kindly", "thank you so kindly", "thank you very kindly"),
    "high": ("fix the parser bug", "fix the lexer bug", "fix that parser bug"),
}


@pytest.fixture
def profile(machine):
    return Profile(machine, machine.hermes_home)


@pytest.fixture
def router(capsys):
    def run(*args, code=0):
        assert main(["router", *map(str, args)]) == code
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in args or "json" in args else err if code else out

    return run


def log_of(machine, messages, extra=""):
    rows = "".join(older_row(text, effort) for effort, texts in messages.items() for text in texts)
    return write(machine.root / "log.jsonl", rows + extra)


def test_stats_work_on_a_default_install(profile, router):
    for platform in ("discord", "discord", "telegram"):
        profile.route(HARD, platform=platform)
    profile.route(HARD, user_effort="low")

    stats = profile.ask("/v1/router/stats", recent=1)

    assert (stats["total"], stats["applied"], stats["efforts"]) == (4, 3, {"low": 1, "xhigh": 3})
    assert [(one["name"], one["total"]) for one in stats["by_platform"]] == [("discord", 3), ("telegram", 1)]
    assert stats["by_rule"][1] == {"name": "explicit: user_effort", "total": 1, "efforts": {"low": 1}}
    assert [one["effort"] for one in stats["recent"]] == ["low"]
    assert router("stats").startswith("4 decisions in the last 30 days: low 25%, xhigh 75%")
    assert "`telegram` xhigh 1" in profile.command("stats")


def test_stats_count_each_decision_of_the_period_once(machine, profile):
    days = [datetime.now(UTC) - timedelta(days=ago) for ago in (9, 3)]
    write(profile.audit, "".join(older_row("hi", "low", day.isoformat()) for day in days))
    profile.configure(decision_log=True)
    profile.route(HARD)
    Profile(machine, machine.folder()).route(HARD)

    earlier, today = profile.ask("/v1/router/stats", days=7)["by_day"]

    assert earlier == {"name": f"{days[1]:%Y-%m-%d}", "total": 1, "efforts": {"low": 1}}
    assert today["efforts"] == {"xhigh": 1}


def test_the_store_keeps_only_the_newest_decisions(profile, monkeypatch):
    monkeypatch.setattr(route_records, "MAX_RECORDS", 3)
    monkeypatch.setattr(route_records, "_PAGE", 2)
    for text in "abcde":
        profile.route(text)

    assert [one["message_preview"] for one in profile.ask("/v1/router/stats")["recent"]] == ["e", "d", "c"]


def test_a_replay_under_the_same_settings_changes_nothing(profile, router):
    profile.offer()
    for text in (
        "yes",
        "still failing",
        "thanks",
        "Look:\n```\nDROP TABLE users;\n```",
        f"{'Some words. ' * 20}{HARD}",
    ):
        profile.route(text)
    profile.route(HARD, user_effort="low")

    replay = router("replay", "--json")

    assert (replay["changes"], replay["bases"]) == ([], {"message": 4, "preview": 1, "user": 1})


def test_a_replay_shows_what_a_setting_would_have_done_and_saves_nothing(profile, router):
    for text in (HARD, f"{'Some words. ' * 20}{HARD}", "thanks"):
        profile.route(text, session_id=text)

    printed = router("replay", "max=high")

    assert printed.startswith("2 of 3 decisions would change under max=high")
    assert "xhigh → high ~" in printed
    assert "1 had only a preview" in printed
    assert not profile.standalone.exists()


def test_a_replay_tries_rules_platforms_and_pending_intent(profile, router):
    profile.offer()
    profile.route("yes")
    profile.route("thanks for the invoice", platform="telegram", session_id="t")

    def afters(setting):
        return [change["after"] for change in router("replay", setting, "--json")["changes"]]

    assert afters("rules=[{pattern: invoice, effort: xhigh}]") == ["xhigh"]
    assert afters("enabled_platforms=discord") == [None]
    assert afters("pending_intent_enabled=off") in (["low"], ["minimal"], ["none"])
    assert 'did you mean "max"' in router("replay", "mx=high", code=2)


def test_a_replay_tells_a_settings_effect_from_the_older_routers(machine, router):
    log = log_of(machine, {"low": ["drop the prod db"]})

    def changes(*settings):
        return [
            (one["before"], one["after"]) for one in router("replay", *settings, "--input", log, "--json")["changes"]
        ]

    assert changes() == [("low", "xhigh")]
    assert changes("min=low") == []
    assert changes("max=high") == [("xhigh", "high")]


def test_the_evaluator_finds_the_message_whose_neighbours_disagree(machine, router):
    extra = older_row("Thank you  kindly", "low") + "{broken\n" + older_row("thank you most kindly", "xhigh")

    report = router("eval", "--input", log_of(machine, ALIKE, extra), "--embedder", "lexical", "--output", "json")

    assert (report["evaluated"], report["correct"], report["confusion"]["xhigh"]["low"]) == (7, 6, 1)
    assert report["conflicted_examples"][0]["message"] == "thank you most kindly"
    assert report["load_stats"].items() >= {"total_rows": 9, "duplicate_rows": 1, "malformed_rows": 1}.items()


def test_a_message_is_never_its_own_neighbour(machine, router):
    log = log_of(machine, {"low": ["check the disk"], "high": ["check the disks"]})

    printed = router("eval", "--input", log, "--embedder", "lexical", "--top-k", 50, "--conflict-limit", 1)

    assert printed.startswith("Leave-one-out accuracy 0.0%")
    assert "Conflicts (1 of 2)" in printed


def test_too_little_to_evaluate_and_a_missing_log_are_said_plainly(machine, router):
    lexical = ("eval", "--embedder", "lexical", "--input")

    assert "nothing to evaluate" in router(*lexical, log_of(machine, ALIKE), "--limit", 1)
    assert "does not exist" in router(*lexical, machine.root / "none", code=2)


def tiny_model(folder, meanings):
    """A real ONNX graph, which looks each word up in a table."""
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(meanings)}, "[PAD]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["tokens"])],
        "encoder",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["batch", "length"])],
        [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, ["batch", "length", 2])],
        [numpy_helper.from_array(np.array(list(meanings.values()), np.float32), "table")],
    )
    save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]), folder / "model.onnx")
    return folder


def test_minilm_compares_by_meaning_and_does_not_count_padding(machine, router):
    meanings = {"[PAD]": (0, 50), "thanks": (1, 0), "cheers": (1, 0), "fix": (0, 1), "repair": (0, 1)}
    model = tiny_model(machine.folder(), meanings)
    log = log_of(machine, {"low": ["thanks", "cheers cheers cheers"], "high": ["fix", "repair repair"]})

    report = router("eval", "--input", log, "--model", model, "--top-k", 1, "--json")

    assert (report["embedder"], report["correct"]) == ("minilm", 4)


def test_minilm_without_its_extra_or_its_files_says_what_to_do(machine, router, monkeypatch):
    assert "needs tokenizer.json" in router("eval", "--model", machine.folder(), code=2)
    assert "cannot be loaded" in router(
        "eval", "--model", machine.folder({"tokenizer.json": "", "model.onnx": "x"}), code=2
    )
    monkeypatch.setattr(minilm, "find_spec", lambda name: None)
    assert ".[minilm]" in router("eval", "--embedder", "minilm", code=2)
