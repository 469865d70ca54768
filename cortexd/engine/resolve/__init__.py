"""The resolve route."""

from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta

from cortexd.engine.feature import Call, Feature, PathText, Request, SessionId, Shared, operation
from cortexd.engine.memory import MemoryFeature
from cortexd.engine.wiki import WikiFeature
from cortexd.errors import BadInputError
from cortexd.memory.programs import ORDINARY_WORDS, known_program
from cortexd.resolve import Claim, Topic
from cortexd.resolve.question import understand
from cortexd.resolve.resolution import Resolution, from_claims
from cortexd.text.secrets import mask


class ResolveRequest(Request, frozen=True):
    question: Annotated[str, Meta(min_length=1, max_length=2_000)]
    claims: Annotated[tuple[Claim, ...], Meta(max_length=100)] | None = None
    topic: Topic | None = None
    cwd: PathText | None = None
    session_id: SessionId | None = None
    search_path: Annotated[str, Meta(max_length=32_768)] | None = None
    record: bool = False


class ResolveFeature(Feature):
    def __init__(self, shared: Shared, memory: MemoryFeature, wiki: WikiFeature) -> None:
        super().__init__(shared)
        self._memory, self._wiki = memory, wiki

    @operation("/v1/resolve")
    def resolve(self, request: ResolveRequest, call: Call) -> Resolution:
        """Which source to believe about a question, and what it says."""
        if not request.question.strip():
            raise BadInputError("question is blank; ask something")
        question = understand(
            request.question, lambda name: name.lower() not in ORDINARY_WORDS and bool(known_program(name))
        )
        resolution = from_claims(question, request.claims or (), request.topic, datetime.now(UTC))
        return resolution.cleaned(lambda text: mask(self.shared.verdicts.scan(text, call.revision).text))
