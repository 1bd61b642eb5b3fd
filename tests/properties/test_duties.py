"""Duties over a whole phase, against an oracle that tries every way to play the phase out."""

import functools
import itertools
import random
from typing import NamedTuple

import pytest

from scnc.runtime import Game
from support import program

UNITS = ("Foot1", "Foot2", "Foot3", "Foot4")
TARGETS = ("A1", "B1", "C1", "D1")

SCENARIO = """
players Red, Blue
board Map hex flat {{ fill Open 4 by 1 }}
piece Unit {{
  var is_bound: flag
  var reaches: set of Space
  | kind |
  | Foot |
}}
var marked: set of Space
setup {{
  place 4 Foot for Red at A1
  for space in Space {{
    roll 1d3 as mark
    if mark > 1 {{ add space to marked }}
  }}
  for unit in Unit {{
    roll 1d3 as bond
    set unit.is_bound = bond > 1
    for space in Space {{
      roll 1d2 as link
      if link == 1 {{ add space to unit.reaches }}
    }}
  }}
}}
action attack(target: Space, attackers: set of Unit in [unit in Unit where target in unit.reaches]) {{
  require count(attackers) >= {rules.fewest}
  limit count(attackers) <= {rules.most}
  only {rules.per_target} times per phase for each target
  only {rules.per_player} times per phase
}}
action fire(unit: Unit, target in unit.reaches) {{
  only {rules.per_target} times per phase for each target
  only {rules.per_player} times per phase
}}
action rest(unit: Unit) {{ }}
limit attack or fire or rest to {rules.per_unit} times per phase for each unit in attackers
oblige {rules.verb} for each target "Marked" if {of_targets} and target in marked
oblige {rules.verb} for each {members} "Bound" if {of_units} and unit.is_bound
phase Combat {{ always allow Red to {rules.verb}, rest }}
play {{ run Combat; end Over }}
ending Over "Over": draw
"""


class Rules(NamedTuple):
    verb: str
    of_targets: bool = True
    of_units: bool = True
    per_unit: int = 1
    per_target: int = 1
    per_player: int = 99
    fewest: int = 1
    most: int = 99


class Deed(NamedTuple):
    text: str
    target: str | None
    units: tuple[str, ...]


EXACT = [
    Rules("attack"),
    Rules("attack", of_units=False),
    Rules("attack", of_targets=False),
    Rules("attack", of_units=False, per_unit=2),
    Rules("attack", of_units=False, per_player=2),
    Rules("fire"),
    Rules("fire", of_targets=False, per_target=2),
    Rules("fire", of_targets=False, per_player=2),
]
INEXACT = [
    Rules("attack", fewest=2),
    Rules("attack", most=2),
    Rules("attack", per_player=1),
    Rules("fire", per_player=2),
]


@functools.cache
def compiled(rules):
    flags = {name: "yes" if getattr(rules, name) else "no" for name in ("of_targets", "of_units")}
    return program(
        SCENARIO.format(rules=rules, members="unit" if rules.verb == "fire" else "unit in attackers", **flags)
    )


class Oracle:
    """A history is a sorted tuple of deeds."""

    def __init__(self, rules, game):
        self.rules = rules
        self.best = functools.cache(self._best)
        shown = {piece["name"]: piece for piece in game.view("Red")["pieces"]}
        attributes = {unit: shown[unit]["attributes"] for unit in UNITS}
        self.duties = set(game.view("Red")["variables"]["marked"] if rules.of_targets else ())
        self.duties |= {unit for unit in UNITS if rules.of_units and attributes[unit]["is_bound"]}
        self.deeds = [Deed(f"rest {unit}", None, (unit,)) for unit in UNITS]
        for target in TARGETS:
            near = [unit for unit in UNITS if target in attributes[unit]["reaches"]]
            if rules.verb == "fire":
                self.deeds += (Deed(f"fire {unit} {target}", target, (unit,)) for unit in near)
                continue
            for size in range(rules.fewest, min(rules.most, len(near)) + 1):
                for units in itertools.combinations(near, size):
                    self.deeds.append(Deed(f"attack {target} [{' '.join(units)}]", target, units))

    def within_limits(self, history):
        units = [unit for deed in history for unit in deed.units]
        targets = [deed.target for deed in history if deed.target]
        has_attacks = len(targets) < self.rules.per_player
        return [
            deed
            for deed in self.deeds
            if all(units.count(unit) < self.rules.per_unit for unit in deed.units)
            and (deed.target is None or (has_attacks and targets.count(deed.target) < self.rules.per_target))
        ]

    def met(self, history):
        return len(self.duties & {part for deed in history if deed.target for part in (deed.target, *deed.units)})

    def after(self, history, deed):
        return tuple(sorted((*history, deed), key=lambda one: one.text))

    def progress(self, history):
        """The histories that follow by meeting a duty."""
        following = (self.after(history, deed) for deed in self.within_limits(history))
        return [later for later in following if self.met(later) > self.met(history)]

    def _best(self, history):
        return max(map(self.best, self.progress(history)), default=self.met(history))


def positions(rules, seed):
    """Each position of a random phase: its oracle, its history, and what the game allows."""
    game, chooser = Game(compiled(rules), seed=seed), random.Random(seed)
    oracle, history = Oracle(rules, game), ()
    while True:
        legal = {str(action) for action in game.legal_actions("Red")}
        yield oracle, history, legal
        deeds = [deed for deed in oracle.deeds if deed.text in legal]
        if not deeds:
            return
        deed = chooser.choice(deeds)
        game.apply("Red", deed.text)
        history = oracle.after(history, deed)


@pytest.mark.parametrize("rules", EXACT, ids=str)
def test_just_those_actions_are_refused_after_which_fewer_duties_can_be_met(rules):
    refused = 0
    for seed in range(25):
        for oracle, history, legal in positions(rules, seed):
            allowed = oracle.within_limits(history)
            keeping = {one.text for one in allowed if oracle.best(oracle.after(history, one)) == oracle.best(history)}
            assert legal - {"done"} == keeping, (seed, history)
            assert ("done" in legal) == (not oracle.progress(history)), (seed, history)
            refused += len(allowed) - len(keeping)
    assert refused > 20


@pytest.mark.parametrize("rules", INEXACT, ids=str)
def test_whoever_may_not_stop_can_meet_a_duty(rules):
    for seed in range(25):
        for oracle, history, legal in positions(rules, seed):
            progress = oracle.progress(history)
            assert ("done" in legal) == (not progress), (seed, history)
            following = [oracle.after(history, deed) for deed in oracle.deeds if deed.text in legal]
            assert not progress or any(later in progress for later in following), (seed, history)
