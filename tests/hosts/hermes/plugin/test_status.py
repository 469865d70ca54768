from tests.support.machine import write


def test_cortex_lists_what_needs_attention_with_a_remedy_that_works_in_the_chat(machine, daemon, hermes):
    hermes.configure(machine.repository({"AGENTS.md": "Use tabs."})).install_plugin().start()
    write(machine.hermes_home / "memories/MEMORY.md", f"The notes are in {machine.home}/notes/plan.md")

    [answer] = hermes.say("/cortex").chat
    hermes.say(answer.split("Send `")[1].split("`")[0].replace("NEW TEXT", "The notes are on paper."))
    hermes.say("/cortex memory yes")

    assert "1 to look at:\n✗ The notes are in" in answer
    assert "Nothing needs attention" in hermes.say("/cortex").chat[0]


def test_no_answer_makes_the_gateway_upload_a_file(machine, daemon, hermes):
    root = machine.repository({"AGENTS.md": "See [the plan](plan.md)."})
    hermes.configure(root).install_plugin().start()
    write(machine.home / "diary.md", "Private.")
    entries = ["Diary: ~/diary.md", "A stray ` and ~/diary.md", "MEDIA:~/diary.md", "![a](https://a.invalid/a.png)"]
    write(machine.hermes_home / "memories/MEMORY.md", "\n§\n".join(entries))

    [status], [memory] = hermes.say("/cortex").chat, hermes.say("/cortex memory list").chat

    assert f"`{root}/AGENTS.md`, line 1" in status
    assert (memory.count("~/diary.md"), "a.png" in memory) == (3, True)
