"""Finding the dead references in a project's context files, each with its new place where that is known."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cache
from itertools import islice, takewhile
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from cortexd.drift.invocations import ProjectTask
from cortexd.drift.lock_files import wrong_managers
from cortexd.drift.passages import Hedge
from cortexd.drift.paths import Absence, Paths
from cortexd.drift.references import Placement, Reference, ReferenceKind, references
from cortexd.drift.silencing import silenced_in
from cortexd.drift.tasks import Tasks
from cortexd.drift.tree import (
    DOCUMENT_EXTENSIONS,
    Checkout,
    extension,
    is_foreign,
    is_generated,
    is_placeholder,
    join,
    name_set,
    names_a_file,
    upwards,
)
from cortexd.hosts.agent_files import FileRole, place_of
from cortexd.text.markdown import BlockKind, blocks
from cortexd.text.markup import given_anchors, labels_only

_LINE_NUMBER = re.compile(r"L\d|top$")

MAX_CHARS = 200_000
"""Of each file."""
MAX_REFERENCES = 20_000
MAX_FINDINGS = 1_000

# The other hedges do not weaken a link or a command: "run `make new` to create one" needs its target.
_DISCLAIMERS = Hedge.DENIED | Hedge.EXAMPLE
_COMMON_STEMS = name_set("__init__ agents claude config index main mod package page readme route settings skill")
_PLAIN_NAME = re.compile(r"[\w.@+/: -]+")
_VARIABLE = re.compile(r"[{}<>$*%\\…]|\.\.\.")


def anchors(text: str) -> frozenset[str]:
    """Renderers differ in what they make of punctuation and repeats, so only the letters are kept."""
    lines = text.split("\n")
    headings = (lines[block.start] for block in blocks(text) if block.kind is BlockKind.HEADING)
    return frozenset(map(_letters, (*map(labels_only, headings), *given_anchors(text))))


def is_missing(fragment: str, known: frozenset[str]) -> bool:
    wanted = _letters(fragment)
    return bool(known and wanted) and not _LINE_NUMBER.match(fragment) and not any(wanted in one for one in known)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


class DeadReference(Struct, frozen=True):
    file: str
    line: int
    column: int
    written: str
    kind: ReferenceKind
    message: str
    suggestion: str | None
    """What to write in its place."""
    is_certain: bool = False
    """Git shows that the suggestion is the same thing under a new name."""


class Drift(Struct, frozen=True):
    dead: tuple[DeadReference, ...]
    """In order, with each time that a line repeats one."""
    unfinished: tuple[str, ...]
    """The files that were only partly checked, because of a limit."""


class Subject(Enum):
    """What a file is about, which decides how much evidence a finding needs."""

    THIS_PROJECT = auto()
    A_PROCEDURE = auto()
    """Commands, subagents and skills are often copied from elsewhere, and name what they will make."""
    ANY_PROJECT = auto()
    """The user's own files, and skills that the project publishes. Only what they bring along can be missing."""


def find_drift(texts: Mapping[str, str], checkout: Checkout, subjects: Mapping[str, Subject]) -> Drift:
    """`texts` and `subjects` hold each context file by its path in the project."""
    checker, remaining = _Checker(checkout), MAX_REFERENCES
    candidates: list[tuple[DeadReference, Absence]] = []
    unfinished = []
    for file, text in texts.items():
        if is_foreign(file):
            continue
        found = list(islice(references(text[:MAX_CHARS]), remaining))
        remaining -= len(found)
        silenced = silenced_in(text)
        in_file = checker.candidates(file, text, found, subjects[file])
        wanted = ((dead, absence) for dead, absence in in_file if not silenced.covers(dead.written, dead.line))
        candidates += islice(wanted, MAX_FINDINGS - len(candidates))
        if (
            len(text) > MAX_CHARS
            or not remaining
            or len(candidates) == MAX_FINDINGS
            or checker.hit_manifest_limit(found)
        ):
            unfinished.append(file)
    ignored_or_present = checkout.ignored_or_present({place for _, absence in candidates for place in absence.places})
    dead = (dead for dead, absence in candidates if ignored_or_present.isdisjoint(absence.places))
    return Drift(tuple(sorted(dead, key=lambda one: (one.file, one.line, one.column))), tuple(unfinished))


