"""The block between two `---` lines at the top of a Markdown file, read as people and models write it."""

import re
from dataclasses import dataclass, field

from cortexd.text.markup import one_line

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(?P<fields>(?:[\w-]+[ \t]*:.*?\n|#.*?\n)?)---[ \t]*(?:\n|\Z)", re.DOTALL)


_LONGEST = 32_000
_MAX_NESTING = 200
_KEY_LINE = re.compile(r"(\w[\w-]*+)[ \t]*+:(.*)")


def split_front_matter(text: str) -> tuple[str | None, str]:
    """The front matter, or None, and the body. Prose between two horizontal rules is body."""
    match = _FRONT_MATTER.match(text)
    if not match or (match["fields"] and not re.search(r"^[\w-]+[ \t]*:", match["fields"], re.MULTILINE)):
        return None, text
    return match["fields"], text[match.end() :]


@dataclass(frozen=True, slots=True)
class Fields:
    values: dict[str, object] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    problem: str | None = None
    """Why it is not valid YAML. The values are then read line by line."""

    def text(self, key: str) -> str:
        value = self.values.get(key)
        return one_line(value) if isinstance(value, str) else ""

    def items(self, key: str) -> tuple[str, ...]:
        """A list, or one text with commas."""
        value = self.values.get(key)
        if isinstance(value, str):
            value = [value] if value.startswith("[[") else [item.strip(" \"'") for item in value.strip("[]").split(",")]
        return tuple(filter(None, map(_item, value))) if isinstance(value, list) else ()


def read_fields(text: str) -> tuple[Fields | None, str]:
    """The front matter, or None, and the body."""
    block, body = split_front_matter(text)
    if block is None:
        return None, body
    keyed = [(number, found) for number, line in enumerate(block.split("\n"), 2) if (found := _KEY_LINE.match(line))]
    lines = {found[1]: number for number, found in keyed}
    try:
        return Fields(_load(block), lines), body
    except ValueError as error:
        return Fields({found[1]: found[2].strip().strip("\"'") for _, found in keyed}, lines, str(error)), body


def first_line_of(body: str, text: str) -> int:
    """Where the body begins in the whole text, counting from 1."""
    return text.count("\n", 0, len(text) - len(body)) + 1


def with_fields(values: dict[str, object], body: str) -> str:
    import yaml

    return f"---\n{yaml.safe_dump(values, sort_keys=False, allow_unicode=True, width=10_000)}---\n{body}"


def _load(block: str) -> dict[str, object]:
    import yaml  # Slow to import, and not needed to split a text.

    # The C parser recurses without a limit, so deep nesting could crash the process.
    if len(block) > _LONGEST or any(opener * _MAX_NESTING in block.replace(" ", "") for opener in "[{-?"):
        raise ValueError("it is too large or too deeply nested")
    try:
        # This loader leaves `no`, `3.10` and dates as the text that they are.
        loaded = yaml.load(block, getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
    except yaml.MarkedYAMLError as error:
        place = f" on line {error.problem_mark.line + 2}" if error.problem_mark else ""
        raise ValueError(f"{error.problem}{place}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError("it holds a character or a nesting that YAML does not allow") from error
    if not isinstance(loaded, dict):
        raise ValueError("it is not a list of keys and values")
    return loaded


def _item(value: object) -> str:
    """To YAML, an unquoted [[link]] is a list inside a list."""
    for _ in range(2):
        value = value[0] if isinstance(value, list) and value else value
    return value.strip() if isinstance(value, str) else ""
