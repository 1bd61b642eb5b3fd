"""What is drawn over a board's picture, which shows the ground: its spaces, and what play has changed."""

from scnc.frontends.drawing import country, ground, lines, svg
from scnc.frontends.drawing.features import Features
from scnc.frontends.drawing.layout import Plan, between
from scnc.frontends.drawing.styles import Look


def grid(plan: Plan) -> str:
    """Dark on a pale line, so that it shows on any ground."""
    blocks = ground.grouped(plan.spaces, plan.block).values()
    outlines = [plan.outline(names) for names in blocks]
    weight = 1.8 if plan.areas else 1  # Areas are fewer, and are seen from further off.
    pale = (svg.stroke(outline, svg.WHITE, 1.8 * weight) for outline in outlines)
    dark = (svg.stroke(outline, svg.INK, 0.7 * weight) for outline in outlines)
    return svg.tag("g", *pale, *dark, opacity=0.4 * weight, class_="grid")


def repainted(plan: Plan, printed: Features, features: Features) -> list[str]:
    return [name for name in plan.spaces if features.terrain[name] != printed.terrain[name]]


def changes(plan: Plan, printed: Features, features: Features, looks: dict[str, Look]) -> str:
    """New terrain and hexsides as on any map, and a cross where a hexside's feature has gone."""
    names = repainted(plan, printed, features)
    if plan.areas:
        return "".join(country.patch(plan.areas, name, looks[features.terrain[name]]) for name in names)
    gone = (ends for terrain, *ends in printed.sides if (terrain, *ends) not in features.sides and plan.touch(*ends))
    crosses = (svg.at(between(plan.centres[atop], plan.centres[below]), cross()) for atop, below in gone)
    added = [side for side in features.sides if side not in printed.sides]
    return ground.hexes(plan, features, looks, names) + lines.sides(plan, added, looks) + "".join(crosses)


def cross() -> str:
    strokes = "M-5-5L5 5M-5 5L5-5"
    return svg.stroke(strokes, svg.WHITE, 5) + svg.stroke(strokes, "#b3170f", 2.6)
