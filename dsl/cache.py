"""Keeps what is slow to build in the user's own cache folder. The shared temporary one is open to anybody."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

import platformdirs

T = TypeVar("T")


def cached(
    name: str,
    recipe: Iterable[bytes],
    build: Callable[[], T],
    dump: Callable[[T], bytes],
    load: Callable[[bytes], T],
    alone: bool = False,
) -> T:
    """`recipe` is all that the thing depends on. If the cache cannot be read or written, it is simply built.

    With `alone`, it replaces whatever else is kept under this name.
    """
    digest = hashlib.sha256(b"".join((*recipe, sys.version.encode()))).hexdigest()
    path = platformdirs.user_cache_path("scnc") / f"{name}-{digest[:16]}"
    with suppress(Exception):  # A damaged file can raise anything.
        return load(path.read_bytes())
    built = build()
    with suppress(OSError, RecursionError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for older in path.parent.glob(f"{name}-*") if alone else ():
            older.unlink(missing_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(dump(built))
        draft.replace(path)
    return built
