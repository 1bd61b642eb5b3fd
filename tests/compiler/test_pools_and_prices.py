"""The warnings that point from an older idiom to `bag`, `deck` and `spend`."""

import pytest

from scnc.compiler.pipeline import build

GAME = """scn 1
scenario "Idioms"
players Red, Blue
board Land boxes { box Heap; box Camp }
secret piece Block {
  | kind |
  | King |
  | Levy |
}
piece Ship {
  cost: number = 3
  var fuel: number in 0..5 = 5
}
var pile: list of Block
var gold[player: Player]: number in 0..20 = 4
var debt[player: Player]: number
var fatigue: number in 0..5 = 2
value can_pay(player: Player): flag = gold[player] >= 3
setup { place hidden King, 5 Levy at Heap; place Ship for Red at Camp }
play { always allow Red to act; end Over }
ending Over "Time": draw
"""
SEEN = "for block in King { reveal block; hide block }"
DEALT = "shuffle Block at Heap as mixed; for one in mixed { give one to Red }"


def found(code, effects, parameters=""):
    compilation = build(None, f"{GAME}action act{parameters} {{ {effects} }}\n")
    compilation.require_program()
    return [problem for problem in compilation.diagnostics if problem.code == code]


@pytest.mark.parametrize(
    "effects",
    [
        f"{SEEN}; {DEALT}",
        f"reveal Block to Blue; {DEALT}",
        f"give Block of Blue to nobody; {DEALT}",
        f"place hidden (Block at Camp) at Heap; {DEALT}",
        f"{SEEN}; shuffle Block as mixed; let few = first(2, mixed); place few for Red at Camp",
        f"{SEEN}; shuffle Block as mixed; set pile = mixed",
        f"{SEEN}; draw one from Block at Heap seen by Red; place one at Camp",
    ],
)
def test_pieces_that_were_seen_and_are_dealt_again_get_a_warning(effects):
    (problem,) = found("telling-shuffle", effects)
    assert "bag Pool of Block" in problem.help and "`deck`" in problem.help


@pytest.mark.parametrize(
    "effects",
    [
        DEALT,
        f"reveal Block at Camp; {DEALT}",
        f"{SEEN}; draw victim from Block at Heap; remove victim",
        f"{SEEN}; shuffle Block as order; for one in order {{ reveal one }}",
        f"{SEEN}; shuffle Ship as mixed; give mixed to Blue",
        f"{SEEN}; shuffle kinds(Block) as mixed; for kind in mixed {{ place hidden kind at Camp }}",
    ],
)
def test_other_shuffles_get_none(effects):
    assert not found("telling-shuffle", effects)


@pytest.mark.parametrize(
    "effects",
    [
        "take 3 from gold[actor]; place Ship for actor",
        "take ship.cost from gold[actor]",
        "take ship.cost from ship.fuel",
        "require gold[actor] > 0; take ship.cost from gold[actor]",
    ],
)
def test_a_price_that_stops_at_the_bound_gets_a_warning(effects):
    (problem,) = found("unpaid-price", effects, "(ship in Ship of actor)")
    assert "Write `spend " in problem.help


@pytest.mark.parametrize(
    "effects",
    [
        "spend 3 from gold[actor]; place Ship for actor",
        "require gold[actor] >= ship.cost; take ship.cost from gold[actor]",
        "require can_pay(actor); take 3 from gold[actor]; place Ship for actor",
        "require gold[actor] > 0; take 1 from gold[actor]; place Ship for actor",
        "if gold[actor] < 3 { finish }; take 3 from gold[actor]; place Ship for actor",
        "take min(ship.cost, gold[actor]) from gold[actor]",
        "take ship.cost from debt[actor]",
        "take 2 from fatigue",
        "take 2 from gold[opponent(actor)]; place Ship for actor",
    ],
)
def test_other_takings_get_none(effects):
    assert not found("unpaid-price", effects, "(ship in Ship of actor)")
