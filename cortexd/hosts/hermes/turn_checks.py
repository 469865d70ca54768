"""The doctor's reading of what the plugin achieved in real turns."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from cortexd.core.checks import DoctorCheck, failed, passed, warned
from cortexd.errors import UnreadableError
from cortexd.hosts.hermes.history import History
from cortexd.hosts.hermes.installer import Profile
from cortexd.hosts.hermes.plugin.report import Feature
from cortexd.hosts.hermes.plugin_report import PluginReport, read_report
from cortexd.text.wording import age

_LONGEST_MODEL_CALL = timedelta(minutes=30)
_UPGRADE = "If it fails again, upgrade cortexd. Until then, Hermes does without it."
_FIXES: dict[str, str] = {
    Feature.TURNS: "Run plugins inside Hermes's process (no plugins.isolation: host), or upgrade cortexd.",
    Feature.CONTEXT: f"Start a new session with /new. {_UPGRADE}",
}


def check_turns(profile: Profile) -> Iterator[DoctorCheck]:
    name, report = f"turns {profile.name}".strip(), read_report(profile.home)
    seen_until = report.turn_at + _LONGEST_MODEL_CALL if report else profile.installed_at()
    if (replied_at := _last_reply(profile)) and replied_at > seen_until:
        fix = "Restart Hermes. If that does not help, its logs/errors.log says why it did not load the plugin."
        yield failed(name, f"Hermes replied {_ago(replied_at)}, and the plugin took no part", fix)
    elif report is None:
        yield passed(name, "none since the plugin was installed; send Hermes a message to try it")
    else:
        yield from _features(name, report)


def _features(name: str, report: PluginReport) -> Iterator[DoctorCheck]:
    working = {feature: one.worked_at for feature, one in report.features.items() if one.worked_at and not one.failure}
    if achieved := [feature for feature in working if feature not in (Feature.TURNS, Feature.DAEMON)]:
        latest = max(working[feature] for feature in achieved)
        yield passed(name, f"the plugin last worked {_ago(latest)}: {', '.join(achieved)}")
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
