"""The dashboard's pages. A view gathers values, and the template with its name renders them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from cortexd.dashboard.source import DataSource
from cortexd.dashboard.views import activity, context, memory, overview, skills, wiki


@dataclass(frozen=True, slots=True)
class View:
    address: str
    section: str
    gather: Callable[[DataSource, Mapping[str, str]], dict[str, object]]

    @property
    def template(self) -> str:
        return self.address or "overview"


SECTIONS = (
    View("", "Overview", overview.overview),
    View("memory", "Memory", memory.memory),
    View("context", "Context", context.projects),
    View("routing", "Routing", activity.routing),
    View("usage", "Usage", activity.usage),
    View("wiki", "Wiki", wiki.wiki),
    View("skills", "Skills", skills.skills),
    View("sessions", "Sessions", activity.sessions),
    View("chains", "Chains", activity.chains),
)
VIEWS = (
    *SECTIONS,
    View("project", "Context", context.project),
    View("page", "Wiki", wiki.page),
    View("graph", "Wiki", wiki.graph),
    View("skill", "Skills", skills.skill),
    View("session", "Sessions", activity.session),
)
