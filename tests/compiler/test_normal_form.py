"""The normal form gives one answer for several wordings, and its solver says "no" only when it is so."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scnc.compiler import ir
from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.logic.solver import can_hold
from scnc.compiler.analysis.logic.terms import Normaliser
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.pipeline import build

GAME = """scn 1
players Red, Blue
piece Unit { }
var gold: number
var won: flag
event knock(caller: Player)
value is_red(player: Player): flag = Red == player
value is_rich: flag = 3 <= gold
procedure win_for(player: Player) { if player != Red { finish }; set won = yes }
"""


def conditions_of_each_trigger(*triggers):
    rules = Rules(Survey(build(None, GAME + "\n".join(triggers), runnable=False).model))
    return [{frozenset(step.conditions) for step in rule.changes} for _, rule in rules.triggers]


@pytest.mark.parametrize(
    "wording",
    [
        "when knock if count(Unit) == 0 and is_rich and is_red(caller) { set won = yes }",
        'when knock { say "Who?"; if caller == Red { if not gold < 3 and count(Unit) < 1 { set won = yes } } }',
        "when knock { let poor = gold < 3; if poor or any(Unit) { finish }; run win_for(caller) }",
        "when knock unless caller != Red or count(Unit) > 0 { if gold < 3 { } else { set won = yes } }",
    ],
)
def test_wordings_of_one_rule_have_the_same_conditions(wording):
    plain = "when knock if caller == Red and gold >= 3 and no(Unit) { set won = yes }"
    expected, reworded, other = conditions_of_each_trigger(plain, wording, plain.replace("3", "4"))
    assert reworded == expected != other


NUMBERS = st.one_of(st.builds(ir.Local, st.integers(0, 1)), st.builds(ir.Number, st.integers(-2, 2)))
SUMS = st.one_of(NUMBERS, st.builds(ir.Add, st.tuples(NUMBERS, NUMBERS)), st.builds(ir.Neg, NUMBERS))
TESTS = st.one_of(st.builds(comparison, SUMS, SUMS) for comparison in (ir.Eq, ir.Ne, ir.Lt, ir.Le, ir.Gt, ir.Ge))
CONDITIONS = st.one_of(TESTS, st.builds(ir.Not, TESTS), st.builds(ir.Or, st.tuples(TESTS, TESTS)))
MEANINGS = {
    ir.Add: lambda *terms: sum(terms),
    ir.Neg: lambda number: -number,
    ir.Not: lambda flag: not flag,
    ir.Or: lambda *terms: any(terms),
    ir.Eq: int.__eq__,
    ir.Ne: int.__ne__,
    ir.Lt: int.__lt__,
    ir.Le: int.__le__,
    ir.Gt: int.__gt__,
    ir.Ge: int.__ge__,
}


def value_of(code, slots):
    if isinstance(code, ir.Local | ir.Number):
        return slots[code.slot] if isinstance(code, ir.Local) else code.value
    return MEANINGS[type(code)](*(value_of(part, slots) for part in code.children()))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(CONDITIONS, min_size=1, max_size=4))
def test_conditions_that_some_numbers_meet_are_never_said_to_clash(conditions):
    cases = itertools.product(range(-4, 5), repeat=2)
    is_met = any(all(value_of(condition, slots) for condition in conditions) for slots in cases)
    assert can_hold(Normaliser(is_own=bool).term(condition, {}) for condition in conditions) or not is_met


def test_a_bound_on_each_term_limits_their_sum():
    gold, price = ir.Local(0), ir.Local(1)
    known = [ir.Lt(ir.Number(2), gold), ir.Lt(price, ir.Number(4))]
    assert not can_hold([*known, ir.Lt(gold, price)])
    assert can_hold([*known, ir.Eq(gold, price)])
