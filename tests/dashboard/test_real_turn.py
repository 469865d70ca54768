"""The real Hermes takes a turn, and the open page shows it."""

from contextlib import closing

from playwright.sync_api import expect

from tests.dashboard.running import go
from tests.support.hermes import Hermes
from tests.support.machine import write
from tests.support.provider import ToolCall

WORK = "Refactor the invoice module and add tests for it"
FACT = "Invoices are exported to ~/exports/invoices."


def test_a_turn_shows_in_each_view(machine, daemon, page, hermes_python):
    root = machine.repository({"AGENTS.md": "Keep each function short.\n"})
    exports = write(machine.home / "exports/invoices/march.csv", "").parent
    main = go(page, "Routing")

    with closing(Hermes(machine, hermes_python, "threaded")) as hermes:
        cache = hermes.provider.keep_a_cache()
        hermes.configure(root, "anthropic").install_plugin().start()
        hermes.say(WORK, ToolCall("memory", {"action": "add", "target": "memory", "content": FACT}), "It is split up.")

        expect(main.locator("#recent li")).to_contain_text([f"high {WORK}"])
        expect(go(page, "Usage")).to_contain_text(f"{len(cache.calls)} model calls")
        expect(main).to_contain_text("claude-opus-4-6")
        expect(go(page, "Sessions", WORK).locator(".text")).to_have_text([WORK, "It is split up."])
        expect(go(page, "Context", root.name).locator(".source")).to_contain_text("Keep each function short.")
        expect(go(page, "Memory").locator(".rows > li").first).to_contain_text(f"confirmed {FACT}")

        exports.rename(exports.with_name("bills"))
        expect(main).to_contain_text("has moved to ~/exports/bills")
        expect(go(page, "Overview")).to_contain_text("has moved to ~/exports/bills")
