"""Choosing what the agent is told: what bears on a message or a tool call, and the rest once a day."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from cortexd.core.store import Store
from cortexd.hosts.formats import ARCHIVE
from cortexd.memory import notes
from cortexd.memory.assessment import Assessment
from cortexd.memory.notes import AgentNote
from cortexd.memory.relevance import topics_of
from cortexd.memory.service.surveys import Survey
from cortexd.memory.store import claim_reminder

MAX_RECALLED = 2


@dataclass(frozen=True, slots=True)
class NoteSelector:
    store: Store
    survey: Survey
    memories: Sequence[str]
    """Those that the chat may see."""
    session_id: str | None
    is_clean: Callable[[str], bool]
    is_chatter: Callable[[str], bool]

    def for_call(self, arguments: str) -> tuple[AgentNote, ...]:
        return tuple(self._lines(notes.borne_on_by_call(self._entries(), arguments), notes.of_stale_in_call))

    def for_message(self, message: str, *, may_remind: bool) -> tuple[AgentNote, ...]:
        entries, stale = self._entries(), []
        if any(entry.objections for entry in entries) and message.strip() and not self.is_chatter(message):
            stale = self._lines(notes.borne_on_by_message(entries, message), notes.of_stale)
            stale = stale or (self._reminder() if may_remind else [])
        return (*self._recalled(message), *stale)

    def of_all(self, command: str) -> list[AgentNote]:
        """The latest changes, and the `command` that shows the rest."""
        false = [entry for entry in self._entries() if entry.objections]
        latest = sorted(false, key=lambda entry: entry.contradicted_since or self.survey.at, reverse=True)
        lines = self._lines(latest, notes.of_stale)
        rest = len(lines) - notes.MAX_AT_ONCE
        return [*lines[: notes.MAX_AT_ONCE], notes.of_the_rest(rest, command)] if rest > 1 else lines

    def _entries(self) -> list[Assessment]:
        return [entry for entry in self.survey.assessments if entry.record.file in self.memories]

    def _reminder(self) -> list[AgentNote]:
        lines = self.of_all("/cortex memory")
        return (
            lines
            if lines and claim_reminder(self.store, self.survey.folder.key, self.session_id, self.survey.at)
            else []
        )

    def _recalled(self, message: str) -> list[AgentNote]:
        files = self.survey.files
        hidden = set(files.layout.files) - set(self.memories)
        loaded = {entry.text for entry in self.survey.assessments}
        archived = [
            record
            for record in (*files.untracked, *files.present(ARCHIVE))
            if record.origin not in hidden and record.text not in loaded
        ]
        if not archived:
            return []
        meant = topics_of(tuple(record.last_wording for record in archived)).plainly_meant_by(message)
        checked, _ = self.survey.machine.assess([archived[at] for at in meant[:MAX_RECALLED]], self.survey.at)
        return self._lines(checked, notes.of_archived)

    def _lines(self, entries: Iterable[Assessment], line: Callable[[Assessment], AgentNote]) -> list[AgentNote]:
        """Neither a flagged entry's words nor a flagged name may reach the model by this road."""
        clean = (one for one in entries if self.is_clean(one.text))
        return [line(one) for one in clean if self.is_clean(f"{one.record.file}: {'; '.join(one.objections)}")]
