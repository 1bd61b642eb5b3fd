"""Hands the game to the page after every change. static/library.js stores it."""

import json
import secrets
from collections.abc import Callable
from pathlib import Path

from scnc.frontends.playing.web.keeping import MemoryKeeper
from scnc.frontends.playing.web.scene import digest
from scnc.runtime import Game, Program

PICTURES = Path("/tmp/pictures")  # In Pyodide's own files, which are only in memory.


def album_of(program: Program) -> str | None:
    """Names a Program's pictures. The page stores them once, apart from the saves."""
    return digest(sorted(program.pictures)) if program.pictures else None


def restored(content: bytes, *pictured: Program) -> Game:
    """The game of a save, with whichever of its pictures these Programs have. Raises FormatError."""
    for program in pictured:
        program.keep_pictures(PICTURES)
    return Game.restore(content, pictures=PICTURES)


class PageKeeper(MemoryKeeper):
    """The page has one record for each `sitting`, so a game is set aside by going on under another."""

    def __init__(self, game: Game, name: str, program: Program, tell: Callable[[str], None]) -> None:
        super().__init__(game, name)
        self.place_of_copies = "under Load"
        self.sitting = secrets.token_hex(8)
        self.albums: dict[str, Program] = {}
        self._program, self._tell = program, tell

    def keep(self) -> None:
        game, bots = self.game, self.seating.bots
        if album := album_of(game.program):
            self.albums[album] = game.program
        record = {"save": game.save(), "bots": bots, "album": album, "actions": len(game.history), "over": game.over}
        record["begun"] = any(seat not in bots for seat, _ in game.history)
        self._tell(json.dumps({"sitting": self.sitting, "record": record}))

    def set_aside(self) -> str | None:
        self.sitting = secrets.token_hex(8)
        return self.place_of_copies

    def restored(self, content: bytes) -> Game:
        return restored(content, self._program, self.game.program)
