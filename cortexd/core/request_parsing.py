"""Decoding a JSON request, with errors that name the field and the fix."""

import re
from difflib import get_close_matches
from enum import Enum
from functools import cache
from typing import TypeVar

import msgspec

from cortexd.errors import BadInputError

_Request = TypeVar("_Request", bound=msgspec.Struct)

_ERROR_AT_FIELD = re.compile(r"(?P<problem>.*?)(?: - at `\$\.?(?P<field>[^`]*)`)?", re.DOTALL)
_UNKNOWN_OR_MISSING = re.compile(r"Object (?P<fault>contains unknown|missing required) field `(?P<name>.*)`", re.DOTALL)


def decode_request(body: bytes | bytearray, kind: type[_Request]) -> _Request:
    try:
        return msgspec.json.decode(body or b"{}", type=kind)
    except msgspec.ValidationError as error:
        raise BadInputError(_explain(str(error), kind)[:1_000]) from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadInputError(f"the body is not valid JSON ({error}); send one JSON object, in UTF-8") from None


def _explain(message: str, request: type[msgspec.Struct]) -> str:
    place = _ERROR_AT_FIELD.fullmatch(message)
    problem, field = (place["problem"], place["field"] or "") if place else (message, "")
    expected = _type_at(request, re.sub(r"\[[^]]*]", "", field))
    if named := _UNKNOWN_OR_MISSING.fullmatch(problem):
        name, where = named["name"][:100], f" in {field}" if field else ""
        if named["fault"] == "missing required":
            return f'the field "{name}" is missing{where}; add it'
        known = getattr(expected, "__struct_fields__", ())
        close = get_close_matches(name, known, n=1)
        advice = f'did you mean "{close[0]}"?' if close else f"the fields are {', '.join(known)}"
        return f'unknown field "{name}"{where}; {advice}'
    if isinstance(expected, type) and issubclass(expected, Enum):
        return f"{field} must be one of {', '.join(str(member.value) for member in expected)}"
    return f"{field or 'the body'}: {problem[:1].lower()}{problem[1:].replace('`', '')}"


@cache
def _fields(struct: type[msgspec.Struct]) -> dict[str, type | None]:
    return {one.encode_name: _class_in(msgspec.inspect.type_info(one.type)) for one in msgspec.structs.fields(struct)}


def _type_at(request: type[msgspec.Struct], field: str) -> type | None:
    """The struct or enum at a dotted field, if that is what it is."""
    found: type | None = request
    for name in filter(None, field.split(".")):
        found = _fields(found).get(name) if found and issubclass(found, msgspec.Struct) else None
    return found


def _class_in(info: msgspec.inspect.Type) -> type | None:
    if isinstance(info, msgspec.inspect.UnionType):
        return next(filter(None, map(_class_in, info.types)), None)
    inner = getattr(info, "item_type", None) or getattr(info, "type", None)
    return _class_in(inner) if inner else getattr(info, "cls", None)
