"""Adding a name to `plugins.enabled` in Hermes's config, or taking it out.

The text is spliced and not dumped again, so every other byte stays: a round trip would refold and reindent it.
"""

import copy
from typing import Any

import yaml

from cortexd.errors import BadInputError


def listed(text: str, key: str) -> list[str]:
    """The names under `plugins.enabled` or `plugins.disabled`."""
    names = _plugins(_load(text)).get(key)
    return [str(name) for name in names] if isinstance(names, list) else []


def with_name(text: str, key: str, name: str, present: bool) -> str:
    names = listed(text, key)
    if (name in names) == present:
        return text
    names = [*names, name] if present else [other for other in names if other != name]
    expected = copy.deepcopy(_load(text))
    expected["plugins"] = _plugins(expected) | {key: names}
    newline = "\r\n" if "\r\n" in text else "\n"
    section = f"plugins:\n  {key}:\n    - {name}\n".replace("\n", newline)
    if not present and text.endswith(section) and "plugins" not in _load(text.removesuffix(section)):
        return text.removesuffix(section)
    if "plugins" not in _load(text):
        edited = text + (newline if text and not text.endswith("\n") else "") + section
    else:
        edited = _splice(text, key, name, expected["plugins"], newline)
    if not _means(edited, expected):
        raise BadInputError(f"plugins.{key} is written in a way that cannot be edited safely")
    return edited


def _splice(text: str, key: str, name: str, plugins: dict[str, Any], newline: str) -> str:
    section = _value_of(yaml.compose(text, yaml.SafeLoader), "plugins")
    if not isinstance(section, yaml.MappingNode) or section.flow_style:
        return _replace(text, section, plugins)
    names = _value_of(section, key)
    if names is None:
        indent = " " * section.value[0][0].start_mark.column
        start, _ = _line_around(text, section.value[0][0].start_mark.index)
        return f"{text[:start]}{indent}{key}: [{name}]{newline}{text[start:]}"
    if not isinstance(names, yaml.SequenceNode) or names.flow_style:
        return _replace(text, names, plugins[key])
    if name in plugins[key]:
        last = names.value[-1].start_mark.index
        start, end = _line_around(text, last)
        return f"{text[:end].removesuffix(newline)}{newline}{text[start:last]}{name}{newline}{text[end:]}"
    for item in reversed([item for item in names.value if item.value == name]):
        start, end = _line_around(text, item.start_mark.index)
        text = text[:start] + text[end:]
    return text


def _replace(text: str, node: Any, value: object) -> str:
    flow = yaml.safe_dump(value, default_flow_style=True, width=10_000, sort_keys=False).strip()
    start, end = node.start_mark.index, node.end_mark.index
    return f"{text[:start]}{' ' if start == end else ''}{flow}{text[end:]}"


def _means(text: str, expected: dict[str, Any]) -> bool:
    """To Hermes, a key with no items is an empty list."""

    def normal(config: dict[str, Any]) -> dict[str, Any]:
        return config | {"plugins": {key: value or None for key, value in _plugins(config).items()}}

    try:
        return normal(_load(text)) == normal(expected)
    except BadInputError:
        return False


def _value_of(mapping: Any, key: str) -> Any:
    return next((value for name, value in reversed(mapping.value) if name.value == key), None)


def _line_around(text: str, index: int) -> tuple[int, int]:
    return text.rfind("\n", 0, index) + 1, text.find("\n", index) + 1 or len(text)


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
