"""Reading and rewriting the texts of a request, in each of the providers' shapes.

What is changed is copied, never mutated: the lists belong to Hermes's history.
"""

from collections.abc import Callable, Iterator
from typing import Any

from .client import Json

_SYSTEM_ROLES = ("system", "developer")


def rewrite_system(request: Json, rewrite: Callable[[list[str]], list[str]]) -> Json:
    """`rewrite` gets the text of each of the system prompt's blocks."""
    for key in ("instructions", "system"):
        if request.get(key):
            return request | {key: _rewritten(request[key], rewrite)}
    first, *rest = request.get("messages") or [{}]
    if first.get("role") not in _SYSTEM_ROLES:
        return request
    return request | {"messages": [first | {"content": _rewritten(first["content"], rewrite)}, *rest]}


def system_texts(request: Json) -> list[str]:
    found: list[str] = []

    def note(texts: list[str]) -> list[str]:
        found.extend(texts)
        return texts

    rewrite_system(request, note)
    return found


def user_texts(request: Json) -> list[str]:
    """What the user's messages say, without the tool results that some shapes put in them."""
    items = request.get("input") or request.get("messages") or ()
    contents = (item.get("content") for item in items if isinstance(item, dict) and item.get("role") == "user")
    blocks: Iterator[Json] = (
        block for content in contents for block in (content if isinstance(content, list) else [{"text": content}])
    )
    return [block["text"] for block in blocks if _is_text(block)]


def rewrite_tool_results(request: Json, rewrite: Callable[[str, list[str]], list[str]]) -> Json:
    """`rewrite` gets each result's call id and the text of its blocks, oldest result first."""

    def visit(item: Any) -> Any:
        match item:
            case {"role": "tool", "tool_call_id": call_id, "content": content}:  # Chat completions.
                key = "content"
            case {"type": "tool_result", "tool_use_id": call_id, "content": content}:  # Anthropic.
                key = "content"
            case {"type": "function_call_output", "call_id": call_id, "output": content}:  # Responses.
                key = "output"
            case {"role": "user", "content": list(blocks)}:
                return item | {"content": [visit(block) for block in blocks]}
            case _:
                return item
        return item | {key: _rewritten(content, lambda texts: rewrite(str(call_id), texts))}

    key = "input" if "input" in request else "messages"
    return request | {key: [visit(item) for item in request[key]]} if isinstance(request.get(key), list) else request


def _rewritten(content: Any, rewrite: Callable[[list[str]], list[str]]) -> Any:
    if isinstance(content, str):
        return rewrite([content])[0]
    texts = [block["text"] for block in content if _is_text(block)] if isinstance(content, list) else []
    if not texts:
        return content
    replacements = iter(rewrite(texts))
    return [block | {"text": next(replacements)} if _is_text(block) else block for block in content]


def _is_text(block: Any) -> bool:
    return isinstance(block, dict) and isinstance(block.get("text"), str)
