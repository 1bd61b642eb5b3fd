"""Limits on use and duties: their mistakes, their secrets, sealed orders, and large games."""

import pytest

from scnc.compiler import ir
from scnc.compiler.check.quotas import spent
from scnc.compiler.pipeline import build
from scnc.runtime import Game
from support import diagnostics, program, source

GAME = """
players Red, Blue
board Map hex flat { fill Open 4 by 2 }
piece Unit {
  | kind |
  | Foot |
}
place 2 Foot for Red at [A1, B1]
place 2 Foot for Blue at [A2, B2]
ending Over "Over": draw
action march(unit in Unit of actor, space: Space) { }
action rally(group: set of Unit in Unit of actor) { }
"""


def playing(rules):
    return Game(program(GAME + rules), seed=1)


def why_not(game, seat, action):
    return [reason.label for reason in game.why_not(seat, action)]


@pytest.mark.parametrize(
    ("rules", "code", "words"),
    [
        ("limit march to once per turn\nsequence Turn { }", "unknown-name", "Did you mean Turn?"),
        ("limit march to once per tidy\nprocedure tidy { }", "wrong-sort", "a phase or sequence is needed"),
        ("limit march to once per phase for each unti", "unknown-name", "Did you mean unit?"),
        ("limit march or rally to once per phase for each space", "unknown-name", "no part of rally called space"),
        ("limit march or march to once per phase", "duplicate-name", "names march twice"),
        ("limit rally to once per phase for each group", "wrong-type", "for each one in group"),
        ("limit march to once per phase for each one in unit", "wrong-type", "unit is not a set"),
        ("limit rally to once per phase for each actor in group", "duplicate-name", "already taken"),
        ("limit march to Red times per phase", "wrong-type", "a number is needed"),
        ("action go(unit: Space) { }\nlimit march or go to once per game for each unit", "wrong-type", "a Space in go"),
        ('action go { say "Go"; only once per game }', "misplaced", "top of an action"),
        ("setup { ask Red to go { only once per game } }", "misplaced", "this is a question"),
        ('replace march "New" { ask Red to go { only once per game } }', "misplaced", "this is a question"),
        ("value odd: flag = Map.A1 did rally this phase", "wrong-type", "no part in rally"),
        ("value odd: flag = first(Unit) did march this game", "may-be-absent", "may be absent"),
        ("var odd: flag until Noon ends", "unknown-name", "no phase or sequence called Noon"),
        ('oblige march for each unit "Go" if space == A1', "unknown-name", "Nothing is called space"),
        ('oblige march(troop) for each unit "Go"', "unknown-name", "no part of march called troop"),
        ("limit march to once per game\nlimit rally to once per game if odd", "unknown-name", "called odd"),
        (
            'setup { allow Red to march in secret }\nforbid rally "Seen" if Blue did march this game',
            "secret-leak",
            "another player's uses_of_march",
        ),
        ('secret var trap: Space\noblige march for each space "Go" if space == trap', "secret-leak", "on trap"),
    ],
)
def test_mistakes(rules, code, words):
    (problem,) = diagnostics(GAME + rules)
    assert problem.code == code
    assert words in str(problem)


def test_a_scenarios_own_names_come_first():
    game = playing("""
value spent(unit: Unit): flag = yes
value fresh: number = count(unit in Unit where unit is not spent)
limit march to once per game
phase game { always allow Red to march }
play { repeat 2 times { run game }; end Over }
""")
    assert game.value("Red", "fresh") == 0
    for action in ("march Foot1 C1", "done", "march Foot1 C1"):
        game.apply("Red", action)


def test_a_limit_outlives_the_effects_that_it_was_written_above():
    game = playing("""
action rest { only once per game }
replace rest "Resting scores" { award 1 to actor }
play { always allow Red to rest; end Over }
""")
    game.apply("Red", "rest")
    assert why_not(game, "Red", "rest") == ["You may rest only once per game"]


def test_sealed_orders_count_before_they_resolve():
    game = playing("""
limit march or rally to once per phase for each unit in group "Once each"
limit march to once per phase for each space "Once there"
limit march to once per Turn "One raid" if space.row == 2
phase Orders { always allow each player to march, rally }
sequence Turn { run Orders; run Orders }
play { run Turn; end Over }
""")
    game.apply("Red", "march Foot1 C1")
    assert why_not(game, "Red", "march Foot1 D1") == why_not(game, "Red", "rally [Foot1]") == ["Once each"]
    assert why_not(game, "Red", "march Foot2 C1") == ["Once there"]
    game.apply("Blue", "march Foot3 C2")
    assert why_not(game, "Blue", "march Foot4 D2") == ["One raid"]
    game.apply("Blue", "march Foot4 C1")  # To be refused would show Red's order.
    game.apply("Red", "done")
    game.apply("Blue", "done")
    assert why_not(game, "Blue", "march Foot4 D2") == ["One raid"]
    assert why_not(game, "Red", "march Foot1 C2") == []


