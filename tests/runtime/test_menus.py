"""`Game.menu`: what the words stand for, and whether an action is whole, unfinished or wrong."""

import random

import pytest

from scnc.playtest.bots import random_action
from scnc.runtime import Game, RuleError
from support import PLAYABLE, program, shipped, slow_except
from support.generated.card_games import GAMES
from support.generated.dealt import played
from support.generated.observing import built
from support.generated.scenarios import scenario
from support.small_games import LEDGER, PLOTS, SKIRMISH


@pytest.fixture(scope="module")
def skirmish():
    return program(SKIRMISH)


def test_each_word_says_what_it_is(skirmish):
    game = Game(skirmish)
    walk, *_, done = game.menu("Red")["choices"]
    assert (walk["kind"], walk["title"], walk["whole"], done["whole"]) == ("word", "Walk", False, True)
    knight = {"word": "Knight1", "kind": "piece", "type": "piece", "title": "Knight1", "spaces": ["Top.A1"]}
    assert game.menu("Red", "walk")["choices"] == [knight | {"text": "walk Knight1", "whole": False}]
    menu = game.menu("Red", "WALK knight1")
    assert (menu["state"], menu["chosen"], menu["parameter"]["route"]) == ("unfinished", [knight], True)
    assert {(choice["kind"], choice["whole"]) for choice in menu["choices"]} == {("space", True)}


def test_a_move_can_go_on_with_its_route(skirmish):
    game = Game(skirmish)
    menu = game.menu("Red", "walk Knight1 Top.B2 via")
    assert (menu["state"], {"Top.A2", "Top.B1"} - {choice["word"] for choice in menu["choices"]}) == (
        "unfinished",
        set(),
    )
    assert all(game.why_not("Red", choice["text"]) == () and choice["whole"] for choice in menu["choices"])
    whole = game.menu("Red", "walk Knight1 Top.B2 via Top.A2")
    assert (whole["state"], [one["word"] for one in whole["chosen"]]) == ("whole", ["Knight1", "Top.B2", "Top.A2"])
    assert game.menu("Red", "shoot Grendel via")["state"] == "wrong"


def test_a_place_goes_by_its_title():
    choices = Game(program(LEDGER)).menu("Red", "walk Guard1")["choices"]
    assert {choice["word"]: choice["title"] for choice in choices} == {"B1": "Oakford", "A2": "A2"}


def test_a_card_has_its_title_for_whoever_holds_it():
    game = played("hands", 1)
    seat = game.to_act[0]
    titles = {piece["name"]: piece["title"] for piece in game.view(seat)["pieces"] if "title" in piece}
    menus = (game.menu(seat, verb) for verb in game.choices(seat))
    cards = [choice for menu in menus for choice in menu["choices"] if choice["kind"] == "card"]
    assert cards and all(card["title"] == titles.get(card["word"], card["word"]) for card in cards)
    assert any(card["title"] != card["word"] for card in cards)


@pytest.mark.parametrize(
    ("seat", "begun", "reason"),
    [
        ("Red", "walk Knight2", "That is not your unit"),
        ("Red", "fly", "'fly' is not possible now"),
        ("Red", "tame Grendel", "one word too many"),
        ("Blue", "", "Blue has nothing to decide now"),
    ],
)
def test_a_wrong_action_has_its_reason(skirmish, seat, begun, reason):
    menu = Game(skirmish).menu(seat, begun)
    assert (menu["state"], menu["choices"]) == ("wrong", [])
    assert reason in menu["reasons"][0]["label"]


def test_the_board_to_look_at_is_where_the_choices_are(skirmish):
    game = Game(skirmish)
    layers = [game.menu("Red", begun)["layer"] for begun in ("", "walk Knight1", "shoot Grendel", "tame")]
    assert layers == ["Top", "Top", "Under", None]
    game.apply("Red", "tame")
    assert game.menu("Red", "walk Grendel")["layer"] == "Under"


