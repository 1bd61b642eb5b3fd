"""The tuned bot against the untuned, on dice that it did not learn from."""

import time
from collections import Counter

import attrs

from scnc.playtest.bots.terms import weighted
from scnc.playtest.simulation.estimates import rate
from scnc.playtest.simulation.games import Match, Played, play
from scnc.playtest.tuning.trials import Weights
from scnc.runtime.records import Json


@attrs.frozen
class Duel:
    player: str  # The tuned bot's seat.
    won: bool | None  # None if the game does not tell the bots apart.
    even: float  # Its chance of that, were it no better.
    failed: bool
    seconds: float


def duel(match: Match, weights: Weights, number: int) -> Duel:
    """It takes each seat in turn, with the same dice. Alone in a game, it must do better than the untuned did."""
    began, players = time.thread_time(), match.program.players
    deal, seat = divmod(number - 1, len(players))
    player, fresh = players[seat], attrs.evolve(match, seed=match.seed_for(0, "the proof"))
    bots = tuple(weighted(weights[one]) if one == player else "greedy" for one in players)
    played, _ = play(attrs.evolve(fresh, bots=bots), deal + 1)
    if len(players) == 1:
        tuned, untuned = _result(played, player), _result(play(fresh, deal + 1)[0], player)
        won, even = None if tuned == untuned else tuned > untuned, 0.5
    else:
        winners = played.outcome.winners if played.outcome else ()
        won, even = player in winners if 0 < len(winners) < len(players) else None, len(winners) / len(players)
    return Duel(player, won, even, bool(played.failure), time.thread_time() - began)


def _result(played: Played, player: str) -> tuple[bool, bool, int]:
    if (outcome := played.outcome) is None:
        return False, True, 0
    return player in outcome.winners, outcome.result != "defeat", outcome.points.get(player, 0)


class Proof:
    def __init__(self, players: tuple[str, ...]) -> None:
        self.players, self.games, self.even = players, 0, 0.0
        self.wins: Counter[str] = Counter()
        self.decided: Counter[str] = Counter()

    def add(self, duel: Duel) -> None:
        self.games += 1
        if duel.won is not None:
            self.decided[duel.player] += 1
            self.wins[duel.player] += duel.won
            self.even += duel.even

    def report(self) -> Json:
        wins = rate(self.wins.total(), self.decided.total())
        even = self.even / wins["of"] if wins["of"] else 1 / max(2, len(self.players))
        verdict = "not shown"
        if wins["low"] > even:
            verdict = "stronger"
        elif wins["high"] < even:
            verdict = "weaker"
        seats = {player: rate(self.wins[player], self.decided[player]) for player in self.players}
        return {"games": self.games, "verdict": verdict, "wins": wins, "even": round(even, 4), "seats": seats}
