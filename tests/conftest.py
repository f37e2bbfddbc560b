import os
import signal

import pytest
from hypothesis import settings

# On a busy machine, threads that spin while they wait make tiny matrices very slow.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# Every module of tests/fixtures is a plugin, so that its fixtures serve the whole suite.
pytest_plugins = [
    f"tests.fixtures.{name.removesuffix('.py')}"
    for name in sorted(os.listdir(os.path.join(os.path.dirname(__file__), "fixtures")))
    if name.endswith(".py")
]


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests, as CI does")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--slow") or os.environ.get("CI"):
        return
    for item in items:
        if item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.skip(reason="slow: runs in CI, or with --slow"))


@pytest.fixture(autouse=True, scope="session")
def _ctrl_c_reaches_subprocesses():
    """A run that a shell starts in the background ignores SIGINT, and so would its children."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
