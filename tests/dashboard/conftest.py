import pytest
from playwright.sync_api import expect, sync_playwright

from tests.dashboard.running import CHROMIUM_FLAGS, Dashboard
from tests.support.programs import program

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, its event loop keeps asynchronous tests from starting theirs."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=CHROMIUM_FLAGS)


@pytest.fixture
def cwd():
    """Where the command starts. A test may replace it."""
    return


@pytest.fixture
def dashboard(machine, cwd):
    with Dashboard(machine, cwd=cwd) as running:
        yield running


@pytest.fixture
def page(browser, dashboard):
    """Signed in. The test fails if a page breaks its own policy, throws, or asks another server for anything."""
    troubles = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", troubles.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and troubles.append(line.text))
        page.on("request", lambda sent: f"//127.0.0.1:{dashboard.port}/" in sent.url or troubles.append(sent.url))
        page.goto(dashboard.url)
        yield page
    assert troubles == []
