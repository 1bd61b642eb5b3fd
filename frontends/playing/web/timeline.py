"""Earlier positions of a game, for the replay slider."""

import bisect

from scnc.runtime import Action, Game

_STRIDE = 16


class Timeline:
    """Keeps every sixteenth position, and plays forward from there."""

    def __init__(self, game: Game) -> None:
        self._history: tuple[tuple[str, Action], ...] = ()
        self._kept = [game.restarted()]

    def seen(self, game: Game, seat: str | None, events: int) -> Game:
        """The position when this seat had seen so many events. Counting actions would betray secret ones."""
        history = game.history
        pairs = enumerate(zip(self._history, history, strict=False))
        shared = next((index for index, (old, new) in pairs if old != new), min(len(history), len(self._history)))
        del self._kept[shared // _STRIDE + 1 :]
        self._history = history

        def has_seen(actions: int) -> bool:
            return events == 0 or bool(self._after(actions).events(seat, since=events - 1))

        return self._after(bisect.bisect_left(range(len(history)), True, key=has_seen))

    def _after(self, actions: int) -> Game:
        start = min(actions // _STRIDE, len(self._kept) - 1)
        game = self._kept[start].clone()
        for done in range(start * _STRIDE, actions):
            game.apply(*self._history[done])
            if done + 1 == len(self._kept) * _STRIDE:
                self._kept.append(game.clone())
        return game
