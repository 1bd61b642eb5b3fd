"""Plays seeded random games of any scenario, looking for failed rules and dead ends.

    python benchmarks/random_games.py SCENARIO.scn [--games 500] [--cap 1000] [--seed 0] [--set NAME=VALUE]

Game N is played with seed N, so `--seed N --games 1` plays a faulty one again. The exit status is 1 if any was faulty.
"""

import argparse
import random
import sys
import time
from collections import Counter
from dataclasses import dataclass

from scnc.compiler import CompileError, compile_file
from scnc.playtest.bots import random_action
from scnc.runtime import Game, IllegalAction, RuleError


@dataclass(frozen=True)
class Result:
    seed: int
    decisions: int
    ending: str | None = None
    fault: str | None = None


def play_on(game: Game, seed: int, cap: int) -> Result:
    """Play to the game's end, its first fault or `cap` decisions."""
    chance, decisions = random.Random(seed), 0
    try:
        while not game.over and decisions < cap:
            action = game.to_act and random_action(game, game.to_act[0], chance)
            if not action:
                return Result(seed, decisions, fault="dead end: the game is not over, and there is nothing to do")
            game.apply(game.to_act[0], action)
            decisions += 1
    except (RuleError, IllegalAction) as error:
        return Result(seed, decisions, fault=f"{type(error).__name__}: {error}")
    return Result(seed, decisions, game.outcome.ending if game.outcome else None)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenario")
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--cap", type=int, default=1000, help="the most decisions in one game")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first game")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="change an option")
    asked = parser.parse_args(arguments)
    options = dict(setting.partition("=")[::2] for setting in asked.set)
    try:
        program = compile_file(asked.scenario)
        started = time.process_time()
        seeds = range(asked.seed, asked.seed + asked.games)
        results = [play_on(Game(program, seed=seed, options=options), seed, asked.cap) for seed in seeds]
    except (CompileError, RuleError, ValueError) as error:
        parser.error(str(error))

    decisions, seconds = sum(result.decisions for result in results), time.process_time() - started
    print(f"{program.title}: {len(results)} games, {decisions} decisions, {seconds:.0f} s of processor time")
    endings = Counter(result.ending or "unfinished at the cap" for result in results if not result.fault)
    for ending, count in endings.most_common():
        print(f"{count:6}  {ending}")
    faulty = [result for result in results if result.fault]
    print(f"{len(faulty):6}  faulty")
    for result in faulty:
        print(f"seed {result.seed}, after {result.decisions} decisions: {result.fault}")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
