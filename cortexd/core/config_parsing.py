"""Parsing YAML into settings, where each field's type decides how its value is read.

YAML's implicit typing is never used: it makes `off` false even where a word is wanted, turns `3.10` into 3.1, and lets
a repeated key win silently. Working on YAML nodes also gives each problem a line number.
"""

import math
import re
import types
import typing
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import Enum
from typing import Annotated, Any, TypeVar

import msgspec
import yaml

from cortexd.core.settings import ConfigProblem, Parsed
from cortexd.text.secrets import preview
from cortexd.text.wording import printable

_Settings = TypeVar("_Settings", bound=msgspec.Struct)

MAX_VALUES = 20_000
"""Counted after aliases are followed."""

_BOOLEANS = dict.fromkeys(("true", "yes", "on", "y", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "n", "0"), False
)
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,_ ]\d{3})+")
_UNICODE_SPACE = re.compile(r"(?:^ *|[:-])[\u00a0\u2000-\u200a\u202f\u3000]")
_SYNTAX_ADVICE = {
    "'\\t'": "indent with spaces, not tabs",
    "'`'": "remove the ``` lines, or put the value in quotes",
    "another document": "remove the --- line",
}
_UNSET = object()


def parse(text: str, base: _Settings) -> Parsed[_Settings]:
    """`base`, with the keys that `text` sets overridden."""
    reader = _SettingsReader()
    try:
        node = yaml.compose(text, Loader=yaml.SafeLoader)
        value = base if node is None or _is_null(node) else reader.section(node, type(base), "", base)
    except yaml.YAMLError as error:
        return Parsed(base, [_syntax_problem(error, text)], {})
    except (RecursionError, OverflowError):
        return Parsed(base, [ConfigProblem(1, f"it is nested too deeply or has more than {MAX_VALUES:,} values")], {})
    except _InvalidError as error:
        return Parsed(base, [*reader.problems, error.problem], {})
    return Parsed(value, reader.problems, reader.lines)


class _InvalidError(Exception):
    def __init__(self, node: yaml.Node, message: str) -> None:
        self.problem = ConfigProblem(_line(node), printable(message))


@dataclass
class _SettingsReader:
    problems: list[ConfigProblem] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)
    values_read: int = 0

    def section(self, node: yaml.Node, kind: type[_Settings], where: str, base: _Settings | None) -> _Settings:
        if not isinstance(node, yaml.MappingNode):
            raise _InvalidError(node, f"{where or 'the file'} must hold lines of the form key: value")
        fields = {one.name: one for one in msgspec.structs.fields(kind)}
        values: dict[str, object] = {}
        for key_node, value_node in node.value:
            try:
                name = self._key(key_node, kind, where, seen=values)
                key = f"{where}.{name}" if where else name
                values[name] = _UNSET
                if not _is_null(value_node):
                    values[name] = self.value(value_node, fields[name].type, key, getattr(base, name, None))
                    self.lines[key] = _line(key_node)
            except _InvalidError as error:
                if base is None:  # A list item has nothing to fall back on.
                    raise
                self.problems.append(error.problem)
        given = {name: value for name, value in values.items() if value is not _UNSET}
        if missing := [name for name, one in fields.items() if base is None and one.required and name not in given]:
            raise _InvalidError(node, f"an item of {where} lacks {' and '.join(missing)}")
        try:
            return kind(**(msgspec.structs.asdict(base) if base is not None else {}) | given)
        except ValueError as error:
            culprits = [key for key, _ in node.value if re.search(rf"\b{re.escape(str(key.value))}\b", str(error))]
            raise _InvalidError([*culprits, node][0], f"{where}: {error}" if where else str(error)) from error

    def value(self, node: yaml.Node, annotation: Any, key: str, base: Any = None) -> object:
        self.values_read += 1
        if self.values_read > MAX_VALUES:
            raise OverflowError
        kind = _plain_type(annotation)
        if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
            return self.section(node, kind, key, base)
        if typing.get_origin(kind) is tuple:
            item = typing.get_args(kind)[0]
            value: object = tuple(self.value(one, item, key) for one in _items(node))
        else:
            value = _scalar(node, kind, key)
        try:
            return msgspec.convert(value, annotation)
        except msgspec.ValidationError as error:
            raise _InvalidError(node, f"{key} is out of range: {str(error).replace('`', '').lower()}") from error

    @staticmethod
    def _key(node: yaml.Node, kind: type[msgspec.Struct], where: str, seen: Iterable[str]) -> str:
        written = node.value if isinstance(node, yaml.ScalarNode) else "?"
        under = f" under {where}" if where else ""
        if written in seen:
            raise _InvalidError(node, f'"{written}" is set twice{under}; keep one')
        if written not in kind.__struct_fields__:
            raise _InvalidError(node, f'unknown key "{preview(written, 60)}"{under}; {_advice(written, kind)}')
        return str(written)


