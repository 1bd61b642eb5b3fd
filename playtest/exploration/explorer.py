"""Shares the effort among the goals, the search for spoilt games, and the shortening of what was found."""

import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Mapping

from scnc.compiler.tools.building import Compilation
from scnc.compiler.tools.exploring import HOPELESS, impossible_goals, is_from_a_rule_set, options_read_by
from scnc.playtest.exploration.effort import Effort
from scnc.playtest.exploration.exhaustive import Sweep
from scnc.playtest.exploration.findings import Findings, Goal, Line
from scnc.playtest.exploration.playing import play_carelessly, simulated_games
from scnc.playtest.exploration.reporting import Exploration
from scnc.playtest.exploration.shortening import shortened
from scnc.playtest.exploration.spoiling import Inquest, look_for_a_trap, note_endless
from scnc.playtest.exploration.steering import Attempt
from scnc.runtime.position import PositionFacts

# How much of the effort may be gone when each stage ends. The rest is for shortening.
_SWEEPING, _SEARCHING, _INQUEST = 0.4, 0.8, 0.9
# These count actions tried.
_FIRST_SWEEP = 4000
_SHORTENING_AN_ENDING, _SHORTENING_A_TRIGGER = 1200, 300

_SIMULATED_SHARE = 0.3
_STANDSTILLS_SWEPT = 4
_ROUNDS_PER_EXTRA_SWEEP = 4
_FOOTHOLDS = 4


def explore(
    compilation: Compilation,
    options: Mapping[str, object],
    seed: int,
    seconds: float | None = None,
    work: int | None = None,
    progress: Callable[[int], None] = lambda settled: None,
) -> Exploration:
    """Stops when every goal is found or ruled out, after so many seconds or actions, or at Ctrl-C."""
    effort = Effort(seconds, work)
    program, model = compilation.require_program(), compilation.model
    assert model is not None
    findings = Findings(model, options, effort)
    interrupted = False
    try:
        with effort.up_to(1):
            _Explorer(findings, seed, progress).run()
    except KeyboardInterrupt:
        interrupted = True
    return Exploration(program, findings, seed, round(effort.elapsed, 2), interrupted)


