"""Claims about a known program: that it is installed, that it is not, or its version."""

import re
from collections.abc import Iterator
from itertools import islice

from cortexd.memory.claims import Mention, ProgramClaim, Span, VersionClaim
from cortexd.memory.extraction.note import A_COLON, A_PATH, MAX_CANDIDATES, Note, Wording, Words
from cortexd.memory.extraction.vetoes import HERE
from cortexd.probes.known_programs import ORDINARY_WORDS, known_program
from cortexd.text.word_lists import NEGATIONS, WordList

NAME = re.compile(r"(?<![A-Za-z0-9_.@-])[A-Za-z](?:[A-Za-z0-9_]|\+(?![A-Za-z])|[.-](?=[A-Za-z0-9])){0,40}")

_INSTALLED = WordList("""
    installed, preinstalled, reinstalled, available, present, on/in the/my? path, set up, installiert, vorhanden
    instalad*, installé*, installat*, geïnstalleerd, zainstalowany, установлен*, 安装, 已装, インストール, 설치
""")
_MISSING = WordList("missing, absent, unavailable, 未安装")
_HAS = WordList(f"machine/box/system/host/laptop/mac has, have/tools/clis/toolchain/binaries here? {A_COLON}")
_DENIAL = WordList("no, no longer have, neither, kein, don't/doesn't/not have")
_PREPOSITION = WordList("for, of, with, in, to, from, by, via, using, through, under")
_IS_AT = WordList(f"is/lives at/in {A_PATH}")
_A_COMMAND = WordList("path, cli, command, binary")
_MACHINE_WIDE = WordList(f"""
    the machine, system, systems, global*, default, version, ubuntu, debian, macos, fedora, upgraded, updated
    downgraded, env/environment/toolchain/tools/versions/runtimes/os/machine/box/setup {A_COLON}
    sistema, système, систем*, 系统, 环境, 環境
    via/from/through/with nvm/fnm/pyenv/asdf/mise/apt/brew/homebrew/rustup/sdkman/volta/rbenv
""")
_JOINING = """
    is are was has have been got both all also already now still currently and or nor not no longer isnt arent yet cli
    binary command itself here locally globally on at in the a version ver v to from pinned toolchain runtime system
    installed upgraded updated downgraded bumped reports says gives prints shows returns openjdk jdk temurin client
    set up this machine box path user uses using running lts ist sind es esta estan est sont e y et und nicht nao pas
    n не 版本 版本是 是 は が 和 已 xcolon xarrow
"""
_JOINING_WORDS = frozenset(_JOINING.split())
"""They may stand between a program's name and what is said of it."""

_NUMBER = r"\d{1,4}(?:\.(?:\d{1,4}|[x*])){0,3}"
_VERSION = re.compile(
    rf"(?<![\d.A-Za-z-])(?P<relation>>=|<=|[≥≤><^~])? ?(?P<v>v|go)?"
    rf"(?P<number>{_NUMBER}(?:[-–]{_NUMBER}(?![\d-]))?)[a-z]?"
    r"(?P<more>\+| (?:or|and) (?:newer|later|higher|above|up))?(?![A-Za-z\d%]|[.:/-]\d)"
)
_DASH = re.compile(r"[—–]| - ")
_OLD_VERSION = re.compile(r"\bfrom v?$")
_MOST_WORDS_BETWEEN = 8


def find(note: Note) -> Iterator[Mention]:
    names = (found for found in NAME.finditer(note.prose) if known_program(found[0]) or note.is_quoted(found.span()))
    for found in islice(names, MAX_CANDIDATES):
        name, words, program = found[0], note.around(found.span()), known_program(found[0])
        installed = _is_installed(words)
        version = _version(note, found, words, bool(installed)) if program and installed is not False else None
        if version:
            yield version
        if (not version or version.incidental) and installed is not None and (program or words.clause_has(_A_COMMAND)):
            is_word = name.lower() in ORDINARY_WORDS and not note.is_quoted(found.span())
            if not (is_word and words.near_lead.strip() and not words.lead.has(_INSTALLED)):
                yield Mention(ProgramClaim(name, installed), found.span(), plain=True)


