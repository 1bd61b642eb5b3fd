"""What the terminal draws."""

import random
import re

import pytest

from scnc.dsl.diagnostics import display_width
from scnc.frontends.playing.terminal.console import Transcript
from scnc.frontends.playing.terminal.viewer import Viewer
from scnc.playtest.bots import random_action
from scnc.runtime import Game
from support import PLAYABLE, program, shipped, slow_except
from support.small_games import SKIRMISH

IDLE = """
scenario "Map"
players Red
terrain Grass
hexside Wall symbol "#"
piece Unit {
  | kind |
  | Pawn |
}
action wait { say "..." }
play { repeat { allow Red to wait } }
"""


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def shown(game, *lines, seat=None):
    console = Transcript()
    commands = {command.name: command for command in Viewer(game, console, seat).commands}
    for line in lines:
        name, _, rest = line.partition(" ")
        commands[name].run(rest)
    return console.text


def test_a_flat_map_has_its_terrain_sides_marks_links_and_counters():
    assert shown(Game(program(SKIRMISH)), "map Top").split("\n")[2:11] == [
        "     A     B     C     D",
        "   _____       _____",
        "1 /Knig1\\_____/     \\_____",
        "  \\_R↘&_/     \\_____/  o  \\",
        "2 /     \\_____/  T  \\_____/",
        "  \\_____/     \\_____/Knig2\\",
        "3 /     \\_____~     \\_B↑__/",
        "  \\_____/     \\_____/  s  \\",
        "        \\_____/     \\_____/",
    ]


def test_every_layer_is_drawn_with_who_controls_and_carries_what():
    game = Game(program(SKIRMISH))
    before = shown(game, "map")
    assert "|gre|" in before and "lower case: asleep" in before
    assert "Nobody: Grendel B2↑ (asleep)" in before
    assert "Red: Knight1 A1↘ (holds Gem1)" in before
    assert "Top.D3 <-> Under.A1" in before
    assert re.search(r"Camp-+\+ +\+-+Depot.*\n\| +\|-+\| +\|", before)
    game.apply("Red", "tame")
    after = shown(game, "map Under")
    assert "|Gre|" in after and "asleep" not in after
    assert re.search(r"Red: Grendel B2↑ \(neutral\)", after)


def test_changes_to_the_map_are_drawn():
    game = Game(program(SKIRMISH))
    assert "River" in shown(game, "map Top") and "River  down to Top.C3" in shown(game, "look Top.B2")
    game.apply("Red", "drain")
    assert "River" not in shown(game, "map Top", "look Top.B2")
    assert "Top.A3: Wood" in shown(game, "look top.a3")


def test_regions_have_a_map_of_their_own():
    text = shown(Game(program(SKIRMISH)), "map Top regions")
    assert "/  g  \\" in text and "g Grove (Wood)" in text


@pytest.mark.parametrize("shape", ["flat", "flat odd", "pointy", "pointy odd"])
@pytest.mark.parametrize("centre", ["B2", "C3"])
def test_a_hexside_is_drawn_between_the_hexes_that_the_runtime_joins(shape, centre):
    """The close-up labels each hex, so the two labels nearest to a wall must be those that it parts."""
    sides = ["N", "NE", "SE", "S", "SW", "NW"] if "flat" in shape else ["NE", "E", "SE", "SW", "W", "NW"]
    board = f"board Map hex {shape} {{ fill Grass 4 by 4; side Wall on {centre} facing SIDE }}"
    for side in sides:
        built = program(IDLE + board.replace("SIDE", side))
        rows = shown(Game(built), f"zoom {centre}").split("( )")[0].split("\n")
        walls = [(x, y) for y, row in enumerate(rows) for x, char in enumerate(row) if char == "#"]
        x, y = (sum(part) / len(walls) for part in zip(*walls, strict=True))
        distances = {
            label[0]: (label.start() + 1 - x) ** 2 + (2 * (down + 1.2 - y)) ** 2
            for down, row in enumerate(rows)
            for label in re.finditer("[A-D][1-4]", row)
        }
        [wall] = built.describe()["sides"]
        assert set(sorted(distances, key=distances.get)[:2]) == {wall["atop"], wall["below"]}, side


@pytest.mark.parametrize("shape", ["flat", "pointy"])
def test_a_large_map_shows_the_part_asked_for(shape):
    game = Game(program(IDLE + f"board Map hex {shape} {{ fill Grass 120 by 110 }}\nplace Pawn for Red at DA105"))
    near, far = shown(game, "map", seat="Red"), shown(game, "map A1")
    assert re.search("[/|]Pa?1", near) and not re.search("[/|]Pa?1", far)
    assert "Columns A to" in far
    assert max(map(len, (near + far).split("\n"))) <= 80


