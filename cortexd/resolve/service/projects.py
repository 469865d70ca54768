"""Which project a question or a note is about."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from cortexd.core.folders import is_home_or_above, repository_top
from cortexd.errors import UnreadableError
from cortexd.hosts.file_access import FileAccess
from cortexd.memory.ledger import LedgerRecord
from cortexd.resolve.question import Question, paths_in
from cortexd.resolve.service.caller import Caller

_MAX_PATHS = 200
_LABEL = re.compile(
    r"\W{0,3}(?:The )?([\w.-]+)(?:\W{0,3}:| (?:repo|repository|project)\b)|(?:In|For) (?:the )?([\w.-]+)"
)
_NAMED = re.compile(
    r"\b([\w.-]+) (?:repo|repository|project|checkout)\b"
    r"|\b(?:(?:in|of|for) (?:repo|repository|project)|branch (?:is|of|for)|checked out in) (?!the )([\w.-]*\w)"
)


def expanded(name: str) -> Path:
    return Path.home() / name[2:] if name.startswith("~/") else Path(name)


def named_project(
    text: str, in_hand: Path | None, notes: Callable[[], list[LedgerRecord]], access: FileAccess | None
) -> tuple[Path | None, str]:
    """The repository that a question names, if the caller may read it, and the question without that name.

    A bare name is a repository beside the one in hand, or one that memory names, but no part of the one in hand.
    """
    named = [(path, _repository_at(path)) for path in paths_in(text)[:3]]
    names = [before or after for before, after in _NAMED.findall(text)]
    if names := [name for name in names if not (in_hand and os.path.lexists(in_hand / name))]:
        known = {
            root.name: root for root in _repositories(path for note in notes() for path in paths_in(note.last_wording))
        }
        named += [(name, _beside(in_hand, name) or known.get(name)) for name in names]
    for name, root in named:
        with suppress(UnreadableError):
            if root and (access is None or access.admit(root)):
                is_path = "/" in name
                if is_path and os.path.realpath(expanded(name)) != str(root):  # It names something inside.
                    return root, text
                return root, re.sub(rf"(?<![\w/]){re.escape(name)}(?!\w)", "project" if is_path else "", text)
    return None, text


def is_about_another_project(note: str, question: Question, caller: Caller) -> bool:
    """It names a repository by its path or opens with its name, and neither it nor the question says otherwise."""
    if caller.project is None:
        return False
    ours, theirs = caller.project.root, set(_repositories(paths_in(note)))
    if label := _LABEL.match(note):
        name = (label[1] or label[2]).lower()
        known = _repositories(
            path for one in caller.records() if name in one.last_wording.lower() for path in paths_in(one.last_wording)
        )
        theirs |= {root for root in (_beside(ours, name), *known) if root and root.name.lower() == name}
    is_asked_about = any(re.search(rf"\b{re.escape(root.name)}\b", question.text, re.IGNORECASE) for root in theirs)
    return bool(theirs) and not is_asked_about and not any(ours.is_relative_to(root) for root in theirs)


def _repositories(paths: Iterable[str]) -> Iterator[Path]:
    return filter(None, map(_repository_at, list(dict.fromkeys(paths))[:_MAX_PATHS]))


def _repository_at(name: str) -> Path | None:
    with suppress(ValueError, OSError):
        top = repository_top(Path(os.path.realpath(expanded(name))))
        return top if top and not is_home_or_above(top) else None
    return None


def _beside(project: Path | None, name: str) -> Path | None:
    is_repository = project and name.strip(".") and os.path.lexists(project.parent / name / ".git")
    return _repository_at(str(project.parent / name)) if project and is_repository else None
