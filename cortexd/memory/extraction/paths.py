"""Claims that a path exists, or does not."""

import re
from collections.abc import Iterator

from cortexd.memory.claims import Excuse, Mention, PathClaim
from cortexd.memory.extraction.cues import any_of, pattern
from cortexd.memory.extraction.literals import Literal
from cortexd.memory.extraction.note import Note
from cortexd.memory.extraction.topics import topic_at

# Anything else that starts with a slash is more often a route or a chat command.
_SYSTEM_FOLDER = re.compile(
    r"/(?:etc|usr|opt|var|srv|home|root|tmp|mnt|media|run|bin|sbin|lib|data|nix|snap|private|net|work|workspace"
    r"|Users|Volumes|Applications|Library)/."
)
_PLACEHOLDER = pattern(
    r"[<>{}*?$%…]|\.\.\.",
    r"\byyyy|(?<![a-z])(?:x{3,}|n{3,})(?![a-z])",
    r"/(?:foo|bar|baz|username|your[\w-]*)(?:[/.]|$)",
    r"/(?:project|repo|app|user|file|skill)[-_]name\b",
    r"/path/to\b|/some[-_/]",
)
_SHOUTED_PLACEHOLDER = re.compile(r"[/._-](?:[A-Z_]*NAME|(?:[A-Z]+_)?(?:USER|PROJECT|DATE|ID|SLUG|DIR|N|X))(?:[/.]|$)")
_RUNTIME_OR_MOUNTED = r"^/(?:var/)?run/|^~/(?:mnt|mounts?)/|^/tmp/[^/]+/?$"
_BUILT_OR_CACHED = r"/(?:tmp|\.?cache|dist|build|target|node_modules)/?$|/\.cache/"
_TRANSIENT = re.compile(rf"{_RUNTIME_OR_MOUNTED}|{_BUILT_OR_CACHED}|\.(?:lock|pid|sock|tmp|swp)$")
_DENIED_BEFORE = pattern(
    r"(?:^|[,:] |\b(?:is|'s|are|has|have) )no(?: longer an?)?$", r"n't have(?: an?)?$", "^missing ?:$"
)
_DOES_NOT_EXIST = any_of(
    """(?:does|do) ?n[o']t exist, no longer exists?, (?:is|are) (?:missing|absent|gone), existiert nicht,
    (?:ya )?no existen?, n'existe (?:pas|plus), не существует, 不存在"""
)
_DENIED_AFTER = pattern(rf"(?:(?:folder|directory|dir|file) )?{_DOES_NOT_EXIST}")
_WORDS_ONWARD = re.compile(r"[^\s,;`\"]+(?: [^\s,;`\"]+){0,5}")
_PLAINLY_ENDED = re.compile(r"\w\.\w{1,4}$|/$")


def find(note: Note) -> Iterator[Mention]:
    for literal in note.paths():
        if (path := claimed_path(literal.text)) is None:
            continue
        denied = _DENIED_BEFORE.search(note.lead(literal.start)) or _DENIED_AFTER.match(note.tail(literal.end))
        readings = () if denied else tuple(other for other in _readings(note, literal) if other != path)
        is_pattern = is_placeholder(path) or note.text.startswith("[", literal.end)
        yield Mention(
            PathClaim(path, not denied, readings),
            (literal.start, literal.end),
            firm=not _TRANSIENT.search(path),
            excuse=Excuse.PLACEHOLDER if is_pattern else None,
            topic=topic_at(note, literal.start),
        )


def _readings(note: Note, literal: Literal) -> list[str]:
    """The path as it would be if it ended at each of the next few spaces. A file's suffix ends it for certain."""
    onward = _WORDS_ONWARD.match(literal.text if literal.quoted else note.text[literal.start :])
    if not onward or (" " not in literal.text and _PLAINLY_ENDED.search(literal.text)):
        return []
    words = onward[0].split(" ")
    written = (" ".join(words[:count]).rstrip(".:!?") for count in range(1, len(words) + 1))
    return [path for text in written if (path := claimed_path(text))]


def claimed_path(written: str) -> str | None:
    path = re.sub(r"^\$\{?HOME\}?/", "~/", written).replace("\\ ", " ")
    return path if (path.startswith("~/") and len(path) > 2) or _SYSTEM_FOLDER.match(path) else None


def is_placeholder(path: str) -> bool:
    return bool(_PLACEHOLDER.search(path) or _SHOUTED_PLACEHOLDER.search(path))


def is_file_name(path: str) -> bool:
    name = path.rpartition("/")[2]
    return "." in name or name.lower().endswith(("config", "rc", "file", "conf", "environment", "settings"))
