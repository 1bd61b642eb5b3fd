"""Secrets: what is refused at compile time, and what each seat learns in play."""

import json

import pytest

from scnc.runtime import Game, IllegalAction
from support import diagnostics, program

TABLE = """
players Red, Blue
board Field hex flat { fill Open 4 by 1 }
secret piece Spy {
  rank: number
  | kind  | rank |
  | Agent | 1    |
  | Chief | 2    |
}
piece Wagon {
  secret var gold: number
  | kind |
  | Cart |
}
piece Rider {
  secret when held
  | kind  |
  | Guard |
  | Thief |
}
secret var mine: number
secret var plan[player: Player]: number
value plan_of(player: Player): number = plan[player]
"""
GAME = (
    TABLE
    + """
place Cart as Front for Red at A1
place Cart as Rear for Red at B1
action prepare(kind: Spy kind, n: number in 1..2, lead: Rider kind) {
  place hidden kind for actor at C1
  set plan[actor] = n
  set Front.gold = n
  for rider in Rider of actor { place rider inside (if rider == lead then Front else Rear) }
}
action probe { if mine == 1 { say "Boom" } }
action unmask(spy: Spy) { reveal spy }
play {
  place Guard, Thief for Red at D1
  make Red choose one of prepare in secret
  allow Blue to probe, unmask
}
"""
)


@pytest.mark.parametrize(
    "rule",
    [
        'action a { require "x": mine > 0 }',
        'action a { require "x": plan_of(opponent(actor)) > 0 }',
        "action a(n: number in 1..mine) { }",
        'action a(cart: Wagon) { }\nforbid a "x" if cart.gold > 0',
        'action a(spy: Spy) { }\noblige a "x" if spy.rank > 1',
        'action a(unit: Piece) { require "x": unit is a Chief }',
        "action a(cart: Wagon, rider: Rider in Rider of cart) { }",
        'action a(rider: Rider) { require "x": rider.space == A1 }',
        'action a { require "x": opponent(actor) ordered a }',
        'action a { require "x": supply(Chief) > 0 }',
        "movement m(cart: Wagon) { allowance = mine }\naction a(cart: Wagon, to by m(cart)) { }",
        'value v: number = 0\nmodify v by mine "x"\nplay { ask Red to pick(n in 0..v) { } }',
        'action a { require as r "x": no }\nwaive r "y" if mine > 0',
    ],
)
def test_legality_may_not_read_a_secret(rule):
    assert [problem.code for problem in diagnostics(TABLE + rule)] == ["secret-leak"]


@pytest.mark.parametrize(
    "rule",
    [
        'action a { require "x": plan_of(actor) > 0 }',
        "action a { if mine > 0 { set mine = 0 } }",
        'action a(cart: Wagon in Wagon of actor) { require "x": cart.gold > 0 }',
        'action a(cart: Wagon) { require "y": cart.controller == actor; require "x": cart.gold > 0 }',
        'action a(spy: Spy) { require "x": spy is not hidden and spy.rank > 1 }',
        'action a(unit: Piece) { require "x": unit is a Spy or unit is a Cart }',
        "action a(cart: Wagon in Wagon of actor, rider: Rider in Rider of cart) { }",
        'action a(rider: Rider in Rider at A1) { require "x": rider.space == A1 }',
        "play { for p in players { ask p to pick(n in 0..plan[p]) { } } }",
        "action a { }\nadvice a by mine",
    ],
)
def test_legality_may_read_what_the_actor_knows(rule):
    assert diagnostics(TABLE + rule) == ()


def prepared(order):
    game = Game(program(GAME), seed=1)
    game.apply("Red", f"prepare {order}")
    return game


def known_to(game, seat):
    attempts = ("unmask Agent1", "unmask Guard1", "unmask Thief1", "unmask Front", "unmask Hidden1")
    heard = [event.to_json() for event in game.events(seat)]
    refusals = [[str(reason) for reason in game.why_not("Blue", attempt)] for attempt in attempts]
    return json.dumps([game.view(seat), heard, refusals, list(map(str, game.legal_actions("Blue")))])


def test_games_that_differ_in_secrets_look_the_same_to_others():
    one, other = prepared("Agent 1 Guard"), prepared("Chief 2 Thief")
    for seat in ("Blue", None):
        assert known_to(one, seat) == known_to(other, seat)
    assert known_to(one, "Red") != known_to(other, "Red")
    assert [piece["holds"] for piece in one.view("Blue")["pieces"]] == [1, 1, 0]


def test_a_sample_does_not_depend_on_what_it_replaces():
    one, other = prepared("Agent 1 Guard"), prepared("Chief 2 Thief")
    samples = [one.sample("Blue", seed) for seed in range(12)]
    assert [sample.save() for sample in samples] == [other.sample("Blue", seed).save() for seed in range(12)]
    assert all(sample.view("Blue") == one.view("Blue") for sample in samples)
    assert len({json.dumps(sample.view("Red")) for sample in samples}) > 2
    assert one.sample("Red", 1).view("Red") == one.view("Red")


def test_explanations_keep_secrets():
    game = prepared("Agent 2 Guard")
    assert game.explain("Red", "plan_of(Red)").value == 2
    for ask in (game.explain, game.value):
        with pytest.raises(IllegalAction, match="cannot see"):
            ask("Blue", "plan_of(Red)")


@pytest.mark.parametrize("action", ["probe", "unmask Hidden1"])
def test_what_has_been_learnt_cannot_be_undone(action):
    game = prepared("Agent 1 Guard")
    game.apply("Blue", action)
    assert not game.can_undo("Blue")


def test_reveal_shows_a_piece_to_all():
    game = prepared("Chief 1 Guard")
    assert game.apply("Blue", "unmask Hidden1")[-1].text == "Hidden1 is revealed: Chief"
    assert game.view(None)["pieces"][-1]["kind"] == "Chief"