class _Checker:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._tasks = checkout, Tasks(checkout)
        self._anchors = cache(lambda path: anchors(checkout.read(path) or ""))

    def candidates(
        self, file: str, text: str, found: list[Reference], subject: Subject
    ) -> Iterator[tuple[DeadReference, Absence]]:
        folder = _described_folder(file)
        for reference in found:
            if reference.kind in (ReferenceKind.LINK, ReferenceKind.IMPORT):
                yield from self._dead_link(file, folder, reference, subject)
        if subject is Subject.ANY_PROJECT:
            return
        yield from self._dead_paths(file, folder, text, found, subject)
        yield from ((dead, Absence(())) for dead in self._dead_tasks(file, folder, found, subject))
        if subject is Subject.THIS_PROJECT:
            for wrong in wrong_managers(self._checkout, folder, text, found):
                yield _dead(file, wrong.reference, wrong.message, wrong.suggestion), Absence(())

    def hit_manifest_limit(self, found: list[Reference]) -> bool:
        return any(task.runner in self._tasks.past_limit for _, task in _tasks_in(found))

    def _dead_paths(
        self, file: str, folder: str, text: str, found: list[Reference], subject: Subject
    ) -> Iterator[tuple[DeadReference, Absence]]:
        named = [one for one in found if one.kind is ReferenceKind.PATH]
        paths = Paths(self._checkout, file, text, folder, named, is_procedure=subject is Subject.A_PROCEDURE)
        for reference in named:
            if absence := paths.absence(reference):
                message, place, is_moved = self._explain(reference.written, absence)
                suggestion = place and _suggested_path(reference.written, place, absence, folder)
                is_drawn = reference.placement is Placement.DIAGRAM  # Then its place in the tree would be wrong.
                is_certain = is_moved and absence.was_named and not is_drawn and " " not in (place or "")
                yield _dead(file, reference, message, suggestion, is_certain=is_certain), absence

    def _dead_tasks(self, file: str, folder: str, found: list[Reference], subject: Subject) -> Iterator[DeadReference]:
        """Where half of a file's tasks exist, it is about this project, and so are its examples."""
        is_defined = {task.name: self._tasks.is_defined(task) for _, task in _tasks_in(found)}
        is_specific = sum(is_defined.values()) >= max(1 if subject is Subject.THIS_PROJECT else 2, len(is_defined) / 2)
        disclaimers = Hedge.DENIED if is_specific and subject is Subject.THIS_PROJECT else _DISCLAIMERS
        for reference, task in _tasks_in(found):
            if not (absence := self._tasks.absence(task, reference, file, folder)):
                continue
            if loss := absence.loss:
                what = "renamed" if loss.renamed_to else f"removed from {loss.manifest}"
                message = f"it was {what}{_when(loss.commit)}"
            elif reference.hedges & disclaimers or not (is_specific or subject is Subject.THIS_PROJECT):
                continue
            elif absence.manifest:
                message = f"{absence.manifest} does not define {task.name}"
            else:
                message = f"no {task.runner.value} defines {task.name}"
            renamed = loss.renamed_to if loss else None
            name = renamed or (None if absence.manifest else self._tasks.nearest_name(task))
            suggestion = name and _with_task(reference.written, task.name, name)
            yield _dead(file, reference, message, suggestion, is_certain=bool(renamed and " " not in renamed))

    def _dead_link(
        self, file: str, folder: str, reference: Reference, subject: Subject
    ) -> Iterator[tuple[DeadReference, Absence]]:
        """A link or an import. Agents follow one from the root as readily as from the file, so either will do."""
        written, _, fragment = reference.written.partition("#")
        prefix = "@" if reference.kind is ReferenceKind.IMPORT else ""
        target = re.split(r"\?|:\d", unquote(written.removeprefix(prefix)))[0]
        here = posixpath.dirname(file)
        if not target.isprintable() or _VARIABLE.search(target) or join(here, target.lstrip("/")) is None:
            return
        bases = (here, *upwards(folder), *upwards(here))
        joined = (join(base, target.lstrip("/")) for base in bases)
        places = tuple(dict.fromkeys(place for place in joined if place is not None)) if target else (file,)
        if (present := next(filter(self._checkout.may_exist, places), None)) is not None:
            if fragment and extension(present) == "md" and is_missing(unquote(fragment), self._anchors(present)):
                yield _dead(file, reference, "there is no such heading", None), Absence(())
            return
        absence = Absence(places, next((place for place in places if place in self._checkout.removed), None))
        if absence.removed or (self._is_claimed(target, reference) and self._is_own(file, target, reference, subject)):
            message, place, is_moved = self._explain(target, absence)
            base = folder if file.endswith(".mdc") and not target.startswith(".") else here
            if absence.removed:
                base = next(one for one in bases if join(one, target.lstrip("/")) == absence.removed)
            suggestion = place and prefix + _suggested_link(target, place, base)
            is_certain = is_moved and written == prefix + target and " " not in (place or "")
            yield _dead(file, replace(reference, written=written), message, suggestion, is_certain=is_certain), absence

    def _is_claimed(self, target: str, reference: Reference) -> bool:
        """`/docs/start` is a page of a site, and `[text](url)` shows the syntax."""
        is_path = names_a_file(target) or target.endswith("/")
        if not is_path or target.startswith("/") or is_placeholder(target) or is_generated(target):
            return False
        if reference.kind is ReferenceKind.IMPORT:
            if reference.written in map(str.strip, reference.passage.text.split("\n")):
                return True
            if extension(target) not in DOCUMENT_EXTENSIONS:  # In a sentence, `@scope/name.js` is a package.
                return False
        return not reference.hedges & _DISCLAIMERS

    def _is_own(self, file: str, target: str, reference: Reference, subject: Subject) -> bool:
        """A file for any project may point into the one at hand, unless the path plainly starts beside the file."""
        if subject is not Subject.ANY_PROJECT:
            return True
        here, (first, _, rest) = posixpath.dirname(file), target.partition("/")
        place = place_of(file)
        is_import = reference.kind is ReferenceKind.IMPORT and bool(place and place.role is FileRole.INSTRUCTIONS)
        return is_import or bool(rest and self._checkout.may_exist(posixpath.normpath(f"{here}/{first}")))

    def _explain(self, written: str, absence: Absence) -> tuple[str, str | None, bool]:
        """What became of it, where it is now, and whether that is certain."""
        similar = self._only_similar_path(absence.removed or posixpath.normpath(written))
        if absence.removed is None:
            return "it does not exist", similar, False
        removal = self._checkout.removal(absence.removed)
        message = f"it was {'moved' if removal.moved_to else 'deleted'}{_when(removal.commit)}"
        return message, removal.moved_to or similar, removal.is_certain

    def _only_similar_path(self, path: str) -> str | None:
        """The same path with another extension, or else the same name in another folder."""
        tree, name = self._checkout.tree, posixpath.basename(path)
        found = tree.modules_ending_with(path.rpartition(".")[0]) if "/" in path and extension(path) else []
        if not found and name.partition(".")[0].lower() not in _COMMON_STEMS:
            found = tree.named(name)
        return found[0] if len(found) == 1 and self._checkout.is_complete else None


