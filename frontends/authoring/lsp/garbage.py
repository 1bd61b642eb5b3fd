"""Tunes Python's collector for a process that compiles at every keystroke."""

import gc

# Compiling makes many objects and little garbage. With Python's own 700, a third of the time goes on looking for it.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def collect_seldom() -> None:
    """For the whole process."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
