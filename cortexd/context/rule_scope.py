"""When a Cursor or Claude rule applies, and what it costs to find out.

A rule's front matter only looks like YAML (`globs: *.tsx` is not valid there), so it is read line by line. Costs are in
the scanner's units, of about a microsecond.
"""

import re
from collections.abc import Callable, Sequence
from itertools import filterfalse
from math import comb, prod

from msgspec import Struct

from cortexd.text.front_matter import split_front_matter

MAX_WILDCARDS = 6
_MAX_FRONT_MATTER_CHARS = 20_000
# A value runs on over the indented lines and list items below its key.
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n[ \t-].*)*)", re.MULTILINE)
_COMMENT = re.compile(r"[ \t]#.*")
_LIST_MARKER = re.compile(r"^[ \t]*-[ \t]", re.MULTILINE)
_GLOB = re.compile(r"""(?:\{[^{}]*\}|[^\s,"'])+""")
_WILDCARD = re.compile(r"\*+")
_NOT_LITERAL = re.compile(r"[{\[\\].*[}\]]|[{\[\\].*|[*?/]")
_BRACES = re.compile(r"\{([^{}]*)\}")
_NUMBER_RANGE = re.compile(r"(-?\d+)\.\.(-?\d+)(?:\.\.-?\d+)?")
_LONGEST_LETTER_RANGE = 58
_COMPILE_UNITS, _COMPILE_UNITS_PER_CHARACTER, _MATCH_UNITS, _STEPS_PER_UNIT = 200, 15, 10, 20


class RuleFormat(Struct, frozen=True):
    folder: str
    suffix: str
    globs_key: str
    always_key: str | None
    """If None, every rule without globs always applies."""


CURSOR_RULES = RuleFormat(".cursor", ".mdc", "globs", "alwaysapply")
CLAUDE_RULES = RuleFormat(".claude", ".md", "paths", None)


class RuleScope(Struct, frozen=True):
    always: bool
    globs: tuple[str, ...] = ()
    costly_globs: tuple[str, ...] = ()
    """Globs with too many wildcards. They match nothing."""
    description: str = ""

    def covers(self, paths: Sequence[str], afford: Callable[[int], bool]) -> bool | None:
        """Whether the globs match one of these relative paths. None if `afford` refuses the cost of finding out."""
        joined = "\n".join(paths)
        if not afford(len(self.globs) * (3 + len(joined) // 1_000)):
            return None
        # Compiling is most of the cost, and most globs have literal text that rules them out.
        possible = [one for one in self.globs if one.startswith("!") or _has_literals_of(one, joined)]
        if not afford(sum(_match_cost(one, paths) for one in possible)):
            return None
        try:
            return bool(possible and _matching(paths, possible))
        except Exception:  # noqa: BLE001 - the library does not export its error for braces that expand too far.
            return None


def front_matter_of(text: str) -> str | None:
    return split_front_matter(text[:_MAX_FRONT_MATTER_CHARS])[0]


def scope_of(text: str, rules: RuleFormat) -> RuleScope:
    """A file with no front matter always applies, as it does in Hermes."""
    front_matter = front_matter_of(text)
    if front_matter is None:
        return RuleScope(always=True)
    fields = {key.lower(): _COMMENT.sub("", value).strip() for key, value in _FIELD.findall(front_matter)}
    listed = fields.get(rules.globs_key, "")
    listed = listed[1:-1] if listed.startswith("[") and listed.endswith("]") else _LIST_MARKER.sub("", listed)
    globs = [found.removeprefix("./").lstrip("/") for found in _GLOB.findall(listed) if found != "null"]
    always = fields.get(rules.always_key, "").strip("\"'").lower() if rules.always_key else None
    return RuleScope(
        always=not globs if always is None else always in ("true", "yes", "on"),
        globs=tuple(f"{one}**" if one.endswith("/") else one for one in globs if _has_few_wildcards(one)),
        costly_globs=tuple(filterfalse(_has_few_wildcards, globs)),
        description=" ".join(fields.get("description", "").lstrip("|>-").split()).strip("\"'"),
    )


def _has_few_wildcards(pattern: str) -> bool:
    return len(_WILDCARD.findall(pattern)) <= MAX_WILDCARDS


def _matching(paths: Sequence[str], globs: list[str]) -> list[str]:
    from wcmatch import glob  # Slow to import, and most commands match nothing.

    return glob.globfilter(paths, globs, flags=glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.MATCHBASE | glob.NEGATE)


def _has_literals_of(pattern: str, text: str) -> bool:
    return all(literal in text for literal in _NOT_LITERAL.split(pattern))


def _match_cost(pattern: str, paths: Sequence[str]) -> int:
    """Each expansion of the braces is compiled, and then tried against each path."""
    expansions = prod(map(_alternatives, _BRACES.findall(pattern)))
    steps = sum(_backtracking_steps(pattern, path) for path in paths)
    compiling = _COMPILE_UNITS + _COMPILE_UNITS_PER_CHARACTER * len(pattern)
    return expansions * (compiling + _MATCH_UNITS * len(paths) + steps // _STEPS_PER_UNIT)


def _alternatives(braced: str) -> int:
    if numbers := _NUMBER_RANGE.fullmatch(braced):
        return abs(int(numbers[1][:20]) - int(numbers[2][:20])) + 1 if len(braced) <= 20 else 10**20
    return braced.count(",") + 1 if "," in braced or ".." not in braced else _LONGEST_LETTER_RANGE


def _backtracking_steps(pattern: str, path: str) -> int:
    """At worst, each `**` is tried at every folder, and the wildcards of one name at every character of it."""
    parts, names = pattern.split("/"), path.split("/")
    globstars = pattern.count("**") + 1  # A pattern with no slash matches at any depth.
    wildcards, longest = max(len(_WILDCARD.findall(part)) for part in parts), max(map(len, names))
    return comb(len(names) + globstars, globstars) * comb(longest + wildcards, wildcards)
