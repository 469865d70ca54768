"""The usage routes: one takes the figures of a model call, and the other sums them up."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from cortexd.core.dispatch import Call, Request, Service, SessionId, Shared, operation
from cortexd.routing.cache import Miss, ModelCall
from cortexd.routing.effort import Effort
from cortexd.routing.service.caches import Caches, CallOutcome
from cortexd.routing.service.messages import MAX_DAYS, ModelName, check_time, model_name
from cortexd.routing.service.wording import quoted
from cortexd.text.digest import digest
from cortexd.text.wording import count, period
from cortexd.usage import wording
from cortexd.usage.store import add_row, load_rows
from cortexd.usage.totals import (
    UNSET,
    Estimated,
    Group,
    Measured,
    PromptParts,
    Rereads,
    Totals,
    UsageRow,
    grouped,
    total,
)

MAX_TOKENS = 20_000_000

_MODELS_IN_A_CHAT = 4
_Tokens = Annotated[int, Meta(ge=0, le=MAX_TOKENS)]
_Chars = Annotated[int, Meta(ge=0, le=10 * MAX_TOKENS)]


class PromptChars(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The size of a request's text, and of three of its parts."""

    total: _Chars
    context: _Chars = 0
    memory: _Chars = 0
    notes: _Chars = 0

    def __post_init__(self) -> None:
        if self.context + self.memory + self.notes > self.total:
            raise ValueError("context, memory and notes add up to more than total")


class CallRequest(Request, frozen=True, kw_only=True):
    session_id: SessionId
    model: ModelName
    provider: ModelName | None = None
    effort: Effort | None = None
    prompt_tokens: Annotated[_Tokens, Meta(description="All input, whether cached or not")] | None = None
    """All of the input, cached or not. Without it, the report changes nothing."""
    cache_read_tokens: _Tokens | None = None
    """Without it, the call is counted and teaches the router nothing."""
    cache_write_tokens: _Tokens | None = None
    output_tokens: _Tokens | None = None
    at: Annotated[datetime, Meta(tz=True, description="When the call began; the default is now")] | None = None
    prompt_digest: Annotated[str, Meta(max_length=64, description="Of the system prompt and the tools")] | None = None
    prompt_chars: PromptChars | None = None
    cache_lifetime_seconds: Annotated[int, Meta(ge=1, le=7 * 86_400, description="If the request set one")] | None = (
        None
    )
    side_task: Annotated[bool, Meta(description="It runs beside the conversation, so it is only counted")] = False

    def __post_init__(self) -> None:
        check_time(self.at)
        cached = (self.cache_read_tokens or 0) + (self.cache_write_tokens or 0)
        if self.prompt_tokens is not None and cached > self.prompt_tokens:
            raise ValueError("the cache's reads and writes add up to more than prompt_tokens, which must be all input")


class CallReply(Struct, frozen=True):
    counted: bool
    miss: Miss | None = None


class UsageRequest(Request, frozen=True):
    days: Annotated[int, Meta(ge=1, le=MAX_DAYS, description="Today is the first, in UTC")] = 30


class UsageReply(Struct, frozen=True, kw_only=True):
    days: int
    measured: Measured
    by_day: list[Group]
    """Oldest first. These three are measured too."""
    by_model: list[Group]
    by_effort: list[Group]
    estimated: Estimated
    summary: list[str]
    """A few lines for a chat."""


