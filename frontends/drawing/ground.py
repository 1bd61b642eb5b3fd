"""Terrain, height, regions and labels. Hexes that look alike share one path, which keeps large maps light."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TypeVar

from scnc.frontends.drawing import styles, svg
from scnc.frontends.drawing.features import Features
from scnc.frontends.drawing.layout import BOX_HEIGHT, BOX_WIDTH, Plan, between
from scnc.frontends.drawing.styles import Look
from scnc.runtime.records import Json

K = TypeVar("K")
T = TypeVar("T")
BORDER_DASHES = "5 3.5"
_BELOW_A_COUNTER = 26
_LINE = 14  # The height of a line of words.
_HALO = {"stroke": svg.PAPER, "stroke_width": "1.6", "stroke_opacity": "0.7", "paint_order": "stroke"}


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def hexes(plan: Plan, features: Features, looks: dict[str, Look], spaces: Iterable[str]) -> str:
    drawn = []
    alike = grouped(spaces, lambda name: (features.terrain[name], plan.spaces[name]["elevation"], plan.block(name)))
    for (terrain, height, _), names in alike.items():
        look = looks[terrain]
        colour = svg.mixed(look.colour, "#6b4a22", min(0.4, 0.13 * abs(height)))
        edge = svg.mixed(colour, svg.INK, 0.24)
        drawn.append(svg.tag("path", d=plan.outline(names), fill=colour, stroke=edge, stroke_width=0.8))
        drawn.append(styles.texture(look, [plan.centres[name] for name in names]))
    return svg.tag("g", *drawn, class_="terrain")


def _near_a_border(plan: Plan) -> Iterator[str]:
    """Leaves out each hex whose eight nearest cells are all in its own region, which on a large map is most of them."""
    regions = {(space["column"], space["row"]): space["region"] for space in plan.spaces.values()}
    # The cells that match those above and below them.
    runs = {
        (x, y): one
        for (x, y), one in regions.items()
        if regions.get((x, y - 1), "") == one == regions.get((x, y + 1), "")
    }
    for name, (x, y) in zip(plan.spaces, regions, strict=True):
        if not runs.get((x - 1, y), "") == runs.get((x, y), "") == runs.get((x + 1, y), "") == regions[x, y]:
            yield name


def borders(plan: Plan, regions: dict[str, Json], looks: dict[str, Look]) -> str:
    """The map's rim, and the regions' borders, each lined with the colour of its terrain."""
    rim, dashes = [], []
    bands: dict[str, list[str]] = {}
    for name in _near_a_border(plan):
        region, centre = plan.spaces[name]["region"], plan.centres[name]
        for other, start, end in plan.sides(name):
            beyond = other and plan.spaces[other]["region"]
            if other is None:
                rim.append(svg.through((start, end)))
            elif beyond != region and name < other:
                dashes.append(svg.through((start, end)))
            if region and beyond != region and regions[region]["terrain"]:
                inner = (between(end, centre, 0.17), between(start, centre, 0.17))
                bands.setdefault(regions[region]["terrain"], []).append(svg.through((start, end, *inner), closed=True))
    return svg.tag(
        "g",
        *(
            svg.tag("path", d="".join(parts), fill=looks[terrain].colour, opacity=0.6)
            for terrain, parts in bands.items()
        ),
        svg.stroke("".join(dashes), svg.FAINT_INK, 1.2, stroke_dasharray=BORDER_DASHES),
        svg.stroke("".join(rim), svg.INK, 1.8),
        class_="regions",
    )


def borders_over_sides(plan: Plan, regions: dict[str, Json], features: Features, looks: dict[str, Look]) -> str:
    """Where a hedge or a river covers the border between two sections of the map, it is drawn again, in white."""
    dashes = []
    along = (side[1:] for side in features.sides if looks[side[0]].symbol not in styles.CROSSING_SYMBOLS)
    for atop, below in dict.fromkeys(ends for ends in along if plan.touch(*ends)):
        here, there = (regions.get(plan.spaces[name]["region"]) for name in (atop, below))
        if here and there and here is not there and not (here["terrain"] or there["terrain"]):
            dashes += [svg.through(ends) for other, *ends in plan.sides(atop) if other == below]
    return svg.stroke("".join(dashes), svg.WHITE, 1.4, stroke_dasharray=BORDER_DASHES, class_="regions")


def region_title(region: Json) -> str:
    return str(region["label"] or svg.spaced(region["name"]))


def box_title(space: Json) -> str:
    return str(svg.spaced(space["name"]) if space["label"] == space["name"] else space["label"])


def _clutter(plan: Plan, name: str, features: Features, looks: dict[str, Look], taken: Collection[str]) -> int:
    """How much further from its region's middle a name would go to avoid this hex."""
    detour = 0
    if looks[features.terrain[name]].symbol not in ".,":
        detour += 45
    if name in taken or name in features.marks:
        detour += 120
    if taken and any(other in taken for other, _, _ in plan.sides(name)):
        detour += 40
    return detour


