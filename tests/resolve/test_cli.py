import json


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


def test_the_daemon_gives_the_same_reply_as_the_command_alone(desk, unstarted):
    desk.save("README.md", "## Testing\n\nRun `make check`.")

    def reply():
        return json.loads(desk.machine.cli("resolve", "--json", "How do I test?", cwd=desk.project).stdout) | {"id": ""}

    alone = reply()
    unstarted.start()

    assert alone == reply()
    assert "make check" in alone["answer"]
    assert unstarted.logged("resolve")
