"""Handing freed memory back to the system. glibc keeps it unless asked."""

import ctypes

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None)


def release_freed_memory() -> None:
    """Does nothing where the C library has no way to ask."""
    if _TRIM:
        _TRIM(0)
