import json
import os

import pytest

from cortexd.routing.service import RoutingService
from tests.routing.profile import SECRET, Profile
from tests.support.machine import eventually, write


@pytest.fixture
def profile(machine):
    return Profile(machine, machine.hermes_home)


def test_a_profile_overrides_cortexds_config_key_by_key(machine, profile):
    machine.save_config("router: {max: low, shadow_mode: true}")
    profile.configure(max="high")

    reply = profile.route("Think hard about this")

    assert (reply["effort"], reply["apply"]) == ("high", False)
    assert Profile(machine, profile.home / "profiles/work").effort() == "low"


def test_the_first_of_the_three_places_that_exists_is_used(profile):
    write(profile.home / "config.yaml", "model: x\nreasoning_router:\n  max: low\n  enabled_platforms: [discord]\n")
    assert profile.effort() == "low"
    write(profile.legacy, "max: medium\n")
    assert profile.effort() == "medium"
    write(profile.standalone, "# Nothing yet.\n")
    assert profile.effort() == "xhigh"
    profile.standalone.unlink()
    assert profile.effort() == "medium"


def test_an_edit_counts_at_once_even_with_the_same_size_and_mtime(profile):
    before = write(profile.standalone, "max: high\n").stat()
    assert profile.effort() == "high"

    write(profile.standalone, "max: none\n")
    os.utime(profile.standalone, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert profile.effort() == "none"


def test_a_file_caught_half_saved_is_not_applied(profile):
    profile.configure(max="high")
    profile.effort()

    with profile.standalone.open("w") as file:
        if os.uname().sysname == "Linux":  # Elsewhere, an open file cannot be told from a finished one.
            assert profile.effort() == "high"
        file.write("max: low\n")
    assert profile.effort() == "low"


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("max: low\nmax: high", "max", "high"),
        ("max: Ultra", "max", "max"),
        ("enabled: disabled", "enabled", False),
        ("shadow_mode: 'Enabled'", "shadow_mode", True),
        ("enabled_platforms: discord  Slack, buzz", "platforms", ("discord", "slack", "buzz")),
        ("enabled_platforms: []", "platforms", ()),
        ("pending_intent_ttl_minutes: 0.5", "pending_intent_ttl_minutes", 0),
        ("semantic_classifier_timeout_seconds: 2.5", "classifier_timeout_seconds", 2.5),
        ("decision_log_path: ''", "decision_log_path", "logs/reasoning-router.jsonl"),
        ("semantic_classifier_api_key:", "semantic_classifier_api_key", ""),
        ("min: &floor low\ndefault: *floor", "default", "low"),
    ],
)
def test_the_older_plugins_spellings_mean_what_they_did(machine, profile, text, key, value):
    write(profile.standalone, text)

    assert getattr(machine.engine.service(RoutingService).settings(machine.engine.call()), key) == value
    assert not profile.warnings()


def test_an_invalid_value_is_ignored_and_reported_until_it_is_corrected(profile):
    write(profile.standalone, "max: high\nmin: loud\nshadow_mod: true\n")

    assert profile.effort() == "high"
    warning = profile.warnings()["router_config_invalid"]
    assert f'{profile.standalone}:2: min is "loud"' in warning
    assert 'did you mean "shadow_mode"' in warning
    assert "loud" in profile.command("status")

    profile.configure(max="high")
    profile.effort()
    assert not profile.warnings()


@pytest.mark.parametrize("broken", ["max: [", "just words", b"\0\1\2", "- " * 1_000], ids=range(4))
def test_a_file_that_cannot_be_read_keeps_the_last_good_one(profile, broken):
    profile.configure(max="high")
    profile.effort()

    write(profile.standalone, broken)

    assert profile.effort() == "high"
    assert str(profile.standalone) in profile.warnings()["config_invalid"]


def test_the_daemon_reports_a_bad_edit_before_anyone_asks(machine, daemon):
    write(machine.hermes_home / "reasoning-router/config.yaml", "max: loud\n")

    assert eventually(lambda: "router_config_invalid" in daemon.warnings())


def test_config_show_gives_each_override_with_its_origin_and_no_key(machine):
    work = Profile(machine, machine.hermes_home / "profiles/work")
    machine.save_config("router:\n  min: low\n  max: medium\n")
    work.configure(semantic_classifier_api_key=SECRET, max="high", default="loud")

    shown = machine.cli("config", "show", "--json", "--profile", "work")

    values = json.loads(shown.stdout)["values"]
    assert values["router.max"] == {"value": "high", "source": f"{work.standalone}:2"}
    assert values["router.min"] == {"value": "low", "source": f"{machine.config}:2"}
    assert SECRET not in shown.stdout
    assert f"{work.standalone}:3" in shown.stderr
    assert machine.cli("config", "check", "--profile", "work").returncode == 78
