"""Greedy on games that have no advice."""

import functools

import pytest

from scnc.compiler.lower.program import lower
from scnc.compiler.pipeline import build
from scnc.playtest.bots import BotError, make_bot
from scnc.playtest.bots.judgement import gauges_of
from scnc.playtest.bots.terms import TERMS, weighted
from scnc.playtest.simulation.games import Match, play
from scnc.runtime import Game, Program
from scnc.runtime.inspection import position
from scnc.runtime.stored.judgement import Gauge
from scnc.scenarios import SCENARIOS
from support import program, source
from support.unadvised_games import DUCHIES, MARKET, MOOR, RAID, REGATTA, SIEGE

ARMIES = "place 4 Foot for Red at [A2, A3, A4, A5]; place Guard for Blue at H4"
GAMES = {"market": MARKET, "regatta": REGATTA, "duchies": DUCHIES, "raid": RAID}
GAMBLE = """
scenario "Gamble"
players Red
play {{ allow Red to choose one of bet; make Red choose one of rest; end Over }}
action bet {{
  roll 1d6 as die
  if die == 6 {{ award {prize} to Red }} else {{ award -1 to Red }}
}}
action rest {{ }}
ending Over "Over": most points wins
"""


@functools.cache
def compiled(text, advice="written"):
    return build(None, source(text), analyse=False, advice=advice).require_program()


def siege(setup=ARMIES, more=""):
    return compiled(SIEGE.format(setup=setup) + more)


def game_of(scenario, bots="greedy", number=1):
    return play(Match(scenario, tuple(bots.split(","))), number)[1]


def on_the_moor(rules, decisions=300, bots="greedy", number=1):
    return play(Match(compiled(MOOR.format(rules=rules)), (bots,), max_decisions=decisions), number)[1]


def actions(game, player):
    return [str(action) for seat, action in game.history if seat == player]


def gauge(game, name, *arguments):
    return gauges_of(game).number(position(game), name, *arguments)


def objectives(game):
    now = position(game)
    return [now.rules.notation.space_names[space] for space in gauges_of(game).objectives(now)]


@pytest.mark.parametrize("name", GAMES)
def test_it_beats_random_from_each_seat(name):
    scenario = compiled(GAMES[name])
    for player, bots in zip(scenario.players, ("greedy,random", "random,greedy"), strict=True):
        assert sum(game_of(scenario, bots, number).outcome.winners == (player,) for number in range(3)) >= 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hedgerows", "border_lords", "two_towers"])
def test_it_beats_random_at_a_shipped_game_whose_advice_is_taken_out(name):
    scenario = build(SCENARIOS / f"{name}.scn", analyse=False, advice="none").require_program()
    game = game_of(scenario, "random,greedy")
    assert game.outcome.winners == scenario.players[1:]
    assert game.advice(scenario.players[0]) is None


def test_units_move_up_together_and_attack_only_where_they_can_gain():
    game = game_of(siege())
    odds = [event.text for event in game.events(None) if event.kind == "roll"]
    assert odds and not any("Odds of 0" in text or "Odds of 1" in text for text in odds)
    assert any(action.startswith("declare H4") and action.count("Foot") >= 3 for action in actions(game, "Red"))


def test_it_takes_the_place_that_the_ending_names_and_stays_there():
    game = game_of(siege("place Foot for Red at E4; place Foot for Blue at A1"))
    marches = [action for action in actions(game, "Red") if action.startswith("march")]
    assert marches[-1] == "march Foot1 H4" and len(marches) == 2
    assert game.outcome.winners == ("Red",)


def test_the_gauges_are_read_from_the_rules():
    game = Game(siege("place Foot for Red at A1; place Foot for Red at A2 with shaken; place Guard for Blue at H4"), 1)
    assert objectives(game) == ["H4"]
    assert gauge(game, Gauge.LEAD, 1) == -gauge(game, Gauge.LEAD, 0) > 0
    assert [gauge(game, Gauge.STRENGTH, kind) for kind in (0, 1)] == [4, 5]
    assert [gauge(game, Gauge.CONDITION, piece) for piece in (0, 1)] == [100, 50]
    assert gauge(game, Gauge.ELAPSED) == 100 // 6
    assert not gauge(game, Gauge.ERRANDS)


