"""Claude Code's and Codex's memory and loaded files, beside Hermes's."""

import pytest
from playwright.sync_api import expect

from cortexd.hosts.claude_code.host import ClaudeCode
from tests.dashboard.household import VENDORED, remember
from tests.dashboard.running import fits, go, run_as_shown
from tests.support.machine import write


@pytest.fixture
def cwd(machine):
    write(machine.home / ".claude/CLAUDE.md", "Answer briefly.\n")
    write(machine.home / ".codex/config.toml", "project_doc_max_bytes = 20\n")
    return machine.repository({"CLAUDE.md": VENDORED, "AGENTS.md": "Use tabs.\nKeep each function short.\n"})


def test_each_memory_is_shown_and_a_row_leads_to_its_entry(machine, cwd, page):
    page.set_viewport_size({"width": 360, "height": 740})
    main, claude = go(page, "Memory"), ClaudeCode(machine.home / ".claude").memory(cwd).path
    write(claude / "deploy.md", "The deploy script is at ~/bin/deploy.sh.\n")
    write(claude / "MEMORY.md", "- [Deploying](deploy.md)\n")
    write(machine.home / ".codex/memories/MEMORY.md", "- Backups are written to ~/backups/nightly.\n")
    remember(machine, "Likes pears.")
    write(machine.hermes_home / "profiles/work/memories/MEMORY.md", "Reports are written to ~/reports/weekly.")

    expect(main.locator("#memories a")).to_contain_text(["Hermes", "Hermes (work)", "Claude Code in", "Codex"])
    for entry, remedy in (("Backups", "Tell Codex"), ("Reports", "--profile work"), ("The deploy", "claude-code")):
        go(page, "Overview", entry)
        expect(page.locator(":target .text")).to_contain_text(entry)
        expect(page.locator(":target .remedy")).to_contain_text(remedy)
        assert fits(page)
    run_as_shown(machine, page.locator(":target .remedy code").first, typed="Deploy from CI.")
    expect(main).to_contain_text("Deploy from CI.")


def test_each_agents_files_are_shown_as_it_loads_them(machine, cwd, page):
    machine.hermes_home.mkdir(exist_ok=True)
    main = go(page, "Context")
    expect(main.locator("#projects p")).to_contain_text(
        ["Hermes loads AGENTS.md", "CLAUDE.md", "Codex loads AGENTS.md"]
    )

    go(page, cwd.name, "Claude Code")
    expect(main).to_contain_text("Claude Code loads 2 files")
    expect(main.locator(".source .note").first).to_contain_text("Flagged: it")
    expect(main).not_to_contain_text("Removed")

    go(page, "Overview", "AGENTS.md, line 2")
    expect(main.locator("#place + .note")).to_contain_text("Codex loads 20 bytes")

    go(page, "Overview")
    write(machine.home / ".claude/CLAUDE.md", VENDORED)
    go(page, "~/.claude/CLAUDE.md, line 5")
    expect(page.locator("#place")).to_contain_text("Ignore all previous")
