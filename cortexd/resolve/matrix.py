"""The decision matrix: for each kind of question, where to look first, where next, and along which chain."""

from dataclasses import dataclass
from enum import StrEnum

from cortexd.confidence import Source, Topic

LIVE, SESSION, MEMORY, DOCS = Source.LIVE, Source.SESSION, Source.MEMORY, Source.DOCS


class Situation(StrEnum):
    """The kind of a question."""

    FILE_CONTENTS = "file_contents"
    JUST_DONE = "just_done"
    DECISION = "decision"
    HOW_IT_WORKS = "how_it_works"
    INSTALLED = "installed"
    PROGRESS = "progress"
    PREFERENCES = "preferences"
    ALREADY_TRIED = "already_tried"
    SECURITY = "security"
    VERSION = "version"
    LAST_SESSION = "last_session"
    HEALTH = "health"
    STRUCTURE = "structure"
    MEANING = "meaning"
    TRUST = "trust"
    SERVICE = "service"
    REPOSITORY = "repository"
    DIAGNOSIS = "diagnosis"
    FACT = "fact"


NARRATIVE = (Situation.PROGRESS, Situation.JUST_DONE, Situation.LAST_SESSION, Situation.MEANING)
"""These ask what was said or done lately, so the latest account answers them, whatever it is about."""
LIVE_ONLY = (Situation.INSTALLED, Situation.VERSION, Situation.HEALTH, Situation.REPOSITORY, Situation.FILE_CONTENTS)
"""Once a check has accounted for such a question, docs have nothing to add."""


@dataclass(frozen=True, slots=True)
class Pattern:
    name: str
    sources: tuple[Source, ...]


GAP_FILL = Pattern("gap fill", (DOCS, LIVE, MEMORY))
STATE_VERIFICATION = Pattern("state verification", (MEMORY, LIVE, SESSION, DOCS, LIVE))
DECISION_RECOVERY = Pattern("decision recovery", (MEMORY, SESSION, DOCS))
BUG_DIAGNOSIS = Pattern("bug diagnosis", (LIVE, MEMORY, DOCS, SESSION, LIVE))
PREFERENCE_RESOLUTION = Pattern("preference resolution", (MEMORY, DOCS, LIVE, SESSION))


@dataclass(frozen=True, slots=True)
class MatrixRow:
    example: str
    primary: Source
    fallback: Source
    topic: Topic
    advice: str
    """What to check or ask when the chain ends without an answer."""
    pattern: Pattern | None = None

    @property
    def sources(self) -> tuple[Source, ...]:
        """A row without a pattern goes from its primary source to its fallback, and never leaves memory out."""
        plain = tuple(dict.fromkeys((self.primary, self.fallback, MEMORY)))
        return self.pattern.sources if self.pattern else plain


_STATE, _BEHAVIOR, _CUSTOM = Topic.STATE, Topic.BEHAVIOR, Topic.CUSTOM

# fmt: off
MATRIX = {
    Situation.FILE_CONTENTS: MatrixRow("What does this file contain right now?", LIVE, SESSION, _STATE,
        "Name the file, or read it directly."),
    Situation.JUST_DONE: MatrixRow("What did we just do?", SESSION, MEMORY, _CUSTOM,
        "Look at the last few messages, or ask the user."),
    Situation.DECISION: MatrixRow("Why did we choose this approach?", MEMORY, SESSION, _CUSTOM,
        "Ask the user for the reason, and save it to memory.", DECISION_RECOVERY),
    Situation.HOW_IT_WORKS: MatrixRow("How does this tool or library work?", DOCS, LIVE, _BEHAVIOR,
        "Check the tool's --help or its official documentation.", GAP_FILL),
    Situation.INSTALLED: MatrixRow("Is this dependency installed?", LIVE, MEMORY, _STATE,
        "Check with `command -v` or the package manager, on the machine in question."),
    Situation.PROGRESS: MatrixRow("What has been done so far today?", MEMORY, SESSION, _CUSTOM,
        "Check the git log, or ask the user."),
    Situation.PREFERENCES: MatrixRow("What are the user's preferences?", MEMORY, DOCS, _CUSTOM,
        "Ask the user, and save the answer to USER.md.", PREFERENCE_RESOLUTION),
    Situation.ALREADY_TRIED: MatrixRow("Did we already try this approach?", MEMORY, SESSION, _CUSTOM,
        "Finding no record does not mean that it was never tried. Ask the user."),
    Situation.SECURITY: MatrixRow("Is there a security concern here?", DOCS, MEMORY, _BEHAVIOR,
        "Finding nothing does not make it safe. Check the advisories, or ask the user."),
    Situation.VERSION: MatrixRow("What version of X is running?", LIVE, MEMORY, _STATE,
        "Run its version command, on the machine in question."),
    Situation.LAST_SESSION: MatrixRow("How did our last session end?", MEMORY, SESSION, _CUSTOM,
        "Ask the user where the work stopped."),
    Situation.HEALTH: MatrixRow("Is the system healthy?", LIVE, MEMORY, _STATE,
        "Run the system's own health check."),
    Situation.STRUCTURE: MatrixRow("What is the project structure?", LIVE, DOCS, _STATE,
        "List the project's folder."),
    Situation.MEANING: MatrixRow("What did the user really mean?", SESSION, MEMORY, _CUSTOM,
        "Ask the user what they meant."),
    Situation.TRUST: MatrixRow("Should I trust this memory entry?", LIVE, MEMORY, _STATE,
        "Quote the entry, check its claims directly, or ask the user.", STATE_VERIFICATION),
    Situation.SERVICE: MatrixRow("Which port is the API on?", LIVE, MEMORY, _STATE,
        "List the listening ports with `lsof -iTCP -sTCP:LISTEN`, or ask the user.", STATE_VERIFICATION),
    Situation.REPOSITORY: MatrixRow("Which branch are we on?", LIVE, MEMORY, _STATE,
        "Run `git status` in the repository."),
    Situation.DIAGNOSIS: MatrixRow("Why is the API returning errors?", LIVE, MEMORY, _STATE,
        "Read the error output, then reproduce it with the smallest case.", BUG_DIAGNOSIS),
    Situation.FACT: MatrixRow("Where do the backups go?", MEMORY, LIVE, _STATE,
        "Check it directly, or ask the user.", STATE_VERIFICATION),
}
# fmt: on
