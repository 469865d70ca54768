"""The dashboard in a real Chromium."""

import re
from datetime import datetime

from playwright.sync_api import expect

from tests.dashboard.household import AGENTS, MEMORY, furnish, record_sessions, remember
from tests.dashboard.running import fits, go
from tests.support.hermes_db import HermesDatabase
from tests.support.machine import write

EMPTY_STATES = {
    "Overview": "cortexd doctor",
    "Memory": "Remember that",
    "Context": "cortexd context",
    "Routing": "cortexd install",
    "Usage": "cortexd doctor",
    "Wiki": "cortexd wiki init",
    "Skills": "cortexd skill learn",
    "Sessions": "hermes chat",
    "Chains": "cortexd resolve --record",
}
MARKUP = """<img src=x onerror="document.title='run'"><script>document.title='run'</script> <b>bold</b> {{ 7 * 7 }}"""


def test_each_view_shows_its_subject_on_a_phone(machine, page):
    project = furnish(machine)
    page.set_viewport_size({"width": 360, "height": 740})
    journeys = {
        ("Overview",): ["4 things need attention", "~/backups/nightly does not exist", "13 pages"],
        ("Backups are written",): ["contradicted", "30% confidence", "12 days ago", "of 2,200 characters", "Tuesdays"],
        ("Context",): ["AGENTS.md, docs/style.md", "3 findings", "SOUL.md"],
        ("~/code/orchard",): ["of 60,000 characters", "imported by AGENTS.md", "Flagged: it tells the agent"],
        ("Routing", "7 days"): ["Migrate the production database", "By platform", "wanted low; kept high"],
        ("Usage",): ["49 model calls", "claude-opus-4-6", "the effort changed", "context files"],
        ("Wiki",): ["13 pages and 1 source", '"Mulching" leads nowhere'],
        ("Link graph",): ["14 files", "Frost protection"],
        ("Cold storage",): ["taught us about cold storage", "Backlinks Harvest timing"],
        ("Skills", "release", "the checklist"): ["Wait for the staging run."],
        ("Chains",): ["Which git branch am I on?", "On branch main"],
    }

    for links, texts in journeys.items():
        main = go(page, *links)
        for text in texts:
            expect(main).to_contain_text(text)
        assert fits(page), links

    remember(machine, "git 1.2 is installed.")
    machine.ask("/v1/resolve", question="Which version of git is installed?", record=True)
    expect(page.locator("#conflicts + details")).to_contain_text('"1.2"')

    write(project / "AGENTS.md", "Be brief.\n\n" * 600 + AGENTS)
    go(page, "Context", "~/code/orchard")
    note = page.locator(".line.warn:has-text('docs/migrations.md') + .note")
    expect(note).to_contain_text("Dead reference")
    assert note.bounding_box()["y"] < 1_000
    go(page, "Routing")
    expect(page.locator(".chart rect.xhigh").first).to_be_visible()


def test_an_empty_view_names_the_command_that_fills_it(page, dashboard):
    assert dashboard.token not in page.url
    expect(page.locator("main")).to_contain_text("The daemon is not running")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"

    for section, command in EMPTY_STATES.items():
        expect(go(page, section).locator(".empty code")).to_contain_text(command)

    dashboard.stop()
    expect(page.get_by_role("status")).to_have_text(re.compile("^Stopped"), use_inner_text=True)


def test_markup_stays_text_wherever_it_is_written(machine, page):
    remember(machine, MARKUP, "pay\u202eevil\u200b")
    links = "[run](javascript:alert(1)) ![pixel](http://127.0.0.1:1/pixel.png)\n\n| a |\n|--:|\n| b |\n"
    write(machine.home / "wiki/odd.md", f"# Odd\n\n{MARKUP}\n\n{links}")

    main = go(page, "Memory")
    expect(main.get_by_text(MARKUP, exact=True)).to_be_visible()
    expect(main.locator(".hidden-character")).to_have_text(["<U+202E>", "<U+200B>"])
    expect(main.locator("img, script, b")).to_have_count(0)

    expect(go(page, "Wiki", "Odd")).to_contain_text(MARKUP)
    expect(page.locator("article").locator("img, script, b, a")).to_have_count(0)
    assert page.title() == "Odd · cortexd"


def test_a_browser_is_refused_with_the_wrong_token_or_host(browser, dashboard):
    with browser.new_context() as stranger:
        page = stranger.new_page()
        assert page.goto(f"{dashboard.url}x").status == 403
        assert page.goto(dashboard.address("memory")).status == 403
        assert page.goto(dashboard.url.replace("127.0.0.1", "rebound.localhost")).status == 403
        expect(page.locator("body")).to_contain_text("Open the whole address")


