"""The agent's one tool. Its description is sent on every turn, so every word counts."""

import json
from pathlib import Path
from typing import Any

from . import hermes, places
from .client import Json, NoAnswerError, RefusedError
from .link import DaemonLink, without_none
from .sessions import Session, Sessions

NAME = "cortex"
SCHEMA = {
    "name": NAME,
    "description": (
        "resolve: cited evidence on `query` from live checks, history, memory and docs. "
        "search: the wiki. view: wiki page or skill `name` (part `file`). "
        "add: `sources` to the wiki. learn: skill `name` from `sources`. "
        'Before add or learn, read skill_view("cortexd:knowledge").'
    ),
    "parameters": {
        "type": "object",
        "properties": {
            "action": {"type": "string", "enum": ["resolve", "search", "view", "add", "learn"]},
            "query": {"type": "string"},
            "name": {"type": "string"},
            "file": {"type": "string"},
            "sources": {"type": "array", "items": {"type": "string"}},
        },
        "required": ["action"],
    },
}

_NEEDS = {
    "resolve": ("query",),
    "search": ("query",),
    "view": ("name",),
    "add": ("sources",),
    "learn": ("name", "sources"),
}
_READ_SECONDS, _WRITE_SECONDS = 15, 60
_ANSWER_FIELDS = ("answer", "confidence", "action", "citation", "conflicts", "next_step", "recorded")
_CANDIDATE_FIELDS = ("citation", "confidence", "section", "age_days", "warning")
_LEAST_SHOWN_BYTES = 300
_EVIDENCE_BYTES = 4_000
"""About 1,000 tokens. A character of Chinese is three bytes, and about as costly as that much English."""


def run(link: DaemonLink, sessions: Sessions, args: Json, session_id: str | None = None, **_: Any) -> str:
    action = str(args.get("action", "resolve"))
    try:
        if action not in _NEEDS:
            reply: Json = {"error": f"action must be one of {', '.join(_NEEDS)}"}
        elif missing := [name for name in _NEEDS[action] if not args.get(name)]:
            reply = {"error": f"{action} needs {' and '.join(missing)}"}
        elif not session_id:  # Without it the daemon would answer as it does the owner.
            reply = {"error": "this tool works only inside a session"}
        elif not link.is_up():
            raise NoAnswerError("it is not running")
        else:
            reply = _act(link, action, args, session_id, sessions.find(hermes.home(), session_id))
    except RefusedError as error:
        reply = {"error": str(error)}
    except NoAnswerError:
        reply = {"error": "cortexd did not answer; use your other tools"}
    return json.dumps(reply, ensure_ascii=False)


def _act(link: DaemonLink, action: str, args: Json, session_id: str, session: Session | None) -> Json:
    """The session, the project and the wiki bound what the model may see, so they are no arguments of the tool."""

    def ask(route: str, seconds: float = _READ_SECONDS, **fields: object) -> Json:
        body = without_none({"session_id": session_id, "home": hermes.home(), **fields})
        return link.client.ask(route, body, timeout=seconds)

    cwd = Path((session and (session.project or session.cwd)) or hermes.working_directory())
    query, name, file, sources = (args.get(key) or None for key in ("query", "name", "file", "sources"))
    sources = [sources] if isinstance(sources, str) else sources
    sandboxed = hermes.world()["sandboxed"]
    wiki = places.wiki_path()
    if action == "resolve":
        memories = session and session.memories
        reply = ask("/v1/resolve", question=query, cwd=cwd, wiki=wiki, record=True, memories=memories, **hermes.world())
        return evidence(reply)
    if action == "search":
        return ask("/v1/wiki/search", query=query, wiki=wiki, sandboxed=sandboxed)
    if action == "add":
        return ask("/v1/wiki/add", _WRITE_SECONDS, sources=sources, cwd=cwd, title=name, wiki=wiki, sandboxed=sandboxed)
    if action == "learn":
        return ask(
            "/v1/skills/learn",
            _WRITE_SECONDS,
            name=name,
            sources=sources,
            cwd=cwd,
            description=query,
            sandboxed=sandboxed,
        )
    if file:
        return ask("/v1/skills/view", name=name, file=file)
    try:
        return ask("/v1/wiki/page", name=name, wiki=wiki, sandboxed=sandboxed)
    except RefusedError as no_page:
        try:
            return ask("/v1/skills/view", name=name)
        except RefusedError as no_skill:
            return {"error": f"{no_page} Also: {no_skill}"}


def evidence(reply: Json) -> Json:
    """The answer and the candidates, with nothing said twice. The last candidates are shortened to fit."""
    shown = {key: reply[key] for key in _ANSWER_FIELDS if reply.get(key) or key == "answer"}
    if "conflicts" in shown:
        shown["conflicts"] = [
            f"{one['loser']['citation']} {one['loser']['value'][:80]}: {one['ruling']}"
            for one in reply["conflicts"][:3]
        ]
    candidates, texts = [], []
    for one in reply["candidates"]:
        place = f"{one['where']}:{one['line']}" if one["line"] else one["where"]
        candidates.append({"where": place} | {key: one[key] for key in _CANDIDATE_FIELDS if one[key]})
        texts.append(one["text"])
    if candidates and reply["answer"] and texts[0] in reply["answer"]:
        texts[0] = "(the answer)"
    elif candidates and reply["answer"] and reply["answer"].strip("… ") in texts[0]:
        shown["answer"], texts[0] = texts[0], "(the answer)"
    room = _EVIDENCE_BYTES - len(json.dumps([shown, candidates], ensure_ascii=False).encode(errors="replace"))
    for place, (candidate, text) in enumerate(zip(candidates, texts, strict=True)):
        data = text.encode(errors="replace")
        share = max(room - _LEAST_SHOWN_BYTES * (len(texts) - place - 1), _LEAST_SHOWN_BYTES)
        candidate["text"] = text if len(data) <= share else f"{data[:share].decode(errors='ignore')} …"
        room -= min(len(data), share)
    return shown | ({"candidates": candidates} if candidates else {})
