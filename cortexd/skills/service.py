"""The skills routes."""

import os
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from cortexd.core.dispatch import AgentRequest, Call, PathText, Request, SessionId, operation
from cortexd.core.files import writing_in
from cortexd.errors import BadInputError, UnreadableError
from cortexd.hosts.hermes.config import disabled_skills, skill_writes_need_approval
from cortexd.hosts.hermes.home import require_profile, skills_folder
from cortexd.hosts.hermes.skill_format import LONGEST_DESCRIPTION, SKILL_FILE, Skill, SkillFiles
from cortexd.hosts.hermes.skills import (
    Stop,
    files_of,
    load_skill,
    may_read,
    read_part,
    search_for_skills,
    skill_roots,
    write_skill,
)
from cortexd.knowledge.findings import LintFinding, sort_findings
from cortexd.knowledge.service.ingestion import CliOptions, SkippedSource, SourceReport, Sources, ingest
from cortexd.knowledge.service.sanitizer import Sanitizer
from cortexd.scan.service.verdicts import ScanningService
from cortexd.skills.draft import Layout, check_new_name, draft_skill
from cortexd.skills.lint import NOT_CHECKED, RULES, duplicate_names, lint_skill
from cortexd.text.markup import one_line
from cortexd.text.paths import path_text

_MORE = "…"
"""Starts the last item of a truncated list, which gives the reason."""
_Name = Annotated[str, Meta(min_length=1, max_length=4_096)]


class LearnRequest(AgentRequest, frozen=True):
    name: _Name
    sources: Sources
    cwd: PathText | None = None
    description: Annotated[str, Meta(max_length=LONGEST_DESCRIPTION)] | None = None


class SkillViewRequest(Request, frozen=True):
    name: _Name
    file: _Name = SKILL_FILE
    session_id: SessionId | None = None


class SkillLintRequest(Request, frozen=True):
    skills: Annotated[tuple[_Name, ...], Meta(max_length=2_000, description="Names, or absolute paths")] = ()


class SkillEntry(Struct, frozen=True):
    name: str
    description: str
    path: str
    learned: bool


class SkillsReply(Struct, frozen=True):
    skills: tuple[SkillEntry, ...]


class SkillViewReply(Struct, frozen=True):
    name: str
    file: str
    text: str
    next: str | None
    """The `file` that gives the rest."""
    files: tuple[str, ...]
    """The skill's other files. They come with SKILL.md only."""


class SkillLintReply(Struct, frozen=True):
    skills: int
    findings: tuple[LintFinding, ...]


class LearnReply(Struct, frozen=True):
    name: str
    path: str
    layout: Layout
    files: tuple[str, ...]
    sources: tuple[SourceReport, ...]
    skipped: tuple[SkippedSource, ...]
    backup: str | None
    """Where the skill that this one replaced is now."""


@dataclass(frozen=True, slots=True)
class _Skills:
    found: dict[Path, Skill]
    stop: Stop | None = None


