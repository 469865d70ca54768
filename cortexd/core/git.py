"""Reading a repository without running anything that it configures, and without the network."""

import os
from datetime import UTC, datetime
from pathlib import Path

from cortexd.core.subprocesses import find_program, run

_MAX_OUTPUT = 32 * 2**20
_NO_DIFF_PROGRAMS = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=all")
# The subcommands that may run, with the options that keep each from starting another program.
_READERS: dict[str, tuple[str, ...]] = {
    "check-ignore": (),
    "config": (),
    "diff": _NO_DIFF_PROGRAMS,
    "diff-tree": _NO_DIFF_PROGRAMS,
    "for-each-ref": (),
    "log": (*_NO_DIFF_PROGRAMS, "--no-show-signature"),
    "ls-files": (),
    "rev-list": (),
    "rev-parse": (),
    "status": ("--ignore-submodules=all",),
    "symbolic-ref": (),
}
_COMPARES_WORK_TREE = frozenset({"diff", "ls-files", "status"})
_SETTINGS = (
    *("core.fsmonitor=", f"core.hooksPath={os.devnull}", "core.quotePath=false", "protocol.allow=never"),
    *("gpg.program=", "gpg.ssh.program=", "gpg.x509.program="),
)
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
    "PATH": os.defpath,
}
_INHERITED = ("HOME", "XDG_CONFIG_HOME", "DEVELOPER_DIR")


def git(directory: Path, subcommand: str, *arguments: str, stdin: str | None = None, timeout: float = 5) -> str | None:
    """What a reading subcommand prints in `directory`, or None if git is missing, fails or is too slow.

    Status 1 counts as an answer, since it is how `check-ignore`, `config` and `--quiet` say "nothing".
    Put text from a file after `--`, or on `stdin`.
    """
    safeguards = _READERS[subcommand]
    program = find_program("git", os.environ.get("PATH", os.defpath), outside=directory)
    if program is None:
        return None
    settings = list(_SETTINGS)
    if subcommand in _COMPARES_WORK_TREE:
        filters = git(directory, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", timeout=timeout)
        if filters is None or "=" in filters:  # `-c` cannot name such a filter, so it cannot be turned off.
            return None
        settings += [f"{key}=" for key in filters.split("\0") if key]
    overrides = [word for setting in settings for word in ("-c", setting)]
    done = run(
        [str(program), "--no-pager", *overrides, subcommand, *safeguards, *arguments],
        cwd=directory,
        environment={name: os.environ[name] for name in _INHERITED if name in os.environ} | _ENVIRONMENT,
        timeout=timeout,
        max_bytes=_MAX_OUTPUT,
        stdin=stdin,
    )
    return done.output if done and done.status in (0, 1) else None


def last_commit_time(directory: Path) -> datetime | None:
    seconds = (git(directory, "log", "-1", "--format=%ct") or "").strip()
    return datetime.fromtimestamp(int(seconds), UTC) if seconds.isdecimal() and len(seconds) < 12 else None
