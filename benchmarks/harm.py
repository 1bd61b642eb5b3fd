"""Judges by play alone whether a mutant does harm. No finding of `check`, and no proof of `explore`, has a say.

The goals of a game are its endings, and its own triggers and actions. Games of the original are their witnesses.
Those are played again on the mutant, and a search goes on for what they no longer reach. A goal is lost if that search
fails, while the same search finds it in the original with half the work, for each of several seeds, and if a much
longer search of the mutant fails too.
"""

import functools
import hashlib
import itertools
import json
import random
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, Self

import platformdirs
from slips import Mutant

from scnc.compiler.pipeline import Compilation, build
from scnc.playtest.bots.base import DECLINING, random_action
from scnc.playtest.exploration.effort import Effort
from scnc.playtest.exploration.explorer import explore
from scnc.playtest.exploration.findings import Findings, Goal, Line, goals_of
from scnc.playtest.exploration.steering import Attempt
from scnc.playtest.replaying import Step, steps_of
from scnc.runtime import Game, IllegalAction, RuleError
from scnc.runtime.stored.files import write_atomically

# The actions that are tried to find a game's witnesses. A search of a mutant gets a tenth as many.
USUAL_WORK = 40_000
SLOW_TO_PLAY = {
    "colossus": 13_000,
    "dragon_island": 10_000,
    "border_lords": 5000,
    "hedgerows": 5000,
    "winter_road": 5000,
}
CONTROLS = 3
LONGER = 15  # How many times the first search of a mutant the last is.
# Seeds, among the first fifty, with which that search is known to reach all that a mutant of a line seems to have lost.
LUCKY_SEEDS = {("ran", 81): 44, ("ran", 188): 9, ("ran", 598): 4, ("ran", 918): 11, ("ran", 1011): 4}
AIMLESS = 3  # The number of an attempt that is not steered.
CACHE = platformdirs.user_cache_path("scnc-mutations")


class Witness(NamedTuple):
    """The shortest known way to a goal."""

    seed: int
    dice: Literal["seed", "host"]
    steps: Sequence[Step]


def remembered(recipe: Sequence[str], work: Callable[[], object]):
    """What `work` gives, as JSON, kept in the user's cache under a digest of all that it depends on."""
    entry = CACHE / f"{hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:24]}.json"
    if not entry.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        write_atomically(entry, json.dumps(work()))
    return json.loads(entry.read_text("utf-8"))


def verdict(mutant: Mutant) -> dict:
    """`harm` is "refused" (it does not compile), "fails", "ending", "rule", "undecided" or "none"."""
    first = remembered(["harm", mutant.text], lambda: _judged(mutant))
    if first["harm"] not in ("ending", "rule"):
        return first
    second = remembered(["appeal", mutant.text], lambda: _appealed(mutant, first["lost"], seed=CONTROLS))
    if second["harm"] in ("ending", "rule") and (seed := LUCKY_SEEDS.get((mutant.path.stem, mutant.line))):
        return remembered(["appeal", mutant.text, str(seed)], lambda: _appealed(mutant, second["lost"], seed))
    return second


