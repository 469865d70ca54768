"""Memory entries: how to mend one, its links, and the archive."""

from playwright.sync_api import expect

from tests.dashboard.household import remember
from tests.dashboard.running import go, run_as_shown
from tests.support.machine import write


def test_the_remedy_for_a_missing_path_mends_that_entry(machine, page):
    (machine.home / "backups").mkdir()
    remember(machine, "Backups are written to ~/old/nightly.", "Likes pears.")

    go(page, "Overview")
    remedy = page.locator("#attention .remedy").inner_text()
    go(page, "Backups are written")
    expect(page.locator(":target .remedy")).to_have_text(remedy)
    run_as_shown(machine, page.locator(":target .remedy code").first, typed="Backups are written to ~/backups.")

    expect(page.locator("main")).to_contain_text("Nothing is contradicted")


def test_a_link_says_what_was_and_what_is(machine, page):
    settings = write(machine.home / "app/settings.yaml", "workers: 4\n")
    remember(machine, "In ~/app/settings.yaml, `workers` is 4.")
    main = go(page, "Memory")
    main.get_by_text("links").click()
    expect(main.locator(".links")).to_contain_text("workers in ~/app/settings.yaml holds")

    write(settings, "workers: 8\n")

    expect(main.locator(".evidence .bad")).to_contain_text("was 4 on")
    expect(main.locator(".evidence .bad")).to_contain_text("and is 8")
    expect(main.locator(".links")).to_contain_text("found changed just now")


def test_an_archived_entry_comes_back_by_the_command_shown(machine, page):
    remember(machine, "Likes pears.", "Likes quinces.")
    machine.cli("memory", "tidy", "--yes", machine.ask("/v1/memory")["entries"][1]["id"])

    main = go(page, "Memory")
    main.get_by_text("1 archived entry").click()
    expect(main.locator("#archive .text")).to_have_text("Likes quinces.")
    run_as_shown(machine, main.locator("#archive code"))

    expect(main.locator("section .text").first).to_have_text("Likes pears.")
    expect(main.locator("#archive")).to_have_count(0)
