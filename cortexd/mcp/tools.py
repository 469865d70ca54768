"""Each tool is an operation, with the request fields that a model may set and the part of the reply that it may see."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from cortexd.client import Json
from cortexd.core.dispatch import Request
from cortexd.drift.service.notes import ProblemsRequest
from cortexd.hosts.hermes.plugin.tool import evidence
from cortexd.memory.service.messages import MemoryRequest
from cortexd.resolve.service import ResolveRequest
from cortexd.text.wording import clipped

_MOST_ENTRIES = 20
_CWD = "The project's folder, as an absolute path. The default is where the server was started"


@dataclass(frozen=True, slots=True)
class Tool:
    description: str
    route: str
    request: type[Request]
    fields: tuple[str, ...]
    shown: Callable[[Json], Json]

    @property
    def schema(self) -> Json:
        whole = msgspec.json.schema_components([self.request])[1][self.request.__name__]
        properties = {name: whole["properties"][name] for name in self.fields}
        properties["cwd"] = {"type": "string", "description": _CWD}
        required = [name for name in whole["required"] if name in self.fields]
        return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}

    def takes(self, name: str) -> bool:
        return name in self.request.__struct_fields__


def _memory_status(reply: Json) -> Json:
    """A flagged entry is named by its id alone."""
    entries = reply["entries"]
    false = [one for one in entries if one["status"] == "contradicted" and one["verdict"] == "clean"]
    return {
        "entries": len(entries),
        "confirmed": sum(one["status"] == "confirmed" for one in entries),
        "contradicted": [
            {
                "id": one["id"],
                "file": one["file"],
                "text": clipped(one["text"], 200),
                "observed": [claim["observed"] for claim in one["claims"] if claim["status"] == "contradicted"],
            }
            for one in false[:_MOST_ENTRIES]
        ],
        "flagged": [one["id"] for one in entries if one["verdict"] != "clean"],
        "fullness": {one["file"]: f"{one['share']:.0%}" for one in reply["files"]},
    }


TOOLS = {
    "resolve": Tool(
        "Cited evidence on a question about this project or machine, from live checks, docs, manifests and memory.",
        "/v1/resolve",
        ResolveRequest,
        ("question",),
        evidence,
    ),
    "check": Tool(
        "The project's instruction files that look like prompt injection, name something that is gone, or are cut.",
        "/v1/drift/problems",
        ProblemsRequest,
        (),
        dict,
    ),
    "memory_status": Tool(
        "Which of your memories no longer hold on this machine, with the evidence, and how full memory is.",
        "/v1/memory",
        MemoryRequest,
        (),
        _memory_status,
    ),
}
