"""The commands on the PATH, and the branches and remotes of a repository, that an entry names."""

import re
from collections.abc import Iterator

from cortexd.memory.claims import BranchClaim, Mention, ProgramClaim, RemoteClaim
from cortexd.memory.extraction.note import Note
from cortexd.memory.extraction.programs import NAME, version_after
from cortexd.memory.extraction.repositories import BRANCH, BRANCH_NAME
from cortexd.memory.linking.names import is_distinctive
from cortexd.probes.known_programs import ORDINARY_WORDS, commands_for, known_program
from cortexd.probes.observations import PathCommands, Repository
from cortexd.text.paths import remote_place
from cortexd.text.word_lists import WordList

_RUNNING = WordList("""
    install*, cli, command*, binary, via, through, behind, run, runs, use, uses, using, tool*, stack, built, with
    usa, utilis*, benutz*, через, использ*, 用, 装, 走, 使
""")
_GIT_WORDS = WordList("trunk, push*, merge*, rebase*, checkout, checked out")


def programs_in(note: Note, commands: PathCommands) -> Iterator[Mention]:
    """A command whose name is a common word needs something beside it that shows it to be one."""
    names = [
        found
        for found in NAME.finditer(note.prose)
        if len(found[0]) > 1 and any(command in commands for command in commands_for(found[0]))
    ]
    known = [one for one in names if known_program(one[0]) and one[0].lower() not in ORDINARY_WORDS]
    for found in names:
        is_code = note.text.endswith("`", 0, found.start())
        is_word = not is_distinctive(note, found.span()) or (note.is_quoted(found.span()) and found not in known)
        clause = note.clause_at(found.start())
        has_company = found in known and (
            found[0].islower()
            or note.around(found.span()).clause_has(_RUNNING)
            or any(other is not found and clause.start <= other.start() < clause.end for other in known)
        )
        if is_code or has_company or not is_word or (known_program(found[0]) and version_after(note, found.span())):
            yield Mention(
                ProgramClaim(found[0].lower() if found[0].istitle() else found[0]), found.span(), incidental=True
            )


def repository_parts_in(note: Note, path: str, repository: Repository) -> Iterator[Mention]:
    for _, url in repository.remotes:
        name = remote_place(url)[1]
        if "/" in name and (found := re.search(rf"(?ai)(?<![\w.-]){re.escape(name)}(?![\w-])", note.text)):
            yield Mention(RemoteClaim(path, url), found.span())
    for found in BRANCH_NAME.finditer(note.prose):
        if found[0] in repository.branches and (
            "/" in found[0] or note.around(found.span()).phrase_has(BRANCH + _GIT_WORDS)
        ):
            yield Mention(BranchClaim(path, found[0], checked_out=False), found.span())
