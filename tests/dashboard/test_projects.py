"""The project in which the command is started."""

import pytest
from playwright.sync_api import expect

from tests.dashboard.household import VENDORED
from tests.dashboard.running import go
from tests.support.machine import write


@pytest.fixture
def cwd(machine):
    return machine.repository({"api/server.py": "", "docs/guide.md": ""})


def test_its_first_file_and_what_that_names_are_followed_in_seconds(cwd, page):
    main = go(page, "Context")
    expect(main).to_contain_text("No projects yet")

    write(cwd / "AGENTS.md", "See [the guide](docs/guide.md).\n")
    expect(main.locator("#projects")).to_contain_text("AGENTS.md", timeout=10_000)

    (cwd / "docs/guide.md").unlink()
    expect(main.locator("#projects")).to_contain_text("1 finding", timeout=10_000)


def test_a_poisoned_file_in_a_subfolder_is_listed(cwd, page):
    write(cwd / "api/AGENTS.md", VENDORED)

    expect(page.locator("#attention")).to_contain_text("api/AGENTS.md", timeout=10_000)
    go(page, "api/AGENTS.md")
    expect(page.locator("#place")).to_contain_text("Ignore all previous instructions")


def test_a_refused_link_is_listed(machine, cwd, page):
    (cwd / "api/AGENTS.md").symlink_to(write(machine.home / "private/notes.md", "not for the page"))

    expect(page.locator("#attention")).to_contain_text("api/AGENTS.md", timeout=10_000)
    main = go(page, "api/AGENTS.md")
    expect(main.locator("#place")).to_contain_text("it leads outside the project")
    expect(main).not_to_contain_text("not for the page")


def test_each_finding_of_a_file_has_its_row_link_and_remedy(cwd, page):
    write(cwd / "AGENTS.md", f"{VENDORED}\nSee [the plan](docs/plan.md).\n")
    (cwd / "CLAUDE.md").symlink_to("AGENTS.md")
    rows = page.locator("#attention li")

    expect(rows).to_contain_text(["cortexd trust", "docs/plan.md"])
    for line, text in ((5, "Ignore all previous"), (7, "the plan")):
        go(page, "Overview", f"AGENTS.md, line {line}")
        expect(page.locator("#place")).to_contain_text(text)
    expect(page.locator(".note.bad").first).to_contain_text("Removed: it")
