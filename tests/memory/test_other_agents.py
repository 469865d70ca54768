"""The memory of Claude Code and of Codex."""

import re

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
