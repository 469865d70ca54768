"""Claims that a program is installed, or is not, and about its version."""

import re
from collections.abc import Iterator
from itertools import islice

from cortexd.memory.claims import Mention, ProgramClaim, VersionClaim
from cortexd.memory.extraction.cues import HERE, MOVE, any_of, cue, pattern
from cortexd.memory.extraction.note import MAX_CANDIDATES, PATH, Note
from cortexd.memory.programs import ORDINARY_WORDS, known_program

_NAME = re.compile(r"(?<![A-Za-z0-9_./@-])[A-Za-z](?:[A-Za-z0-9_+]|[.-](?=[A-Za-z0-9])){0,40}")
_NUMBER = r"\d{1,4}(?:\.(?:\d{1,4}|[x*])){0,3}"
_LINK = any_of(
    r"""is, are, at, on, now, currently, still, version, ver, installed, here, locally, cli, -?-version, -v, gives,
    reports, prints, shows, returns, says, was, has been, pinned, upgraded, updated, downgraded, bumped, to,
    from v?[\d.]+, on (?:the )?path, on this \w+, system, in, a, toolchain, runtime, interpreter, compiler,
    binary, openjdk, jdk, temurin, ist, es, est, versión, versão, версии, 版本, 是, は"""
)
_VERSION = pattern(
    rf"(?P<link>(?:[ :=(,@]|->|→|{_LINK}){{1,24}}?)(?P<written>(?P<relation>>=|<=|[≥≤><^~]|at least"
    rf"|newer than)? ?(?P<v>v|go)?"
    rf"(?P<number>{_NUMBER}(?:[-–]{_NUMBER}(?![\d-]))?)[a-z]?(?P<more>\+"
    rf"| (?:or|and) (?:newer|later|higher|above|up))?)"
    r"(?![A-Za-z\d%]|[.:/-]\d)"
)
_COUNTED = pattern(
    r"^(?!(?:is|are|and|via|from|on|in|at|with|installed|lts|here|now|for|as|by|only|locally|globally|ist"
    r"|est\w*|available|present)\b)[a-z]"
)

