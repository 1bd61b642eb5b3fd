"""Whole games of RAN: random and advised play, real dice, saves and refusals."""

import collections
import itertools

import pytest

from scnc.playtest.bots import make_bot
from scnc.runtime import Game, IllegalAction
from support import shipped
from support.ran_play import decline_until, mustered, on_the_moor, walk

MOST_DECISIONS = 20_000


def play_out(game, seed):
    """The names of the actions taken. A dead end has no action, and `apply` refuses that."""
    taken = collections.Counter(action.split()[0] for _, action in itertools.islice(walk(game, seed), MOST_DECISIONS))
    assert game.over
    return taken


def assert_every_element_is_back_with_its_owner(game):
    pieces = game.view(None)["pieces"]
    boxes = {piece["space"] for piece in pieces}
    assert not [box for box in boxes if box[-1].isdigit()]
    assert all(piece["controller"] == piece["owner"] for piece in pieces)
    leaders = sorted(piece["name"] for piece in pieces if piece["family"] == "Leader")
    assert (
        sorted(
            piece["holder"] for piece in pieces if piece["kind"].endswith("General") and piece["family"] == "Element"
        )
        == leaders
    )


@pytest.mark.parametrize(
    ("battles", "games", "wanted"),
    [
        pytest.param(
            "quick",
            200,
            {"buy", "bribe", "ride", "assign", "hunt", "give_battle", "withdraw", "ask_to_leave"},
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "field", 20, {"deploy", "advance", "manoeuvre", "turn", "shoot", "fight", "concede"}, marks=pytest.mark.slow
        ),
        ("table", 5, {"defeat", "victory"}),
    ],
)
def test_random_games_end(battles, games, wanted):
    taken = collections.Counter()
    for seed in range(games):
        game = Game(shipped("ran"), seed=seed, options={"battles": battles})
        taken += play_out(game, seed)
        assert_every_element_is_back_with_its_owner(game)
    assert wanted <= set(taken)


def test_advised_players_pursue_their_goals():
    winners = set()
    for seed in range(4):
        game, bot = Game(shipped("ran"), seed=seed), make_bot("greedy", seed)
        while not game.over:
            game.apply(game.to_act[0], bot.choose(game, game.to_act[0]))
        taken = {(seat, str(action)) for seat, action in game.history}
        assert {("Tiro", "default_army"), ("Tiro", "defy Saburo"), ("Saburo", "protect")} <= taken
        assert any(event.text.startswith("A battle is fought") for event in game.events(None))
        winners.update(game.outcome.winners)
    assert len(winners) >= 3


def test_a_whole_game_can_be_played_with_real_dice():
    game = on_the_moor("quick", dice="host")
    assert game.decision("chance").prompt == "Roll 1d2: the attacker"
    assert play_out(game, 0)["roll"] > 30


def assert_resumes(game):
    restored = Game.restore(game.save())
    assert restored.to_act == game.to_act
    assert [restored.view(seat) for seat in game.players] == [game.view(seat) for seat in game.players]
    play_out(game, 1)
    play_out(restored, 1)
    assert restored.save() == game.save()


def test_a_game_saved_with_some_plots_handed_in_resumes():
    game = mustered()
    game.apply("Jiro", "assassinate LordTiro")
    game.apply("Saburo", "protect")
    restored = Game.restore(game.save())
    assert restored.to_act == ("Tiro", "Ayabe", "Fujomaki")
    assert [restored.view(seat)["orders"] for seat in ("Jiro", "Tiro")] == [["assassinate LordTiro"], []]
    assert_resumes(game)


@pytest.mark.slow
@pytest.mark.parametrize("moment", ["deploy", "face", "shoot", "fight"])
def test_a_game_saved_in_a_field_battle_resumes(moment):
    game, bot = on_the_moor("field"), make_bot("greedy", 0)
    while moment not in game.choices(seat := game.to_act[0]):
        game.apply(seat, bot.choose(game, seat))
    assert game.view(None)["variables"]["defeated"] == "Neither"
    assert_resumes(game)


