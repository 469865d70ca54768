"""Findings at a position in a file, printed in a compiler's format or written as SARIF."""

import hashlib
import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from cortexd import __version__
from cortexd.cli.output import Style, say, short_path
from cortexd.client import Json
from cortexd.scan.outcomes import Outcome

ERROR, WARNING = "error", "warning"


class Diagnostic(NamedTuple):
    """Lines and columns count characters from 1. `excerpt[mark_start:mark_end]` is the text to underline."""

    path: Path
    level: str
    rule: str
    message: str
    line: int = 1
    column: int = 1
    end_line: int | None = None
    end_column: int | None = None
    excerpt: str = ""
    mark_start: int = 0
    mark_end: int = 0
    help: str = ""
    subject: str = ""
    """The text that it is about, if there is no excerpt."""


def of_finding(path: Path, finding: Json, verdict: str) -> Diagnostic:
    """A scanner's finding is an error if it causes text to be redacted or blocked, and otherwise a warning."""
    level = ERROR if Outcome.of(verdict, finding["severity"], finding["rule"]).costs_text else WARNING
    return Diagnostic(path, level, **{name: finding[name] for name in Diagnostic._fields if name in finding})


def say_diagnostics(diagnostics: Sequence[Diagnostic]) -> None:
    """Print each diagnostic, followed by a blank line."""
    for each in diagnostics:
        colour = Style.RED if each.level == ERROR else Style.YELLOW
        place = Style.BOLD(f"{short_path(each.path)}:{each.line}:{each.column}: ")
        say(place, colour(each.level), f": {each.message} ", Style.DIM(f"[{each.rule}]"))
        gutter = " " * (len(str(each.line)) + 2)
        if each.excerpt:
            before, marked = each.excerpt[: each.mark_start], each.excerpt[each.mark_start : each.mark_end]
            say(Style.DIM(f"  {each.line} | "), each.excerpt)
            say(Style.DIM(f"{gutter} | "), " " * _width(before), colour("^" * _width(marked)))
        if each.help:
            say(Style.DIM(f"{gutter} = "), each.help)
        say()


def sarif(diagnostics: Sequence[Diagnostic], root: Path, descriptions: Mapping[str, str] | None = None) -> Json:
    """A SARIF 2.1.0 log. Paths inside `root` are relative to it, which is how code hosts match them to files.

    A rule that `descriptions` lacks is the scanner's, whose message is the same for every finding.
    """
    described = {each.rule: (descriptions or {}).get(each.rule, f"The text {each.message}") for each in diagnostics}
    rules = [
        {"id": rule, **{key: {"text": text} for key in ("shortDescription", "fullDescription", "help")}}
        for rule, text in described.items()
    ]
    results = [
        _result(each, list(described).index(each.rule), root) | {"partialFingerprints": {"cortexd/v1": fingerprint}}
        for each, fingerprint in zip(diagnostics, _fingerprints(diagnostics, root), strict=True)
    ]
    run = {
        "tool": {"driver": {"name": "cortexd", "version": __version__, "rules": rules}},
        "originalUriBaseIds": {"ROOT": {"uri": f"{root.as_uri().removesuffix('/')}/"}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _fingerprints(diagnostics: Sequence[Diagnostic], root: Path) -> Iterator[str]:
    """The same wherever the project is checked out, and when lines are added above the finding."""
    seen: Counter[str] = Counter()
    for each in diagnostics:
        subject = each.subject or each.excerpt[each.mark_start : each.mark_end]
        identity = ascii((os.path.relpath(each.path, root), each.rule, subject))
        seen[identity] += 1
        yield f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}:{seen[identity]}"


def _result(each: Diagnostic, rule_index: int, root: Path) -> Json:
    if each.path.is_relative_to(root):
        artifact = {"uri": quote(os.fsencode(each.path.relative_to(root))), "uriBaseId": "ROOT"}
    else:
        artifact = {"uri": each.path.as_uri()}
    bounds = {
        "startLine": each.line,
        "startColumn": each.column,
        "endLine": each.end_line,
        "endColumn": each.end_column,
    }
    region = {name: value for name, value in bounds.items() if value is not None}
    text = "; ".join(filter(None, (each.message, each.help)))
    return {
        "ruleId": each.rule,
        "ruleIndex": rule_index,
        "level": each.level,
        # In a SARIF message, square brackets make a link.
        "message": {"text": text.replace("[", r"\[").replace("]", r"\]")},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
    }


def _width(text: str) -> int:
    """The width of the text in terminal cells."""
    return sum(
        0 if unicodedata.category(letter) in ("Mn", "Me") else 2 if unicodedata.east_asian_width(letter) in "WF" else 1
        for letter in text
    )