def test_a_set_opens_by_itself_and_dice_are_words():
    game = Game(program(PLOTS), dice="host")
    for seat, action in (("Ann", "brew Arsenic"), ("Bob", "pass")):
        game.apply(seat, action)
    assert [choice["text"] for choice in game.menu("chance", "roll")["choices"]][:2] == ["roll 1", "roll 2"]
    for seat, action in (("chance", "roll 1"), ("Ann", "toast"), ("Bob", "toast")):
        game.apply(seat, action)
    assert [choice["text"] for choice in game.menu("referee", "name")["choices"]] == ["name [ Ann", "name [ Bob"]
    bob, close = game.menu("referee", "name [ Ann")["choices"]
    assert (bob["whole"], close["whole"], close["text"]) == (False, True, "name [ Ann ]")


def test_the_members_of_a_set_say_what_they_are():
    game = Game(program(LEDGER.replace("action recruit {", "action recruit(guards: set of Unit in Unit) {")))
    menu = game.menu("Red", "recruit [ guard2")
    assert [(one["word"], one["kind"], one["spaces"]) for one in (*menu["chosen"], *menu["choices"])] == [
        ("Guard2", "piece", ["C2"]),
        ("Guard1", "piece", ["A1"]),
        ("]", "word", []),
    ]


def test_a_card_that_is_drawn_blind_has_only_its_name():
    blind = GAMES["hands"].replace("action search {", "action search(card in Plot of opponent(actor)) {")
    rules = built(blind, analyse=False).require_program()
    menu, other = (Game(rules, seed=seed).menu("Red", "search") for seed in (1, 2))
    assert menu == other
    assert {(one["kind"], one["title"] == one["word"]) for one in menu["choices"]} == {("card", True)}


def assert_is_true(game, seat, begun, chance):
    """Returns the state, having followed an unfinished action to its end."""
    menu = first = game.menu(seat, begun)
    pieces = {piece["name"]: piece for piece in game.view(seat)["pieces"]}
    while True:
        assert (menu["state"] == "whole") == (game.why_not(seat, begun) == ()), begun
        assert (bool(menu["choices"]), bool(menu["reasons"])) == (
            menu["state"] == "unfinished",
            menu["state"] == "wrong",
        )
        if not menu["choices"]:
            return first["state"]
        choice = chance.choice(menu["choices"])
        if menu["parameter"] and "piece" in menu["parameter"]["type"] and (piece := pieces.get(choice["word"])):
            assert choice["kind"] in ("piece", "card") and choice["title"] == piece.get("title", piece["name"])
            assert choice["spaces"] == ([piece["space"]] if piece["space"] else [])
        begun = choice["text"]
        menu = game.menu(seat, begun)
        assert menu["state"] == ("whole" if choice["whole"] else "unfinished"), begun


def check_menus(game, turns):
    chance, words, states = random.Random(1), ["done"], set()
    for _ in range(turns):
        if game.over:
            break
        seat = chance.choice(game.to_act)
        try:
            action = random_action(game, seat, chance)
            begun = action.replace("[", "[ ").replace("]", " ]").split()
            words += begun
            begun = begun[: chance.randrange(len(begun) + 1)]
            for text in (action, " ".join(begun), " ".join([*begun, chance.choice(words)])):
                states.add(assert_is_true(game, seat, text, chance))
            game.apply(seat, action)
        except RuleError:
            continue
    assert states == {"whole", "unfinished", "wrong"}


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers"), ids=lambda path: path.stem)
def test_menus_are_true_in_shipped_scenarios(path):
    check_menus(Game(shipped(path.stem), seed=1, dice="host"), 50)


@pytest.mark.parametrize("seed", slow_except(range(6), 0))
def test_menus_are_true_in_generated_scenarios(seed):
    check_menus(Game(built(scenario(seed), analyse=False).require_program(), seed=seed), 40)
