"""Flat Monte Carlo search over whole plans, with `greedy` both proposing them and playing them out. It grows no tree.

A plan is all that a player does before saying `done`, or else one action. Each playout starts from a determinisation
(`Game.sample`), which rival plans share, so that they meet the same dice: common random numbers. The budget is spent
by sequential halving, which drops the worse half of the rivals after each round. Greedy's own plan stands unless
the best rival's paired gains over it average more than half their standard error.
"""

import math
import random
import statistics
from contextlib import suppress

import attrs

from scnc.playtest.bots.base import DECLINING, Scored
from scnc.playtest.bots.greedy import GreedyBot
from scnc.playtest.bots.lookahead import VICTORY, after, can_judge, worth
from scnc.runtime import Game, RuleError

DEFAULT_BUDGET = 500
_MOST_PLANS = 6
_LONGEST_PLAN = 100
_LONGEST_PLAYOUT = 100
_RESULT = 300  # What winning adds to the position, so that one lucky playout does not outweigh all the others.


@attrs.define
class _Plan:
    actions: tuple[str, ...]
    results: list[float] = attrs.Factory(list)


class SearchBot:
    """`budget` is about how many decisions it may play out to choose a plan. It never looks at the clock."""

    def __init__(self, seed: int, budget: int = DEFAULT_BUDGET) -> None:
        self.chance, self.budget = random.Random(seed), budget
        self.greedy = GreedyBot(seed)
        self.agenda: list[str] = []
        self.spent = 0

    def choose(self, game: Game, player: str) -> str:
        if player not in game.players:
            return self.greedy.choose(game, player)  # The dice and the referee have nothing to gain.
        if not self.agenda or game.why_not(player, self.agenda[0]):
            self.agenda = list(self._sequential_halving(game, player, self._plans(game, player)))
        return self.agenda.pop(0)

    def _plans(self, game: Game, player: str) -> list[tuple[str, ...]]:
        """Greedy's own comes first."""
        if "done" not in game.choices(player):
            options = sorted(self.greedy.options(game, player), reverse=True)
            return [(text,) for _, text in options[:_MOST_PLANS]]
        orders = self._orders(game, player)
        middle = statistics.median(score for score, _ in orders)
        plans = [
            tuple(text for _, text in orders),
            ("done",),
            self._only(game, player, [text for score, text in orders if score > middle]),
            tuple(text for _, text in self._orders(game, player)),
        ]
        while len(plans) < _MOST_PLANS:
            plans.append(self._only(game, player, [text for _, text in orders if self.chance.random() < 0.6]))
        return list(dict.fromkeys(filter(None, plans)))

    def _orders(self, game: Game, player: str) -> list[Scored]:
        orders: list[Scored] = []
        while len(orders) < _LONGEST_PLAN:
            orders.append(max(self.greedy.options(game, player)))
            game = after(game, player, orders[-1][1])
            if orders[-1][1] == "done" or not _goes_on(game, player):
                break
        return orders

    @staticmethod
    def _only(game: Game, player: str, actions: list[str]) -> tuple[str, ...]:
        """Those of the actions that are still legal, and then `done`."""
        plan = []
        for action in [*(action for action in actions if action != "done"), "done"]:
            if not game.why_not(player, action):
                plan.append(action)
                game = after(game, player, action)
                if not _goes_on(game, player):
                    break
        return tuple(plan)

    def _sequential_halving(self, game: Game, player: str, candidates: list[tuple[str, ...]]) -> tuple[str, ...]:
        usual, *rivals = map(_Plan, candidates)
        rounds = math.ceil(math.log2(len(candidates)))
        # One advised action among others matters less than a whole turn's orders.
        minor = len(usual.actions) == 1 and "done" not in game.choices(player) and can_judge(game, player)
        budget = self.budget / 5 if minor else self.budget
        self.spent = 0
        for number in range(1, rounds + 1):
            while self.spent < budget * number / rounds:
                seed = self.chance.getrandbits(53)
                for plan in (usual, *rivals):
                    plan.results.append(self._playout(game.sample(player, seed), player, plan.actions, seed))
            rivals.sort(key=lambda plan: -sum(plan.results))
            del rivals[max(1, len(rivals) // 2) :]
        if not rivals or len(usual.results) < 2:
            return usual.actions
        gains = [theirs - ours for theirs, ours in zip(rivals[0].results, usual.results, strict=True)]
        standard_error = statistics.stdev(gains) / math.sqrt(len(gains))
        return rivals[0].actions if statistics.fmean(gains) > standard_error / 2 else usual.actions

    def _playout(self, game: Game, player: str, plan: tuple[str, ...], seed: int) -> float:
        """The position when this kind of decision next comes round or, with no advice to judge it by, later."""
        start = worth(game, player)
        self.spent += 1 + len(plan) // 3
        with suppress(RuleError):
            self._play_on(game, player, plan, seed)
        gain = worth(game, player) - start
        if not game.over:
            return max(-_RESULT, min(_RESULT, gain))
        return 2 * _RESULT * round(worth(game, player) / VICTORY)

    def _play_on(self, game: Game, player: str, plan: tuple[str, ...], seed: int) -> None:
        verbs = set(game.choices(player)).difference(DECLINING)
        judged, answered = can_judge(game, player), False
        for action in plan:
            if game.why_not(player, action):
                break
            game.apply(player, action)
        bots: dict[str, GreedyBot] = {}
        for _ in range(_LONGEST_PLAYOUT):
            if game.over:
                return
            seat = game.to_act[0]
            if judged and answered and seat == player and verbs.intersection(game.choices(seat)):
                return
            if seat not in (player, "chance"):
                answered = True
            if seat not in bots:
                bots[seat] = GreedyBot(seed + len(bots))
            game.apply(seat, bots[seat].choose(game, seat))
            self.spent += 1


def _goes_on(game: Game, player: str) -> bool:
    """Whether the player is still giving orders, having learnt nothing new."""
    return game.can_undo(player) and "done" in game.choices(player)
