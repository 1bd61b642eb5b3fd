"""The Python API."""

import copy
import json
import pickle
import subprocess
import sys

import pytest

from scnc.runtime import Action, Game, IllegalAction, Limits, RuleError
from scnc.runtime.engine import dice
from support import program, shipped

DUEL = """
players Red, Blue
terrain Mud
hexside Fence
board Field hex flat { fill Open 5 by 3; terrain Mud at B1; side Fence around E3 }
piece Token {
  var health: number = 3
  | kind |
  | Pawn |
}
option reach: number = 2 in 1..4 "How far a pawn walks"
option brutal: flag = no "Blows count double"

value damage(target: Token): number "A plain blow" = 1
modify damage by +2 ruling "Stuck in the mud" if target has Mud
modify damage times 2 "Brutal" if brutal

value passable(from: Space, to: Space): flag = yes
forbid passable "Fences cannot be climbed" if crosses(from, to, Fence)
movement walk(unit: Token) { allowance = reach; may_cross = passable(from, to) }

action step(unit: Token in Token of actor "Not yours", space by walk(unit)) "Walk" { move unit along route }
action hit(target: Token in Token of opponent(actor)) {
  roll 1d6 as die "a blow"
  if die > 1 { take damage(target) from target.health }
}
action crash { set fuse = 5; roll 1d6 as die; set fuse = 1 / (die - die) }
action team(members: set of number in 1..30) {
  limit "At most two": count(members) <= 2
  require "One must be thirty": 30 in members
}
var fuse: number
advice step by 10 * space.column - unit.column
advice position by sum(unit.health for unit in Token of player)

place Pawn for Red at A1
place Pawn for Blue at B1
play { repeat { for player in players { allow player to step, hit, crash, team "Your go, {player}" } } }
ending Felled "Felled" for unit in Token where unit.health <= 0: unit.owner loses
"""


@pytest.fixture(scope="module")
def duel():
    return program(DUEL)


@pytest.fixture
def game(duel):
    return Game(duel, seed=1)


