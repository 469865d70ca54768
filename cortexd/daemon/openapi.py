"""The OpenAPI document, derived from the operations' types."""

from collections.abc import Collection

from msgspec import json

from cortexd import __version__
from cortexd.core.dispatch import Operation
from cortexd.daemon import api

_UNTYPED = {
    "/v1/events": ("Changes, as server-sent events.", "text/event-stream", "string"),
    "/v1/openapi.json": ("This document.", "application/json", "object"),
    "/metrics": ("Prometheus metrics.", "text/plain", "string"),
}


def document(operations: Collection[Operation]) -> bytes:
    types = list(dict.fromkeys([api.Problem, *(kind for one in operations for kind in (one.request, one.reply))]))
    references, components = json.schema_components(types, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(types, references, strict=True))
    refusal = {"description": "A problem", **_content(api.CONTENT_TYPE, schemas[api.Problem])}

    def described(summary: str, media_type: str, schema: object) -> dict[str, object]:
        return {
            "summary": summary,
            "responses": {"200": {"description": "OK", **_content(media_type, schema)}, "default": refusal},
        }

    paths = {
        route: {"get": described(summary, media, {"type": kind})} for route, (summary, media, kind) in _UNTYPED.items()
    }
    for one in operations:
        entry = described(one.summary, "application/json", schemas[one.reply])
        if one.method == "POST":
            required = bool(components[schemas[one.request]["$ref"].rpartition("/")[2]].get("required"))
            entry["requestBody"] = {"required": required, **_content("application/json", schemas[one.request])}
        paths[one.route] = {one.method.lower(): entry}
    info = {"title": "cortexd", "version": __version__}
    return json.encode({"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": components}})


def _content(media_type: str, schema: object) -> dict[str, object]:
    return {"content": {media_type: {"schema": schema}}}
