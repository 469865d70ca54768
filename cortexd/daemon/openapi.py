"""The OpenAPI document, derived from the operations' types."""

import ast
import inspect
import sys
from collections.abc import Collection, Iterator
from functools import cache
from itertools import pairwise
from typing import get_args

from msgspec import Struct, json, structs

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
    for struct in {struct for kind in types for struct in _structs_in(kind)}:
        properties = components.get(struct.__name__, {}).get("properties", {})
        for name, meaning in _field_docstrings(struct).items():
            if name in properties:
                properties[name]["description"] = meaning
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


def _structs_in(kind: object) -> Iterator[type[Struct]]:
    inner = get_args(kind)
    if not inner and isinstance(kind, type) and issubclass(kind, Struct):
        yield kind
        inner = tuple(field.type for field in structs.fields(kind))
    for one in inner:
        yield from _structs_in(one)


@cache
def _field_docstrings(struct: type[Struct]) -> dict[str, str]:
    """Python keeps no docstring of a field, so they are read from the source."""
    found = {}
    for base in (one for one in reversed(struct.__mro__) if one.__module__.startswith("cortexd.")):
        for field, after in pairwise(_class_bodies(base.__module__)[base.__name__]):
            match field, after:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[name] = inspect.cleandoc(text)
    return found


def _class_bodies(module: str) -> dict[str, list[ast.stmt]]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {node.name: node.body for node in tree.body if isinstance(node, ast.ClassDef)}