def test_wide_letters_keep_the_grid_straight():
    text = IDLE.replace("Pawn", "足軽") + "board Map hex flat { fill Grass 3 by 2 }\nplace 足軽 for Red at A1"
    rows = [row for row in shown(Game(program(text)), "map").split("\n") if row[:2] in ("1 ", "2 ")]
    assert "足軽1" in rows[0]
    assert display_width(rows[0].rstrip("_")) == display_width(rows[1])


def test_boxes_that_cannot_fit_are_listed():
    boxes = "; ".join(f"box Town{number} at {number}, 0" for number in range(20))
    game = Game(program(IDLE + f"passage Road\nboard Land boxes {{ {boxes}; link Road: Town3 -> Town19 }}"))
    assert re.search("Town3 +Road to Town19", shown(game, "map"))


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers", "hedgerows"), ids=lambda path: path.stem)
def test_shipped_scenarios_fit_in_eighty_columns_and_show_every_piece(path):
    game, chance = Game(shipped(path.stem), seed=1), random.Random(1)
    for _ in range(60):
        if not game.over:
            game.apply(game.to_act[0], random_action(game, game.to_act[0], chance))
    pieces = game.view(None)["pieces"]
    placed = next(piece for piece in pieces if piece["space"])
    maps = shown(game, "map")
    rest = ["map regions", "map heights", "pieces", "links", "status", "log all", "explain", "about"]
    everything = maps + shown(game, *rest, f"zoom {placed['name']}", f"look {placed['name']} {placed['space']}")
    assert [line for line in everything.split("\n") if display_width(line) > 80] == []
    assert [layer["name"] for layer in game.program.describe()["layers"] if f"\n{layer['name']}" not in maps] == []
    assert [piece["name"] for piece in pieces if piece.get("title", piece["name"]) not in everything] == []
    assert [
        piece["name"]
        for piece in pieces
        if not piece["holder"] and piece["family"] != "Card"
        if piece.get("title", piece["name"]) not in maps and f" {piece['kind']}" not in maps
    ] == []


CROSSING = """
scenario "Crossing"
players Red
hexside River symbol "-", Road symbol "=", Bridge symbol "H", Bank sloping symbol ":"
board Field hex flat {
  fill Open 3 by 3
  side River between A1..A3 and B1..B3
  side Road along A2, B2, C2
  side Road along A3, B3
  side Bridge between A2 and B2
  side Bank between B2 and B3
}
piece Unit {
  | kind |
  | Pawn |
}
var taken: set of Space
secret var fuse: number
value score: number "Victory points" = 3 + count(taken)
value danger: number "How near the blast is" = fuse
setup { place 3 Pawn for Red at C1 }
action wait { say "..." }
play { repeat { allow Red to wait } }
"""


def test_each_mixture_of_hexsides_has_its_own_symbol_and_a_stack_its_size():
    drawn = shown(Game(program(CROSSING)), "map")
    picture = drawn[: drawn.index(": Bank")]
    symbols = {name: symbol for symbol, name in re.findall(r"(\S) (\S+) hexside", drawn)}
    assert set(symbols) == {"Bank", "River", "Road", "River+Road", "River+Road+Bridge"}
    assert len(set(symbols.values())) == 5
    assert symbols["River+Road+Bridge"] == "H"
    assert "H" in picture
    assert "R+2" in picture


def test_only_a_hexside_with_an_upper_side_goes_up_or_down():
    seen = " ".join(shown(Game(program(CROSSING)), "look B2").split())
    assert "Bridge towards A2" in seen
    assert "Bank down to B3" in seen


def test_status_has_empty_sets_and_the_figures_that_are_no_secret():
    seen = " ".join(shown(Game(program(CROSSING)), "status", seat="Red").split())
    assert "score 3 taken none" in seen
    assert "danger" not in seen


def test_a_crowded_layer_of_boxes_names_its_links_and_stands_above_the_hexes(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    boxes = "; ".join(f"box Room{number} at {number}, 0" for number in range(9))
    boards = f"passage Arch\nboard Field hex flat {{ fill Open 2 by 2 }}\nboard Realm boxes {{ {boxes} }}\n"
    setup = "setup { place 3 Pawn for Red at Room1; place Pawn for Red at A1 }"
    game = Game(program(f"{IDLE}{boards}link Arch: Room1 -> Room2\n{setup}"))
    console = Transcript()
    Viewer(game, console, "Red").refresh()
    assert console.text.index("Arch to Room2") < console.text.index("Field")


def test_status_names_the_phase_that_runs_this_one():
    text = """
players Red, Blue
action wait { }
phase March { allow active to wait }
phase WolvesTurn { run March }
play { run WolvesTurn for Blue; run March for Red; end Dusk }
ending Dusk "Dusk": draw
"""
    game = Game(program(text), seed=1)
    assert "WolvesTurn: March (Blue)" in shown(game, "status")
    game.apply("Blue", "done")
    assert game.view(None)["outer_phase"] is None
    assert "March, Red's turn" in shown(game, "status")
