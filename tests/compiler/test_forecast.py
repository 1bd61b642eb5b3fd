"""What the forecast leaves out is called impossible, so nothing that happens in a real game may be left out."""

import contextlib
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scnc.compiler.analysis import proved_impossible
from scnc.compiler.analysis.forecast.budget import Budget
from scnc.compiler.analysis.forecast.domain import TOP, AbstractList, Interval
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.marches import Marches
from scnc.compiler.analysis.forecast.review import review
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.pipeline import build
from scnc.playtest.bots import random_action
from scnc.runtime import Game, RuleError
from scnc.runtime.limits import Limits
from scnc.runtime.stored.values import CONTROLLER, GONE, IN_PLAY, KIND, SPACE, STATUS
from support import PLAYABLE, slow_except
from support.generated.observing import built
from support.generated.timed_scenarios import timed_scenario
from support.generated.word_scenarios import WORD_ROUND, word_scenario

MISTAKES = Path(__file__).parent / "mistakes"


def covers(abstract, value, kind, forecast, pieces):
    kind = kind.inner if kind.name == "maybe" else kind
    if abstract is TOP:
        return True
    if isinstance(abstract, AbstractList):
        fits = isinstance(value, tuple) and abstract.shortest <= len(value) <= abstract.longest
        return fits and all(covers(abstract.item, item, kind.inner, forecast, pieces) for item in value)
    if isinstance(abstract, Interval):
        return abstract.low <= value <= abstract.high
    if kind.name == "piece" and value is not None:
        return any(piece is not None and piece.kind == pieces[value][KIND] for piece in abstract)
    return value in abstract


def assert_foreseen(game, forecast):
    model, world, position = forecast.model, forecast.world, game._state
    for variable, value in zip(model.variables, position.variables, strict=False):
        if variable.role in ("named piece", "setting"):  # A setting is compiled in, and play stores none.
            continue
        for each in value.values() if variable.keys else [value]:
            assert covers(world.variable(variable), each, variable.type, forecast, position.pieces), variable
    for fields in position.pieces:
        family = forecast.kinds[fields[KIND]].type.family
        classes = [piece for piece in world.pieces() if piece.kind == fields[KIND]]
        assert any(
            all(fields[field] in world.cell(field)[piece] for field in (SPACE, STATUS, CONTROLLER))
            and all(
                covers(world.cell(entry)[piece], fields[entry.index], entry.type, forecast, position.pieces)
                for entry in family.attributes
                if not entry.is_column
            )
            for piece in classes
        ), fields
    if game.over:
        assert game.outcome.ending in [ending.name for ending in model.endings if ending in forecast.record.reached]


def assert_within_the_review(game, seen, ranges):
    """What has fired, how high each number is, how many pieces there are, and how far they have got."""
    judge, position = seen.loose, game._state
    values = dict(zip(judge.model.variables, position.variables, strict=False))
    assert not [one for one in judge.model.triggers if values[one.fired] and one not in seen.record.reached]
    for variable, value in values.items():
        if variable.role == "variable" or (variable is judge.model.built_in.points and not game.over):
            for key, each in value.items() if variable.keys else [(None, value)]:
                foreseen = judge.stored(variable, frozenset([key]) if isinstance(key, int) else TOP)
                assert covers(foreseen, each, variable.type, judge, position.pieces), variable
    for kind in {fields[KIND] for fields in position.pieces}:
        classes = frozenset(piece for piece in judge.world.pieces() if piece.kind == kind)
        left = [fields for fields in position.pieces if fields[KIND] == kind and fields[STATUS] != GONE]
        assert len(left) <= seen.totals.most_at_once(classes)
        if classes <= ranges.keys():
            spaces = {fields[SPACE] for fields in left if fields[STATUS] == IN_PLAY}
            assert spaces <= {space for piece in classes for space in ranges[piece]}
    if game.over:
        assert game.outcome.ending in [one.name for one in judge.model.endings if one in seen.record.reached]
        for variable, foreseen in seen.last_moment.items():
            if variable.role == "variable":
                assert covers(foreseen, values[variable], variable.type, judge, position.pieces), variable