def test_places_are_found_where_standing_scores():
    assert objectives(Game(compiled(RAID), 1)) == ["F2", "F6"]


def test_a_piece_that_an_ending_names_is_a_key_unit():
    game = Game(siege(more='ending Fallen "The guard falls" if no(Guard): Red wins'), 1)
    assert [bool(gauge(game, Gauge.IS_KEY, piece)) for piece in range(5)] == [False] * 4 + [True]


@pytest.mark.parametrize(("prize", "choice"), [(4, "pass"), (7, "bet")])
def test_a_roll_is_weighed_by_its_expected_result(prize, choice):
    game = Game(compiled(GAMBLE.format(prize=prize)), 1)
    assert {make_bot("greedy", seed).choose(game, "Red") for seed in range(8)} == {choice}


def test_a_key_unit_raises_an_army_and_sets_out_only_when_the_way_is_clear():
    game = on_the_moor("""
        place Prince for Red at C3
        place 2 Troll at [M2, M3]
        action hire(man in Prince of actor, space in neighbours(man)) {
          require man has Camp and no(Man at space) and count(Squire) < 3
          place Squire for actor at space
        }
        phase Hiring { allow Red to choose one of hire }
        when Walking starts { run Hiring }
        ending Home "Home" if any(prince has Gate for prince in Prince): Red wins
        """)
    done = actions(game, "Red")
    last_blow = max(place for place, action in enumerate(done) if action.startswith("strike"))
    assert [action for action in done[:last_blow] if action.startswith(("walk Prince", "strike Prince"))] == [
        "walk Prince1 A1"
    ]
    assert game.outcome.ending == "Home"


def test_a_piece_whose_loss_would_lose_for_all_is_left_alone_while_it_would():
    rules = """
        place 3 Squire for Red at [A1, A2, A3]
        place Prince as Hermit for Blue at {}
        when Hermit is removed {{ if unit has Ford {{ end Cursed }} }}
        ending Cursed "Cursed": everyone loses
        ending Won "Won" if no(Man of Blue): Red wins
        """
    assert not any(action.startswith("strike") for action in actions(on_the_moor(rules.format("G2"), 40), "Red"))
    assert on_the_moor(rules.format("F2")).outcome.ending == "Won"


@pytest.mark.parametrize(("effect", "is_taken"), [("", True), ("add 1 to unit.wounds", False)])
def test_a_thing_is_fetched_by_whoever_can_take_it_unharmed(effect, is_taken):
    game = on_the_moor(f"""
        place Squire, Archer for Red at [E2, E3]
        place Prince for Blue at L2
        place Idol at A2
        when a Squire stops if space has Idol {{ remove Idol; {effect} }}
        ending Won "Won" if no(Man of Blue): Red wins
        """, decisions=12)  # fmt: skip
    assert ("walk Squire1 A2" in actions(game, "Red")) == is_taken
    assert not any(action.startswith(("walk Archer1 A", "walk Archer1 B")) for action in actions(game, "Red"))


@pytest.mark.parametrize(("terrain", "column"), [("Flood", "F"), ("Copse", "G")])
def test_a_unit_does_not_stop_where_it_soon_could_not_stand(terrain, column):
    game = on_the_moor(f"""
        place Squire for Red at D2
        place Prince for Blue at N2
        when Fighting ends {{ for hex in G1..G3 {{ put {terrain} at hex }} }}
        ending Won "Won" if no(Man of Blue): Red wins
        """, decisions=1)  # fmt: skip
    assert actions(game, "Red")[0].startswith(f"walk Squire1 {column}")


def test_cover_is_the_ground_that_the_rules_of_fighting_name():
    rules = 'place Troll for Red at I2; place Prince for Blue at L1\nending Won "Won" if no(Man of Blue): Red wins'
    game = on_the_moor(rules, decisions=1)
    spaces = position(game).rules.notation.spaces
    assert [gauge(game, Gauge.COVER, spaces[name]) for name in ("K1", "K2", "G1")] == [1, 0, 0]
    assert actions(game, "Red") == ["walk Troll1 K1"]