def test_a_game_saved_between_the_dice_of_a_quick_battle_resumes():
    game = on_the_moor("quick", dice="host")
    for _ in walk(game, 0):
        if "fights" in game.decision("chance").prompt:
            break
    assert_resumes(game)


def test_a_game_saved_while_the_table_is_in_play_resumes():
    assert_resumes(on_the_moor("table"))


def assert_refused(game, seat, action, words):
    before = game.save()
    with pytest.raises(IllegalAction, match=words):
        game.apply(seat, action)
    assert game.save() == before


def test_an_army_over_budget_is_refused():
    game = Game(shipped("ran"), seed=0)
    for action in ("appoint LordTiro MountedGeneral", "appoint Ogura FootGeneral", "buy Lancers 8"):
        game.apply("Tiro", action)
    for action in ("buy Blades 1", "buy Bows 3", "buy Bows 1000"):
        assert_refused(game, "Tiro", action, "over budget")
    assert_refused(game, "Tiro", "buy Bows -1", "at least one")
    assert game.choices("Tiro", "buy Bows") == ("1", "2")


def test_prompts_give_the_prices_the_odds_and_the_stake():
    buying = Game(shipped("ran"), seed=0).decision("Tiro").prompt
    assert "15 as a MountedGeneral or 11 as a FootGeneral" in buying
    assert "Blades 7, FastBlades 5, Shot 6, Bows 3, Lancers 11" in buying
    for scapegoat, stake in ((False, "your Lord must"), (True, "your SubGeneral must")):
        plotting = mustered(scapegoat=scapegoat).decision("Tiro").prompt
        assert "succeeds on 1 to 3" in plotting
        assert stake in plotting


def test_an_order_for_someone_elses_troops_is_refused():
    game = mustered()
    decline_until(game, "garrison")
    assert_refused(game, "Tiro", "garrison LordJiro Blades 1", "not your leader")
    decline_until(game, "march")
    assert_refused(game, "Tiro", "march LordJiro Moor", "not your leader")
    game = on_the_moor("field")
    for _ in range(2):
        game.apply(game.to_act[0], "form_up")
    decline_until(game, "advance")
    (mover,) = game.to_act
    theirs = game.value(None, "army(Defenders)")[0]
    assert_refused(game, mover, f"advance {theirs} 1", "not your element")


def test_the_referee_gets_both_orders_of_battle_and_cannot_enter_impossible_losses():
    game = on_the_moor("table")
    sides = [game.value(None, f"army({side})") for side in ("Attackers", "Defenders")]
    armies = {"Tiro" if "Blades1" in army else "Jiro": army for army in sides}
    assert all(name in game.decision("referee").prompt for name in armies["Tiro"] + armies["Jiro"])
    assert_refused(game, "Tiro", "defeat Jiro []", "nothing to decide")
    assert_refused(game, "referee", "defeat Ayabe []", "neither army")
    assert_refused(game, "referee", "defeat Jiro [Blades1]", "not all in the defeated army")
    assert_refused(game, "referee", "defeat Jiro [FootGeneral2]", "not all in the defeated army")
    assert_refused(game, "referee", "defeat Jiro [Blades5 Blades5]", "twice")
    assert_refused(game, "referee", "defeat Jiro [Blades99]", "Blades99")
    game.apply("referee", f"defeat Jiro [{' '.join(armies['Jiro'][-6:])}]")
    assert_refused(game, "referee", f"victory [{' '.join(armies['Tiro'])}]", "an element left")
    assert_refused(game, "referee", f"victory [{' '.join(armies['Tiro'][-7:])}]", "the one defeated")
    game.apply("referee", f"victory [{' '.join(armies['Tiro'][-5:])}]")
    assert [len(game.value(None, f"followers(Lord{player})")) for player in ("Tiro", "Jiro")] == [11, 10]
