"""How the scripts print: each figure beside its target, and an exit status of 1 if one is missed."""

import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool = True


def report(*parts: Callable[[], Iterable[Figure]]) -> None:
    """Run the parts that the command line names, or else all of them."""
    known, missed = {part.__name__: part for part in parts}, False
    if not set(sys.argv[1:]) <= set(known):
        sys.exit(f"{sys.modules['__main__'].__doc__}\nName any of: {', '.join(known)}")
    for name in sys.argv[1:] or known:
        for figure in known[name]():
            verdict = f"target {figure.target:14}{'met' if figure.met else 'MISSED'}" if figure.target else ""
            print(f"{figure.what:42}{figure.measured:44}{verdict}".rstrip(), flush=True)
            missed |= not figure.met
    sys.exit(missed)