@pytest.mark.parametrize(("weight", "closes"), [(0, True), (400, False)])
def test_a_unit_that_has_shot_from_afar_stands_off_by_the_weight_of_shooting(weight, closes):
    rules = 'place Archer for Red at A2; place Squire for Blue at G2\nending Won "Won" if no(Man of Blue): Red wins'
    done = actions(on_the_moor(rules, 20, f"greedy:shooting={weight}"), "Red")
    stops = {action.split()[-1] for action in done if action.startswith("walk")}
    assert bool(stops & {"F1", "F2", "G1", "G3", "H1", "H2"}) == closes


def test_taking_the_advice_out_leaves_the_model_as_it_was():
    model = build(None, source(REGATTA + "advice hoist by 1"), analyse=False, advice="none").model
    assert [action.name for action in lower(model).actions if action.advice is not None] == ["hoist"]


def test_cards_are_not_thrown_away():
    taken = {action.split()[0] for action in actions(game_of(compiled(MARKET)), "Ann")}
    assert {"sell", "feast"} <= taken and taken.isdisjoint({"burn", "gamble"})


def test_advice_lines_and_a_bots_name_give_the_same_weights():
    weights = {"advancing": 0, "massing": 250}
    lines = "\n".join(term.line(weights[term.name]) for term in TERMS if term.name in weights)
    by_name, by_advice = game_of(siege(), weighted(weights)), game_of(siege(more=lines))
    assert by_name.history == by_advice.history != game_of(siege()).history


def test_a_weight_can_be_for_one_player():
    game = Game(siege(more="advice caution by -30 if player == Blue"), 1)
    assert [gauges_of(game).weights(position(game), seat, {})["caution"] for seat in (0, 1)] == [1, 0.7]


def test_own_advice_leaves_judgement_out_unless_it_is_asked_for():
    text = REGATTA + "advice hoist by 1"
    assert gauges_of(Game(compiled(text), 1)) is None
    with pytest.raises(BotError, match="played on its own advice"):
        game_of(compiled(text), "greedy:caution=50")
    assert game_of(compiled(text, "tunable")).history == game_of(compiled(text)).history
    assert game_of(compiled(text, "none")).history == game_of(compiled(REGATTA)).history


@pytest.mark.parametrize(("name", "words"), [("greedy:luck=1", "no term called 'luck'"), ("greedy:haste=-1", "whole")])
def test_a_wrong_weight_is_explained(name, words):
    with pytest.raises(BotError, match=words):
        make_bot(name, 1)


def test_a_stored_program_is_played_alike_and_shows_hosts_no_gauge():
    stored = Program.loads(siege().dumps())
    assert game_of(stored).history == game_of(siege()).history
    assert [value["name"] for value in stored.describe()["values"]] == ["may_stand", "attackers"]


def test_a_search_in_a_procedure_sees_what_the_procedure_has_changed():
    scenario = program("""
        scenario "Gate"
        players Red
        board Lane hex flat { fill Open 1 by 4 }
        piece Cart { }
        place Cart as Front for Red at A2
        place Cart as Back for Red at A1
        var closed[space: Space]: flag
        var reaches: list of number
        movement rolling(cart: Cart) { allowance = 9; may_enter = no(Cart at space) and not closed[space] }
        play {
          add count(reach(rolling(Back))) to reaches
          move Front to A4
          add count(reach(rolling(Back))) to reaches
          set closed[A3] = yes
          add count(reach(rolling(Back))) to reaches
          end Over
        }
        value seen: list of number = reaches
        ending Over "Over": draw
        """)
    assert Game(scenario, 1).value("Red", "seen") == [0, 2, 1]


@pytest.mark.parametrize("hole", [False, True])
def test_steps_on_a_large_map_go_round_a_hole(hole):
    rows = "\n".join(" ".join("_" if hole and (x, y) == (0, 1) else "." for x in range(30)) for y in range(30))
    scenario = compiled(
        f'scenario "Steppe"\nplayers Red\nboard Land hex flat {{\nlegend {{ . Open }}\nmap {{\n{rows}\n}}\n}}\n'
        'value gap: number = steps(A1, A3)\nplay { end Over }\nending Over "Over": draw'
    )
    assert Game(scenario, 1).value("Red", "gap") == 2 + hole
