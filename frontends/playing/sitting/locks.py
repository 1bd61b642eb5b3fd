"""Gives each save to one sitting at a time. The system frees a lock when its holder dies, so none is ever stale.

A lock is two hidden files beside the save: the one that is locked, and a note of where its holder can be found.
"""

import errno
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

import filelock

from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.sitting.seating import seating_file
from scnc.runtime.stored.files import is_stream, remove_drafts

_LOCK, _NOTE = ".scnc-lock", ".scnc-where"
_PATIENCE = 0.5  # Seconds. A sitting that clears litter holds another's lock for a moment.
_LONGEST_NOTE = 500


class InUse(Refusal):
    """Another sitting has the save."""


def this_process() -> str:
    """Where a player would look for this process, in words that follow "is being played"."""
    process = f"process {os.getpid()} on {socket.gethostname()}"
    terminal = next(filter(os.isatty, range(3)), None)
    if sys.platform == "win32" or terminal is None:
        return f"by {process}"
    return f"in the terminal {os.ttyname(terminal)}, by {process}"


class SaveLock:
    """Held from when it is made until `release`. Raises InUse, or OSError if the folder cannot be written to."""

    def __init__(self, path: Path, whereabouts: str, patience: float = _PATIENCE) -> None:
        self.path, self._whereabouts = path, whereabouts
        self._save = Path(os.path.realpath(path))
        self._file = self._save.with_name(f".{self._save.name}{_LOCK}")
        self._note = self._save.with_name(f".{self._save.name}{_NOTE}")
        self._lock = filelock.FileLock(self._file, timeout=patience, thread_local=False)
        self._identity: os.stat_result | None = None
        self.renew()

    def renew(self) -> None:
        """Take the lock again if its file has been deleted, which lets others in."""
        if is_stream(self.path) or self._is_intact():
            return
        self._lock.release()
        if not self._save.parent.is_dir():  # filelock would make it.
            raise FileNotFoundError(errno.ENOENT, "there is no such folder")
        try:
            self._lock.acquire()
        except filelock.Timeout:
            self._identity = None
            raise InUse(f"{self.path} is being played {self._holder()}. Go on there, or stop it first") from None
        self._identity = self._file.stat()
        self.describe(self._whereabouts)
        remove_drafts(self._save)
        remove_drafts(seating_file(self._save))

    def describe(self, whereabouts: str) -> None:
        """Say what a sitting that is refused will be told. Anyone who can read the folder can read this."""
        self._whereabouts = whereabouts
        if self._is_intact():
            with suppress(OSError):  # The lock holds without its note.
                self._note.unlink(missing_ok=True)
                with self._note.open("x", encoding="utf-8") as note:
                    note.write(whereabouts)

    def release(self) -> None:
        # The files go first, since once the lock is free they may be another's. On Windows filelock deletes its own.
        if self._is_intact():
            with suppress(OSError):
                self._note.unlink(missing_ok=True)
                self._file.unlink()
        self._identity = None
        self._lock.release()

    def _is_intact(self) -> bool:
        try:
            return self._identity is not None and os.path.samestat(self._file.stat(), self._identity)
        except OSError:
            return False

    def _holder(self) -> str:
        with suppress(OSError), self._note.open(encoding="utf-8", errors="replace") as note:
            if whereabouts := note.read(_LONGEST_NOTE):
                return whereabouts
        return "by another process"


def locked_saves(folder: Path) -> list[Path]:
    """The saves in a folder that have a lock file: a sitting has them, or had them when it crashed."""
    return [folder / file.name.removeprefix(".").removesuffix(_LOCK) for file in folder.glob(f".?*{_LOCK}")]


def clear_litter(folder: Path) -> None:
    """Remove the locks and drafts of sittings that crashed."""
    for save in locked_saves(folder):
        with suppress(InUse, OSError):
            SaveLock(save, this_process(), patience=0).release()
