"""Whether a path that a context file names is dead.

A text may mean a path from any folder, so one that ends any path of the project is not dead. Of the rest, the surest
evidence is git's: the file existed, and the text named it then. Without that, the path must be plainly one of this
project's, and the sentence must claim that it exists.
"""

import posixpath
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import islice

from msgspec import Struct

from cortexd.drift.passages import DocumentPart, Hedge
from cortexd.drift.references import Placement, Reference
from cortexd.drift.tree import (
    AUTHORED_EXTENSIONS,
    DOCUMENT_EXTENSIONS,
    Checkout,
    extension,
    is_generated,
    is_placeholder,
    join,
    names_a_file,
    upwards,
)

_MAX_NAMED_FOLDERS = 12
_PROGRAM_FOLDERS = ("bin", "scripts")


class Absence(Struct, frozen=True):
    places: tuple[str, ...]
    """Where the path would be. It is not dead if git ignores any of them, or if one may exist unlisted."""
    removed: str | None = None
    """Where it was, if git's history has it."""
    was_named: bool = False
    """The text named it while it was there."""


class Paths:
    """Checks the paths of one context file."""

    def __init__(
        self, checkout: Checkout, file: str, text: str, folder: str, references: Sequence[Reference], is_procedure: bool
    ) -> None:
        self._is_procedure = is_procedure
        self._mentions: dict[str, list[Reference]] = {}
        self._checkout, self._tree, self._file, self._text = checkout, checkout.tree, file, text
        self._bases = list(dict.fromkeys([folder, posixpath.dirname(file), *upwards(folder)]))
        self._exists_anywhere, self._folders_around = cache(self._ends_a_path), cache(self._find_folders_around)
        self._is_ever_hedged = cache(self._find_hedge)
        self._named_folders: dict[tuple[str, ...], dict[str, None]] = {}
        self._found: Counter[tuple[str, ...]] = Counter()
        self._not_found: Counter[tuple[str, ...]] = Counter()
        for reference in references:
            self._count(reference)
            self._mentions.setdefault(reference.written, []).append(reference)

    def absence(self, reference: Reference) -> Absence | None:
        written, tail = reference.written, _tail(reference.written)
        places = _joined([*self._bases, *self._folders_around(reference.passage)], written)
        if join(self._bases[0], written) is None or any(place in self._tree for place in places):
            return None
        exists_anywhere = self._exists_anywhere(tail)
        if self._is_procedure and ((exists_anywhere and "/" not in tail) or self._is_ever_hedged(written)):
            return None
        removed = next((place for place in places if place in self._checkout.removed), None)
        if not exists_anywhere:
            removed = removed or next(
                (one for one in self._checkout.removed.ending_with(tail) if one not in self._tree), None
            )
        if removed and self._was_named_before_removal(reference, removed, exists_anywhere):
            return Absence((removed, *_joined(self._bases, written)), removed, was_named=True)
        if exists_anywhere or not self._is_claimed(reference, removed is not None):
            return None
        if self._is_procedure and not self._is_needed_by_procedure(written):
            return None
        if not self._is_folder(tail.partition("/")[0]):  # Then it counts from some other folder.
            places += _joined(list(self._named_folders.get(reference.passage.headings, ())), written)
            places += self._under_same_named_folders(tail)
        return Absence((*places, removed) if removed else tuple(places), removed)

    def _find_hedge(self, written: str) -> bool:
        """A procedure that makes a file in one step may use it in the next."""
        return any(one.hedges for one in self._mentions[written])

    def _is_needed_by_procedure(self, written: str) -> bool:
        """With no history: a file that it brings along, or one of a project whose other files it names rightly."""
        here, (first, _, rest) = posixpath.dirname(self._file), written.removeprefix("./").partition("/")
        if not (rest and names_a_file(written)):
            return False
        is_specific = self._found.total() >= max(3, 3 * self._not_found.total())
        return posixpath.join(here, first) in self._tree.folders or (
            is_specific and self._is_folder(posixpath.dirname(written))
        )

    def _count(self, reference: Reference) -> None:
        """Keeps the folders that each section names, and how many of its files are found."""
        tail, section = _tail(reference.written), reference.passage.headings
        if names_a_file(tail):
            (self._found if self._exists_anywhere(tail) else self._not_found)[section] += 1
        elif len(named := self._named_folders.setdefault(section, {})) < _MAX_NAMED_FOLDERS:
            folders = [path for path in _joined(self._bases, reference.written) if path in self._tree.folders]
            named.update(dict.fromkeys(folders[:1] or self._tree.ending_with(tail)[:2]))

    def _find_folders_around(self, passage: DocumentPart) -> list[str]:
        """Those that the passage names, or its headings, or the text that introduces it."""
        texts = (passage.text, *passage.leads, *passage.headings)
        named = {word.strip("`*():,;.") for text in texts for word in text.split() if "/" in word}
        folders = (path for word in sorted(named) for path in _joined(self._bases, word) if path in self._tree.folders)
        return list(islice(folders, _MAX_NAMED_FOLDERS))

    def _ends_a_path(self, tail: str) -> bool:
        tree = self._tree
        if tree.ending_with(tail) or tree.modules_ending_with(tail):
            return True
        if extension(tail) in ("js", "mjs"):  # TypeScript is imported by the name that it compiles to.
            return any(extension(path) in ("ts", "mts") for path in tree.modules_ending_with(tail.rpartition(".")[0]))
        if "/" in tail and not names_a_file(tail) and (owner := tail.rpartition(".")[0]):  # `pkg/store.Open`
            return bool(tree.ending_with(owner) or tree.modules_ending_with(owner))
        return False

    def _was_named_before_removal(self, reference: Reference, removed: str, exists_anywhere: bool) -> bool:
        written, then = reference.written, self._checkout.text_before_removal(self._file, removed)
        if not reference.was_claimed_in(then):
            return False
        if "/" in _tail(written):
            return True
        if exists_anywhere:
            # A bare name stays true when its file moves, and an author who has since kept it may mean another file.
            is_untouched = then.split() == self._text.split()
            return is_untouched and names_a_file(written) and self._checkout.removal(removed).moved_to is None
        if removed in _joined(self._bases, written):
            return True
        is_distinctive = written.endswith("/") or extension(written) in AUTHORED_EXTENSIONS
        return is_distinctive and Hedge.EXAMPLE not in reference.hedges

    def _is_claimed(self, reference: Reference, was_here: bool) -> bool:
        tail, placement = _tail(reference.written), reference.placement
        if placement in (Placement.CODE, Placement.DIAGRAM) or is_generated(tail) or is_placeholder(tail):
            return False
        if not names_a_file(tail) and (placement in (Placement.PROSE, Placement.RUN) or extension(tail)):
            return False
        first, _, rest = tail.partition("/")
        if rest and names_a_file(first):  # `Node.js/Deno`
            return False
        if rest and self._is_folder(first):
            is_project_path = self._is_missing_from_known_folder(reference.written, was_here)
        else:
            is_project_path = self._checkout.is_complete and self._looks_like_project_path(reference, was_here)
        return is_project_path and not reference.hedges

    def _is_missing_from_known_folder(self, written: str, was_here: bool) -> bool:
        """With no extension or closing slash, it may be a branch, a route or what a package exports."""
        tail = _tail(written)
        has_parent = self._is_folder(posixpath.dirname(tail))
        if not self._checkout.is_complete:
            return has_parent and names_a_file(tail)
        is_program = posixpath.dirname(tail).lower() in _PROGRAM_FOLDERS
        is_deep = has_parent and tail.count("/") > 1
        return was_here or names_a_file(tail) or written.endswith("/") or is_program or is_deep

    def _looks_like_project_path(self, reference: Reference, was_here: bool) -> bool:
        """A bare name, or a path whose first folder is not at the top."""
        tail, placement, section = _tail(reference.written), reference.placement, reference.passage.headings
        first, _, rest = tail.partition("/")
        kind = extension(tail)
        if placement is Placement.PROSE:
            return False
        if was_here and (rest or kind in AUTHORED_EXTENSIONS):
            return True
        if kind not in AUTHORED_EXTENSIONS or kind not in self._tree.extensions or tail.startswith((".", "_")):
            return False
        if placement is Placement.RUN or (placement is Placement.CITED and kind in DOCUMENT_EXTENSIONS):
            return True
        is_among_found_files = self._found[section] >= max(2, self._not_found[section])
        return is_among_found_files and (bool(self._tree.named(first)) if rest else placement is Placement.ENTRY)

    def _is_folder(self, written: str) -> bool:
        places = _joined(self._bases, written)
        if self._checkout.is_complete:
            return not self._tree.folders.isdisjoint(places)
        return any(map(self._checkout.may_exist, places))

    def _under_same_named_folders(self, tail: str) -> list[str]:
        """Where the path would be in each folder that has the name of its first part."""
        first, _, rest = tail.partition("/")
        return [f"{folder}/{rest}" for folder in self._tree.named(first)[:_MAX_NAMED_FOLDERS]] if rest else []


def _joined(folders: Sequence[str], written: str) -> list[str]:
    return [path for folder in folders if (path := join(folder, written)) is not None]


def _tail(written: str) -> str:
    """The path without `./`, `../` or a closing slash."""
    return "/".join(part for part in posixpath.normpath(written).split("/") if part != "..")
