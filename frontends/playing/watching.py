"""Waits for a file to be saved. Polling works with every editor, and on network drives."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_SECONDS_BETWEEN_LOOKS = 0.2
Stamps = dict[Path, tuple[int, int] | None]


def folders_in_use(scenarios: Iterable[Path], paths: Iterable[str]) -> list[Path]:
    """Where `use` looks, and so where a file that it could not find may yet be written."""
    return [*(folder for path in scenarios for folder in (path.parent, path.parent / "rules")), *map(Path, paths)]


def stamps(files: Iterable[Path], folders: Iterable[Path] = ()) -> Stamps:
    """Something that changes when one of these files does, or any `.scn` file in these folders."""
    found: Stamps = dict.fromkeys([*files, *(path for folder in folders for path in folder.glob("*.scn"))])
    for path in found:
        with suppress(OSError):
            status = path.stat()
            found[path] = (status.st_mtime_ns, status.st_size)
    return found


class Watcher:
    def __init__(self, files: Iterable[Path], folders: Iterable[Path]) -> None:
        self.files, self.folders = set(files), set(folders)
        self.seen = stamps(self.files, self.folders)

    def wait(self, also: Iterable[Path]) -> None:
        """Return once something has changed since the last return, and has then stopped changing."""
        fresh = set(also) - self.files
        self.seen = stamps(fresh) | self.seen
        self.files |= fresh
        latest = self.seen
        while (now := stamps(self.files, self.folders)) == self.seen or now != latest:
            latest = now
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        self.seen = now
