"""What a feature's service is made of: typed operations, and their requests decoded from JSON."""

import os
import re
import threading
import typing
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from cortexd.core.config import Revision, Revisions
from cortexd.core.freshness import Disk
from cortexd.core.health import Health
from cortexd.core.journal import Journal
from cortexd.core.locks import Locks
from cortexd.core.store import Store
from cortexd.errors import BadInputError
from cortexd.text.secrets import mask
from cortexd.text.wording import printable

_Request = TypeVar("_Request", bound=msgspec.Struct)

_PLACE = re.compile(r"(?P<problem>.*?)(?: - at `\$\.?(?P<field>[^`]*)`)?", re.DOTALL)
_NAMED = re.compile(r"Object (?P<fault>contains unknown|missing required) field `(?P<name>.*)`", re.DOTALL)


_Handler = TypeVar("_Handler", bound=Callable[..., Struct])
_looking = Locks()

PathText = Annotated[str, Meta(min_length=1, max_length=4_096, description="An absolute path")]
SessionId = Annotated[str, Meta(min_length=1, max_length=512)]


def decode_request(body: bytes | bytearray, kind: type[_Request]) -> _Request:
    try:
        return msgspec.json.decode(body or b"{}", type=kind)
    except msgspec.ValidationError as error:
        raise BadInputError(_explain(str(error), kind)[:1_000]) from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadInputError(f"the body is not valid JSON ({error}); send one JSON object, in UTF-8") from None


def _explain(message: str, request: type[msgspec.Struct]) -> str:
    place = _PLACE.fullmatch(message)
    problem, field = (place["problem"], place["field"] or "") if place else (message, "")
    expected = _type_at(request, re.sub(r"\[[^]]*]", "", field))
    if named := _NAMED.fullmatch(problem):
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


class Request(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    home: PathText | None = None


class AgentRequest(Request, frozen=True, kw_only=True):
    session_id: SessionId | None = None
    """With one, the caller is the agent, and gets no more than it has already."""
    sandboxed: bool = False
    """Its terminal is a container or another host, whatever Hermes's config says."""


@dataclass(frozen=True, slots=True)
class Call:
    """What holds for one request from start to end."""

    revision: Revision
    home: Path
    """The Hermes home, which need not exist."""


@dataclass(frozen=True, slots=True)
class Shared:
    """What every feature may use."""

    default_home: Path
    store: Store
    journal: Journal
    health: Health
    revisions: Revisions
    rewatch: threading.Event = field(default_factory=threading.Event)
    """Wakes the watcher, to see whether the directories worth watching have changed."""


@dataclass(frozen=True, slots=True)
class Operation:
    """One route. Validation and the OpenAPI document derive from the handler's annotations."""

    method: str
    route: str
    summary: str
    request: type[Request]
    reply: type[Struct]
    handler: Callable[[Any, Call], Struct]


def operation(route: str, method: str = "POST") -> Callable[[_Handler], _Handler]:
    """Marks a method `(self, request, call) -> reply`. The first line of its docstring is the route's summary.

    It runs on a worker thread, beside others.
    """

    def mark(handler: _Handler) -> _Handler:
        handler.__dict__["route"] = (method, route)
        return handler

    return mark


class Service:
    def __init__(self, shared: Shared) -> None:
        self.shared = shared

    def operations(self) -> Iterator[Operation]:
        for name, member in vars(type(self)).items():
            if marked := getattr(member, "route", None):
                hints = typing.get_type_hints(member)
                summary = (member.__doc__ or "").partition("\n")[0]
                method, route = marked
                yield Operation(method, route, summary, hints["request"], hints["return"], getattr(self, name))

    def warm_up(self, call: Call) -> None:
        """Load what the first request would otherwise wait for. Only the daemon calls it, once."""

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        """Bring what is kept ready up to date. `changed` is None on the timer, and when events may have been lost."""

    def watched(self) -> Iterable[Disk]:
        """The looks at the disk that the kept results rest on, the most recently used first."""
        return ()


def absolute_path(text: str, name: str) -> Path:
    """The request's field `name` as a path."""
    if not text.startswith("/") or "\0" in text:
        raise BadInputError(f"{name} is {_quoted(text)}; give an absolute path")
    return Path(text)


def existing_directory(text: str, name: str) -> Path:
    path = absolute_path(text, name)
    with _looking[path]:  # On a dead mount, each request would otherwise lose a thread here.
        exists = os.path.isdir(path)  # noqa: PTH112 - the method can raise.
    if not exists:
        raise BadInputError(f"{name} is {_quoted(text)}, which is not a directory; give one that exists")
    return path


def _quoted(text: str) -> str:
    return f'"{printable(mask(text)[:200])}"'
