"""Saying what was and what is, for a link that has broken. It never says what the entry should be."""

from dataclasses import replace
from datetime import datetime

from cortexd.memory.checks import label, shown
from cortexd.memory.claims import (
    BranchClaim,
    Check,
    PathClaim,
    PortClaim,
    ProgramClaim,
    RemoteClaim,
    SettingClaim,
    ThingClaim,
    VersionClaim,
)
from cortexd.memory.ledger import Witness
from cortexd.memory.links import Link
from cortexd.probes.observations import Listeners


def of_change(link: Link, check: Check, new_name: str) -> Check:
    """`new_name` is the path or the name that the very same thing now has."""
    if isinstance(link.claim, PortClaim) or not link.held_at:
        return check
    new_name, then = shown(new_name, "", spaces=8), _day(link.held_at)
    match link.claim:
        case PathClaim(path, exists=True):
            observed = f"{path} was there on {then} and {f'has moved to {new_name}' if new_name else 'is gone'}"
        case ProgramClaim(program, installed=True) | VersionClaim(program) if not check.value:
            observed = f"{program} was installed on {then} and is no longer on PATH"
        case ThingClaim() as claim if new_name:
            observed = f"{label(claim)} was there on {then} and is now called `{new_name}`"
        case ThingClaim() as claim if check.state or not claim.value:
            observed = (
                f"{label(claim)} was {'there' if check.state == 'gone' else 'in use'} on {then} and is {check.state}"
            )
        case ThingClaim() | SettingClaim() | VersionClaim() | RemoteClaim() | BranchClaim(checked_out=True) if (
            link.value and check.value
        ):
            observed = f"{label(link.claim)} was {link.value} on {then} and is {check.value}"
        case _:
            observed = f"{check.observed}, which was not so on {then}"
    return replace(check, observed=observed + _noticed(link), correction=new_name or check.correction)


def of_server(link: Link | None, check: Check, witness: Witness, listeners: Listeners) -> Check:
    """What became of the server that had the port. It has moved only if it was restarted with exactly one new port.

    A process that stays up and opens another port may be forwarding it to anything, as Docker's does.
    """
    same = [one for one in listeners.all if one.is_run_as(witness.identity)]
    new = [one for one in same if one.port not in witness.other_ports]
    if len(new) == 1 and witness.pid not in (None, new[0].pid):
        observed = f"{check.observed}; the same command in the same folder is listening on {new[0].port}"
        return replace(check, observed=observed, correction=str(new[0].port))
    then, noticed = (f" on {_day(link.held_at)}", _noticed(link)) if link and link.held_at else ("", "")
    return replace(check, observed=f"{check.observed}; the service that was there{then} has stopped{noticed}")


def _noticed(link: Link) -> str:
    if link.held_at and link.broken_at and _day(link.broken_at) != _day(link.held_at):
        return f" (noticed on {_day(link.broken_at)})"
    return ""


def _day(at: datetime) -> str:
    local = at.astimezone()
    return f"{local.day} {local:%B}"
