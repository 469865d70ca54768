"""The pages that list skills and show one file of a skill."""

import posixpath
from collections.abc import Mapping
from pathlib import PurePath

from markupsafe import Markup

from cortexd.dashboard.display import link, safe_html
from cortexd.dashboard.markdown import MAX_CHARS, render_markdown
from cortexd.dashboard.source import DataSource
from cortexd.errors import BadInputError
from cortexd.hosts.hermes.skill_format import SKILL_FILE
from cortexd.skills.service import SkillEntry, SkillLintReply, SkillsReply, SkillViewReply
from cortexd.text.digest import digest
from cortexd.text.secrets import mask


def skills(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    found = sorted(source.ask("/v1/skills", SkillsReply).skills, key=lambda one: (not one.learned, one.name))
    return {"skills": {_id(one): one for one in found}, "lint": source.ask("/v1/skills/lint", SkillLintReply)}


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

    def locate(target: str) -> Markup | None:
        return files.get(posixpath.normpath(posixpath.join(posixpath.dirname(file), target))) or files.get(target)

    if file.endswith(".md"):
        body = render_markdown(text, locate, entry.name)
    else:
        body = Markup("<pre>{}{}</pre>").format(safe_html(mask(text)[:MAX_CHARS]), "…" * (len(text) > MAX_CHARS))
    return {"skill": entry, "file": file, "files": files, "body": body}


def _id(entry: SkillEntry) -> str:
    return digest(entry.path)[:12]
