"""Spends a budget on learning weights, and then on proving them."""

import functools
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

import attrs

from scnc.playtest.bots.terms import TERMS
from scnc.playtest.simulation.games import Match
from scnc.playtest.simulation.study import Watcher
from scnc.playtest.simulation.workers import Workers
from scnc.playtest.tuning.margins import Margins, blended
from scnc.playtest.tuning.proof import Duel, Proof, duel
from scnc.playtest.tuning.surface import Octaves, Surface
from scnc.playtest.tuning.trials import Trial, Weights, trial, weights_at
from scnc.runtime.records import Json

Result = TypeVar("Result", Trial, Duel)

_SMALLEST_ROUND = 32
_LEARNING_SHARE = 0.75  # Of a budget in seconds, if there is to be a proof.


@attrs.frozen
class Budget:
    games: int
    proof_games: int
    seconds: float | None = None  # Of processor time, over all the workers. It can only cut the games short.


@attrs.frozen
class Tuning:
    """`stopped` is what cut it short, as in a Study."""

    report: Json
    stopped: BaseException | None


class Learner:
    """The best octaves, given the trials so far."""

    def __init__(self, players: tuple[str, ...], terms: Sequence[str]) -> None:
        self.surface, self.terms = Surface(players, len(terms)), terms
        self.doubted = frozenset(terms)  # Not yet seen to have a bearing on this game.
        self.results: list[Margins] = []
        self.seats: list[str] = []

    def add(self, trial: Trial) -> None:
        self.doubted -= trial.bearing
        for player, margins in (trial.margins or {}).items():
            self.surface.add(trial.octaves, player)
            self.results.append(margins)
            self.seats.append(player)

    def best(self) -> Octaves:
        if not self.results:
            return {player: [0.0] * self.surface.terms for player in self.surface.players}
        idle = {place for place, term in enumerate(self.terms) if term in self.doubted}
        return self.surface.best(blended(self.results, self.seats), idle)


def round_after(games: int) -> int:
    """Rounds grow, so that a long run keeps a cluster busy. They are even, so that no pair is split."""
    return max(_SMALLEST_ROUND, games // 8 * 2)


class _Tuner:
    def __init__(self, match: Match, budget: Budget, workers: Workers, watcher: Watcher) -> None:
        self.match, self.budget, self.workers, self.watcher = match, budget, workers, watcher
        self.stopped: BaseException | None = None
        self.games = self.failed = 0
        self.seconds = 0.0
        self.expected = self.most = budget.games + budget.proof_games
        watcher.expect(self.expected)

    def learn(self, start: Weights) -> Weights:
        learner = Learner(self.match.program.players, [term.name for term in TERMS])

        def count(result: Trial) -> None:
            learner.add(result)
            self.failed += result.margins is None

        while self.games < self.budget.games:
            more = min(round_after(self.games), self.budget.games - self.games)
            job = functools.partial(trial, self.match, start, learner.best(), learner.doubted)
            if not self._play(job, self.games + 1, more, 1, count, _LEARNING_SHARE if self.budget.proof_games else 1):
                break
        return weights_at(start, learner.best())

    def prove(self, weights: Weights) -> Json | None:
        players = self.match.program.players
        proof = Proof(players)
        # Only whole turns of the seats are counted, since one side may be the stronger.
        waiting: list[Duel] = []

        def count(result: Duel) -> None:
            self.failed += result.failed
            waiting.append(result)
            if len(waiting) == len(players):
                while waiting:
                    proof.add(waiting.pop())

        games = -(-self.budget.proof_games // len(players)) * len(players)
        self.most = self.games + games
        self._expect(self.most)
        self._play(functools.partial(duel, self.match, weights), 1, games, len(players), count, 1)
        return proof.report() if proof.games else None

    def _play(
        self,
        job: Callable[[int], Result],
        first: int,
        games: int,
        unit: int,
        count: Callable[[Result], None],
        share: float,
    ) -> bool:
        """Whether all were played, before a stop and within that share of the time. They go in multiples of `unit`."""

        def counted(result: Result) -> None:
            count(result)
            self.games += 1
            self.seconds += result.seconds
            self.watcher.advance()

        done = 0
        while done < games and not self.stopped:
            more = min(games - done, self._affordable(share) // unit * unit)
            if not more:
                return False
            self.stopped = self.workers.gather(job, more, counted, first + done)
            done += more
        return not self.stopped

    def _affordable(self, share: float) -> int:
        """How many games to send out now. The first are few, since nothing is known yet of what one costs."""
        if self.budget.seconds is None:
            return sys.maxsize
        if not self.games:
            return self.workers.count
        each = max(self.seconds / self.games, 1e-6)
        self._expect(min(self.most, self.games + max(0, int((self.budget.seconds - self.seconds) / each))))
        left = int((share * self.budget.seconds - self.seconds) / each)
        return max(0, min(left, max(2 * len(self.match.program.players), self.workers.count, left // 2)))

    def _expect(self, games: int) -> None:
        self.watcher.expect(games - self.expected)
        self.expected = games


def tune(match: Match, start: Weights, budget: Budget, workers: Workers, watcher: Watcher) -> Tuning:
    """`match` is played by `greedy`, whose weights in it are `start`."""
    tuner = _Tuner(match, budget, workers, watcher)
    weights = tuner.learn(start)
    learnt_from = tuner.games
    proof = tuner.prove(weights)
    report = {
        "title": match.program.title,
        "seed": match.seed,
        "options": dict(match.options),
        "max_decisions": match.max_decisions,
        "games": learnt_from,
        "failed": tuner.failed,
        "seconds": round(tuner.seconds, 3),
        "interrupted": bool(tuner.stopped),
        "start": start,
        "weights": weights,
        "proof": proof,
    }
    return Tuning(report, tuner.stopped)
