import json

from tests.support.machine import eventually, write


def test_the_answer_comes_first_and_then_its_chain(desk):
    desk.remember("node 16 is installed.")
    desk.install(node="v22.1.0")
    desk.ask("Which node version do we have?", cwd=None, record=True)

    done = desk.machine.cli("resolve", "which", "node", "is", "this?", env={"PATH": str(desk.search_path)})

    answer, standing, _, *chain = done.stdout.splitlines()
    assert (done.returncode, answer.startswith("node 22.1.0 is installed")) == (0, True)
    assert standing == "[LC overrode M] 95%: act on it"
    assert [line.split()[0] for line in chain] == ["✓", "!", "✗", "-"]
    assert "recorded earlier" in chain[-1]


def test_the_callers_wiki_is_the_one_that_is_read(desk):
    wiki = write(desk.machine.home / "notes/concepts/relay.md", "# Relay\n\nThe relay forwards by UDP.").parent.parent

    assert desk.ask("How does the relay work?")["answer"] is None
    assert "UDP" in desk.ask("How does the relay work?", wiki=wiki, session_id="s1")["answer"]
    assert desk.ask("How does the relay work?", wiki=wiki, session_id="s1", sandboxed=True)["answer"] is None
    assert "UDP" in desk.machine.cli("resolve", "How does the relay work?", env={"WIKI_PATH": str(wiki)}).stdout


def test_the_daemon_gives_the_same_reply_as_the_command_alone(desk, unstarted):
    desk.save("README.md", "## Testing\n\nRun `make check`.")

    def reply():
        return json.loads(desk.machine.cli("resolve", "--json", "How do I test?", cwd=desk.project).stdout) | {"id": ""}

    alone = reply()
    unstarted.start()

    assert alone == reply()
    assert "make check" in alone["answer"]
    eventually(lambda: unstarted.logged("resolve"))