def _judged(mutant: Mutant) -> dict:
    plain = build(mutant.path, mutant.text, analyse=False, optimise=False)
    if plain.program is None:
        return {"harm": "refused"}
    if plain.model.play is None or not plain.model.players:
        return {"harm": "fails", "lost": ["it has no `play` or no `players`"]}
    try:
        missing = _missing_in_replays(plain, _witnesses(mutant.path))
    except RuleError as error:
        return {"harm": "fails", "lost": [f"line {error.line}: {error.message}"]}
    if not missing:
        return {"harm": "none"}
    search, work = _Search(plain), work_for(mutant.path) // 10
    unfound = search.unfound(missing, work)
    if search.dead_ends or not unfound:
        return _verdict_on(search, unfound)
    lost = unfound - _control(mutant.path).afresh(seed=0).unfound(missing, work // 2, enough=unfound)
    if lost and _is_easy(mutant.path, missing, lost):
        return _verdict_on(search, lost)
    return {"harm": "undecided", "lost": sorted(unfound)}


def _appealed(mutant: Mutant, lost: list[str], seed: int) -> dict:
    """Many a slip only makes a goal harder, and then a longer search finds it."""
    plain = build(mutant.path, mutant.text, analyse=False, optimise=False)
    missing = _missing_in_replays(plain, _witnesses(mutant.path))
    search, work = _Search(plain).afresh(seed), LONGER * work_for(mutant.path) // 10
    return _verdict_on(search, search.unfound({goal: missing[goal] for goal in lost}, work))


def _verdict_on(search: "_Search", lost: set[str]) -> dict:
    if failures := [f"{Path(end.place).name}: {end.message}" for end in search.dead_ends.values()]:
        return {"harm": "fails", "lost": failures}
    if not lost:
        return {"harm": "none"}
    return {"harm": "ending" if any(goal.startswith("ending") for goal in lost) else "rule", "lost": sorted(lost)}


def _is_easy(path: Path, footholds: dict[str, Witness], goals: set[str]) -> bool:
    """Whether each further control finds one of these goals in the original. The first may only have been lucky."""
    work = work_for(path) // 20
    controls = (_control(path).afresh(seed).unfound(footholds, work, enough=goals) for seed in range(1, CONTROLS))
    return all(goals - unfound for unfound in controls)


def _missing_in_replays(mutant: Compilation, witnesses: dict[str, Witness]) -> dict[str, Witness]:
    """The goals that the mutant declares and the witnesses do not reach, each with what is still legal of its own."""
    signs = _signs(mutant)
    wanted, missing = witnesses.keys() & signs.values(), {}
    for goal in sorted(wanted, key=lambda goal: (-len(witnesses[goal].steps), goal)):
        if goal in wanted:
            seed, dice, steps = witnesses[goal]
            game = Game(mutant.program, seed, dice=dice)
            missing[goal] = Witness(seed, dice, steps[: _follow(game, steps)])
            wanted -= _reached(signs, game, steps_of(game))
    return {goal: missing[goal] for goal in sorted(wanted)}


def _follow(game: Game, steps: Sequence[Step]) -> int:
    """Play the steps that are legal, and make up what else is asked for. Gives how many came before the first hitch."""
    chance, hitches = random.Random(0), [len(steps)]
    for number, (seat, action) in enumerate(steps):
        while game.to_act == ("chance",) and seat != "chance":
            hitches.append(number)
            game.apply("chance", random_action(game, "chance", chance))
        try:
            game.apply(seat, action)
        except IllegalAction:
            hitches.append(number)
            if seat in game.to_act and (seat == "chance" or action in DECLINING):
                game.apply(seat, random_action(game, seat, chance))
    return min(hitches)


class _Search(Findings):
    """The steering of `explore` without its proofs. It notes the way to each goal, actions included."""

    def __init__(self, compilation: Compilation) -> None:
        super().__init__(compilation.model, {}, Effort())
        self.signs = _signs(compilation)
        self.afresh(seed=0)

    def afresh(self, seed: int) -> Self:
        self.goals, self.chance = goals_of(self.model), random.Random(seed)
        self.aims = {self.signs.get(_sign(goal)): goal for goal in self.goals}
        self.ways: dict[str, Line] = {}
        return self

    def after(self, line: Line, player: str, action: str) -> Line | None:
        if later := super().after(line, player, action):
            for goal in _reached(self.signs, later.game, [(player, action)]):
                if goal not in self.ways or later.length < self.ways[goal].length:
                    self.ways[goal] = later
        return later

    def replayed(self, witness: Witness) -> Line | None:
        line = self.start(witness.seed, witness.dice)
        with suppress(IllegalAction):
            for step in witness.steps:
                line = line and self.after(line, *step)
        return line

    def attempt(self, goal: str | None, line: Line | None, number: int) -> None:
        """Nothing steers toward an action, so that is left to aimless play."""
        aim = self.aims.get(goal) if goal else None
        if line and aim:
            Attempt(self, aim, self.chance, number).run(line)
        elif line:
            nothing = Goal(0, self.model.endings[0], index=-1, is_steered_for=False)
            Attempt(self, nothing, self.chance, AIMLESS).run(line)

    def unfound(self, footholds: dict[str, Witness], work: int, enough: Iterable[str] = ()) -> set[str]:
        """Each goal is tried in turn from near its foothold, and from the set-up. To find one of `enough` ends it."""
        trails = {goal: line.from_the_start() for goal, way in footholds.items() if (line := self.replayed(way))}
        if trails:
            self.drop_costly_distances(next(iter(trails.values()))[0].game)
        with self.effort.at_most(work):
            for number in itertools.count():
                if self.dead_ends or trails.keys() <= self.ways.keys() or self.ways.keys() & enough:
                    break
                for goal, trail in trails.items():
                    if goal not in self.ways:
                        self.effort.spend()
                        place = (-2, self.chance.randrange(len(trail)), 0)[number % 3]
                        self.attempt(goal, trail[max(place, -len(trail))], number // 2)
        return footholds.keys() - self.ways.keys()


def _sign(goal: Goal) -> tuple[str, object]:
    return ("ending", goal.symbol.name) if goal.index is None else ("trigger", goal.index)


def _signs(compilation: Compilation) -> dict[object, str]:
    """Each goal's name, by what a game shows of it."""
    model = compilation.model
    own = model.main.parsed.source
    signs = {("action", one.name): f"action {one.name}" for one in model.actions if one.span.source is own}
    described = compilation.program.describe()["triggers"]
    for goal in goals_of(model):
        if goal.index is None:
            signs[_sign(goal)] = f"ending {goal.symbol.name}"
        elif goal.symbol.span.source is own and not described[goal.index]["ending"]:
            signs[_sign(goal)] = f"trigger {described[goal.index]['line']}"
    return signs


def _reached(signs: dict[object, str], game: Game, steps: Iterable[Step]) -> set[str]:
    shown = [("trigger", index) for index in game.fired]
    shown += [("action", action.partition(" ")[0]) for _, action in steps]
    shown += [("ending", name) for name in (game.outcome.endings if game.over else ())]
    return {signs[sign] for sign in shown if sign in signs}


def work_for(path: Path) -> int:
    return SLOW_TO_PLAY.get(path.stem, USUAL_WORK)


@functools.cache
def _original(path: Path) -> Compilation:
    return build(path, analyse=False, optimise=False)


@functools.cache
def _control(path: Path) -> _Search:
    return _Search(_original(path))


@functools.cache
def _witnesses(path: Path) -> dict[str, Witness]:
    """Exploring finds the endings and triggers, and aimless games the actions that it had no use for."""
    text, work = path.read_text("utf-8"), work_for(path)

    def explored() -> list[Witness]:
        goals = explore(_original(path), {}, seed=1, work=work).findings.goals
        return [_witness(goal.found) for goal in goals if goal.found]

    def shortest() -> dict[str, Witness]:
        search = _control(path).afresh(seed=0)
        for fields in remembered(["explored", text], explored):
            search.replayed(Witness(*fields))
        with search.effort.at_most(work // 10):
            while not search.ways.keys() >= {goal for goal in search.signs.values() if goal.startswith("action")}:
                search.attempt(None, search.start(search.chance.getrandbits(32)), AIMLESS)
        return {goal: _witness(line) for goal, line in search.ways.items()}

    return {goal: Witness(*fields) for goal, fields in remembered(["ways", text], shortest).items()}


def _witness(line: Line) -> Witness:
    return Witness(line.game.seed, line.game.dice, steps_of(line.game))