def _in_line_with_titles(plan: Plan, titled: Collection[str]) -> set[str]:
    """A place's title stands at its foot, and so reaches into the middle of the hexes half a step below it."""
    return {
        other
        for name in titled
        if name in plan.centres
        for other, _, _ in plan.sides(name)
        if other in plan.centres and abs(plan.centres[other][1] - plan.centres[name][1] - _BELOW_A_COUNTER) < _LINE
    }


def region_spots(
    plan: Plan, features: Features, looks: dict[str, Look], taken: Collection[str], titled: Collection[str]
) -> dict[str, str]:
    """The hex for each region's name: near its middle, on bare ground and clear of the `taken` spaces if it can be."""
    overwritten = _in_line_with_titles(plan, titled)
    spots = {}
    for name, members in grouped(plan.spaces, lambda name: plan.spaces[name]["region"]).items():
        if name is None:
            continue
        points = [plan.centres[member] for member in members]
        middle = sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
        clutter = {member: _clutter(plan, member, features, looks, taken) for member in members}
        clutter |= {member: clutter[member] + 120 for member in overwritten.intersection(members)}
        spots[name] = min(members, key=lambda member: math.dist(plan.centres[member], middle) + clutter[member])
    return spots


def region_names(plan: Plan, regions: dict[str, Json], spots: dict[str, str], taken: Collection[str]) -> str:
    drawn = []
    for name, best in spots.items():
        members = regions[name]["spaces"]
        x, y = plan.centres[best]
        if len(members) == 1 or best in taken:
            y += _BELOW_A_COUNTER
        title, terrain = region_title(regions[name]), svg.spaced(regions[name]["terrain"] or "")
        size = 13 if len(members) > 3 else 10
        half = min(svg.text_width(title, size), 170) / 2
        x = max(half + 8, min(x, plan.width - half - 8))
        drawn.append(svg.text(title, (x, y + 4), size, 170))
        if terrain.casefold() not in title.casefold():
            drawn.append(svg.text(terrain, (x, y + 15), 9.5, 170))
    style = {"font_family": svg.SERIF, "font_style": "italic", "font_weight": "700", "text_anchor": "middle"}
    return svg.tag("g", svg.haloed(*drawn), class_="region-names", fill="#4a4133", **style)


def labels(plan: Plan, features: Features, looks: dict[str, Look]) -> str:
    """Each hex's label at its top, and its height at its foot."""
    drawn = []
    is_dark = {name: svg.is_dark(look.colour) for name, look in looks.items()}
    alike = grouped(plan.spaces, lambda name: (is_dark[features.terrain[name]], plan.block(name)))
    for (dark, block), names in alike.items():
        lines = []
        for name in names:
            (x, y), space = plan.centres[name], plan.spaces[name]
            lines.append(f'<text x="{x:.1f}" y="{y - 15:.1f}">{svg.escaped(space["label"])}</text>')
            if space["elevation"]:
                lines.append(f'<text x="{x:.1f}" y="{y + 22:.1f}">▲{space["elevation"]}</text>')
        ink = svg.INK if plan.backdrop else "#f3efe2" if dark else "#62594a"
        drawn.append(svg.tag("g", *lines, fill=ink, data_near=svg.pair(block)))
    halo = _HALO if plan.backdrop else {}
    return svg.tag("g", *drawn, class_="labels", font_size=7.5, text_anchor="middle", **halo)


def boxes(plan: Plan, regions: dict[str, Json], features: Features, looks: dict[str, Look]) -> str:
    drawn = []
    left, top, size, room = -BOX_WIDTH / 2, -BOX_HEIGHT / 2, plan.print_size, BOX_WIDTH - 42
    for name, space in plan.spaces.items():
        look = looks[features.terrain[name]]
        ink = svg.ink_on(look.colour)
        frame = {"x": left, "y": top, "width": BOX_WIDTH, "rx": 7}
        title = box_title(space)
        region = region_title(regions[space["region"]]) if space["region"] else ""
        drawn.append(
            svg.at(
                plan.centres[name],
                svg.tag("rect", **frame, height=BOX_HEIGHT, fill=svg.mixed(look.colour, svg.PAPER, 0.62)),
                svg.tag("rect", **frame, height=plan.box_heading, fill=look.colour),
                svg.at((-left - 15, top + 11 * size), styles.texture(look, [(0, 0)]), scale=0.62),
                svg.tag("rect", **frame, height=BOX_HEIGHT, fill="none", stroke=svg.INK, stroke_width=1.5),
                svg.text(title, (left + 9, top + 17 * size), 14 * size, room, font_weight=700, fill=ink),
                svg.text(region, (0, -top - 4), 9, BOX_WIDTH - 70, font_style="italic", text_anchor="middle"),
            )
        )
    return svg.tag("g", *drawn, class_="terrain", font_family=svg.SERIF)
