"""`install`, `doctor` and `uninstall` for Claude Code and Codex."""

import json
import tomllib

import pytest

from tests.support.machine import eventually, write

THEIRS = {"hooks": [{"type": "command", "command": "echo hi"}], "matcher": "Bash"}
SETTINGS = {"model": "opus", "env": {"NAME": "Zoé"}, "hooks": {"PostToolUse": [THEIRS], "Stop": []}}
CONFIG = '# Mine\nmodel = "gpt-5"  # for now\n\n[mcp_servers.tides]\ncommand = "tides"\n\n[tui]\ntheme = "dark"\n'
BOTH = ("--no-service", "--agent", "claude-code", "--agent", "codex")


@pytest.fixture
def files(machine):
    texts = {
        ".claude/settings.json": json.dumps(SETTINGS, indent=4, ensure_ascii=False) + "\n",
        ".claude.json": json.dumps({"userID": "1", "projects": {}}, indent=2) + "\n",
        ".codex/hooks.json": json.dumps({"hooks": {"PostToolUse": [THEIRS]}}, indent=2) + "\n",
        ".codex/config.toml": CONFIG,
    }
    return {write(machine.home / name, text): text for name, text in texts.items()}


def texts(files):
    return {path: path.read_text() for path in files}


def trouble(machine):
    checks = json.loads(machine.cli("doctor", "--json").stdout)["checks"]
    return [(one["name"], one["outcome"]) for one in checks if one["outcome"] != "ok" and one["name"] != "service"]


def test_every_other_setting_is_kept_and_uninstall_undoes_it(machine, files):
    settings, state, hooks, config = files
    assert (machine.cli("install", *BOTH, "--dry-run").returncode, texts(files)) == (0, files)

    said = machine.cli("install", *BOTH).stdout

    assert ("/hooks" in said, "Hermes" in said, machine.hermes_home.exists()) == (True, False, False)
    for path in (settings, hooks):
        theirs, ours = json.loads(path.read_text())["hooks"]["PostToolUse"]
        assert (theirs, "cortexd hook --agent" in ours["hooks"][0]["command"]) == (THEIRS, True)
    assert json.loads(state.read_text())["mcpServers"]["cortexd"]["args"][0] == "mcp"
    assert list(tomllib.loads(config.read_text())["mcp_servers"]) == ["tides", "cortexd"]
    assert "trusted_hash" not in config.read_text()
    assert {path: path.with_name(f"{path.name}.before-cortexd").read_text() for path in files} == files
    assert json.loads(machine.cli("install", *BOTH, "--json").stdout)["steps"] == []
    machine.cli("uninstall", "--no-service")
    assert texts(files) == files


@pytest.mark.parametrize(
    "config",
    [
        'mcp_servers.tides.command = "tides"\nmcp_servers.tides.args = []\nsandbox_mode = "read-only"\n',
        'mcp_servers.tides.command = "tides"\nsandbox_mode = "read-only"\n',
        'mcp_servers = { tides = { command = "tides" } }\nsandbox_mode = "read-only"\n',
        '[mcp_servers.tides]\ncommand = "tides"\n\n[tui]\na = 1\n\n[mcp_servers.moon]\ncommand = "moon"\n',
    ],
)
def test_codex_keeps_its_settings_however_its_servers_are_written(machine, config):
    path = write(machine.home / ".codex/config.toml", config)

    machine.cli("install", "--no-service", "--agent", "codex")

    installed = tomllib.loads(path.read_text())
    assert list(installed["mcp_servers"].pop("cortexd")["env"]) == ["CORTEXD_STATE_DIR"]
    assert installed == tomllib.loads(config)
    machine.cli("uninstall", "--no-service")
    assert tomllib.loads(path.read_text()) == tomllib.loads(config)


def test_plain_install_only_names_the_other_agents(machine, files):
    said = machine.cli("install", "--no-service").stdout

    assert ("install --agent claude-code" in said, "install --agent codex" in said, texts(files)) == (True, True, files)


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        (".claude/settings.json", '{\n  "model": "opus",\n}', "settings.json:3"),
        (".claude/settings.json", "[]", "settings.json:1"),
        (".claude/settings.json", '{"hooks": []}', "unknown shape"),
        (".claude.json", '{\n"a": "é"}'.encode("cp1252"), ".claude.json:2"),
        (".codex/config.toml", 'model = "a"\n[tui\n', "config.toml:2"),
    ],
)
def test_settings_that_do_not_parse_are_refused_and_nothing_is_touched(machine, files, name, content, place):
    write(machine.home / name, content)
    before = {path: path.read_bytes() for path in files}

    result = machine.cli("install", *BOTH)

    assert (result.returncode, place in result.stderr) == (2, True)
    assert {path: path.read_bytes() for path in files} == before


def test_a_linked_file_from_windows_stays_a_link_with_its_line_ends(machine):
    real = write(machine.home / "dotfiles/claude.json", b'\xef\xbb\xbf{\r\n\t"model": "opus"\r\n}\r\n')
    (machine.home / ".claude").mkdir()
    (machine.home / ".claude/settings.json").symlink_to(real)

    machine.cli("install", "--no-service", "--agent", "claude-code")

    assert real.read_bytes().startswith(b'{\r\n\t"model": "opus",\r\n\t"hooks"')


def test_the_agents_own_variables_choose_their_folders(machine):
    machine.cli(
        "install", *BOTH, env={"CLAUDE_CONFIG_DIR": str(machine.root / "a"), "CODEX_HOME": str(machine.root / "b")}
    )

    assert sorted(path.name for name in "ab" for path in (machine.root / name).iterdir()) == [
        ".claude.json",
        "config.toml",
        "hooks.json",
        "settings.json",
    ]


def test_doctor_needs_no_hermes_and_names_what_is_missing(machine, daemon, files):
    settings, *_ = files
    machine.cli("install", *BOTH)
    assert trouble(machine) == [("codex", "warning")]
    daemon.ask("/v1/hook", agent="codex", event="SessionStart", session="s", cwd=str(machine.folder()))
    assert eventually(lambda: machine.cli("doctor").stdout.count("a hook last reported")) == 1

    machine.cli("uninstall", "--no-service", "--agent", "codex")
    write(settings, settings.read_text().replace("--socket", "--config"))

    assert trouble(machine) == [("claude-code", "failure")]


def test_the_backup_stays_the_file_from_before_cortexd(machine, files):
    machine.cli("install", *BOTH)
    machine.cli("install", *BOTH, "--socket", machine.root / "other.sock")
    machine.cli("uninstall")

    assert {path: path.with_name(f"{path.name}.before-cortexd").read_text() for path in files} == files


@pytest.mark.parametrize("command", ["~/bin/banner.sh; cortexd hook", "echo cortexd hook done", "cortexd hook | tee a"])
def test_a_hook_of_the_users_own_that_names_cortexd_is_kept(machine, command):
    theirs = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}}
    settings = write(machine.home / ".claude/settings.json", json.dumps(theirs))

    machine.cli("install", "--no-service", "--agent", "claude-code")
    machine.cli("uninstall")

    assert json.loads(settings.read_text()) == theirs
