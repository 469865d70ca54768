"""The doctor's look at Hermes: the plugin in each profile, and whether each model is sent an effort."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from cortexd import places
from cortexd.client import Json
from cortexd.core import steps
from cortexd.core.checks import DoctorCheck, failed, passed, warned
from cortexd.errors import BadInputError
from cortexd.hosts.hermes.config import hermes_setting
from cortexd.hosts.hermes.installer import PLUGIN_NAME, RIVAL_NAME, Profile
from cortexd.hosts.hermes.turn_checks import check_turns

_LAUNCHED = re.compile(r"""(/[^\n"']*?/bin)/(?:python[\d.]*|hermes)\b""")
_NO_EFFORT_FIX = "Routing changes nothing on this route. Choose a reasoning model, or run `cortexd router off`."


def check_hermes(profiles: list[Profile], socket: Path) -> Iterator[DoctorCheck]:
    for profile in profiles:
        yield from _plugin(profile, socket)
    routes = {profile: _Route(profile.home) for profile in profiles if profile.home.is_dir()}
    gets_effort = _ask_hermes([route.model for route in routes.values() if route.is_openrouter and route.model])
    for profile, route in routes.items():
        reason = route.why_effort_is_ignored(gets_effort)
        name = f"model {profile.name}".strip()
        yield (
            warned(name, reason, _NO_EFFORT_FIX)
            if reason
            else passed(name, f"{route.model or 'the default'} is not known to ignore effort")
        )


class _Route:
    def __init__(self, home: Path) -> None:
        self.model = hermes_setting(home, "model", "default") or hermes_setting(home, "model") or ""
        self._provider = hermes_setting(home, "model", "provider") or "auto"
        self._runtime = hermes_setting(home, "model", "openai_runtime") or hermes_setting(home, "model", "api_mode")
        self.is_openrouter = "openrouter" in f"{self._provider} {hermes_setting(home, 'model', 'base_url')}"

    def why_effort_is_ignored(self, openrouter_gets_effort: Json) -> str | None:
        if self._runtime == "codex_app_server":
            return "the Codex app server makes its own requests, so neither effort nor cortexd's context reaches it"
        if self.is_openrouter and not openrouter_gets_effort.get(self.model, True):
            return f"Hermes sends OpenRouter no effort for {self.model}"
        if self._provider == "anthropic" and "haiku" in self.model.lower():
            return f"Hermes sends Anthropic no effort for {self.model}"
        return None


def _plugin(profile: Profile, socket: Path) -> Iterator[DoctorCheck]:
    name, install = f"plugin {profile.name}".strip(), f"Run `cortexd install{profile.option}`"
    if not profile.home.is_dir():
        yield warned(name, f"there is no Hermes home at {profile.home}", f"{install} once Hermes is set up.")
        return
    try:
        is_enabled, has_rival = profile.enables(PLUGIN_NAME), profile.enables(RIVAL_NAME)
    except BadInputError as error:
        yield failed(name, f"{profile.config}: {error}", "Mend that file.")
        return
    if not profile.has_plugin():
        yield failed(name, f"not installed in {profile.home}", f"{install}.")
    elif not is_enabled:
        yield failed(name, "installed, but not enabled", f"{install}, and restart Hermes.")
    elif not profile.plugin_is_current(socket):
        yield failed(
            name, "older than this cortexd, or installed for another socket", f"{install}, and restart Hermes."
        )
    else:
        yield passed(name, "installed, enabled and current")
        yield from check_turns(profile)
    if has_rival:
        fix = f"Run `hermes{profile.option} plugins disable {RIVAL_NAME}`, and restart Hermes."
        yield failed(name, f"{RIVAL_NAME} is enabled too, and its choice of effort wins over cortexd's", fix)


def _ask_hermes(openrouter_models: list[str]) -> Json:
    """Whether it sends each of them an effort. Empty when its installation is not found."""
    question = json.dumps(openrouter_models)
    for python in _interpreters() if openrouter_models else ():
        with tempfile.TemporaryDirectory() as scratch:  # Importing Hermes writes to its home.
            environment = {"HOME": scratch, "HERMES_HOME": scratch, "HERMES_DISABLE_LAZY_INSTALLS": "1"}
            result = steps.run([str(python), "-I", str(Path(__file__).with_name("probe.py")), question], environment)
        if result.returncode == 0:
            return dict(json.loads(result.stdout.splitlines()[-1]))
    return {}


def _interpreters() -> list[Path]:
    """The one that the `hermes` script or its wrapper starts, then the place where Hermes's installer puts it."""
    folders = []
    if script := shutil.which("hermes"):
        with Path(script).open(errors="replace") as file:
            folders += [*map(Path, _LAUNCHED.findall(file.read(4_096))), Path(script).resolve().parent]
    folders.append(places.profile_home("default") / "hermes-agent/venv/bin")
    return [folder / "python3" for folder in dict.fromkeys(folders) if (folder / "python3").exists()]
