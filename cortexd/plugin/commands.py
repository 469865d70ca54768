"""`/cortex` and `/reasoning-router`. The gateway runs commands on its event loop, so each moves to a thread."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial

from ..client import Json, NoAnswerError, RefusedError
from . import hermes, memory
from .hooks import Hooks
from .link import Link, PausedError
from .notices import name_of

_SECONDS = 15.0
_MAX_LINES = 20
_USAGE = "Usage: /cortex [status|context|memory]"
_ABSENT = "cortexd is not answering, so Hermes is working without it. Run `cortexd doctor` on its machine."
_VERDICTS = {"warn": "may be prompt injection", "redact": "was removed", "block": "blocked the file"}


async def cortex(link: Link, hooks: Hooks, args: str = "") -> str:
    views: dict[str, Callable[[Link], list[str]]] = {
        "status": _status,
        "context": partial(_context, min_chars=hooks.min_chars),
        "memory": _memory,
    }
    show = views.get(args.strip().lower() or "status")
    return await asyncio.to_thread(_answer, link, lambda: _lines(show(link))) if show else _USAGE


async def router(link: Link, args: str = "") -> str:
    def ask() -> str:
        return str(
            link.ask("/v1/router/command", _SECONDS, args=args, deadline_seconds=_SECONDS, home=hermes.home())["text"]
        )

    return await asyncio.to_thread(_answer, link, ask)


def _answer(link: Link, ask: Callable[[], str]) -> str:
    link.resume()  # A person who asks has often just fixed something.
    try:
        return ask() if link.is_up() else _ABSENT
    except RefusedError as error:
        return str(error)
    except (NoAnswerError, PausedError, KeyError, TypeError):
        return _ABSENT


def _lines(lines: list[str]) -> str:
    more = len(lines) - _MAX_LINES
    return "\n".join([*lines[:_MAX_LINES], f"and {more} more lines"] if more > 1 else lines)


def _status(link: Link) -> list[str]:
    health = link.client.ask("/v1/health", timeout=_SECONDS)
    warnings = [f"⚠️ {' '.join(warning['message'].split())}" for warning in health["warnings"]]
    return [
        f"cortexd {health['version']} is running.",
        *warnings,
        "More: /cortex context, /cortex memory, /reasoning-router",
    ]


def _context(link: Link, min_chars: int | None) -> list[str]:
    cwd = hermes.working_directory()
    reply = link.ask(
        "/v1/context", _SECONDS, cwd=cwd, home=hermes.home(), min_chars=min_chars or hermes.size_limit(None)
    )
    lines = [f"A new session in {name_of(str(cwd), cwd.parent)} loads{':' if reply['files'] else ' no project file.'}"]
    for file in filter(None, [*reply["files"], reply["soul"]]):
        mark = "✓" if file["verdict"] == "clean" else "⚠️"
        lines.append(f"{mark} {name_of(file['path'], cwd)}, {file['chars']:,} characters")
        lines += [f"    {remark}" for remark in (*_findings(file), *file["notices"])]
    return lines + [f"– {name_of(skip['path'], cwd)} is skipped: {skip['reason']}" for skip in reply["skipped"]]


def _findings(file: Json) -> Iterator[str]:
    """Without excerpts: a chat can be quoted back to the model."""
    for finding in file["findings"][:3] if file["verdict"] != "clean" else ():
        outcome = _VERDICTS[file["verdict"] if finding["severity"] == "threat" else "warn"]
        yield f"line {finding['line']} {outcome}: it {finding['message']}"


def _memory(link: Link) -> list[str]:
    entries = memory.check(link, _SECONDS)
    false = [entry for entry in entries if entry["status"] == "contradicted"]
    if not false:
        confirmed = sum(entry["status"] == "confirmed" for entry in entries)
        return [f"No memory is contradicted ({len(entries)} in all, {confirmed} confirmed on this machine)."]
    return [
        f"No longer true ({len(false)} of {len(entries)}):",
        *(
            f"✗ {memory.quote(one['text']) if one['verdict'] == 'clean' else one['id']} Now {memory.evidence(one)}."
            for one in false
        ),
        "Ask me to correct them, or run `cortexd memory fix`.",
    ]
