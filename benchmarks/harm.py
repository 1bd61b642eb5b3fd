"""Judges by play alone whether a mutant does harm. It uses neither the analyses of `check` nor `explore`.

Bots play the original, and their games are the witnesses of its goals: its endings, and its own triggers and actions.
Those games are played again on the mutant for as long as they are legal, and bots play on from there. A goal that the
mutant still declares is lost if neither these games nor some fresh ones reach it.
"""

import functools
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import platformdirs
from slips import Mutant

from scnc.compiler.pipeline import Compilation, build
from scnc.playtest.bots import make_bot
from scnc.playtest.bots.base import declining
from scnc.playtest.replaying import steps_of
from scnc.runtime import Game, IllegalAction, Program, RuleError
from scnc.runtime.stored.files import write_atomically

GAMES_OF_A_LINE_UP = 4
MOST_DECISIONS = 1200
FRESH_GAMES = 4
CACHE = platformdirs.user_cache_path("scnc-mutations")


class Witness(NamedTuple):
    """`line_up` names the players who try. The others decline whenever they may."""

    seed: int
    line_up: list[str]
    steps: list[list[str]]
    goals: list[str]


def remembered(recipe: Sequence[str], work: Callable[[], object]):
    """What `work` gives, as JSON, kept in the user's cache under a digest of all that it depends on."""
    entry = CACHE / f"{hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:24]}.json"
    if not entry.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        write_atomically(entry, json.dumps(work()))
    return json.loads(entry.read_text("utf-8"))


def verdict(mutant: Mutant) -> dict:
    """`harm` is "refused" (it does not compile), "fails", "ending", "rule", "undecided" or "none"."""
    return remembered(["verdict", mutant.text], lambda: _judged(mutant))


def _judged(mutant: Mutant) -> dict:
    plain = build(mutant.path, mutant.text, analyse=False, optimise=False)
    if plain.program is None:
        return {"harm": "refused"}
    if plain.model.play is None or not plain.model.players:
        return {"harm": "fails", "lost": ["it has no `play` or no `players`"]}
    try:
        lost, doubtful = _Trial(mutant, plain, _witnesses(mutant.path)).losses()
    except RuleError as error:
        return {"harm": "fails", "lost": [f"line {error.line}: {error.message}"]}
    if lost:
        return {"harm": "ending" if any(goal.startswith("ending") for goal in lost) else "rule", "lost": lost}
    return {"harm": "undecided" if doubtful else "none", "lost": doubtful}


class _Trial:
    def __init__(self, mutant: Mutant, plain: Compilation, witnesses: list[Witness]) -> None:
        self.mutant, self.plain, self.witnesses = mutant, plain, witnesses
        self.wanted = {goal for witness in witnesses for goal in witness.goals} & set(_goals(plain).values())

    @functools.cached_property
    def for_bots(self) -> Program:
        """Slower to compile, and many mutants never need it."""
        return build(self.mutant.path, self.mutant.text, analyse=False).require_program()

    def losses(self) -> tuple[list[str], list[str]]:
        """The goals that are lost, and those that went unseen but were always too rare for that to tell."""
        unchanged = self._replay()
        lost, tries = [], Counter()
        for goal in sorted(self.wanted):
            line_ups = [witness.line_up for witness in self.witnesses if goal in witness.goals]
            best = max(line_ups, key=line_ups.count)
            is_common = 2 * line_ups.count(best) >= GAMES_OF_A_LINE_UP
            if is_common or goal in unchanged:
                while goal in self.wanted and tries[tuple(best)] < FRESH_GAMES:
                    tries[tuple(best)] += 1
                    self._play_on(Game(self.for_bots, 1000 + tries[tuple(best)]), best)
                lost.append(goal)
        return [goal for goal in lost if goal in self.wanted], sorted(self.wanted.difference(lost))

    def _replay(self) -> set[str]:
        """Play a witness of each goal again. Gives the goals of those that stayed legal to their last action."""
        unchanged, untried = set(), set(self.wanted)
        while due := untried & self.wanted:
            witness = max(self.witnesses, key=lambda one: len(due.intersection(one.goals)) / len(one.steps))
            untried -= set(witness.goals)
            game = _replayed(self.plain.program, witness)
            self.wanted -= _reached(self.plain, game)
            if len(game.history) == len(witness.steps):
                unchanged.update(witness.goals)
            if not game.over and not self.wanted.isdisjoint(witness.goals):
                self._play_on(_replayed(self.for_bots, witness), witness.line_up)
        return unchanged

    def _play_on(self, game: Game, line_up: Sequence[str]) -> None:
        self.wanted -= _reached(self.plain, _played_on(game, line_up))


def _goals(compilation: Compilation) -> dict[object, str]:
    """Each goal's name, by what a game shows of it."""
    model = compilation.model
    own = model.main.parsed.source
    goals: dict[object, str] = {("ending", ending.name): f"ending {ending.name}" for ending in model.endings}
    goals |= {("action", one.name): f"action {one.name}" for one in model.actions if one.span.source is own}
    for index, trigger in enumerate(compilation.program.describe()["triggers"]):
        if model.triggers[index].span.source is own and not trigger["ending"] and not trigger["name"].endswith("#"):
            goals["trigger", index] = f"trigger {trigger['line']}"
    return goals


def _reached(compilation: Compilation, game: Game) -> set[str]:
    shown = [("trigger", index) for index in game.fired]
    shown += [("action", action.partition(" ")[0]) for _, action in steps_of(game)]
    shown += [("ending", name) for name in (game.outcome.endings if game.over else ())]
    goals = _goals(compilation)
    return {goals[sign] for sign in shown if sign in goals}


@functools.cache
def _witnesses(path: Path) -> list[Witness]:
    def played() -> list[Witness]:
        original = build(path, analyse=False)
        players = list(original.program.players)
        witnesses = []
        for line_up in (players, players[:1], players[-1:]):
            for _ in range(GAMES_OF_A_LINE_UP):
                game = _played_on(Game(original.program, len(witnesses)), line_up)
                witnesses.append(Witness(game.seed, line_up, steps_of(game), sorted(_reached(original, game))))
        return witnesses

    return [Witness(*fields) for fields in remembered(["witnesses", path.read_text("utf-8")], played)]


def _replayed(program: Program, witness: Witness) -> Game:
    game = Game(program, witness.seed)
    for seat, action in witness.steps:
        try:
            game.apply(seat, action)
        except IllegalAction:
            break
    return game


def _played_on(game: Game, line_up: Sequence[str]) -> Game:
    bot = make_bot("greedy", game.seed)
    for _ in range(MOST_DECISIONS - len(game.history)):
        if game.over:
            break
        seat = game.to_act[0]
        decline = None if seat in line_up else declining(game.choices(seat))
        game.apply(seat, decline or bot.choose(game, seat))
    return game
