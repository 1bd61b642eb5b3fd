"""The marks on a counter that say how its piece is faring: its steps, and whether it has acted."""

import math

from scnc.frontends.drawing import svg
from scnc.runtime.records import Json

_MOST_PIPS, _PIPS_IN_A_COLUMN = 8, 4
_PIP_PITCH = 3.8
_RIGHT = 14.2


def has_steps(piece: Json) -> bool:
    return bool(piece.get("steps", 1) > 1)


def is_reduced(piece: Json) -> bool:
    return has_steps(piece) and piece["steps_left"] < piece["steps"]


def pips(piece: Json, ink: str) -> str:
    """A dot for each step or figure that is left, and a ring for each that is lost. Too many become a number."""
    if not has_steps(piece):
        return ""
    steps, left = piece["steps"], piece["steps_left"]
    if steps > _MOST_PIPS:
        return svg.tag("g", svg.text(str(left), (_RIGHT, 2), 8, 8, font_weight=700), class_="pips")
    columns = math.ceil(steps / _PIPS_IN_A_COLUMN)
    rows = math.ceil(steps / columns)
    dots = (
        svg.tag(
            "circle",
            cx=_RIGHT + (index // rows - (columns - 1) / 2) * _PIP_PITCH,
            cy=-1 + ((rows - 1) / 2 - index % rows) * _PIP_PITCH,
            r=1.35,
            fill=ink if index < left else "none",
        )
        for index in range(steps)
    )
    return svg.tag("g", *dots, stroke=ink, stroke_width=0.5, class_="pips")


def stripe(size: float) -> str:
    """The pale band behind the figures on a counter's reduced side."""
    return svg.tag("rect", x=0.6 - size / 2, y=7.4, width=size - 1.2, height=10.4, fill=svg.PAPER, class_="reduced")


def spent(size: float) -> str:
    """A veil, and a tick for those who cannot tell a faded colour from a full one."""
    half = size / 2
    veil = svg.tag("rect", x=-half, y=-half, width=size, height=size, rx=4, fill="#cfcabd", opacity=0.4)
    disc = svg.tag("circle", r=4.6, fill=svg.INK, stroke=svg.PAPER, stroke_width=0.7)
    tick = svg.stroke("M-2.2 0l1.6 1.8l2.8-3.6", svg.PAPER, 1.3)
    return svg.tag("g", veil, svg.at((-half, -half), disc, tick), class_="spent")
