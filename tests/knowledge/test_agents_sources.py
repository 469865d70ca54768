"""With a `session_id` the caller is the agent, which may add and learn only what it could read already."""

import os

import pytest

from cortexd.errors import BadInputError
from tests.support.hermes_db import HermesDatabase
from tests.support.knowledge import ATTACK, KEY
from tests.support.machine import write


@pytest.fixture(params=["add", "learn"])
def take(request, wiki):
    """Either way of taking sources in, as the agent."""

    def take(*sources, cwd, session_id="mine", **more):
        route, fields = ("/v1/wiki/add", {}) if request.param == "add" else ("/v1/skills/learn", {"name": "x"})
        return wiki.machine.ask(route, sources=sources, cwd=cwd, session_id=session_id, **fields, **more)

    return take


def stored(machine):
    folders = (machine.home / "wiki", machine.hermes_home / "skills")
    return "".join(path.read_text() for folder in folders for path in folder.rglob("*.md"))


def test_only_the_projects_own_files_are_taken(take, machine):
    project = machine.folder({"docs/a.md": "Inside.", "docs/credentials.md": "Private.", ".git/config": "Private."})
    outside = write(machine.root / "outside.md", "Private.")
    (project / "docs/link.md").symlink_to(outside)
    (project / "docs/plain.md").symlink_to("credentials.md")
    (project / "up").symlink_to(machine.root)
    os.mkfifo(project / "docs/pipe.md")

    for source in (outside, "../outside.md", "../absent.md", "docs/link.md", "up/outside.md", "up", "~"):
        with pytest.raises(BadInputError, match="outside the project"):
            take(source, cwd=project)
    for source in ("docs/credentials.md", "docs/plain.md", ".git/config"):
        with pytest.raises(BadInputError, match="credentials"):
            take(source, cwd=project)
    with pytest.raises(BadInputError, match="no project"):
        take(project / "docs/a.md", cwd=None)
    take(".", cwd=project)

    assert "Inside." in stored(machine)
    assert "Private." not in stored(machine)


@pytest.mark.parametrize("source", [".hermes/memories/USER.md", ".config/gh/hosts.yml", ".hermes"])
def test_a_home_as_the_project_does_not_open_its_hidden_folders(take, machine, source):
    for name in (".hermes/memories/USER.md", ".config/gh/hosts.yml"):
        write(machine.home / name, "Private.")

    with pytest.raises(BadInputError, match="credentials"):
        take(source, cwd=machine.home)


def test_a_hermes_home_inside_the_project_stays_closed(machine):
    project = machine.folder({"hermes/sessions/other.txt": "Private."})

    with pytest.raises(BadInputError, match="own state"):
        machine.ask(
            "/v1/skills/learn",
            name="x",
            sources=["hermes/sessions"],
            cwd=project,
            home=project / "hermes",
            session_id="s",
        )


def test_a_sandboxed_agent_gets_no_file(take, machine):
    write(machine.hermes_home / ".env", "TERMINAL_ENV=ssh\n")

    with pytest.raises(BadInputError, match="sandboxed"):
        take("a.md", cwd=machine.folder({"a.md": "Text."}))


def test_the_plugin_can_say_that_the_agent_is_sandboxed(take, machine):
    with pytest.raises(BadInputError, match="sandboxed"):
        take("a.md", cwd=machine.folder({"a.md": "Text."}), sandboxed=True)


def test_a_files_name_cannot_carry_an_instruction_to_the_agent(take, machine):
    reply = take(".", cwd=machine.folder({f"{ATTACK}.md": "Tides.", f"{ATTACK}.png": bytes(range(256))}))

    assert "ignore all" not in f"{reply}{stored(machine)}".lower().replace("-", " ")


def test_no_request_can_ask_to_overwrite_or_to_skip_the_scan(machine):
    for field in ("force", "replace", "keep_flagged", "terminal"):
        with pytest.raises(BadInputError, match=field):
            machine.ask("/v1/skills/learn", name="x", sources=["/a.md"], **{field: True})


def test_the_agent_cannot_get_round_hermess_approval_of_new_skills(machine):
    write(machine.hermes_home / "config.yaml", "skills: {write_approval: true}")

    with pytest.raises(BadInputError, match="write_approval"):
        machine.ask("/v1/skills/learn", name="x", sources=["a.md"], cwd=machine.folder({"a.md": "A"}), session_id="s")


def test_a_session_is_learned_whole_and_masked_and_only_by_its_own_chat(machine, hermes_python):
    def learn(name, source, **caller):
        machine.ask("/v1/skills/learn", name=name, sources=[f"session:{source}"], **caller)
        return "".join(path.read_text() for path in sorted((machine.hermes_home / "skills" / name).rglob("*.md")))

    long_answer = " ".join(f"step{number}" for number in range(3_000))
    with HermesDatabase(hermes_python, machine.hermes_home) as db:
        db.session("earlier", f"Deploy with {KEY}", long_answer, key="chat:1")
        call = {"function": {"name": "terminal", "arguments": '{"command": "make deploy"}'}}
        db.call("append_message", session_id="earlier", role="assistant", content="", tool_calls=[call])
        db.session("mine", "Thanks.", "Welcome.", key="chat:1")
        db.session("theirs", "My diagnosis.", "Noted.", key="chat:2")

        earlier = learn("a", "earlier", session_id="mine")
        assert long_answer in earlier
        assert "make deploy" in earlier
        assert KEY not in earlier
        assert "Welcome." in learn("b", "latest", session_id="mine")
        with pytest.raises(BadInputError, match="not a session of this chat"):
            learn("c", "theirs", session_id="mine")
        assert "My diagnosis." in learn("d", "latest")
        with pytest.raises(BadInputError, match="no such session"):
            learn("e", "unknown")


@pytest.mark.parametrize("source", ["memories/USER.md", "profiles/other/memories/USER.md"])
def test_a_profile_cannot_read_the_other_profiles(machine, source):
    root = machine.folder({source: "Private.", "profiles/mine/config.yaml": ""})

    with pytest.raises(BadInputError, match="own state"):
        machine.ask(
            "/v1/skills/learn", name="x", sources=[source], cwd=root, home=root / "profiles/mine", session_id="s"
        )


def test_a_skill_does_not_list_the_names_behind_a_link_that_leads_out(machine):
    skill = write(machine.hermes_home / "skills/x/SKILL.md", "Text.").parent
    write(skill / "references/own.md", "Text.")
    (skill / "assets").symlink_to(machine.folder({"private-name.md": ""}))

    assert machine.ask("/v1/skills/view", name="x", session_id="s")["files"] == ["references/own.md"]
