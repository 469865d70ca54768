"""Finding the dead references in a project's context files, each with its new place where that is known."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice, takewhile
from urllib.parse import unquote

from cortexd.drift.passages import Hedge
from cortexd.drift.paths import Absence, Paths
from cortexd.drift.references import Reference, ReferenceKind, references
from cortexd.drift.tasks import Tasks
from cortexd.drift.tree import (
    DOCUMENT_EXTENSIONS,
    Checkout,
    extension,
    is_generated,
    is_placeholder,
    join,
    name_set,
    names_a_file,
    upwards,
)
from cortexd.text.markdown import BlockKind, blocks
from cortexd.text.markup import given_anchors, labels_only
from cortexd.text.paths import DEPENDENCY_FOLDERS

_LINE_NUMBER = re.compile(r"L\d|top$")


MAX_CHARS = 200_000
"""Of each file."""
MAX_REFERENCES = 20_000
MAX_FINDINGS = 1_000

# A context file in one of these describes some other project.
_FOREIGN_FOLDERS = DEPENDENCY_FOLDERS | name_set(
    "vendor third_party third-party assets template templates fixtures __fixtures__ testdata"
)
# The other hedges do not weaken a link or a command: "run `make new` to create one" needs its target.
_DISCLAIMERS = Hedge.DENIED | Hedge.EXAMPLE
_COMMON_STEMS = name_set("__init__ agents claude config index main mod package page readme route settings skill")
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


@dataclass(frozen=True, slots=True)
class DeadReference:
    file: str
    line: int
    column: int
    written: str
    kind: ReferenceKind
    message: str
    suggestion: str | None
    """What to write in its place."""


@dataclass(frozen=True, slots=True)
class Drift:
    dead: tuple[DeadReference, ...]
    unfinished: tuple[str, ...]
    """The files that were only partly checked, because of a limit."""


def find_drift(texts: Mapping[str, str], checkout: Checkout) -> Drift:
    """`texts` holds each context file by its path in the project."""
    checker, remaining = _Checker(checkout), MAX_REFERENCES
    candidates: list[tuple[DeadReference, Absence]] = []
    unfinished = []
    for file, text in texts.items():
        if not _FOREIGN_FOLDERS.isdisjoint(file.split("/")):
            continue
        found = list(islice(references(text[:MAX_CHARS]), remaining))
        remaining -= len(found)
        candidates += islice(checker.candidates(file, text, found), MAX_FINDINGS - len(candidates))
        if (
            len(text) > MAX_CHARS
            or not remaining
            or len(candidates) == MAX_FINDINGS
            or checker.hit_manifest_limit(found)
        ):
            unfinished.append(file)
    ignored_or_present = checkout.ignored_or_present({place for _, absence in candidates for place in absence.places})
    dead = (dead for dead, absence in candidates if ignored_or_present.isdisjoint(absence.places))
    once_a_line = {(one.file, one.line, one.written): one for one in dead}.values()
    return Drift(tuple(sorted(once_a_line, key=lambda one: (one.file, one.line, one.column))), tuple(unfinished))


class _Checker:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._tasks = checkout, Tasks(checkout)
        self._anchors = cache(lambda path: anchors(checkout.read(path) or ""))

    def candidates(self, file: str, text: str, found: list[Reference]) -> Iterator[tuple[DeadReference, Absence]]:
        folder = _described_folder(file)
        paths = Paths(self._checkout, file, text, folder, [one for one in found if one.kind is ReferenceKind.PATH])
        for reference in found:
            if task := reference.task:
                if self._tasks.is_dead(task, folder) and not reference.hedges & _DISCLAIMERS:
                    name = self._tasks.nearest_name(task)
                    suggestion = name and reference.written.removesuffix(task.name) + name
                    message = f"no {task.runner.value} defines {task.name}"
                    yield _dead(file, reference, reference.written, message, suggestion), Absence(())
            elif reference.kind is not ReferenceKind.PATH:
                yield from self._dead_link(file, folder, reference)
            elif absence := paths.absence(reference):
                message, place = self._explain(reference.written, absence)
                suggestion = place and _suggested_path(reference.written, place, absence, folder)
                yield _dead(file, reference, reference.written, message, suggestion), absence

    def hit_manifest_limit(self, found: list[Reference]) -> bool:
        return any(reference.task and reference.task.runner in self._tasks.past_limit for reference in found)

    def _dead_link(self, file: str, folder: str, reference: Reference) -> Iterator[tuple[DeadReference, Absence]]:
        """A link or an import. Agents follow one from the root as readily as from the file, so either will do."""
        written, _, fragment = reference.written.partition("#")
        prefix = "@" if reference.kind is ReferenceKind.IMPORT else ""
        target = re.split(r"\?|:\d", unquote(written.removeprefix(prefix)))[0]
        here = posixpath.dirname(file)
        if not target.isprintable() or _VARIABLE.search(target) or join(here, target.lstrip("/")) is None:
            return
        joined = (join(base, target.lstrip("/")) for base in (here, *upwards(folder)))
        places = tuple(place for place in joined if place is not None) if target else (file,)
        if (present := next(filter(self._checkout.may_exist, places), None)) is not None:
            if fragment and extension(present) == "md" and is_missing(unquote(fragment), self._anchors(present)):
                yield _dead(file, reference, reference.written, "there is no such heading", None), Absence(())
            return
        absence = Absence(places, next((place for place in places if place in self._checkout.removed), None))
        if absence.removed or self._is_claimed(target, reference):
            message, place = self._explain(target, absence)
            base = folder if file.endswith(".mdc") and not target.startswith(".") else here
            suggestion = place and prefix + posixpath.relpath(f"/{place}", f"/{base}")
            yield _dead(file, reference, written, message, suggestion), absence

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

    def _explain(self, written: str, absence: Absence) -> tuple[str, str | None]:
        """What became of it, and where it is now."""
        similar = self._only_similar_path(absence.removed or posixpath.normpath(written))
        if absence.removed is None:
            return "it does not exist", similar
        removal = self._checkout.removal(absence.removed)
        when = f" in {removal.commit[:7]}" if removal.commit else ", in a change not yet committed"
        return f"it was {'moved' if removal.moved_to else 'deleted'}{when}", removal.moved_to or similar

    def _only_similar_path(self, path: str) -> str | None:
        """The same path with another extension, or else the same name in another folder."""
        tree, name = self._checkout.tree, posixpath.basename(path)
        found = tree.modules_ending_with(path.rpartition(".")[0]) if "/" in path and extension(path) else []
        if not found and name.partition(".")[0].lower() not in _COMMON_STEMS:
            found = tree.named(name)
        return found[0] if len(found) == 1 and self._checkout.is_complete else None


def _described_folder(file: str) -> str:
    """A file in `.cursor/rules` or `.claude` describes the folder that holds those."""
    return "/".join(takewhile(lambda part: not part.startswith("."), file.split("/")[:-1]))


def _suggested_path(written: str, place: str, absence: Absence, folder: str) -> str:
    """`place` from the folder that the text counts from, with the text's own `./` and closing slash."""
    is_from_root = absence.removed == posixpath.normpath(written)
    path = place.removeprefix(f"{folder}/") if folder and not is_from_root else place
    return "./" * written.startswith("./") + path + "/" * written.endswith("/")


def _dead(file: str, reference: Reference, written: str, message: str, suggestion: str | None) -> DeadReference:
    return DeadReference(file, reference.line, reference.column, written, reference.kind, message, suggestion)
