"""The routing routes."""

import os
from contextlib import suppress
from datetime import UTC, datetime

from msgspec.structs import replace

from cortexd import routing
from cortexd.engine.feature import Call, Feature, Shared, operation
from cortexd.engine.locks import Locks
from cortexd.engine.routing.messages import ExchangeReply, ExchangeRequest, Pending, RouteReply, RouteRequest
from cortexd.system.store import StoreError, conversations


class RoutingFeature(Feature):
    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self._sessions = Locks()

    def warm_up(self, call: Call) -> None:
        routing.warm_up()

    @operation("/v1/route")
    def route(self, request: RouteRequest, call: Call) -> RouteReply:
        """How hard the model should think about a message."""
        settings, store = call.revision.config.router, self.shared.store
        chat_id = None if request.chat_id is None else str(request.chat_id)
        platform = next(iter(settings.platforms), "") if request.platform is None else request.platform
        message, session_id = routing.Message(request.text, platform, chat_id), request.session_id or ""
        with self._sessions[call.home, session_id]:
            before = conversations.load(store, call.home, session_id)
            decision, after = routing.route(message, before, settings, datetime.now(UTC))
            if after != before and not request.dry_run:
                with suppress(StoreError):
                    conversations.save(store, call.home, session_id, after)
        if decision.effort and request.user_effort:
            decision = replace(decision, effort=request.user_effort, apply=False, reason="set by hand with /reasoning")
        fields = {name: getattr(decision, name, None) for name in RouteReply.__struct_fields__}
        reply = RouteReply(**fields | {"id": os.urandom(6).hex()})  # type: ignore[arg-type]
        if decision.effort and settings.log_decisions and not request.dry_run:
            session = request.session_key or session_id
            line = f"reasoning-router: session={session} effort={decision.effort} reason={decision.reason}"
            self.shared.journal.record("route", line, id=reply.id, config_revision=call.revision.number)
        return reply

    @operation("/v1/route/reply")
    def note_reply(self, request: ExchangeRequest, call: Call) -> ExchangeReply:
        """Remember the work that the assistant offers, so that an approval inherits its effort."""
        settings, store = call.revision.config.router, self.shared.store
        with self._sessions[call.home, request.session_id]:
            before = conversations.load(store, call.home, request.session_id)
            after = routing.note_reply(
                request.user_message, request.assistant_response, before, settings, datetime.now(UTC)
            )
            conversations.save(store, call.home, request.session_id, after)
        return ExchangeReply(Pending(after.pending.effort, after.pending.expires_at) if after.pending else None)
