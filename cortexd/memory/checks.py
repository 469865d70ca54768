"""Judging a claim against what a probe saw. Only a check that worked, and plainly disagrees, contradicts."""

import re
from functools import lru_cache
from pathlib import PurePath

from cortexd.memory.claims import (
    BranchClaim,
    CatalogKind,
    Check,
    MemoryClaim,
    PathClaim,
    PortClaim,
    ProgramClaim,
    RemoteClaim,
    SettingClaim,
    Status,
    ThingClaim,
    VersionClaim,
    hashed,
    subject,
)
from cortexd.probes import known_programs
from cortexd.probes.known_programs import known_program
from cortexd.probes.observations import (
    Catalog,
    FileText,
    Installation,
    Listener,
    Listeners,
    Observation,
    PathState,
    Repository,
    ThingKind,
    Unknown,
)
from cortexd.text import config_values
from cortexd.text.paths import remote_place
from cortexd.text.secrets import mask

# Servers that answer for themselves alone. A proxy, a tunnel or an interpreter could be serving anything.
_DEDICATED_SERVERS = {
    "postgres": ("postgres", "postgresql", "pg"),
    "mysqld": ("mysql", "mariadb"),
    "mariadbd": ("mysql", "mariadb"),
    "redis-server": ("redis", "valkey"),
    "valkey-server": ("redis", "valkey"),
    "mongod": ("mongo", "mongodb"),
    "memcached": ("memcached",),
    "ollama": ("ollama",),
    "grafana": ("grafana",),
    "prometheus": ("prometheus",),
    "syncthing": ("syncthing",),
}
_SERVER_NAMES = frozenset(name for names in _DEDICATED_SERVERS.values() for name in names)
# What is observed reaches the agent, so a file's text is repeated only when it is too small to be an instruction.
_SHOWABLE = re.compile(r"[\w.:/@~+,%#=*-]{1,200}(?: [\w.,:*/-]{1,40})*")
_LABELS = {
    ThingKind.SKILL: "skill `{key}`",
    ThingKind.JOB: "job `{key}`",
    ThingKind.PROFILE: "profile `{key}`",
    ThingKind.MCP_SERVER: "MCP server `{key}`",
    ThingKind.UNIT: "unit `{key}`",
    ThingKind.GIT_IDENTITY: "git's `{key}`",
    ThingKind.PACKAGE_MANAGER: "the {key} of {place}",
    ThingKind.DEPENDENCY: "dependency `{key}` of {place}",
}
_PLACES = {
    CatalogKind.CONFIG: "the agent's config",
    CatalogKind.ENV: "the agent's .env",
    CatalogKind.SHELL: "the shell's start-up files",
}
_masked = lru_cache(maxsize=4_096)(mask)


def judge(claim: MemoryClaim, seen: Observation) -> Check:
    match claim, seen:
        case _, Unknown(reason):
            return unchecked(f"cannot tell about {label(claim)}: {reason}" if isinstance(claim, ThingClaim) else reason)
        case ThingClaim(), Catalog():
            return _thing(claim, seen)
        case PathClaim(), PathState(exists, reading, identity):
            path = (claim.path, *claim.other_readings)[reading]
            absence = f"{claim.relative} was not found" if claim.relative else f"{path} does not exist"
            return _verdict(exists == claim.exists, f"{path} exists" if exists else absence, identity=identity)
        case PortClaim(), Listeners():
            return _port(claim, seen)
        case ProgramClaim(), Installation():
            return _program(claim, seen)
        case VersionClaim(), Installation():
            return _version(claim, seen)
        case SettingClaim(), FileText():
            return _setting(claim, seen)
        case BranchClaim(), Repository():
            return _branch(claim, seen)
        case RemoteClaim(), Repository():
            return _remote(claim, seen)
    raise TypeError(f"{type(seen).__name__} says nothing about a {claim.kind} claim")


def label(claim: MemoryClaim) -> str:
    """How the evidence speaks of the thing whose value the claim gives."""
    match claim:
        case ThingClaim(kind, catalog, key):
            form = _LABELS.get(kind, "`{key}` in {place}")
            return form.format(key=shown(key, "…", spaces=7), place=catalog.path or _PLACES.get(catalog.kind))
        case BranchClaim():
            return f"the branch of {claim.path}"
        case RemoteClaim():
            return f"the remote of {claim.path}"
    return subject(claim)


def shown(value: str, otherwise: str, spaces: int = 2) -> str:
    is_small = value.count(" ") <= spaces and _SHOWABLE.fullmatch(value)
    return value if is_small and _masked(value) == value else otherwise


def unchecked(reason: str) -> Check:
    return Check(Status.UNCHECKED, _masked(reason))


def _thing(claim: ThingClaim, catalog: Catalog) -> Check:
    name, thing = label(claim), catalog.find(claim.key)
    if thing is None:
        if not catalog.is_complete:
            return unchecked(f"cannot tell about {name}: not all of its kind could be read")
        return _verdict(False, f"there is no {name.removeprefix('the ')}", state="gone")
    # Two skills may start from one template, and then neither can be known by its text.
    identity = thing.identity if catalog.with_identity(thing.identity) else ""
    if not claim.value:
        holds = not (claim.in_use and thing.state)
        return _verdict(holds, f"{name} is {thing.state or 'there'}", identity=identity, state=thing.state)
    holds = claim.value in ([hashed(value, claim.salt) for value in thing.values] if claim.salt else thing.values)
    value = shown(thing.shown, "", spaces=5)
    value = f"`{value}`" if value else ""
    observed = f"{name} is {value}" if value else f"{name} has {'the' if holds else 'another'} value"
    return _verdict(holds, observed, value=value, identity=identity)


