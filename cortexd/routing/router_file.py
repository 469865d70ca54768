"""A profile's own router settings, in the file format of the reasoning-router plugin.

That plugin was lenient, and its files must work unchanged: a bad value is passed over, a repeated key's last value
wins, and a few spellings are accepted that cortexd's own config does not know.
"""

import io
import re
from dataclasses import dataclass

import yaml

from cortexd.core.config_parsing import parse
from cortexd.core.settings import ConfigProblem, Parsed
from cortexd.errors import BadConfigError
from cortexd.routing.settings import RouterSettings

SWITCH_WORDS = dict.fromkeys(("on", "enable", "enabled", "true", "yes", "1"), True) | dict.fromkeys(
    ("off", "disable", "disabled", "false", "no", "0"), False
)
PLATFORM_SEPARATOR = re.compile(r"[,\s]+")

_DEFAULTS = RouterSettings()
_MAX_ENTRIES = 200
_DECIMAL = re.compile(r"(-?\d+)\.\d*")
_COMMENT = re.compile(r"(?:^|\s)(#.*)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class SettingEntry:
    """One `key: value`, as a YAML document of its own."""

    text: str
    line: int


class NotSettingsError(BadConfigError):
    """The text as a whole cannot be read."""

    def __init__(self, problem: ConfigProblem) -> None:
        super().__init__(problem.message)
        self.line = problem.line


def entries_in(text: str) -> tuple[SettingEntry, ...]:
    """Raises `NotSettingsError`."""
    try:
        return tuple(_entry(key, value) for key, value in _pairs(text))
    except RecursionError:
        raise NotSettingsError(ConfigProblem(1, "it is nested too deeply")) from None


def overridden(base: RouterSettings, entries: tuple[SettingEntry, ...]) -> Parsed[RouterSettings]:
    settings, problems, lines = base, list[ConfigProblem](), dict[str, int]()
    for entry in entries:
        parsed = parse(entry.text, settings)
        settings = parsed.value
        problems += [ConfigProblem(entry.line, problem.message) for problem in parsed.problems]
        lines |= {key: entry.line for key in parsed.lines if "." not in key}
    return Parsed(settings, problems, lines)


def with_value(text: str, key: str, value: object) -> str:
    """`text` with one key set and every comment kept. If it can, it rewrites that key's lines alone."""
    lines = f"{text.rstrip()}\n".splitlines(keepends=True) if text.strip() else []
    spans = [(name.start_mark.line, _last_line(old) + 1) for name, old in _pairs(text) if name.value == key]
    own = spans[-1] if spans else (len(lines), len(lines))
    for start, end in (own, (0, len(lines))):  # With braces or aliases, no line stands alone.
        edited = "".join([*lines[:start], _rewritten("".join(lines[start:end]), key, value), *lines[end:]])
        if _meaning(edited) == _meaning(text) | {key: value}:
            return edited
    raise NotSettingsError(ConfigProblem(own[0] + 1, f"{key} cannot be changed without changing something else"))


def _pairs(text: str) -> list[tuple[yaml.Node, yaml.Node]]:
    try:
        node = yaml.compose(text, Loader=yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError):
        node = None
    if isinstance(node, yaml.MappingNode):
        if len(node.value) > _MAX_ENTRIES:
            raise NotSettingsError(ConfigProblem(1, f"it has more than {_MAX_ENTRIES} keys"))
        return list(node.value)
    if problems := parse(text, _DEFAULTS).problems:
        raise NotSettingsError(problems[0])
    return []


def _entry(key: yaml.Node, value: yaml.Node) -> SettingEntry:
    if isinstance(key, yaml.ScalarNode) and isinstance(value, yaml.ScalarNode):
        normalized = _normalized(key.value, value.value)
        if normalized != value.value or not normalized:
            value = yaml.ScalarNode(f"tag:yaml.org,2002:{'str' if normalized else 'null'}", normalized)
    return SettingEntry(
        yaml.serialize(yaml.MappingNode("tag:yaml.org,2002:map", [(key, value)])), key.start_mark.line + 1
    )


def _normalized(key: str, written: str) -> str:
    """Empty for a value that says nothing, and so leaves the key as it was."""
    default = getattr(_DEFAULTS, key, None)
    if isinstance(default, bool):
        return str(SWITCH_WORDS.get(written.strip().lower(), written))
    if RouterSettings.__annotations__.get(key) is not float and isinstance(default, int):
        return whole[1] if (whole := _DECIMAL.fullmatch(written)) else written
    return PLATFORM_SEPARATOR.sub(",", written) if key == "enabled_platforms" else written.strip()


def _last_line(node: yaml.Node) -> int:
    """A block's own end mark lies past the comments that follow it."""
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        return _last_line(node.value[-1])
    return int(node.end_mark.line) - (node.end_mark.column == 0)


def _rewritten(text: str, key: str, value: object) -> str:
    from ruamel.yaml import YAML
    from ruamel.yaml.comments import CommentedSeq
    from ruamel.yaml.error import YAMLError

    editor = YAML()
    editor.preserve_quotes, editor.width = True, 4_096
    editor.indent(sequence=4, offset=2)
    try:
        document = editor.load(text) or {}
    except (YAMLError, ValueError):
        return text
    if not isinstance(document, dict):
        return text
    if isinstance(value, list):
        value, old = CommentedSeq(value), document.get(key)
        if not isinstance(old, CommentedSeq) or old.fa.flow_style():
            value.fa.set_flow_style()
    document[key] = value
    editor.dump(document, output := io.StringIO())
    # A comment on a list's item goes with the item.
    dropped = [f"{comment}\n" for comment in _COMMENT.findall(text) if comment not in output.getvalue()]
    return "".join([*dropped, output.getvalue()])


def _meaning(text: str) -> dict[object, object]:
    try:
        return dict(yaml.safe_load(text) or {})
    except (yaml.YAMLError, ValueError):
        return {}
