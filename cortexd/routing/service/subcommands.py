"""The subcommands of `/reasoning-router` and `cortexd router`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import partial
from itertools import islice

from cortexd.core.dispatch import Call
from cortexd.errors import BadInputError
from cortexd.hosts.hermes.history import Chat, History
from cortexd.routing.decision import PendingIntent
from cortexd.routing.effort import Effort
from cortexd.routing.records import RouteRecord, mix_of
from cortexd.routing.router_file import PLATFORM_SEPARATOR, SWITCH_WORDS
from cortexd.routing.service import wording
from cortexd.routing.service.decider import Conversations, Decider
from cortexd.routing.service.decision_log import DecisionLog, audit_path, within_days
from cortexd.routing.service.messages import MAX_DAYS, CommandRequest, RouteRequest
from cortexd.routing.service.profiles import Profiles, save_setting
from cortexd.routing.service.wording import quoted
from cortexd.routing.settings import RouterSettings
from cortexd.text.secrets import preview

_MAX_RECENT = 20
_OFFER_DAYS = 2  # How far back the decision that led to an open offer is looked for.
_PLATFORM_NAME = re.compile(r"[a-z][\w-]{0,39}|\*")
_MAX_PLATFORMS = 50


@dataclass(frozen=True, slots=True)
class Subcommands:
    """One use of the command."""

    request: CommandRequest
    call: Call
    profiles: Profiles
    sessions: Conversations
    log: DecisionLog
    decider: Decider

    def run(self) -> str:
        name, value = [*self.request.args.strip().split(maxsplit=1), "", ""][:2]
        subcommand = _BY_NAME.get(name.lower() or "status")
        if subcommand is None:
            raise BadInputError(_unknown(name))
        if value and not subcommand.takes:
            raise BadInputError(f"{subcommand.name} takes nothing after it, and got {quoted(value)}")
        return subcommand.run(self, value)

    def help(self, _: str) -> str:
        lines = (f"`{f'{one.name} {one.takes}'.strip()}`: {one.purpose}" for one in _SUBCOMMANDS)
        return "\n".join([*lines, f"Efforts: {', '.join(Effort)}; ultra means max."])

    def status(self, _: str) -> str:
        return wording.status(self.profiles.get(self.call), self.call.home, len(self._offers()))

    def turn(self, _: str, *, on: bool) -> str:
        return wording.headline(self._save("enabled", on))

    def set_effort(self, value: str, *, key: str) -> str:
        try:
            effort = Effort(value)
        except ValueError:
            raise _refusal(key, f"one of {', '.join(Effort)}", value) from None
        return f"{key} is now {effort}. {wording.bounds(self._save(key, effort.value))}"

    def threshold(self, value: str) -> str:
        number = _number("threshold", value, 1_000)
        self._save("xhigh_high_match_threshold", number)
        return f"The threshold is now {number}: a task with that many kinds of demanding work gets xhigh."

    def pending(self, value: str) -> str:
        word, home, offers = value.lower(), self.call.home, self._offers()
        if word == "clear":
            self.sessions.clear_pending(home, offers)
            return f"Pending offers cleared: {len(offers)}."
        if word in SWITCH_WORDS:
            if not self._save("pending_intent_enabled", SWITCH_WORDS[word]).pending_intent_enabled:
                self.sessions.clear_pending(home, offers)
        elif word not in ("", "status"):
            raise _refusal("pending", "status, clear, on or off", value)
        return wording.pending(self._settings(), self._offers(), datetime.now(UTC))

    def platforms(self, value: str) -> str:
        if value:
            names = list(dict.fromkeys(filter(None, PLATFORM_SEPARATOR.split(value.lower().strip("[]")))))
            if not 0 < len(names) <= _MAX_PLATFORMS or not all(map(_PLATFORM_NAME.fullmatch, names)):
                raise _refusal("platforms", "names such as discord,telegram,buzz, or all", value)
            self._save("enabled_platforms", ["all"] if {"all", "*"}.intersection(names) else names)
        return wording.platforms(self._settings())

    def shadow(self, value: str) -> str:
        if self._save("shadow_mode", _switch("shadow", value)).shadow_mode:
            return "Shadow mode is on: decisions are logged, and Hermes's effort is left alone."
        return "Shadow mode is off."

    def cache(self, value: str) -> str:
        return wording.cache(self._save("weigh_cache", _switch("cache", value)))

    def audit(self, value: str) -> str:
        settings = self._save("decision_log", _switch("log", value))
        path = audit_path(self.call.home, settings)
        return f"The audit log is on: `{path}`" if settings.decision_log else "The audit log is off."

    def recent(self, value: str) -> str:
        limit, settings = min(_number("recent", value or "5"), _MAX_RECENT), self._settings()
        records = list(islice(self._records(), limit))
        return wording.recent(records[::-1]) if records else wording.nothing_recorded(settings)

    def stats(self, value: str) -> str:
        days, settings = _number("stats", value or "30", MAX_DAYS), self._settings()
        mix = mix_of(within_days(self._records(), days))
        return wording.mix(mix, days) if mix.total else wording.nothing_recorded(settings, days)

    def test(self, value: str) -> str:
        if not value:
            raise BadInputError("test takes a message, as in: test Debug the failing build")
        request = RouteRequest(text=value, dry_run=True, deadline_seconds=self.request.deadline_seconds)
        return wording.verdict(self.decider.decide(request, self.call))

    def _records(self) -> Iterator[RouteRecord]:
        """The caller's, newest first."""
        records, chat = self.log.newest_first(self.call.home, self._settings()), self._chat()
        return (record for record in records if chat is None or _belongs(record, chat))

    def _offers(self) -> dict[str, PendingIntent]:
        """The caller's, by session."""
        offers = self.sessions.pending(self.call.home, self._settings())
        if not (offers and (chat := self._chat())):
            return offers
        own = {*chat.sessions, *(record.session_id for record in within_days(self._records(), _OFFER_DAYS))}
        return {session_id: offer for session_id, offer in offers.items() if session_id in own}

    def _chat(self) -> Chat | None:
        """None for the owner, who sees every chat."""
        key, session_id, history = self.request.session_key, self.request.session_id, History(self.call.home)
        if key:
            return Chat(key, (*filter(None, [session_id]), *history.sessions_under(key)))
        if session_id:
            return history.chat_of(session_id)
        return None if key is None else Chat("", ())

    def _settings(self) -> RouterSettings:
        return self.profiles.get(self.call).settings

    def _save(self, key: str, value: object) -> RouterSettings:
        save_setting(self.call.home, key, value)
        return self._settings()


