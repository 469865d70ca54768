"""Whether what a note says of a program is about this machine's PATH, and not a project, a release or a requirement."""

import re

from cortexd.memory.extraction.cues import HERE, MOVE, any_of, cue, pattern
from cortexd.memory.extraction.literals import PATH
from cortexd.memory.extraction.programs.naming import NAME, Naming, before_the_list
from cortexd.memory.extraction.programs.versions import WrittenVersion
from cortexd.probes.known_programs import known_program

_NARROWER = cue(
    r"""projects?, repo(?:sitory)?, monorepo, \.?venvs?, virtual ?env\w*, (?:conda|nix|poetry) (?:env\w*|shell),
    env named, node_modules, dependenc\w+, npx, uvx, (?:in|via|through|under|inside) docker,
    as an? (?:alias|function|plugin|module|library|app), flatpak, appimage, bundled, vendored,
    (?:but|though|just) not (?:on|in) (?:the )?path, for root, as root, cron, sudo, aliase?d?, \.nvmrc,
    lock ?file, account, per-project"""
)
_IN_A_FOLDER = pattern(rf"\b(?:in|for|under|at|to) {PATH}", rf"^\W*{PATH}")
_EARLIER_STATEMENT = pattern(rf"^.*{PATH},? and\b")
_THIS_MACHINE = any_of(
    "user, machine, box, host, system, laptop, computer, workstation, mac, environment, also, already"
)
_SOMETHING_ELSE_HAS = pattern(rf"(?!this |.*{_THIS_MACHINE})(?:[\w'-]+ ){{2,5}}(?:has|have|gets|ships|comes with)\b")
_FROM_HERE = any_of(
    "here, locally, globally, via, so, and, at, on (?:this|the|path), in (?:the )?(?:path|shell|terminal)"
)
_AVAILABLE_OTHERWISE = pattern(rf"available (?!{_FROM_HERE})\w")
_REQUIREMENT = cue(
    r"""requires?, required, requirements?, needs?, supports?, targets?, minimum, compatible, latest, newest,
    current (?:lts|release|stable), is out, released?, bugs?, breaks?, broke\w*, fails?, introduced, added,
    ^\W*use, knows?, learn\w*, since, before, after, eol, upstream, available (?:online|for|as|from|in apt)"""
)
_MACHINE_WIDE = cue(
    r"""the machine, system(?:-wide)?, global\w*, default, installed, on (?:the )?path, -?-version, -v,
    (?:env|environment|toolchain|tools|versions|runtimes?|os|machine|setup)(?= ?:), ubuntu, debian, macos,
    fedora, (?:via|from|through|with) (?:nvm|fnm|pyenv|asdf|mise|apt|brew|homebrew|rustup|sdkman|volta|rbenv)"""
)
_NOT_A_SUBJECT = any_of(
    """the, user, user's, we, i, is, are, am, has, have, uses?, using, runs?, running, on, currently, now, current,
    active, still, note, confirmed, verified, checked, upgraded, updated, downgraded, switched, to, from, and, but, of,
    version, as, la, de, versión, die, von"""
)
_NO_SUBJECT = pattern(rf"(?:{_NOT_A_SUBJECT}|[\W\d])*$")
_PART_OF_A_VERSION = cue(r"v\d.*, x, lts, with, or, newer, later")


def is_about_the_search_path(words: Naming, installed: bool) -> bool:
    """For a claim that a program is installed, or is not."""
    return not (
        _is_narrower(words, installed) or _AVAILABLE_OTHERWISE.search(words.tail) or _REQUIREMENT.search(words.lead)
    )


def is_machine_wide(words: Naming, version: WrittenVersion, installed: bool) -> bool:
    if _is_narrower(words, installed) or _REQUIREMENT.search(words.clause):
        return False
    if installed or HERE.search(words.clause) or _MACHINE_WIDE.search(words.clause):
        return True
    opening = NAME.sub(lambda name: "" if known_program(name[0]) else name[0], before_the_list(words.undated_lead))
    if _NARROWER.search(words.before) or not _NO_SUBJECT.match(opening):
        return False
    if version.has_verb or MOVE.search(words.lead):
        return True
    return version.wanted[0].isdigit() and _is_bare(words.clause)  # A bare "black >= 23" is a requirement.


def _is_narrower(words: Naming, installed: bool) -> bool:
    # In "The code is in ~/shop, and jq is installed", the folder is not where jq is.
    own_lead = _EARLIER_STATEMENT.sub("", words.lead).rpartition(",")[2] if installed else words.lead
    return bool(
        _NARROWER.search(words.clause)
        or _IN_A_FOLDER.search(f"{own_lead} {words.remarks}")
        or _SOMETHING_ELSE_HAS.match(words.lead.rpartition(":")[2].strip())
    )


def _is_bare(clause: str) -> bool:
    """Whether the clause is little more than names and versions: "Node 20, Python 3.12"."""
    return all(
        known_program(word) or _NO_SUBJECT.match(word) or _PART_OF_A_VERSION.fullmatch(word)
        for word in NAME.findall(re.sub(r"\(.*?\)", "", clause))
    )
