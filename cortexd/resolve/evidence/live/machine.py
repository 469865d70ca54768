"""The machine's health, the repository's state, and whether a memory entry still holds."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from cortexd.confidence import Source, SourceKind
from cortexd.probes.observations import Vitals
from cortexd.resolve.evidence.clues import Clue, background, observation
from cortexd.resolve.evidence.live.services import service
from cortexd.resolve.evidence.world import UnobservableError, World
from cortexd.resolve.question import Question
from cortexd.resolve.question.answer_types import PORT
from cortexd.text.wording import first_few

_LOW_SHARE = 0.05
_HIGH_LOAD_PER_CORE = 2
_MAX_CHANGED = 8


def health(question: Question, _earlier: Sequence[Clue], world: World) -> list[Clue]:
    """The services that memory says are listening are the baseline."""
    doubt = question.doubt_about("")
    notes = [one.text for one in world.passages(Source.MEMORY, question) if one.claim.kind is SourceKind.MEMORY]
    with_ports = [text for text in notes if PORT.values(text)]
    checks = [check for text in with_ports for check in world.check(text) if check.said in PORT.values(text)]
    lines = [_report(world.vitals())]
    if down := [check.observed for check in checks if not check.holds]:
        lines.append(f"Against what memory says, {' and '.join(down)}.")
    elif checks:
        lines.append(f"The ports that memory names are as it says: {', '.join(check.said for check in checks)}.")
    elif question.says("services", "everything", "stack"):
        doubt = doubt or "it covers the machine, not each service"
    return [observation("\n".join(lines), "vitals", doubt)]


def repository(question: Question, _earlier: Sequence[Clue], world: World) -> list[Clue]:
    found = world.repository()
    lines = [f"On branch {found.branch}." if found.branch else "HEAD is detached."]
    if question.says("remote", "remotes", "origin"):
        lines.append(f"Remotes: {', '.join(found.remotes) or 'none'}.")
    if found.last_commit:
        lines.append(f"Last commit: {found.last_commit}")
    if found.changed is not None:
        lines.append(f"Uncommitted: {first_few(found.changed, _MAX_CHANGED) or 'nothing'}.")
    covered = "branch remote origin commit uncommitted unstaged clean dirty main master message"
    return [observation("\n".join(lines), "git", question.doubt_about(covered))]


def memory_entry(_question: Question, earlier: Sequence[Clue], world: World) -> list[Clue]:
    entry = next((clue for clue in earlier if clue.claim.source is Source.MEMORY), None)
    checks = world.check(entry.passage.text) if entry else ()
    if not entry or not checks:
        return []
    failed = [check for check in checks if not check.holds]
    verdict = "No, it is stale" if failed else "Yes, it holds"
    observed = "; ".join(check.observed for check in failed or checks)
    text = f"{verdict}: {observed}. {entry.passage.where} says: {entry.passage.text}"
    return [observation(text, "live checks", entry.doubt)]


def symptoms(question: Question, earlier: Sequence[Clue], world: World) -> list[Clue]:
    """At first the state of the machine and what last changed; then whatever the other sources name."""
    if earlier:
        checks = [
            check for found in earlier[:6] if not found.is_background for check in world.check(found.passage.text)
        ]
        return [
            observation(f"{check.observed}.", "live checks", "it is one possible cause")
            for check in checks
            if not check.holds
        ]
    found = [background(_report(world.vitals()), "vitals")]
    with suppress(UnobservableError):
        if commit := world.repository().last_commit:
            found.append(background(f"Last commit: {commit}", "git"))
    for name in question.names[:1]:
        about = replace(question, subject=(name.lower(),), names=())
        found += [replace(one, is_background=True) for one in service(about, (), world) if not name.isdigit()]
    return found


def platform(_question: Question, _earlier: Sequence[Clue], world: World) -> list[Clue]:
    name = world.platform()
    return [background(f"This chat is on {name}.", "platform")] if name else []


def _report(vitals: Vitals) -> str:
    troubles = {
        "the disk is nearly full": vitals.disk_free < _LOW_SHARE * vitals.disk_total,
        "memory is low": vitals.memory_free < _LOW_SHARE * vitals.memory_total,
        "the load is high": vitals.load > _HIGH_LOAD_PER_CORE * vitals.cores,
    }
    present = [trouble for trouble, applies in troubles.items() if applies]
    verdict = f"The machine is under strain: {' and '.join(present)}." if present else "The machine looks healthy."
    return (
        f"{verdict} Disk: {vitals.disk_free / 2**30:.1f} of {vitals.disk_total / 2**30:.0f} GiB free. "
        f"Memory: {vitals.memory_free / 2**30:.1f} of {vitals.memory_total / 2**30:.0f} GiB free. "
        f"Load: {vitals.load:.1f} on {vitals.cores} cores."
    )
