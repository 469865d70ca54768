"""A session starts in the home folder, and works elsewhere."""

import json

import pytest

from tests.support.machine import eventually, write


def rules(name, chars):
    return "\n\n".join(f"Rule {number:05} of {name}." for number in range(chars // (17 + len(name))))


def repository(root, files):
    for name, text in {".git/HEAD": "", **files}.items():
        write(root / name, text)
    return root


@pytest.fixture
def shop(machine):
    files = {"AGENTS.md": "Shop rules.", "api/AGENTS.md": "API rules.", "api/a.py": "", "web/AGENTS.md": "Web rules."}
    return repository(machine.home / "code/shop", files)


@pytest.fixture
def call(machine):
    def ask(cwd=machine.home, fields=(), **args):
        return machine.ask("/v1/context/hints", session_id="s", cwd=cwd, tool="tool", args=args, **dict(fields))

    return ask


@pytest.mark.parametrize("name", ["AGENTS.md", ".hermes.md", ".claude/CLAUDE.md", ".cursor/rules/all.mdc"])
def test_a_root_gets_as_much_as_at_a_start_and_a_folder_below_it_less(machine, call, name):
    root = repository(machine.home / "code/app", {name: rules("root", 19_000), "api/AGENTS.md": rules("api", 9_000)})

    reply = call(path=str(root / "api/a.py"))

    assert reply["text"].startswith(f"[Project instructions from ~/code/app/{name}]\n{rules('root', 19_000)}\n\n")
    assert [(file["truncated"], file["chars"] <= 8_000) for file in reply["files"]] == [(False, False), (True, True)]
    assert f"Read them in {root}/api/AGENTS.md" in reply["text"]


def test_the_limits_that_a_session_asked_for_hold_for_hints_and_their_edits(machine, call):
    root = repository(machine.home / "app", {"AGENTS.md": rules("root", 29_000), "api/AGENTS.md": rules("a", 12_000)})
    machine.ask("/v1/context", cwd=machine.home, session_id="s", min_chars=30_000)

    assert [file["truncated"] for file in call(path="app/api/x", fields={"min_chars": 32_000})["files"]] == [False] * 2
    write(root / "AGENTS.md", rules("root", 29_000).replace("Rule 00700 of", "Law 00700 of"))
    note = machine.ask("/v1/context/changes", session_id="s", cwd=machine.home)["text"]

    assert note.split("\n")[1:] == ["- Rule 00700 of root.", "+ Law 00700 of root."]


@pytest.mark.parametrize(
    "commands",
    [
        ["cd code", "cd shop"],
        ['cd "$HOME/code/shop" && git status'],
        ["cd -P ${HOME}/code/shop/", "cd nowhere"],
        ["cd code/shop", "(cd /tmp && ls)"],
        ["cd code/shop", "cd /tmp", "cd -"],
        ["cd code/shop", "pushd /tmp; popd"],
        ["cd code/shop", "cat > run.sh <<'END'\ncd /tmp\nEND"],
        ["cd /tmp", "cd", "if true; then cd code/shop; fi"],
    ],
)
def test_the_shell_is_followed_even_across_a_restart(machine, shop, call, commands):
    assert sum(call(command=command)["text"].count("Shop rules.") for command in commands) == 1
    machine.restart_engine()

    assert "API rules." in call(command="cat api/a.py")["text"]
    assert "Web rules." in call(path="web/index.html")["text"]


def test_a_workdir_or_a_background_job_leaves_the_shell_where_it_was(shop, call):
    call(command="make", workdir="code/shop")
    call(command="cd code/shop && make", background=True)

    assert call(command="cat api/a.py")["text"] == ""


def test_where_the_caller_saw_the_shell_end_counts(shop, call):
    assert "Shop rules." in call(command="z shop", fields={"shell": shop})["text"]
    assert "API rules." in call(path="api/a.py")["text"]


@pytest.mark.parametrize(
    "folder",
    [
        "Downloads/kit",
        "Téléchargements/kit",
        ".claude",
        ".claude/plugins/marketplaces/kit",
        ".codex",
        ".config/opencode",
        ".cache/kit",
        ".hermes",
        ".hermes/hermes-agent",
        ".hermes/profiles/work/skills/kit",
        "src/hermes",
        "code/shop/vendor/kit",
        "code/shop/third_party/kit",
        "code/shop/node_modules/kit",
        "code/shop/.build/checkouts/kit",
        "code/shop/build/_deps/kit-src",
        "code/shop/.terraform/modules/kit",
    ],
)
def test_someone_elses_folder_gives_no_hint_even_as_a_repository(machine, shop, call, folder):
    write(machine.home / ".config/user-dirs.dirs", 'XDG_DOWNLOAD_DIR="$HOME/Téléchargements"\n')
    root = repository(machine.home / folder, {"AGENTS.md": "Their rule."})

    reply = call(command=f"cd {root} && ls", fields={"install_tree": machine.home / "src/hermes"})

    assert ("Their rule." in reply["text"], reply["project"] == str(root)) == (False, False)
    assert str(root) not in reply["text"]
    assert {skip["path"]: skip["cause"] for skip in reply["skipped"]} == {f"{root}/AGENTS.md": "out_of_bounds"}


@pytest.mark.parametrize(
    "folder", [".dotfiles", ".config/nvim", ".local/src/dwm", ".hermes/workspace/app", "code/vendor", "../srv/app"]
)
def test_the_users_own_repository_gives_hints_wherever_it_is(machine, call, folder):
    root = repository(machine.home / folder, {"AGENTS.md": "My rule."})

    assert "My rule." in call(path=str(root / "a.txt"))["text"]


def committed(machine, root, files):
    root.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        write(root / name, text)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start", "--allow-empty"]):
        machine.git(root, *command)
    return root


def cloned(machine, root):
    machine.git(machine.home, "clone", "-q", committed(machine, machine.folder(), {"AGENTS.md": "Kit rule."}), root)
    return root


@pytest.mark.parametrize("is_clone", [False, True])
@pytest.mark.parametrize("folder", ["code/app/deps/kit", "code/app/out/fetched/kit", ".oh-my-kit"])
def test_what_may_have_been_fetched_is_only_pointed_to(machine, call, folder, is_clone):
    committed(machine, machine.home / "code/app", {".gitignore": "/deps/\nout\n"})
    kit = machine.home / folder
    write((cloned(machine, kit) if is_clone else kit) / "AGENTS.md", "Kit rule.")

    reply = call(command=f"cd {kit}")

    assert ("Kit rule." in reply["text"], reply["project"] == str(kit)) == (False, False)
    assert (f"- {kit}/AGENTS.md: " in reply["text"], call(command="ls .")["text"]) == (True, "")


def test_tree_mode_passes_over_what_git_ignores(machine, context):
    root = committed(machine, machine.home / "app", {".gitignore": "deps\n", "api/AGENTS.md": "API rules."})
    write(root / "deps/a/AGENTS.md", "Their rule.")
    write(cloned(machine, root / "deps/b") / "lib/AGENTS.md", "Their other rule.")

    assert context(root, agents_md="tree")["loaded"] == ["api/AGENTS.md"]
    assert context(root, "deps/a", agents_md="tree")["loaded"] == ["deps/a/AGENTS.md"]


@pytest.mark.parametrize(
    ("outer", "ignores", "folder"),
    [("", "*", "code/kit"), ("code", "*", "code/work/kit"), ("code", "/kit", "code/kit")],
)
def test_a_folder_of_the_users_repositories_may_ignore_them(machine, call, outer, ignores, folder):
    committed(machine, machine.home / outer, {".gitignore": ignores})
    kit = cloned(machine, machine.home / folder)

    reply = call(command=f"cd {kit}")

    assert ("Kit rule." in reply["text"], reply["project"]) == (True, str(kit))


@pytest.mark.parametrize("folder", ["code/all/repos/kit", ".emacs.d"])
def test_a_clone_that_the_user_has_committed_in_is_their_own(machine, call, folder):
    committed(machine, machine.home / "code/all", {".gitignore": "repos/"})
    kit = committed(machine, cloned(machine, machine.home / folder), {})

    assert "Kit rule." in call(command=f"cd {kit}")["text"]


def test_an_ignored_folder_is_the_users_own_if_the_session_starts_there(machine, call):
    root = committed(machine, machine.home / "app", {".gitignore": "scratch"})
    write(root / "scratch/try/AGENTS.md", "My rule.")

    assert "My rule." in call(root / "scratch", path="try/a.py")["text"]


@pytest.mark.parametrize("folder", [".worktrees/app", ".cursor/worktrees/app/fix", "code/app/.worktrees/fix"])
@pytest.mark.parametrize(("main", "is_own"), [("code/app", True), ("Downloads/app", False)])
def test_a_worktree_is_as_much_the_users_own_as_its_repository(machine, call, folder, main, is_own):
    committed(machine, machine.home / "code/app", {".gitignore": ".worktrees"})
    root = committed(machine, machine.home / main, {"api/AGENTS.md": "API rules."})
    machine.git(root, "worktree", "add", "-q", machine.home / folder)

    reply = call(command=f"cd {folder}/api")

    assert ("API rules." in reply["text"], reply["project"] == str(machine.home / folder)) == (is_own, is_own)


def test_a_download_cannot_pose_as_a_worktree(machine, call):
    root = committed(machine, machine.home / "code/app", {})
    machine.git(root, "worktree", "add", "-q", machine.home / "code/fix")
    write(machine.home / "Downloads/kit/.git", (machine.home / "code/fix/.git").read_text())
    write(machine.home / "Downloads/kit/AGENTS.md", "Their rule.")

    assert call(command="cd Downloads/kit")["text"] == ""


def test_a_tracked_file_in_a_folder_called_vendor_is_the_projects_own(machine, call):
    files = {"app/views/vendor/AGENTS.md": "Portal rules.", "app/views/vendor/kit/AGENTS.md": "Kit rule."}
    root = committed(machine, machine.home / "app", files)

    text = call(path=str(root / "app/views/vendor/kit/a.erb"))["text"]

    assert ("Portal rules." in text, "Kit rule." in text, "vendor/kit/AGENTS.md: " in text) == (True, False, True)


def test_a_plain_folder_is_a_project_once_it_is_listed(machine, call):
    repository(machine.home, {"notes/2026/AGENTS.md": "Note rules."})  # Dotfiles do not make the home a project.

    [skip] = call(path="notes/2026/a.md")["skipped"]
    assert skip["listed"]
    assert (skip["cause"], "add its folder to projects" in skip["reason"]) == ("refused", True)

    machine.save_config("projects: [~/notes/*]")
    assert "Note rules." in call(path="notes/2026/a.md")["text"]
    assert str(machine.home / "notes/2026") in machine.ask("/v1/status")["projects"]


def test_an_agent_that_cannot_read_this_machine_stays_where_it_started(machine, shop, call):
    reply = call(machine.repository(), path=str(shop / "a"), fields={"sandboxed": True})

    assert (reply["text"], reply["project"]) == ("", None)


def test_hints_resolve_checkpoints_and_a_look_agree_on_the_project(machine, shop, call):
    machine.hermes_home.mkdir()
    write(shop / "README.md", "# Shop\n\nThe default port of the shop server is 4100.\n")
    blog = repository(machine.home / "code/blog", {"AGENTS.md": "Blog rules."})
    session = {"session_id": "s", "cwd": machine.home}

    assert call(path="code/blog/post.md")["project"] == str(blog)
    assert call(command="cd code/shop/api")["project"] == str(shop)
    assert call(path="/etc/hosts")["project"] == str(shop)

    assert "4100" in json.dumps(
        machine.ask("/v1/resolve", question="What is the shop server's default port?", **session)
    )
    assert "Shop rules." in machine.ask("/v1/context", dry_run=True, **session)["prompt"]
    machine.ask("/v1/checkpoint", user_message="Fix the cart.", **session)
    assert str(shop) in (machine.hermes_home / "memories/SESSION_RECOVERY.md").read_text()


def test_a_project_that_a_session_enters_is_watched(machine, shop, daemon):
    daemon.ask("/v1/context/hints", session_id="s", cwd=machine.home, tool="terminal", args={"command": "cd code/shop"})

    assert eventually(lambda: str(shop) in daemon.get("/v1/status")["projects"])


@pytest.mark.parametrize("hermes_config", ["", "model: {context_length: 100000}", "context_file_max_chars: 60000"])
def test_what_check_and_context_call_cut_is_what_a_session_from_home_loses(machine, call, hermes_config):
    write(machine.hermes_home / "config.yaml", hermes_config)
    files = {
        "AGENTS.md": rules("root", 22_000),
        "CLAUDE.md": rules("outranked", 90_000),
        "api/AGENTS.md": f"@notes.md\n\n{rules('api', 30_000)}",
        "api/notes.md": rules("notes", 9_000),
        "web/AGENTS.md": rules("web", 7_000),
    }
    root = repository(machine.home / "code/app", files)
    limit = {"": 20_000, "model: {context_length: 100000}": 24_000}.get(hermes_config, 60_000)
    machine.ask("/v1/context", cwd=machine.home, session_id="s", min_chars=limit)

    given = [file for folder in ("api", "web") for file in call(path=str(root / folder / "a"))["files"]]
    lost = {file["path"]: file["notices"][0] for file in given if file["truncated"]}
    checked = json.loads(machine.cli("check", "--json", root).stdout)["files"]
    [shown] = json.loads(machine.cli("context", "--json", root).stdout)["files"]

    assert {one["path"]: one["cut"]["message"].removeprefix("as a hint, ") for one in checked if one["cut"]} == lost
    assert (len(lost), shown["notices"]) == (2 + (limit < 22_000), given[0]["notices"])
