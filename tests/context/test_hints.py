from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.machine import write


@pytest.fixture
def root(machine):
    return machine.repository(
        {"AGENTS.md": "Root rules.", "api/AGENTS.md": "API rules.", "api/v1/CLAUDE.md": "V1 rules."}
    )


@pytest.fixture
def hint(machine, root):
    def ask(session_id="s", cwd=root, **args):
        return machine.ask("/v1/context/hints", session_id=session_id, cwd=cwd, tool="tool", args=args)["text"]

    return ask


def test_each_folder_on_the_way_speaks_once_even_across_a_restart(machine, hint):
    assert hint(path="api/v1/new.py") == (
        "[Project instructions from api/AGENTS.md]\nAPI rules.\n\n"
        "[Project instructions from api/v1/CLAUDE.md]\nV1 rules."
    )
    machine.restart_engine()

    assert hint(path="api/v1/new.py") == ""
    assert "API rules." in hint("another", path="api")


@pytest.mark.parametrize(
    "args",
    [
        {"file_path": "./api/x.py"},
        {"command": "ls", "workdir": "api"},
        {"command": "cd api; make"},
        {"command": "cat 'api/a b.txt' | head"},
        {"command": "run --config=api/x.yaml"},
        {"command": "echo it's >api/out"},
        {"command": "./api/run.sh"},
        {"patch": "*** Begin Patch\n*** Update File: api/x.py\n"},
    ],
)
def test_a_tool_touches_a_folder_in_many_ways(hint, args):
    assert "API rules." in hint(**args)


@pytest.mark.parametrize(
    "args",
    [
        {"command": "git commit -m api"},
        {"command": "curl https://example.invalid/api/x"},
        {"path": 7},
        {"path": "api\0"},
        {"path": "x" * 9_000},
        {},
    ],
)
def test_other_arguments_touch_nothing(hint, args):
    assert hint(**args) == ""


def test_nothing_outside_the_project_or_inside_a_dependency_is_a_hint(machine, root, hint):
    (root / "outside").symlink_to(machine.folder({"AGENTS.md": "Elsewhere."}))
    write(root / "node_modules/pkg/AGENTS.md", "For the package's maintainers.")

    assert (hint(path="outside/x"), hint(path="node_modules/pkg/index.js")) == ("", "")


def test_what_the_session_loaded_at_its_start_is_not_repeated(machine, root, hint):
    write(root / "api/CLAUDE.md", "Outranked.")
    write(root / "web/AGENTS.md", "Root rules.")
    machine.ask("/v1/context", cwd=root, agents_md="tree", session_id="s")

    assert (hint(path="api/x.py"), hint(path="web/x.js")) == ("", "")


def test_in_cwd_mode_the_root_file_arrives_as_a_hint(machine, root, hint):
    machine.ask("/v1/context", cwd=root / "api", agents_md="cwd", session_id="s")

    assert hint(cwd=root / "api", path="x.py") == "[Project instructions from ../AGENTS.md]\nRoot rules."


def test_a_file_that_the_total_left_out_arrives_as_a_hint(machine, root, hint):
    for folder in ("a", "b", "c", "d"):
        write(root / folder / "AGENTS.md", f"Rules of {folder}. " * 70)
    assert (
        "Rules of d."
        not in machine.ask("/v1/context", cwd=root, agents_md="tree", max_chars=900, session_id="s")["prompt"]
    )

    assert "Rules of d." in hint(path="d/x")


def test_parallel_tools_share_one_hint(hint):
    hint(path="nothing")
    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda number: hint(path=f"api/{number}.py"), range(8)))

    assert sum(map(bool, texts)) == 1


@pytest.mark.parametrize(
    "globs",
    [
        "*.tsx",
        "*.js, *.tsx",
        '["src/**/*.{ts,tsx}"]',
        "'**/*.tsx' # components",
        "\n  - lib/*\n  - src/ui/*.tsx",
        "src/",
    ],
)
def test_a_cursor_rule_with_globs_waits_for_a_matching_file(machine, hint, globs):
    rule = f"---\ndescription: Components\nglobs: {globs}\nalwaysApply: false\n---\nName props."
    root = machine.repository({".cursor/rules/ui.mdc": rule})

    assert machine.ask("/v1/context", cwd=root, session_id="s")["kind"] is None
    assert hint(cwd=root, path="docs/App.md") == ""
    assert hint(cwd=root, path="src/ui/App.tsx") == "[Project instructions from .cursor/rules/ui.mdc]\nName props."
    assert hint(cwd=root, path="src/ui/Other.tsx") == ""


def test_cursor_rules_that_always_apply_load_at_the_start(machine, context):
    root = machine.repository(
        {
            ".cursorrules": "Classic.",
            ".cursor/rules/always.mdc": "---\nglobs:\nalwaysApply: True\n---\nAlways.",
            ".cursor/rules/team/plain.mdc": "No front matter.",
            ".cursor/rules/manual.mdc": "---\ndescription: On request\n---\nManual.",
        }
    )

    reply = context(root)

    assert reply["loaded"] == [".cursorrules", ".cursor/rules/always.mdc", ".cursor/rules/team/plain.mdc"]
    assert "alwaysApply" not in reply["prompt"]
    assert "neither alwaysApply" in reply["reasons"][".cursor/rules/manual.mdc"]
    assert reply["prompt"].endswith(f"- {root}/.cursor/rules/manual.mdc: On request\n")


def test_the_working_directorys_own_file_of_a_lesser_kind_arrives_as_a_hint(root, hint):
    write(root / "pkg/CLAUDE.md", "Package rules.")
    assert "Package rules." in hint(cwd=root / "pkg", path="a.py")

    write(root / "HERMES.md", "These outrank the rest.")
    assert hint("another", cwd=root / "pkg", path="a.py") == ""


def test_a_hint_that_does_not_fit_comes_whole_with_the_next_touch(machine, root, hint):
    for folder in "abcd":
        write(root / folder / "AGENTS.md", f"A rule of {folder}.\n\n" * 500)

    assert "of d." not in hint(command="ls a b c d")
    assert hint(path="d/x").count("of d.") == 500
    assert machine.ask("/v1/context/changes", session_id="s", cwd=root)["text"] == ""


def test_below_the_home_a_file_imports_only_from_its_own_repository(machine, hint):
    write(machine.home / "diary.md", "PRIVATE")
    write(machine.home / "code/app/.git/HEAD", "")
    write(machine.home / "code/app/docs/style.md", "Style.")
    write(machine.home / "code/app/api/AGENTS.md", "@../docs/style.md\n@~/diary.md")
    write(machine.home / "work/kit/AGENTS.md", "Kit.\n\n@../../diary.md")
    machine.save_config("projects: [~/work/*]")

    text = hint(cwd=machine.home, command="ls code/app/api work/kit")

    assert ("Style." in text, "Kit." in text, "PRIVATE" in text) == (True, True, False)


def test_a_hint_whose_reply_was_lost_comes_again(machine, root):
    def ask(*have):
        args = {"path": "api/x.py"}
        return machine.ask("/v1/context/hints", session_id="s", cwd=root, tool="read_file", args=args, have=have)

    assert ask()["text"] == ask()["text"] != ""
    assert ask(root / "api/AGENTS.md")["text"] == ""
