"""The saved games beside a campaign's record. A chapter has begun for as long as it has one."""

import itertools
import os
from pathlib import Path

from scnc.runtime import Game, Limits
from scnc.runtime.stored.files import read_stored


def saved_game(path: Path) -> Game:
    return Game.restore(read_stored(path, Limits()))


def discard_if_unplayed(path: Path) -> None:
    if path.exists() and not saved_game(path).history:
        path.unlink()


def set_aside_if_over(path: Path) -> None:
    """Rename NAME.save.json to NAME.undone-1.save.json, or a higher number, so that it is not counted again."""
    if path.exists() and saved_game(path).over:
        stem = path.name.removesuffix(".save.json")
        names = (path.with_name(f"{stem}.undone-{number}.save.json") for number in itertools.count(1))
        path.rename(next(name for name in names if not os.path.lexists(name)))
