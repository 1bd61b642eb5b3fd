"""Secrets hold for decks, hands, bags and hidden named units, and samples are true to what a seat knows."""

from collections import Counter

import pytest

from scnc.runtime import Game
from support import slow_except
from support.generated.card_games import GAMES
from support.generated.dealt import (
    check_deals_are_alike,
    check_samples_have_the_right_pieces,
    check_steps_are_not_told,
    pieces_in,
    played,
    program_of,
)
from support.generated.observing import built, require_same
from support.generated.samples import asked, check_samples_are_alike
from support.generated.word_scenarios import WORD_ROUND, word_scenario


@pytest.mark.parametrize("name", GAMES)
def test_plain_uses_get_no_warning(name):
    assert [str(problem) for problem in built(GAMES[name]).diagnostics] == []


@pytest.mark.parametrize(
    ("name", "plain", "telling", "code"),
    [
        ("named units", "reduce lord", "flip lord", "secret-failure"),
        ("named units", "reduce lord", "if lord.in_play { spend lord.rating from gold[actor] }", "secret-failure"),
        ("sealed cards", "use_card, throw", "use_card", "secret-skip"),
        ("cards that give orders", "  play card\n", "", "secret-branch"),
    ],
)
def test_a_real_leak_still_gets_one(name, plain, telling, code):
    assert code in [problem.code for problem in built(GAMES[name].replace(plain, telling)).diagnostics]


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("seed", slow_except(range(4), 0))
def test_a_seat_cannot_tell_a_game_from_its_sample(name, seed):
    check_samples_are_alike(program_of(name), seed, decisions=18, every=2 if seed else 3)


@pytest.mark.parametrize("seed", slow_except(range(2 * WORD_ROUND), 1))
def test_nor_with_any_of_the_other_words(seed):
    check_samples_are_alike(built(word_scenario(seed), analyse=False).require_program(), seed, decisions=20, every=4)


@pytest.mark.parametrize("name", GAMES)
def test_a_sample_has_the_right_pieces_on_the_right_sides(name):
    check_samples_have_the_right_pieces(name)


@pytest.mark.parametrize(
    "case",
    [
        ("hands",),
        ("hands", "pass", "pass", "bury", "bury"),
        ("hands", "pass", "pass", "search"),
        ("blocks", "pass", "pass", "muster", "station", "winter"),
        ("two sides in a bag",),
        ("named units", "deploy", "deploy", "deploy"),
    ],
    ids=" ".join,
)
def test_two_deals_that_look_alike_are_alike(case):
    check_deals_are_alike(*case)


def test_a_card_that_was_seen_may_be_anywhere_after_a_shuffle():
    places = Counter()
    for seed in range(120):
        game = played("hands", seed)
        if "Snow" in [kind for _, kind, _, controller in pieces_in(game) if controller == "Red"]:
            before = {name for name, *_ in pieces_in(game)}
            game.apply("Red", "bury Snow")
            (name,) = (name for name, kind, *_ in pieces_in(game) if kind == "Snow")
            assert name not in before
            places[name] += 1
    assert len(places) == 2 and min(places.values()) > 12


def test_to_look_in_a_bag_does_not_show_what_is_drawn_next():
    game = played("blocks", 1, "pass", "look", "muster", "station")
    (block,) = game.view("Red")["pieces"]
    assert (block["controller"], block["kind"]) == ("Blue", None)


def test_the_steps_of_an_unknown_block_are_not_in_the_log():
    check_steps_are_not_told()


@pytest.mark.parametrize("actions", [["hand_over"], ["use_card Hidden", "pass", "salvage"]], ids=" ".join)
def test_a_card_that_is_known_to_be_in_a_hand_stays_there(actions):
    game = played("hands", 3, *actions)
    (known,) = game.view("Red")["piles"][0]["hands"]["Blue"]["pieces"]
    card = next(piece for piece in pieces_in(game) if piece[0] == known)
    assert all(card in pieces_in(game.sample("Red", seed)) for seed in range(10))


def test_no_unknown_block_is_likelier_than_another_to_be_the_king():
    game = played("blocks", 1)
    samples = (pieces_in(game.sample("Red", seed)) for seed in range(400))
    kings = Counter(name for pieces in samples for name, kind, *_ in pieces if kind == "Edward")
    assert len(kings) == 4 and min(kings.values()) > 70


def test_a_sample_does_not_go_through_the_cards_of_earlier_shuffles():
    text = GAMES["hands"].replace("repeat 6 times", "repeat 200 times")
    game = Game(built(text, analyse=False).require_program(), seed=1)
    for _ in range(500):
        seat = game.to_act[0]
        game.apply(seat, f"bury {game.choices(seat, 'bury')[0]}")
    one, other = (game.sample("Red", seed) for seed in range(2))
    assert len(one._state.pieces) > 1000 and len(one._state.pieces.recent) < 300
    assert one._state.pieces.pages[0] is other._state.pieces.pages[0]
    assert len(game._state.revealed) < 10
    require_same(asked(game, "Red"), asked(Game.restore(one.save()), "Red"), "a long game and its sample")