def assert_sound(compilation, games, decisions):
    """Gives the last position of each game."""
    program, forecast = compilation.require_program(), Interpreter(Survey(compilation.model), Budget(10**7))
    forecast.begin()
    forecast.follow(["a goal that is never reached"])
    free = forecast.fork()
    free.finish()
    seen = review(free, Budget(10**7))
    marches = Marches(seen, Budget(10**7))
    ranges = {piece: spaces for piece, spaces in marches.ranges().items() if not marches.is_pushed(piece)}
    possible = {one.name for one in forecast.model.actions if one in seen.record.reached or not one.done}
    never_legal, positions = {one.name for one in forecast.model.actions} - possible, []
    for seed in range(games):
        with contextlib.suppress(RuleError):
            game, chance = Game(program, seed=seed), random.Random(seed)
            for number in range(decisions):
                if number % 3 == 0 or game.over:
                    assert_foreseen(game, forecast)
                    assert_within_the_review(game, seen, ranges)
                if game.over:
                    break
                action = random_action(game, game.to_act[0], chance)
                assert action.split()[0] not in never_legal
                game.apply(game.to_act[0], action)
            positions.append(game._state)
    return positions


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers"), ids=lambda path: path.stem)
def test_random_games_of_a_shipped_scenario_stay_within_the_forecast(path):
    assert_sound(build(path, analyse=False), games=1, decisions=200)


@pytest.mark.parametrize("seed", slow_except(range(4 * WORD_ROUND), *range(WORD_ROUND)))
def test_the_words_for_components_and_turns_stay_within_the_forecast(seed):
    assert_sound(built(word_scenario(seed), analyse=False), games=2, decisions=60)


def filled(*templates, **parts):
    return st.tuples(st.sampled_from(templates), st.fixed_dictionaries(parts)).map(
        lambda pair: pair[0].format(**pair[1])
    )


HEXES = st.sampled_from([f"{column}{row}" for column in "ABCD" for row in "12"])
SIDES = st.sampled_from(["A1 and B1", "B1 and C1", "B2 and C2", "B1 and C2", "C1 and D1", "C2 and D2", "C2 and D1"])
KINDS = st.sampled_from(["King", "Knight", "Eagle"])
WORDS = {"hex": HEXES, "other": HEXES, "side": SIDES, "kind": KINDS, "n": st.integers(-3, 4)}
TESTS = filled(
    *("yes", "lit", "not lit", "gold > {n}", "gold * {n} < turn", "gold / 2 == {n}", "gold mod 3 != {n}"),
    *("unit is {kind}", "unit != Arthur", "unit.owner == Red", "unit has Key", "unit in East", "not unit.flies"),
    *("any({kind} at {hex})", "no({kind})", "count(Unit) > {n}", "Arthur is gone", "{hex} in seen", "unit == {hex}"),
    *("min(gold, {n}) >= abs(gold - 2)", "{hex} has Water", "all(other.flies for other in Unit of Blue)"),
    **WORDS,
)
CONDITIONS = filled("{a}", "{a} and {b}", "{a} or {b}", "not ({a} and {b})", a=TESTS, b=TESTS)
EFFECTS = filled(
    *("set lit = not lit", "add {n} to gold", "set gold = gold * {n}", "add {hex} to seen", "set seen = []"),
    *("clear Wall between {side}", "put Wall between {side}", "put Open at {hex}", "put Water at {hex}"),
    *("put Tunnel between A2 and D1", "put Key at {hex}", "clear Key at {hex}", "give unit to opponent(active)"),
    *("remove unit", "remove {kind}", "end Won", "roll 2d3 as total; set gold = total - {n}"),
    "if may_stand(unit, {hex}) and unit.in_play and unit != {hex} {{ move unit to {hex} }}",
    "if supply({kind}) > 0 and no(Unit at {hex}) and {hex} has Open {{ place {kind} for Red at {hex} }}",
    "let sum = 0; for other in Unit {{ add other.speed to sum }}; set gold = sum",
    "for other in {kind} where other != unit and unit.holder is none {{ place other inside unit }}",
    **WORDS,
)
RULES = filled(
    "when a Unit enters {hex} if {test} {{ {effect} }}",
    "when a Unit stops if {test} {{ {effect} }}",
    "once when a Unit leaves East {{ if {test} {{ {effect} }} else {{ {second} }} }}",
    "when march is done {{ if {test} {{ {effect} }} }}",
    "when a Unit is slain if {test} {{ {effect} }}",
    'forbid may_cross "No" if to == {hex} and ({test})',
    'modify may_cross to yes "Yes" if {test}',
    'forbid march "No" if space == {hex} and ({test})',
    **WORDS | {"test": CONDITIONS, "effect": EFFECTS, "second": EFFECTS},
)
GAME = """scn 1
use skirmish
players Red, Blue
var lit: flag
var gold: number
var seen: list of Space
board Field hex flat {{
  legend {{ . Open  ~ Water }}
  map {{
    . {0} {1} .
    . {2} {3} .
  }}
  region East = C1..D2
  side Wall between {sides[0]}; side Wall between {sides[1]}; side Slope between {sides[2]}
}}
place King as Arthur for Red at A1
place {kind} for Blue at D2
ending Won "Won": Red wins
ending Goal "Goal" for unit in Unit where turn > 6 and ({goal}): unit.owner wins
ending Dusk "Dusk" if turn > 20: draw
"""