def test_a_sealed_order_meets_a_duty():
    game = playing("""
limit march to once per phase for each unit
limit march to once per phase for each space
forbid march "Too far" unless space == C1 or (space == D1 and unit == B1)
oblige march for each unit "All must go"
phase Orders { always allow each player to march }
play { run Orders; end Over }
""")
    assert why_not(game, "Red", "march Foot2 C1") == ["All must go"]
    game.apply("Red", "march Foot2 D1")
    assert why_not(game, "Red", "done") == ["All must go"]
    game.apply("Red", "march Foot1 C1")
    assert why_not(game, "Red", "done") == []


def test_a_piece_with_one_order_owes_no_second():
    game = playing("""
forbid march "Too far" unless space in [C1, D1] and unit == A1
oblige march for each space "Take every space"
phase Orders { allow [Red] to march with one sealed order for each unit }
play { run Orders; end Over }
""")
    assert why_not(game, "Red", "done") == ["Take every space"]
    for action in ("march Foot1 C1", "march Foot1 D1", "done"):
        game.apply("Red", action)
    assert game.over


def test_a_shared_limit_is_one_rule_to_waive_by_its_words():
    game = playing("""
option tries: number = 1 "Tries"
limit march or rally to tries times per game for each unit in group "A unit has {tries} try"
waive "A unit has {tries} try" if unit == B1
play { allow Red to march, rally; end Over }
""")
    game.apply("Red", "rally [Foot1 Foot2]")
    assert why_not(game, "Red", "march Foot1 C1") == ["A unit has 1 try"]
    assert why_not(game, "Red", "march Foot2 C1") == why_not(game, "Red", "rally [Foot2]") == []


SECRET = """
limit march to once per Turn for each unit "Once each"
limit march to once per Turn for each space "Once there"
forbid rally "On the march" if any(unit in group where unit did march this Turn)
sequence Turn {
  always allow Red to march, rally in secret
  always allow Blue to march in secret
}
play { run Turn; end Over }
"""


def test_the_counts_of_a_secret_action_are_its_players_alone():
    def after(*actions):
        game = playing(SECRET)
        for action in (*actions, "done"):
            game.apply("Red", action)
        return game

    game, twin = after("march Foot1 C1"), after("march Foot2 D1")
    assert list(game.legal_actions("Blue")) == list(twin.legal_actions("Blue"))
    assert game.sample("Blue", 1).save() == twin.sample("Blue", 1).save()


def test_a_sample_keeps_its_own_players_secret_counts():
    game = playing(SECRET)
    game.apply("Red", "march Foot1 C1")
    sample = game.sample("Red", 1)
    assert why_not(sample, "Red", "march Foot2 C1") == ["Once there"]
    assert why_not(sample, "Red", "rally [Foot1]") == ["On the march"]


@pytest.mark.parametrize(("manner", "shows"), [("", True), ("in secret", False)])
def test_only_open_counts_show_a_piece_as_spent(manner, shows):
    rules = f"limit march to once per phase for each unit\nphase Movement {{ allow Red to march {manner} }}"
    model = build(None, source(GAME + rules), runnable=False).model
    assert (spent(model, model.families[0], ir.Local(0)) is not None) == shows


def test_a_secret_that_runs_out_is_hidden_again():
    game = playing("""
secret var plan[player: Player]: number until Orders ends
phase Orders { set plan[Red] = 2; reveal plan[Red] }
value red_plan: number = plan[Red]
play { run Orders; always allow Red to rally; end Over }
""")
    assert game.value("Red", "red_plan") == 0
    assert game.view("Blue")["variables"] == game.view(None)["variables"]
    assert '"revealed":[]' in game.save().replace(" ", "")


FRONT = """
players Red, Blue
board Map hex flat { fill Open 100 by 120 }
piece Unit {
  | kind |
  | Foot |
}
setup {
  for space in Space where space.row mod 4 == 1 { place Foot for Red at space }
  for space in Space where space.row mod 4 == 2 { place Foot for Blue at space }
}
action attack(target in distinct(unit.space for unit in Unit of opponent(actor)),
  attackers: set of Unit in Unit of actor at neighbours(target)) {
  require any(attackers)
  only once per phase for each target
  only once per phase for each unit in attackers
}
oblige attack for each target "Attack every enemy"
oblige attack for each unit in attackers "Attack with everyone"
phase Combat { allow Red to attack }
play { run Combat; end Over }
ending Over "Over": draw
"""


@pytest.mark.slow
def test_six_thousand_units_under_duties_stay_within_the_budget():
    game = Game(program(FRONT), seed=1)
    assert len(game.choices("Red", "attack")) == 3000
    assert why_not(game, "Red", "done") == ["Attack every enemy", "Attack with everyone"]
    game.apply("Red", next(game.legal_actions("Red")))
    assert len(game.choices("Red", "attack")) == 2999
