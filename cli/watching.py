"""Waits for a file to be saved. Polling works with every editor, and on network drives."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_SECONDS_BETWEEN_LOOKS = 0.2
Stamps = dict[Path, tuple[int, int]]


class Watcher:
    """Watches some files, and any `.scn` file in some folders, since a missing one may yet be written."""

    def __init__(self, files: Iterable[Path], folders: Iterable[Path]) -> None:
        self.files, self.folders = set(files), set(folders)
        self.seen = self.stamps(self.files, self.folders)

    @staticmethod
    def stamps(files: Iterable[Path], folders: Iterable[Path] = ()) -> Stamps:
        found = {}
        for path in (*files, *(path for folder in folders for path in folder.glob("*.scn"))):
            with suppress(OSError):
                status = path.stat()
                found[path] = (status.st_mtime_ns, status.st_size)
        return found

    def wait(self, also: Iterable[Path]) -> None:
        """Return once something has changed since the last return, and has then stopped changing."""
        fresh = set(also) - self.files
        self.seen = self.stamps(fresh) | self.seen
        self.files |= fresh
        latest = self.seen
        while (now := self.stamps(self.files, self.folders)) == self.seen or now != latest:
            latest = now
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        self.seen = now
