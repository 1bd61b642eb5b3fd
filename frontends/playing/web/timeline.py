"""Earlier positions of a game, for the replay slider."""

import bisect
from typing import NamedTuple

from scnc.frontends.playing.sitting.seats import OFFICIALS
from scnc.runtime import Game

_STRIDE = 16


class _Checkpoint(NamedTuple):
    game: Game
    events: dict[str | None, int]  # How many each seat had seen.


class Timeline:
    """Plays the game again behind the table and keeps every sixteenth position, so that any other is near.

    `advance` and `seen` raise IllegalAction or RuleError if a save's actions cannot be played again.
    """

    def __init__(self, game: Game) -> None:
        self._actions: list[tuple[str, str]] = list(game.history)
        self._replay, self._replayed = game.restarted(), 0
        self._checkpoints: list[_Checkpoint] = []
        self._keep(dict.fromkeys([None, *game.players, *OFFICIALS], 0))

    def played(self, seat: str, action: str) -> None:
        self._actions.append((seat, action))

    def undone(self) -> None:
        self._actions.pop()
        if self._replayed > len(self._actions):
            last = len(self._actions) // _STRIDE
            del self._checkpoints[last + 1 :]
            self._replay, self._replayed = self._checkpoints[last].game.clone(), last * _STRIDE

    def advance(self) -> bool:
        """Play one more action again. False if none is left."""
        if self._replayed == len(self._actions):
            return False
        self._replay.apply(*self._actions[self._replayed])
        self._replayed += 1
        if self._replayed % _STRIDE == 0:
            self._keep(self._checkpoints[-1].events)
        return True

    def seen(self, seat: str | None, events: int) -> Game:
        """The position when this seat had seen so many events. Counting actions would betray secret ones."""
        while self._checkpoints[-1].events[seat] < events:
            if not self.advance():
                break
        reached = bisect.bisect_left(self._checkpoints, events, key=lambda checkpoint: checkpoint.events[seat])
        if reached == 0:
            return self._checkpoints[0].game
        game = self._checkpoints[reached - 1].game.clone()
        for actor, action in self._actions[(reached - 1) * _STRIDE : reached * _STRIDE]:
            game.apply(actor, action)
            if game.events(seat, since=events - 1):
                break
        return game

    def _keep(self, before: dict[str | None, int]) -> None:
        events = {seat: count + len(self._replay.events(seat, since=count)) for seat, count in before.items()}
        self._checkpoints.append(_Checkpoint(self._replay.clone(), events))