class _Explorer:
    def __init__(self, findings: Findings, seed: int, progress: Callable[[int], None]) -> None:
        self.findings, self.effort, self.seed = findings, findings.effort, seed
        self.chance = random.Random(seed)
        self.progress, self.open_goals = progress, len(findings.goals)
        self.unsteered: defaultdict[Goal, list[Line]] = defaultdict(list)  # The bots' positions, until they are used.
        self.simulated = simulated_games(findings, seed)
        self.work_simulating = self.standstills_swept = 0

    def run(self) -> None:
        findings, effort = self.findings, self.effort
        self._rule_out_by_the_rules()
        start = findings.start(self.seed)
        if start is None:
            return
        self._rule_out_by_the_start(start)
        sweep = Sweep(findings, start)
        with effort.up_to(_SWEEPING):
            sweep.go_on_while_promising(_FIRST_SWEEP)
        with effort.up_to(_SEARCHING):
            self._search(start, sweep)
        findings.exhausted = sweep.is_whole and _is_every_start(start)
        for goal in findings.wanted() if findings.exhausted else ():
            goal.proof = "search"
        self._show_progress()
        note_endless(findings, sweep)
        with effort.up_to(_INQUEST):
            Inquest(findings, start).hold(sweep)
        # Where every position was tried, the games are the shortest already.
        for goal in () if findings.exhausted else findings.goals:
            self._shorten(goal, start)

    def _rule_out_by_the_rules(self) -> None:
        """A rule set has triggers for many games, so one that this game has no use for is no goal."""
        findings = self.findings
        impossible = impossible_goals(findings.model)
        for goal in [goal for goal in findings.goals if goal.symbol in impossible]:
            goal.proof = "rules"
            if goal.index is not None and is_from_a_rule_set(findings.model, goal.symbol):
                findings.goals.remove(goal)

    def _rule_out_by_the_start(self, start: Line) -> None:
        findings, position = self.findings, PositionFacts(start.game)
        for goal in findings.wanted():
            if options_read_by(findings.model, goal.symbol):
                goal.is_switched_off = findings.prospects.is_switched_off(goal.symbol, position)
        if _is_every_start(start):
            beyond = findings.prospects.out_of_reach(position, [goal.symbol for goal in findings.wanted()])
            for goal in findings.wanted():
                goal.proof = "start" if goal.symbol in beyond else None

    def _search(self, start: Line, sweep: Sweep) -> None:
        """Rounds of attempts on the goals that are left, between which the sweep goes on if it may finish."""
        findings, effort = self.findings, self.effort
        if sweep.is_whole and (_is_every_start(start) or not findings.wanted()):
            return
        findings.drop_costly_distances(start.game)
        for number in itertools.count():
            spent_before = effort.spent
            for goal in findings.wanted():
                self._show_progress()
                self._steer_from_bots_games(goal)
                if not goal.found:
                    self._attempt(goal, self._new_start() if number else start, number)
                if findings.wanted():
                    self._simulate()
            self._simulate()
            self._bot_games()
            play_carelessly(findings, start, self.chance)
            if findings.wanted():
                sweep.go_on(2 * sweep.promise * max(effort.spent - spent_before, _FIRST_SWEEP))
            if not findings.wanted() or (sweep.is_whole and _is_every_start(start)):
                return

    def _new_start(self) -> Line | None:
        return self.findings.start(self.chance.getrandbits(48))

    def _steer_from_bots_games(self, goal: Goal) -> None:
        """From the positions where the latest of them came nearest, a short push may be all that is needed."""
        findings = self.findings
        lines = self.unsteered.pop(goal, [])
        if goal.found:
            return
        distances = {line: findings.distance(line.game, goal) for line in lines}
        # Of those that are equally near, the last has the most pieces brought up.
        latest = {(line.game.seed, distance): line for line, distance in distances.items() if distance < HOPELESS}
        for line in sorted(latest.values(), key=distances.__getitem__)[:_FOOTHOLDS]:
            if not goal.found:
                Attempt(findings, goal, self.chance, number=0).briefly().run(line)

    def _attempt(self, goal: Goal, line: Line | None, number: int) -> None:
        standstill = line and Attempt(self.findings, goal, self.chance, number).run(line)
        # A standstill may be a dead end, which trying everything from there can prove.
        if standstill and self.standstills_swept < _STANDSTILLS_SWEPT + number // _ROUNDS_PER_EXTRA_SWEEP:
            self.standstills_swept += 1
            look_for_a_trap(self.findings, standstill)

    def _simulate(self) -> None:
        """Go on with the games that `simulate` plays, until they have had their share or have nothing to find."""
        effort = self.effort
        spent_before = effort.spent
        until = spent_before + _SIMULATED_SHARE * max(spent_before, _FIRST_SWEEP) - self.work_simulating
        while effort.spent < until:
            line, wanted = next(self.simulated), self.findings.wanted()
            if line is None and not wanted:
                break
            for goal in wanted:
                if line and goal.is_steered_for and not line.game.over:
                    self.unsteered[goal].append(line)
        self.work_simulating += effort.spent - spent_before

    def _bot_games(self) -> None:
        """A fair game finds the endings that need a close result, and a walkover those that need a large lead."""
        findings = self.findings
        players = findings.program.players
        for bots in (players, *((player,) for player in players)):
            endings = [goal for goal in findings.wanted() if goal.index is None]
            if endings and (start := self._new_start()):
                Attempt(findings, endings[0], self.chance, number=0).played_by(bots).run(start)

    def _shorten(self, goal: Goal, start: Line) -> None:
        """A plain attempt tends to be shorter than a game that met the goal in passing."""
        if goal.found is None:
            return
        work = _SHORTENING_AN_ENDING if goal.index is None else _SHORTENING_A_TRIGGER
        if goal.is_steered_for:
            with self.effort.at_most(work):
                Attempt(self.findings, goal, self.chance, number=0).run(start)
        with self.effort.at_most(work):
            shortened(self.findings, goal.found, lambda line: goal.is_met(line.game))

    def _show_progress(self) -> None:
        still_open = len(self.findings.wanted())
        self.progress(self.open_goals - still_open)
        self.open_goals = still_open


def _is_every_start(start: Line) -> bool:
    """Whether all games begin so. A shuffle in the set-up follows the seed."""
    return not PositionFacts(start.game).has_used_chance
