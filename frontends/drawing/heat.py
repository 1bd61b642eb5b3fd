"""A number for each space, shown by the size of a disc as well as by its colour."""

import math
from collections.abc import Mapping

from scnc.frontends.drawing import svg
from scnc.frontends.drawing.layout import Plan

_RAMP = ("#fdd870", "#f08a3c", "#c92f35", "#5c1152")


def disc(share: float, largest: float, *children: str) -> str:
    place = min(math.sqrt(share), 0.999) * (len(_RAMP) - 1)
    colour = svg.mixed(_RAMP[int(place)], _RAMP[int(place) + 1], place % 1)
    radius = max(2.5, largest * math.sqrt(share))
    return svg.tag("circle", *children, r=radius, fill=colour, stroke=svg.INK, stroke_width=0.5, opacity=0.92)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def positive(heat: Mapping[str, float]) -> dict[str, float]:
    return {name: value for name, value in heat.items() if 0 < value < math.inf}


def overlay(plan: Plan, heat: Mapping[str, float]) -> str:
    """One scale serves all layers, so that they can be compared."""
    most = max(heat.values(), default=1)
    veil = svg.tag("path", d=plan.outline(list(plan.spaces)), fill=svg.WHITE, opacity=0.15 if plan.is_boxes else 0.45)
    # A box's disc keeps clear of its heading.
    drop, largest = (5, 36) if plan.areas else (12, 48) if plan.is_boxes else (0, 24)
    discs = [
        svg.at(
            (plan.centres[name][0], plan.centres[name][1] + drop),
            disc(value / most, largest, svg.tag("title", svg.escaped(f"{name}: {figure(value)}"))),
        )
        for name, value in heat.items()
        if name in plan.centres
    ]
    return svg.tag("g", veil, *discs, class_="heat")
