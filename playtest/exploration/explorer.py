"""Shares the time among the goals, shortens what was found, and writes the saves and the report."""

import itertools
import random
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import attrs

from scnc.compiler.tools.building import Compilation
from scnc.compiler.tools.exploring import impossible_goals, options_read_by
from scnc.playtest.bots.base import DECLINING
from scnc.playtest.exploration.exhaustive import try_everything
from scnc.playtest.exploration.findings import Findings, Goal, Line, OutOfTime
from scnc.playtest.exploration.steering import Attempt
from scnc.playtest.replaying import Step, action_in_words, played_on, steps_of
from scnc.runtime import Game, IllegalAction, Program
from scnc.runtime.records import Json
from scnc.runtime.stored.files import write_atomically

_SHARE_FOR_SEARCHING = 0.9  # The rest of the time is kept for shortening what was found.
# These count actions tried.
_FIRST_SWEEP = 3000
_STANDSTILL_SWEEP = 2000
_SHORTENING = 3000

_STANDSTILLS_SWEPT = 4
_ROUNDS_PER_EXTRA_SWEEP = 4


@attrs.frozen
class Exploration:
    """`program` is the scenario as it compiles, in which every game is played again before it is saved."""

    program: Program
    findings: Findings
    seed: int
    seconds: float
    interrupted: bool

    def report(self, folder: Path | None = None) -> Json:
        """With a folder, each game is saved there."""
        described = self.program.describe(self.findings.options)["triggers"]
        endings: list[Json] = []
        triggers: list[Json] = []
        for goal in self.findings.goals:
            if goal.index is None:
                label = self.program.fill(goal.symbol.label.text, self.findings.options)
                about = {"name": goal.symbol.name, "label": label}
                endings.append(about | self._result(goal, folder, goal.symbol.name))
            else:
                about = {key: value for key, value in described[goal.index].items() if key != "ending"}
                stem = f"trigger-{len(triggers) + 1}-line-{about['line']}"
                triggers.append(about | self._result(goal, folder, stem))
        dead_ends = []
        for number, end in enumerate(self.findings.dead_ends.values(), 1):
            where = {"message": end.message, "place": end.place, "player": end.player, "action": end.action}
            where["in_words"] = action_in_words(end.line.game if end.line else None, end.player, end.action)
            dead_ends.append(where | self._saved(end.line, folder, f"dead-end-{number}"))
        return {
            "title": self.program.title,
            "seed": self.seed,
            "options": dict(self.findings.options),
            "endings": endings,
            "triggers": triggers,
            "dead_ends": dead_ends,
            "actions_tried": self.findings.tried,
            "every_position_tried": self.findings.exhausted,
            "seconds": self.seconds,
            "interrupted": self.interrupted,
        }

    def _result(self, goal: Goal, folder: Path | None, stem: str) -> Json:
        if goal.found:
            status = "found"
        elif goal.impossible:
            status = "impossible"
        else:
            status = "not found"
        return {"status": status, "options": options_read_by(goal.symbol), **self._saved(goal.found, folder, stem)}

    def _saved(self, line: Line | None, folder: Path | None, stem: str) -> Json:
        if line is None:
            return {"length": None, "save": None}
        if folder is None:
            return {"length": line.length, "save": None}
        path = folder / f"{stem}.json"
        start = Game(self.program, seed=line.game.seed, options=self.findings.options, dice="host")
        write_atomically(path, played_on(start, steps_of(line.game)).save())
        return {"length": line.length, "save": str(path)}


