"""The memory of Claude Code and of Codex."""

import re
import socket

import pytest

from tests.support.machine import write

INDEX = "# Memory\n\n- [Tax](tax.md) — the return's deadline\n- [Cart](cart.md) — where the cart is\n- Likes tea.\n"
TAX = "---\nname: tax\ndescription: The tax return\n---\n\nFile the tax return before 2020-04-30.\n"
CART = "---\nname: cart\n---\n\n购物车在 src/cart.ts\n\n**Why:** it moved twice.\n\n## Tests\n\n用 pnpm test 跑\n"


@pytest.fixture
def root(machine, monkeypatch):
    root = machine.repository({"src/cart.ts": "", "package.json": '{"scripts": {"test": "true"}}'})
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def folder(machine, root):
    folder = machine.home / ".claude/projects" / re.sub(r"\W|_", "-", str(root)) / "memory"
    for name, text in {"MEMORY.md": INDEX, "tax.md": TAX, "cart.md": CART}.items():
        write(folder / name, text)
    return folder


@pytest.fixture
def claude(cortexd):
    return lambda *args: cortexd("--agent", "claude-code", *args)


def report(machine, cwd):
    return machine.ask("/v1/memory", agent="claude-code", cwd=cwd)


def false(machine, cwd):
    return [
        (one["file"], one["text"][:6]) for one in report(machine, cwd)["entries"] if one["status"] == "contradicted"
    ]


def id_of(machine, root, start):
    return next(one["id"] for one in report(machine, root)["entries"] if one["text"].startswith(start))


def texts(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != "archive.md"}


def test_entries_are_linked_to_the_project_from_any_of_its_folders_and_worktrees(machine, root, folder):
    machine.git(root, "commit", "-qm", "Start", "--allow-empty")
    machine.git(root, "worktree", "add", "-q", machine.root / "other")
    assert (len(report(machine, root / "src")["entries"]), false(machine, root)) == (6, [])

    (root / "src/cart.ts").unlink()
    write(root / "package.json", "{}")

    assert false(machine, machine.root / "other") == [("cart.md", "购物车在 s"), ("cart.md", "## Tes")]


def test_it_finds_a_dead_pointer_an_orphan_and_an_index_past_its_limit(machine, root, folder, claude):
    write(folder / "boats.md", "Ana sails.")
    write(
        folder / "MEMORY.md",
        INDEX + "- [Old host](host.md) — was on the VPS\n" + "".join(f"- Fact {n}\n" for n in range(200)),
    )

    code, output = claude()

    assert (code, "host.md was not found" in output, "boats.md: nothing points to it" in output) == (1, True, True)
    assert ("lines 201 to 206 are not loaded" in output, "`cortexd memory --agent claude-code" in output) == (
        True,
        True,
    )


def test_hermes_skills_are_not_its_skills(machine, root, folder):
    skill = write(machine.home / ".claude/skills/shelf-audit/SKILL.md", "Count.")
    write(folder / "cart.md", "Use the `shelf-audit` skill.\n\n# More\n\nUse the `from-a-plugin` skill.")
    assert false(machine, root) == []

    skill.unlink()

    assert false(machine, root) == [("cart.md", "Use th")]


@pytest.mark.parametrize(
    "action", [("tidy", "--yes"), ("forget", "File the"), ("edit", "购物车", "Gone."), ("forget", "[Tax")]
)
def test_undo_gives_back_every_byte(machine, root, folder, claude, action):
    before, (verb, start, *more) = texts(folder), action

    assert claude(verb, start if verb == "tidy" else id_of(machine, root, start), *more)[0] == 0
    assert texts(folder) != before
    assert false(machine, root) == []
    claude("undo")

    assert texts(folder) == before


def test_a_tidied_topic_goes_with_its_line_and_comes_back_with_it(machine, root, folder, claude):
    claude("tidy", "--yes")
    assert (sorted(texts(folder)), "tax" in texts(folder)["MEMORY.md"]) == (["MEMORY.md", "cart.md"], False)

    claude("restore", report(machine, root)["archived"][0]["id"])

    assert texts(folder) == {"MEMORY.md": INDEX, "tax.md": TAX, "cart.md": CART}