def _serves(listener: Listener, service: str) -> bool:
    """Whether the process is, by its name, the service that a note names."""
    return not _words(service).isdisjoint(_DEDICATED_SERVERS.get(listener.process, ()))


def _is_another_server(listener: Listener, service: str) -> bool:
    """Whether the note names one dedicated server and the process is another."""
    is_named = not _SERVER_NAMES.isdisjoint(_words(service))
    return is_named and listener.process in _DEDICATED_SERVERS and not _serves(listener, service)


def _port(claim: PortClaim, seen: Listeners) -> Check:
    listener = seen.on(claim.port)
    if listener and listener.udp and not claim.listening:  # A port that is called free is free for TCP.
        listener = None
    who = shown(listener.process, "a process") if listener else "nothing"
    observed = f"{who} is listening on {claim.port}"
    is_listening = listener is not None and not _is_another_server(listener, claim.service)
    return _verdict(is_listening == claim.listening, observed)


def _program(claim: ProgramClaim, seen: Installation) -> Check:
    found = seen.executables
    if not claim.installed and (program := known_program(claim.program)):
        if claim.program in program.commands:  # "No python here, use python3" is about one command.
            found = tuple(executable for executable in found if executable.command == claim.program)
        if program.server and found and found[0].command not in (claim.program, program.commands[0]):
            return unchecked(f"only its client, {found[0].command}, is on PATH")
    if not found:
        return _absent(claim.program, seen, claim.installed)
    return _verdict(claim.installed, f"{found[0].command} is at {found[0].path}", value=found[0].path)


def _absent(program: str, seen: Installation, expected: bool) -> Check:
    if seen.other_versions and expected:
        return unchecked(f"{program} is not on PATH, but {seen.other_versions[0]} is installed")
    return _verdict(not expected, f"{program} is not on PATH")


def _version(claim: VersionClaim, seen: Installation) -> Check:
    if not seen.executables:
        return _absent(claim.program, seen, expected=True)
    # "python" is the language's name too, so any of its commands may answer for it.
    named = [executable for executable in seen.executables if executable.command == claim.program != "python"]
    answers = [(found.command, found.version) for found in named or seen.executables if found.version]
    if not answers:
        return unchecked(f"the version of {claim.program} could not be read")
    for command, version in answers:
        if known_programs.satisfies(version, claim.version, command):
            return _verdict(True, f"{command} is {version}", value=version)
    command, version = answers[0]
    if other := next((other for other in seen.other_versions if known_programs.satisfies(other, claim.version)), None):
        return unchecked(f"{command} is {version}, and {other} is installed too")
    live = version.removeprefix("1.") if command == "java" else version
    return _verdict(False, f"{command} is {version}", known_programs.upgraded(claim.version, live), value=version)


def _setting(claim: SettingClaim, seen: FileText) -> Check:
    values = config_values.values_of(claim.key, seen.text, PurePath(claim.path).name)
    if not values:
        if claim.exact_key and not config_values.mentions_key(claim.key, seen.text):
            return _verdict(False, f"{claim.path} does not set {claim.key}")
        return unchecked(f"no value for {claim.key} was found in {claim.path}")
    agreements = [config_values.same_value(claim.value, value) for value in values]
    if True in agreements:
        value = shown(claim.value, "")
        return _verdict(True, f"{claim.key} is {claim.value} in {claim.path}", value=value)
    if None in agreements:
        return unchecked(f"{claim.key} in {claim.path} cannot be compared with {claim.value}")
    is_secret = seen.private or config_values.may_be_secret(claim.key, values[0])
    showable = not is_secret and len(set(values)) == 1
    live = shown(values[0], "") if showable else ""
    return _verdict(False, f"{claim.key} is {live or 'something else'} in {claim.path}", live or None, value=live)


def _branch(claim: BranchClaim, seen: Repository) -> Check:
    if not claim.checked_out:
        exists = claim.branch in seen.branches or claim.branch == seen.branch
        return _verdict(exists, f"{claim.path} has {'a' if exists else 'no'} branch {claim.branch}")
    if seen.branch is None:
        return unchecked(f"{claim.path} has a detached HEAD, as during a rebase")
    branch = shown(seen.branch, "another branch")
    return _verdict(seen.branch == claim.branch, f"{claim.path} is on {branch}", value=branch)


def _remote(claim: RemoteClaim, seen: Repository) -> Check:
    remotes = [(name, url) for name, url in seen.remotes if claim.name in ("", name)]
    if not remotes:
        return _verdict(False, f"{claim.path} has no remote {claim.name}".rstrip())
    host, path = remote_place(claim.url)
    for name, url in remotes:
        live_host, live_path = remote_place(url)
        is_alias = "." not in live_host or live_host.startswith(host)
        if live_path == path and (live_host == host or is_alias):
            return _verdict(True, f"{shown(name, 'a remote')} is {shown(url, claim.url)}", value=shown(url, ""))
    name, url = remotes[0]
    return _verdict(False, f"{shown(name, 'the remote')} is {shown(url, 'another URL')}", value=shown(url, ""))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+", text.lower()))


def _verdict(
    agrees: bool, observed: str, correction: str | None = None, *, value: str = "", identity: str = "", state: str = ""
) -> Check:
    status = Status.CONFIRMED if agrees else Status.CONTRADICTED
    return Check(status, _masked(observed), None if agrees else correction, value, identity, state)
