"""Commands that call one package manager in a project whose lock file is another's."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from msgspec import Struct

from cortexd.drift.invocations import ManagerCall
from cortexd.drift.passages import Hedge
from cortexd.drift.references import Reference
from cortexd.drift.tree import Checkout, is_foreign, join, upwards
from cortexd.text.manifests import LOCK_FILES, NODE_LOCK_FILES, PYTHON_LOCK_FILES

_NEAR_CHARS = 300
_MANIFESTS = ("package.json", "pyproject.toml")
_MANAGER = re.compile(rf"\b(?:{'|'.join(dict.fromkeys(LOCK_FILES.values()))})\b")
_DECLARED_MANAGER = re.compile(r'"packageManager"\s*:\s*"(\w+)@')


class WrongManager(Struct, frozen=True):
    reference: Reference
    message: str
    suggestion: str | None


def wrong_managers(checkout: Checkout, folder: str, text: str, found: Sequence[Reference]) -> Iterator[WrongManager]:
    """Each install, which would ignore the lock file and write a second one.

    Other commands often work all the same. The first is reported, and only if the text never names the right program.
    """
    reported, named = set(), set(_MANAGER.findall(text.lower()))
    other_lock = cache(partial(_other_lock, checkout, folder))
    for reference in found:
        if not isinstance(call := reference.called, ManagerCall) or (call.program in reported and not call.installs):
            continue
        if not (locked := other_lock(call)):
            continue
        manager, lock = locked
        is_a_choice = manager in (_MANAGER.findall(_nearby(reference)) if call.installs else named)
        if not is_a_choice and not reference.hedges & ~Hedge.NOT_YET_CREATED:
            reported.add(call.program)
            message = f"{lock} says that the project uses {manager}"
            yield WrongManager(reference, message, _same_with(manager, reference))


def _other_lock(checkout: Checkout, folder: str, call: ManagerCall) -> tuple[str, str] | None:
    """The program and the path of the nearest lock file, unless any part of the project uses the one that is called."""
    family, tree = NODE_LOCK_FILES if call.program in NODE_LOCK_FILES.values() else PYTHON_LOCK_FILES, checkout.tree
    own_locks = (path for name, manager in family.items() if manager == call.program for path in tree.named(name))
    if not checkout.is_complete or not all(map(is_foreign, own_locks)):
        return None
    if call.folder:
        entered = (place for base in upwards(folder) if (place := join(base, call.folder)) is not None)
        packages = [place for place in entered if any(posixpath.join(place, name) in tree for name in _MANIFESTS)]
        if not packages:
            return None
        folder = packages[0]
    for base in upwards(folder):
        paths = ((manager, posixpath.join(base, name)) for name, manager in family.items())
        if locks := {manager: path for manager, path in paths if checkout.may_exist(path)}:
            declared = _DECLARED_MANAGER.findall(checkout.read(posixpath.join(base, "package.json")) or "")
            return locks.popitem() if len(locks) == 1 and call.program not in (*locks, *declared) else None
    return None


def _nearby(reference: Reference) -> str:
    return reference.passage.text[max(0, reference.start - _NEAR_CHARS) : reference.start + _NEAR_CHARS].lower()


def _same_with(manager: str, reference: Reference) -> str | None:
    assert isinstance(reference.called, ManagerCall)
    _, *words = reference.written.split()
    if reference.called.installs and reference.called.is_plain and words != ["lock"]:
        return "uv sync" if manager == "uv" else f"{manager} install"
    return f"{manager} run {words[1]}" if len(words) == 2 and words[0] == "run" else None