def test_a_purge_leaves_no_copy(machine, root, folder, claude):
    entry = id_of(machine, root, "File the")
    claude("edit", entry, "File the tax return in spring.")

    claude("forget", "--purge", entry)

    files = (one for top in (machine.state, folder) for one in top.rglob("*") if one.is_file())
    assert [one.name for one in files if b"tax return" in one.read_bytes()] == []


def test_a_moved_memory_is_followed(machine, root):
    write(machine.home / ".claude/settings.json", '{"autoMemoryDirectory": "~/mem"}')
    write(machine.home / "mem/MEMORY.md", "- Likes tea.")

    assert [one["text"] for one in report(machine, root)["entries"]] == ["Likes tea."]


def test_codexs_memory_is_checked_and_never_changed(machine, cortexd):
    path = write(machine.home / ".codex/memories/memory_summary.md", "## Tips\n- Notes are in ~/notes.\n")
    (entry,) = machine.ask("/v1/memory", agent="codex")["entries"]

    code, output = cortexd("forget", entry["id"], "--agent", "codex")

    assert (entry["status"], code, "does not change it" in output) == ("contradicted", 2, True)
    assert "Notes" in path.read_text()
    assert cortexd("confirm", entry["id"], "--agent", "codex")[0] == 0


def test_a_file_that_only_a_worktree_has_is_there(machine, root, folder):
    machine.git(root, "commit", "-qm", "Start", "--allow-empty")
    assert false(machine, root) == []
    machine.git(root, "worktree", "add", "-q", machine.root / "other")

    write(machine.root / "other/src/cart.ts", "")
    (root / "src/cart.ts").unlink()

    assert false(machine, root) == []


def test_a_projects_server_need_not_be_running(machine, root, folder):
    with socket.create_server(("127.0.0.1", 0)) as server:
        write(
            folder / "MEMORY.md", f"- The API listens on port {server.getsockname()[1]}.\n- The admin UI is on port 1."
        )
        statuses = [entry["status"] for entry in report(machine, root)["entries"][:2]]

    assert (statuses, false(machine, root)) == (["confirmed", "unchecked"], [])


@pytest.mark.parametrize(
    "entry",
    [
        "To verify:\n```\npython src/NEW.py\n```",
        'Missing: `import { a } from "../lib/a.mjs";`',
        "`src/old.ts` → `cart.ts`",
        "`sync_all.py` is the tool for that.",
        "Zig 0.9 is what the build uses.",
    ],
)
def test_what_a_projects_notes_only_quote_is_no_alarm(machine, root, folder, entry):
    write(folder / "cart.md", entry)

    assert false(machine, root) == []


def test_a_relative_path_is_corrected_to_a_relative_one(machine, root, folder):
    write(folder / "cart.md", "The cart is in `src/cart.ts`")
    report(machine, root)

    (root / "src/cart.ts").rename(root / "src/basket.ts")

    corrections = [entry["correction"] for entry in report(machine, root)["entries"] if entry["correction"]]
    assert corrections == ["The cart is in `src/basket.ts`"]


def test_entries_that_the_agent_moves_to_a_topic_are_not_lost(machine, root, folder):
    habits = "".join(f"- Always {verb} before you push.\n" for verb in ("lint", "test", "rebase", "build", "sign"))
    write(folder / "MEMORY.md", habits)
    report(machine, root)

    write(folder / "habits.md", habits)
    write(folder / "MEMORY.md", "- [Habits](habits.md)\n")

    assert report(machine, root)["losses"] == []


def test_forgetting_keeps_the_other_bytes_and_a_fenced_block_is_part_of_its_entry(machine, root, folder, claude):
    kept = "\ufeff- Likes tea.\r\n".encode()
    before = write(
        folder / "MEMORY.md", kept + b"- Build with:\r\n```\r\nmake a\r\n\r\n# Then\r\nmake b\r\n```\r\n"
    ).read_bytes()

    claude("forget", id_of(machine, root, "Build"))
    after = (folder / "MEMORY.md").read_bytes()
    claude("undo")

    assert (after, (folder / "MEMORY.md").read_bytes()) == (kept, before)


def test_codexs_advice_is_what_works_there(machine, cortexd):
    write(machine.home / ".codex/memories/MEMORY.md", "- The notes are in ~/gone/notes.md")

    code, output = cortexd("--agent", "codex")

    assert (code, "`cortexd memory --agent codex confirm ID`" in output, "edit" in output) == (1, True, False)
