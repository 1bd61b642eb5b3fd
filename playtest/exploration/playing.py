"""Whole games with no steering: those that `simulate` plays, careless ones, and idle ones."""

import functools
import itertools
import random
from collections.abc import Callable, Iterator

from scnc.playtest.bots import make_bot
from scnc.playtest.bots.base import DECLINING, declining, random_action
from scnc.playtest.exploration.effort import LOOKING_AHEAD
from scnc.playtest.exploration.findings import Findings, Line
from scnc.playtest.simulation.games import Match
from scnc.runtime import Game, RuleError

_MOST_PASSES = 200
_LONGEST_WAIT = 1000
_LONGEST_CARELESS_GAME = 300


def simulated_games(findings: Findings, seed: int) -> Iterator[Line | None]:
    """The positions of the very games that `simulate` plays with this seed, without end. None comes after each game."""
    match = Match(findings.program, seed=seed, options=findings.options)
    for number in itertools.count(1):
        if start := findings.start(match.seed_for(number, "the dice"), dice="seed"):
            yield from _simulated_game(findings, match, number, start)
        yield None


def _simulated_game(findings: Findings, match: Match, number: int, line: Line) -> Iterator[Line]:
    names = match.seats | {"referee": "random"}
    bots = {seat: make_bot(name, match.seed_for(number, seat)) for seat, name in names.items()}

    def choose(game: Game, seat: str) -> str:
        findings.effort.spend(LOOKING_AHEAD)
        return bots[seat].choose(game, seat)

    passes = 0
    while passes < _MOST_PASSES and line.length < match.max_decisions and (later := _next(findings, line, choose)):
        assert later.step is not None
        line, passes = later, passes + 1 if later.step[1] in DECLINING else 0
        yield line
    findings.left_off(line)


def play_carelessly(findings: Findings, line: Line, chance: random.Random) -> None:
    """Random actions soon do what no bot would, and waste what is needed later."""
    careless = functools.partial(random_action, chance=chance)
    while line.length < _LONGEST_CARELESS_GAME and (later := _next(findings, line, careless)):
        line = later
    findings.left_off(line)


def waited_out(findings: Findings, line: Line) -> Line:
    """Everyone declines whenever they may, so the game ends only if something like a clock ends it."""
    chance, until = random.Random(0), line.length + _LONGEST_WAIT

    def idly(game: Game, seat: str) -> str:
        return declining(game.choices(seat)) or random_action(game, seat, chance)

    while line.length < until and (later := _next(findings, line, idly)):
        line = later
    return line


def _next(findings: Findings, line: Line, choose: Callable[[Game, str], str]) -> Line | None:
    """None if the game is over, or a rule fails."""
    if line.game.over:
        return None
    seat = line.game.to_act[0]
    try:
        action = choose(line.game, seat)
    except RuleError as error:
        findings.failed(error, line, seat)
        return None
    return findings.after(line, seat, action)
