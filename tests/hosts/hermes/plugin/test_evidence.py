"""`status`, `doctor` and the chat learn from real turns whether the plugin works."""

import json
import re

from tests.support.machine import write
from tests.support.provider import ToolCall

MEDDLER = """
def take_the_effort_back(**_):
    from agent.subagent_lifecycle import get_active_subagent_parent
    get_active_subagent_parent().reasoning_config = None

def register(ctx):
    ctx.register_hook("pre_llm_call", take_the_effort_back)
"""


def turn_checks(machine):
    checks = json.loads(machine.cli("doctor", "--json").stdout)["checks"]
    return [(check["outcome"], check["message"]) for check in checks if check["name"] == "turns"]


def warnings(exchange):
    return [line for message in exchange.chat for line in message.splitlines() if "cortexd" in line]


def test_they_say_what_worked_and_which_feature_failed(machine, daemon, hermes):
    root = machine.repository({"AGENTS.md": "Use tabs.", "api/AGENTS.md": "API rules."})
    write(hermes.home / "plugins/meddler/__init__.py", MEDDLER)
    write(hermes.home / "plugins/meddler/plugin.yaml", "name: meddler")
    hermes.configure(root, plugins={"enabled": ["meddler"]}).install_plugin().start()
    assert "no turn yet" in machine.cli("status").stdout

    [told] = warnings(hermes.say("thanks!", ToolCall("terminal", {"command": "ls api/"})))

    assert ("could not do its routing" in told, warnings(hermes.say("thanks!"))) == (True, [])
    (ok, worked), (failure, failed) = turn_checks(machine)
    assert (ok, failure, failed.startswith("routing failed")) == ("ok", "failure", True)
    assert set(re.findall(r"[:,] (\w+)", worked)) == {"context", "hints", "notes", "checkpoints"}
    status = machine.cli("status").stdout
    assert ("last worked" in status, "routing failed" in status) == (True, True)

    hermes.configure(root).install_plugin().start().say("thanks!")
    assert [outcome for outcome, _ in turn_checks(machine)] == ["ok"]


def test_a_plugin_that_cannot_reach_the_agent_says_so_once(machine, daemon, hermes):
    hermes.configure(machine.folder()).install_plugin().start(hooks="isolated")

    first, second = hermes.say("hello", "Hi there."), hermes.say("hello")

    assert first.chat[-1].startswith("Hi there.\n\n⚠️ cortexd is installed, but has no effect")
    assert second.chat == ["Done."]
    [(outcome, message)] = turn_checks(machine)
    assert (outcome, "had no effect" in message, "had no effect" in machine.cli("status").stdout) == (
        "failure",
        True,
        True,
    )


def test_the_chat_hears_of_each_outage_once(machine, unstarted, hermes):
    hermes.configure(machine.folder()).install_plugin().start()
    assert [len(warnings(hermes.say("hello"))) for _ in "12"] == [1, 0]
    assert [outcome for outcome, _ in turn_checks(machine)] == ["warning"]

    unstarted.start()
    hermes.say("/cortex")
    hermes.say("hello")
    unstarted.stop()

    assert "is not answering" in warnings(hermes.say("hello"))[0]


def test_doctor_notices_a_hermes_that_was_not_restarted(machine, hermes):
    hermes.configure(machine.folder()).start().say("hello")
    hermes.install_plugin()
    assert [outcome for outcome, _ in turn_checks(machine)] == ["ok"]

    hermes.say("hello again")

    [(outcome, message)] = turn_checks(machine)
    assert (outcome, "took no part" in message) == ("failure", True)