_ITEM = r"[\w.+-]{1,40}(?: (?:>= ?)?v?\d[\w.+]{0,12})?"
_SEPARATOR = r" ?(?:, and|, or|,|/|&|\+|\band\b|\bor\b|\bnor\b|\bund\b|\by\b|\bet\b|、|和) ?"
_ITEMS_BEFORE = pattern(rf"(?:(?<![\w.+-]){_ITEM}{_SEPARATOR}){{1,16}}$")
_ITEMS_AFTER = pattern(
    rf"^(?:{_SEPARATOR}{_ITEM}){{1,16}}? ?(?=(?:are|aren't|all|both|installed|not|sind|están|sont)\b)"
)
_INSTALLED = any_of(
    r"""(?:pre-?|re)?installed, available, present, on (?:the |my )?\$?path, in (?:the )?\$?path, set up,
    installiert, vorhanden, instalad[oa]s?, installée?s?, installat[oi], geïnstalleerd, zainstalowany,
    установлен\w?, 已?经?安装, インストール, 설치"""
)
_AUXILIARY = any_of(
    """cli, binary, command, itself, is, are, was, has, have, been, got, also, both, all, already, now, still,
    [a-z]+ly, ist, sind, est[áa]?n?, estão, sont, è, jest, は, が"""
)
_BE = rf"(?:(?:{_AUXILIARY}|[:—✓✅-]) ?){{0,6}}"
_NOT = r"(?:not|n't|no longer|never|nicht|no|não|n'est pas|non|niet|не|未|没有?)"
_PRESENT_AFTER = pattern(rf"^{_BE}(?:{_INSTALLED}|(?:at|in|lives at|lives in) {PATH})")
_ABSENT_AFTER = pattern(
    rf"^{_BE}(?:{_NOT} ?{_BE}(?:yet )?(?:{_INSTALLED}|found\b|on this \w+)"
    rf"|(?:missing|absent|unavailable)(?=$|[,.]| (?:here|on|from (?:this|path)|so|and)\b)"
    r"|インストールされていません)"
)
_SAID_LATER = pattern(rf"(?:is [\w ]{{1,40}} and(?: is)?|[:,—-] (?:it is|it's|which is)) (?P<denial>not )?{_INSTALLED}")
_ELLIPSIS_AFTER = pattern(r"^(?:is|are) ?(?:not|n't)$")
_LABEL_REST = r"(?: [\w'-]+){0,4} ?[:：—–-]"
_PRESENT_BEFORE = pattern(
    rf"(?:{_INSTALLED}(?:{_LABEL_REST})?|\b(?:have|tools|clis|toolchain|binaries)(?: here)? ?:"
    rf"|\b(?:machine|box|system|host|laptop|mac) has)$"
)
_ABSENT_BEFORE = pattern(
    rf"(?:{_NOT} ?{_INSTALLED}(?:{_LABEL_REST})?|\b(?:missing|unavailable|absent)(?:{_LABEL_REST})"
    r"|\b(?:machine|box|system|host|laptop|mac) (?:has no|lacks|does ?n[o']t have))$"
)
_NO = pattern(r"(?:\bno|\bneither|\bkein|n't have|\bnot have|no longer ha(?:s|ve))$")
_WE_HAVE = pattern(r"^(?:the )?\w+ (?:have|has)$")
_CONTRACTION = re.compile(r"\b(is|are|has)n't")
_AFTER_AN_ITEM = any_of(
    "via, with, from, using, through, on, for, to, in, at, last, today, yesterday, here, so, [a-z]+ly"
)
_ENDS_AN_ITEM = pattern(rf"$|{_SEPARATOR}|{_AFTER_AN_ITEM}|[—–\d-]")
_STARTS_A_PHRASE = pattern(
    r"(?:^|[,:(—–-]|\b(?:has|have|both|only|the|that|and|but|so|no|neither|because|since|also|user|system))$"
)
_QUALIFIER = pattern(r"\b(?:for|of|with|in|to|from|by|via|using|through|under)$")
_AVAILABLE_OTHERWISE = pattern(
    r"available (?!(?:here|locally|globally|via|so|and|at|on (?:this|the|path)"
    r"|in (?:the )?(?:path|shell|terminal))\b)\w"
)
_MORE_OF_A_NAME = pattern(
    r"^(?:extensions?|plugins?|librar\w+|packages?|modules?|bindings?|themes?|hooks?|sdk|deps|dependenc\w+"
    r"|image|desktop|headers|support|config)\b"
)
_NARROWER = cue(
    r"""projects?, repo(?:sitory)?, monorepo, \.?venvs?, virtual ?env\w*, (?:conda|nix|poetry) (?:env\w*|shell),
    env named, node_modules, dependenc\w+, npx, uvx, (?:in|via|through|under|inside) docker,
    as an? (?:alias|function|plugin|module|library|app), flatpak, appimage, bundled, vendored,
    (?:but|though|just) not (?:on|in) (?:the )?path, for root, as root, cron, sudo, aliase?d?, \.nvmrc,
    lockfile, per-project"""
)
_REQUIREMENT = cue(
    r"""requires?, required, requirements?, needs?, supports?, targets?, minimum, compatible, latest, newest,
    current (?:lts|release|stable), is out, released?, bugs?, breaks?, broke\w*, fails?, introduced, added,
    knows?, learn\w*, since, before, after, eol, available (?:upstream|online|for|as|from|in apt)"""
)
_MACHINE_WIDE = cue(
    r"""the machine, system(?:-wide)?, global\w*, default, installed, on (?:the )?path, -?-version, -v,
    (?:env|environment|toolchain|tools|versions|runtimes?|os|machine|setup)(?= ?:), ubuntu, debian, macos,
    fedora, (?:via|from|through|with) (?:nvm|fnm|pyenv|asdf|mise|apt|brew|homebrew|rustup|sdkman|volta|rbenv)"""
)
_SIDE_REMARK = pattern(r", (?:which|while|so|because)\b")
_IN_A_FOLDER = pattern(rf"\b(?:in|for|under|at|to) {PATH}|^\W*{PATH}")
_NEXT_STATEMENT = pattern(rf"^.*{PATH},? and\b")
_CALLED_INSTALLED = pattern(r" (?:cli |binary |command )?is(?: not|n't)? (?:installed|on (?:the )?\$?path)\b")
_NOT_A_NAME = cue(
    "it, this, that, which, nothing, everything, tool, app, package, library, cli, binary, command, version"
)
_THIS_MACHINE = any_of(
    "user, machine, box, host, system, laptop, computer, workstation, mac, environment, also, already"
)
_SOMETHING_ELSE_HAS = pattern(rf"(?!this |.*{_THIS_MACHINE})(?:[\w'-]+ ){{2,5}}(?:has|have|ships|comes with)\b")
_SINCE = pattern(r"^(?:after|since|as of|following) [^,]*,")
_NOT_A_SUBJECT = any_of(
    """the, user, user's, we, i, is, are, am, has, have, uses?, using, runs?, running, on, currently, now, current,
    active, still, note, confirmed, verified, checked, upgraded, updated, downgraded, switched, to, from, and, but, of,
    version, as, la, de, versión, die, von"""
)
_NO_SUBJECT = pattern(rf"^(?:{_NOT_A_SUBJECT}|[\W\d])*$")


def find(note: Note) -> Iterator[Mention]:
    names = (found for found in _NAME.finditer(note.prose) if _may_be_a_program(note, found))
    for found in islice(names, MAX_CANDIDATES):
        if mention := _mention(note, found[0], *found.span()):
            yield mention


def _may_be_a_program(note: Note, name: re.Match[str]) -> bool:
    if known_program(name[0]) or note.is_quoted(*name.span()):
        return True
    return bool(
        name[0].islower() and _CALLED_INSTALLED.match(note.prose, name.end()) and not _NOT_A_NAME.fullmatch(name[0])
    ) and (bool(_STARTS_A_PHRASE.search(note.lead(name.start()))))


