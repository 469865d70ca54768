"""Is it installed, in which version, and does that suit the docs?"""

import re
from collections.abc import Sequence
from dataclasses import replace

from cortexd.confidence import Source
from cortexd.resolve.evidence.clues import ON_PATH, Bearing, Clue, background, observation
from cortexd.resolve.evidence.live.settings import declared_version
from cortexd.resolve.evidence.world import SeenProgram, World
from cortexd.resolve.matrix import Situation
from cortexd.resolve.question import Question

_MAX_NAMES = 5
# As words they say nothing, so they are programs only in a question that is about nothing else.
_EVERYDAY_NAMES = ("go", "make", "just")
_NUMBERS = re.compile(r"\d+")
_COMMAND = re.compile(r"`(?:\$ )?([a-z][\w.+-]{1,30}) ")
_VERSION = r"\d{1,4}(?:\.\d{1,4}){0,2}"
_OR_NEWER = r"\+| or (?:newer|later|above)"
_REQUIREMENT = re.compile(rf"\b([A-Za-z][\w.+-]{{1,30}})`? (>= ?)?v?({_VERSION})({_OR_NEWER})?")


def installed(question: Question, _earlier: Sequence[Clue], world: World) -> list[Clue]:
    names = [name for name in question.names if not name[0].isdigit()][:_MAX_NAMES]
    names = names or [name for name in _EVERYDAY_NAMES if question.says(name)][:1]
    programs = [world.program(name) for name in names]
    if known := [program for program in programs if program.is_known]:
        covered = " ".join([*(program.name for program in known), *_NUMBERS.findall(question.text)])
        found = [_described(question, program).doubted(question.doubt_about(covered)) for program in known]
        # An answer about several programs is no surer than its least sure part.
        doubt = next(filter(None, (clue.doubt for clue in found)), None)
        return [clue.doubted(doubt) for clue in found]
    if len(programs) == 1 and (version := world.package_version(programs[0].name)):
        return [observation(f"{programs[0].name} {version} is installed in the project.", "packages", value=version)]
    if len(programs) == 1 and programs[0].path:
        return [_described(question, programs[0])]
    declared = declared_version(question, world) if question.situation is Situation.VERSION else []
    if declared or len(programs) != 1:
        return declared
    text = f"{programs[0].name} is not installed as a command on PATH, nor as a package of the project."
    absent, doubt = observation(text, ON_PATH), "it could be installed in some other form"
    return [absent.as_near_miss(doubt) if question.situation is Situation.VERSION else absent.doubted(doubt)]


def requirements(_question: Question, earlier: Sequence[Clue], world: World) -> list[Clue]:
    """Notes on the programs that the best passage of the docs relies on, where this machine falls short."""
    docs = next((f for f in earlier if f.claim.source is Source.DOCS and f.bearing is Bearing.ANSWER), None)
    if docs is None:
        return []
    text = " ".join([*docs.passage.headings, docs.passage.text])
    wanted = dict.fromkeys(_COMMAND.findall(text), "") | {
        name: version + ("+" if at_least or or_newer else "")
        for name, at_least, version, or_newer in _REQUIREMENT.findall(text)
    }
    gaps = []
    for name, version in list(wanted.items())[:_MAX_NAMES]:
        program = world.program(name)
        if program.is_known and not program.path:
            gaps.append(background(f"{name} is not installed here.", ON_PATH, name))
        elif version and program.version and not world.meets(program, version):
            gap = background(f"The docs are for {name} {version}, and {program.version} is installed.", ON_PATH, name)
            gaps.append(replace(gap, passage=gap.passage.changed(version_mismatch=True)))
    return gaps


def _described(question: Question, program: SeenProgram) -> Clue:
    asks_version = question.situation is Situation.VERSION
    if program.path is None:
        doubt = "it may run in a container or on another host" if asks_version else None
        return observation(f"No, {program.name} is not installed: it is not found on PATH.", ON_PATH, doubt)
    if program.version is None:
        doubt = "its version could not be asked safely" if asks_version else None
        return observation(f"{program.name} is installed at {program.path}.", ON_PATH, doubt)
    doubt = "it is the installed version" if question.says("latest", "newest") else None
    return observation(
        f"{program.name} {program.version} is installed at {program.path}.", ON_PATH, doubt, program.version
    )
