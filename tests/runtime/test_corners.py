"""Corners where features meet, each with its right value."""

import textwrap

import pytest

from scnc.runtime import Game, IllegalAction, RuleError
from support import program

TABLE = """
players Red, Blue
terrain Water
board Strip hex flat { fill Open 5 by 1 }
ending Over "Over": draw
piece Unit {
  var hits: number
  | kind  |
  | Foot  |
  | Horse |
}
piece Item {
  | kind |
  | Flag |
}
action wait { }
"""
IDLE = "\nplay { allow Red to wait; end Over }"
SPIES = """
secret piece Spy {
  var power: number
  | kind  | counters |
  | Real  | 2        |
  | Dummy | 2        |
}
"""
GEM = """
piece Gem {
  secret when held
  | kind |
  | Ruby |
}
place Foot as Bearer for Blue at A1
place Ruby as Eye for Blue inside Bearer
"""


def start(text, **settings):
    return Game(program(TABLE + text), seed=1, **settings)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("shared_slot", 10),
        ("of_no_kind", 0),
        ("alike(Flag1)", 0),
        ("guarded(Flag1)", 1),
        ("absent", 1),
        ("moves(Flag1)", 2),
    ],
)
def test_the_optimiser_keeps_the_meaning(question, answer):
    game = start(
        """
var a: number = 1
var b: number = 50
value shared_slot: number = if a + a + a + a + a in 1..9 then 10 else 0
modify shared_slot by 1 "m" if b + b + b + b + b in 1..9
var wanted: maybe Unit kind
value of_no_kind: number = count(u in Unit where u.kind == wanted)
value alike(p: Piece): number = count(u in Unit where u.kind == p.kind)
value wet(p: Piece): number = if p is a Unit then p.hits + count(s in within(2, p) where s has Water) else 0
value damp(p: maybe Unit): number = if p is not none then p.hits + count(s in within(2, p) where s has Water) else 0
value guarded(p: Piece): number = wet(p) + 1
value absent: number = damp(first(Horse)) + 1
movement go(p: Piece) { allowance = 2; step_cost = if p is a Unit and p.hits > 0 then 2 else 1 }
value moves(p: Piece): number = count(reach(go(p)))
setup { place Foot, Flag for Red at A1 }"""
        + IDLE
    )
    assert game.value("Red", question) == game.explain("Red", question).value == answer


@pytest.mark.parametrize(
    "text",
    [
        SPIES + "value pry: number = supply(Real)\nplace hidden Real for Blue at A1",
        GEM + "value pry: flag = Bearer has Eye",
        "value pry: flag = Blue ordered wait",
        SPIES
        + """place hidden Real for Blue at C1
place Foot as Scout for Red at A1
movement go(unit: Unit) { allowance = 1; may_enter = no(spy in Real where distance(spy, space) <= 1) }
value pry: number = count(reach(go(Scout)))""",
    ],
)
def test_a_value_cannot_be_used_to_pry(text):
    game = start(text + "\nplay { allow each player to wait; end Over }")
    with pytest.raises(IllegalAction, match="cannot see"):
        game.value("Red", "pry")


@pytest.mark.parametrize(
    "text",
    [
        SPIES + 'place hidden Real for Blue at A1\naction probe { for spy in Spy { if spy.power > 2 { say "x" } } }',
        GEM + 'action probe { if Bearer has Eye { say "found" } }',
    ],
)
def test_a_probe_cannot_be_undone(text):
    game = start(text + "\nplay { allow Red to probe; end Over }")
    game.apply("Red", "probe")
    assert not game.can_undo("Red")


def test_a_secret_question_hides_its_dice():
    game = start("play { ask Red to scout(n in 1..2) in secret { roll 1d6 as die }; allow Red to wait; end Over }")
    assert [event.kind for event in game.apply("Red", "scout 1")] == ["action", "roll"]
    assert game.events("Blue") == ()


def test_a_blind_draw_can_be_made():
    game = start(
        SPIES + "place hidden Real, Dummy\nplay { ask Red to pick(spy in Spy at reserve) { reveal spy }; end Over }"
    )
    assert game.apply("Red", "pick Hidden2")[1].text == "Hidden2 is revealed: Dummy"


