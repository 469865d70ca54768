"""Claims that a path exists, or does not."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import unquote

from cortexd.memory.claims import Mention, PathClaim, SkipReason
from cortexd.memory.extraction.literals import LITERAL, SYSTEM_FOLDERS, Literal
from cortexd.memory.extraction.note import A_COLON, MAX_CANDIDATES, Note
from cortexd.text.folding import UNSPACED, is_unspaced
from cortexd.text.word_lists import WordList

_SYSTEM_FOLDER = re.compile(rf"/(?:{SYSTEM_FOLDERS})/.")
_PLACEHOLDER = re.compile(
    r"[<>{}*?$%…]|\.\.\.|(?i:\byyyy|(?<![a-z])(?:x{3,}|n{3,})(?![a-z]))|_YYYY"
    r"|/(?:foo|bar|baz|username|your[\w-]*)(?:[/.]|$)|/(?:project|repo|app|user|file|skill)[-_]name\b|/path/to\b|/some[-_/]"
    r"|[/._-](?:[A-Z_]*NAME|(?:[A-Z]+_)?(?:USER|PROJECT|DATE|ID|SLUG|DIR|N|X))(?:[/.]|$)"
)
_RUNTIME_OR_MOUNTED = r"^/(?:var/)?run/|^~/(?:mnt|mounts?|te?mp|scratch)/|^/tmp/[^/]+/?$"
_BUILT_OR_CACHED = r"(?:^|/)(?:tmp|\.?cache|dist|build|target|node_modules)/?$|/\.cache/"
_TRANSIENT = re.compile(rf"{_RUNTIME_OR_MOUNTED}|{_BUILT_OR_CACHED}|\.(?:lock|pid|sock|tmp|swp)$")
_DENIED_BEFORE = WordList(f"is/has/have/there's no, no longer a/an?, don't/doesn't have a/an?, missing {A_COLON}")
_DENIED_AFTER = WordList("""
    doesn't/don't exist, does/do not exist, no longer exist*, is/are missing/absent/gone, existiert nicht
    no existe*, ya no existe*, n existe pas/plus, не существует, 不存在