def _advice(written: str, kind: type[msgspec.Struct]) -> str:
    for one in msgspec.structs.fields(kind):
        if written in getattr(one.type, "__struct_fields__", ()):
            return f'it belongs under "{one.name}"'
    return _did_you_mean(written, kind.__struct_fields__) or f"the keys here are {', '.join(kind.__struct_fields__)}"


def _did_you_mean(written: str, known: Iterable[str]) -> str:
    close = get_close_matches(written.lower()[:100], list(known), n=1)
    return f'did you mean "{close[0]}"?' if close else ""


def _items(node: yaml.Node) -> list[yaml.Node]:
    """The items of a list. `a, b` and a single `a` count as lists too."""
    if isinstance(node, yaml.SequenceNode):
        return list(node.value)
    if isinstance(node, yaml.ScalarNode):
        words = filter(None, (word.strip() for word in node.value.split(",")))
        return [yaml.ScalarNode(node.tag, word, node.start_mark, node.end_mark) for word in words]
    return [node]


def _scalar(node: yaml.Node, kind: Any, key: str) -> object:
    if not isinstance(node, yaml.ScalarNode):
        raise _InvalidError(node, f"{key} takes a single value; put it in quotes if it has [ ], {{ }} or a colon")
    written: str = node.value
    if kind is str:
        if "\0" in written or (not written.isascii() and written != written.encode(errors="replace").decode()):
            raise _InvalidError(node, f"{key} holds a character that is not text; remove it")
        return written
    word = written.strip().lower()
    try:
        if kind is bool:
            return _BOOLEANS[word]
        if kind is float and not math.isfinite(float(word)):
            raise ValueError(word)
        return kind(re.sub(r"\D", "", word) if kind is int and _GROUPED_DIGITS.fullmatch(word) else word)
    except (KeyError, ValueError):
        raise _InvalidError(node, f'{key} is "{preview(written, 60)}"; {_expected(kind, word)}') from None


def _expected(kind: Any, word: str) -> str:
    if issubclass(kind, Enum):
        choices = [member.value for member in kind]
        return f"use one of {', '.join(choices)}; {_did_you_mean(word, choices)}".rstrip("; ")
    return {bool: "use true or false", int: "use a whole number", float: "use a number, with a point for decimals"}[
        kind
    ]


def _plain_type(annotation: Any) -> Any:
    """The type without its constraints and without `| None`."""
    origin = typing.get_origin(annotation)
    if origin in (Annotated, typing.Union, types.UnionType):
        return _plain_type(typing.get_args(annotation)[0])
    return annotation


def _syntax_problem(error: yaml.YAMLError, text: str) -> ConfigProblem:
    """Describe the error without PyYAML's own message, which quotes the line and could reveal an API key."""
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        line = text.count("\n", 0, getattr(error, "position", 0)) + 1
        return ConfigProblem(line, "not valid YAML: it holds a control character")
    at_end = error.problem_mark.index >= len(text.rstrip())
    mark = error.context_mark if at_end and error.context_mark else error.problem_mark
    line = min(mark.line + 1, text.rstrip().count("\n") + 1)
    lines = text.split("\n")
    for number in (line, line - 1) if line > 1 else (line,):  # The parser often reports the line after the error.
        if _UNICODE_SPACE.search(lines[number - 1]):
            return ConfigProblem(number, "not valid YAML: it holds a no-break or wide space; type an ordinary one")
    advice = next((f"; {advice}" for sign, advice in _SYNTAX_ADVICE.items() if sign in str(error.problem)), "")
    return ConfigProblem(line, printable(f"not valid YAML: {preview(str(error.problem)).removeprefix('but ')}{advice}"))


def _is_null(node: yaml.Node) -> bool:
    return node.tag == "tag:yaml.org,2002:null"


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1
