"""One attempt on a goal: hill climbing on its distance, with loaded dice, and backtracking when the game goes wrong."""

import enum
import itertools
import random

import attrs

from scnc.compiler.tools.exploring import HOPELESS
from scnc.playtest.bots.base import DECLINING, declining
from scnc.playtest.bots.greedy import GreedyBot
from scnc.playtest.bots.lookahead import completed, orders_among, verbs
from scnc.playtest.exploration.effort import LOOKING_AHEAD
from scnc.playtest.exploration.findings import FAR, Findings, Goal, Line
from scnc.playtest.rolling import roll_of
from scnc.runtime import RuleError


class _Manner(enum.Enum):
    """What a player does when nothing brings the goal nearer."""

    IDLE = enum.auto()  # Declines whenever that is allowed.
    FITFUL = enum.auto()  # Mostly declines, and otherwise acts at random.
    GREEDY = enum.auto()
    RANDOM = enum.auto()


class _Luck(enum.Enum):
    """How a player's dice fall when it makes no difference to the goal."""

    HIGH = enum.auto()
    LOW = enum.auto()
    FAIR = enum.auto()


# A manner that is listed twice is drawn twice as often.
_ACTIVE_MANNERS = (_Manner.GREEDY, _Manner.GREEDY, _Manner.RANDOM, _Manner.FITFUL)
_MANNERS = (_Manner.IDLE, _Manner.IDLE, *_ACTIVE_MANNERS)

_MOST_LISTED = 80
_PROBES = 4
_MOST_FACES = 12
_MOST_ROLLS_AHEAD = 4
_MOST_RETREATS = 10
_RESTLESS_AFTER = 16
_BRIEF_PATIENCE = 10

# Probabilities
_SPARING = 0.3
_UNDOING_THE_LAST_GAIN = 0.6
_KEEPING_TO_LUCK = 0.9
_FITFUL_DECLINING = 0.7
_RISKING_A_SETBACK = 0.1
_PROBING_A_PLATEAU = 0.3  # To look for a gain is most of the cost, and where none has come for long it seldom pays.


@attrs.frozen
class _Step:
    """Where a choice was made, the distance then, and the distance that it led to."""

    line: Line
    before: int
    after: int

    @property
    def is_gain(self) -> bool:
        return self.after < self.before