def test_the_generator_matches_the_published_splitmix64_vectors():
    state, words = 1234567, []
    for _ in range(3):
        state, word = dice.next_word(state)
        words.append(word)
    assert words == [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert dice.roll_die(1234567, 6)[1] == 6457827717110365317 % 6 + 1
    assert dice.shuffle(1234567, "abc")[1] == ("c", "b", "a")


def test_a_decision_is_filled_one_word_at_a_time(game):
    assert (game.players, game.to_act, str(game.decision("Red"))) == (("Red", "Blue"), ("Red",), "Your go, Red")
    assert game.choices("Red") == ("step", "hit", "crash", "team", "done")
    assert game.choices("Red", "step") == ("Pawn1",)
    assert game.choices("Red", "step Pawn1") == ("A2", "A3", "B1", "B2", "C1", "C2")
    assert game.choices("Red", "step Pawn1 A2") == game.choices("Red", "step Pawn2") == game.choices("Red", "x") == ()
    assert (game.choices("Blue"), game.decision("Blue"), list(game.legal_actions("Blue"))) == ((), None, [])


def test_a_set_offers_only_members_that_can_be_completed(game):
    assert game.choices("Red", "team") == ("[",)
    assert len(game.choices("Red", "team [")) == 30
    assert game.choices("Red", "team [ 4") == ("30",)
    assert game.choices("Red", "team [ 4 30") == ("]",)
    assert sum(action.name == "team" for action in game.legal_actions("Red")) == 30
    game.apply("Red", "team [30, 4]")
    assert game.history == (("Red", Action("team [4 30]")),)


def test_equal_routes_are_decided_by_the_board_order(game):
    assert game.route("Red", "step Pawn1 B2") == ("A2", "B2")
    assert game.route("Red", "STEP pawn1 b2 via b1") == ("B1", "B2")


@pytest.mark.parametrize(
    ("player", "action", "kind", "words"),
    [
        ("Red", "", "unreadable", "Say what to do"),
        ("Red", "jump", "unreadable", "The choices are: step"),
        ("Red", "step Pown1 A2", "unreadable", "Did you mean Pawn1?"),
        ("Red", "step Pawn1", "unreadable", "The space is missing"),
        ("Red", "step Pawn1 Z9", "unreadable", "no space called 'Z9'"),
        ("Red", "team [4 4]", "unreadable", "twice"),
        ("Red", "step Pawn2 A2", "refused", "Not yours"),
        ("Red", "step Pawn1 D1", "refused", "costs 3, and the allowance is 2"),
        ("Red", "step Pawn1 E3", "refused", "Fences cannot be climbed"),
        ("Red", "team [1 2 30]", "refused", "At most two"),
        ("Blue", "done", "refused", "Blue has nothing to decide"),
        ("Green", "done", "unreadable", "no player called 'Green'"),
    ],
)
def test_refusals(game, player, action, kind, words):
    with pytest.raises(IllegalAction) as refusal:
        game.apply(player, action)
    assert refusal.value.kind == kind
    assert words in str(refusal.value)
    assert game.why_not(player, action) == refusal.value.reasons


def test_an_explanation_lists_each_line_in_its_stage(duel):
    game = Game(duel, seed=1, options={"brutal": "yes"})
    explained = game.explain("Red", "damage(Pawn2)")
    assert explained.value == game.value(None, "damage(Pawn2)") == 4
    steps = [
        (step.effect, step.amount, step.reason.label, step.reason.ruling, step.reason.line) for step in explained.steps
    ]
    assert steps == [
        ("base", 1, "A plain blow", False, 15),
        ("times", "2", "Brutal", False, 17),
        ("add", 2, "Stuck in the mud", True, 16),
    ]
    assert game.preview("Red", "hit Pawn2") == (explained,)
    assert json.loads(json.dumps(explained.to_json()))["steps"][2]["reason"]["file"] == "<text>"


def test_an_explanation_goes_on_past_a_line_that_relies_on_the_first():
    game = Game(
        program("""
        players Red
        value fine(n: number): flag = yes
        forbid fine "Too large" if n > 2
        forbid fine "Unlucky" if [1, 2][n] == 2
        action pick(n: number in 1..3) { require "Not fine": fine(n) }
        play { allow Red to pick }
    """)
    )
    assert [reason.label for reason in game.why_not("Red", "pick 3")] == ["Not fine", "Too large"]


def test_an_outlook_gives_what_a_piece_can_do(game):
    assert game.outlook("Red", "Pawn1") == {"step": dict.fromkeys(game.choices("Red", "step Pawn1"), {})}
    assert game.outlook("Red", "Pawn2") == game.outlook("Blue", "Pawn2") == {}


def test_advice_scores_one_action_or_many(game):
    assert dict(game.advised("Red", "step Pawn1"))["step Pawn1 C2"] == 29
    assert list(game.advised("Red", "step Pawn1 C2")) == [("step Pawn1 C2", 29)]
    assert [text for text, _ in game.advised("Red")] == [str(action) for action in game.legal_actions("Red")]
    assert list(game.advised("Red", "hit Pawn2")) == [("hit Pawn2", None)]
    assert list(game.advised("Red", "step Pawn2")) == []
    assert game.advice("Red") == 3


def test_a_fault_has_a_place_and_leaves_the_game_as_it_was(game):
    before = game.save()
    with pytest.raises(RuleError) as fault:
        game.apply("Red", "crash")
    assert (fault.value.message, fault.value.line, fault.value.column) == ("this divides by zero", 28, 58)
    assert game.save() == before
    assert str(pickle.loads(pickle.dumps(fault.value))) == str(fault.value)


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("event ping\nwhen ping { raise ping }\nplay { raise ping }", "sets itself off"),
        ("play { repeat { } }", "steps"),
        ("var n: number = 2\nplay { repeat { set n = n * n } }", "largest allowed"),
        ("var n: list of number = [1]\nplay { repeat { add n to n } }", "steps"),
        ("play { ask Red to pick(n in 1..0) { } }", "has no possible answer"),
        ('value v: number = 0\nmodify v to 1 "a"\nmodify v to 2 "b"\nplay { say "{v}" }', "Two rules set v"),
        ('table t(n: number): number {\n| n | t |\n| 1 | 1 |\n}\nplay { say "{t(2)}" }', "no row for 2"),
        ("piece P {\n| kind | counters |\n| K | 1 |\n}\nplay { place 2 K }", "no K counter is left"),
        ('play { say "over" }', "without reaching an ending"),
        (
            "value f0: number = 1\n"
            + "".join(f"value f{n + 1}: number = f{n} - f{n}\n" for n in range(60))
            + "var n: number\nplay { set n = f60 }",
            None,
        ),
    ],
)
def test_runaway_and_broken_rules_are_rule_errors(rules, words):
    with pytest.raises(RuleError, match=words):
        Game(program("players Red\n" + rules, limits=Limits(steps=50_000)))


