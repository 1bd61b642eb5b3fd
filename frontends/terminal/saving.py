"""Keeps a game safe on disk, without ever writing over something else."""

import itertools
import os
import re
from pathlib import Path

import platformdirs

from scnc.frontends.terminal.commands import Refusal
from scnc.runtime import Game
from scnc.runtime.files import write_atomically


class SaveFile:
    """Where one game is saved. `path` is a file that the player chose; `origin` is what the game was opened from."""

    def __init__(self, game: Game, origin: Path, path: Path | None = None) -> None:
        self.game, self.origin, self.path = game, origin, path
        self._saved = game.history
        self._resumed = holds_a_save(origin)
        self._ours = {os.path.realpath(origin)}

    @property
    def behind(self) -> bool:
        return self.game.history != self._saved

    def usual(self) -> Path:
        """Where `save` alone goes: to the last file used, or else to a new one."""
        return self.path or (self.origin if self._resumed else self._fresh(Path()))

    def holds_another_game(self, path: Path) -> bool:
        return holds_a_save(path) and os.path.realpath(path) not in self._ours

    def _fresh(self, folder: Path) -> Path:
        stem = re.sub(r"(-[0-9]+)?\.save$", "", self.origin.stem)
        names = (folder / f"{stem}{f'-{number}' * (number > 1)}.save.json" for number in itertools.count(1))
        return next(path for path in names if not os.path.lexists(path))

    def check(self, path: Path, replacing: bool = False) -> None:
        """Refuses a file that holds something else, or another game unless `replacing`."""
        if os.path.exists(path) and not holds_a_save(path) and (os.path.isdir(path) or os.path.getsize(path)):
            raise Refusal(f"{path} is not a saved game, so it is left alone. Choose another name")
        if not replacing and self.holds_another_game(path):
            raise Refusal(f"{path} holds another game, so it is left alone. Choose another name")

    def write(self, path: Path, replacing: bool = False) -> Path:
        self.check(path, replacing)
        try:
            write_atomically(path, self.game.save())
        except (OSError, ValueError) as error:
            raise Refusal(f"Cannot save to {path}: {getattr(error, 'strerror', None) or error}") from None
        self.path, self._saved = path, self.game.history
        self._ours.add(os.path.realpath(path))
        return path

    def rescue(self) -> Path:
        """Save unasked: to the player's chosen file, or a new one here, or a new one in the user's data folder."""
        try:
            return self.write(self.path or self._fresh(Path()))
        except Refusal as refusal:
            try:
                return self.write(self._fresh(platformdirs.user_data_path("scnc", ensure_exists=True)))
            except OSError:
                raise refusal from None


def holds_a_save(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            return bool(re.search(rb'"scnc"\s*:\s*"save"', stream.read(200).replace(b"\0", b"")))
    except (OSError, ValueError):
        return False
