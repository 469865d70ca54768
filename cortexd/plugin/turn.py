"""One turn of one agent, from the user's message to the reply."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

from .hermes import Agent
from .sessions import Session


@dataclass
class Turn:
    agent: Agent
    home: Path
    session_id: str
    session: Session
    chat: str
    """Outlives the session, so that /new does not repeat a notice."""
    message: str
    is_routed: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Tools finish on threads of their own."""
