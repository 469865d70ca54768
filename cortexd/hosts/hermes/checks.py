"""`cortexd doctor`'s checks of Hermes: each profile's plugin, its recent turns, and whether the model takes effort."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

from cortexd import places
from cortexd.client import Json
from cortexd.core import steps
from cortexd.core.steps import DoctorCheck, failed, passed, warned
from cortexd.errors import BadInputError, UnreadableError
from cortexd.hosts.hermes.config import hermes_setting
from cortexd.hosts.hermes.history import History
from cortexd.hosts.hermes.installer import PLUGIN_NAME, RIVAL_NAME, Profile
from cortexd.hosts.hermes.plugin.report import Feature
from cortexd.hosts.hermes.plugin_report import PluginReport, read_report
from cortexd.text.wording import age, names_by_age

_LAUNCHER_FOLDER = re.compile(r"""(/[^\n"']*?/bin)/(?:python[\d.]*|hermes)\b""")
_NO_EFFORT_FIX = "Routing changes nothing on this route. Choose a reasoning model, or run `cortexd router off`."
_LONGEST_MODEL_CALL = timedelta(minutes=30)
_UPGRADE = "If it fails again, upgrade cortexd. Until then, Hermes does without it."
_FIXES: dict[str, str] = {
    Feature.TURNS: "Run plugins inside Hermes's process (no plugins.isolation: host), or upgrade cortexd.",
    Feature.CONTEXT: f"Start a new session with /new. {_UPGRADE}",
}


def check_hermes(profile: Profile, socket: Path) -> Iterator[DoctorCheck]:
    yield from check_plugin(profile, socket)
    if profile.home.is_dir():
        route, name = _ModelRoute(profile.home), f"model {profile.name}".strip()
        gets_effort = _openrouter_gets_effort([route.model] if route.is_openrouter and route.model else [])
        if reason := route.why_effort_is_ignored(gets_effort):
            yield warned(name, reason, _NO_EFFORT_FIX)
        else:
            yield passed(name, f"{route.model or 'the default'} is not known to ignore effort")


class _ModelRoute:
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


def check_plugin(profile: Profile, socket: Path | None) -> Iterator[DoctorCheck]:
    """With no `socket`, the one that it was installed for will do."""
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
        cause = "from another version of cortexd, or installed for another socket"
        yield failed(name, cause, f"{install}, and restart Hermes.")
    else:
        yield passed(name, "installed, enabled and current")
        yield from check_turns(profile)
    if has_rival:
        fix = f"Run `hermes{profile.option} plugins disable {RIVAL_NAME}`, and restart Hermes."
        yield failed(name, f"{RIVAL_NAME} is enabled too, and its choice of effort wins over cortexd's", fix)


def _openrouter_gets_effort(openrouter_models: list[str]) -> Json:
    """Asks Hermes whether it sends OpenRouter an effort for each model. Empty if Hermes is not found."""
    question = json.dumps(openrouter_models)
    for python in _interpreters() if openrouter_models else ():
        with tempfile.TemporaryDirectory() as scratch:  # Importing Hermes writes to its home.
            environment = {"HOME": scratch, "HERMES_HOME": scratch, "HERMES_DISABLE_LAZY_INSTALLS": "1"}
            result = steps.run([str(python), "-I", str(Path(__file__).with_name("probe.py")), question], environment)
        if result.returncode == 0:
            return dict(json.loads(result.stdout.splitlines()[-1]))
    return {}


def _interpreters() -> list[Path]:
    """Candidates for Hermes's Python: the one that the `hermes` script starts, then its installer's default."""
    folders = []
    if script := shutil.which("hermes"):
        with Path(script).open(errors="replace") as file:
            folders += [*map(Path, _LAUNCHER_FOLDER.findall(file.read(4_096))), Path(script).resolve().parent]
    folders.append(places.profile_home("default") / "hermes-agent/venv/bin")
    return [folder / "python3" for folder in dict.fromkeys(folders) if (folder / "python3").exists()]


def check_turns(profile: Profile) -> Iterator[DoctorCheck]:
    name, report = f"turns {profile.name}".strip(), read_report(profile.home)
    seen_until = report.turn_at + _LONGEST_MODEL_CALL if report else profile.installed_at()
    if (replied_at := _last_reply(profile)) and replied_at > seen_until:
        fix = "Restart Hermes. If that does not help, its logs/errors.log says why it did not load the plugin."
        yield failed(name, f"Hermes replied {_ago(replied_at)}, and the plugin took no part", fix)
    elif report is None:
        yield passed(name, "none since the plugin was installed; send Hermes a message to try it")
    else:
        yield from _check_features(name, report)


def _check_features(name: str, report: PluginReport) -> Iterator[DoctorCheck]:
    working = {
        feature: (datetime.now(UTC) - one.worked_at).total_seconds()
        for feature, one in report.features.items()
        if one.worked_at and not one.failure and feature not in (Feature.TURNS, Feature.DAEMON)
    }
    if working:
        yield passed(name, f"the plugin last worked {'; '.join(names_by_age(working))}")
    for feature, one in report.features.items():
        if not (one.failure and one.failed_at):
            continue
        before = f"it last worked {_ago(one.worked_at)}" if one.worked_at else "it has never worked here"
        if feature == Feature.DAEMON:
            fix = "Once the daemon runs, the next message clears this."
            yield warned(name, f"the last one, {_ago(one.failed_at)}, got {one.failure}", fix)
        else:
            what = "the plugin had no effect" if feature == Feature.TURNS else f"{feature} failed"
            fix = _FIXES.get(feature, _UPGRADE)
            yield failed(name, f"{what} {_ago(one.failed_at)}: {one.failure}; {before}", fix)


def _last_reply(profile: Profile) -> datetime | None:
    history = History(profile.home)
    with suppress(UnreadableError):
        if session := history.latest_session():
            messages = history.recent(session, 50)
            # A later message with no question before it may have been put there by a script.
            answers = (
                reply for asked, reply in pairwise(messages) if (asked.role, reply.role) == ("user", "assistant")
            )
            return max((reply.at for reply in answers), default=None)
    return None


def _ago(time: datetime) -> str:
    return f"{age((datetime.now(UTC) - time).total_seconds())} ago"
