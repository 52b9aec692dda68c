"""Time and memory that the package's own long-running processes would otherwise waste."""

import ctypes
import gc
import sys


def collect_rarely() -> None:
    """Importing the libraries makes millions of lasting objects, and Python would sift them again and again."""
    gc.set_threshold(100_000)


def hand_back() -> None:
    """Compiling frees hundreds of megabytes, which glibc keeps from the system until it is asked."""
    gc.collect(1)
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
