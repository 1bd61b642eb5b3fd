"""What views, events and `describe()` say of steps, cards, dice, places and tracks."""

import json

import pytest

from scnc.compiler import compile_file, compile_text
from scnc.runtime import FormatError, Game, Program, RuleError
from support import ROOT


def game_of(name, **arguments):
    return Game(compile_file(ROOT / "tests" / "language" / f"{name}.scn"), seed=3, **arguments)


def pieces(game, player):
    return {piece["name"]: piece for piece in game.view(player)["pieces"]}


def test_a_counter_shows_the_side_that_is_up():
    army = pieces(game_of("steps"), None)["16thArmy"]
    assert (army["title"], army["steps"], army["steps_left"]) == ("16th Army", 2, 1)
    assert (army["face"], army["attributes"]) == ({"attack": 4, "punch": 5}, {"ammunition": 1})


def test_a_kind_is_described_with_each_of_its_steps():
    guards = next(kind for kind in game_of("steps").program.describe()["kinds"] if kind["title"] == "Guards")
    assert (guards["side"], guards["steps"]) == ("East", [{"attack": 9}, {"attack": 6}, {"attack": 3}])


@pytest.mark.parametrize("name", ["steps", "cards", "places"])
def test_the_compilers_own_names_are_not_shown(name):
    game = game_of(name)
    described = game.program.describe()
    del described["triggers"]  # `Game.fired` counts by place in this list, so the compiler's own are in it, marked.
    assert "#" not in json.dumps([described, game.view(game.players[0])])


def test_a_hand_has_titles_for_its_player_and_is_a_count_for_others():
    game = game_of("cards")
    own, other = (game.view(player)["piles"][0]["hands"]["Red"] for player in ("Red", "Blue"))
    titles = {pieces(game, "Red")[name]["title"] for name in own["pieces"]}
    assert own["count"] == len(own["pieces"]) == 2
    assert titles <= {"Tax", "Forced march", "Bribe", "Blizzard"}
    assert other == {"count": 2, "pieces": []}


def test_a_line_of_the_log_keeps_its_words_after_a_shuffle_and_a_save():
    game = game_of("cards")
    game.apply("Red", f"throw {game.choices('Red', 'throw')[0]}")
    before = game.events("Red")
    game.apply("Red", "refill 9")
    assert Game.restore(game.save()).events("Red")[: len(before)] == before


def test_places_have_holders_and_tracks_have_markers():
    view = game_of("places", options={"turns": 9}).view(None)
    assert view["holders"] == {"0102": "Blue", "0503": "Blue", "0401": None, "0301": None, "0303": None}
    assert view["tracks"][0] == {"name": "turn", "low": 1, "high": 9, "markers": [{"player": None, "at": 1}]}
    assert view["tracks"][1]["markers"] == [{"player": "Red", "at": 4}, {"player": "Blue", "at": 4}]


def test_real_dice_are_entered_by_their_faces():
    game = game_of("places", dice="host")
    game.apply("Red", "fire")
    assert game.choices("chance", "roll") == ("Soldier", "Tank", "Grenade", "Star", "Flag")
    assert "Soldier, Tank" in game.why_not("chance", "roll 1 2 3")[0].label
    game.apply("chance", "roll flag TANK Star")
    assert game.events(None)[-1].data == {"faces": ["Flag", "Tank", "Star"]}


def test_drawing_from_an_empty_bag_fails_in_a_designers_words():
    with pytest.raises(RuleError, match="Cup is empty, and has no rule for that") as failure:
        game_of("cards").apply("Red", "pull")
    assert failure.value.code == "empty-pile"


def test_only_a_scenario_that_needs_format_2_is_written_in_it():
    plain = "scn 1\nplayers Red\nvar gold: number in 0 or more\naction wait { add 1 to gold }\n"
    plain += "play { repeat { allow Red to wait } }\n"
    formats = [json.loads(compile_text(plain + more).dumps())["format"] for more in ("", "track gold in 0..9")]
    assert formats == [1, 2]


@pytest.mark.parametrize(
    ("name", "table", "field"),
    [("cards", "piles", "contents"), ("places", "places", "holder"), ("places", "tracks", "low")],
)
def test_a_program_whose_box_points_at_the_wrong_thing_is_refused(name, table, field):
    stored = json.loads(game_of(name).program.dumps())
    stored[table][0][field] = 0
    with pytest.raises(FormatError, match="damaged"):
        Program.loads(json.dumps(stored))


def test_face_down_units_that_start_alike_cannot_be_told_apart_by_where_or_when_they_are_placed():
    program = compile_text("""scn 1
players Red, Blue
board Map hex flat { fill Open 2 by 1 }
secret piece Block {
  | unit    | side | starts |
  | "King"  | Red  | A1..B1 |
  | "Decoy" | Red  | A1..B1 |
}
action wait { }
play { repeat { allow Red to wait } }
""")
    games = [Game(program, seed) for seed in range(12)]
    seen_by_blue = {json.dumps([game.view("Blue"), [event.text for event in game.events("Blue")]]) for game in games}
    king_at = {piece["space"] for game in games for piece in pieces(game, "Red").values() if piece["title"] == "King"}
    assert (len(seen_by_blue), king_at) == (1, {"A1", "B1"})