def version_after(note: Note, span: Span) -> tuple[str, Span] | None:
    """The version that stands right after a name, as in "Next.js 14" and "react@18.2"."""
    found = _VERSION.search(note.prose, span[1], span[1] + 24)
    is_next = found and not note.prose[span[1] : found.start()].strip(" @(=")
    return (found["number"], found.span("number")) if found and is_next else None


def _is_installed(words: Wording) -> bool | None:
    """What is said of a name, or of the list that it is in. None when the words say neither."""
    said, after = _split_off_list(words.tail.split())
    listed, before = _split_off_list(Words.of(_DASH.split(words.raw_lead)[-1]).split()[::-1])
    predicate = Words(f" {' '.join([*said, *after[:2]])} ")
    label = Words(f" {' '.join([*listed, *before[:3]][::-1])} ") if words.lead.strip() else words.heading
    if re.search(r"(?i)installed,", words.raw_lead):  # What was said before the comma is said of another.
        return None
    is_denied = label.has(_DENIAL)
    if not words.near_lead.ends(_PREPOSITION):
        opening = Words(f" {' '.join([*said, *after[:1]])} ")
        if opening.has(_MISSING):
            return False
        if opening.has(_INSTALLED) or (opening.has(HERE) and predicate.has(NEGATIONS)) or words.tail.starts(_IS_AT):
            stated = Words(predicate[: max(predicate.last(_INSTALLED), predicate.last(HERE))])
            return not (is_denied or stated.has(NEGATIONS))
    if label.has(_MISSING) or (is_denied and (words.clause_has(HERE + _MACHINE_WIDE) or label.has(_INSTALLED))):
        return False
    is_labelled = label.has(_INSTALLED) and (A_COLON in label or label.ends(_INSTALLED))
    return not label.has(NEGATIONS) if is_labelled or label.has(_HAS) else None


def _split_off_list(words: list[str]) -> tuple[list[str], list[str]]:
    """The joining words up to the first that is neither one of those, a program nor a number; and the rest."""
    end = next((at for at, word in enumerate(words) if not (_is_item(word) or word in _JOINING_WORDS)), len(words))
    return [word for word in words[:end] if not _is_item(word)], words[end:]


def _is_item(word: str) -> bool:
    return bool(known_program(word) or re.fullmatch(r"v?\d+[a-z]?|x|js", word))


def _version(note: Note, name: re.Match[str], words: Wording, is_installed: bool) -> Mention | None:
    """The next version in the clause. If other words stand between, only the machine can show that it is this one's."""
    following = _VERSION.finditer(note.prose, name.end(), note.clause_at(name.start()).end)
    found = next(
        (one for one in following if not _OLD_VERSION.search(note.prose, name.end(), one.start("number"))), None
    )
    if not found:
        return None
    gap = note.prose[name.end() : found.start()]
    between = [word for word in Words.of(gap).split() if not word[-1].isdigit() or known_program(word)]
    is_next = _JOINING_WORDS.issuperset(between) and not re.search(r",|\b(?:and|or)\b", gap)
    span = found.start("relation" if found["relation"] else "number"), found.end()
    is_marked = "." in found["number"] or bool(found["v"]) or "version" in between
    if not is_marked:  # A whole number may be a count ("make 3 copies") or a port.
        next_word = note.around(span).near_tail.split()[:1]
        is_count = not _JOINING_WORDS.union(("via", "with", "for", "by")).issuperset(next_word) or gap.strip() == ":"
        is_word = name[0].lower() in ORDINARY_WORDS and not is_installed
        if is_count or is_word or not is_next or int(re.split(r"\D", found["number"])[0]) > 99:
            return None
    if not is_next and len(between) > _MOST_WORDS_BETWEEN:
        return None
    wanted = f"{found['relation'] or ''}{found['number'].replace('–', '-')}{'+' if found['more'] else ''}"
    is_bare = not (_split_off_list(words.near_lead.split())[1] or _split_off_list(words.near_tail.split())[1])
    is_plain = is_installed or words.clause_has(HERE + _MACHINE_WIDE + _INSTALLED) or (is_bare and wanted[0].isdigit())
    # "Postgres 16" may be in a container, unlike `psql` or a server that is said to be installed.
    program = known_program(name[0])
    may_be_contained = program and program.server and name[0].lower() in program.names and not is_installed
    return Mention(VersionClaim(name[0], wanted), span, is_next and is_plain and not may_be_contained, not is_next)
