"""One turn of one agent, from the user's message to the reply."""

import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from .hermes import Agent
from .report import Outcomes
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
    outcomes: Outcomes
    note: str = ""
    """What was given to Hermes to add to the message."""
    said: str = ""
    """The user's earlier messages, with their notes."""
    requests: int = 0
    is_routed: bool = False
    reported_at: float = field(default_factory=time.monotonic)
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Tools finish on threads of their own."""
