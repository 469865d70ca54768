"""From a request to a decision: the rules, the user's own choice or the classifier, the cache, and the record."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from cortexd.core.dispatch import Call
from cortexd.core.health import Health
from cortexd.core.locks import Locks
from cortexd.core.store import Store, StoreError
from cortexd.hosts.hermes.messages import without_prefixes
from cortexd.routing import router
from cortexd.routing.decision import Conversation, Decision, Message, PendingIntent, RouteSource
from cortexd.routing.effort import Effort
from cortexd.routing.records import RouteRecord, message_preview
from cortexd.routing.service.caches import Caches, Weighed
from cortexd.routing.service.classifier import Classifier, ClassifierQuery
from cortexd.routing.service.decision_log import DecisionLog
from cortexd.routing.service.messages import RouteReply, RouteRequest, model_name
from cortexd.routing.service.profiles import Profiles
from cortexd.routing.settings import RouterSettings
from cortexd.routing.store import load_conversation, load_conversations, save_conversation
from cortexd.text.secrets import mask, preview


@dataclass(slots=True)
class LockedConversation:
    conversation: Conversation


class Conversations:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._locks = Locks()

    @contextmanager
    def locked(self, home: Path, session_id: str) -> Iterator[LockedConversation]:
        """Lock the session, and save its conversation afterwards if it was replaced."""
        with self._locks[home, session_id]:
            before = load_conversation(self._store, home, session_id)
            session = LockedConversation(before)
            yield session
            if session.conversation != before:
                save_conversation(self._store, home, session_id, session.conversation)

    def pending(self, home: Path, settings: RouterSettings) -> dict[str, PendingIntent]:
        everyone, now = load_conversations(self._store, home), datetime.now(UTC)
        offers = {session_id: one.at(now, settings.pending_intent_ttl).pending for session_id, one in everyone.items()}
        return {session_id: offer for session_id, offer in offers.items() if offer}

    def clear_pending(self, home: Path, session_ids: Iterable[str]) -> None:
        for session_id in session_ids:
            with self.locked(home, session_id) as session:
                session.conversation = replace(session.conversation, pending=None)


class Decider:
    def __init__(
        self, profiles: Profiles, sessions: Conversations, caches: Caches, log: DecisionLog, health: Health
    ) -> None:
        self._profiles, self._sessions, self._caches, self._log = profiles, sessions, caches, log
        self._classifier = Classifier(health)

    def decide(self, request: RouteRequest, call: Call) -> RouteReply:
        began, now = time.monotonic(), request.at or datetime.now(UTC)
        settings = self._profiles.get(call).settings
        platform = next(iter(settings.platforms), "cli") if request.platform is None else request.platform
        message = Message(request.text, platform, None if request.chat_id is None else str(request.chat_id))
        lock = partial(self._sessions.locked, call.home, request.session_id or "")
        with lock() as session:
            before = session.conversation.at(now, settings.pending_intent_ttl)
            decision, after = router.route(message, before, settings, now)
            if not request.dry_run:
                session.conversation = after
        if decision.effort and request.user_effort:
            decision = _set_by_hand(decision, request.user_effort)
        elif decision.classifier_floor is not None:
            text = without_prefixes(request.text)
            left = request.deadline_seconds and request.deadline_seconds - (time.monotonic() - began)
            query = ClassifierQuery(call.home, request.session_id, text, before.pending, left, request.dry_run)
            decision = self._classifier.reconsider(decision, query, settings)
            with lock() as session:
                # The session was unlocked meanwhile; keep what a later message stored.
                if not request.dry_run and session.conversation == after:
                    session.conversation = router.after_decision(decision, before, settings, now)
        weighed = self._weigh(request, call, decision, settings, now)
        reply = _reply(weighed.decision)
        if reply.effort and not request.dry_run:
            self._log.write(call.home, settings, _record(request, call, settings, weighed, reply.effort, reply.id))
        return reply

    def _weigh(
        self, request: RouteRequest, call: Call, decision: Decision, settings: RouterSettings, now: datetime
    ) -> Weighed:
        """A message that is not routed stays so, unless its session's effort is kept."""
        wish = decision if request.user_effort else router.as_configured(decision, request.configured_effort, settings)
        if wish.effort and request.session_id and request.model:
            with suppress(StoreError):  # The engine would try the request again, and find its offer used up.
                model = model_name(request.model)
                weighed = self._caches.weigh(call.home, request.session_id, model, wish, settings, now)
                if not request.dry_run:
                    self._caches.note_decision(call.home, request.session_id, weighed)
                if decision.effort or weighed.decision.spared_tokens:
                    return weighed
        return Weighed(decision)


def _set_by_hand(decision: Decision, effort: Effort) -> Decision:
    return replace(
        decision,
        effort=effort,
        wanted=effort,
        is_binding=True,
        apply=False,
        reason=f"set by hand with /reasoning; the router would have chosen {decision.effort}",
        route_source=RouteSource.EXPLICIT,
        route_detail="user_effort",
        clamped_from=None,
        features=(),
        inherited=None,
    )


def _reply(decision: Decision) -> RouteReply:
    shown = {name: getattr(decision, name) for name in RouteReply.__struct_fields__ if name != "id"}
    return RouteReply(id=os.urandom(6).hex(), **shown)


def _record(
    request: RouteRequest, call: Call, settings: RouterSettings, weighed: Weighed, effort: Effort, reply_id: str
) -> RouteRecord:
    decision = weighed.decision
    offer = decision.inherited
    return RouteRecord(
        timestamp=datetime.now(UTC),
        session_key=preview(request.session_key or request.session_id or "", 512),
        platform=preview(request.platform or "").casefold(),
        user_id=_masked(request.user_id),
        chat_id=_masked(request.chat_id),
        thread_id=_masked(request.thread_id),
        effort=effort,
        reason=decision.reason,
        message_preview=message_preview(without_prefixes(request.text)),
        shadow_mode=settings.shadow_mode,
        override_applied=decision.apply,
        route_source=decision.route_source,
        route_detail=decision.route_detail,
        matched_groups=decision.matched_groups,
        clamped_from=decision.clamped_from,
        pending_effort=offer.effort if offer else None,
        pending_task_preview=offer.user_preview or offer.assistant_preview if offer else None,
        pending_assistant_preview=offer.assistant_preview if offer else None,
        id=reply_id,
        session_id=request.session_id and preview(request.session_id, 512),
        config_revision=call.revision.number,
        features=decision.features,
        user_effort=request.user_effort,
        classifier_note=decision.classifier_note,
        wanted=decision.wanted,
        is_binding=decision.is_binding,
        cache=weighed.cache,
        debt=round(weighed.debt),
    )


def _masked(identifier: str | int | None) -> str | int | None:
    return mask(identifier) if isinstance(identifier, str) else identifier
