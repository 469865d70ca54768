import pytest

from tests.support.machine import write


def filler(name, chars):
    return "".join(f"Rule {number:05} of {name}.\n\n" for number in range(chars // (17 + len(name))))


def test_imports_follow_their_importer_and_survive_a_cycle(machine, context):
    root = machine.repository(
        {
            "AGENTS.md": "@docs/a.md\n@README",
            "docs/a.md": "A.\n\n@b.txt",
            "docs/b.txt": "B.\n@../AGENTS.md",
            "README": "R.",
        }
    )

    reply = context(root)

    assert reply["loaded"] == ["AGENTS.md", "docs/a.md", "docs/b.txt", "README"]
    assert reply["files"][2]["imported_by"] == str(root / "docs/a.md")


@pytest.mark.parametrize(
    "text",
    [
        "See @team/a b.md for more.",
        "@team/a b.md",
        "- Style (@team/a\\ b.md), always.",
        "**@./team/a b.md**",
        "Read @team/a b.md#naming, then start.",
        "规则见@team/a b.md。谢谢",
        "| Style | @team/a b.md |",
        "team/a b.md",
    ],
)
def test_an_import_may_be_written_in_many_ways(machine, context, text):
    reply = context(machine.repository({"CLAUDE.md": text, "team/a b.md": "Imported."}))

    assert (reply["loaded"], reply["skipped"]) == (["CLAUDE.md", "team/a b.md"], [])


@pytest.mark.parametrize(
    "text",
    [
        "```\n@a.md\n```",
        "Text.\n\n    @a.md",
        "Write `@a.md` to import it.",
        "Text. <!-- @a.md -->",
        "<!--\n@a.md\n-->",
        "@alice",
        "Ask @bob about a.md, or see @gone.md.",
        "Install @types/node, and mail me@a.md.",
        "Look at a.md",
    ],
)
def test_a_mention_that_names_no_file_in_prose_imports_nothing(machine, context, text):
    reply = context(machine.repository({"AGENTS.md": text, "a.md": "Imported."}))

    assert (reply["loaded"], reply["skipped"]) == (["AGENTS.md"], [])


def test_imports_go_five_deep(machine, context):
    root = machine.repository({"AGENTS.md": "@1.md", **{f"{n}.md": f"@{n + 1}.md" for n in range(1, 8)}})

    reply = context(root)

    assert reply["loaded"][-1] == "5.md"
    assert reply["reasons"] == {"6.md": "imports go at most 5 deep"}


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        (".env", "only Markdown and text"),
        ("secrets.txt", "credentials"),
        ("link-to-env.md", "credentials"),
        ("link-to-git.md", "credentials"),
        ("../home/private.md", "outside the project"),
        ("~/private.md", "outside the project"),
        ("linked-folder/private.md", "outside the project"),
        ("gone.md", "does not exist"),
    ],
)
def test_an_import_that_must_not_load_says_why(machine, context, written, reason):
    root = machine.repository({"AGENTS.md": f"@{written}", ".env": "PRIVATE", "secrets.txt": "PRIVATE"})
    write(machine.home / "private.md", "PRIVATE")
    (root / "link-to-env.md").symlink_to(".env")
    (root / "link-to-git.md").symlink_to(".git/config")
    (root / "linked-folder").symlink_to(machine.home)

    reply = context(root)

    assert reply["loaded"] == ["AGENTS.md"]
    assert reason in reply["skipped"][0]["reason"]


def test_the_config_can_allow_a_dotfiles_folder(machine, context):
    root = machine.repository()
    (root / "AGENTS.md").symlink_to(write(machine.home / "dotfiles/rules.md", "Mine.\n\n@more.md"))
    write(machine.home / "dotfiles/more.md", "More.")
    assert "allowed_folders" in context(root)["reasons"]["AGENTS.md"]

    machine.save_config("context: {allowed_folders: [~/dotfiles]}")

    assert context(root)["loaded"] == ["AGENTS.md", "../home/dotfiles/more.md"]


def test_identical_files_load_once_but_keep_their_own_imports(machine, context):
    root = machine.repository(
        {"AGENTS.md": "@notes.md", "notes.md": "Top.", "a/AGENTS.md": "@notes.md", "a/notes.md": "Sub."}
    )

    reply = context(root, "a")

    assert reply["loaded"] == ["AGENTS.md", "notes.md", "a/notes.md"]
    assert reply["reasons"] == {"a/AGENTS.md": "it is identical to ../AGENTS.md"}


def test_an_outranked_file_that_is_imported_is_not_reported_as_skipped(machine, context):
    reply = context(machine.repository({"AGENTS.md": "@CLAUDE.md", "CLAUDE.md": "Rules."}))

    assert (reply["loaded"], reply["skipped"]) == (["AGENTS.md", "CLAUDE.md"], [])


def test_when_the_total_runs_out_the_working_directory_keeps_its_file(machine, context):
    folders = ["", "a/", "a/b/", "a/b/c/"]
    root = machine.repository({f"{folder}AGENTS.md": filler(f"/{folder}", 1_990) for folder in folders})

    reply = context(root, "a/b/c", max_chars=2_000)

    assert len(reply["prompt"]) <= 6_000
    assert (reply["loaded"][-1], reply["files"][-1]["truncated"]) == ("a/b/c/AGENTS.md", False)
    assert "used up" in reply["reasons"]["AGENTS.md"]


def test_min_chars_only_ever_raises_the_limit(machine, context):
    root = machine.repository({"AGENTS.md": filler("root", 30_000)})
    assert not context(root, min_chars=31_000)["files"][0]["truncated"]
    assert not context(root, min_chars=10**12)["files"][0]["truncated"]
    assert context(root, min_chars=1) == context(root)

    machine.save_config("context: {max_chars: 40000}")
    assert not context(root, min_chars=20_000)["files"][0]["truncated"]
