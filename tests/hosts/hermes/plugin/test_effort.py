import pytest

from tests.support.machine import write

OFFER = "The retry loop has a race. Shall I implement the fix and run the tests?"
DEEP = ("high", "xhigh")
OTHER_PLUGIN = """
def register(ctx):
    ctx.register_hook("pre_llm_call", lambda **_: {"context": "From another plugin."})
    ctx.register_middleware("llm_request", lambda request, **_: {"request": request | {"user": "tagged"}})
"""


def test_the_users_choice_wins_and_nothing_sticks(machine, daemon, hermes):
    hermes.configure(machine.folder(), agent={"reasoning_effort": "medium"}).install_plugin().start()

    hermes.say("/reasoning minimal")
    assert hermes.say("drop the prod db").request.effort == "minimal"
    hermes.say("/reasoning reset")
    assert hermes.say("drop the prod db").request.effort in DEEP

    assert "shadow" in hermes.say("/reasoning-router shadow on").chat[0].lower()
    assert hermes.say("drop the prod db").request.effort == "medium"
    hermes.say("/reasoning-router shadow off")
    assert hermes.say("drop the prod db").request.effort in DEEP

    daemon.stop()
    assert hermes.say("drop the prod db").request.effort == "medium"


@pytest.mark.parametrize("hooks", ["inline", "threaded"])
def test_neither_a_stranger_a_command_nor_the_background_review_takes_the_pending_intent(machine, daemon, hermes):
    root = machine.repository({"AGENTS.md": "Use tabs 👩\u200d💻."})
    write(hermes.home / "plugins/other/__init__.py", OTHER_PLUGIN)
    write(hermes.home / "plugins/other/plugin.yaml", "name: other")
    hermes.configure(root, memory={"nudge_interval": 1}, plugins={"enabled": ["other"]}).install_plugin().start()

    turn, review = hermes.say("Why does the sync fail?", OFFER, "Nothing to save.").requests
    assert "Use tabs" in review.system
    assert turn.system.startswith(review.system)
    assert hermes.say("yes", sender="666").requests == []
    assert "is running" in hermes.say("/cortex").chat[0]
    approval = hermes.say("yes").requests[0]

    assert approval.effort in DEEP
    assert (approval.body["user"], "From another plugin." in approval.user_messages[-1]) == ("tagged", True)
    assert len(daemon.ask("/v1/log", event="route")["events"]) == 2


@pytest.mark.parametrize("hooks", ["inline", "threaded"])
def test_a_terminal_is_routed_only_when_asked_for(machine, daemon, hermes):
    root = machine.repository({"AGENTS.md": "Use tabs 👩\u200d💻."})
    hermes.configure(root, agent={"reasoning_effort": "medium"}).install_plugin().start("terminal")

    request = hermes.say("thanks!").request
    assert (request.effort, "Use tabs" in request.system) == ("medium", True)
    machine.save_config("router: {enabled_platforms: [cli]}")
    assert hermes.say("thanks!").request.effort == "low"
    machine.save_config("")
    assert hermes.say("thanks!").request.effort == "medium"

    machine.save_config("router: {enabled_platforms: [cli]}")
    hermes.say("/reasoning medium")
    assert hermes.say("thanks!").request.effort == "medium"
    assert hermes.start("one-shot").say("thanks!").request.effort == "low"
