"""The live hop: which check a situation calls for, and what its result says about the question."""

from collections.abc import Callable, Sequence

from cortexd.resolve.evidence.clues import Clue
from cortexd.resolve.evidence.live import files, machine, programs, services, settings
from cortexd.resolve.evidence.world import World
from cortexd.resolve.matrix import Situation
from cortexd.resolve.question import Question

Check = Callable[[Question, Sequence[Clue], World], list[Clue]]
"""Takes what the earlier hops found, since that is often the thing to check."""

CHECKS: dict[Situation, Check] = {
    Situation.FILE_CONTENTS: files.contents,
    Situation.STRUCTURE: files.structure,
    Situation.FACT: settings.setting,
    Situation.INSTALLED: programs.installed,
    Situation.VERSION: programs.installed,
    Situation.HOW_IT_WORKS: programs.requirements,
    Situation.SERVICE: services.service,
    Situation.HEALTH: machine.health,
    Situation.REPOSITORY: machine.repository,
    Situation.TRUST: machine.memory_entry,
    Situation.DIAGNOSIS: machine.symptoms,
    Situation.PREFERENCES: machine.platform,
}
