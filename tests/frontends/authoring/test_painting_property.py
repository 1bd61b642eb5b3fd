"""Any series of strokes gives a file that compiles to the map that was painted, and keeps every comment.

SERIES=50 tries that many series on each file.
"""

import os
import random
import re
from collections import Counter
from typing import NamedTuple

import pytest

from scnc.compiler.tools.building import build
from scnc.compiler.tools.maps import describe_map
from scnc.dsl.formatter import format_source
from scnc.dsl.source import Source
from scnc.dsl.tokens import tokenize
from scnc.frontends.authoring.painting import Refusal, paint, strokes
from scnc.frontends.authoring.starter.boards import Plan
from scnc.frontends.authoring.starter.scenario import starter
from scnc.runtime import Game, RuleError
from scnc.runtime.inspection import identify
from scnc.scenarios import SCENARIOS
from support.painted_maps import MAPS, Hand, Map

SERIES = int(os.environ.get("SERIES", 1))
LENGTH, SHORT = 30, 5  # Strokes in a series. A game on the shelf takes far longer to check.
PIECE_STROKES = (strokes.Piece, strokes.MovePiece, strokes.ErasePiece)
# A stroke may be refused only since the text works something out, or since a rule or a piece needs what it would take.
FAIR_REFUSALS = re.compile(
    "is worked out|work out where|would leave nothing of|set-up would fail"
    "|not let that piece stand|stands there already|Paint its outline"
    "|outside the drawn map|is a hole in the map|There is no hex|is not drawn on the map|share no border"
    "|covers no space|to itself|is already in|share no hexside|would cut off"
)


class Start(NamedTuple):
    """`derived` are worked out by the text from other things. `shaped` are too, from the map's size and holes."""

    text: str
    derived: str = ""
    shaped: str = ""
    charts: str = ""


def own(name):
    return (MAPS / f"{name}.scn").read_text("utf-8")


EVERY_WAY = Start(own("every_way"), "Mere Open_ground Well Wall Track", "Approach Near River", "going")
SMALL = {
    "every way": EVERY_WAY,
    "Windows": EVERY_WAY._replace(text="\ufeff" + EVERY_WAY.text.replace("farm", "fe\u0301rme").replace("\n", "\r\n")),
    "lists": Start(own("in_lists")),
    "untidy": Start(own("untidy")),
    "no map": Start(own("bare")),
    "areas": Start(own("areas"), "Border"),
}
SHIPPED = {
    "winter_road": ("Ilma Rear River", ""),
    "two_towers": ("Wall Slope Cliff Dune", ""),
    "border_lords": ("", ""),
}
STARTERS = {None: Plan(False, 9, 7), "hexes": Plan(False, 9, 7)}


def comments(text):
    return Counter(token.text.rstrip() for token in tokenize(Source("", text)).comments if token.text[0] == "#")


def is_tidy(text):
    return format_source(Source("", text)) == Source("", text).text


def compiled(path, text):
    """By the whole compiler, and by playing the set-up. None for the pieces if a stroke has put a lake under one."""
    program = build(path, text, analyse=False, optimise=False).require_program()
    try:
        game = Game(program, seed=1)
    except RuleError:
        return program.describe(), None
    pieces = (piece for piece in game.view(None)["pieces"] if piece["space"] and not piece["holder"])
    return program.describe(), [piece | {"kind": identify(game, piece["name"])[0]} for piece in pieces]


def paint_a_series(path, start, seed, length):
    text, was_tidy, done = start.text, is_tidy(start.text), Counter()
    compilation = build(path, text, runnable=False)
    description, family = describe_map(compilation.model), compilation.model.families[0]
    painted, kinds = Map(*compiled(path, text)), [kind.name for kind in family.kinds] or [family.name]
    players = [player["name"] for player in description["players"]]
    tables = [places.name for places in compilation.model.box.places if "points" in places.columns]
    hand = Hand(random.Random(seed), kinds, players, tables, start.charts.split())
    for _ in range(length):
        stroke = hand.stroke(painted)
        is_shift = isinstance(stroke, strokes.Resize) and stroke.moves_hexes
        compares_pieces = isinstance(stroke, PIECE_STROKES) or (is_shift and start in SMALL.values())
        if compares_pieces:
            description, pieces = compiled(path, text)
            painted.pieces = Map(description, pieces).pieces
            compares_pieces = pieces is not None
        if isinstance(stroke, PIECE_STROKES):
            if pieces is None or not (painted.pieces or isinstance(stroke, strokes.Piece)):
                continue
            stroke = hand.piece() if isinstance(stroke, strokes.Piece) else hand.lift_piece()
        story = f"{stroke}\non seed {seed} of\n{text}"
        try:
            result = paint(path, {path: text}, stroke, compilation)
        except Refusal as refusal:
            assert FAIR_REFUSALS.search(refusal.message), story
            done["refused"] += 1
            continue
        text, compilation = result.texts.get(path, text), result.compilation
        story += f"\ngave\n{text}"
        is_whole = compares_pieces or isinstance(stroke, strokes.Place)
        real = Map(*compiled(path, text)) if is_whole else Map(describe_map(compilation.model))
        painted = painted.after(stroke, real)
        subjects = {getattr(stroke, field, None) for field in ("name", "mark", "feature", "kind")}
        is_reshaped = isinstance(stroke, strokes.Resize) or real.terrain.keys() - Map(description).terrain.keys()
        following = set(f"{start.derived} {start.shaped if is_reshaped else ''}".split())
        painted.follow(real, following - subjects - set(getattr(stroke, "names", ())))
        assert real.facts() == painted.facts(), story
        assert not compares_pieces or real.pieces == painted.pieces, story
        assert not is_whole or real.places == painted.places, story
        assert comments(text) == comments(start.text), story
        assert not was_tidy or is_tidy(text), story
        description = describe_map(compilation.model)
        done[type(stroke).__name__] += 1
    real = Map(*compiled(path, text))
    assert (real.facts(), real.places) == (painted.facts(), painted.places)
    assert painted.kinds <= real.kinds | {family.name for family in compilation.model.families}
    if "\r\n" in start.text:
        assert text.startswith("\ufeff") and text.count("\n") == text.count("\r\n")
    return done


@pytest.mark.parametrize("name", SMALL)
def test_strokes_on_every_sort_of_file(name, tmp_path):
    done = sum(
        (paint_a_series(tmp_path / "a.scn", SMALL[name], f"{name} {n}", LENGTH) for n in range(SERIES)), Counter()
    )
    assert done["refused"] < done.total() / 3 and len(done) > 8, done


@pytest.mark.slow
@pytest.mark.parametrize("name", SHIPPED)
def test_strokes_on_shipped_games(name, tmp_path):
    start = Start((SCENARIOS / f"{name}.scn").read_text("utf-8"), *SHIPPED[name])
    done = sum((paint_a_series(tmp_path / "a.scn", start, f"{name} {n}", SHORT) for n in range(SERIES)), Counter())
    assert done["refused"] < done.total() / 2, done


@pytest.mark.slow
@pytest.mark.parametrize("kind", STARTERS)
def test_strokes_on_starters(kind, tmp_path):
    path = tmp_path / "a.scn"
    start = Start(starter(path, STARTERS[kind], kind=kind), shaped="West East", charts="terrain_chart" if kind else "")
    done = sum((paint_a_series(path, start, f"{kind} {n}", SHORT) for n in range(SERIES)), Counter())
    assert done["refused"] < done.total() / 2, done
