"""`/cortex` and `/reasoning-router`. The gateway runs commands on its event loop, so each moves to a thread."""

import asyncio
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from . import hermes, memory
from .client import Json, NoAnswerError, RefusedError
from .link import DaemonLink, PausedError
from .notices import name_of, why_skipped
from .sessions import Hint, Session, Sessions, fingerprint

_SECONDS = 15.0
_MAX_LINES, _MAX_ROWS = 20, 8
_USAGE = "Usage: /cortex [status|context|memory|usage]"
_ABSENT = "cortexd is not answering, so Hermes is working without it. Run `cortexd doctor` on its machine."
_NO_CHAT = "(unknown chat)"
"""Matches no one. With neither a key nor a session, the daemon would answer as it does the owner."""
_VERDICTS = {"warn": "may be prompt injection", "redact": "was removed", "block": "blocked the file"}
_CODE_OR_PATH = re.compile(
    r"(?P<code>```[^`\n]*\n[^`]*```$|`[^`\n]+`)|(?P<path>(?<![/:\w.])~?/[\w./\\-]*\.\w+)|`", re.MULTILINE
)
_ATTACHMENT_MARK = re.compile(r"media(?=:)|!(?=\[)|<(?=img)", re.IGNORECASE)


class Commands:
    def __init__(self, link: DaemonLink, ctx: Any, sessions: Sessions) -> None:
        self._link, self._ctx, self._sessions = link, ctx, sessions

    async def cortex(self, args: str = "") -> str:
        view, *rest = args.split(maxsplit=1) or ["status"]
        answers: dict[str, Callable[[], str]] = {
            "status": lambda: _lines(self._status(self._link)),
            "context": lambda: _lines(self._context(self._link)),
            "memory": lambda: self._memory("".join(rest)),
            "usage": lambda: _lines(_tokens(self._link)),
        }
        answer = answers.get(view.lower())
        return await asyncio.to_thread(_answer, self._link, answer) if answer else _USAGE

    async def router(self, args: str = "") -> str:
        def ask() -> str:
            key, session_id = hermes.commanding_chat(self._ctx)
            session = self._sessions.find(hermes.home(), session_id) if session_id else None
            reply = self._link.ask(
                "/v1/router/command",
                _SECONDS,
                args=args,
                deadline_seconds=_SECONDS,
                home=hermes.home(),
                session_key=key or (None if session_id else _NO_CHAT),
                session_id=session.id if session else session_id,
            )
            return str(reply["text"])

        return await asyncio.to_thread(_answer, self._link, ask)

    def _memory(self, args: str) -> str:
        key, session_id = hermes.commanding_chat(self._ctx)
        chat = fingerprint(key or session_id)
        return str(
            self._link.ask("/v1/memory/command", _SECONDS, args=args, chat=chat, **memory.agents_world())["text"]
        )

    def _status(self, link: DaemonLink) -> list[str]:
        version, home = link.client.ask("/v1/health", timeout=_SECONDS)["version"], hermes.home()
        rows = link.ask("/v1/attention", _SECONDS, cwd=self._place()[1], home=home, for_chat=True)["rows"]
        verdict = f"{len(rows)} to look at:" if rows else "Nothing needs attention in this profile or project."
        lines = [f"cortexd {version} is running. {verdict}"]
        for row in rows[:_MAX_ROWS]:
            mark = "✗" if row["severity"] == "error" else "⚠️"
            lines += [" ".join(f"{mark} {row['title']}: {row['detail']}".split()), f"    {row['remedy']}"]
        if len(rows) > _MAX_ROWS:
            lines.append(f"and {len(rows) - _MAX_ROWS} more; run `cortexd` on its machine.")
        return [*lines, "More: /cortex context, /cortex memory, /cortex usage, /reasoning-router"]

    def _place(self) -> tuple[Session | None, Path]:
        """The commanding chat's session, and the project in its hand."""
        _, session_id = hermes.commanding_chat(self._ctx)
        session = self._sessions.find(hermes.home(), session_id) if session_id else None
        return session, Path((session and (session.project or session.cwd)) or hermes.working_directory())

    def _context(self, link: DaemonLink) -> list[str]:
        session, cwd = self._place()
        project = session.project if session else None
        reply = link.ask("/v1/context", _SECONDS, cwd=cwd, home=hermes.home(), dry_run=True)
        name, outcome = name_of(str(cwd), cwd.parent), ":" if reply["files"] else " no project file."
        lines = [
            f"This chat is working in {name}, which loads{outcome}"
            if project
            else f"A session in {name} loads{outcome}"
        ]
        for file in filter(None, [*reply["files"], reply["soul"]]):
            mark = "✓" if file["verdict"] == "clean" else "⚠️"
            lines.append(f"{mark} {name_of(file['path'], cwd)}, {file['chars']:,} characters")
            lines += [f"    {remark}" for remark in (*_findings(file), *file["notices"])]
        hinted = _hint_lines(session.hints if session else [], cwd)
        for file in reply["files"]:
            hinted.pop(file["path"], None)
        skipped = (skip for skip in reply["skipped"] if skip["path"] not in hinted)
        lines += [line for group in hinted.values() for line in group]
        return lines + [f"– {name_of(skip['path'], cwd)} is skipped: {why_skipped(skip)}" for skip in skipped]


def _hint_lines(hints: list[Hint], cwd: Path) -> dict[str, list[str]]:
    """By path, what the model got of each file below `cwd`. A later hint replaces an earlier one."""
    lines = {}
    for hint in hints:
        for path in (path for path in (*hint.paths, *hint.listed) if Path(path).is_relative_to(cwd)):
            if path in hint.listed:
                lines[path] = [f"– {name_of(path, cwd)} is not loaded; the agent got its path"]
            else:
                cut = [f"    {hint.cuts[path]}"] if path in hint.cuts else []
                lines[path] = [f"+ {name_of(path, cwd)} came with a tool's result", *cut]
    return lines


def _answer(link: DaemonLink, ask: Callable[[], str]) -> str:
    link.resume()  # A person who asks has often just fixed something.
    try:
        return _as_text(ask()) if link.is_up() else _ABSENT
    except RefusedError as error:
        return _as_text(str(error))
    except (NoAnswerError, PausedError, KeyError, TypeError):
        return _ABSENT


def _as_text(answer: str) -> str:
    """A gateway uploads the files and pictures that an answer names, except for a path that is written as code."""

    def guarded(found: re.Match[str]) -> str:
        # A stray backtick would pair with the next one, and leave a path outside.
        return found["code"] or (f"`{found['path']}`" if found["path"] else "'")

    return _CODE_OR_PATH.sub(guarded, _ATTACHMENT_MARK.sub(r"\g<0> ", answer))


def _lines(lines: list[str]) -> str:
    more = len(lines) - _MAX_LINES
    return "\n".join([*lines[:_MAX_LINES], f"and {more} more lines"] if more > 1 else lines)


def _tokens(link: DaemonLink) -> list[str]:
    return list(link.ask("/v1/usage", _SECONDS, home=hermes.home())["summary"])


def _findings(file: Json) -> Iterator[str]:
    """Without excerpts: a chat can be quoted back to the model."""
    for finding in file["findings"][:3] if file["verdict"] != "clean" else ():
        outcome = _VERDICTS[file["verdict"] if finding["severity"] == "threat" else "warn"]
        yield f"line {finding['line']} {outcome}: it {finding['message']}"
