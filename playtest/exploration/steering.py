"""One attempt on a goal: take whatever brings it nearer, with loaded dice, and go back when the game goes wrong."""

import itertools
import random
from collections import defaultdict

import attrs

from scnc.compiler.tools.exploring import HOPELESS
from scnc.playtest.bots.base import DECLINING
from scnc.playtest.bots.greedy import GreedyBot
from scnc.playtest.bots.lookahead import completed, declining, orders_among, verbs
from scnc.playtest.exploration.findings import FAR, Findings, Goal, Line
from scnc.runtime import RuleError

# What a player does when nothing brings the goal nearer, and how their dice fall when it makes no difference.
_MANNERS = ("idle", "idle", "greedy", "greedy", "random", "fitful")
_LUCKS = ("high", "low", "fair")
_MOST_LISTED = 80
_PROBES = 4
_MOST_FACES = 12
_MOST_ROLLS_AHEAD = 4
_MOST_RETREATS = 10
_RESTLESS_AFTER = 16


@attrs.frozen
class _Step:
    """Where a choice was made, the distance then, and the distance that it led to."""

    line: Line
    before: int
    after: int


class Attempt:
    """The first attempts are plain, and give short games. Later ones vary the players' manners more and more."""

    def __init__(self, findings: Findings, goal: Goal, chance: random.Random, number: int) -> None:
        self.findings, self.goal, self.chance = findings, goal, chance
        self.patience, self.most_steps = 100 + 30 * number, 600 + 300 * number
        self.steered = number % 4 != 3
        self.greedy = GreedyBot(chance.getrandbits(53))
        self.roller = ""
        self.waited = 0  # Steps since the last gain.
        self.manners: dict[str, str] = {}
        self.lucks: dict[str, str] = {}
        self._recast(plain=number == 0)

    def _recast(self, plain: bool = False) -> None:
        seats, chance = (*self.findings.program.players, "referee", ""), self.chance
        manners = ("idle",) if plain else _MANNERS if self.steered else _MANNERS[2:]
        self.manners = {seat: chance.choice(manners) for seat in seats}
        self.lucks = {seat: "fair" if plain else chance.choice(_LUCKS) for seat in seats}
        # Some pieces and verbs are left alone, since the quickest gain can spoil something else that is needed.
        self.spared: defaultdict[str, bool] = defaultdict(lambda: not plain and chance.random() < 0.3)

    def run(self, line: Line) -> Line | None:
        """The position where it came to a standstill, if it did."""
        trail: list[_Step] = []
        distance = nearest = self._distance(line)
        retreats, shunned = 0, -2
        for _ in range(self.most_steps):
            if distance < 0 or (self.goal.found and line.length >= self.goal.found.length):
                return None
            if self.waited > self.patience and self.steered:
                self.steered = False  # Playing on is cheap, and some endings only take time.
            lost = line.game.over or nearest < HOPELESS <= distance
            later = None if lost else self._step(line, distance, shunned)
            if later is not None:
                trail.append(_Step(line, distance, self._distance(later)))
                line, distance, shunned = later, trail[-1].after, -2
                self.waited = 0 if distance < trail[-1].before else self.waited + 1
                nearest = min(nearest, distance)
                continue
            retreats += 1
            if retreats > (_MOST_RETREATS if self.steered else 0) or not trail:
                return None
            gains = [place for place, step in enumerate(trail) if step.after < step.before]
            if gains and self.chance.random() < 0.6:
                # The last gain may have come too soon, as when one of two things must not happen first.
                place = gains[-1]
                shunned = trail[place].after
            else:
                place = self.chance.randrange(len(trail))
                self._recast()
            line, distance, self.waited = trail[place].line, trail[place].before, 0
            del trail[place:]
        return None if line.game.over else line

    def _distance(self, line: Line | None) -> int:
        return FAR if line is None else self.findings.distance(line.game, self.goal)

    def _step(self, line: Line, distance: int, shunned: int) -> Line | None:
        """Distances of `shunned` or less are passed over."""
        player = self.chance.choice(line.game.to_act)
        if player == "chance":
            return self._rolled(line, shunned)
        self.roller = player
        try:
            action = self._gain(line, player, distance) if self.steered and shunned < 0 else None
            action = action or self._pastime(line, player, distance)
        except RuleError as error:
            self.findings.failed(error, line, player)
            return None
        return self.findings.after(line, player, action)

    # Dice

    def _rolled(self, line: Line, shunned: int = -2) -> Line | None:
        asked, chance = line.game.decision("chance"), self.chance
        assert asked is not None
        count, sides = asked.actions[0]["dice"], asked.actions[0]["sides"]
        rolls = {"high": [sides] * count, "low": [1] * count, "fair": [chance.randint(1, sides) for _ in range(count)]}
        options = [rolls[self.lucks[self.roller] if chance.random() < 0.9 else "fair"]]
        if self.steered and count == 1:
            options += [[face] for face in chance.sample(range(1, sides + 1), min(sides, _MOST_FACES))]
        elif self.steered:
            options += rolls.values()
        texts = dict.fromkeys("roll " + " ".join(map(str, faces)) for faces in options)
        lines = [self.findings.after(line, "chance", text) for text in texts]
        return min(lines, key=lambda later: FAR - 1 if (left := self._distance(later)) <= shunned else left)

    def _prospect(self, line: Line, player: str, action: str) -> int:
        """The distance after an action and the best of its dice."""
        later = self.findings.after(line, player, action)
        for _ in range(_MOST_ROLLS_AHEAD):
            if later is None or later.game.to_act != ("chance",):
                break
            later = self._rolled(later)
        return self._distance(later)

    # Players

    def _gain(self, line: Line, player: str, distance: int) -> str | None:
        """The best action of the first piece, or verb, that has one which brings the goal nearer."""
        game, chance = line.game, self.chance
        words = [word for word in game.choices(player) if word not in DECLINING]
        subjects = [word for word in words if word not in verbs(game.program).orders]
        subjects += orders_among(game, player, words)
        chance.shuffle(subjects)
        for subject in itertools.filterfalse(self.spared.__getitem__, subjects):
            actions = [text for text, _ in itertools.islice(game.advised(player, subject), _MOST_LISTED + 1)]
            if len(actions) > _MOST_LISTED:
                actions = [completed(game, player, subject, chance, chance.random()) for _ in range(_MOST_LISTED // 2)]
            chance.shuffle(actions)
            prospects = {action: self._prospect(line, player, action) for action in actions[:_PROBES]}
            if " " in subject and len(actions) > 3 * _PROBES and set(prospects.values()) == {distance}:
                continue
            prospects |= {action: self._prospect(line, player, action) for action in actions[_PROBES:]}
            best = min(prospects, key=prospects.__getitem__, default=None)
            if best and prospects[best] < distance:
                return best
        return None

    def _pastime(self, line: Line, player: str, distance: int) -> str:
        game, chance, manner = line.game, self.chance, self.manners[player]
        if manner == "idle" and self.waited > _RESTLESS_AFTER:
            manner = "fitful"  # Something may be in the way.
        decline = declining(game.choices(player))
        if decline and (manner == "idle" or (manner == "fitful" and chance.random() < 0.7)):
            return decline
        action = self.greedy.choose(game, player) if manner in ("greedy", "idle") else self._anything(line, player)
        if not self.steered or chance.random() < 0.1 or self._prospect(line, player, action) <= distance:
            return action
        others = [decline] if decline else [self._anything(line, player) for _ in range(_PROBES)]
        return min((action, *others), key=lambda other: self._prospect(line, player, other))

    def _anything(self, line: Line, player: str) -> str:
        return completed(line.game, player, "", self.chance, haste=0.3).strip()
