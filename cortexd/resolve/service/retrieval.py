"""One search over all sources: gather the documents, rank their passages together, and serve the best."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from cortexd.confidence import Source, SourceKind
from cortexd.errors import UnreadableError
from cortexd.resolve import statements
from cortexd.resolve.evidence import LEAST_COVERAGE, Evidence, UnobservableError
from cortexd.resolve.matrix import NARRATIVE, Situation
from cortexd.resolve.question import Question
from cortexd.resolve.service.caller import Caller
from cortexd.resolve.service.docs import Docs
from cortexd.resolve.service.documents import SourceText
from cortexd.resolve.service.history import ChatSearch
from cortexd.resolve.service.notes import Notes
from cortexd.search.passages import LONGEST, Passage
from cortexd.search.ranking import Ranker, Relevance, shared_wording, words_of
from cortexd.search.terms import Lexicon, Term
from cortexd.text.wording import clipped

_MAX_SERVED, _MAX_LATEST = 5, 3
_LEAST_SHARE_OF_BEST = 0.2
_PRIMARY_WEIGHT, _FALLBACK_WEIGHT, _DECISION_WEIGHT = 1.25, 1.1, 2
_REPEAT_WEIGHT = 0.92
"""For each better passage from the same document."""
_SHARED_WORDING = 0.7
_MIDDLING_SCORE, _HIGH_SCORE = 0.6, 4


class Retrieval:
    """For one request. The search is made when passages are first asked for."""

    def __init__(self, question: Question, caller: Caller, notes: Notes, conversation: ChatSearch, docs: Docs) -> None:
        self._question, self._clean = question, caller.clean
        self._notes, self._conversation, self._docs = notes, conversation, docs
        self._unreadable_history: UnreadableError | None = None
        self.needs_docs = True
        """Clear it before the search, to spare the indexing."""
        self.ranker = Ranker(question.terms, 0)
        """It knows the words' rarity and their neighbours once the search is made."""

    def passages(self, source: Source) -> list[Evidence]:
        try:
            documents = [one for one in self._documents if one.evidence.source is source]
            if source is Source.SESSION and self._unreadable_history:
                raise self._unreadable_history
            replies = self._conversation.replies() if source is Source.SESSION else ()
            return [*islice(replies, 1), *self._best(documents, source), *self._unsearched(source)]
        except UnreadableError as error:
            raise UnobservableError(str(error)) from error

    @cached_property
    def _documents(self) -> list[SourceText]:
        asked = self._question.terms
        if self._question.situation in NARRATIVE and not self._question.subject:
            return []
        unindexed, indexed = [*self._notes.entries(), *self._notes.checkpoints()], list[SourceText]()
        terms, total = asked, 0
        if self.needs_docs:
            unindexed += self._docs.manifest_fields()
            for shortlist, documents in self._docs.search():
                terms, total, indexed = _merged(terms, shortlist.terms), total + shortlist.total, indexed + documents
        texts = [text for passage in _passages(unindexed) for text in (passage.title, passage.text)]
        try:
            texts += [message.text for message in self._conversation.recent]
        except UnreadableError as error:
            self._unreadable_history = error
        terms = _merged(terms, [*map(Lexicon(word for text in texts for word in words_of(text)).widened, asked)])
        try:
            unindexed += self._conversation.matching(terms)
        except UnreadableError as error:
            self._unreadable_history = error
        self.ranker = Ranker(terms, total).counting(_passages(unindexed))
        return [*unindexed, *indexed]

    def _best(self, documents: Sequence[SourceText], source: Source) -> list[Evidence]:
        row = self._question.row
        # Where no situation was recognised, the matrix favours no source.
        weights = {row.fallback: _FALLBACK_WEIGHT, row.primary: _PRIMARY_WEIGHT}
        weight = 1 if self._question.situation is Situation.FACT else weights.get(source, 1)
        found: list[Evidence] = []
        for factor, document, passage in islice(self._ranked(documents), 3 * _MAX_SERVED):
            # Many docs exist twice. Notes that are nearly the same often differ in the very fact.
            if source is Source.DOCS and any(
                shared_wording(passage.text, one.text) >= _SHARED_WORDING for one in found
            ):
                continue
            for one in document.served(passage, self.ranker, self._clean):
                if one.match.score and one.text not in (other.text for other in found):
                    found.append(replace(one, match=one.match.scaled(factor * weight)))
            if len(found) == _MAX_SERVED:
                break
        return sorted(found, key=lambda one: -one.match.score)

    def _ranked(self, documents: Sequence[SourceText]) -> Iterator[tuple[float, SourceText, Passage]]:
        """The best first, each with a factor for its score."""
        scored = []
        for document in documents:
            matches = [(self.ranker.match(passage), passage) for passage in document.passages]
            relevant = sorted((one for one in matches if one[0].score), key=lambda one: -one[0].score)
            for place, (match, passage) in enumerate(relevant):
                is_decision = document.evidence.source is not Source.DOCS and statements.decides(
                    self._question, passage.text
                )
                factor = _REPEAT_WEIGHT**place * (_DECISION_WEIGHT if is_decision else 1)
                scored.append((match.score * document.weight * factor, factor, document, passage))
        scored.sort(key=lambda row: -row[0])
        return (row[1:] for row in scored if row[0] >= _LEAST_SHARE_OF_BEST * scored[0][0])

    def _unsearched(self, source: Source) -> list[Evidence]:
        """What bears on a situation whatever the question's words: the latest account, or the user's profile."""
        question, found = self._question, list[Evidence]()
        if question.situation is Situation.PREFERENCES and source is Source.MEMORY:
            found = self._profile()
        elif question.situation in NARRATIVE and source is not Source.DOCS:
            latest = self._conversation.latest() if source is Source.SESSION else self._notes.checkpoints()
            for document in islice((one for one in latest if one.passages), _MAX_LATEST):
                passage = max(document.passages, key=lambda one: self.ranker.match(one).coverage)
                served = document.served(passage, self.ranker, self._clean)
                found += [replace(one, doubt="it is the latest account, and may not be complete") for one in served]
        # With a subject, it gives way to a passage that has the subject's words.
        is_all_that_is_asked = not question.subject or question.situation is Situation.MEANING
        coverage = 0 if question.is_vague else LEAST_COVERAGE
        match = Relevance(_HIGH_SCORE, 1) if is_all_that_is_asked else Relevance(_MIDDLING_SCORE, coverage)
        match = match.scaled(1 if source is question.row.primary else 1 / 2)
        return [replace(one, match=match.scaled(_REPEAT_WEIGHT**place)) for place, one in enumerate(found)]

    def _profile(self) -> list[Evidence]:
        """USER.md is short, so it is given whole, with the entry that is nearest in meaning first."""
        documents = [one for one in self._notes.entries() if one.evidence.claim.kind is SourceKind.USER]
        served = [
            found
            for one in documents
            for passage in one.passages
            for found in one.served(passage, self.ranker, self._clean)
        ]
        entries = sorted((one for one in served if not one.warning), key=lambda one: -self.ranker.likeness(one.text))
        text = clipped("\n".join(one.text for one in entries), LONGEST)
        doubt = "it is the user's profile, which may not say what was asked"
        return [replace(one.claiming(value=text), doubt=doubt, checks=()) for one in entries[:1]]


def _passages(documents: Iterable[SourceText]) -> list[Passage]:
    return [passage for document in documents for passage in document.passages]


def _merged(terms: Sequence[Term], others: Sequence[Term]) -> list[Term]:
    return [one.merged(other) for one, other in zip(terms, others, strict=True)]
