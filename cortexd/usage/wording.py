"""Usage in words, for the terminal, a chat and the dashboard."""

from cortexd.text.wording import count

CAUSES = {
    "effort_changed": "the effort changed",
    "expired": "the cache had expired",
    "compacted": "the history was compacted",
    "prompt_edited": "the system prompt or the tools changed",
    "model_changed": "the model changed",
    "unknown": "no known cause",
}
PARTS = {"context_tokens": "context files", "memory_tokens": "memory", "notes_tokens": "cortexd's notes"}


def share(part: int, whole: int) -> str:
    """A small share keeps a decimal, so that it does not read as none."""
    ratio = part / whole if whole else 0
    return f"{ratio:.1%}" if 0 < ratio < 0.1 else f"{ratio:.0%}"


def kept(turns: int, tokens: int) -> str:
    return f"Routing kept the effort on {count(turns, 'turn')}, where a change would have re-read {tokens:,} tokens."
