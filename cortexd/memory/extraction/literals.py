"""The paths and addresses in a note, which are not read as words: `~/old/plans` is no history and no plan."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cortexd.text.folding import UNSPACED

# The kinds of literal. In a note's prose, one of these stands for each character of a literal.
PATH, LOCAL_ADDRESS, ADDRESS = "\ue000", "\ue001", "\ue002"
LITERAL = f"[{PATH}{LOCAL_ADDRESS}{ADDRESS}]"

SYSTEM_FOLDERS = (
    "etc|usr|opt|var|srv|home|root|tmp|mnt|media|run|bin|sbin|lib|data|nix|snap|private|net|work|workspace"
    "|Users|Volumes|Applications|Library"
)
"""Anything else that starts with a slash is more often a route or a chat command."""

_UNBROKEN = r"[^\s`\"“”«»,;|()\[\]。，、；：！？（）「」→]"
_NOT_IN_A_WORD = r"(?<![A-Za-z0-9./$}\\-])(?<![^~]~)(?<!\w[_>])(?<![^*\s]\*)"

_ROOT = r"(?:~/|\$HOME/|\$\{HOME\}/|/(?=[\w.]))"
_QUOTED_PATH = rf"(?<=[`\"“'「])(?<!\w['\"]){_ROOT}[^`\"”'」\n]{{0,300}}(?=[`\"”'」])"
# Unspaced scripts put a slash between words too, and a path may follow a word there with no space.
_OR_SLASH = rf"(?<=[{UNSPACED}])/(?!(?:{SYSTEM_FOLDERS})/)"
_BARE_PATH = rf"(?!{_OR_SLASH}){_ROOT}(?:\\ |{_UNBROKEN})*"

_SCHEME = r"[a-z+]{2,20}://"
_LOOPBACK = r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])"
_LOCAL = rf"(?:{_SCHEME})?(?:[^\s/@]{{1,80}}@)?{_LOOPBACK}(?::\d+|(?!(?a:[\w.])))(?:/{_UNBROKEN}*)?"
_URL = rf"{_SCHEME}{_UNBROKEN}+"
_LOGIN = rf"(?a:[\w.-]){{1,64}}@(?:[a-z]|\d+\.\d+\.\d+\.){_UNBROKEN}*"
_PATH_ON_A_HOST = rf"[a-z][a-z\d.-]{{0,64}}:[~/]{_UNBROKEN}*"
_IP = r"\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?"
_TOP_LEVEL = "(?:com|org|net|io|dev|local|lan|internal|home|cloud|de|co|ai)"
_DOMAIN = rf"(?:[a-z\d-]{{1,63}}\.){{1,6}}{_TOP_LEVEL}(?a:(?![\w.-]\w)\b)(?:[:/]{_UNBROKEN}+)?"
_REMOTE = "|".join((_URL, _LOGIN, _PATH_ON_A_HOST, _IP, _DOMAIN))

_ANY = re.compile(
    rf"(?P<quoted>{_QUOTED_PATH})|{_NOT_IN_A_WORD}(?:(?P<local>{_LOCAL})|(?P<remote>{_REMOTE})|{_BARE_PATH})",
    re.IGNORECASE,
)
_LABEL_AND_NO_HOST = re.compile(r"(?:path|dir|file|repo|config|notes|logs?|cwd|vault|project):", re.IGNORECASE)
# `~/My Docs/x` and `~/Library/Application Support`: the words after the space lead on to a slash or a file's suffix.
_SPACED_REST = re.compile(rf"(?: [A-Z\d][\w&-]{{0,40}}){{1,3}}(?:/{_UNBROKEN}*|\.[a-z]{{2,4}}\b)| Support\b")
_BEFORE_ARGUMENTS = re.compile(r"(?:\.(?:sh|py|js|rb|pl)|/bin/[\w.-]+)(?= )|(?= [-<|>&$~/])")
_CJK_PARTICLE = re.compile(
    rf"[:=+](?=[{UNSPACED}])|(?<=[A-Za-z0-9])[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]|[にでをはがの](?=[あ置保入使]|$)"
)
_PLACE_IN_FILE = re.compile(r"(?::\d+(?:[:-]\d+)?|#[\w-]+|::\w+|'s)$")
_EMPHASIS = re.compile(r"[*_]{1,2}$")


@dataclass(frozen=True, slots=True)
class Literal:
    kind: str
    start: int
    end: int
    text: str
    quoted: bool = False


def literals(text: str) -> Iterator[Literal]:
    position = 0
    while found := _ANY.search(text, position):
        start, position = found.span()
        kind = LOCAL_ADDRESS if found["local"] else ADDRESS if found["remote"] else PATH
        if kind == ADDRESS and (label := _LABEL_AND_NO_HOST.match(found[0])):
            start, kind = start + label.end(), PATH
        if found["quoted"]:
            position = start + command.end() if (command := _BEFORE_ARGUMENTS.search(found[0])) else position
        elif kind == PATH:
            position = _end_of_bare_path(text, start, position)
        written = _without_punctuation(kind, text[start:position], text[max(start - 2, 0) : start])
        yield Literal(kind, start, start + len(written), written, bool(found["quoted"]))


def _end_of_bare_path(text: str, start: int, end: int) -> int:
    while text[end - 1] not in ".:/" and (rest := _SPACED_REST.match(text, end)):
        end = rest.end()
    return particle.start() if (particle := _CJK_PARTICLE.search(text, start, end)) else end


def _without_punctuation(kind: str, written: str, opening: str) -> str:
    if written.endswith("..."):  # It marks a placeholder.
        return written
    if emphasis := _EMPHASIS.search(opening):
        written = written.rstrip(".:!?").removesuffix(emphasis[0])
    return _PLACE_IN_FILE.sub("", written.rstrip(".:!?'~")) if kind == PATH else written.rstrip(".:!?'*>")
