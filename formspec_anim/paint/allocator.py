"""Settings of the C library's allocator."""

import ctypes
import sys
from functools import cache

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # see `man mallopt`


@cache
def keep_freed_memory() -> None:
    """Tells glibc to reuse freed images. Fetching their memory anew makes drawing 20-60% slower."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # These are the highest values that glibc would choose by itself.
        mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
        mallopt(_M_TRIM_THRESHOLD, 64 * 2**20)


def release_freed_memory() -> None:
    """Tells glibc to give back the gaps that freed images leave. A long run gathers ever more."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
