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
from scnc.playtest.exploration.findings import DeadEnd, Findings, Goal, Line, OutOfTime
from scnc.playtest.exploration.steering import Attempt
from scnc.playtest.replaying import Step, played_on, steps_of
from scnc.runtime import Game, IllegalAction, Program
from scnc.runtime.records import Json
from scnc.runtime.stored.files import write_atomically

_SHARE_FOR_SEARCHING = 0.9  # The rest of the time is kept for shortening what was found.
# These count actions tried.
_FIRST_SWEEP = 3000
_STANDSTILL_SWEEP = 2000
_SHORTENING = 3000
_STANDSTILLS_SWEPT = 4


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
        findings, triggers = self.findings, self.program.describe()["triggers"]
        report: Json = {"title": self.program.title, "seed": self.seed, "options": dict(findings.options)}
        report |= {"endings": [], "triggers": [], "dead_ends": []}
        for goal in findings.goals:
            about = {"name": goal.symbol.name, "label": goal.symbol.label.text}
            stem = goal.symbol.name
            if goal.index is not None:
                about = {key: value for key, value in triggers[goal.index].items() if key != "ending"}
                stem = f"trigger-{len(report['triggers']) + 1}-line-{about['line']}"
            status = "found" if goal.found else "impossible" if goal.impossible else "not found"
            entry = (
                about
                | {"status": status, "options": options_read_by(goal.symbol)}
                | self._kept(goal.found, folder, stem)
            )
            report["endings" if goal.index is None else "triggers"].append(entry)
        for number, end in enumerate(findings.dead_ends.values(), 1):
            entry = attrs.asdict(end, recurse=False, filter=attrs.filters.exclude(attrs.fields(DeadEnd).line))
            report["dead_ends"].append(entry | self._kept(end.line, folder, f"dead-end-{number}"))
        report |= {"actions_tried": findings.tried, "every_position_tried": findings.exhausted}
        return report | {"seconds": self.seconds, "interrupted": self.interrupted}

    def _kept(self, line: Line | None, folder: Path | None, stem: str) -> Json:
        if line is None or folder is None:
            return {"length": line and line.length, "save": None}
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
    started, program, model = time.monotonic(), compilation.require_program(), compilation.model
    assert model is not None
    findings, impossible = Findings(model, options, seconds * _SHARE_FOR_SEARCHING), impossible_goals(model)
    for goal in findings.goals:
        goal.impossible = goal.symbol in impossible
    interrupted, open_goals = False, len(findings.goals)

    def count_progress() -> None:
        nonlocal open_goals
        progress(open_goals - len(findings.wanted()))
        open_goals = len(findings.wanted())

    try:
        with suppress(OutOfTime):
            _search(findings, seed, count_progress)
        findings.deadline = started + seconds
        with suppress(OutOfTime):
            for goal in () if findings.exhausted else findings.goals:
                _shorten(findings, goal)
    except KeyboardInterrupt:
        interrupted = True
    return Exploration(program, findings, seed, round(time.monotonic() - started, 2), interrupted)


def _search(findings: Findings, seed: int, progress: Callable[[], None]) -> None:
    chance, start = random.Random(seed), findings.start(seed)
    if start is None:
        return
    # A shuffle follows the seed, so then one seed's positions are not all.
    seen_all = try_everything(findings, start, _FIRST_SWEEP)
    findings.exhausted = seen_all and not findings.has_shuffles
    if findings.exhausted or (seen_all and not findings.wanted()):
        return
    sweeps = 0
    for number in itertools.count():
        # Each goal has one plain attempt even if it was met in passing, since that tends to be shorter.
        goals = findings.wanted() if number else [goal for goal in findings.goals if not goal.impossible]
        if not goals:
            break
        for goal in goals:
            progress()
            if time.monotonic() > findings.deadline:
                raise OutOfTime
            line = findings.start(chance.getrandbits(48)) if number else start
            if line is None or (number and goal.found):
                continue
            standstill = Attempt(findings, goal, chance, number).run(line)
            if standstill and sweeps < _STANDSTILLS_SWEPT + number // 4:
                sweeps += 1
                try_everything(findings, standstill, _STANDSTILL_SWEEP)
    progress()


def _shorten(findings: Findings, goal: Goal) -> None:
    """Leave out whatever the game can do without, working back from its end."""
    if goal.found is None:
        return
    steps, stop = steps_of(goal.found.game), findings.tried + _SHORTENING
    lines = [Line(goal.found.game.restarted())]
    for player, action in steps:
        lines += filter(None, [findings.after(lines[-1], player, action)])
    for place in reversed(range(len(steps))):
        if findings.tried > stop:
            return
        if place < len(steps) and steps[place][0] != "chance" and steps[place][1] not in DECLINING:
            line = _without(findings, goal, lines[place], steps[place + 1 :])
            steps = steps_of(line.game) if line and line.length < len(steps) else steps


def _without(findings: Findings, goal: Goal, start: Line, rest: list[Step]) -> Line | None:
    """The game from `start` with only these actions, if it still reaches the goal."""
    line: Line | None = start
    for player, action in rest:
        try:
            line = line and findings.after(line, player, action)
        except IllegalAction:
            return None
        if line and goal.is_met(line.game):
            return line
    return None