@dataclass(frozen=True, slots=True)
class _Subcommand:
    name: str
    takes: str
    purpose: str
    run: Callable[[Subcommands, str], str]
    aliases: tuple[str, ...] = ()


_SUBCOMMANDS = (
    _Subcommand("status", "", "the settings in use", Subcommands.status),
    _Subcommand(
        "on", "", "choose an effort for each message", partial(Subcommands.turn, on=True), ("enable", "enabled")
    ),
    _Subcommand("off", "", "leave the effort alone", partial(Subcommands.turn, on=False), ("disable", "disabled")),
    _Subcommand("min", "EFFORT", "the least that a message gets", partial(Subcommands.set_effort, key="min")),
    _Subcommand("max", "EFFORT", "the most that a message gets", partial(Subcommands.set_effort, key="max")),
    _Subcommand("default", "EFFORT", "for a message that is unclear", partial(Subcommands.set_effort, key="default")),
    _Subcommand(
        "threshold", "N", "kinds of demanding work that make xhigh", Subcommands.threshold, ("xhigh-threshold",)
    ),
    _Subcommand(
        "pending", "[status|clear|on|off]", "offers that await a yes", Subcommands.pending, ("continuation", "latch")
    ),
    _Subcommand(
        "platforms", "[NAME,...|all]", "where to route", Subcommands.platforms, ("platform", "enabled-platforms")
    ),
    _Subcommand("shadow", "on|off", "decide and log, but change nothing", Subcommands.shadow, ("shadow-mode",)),
    _Subcommand("cache", "on|off", "keep the effort where a change would lose the prompt cache", Subcommands.cache),
    _Subcommand("log", "on|off", "the JSONL audit", Subcommands.audit, ("decision-log", "jsonl")),
    _Subcommand("recent", "[N]", f"the last decisions, up to {_MAX_RECENT}", Subcommands.recent, ("tail", "decisions")),
    _Subcommand("stats", "[DAYS]", "the mix of efforts", Subcommands.stats),
    _Subcommand("test", "MESSAGE", "what a message would get, and why", Subcommands.test),
    _Subcommand("help", "", "this list", Subcommands.help, ("?",)),
)
_BY_NAME = {name: one for one in _SUBCOMMANDS for name in (one.name, *one.aliases)}


def _belongs(record: RouteRecord, chat: Chat) -> bool:
    """A terminal's records have a session's id for a key. A key that was masked could be several chats'."""
    if record.session_key == preview(chat.key, 512) != chat.key:
        return record.session_id in chat.sessions
    return bool(record.session_key) and (record.session_key == chat.key or record.session_key in chat.sessions)


def _unknown(name: str) -> str:
    if name.lower() in ("eval", "replay"):
        return f"{name.lower()} works at a terminal: run `cortexd router {name.lower()}`"
    names = [one.name for one in _SUBCOMMANDS]
    close = get_close_matches(name.lower()[:40], names, n=1)
    advice = f"did you mean `{close[0]}`?" if close else f"there are {', '.join(names)}"
    return f"there is no subcommand {quoted(name)}; {advice}"


def _switch(name: str, value: str) -> bool:
    if value.lower() not in SWITCH_WORDS:
        raise _refusal(name, "on or off", value)
    return SWITCH_WORDS[value.lower()]


def _number(name: str, value: str, most: int | None = None) -> int:
    number = int(value) if re.fullmatch("[0-9]{1,6}", value) else 0
    if number < 1 or (most and number > most):
        raise _refusal(name, "a whole number from 1" + (f" to {most:,}" if most else ""), value)
    return number


def _refusal(name: str, expected: str, value: str) -> BadInputError:
    return BadInputError(f"{name} takes {expected}" + (f", and got {quoted(value)}" if value else ""))