@pytest.mark.slow
@settings(max_examples=25)
@given(
    st.lists(st.sampled_from("..~"), min_size=4, max_size=4),
    st.tuples(SIDES, SIDES, SIDES),
    KINDS,
    CONDITIONS,
    st.lists(RULES, min_size=2, max_size=7),
)
def test_random_games_of_a_random_scenario_stay_within_the_forecast(cells, sides, kind, goal, rules):
    text = GAME.format(*cells, sides=sides, kind=kind, goal=goal) + "\n".join(rules).replace("a Unit ", "a Unit unit ")
    assert_sound(build(MISTAKES / "random.scn", text, analyse=False, limits=Limits(steps=20_000)), 3, 40)


@pytest.mark.parametrize("seed", slow_except(range(36), *range(6)))
def test_random_games_with_a_clock_scores_and_cards_stay_within_the_forecast(seed):
    compilation = build(None, timed_scenario(seed), optimise=False, limits=Limits(steps=20_000))
    model, said = compilation.model, " ".join(problem.message for problem in compilation.diagnostics)
    kinds = {kind.name: kind.index for kind in model.enums["Kind"].members}
    discards = model.variables.index(model.box.piles[0].discards)
    for position in assert_sound(compilation, games=3, decisions=120):
        if "Foot can never arrive" in said:
            reds = [one for one in position.pieces if (one[KIND], one[CONTROLLER]) == (kinds["Foot"], 0)]
            assert IN_PLAY not in [one[STATUS] for one in reds]
        if "Raid can never be played" in said:
            assert kinds["Raid"] not in [position.pieces[card][KIND] for card in position.variables[discards]]


def test_a_key_that_can_be_reached_opens_its_door():
    text = (MISTAKES / "key_behind_its_own_door.scn").read_text("utf-8")
    locked, opened = (
        build(MISTAKES / "door.scn", text.replace("Key at D1", key), analyse=False)
        for key in ("Key at D1", "Key at C1")
    )
    impossible = proved_impossible(locked.model)
    assert (impossible.endings, [trigger.span.text for trigger in impossible.triggers]) == (
        {"Won"},
        ["a King enters Key"],
    )
    assert not proved_impossible(opened.model).endings


def test_a_proof_holds_for_every_setting_of_the_options():
    text = (MISTAKES / "goal_behind_a_wall.scn").read_text("utf-8")
    text += 'option breach: flag = no "The wall is breached"\nsetup { if breach { clear Wall between D1 and E1 } }\n'
    assert [problem.code for problem in build(MISTAKES / "door.scn", text).diagnostics] == ["no-ending-left"]