class Attempt:
    """The first attempt is plain, and gives a short game. Later ones vary the players' manners, and go on longer."""

    def __init__(self, findings: Findings, goal: Goal, chance: random.Random, number: int) -> None:
        self.findings = findings
        self.goal = goal
        self.chance = chance
        self.patience = 100 + 30 * number
        self.most_steps = 600 + 300 * number
        # Every fourth just plays, in case the distance misleads.
        self.steered = goal.is_steered_for and number % 4 != 3
        self.greedy = GreedyBot(chance.getrandbits(53))
        self.roller = ""  # Who acted last, and so whose luck the next roll has.
        self.steps_since_gain = 0
        self.manners: dict[str, _Manner] = {}
        self.lucks: dict[str, _Luck] = {}
        self.spared: dict[str, bool] = {}
        self.is_plain = self.is_brief = False
        self._recast(plain=number == 0)

    def _recast(self, plain: bool) -> None:
        """Draw each seat's manner and luck afresh."""
        if plain:
            manners: tuple[_Manner, ...] = (_Manner.IDLE if self.steered else _Manner.GREEDY,)
        elif self.steered:
            manners = _MANNERS
        else:
            manners = _ACTIVE_MANNERS
        seats = (*self.findings.program.players, "referee", "")
        self.manners = {seat: self.chance.choice(manners) for seat in seats}
        self.lucks = {seat: _Luck.FAIR if plain else self.chance.choice(list(_Luck)) for seat in seats}
        self.spared = {}
        self.is_plain = plain

    def played_by(self, bots: tuple[str, ...]) -> "Attempt":
        """These players play as bots do, and any others stand idle."""
        self.steered = False
        self.manners = dict.fromkeys(self.manners, _Manner.IDLE) | dict.fromkeys(bots, _Manner.GREEDY)
        return self

    def briefly(self) -> "Attempt":
        """It gives up as soon as it stops gaining."""
        self.is_brief = True
        return self

    def _is_spared(self, subject: str) -> bool:
        """Some pieces and verbs are left alone, since the quickest gain can spoil something else that is needed."""
        if subject not in self.spared:
            self.spared[subject] = not self.is_plain and self.chance.random() < _SPARING
        return self.spared[subject]

    def run(self, line: Line) -> Line | None:
        """The position where it came to a standstill, if it did."""
        trail: list[_Step] = []
        distance = nearest = self._distance(line)
        retreats = 0
        shunned: int | None = None
        for _ in range(self.most_steps):
            is_met = distance < 0
            is_outdone = not line.is_better_than(self.goal.found)
            if line.is_won:
                self.findings.left_off(line)
            if is_met or is_outdone:
                return None
            if self.is_brief and self.steps_since_gain > _BRIEF_PATIENCE:
                return None
            if self.steps_since_gain > self.patience:
                self.steered = False  # Playing on is cheap, and some endings only take time.
            is_lost = line.game.over or nearest < HOPELESS <= distance
            later = None if is_lost else self._step(line, distance, shunned)
            if later is not None:
                step = _Step(line, distance, self._distance(later))
                trail.append(step)
                line, distance = later, step.after
                nearest = min(nearest, distance)
                shunned = None
                self.steps_since_gain = 0 if step.is_gain else self.steps_since_gain + 1
            elif self.steered and trail and retreats < _MOST_RETREATS:
                retreats += 1
                undone, is_premature = self._backtrack(trail)
                line, distance = undone.line, undone.before
                if is_premature:
                    shunned = undone.after
                self.steps_since_gain = 0
            else:
                break
        if not line.is_won:
            self.findings.left_off(line)
        return None if line.game.over else line

    def _backtrack(self, trail: list[_Step]) -> tuple[_Step, bool]:
        """Cut the trail short. Gives the earliest step undone, and whether that is a gain to hold back this time."""
        gains = [place for place, step in enumerate(trail) if step.is_gain]
        # The last gain may have come too soon, as when one of two things must not happen first.
        is_premature = bool(gains) and self.chance.random() < _UNDOING_THE_LAST_GAIN
        if is_premature:
            place = gains[-1]
        else:
            place = self.chance.randrange(len(trail))
            self._recast(plain=False)
        undone = trail[place]
        del trail[place:]
        return undone, is_premature

    def _distance(self, line: Line | None) -> int:
        return FAR if line is None else self.findings.distance(line.game, self.goal)

    def _step(self, line: Line, distance: int, shunned: int | None) -> Line | None:
        """Distances of `shunned` or less are passed over. None if a rule fails."""
        player = self.chance.choice(line.game.to_act)
        if player == "chance":
            return self._rolled(line, shunned)
        self.roller = player
        try:
            action = None
            is_probing = self.steps_since_gain <= _RESTLESS_AFTER or self.chance.random() < _PROBING_A_PLATEAU
            if self.steered and shunned is None and is_probing:
                action = self._gain(line, player, distance)
            if action is None:
                action = self._pastime(line, player, distance)
        except RuleError as error:
            self.findings.failed(error, line, player)
            return None
        return self.findings.after(line, player, action)

    # Dice

    def _rolled(self, line: Line, shunned: int | None = None) -> Line | None:
        """The position after the best of a few rolls."""

        def rank(later: Line | None) -> int:
            distance = self._distance(later)
            if shunned is not None and distance <= shunned:
                return FAR - 1  # Better only than a game that is lost.
            return distance

        asked = line.game.decision("chance")
        assert asked is not None
        rolls = self._rolls(asked.actions[0]["dice"], asked.actions[0]["sides"])
        actions = dict.fromkeys(roll_of(asked, sides) for sides in rolls)
        return min([self.findings.after(line, "chance", action) for action in actions], key=rank)

    def _rolls(self, count: int, sides: int) -> list[list[int]]:
        """The rolls to try. The roller's own luck comes first, so that it wins a tie."""
        by_luck = {
            _Luck.HIGH: [sides] * count,
            _Luck.LOW: [1] * count,
            _Luck.FAIR: [self.chance.randint(1, sides) for _ in range(count)],
        }
        luck = self.lucks[self.roller] if self.chance.random() < _KEEPING_TO_LUCK else _Luck.FAIR
        rolls = [by_luck[luck]]
        if self.steered and count == 1:
            rolls += [[face] for face in self.chance.sample(range(1, sides + 1), min(sides, _MOST_FACES))]
        elif self.steered:
            rolls += by_luck.values()
        return rolls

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
        for subject in self._subjects(line, player):
            if self._is_spared(subject):
                continue
            actions = self._actions(line, player, subject)
            prospects = {action: self._prospect(line, player, action) for action in actions[:_PROBES]}
            # A piece with many actions, of which the first few change nothing, is taken to have no part in the goal.
            is_piece = " " in subject
            if is_piece and len(actions) > 3 * _PROBES and set(prospects.values()) == {distance}:
                continue
            prospects |= {action: self._prospect(line, player, action) for action in actions[_PROBES:]}
            best = min(prospects, key=prospects.__getitem__, default=None)
            if best and prospects[best] < distance:
                return best
        return None

    def _subjects(self, line: Line, player: str) -> list[str]:
        """How the actions begin, in a random order: with a verb, or with a verb and the piece that it orders."""
        game = line.game
        words = [word for word in game.choices(player) if word not in DECLINING]
        subjects = [word for word in words if word not in verbs(game.program).orders]
        subjects += orders_among(game, player, words)
        self.chance.shuffle(subjects)
        return subjects

    def _actions(self, line: Line, player: str, subject: str) -> list[str]:
        """Those that begin this way, in a random order, or a sample if there are too many."""
        game, chance = line.game, self.chance
        actions = [text for text, _ in itertools.islice(game.advised(player, subject), _MOST_LISTED + 1)]
        if len(actions) > _MOST_LISTED:
            actions = [completed(game, player, subject, chance, chance.random()) for _ in range(_MOST_LISTED // 2)]
        chance.shuffle(actions)
        return actions

    def _pastime(self, line: Line, player: str, distance: int) -> str:
        """What the player's manner suggests, or if that sets the goal back, the least harmful of a few actions."""
        manner = self.manners[player]
        if manner is _Manner.IDLE and self.steps_since_gain > _RESTLESS_AFTER:
            manner = _Manner.FITFUL  # Something may be in the way.
        decline = declining(line.game.choices(player))
        if decline and manner is _Manner.IDLE:
            return decline
        if decline and manner is _Manner.FITFUL and self.chance.random() < _FITFUL_DECLINING:
            return decline

        if manner in (_Manner.GREEDY, _Manner.IDLE):
            self.findings.effort.spend(LOOKING_AHEAD)
            action = self.greedy.choose(line.game, player)
        else:
            action = self._anything(line, player)
        if not self.steered or self.chance.random() < _RISKING_A_SETBACK:
            return action
        if self._prospect(line, player, action) <= distance:
            return action
        others = [decline] if decline else [self._anything(line, player) for _ in range(_PROBES)]
        return min((action, *others), key=lambda other: self._prospect(line, player, other))

    def _anything(self, line: Line, player: str) -> str:
        return completed(line.game, player, "", self.chance, haste=0.3).strip()
