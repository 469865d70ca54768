"""Exact answers from manifests: what a project requires, and how it is built, tested and linted."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from functools import partial

from cortexd.resolve.evidence import Evidence, accounting_for, observation
from cortexd.resolve.matrix import Situation
from cortexd.resolve.phrases import Phrases
from cortexd.resolve.question import Question, stems
from cortexd.text.manifests import LOCK_FILES, Field, FieldKind

ASKS_WHAT_IS_WANTED = Phrases("""
    need*/requir*/want*/expect*/support*/target*/minimum/min/oldest/lowest/msrv/pin/pins/pinned/declar*/depend*/specif*
    project/repo/repository/codebase/it/this/we use/uses, should i/we use
""")

_ASKS_FOR_A_VERSION = Phrases("version/versions/msrv/toolchain")
_ASKS_FOR_A_COMMAND = Phrases(
    "how do/can/should/would i/we/you/one, how to, command/commands, ^ run, how is/are ... run/built"
)
_NARROWS = Phrases("one/only/other/off/again/my/own")
_ASKS_WHICH = Phrases("what/which/oldest/minimum/lowest PROGRAM")
_ASKS_FOR_THE_MANAGER = Phrases("what/which ... package manager")
_ASKS_FOR_ITS_OWN_VERSION = Phrases("project/package/crate/library/app/repo")
_VERSION_WORDS = """
    version need require requirement want expect support target minimum min oldest lowest least msrv pin declare depend
    dependency specify use toolchain runtime package crate library build run work
"""
_COMMAND_WORDS = "run command use execute locally code source whole full suite everything"
_TASKS = ("test", "build compile", "lint linter", "format fmt formatter", "typecheck type checker")
"""Other names, such as `install` or `release`, are often one step of what a person means."""


def from_manifests(
    question: Question, fields: Sequence[tuple[str, Field]], program_of: Callable[[str], object]
) -> list[Evidence]:
    """`fields` come with their file. `program_of` gives equal values for the names of one program."""

    def of(kinds: Container[FieldKind], is_meant: Callable[[str], object], accounted: str) -> list[Evidence]:
        left = question.beyond(accounted)
        return [
            accounting_for(replace(observation(f"{where}: {field.text}", where), line=field.line), question, left)
            for where, field in fields
            if field.kind in kinds and is_meant(field.name)
        ]

    if question.says(_ASKS_FOR_THE_MANAGER):
        return of([FieldKind.PACKAGE_MANAGER], bool, f"package manager {_VERSION_WORDS}")
    if question.says(_ASKS_FOR_A_COMMAND):
        asked = stems(" ".join(question.beyond(_COMMAND_WORDS)))
        return of([FieldKind.TASK], partial(_is_the_task, asked), question.text) if not question.says(_NARROWS) else []
    asks_version = question.says(_ASKS_FOR_A_VERSION) or question.situation is Situation.VERSION
    if asks_version and not question.subject and not question.says(ASKS_WHAT_IS_WANTED):
        doubt = None if question.says(_ASKS_FOR_ITS_OWN_VERSION) else "the question names no program"
        return [one.doubted(doubt) for one in of([FieldKind.VERSION], bool, _VERSION_WORDS)]
    if not (asks_version or (question.says(_ASKS_WHICH) and question.says(ASKS_WHAT_IS_WANTED))):
        return []
    programs = [*question.programs, "rust"] if "msrv" in question.text.lower() else [*question.programs]
    wanted = {*map(program_of, programs[:1])}
    tools = [FieldKind.REQUIREMENT, FieldKind.PACKAGE_MANAGER]
    found = of(tools, lambda name: program_of(name) in wanted, " ".join([_VERSION_WORDS, *programs[:1]]))
    found = [one for one in found if not one.where.endswith(tuple(LOCK_FILES))]  # These name no version.
    for name in dict.fromkeys([*programs, *question.names]) if asks_version else ():
        found = found or of([FieldKind.DEPENDENCY], partial(_is_the_package, name), f"{_VERSION_WORDS} {name}")
    return found


def _is_the_task(asked: set[str], name: str) -> bool:
    """Any qualifier must be in both, as in "the e2e tests" and `test:e2e`."""
    own = stems(name)
    tasks = (task for task in map(stems, _TASKS) if asked & task and own & task)
    return any(asked - task - stems("check") == own - task - stems("check") for task in tasks)


def _is_the_package(asked: str, name: str) -> bool:
    return asked.lower().replace("_", "-") == name.lower().replace("_", "-")
