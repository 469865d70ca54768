"""Lint rules and findings, for the wiki and for skills."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct

from cortexd.text.secrets import preview


class LintLevel(StrEnum):
    """An `error` is something broken. A `warning` is upkeep."""

    ERROR = "error"
    WARNING = "warning"


class LintFinding(Struct, frozen=True):
    rule: str
    level: LintLevel
    path: str
    line: int
    message: str
    pages: tuple[str, ...] = ()
    """For a changed source, the pages that cite it."""


@dataclass(frozen=True, slots=True)
class LintRule:
    id: str
    level: LintLevel

    def at(self, path: str, message: str, line: int = 1, pages: tuple[str, ...] = ()) -> LintFinding:
        return LintFinding(self.id, self.level, path, line, preview(message, 300), pages)


def sort_findings(findings: Iterable[LintFinding], rules: Sequence[LintRule]) -> tuple[LintFinding, ...]:
    order = [rule.id for rule in rules]
    return tuple(sorted(findings, key=lambda one: (order.index(one.rule), one.path, one.line)))
