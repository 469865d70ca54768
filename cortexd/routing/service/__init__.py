"""The routing routes."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from msgspec.structs import asdict

from cortexd.core.dispatch import Call, Service, Shared, operation
from cortexd.core.freshness import Disk
from cortexd.routing import router
from cortexd.routing.effort import MessageKind
from cortexd.routing.model import LIKELY, shipped_model
from cortexd.routing.parsing import parse_text
from cortexd.routing.records import RouteRecord, mix_of
from cortexd.routing.service.caches import Caches
from cortexd.routing.service.decider import Conversations, Decider
from cortexd.routing.service.decision_log import DecisionLog, within_days
from cortexd.routing.service.messages import (
    CommandReply,
    CommandRequest,
    ExchangeReply,
    ExchangeRequest,
    Pending,
    RouteReply,
    RouteRequest,
    StatsReply,
    StatsRequest,
)
from cortexd.routing.service.profiles import Profiles
from cortexd.routing.service.subcommands import Subcommands
from cortexd.routing.settings import RouterSettings


class RoutingService(Service):
    def __init__(self, shared: Shared, erase_deleted: Callable[[Path], None]) -> None:
        super().__init__(shared)
        self._profiles, self._sessions = Profiles(shared), Conversations(shared.store)
        self._log = DecisionLog(shared, erase_deleted)
        self._decider = Decider(self._profiles, self._sessions, Caches(shared.store), self._log, shared.health)

    @operation("/v1/route")
    def route(self, request: RouteRequest, call: Call) -> RouteReply:
        """How hard the model should think about a message."""
        return self._decider.decide(request, call)

    @operation("/v1/route/reply")
    def note_reply(self, request: ExchangeRequest, call: Call) -> ExchangeReply:
        """Remember the work that the assistant offers, so that an approval inherits its effort."""
        settings, now = self.settings(call), datetime.now(UTC)
        with self._sessions.locked(call.home, request.session_id) as session:
            session.conversation = router.note_reply(
                request.user_message, request.assistant_response, session.conversation, settings, now
            )
        offer = session.conversation.pending
        return ExchangeReply(Pending(offer.effort, offer.expires_at) if offer else None)

    @operation("/v1/router/command")
    def command(self, request: CommandRequest, call: Call) -> CommandReply:
        """Run a subcommand of /reasoning-router, and give its answer as text."""
        return CommandReply(Subcommands(request, call, self._profiles, self._sessions, self._log, self._decider).run())

    @operation("/v1/router/stats")
    def stats(self, request: StatsRequest, call: Call) -> StatsReply:
        """The mix of efforts by day, platform and rule, and the latest decisions with their reasons."""
        mix = mix_of(within_days(self.decisions(call), request.days))
        return StatsReply(**asdict(mix), days=request.days, recent=tuple(islice(self.decisions(call), request.recent)))

    def is_chatter(self, text: str) -> bool:
        """Thanks, a greeting, a bare yes or no."""
        odds = shipped_model().predict(parse_text(text)).odds
        return odds[MessageKind.CHATTER] + odds[MessageKind.APPROVAL] + odds[MessageKind.REFUSAL] >= LIKELY

    def settings(self, call: Call) -> RouterSettings:
        return self._profiles.get(call).settings

    def decisions(self, call: Call) -> Iterator[RouteRecord]:
        """Newest first."""
        return self._log.newest_first(call.home, self.settings(call))

    def warm_up(self, call: Call) -> None:
        router.warm_up()
        self.settings(call)

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        self._profiles.refresh(call, changed)

    def watched(self) -> Iterable[Disk]:
        return self._profiles.disks()
