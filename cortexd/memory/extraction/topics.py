"""What a path or a port is for, in a form that two entries can share."""

import re

from cortexd.memory.extraction.note import LITERAL, Note

_FILLER = """
    the a an my our user user's s is are now currently lives live located kept keeps stored in at on under to port ports
    runs running listens listening served serves bound local locally moved has been and path dir directory folder
"""
_FILLER_WORDS = frozenset(_FILLER.split())


def topic(note: Note, position: int) -> str:
    """`api` for both "The API is on port" and "API port:"."""
    phrase = re.split(rf"[,;]|{LITERAL}|\bfrom\b|\d{{3}}", note.lead(position).lower())
    subject = phrase[0] if len(phrase) > 1 and re.search(r"\bmoved\b", phrase[0]) else phrase[-1]
    words = [word for word in re.findall(r"[\w-]+", subject) if word not in _FILLER_WORDS]
    heading = re.findall(r"[\w-]+", note.clause_at(position).heading.lower())
    return " ".join([*heading, *words]) if words else ""
