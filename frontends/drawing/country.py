"""Draws a map of areas: its ground, its borders, the ways across them, and its names."""

import math
from typing import TYPE_CHECKING

from scnc.frontends.drawing import lines, styles, svg
from scnc.frontends.drawing.features import Features, Link
from scnc.frontends.drawing.ground import box_title, grouped, region_title
from scnc.frontends.drawing.layout import Plan, bearing, between
from scnc.frontends.drawing.styles import Look
from scnc.runtime.records import Json

if TYPE_CHECKING:
    from scnc.frontends.drawing.areas import AreaMap

ROAD = "H"  # The symbol of a passage that is drawn from middle to middle, and not along the border.
_BEYOND = "#dfe6e6"


def ground(plan: Plan, areas: "AreaMap", features: Features, looks: dict[str, Look]) -> str:
    drawn = [svg.tag("rect", width=plan.width, height=plan.height, fill=_BEYOND, stroke=svg.INK, stroke_width=1.5)]
    for terrain, outline, points in areas.scenery():
        drawn += (svg.tag("path", d=outline, fill=looks[terrain].colour), _texture(looks[terrain], points, 0.75))
    coast = areas.rim(plan.spaces)
    drawn.append(svg.stroke(coast, svg.WHITE, 9, opacity=0.35))
    for name in plan.spaces:
        look = looks[features.terrain[name]]
        drawn += (patch(areas, name, look), _texture(look, areas.bare_ground(name), 0.4))
    return svg.tag("g", *drawn, svg.stroke(coast, svg.INK, 1.5), class_="terrain")


def patch(areas: "AreaMap", name: str, look: Look) -> str:
    colour = svg.mixed(look.colour, svg.PAPER, 0.25)
    return svg.tag("path", d=areas.outline(name), fill=colour, stroke=svg.FAINT_INK, stroke_width=0.8)


def _texture(look: Look, points: list[svg.Point], opacity: float) -> str:
    return svg.tag("g", styles.texture(look, points), opacity=opacity)


def barriers(plan: Plan, features: Features) -> list[frozenset[str]]:
    """The borders that no link crosses."""
    linked = {frozenset((link.start, link.end)) for link in features.links}
    return [pair for pair in plan.areas.touching if pair not in linked] if plan.areas else []


def barrier(outline: str) -> str:
    return svg.stroke(outline, svg.INK, 7)


def ways(plan: Plan, areas: "AreaMap", features: Features, looks: dict[str, Look]) -> str:
    """A link colours the border that it crosses. Where that would not say enough, it is drawn as a way across."""
    touching = set(areas.touching)
    local = (link for link in features.links if link.start in plan.centres and not features.is_portal(link))
    along, across = [], []
    for pair, links in grouped(local, lambda link: frozenset((link.start, link.end))).items():
        border = next((link for link in links if link.both and looks[link.terrain].symbol != ROAD), None)
        if border and pair in touching:
            along.append(lines.road(looks[border.terrain], areas.border(pair), width=3))
            links.remove(border)
        for link, aside in lines.in_lanes(links) if len(pair) == 2 else ():
            across.append(_way(areas, link, looks[link.terrain], aside))
    for terrain, atop, below in features.sides:
        if atop != below and atop in plan.centres and below in plan.centres:
            start, end = areas.crossing(atop, below)
            across.append(svg.at(between(start, end), lines.side(looks[terrain]), turn=bearing(start, end)))
    closed = barrier("".join(map(areas.border, barriers(plan, features))))
    return svg.tag("g", *along, closed, *across, class_="links")


def _way(areas: "AreaMap", link: Link, look: Look, aside: float) -> str:
    start, end = areas.crossing(link.start, link.end, aside)
    if look.symbol != ROAD or not link.both:
        return lines.way(look, start, end, link.both) if math.dist(start, end) > 1 else ""
    here, there = areas.centres[link.start], areas.centres[link.end]
    bends = (start, between(start, end), end, there)
    return lines.road(look, "M{}Q{} {}Q{} {}".format(*map(svg.pair, (here, *bends))))


def names(plan: Plan, regions: dict[str, Json]) -> str:
    drawn = []
    for name, space in plan.spaces.items():
        (x, y), (width, height) = plan.centres[name], plan.room(name)
        size, top = (16, y - height / 2) if width > 100 else (12, y - height / 2)
        drawn.append(svg.text(box_title(space), (x, top + size - 2), size, width + 16, font_weight=700))
        if space["region"]:
            title = region_title(regions[space["region"]])
            drawn.append(svg.text(title, (x, top + size + 8), 9, width, font_style="italic"))
    return svg.tag("g", svg.haloed(*drawn), class_="names", font_family=svg.SERIF, text_anchor="middle", fill=svg.INK)
