"""How a build tells its caller what it is doing."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

_LOG = logging.getLogger("corefkb")


class Progress:
    """Writes to the `corefkb` logger. The command line draws bars instead."""

    def begin(self, step: str, total: int | None = None) -> None:
        """A step starts, and the one before has ended. `total` is its number of tasks."""
        _LOG.info("%s", step)

    def update(self, done: int) -> None:
        """May be called from another thread."""

    def warn(self, message: str) -> None:
        _LOG.warning("%s", message)


@contextmanager
def quiet_libraries() -> Iterator[None]:
    """Keep Beam's logs from the terminal, unless the caller has set up logging.

    Beam sets up logging for the whole process, even on import, if it finds no handler.
    """
    root = logging.getLogger()
    ours_only, level = logging.StreamHandler(), root.level
    ours_only.setLevel(logging.WARNING)
    ours_only.addFilter(logging.Filter(_LOG.name))
    if not root.handlers:
        root.addHandler(ours_only)
    try:
        yield
    finally:
        root.removeHandler(ours_only)
        root.setLevel(level)
