"""The saved games beside a campaign's record. A chapter has begun for as long as it has one."""

import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scnc.frontends.playing.sitting.locks import InUse, SaveLock, this_process
from scnc.frontends.playing.sitting.seating import seating_file
from scnc.frontends.playing.stored import pictures_beside
from scnc.playtest.campaigns.refusals import CampaignError
from scnc.runtime import Game, Limits
from scnc.runtime.stored.files import read_stored


def saved_game(path: Path) -> Game:
    return Game.restore(read_stored(path, Limits()), pictures=pictures_beside(path))


def discard_if_unplayed(path: Path) -> None:
    with suppress(CampaignError), _free_of_sittings(path):
        if path.exists() and not saved_game(path).history:
            path.unlink()
            seating_file(path).unlink(missing_ok=True)


def set_aside_if_over(path: Path) -> None:
    """Rename NAME.save.json to NAME.undone-1.save.json, or a higher number, so that it is not counted again."""
    if not (path.exists() and saved_game(path).over):
        return
    stem = path.name.removesuffix(".save.json")
    names = (path.with_name(f"{stem}.undone-{number}.save.json") for number in itertools.count(1))
    with _free_of_sittings(path):
        path.rename(next(name for name in names if not os.path.lexists(name)))
        seating_file(path).unlink(missing_ok=True)


@contextmanager
def _free_of_sittings(path: Path) -> Iterator[None]:
    """A table that is still open would write its game again."""
    try:
        lock = SaveLock(path, this_process())
    except InUse as refusal:
        raise CampaignError(str(refusal)) from None
    try:
        yield
    finally:
        lock.release()
