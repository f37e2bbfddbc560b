import gc
import sys
from contextlib import ExitStack

from extractors.base.garbage import without_collecting


def test_a_pause_that_ends_as_another_begins_leaves_the_collector_on():
    """As when threads switch just after the second has found the collector off."""
    first = ExitStack()
    first.enter_context(without_collecting())

    def end_the_first(_frame, event, function):
        if event == "c_return" and function is gc.isenabled:
            first.close()

    sys.setprofile(end_the_first)
    try:
        with without_collecting():
            pass
        assert gc.isenabled()
    finally:
        sys.setprofile(None)
        gc.enable()
