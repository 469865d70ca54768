from tests.support.provider import ToolCall

FILES = {"AGENTS.md": "See [the cart](src/basket.ts).", "api/AGENTS.md": "See [routes](routes.md).", "api/a.py": "x"}


def test_a_file_that_names_what_is_gone_comes_with_one_note_and_stays_as_it_is(machine, daemon, hermes):
    hermes.configure(machine.repository(FILES | {"src/a.ts": ""})).install_plugin().start()

    first = hermes.say("Fix the cart.").request
    later = hermes.say("And the API.", ToolCall("read_file", {"path": "api/a.py"})).request

    assert first.user_messages[-1].count("[cortexd] AGENTS.md names what is no longer there: `src/basket.ts`") == 1
    assert ("[cortexd]" in first.system, FILES["AGENTS.md"] in first.system, later.system) == (
        False,
        True,
        first.system,
    )
    assert later.user_messages[-1] == "And the API."
    assert "api/AGENTS.md names what is no longer there: `routes.md`" in later.tool_results[0]
