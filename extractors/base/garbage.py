"""Pausing Python's search for cycles, which takes long among many new objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collecting() -> Iterator[None]:
    """For bounded work that makes no cycles. It affects every thread."""
    if not gc.isenabled():  # another thread's pause may end now, and must not be undone
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
