"""All that we change about a Python process."""

import ctypes
import gc
import platform
import resource
import sys
import time

OPEN_FILES = 8192
RETURN_SECONDS = 0.5
M_MMAP_THRESHOLD = -3  # from malloc.h
LARGE_BYTES = 128 * 1024  # a block from this size on goes back to the system as soon as it is freed

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_returned_at = 0.0


def tune() -> None:
    # By default the collector walks through all waiting visits, or all rows of a list, after every few lines of work.
    gc.set_threshold(50_000)
    # At the default of 5 ms, a visit that parses a page would stall the admin's queries, row by row.
    sys.setswitchinterval(0.0005)
    if _glibc:  # it would raise this limit by itself, and then keep the room of every large page
        _glibc.mallopt(M_MMAP_THRESHOLD, LARGE_BYTES)


def return_freed_memory() -> None:
    """Call it often. Linux's allocator has many heaps, and each would keep the room of its largest parsed page."""
    global _returned_at
    if _glibc and time.monotonic() > _returned_at + RETURN_SECONDS:
        _glibc.malloc_trim(0)
        _returned_at = time.monotonic()


def allow_open_files() -> int:
    """Raise the limit, which a laptop sets as low as 256, as far as we need and may. Gives the new one."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if not 0 <= soft < OPEN_FILES:
        return OPEN_FILES
    allowed = OPEN_FILES if hard < 0 else min(OPEN_FILES, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed
