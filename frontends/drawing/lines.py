"""Hexside features, links and marks."""

import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterable

from scnc.frontends.drawing import svg
from scnc.frontends.drawing.features import Features, Link, Portal
from scnc.frontends.drawing.ground import grouped
from scnc.frontends.drawing.layout import APOTHEM, BOX_HEIGHT, BOX_WIDTH, Plan, bearing, between
from scnc.frontends.drawing.styles import CROSSING_SYMBOLS, Look
from scnc.frontends.drawing.svg import Point
from scnc.runtime.records import Json

# Each lies along the y axis, with the upper side to its left: a line, its width, and an ornament on the lower side.
_SIDES = {
    "|": ("M0-15V15", 2, "M0-13l6 1l-6 2zM0-6l7 1.5l-7 1.5zM0 3l7 1.5l-7 1.5zM0 10l6 2l-6 1z"),
    "~": ("M0-15V15", 2, "M0-14a4.6 4.6 0 0 1 0 9.3a4.6 4.6 0 0 1 0 9.3a4.6 4.6 0 0 1 0 9.3z"),
    "^": ("M0-15V15", 3, "M0-14l7 4.7l-7 4.6l7 4.7l-7 4.7l7 4.6l-7 4.7z"),
    "#": ("M0-15V15", 4, "M0-12.5h5.5v5H0zM0-2.5h5.5v5H0zM0 7.5h5.5v5H0z"),
    "-": ("M0-15V15", 5.5, ""),
    ":": ("M0-15v.1M0-7.5v.1M0 0v.1M0 7.5v.1M0 15v.1", 5, ""),
    "+": ("M0-15V15M-4-9h8M-4 0h8M-4 9h8", 2.2, ""),
    "=": (f"M{-APOTHEM:.1f} 0H{APOTHEM:.1f}", 4.5, ""),
    "H": ("M-11-9l4 4H7l4-4M-11 9l4-4H7l4 4", 2, ""),
}
_DOWNHILL = "M0-11.5l11 4l-11 4zM0 3.5l11 4l-11 4z"  # For a slope whose line has no ornament of its own.
_DASHES = {":": "0.1 8", "=": "11 8", "+": "12 7 0.1 7"}
_LANE = 16
_BESIDE_A_COUNTER = ((-23, -13), (-23, 13), (23, -13), (23, 13))
_ARROW = "M0 0l-13-6.5l3 6.5l-3 6.5z"


def is_level(terrain: Json) -> bool:
    """Whether a hexside is declared to look the same from both hexes, so that it has no upper side to speak of."""
    return not terrain["sloping"] and terrain["symbol"] in _SIDES and not _SIDES[terrain["symbol"]][2]


def side(look: Look) -> str:
    """One hexside, upright about 0, 0."""
    line, width, ornament = _SIDES.get(look.symbol, _SIDES["-"])
    ornament = ornament or _DOWNHILL * look.is_sloping
    # A pale feature needs an edge to stand out from the ground.
    edge = None if svg.is_dark(look.colour) else svg.mixed(look.colour, svg.INK, 0.55)
    shapes = svg.tag("path", d=ornament, fill=look.colour, stroke=edge, stroke_width=0.8) if ornament else ""
    return shapes + (svg.stroke(line, edge, width + 1.2) if edge else "") + svg.stroke(line, look.colour, width)


def sides(plan: Plan, hexsides: Iterable[tuple[str, str, str]], looks: dict[str, Look]) -> str:
    # What crosses a hexside lies over what runs along it.
    in_order = sorted(hexsides, key=lambda side: looks[side[0]].symbol in CROSSING_SYMBOLS)
    drawn = [
        _side_between(plan, atop, below, looks[terrain]) for terrain, atop, below in in_order if plan.touch(atop, below)
    ]
    return svg.tag("g", *drawn, class_="sides")


def _side_between(plan: Plan, atop: str, below: str, look: Look) -> str:
    start, end = plan.centres[atop], plan.centres[below]
    return svg.at(between(start, end), side(look), turn=bearing(start, end))


def road(look: Look, outline: str, width: float = 4) -> str:
    casing = svg.stroke(outline, svg.PAPER, width + 3.5, stroke_opacity=0.7)
    return casing + svg.stroke(outline, look.colour, width, stroke_dasharray=_DASHES.get(look.symbol))


def links(plan: Plan, features: Features, looks: dict[str, Look]) -> str:
    """The links that stay on this layer. Between boxes, a hexside feature is drawn on the way from one to the other."""
    local = [link for link in features.links if link.start in plan.centres and not features.is_portal(link)]
    drawn: list[str] = []
    for ends, alike in grouped(local, lambda link: frozenset((link.start, link.end))).items():
        if len(ends) == 1:
            continue  # It leads back to where it starts.
        drawn += (way(looks[link.terrain], *link_ends(plan, link, aside), link.both) for link, aside in in_lanes(alike))
    if plan.is_boxes:
        for terrain, atop, below in features.sides:
            if atop in plan.centres and below in plan.centres:
                drawn.append(_side_between(plan, atop, below, looks[terrain]))
    return svg.tag("g", *drawn, class_="links")


def in_lanes(alike: list[Link]) -> list[tuple[Link, float]]:
    """Links between the same two spaces run side by side. Each comes with how far to its right it lies."""
    return [
        (link, (lane - (len(alike) - 1) / 2) * _LANE * (1 if link.start < link.end else -1))
        for lane, link in enumerate(alike)
    ]


def link_ends(plan: Plan, link: Link, aside: float) -> tuple[Point, Point]:
    (a, b), (c, d) = plan.centres[link.start], plan.centres[link.end]
    share = aside / math.hypot(c - a, d - b)
    start, end = ((x + (b - d) * share, y + (c - a) * share) for x, y in ((a, b), (c, d)))
    across, down = abs(end[0] - start[0]), abs(end[1] - start[1])
    inset = 1 / max(2 * across / BOX_WIDTH, 2 * down / BOX_HEIGHT) if plan.is_boxes else 8 / math.dist(start, end)
    return between(start, end, inset), between(end, start, inset)


def way(look: Look, start: Point, tip: Point, both: bool) -> str:
    if both:
        return road(look, svg.through((start, tip)))
    arrow = svg.at(tip, svg.tag("path", d=_ARROW, fill=look.colour), turn=bearing(start, tip))
    return road(look, svg.through((start, between(tip, start, 9 / max(9, math.dist(start, tip)))))) + arrow


def badge(look: Look, letter: str) -> str:
    """One end of a link that leaves its layer."""
    plate = svg.tag("path", d="M-8 7V-1a8 8 0 0 1 16 0V7z", fill=look.colour, stroke=svg.PAPER, stroke_width=1.4)
    return plate + svg.text(letter, (0, 4), 10, 13, fill=svg.ink_on(look.colour), font_weight=700, text_anchor="middle")


def portals(plan: Plan, features: Features, looks: dict[str, Look]) -> str:
    drawn: list[str] = []
    crowd: Counter[str] = Counter()
    for portal in features.portals:
        look = looks[portal.links[0].terrain]
        for end in (end for end in portal.ends if end in plan.centres):
            centre, mouths = plan.centres[end], _mouths(plan, portal, end)
            for behind in mouths:
                gate = svg.stroke("M0-14V14", look.colour, 6)
                drawn.append(svg.at(between(centre, behind), gate, turn=bearing(centre, behind)))
            if mouths:
                spot = between(centre, mouths[0])
            else:
                spot = _badge_spot(plan, end, crowd[end])
                crowd[end] += 1
            # A whole map edge that leads somewhere should not shout.
            quiet = len(portal.links) > 3 and end != portal.hub
            drawn.append(svg.at(spot, badge(look, portal.letter), scale=0.62 if quiet else 1))
    return svg.tag("g", *drawn, class_="portals")


def _badge_spot(plan: Plan, name: str, earlier: int) -> Point:
    """Clear of any counter: on a box's lower edge, or on a side of a hex, at the map's rim if it can be."""
    x, y = plan.centres[name]
    if plan.is_boxes:
        width, height = plan.room(name)
        if plan.areas:
            return x + width / 2 + 4, y + 18 * earlier
        return x + width / 2 - 16 - 18 * earlier, y + height / 2
    _, start, end = sorted(plan.sides(name), key=lambda side: side[0] is not None)[earlier % 6]
    return between(start, end)


def _mouths(plan: Plan, portal: Portal, end: str) -> list[Point]:
    """The centres of the hexes that this end's links replace."""
    replaced = (behind for link in portal.links for mouth, behind in link.through if mouth == end)
    return [plan.centres[behind] for behind in dict.fromkeys(replaced) if behind in plan.centres]


def mark(look: Look) -> str:
    disc = svg.tag("circle", r=11, fill=svg.PAPER, stroke=look.colour, stroke_width=2.2)
    ink = look.colour if svg.is_dark(look.colour) else svg.mixed(look.colour, svg.INK, 0.5)
    return disc + svg.text(look.symbol, (0, 4.8), 14, 17, fill=ink, font_weight=700, text_anchor="middle")


def marks(plan: Plan, features: Features, looks: dict[str, Look]) -> str:
    drawn = [_marks_of(plan, name, found, looks) for name, found in features.marks.items() if name in plan.centres]
    return svg.tag("g", *drawn, class_="marks")


def _marks_of(plan: Plan, name: str, found: list[str], looks: dict[str, Look]) -> str:
    drawn, (x, y) = [], plan.centres[name]
    for index, terrain in enumerate(found):
        from_the_middle = index - (len(found) - 1) / 2
        if plan.areas:
            spot = x - plan.room(name)[0] / 2 + 12, y + 25 * from_the_middle
        elif plan.is_boxes:
            spot = x - BOX_WIDTH / 2 + 18 + 25 * index, y + BOX_HEIGHT / 2
        else:
            spot = x + from_the_middle * 36 / len(found), y + 1
        drawn.append(svg.at(spot, mark(looks[terrain])))
    return "".join(drawn)


def marks_again(plan: Plan, features: Features, looks: dict[str, Look], covered: Collection[str]) -> str:
    """The marks of the `covered` spaces, to lie over their counters. On a hex they are small, and at its side."""
    drawn = []
    for name in (name for name in features.marks if name in covered and name in plan.centres):
        (x, y), found = plan.centres[name], features.marks[name]
        if plan.areas:
            drawn.append(_marks_of(plan, name, found, looks))
        elif not plan.is_boxes:
            for (across, down), terrain in zip(itertools.cycle(_BESIDE_A_COUNTER), found):
                drawn.append(svg.at((x + across, y + down), mark(looks[terrain]), scale=0.58))
    return svg.tag("g", *drawn, class_="marks-again") if drawn else ""
