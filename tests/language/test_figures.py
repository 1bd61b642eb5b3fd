"""`{limit}` in a label is filled in wherever a player sees it, with the value in that game."""

import json
import pickle

import pytest

from scnc.compiler.pipeline import build, compile_text
from scnc.runtime import Game, Program

SCENARIO = """scn 1
scenario "Figures"
players Red
option limit: number = 2 in 0..9 "The most that may be bought, of {stock} in all"
option long: flag = no "A long game"
value stock: number = 9
value turns: number = if long then 12 else 8
piece Unit {
  cost: number
  | kind | cost |
  | Foot | 3    |
}
note "The game lasts {turns} turns, and Foot costs {Foot.cost}."

value price(n: number): number "Each costs {limit}" = n * limit
modify price by limit + 1 "A tax of {limit + 1}"
action buy(n in 1..9) "Buy up to {limit}" { require "At most {limit}, of {stock}": n <= limit; say "Sold" }
phase Market "Shop for {turns} turns" { always allow Red to buy }
play { run Market; end Over }
ending Over "All {turns} turns are played": draw
"""


@pytest.fixture(scope="module")
def program():
    return Program.loads(compile_text(SCENARIO).dumps())


def words_of(game):
    decision = game.decision("Red")
    steps = game.explain("Red", "price(1)").steps
    said = [decision.prompt, decision.actions[0]["label"], game.why_not("Red", "buy 9")[0].label]
    said += [step.reason.label for step in steps]
    events = game.apply("Red", "done")
    return [*said, game.outcome.label, events[-1].text]


def expected(limit, turns):
    rules = [f"Buy up to {limit}", f"At most {limit}, of 9", f"Each costs {limit}", f"A tax of {limit + 1}"]
    return [f"Shop for {turns} turns", *rules, *[f"All {turns} turns are played"] * 2]


def test_each_game_shows_its_own_figures(program):
    usual, other = Game(program, 1), Game(program, 1, {"limit": 5, "long": True})
    assert (words_of(other), words_of(usual)) == (expected(5, 12), expected(2, 8))


@pytest.mark.parametrize(
    "copy",
    [
        lambda game: Game.restore(game.save()),
        lambda game: pickle.loads(pickle.dumps(game)),
        lambda game: game.clone(),
        lambda game: game.sample("Red", 1),
    ],
)
def test_a_copy_of_a_game_keeps_them(program, copy):
    assert words_of(copy(Game(program, 1, {"limit": 5}))) == expected(5, 8)


def test_a_description_gives_the_defaults_or_the_options_asked_about(program):
    assert program.describe()["notes"][0]["text"] == "The game lasts 8 turns, and Foot costs 3."
    assert program.describe()["options"][0]["label"] == "The most that may be bought, of 9 in all"
    assert program.describe({"long": True})["endings"][0]["label"] == "All 12 turns are played"


def test_a_tool_can_fill_any_label(program):
    assert program.fill("A tax of {limit + 1}") == "A tax of 3"
    assert program.fill("A tax of {limit + 1}", {"limit": 0}) == "A tax of 1"
    assert program.fill("No such {label}") == "No such {label}"


@pytest.mark.parametrize("hole", ["{nothing}", "{points[Red]}", "{count(Unit)}", "{1 +}", "{price}", r"{a\"b}"])
def test_braces_that_give_no_figure_stay_as_they_are(hole):
    compilation = build(None, f'{SCENARIO}note "{hole} and {{limit}}"\n')
    assert {problem.code for problem in compilation.diagnostics} <= {"unfilled-figure"}
    assert compilation.program.describe()["notes"][1]["text"] == hole.replace("\\", "") + " and 2"


def test_a_value_that_play_can_change_is_no_figure():
    (problem,) = build(None, SCENARIO + 'modify stock by 1 "Rich" if points[Red] > 0\nnote "{stock}"').diagnostics[-1:]
    assert (problem.severity, problem.message) == ("warning", "{stock} cannot be filled in. It can change in play")


def test_a_figure_that_fails_leaves_its_label_as_it_is_written():
    program = compile_text(SCENARIO + 'note "{8 / limit} each"')
    assert [program.describe({"limit": limit})["notes"][1]["text"] for limit in (4, 0)] == [
        "2 each",
        "{8 / limit} each",
    ]


def test_a_scenario_without_figures_keeps_the_first_format():
    text = """scn 1
players Red
option n: number = 1 "{none such}"
play { say "{n}"; end Over }
ending Over "Over": draw"""
    assert json.loads(compile_text(text).dumps())["format"] == 1


@pytest.mark.parametrize(
    ("rule", "is_warned_of"),
    [
        ('modify price by -1 "A discount (-2)"', True),
        ('modify price by -2 "A discount (-2)"', False),
        ('modify price by limit "A tax (+2)"', False),
        ('when buy is done "A sale gives 2 points" { award 3 to actor }', True),
        ('when buy is done "A sale costs 2 points" { award -2 to actor }', False),
        ('when buy is done "A sale gives 2 points" { award 1 to actor; award 1 to actor }', False),
    ],
)
def test_a_figure_that_is_written_out_must_agree_with_its_rule(rule, is_warned_of):
    assert [problem.code for problem in build(None, SCENARIO + rule).diagnostics] == ["label-drift"] * is_warned_of
