import gc
import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell ignores Ctrl-C for a job in the background, and so would every command that a test starts and interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Nothing in tests/released/ may be edited, so its slow tests are marked from here."""
    for item in items:
        if "test_released.py::test_a_source_compiles_and_passes_its_tests[scn/shipped/" in item.nodeid:
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Compiling makes many objects and little garbage, and each search for it would go through every test's data."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
