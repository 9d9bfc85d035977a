"""Keeps glibc from holding on to memory that the service has freed. With another C library, this does nothing."""

import ctypes

_LIBRARY = ctypes.CDLL(None)
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def use_one_heap() -> None:
    """By default each thread gets a heap of its own, which stays as large as its largest job made it."""
    if hasattr(_LIBRARY, "mallopt"):
        for option, value in ((_M_ARENA_MAX, 1), (_M_MMAP_THRESHOLD, 4 * 2**20), (_M_TRIM_THRESHOLD, 8 * 2**20)):
            _LIBRARY.mallopt(option, value)


def trim_heap() -> None:
    if hasattr(_LIBRARY, "malloc_trim"):
        _LIBRARY.malloc_trim(0)
