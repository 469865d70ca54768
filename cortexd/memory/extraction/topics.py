"""What a path or a port is for, in a form that two entries can share."""

import re

from cortexd.memory.extraction.literals import LITERAL
from cortexd.memory.extraction.note import Note

_FILLER = """
    the a an my our user user's s is are now currently lives live located kept keeps stored in at on under to port ports
    runs running listens listening served serves bound local locally moved has been it this
    and path dir directory folder
"""
_FILLER_WORDS = frozenset(_FILLER.split())
_TOO_GENERAL = ("repo", "repository", "project", "code", "config", "script", "file", "logs", "app", "server", "service")
_STATES_A_PLACE = re.compile(r"\b(?:is|are|lives?|runs|listens|moved|port)\b|:$", re.IGNORECASE)


def subject_at(note: Note, position: int) -> str:
    """`api` for both "The API is on port" and "API port:"."""
    phrases = re.split(rf"[,;]|{LITERAL}|\bfrom\b|\d{{3,}}", note.lead(position).lower())
    phrase = phrases[0] if "moved" in phrases[0] else phrases[-1]
    return " ".join(word for word in re.findall(r"[\w-]+", phrase) if word not in _FILLER_WORDS)


def topic_at(note: Note, position: int) -> str:
    """Empty after the first clause, where "the API" may be that of whatever the entry began with."""
    if note.clause_at(position).start or not _STATES_A_PLACE.search(note.lead(position)):
        return ""
    subject = subject_at(note, position)
    return "" if subject in _TOO_GENERAL else subject
