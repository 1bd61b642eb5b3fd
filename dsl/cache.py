"""Keeps what is slow to build in the user's own cache folder. The shared temporary one is open to anybody.

An entry is a digest and then its content. The digest covers the content and all that it was built from, so one
comparison finds an entry that is stale, cut short or damaged.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import platformdirs

T = TypeVar("T")
_DIGEST_BYTES = hashlib.sha256().digest_size


def cached(
    origin: Path,
    recipe: Sequence[bytes],
    build: Callable[[], T],
    dump: Callable[[T], bytes],
    load: Callable[[bytes], T],
) -> T:
    """What `build` makes of the file `origin`, which has one entry. `recipe` is all that the result depends on.

    If the cache cannot be read or written, the thing is simply built.
    """
    entry = platformdirs.user_cache_path("scnc") / _digest(os.fsencode(os.path.abspath(origin))).hex()[:16]
    stamp = _digest(sys.version.encode(), *recipe)
    with suppress(Exception):  # An intact pickle can still raise anything, if a library has changed under it.
        stored = entry.read_bytes()
        digest, content = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
        if digest == _digest(stamp, content):
            return load(content)
    built = build()
    with suppress(OSError, RecursionError):
        content = dump(built)
        _write_atomically(entry, _digest(stamp, content) + content)
    return built


def _digest(*parts: bytes) -> bytes:
    """Each part is hashed alone, so that moving bytes from one to the next changes the result."""
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()


def _write_atomically(entry: Path, data: bytes) -> None:
    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry.parent) as drafts:
        draft = Path(drafts, entry.name)
        draft.write_bytes(data)
        draft.replace(entry)