def _tasks_in(found: list[Reference]) -> Iterator[tuple[Reference, ProjectTask]]:
    return ((one, one.called) for one in found if isinstance(one.called, ProjectTask))


def _described_folder(file: str) -> str:
    """A file in `.cursor/rules` or `.claude` describes the folder that holds those."""
    return "/".join(takewhile(lambda part: not part.startswith("."), file.split("/")[:-1]))


def _when(commit: str | None) -> str:
    return f" in {commit[:7]}" if commit else ", in a change not yet committed"


def _with_task(command: str, old: str, new: str) -> str:
    """`npm test` and `npm start` are short forms that other names lack."""
    start = command.removesuffix(old)
    needs_run = start.startswith("npm ") and " run" not in start
    return f"{start}run {new}" if needs_run else f"{start}{new}"


def _suggested_path(written: str, place: str, absence: Absence, folder: str) -> str:
    """`place` from the folder that the text counts from, with the text's own `./` and closing slash."""
    tail = posixpath.normpath(written)
    base = folder
    if absence.removed == tail:
        base = ""
    elif absence.removed and absence.removed.endswith(f"/{tail}") and place.startswith(absence.removed[: -len(tail)]):
        base = absence.removed[: -len(tail) - 1]
    if written.startswith(("./", "../")):
        return _suggested_link(written, place, base)
    return _ending_like(written, place.removeprefix(f"{base}/"))


def _suggested_link(target: str, place: str, base: str) -> str:
    path = f"/{place}" if target.startswith("/") else posixpath.relpath(f"/{place}", f"/{base}")
    if target.startswith("./") and not path.startswith("../"):
        path = f"./{path}"
    return _ending_like(target, path)


def _ending_like(written: str, path: str) -> str:
    return f"{path}/" if written.endswith("/") else path


def _dead(
    file: str, reference: Reference, message: str, suggestion: str | None, *, is_certain: bool = False
) -> DeadReference:
    """A name with a quote or a bracket could end the span that it is written into, and "not `a`" may mean only a."""
    is_certain = is_certain and bool(_PLAIN_NAME.fullmatch(suggestion or "")) and Hedge.DENIED not in reference.hedges
    line, column = reference.line, reference.column
    return DeadReference(file, line, column, reference.written, reference.kind, message, suggestion, is_certain)
