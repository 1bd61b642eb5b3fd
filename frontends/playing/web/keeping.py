"""What a table needs of the place where its game is kept. On disk, that is a `SaveFile`."""

from typing import Protocol

from scnc.frontends.playing.sitting.seating import Seating
from scnc.runtime import Game


class Keeper(Protocol):
    game: Game
    seating: Seating

    @property
    def name(self) -> str:
        """What to call the file of a downloaded save."""

    @property
    def place_of_copies(self) -> str | None:
        """Where `set_aside` keeps a game, in words that follow "kept". None if it cannot."""

    def keep(self) -> object:
        """Store the game and the seating as they now stand. Raises Refusal."""

    def set_aside(self) -> str | None:
        """Store a copy that later play will not touch, and say exactly where. Raises Refusal."""

    def restored(self, content: bytes) -> Game:
        """The game of a save, with those of its pictures that are at hand. Raises FormatError."""

    def check_not_in_play(self, name: str, content: bytes) -> None:
        """Raises Refusal if another sitting is playing this save."""


class MemoryKeeper:
    """Keeps nothing."""

    def __init__(self, game: Game, name: str) -> None:
        self.game, self.name, self.seating = game, name, Seating()
        self.place_of_copies: str | None = None

    def keep(self) -> None:
        pass

    def set_aside(self) -> str | None:
        return None

    def restored(self, content: bytes) -> Game:
        return Game.restore(content)

    def check_not_in_play(self, name: str, content: bytes) -> None:
        pass
