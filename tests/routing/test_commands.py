import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from cortexd.errors import BadConfigError, BadInputError
from cortexd.routing.router_file import with_value
from tests.routing.profile import HARD, SECRET, Profile
from tests.support.machine import write


@pytest.fixture
def profile(machine):
    return Profile(machine, machine.hermes_home)


def saved(profile):
    return yaml.safe_load(profile.standalone.read_text())


@pytest.mark.parametrize(
    ("args", "written"),
    [
        ("on", {"enabled": True}),
        ("Disable", {"enabled": False}),
        ("min Low", {"min": "low"}),
        ("max ultra", {"max": "max"}),
        ("default none", {"default": "none"}),
        ("threshold 3", {"xhigh_high_match_threshold": 3}),
        ("latch no", {"pending_intent_enabled": False}),
        ("platforms Discord, slack buzz", {"enabled_platforms": ["discord", "slack", "buzz"]}),
        ("platforms *", {"enabled_platforms": ["all"]}),
        ("shadow on", {"shadow_mode": True}),
        ("log 1", {"decision_log": True}),
    ],
)
def test_a_subcommand_writes_its_key_and_no_other(profile, args, written):
    profile.command(args)

    assert saved(profile) == written


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        ("max loud", "one of none, minimal"),
        ("min", "one of none, minimal"),
        ("threshold 0", "a whole number from 1"),
        ("recent ²", "a whole number from 1"),
        ("shadow maybe", "on or off"),
        ("pending soon", "status, clear, on or off"),
        ("platforms a: {b}", "names such as"),
        ("off now", "takes nothing"),
        ("test", "takes a message"),
        ("shadw on", "did you mean `shadow`"),
        ("eval", "cortexd router eval"),
    ],
)
def test_a_bad_argument_is_explained_and_changes_nothing(profile, args, advice):
    with pytest.raises(BadInputError, match=advice):
        profile.command(args)
    assert not profile.home.exists()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Mine.\nmax: low  # Cheap.\n\n# End.\n", "# Mine.\nmax: high # Cheap.\n\n# End.\n"),
        ("# Only a comment.", "# Only a comment.\nmax: high\n"),
        ("max: low\nmin:   'none'\nmax: xhigh\n", "max: low\nmin:   'none'\nmax: high\n"),
        ("max:\n# Next.\nmin: low\n", "max: high\n# Next.\nmin: low\n"),
        ("---\nunknown: [1,2]\n", "---\nunknown: [1,2]\nmax: high\n"),
        ("{min: low}\n", "{min: low, max: high}\n"),
        ("{}\n", "max: high\n"),
        ("min: &a low\nmax: *a\n", "min: &a low\nmax: high\n"),
    ],
)
def test_a_write_keeps_everything_else(before, after):
    assert with_value(before, "max", "high") == after


def test_a_new_list_keeps_the_comments_in_and_around_the_old_one():
    before = "# Where.\nenabled_platforms:\n- discord  # Main.\n# - slack\n- buzz\n\n# Logs.\ndecision_log: true\n"

    after = with_value(before, "enabled_platforms", ["telegram"])

    assert yaml.safe_load(after) == {"enabled_platforms": ["telegram"], "decision_log": True}
    assert all(comment in after for comment in ("# Where.\n", "# Main.\n", "# - slack\n", "\n\n# Logs.\n"))


def test_a_write_counts_at_once_leaves_a_backup_and_gives_way_to_a_hand_edit(profile):
    write(profile.standalone, "max: low\n")

    profile.command("max high")

    assert profile.effort() == "high"
    assert profile.standalone.with_suffix(".yaml.bak").read_text() == "max: low\n"
    write(profile.standalone, "max: medium\n")
    assert profile.effort() == "medium"


def test_the_first_write_carries_the_legacy_file_over(profile):
    write(profile.legacy, "# From before.\nmax: high\n")

    profile.command("shadow on")

    assert profile.standalone.read_text() == "# From before.\nmax: high\nshadow_mode: true\n"
    assert profile.legacy.read_text() == "# From before.\nmax: high\n"


def test_the_first_write_carries_over_the_section_in_hermess_config(profile):
    write(profile.home / "config.yaml", "model: x\nreasoning_router: {max: high}\n")

    profile.command("shadow on")

    assert saved(profile) == {"max": "high", "shadow_mode": True}


@pytest.mark.parametrize("text", ["min: low\nmax: [\n", "max: low\nmin: !odd low\n"])
def test_a_file_that_a_write_would_harm_is_left_alone(profile, text):
    write(profile.standalone, text)

    with pytest.raises(BadConfigError, match=r"config.yaml:\d"):
        profile.command("max high")
    assert profile.standalone.read_text() == text


def test_writes_at_the_same_time_all_count(profile):
    profile.command("status")
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(profile.command, ["min low", "max high", "shadow on", "log on", "threshold 2"]))

    assert len(saved(profile)) == 5


def test_a_mistyped_profile_is_not_created(machine):
    typo = Profile(machine, machine.hermes_home / "profiles/wrok")

    with pytest.raises(BadInputError, match="no profile"):
        typo.command("off")
    assert not typo.home.exists()


@pytest.mark.parametrize("clearing", [["pending clear"], ["pending off", "pending on"]])
def test_pending_offers_are_shown_and_cleared_for_one_home(machine, profile, clearing):
    other = Profile(machine, machine.folder())
    profile.offer()
    other.offer()
    assert "1 waiting" in profile.command("pending")

    for args in clearing:
        profile.command(args)

    assert profile.route("yes")["route_source"] != "pending_intent"
    assert other.route("yes")["route_source"] == "pending_intent"


def test_status_is_the_default_and_shows_the_bounds_in_effect(profile):
    profile.configure(min="high", max="low", semantic_classifier_api_key=SECRET)

    status = profile.command("")

    assert "from low to high (min is above max, so they swap)" in status
    assert SECRET not in status


def test_a_tested_message_is_explained_and_not_recorded(profile):
    assert profile.command(f"test {HARD}").startswith("That message would route to xhigh: ")
    assert profile.command("recent") == "No decision has been recorded yet."


def test_recent_shows_the_last_few_with_their_text_kept_as_text(profile):
    for text in ("first", "second", "third `@everyone`\n\x1b[2J"):
        profile.route(text)

    _, second, third = profile.command("recent 2").split("\n")

    assert "`second`" in second
    assert r"`third '@everyone' \x1b[2J`" in third


def test_a_message_tested_at_a_terminal_may_hold_words_that_look_like_options(machine):
    tested = machine.cli("router", "test", "run", "rm", "-rf", "--json", "/srv/media")

    assert "`rm rf`" in json.loads(tested.stdout)["text"]


def test_the_command_line_shares_the_subcommands(machine, daemon):
    work = Profile(daemon, machine.hermes_home / "profiles/work")
    work.home.mkdir(parents=True)

    assert machine.cli("router", "max", "--profile", "work", "high").stdout.startswith("max is now high")
    assert work.effort() == "high"
    refused = machine.cli("router", "max", "loud")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "max takes one of" in refused.stderr