class UsageService(Service):
    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self._caches = Caches(shared.store)

    @operation("/v1/route/usage")
    def note_call(self, request: CallRequest, call: Call) -> CallReply:
        """Count one model call, and learn from it what the provider's cache holds."""
        if not request.prompt_tokens:
            return CallReply(counted=False)
        at, model = (request.at or datetime.now(UTC)).astimezone(UTC), model_name(request.model)
        measured = Measured(
            calls=1,
            prompt_tokens=request.prompt_tokens,
            cache_read_tokens=request.cache_read_tokens or 0,
            cache_write_tokens=request.cache_write_tokens or 0,
            output_tokens=request.output_tokens or 0,
        )
        outcome, effort = CallOutcome(), request.effort or UNSET
        with self.shared.store.writing():
            if request.cache_read_tokens is not None and not request.side_task:
                outcome = self._caches.note_call(call.home, request.session_id, _model_call(request, measured, at))
            estimated = _estimated(outcome, request.prompt_tokens, request.prompt_chars)
            totals = Totals(measured=measured, estimated=estimated)
            add_row(self.shared.store, call.home, UsageRow(at.date(), model, effort, totals))
        # Not kept in the journal, where calls would soon push out every decision.
        self.shared.journal.announce(
            "usage",
            f"{model} read {measured.cache_read_tokens:,} of {measured.prompt_tokens:,} tokens from its cache",
            model=model,
            effort=effort,
            **asdict(measured),
            **asdict(outcome),
            parts=asdict(estimated.parts),
        )
        return CallReply(counted=True, miss=outcome.miss)

    @operation("/v1/usage")
    def usage(self, request: UsageRequest, call: Call) -> UsageReply:
        """Tokens by day, model and effort, with estimates of the cache's misses and of what fills a request."""
        rows = load_rows(self.shared.store, call.home, datetime.now(UTC).date() - timedelta(days=request.days - 1))
        totals, efforts = total(rows), [*Effort, UNSET]
        by_effort = {group.name: group for group in grouped(rows, lambda row: row.effort)}
        by_model = grouped(rows, lambda row: row.model)
        in_order = [by_effort[effort] for effort in efforts if effort in by_effort]
        return UsageReply(
            days=request.days,
            measured=totals.measured,
            by_day=sorted(grouped(rows, lambda row: row.day.isoformat()), key=lambda group: group.name),
            by_model=by_model,
            by_effort=in_order,
            estimated=totals.estimated,
            summary=list(_summary(request.days, totals, by_model[:_MODELS_IN_A_CHAT], in_order)),
        )


def _summary(days: int, totals: Totals, models: list[Group], efforts: list[Group]) -> Iterator[str]:
    measured, estimated = totals.measured, totals.estimated
    if not measured.calls:
        yield f"No model call was reported {period(days)}."
        return
    yield f"Measured {period(days)}: {_figures(measured)}"
    yield from (f"- {quoted(model.name)}: {_figures(model)}" for model in models)
    yield f"Calls by effort: {', '.join(f'{effort.name} {effort.calls:,}' for effort in efforts)}"
    yield "Estimated:"
    for cause, one in sorted(estimated.misses.items(), key=lambda item: -item[1].tokens):
        yield f"- {count(one.count, 'call')} missed the cache ({wording.CAUSES[cause]}): {one.tokens:,} tokens"
    if not estimated.misses:
        yield "- No call missed the cache."
    if estimated.kept.count:
        yield f"- {wording.kept(estimated.kept.count, estimated.kept.tokens)}"
    if (parts := estimated.parts).calls:
        shares = (
            f"{title} {wording.share(getattr(parts, name), parts.prompt_tokens)}"
            for name, title in wording.PARTS.items()
        )
        yield f"- Of each request: {', '.join(shares)}"


def _figures(tokens: Measured) -> str:
    calls, cached = count(tokens.calls, "call"), wording.share(tokens.cache_read_tokens, tokens.prompt_tokens)
    return f"{calls}, {tokens.prompt_tokens:,} tokens in ({cached} cached), {tokens.output_tokens:,} out"


def _model_call(request: CallRequest, measured: Measured, at: datetime) -> ModelCall:
    return ModelCall(
        at=at,
        model=model_name(request.model),
        provider=model_name(request.provider or ""),
        effort=request.effort,
        prompt_tokens=measured.prompt_tokens,
        cache_read_tokens=measured.cache_read_tokens,
        cache_write_tokens=measured.cache_write_tokens,
        output_tokens=measured.output_tokens,
        prompt_digest=request.prompt_digest and digest(request.prompt_digest)[:16],
        cache_lifetime_seconds=request.cache_lifetime_seconds,
    )


def _estimated(outcome: CallOutcome, prompt_tokens: int, chars: PromptChars | None) -> Estimated:
    parts = PromptParts()
    if chars and chars.total:
        context, memory, notes = (
            prompt_tokens * one // chars.total for one in (chars.context, chars.memory, chars.notes)
        )
        parts = PromptParts(
            calls=1, prompt_tokens=prompt_tokens, context_tokens=context, memory_tokens=memory, notes_tokens=notes
        )
    return Estimated(
        misses={outcome.miss: Rereads(count=1, tokens=outcome.missed_tokens)} if outcome.miss else {},
        kept=Rereads(count=int(outcome.spared_tokens > 0), tokens=outcome.spared_tokens),
        parts=parts,
    )
