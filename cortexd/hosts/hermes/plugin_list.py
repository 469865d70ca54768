"""Adds a name to `plugins.enabled` or `plugins.disabled` in Hermes's config, or removes it.

The text is spliced and not dumped again, so every other byte stays: a round trip would refold and reindent it.
An edit is used only if the result parses to what was intended.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from cortexd.errors import BadInputError

_NAME = re.compile(r"""[^\s,\[\]"']+""")
_NEWLINE = re.compile(r"\r\n|\r|\n")
_EMPTY: tuple[object, ...] = (None, "", [], {})


def listed(text: str, key: str) -> list[str]:
    """The names that Hermes reads under `plugins.enabled` or `plugins.disabled`. It ignores all but a list."""
    names = _plugins(_load(text)).get(key)
    return [str(name) for name in names] if isinstance(names, list) else []


def with_name(text: str, key: str, name: str, present: bool) -> str:
    config = _load(text)
    written = _plugins(config).get(key)
    names = written if isinstance(written, list) else _NAME.findall(written) if isinstance(written, str) else []
    if (name in listed(text, key)) if present else (name not in names):
        return text
    if not isinstance(config.get("plugins"), dict) and config.get("plugins") not in _EMPTY:
        raise BadInputError(f"plugins should hold keys, such as `{key}: [{name}]`")
    if not names and written not in _EMPTY:
        raise BadInputError(f"plugins.{key} should be a list of names")
    others = [other for other in names if other != name]
    wanted: object = [*others, name] if present else others
    if isinstance(written, str) and others and not present:
        wanted = ", ".join(others)  # A list would make Hermes act on names that it has ignored so far.
    expected = _without_empty_keys(config | {"plugins": _plugins(config) | {key: wanted}})
    for edited in _Editor(text).edits(key, name, wanted, present):
        if _parses_to(edited, expected):
            return edited
    raise BadInputError(f"plugins.{key} is written in a way that cannot be edited safely")


class _Editor:
    """Proposes edits, the least intrusive first."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._newline = found[0] if (found := _NEWLINE.search(text)) else "\n"

    def edits(self, key: str, name: str, wanted: object, present: bool) -> Iterator[str]:
        root = yaml.compose(self._text, yaml.SafeLoader)
        section = _value_of(root, "plugins")
        names = _value_of(section, key)
        lines = ["plugins:", f"  {key}:", f"    - {name}"]
        if not present:
            yield self._text.replace(self._joined(lines), "", 1)
        if section is None:
            yield from self._with_section(root, lines)
            yield self._with_key(root, "plugins", {key: wanted})
        elif names is None:
            yield self._with_key(section, key, wanted)
        else:
            if isinstance(names, yaml.SequenceNode) and names.value:
                yield self._with_item(names, name) if present else self._without_item(names, name)
            yield self._with_value(names, wanted)

    def _with_section(self, root: Any, lines: list[str]) -> Iterator[str]:
        text = self._text
        if not _is_block_mapping(root):
            yield (
                text + (self._newline if text.strip() and not text.endswith(("\n", "\r")) else "") + self._joined(lines)
            )
            return
        last = root.value[-1][0].start_mark
        section = self._joined([" " * last.column + line for line in lines])
        if text.endswith(("\n", "\r")):
            yield text + section
        # A final newline would become part of a block scalar, so the section goes above the last key and its comments.
        start = last.index - last.column
        while start and text.startswith("#", above := self._line(start - len(self._newline))[0]):
            start = above
        yield text[:start] + section + text[start:]

    def _with_key(self, mapping: Any, key: str, value: object) -> str:
        if not isinstance(mapping, yaml.MappingNode) or not mapping.value:
            return self._with_value(mapping, {key: value}) if mapping else self._text
        first = mapping.value[0][0].start_mark
        gap = ", " if mapping.flow_style else self._newline + " " * first.column
        return f"{self._text[: first.index]}{key}: {_flow_style(value)}{gap}{self._text[first.index :]}"

    def _with_item(self, names: Any, name: str) -> str:
        text, end = self._text, names.value[-1].end_mark.index
        if names.flow_style:
            return f"{text[:end]}, {name}{text[end:]}"
        indent, end = " " * names.start_mark.column, self._line(end)[1]
        if text[names.start_mark.index] != "-":  # The node starts at its anchor or tag.
            indent = text[self._line(end)[0] : end].partition("-")[0]
        return f"{text[:end]}{self._newline}{indent}- {name}{text[end:]}"

    def _without_item(self, names: Any, name: str) -> str:
        text = self._text
        for item in reversed([item for item in names.value if item.value == name]):
            first, last = self._line(item.start_mark.index)
            before, after = text[: item.start_mark.index], text[item.end_mark.index :]
            if not before[first:].strip(" -") and _NEWLINE.split(after, 1)[0].strip(" ,")[:1] in ("", "#"):
                text = text[:first].removesuffix(self._newline) + text[last:]
            elif before.rstrip(" ").endswith(","):
                text = before.rstrip(" ")[:-1] + after
            else:
                text = before + after.lstrip(" ,")
        return text

    def _with_value(self, node: Any, value: object) -> str:
        start = node.start_mark.index
        end = start + len(self._text[start : node.end_mark.index].rstrip())
        return f"{self._text[:start]}{' ' if start == end else ''}{_flow_style(value)}{self._text[end:]}"

    def _line(self, index: int) -> tuple[int, int]:
        """The start and end of the line around `index`, without its newline."""
        start = max(self._text.rfind(newline, 0, index) for newline in "\r\n") + 1
        end = _NEWLINE.search(self._text, index)
        return start, end.start() if end else len(self._text)

    def _joined(self, lines: list[str]) -> str:
        return "".join(line + self._newline for line in lines)


def _flow_style(value: object) -> str:
    return (
        yaml.safe_dump(value, default_flow_style=True, width=10_000, allow_unicode=True).removesuffix("...\n").strip()
    )


def _parses_to(text: str, expected: dict[str, Any]) -> bool:
    try:
        return _without_empty_keys(_load(text)) == expected
    except BadInputError:
        return False


def _without_empty_keys(config: dict[str, Any]) -> dict[str, Any]:
    """To Hermes, an empty list of plugins is the same as none."""
    return config | {"plugins": {key: value for key, value in _plugins(config).items() if value not in _EMPTY}}


def _is_block_mapping(node: Any) -> bool:
    return isinstance(node, yaml.MappingNode) and not node.flow_style


def _value_of(mapping: Any, key: str) -> Any:
    pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else []
    return next((value for name, value in reversed(pairs) if name.value == key), None)


def _plugins(config: dict[str, Any]) -> dict[str, Any]:
    section = config.get("plugins")
    return section if isinstance(section, dict) else {}


def _load(text: str) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise BadInputError(f"it is not valid YAML{f' at line {mark.line + 1}' if mark else ''}") from error
    if not isinstance(config, dict):
        raise BadInputError("it does not hold keys and values")
    return config
