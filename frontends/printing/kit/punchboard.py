"""Square tokens in rows, to be cut from card, with each back where it falls behind its front."""

import math
from collections.abc import Sequence

import attrs

from scnc.frontends.drawing import svg
from scnc.frontends.printing.kit import paper

SIDE = 15.0
_ACROSS, _BLEED, _GUTTER = 12, 0.8, 7.0
_LEFT = (paper.WIDTH - _ACROSS * SIDE) / 2
_FACE_SCALE = 0.378  # Leaves half a millimetre for a printer's drift and a knife's.
_TWO_SIDED = "Print on card at 100%, on both sides, turning on the long edge. Cut from the front."
_ONE_SIDED = "Print on card at 100%, on one side."


@attrs.frozen
class Face:
    """`markup` is about 0, 0 in the units of a drawn counter, and `colour` fills the rest of the square."""

    colour: str
    markup: str


@attrs.frozen
class Token:
    """Without a `back`, it is the same on both sides."""

    front: Face
    back: Face | None = None


@attrs.frozen
class Group:
    title: str
    tokens: Sequence[Token]


_Row = tuple[str, Sequence[Token]]  # With the title of its group.


def sheets(title: str, groups: Sequence[Group], key: str) -> list[paper.Page]:
    """If any token has a back of its own then every sheet has one, so that fronts and backs alternate."""
    is_two_sided = any(token.back for group in groups for token in group.tokens)
    pages = _pages([(group.title, row) for group in groups for row in paper.in_rows(group.tokens, _ACROSS)])
    found = []
    for name, rows in paper.titled(title, pages):
        if is_two_sided:
            found.append(paper.sheet(f"{name}: fronts.", f"{_TWO_SIDED} {key}", *_side(rows, is_back=False)))
            found.append(paper.sheet(f"{name}: backs.", "", *_side(rows, is_back=True), is_back=True))
        else:
            found.append(paper.sheet(f"{name}.", f"{_ONE_SIDED} {key}", *_side(rows, is_back=False)))
    return found


def _tops(rows: Sequence[_Row]) -> list[float]:
    tops, down = [], paper.TOP
    for place, (title, _) in enumerate(rows):
        down += _GUTTER if place == 0 or rows[place - 1][0] != title else 0
        tops.append(down)
        down += SIDE
    return tops


def _pages(rows: list[_Row]) -> list[Sequence[_Row]]:
    most = math.floor((paper.ROOM[1] - _GUTTER) / SIDE)
    while any(_tops(page)[-1] + SIDE > paper.TOP + paper.ROOM[1] for page in paper.shared_out(rows, most)):
        most -= 1
    return paper.shared_out(rows, most)


def _side(rows: Sequence[_Row], is_back: bool) -> list[str]:
    bleeds, squares, lines, title = [], [], "", None
    for (group, tokens), top in zip(rows, _tops(rows), strict=True):
        if group != title and not is_back:
            squares.append(paper.caption(group, (_LEFT, top - 1.9), _ACROSS * SIDE))
        title = group
        for column, token in enumerate(tokens):
            face = (token.back or token.front) if is_back else token.front
            left = _LEFT + SIDE * (_ACROSS - 1 - column if is_back else column)
            bleeds.append(_square(left - _BLEED, top - _BLEED, SIDE + 2 * _BLEED, face.colour))
            drawn = paper.scaled(face.markup, (left + SIDE / 2, top + SIDE / 2), _FACE_SCALE)
            squares.append(svg.tag("g", _square(left, top, SIDE, face.colour), drawn, class_="token"))
        lines += _cuts(top, len(tokens))
    # Lines on the back would show any drift between the two sides.
    return [*bleeds, *squares, "" if is_back else svg.stroke(lines, svg.INK, paper.HAIRLINE)]


def _square(left: float, top: float, side: float, colour: str) -> str:
    return svg.tag("rect", x=left, y=top, width=side, height=side, fill=colour)


def _cuts(top: float, count: int) -> str:
    along = "".join(f"M{svg.pair((_LEFT - 3, down))}h{count * SIDE + 6:g}" for down in (top, top + SIDE))
    return along + "".join(f"M{svg.pair((_LEFT + SIDE * column, top))}v{SIDE:g}" for column in range(count + 1))
