"""Keeps a game safe on disk, without ever writing over something else."""

import copy
import itertools
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

import platformdirs

from scnc.frontends.playing.sitting.locks import InUse, SaveLock, clear_litter, locked_saves, this_process
from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.sitting.seating import Seating, seating_file
from scnc.frontends.playing.stored import SAVE, holds, pictures_beside
from scnc.frontends.shell import command_line
from scnc.runtime import Game, Limits, Program
from scnc.runtime.stored.files import encoded, read_stored, write_atomically


class SaveFile:
    """Where one sitting keeps its game and its seating. Within `with`, no other sitting can have that file.

    `origin` is what the game was opened from, and `path` is a file that the player chose. Without one, a resumed game
    stays in its save, and any other gets a new file. `reopen` is the command that goes on with `origin`, if that is
    not `play`.
    """

    place_of_copies = "in a file beside the save"

    def __init__(self, game: Game, origin: Path, path: Path | None = None, reopen: Sequence[str] = ()) -> None:
        self.game, self.origin, self._chosen, self._reopen = game, origin, path, reopen
        self.seating = Seating()
        self._whereabouts = this_process()
        self._own: SaveLock | None = None
        self._spare: SaveLock | None = None  # Stands in while the game's own file cannot be written.
        self._saved_text = ""
        self._saved_seating: tuple[Path, Seating] | None = None
        self._copies: dict[str, bytes] = {}
        self._kept_pictures: tuple[Path, Program] | None = None

    def __enter__(self) -> Self:
        """Raises Refusal. It writes no save, so a sitting that then fails to start leaves no trace."""
        with ExitStack() as on_failure:
            on_failure.push(self)
            self._lock_own_file()
            self._resume()
            clear_litter(Path(os.path.realpath(self.path)).parent if self.path else Path())
            self._saved_text = self.game.save()
            on_failure.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        for lock in (self._own, self._spare):
            if lock:
                lock.release()

    def _lock_own_file(self) -> None:
        if self._chosen:
            with _writing(self._chosen):
                self._own = SaveLock(self._chosen, self._whereabouts)
            if not _same_file(self._chosen, self.origin):
                self._check(self._chosen)
        elif holds(self.origin, SAVE) and os.access(self.origin, os.W_OK):
            with suppress(OSError):  # From a folder that is only for reading, the game goes on in a new file.
                self._own = SaveLock(self.origin, self._whereabouts)

    def _resume(self) -> None:
        if not holds(self.origin, SAVE):
            return
        self.seating = Seating.read(self.origin)
        if not self._is_own(self.origin):
            self.seating = Seating(bots=self.seating.bots)  # The links stay with the save that they were made for.
            return
        # Another sitting may have played on, and left, between the reading of the game and the taking of the lock.
        content = read_stored(self.origin, Limits())
        if content != encoded(self.game.save()):
            self.game = self.restored(content)

    def restored(self, content: bytes) -> Game:
        """The game of another save, with those of its pictures that are beside this one."""
        beside = self.path or Path(self.origin.name)  # Where a new game's file will be.
        self._keep_pictures(beside)
        return Game.restore(content, pictures=pictures_beside(beside))

    def _keep_pictures(self, save: Path) -> None:
        """They are written once, and the game is kept even if they cannot be."""
        wanted = pictures_beside(save), self.game.program
        if wanted != self._kept_pictures:
            with suppress(OSError):
                self.game.program.keep_pictures(pictures_beside(save))
                self._kept_pictures = wanted

    @property
    def path(self) -> Path | None:
        """The game's own file. A new game that was given none gets one when it is first kept."""
        return self._own.path if self._own else None

    @property
    def name(self) -> str:
        return (self.path or self.origin).name

    @property
    def latest(self) -> Path | None:
        """The file to go on from."""
        return self._spare.path if self._spare else self.path

    @property
    def unsaved(self) -> bool:
        """Whether something has been played that no file holds."""
        return self.game.save() != self._saved_text

    def describe(self, whereabouts: str) -> None:
        """Say where this sitting is, for any other that wants its save."""
        self._whereabouts = whereabouts
        if self._own:
            self._own.describe(whereabouts)

    def resume_command(self, path: Path, flags: Sequence[str]) -> str:
        opening = self._reopen if self._reopen and path == self.origin else ["play", str(path)]
        return command_line(["scnc", *opening, *flags])

    def begin(self) -> None:
        """Write a file that the player chose, so that one which will not do is refused before play."""
        if self._chosen:
            self.write()

    def write(self) -> Path:
        """Save to the game's own file, or raise Refusal."""
        if self._own is None:
            self._own = self._new_file([Path()])
        else:
            self._write(self._own)
        return self._own.path

    def keep(self) -> Path:
        """Like `write`, but the Refusal comes after putting the game in a spare file, if any can be written."""
        try:
            path = self.write()
        except Refusal as refusal:
            if self.path and (spare := self._keep_spare(self.path.parent)):
                raise Refusal(f"{refusal}. Meanwhile the game is kept in {spare}") from None
            raise
        self._drop_spare()
        return path

    def catch_up(self) -> None:
        """Keep the game if its own file is behind."""
        if self._spare or self.unsaved:
            self.keep()

    def set_aside(self) -> str:
        """Copy the game to a new file beside its own, and say where, in words that follow "kept"."""
        own = self.path or self.origin
        with _writing(own.parent):
            lock = _lock_unused_name(own, own.parent, self._whereabouts)
        try:
            with _writing(lock.path):
                write_atomically(lock.path, self.game.save())
                Seating().store(lock.path)
        finally:
            lock.release()
        return f"in {lock.path.name}"

    def copy_to(self, path: Path, replacing: bool = False) -> None:
        """Refuses a file that another sitting has, one that is no save, and another game's unless `replacing`."""
        if self._is_own(path):
            self.keep()
            return
        with self._borrowed(path):
            self._check(path, replacing)
            content = encoded(self.game.save())
            write_atomically(path, content)
            Seating(bots=self.seating.bots).store(path)
        self._keep_pictures(path)
        self._copies[os.path.realpath(path)] = content

    def would_replace(self, path: Path) -> bool:
        """Whether a copy would take the place of another game. Raises Refusal if that is being played."""
        if self._is_own(path):
            return False
        with self._borrowed(path):
            return self._holds_another_game(path)

    def check_not_in_play(self, name: str, content: bytes) -> None:
        """Refuses the save of another sitting in this folder. A browser tells only a file's name and content."""
        for save in locked_saves((self.path or self.origin).parent):
            if save.name == name and not self._is_own(save):
                with suppress(OSError):
                    if read_stored(save, Limits()) == content:
                        SaveLock(save, self._whereabouts).release()

    def _is_own(self, path: Path) -> bool:
        return any(own is not None and _same_file(path, own) for own in (self.path, self.latest))

    @contextmanager
    def _borrowed(self, path: Path) -> Iterator[None]:
        with _writing(path):
            if os.path.isdir(path):
                self._check(path)
            lock = SaveLock(path, self._whereabouts)
            try:
                yield
            finally:
                lock.release()

    def _holds_another_game(self, path: Path) -> bool:
        return holds(path, SAVE) and read_stored(path, Limits()) != self._copies.get(os.path.realpath(path))

    def _check(self, path: Path, replacing: bool = False) -> None:
        if os.path.exists(path) and not holds(path, SAVE) and (os.path.isdir(path) or os.path.getsize(path)):
            raise Refusal(f"{path} is not a saved game, so it is left alone. Choose another name")
        if not replacing and self._holds_another_game(path):
            raise Refusal(f"{path} holds another game, so it is left alone. Choose another name")

    def _write(self, lock: SaveLock) -> None:
        text, seating = self.game.save(), (lock.path, self.seating)
        saved_seating, self._saved_seating = self._saved_seating, None  # After a failure, it is written again.
        with _writing(lock.path):
            lock.renew()
            write_atomically(lock.path, text)
            self._saved_text = text
            if seating != saved_seating:
                self.seating.store(lock.path)
        self._saved_seating = lock.path, copy.deepcopy(self.seating)
        self._keep_pictures(lock.path)

    def _new_file(self, folders: Sequence[Path]) -> SaveLock:
        """Save in the first of these folders that allows it, or else in the user's data folder."""
        refusals = []
        for folder in [*folders, None]:
            try:
                return self._new_file_in(folder)
            except Refusal as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _new_file_in(self, folder: Path | None) -> SaveLock:
        with _writing(Path(os.path.abspath(folder or ""))):
            folder = folder or platformdirs.user_data_path("scnc", ensure_exists=True)
            clear_litter(folder)
            lock = _lock_unused_name(self.origin, folder, self._whereabouts)
        with ExitStack() as on_failure:
            on_failure.callback(lock.release)
            self._write(lock)
            on_failure.pop_all()
        return lock

    def _keep_spare(self, beside: Path) -> Path | None:
        try:
            if self._spare is None:
                self._spare = self._new_file([beside, Path()])
            else:
                self._write(self._spare)
        except Refusal:
            return None
        return self._spare.path

    def _drop_spare(self) -> None:
        if self._spare:
            with suppress(OSError):
                self._spare.path.unlink()
                seating_file(self._spare.path).unlink()
            self._spare.release()
            self._spare = None


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"Cannot save to {path}: {error.strerror or error}") from None
    except ValueError as error:
        raise Refusal(f"Cannot save to {path}: {error}") from None


def _same_file(one: Path, other: Path) -> bool:
    with _writing(one):
        return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def _lock_unused_name(origin: Path, folder: Path, whereabouts: str) -> SaveLock:
    """The first of NAME.save.json, NAME-2.save.json and so on that neither the folder nor a sitting has."""
    stem = re.sub(r"(-[0-9]+)?\.save$", "", origin.stem)
    numbers = itertools.count(2)
    path = folder / f"{stem}.save.json"
    while True:
        if not os.path.lexists(path):
            with suppress(InUse):
                lock = SaveLock(path, whereabouts, patience=0)
                if not os.path.lexists(path):  # A whole sitting may have come and gone since the last look.
                    return lock
                lock.release()
        path = folder / f"{stem}-{next(numbers)}.save.json"
