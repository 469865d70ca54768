"""The pages that list skills and show one file of a skill."""

import posixpath
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from markupsafe import Markup

from cortexd.dashboard.display import link, link_to_place
from cortexd.dashboard.markdown import render_markdown, render_plain
from cortexd.dashboard.source import DataSource
from cortexd.dashboard.views.parts import line_in
from cortexd.errors import BadInputError
from cortexd.hosts.hermes.skill_format import SKILL_FILE
from cortexd.skills.service import SkillEntry, SkillLintReply, SkillsReply, SkillViewReply
from cortexd.text.digest import digest
from cortexd.text.markup import DocumentLink


def skills(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    found = sorted(source.ask("/v1/skills", SkillsReply).skills, key=lambda one: (not one.learned, one.name))
    return {
        "skills": {_id(one): one for one in found},
        "lint": source.ask("/v1/skills/lint", SkillLintReply),
        "address_of": lambda finding: skill_address(found, finding.path, finding.line),
    }


def skill_address(skills: Sequence[SkillEntry], path: str, line: int | None) -> Markup | None:
    """Of a line in a skill's file."""
    for entry in sorted(skills, key=lambda one: one.path, reverse=True):  # A nested skill comes before its parent.
        if path.startswith(f"{entry.path}/"):
            return link_to_place("skill", line, id=_id(entry), file=path.removeprefix(f"{entry.path}/"))
    return None


def skill(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    entry = next((one for one in source.ask("/v1/skills", SkillsReply).skills if _id(one) == query.get("id")), None)
    if entry is None:
        raise BadInputError("there is no such skill; it may have been moved or deleted")
    name, file = "/".join(PurePath(entry.path).parts[1:]), query.get("file", SKILL_FILE)  # Two may share a name.
    index = source.ask("/v1/skills/view", SkillViewReply, name=name)
    files = {one: link("skill", id=_id(entry), file=one) for one in (SKILL_FILE, *index.files)}
    if file not in files:
        raise BadInputError(f"the skill {entry.name} has no such file")
    text = source.ask("/v1/skills/view", SkillViewReply, name=name, file=file).text

    def locate(written: DocumentLink) -> Markup | None:
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(file), written.target)) if written.target else file
        target = next((one for one in (beside, written.target) if one in files), None)
        return link_to_place("skill", heading=written.heading, id=_id(entry), file=target) if target else None

    line = line_in(text, query)
    body = render_markdown(text, locate, entry.name, line) if file.endswith(".md") else render_plain(text, line)
    return {"skill": entry, "file": file, "files": files, "body": body}


def _id(entry: SkillEntry) -> str:
    return digest(entry.path)[:12]
