"""Measures the bots, `simulate` and `explore` against their targets. Exits with 1 if one is missed.

python benchmarks/playtesting.py            everything, about ten minutes of one core
python benchmarks/playtesting.py jobs       only some parts; this one needs two idle cores
"""

import json
import subprocess
import sys
import time

import click
from calibration import large_searches, seconds_each

from scnc.compiler import compile_file
from scnc.compiler.pipeline import build
from scnc.playtest.exploration.explorer import explore
from scnc.playtest.simulation.estimates import rate
from scnc.playtest.simulation.games import Match
from scnc.playtest.simulation.study import simulate
from scnc.scenarios import SCENARIOS


def played(name, bots, games, seed=1, watch=None):
    study = simulate(Match(compile_file(SCENARIOS / f"{name}.scn"), bots, seed), games, watch=watch)
    if study.stopped or study.has_errors:
        sys.exit(f"{name}: {study.stopped!r} {study.report['errors']}")
    return study.report


def share(what, count, total, least):
    found = rate(count, total)
    figure = f"{count} of {total} = {found['rate']:.1%} ({found['low']:.1%} to {found['high']:.1%})"
    return what, figure, f"{least:.0%}", count >= least * total


def duel(strong, weak, games, least):
    """Half the games in each seat."""
    red = played("two_towers", (strong, weak), games // 2, seed=1)["wins"]["Red"]
    blue = played("two_towers", (weak, strong), games // 2, seed=2)["wins"]["Blue"]
    return share(f"Two Towers: {strong} beats {weak}", red + blue, games, least)


def greedy():
    yield duel("greedy", "random", 400, 0.95)


def search():
    yield duel("search", "greedy", 40, 0.6)


def speed():
    """The yardstick is timed between games, so that both meet the same noise."""
    yardsticks, aside = [], 0.0

    def calibrate(match, game):
        nonlocal aside
        if game.number % 25 == 0:
            started = time.process_time()
            yardsticks.append(seconds_each(large_searches))
            aside += time.process_time() - started

    started = time.process_time()
    report = played("two_towers", ("greedy",), 1000, watch=calibrate)
    seconds = time.process_time() - started - aside
    cost = seconds / (sum(yardsticks) / len(yardsticks))
    yield share("Two Towers: greedy games that end", 1000 - report["unfinished"], 1000, 0.95)
    yield "Two Towers: 1,000 games", f"{cost:,.0f} C ({seconds:.0f} s)", "2,500,000 C", cost <= 2_500_000


def endings():
    yield share("RAN: greedy games that end", 100 - played("ran", ("greedy",), 100)["unfinished"], 100, 0.95)
    report = played("colossus", ("greedy",), 100)
    yield share("Colossus: greedy games that end", 100 - report["unfinished"], 100, 0.8)
    yield share("Colossus: it is brought out", report["endings"]["ColossusEscapes"], 100, 0.01)


def exploring():
    for name in ("two_towers", "colossus", "dragon_island", "ran"):
        started = time.process_time()
        report = explore(build(SCENARIOS / f"{name}.scn", analyse=False), seconds=600).report()
        seconds = time.process_time() - started
        found = {kind: [goal["status"] == "found" for goal in report[kind]] for kind in ("endings", "triggers")}
        figure = ", ".join(f"{sum(flags)} of {len(flags)} {kind}" for kind, flags in found.items())
        yield f"explore {name}", f"{figure} in {seconds:.0f} s", "60 s", all(found["endings"]) and seconds <= 60


def jobs():
    """The whole command by the clock on the wall, starting up included."""

    def timed(count):
        command = ["simulate", SCENARIOS / "two_towers.scn", "--games", "400", "--jobs", str(count), "--format", "json"]
        started = time.perf_counter()
        output = subprocess.run([sys.executable, "-m", "scnc.cli", *command], check=True, capture_output=True).stdout
        return time.perf_counter() - started, json.loads(output) | {"seconds": None}

    (one, alone), (two, shared) = timed(1), timed(2)
    yield "Two jobs against one", f"{one / two:.2f} times ({one:.0f} s, {two:.0f} s)", "1.7", one / two >= 1.7
    yield "Their reports", "the same" if alone == shared else "different", "the same", alone == shared


PARTS = {"greedy": greedy, "search": search, "speed": speed, "endings": endings, "explore": exploring, "jobs": jobs}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts):
    missed = False
    for part in parts or PARTS:
        for what, figure, target, met in PARTS[part]():
            click.echo(f"{what:36} {figure:46} target {target:12} {'met' if met else 'MISSED'}")
            missed |= not met
    sys.exit(missed)


if __name__ == "__main__":
    main()
