"""The key to a map: a sample and a few words for each thing on it."""

from collections.abc import Collection

import attrs

from scnc.frontends.drawing import country, ground, lines, overprint, styles, svg
from scnc.frontends.drawing.features import Features, Portal
from scnc.frontends.drawing.layout import Plan, corners
from scnc.frontends.drawing.styles import Livery, Look

_ROW, _SIZE, _SAMPLE = 32.0, 12.0, 36.0


@attrs.frozen
class Entry:
    """`sample` is markup that fits 30 units about 0, 0."""

    sample: str
    words: str


def entries(plans: Collection[Plan], printed: Features, features: Features, looks: dict[str, Look]) -> list[Entry]:
    """Only what is drawn on these layers. What a layer's picture shows is left to the picture."""
    spaces = {name: space for plan in plans for name, space in plan.spaces.items()}
    painted = {name for plan in plans if not plan.backdrop for name in plan.spaces}
    marked = {name for plan in plans if not (plan.backdrop and plan.backdrop.alone) for name in plan.spaces}
    terrain = features.terrain
    present = {terrain[name] for name in spaces if name in painted or terrain[name] != printed.terrain[name]}
    present |= {mark for name, marks in features.marks.items() if name in spaces for mark in marks}
    sides = (side for side in features.sides if side[1] in spaces)
    present |= {side[0] for side in sides if side[1] in painted or side not in printed.sides}
    present |= {link.terrain for link in features.links if link.start in marked and not features.is_portal(link)}
    found = [Entry(sample(look), svg.spaced(name)) for name, look in looks.items() if name in present]
    if slope := next((look for name, look in looks.items() if name in present and look.is_sloping), None):
        found.append(Entry(_high_and_low(slope), "A hexside’s teeth are in the lower hex"))
    scenery = {name for plan in plans if plan.areas and not plan.backdrop for name in plan.areas.scenery_terrains}
    found += [Entry(sample(looks[name]), f"{svg.spaced(name)} (no entry)") for name in sorted(scenery - present)]
    if any(pair <= marked for plan in plans for pair in country.barriers(plan, features)):
        found.append(Entry(country.barrier("M-11 0H11"), "No way across"))
    if any(side[1] in spaces and side[1] not in painted and side not in features.sides for side in printed.sides):
        found.append(Entry(overprint.cross(), "Gone"))
    if any(spaces[name]["elevation"] for name in marked):
        found.append(Entry(svg.text("▲1", (0, 4), 11, text_anchor="middle", fill=svg.FAINT_INK), "Height"))
    if any(plan.spaces[name]["region"] for plan in plans if not plan.is_boxes for name in marked & plan.spaces.keys()):
        found.append(
            Entry(svg.stroke("M-14 0H14", svg.FAINT_INK, 1.4, stroke_dasharray=ground.BORDER_DASHES), "Region")
        )
    for portal in features.portals:
        if any(end in spaces for end in portal.ends):
            found.append(Entry(lines.badge(looks[portal.links[0].terrain], portal.letter), _journey(portal)))
    return found


def player(name: str, livery: Livery) -> Entry:
    plate = svg.tag("rect", x=-10, y=-10, width=20, height=20, rx=3, fill=livery.colour)
    emblem = svg.at((0, 0), svg.tag("path", d=livery.emblem, fill=svg.ink_on(livery.colour)), scale=1.5)
    return Entry(plate + emblem, svg.spaced(name))


def token(livery: Livery) -> str:
    """A player's round marker, 12 units across."""
    disc = svg.tag("circle", r=6, fill=livery.colour, stroke=svg.PAPER, stroke_width=0.9)
    return disc + svg.tag("path", d=livery.emblem, fill=svg.ink_on(livery.colour))


def sample(look: Look) -> str:
    if look.role == "terrain":
        tile = svg.tag("path", d=svg.through(corners("flat"), closed=True), fill=look.colour, stroke=svg.FAINT_INK)
        return svg.at((0, 0), tile, svg.at((0, -2), styles.texture(look, [(0, 0)]), scale=1.15), scale=0.5)
    if look.role == "hexside":
        turn, scale = (0, 0.5) if look.symbol == "=" else (90, 0.85)
        return svg.at((0, -1), lines.side(look), turn=turn, scale=scale)
    return lines.mark(look) if look.role == "mark" else lines.road(look, "M-13 0H13")


def _high_and_low(slope: Look) -> str:
    words = (svg.text(word, (0, down), 8, text_anchor="middle") for word, down in (("high", -8), ("low", 14)))
    return svg.at((0, -3), lines.side(slope), turn=90, scale=0.85) + "".join(words)


def _journey(portal: Portal) -> str:
    def listed(names: Collection[str]) -> str:
        return ", ".join(names) if len(names) <= 3 else f"{next(iter(names))} and {len(names) - 1} more"

    starts = dict.fromkeys(link.start for link in portal.links)
    ends = dict.fromkeys(link.end for link in portal.links)
    arrow = "↔" if all(link.both for link in portal.links) else "→"
    return f"{svg.spaced(portal.links[0].terrain)}: {listed(starts)} {arrow} {listed(ends)}"


def flowed(found: list[Entry], width: float) -> tuple[str, float]:
    """The entries in rows, and the height that they take."""
    drawn, x, y = [], 0.0, 0.0
    for entry in found:
        room = min(width - _SAMPLE, svg.text_width(entry.words, _SIZE) + 1)
        if x and x + _SAMPLE + room > width:
            x, y = 0, y + _ROW
        words = svg.text(entry.words, (_SAMPLE - 15, 4), _SIZE, room)
        drawn.append(svg.at((x + 15, y + _ROW / 2), entry.sample, words))
        x += _SAMPLE + room + 16
    height = y + _ROW if found else 0.0
    return svg.tag("g", *drawn, class_="legend"), height