def test_a_sample_leaves_the_deciding_player_something_to_do():
    rules = "place hidden Real for Blue at A1\naction show(spy in Real of actor) { }\n"
    rules += "play { make Blue choose one of show; end Over }"
    game = start(SPIES + rules)
    assert {game.sample("Red", seed).choices("Blue") for seed in range(8)} == {("show",)}


def test_a_sample_does_not_tell_what_was_recycled():
    games = [start(SPIES + f"setup {{ place hidden {kind} at A1; recycle Spy }}" + IDLE) for kind in ("Real", "Dummy")]
    one, other = ([game.sample("Red", seed).save().partition('"program"')[0] for seed in range(4)] for game in games)
    assert one == other


def test_obligations_that_exclude_each_other_do_not_trap_a_player():
    rules = 'action go(n in 1..3) { }\noblige go "low" so that n == 1\noblige go "high" so that n == 3\n'
    assert start(rules + "play { allow Red to go, wait; end Over }").choices("Red") == ("wait", "done")


def test_a_move_that_is_held_up_says_so_and_stops():
    game = start("""
movement walk(unit: Unit) { allowance = 4 }
action go(unit in Unit, space by walk(unit)) { move unit along route }
instead when a Unit enters C1 { }
when a Unit stops { say "stopped at {space}" }
place Foot for Red at A1
play { allow Red to go; end Over }""")
    assert [event.text for event in game.apply("Red", "go Foot1 D1")][-2:] == [
        "Foot1 gets no further than B1",
        "stopped at B1",
    ]


def test_endings_are_tested_between_questions():
    game = start(
        'var t: number\nending Late "Late" if t >= 1: Red wins\nplay { repeat { ask Red to tick { add 1 to t } } }'
    )
    game.apply("Red", "tick")
    assert game.outcome.ending == "Late"


@pytest.mark.parametrize(("kind", "word"), [("Space", "nowhere"), ("number", "9007199254740991")])
def test_every_value_can_be_read_back(kind, word):
    game = start(f'option o: {kind} = {word} "o"\nplay {{ ask Red to pick(x in [o]) {{ }}; end Over }}')
    assert Game.restore(game.save()).restarted().apply("Red", f"pick {word}")[0].text == f"Red: pick {word}"


def test_a_let_cannot_pass_the_largest_number():
    with pytest.raises(RuleError, match="largest allowed"):
        start("var a: number = 9007199254740991\nplay { let x = a + a; allow Red to wait; end Over }")


def test_a_holder_knows_what_it_holds_and_a_dropped_piece_shows():
    rules = GEM.replace("Eye for Blue", "Eye") + "action slay { remove Bearer }\nplay { allow Red to slay; end Over }"
    game = start(rules)
    assert [len(game.view(seat)["pieces"]) for seat in ("Red", "Blue")] == [1, 2]
    game.apply("Red", "slay")
    assert [(piece["kind"], piece["space"]) for piece in game.view("Red")["pieces"]] == [("Ruby", "A1")]


def test_every_ending_that_holds_adds_its_winners():
    game = start("""
phase Turn { }
phase Extra { }
ending First "1" when Turn ends: Red wins
when Turn ends { run Extra }
ending Second "2" when Turn ends: most points wins
play { award 3 to Blue; run Turn }""")
    assert (game.outcome.ending, game.outcome.winners) == ("First", ("Red", "Blue"))


def test_lists_of_lists_are_paid_for():
    with pytest.raises(RuleError, match="steps"):
        start('play { let a = 1..300; let b = [a for i in a]; let c = [b for i in a]; say "{c}"; end Over }')


def test_a_requirement_may_lean_on_an_earlier_one():
    game = start("""
var leader: maybe Unit
action follow(unit: Unit) {
  require "Near": leader is not none and distance(unit, leader) < 3
  require "Fit": leader.hits == 0
}
place Foot for Red at A1
play { allow Red to follow, wait; end Over }""")
    assert game.choices("Red") == ("wait", "done")


