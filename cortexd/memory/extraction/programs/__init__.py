"""Claims that a program is installed, or is not, and about its version.

`presence` and `versions` read what is said of a name. `scope` tells whether it is said of the whole machine.
"""

import re
from collections.abc import Iterator
from itertools import islice

from cortexd.memory.claims import Mention, ProgramClaim, VersionClaim
from cortexd.memory.extraction.cues import cue, pattern
from cortexd.memory.extraction.note import MAX_CANDIDATES, Note
from cortexd.memory.extraction.programs import presence, scope
from cortexd.memory.extraction.programs.naming import NAME, Naming
from cortexd.memory.extraction.programs.versions import version_after
from cortexd.probes.known_programs import ORDINARY_WORDS, known_program

_CALLED_INSTALLED = pattern(r" (?:cli |binary |command )?is(?: not|n't)? (?:installed|on (?:the )?\$?path)\b")
_CALLED_A_COMMAND = cue("path, cli, command, binary")
_NOT_A_NAME = cue(
    "it, this, that, which, nothing, everything, tool, app, package, library, cli, binary, command, version"
)
_MORE_OF_A_NAME = cue(
    r"""extensions?, plugins?, librar\w+, packages?, modules?, bindings?, themes?, hooks?, sdk, deps, dependenc\w+,
    image, desktop, headers, support, config"""
)


def find(note: Note) -> Iterator[Mention]:
    names = (found for found in NAME.finditer(note.prose) if _may_be_a_program(note, found))
    for found in islice(names, MAX_CANDIDATES):
        if mention := _mention(note, found):
            yield mention


def _may_be_a_program(note: Note, name: re.Match[str]) -> bool:
    if known_program(name[0]) or note.is_quoted(*name.span()):
        return True
    return bool(
        name[0].islower()
        and _CALLED_INSTALLED.match(note.prose, name.end())
        and not _NOT_A_NAME.fullmatch(name[0])
        and presence.starts_a_phrase(note.lead(name.start()))
    )


def _mention(note: Note, found: re.Match[str]) -> Mention | None:
    name, program = found[0], known_program(found[0])
    version = version_after(note, name, found.end()) if program else None
    words = Naming.of(note, found, version.span[1] if version else found.end())
    if _MORE_OF_A_NAME.match(words.tail):
        return None
    installed = presence.is_installed(words)
    if program and version and installed is not False:
        # "Postgres 16" may be in a container, unlike `psql` or a server that is said to be installed.
        may_be_contained = program.server and name.lower() in program.names and not installed
        firm = scope.is_machine_wide(words, version, bool(installed)) and not may_be_contained
        is_program = firm or name.lower() not in ORDINARY_WORDS or version.is_dotted
        return Mention(VersionClaim(name, version.wanted), version.span, firm) if is_program else None
    if installed is None or version:
        return None
    if name in ORDINARY_WORDS and not (note.is_quoted(*found.span()) or presence.is_listed_or_subject(words)):
        return None
    is_command = bool(program or _CALLED_A_COMMAND.search(words.clause))
    if not (is_command or installed):  # A library is not on PATH whether it is installed or not.
        return None
    return Mention(
        ProgramClaim(name, installed), found.span(), is_command and scope.is_about_the_search_path(words, installed)
    )
