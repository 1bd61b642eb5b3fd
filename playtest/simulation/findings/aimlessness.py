"""Signs that the bots did not know what they were doing, so that their rates say little about the game."""

from collections import Counter
from collections.abc import Iterator, Mapping

from scnc.playtest.simulation.estimates import rate
from scnc.playtest.simulation.sketches import Sketch
from scnc.runtime.records import Json

_FEWEST_QUESTIONS = 16
_PREFERENCE = 0.15  # How much more often than chance a bot with an aim agrees with itself, at the least.
_FEWEST_MOVES = 30
_MOVES_BACK = 1 / 3
_UNFINISHED = 0.2
_IDLE = 0.5


class Aimlessness:
    def __init__(self) -> None:
        self.games = 0
        self.moves: Counter[str] = Counter()
        self.moves_back: Counter[str] = Counter()
        self.deciding: Counter[str] = Counter()
        self.idle: Counter[str] = Counter()
        self.asked: Counter[str] = Counter()
        self.agreed: Counter[str] = Counter()
        self.by_chance: dict[str, float] = {}

    def add(self, sketch: Sketch) -> None:
        self.games += 1
        self.moves += sketch.moves
        self.moves_back += sketch.moves_back
        self.deciding.update(sketch.openings.keys())
        self.idle.update(sketch.openings.keys() - sketch.active)
        for thoughts in sketch.second_thoughts:
            self.asked[thoughts.player] += 1
            self.agreed[thoughts.player] += thoughts.agreed
            self.by_chance[thoughts.player] = self.by_chance.get(thoughts.player, 0) + thoughts.by_chance

    def report(self, bots: Mapping[str, str], unfinished: int) -> list[Json]:
        signs = [
            {"sign": sign, "player": player, "rate": share}
            for player, bot in bots.items()
            for sign, share in self._signs(player, bot)
        ]
        if (share := rate(unfinished, self.games))["low"] > _UNFINISHED:
            signs.append({"sign": "unfinished", "player": None, "rate": share})
        return signs

    def _signs(self, player: str, bot: str) -> Iterator[tuple[str, Json | None]]:
        if bot == "random":
            if self.deciding[player]:
                yield "random", None
            return
        asked, agreed = self.asked[player], self.agreed[player]
        if asked >= _FEWEST_QUESTIONS and agreed < min(asked, self.by_chance[player] + _PREFERENCE * asked):
            yield "guessing", rate(agreed, asked)
        back = rate(self.moves_back[player], self.moves[player])
        if back["of"] >= _FEWEST_MOVES and back["low"] > _MOVES_BACK:
            yield "to_and_fro", back
        if (idle := rate(self.idle[player], self.deciding[player]))["low"] > _IDLE:
            yield "idle", idle