def test_links_that_come_and_go_are_restored_in_their_order():
    changes = (
        "put Way between A1 and D1; put Way between A1 and E1; clear Way between A1 and D1; put Way between A1 and D1"
    )
    game = start(f"passage Way\nvalue exits: list of Space = neighbours(A1)\nsetup {{ {changes} }}" + IDLE)
    assert Game.restore(game.save()).value(None, "exits") == game.value(None, "exits")


@pytest.mark.parametrize("more", ["", '\nmodify share times 2 "Doubled"'])
def test_a_base_is_not_worked_out_when_a_rule_sets_the_value(more):
    rules = 'value share(among: number): number = 12 / among\nmodify share to 0 "Nobody is there" if among == 0'
    game = start(rules + more + IDLE)
    explained = game.explain("Red", "share(0)")
    assert game.value("Red", "share(0)") == explained.value == 0
    assert explained.steps[0].reason.label == "Nobody is there"


def test_a_step_may_cost_a_fraction():
    rules = """
    place Foot as Walker for Red at A1
    movement walking(unit: Unit) {
      allowance = 2
      step_cost = if to == B1 then 1/2 else if to == C1 then 1/3 else 1
    }
    value toll(goal: Space): maybe number = path_cost(walking(Walker), goal)
    value trek(goal: Space): number = journey(walking(Walker), A1, goal)
    action walk(unit in Unit, space by walking(unit)) { move unit along route }
    play { allow Red to walk; end Over }
    """
    game = start(textwrap.dedent(rules))
    assert game.choices("Red", "walk Walker") == ("B1", "C1", "D1")
    assert [game.value("Red", f"toll({goal})") for goal in ("B1", "C1", "D1", "E1")] == [1, 1, 2, None]
    assert game.value("Red", "trek(E1)") == 3
    assert "costs 2 5/6, and the allowance is 2" in game.why_not("Red", "walk Walker E1")[0].label


def test_a_piece_is_listed_once_though_its_space_comes_twice():
    game = start(
        "place Foot for Red at B1\nvalue near: number = count(Unit at (neighbours(A1) + neighbours(C1)))" + IDLE
    )
    assert game.value("Red", "near") == 1


@pytest.mark.filterwarnings("error")
def test_an_absent_argument_can_be_written_into_a_caller():
    rules = "value head(items: maybe list of number): number = if items is not none then items[1] else 0"
    assert start(rules + "\nvalue nothing: number = head(none)" + IDLE).value("Red", "nothing") == 0


def test_a_box_does_not_hide_the_hex_of_the_same_name():
    game = start("board Rear boxes { box B1 }\naction go(space: Space) { }\nplay { allow Red to go; end Over }")
    assert game.choices("Red", "go") == ("A1", "Strip.B1", "C1", "D1", "E1", "B1")
    assert [game.apply("Red", f"go {word}")[0].data["action"] for word in ("Strip.B1", "Rear.B1")] == [
        "go Strip.B1",
        "go B1",
    ]


def test_advice_keeps_to_the_words_begun():
    game = start("action pick(some: set of number in 1..3) { }\nplay { allow Red to pick; end Over }")
    assert {action for action, _ in game.advised("Red", "pick [ 1 3")} == {"pick [1 3]", "pick [1 2 3]"}
    assert list(game.advised("Red", "pick [ 1 ] more")) == []


def test_a_rule_that_never_applies_may_name_other_values():
    rules = """value rate: number = 2
value tax: number = rate + 1
value price: number = 1
modify price by tax "Switched off" if no"""
    assert start(rules + IDLE).value("Red", "price") == 1


@pytest.mark.parametrize(
    "use",
    [
        "let listed = [big + big]",
        'say "{big + big}"',
        "let total = twice(big)",
        "let listed = sum(big for i in 1..2) for j in 1..2",
        "ask Red to pick(n in [big + big]) { }",
        "run keep(0 - big - big)",
    ],
)
def test_a_sum_past_the_largest_number_goes_nowhere(use):
    rules = "var big: number = 9007199254740991\nvalue twice(n: number): number = n + n\n"
    with pytest.raises(RuleError, match="largest allowed"):
        game = start(rules + f"procedure keep(n: number) {{ }}\nplay {{ {use}; allow Red to wait; end Over }}")
        list(game.legal_actions("Red"))
