"""A lock for each key, so that slow work on one session or project holds up no other."""

import threading
from collections.abc import Hashable
from weakref import WeakValueDictionary


class Locks:
    """A key's lock lives only while someone holds or awaits it, so there is no table to bound."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()

    def __getitem__(self, key: Hashable) -> threading.Lock:
        with self._guard:
            return self._locks.setdefault(key, threading.Lock())
