"""The values that a configuration file gives a key: JSON, YAML, TOML, INI, dotenv and shell."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from pathlib import PurePath

from cortexd.text.secrets import mask

Setting = tuple[tuple[str, ...], str]

_MAX_SETTINGS = 20_000
_COMMENT_MARKS = ("#", ";", "//", "--", '" ')
_SECTION = re.compile(r"\[+([^\]]+)\]+")
_DECLARATION = re.compile(
    r"(?:export|setenv|set(?:w|-option)?|declare|typeset|readonly|let|const|local|alias)(?: +-\w+)* +"
)
_ASSIGNMENT = re.compile(r"""["']?([\w.@/-]+)["']?(?:\s*[?:]?=\s*|\s*:\s*|\s+)(.*)""")
_QUOTED = re.compile(r""""([^"]*)"|'([^']*)'""")
_QUANTITY = re.compile(r"(-?\d{1,20}(?:\.\d{1,20})?) ?([a-z%]*)")
_SECRET_KEY = re.compile(r"pass|pwd|secret|token(?!s)|key|auth(?!or)|cred|pin\b|cookie|salt|dsn|webhook", re.IGNORECASE)
_LONG_RUN = re.compile(r"[A-Za-z\d]{16}")
_UNIT_RATIOS = (60, 1_000, 1_024, 3_600, 60_000, 86_400)
_SWITCHES = dict.fromkeys(("true", "yes", "on", "enabled", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "disabled", "0"), False
)


def values_of(key: str, text: str, filename: str) -> list[str]:
    """Every value of `key`, which may be the end of a dotted path. Case, `-` and `_` do not count."""
    wanted = _folded(key)
    found = [
        (path, value)
        for path, value in all_settings(text, filename)
        if f".{_folded('.'.join(path))}".endswith(f".{wanted}")
    ]
    last_wins = ".env" in filename
    return [value for _, value in (found[-1:] if last_wins else found)]


def mentions_key(key: str, text: str) -> bool:
    """Whether the key's last part is anywhere outside a comment, in a form that `values_of` may not read."""
    last = _folded(key).rpartition(".")[2]
    return any(last in _folded(line) for line in _code_lines(text))


def may_be_secret(key: str, value: str) -> bool:
    """Wider than `mask`, since a value that is needlessly withheld costs little."""
    assignment = f"{key}={value}"
    return bool(_SECRET_KEY.search(key) or _LONG_RUN.search(value)) or mask(assignment) != assignment


def same_value(claimed: str, actual: str) -> bool | None:
    """None when it cannot be told: the file computes its value, uses other units, or holds more than was claimed."""
    claimed, actual = _plain(claimed), _plain(actual)
    if claimed == actual or (claimed in _SWITCHES and _SWITCHES[claimed] == _SWITCHES.get(actual)):
        return True
    first, second = _QUANTITY.fullmatch(claimed), _QUANTITY.fullmatch(actual)
    if first and second:
        same_unit = first[2][:1] == second[2][:1]
        if Decimal(first[1]) == Decimal(second[1]):
            return same_unit or not (first[2] and second[2])
        smaller, larger = sorted((Decimal(first[1]), Decimal(second[1])))
        return False if same_unit and not (smaller and larger / smaller in _UNIT_RATIOS) else None
    is_part = re.search(rf"(?:^|[\s,/:\[\"']){re.escape(claimed)}(?:$|[\s,/:\]\"'])", actual)
    unlike = (claimed in _SWITCHES and not first) and actual not in _SWITCHES
    return None if is_part or unlike or any(mark in actual for mark in ("$", "{{", "(")) else False


def all_settings(text: str, filename: str) -> list[Setting]:
    """As much as can be read, even of a file that does not parse."""
    try:
        return parsed_settings(text, filename)
    except ValueError:
        return list(_assignments(text))


def parsed_settings(text: str, filename: str) -> list[Setting]:
    """Raises `ValueError`, which does not quote the text, for JSON, YAML or TOML that does not parse."""
    suffix = PurePath(filename).suffix.lower()
    if suffix not in (".toml", ".yaml", ".yml") and not text.lstrip().startswith("{"):
        return list(islice(_assignments(text), _MAX_SETTINGS))
    import yaml  # The parsers are slow to import, and most commands need neither.

    try:
        return list(islice(_flattened(_parsed(text, suffix), ()), _MAX_SETTINGS))
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        line = re.search(r"\bline \d+", str(getattr(error, "problem_mark", None) or error))
        raise ValueError(f"it does not parse at {line[0]}" if line else "it does not parse") from None


def _parsed(text: str, suffix: str) -> object:
    import tomllib

    import yaml

    if suffix == ".toml":
        return tomllib.loads(text)
    if suffix in (".yaml", ".yml"):
        # The base loader keeps `3.10` and `off` as they were written, and builds nothing but strings.
        return list(yaml.load_all(text, yaml.BaseLoader))
    return json.loads(text, parse_float=str)


def _flattened(node: object, path: tuple[str, ...]) -> Iterator[Setting]:
    if isinstance(node, dict | list):
        yield (), ""  # Containers count toward the bound, which aliases of empty ones would otherwise escape.
    if isinstance(node, dict):
        for key, child in node.items():
            yield from _flattened(child, (*path, str(key)))
    elif isinstance(node, list):
        for child in node:
            yield from _flattened(child, path)
    else:
        yield path, node if isinstance(node, str) else json.dumps(node, default=str)


def _assignments(text: str) -> Iterator[Setting]:
    section: tuple[str, ...] = ()
    for line in _code_lines(text):
        if header := _SECTION.match(line):
            section = tuple(header[1].replace('"', "").split())
        elif found := _ASSIGNMENT.match(line, declared.end() if (declared := _DECLARATION.match(line)) else 0):
            quoted = _QUOTED.match(found[2])
            bare = re.split(r"\s(?:#|;|//)", found[2])[0].strip().rstrip(",;")
            yield (*section, found[1]), quoted[0][1:-1] if quoted else bare


def _code_lines(text: str) -> Iterator[str]:
    return (line for line in map(str.strip, text.split("\n")) if line and not line.startswith(_COMMENT_MARKS))


def _folded(key: str) -> str:
    return key.casefold().replace("-", "").replace("_", "").replace(" ", "")


def _plain(value: str) -> str:
    value = value.strip().strip("\"'`").replace("${HOME}", "~").replace("$HOME", "~").casefold()
    return value.rstrip("/") or value
