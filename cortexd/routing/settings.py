"""The config's `router:` section. Its keys and defaults are those of the reasoning-router plugin, plus two more."""

from datetime import timedelta
from functools import lru_cache
from typing import Annotated

import re2
from msgspec import Meta, Struct

from cortexd.routing.effort import Effort

_EVERY_PLATFORM = frozenset({"all", "*"})
_LONGEST_TTL_MINUTES = 10 * 365 * 24 * 60  # As good as for ever, and still a date.


class UserRule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Gives `effort` to each message that meets all of the conditions that are set."""

    effort: Effort
    pattern: str | None = None
    platform: str | None = None
    chat: str | int | None = None

    def __post_init__(self) -> None:
        if not self.conditions:
            raise ValueError('a rule needs a "pattern", a "platform" or a "chat" to match on')
        if self.pattern:
            _search("", self.pattern)

    @property
    def conditions(self) -> str:
        """The rule's name in logs and statistics, such as `platform=discord chat=42`."""
        values = {"pattern": self.pattern, "platform": self.platform, "chat": self.chat}
        return " ".join(f"{key}={value}" for key, value in values.items() if value not in (None, ""))

    def matches(self, text: str, platform: str, chat_id: str | None) -> bool:
        return (
            (not self.platform or self.platform.casefold() == platform.casefold())
            and (self.chat in (None, "") or str(self.chat) == chat_id)
            and (not self.pattern or _search(text, self.pattern))
        )


class RouterSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Values stay as they were written; the properties give them with their clamps applied."""

    enabled: bool = True
    default: Effort = Effort.MEDIUM
    min: Effort = Effort.NONE
    max: Effort = Effort.XHIGH
    shadow_mode: bool = False
    enabled_platforms: tuple[str, ...] | str = ("discord", "telegram", "buzz")
    rules: tuple[UserRule, ...] = ()
    weigh_cache: bool = True

    log_decisions: bool = True
    decision_log: bool = False
    decision_log_path: str = "logs/reasoning-router.jsonl"

    low_char_limit: Annotated[int, Meta(ge=0)] = 80
    xhigh_high_match_threshold: Annotated[int, Meta(ge=1)] = 4

    pending_intent_enabled: bool = True
    pending_intent_ttl_minutes: int = 30

    semantic_classifier_enabled: bool = False
    semantic_classifier_url: str = "http://127.0.0.1:8080/v1/chat/completions"
    semantic_classifier_model: str = "gpt-5.6-luna"
    semantic_classifier_api_key: str = ""
    semantic_classifier_timeout_seconds: float = 8
    semantic_classifier_min_confidence: Annotated[float, Meta(ge=0, le=1)] = 0.75
    semantic_classifier_max_chars: Annotated[int, Meta(ge=0)] = 1200

    @property
    def platforms(self) -> tuple[str, ...]:
        """`enabled_platforms` in lower case, whether it was a list or one text with commas."""
        listed = self.enabled_platforms
        names = listed.split(",") if isinstance(listed, str) else listed
        return tuple(name.strip().casefold() for name in names if name.strip())

    @property
    def pending_intent_ttl(self) -> timedelta:
        return timedelta(minutes=min(max(self.pending_intent_ttl_minutes, 1), _LONGEST_TTL_MINUTES))

    @property
    def classifier_timeout_seconds(self) -> float:
        return max(self.semantic_classifier_timeout_seconds, 1)

    def covers(self, platform: str) -> bool:
        return not {platform.strip().casefold(), *_EVERY_PLATFORM}.isdisjoint(self.platforms)

    def clamp(self, effort: Effort) -> Effort:
        """`effort` held between `min` and `max`, whichever way round those are."""
        return sorted((self.min, effort, self.max))[1]


def _search(text: str, pattern: str) -> bool:
    return _compiled(pattern).search(text.encode(errors="replace")) is not None


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> "re2._Regexp":
    options = re2.Options()
    options.case_sensitive = False
    options.log_errors = False
    try:
        return re2.compile(pattern.encode(errors="replace"), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise ValueError(
            f'the pattern "{pattern}" is not valid ({cause}); use RE2 syntax: no look-around, no back-references'
        ) from None
