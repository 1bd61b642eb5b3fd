"""`Maps` tells a front end where things are, and agrees with the rules and with the drawing."""

import math
import random
from xml.etree import ElementTree

import pytest
import shapely

from scnc.compiler import compile_file
from scnc.frontends.maps import Maps
from scnc.runtime import Game
from support import PLAYABLE, program, shipped, slow_except
from support.art import write_painted
from support.small_games import LEDGER, SKIRMISH


def filled(rings):
    shape = shapely.Polygon()
    for ring in rings:
        shape ^= shapely.make_valid(shapely.Polygon(ring))
    return shape


def assert_true_to(game):
    maps, view, chance = Maps(game.program), game.view(None), random.Random(1)
    notation, engine = game.program._rules.notation, game._state.board
    standing = []
    for layer in maps.layers:
        board = maps.board(layer, view)
        shapes = {space["name"]: filled(space["outline"]) for space in board["spaces"]}
        for space in board["spaces"]:
            neighbours = [notation.space_names[other] for other in engine.neighbours[notation.spaces[space["name"]]]]
            assert space["neighbours"] == neighbours
            assert maps.hit(layer, *space["centre"]) == {"space": space["name"], "pieces": []}
        for _ in range(40):
            x, y = chance.uniform(0, board["width"]), chance.uniform(0, board["height"])
            under = [name for name, shape in shapes.items() if shapely.contains_xy(shape, x, y)]
            assert maps.hit(layer, x, y)["space"] == (under[-1] if under else None)
        for stack in board["stacks"]:
            assert maps.hit(layer, *stack["centre"], view) == {"space": stack["space"], "pieces": stack["pieces"]}
            standing += stack["pieces"]
        size = ElementTree.fromstring(maps.svg(layer, view)).get("viewBox").split()
        assert list(map(float, size)) == [0, 0, board["width"], board["height"]]
    assert sorted(standing) == sorted(one["name"] for one in view["pieces"] if one["space"] and not one["holder"])


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers"), ids=lambda path: path.stem)
def test_shipped_boards(path):
    assert_true_to(Game(shipped(path.stem), seed=1))


def test_flat_and_pointy_hexes_boxes_and_a_link_between_them():
    game = Game(program(SKIRMISH))
    assert_true_to(game)
    top, under, rear = (Maps(game.program).board(layer) for layer in ("Top", "Under", "Rear"))
    assert [board["shape"] for board in (top, under, rear)] == ["flat", "pointy", "boxes"]
    assert (
        top["links"]
        == under["links"]
        == [{"terrain": "Stair", "start": "Top.D3", "end": "Under.A1", "both": True, "line": []}]
    )
    assert len(rear["links"][0]["line"]) == 2
    (river,), outlines = top["sides"], {space["name"]: space["outline"][0] for space in top["spaces"]}
    assert all(end in outlines["Top.B2"] and end in outlines["Top.C3"] for end in river["line"])
    assert math.dist(*river["line"]) == pytest.approx(30, abs=0.02)


def test_a_road_runs_from_centre_to_centre():
    board = Maps(program(SKIRMISH.replace('River symbol "~"', 'River symbol "="'))).board("Top")
    (road,), centres = board["sides"], {space["name"]: space["centre"] for space in board["spaces"]}
    assert (road["crosses"], road["line"]) == (True, [centres["Top.B2"], centres["Top.C3"]])


def test_the_map_is_as_it_now_stands():
    game = Game(program(LEDGER))
    maps = Maps(game.program)
    game.apply("Red", "build")
    assert_true_to(game)
    board = maps.board("Field", game.view("Blue"))
    spaces = {space["name"]: space for space in board["spaces"]}
    assert (spaces["A2"]["terrain"], spaces["C1"]["marks"], spaces["B1"]["title"]) == ("Wood", ["Flag"], "Oakford")
    assert [side["terrain"] for side in board["sides"]] == ["Fence"] and "C1" in spaces["A1"]["neighbours"]
    game.apply("Red", "raze")
    assert_true_to(game)
    assert maps.board("Field", game.view("Blue"))["links"] == maps.board("Field")["sides"] == []


def test_looks_have_their_defaults_and_are_those_of_the_drawing():
    game = Game(program(SKIRMISH))
    maps = Maps(game.program)
    looks, described = maps.looks(), game.program.describe()
    assert described["players"][0]["colour"] is None
    assert looks["players"]["Red"]["colour"] in maps.counter(game.view(None)["pieces"][0])
    assert looks["players"].keys() == {"Red", "Blue", "nobody"}
    assert all(look["colour"] and look["symbol"] for look in looks["terrains"].values())
    assert looks["terrains"]["Wood"]["symbol"] == "T" and looks["terrains"]["Wood"]["colour"] in maps.svg("Top")
    assert looks["kinds"]["Knight"] == {"title": "Knight", "symbol": "Kn", "picture": None}


def test_a_picture_lies_where_its_matrix_says(tmp_path):
    painted = compile_file(write_painted(tmp_path))
    maps = Maps(painted)
    board = maps.board("Field")
    a, b, c, d, e, f = board["picture"]["matrix"]
    assert [a * 50 + c * 40 + e, b * 50 + d * 40 + f] == pytest.approx(board["spaces"][0]["centre"], abs=0.02)
    assert "data:image/png" in maps.svg("Field") and board["picture"]["id"] in painted.pictures


def test_an_unknown_layer_and_a_point_far_away():
    maps = Maps(program(LEDGER))
    with pytest.raises(ValueError, match="The layers are: Field"):
        maps.board("Moon")
    assert [maps.hit("Field", x, 30)["space"] for x in (-1, math.inf, math.nan)] == [None] * 3
