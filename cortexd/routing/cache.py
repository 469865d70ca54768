"""What a provider's prompt cache holds of a session, and how that provider behaves, both learned from reported usage.

Each call is compared with the session's last. It should have read that call's prompt from the cache, so it is a hit or
a miss. A miss teaches something only if it has one possible cause: the pause, or a change of effort.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from cortexd.routing.effort import Effort

# The lifetimes that can be learned, in seconds. A pause counts for the shortest that would cover it.
_LIFETIMES = (60, 180, 300, 600, 1_800, 3_600, 4 * 3_600, 24 * 3_600)
# A hit proves that a cache was there, while caches also miss by chance.
_HIT, _MISS = 2, -1
_GUESS_WEIGHT = 1.5
# Evidence is capped, so that a provider's new behaviour shows within a few calls.
_MAX_EVIDENCE = 4
_ENOUGH_LOSSES = 2
_SMALLEST_CACHED_PROMPT = 1_024
_LARGEST_SYSTEM_PROMPT = 30_000
# A prompt also shrinks a little when the last turn's thinking is dropped.
_MOST_LEFT_BY_COMPACTION = 0.9
# Providers look back only so far for an earlier prompt.
_LOOKBACK_CALLS = 8
_CLOCK_SLACK_SECONDS = 60


@dataclass(frozen=True)
class _Family:
    pattern: str
    lifetime: int
    loses_on_change: bool
    reports_writes: bool = False


# The first guess, from the vendors' guides. The first row that matches applies.
_FAMILIES = (
    _Family(r"claude", 300, loses_on_change=True, reports_writes=True),
    _Family(r"\bgpt-(?:5[.-](?:[6-9]|\d\d)\b|[6-9]\b)", 1_800, loses_on_change=True),
    _Family(r"\b(?:gpt-5|codex|o[134]\b)", 300, loses_on_change=True),
    _Family(r"", 300, loses_on_change=False),
)


class ModelCall(Struct, frozen=True, kw_only=True, omit_defaults=True):
    at: datetime
    model: str
    provider: str = ""
    effort: Effort | None = None
    prompt_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int = 0
    output_tokens: int = 0
    prompt_digest: str | None = None
    """Of the system prompt and the tools."""
    cache_lifetime_seconds: int | None = None
    """What the request asked for, if it did."""


class Miss(StrEnum):
    """The likely cause of a miss."""

    EFFORT_CHANGED = "effort_changed"
    EXPIRED = "expired"
    COMPACTED = "compacted"
    PROMPT_EDITED = "prompt_edited"
    MODEL_CHANGED = "model_changed"
    UNKNOWN = "unknown"


class Behaviour(Struct, frozen=True):
    """The evidence about one provider's model."""

    losses: int
    """Above 0 where changes of effort lost the cache, and below where they kept it."""
    pauses: dict[int, int] = {}
    """For each lifetime: above 0 where a cache survived such a pause, and below where it did not."""

    @classmethod
    def guess(cls, model: str) -> "Behaviour":
        return cls(_ENOUGH_LOSSES if _family(model).loses_on_change else 0)

    @property
    def has_hits(self) -> bool:
        return any(evidence > 0 for evidence in self.pauses.values())

    @property
    def loses_on_change(self) -> bool:
        return self.losses >= _ENOUGH_LOSSES

    def lifetime(self, model: str) -> int:
        """The one that best fits the evidence, and of those the nearest to the guess. 0 if there is no cache."""
        guess = _family(model).lifetime

        def fit(lifetime: int) -> tuple[float, int]:
            evidence = sum(score for pause, score in self.pauses.items() if pause <= lifetime)
            return evidence + _GUESS_WEIGHT * (lifetime == guess), -abs(lifetime - guess)

        return max((0, *_LIFETIMES), key=fit)

    def after_pause(self, seconds: float, evidence: int) -> "Behaviour":
        lifetime = next((one for one in _LIFETIMES if seconds <= one), _LIFETIMES[-1])
        return replace(self, pauses=self.pauses | {lifetime: _capped(self.pauses.get(lifetime, 0) + evidence)})

    def after_change(self, evidence: int) -> "Behaviour":
        return replace(self, losses=_capped(self.losses - evidence))


class _Prefix(Struct, frozen=True, array_like=True):
    """The last prompt that was sent at some effort."""

    at: datetime
    tokens: int
    call_number: int


class SessionCache(Struct, frozen=True, kw_only=True, omit_defaults=True):
    last: ModelCall
    calls: int = 1
    system_tokens: int
    """The most that the system prompt and the tools can be. They may stay cached when the messages do not."""
    earlier: dict[Effort, _Prefix] = {}
    """For the efforts before the last."""


class WarmCache(Struct, frozen=True, omit_defaults=True):
    """What a change from `effort` would lose."""

    effort: Effort
    tokens: int
    earlier: dict[Effort, int] = {}
    """The tokens that are still cached for other efforts."""

    def loss(self, effort: Effort) -> int:
        return 0 if effort is self.effort else max(self.tokens - self.earlier.get(effort, 0), 0)


@dataclass(frozen=True)
class CacheUpdate:
    session: SessionCache
    behaviour: Behaviour
    miss: Miss | None = None
    missed_tokens: int = 0


