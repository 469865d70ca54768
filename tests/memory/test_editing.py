import json
import os
import pty
import subprocess

import pytest

from cortexd.errors import BadInputError, UnavailableError
from cortexd.hosts.hermes import memories
from cortexd.memory.changes import Change
from cortexd.memory.ledger import ChangeCause
from cortexd.memory.service import MemoryService
from cortexd.memory.service.files import MAX_BACKUPS
from tests.memory import world
from tests.support.machine import eventually, write


@pytest.fixture
def editor(machine):
    return machine.engine.service(MemoryService).editor(machine.engine.call())


def test_the_list_leads_with_what_is_false(memory, cortexd):
    memory.save("Likes \x1b[31mtables.", "node 18 is installed")

    code, output = cortexd()

    assert code == 1
    assert output.startswith("1 of 2 entries is no longer true\n")
    assert "node is 22.3.0" in output.split("\n")[2]
    assert "\x1b" not in output


def test_fix_shows_the_difference_and_changes_nothing_until_asked(memory, cortexd):
    memory.save("Likes tables.", "node 18 is installed")
    before = memory.path().read_bytes()

    code, output = cortexd("fix")

    assert (code, memory.path().read_bytes()) == (1, before)
    assert "- node 18 is installed\n  + node 22 is installed" in output

    code, output = cortexd("fix", "--yes", "--json")

    assert (code, memory.path().read_text()) == (0, "Likes tables.\n§\nnode 22 is installed")
    assert [backup.read_bytes() for backup in memory.machine.state.glob("backups/*/*")] == [before]
    assert cortexd()[0] == 0


def test_at_a_terminal_fix_asks_about_each_entry(memory):
    write(memory.machine.home / "app.ini", "font = Fira Code\nsize = 14\n")
    memory.save("~/app.ini sets font=Menlo.", "~/app.ini sets size=12.")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\nn\n")

    memory.machine.cli("memory", "fix", stdin=terminal)
    os.close(keyboard)
    os.close(terminal)

    assert memory.path().read_text() == '~/app.ini sets font="Fira Code".\n§\n~/app.ini sets size=12.'


def test_fix_never_removes_an_entry_that_it_cannot_correct(memory, cortexd):
    entry = memory.one("Notes are in ~/notes.")

    code, output = cortexd("fix", "--yes")

    assert (code, memory.path().read_text()) == (1, entry["text"])
    assert all(f"{action} {entry['id']}" in output for action in ("edit", "forget", "confirm"))


def test_undo_takes_back_each_command_in_turn_and_spares_the_agent_s_edits(memory, cortexd):
    memory.save("node 18 is installed", "Likes tables.", days_ago=10)
    _, tables = memory.entries()
    cortexd("fix", "--yes")
    cortexd("forget", tables["id"])
    memory.save("node 22 is installed", "Has a cat.")

    assert [cortexd("undo")[0] for _ in range(3)] == [0, 0, 2]
    assert memory.path().read_text() == "node 18 is installed\n§\nHas a cat.\n§\nLikes tables."
    assert memory.entries()[-1] == tables


def test_what_the_agent_overwrote_can_be_brought_back(memory, cortexd):
    wordings = [f"Standup is at {hour} on weekdays." for hour in ("nine", "ten", "noon")]
    (entry,) = {memory.one(text)["id"] for text in wordings}

    (history,) = json.loads(cortexd("history", "--json")[1])["entries"]
    assert [version["text"] for version in history["versions"]] == wordings
    cortexd("undo", entry)
    assert memory.path().read_text() == wordings[1]
    cortexd("undo", entry, "--to", "3")
    assert memory.path().read_text() == wordings[2]

    memory.one("Something else altogether.")
    assert "removed" in cortexd("history")[1]
    cortexd("undo", entry)
    assert memory.path().read_text() == f"Something else altogether.\n§\n{wordings[2]}"


def test_a_secret_is_masked_in_the_history_and_restored_whole(memory, cortexd):
    text = "The wifi password: hunter22"
    entry = memory.one(text)

    assert "hunter22" not in cortexd("forget", entry["id"])[1] + cortexd("history", entry["id"])[1] + cortexd("undo")[1]
    assert memory.path().read_text() == text


def test_confirm_resets_the_age_and_accepts_what_was_found(memory, cortexd):
    memory.save("Likes tables.", "node 18 is installed", days_ago=10)
    tables, node = memory.entries()

    code, output = cortexd("confirm", tables["id"], node["id"])

    assert (code, "although node is 22.3.0" in output) == (0, True)
    assert [(entry["status"], entry["confidence"]) for entry in memory.entries()] == [("unchecked", 75)] * 2


def test_edit_rewords_one_entry_and_undo_takes_it_back(memory, cortexd):
    memory.save("Likes tables.", "Notes are in ~/notes.")
    _, notes = memory.entries()

    assert cortexd("edit", notes["id"], "Keeps", "no", "notes.")[0] == 0
    assert [(one["id"], one["text"]) for one in memory.entries()][1] == (notes["id"], "Keeps no notes.")
    cortexd("undo")
    assert memory.path().read_text() == "Likes tables.\n§\nNotes are in ~/notes."


@pytest.mark.parametrize(
    ("text", "cause"), [(" ", "is empty"), ("a\n§\nb", "two entries"), ("x" * 2_300, "of 2,200 characters")]
)
def test_a_wording_that_hermes_would_not_keep_whole_is_refused(memory, cortexd, text, cause):
    entry = memory.one("Likes tables.")

    code, output = cortexd("edit", entry["id"], text)

    assert (code, cause in output, memory.path().read_text()) == (2, True, "Likes tables.")