def explore(
    compilation: Compilation,
    options: Mapping[str, object],
    seed: int,
    seconds: float,
    progress: Callable[[int], None] = lambda settled: None,
) -> Exploration:
    """Stops when every goal is found or proved impossible, when time is up, or at Ctrl-C."""
    started = time.monotonic()
    program, model = compilation.require_program(), compilation.model
    assert model is not None
    findings = Findings(model, options, seconds * _SHARE_FOR_SEARCHING)
    impossible = impossible_goals(model)
    for goal in findings.goals:
        goal.impossible = goal.symbol in impossible
    open_goals = len(findings.goals)

    def count_progress() -> None:
        nonlocal open_goals
        still_open = len(findings.wanted())
        progress(open_goals - still_open)
        open_goals = still_open

    interrupted = False
    try:
        with suppress(OutOfTime):
            _search(findings, seed, count_progress)
        findings.deadline = started + seconds
        # Where every position was tried, the games are the shortest already.
        if not findings.exhausted:
            with suppress(OutOfTime):
                for goal in findings.goals:
                    _shorten(findings, goal)
    except KeyboardInterrupt:
        interrupted = True
    return Exploration(program, findings, seed, round(time.monotonic() - started, 2), interrupted)


def _search(findings: Findings, seed: int, progress: Callable[[], None]) -> None:
    """Try everything for a while, and then make rounds of attempts on the goals that are left."""
    start = findings.start(seed)
    if start is None:
        return
    # A shuffle follows the seed, so then one seed's positions are not all.
    seen_all = try_everything(findings, start, _FIRST_SWEEP)
    findings.exhausted = seen_all and not findings.has_shuffles
    if findings.exhausted or (seen_all and not findings.wanted()):
        return
    findings.drop_costly_distances(start.game)
    chance = random.Random(seed)
    sweeps = 0
    for number in itertools.count():
        is_first_round = number == 0
        # Each goal has one plain attempt even if it was met in passing, since that tends to be shorter.
        goals = [goal for goal in findings.goals if not goal.impossible] if is_first_round else findings.wanted()
        if not goals:
            break
        for goal in goals:
            progress()
            if time.monotonic() > findings.deadline:
                raise OutOfTime
            line = start if is_first_round else findings.start(chance.getrandbits(48))
            if line is None or (goal.found and not is_first_round):
                continue
            standstill = Attempt(findings, goal, chance, number).run(line)
            # A standstill may be a dead end, which only trying everything from there can prove.
            if standstill and sweeps < _STANDSTILLS_SWEPT + number // _ROUNDS_PER_EXTRA_SWEEP:
                sweeps += 1
                try_everything(findings, standstill, _STANDSTILL_SWEEP)
        _bot_games(findings, chance)
    progress()


def _bot_games(findings: Findings, chance: random.Random) -> None:
    """A fair game finds the endings that need a close result, and a walkover those that need a large lead."""
    players = findings.program.players
    for bots in (players, *((player,) for player in players)):
        endings = [goal for goal in findings.wanted() if goal.index is None]
        if endings and (start := findings.start(chance.getrandbits(48))):
            Attempt(findings, endings[0], chance, number=0).played_by(bots).run(start)


def _shorten(findings: Findings, goal: Goal) -> None:
    """Leave out whatever the game can do without, working back from its end. `findings` notes each shorter game."""
    if goal.found is None:
        return
    most_tried = findings.tried + _SHORTENING
    steps = steps_of(goal.found.game)
    before = [Line(goal.found.game.restarted())]  # The position before each step.
    for player, action in steps:
        if later := findings.after(before[-1], player, action):
            before.append(later)
    for place in reversed(range(len(steps))):
        if findings.tried > most_tried:
            return
        if place >= len(steps):
            continue  # A shorter game has ended before this.
        player, action = steps[place]
        if player == "chance" or action in DECLINING:
            continue
        shorter = _reaching(findings, goal, before[place], steps[place + 1 :])
        if shorter and shorter.length < len(steps):
            steps = steps_of(shorter.game)


def _reaching(findings: Findings, goal: Goal, line: Line, steps: list[Step]) -> Line | None:
    """The game that these steps lead to, as far as the goal. None if they do not reach it."""
    for player, action in steps:
        try:
            later = findings.after(line, player, action)
        except IllegalAction:
            return None
        if later is None:
            return None
        if goal.is_met(later.game):
            return later
        line = later
    return None