def test_undo_stops_at_a_roll_and_at_another_player(game):
    start = game.save()
    game.apply("Red", "step Pawn1 A2")
    game.apply("Red", "done")
    assert not game.can_undo("Blue")
    game = Game.restore(game.save())
    game.undo("Red")
    game.undo("Red")
    assert game.save() == start
    for actions in (["done", "step Pawn2 C1"], ["done", "hit Pawn2"]):
        for action in actions:
            game.apply(game.to_act[0], action)
        with pytest.raises(IllegalAction, match="nothing to undo"):
            game.undo("Red")


def test_host_dice_are_a_decision_of_chance(duel):
    game = Game(duel, dice="host")
    game.apply("Red", "hit Pawn2")
    assert (game.to_act, str(game.decision("chance"))) == (("chance",), "Roll 1d6: a blow")
    assert game.choices("chance", "roll") == tuple("123456")
    assert game.why_not("chance", "roll 7")
    seen = len(game.events(None))
    assert [event.kind for event in game.apply("chance", "roll 2")] == ["roll", "ending"]
    assert [str(event) for event in game.events(None, since=seen)] == ["Roll: 2 (a blow)", "Felled"]
    assert game.over and game.to_act == ()
    assert (game.outcome.ending, game.outcome.result, game.outcome.winners) == ("Felled", "victory", ("Red",))


@pytest.mark.parametrize(
    ("options", "words"),
    [({"reech": 2}, "Did you mean reach"), ({"reach": 9}, "from 1 to 4"), ({"reach": "far"}, "not a number")],
)
def test_wrong_options(duel, options, words):
    with pytest.raises(ValueError, match=words):
        Game(duel, options=options)


def test_a_setting_is_told_from_an_option():
    with pytest.raises(ValueError, match="must take it from an `option`"):
        Game(shipped("winter_road"), options={"turns": 3})


def test_copies_are_independent(game):
    for twin in (game.clone(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        twin.apply("Red", "step Pawn1 A2")
        assert [each.view(None)["pieces"][0]["space"] for each in (game, twin)] == ["A1", "A2"]


def test_hostile_words_stay_words():
    words = "'); import os #\\\\ \\\" <b>"
    game = Game(program(f'players __import__\naction exec {{ say "{words}" }}\nplay {{ allow __import__ to exec }}'))
    assert game.apply("__import__", "exec")[-1].text == "'); import os #\\ \" <b>"


def test_the_runtime_plays_without_the_compiler(tmp_path):
    shipped("two_towers").save(tmp_path / "game.json")
    script = (
        "import sys; from scnc.runtime import Game, Program\n"
        "game = Game(Program.load('game.json'), seed=1)\n"
        "for _ in range(40): game.apply(game.to_act[0], next(game.legal_actions(game.to_act[0])))\n"
        "print([name for name in ('lark', 'networkx', 'click', 'scnc.compiler', 'scnc.dsl') if name in sys.modules])"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.strip() == "[]", run.stderr
