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
