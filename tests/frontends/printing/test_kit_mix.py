"""The counter mix is what a game can need, and no more."""

import random

import pytest

from scnc.compiler.analysis import headcount
from scnc.compiler.pipeline import build
from scnc.frontends.printing.kit.mix import Mix
from scnc.playtest.bots.base import random_action
from scnc.runtime import Game
from scnc.runtime.inspection import count_pieces
from support import ROOT
from support.generated.observing import built
from support.generated.scenarios import scenario
from support.kits import WORLD, compiled


def mix_of(compilation):
    return Mix(compilation.model, compilation.require_program(), headcount.headcount(compilation.model))


def counts(mix):
    def whose(supply):
        return "/".join(seat.name for seat in (supply.owner, supply.reverse) if seat) or "neutral"

    return {f"{supply.name or supply.kind.name} {whose(supply)}": supply.count for supply in mix.supplies}


def offered(action):
    return f'{action}\nreplace Day "Recruit" {{ allow active to recruit }}'


@pytest.mark.parametrize(
    ("rules", "wanted"),
    [
        ("setup { place 3 Archer for Red; place Archer for Blue }", {"Archer Red": 3, "Archer Blue": 1}),
        ("setup { for player in players { place 2 Archer for player } }", {"Archer Red": 2, "Archer Blue": 2}),
        ("place Captain as Hero for Red at A1", {"Hero Red": 1}),
        (
            "when Day starts { recycle Unit; place hidden 4 Archer, Captain }",
            {"Archer neutral": 4, "Captain neutral": 1},
        ),
        ("when Day starts if turn == 3 { place 2 Archer for active }", {"Archer Red": 2, "Archer Blue": 2}),
        ("when Day starts { if turn in [2, 5] and active == Red { place 2 Archer for Red } }", {"Archer Red": 4}),
        ("when Day starts if turn == 3 { for hex in Hamlet { place Archer for Red at hex } }", {"Archer Red": 6}),
        ("when Day ends { if count(Archer of Red) < 3 { place Archer for Red } }", {"Archer Red": 3}),
        ("when Day ends { if no(Captain) { place Captain } }", {"Captain neutral": 1}),
        ("when Day ends { place Archer for active }", {"Archer Red": 8, "Archer Blue": 8}),
        ("when Day ends { place Archer for Red }", {"Archer Red": 16}),
        ("setup { place Archer for Red }\nonce when Day ends { place 2 Archer for Red }", {"Archer Red": 3}),
        ("when Day ends { if supply(Fort) > 0 { place Fort for active } }", {"Fort Red/Blue": 5}),
        (
            offered('action recruit "Hire" { require count(Unit of actor) < 4; place Archer for actor }'),
            {"Archer Red": 4, "Archer Blue": 4},
        ),
        (
            "setup { place 2 Archer for Red at A1 }\nwhen Day ends { remove first(1, Archer) }\n"
            "when an Archer is removed { place Captain }",
            {"Archer Red": 2, "Captain neutral": 2},
        ),
        (
            "setup { place 2 Archer for Red at A1 }\n"
            "when Day ends { for unit in Archer { recycle unit; place unit.kind for unit.owner at A1 } }",
            {"Archer Red": 2},
        ),
        ('action unused "Never offered" { place Captain for actor }', {}),
    ],
)
def test_the_mix(rules, wanted):
    hidden = WORLD.replace("piece Unit", "secret piece Unit") if "hidden" in rules else WORLD
    mix = mix_of(compiled(rules, hidden))
    assert counts(mix) == wanted
    assert not mix.unlimited


def test_an_army_that_is_bought_has_all_that_the_budget_could_buy():
    shop = """
    action buy(kind: Unit kind in [Captain, Archer]) "Buy" {
      require sum(unit.attack for unit in Unit of actor) + kind.attack <= 9
      place kind for actor at A1
    }
    setup { allow Red to buy }
    """
    assert counts(mix_of(compiled(shop))) == {"Captain Red": 3, "Archer Red": 4}


@pytest.mark.parametrize(
    "rules",
    [
        offered('action recruit "Hire" { only once per Day; place Archer for actor }'),
        "when Day starts { place Archer for Red at A1 }\n"
        "when an Archer is placed if unit.tired { place Archer for Red at A2 }\n"
        "when Day ends { for unit in first(1, Archer) { set unit.tired = yes } }",
    ],
)
def test_a_kind_without_a_known_limit_has_more_than_trials_came_to_and_is_named(rules):
    mix = mix_of(compiled(rules))
    assert counts(mix)["Archer Red"] > 8
    assert [kind.name for kind in mix.unlimited] == ["Archer"]


def test_rules_that_are_too_much_to_forecast_are_counted_by_trial(monkeypatch):
    monkeypatch.setattr(headcount, "STEPS", 1)
    mix = mix_of(compiled("setup { place 4 Archer for Red at A1 }"))
    assert counts(mix) == {"Archer Red": 6}
    assert [kind.name for kind in mix.unlimited] == ["Archer"]


def test_three_players_share_a_supply_in_a_neutral_colour():
    rules = "when Day ends { if supply(Fort) > 0 { place Fort for active } }"
    assert counts(mix_of(compiled(rules, WORLD.replace("Red, Blue", "Red, Blue, Green")))) == {"Fort neutral": 5}


@pytest.mark.slow
def test_ran_has_what_a_budget_can_buy_and_no_spares_of_the_guard():
    found = counts(mix_of(build(ROOT / "scenarios" / "ran.scn", analyse=False)))
    assert {name: count for name, count in found.items() if "Elite" in name or "Ruin" in name} == {
        "EliteGeneral neutral": 1,
        "EliteBlades neutral": 5,
        "Ruin neutral": 5,
    }
    # 120 points, less 22 for two generals on foot.
    for player in ("Tiro", "Fujomaki"):
        assert [found[f"{kind} {player}"] for kind in ("FootGeneral", "Blades", "Bows")] == [2, 98 // 7, 98 // 3]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_random_game_of_a_random_scenario_never_runs_out(seed):
    compilation = built(scenario(seed), analyse=False)
    supplies = mix_of(compilation).supplies
    game, chance = Game(compilation.program, seed=seed), random.Random(seed)
    for _ in range(60):
        for (kind, owner), count in count_pieces(game).items():
            assert count <= sum(one.count for one in supplies if one.kind.name == kind), (kind, owner)
        if not game.over:
            game.apply(game.to_act[0], random_action(game, game.to_act[0], chance))