def _mention(note: Note, name: str, start: int, end: int) -> Mention | None:
    program = known_program(name)
    version = _version(note, name, end) if program else None
    lead, tail = note.lead(start), note.tail(version.end() if version else end).lstrip(") ")
    if _MORE_OF_A_NAME.match(tail):
        return None
    own_words = _SIDE_REMARK.split(note.tail(end, asides=True))[0]
    clause = f"{note.clause_at(start).heading} {_SINCE.sub('', lead)} {own_words}"
    installed = _installed(lead, tail, note.clause_at(start).heading, note.before(start), clause)
    narrower = _NARROWER.search(clause) or _IN_A_FOLDER.search(
        f"{_NEXT_STATEMENT.sub('', lead).rpartition(',')[2] if installed else lead} {own_words}"
    )
    narrower = narrower or _SOMETHING_ELSE_HAS.match(lead.rpartition(":")[2].strip())
    if program and version and installed is not False:
        wide = installed or _is_machine_wide(lead, clause, version["link"], note.before(start))
        may_be_contained = program.server and name.lower() in program.names and not installed
        firm = bool(wide) and not (narrower or may_be_contained or _REQUIREMENT.search(clause))
        is_program = firm or name.lower() not in ORDINARY_WORDS or "." in version["number"]
        return Mention(VersionClaim(name, _wanted(version)), _replaced(version), firm) if is_program else None
    if installed is None or version:
        return None
    is_command = program or re.search(r"\b(?:path|cli|command|binary)\b", clause, re.IGNORECASE)
    if not (is_command or installed):  # A library is not on PATH whether it is installed or not.
        return None
    doubted = narrower or _AVAILABLE_OTHERWISE.search(tail)
    return Mention(
        ProgramClaim(name, installed), (start, end), bool(is_command) and not (doubted or _REQUIREMENT.search(lead))
    )


def _version(note: Note, name: str, position: int) -> re.Match[str] | None:
    found = _VERSION.match(note.prose, position, note.clause_at(position - 1).end)
    if not found or found["link"].strip() == ",":
        return None
    if "." in found["number"] or found["v"] or "version" in found["link"].lower():
        return found
    is_count = _COUNTED.match(note.tail(found.end())) or found["link"].strip() == ":" == found["link"]
    is_port = int(re.split(r"\D", found["number"])[0]) > 99
    return (
        None
        if is_count or is_port or (name in ORDINARY_WORDS and not _PRESENT_AFTER.match(note.tail(found.end())))
        else found
    )


def _wanted(version: re.Match[str]) -> str:
    relation = (version["relation"] or "").lower().replace("at least", ">=").replace("newer than", ">")
    return f"{relation}{version['number'].replace('–', '-')}{'+' if version['more'] else ''}"


def _replaced(version: re.Match[str]) -> tuple[int, int]:
    return version.start("relation" if version["relation"] else "number"), version.end("written")


def _installed(lead: str, tail: str, heading: str, before: str, clause: str) -> bool | None:
    """What the words around a name, or around the list that it is in, say of it. None when they say neither."""
    opening, tail = _ITEMS_BEFORE.sub("", lead).strip(), _CONTRACTION.sub(r"\1 not", tail)
    denied = bool(_NO.search(lead) or _NO.search(opening))
    if not _QUALIFIER.search(lead):
        predicate = _ITEMS_AFTER.sub("", tail) if _STARTS_A_PHRASE.search(opening) else tail
        if _ABSENT_AFTER.match(predicate) or (
            _ELLIPSIS_AFTER.match(predicate) and re.search(_INSTALLED, f"{before} {lead}")
        ):
            return False
        if _PRESENT_AFTER.match(predicate):
            return not denied
        if later := _SAID_LATER.match(tail):
            return not later["denial"]
    if not _ENDS_AN_ITEM.match(tail):
        return None
    if _ABSENT_BEFORE.search(opening or heading) or (denied and (HERE.search(clause) or re.search(_INSTALLED, tail))):
        return False
    return (
        True if _PRESENT_BEFORE.search(opening or heading) or (_WE_HAVE.search(opening) and HERE.search(tail)) else None
    )


def _is_machine_wide(lead: str, clause: str, link: str, before: str) -> bool:
    if HERE.search(clause) or _MACHINE_WIDE.search(clause):
        return True
    opening = _ITEMS_BEFORE.sub("", _SINCE.sub("", lead)).strip()
    if before and _NARROWER.search(before):
        return False
    opening = _NAME.sub(lambda name: "" if known_program(name[0]) else name[0], opening)
    return bool(_NO_SUBJECT.match(opening)) and (bool(re.search(r"\w", link) or MOVE.search(lead)) or _is_bare(clause))


def _is_bare(clause: str) -> bool:
    """Whether the clause is little more than names and versions: "Node 20, Python 3.12"."""
    others = [
        word
        for word in _NAME.findall(re.sub(r"\(.*?\)", "", clause))
        if not known_program(word) and not _NO_SUBJECT.match(word)
    ]
    return all(re.fullmatch(r"v\d.*|x|lts|with|or|newer|later", word, re.IGNORECASE) for word in others)
