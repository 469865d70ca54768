"""A Hermes profile as the router's tests use it."""

import json

from tests.support.machine import write

HARD = "Think hard about the design of the billing service"
OFFER = "The job never closes its lock. Want me to proceed with the fix and run the tests?"
SECRET = "sk-" + "a1B2" * 8


class Profile:
    def __init__(self, asker, home):
        self.asker, self.home = asker, home
        self.standalone = home / "reasoning-router/config.yaml"
        self.legacy = home / "plugins/reasoning-router/config.yaml"
        self.audit = home / "logs/reasoning-router.jsonl"

    def ask(self, route, **fields):
        return self.asker.ask(route, home=str(self.home), **fields)

    def configure(self, **settings):
        write(self.standalone, "".join(f"{key}: {json.dumps(value)}\n" for key, value in settings.items()))

    def route(self, text, **fields):
        return self.ask("/v1/route", **{"text": text, "platform": "discord", "session_id": "s"} | fields)

    def effort(self, text=HARD, **fields):
        return self.route(text, **fields)["effort"]

    def offer(self, session_id="s"):
        fields = {"user_message": "Why does the export hang?", "assistant_response": OFFER}
        return self.ask("/v1/route/reply", session_id=session_id, **fields)["pending"]

    def command(self, args):
        return self.ask("/v1/router/command", args=args)["text"]

    def rows(self):
        return [json.loads(line) for line in self.audit.read_bytes().splitlines()]

    def warnings(self):
        return {warning["code"]: warning["message"] for warning in self.ask("/v1/health")["warnings"]}

    def events(self, name):
        return self.ask("/v1/log", event=name)["events"]


def older_row(message, effort, timestamp="2026-05-04T10:00:00.123456+00:00", **more):
    """With only the fields that the reasoning-router plugin's early versions wrote."""
    ids = {"session_key": "agent:main:discord:dm:7", "user_id": "3", "chat_id": "7", "thread_id": None}
    fields = {"timestamp": timestamp, "platform": "discord", "effort": effort, "reason": "keywords"}
    return json.dumps(ids | fields | {"message_preview": message[:160]} | more) + "\n"
