"""Secrets that half-run rules hold: undo stops at them, and a sample draws them afresh."""

import json
import textwrap

import pytest

from scnc.runtime import FormatError, Game, Program
from support import program

FRAME = """
players Red, Blue
board Field hex flat { fill Open 4 by 1 }
action rest { say "Rest" }
ending Over "Over": most points wins
"""
GUESS = "ask Red to guess(n in 1..6) { if n == die { award 1 to Red } }; allow Red to rest; end Over"


def game_of(rules, seed=1):
    return Game(program(FRAME + textwrap.dedent(rules)), seed=seed)


def answer_in(game):
    """The one guess that scores."""
    scoring = []
    for action in game.legal_actions("Red"):
        trial = game.clone()
        trial.apply("Red", action)
        if trial.view(None)["points"]["Red"]:
            scoring.append(action.words[1])
    (right,) = scoring
    return right


def answers_in_samples(game, seat):
    return {answer_in(game.sample(seat, seed)) for seed in range(60)}


@pytest.mark.parametrize(
    "play",
    [
        f"play {{ roll 1d6 as die seen by Blue; {GUESS} }}",
        f"play {{ roll 1d6 as pips seen by Blue; let die = 7 - pips; {GUESS} }}",
        f"play {{ draw die from 1..6 seen by Blue; {GUESS} }}",
        f"sequence Quiz(die: number) {{ {GUESS} }}\nplay {{ roll 1d6 as pips seen by Blue; run Quiz(7 - pips) }}",
    ],
)
def test_dice_that_another_saw_are_rolled_again_for_a_sample_and_stop_undo(play):
    game = game_of(play)
    assert answers_in_samples(game, "Red") == set("123456")
    assert answers_in_samples(game, "Blue") == {answer_in(game)}
    game.apply("Red", "guess 1")
    assert not game.can_undo("Red")
    game.apply("Red", "rest")
    assert game.can_undo("Red")


@pytest.mark.parametrize("telling", ['say "It is {die}"', 'tell Red "It is {die}"'])
def test_a_local_that_has_been_told_stays_in_a_sample(telling):
    game = game_of(f"play {{ roll 1d6 as die seen by Blue; {telling}; {GUESS} }}")
    assert answers_in_samples(game, "Red") == {answer_in(game)}


def test_a_local_that_was_secret_and_has_been_said_does_not_stop_undo():
    game = game_of(f'play {{ roll 1d6 as die seen by Blue; say "It is {{die}}"; {GUESS} }}')
    game.apply("Red", "guess 1")
    assert game.can_undo("Red")


def test_a_secret_argument_is_drawn_from_what_the_actor_could_have_chosen():
    game = game_of("""
        action bury(spot: Space in Field) {
          require "Too near": spot != A1
          ask Red to dig(guess: Space in Field) { if guess == spot { award 1 to Red } }
        }
        play { make Blue choose one of bury in secret; allow Red to rest; end Over }
    """)
    game.apply("Blue", "bury C1")
    assert answers_in_samples(game, "Red") == {"B1", "C1", "D1"}
    assert answers_in_samples(game, "Blue") == {"C1"}
    game.apply("Red", "dig B1")
    assert not game.can_undo("Red")


def test_a_copy_of_a_secret_is_kept_for_whoever_knew_it_then():
    game = game_of(f"""
        secret var plan[player: Player]: number
        play {{ set plan[Blue] = 4; let die = plan[Blue]; set plan[Blue] = 2; reveal plan[Blue]; {GUESS} }}
    """)
    assert answers_in_samples(game, "Blue") == {"4"}
    assert "4" not in answers_in_samples(game, "Red")


def test_a_sample_keeps_the_turns_that_were_played_of_a_shuffled_order_and_mixes_the_rest():
    rules = """
        players Red, Blue, Green, Gold
        action rest { }
        phase Turn { make active choose one of rest }
        ending Over "Over": draw
        play { shuffle players as order; for player in order { run Turn for player }; end Over }
    """
    game = Game(program(rules), seed=3)
    (first,) = game.to_act
    game.apply(first, "rest")
    orders = set()
    for seed in range(20):
        sample, order = game.sample("Red", seed), [first]
        while not sample.over:
            order += sample.to_act
            sample.apply(sample.to_act[0], "rest")
        orders.add(tuple(order))
    assert len(orders) == 2
    assert all(sorted(order) == sorted(game.players) and order[1] == game.to_act[0] for order in orders)


def test_a_sample_does_not_hold_another_players_prompt():
    rules = 'play { roll 1d1000 as die seen by Blue; ask Blue to nod "You rolled {die}" { }; end Over }'
    game = game_of(rules)
    prompt = game.decision("Blue").prompt
    assert game.sample("Blue", 1).decision("Blue").prompt == prompt
    assert game.sample("Red", 2).decision("Blue").prompt != prompt


CARTS = """
piece Wagon { | kind |; | Cart | }
piece Rider { secret when held; | kind |; | Guard | }
place Cart as Front for Red at A1
place Cart as Rear for Red at B1
place Guard as Boss for Red at D1
var found: flag
action search(cart: Wagon) { if Boss.space == cart.space { set found = yes } }
action walk(rider: Rider in Rider at D1) { move rider to C1 }
"""


def test_to_ask_where_a_held_piece_is_stops_undo():
    game = game_of(CARTS + "play { place Boss inside Front; allow Blue to search; end Over }")
    game.apply("Blue", "search Rear")
    assert not game.can_undo("Blue")


def test_to_move_a_piece_that_could_be_held_but_is_not_can_be_undone():
    game = game_of(CARTS + "play { allow Red to walk, rest; end Over }")
    game.apply("Red", "walk Boss")
    assert game.can_undo("Red")


@pytest.mark.parametrize(("asked", "can_undo"), [("Blue", False), ("Red", True)])
def test_undo_stops_where_another_seat_may_be_passed_over_for_a_secret(asked, can_undo):
    game = game_of(f"""
        secret var armed[player: Player]: flag
        action fire {{ require "Unarmed": armed[actor] }}
        play {{ make Red choose one of rest; allow {asked} to fire; allow Red to rest; end Over }}
    """)
    game.apply("Red", "rest")
    assert game.can_undo("Red") == can_undo


def test_labels_survive_a_save_and_need_format_2():
    game = game_of(f"play {{ roll 1d6 as die seen by Blue; {GUESS} }}")
    restored = Game.restore(game.save())
    assert restored.sample("Red", 5).save() == game.sample("Red", 5).save()
    restored.apply("Red", "guess 1")
    assert not restored.can_undo("Red")
    assert json.loads(game.program.dumps())["format"] == 2
    assert json.loads(game_of(f"play {{ roll 1d6 as die; {GUESS} }}").program.dumps())["format"] == 1


@pytest.mark.parametrize(("place", "value"), [(0, 999), (1, 999), (1, 0)])
def test_a_program_whose_secret_locals_are_damaged_is_refused(place, value):
    stored = json.loads(game_of(f"play {{ roll 1d6 as die seen by Blue; {GUESS} }}").program.dumps())
    procedure = next(procedure for procedure in stored["procedures"] if "secret_locals" in procedure)
    procedure["secret_locals"][0][place] = value
    with pytest.raises(FormatError, match="damaged"):
        Program.loads(json.dumps(stored))
