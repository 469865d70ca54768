"""A session at a simulated provider with a prompt cache, through the routes that the plugin uses."""

from datetime import UTC, datetime, timedelta

CLAUDE, GPT, UNKNOWN = "claude-opus-4-6", "gpt-5.6-sol", "house-model"
THANKS = "thanks!"
QUESTION = "What does the changelog say about the last release?"
WORK = "Refactor the invoice module and add tests for it"
DESIGN = "Design the architecture for moving our billing to event sourcing"
RISKY = "drop the prod db"


class CachedSession:
    """The provider keeps a prompt for `lifetime` seconds: one for each effort, or with `shared` one for all."""

    def __init__(self, asker, model=CLAUDE, tokens=84_000, lifetime=300, shared=False, session_id="s", **fields):
        self.asker, self.model, self.session_id, self.fields = asker, model, session_id, fields
        self.tokens, self.lifetime, self.shared = tokens, lifetime, shared
        self.now = datetime.now(UTC) - timedelta(days=2)
        self.cached = {}

    def route(self, text, **fields):
        fields = {"platform": "discord", "session_id": self.session_id, "model": self.model} | fields
        return self.asker.ask("/v1/route", text=text, at=self.now.isoformat(), **fields)

    def call(self, effort, output=500, **fields):
        """One model call. Returns the likely cause of its miss."""
        key = None if self.shared else effort
        at, tokens = self.cached.get(key, (self.now, 0))
        read = min(tokens, self.tokens) if self.now - at < timedelta(seconds=self.lifetime) else 0
        self.cached[key] = (self.now, self.tokens)
        reply = self.asker.ask(
            "/v1/route/usage",
            session_id=self.session_id,
            model=self.model,
            effort=effort,
            at=self.now.isoformat(),
            prompt_tokens=self.tokens,
            cache_read_tokens=read,
            cache_write_tokens=self.tokens - read if self.lifetime else 0,
            output_tokens=output,
            **self.fields | fields,
        )
        self.wait(10)
        return reply["miss"]

    def turn(self, text, output=500):
        effort = self.route(text)["effort"]
        self.call(effort, output)
        return effort

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)

    def rewrite(self, tokens):
        self.tokens = tokens
        self.cached.clear()
