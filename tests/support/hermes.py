"""The real Hermes, in a process of its own, talking to the mock provider."""

import json
import re
import select
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import certifi
import yaml

from tests.support.machine import write
from tests.support.provider import Provider, ProviderRequest

OWNER = "42"
# Each request shape's path, API mode and model.
SHAPES = {
    "chat": ("/v1", "chat_completions", "local-model"),
    "openrouter": ("/openrouter/v1", "chat_completions", "openai/gpt-4o"),
    "responses": ("/v1", "codex_responses", "gpt-5"),
    "anthropic": ("/anthropic", "anthropic_messages", "claude-opus-4-6"),
}
_TURN_SECONDS = 180


@dataclass
class Exchange:
    requests: list[ProviderRequest]
    chat: list[str]

    @property
    def request(self):
        return self.requests[-1]


class Hermes:
    def __init__(self, machine, python, hooks="inline"):
        self.machine, self._python, self._hooks = machine, python, hooks
        self.home = machine.hermes_home
        self.provider = Provider()
        self._process = None

    def configure(self, cwd, shape="chat", **sections):
        path, api_mode, model = SHAPES[shape]
        self._cwd, self._url = cwd, self.provider.url + path
        provider = "openrouter" if shape == "openrouter" else "custom:mock"
        config = {
            "model": {
                "provider": provider,
                "default": model,
                "base_url": self._url,
                "context_length": 128_000,
                "supports_vision": True,
            },
            "providers": {"mock": {"base_url": self._url, "api_key": "unused", "api_mode": api_mode}},
            "terminal": {"cwd": str(cwd)},
            "auxiliary": {"title_generation": {"enabled": False}},
            "approvals": {"destructive_slash_confirm": False},
            "onboarding": {"profile_build": "off"},
        }
        # The probe runs pip and Python for a second or two, and its line in the prompt depends on timing.
        agent = {"environment_probe": False} | sections.get("agent", {})
        write(self.home / "config.yaml", yaml.safe_dump(config | sections | {"agent": agent}))
        return self

    def install_plugin(self):
        result = self.machine.cli("install", "--no-service")
        assert result.returncode == 0, result.stderr
        return self

    def start(self, surface="gateway", hooks=None):
        """`gateway`, `terminal`, or `one-shot` for `hermes chat -q`. The driver explains `hooks`."""
        self.stop()
        environment = {
            "HERMES_HOME": str(self.home),
            "HERMES_DISABLE_LAZY_INSTALLS": "1",
            "TIRITH_ENABLED": "0",
            "HERMES_SKIP_SSL_GUARD": "1",
            "SSL_CERT_FILE": str(write(self.machine.root / "authority.pem", _one_authority())),
            "TELEGRAM_ALLOWED_USERS": f"{OWNER},43",
            "TELEGRAM_HOME_CHANNEL": OWNER,
        }
        if "openrouter" in self._url:
            environment |= {"OPENROUTER_BASE_URL": self._url, "OPENROUTER_API_KEY": "unused"}
        with (self.machine.root / "hermes.log").open("ab") as log:
            self._process = self.machine.start(
                [self._python, "-P", Path(__file__).with_name("hermes_driver.py"), surface, hooks or self._hooks],
                cwd=self.machine.home if surface == "gateway" else self._cwd,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        return self

    def say(self, text, *answers, sender=OWNER, wait=True, picture=False):
        """One message. `answers` are what the model replies, in order."""
        first = len(self.provider.requests)
        self.provider.script += answers
        order = {"text": text, "sender": sender, "wait": wait, "picture": picture}
        print(json.dumps(order), file=self._process.stdin, flush=True)
        ready = select.select([self._process.stdout], [], [], _TURN_SECONDS)[0]
        line = self._process.stdout.readline() if ready else ""
        assert line, (self.machine.root / "hermes.log").read_text()[-3_000:]
        return Exchange(self.provider.requests[first:], json.loads(line))

    def complaints(self):
        """What the plugin has logged at warning level."""
        log = self.home / "logs/errors.log"
        return (
            [line for line in log.read_text().splitlines() if "cortexd" in line.partition(": ")[0]]
            if log.exists()
            else []
        )

    def stop(self):
        if self._process:
            self._process.kill()
            self._process.communicate()
        self._process = None

    def close(self):
        self.stop()
        self.provider.close()


@cache
def _one_authority():
    """Hermes reads its whole bundle of them for each request, even over plain HTTP."""
    return re.search(r"-+BEGIN.*?END CERTIFICATE-+", certifi.contents(), re.DOTALL)[0]