def test_an_update_keeps_scroll_focus_typing_and_open_sections(machine, page):
    for number in range(40):
        write(machine.home / f"wiki/page-{number:02}.md", f"# Page {number}\n\nAbout pears.\n")
    main = go(page, "Wiki")
    page.locator("#lint summary").click()
    page.get_by_role("searchbox").press_sequentially("quin")
    page.evaluate("scrollTo(0, 60)")

    write(machine.home / "wiki/a-quince.md", "# Quince\n\nIt ripens late.\n")
    (machine.home / "wiki/page-03.md").unlink()

    expect(main.locator("#pages a").nth(4)).to_have_text("Page 4")
    expect(main.locator("#pages a")).to_have_text(["Quince", *(f"Page {n}" for n in range(40) if n != 3)])
    expect(page.locator("#lint")).to_have_attribute("open", "")
    assert page.evaluate("scrollY") == 60
    page.keyboard.type("ce\n")
    expect(page.locator("#hits")).to_contain_text("a-quince.md")
    expect(page.get_by_role("searchbox")).to_have_value("quince")


def test_the_page_stays_live_as_the_daemon_comes_and_goes(machine, page, unstarted):
    remember(machine, *MEMORY)
    main, status = go(page, "Memory"), page.locator(".while-live")
    expect(status).to_have_text("Live, no daemon")

    daemon = unstarted.start()
    expect(status).to_have_text("Live")
    remember(machine, "Written while the daemon runs.")
    expect(main).to_contain_text("Written while the daemon runs.")

    go(page, "Routing")
    daemon.ask("/v1/route", text="Why does the export drop a row?", platform="discord", session_id="s1")
    expect(main).to_contain_text("Why does the export drop a row?")

    go(page, "Memory")
    daemon.stop()
    expect(status).to_have_text("Live, no daemon")
    remember(machine, "Nothing but the local watcher saw this.")
    expect(main).to_contain_text("Nothing but the local watcher saw this.")


def test_a_session_appears_as_hermes_writes_it(machine, page, hermes_python):
    main = go(page, "Sessions")

    with HermesDatabase(hermes_python, machine.hermes_home) as hermes:
        hermes.session("s1", "Plan the spring grafting", "Start with the rootstock.")
        expect(main).to_contain_text("cli · 2 messages")
        go(page, "Plan the spring grafting")
        hermes.talk("s1", "And after that?")
        expect(main.locator(".text")).to_have_text(
            ["Plan the spring grafting", "Start with the rootstock.", "And after that?"]
        )


def test_a_days_total_is_whole_on_both_sides_of_a_page_break(machine, page):
    noon = datetime(2026, 3, 4, 12).timestamp()  # noqa: DTZ001 - days are local.
    record_sessions(machine, "hello", [*(noon + number for number in range(130)), noon - 86_400])

    main = go(page, "Sessions")
    expect(main.locator("section > header .muted")).to_have_text(["130 sessions, 100 on this page"])
    go(page, "Next")
    expect(main.locator("section > header .muted")).to_have_text(["130 sessions, 30 on this page", "1 session"])
    expect(main.get_by_role("link", name="Next")).to_have_count(0)


def test_a_withheld_page_is_counted_found_and_said_to_be_withheld(machine, page):
    write(machine.home / "wiki/concepts/secrets.md", "# Hidden title\n\nThe vault rotates on Mondays.\n")
    write(machine.home / "wiki/concepts/pears.md", "# Pears\n")

    main = go(page, "Wiki")
    expect(main.locator("#pages h2")).to_contain_text("2 pages")
    expect(main.locator("#pages li")).to_contain_text(["Pears", "concepts/secrets.md withheld"])
    page.get_by_role("searchbox").fill("vault")
    page.keyboard.press("Enter")
    expect(main.locator("#hits")).to_contain_text("concepts/secrets.md withheld")
    expect(main).not_to_contain_text(re.compile("Nothing matches|Hidden title|Mondays"))
    assert "Mondays" in machine.cli("wiki", "search", "vault").stdout


def test_a_bound_that_changed_a_decision_and_a_router_that_is_off_are_said(machine, page):
    machine.save_config("router: {min: medium, max: high}")
    for text in ("thanks!", "drop the prod db"):
        machine.ask("/v1/route", text=text, platform="discord", session_id=text)

    main = go(page, "Routing")
    expect(main.locator("#recent .badge")).to_have_text(["capped by max, from xhigh", "raised by min, from low"])
    expect(main).not_to_contain_text("switched off")

    machine.cli("router", "off")
    expect(main).to_contain_text("The router is switched off")
    expect(go(page, "Overview")).to_contain_text("The router is switched off")
    machine.cli(*page.locator("#router code").inner_text().split()[1:])
    expect(main).not_to_contain_text("switched off")
