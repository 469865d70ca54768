import json

from tests.support.machine import eventually, write


def test_the_answer_comes_first_and_then_its_chain(desk):
    desk.remember("node 16 is installed.")
    desk.install(node="v22.1.0")
    desk.ask("Which node version do we have?", cwd=None, record=True)

    done = desk.machine.cli("resolve", "which", "node", "is", "this?", env={"PATH": str(desk.search_path)})

    (answer, standing), note, chain = (part.splitlines() for part in done.stdout.split("\n\n"))
    assert note[0].startswith("MEMORY.md:1  [LC overrode M]")
    assert (done.returncode, answer.startswith("node 22.1.0 is installed")) == (0, True)
    assert standing == "[LC overrode M] 95%: act on it"
    assert [line.split()[0] for line in chain] == ["✓", "!", "✗", "-"]
    assert "recorded earlier" in chain[-1]


def test_passages_are_shown_with_their_place_and_their_matches_marked(desk):
    desk.save("docs/kiln.md", "# Firing\n\nOpen the vent.\nThen light the kiln.")

    lines = desk.machine.cli("resolve", "how do I light the kiln?", cwd=desk.project).stdout.splitlines()

    assert lines[:2] == ["The best evidence is in docs/kiln.md:1.", "[D] 60%: verify it first"]
    assert lines[3].startswith("docs/kiln.md:1  [D] 60%")
    assert lines[5:7] == ["    Open the vent.", "  ▌ Then light the kiln."]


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
