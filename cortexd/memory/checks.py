"""Judging a claim against what a probe saw. Only a check that worked, and plainly disagrees, contradicts."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePath

from cortexd.memory.claims import (
    BranchClaim,
    Check,
    Claim,
    Mention,
    PathClaim,
    PortClaim,
    ProgramClaim,
    RemoteClaim,
    SettingClaim,
    Status,
    VersionClaim,
)
from cortexd.probes import known_programs
from cortexd.probes.known_programs import known_program
from cortexd.probes.observations import (
    FileText,
    Installation,
    Listener,
    Listeners,
    Observation,
    PathState,
    Repository,
    Unknown,
)
from cortexd.text import config_values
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
_SECRET_KEY = r"(?:pass|pwd|secret|token(?!s)|key|auth(?!or)|cred|pin\b|cookie|salt|dsn|webhook)[^=]*="
_MAY_BE_SECRET = re.compile(rf"{_SECRET_KEY}|=.*[a-z\d]{{16}}", re.IGNORECASE)
# What is observed reaches the agent, so a file's text is repeated only when it is too small to be an instruction.
_SHOWABLE = re.compile(r"[\w.:/@~+,%#=-]{1,80}(?: [\w.-]{1,20}){0,2}")


def checked(mentions: Iterable[Mention], seen: Mapping[Claim, Observation]) -> list[tuple[Mention, Check]]:
    """Each mention with its check. `seen` needs an observation for each one that has no excuse."""
    results = []
    for mention in mentions:
        check = _unchecked(mention.excuse.value) if mention.excuse else judge(mention.claim, seen[mention.claim])
        if check.status is Status.CONTRADICTED and not mention.firm:
            check = _unchecked(f"{check.observed}, which the wording allows")
        # "The file is hand-edited" looks like a setting until the file is read.
        was_prose = isinstance(mention.claim, SettingClaim) and not mention.claim.exact_key
        if not (was_prose and check.status is Status.UNCHECKED):
            results.append((mention, check))
    return results


def judge(claim: Claim, seen: Observation) -> Check:
    match claim, seen:
        case _, Unknown(reason):
            return _unchecked(reason)
        case PathClaim(), PathState(exists, reading):
            path = (claim.path, *claim.other_readings)[reading]
            return _verdict(exists == claim.exists, f"{path} {'exists' if exists else 'does not exist'}")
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
    who = _shown(listener.process, "a process") if listener else "nothing"
    observed = f"{who} is listening on {claim.port}"
    is_listening = listener is not None and not _is_another_server(listener, claim.service)
    return _verdict(is_listening == claim.listening, observed)


def _program(claim: ProgramClaim, seen: Installation) -> Check:
    found = seen.executables
    if not claim.installed and (program := known_program(claim.program)):
        if claim.program in program.commands:  # "No python here, use python3" is about one command.
            found = tuple(executable for executable in found if executable.command == claim.program)
        if program.server and found and found[0].command not in (claim.program, program.commands[0]):
            return _unchecked(f"only its client, {found[0].command}, is on PATH")
    if not found:
        return _absent(claim.program, seen, claim.installed)
    return _verdict(claim.installed, f"{found[0].command} is at {found[0].path}")


def _absent(program: str, seen: Installation, expected: bool) -> Check:
    if seen.other_versions and expected:
        return _unchecked(f"{program} is not on PATH, but {seen.other_versions[0]} is installed")
    return _verdict(not expected, f"{program} is not on PATH")


def _version(claim: VersionClaim, seen: Installation) -> Check:
    if not seen.executables:
        return _absent(claim.program, seen, expected=True)
    # "python" is the language's name too, so any of its commands may answer for it.
    named = [executable for executable in seen.executables if executable.command == claim.program != "python"]
    answers = [(found.command, found.version) for found in named or seen.executables if found.version]
    if not answers:
        return _unchecked(f"the version of {claim.program} could not be read")
    for command, version in answers:
        if known_programs.satisfies(version, claim.version, command):
            return _verdict(True, f"{command} is {version}")
    command, version = answers[0]
    if other := next((other for other in seen.other_versions if known_programs.satisfies(other, claim.version)), None):
        return _unchecked(f"{command} is {version}, and {other} is installed too")
    live = version.removeprefix("1.") if command == "java" else version
    return _verdict(False, f"{command} is {version}", known_programs.upgraded(claim.version, live))


def _setting(claim: SettingClaim, seen: FileText) -> Check:
    values = config_values.values_of(claim.key, seen.text, PurePath(claim.path).name)
    if not values:
        if claim.exact_key and not config_values.mentions_key(claim.key, seen.text):
            return _verdict(False, f"{claim.path} does not set {claim.key}")
        return _unchecked(f"no value for {claim.key} was found in {claim.path}")
    if mask(assignment := f"{claim.key}={claim.value}") != assignment:
        return _unchecked("secrets are not compared")
    agreements = [config_values.same_value(claim.value, value) for value in values]
    if True in agreements:
        return _verdict(True, f"{claim.key} is {claim.value} in {claim.path}")
    if None in agreements:
        return _unchecked(f"{claim.key} in {claim.path} cannot be compared with {claim.value}")
    assignment = f"{claim.key}={values[0]}"
    is_secret = seen.private or _MAY_BE_SECRET.search(assignment[:300]) or mask(assignment) != assignment
    showable = not is_secret and len(set(values)) == 1
    live = _shown(values[0], "") if showable else ""
    return _verdict(False, f"{claim.key} is {live or 'something else'} in {claim.path}", live or None)


def _branch(claim: BranchClaim, seen: Repository) -> Check:
    if not claim.checked_out:
        exists = claim.branch in seen.branches or claim.branch == seen.branch
        return _verdict(exists, f"{claim.path} has {'a' if exists else 'no'} branch {claim.branch}")
    if seen.branch is None:
        return _unchecked(f"{claim.path} has a detached HEAD, as during a rebase")
    return _verdict(seen.branch == claim.branch, f"{claim.path} is on {_shown(seen.branch, 'another branch')}")


def _remote(claim: RemoteClaim, seen: Repository) -> Check:
    remotes = [(name, url) for name, url in seen.remotes if claim.name in ("", name)]
    if not remotes:
        return _verdict(False, f"{claim.path} has no remote {claim.name}".rstrip())
    host, path = _place(claim.url)
    for name, url in remotes:
        live_host, live_path = _place(url)
        is_alias = "." not in live_host or live_host.startswith(host)
        if live_path == path and (live_host == host or is_alias):
            return _verdict(True, f"{_shown(name, 'a remote')} is {_shown(url, claim.url)}")
    name, url = remotes[0]
    return _verdict(False, f"{_shown(name, 'the remote')} is {_shown(url, 'another URL')}")


def _place(url: str) -> tuple[str, str]:
    """The host and path of a remote, which its SSH and HTTPS forms share."""
    address = url.lower().rpartition("://")[2].rpartition("@")[2].rstrip("/").removesuffix(".git")
    host, _, path = re.sub(r":\d+/|:/?", "/", address, count=1).partition("/")
    return (host.removeprefix("www."), path) if "." in host or ":" in url else ("", address)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+", text.lower()))


def _shown(value: str, otherwise: str) -> str:
    return value if _SHOWABLE.fullmatch(value) and mask(value) == value else otherwise


def _verdict(agrees: bool, observed: str, correction: str | None = None) -> Check:
    if agrees:
        return Check(Status.CONFIRMED, mask(observed))
    return Check(Status.CONTRADICTED, mask(observed), correction)


def _unchecked(reason: str) -> Check:
    return Check(Status.UNCHECKED, mask(reason))