""")
_WORDS_ONWARD = re.compile(r"[^\s,;`\"，。；、（]+(?: [^\s,;`\"，。；、（]+){0,5}")
_MAY_BE_PROSE = re.compile(r"/(?:[里下中内的にのでへをは]|目录|文件夹|[^/]{7})[^/]*$")
_PLAINLY_ENDED = re.compile(r"[A-Za-z\d]\.[A-Za-z\d]{1,4}$|/$")
_MOST_CUTS = 24

_SUFFIXES = (
    "md|txt|rst|json|jsonl|ya?ml|toml|ini|conf|cfg|env|csv|tsv|db|sqlite3?|sql|log|sh|py|[cm]?js|tsx?|jsx|rb|go|rs|lua"
    "|php|java|html|css|vue|pdf|docx?|xlsx?|pptx?|png|jpe?g|svg|ipynb|xml|tf|tfvars"
)
_FILE_NAME = re.compile(rf"(?:[^/]\.(?:{_SUFFIXES})|(?:^|/)\.env(?:\.\w+)?|(?:Make|Docker|just|Caddy)file)$")
_PRODUCT = re.compile(r"[A-Z]\w+\.js|(?:node|next|vue|nuxt|three|d3)\.js")
_LETTER = rf"[^\W{UNSPACED}]"
_SEGMENT = rf"(?:{_LETTER}|[.@+-])++|(?<=/)[{UNSPACED}]++(?=/)"
_RELATIVE = re.compile(rf"(?<![<>{{}}*$%/\\.@+-])(?<!{_LETTER})(?:{_SEGMENT})(?:/(?:{_SEGMENT}))*+/?")
_UNSPACED_RUN = re.compile(rf"[{UNSPACED}]{{1,8}}")
_WORDS_BEFORE = re.compile(rf"(?<!{_LETTER})(?:{_LETTER}+ ){{1,3}}$")
_LINK_AT_START = re.compile(r"^[-*+ ]*\[[^\]\n]*\]\(<?\Z", re.MULTILINE)
_MARKDOWN_LINK = re.compile(r"\]\(<?([^()<>#:\n]{1,300}?)(?:#[^()\s]*)?>?(?: \"[^\"\n]*\")?\)")


def find(note: Note) -> Iterator[Mention]:
    for literal in note.paths():
        path, span = absolute(literal.text), (literal.start, literal.end)
        if len(path.strip("~/")) == 0:
            continue
        words, is_known_root = note.around(span), path.startswith("~/") or bool(_SYSTEM_FOLDER.match(path))
        is_denied = (
            words.near_lead.ends(_DENIED_BEFORE) or words.near_lead == " no " or words.tail.starts(_DENIED_AFTER)
        )
        is_pattern = is_placeholder(path) or note.text.startswith("[", literal.end)
        # In an unspaced script, nothing says where the last name ends and the sentence goes on.
        runs_on = is_unspaced(path[-1]) and not literal.quoted
        if is_known_root or (path.count("/") > 1 and not is_pattern):
            yield Mention(
                PathClaim(path, not is_denied, () if is_denied else _readings(note, literal, path)),
                span,
                plain=is_known_root and not (runs_on and _MAY_BE_PROSE.search(path)),
                incidental=not is_known_root,
                transient=bool(_TRANSIENT.search(path)),
                skip=SkipReason.PLACEHOLDER if is_pattern else None,
            )
        if (is_pattern or runs_on) and is_known_root and (folder := _certain_folder(path)):
            yield Mention(PathClaim(folder), span, incidental=True, transient=bool(_TRANSIENT.search(folder)))


def find_relative(note: Note, folders: Sequence[str]) -> Iterator[Mention]:
    """File names, relative paths and the targets of Markdown links, which may start from any of `folders`."""

    def claim(written: str, longer: Sequence[str] = ()) -> PathClaim:
        names = [name.removeprefix("./") for name in (*longer, written)]
        first, *others = (f"{folder.rstrip('/')}/{name}" for name in names for folder in folders)
        return PathClaim(first, other_readings=tuple(others), relative=written)

    taken = []
    for link in islice(_MARKDOWN_LINK.finditer(note.text), MAX_CANDIDATES):
        if _FILE_NAME.search(link[1]) and not re.search(LITERAL, note.prose[slice(*link.span(1))]):
            taken.append((note.text.rfind("[", 0, link.start()), link.end()))
            skip = SkipReason.PLACEHOLDER if is_placeholder(f"/{link[1]}") else None
            yield Mention(claim(unquote(link[1])), link.span(1), plain=True, skip=skip)
    names = (found for found in _RELATIVE.finditer(note.text) if _may_be_relative(note, found))
    for found in islice(names, MAX_CANDIDATES):
        written = found[0].rstrip(".")
        if not any(start <= found.start() < end for start, end in taken):
            yield Mention(
                claim(written, _longer_names(note, found.start(), written)),
                (found.start(), found.start() + len(written)),
                incidental=not _FILE_NAME.search(written),
                transient=bool(_TRANSIENT.search(written)),
            )


def is_index_line(note: Note, mention: Mention) -> bool:
    """A link that starts its line is there to be followed, whatever its title and summary say."""
    return bool(_LINK_AT_START.search(note.text, 0, mention.span[0]))


def absolute(written: str) -> str:
    return re.sub(r"^\$\{?HOME\}?/", "~/", written).replace("\\ ", " ")


def is_placeholder(path: str) -> bool:
    return bool(_PLACEHOLDER.search(path))


def is_file_name(path: str) -> bool:
    return bool(_FILE_NAME.search(path))


def is_settings_file(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    endings = (
        "json",
        "yaml",
        "yml",
        "toml",
        "ini",
        "conf",
        "cfg",
        "config",
        "rc",
        "env",
        "vars",
        "profile",
        "settings",
    )
    return name.endswith((*endings, "environment", "properties")) or name.startswith(".env")


def _may_be_relative(note: Note, found: re.Match[str]) -> bool:
    written = found[0].rstrip(".")
    is_shaped = bool(_FILE_NAME.search(written) or ("/" in written and re.search("[A-Za-z]", written)))
    is_pattern = is_placeholder(f"/{found[0]}") or note.text.startswith(("<", "{", "*"), found.end())
    return is_shaped and not (is_pattern or _PRODUCT.fullmatch(written) or note.literal_at(found.start()))


def _longer_names(note: Note, start: int, written: str) -> list[str]:
    """Longest first: with the words before a file's name, or the unspaced letters after a folder's."""
    if written.endswith("/") and (onward := _UNSPACED_RUN.match(note.text, start + len(written))):
        return [written + onward[0][:length] for length in range(len(onward[0]), 1, -1)]
    before = _WORDS_BEFORE.search(note.text, max(0, start - 60), start) if "/" not in written else None
    words = before[0].split() if before else []
    return [" ".join([*words[first:], written]) for first in range(len(words))]


def _readings(note: Note, literal: Literal, path: str) -> tuple[str, ...]:
    """The path as it would be if it ended at each of the next few spaces, or sooner in an unspaced script."""
    readings = []
    onward = _WORDS_ONWARD.match(literal.text if literal.quoted else note.text[literal.start :])
    if onward and (" " in literal.text or not _PLAINLY_ENDED.search(literal.text)):
        words = onward[0].split(" ")
        readings = [absolute(" ".join(words[:count]).rstrip(".:!?")) for count in range(1, len(words) + 1)]
    last = path.rfind("/") + 1
    cuts = [path[:end] for end in range(last + 2, len(path)) if is_unspaced(path[end]) and not literal.quoted]
    return tuple(one for one in (*readings, *cuts[:_MOST_CUTS][::-1]) if one != path and one.strip("~/"))


def _certain_folder(path: str) -> str | None:
    """The part before a placeholder, or before the last name."""
    pattern = _PLACEHOLDER.search(path)
    folder = path[: path.rfind("/", 0, pattern.start() + 1 if pattern else len(path))]
    return folder if folder.count("/") > (not folder.startswith("~")) else None
