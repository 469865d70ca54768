"""The real Claude Code and Codex, each making one turn against the mock provider."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.support.provider import Provider, ProviderRequest, ToolCall

PROGRAMS = Path(__file__).parent.parent.parent / ".agents/node_modules/.bin"


@dataclass
class Turn:
    requests: list[ProviderRequest]
    output: str

    @property
    def first(self):
        return json.dumps(self.requests[0].body, ensure_ascii=False)

    @property
    def last(self):
        return json.dumps(self.requests[-1].body, ensure_ascii=False)


class _Agent:
    def __init__(self, machine):
        assert PROGRAMS.exists(), "the agents are not installed: run the tests with `make test`"
        self.machine, self.provider = machine, Provider()

    def install(self):
        result = self.machine.cli("install", "--no-service", "--agent", self.name)
        assert result.returncode == 0, result.stderr
        return self

    def say(self, cwd, text, *answers):
        first = len(self.provider.requests)
        self.provider.script += answers
        done = subprocess.run(
            self._command(text),
            cwd=cwd,
            env=self._env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return Turn(self.provider.requests[first:], done.stdout + done.stderr)

    def close(self):
        self.provider.close()

    @property
    def _env(self):
        """The mock is also the proxy for every other host, and refuses."""
        proxy = dict.fromkeys(("HTTPS_PROXY", "HTTP_PROXY"), self.provider.url) | {"NO_PROXY": "127.0.0.1"}
        return {"HOME": str(self.machine.home), "PATH": self.machine.env["PATH"], "MOCK_KEY": "unused"} | proxy


class RealClaudeCode(_Agent):
    name = "claude-code"

    def reading(self, path):
        return ToolCall("Read", {"file_path": str(path)})

    def _command(self, text):
        options = ("--output-format", "stream-json", "--verbose", "--allowedTools", "mcp__cortexd")
        return [PROGRAMS / "claude", "-p", text, *options]

    @property
    def _env(self):
        quiet = dict.fromkeys(("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_UPDATES"), "1")
        return (
            super()._env
            | quiet
            | {"ANTHROPIC_BASE_URL": f"{self.provider.url}/anthropic", "ANTHROPIC_API_KEY": "unused"}
        )


class RealCodex(_Agent):
    name = "codex"

    def reading(self, path):
        return ToolCall("exec_command", {"cmd": f"cat {path}", "login": False})

    def approve_hooks(self):
        """As its user would in /hooks."""
        questions = (("initialize", {"clientInfo": {"name": "test", "version": "1"}}), ("hooks/list", {}))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*self._program, "app-server"], cwd=self.machine.home, env=self._env, **pipes) as server:
            for number, (method, params) in enumerate(questions):
                print(json.dumps({"id": number, "method": method, "params": params}), file=server.stdin, flush=True)
                while (reply := json.loads(server.stdout.readline())).get("id") != number:
                    pass
        with (self.machine.home / ".codex/config.toml").open("a") as config:
            for hook in reply["result"]["data"][0]["hooks"]:
                print(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"', file=config)
        return self

    def _command(self, text):
        return [*self._program, "exec", "--skip-git-repo-check", text]

    @property
    def _program(self):
        settings = {
            "model": "mock",
            "model_provider": "mock",
            "model_providers.mock": f'{{name="mock", env_key="MOCK_KEY", base_url="{self.provider.url}/v1"}}',
            "web_search": "disabled",
            "otel.metrics_exporter": "none",
        } | dict.fromkeys(
            ("check_for_update_on_startup", "analytics.enabled", "features.plugins", "features.apps"), "false"
        )
        return [PROGRAMS / "codex", *(f"--config={name}={value}" for name, value in settings.items())]