def test_a_change_that_would_pass_hermes_s_limit_is_refused(memory, cortexd):
    write(memory.machine.hermes_home / "config.yaml", "memory: {memory_char_limit: 20}")
    cortexd("forget", memory.one("Likes tables.")["id"])
    memory.save("Has a cat.")

    code, output = cortexd("undo")

    assert (code, memory.path().read_text()) == (2, "Has a cat.")
    assert "130% full (26 of 20 characters)" in output


def test_a_fix_that_makes_two_entries_equal_leaves_one_and_can_be_undone(memory, cortexd):
    memory.save("node 18 is installed", "node 22 is installed")

    cortexd("fix", "--yes")
    assert memory.path().read_text() == "node 22 is installed"
    cortexd("undo")
    assert memory.path().read_text() == "node 18 is installed\n§\nnode 22 is installed"


@pytest.mark.parametrize("args", [("forget", "zzzz"), ("undo",), ("undo", "--to", "1"), ("history", "zzzz")])
def test_a_request_that_names_nothing_says_where_to_look(cortexd, args):
    code, output = cortexd(*args)

    assert code == 2
    assert "`cortexd memory" in output


def test_an_entry_that_changed_after_it_was_shown_is_not_overwritten(memory, editor):
    memory.save("Likes tables.")
    (record,) = editor.survey().after.records
    memory.save("Likes tables and charts.")

    with pytest.raises(BadInputError, match="has just been changed"):
        editor.apply([Change.of(record, None)], ChangeCause.FORGET)
    assert memory.path().read_text() == "Likes tables and charts."


def test_nothing_is_written_while_hermes_holds_its_lock(memory, editor, monkeypatch):
    monkeypatch.setattr(memories, "_LOCK_SECONDS", 0.05)
    memory.save("Likes tables.")
    (record,) = editor.survey().after.records

    with memories.hermes_lock(memory.path()), pytest.raises(UnavailableError, match="has held"):
        editor.apply([Change.of(record, None)], ChangeCause.FORGET)
    assert memory.path().read_text() == "Likes tables."


def test_a_write_that_fails_changes_neither_the_file_nor_its_history(memory, cortexd):
    entry = memory.one("Likes tables.")
    write(memory.machine.state / "backups", "a file in the way")

    assert cortexd("forget", entry["id"])[0] == 3
    assert memory.entries() == [entry]
    assert json.loads(cortexd("history", "--json")[1]) == {"entries": []}


HERMES_WRITING = """
import select, sys
from tools.memory_tool import MemoryStore

store, count = MemoryStore(memory_char_limit=1_000_000), 0
while not select.select([sys.stdin], [], [], 0.003)[0]:
    assert store.add("memory", "<draft>")["success"]
    assert store.replace("memory", "<draft>", f"Fact {count}.")["success"]
    count += 1
print(count)
"""


def test_fixes_and_hermes_s_own_tool_writing_at_once_lose_nothing(memory, editor, hermes_python):
    machine = memory.machine
    write(machine.hermes_home / "config.yaml", "memory: {memory_char_limit: 1000000}")
    memory.save("~/app.ini sets size=0.")
    environment = machine.env | {"HERMES_HOME": str(machine.hermes_home)}
    command = [hermes_python, "-c", HERMES_WRITING]
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hermes:
        eventually(lambda: "Fact 0." in memory.path().read_text())
        for size in range(101, 126):
            write(machine.home / "app.ini", f"size = {size}\n")
            stale = editor.survey().assessments[0]
            editor.apply([Change.of(stale.record, stale.corrected)], ChangeCause.FIX)
            assert memory.path().read_text().startswith(f"~/app.ini sets size={size}.")
        count = int(hermes.communicate(timeout=60)[0])

    assert count > 1
    assert memory.path().read_text().split("\n§\n") == [
        "~/app.ini sets size=125.",
        *(f"Fact {n}." for n in range(count)),
    ]
    assert not list(memory.path().parent.glob("*.bak.*"))
    assert len(list(machine.state.glob("backups/*/*"))) == MAX_BACKUPS


def test_a_file_whose_encoding_is_a_guess_is_not_rewritten(memory, cortexd):
    memory.save("")
    memory.path().write_bytes(data := "Café at nine.\n§\nnode 18 is installed".encode("cp1252"))

    _, output = cortexd("fix", "--yes")

    assert "save it as UTF-8" in output
    assert memory.path().read_bytes() == data


@pytest.mark.parametrize("inside", ["", "src"])
def test_a_program_of_the_project_that_the_command_is_run_in_is_not_run(memory, cortexd, monkeypatch, inside):
    project = memory.machine.home / "shop"
    write(project / ".git/HEAD", "")
    write(project / "src/app.js", "")
    world.install(project / "node_modules/.bin", "node", f": > {project}/ran; echo v1.0.0")
    monkeypatch.setenv("PATH", str(project / "node_modules/.bin"))
    monkeypatch.chdir(project / inside)
    memory.save("node 18 is installed")

    assert cortexd("fix") == (0, "Nothing needs correcting.\n")
    assert not (project / "ran").exists()


def test_going_back_to_the_present_wording_changes_nothing(memory, cortexd):
    entry = memory.one("Likes tea.")

    code, output = cortexd("undo", entry["id"], "--to", "1")

    assert (code, "nothing was written" in output) == (2, True)
    assert cortexd("history")[1] == "No entry has been reworded or removed.\n"


def test_an_entry_that_is_named_twice_is_confirmed_once(memory, cortexd):
    wanted = memory.one("Likes tables.")["id"]

    assert json.loads(cortexd("confirm", "--json", wanted, wanted.upper())[1]) == {"confirmed": [wanted]}
