"""Dice with faces of their own: labels for blank dice, and nets to fold."""

from collections.abc import Iterator, Sequence

from scnc.frontends.drawing import svg
from scnc.frontends.printing.kit import paper
from scnc.frontends.printing.kit.paper import Block, Page
from scnc.frontends.printing.kit.stock import Stock

_LABEL, _PITCH, _ACROSS, _MOST_SIDES = 14.0, 15.5, 12, 120
_FOLD, _TAB, _CUBE = 22.0, 5.0, 6
_MOST_DICE, _MOST_NETS = 10, 4
_COLOURS = ("#b3170f", "#2f62b8", "#2e7b4a", "#f0c64a", "#6b3f8f", "#ffffff", "#d9772b", "#3b3b46")
# The squares of a cube's net, and for each the quarter turns from the top to the sides that have a tab.
_NET = {(0, 1): (0, 2, 3), (1, 1): (), (2, 1): (0, 2), (3, 1): (0, 2), (1, 0): (), (1, 2): ()}
_ADVICE = "Print at 100%. Stick the labels on blank dice of 16 mm, or fold and glue dice from card."


def dice_sheets(stock: Stock) -> list[Page]:
    blocks: list[Block] = []
    for die in filter(stock.text.reach.has_use_for, stock.model.box.dice):
        faces = [face.name.text for face in die.node.faces][:_MOST_SIDES]
        count = int(min(stock.mix.count.dice.get(tuple(faces), _MOST_DICE), _MOST_DICE)) or 1
        blocks += _die(svg.spaced(die.name), faces, count)
    return [
        paper.sheet(f"{title}.", _ADVICE, page.markup) for title, page in paper.titled("Dice", paper.packed(blocks))
    ]


def _die(name: str, faces: list[str], count: int) -> Iterator[Block]:
    colours = {face: _COLOURS[place % len(_COLOURS)] for place, face in enumerate(dict.fromkeys(faces))}
    drawn = [_face(face, colours[face], side) for side, face in enumerate(faces, 1)]
    rows = paper.in_rows(drawn * min(count, max(1, _MOST_SIDES // len(faces))), _ACROSS)
    labels = (
        paper.scaled(face, ((column + 0.5) * _PITCH, 5 + (row + 0.5) * _PITCH), _LABEL / 40)
        for row, faces_in_row in enumerate(rows)
        for column, face in enumerate(faces_in_row)
    )
    title = f"The {name} die. Or roll an ordinary one with {len(faces)} sides, and go by the small numbers."
    yield Block(paper.ROOM[0], 7 + len(rows) * _PITCH, paper.caption(title, (1, 3.5), 186) + "".join(labels))
    if len(faces) == _CUBE:
        yield from [_net(drawn)] * min(count, _MOST_NETS)


def _face(face: str, colour: str, side: int) -> str:
    """40 units square, about 0, 0."""
    plate = svg.tag("rect", x=-20, y=-20, width=40, height=40, fill=colour, stroke=svg.INK, stroke_width=0.35)
    size = 20 if len(face) < 3 else 10.5
    name = svg.text(svg.spaced(face), (0, size * 0.36), size, 35, font_weight=700)
    number = "" if face.lstrip("-").isdigit() and int(face) == side else svg.text(str(side), (0, 17), 5.5)
    return svg.tag("g", plate, name, number, text_anchor="middle", fill=svg.ink_on(colour), class_="face")


def _net(faces: Sequence[str]) -> Block:
    half, drawn = _FOLD / 2, list[str]()
    tab = svg.through([(-half, -half), (_TAB - half, -half - _TAB), (half - _TAB, -half - _TAB), (half, -half)])
    for ((column, row), turns), face in zip(_NET.items(), faces, strict=True):
        middle = _TAB + (column + 0.5) * _FOLD, (row + 0.5) * _FOLD
        drawn += (svg.at(middle, svg.stroke(tab, svg.INK, paper.HAIRLINE), turn=90 * turn) for turn in turns)
        drawn.append(paper.scaled(face, middle, _FOLD / 40))
    return Block(_TAB + 4 * _FOLD, 3 * _FOLD + 2, "".join(drawn))
