import signal
import sys

import pytest

from cortexd.client import RefusedError
from tests.support.machine import eventually, write

HARD_TASK = "Think hard about how to redesign our permission system"


def effort(daemon):
    return daemon.ask("/v1/route", text=HARD_TASK, platform="discord", session_id="s")["effort"]


async def test_a_saved_config_is_applied_and_announced_even_in_a_folder_made_later(machine, daemon):
    async with daemon.events() as next_event:
        machine.save_config("router: {max: high}")
        assert (await next_event("config_reloaded", path=machine.config))["config_revision"] == 2

        write(machine.config, "router: {max: low}")
        await next_event("config_reloaded", config_revision=3)

        machine.config.unlink()
        await next_event("config_reloaded", config_revision=4)
    assert effort(daemon) == "xhigh"


def test_a_broken_config_keeps_the_last_good_one_until_it_is_mended(machine, daemon):
    machine.save_config("router: {max: high}")
    assert effort(daemon) == "high"

    machine.save_config("router:\n  max: low\n  shadow_mod: true")
    assert effort(daemon) == "high"
    assert f'{machine.config}:3: unknown key "shadow_mod"' in daemon.warnings()["config_invalid"]
    with pytest.raises(RefusedError, match="shadow_mode") as refusal:
        daemon.ask("/v1/reload")
    assert refusal.value.status == 422

    machine.save_config("router: {max: low}")
    assert (daemon.ask("/v1/reload"), effort(daemon), daemon.warnings()) == ({"config_revision": 3}, "low", {})
    eventually(lambda: daemon.logged("recovered"))
    assert len(daemon.logged("fault")) == 1


def test_sighup_reloads(daemon):
    daemon.process.send_signal(signal.SIGHUP)

    assert eventually(lambda: daemon.logged("config_unchanged"))
    assert daemon.answers()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tell that a writer has paused")
def test_half_a_save_is_not_applied_though_it_is_valid(machine, unstarted):
    machine.save_config("router: {max: high}")
    daemon = unstarted.start()

    with machine.config.open("w") as file:
        print("router:\n  default: low", file=file, flush=True)
        assert effort(daemon) == "high"
        print("  max: medium", file=file)

    assert (effort(daemon), daemon.get("/v1/health")["config_revision"]) == ("medium", 2)


def test_a_bad_config_at_the_start_exits_78(machine):
    machine.save_config("router: [")

    result = machine.cli("serve")

    assert (result.returncode, "config.yaml:1" in result.stderr, machine.socket.exists()) == (78, True, False)
