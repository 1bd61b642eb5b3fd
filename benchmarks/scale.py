"""Measures how work grows with a game, from 60 units to 6,000, and what a Supply phase costs.

    python benchmarks/scale.py [supply] [table] [classic] [tactical_titan]

Each game runs in a process of its own. Times are processor time, and memory is the peak resident size. Needs Unix.
"""

import contextlib
import itertools
import multiprocessing
import random
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import fronts
from calibration import large_searches, ratio, seconds_each
from targets import Figure, report

from scnc.compiler import compile_text
from scnc.compiler.pipeline import build
from scnc.playtest.bots import random_action
from scnc.runtime import Game

SIZES = (60, 600, 6000)
MOST_GROWTH = 2  # What a unit may cost in the largest game, over what one costs in the middle one.
DECISIONS = 3
FIRST_PHASES = {fronts.classic: "Supply", fronts.tactical_titan: "Healing"}


def completed(game, player, begun, chance):
    """A random action that starts so, or None."""
    text = begun
    while words := game.choices(player, text):
        text += f" {chance.choice(words)}"
    return None if text == begun else text


def play_a_turn(game, first_phase):
    """Both players' turns, in which every piece does all that it can. Each phase lists its subjects just once."""
    chance, turns, actions = random.Random(1), 0, 0
    agendas = {}
    while turns < len(game.players):
        player = game.to_act[0]
        action = next_on_agenda(game, player, agendas, chance)
        actions += 1
        for event in game.apply(player, action):
            if event.kind == "phase":
                agendas.clear()
                turns += event.data["phase"] == first_phase
    return actions


def next_on_agenda(game, player, agendas, chance):
    """`agendas` has, for each player and verb, the starts of actions that are left, such as "march Infantry7"."""
    for (seat, verb), agenda in agendas.items():
        if seat == player and agenda and (action := completed(game, player, f"{verb} {agenda[-1]}", chance)):
            agenda.pop()
            return action
    # That subject has nothing left to do, or something else is being asked, such as where a unit retreats.
    for verb in game.choices(player):
        if verb not in ("march", "attack", "move", "strike", "rangestrike"):
            return random_action(game, player, chance)
        if (player, verb) not in agendas:
            agendas[player, verb] = list(reversed(game.choices(player, verb)))
        agenda = agendas[player, verb]
        while agenda:
            if action := completed(game, player, f"{verb} {agenda.pop()}", chance):
                return action
    return random_action(game, player, chance)


class Stopwatch:
    """Costs in C. The yardstick is timed before and after each piece of work, so that both meet the same noise."""

    def __init__(self):
        self.costs = {}

    @contextlib.contextmanager
    def timing(self, work, repeats=1):
        before = seconds_each(large_searches)
        started = time.process_time()
        yield
        seconds = time.process_time() - started
        self.costs[work] = seconds / repeats / ((before + seconds_each(large_searches)) / 2)


def checked(text):
    compilation = build(None, text, optimise=False)
    if compilation.diagnostics:
        sys.exit(f"The scenario has mistakes: {[problem.message for problem in compilation.diagnostics]}")


def measure(write, units):
    """What each piece of work costs in one game, and the most megabytes that were needed."""
    checked(write(SIZES[0]))  # Imports and the parser's table are no part of the job.
    text, watch = write(units), Stopwatch()
    with watch.timing("check"):
        checked(text)
    program = build(None, text, analyse=False).require_program()
    game, chance = Game(program, seed=1), random.Random(1)
    with watch.timing("a decision", DECISIONS):
        for _ in range(DECISIONS):
            twin = game.sample(game.to_act[0], seed=1)  # It remembers nothing about the position.
            for verb in twin.choices(player := twin.to_act[0]):
                if action := completed(twin, player, verb, chance):
                    twin.clone().apply(player, action)
            twin.view(player)
    with watch.timing("a whole turn"):
        play_a_turn(game, FIRST_PHASES[write])
    with watch.timing("save"):
        saved = game.save()
    with watch.timing("restore"):
        Game.restore(saved)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return watch.costs, peak / (2**20 if sys.platform == "darwin" else 2**10)


def growth(write):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        costs, megabytes = zip(*pool.map(measure, itertools.repeat(write), SIZES), strict=True)
    yield Figure(write.__name__, f"{', '.join(map(str, SIZES))} units")
    for work in costs[0]:
        small, middle, large = (cost[work] for cost in costs)
        times, linear = large / middle, SIZES[2] / SIZES[1]
        measured = f"{small:,.0f} {middle:,.0f} {large:,.0f} C: {times:.1f} times"
        yield Figure(f"  {work}", measured, f"{MOST_GROWTH * linear:g} times", times <= MOST_GROWTH * linear)
    yield Figure("  memory", f"{' '.join(f'{size:.0f}' for size in megabytes)} MB", "1 GB", max(megabytes) < 1024)


def classic():
    return growth(fronts.classic)


def tactical_titan():
    return growth(fronts.tactical_titan)


def supply():
    """From Red's last `done` to Blue's first decision, which is Blue's Supply phase and little else."""
    game = Game(compile_text(fronts.classic(200, (60, 40))), seed=1)
    game.apply("Red", "done")

    def phase():
        assert any(event.data.get("phase") == "Supply" for event in game.clone().apply("Red", "done"))
        return 1

    cost = ratio(phase)
    yield Figure("A Supply phase, 200 units on 60 x 40", f"{cost:.0f} C", "500 C", cost <= 500)


def table():
    """A table keyed by `Space` should add its rows to a check, and not its rows times the hexes."""
    watch = Stopwatch()
    checked(fronts.classic(SIZES[0]))
    for rows in (0, 1000):
        with watch.timing(rows):
            checked(fronts.with_a_table(rows))
    times = watch.costs[1000] / watch.costs[0]
    yield Figure("Check 6,600 hexes with 1,000 rows", f"{times:.1f} times that without", "3 times", times <= 3)


if __name__ == "__main__":
    report(supply, table, classic, tactical_titan)
