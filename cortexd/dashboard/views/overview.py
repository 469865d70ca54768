"""The overview page: the list of what needs attention, each row with a link, and then summary figures."""

from collections.abc import Mapping
from contextlib import suppress

from markupsafe import Markup

from cortexd.attention.rows import Area, Row
from cortexd.dashboard.source import DataSource
from cortexd.dashboard.views.activity import efforts
from cortexd.dashboard.views.context import file_address
from cortexd.dashboard.views.memory import entry_address
from cortexd.errors import CortexdError
from cortexd.hosts.agents import Agent
from cortexd.skills.service import SkillsReply
from cortexd.usage.service import UsageReply
from cortexd.wiki.service.messages import PagesReply

_DAYS = 14
_MAX_ROWS = 200


def overview(source: DataSource, query: Mapping[str, str]) -> dict[str, object]:
    reply = source.attention()
    snapshots = [source.projects.recent_snapshot(directory) for directory in source.known_projects()]
    memories, outside = source.memories(), source.projects.outside_projects()

    def address(row: Row) -> Markup | None:
        match row.area:
            case Area.CONTEXT:
                return file_address(row, snapshots, outside)
            case Area.MEMORY:
                return entry_address(row, memories)
            case Area.WIKI | Area.SKILLS:
                return Markup("{}#lint").format(row.area)
        return None

    values: dict[str, object] = dict.fromkeys(("stats", "usage", "wiki", "skills"))
    # A part that fails has a row in the list, and says why on its own page.
    with suppress(CortexdError):
        values |= efforts(source, _DAYS, recent=0) | {"usage": source.ask("/v1/usage", UsageReply, days=_DAYS)}
    with suppress(CortexdError):
        values["wiki"] = source.ask("/v1/wiki/pages", PagesReply)
    with suppress(CortexdError):
        values["skills"] = source.ask("/v1/skills", SkillsReply)
    return values | {
        "total": len(reply.rows),
        "rows": [(row, address(row)) for row in reply.rows[:_MAX_ROWS]],
        "looked_at": reply.looked_at,
        "has_hermes": any(host.agent is Agent.HERMES for host in outside),
    }
