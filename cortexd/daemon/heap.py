"""Keeping Python and glibc from holding on to freed memory."""

import ctypes
import gc

_LIBRARY = ctypes.CDLL(None)
_IS_GLIBC = hasattr(_LIBRARY, "gnu_get_libc_version")
_M_ARENA_MAX = -8  # From glibc's malloc.h.


def share_one_heap() -> None:
    """glibc would create up to eight arenas a core, each fragmented, though Python's threads mostly take turns."""
    if _IS_GLIBC:
        _LIBRARY.mallopt(_M_ARENA_MAX, 1)


def settle() -> None:
    """What is loaded by now stays. A collector that leaves it out runs sooner and stops other threads for less long."""
    gc.collect()
    gc.freeze()
    gc.collect()  # How often a full collection runs depends on how much the last one kept.


def release_freed_memory() -> None:
    if _IS_GLIBC:
        _LIBRARY.malloc_trim(0)
