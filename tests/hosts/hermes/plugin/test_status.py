from tests.support.machine import write


def test_cortex_lists_what_needs_attention_with_a_remedy_that_works_in_the_chat(machine, daemon, hermes):
    hermes.configure(machine.repository({"AGENTS.md": "Use tabs."})).install_plugin().start()
    write(machine.hermes_home / "memories/MEMORY.md", f"The notes are in {machine.home}/notes/plan.md")

    [answer] = hermes.say("/cortex").chat
    hermes.say(answer.split("`")[1].replace("NEW TEXT", "The notes are on paper."))
    hermes.say("/cortex memory yes")

    assert "1 to look at:\n✗ The notes are in" in answer
    assert "Nothing needs attention" in hermes.say("/cortex").chat[0]