def warm_cache(session: SessionCache, behaviour: Behaviour, model: str, now: datetime) -> WarmCache | None:
    """None unless a call to `model` now would lose a cache by changing its effort."""
    last = session.last
    if last.model != model or last.effort is None or not (behaviour.loses_on_change and _is_cached(last, behaviour)):
        return None
    lifetime = _lifetime(last, behaviour)
    if not -_CLOCK_SLACK_SECONDS <= (now - last.at).total_seconds() <= lifetime:
        return None
    earlier = {
        effort: prefix.tokens
        for effort, prefix in session.earlier.items()
        if (now - prefix.at).total_seconds() <= lifetime and session.calls - prefix.call_number <= _LOOKBACK_CALLS
    }
    return WarmCache(last.effort, last.prompt_tokens, earlier)


def observe(call: ModelCall, session: SessionCache | None, behaviour: Behaviour) -> CacheUpdate:
    """`behaviour` is that of the call's model."""
    fresh = SessionCache(last=call, system_tokens=min(call.prompt_tokens, _LARGEST_SYSTEM_PROMPT))
    if session is None or call.at < session.last.at:
        return CacheUpdate(fresh, behaviour)
    last, is_hit = session.last, _is_hit(call, session)
    after, miss = _continued(session, call), None
    if rewritten := _rewritten(last, call):
        after = replace(fresh, system_tokens=min(fresh.system_tokens, session.system_tokens))
        is_expired = rewritten is not Miss.MODEL_CHANGED and _cause(last, call, behaviour) is Miss.EXPIRED
        miss = Miss.EXPIRED if is_expired else rewritten
    elif is_hit is not None:
        miss = _cause(last, call, behaviour)
        behaviour = _learned(behaviour, session, call, is_hit=is_hit)
    if is_hit is False and _is_cached(last, behaviour):
        missed = min(last.prompt_tokens, call.prompt_tokens) - call.cache_read_tokens
        return CacheUpdate(after, behaviour, miss, missed)
    return CacheUpdate(after, behaviour)


def _is_hit(call: ModelCall, session: SessionCache) -> bool | None:
    """None if the messages are too small a part of the prompt to tell whether they were read."""
    expected, read = min(session.last.prompt_tokens, call.prompt_tokens), call.cache_read_tokens
    messages = expected - session.system_tokens
    if expected < _SMALLEST_CACHED_PROMPT:
        return None
    if read >= expected or read < expected / 2:
        return read >= expected
    return None if messages < 2 * _SMALLEST_CACHED_PROMPT else read >= expected - messages / 2


def _rewritten(last: ModelCall, call: ModelCall) -> Miss | None:
    """Why the last prompt may be no prefix of this one."""
    if (last.provider, last.model) != (call.provider, call.model):
        return Miss.MODEL_CHANGED
    if call.cache_read_tokens < call.prompt_tokens < _MOST_LEFT_BY_COMPACTION * last.prompt_tokens:
        return Miss.COMPACTED
    if last.prompt_digest and call.prompt_digest and last.prompt_digest != call.prompt_digest:
        return Miss.PROMPT_EDITED
    return None


def _cause(last: ModelCall, call: ModelCall, behaviour: Behaviour) -> Miss:
    if (call.at - last.at).total_seconds() > _lifetime(last, behaviour):
        return Miss.EXPIRED
    return Miss.UNKNOWN if call.effort is last.effort else Miss.EFFORT_CHANGED


def _learned(behaviour: Behaviour, session: SessionCache, call: ModelCall, *, is_hit: bool) -> Behaviour:
    last, evidence = session.last, _HIT if is_hit else _MISS
    if last.effort and call.effort and call.effort is not last.effort:
        # On a return to an earlier effort, a hit may be that effort's own cache.
        earlier = session.earlier.get(call.effort)
        is_kept = is_hit and not (earlier and call.cache_read_tokens <= earlier.tokens)
        is_lost = not is_hit and _is_cached(last, behaviour) and _cause(last, call, behaviour) is Miss.EFFORT_CHANGED
        if is_kept or is_lost:
            behaviour = behaviour.after_change(evidence)
    if (is_hit or call.effort is last.effort) and not last.cache_lifetime_seconds:
        behaviour = behaviour.after_pause((call.at - last.at).total_seconds(), evidence)
    return behaviour


def _continued(session: SessionCache, call: ModelCall) -> SessionCache:
    last, earlier = session.last, session.earlier
    if last.effort:
        earlier = earlier | {last.effort: _Prefix(last.at, last.prompt_tokens, session.calls)}
    earlier = {effort: prefix for effort, prefix in earlier.items() if effort is not call.effort}
    return replace(session, last=call, calls=session.calls + 1, earlier=earlier)


def _is_cached(call: ModelCall, behaviour: Behaviour) -> bool:
    """Whether the call left its prompt in a cache. Many providers report no writes, so there its model's past tells."""
    if call.cache_read_tokens or call.cache_write_tokens:
        return True
    if call.prompt_tokens < _SMALLEST_CACHED_PROMPT or not behaviour.lifetime(call.model):
        return False
    family = _family(call.model)
    return behaviour.has_hits or (family.loses_on_change and not family.reports_writes)


def _lifetime(call: ModelCall, behaviour: Behaviour) -> int:
    return call.cache_lifetime_seconds or behaviour.lifetime(call.model)


def _family(model: str) -> _Family:
    return next(family for family in _FAMILIES if re.search(family.pattern, model, re.IGNORECASE))


def _capped(evidence: int) -> int:
    return max(-_MAX_EVIDENCE, min(evidence, _MAX_EVIDENCE))
