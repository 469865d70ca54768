"""Whether a path that a context file names is dead.

A text may mean a path from any folder, so one that ends any path of the project is alive. Of the rest, the surest
evidence is git's: the file existed, and the text named it then. Without that, the path must be plainly one of this
project's, and the sentence must claim that it exists.
"""

import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from cortexd.drift.names import DOCUMENT_EXTENSIONS, SOURCE_EXTENSIONS, is_generated, is_placeholder, names_a_file
from cortexd.drift.passages import Passage
from cortexd.drift.references import Reference, Setting
from cortexd.drift.tree import Checkout, extension, join, upwards

_MAX_NAMED_FOLDERS = 12
_AUTHORED = SOURCE_EXTENSIONS | DOCUMENT_EXTENSIONS


@dataclass(frozen=True, slots=True)
class Absence:
    places: tuple[str, ...]
    """Where the path would be. If git ignores any of them, it is not meant to be in the checkout."""
    lost: str | None = None
    """Where it was, if git remembers."""


class Paths:
    """Judges the paths of one context file."""

    def __init__(self, checkout: Checkout, file: str, folder: str, references: Sequence[Reference]) -> None:
        self._checkout, self._tree, self._file = checkout, checkout.tree, file
        self._bases = list(dict.fromkeys([folder, posixpath.dirname(file), *upwards(folder)]))
        self._is_somewhere = cache(self._ends_a_path)
        self._named_folders: dict[tuple[str, ...], dict[str, None]] = {}
        self._alive: Counter[tuple[str, ...]] = Counter()
        self._unknown: Counter[tuple[str, ...]] = Counter()
        for reference in references:
            self._note(reference)

    def absence(self, reference: Reference) -> Absence | None:
        written, tail = reference.written, _tail(reference.written)
        direct = _joined(self._bases, written)
        places = (*direct, *_joined(self._folders_near(reference.passage), written))
        if not direct or any(place in self._tree for place in places):
            return None
        if written.startswith("../") and join(self._bases[0], written) is None:
            return None
        is_somewhere = self._is_somewhere(tail)
        lost = [place for place in places if place in self._checkout.lost]
        if not is_somewhere:
            lost = lost or [path for path in self._checkout.lost.ending_with(tail) if path not in self._tree]
        if lost and self._was_named_in_life(written, lost[0], is_somewhere):
            is_dead = not any(map(self._checkout.may_exist, places))
        else:
            is_dead = not is_somewhere and self._is_claimed(reference, bool(lost))
            is_dead = is_dead and not any(map(self._checkout.may_exist, places))
        if not is_dead:
            return None
        return Absence((*places, *lost[:1], *self._under_namesakes(tail)), next(iter(lost), None))

    def _note(self, reference: Reference) -> None:
        """Keeps the folders that each section names, and how many of its files are found."""
        tail, section = _tail(reference.written), reference.passage.headings
        if names_a_file(tail):
            (self._alive if self._is_somewhere(tail) else self._unknown)[section] += 1
        elif len(named := self._named_folders.setdefault(section, {})) < _MAX_NAMED_FOLDERS:
            folders = [path for path in _joined(self._bases, reference.written) if path in self._tree.folders]
            named.update(dict.fromkeys(folders[:1] or self._tree.ending_with(tail)[:2]))

    def _folders_near(self, passage: Passage) -> list[str]:
        """Those that its own section names, and those in the headings above it."""
        in_headings = (word.strip("`*():") for heading in passage.headings for word in heading.split() if "/" in word)
        folders = [path for word in in_headings for path in _joined(self._bases, word) if path in self._tree.folders]
        return [*self._named_folders.get(passage.headings, ()), *folders]

    def _ends_a_path(self, tail: str) -> bool:
        tree = self._tree
        if tree.ending_with(tail) or tree.modules_ending_with(tail):
            return True
        if extension(tail) in ("js", "mjs"):  # TypeScript is imported by the name that it compiles to.
            return any(extension(path) in ("ts", "mts") for path in tree.modules_ending_with(tail.rpartition(".")[0]))
        if "/" in tail and not names_a_file(tail) and (owner := tail.rpartition(".")[0]):  # `pkg/store.Open`
            return bool(tree.ending_with(owner) or tree.modules_ending_with(owner))
        return False

    def _was_named_in_life(self, written: str, lost: str, is_somewhere: bool) -> bool:
        if written not in self._checkout.text_before_loss(self._file, lost):
            return False
        if is_somewhere and "/" not in written.rstrip("/"):  # A bare name stays true when its file moves.
            return self._checkout.loss(lost).moved_to is None and names_a_file(written)
        return True

    def _is_claimed(self, reference: Reference, was_here: bool) -> bool:
        tail = _tail(reference.written)
        if reference.setting is Setting.CODE or is_generated(tail) or is_placeholder(tail):
            return False
        return self._is_plainly_ours(reference, was_here) and not reference.is_hedged

    def _is_plainly_ours(self, reference: Reference, was_here: bool) -> bool:
        written, tail, setting = reference.written, _tail(reference.written), reference.setting
        is_file, section = names_a_file(tail), reference.passage.headings
        first, _, rest = tail.partition("/")
        if setting is Setting.DIAGRAM or (names_a_file(first) and rest):
            return False
        if not is_file and (setting in (Setting.PROSE, Setting.RUN) or extension(tail)):
            return False
        if rest and any(path in self._tree.folders for path in _joined(self._bases, first)):
            if not self._checkout.is_whole:
                return is_file and any(map(self._checkout.may_exist, _joined(self._bases, posixpath.dirname(tail))))
            return is_file or was_here or written.endswith("/") or "/" in rest
        if not self._checkout.is_whole or setting is Setting.PROSE:
            return False
        if was_here and (rest or extension(tail) in _AUTHORED):
            return True
        if extension(tail) not in _AUTHORED or extension(tail) not in self._tree.extensions or tail.startswith("."):
            return False
        if setting is Setting.RUN:
            return True
        among_the_living = self._alive[section] >= max(2, self._unknown[section])
        return among_the_living and (bool(self._tree.named(first)) if rest else setting is Setting.ENTRY)

    def _under_namesakes(self, tail: str) -> list[str]:
        """Where the path would be in each folder that has the name of its first part."""
        first, _, rest = tail.partition("/")
        return [f"{folder}/{rest}" for folder in self._tree.named(first)[:_MAX_NAMED_FOLDERS]] if rest else []


def _joined(folders: Sequence[str], written: str) -> list[str]:
    return [path for folder in folders if (path := join(folder, written)) is not None]


def _tail(written: str) -> str:
    """The path without `./`, `../` or a closing slash."""
    return "/".join(part for part in posixpath.normpath(written).split("/") if part != "..")