class SkillsService(ScanningService):
    @operation("/v1/skills")
    def skills(self, request: Request, call: Call) -> SkillsReply:
        """The skills of a Hermes home."""
        installed = _installed(call.home)
        entries = [SkillEntry(one.name, one.description, one.path, one.is_learned) for one in installed.found.values()]
        if stop := installed.stop:
            entries.append(SkillEntry(_MORE, stop.reason, stop.path, learned=False))
        return SkillsReply(tuple(entries))

    @operation("/v1/skills/view")
    def view(self, request: SkillViewRequest, call: Call) -> SkillViewReply:
        """One file of a skill."""
        sanitizer = Sanitizer(self.shared, self.verdicts, call, request.session_id)
        (folder, skill), *others = _named(request.name, _installed(call.home)).items()
        if others:
            raise BadInputError(f'{len(others) + 1} skills have the name "{request.name}"; give category/name')
        if request.session_id and skill.name in disabled_skills(call.home):
            raise BadInputError(f'the skill "{request.name}" is disabled; `hermes skills` enables it')
        files = files_of(folder)
        file, _, place = (request.file, "", "") if request.file in files.sizes else request.file.partition("#")
        try:
            text = read_part(folder, file := file or SKILL_FILE)
        except UnreadableError as error:
            raise BadInputError(
                f'the file "{file[:200]}" cannot be shown: {error}; {SKILL_FILE} lists the parts'
            ) from error
        part = sanitizer.part(sanitizer.for_caller(text), place)
        listed = _other_files(folder, files) if file == SKILL_FILE else ()
        return sanitizer.reply(SkillViewReply(skill.name, file, part.text, part.next and f"{file}#{part.next}", listed))

    @operation("/v1/skills/lint")
    def lint(self, request: SkillLintRequest, call: Call) -> SkillLintReply:
        """What is wrong with the format, size or references of skills."""
        installed = _installed(call.home)
        groups = [_chosen(name, installed) for name in request.skills] or [installed]
        chosen = {folder: skill for group in groups for folder, skill in group.found.items()}
        neighbours = installed.found if chosen.keys() <= installed.found.keys() else chosen
        names = {skill.name for skill in neighbours.values()}
        findings = [one for folder, skill in chosen.items() for one in _lint(folder, skill, names - {skill.name})]
        files = {f"{skill.path}/{SKILL_FILE}" for skill in chosen.values()}
        findings += [one for one in duplicate_names(neighbours.values()) if one.path in files]
        findings += [NOT_CHECKED.at(group.stop.path, group.stop.reason) for group in groups if group.stop]
        return SkillLintReply(len(chosen), sort_findings(findings, RULES))

    @operation("/v1/skills/learn")
    def learn(self, request: LearnRequest, call: Call, cli: CliOptions | None = None) -> LearnReply:
        """Scan sources and make a new skill of them."""
        check_new_name(request.name)
        require_profile(call.home)
        if request.session_id and skill_writes_need_approval(call.home):
            raise BadInputError("skills.write_approval is on in Hermes; ask the user to run `cortexd skill learn`")
        root, may_replace = skills_folder(call.home), bool(cli and cli.replace)
        _folder_for(request.name, call.home, may_replace)  # Before the long work, and again under the lock.
        sanitizer = Sanitizer(self.shared, self.verdicts, call, request.session_id, request.sandboxed)
        ingested = ingest(request.sources, request.cwd, sanitizer, cli)
        documents, reports = zip(*ingested.documents, strict=True)
        draft = draft_skill(request.name, sanitizer.text(one_line(request.description or "")), documents)
        with writing_in(root):
            folder, is_taken = _folder_for(request.name, call.home, may_replace)
            backup = write_skill(root, folder, draft.files, replace=is_taken)
        self.shared.journal.decision(
            "skill_learn",
            f"learned {request.name}",
            call.revision.number,
            session_id=request.session_id,
            path=path_text(folder),
            sources=[{"origin": one.origin, "verdict": one.verdict, "notices": one.notices} for one in reports],
            skipped=ingested.skipped,
        )
        kept = path_text(backup) if backup else None
        return sanitizer.reply(
            LearnReply(
                request.name, path_text(folder), draft.layout, tuple(draft.files), reports, ingested.skipped, kept
            )
        )


def _installed(home: Path) -> _Skills:
    return _found_in(skill_roots(home))


def _found_in(roots: list[Path]) -> _Skills:
    folders, stop = search_for_skills(roots)
    return _Skills({folder: load_skill(folder) for folder in folders}, stop)


def _named(name: str, installed: _Skills) -> dict[Path, Skill]:
    if called := {folder: skill for folder, skill in installed.found.items() if skill.answers_to(name)}:
        return called
    advice = installed.stop.reason if installed.stop else "`cortexd skill list` shows them"
    raise BadInputError(f'there is no skill "{name[:200]}"; {advice}')


def _chosen(name: str, installed: _Skills) -> _Skills:
    if not name.startswith("/") or "\0" in name:
        return _Skills(_named(name, installed))
    path = Path(name)
    below = _found_in([path.parent if path.name == SKILL_FILE else path])
    if not (below.found or below.stop):
        raise BadInputError(f'there is no {SKILL_FILE} in or below "{name[:200]}"')
    return below


def _other_files(folder: Path, files: SkillFiles) -> tuple[str, ...]:
    """Only those that can be shown, so that a link out of the skill does not reveal the names behind it."""
    names = [name for name in files.sizes if name != SKILL_FILE and may_read(folder, name)]
    return (*names, f"{_MORE} {files.shortfall}") if files.shortfall else tuple(names)


def _lint(folder: Path, skill: Skill, neighbours: Set[str]) -> Iterator[LintFinding]:
    files, references = files_of(folder), {}
    # A learned skill's references are copies, whose links were written for another place.
    for name in () if skill.is_learned else files.sizes:
        if name.startswith("references/") and name.endswith(".md"):
            with suppress(UnreadableError):
                references[name] = read_part(folder, name)
    return lint_skill(skill, files, references, neighbours)


def _folder_for(name: str, home: Path, may_replace: bool) -> tuple[Path, bool]:
    """The new skill's folder, and whether a skill is there now."""
    root = skills_folder(home)
    taken = [folder for folder, skill in _installed(home).found.items() if skill.answers_to(name)]
    if taken and may_replace and not taken[1:] and root in taken[0].parents:
        return taken[0], True
    if taken:
        hint = "" if may_replace else ", or replace it with `cortexd skill learn --force`"
        raise BadInputError(f'the skill "{name}" exists, at {path_text(taken[0])}; choose another name{hint}')
    if os.path.lexists(root / name):
        raise BadInputError(f"{path_text(root / name)} exists, and is not a skill; choose another name")
    return root / name, False
