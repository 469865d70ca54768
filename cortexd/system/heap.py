"""Handing freed memory back to the system. glibc keeps it unless asked."""

import ctypes


def release_freed_memory() -> None:
    """Does nothing where the C library has no way to ask."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
