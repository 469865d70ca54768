"""Whether what a claim names is there all the time."""

from cortexd.memory.claims import PortClaim, ProgramClaim
from cortexd.memory.extraction.cues import ALWAYS_UP, cue
from cortexd.memory.extraction.stance.context import ClaimContext

_SOMETIMES = cue(
    r"""(?:is|are|gets?|be) (?:re|auto-?)?(?:created|generated|deleted|removed|wiped|cleared), on (?:first|demand),
    first (?:run|use|launch|start), only (?:exists?|appears?|present|while|when|during|after),
    exists? (?:only|while|when|during|after), temp, temporar\w+, scratch, ephemeral, optional\w*,
    fall(?:s|ing)? ?back, defaults? to, by default, looks? (?:for|in), searches, sometimes,
    once (?:the|it|you|a)\b, as soon as, after (?:a|each|every|running), when (?:it|the|a)\b, belongs?,
    going forward, from now on, agreed, decided, usually, typically, normally, expects?, overrid\w+"""
)
_MAKES = cue("creates?, generates?, produces?, deletes?, removes?, wipes?, clears?, cleans?")
_REMOVABLE = cue(
    r"""external (?:\w+ )?(?:drive|disk|ssd|hdd), usb, sd card, thumb drive,
    (?:portable|removable|backup|spare) (?:drive|disk|ssd|hdd), flash drive, attached, connected, encrypted \w+,
    (?:un)?mount\w*, plugged, network (?:drive|share), nfs, smb, sshfs, samba, veracrypt, unlocked"""
)
_ON_DEMAND = cue(
    r"""on[- ]demand, (?:as|if|when) (?:needed|required|asked), manually, by hand, not always, briefly, one-off,
    now and then, from time to time, fires? up, boots? up, turn\w* (?:it )?on, paused, suspended, asleep, idle,
    demos?, ad[- ]hoc, occasional\w*,
    start(?:s|ed|ing)?(?! (?:page|automatically|(?:at|on|with) (?:boot|login|system))), launch(?:es|ed)?,
    spins?, spun, bring\w* up, stop\w*, shut\w*,
    (?:is|it's|usually|normally|mostly|often|currently|turned|switched|kept|taken) (?:off|down|disabled),
    not running, only (?:runs?|up|when|while|during|for), socket[- ]activat\w+, tunnel\w*, (?:port-)?forward\w*,
    (?:npm|pnpm|yarn|bun) (?:run|dev|start), compose up, runserver, bei bedarf, 按需, 手动"""
)
_AT_TIMES = cue(
    r"""when(?:ever)?, while, during, after, nightly, nights?, mornings?, evenings?, opens,
    (?:mon|tues|wednes|thurs|fri|satur|sun)days, weekdays, weekends, (?:work|office|business) hours, make \w+,
    \d+ ?[ap]m, nur, wenn, solo, cuando, quand, quando, только, когда, 时, とき, 時"""
)
_USUALLY_STOPPED = cue(
    r"""dev(?:elopment)?[- ](?:server|mode|port|build), preview, storybook, vite, streamlit, gradio,
    (?:hugo|jekyll|mkdocs|rails|ng|php artisan) (?:serve|server), http\.server, webpack, jupyter\w*, notebook, debug\w*,
    tests?, jobs?(?! queue), one-shot, batch, mocks?, emulator, callback, redirect, origin, calls, connects,
    tensorboard, hot reload, live ?reload, old, legacy, (?<!not the )defaults?, standard, sample, projects?(?!'s),
    (?:in|for) dev(?:elopment)?, configured, reserved?, assigned, firewall, ufw, blocks?, blocked, allows?, opened,
    outbound, conflicts?, smtp, imap"""
)
_NOT_ALWAYS_INSTALLED = cue("when(?:ever)?(?= …), once(?= …), by default, installed by the(?! user)")


def comes_and_goes(words: ClaimContext) -> bool:
    if words.is_about_a_program:
        return isinstance(words.claim, ProgramClaim) and bool(_NOT_ALWAYS_INSTALLED.search(words.clause))
    clause = f"{words.heading} {words.clause}"
    onward = f"{clause} {words.after}"
    if _SOMETIMES.search(clause):
        return True
    if not isinstance(words.claim, PortClaim):
        return bool(_MAKES.search(words.near_lead) or _REMOVABLE.search(onward))
    may_be_stopped = _USUALLY_STOPPED.search(clause) or _ON_DEMAND.search(words.before)
    return bool(
        _ON_DEMAND.search(onward) or _AT_TIMES.search(clause) or (may_be_stopped and not ALWAYS_UP.search(onward))
    )
