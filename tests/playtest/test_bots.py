import pytest

from scnc.playtest.bots import BOT_NAMES, BotError, make_bot
from scnc.playtest.simulation.games import Match, play
from scnc.playtest.simulation.study import simulate
from scnc.runtime import Game
from support import program, shipped
from support.playtest_games import FAULTY, GUESS, RACE, VAULT

# Taking the last stone wins, and the advice is to grab. From 5 the only winning move is to take 1.
STONES = """
scenario "Stones"
players Red, Blue
var stones: number = 5
play { repeat { for player in players { make player choose one of take } } }
action take(some: number in 1..min(3, stones)) {
  take some from stones
  if stones == 0 { end Last(actor) }
}
advice take by some
ending Last(taker: Player) "The last stone": taker wins
"""

SHOP = """
scenario "Shop"
players Red
play {
  make Red choose one of buy
  end Over
}
action buy(wares: set of number in 1..12) {
  limit "Four at most": count(wares) <= 4
}
advice buy by sum(wares)
ending Over "Over": draw
"""


def report(scenario, bots, games, **settings):
    return simulate([Match(scenario, tuple(bots.split(",")), **settings)], games).report


def test_with_no_advice_greedy_fetches_the_key_and_goes_round_the_wall():
    vault = program(VAULT)
    assert report(vault, "greedy", 4)["endings"] == {"Away": 4, "Dawn": 0}
    assert report(vault, "random", 4)["endings"] == {"Away": 0, "Dawn": 4}


def test_a_scenario_on_titan_with_an_objective_and_no_advice_is_pursued():
    hill = program("""
        scenario "Hill"
        use tactical_titan
        players Red, Blue
        mark Crown
        board Field hex flat {
          fill Plain 14 by 14
          mark Crown at A14
        }
        place Titan for Red at F1
        place Titan for Blue at N1
        ending Crowned "A Titan is crowned" for titan in Titan where titan has Crown: titan.owner wins
        """)
    assert report(hill, "greedy", 2, max_decisions=60)["endings"] == {"Crowned": 2}


def test_search_sees_past_bad_advice():
    stones = program(STONES)
    assert report(stones, "greedy", 3)["wins"] == {"Red": 0, "Blue": 3}
    assert report(stones, "search:100,greedy", 3)["wins"] == {"Red": 3, "Blue": 0}


@pytest.mark.parametrize("bot", ["greedy", "search:50"])
def test_a_rule_that_fails_in_a_bots_mind_is_left_for_the_real_game(bot):
    game = Game(program(FAULTY), 1)
    assert {make_bot(bot, seed).choose(game, "Red") for seed in range(30)} == {"divide"}


def test_search_does_not_load_the_hosts_dice():
    gamble = program("""
        scenario "Gamble"
        players Red
        play { make Red choose one of bet, settle }
        action bet { roll 1d20 as die; if die == 20 { end Won } else { end Lost } }
        action settle { end Even }
        ending Won "Won": Red wins
        ending Lost "Lost": everyone loses
        ending Even "Even": draw
        """)
    assert {make_bot("search", seed).choose(Game(gamble, 1, dice="host"), "Red") for seed in range(4)} == {"settle"}


def test_greedy_builds_a_set_that_is_too_large_to_list():
    game = Game(program(SHOP), 1)
    [(_, score)] = game.advised("Red", make_bot("greedy", 1).choose(game, "Red"))
    assert score == 12 + 11 + 10 + 9


@pytest.mark.parametrize("bot", ["greedy", "search:20", "support.playtest_games:Peeker"])
def test_no_bot_can_see_a_secret(bot):
    assert 30 < report(program(GUESS), bot, 100)["wins"]["Red"] < 70


@pytest.mark.parametrize("bot", BOT_NAMES)
def test_a_bot_leaves_the_game_alone_and_repeats_itself(bot):
    game = Game(shipped("two_towers"), 3)
    before, player = game.save(), game.to_act[0]
    first, second = (make_bot(bot, 5).choose(game, player) for _ in range(2))
    assert first == second and game.why_not(player, first) == () and game.save() == before


def test_greedy_musters_fights_and_beats_random():
    found = report(shipped("two_towers"), "greedy,random", 4, seed=2)
    assert found["wins"] == {"Red": 4, "Blue": 0}
    assert found["actions"]["muster"] and found["actions"]["strike"]


@pytest.mark.parametrize("name", ["two_towers", "colossus", "ran"])
def test_greedy_finishes_the_shipped_scenarios(name):
    assert play(Match(shipped(name)), 1)[1].over


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("clever", "no bot called 'clever'"),
        ("search:", "no bot called"),
        ("search:-4", "no bot called"),
        ("nowhere_at_all:Bot", "No module named"),
        ("support.playtest_games:Missing", "no attribute 'Missing'"),
        ("support.playtest_games:RACE", "not a callable"),
        ("support.playtest_games:Rude", "chose 'resign', which is refused"),
        ("support.playtest_games:Broken", r"playtest_games.py:\d+: ZeroDivisionError"),
    ],
)
def test_a_wrong_bot_is_explained(name, words):
    game = Game(program(RACE), 1)
    with pytest.raises(BotError, match=words):
        make_bot(name, 1).choose(game, game.to_act[0])


@pytest.mark.parametrize("name", BOT_NAMES)
def test_any_bot_can_take_the_referees_seat(name):
    umpired = """
        scenario "Umpired"
        players Red
        piece Unit { }
        board Sea boxes { box Bay }
        place 3 Unit for Red at Bay
        action sink(unit in Unit) { remove unit }
        play { allow referee to sink; end Over }
        ending Over "Over": draw
    """
    game = Game(program(umpired), 1)
    assert not game.why_not("referee", make_bot(name, 1).choose(game, "referee"))
