"""Keeps a game safe on disk, without ever writing over something else."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.stored import SAVE, holds
from scnc.frontends.shell import command_line
from scnc.runtime import Game
from scnc.runtime.stored.files import write_atomically


class SaveFile:
    """Where one game is saved. `path` is a file that the player chose; `origin` is what the game was opened from.

    `reopen` is the command that goes on with `origin`, if that is not `play`.
    """

    def __init__(self, game: Game, origin: Path, path: Path | None = None, reopen: Sequence[str] = ()) -> None:
        self.game, self.origin, self.path, self._reopen = game, origin, path, reopen
        self._saved = game.history
        self._resumed = holds(origin, SAVE)
        self._ours = {os.path.realpath(origin)}

    @property
    def behind(self) -> bool:
        return self.game.history != self._saved

    def usual(self) -> Path:
        """Where `save` alone goes: to the last file used, or else to a new one."""
        return self.path or (self.origin if self._resumed else unused_name(self.origin, Path()))

    def holds_another_game(self, path: Path) -> bool:
        return os.path.realpath(path) not in self._ours and holds(path, SAVE)

    def resume_command(self, path: Path, flags: Sequence[str]) -> str:
        opening = self._reopen if self._reopen and path == self.origin else ["play", str(path)]
        return command_line(["scnc", *opening, *flags])

    def check(self, path: Path, replacing: bool = False) -> None:
        """Refuses a file that holds something else, or another game unless `replacing`."""
        if os.path.exists(path) and not holds(path, SAVE) and (os.path.isdir(path) or os.path.getsize(path)):
            raise Refusal(f"{path} is not a saved game, so it is left alone. Choose another name")
        if not replacing and self.holds_another_game(path):
            raise Refusal(f"{path} holds another game, so it is left alone. Choose another name")

    def write(self, path: Path, replacing: bool = False) -> Path:
        self.check(path, replacing)
        try:
            write_atomically(path, self.game.save())
        except OSError as error:
            raise Refusal(f"Cannot save to {path}: {error.strerror or error}") from None
        except ValueError as error:
            raise Refusal(f"Cannot save to {path}: {error}") from None
        self.path, self._saved = path, self.game.history
        self._ours.add(os.path.realpath(path))
        return path

    def rescue(self) -> Path:
        """Save unasked: to the player's chosen file, or a new one here, or a new one in the user's data folder."""
        try:
            return self.write(self.path or unused_name(self.origin, Path()))
        except Refusal as refusal:
            try:
                return self.write(unused_name(self.origin, platformdirs.user_data_path("scnc", ensure_exists=True)))
            except OSError:
                raise refusal from None


def unused_name(origin: Path, folder: Path) -> Path:
    """The first of NAME.save.json, NAME-2.save.json and so on that the folder does not hold."""
    stem = re.sub(r"(-[0-9]+)?\.save$", "", origin.stem)
    path, number = folder / f"{stem}.save.json", 1
    while os.path.lexists(path):
        number += 1
        path = folder / f"{stem}-{number}.save.json"
    return path
