"""A link leads to the very place, which is marked."""

from playwright.sync_api import expect

from tests.dashboard.running import go
from tests.support.machine import write

FILLER = "".join(f"Paragraph {number}.\n\n" for number in range(80))
PRIVATE_KEY = "-----BEGIN PRIVATE KEY-----\n" + "c2VjcmV0IGxpbmU\n" * 6 + "-----END PRIVATE KEY-----"


def expect_place(page, text):
    expect(page.locator("#place")).to_contain_text(text)
    expect(page.locator("#place")).to_be_in_viewport()
    assert page.locator("#place").evaluate("place => getComputedStyle(place).outlineStyle") == "solid"


def test_a_finding_leads_to_its_line(machine, page):
    lines = [f"- Rule {number}." for number in range(1, 700)]
    lines[149] = "- See [the guide](docs/guide.md)."
    machine.ask("/v1/context", cwd=machine.repository({"AGENTS.md": "\n".join(lines), "docs/other.md": ""}))

    go(page, "Overview", "line 150")

    expect_place(page, "150- See [the guide]")
    page.goto(page.url.replace("line=150", "line=650"))
    expect_place(page, "650- Rule 650.")


def test_a_search_hit_leads_to_its_passage(machine, page):
    passages = {
        "quince": f"{PRIVATE_KEY}\n\n{FILLER}A quince ripens late.",
        "medlar": "- An apple.\n- A medlar.\n- A pear.",
        "damson": "| Fruit |\n|---|\n| A damson |\n| A pear |",
        "sloe": "```\n" + "pear\n" * 80 + "A sloe\n```",
        "rowan": "Filler text. " * 16_000 + "\n\nA rowan.",
    }
    write(
        machine.home / "wiki/fruit.md", "---\ntitle: Fruit\n---\n# Fruit\n\n" + f"\n\n{FILLER}".join(passages.values())
    )

    for word in passages:
        go(page, "Wiki")
        page.get_by_role("searchbox").fill(word)
        page.keyboard.press("Enter")
        page.locator("#hits a").click()
        expect_place(page, f"A {word}")
        expect(page.locator("#place")).not_to_contain_text("pear")


def test_a_link_to_a_heading_leads_to_it(machine, page):
    parts = ("# Setup", "## Mac", "### Step 1\n\nOn a Mac.", "## Linux", "### Step 1\n\nOn Linux.", "Noted. ^tip", "")
    write(machine.home / "wiki/setup.md", f"{PRIVATE_KEY}\n\n" + f"\n\n{FILLER}".join(parts))
    links = {
        "[[setup#Linux|go]]": "#place:text-is('Linux')",
        "[[setup#Linux#Step 1|go]]": "#place + :text-is('On Linux.')",
        "[go](setup.md#step-1)": "#place + :text-is('On a Mac.')",
        "[go](setup.md#step-1-1)": "#place + :text-is('On Linux.')",
        "[[setup#^tip|go]]": "#place:has-text('Noted.')",
        "[[#Below|go]]": "#place:text-is('Below')",
    }
    write(machine.home / "wiki/start.md", "# Start\n\n" + " ".join(links) + f"\n\n{FILLER}## Below\n")

    for position, selector in enumerate(links.values()):
        go(page, "Wiki", "Start").locator("article a").nth(position).click()
        expect(page.locator(selector)).to_be_in_viewport()


def test_a_lint_finding_leads_to_its_line(machine, page):
    write(machine.home / "wiki/pears.md", f"# Pears\n\n{FILLER}See [[nowhere]].\n")
    skill = f"---\nname: Bad Name\ndescription: Cut a release.\n---\n{FILLER}Follow [this](references/gone.md).\n"
    write(machine.hermes_home / "skills/ops/release/SKILL.md", skill)
    findings = (
        ("Wiki", "pears.md:163", "nowhere"),
        ("Skills", "SKILL.md:165", "Follow"),
        ("Skills", ".md:2", "Bad Name"),
    )

    for section, link, text in findings:
        go(page, section, link)
        expect_place(page, text)
