"""Claims that a path exists, or does not."""

import re
from collections.abc import Iterator

from cortexd.memory.claims import Mention, PathClaim
from cortexd.memory.extraction.cues import pattern
from cortexd.memory.extraction.note import Literal, Note
from cortexd.memory.extraction.topics import topic

# Anything else that starts with a slash is more often a route or a chat command.
_SYSTEM_FOLDER = re.compile(
    r"/(?:etc|usr|opt|var|srv|home|root|tmp|mnt|media|run|bin|sbin|lib|data|nix|snap|private|net|work|workspace"
    r"|Users|Volumes|Applications|Library)/."
)
_PLACEHOLDER = pattern(
    r"[<>{}*?$%…]|\.\.\.|/path/to\b|\byyyy|(?<![a-z])(?:x{3,}|n{3,})(?![a-z])"
    r"|/(?:foo|bar|baz|username|your[\w-]*)(?:[/.]|$)"
    r"|/(?:project|repo|app|user|file|skill)[-_]name\b|/some[-_/]"
)
_SHOUTED_PLACEHOLDER = re.compile(r"/(?:[A-Z]+_)?(?:NAME|USER|PROJECT|DATE|ID|SLUG|X)(?:[/.]|$)")
_TRANSIENT = re.compile(
    r"^/(?:var/)?run/|^/tmp/[^/]+/?$|/(?:tmp|\.?cache|dist|build|target|node_modules)/?$|/\.cache/"
    r"|\.(?:lock|pid|sock|tmp|swp)$"
)
_DENIED_BEFORE = pattern(r"(?:^|[,:] |\b(?:is|'s|are|has|have) )no(?: longer an?)?$|n't have(?: an?)?$")
_DENIED_AFTER = pattern(
    r"^(?:(?:folder|directory|dir|file) )?(?:(?:does|do) ?n[o']t exist|no longer exists?"
    r"|(?:is|are) (?:missing|absent|gone)"
    r"|existiert nicht|(?:ya )?no existe|n'existe (?:pas|plus)|не существует|不存在)"
)
_MAY_CONTINUE = re.compile(r" (?:[A-Z\d(][\w-]*|[\w-]+(?: [\w-]+)?(?:/|\.[a-z]{2,4}\b))|\[")


def find(note: Note) -> Iterator[Mention]:
    for literal in note.paths():
        if (path := claimed_path(literal)) is None:
            continue
        denied = _DENIED_BEFORE.search(note.lead(literal.start)) or _DENIED_AFTER.match(note.tail(literal.end))
        following = None if literal.quoted else _MAY_CONTINUE.match(note.text, literal.end)
        cut_short = following and following[0][1:2] != "(" and not is_file_name(path) and not path.endswith("/")
        yield Mention(
            PathClaim(path, exists=not denied),
            (literal.start, literal.end),
            firm=not (cut_short or _TRANSIENT.search(path)),
            excuse="it is a pattern or a placeholder" if is_placeholder(path) else None,
            topic=topic(note, literal.start),
        )


def claimed_path(literal: Literal) -> str | None:
    path = re.sub(r"^\$\{?HOME\}?/", "~/", literal.text).replace("\\ ", " ")
    return path if (path.startswith("~/") and len(path) > 2) or _SYSTEM_FOLDER.match(path) else None


def is_placeholder(path: str) -> bool:
    return bool(_PLACEHOLDER.search(path) or _SHOUTED_PLACEHOLDER.search(path))


def is_file_name(path: str) -> bool:
    name = path.rpartition("/")[2]
    return "." in name or name.lower().endswith(("config", "rc", "file", "conf", "environment", "settings"))
