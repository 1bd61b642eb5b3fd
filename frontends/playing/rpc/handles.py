"""The programs and games that one connection has open."""

import itertools
from typing import TYPE_CHECKING

from scnc.runtime import Game, Program

if TYPE_CHECKING:
    from scnc.frontends.drawing.maps import Maps


class InvalidParams(Exception):
    """A request's parameters do not fit its method."""


class Handles:
    """A handle is never used twice."""

    def __init__(self) -> None:
        self._open: dict[str, Program | Game] = {}
        self._maps: dict[str, Maps] = {}
        self._numbers = itertools.count(1)

    def keep(self, thing: Program | Game) -> str:
        handle = f"{'game' if isinstance(thing, Game) else 'program'}{next(self._numbers)}"
        self._open[handle] = thing
        return handle

    def find(self, what: str, handle: str) -> Program | Game:
        """A game's handle also stands for its program."""
        thing = self._open.get(handle)
        if thing is None or (what == "game" and not isinstance(thing, Game)):
            raise InvalidParams(f"There is no open {what} called '{handle}'")
        return thing.program if what == "program" and isinstance(thing, Game) else thing

    def either(self, handle: str) -> Program | Game:
        return self.find("game or program", handle)

    def maps(self, handle: str) -> "Maps":
        """They are slow to lay out, and many hosts never ask."""
        from scnc.frontends.drawing.maps import Maps

        if handle not in self._maps:
            thing = self.either(handle)
            if isinstance(thing, Game):
                self._maps[handle] = Maps(thing.program, thing.view(None)["options"])
            else:
                self._maps[handle] = Maps(thing)
        return self._maps[handle]

    def close(self, handle: str) -> None:
        self.either(handle)
        del self._open[handle]
        self._maps.pop(handle, None)
