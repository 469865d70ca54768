"""Which files apply here, and the exact text that the model should get from them."""

from cortexd.context.changes import describe_changes
from cortexd.context.discovery import Context, discover
from cortexd.context.document import Cause, Document, Files, Loaded, ScanText, Skipped
from cortexd.context.hints import Hints, find_hints, reload_hints
from cortexd.context.kinds import Kind
from cortexd.context.misplaced import SOUL_NAME
from cortexd.context.ownership import Ownership
from cortexd.context.project import Project
from cortexd.context.settings import HIGHEST_LIMIT, AgentsMode, ContextSettings, MaxChars
from cortexd.context.soul import DEFAULT_SOUL, Soul, load_soul
from cortexd.context.touches import touches

__all__ = [
    "DEFAULT_SOUL",
    "HIGHEST_LIMIT",
    "SOUL_NAME",
    "AgentsMode",
    "Cause",
    "Context",
    "ContextSettings",
    "Document",
    "Files",
    "Hints",
    "Kind",
    "Loaded",
    "MaxChars",
    "Ownership",
    "Project",
    "ScanText",
    "Skipped",
    "Soul",
    "describe_changes",
    "discover",
    "find_hints",
    "load_soul",
    "reload_hints",
    "touches",
]
