"""Terrain, height, regions and labels. Hexes that look alike share one path, which keeps large maps light."""

import math
from collections.abc import Callable, Collection, Iterable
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


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def hexes(plan: Plan, features: Features, looks: dict[str, Look]) -> str:
    drawn = []
    alike = grouped(
        plan.spaces, lambda name: (features.terrain[name], plan.spaces[name]["elevation"], plan.block(name))
    )
    for (terrain, height, _), names in alike.items():
        look = looks[terrain]
        colour = svg.mixed(look.colour, "#6b4a22", min(0.4, 0.13 * abs(height)))
        edge = svg.mixed(colour, svg.INK, 0.24)
        drawn.append(svg.tag("path", d=plan.outline(names), fill=colour, stroke=edge, stroke_width=0.8))
        drawn.append(styles.texture(look, [plan.centres[name] for name in names]))
    return svg.tag("g", *drawn, class_="terrain")


def borders(plan: Plan, regions: dict[str, Json], looks: dict[str, Look]) -> str:
    """The map's rim, and the regions' borders, each lined with the colour of its terrain."""
    rim, dashes = [], []
    bands: dict[str, list[str]] = {}
    for name, space in plan.spaces.items():
        region, centre = space["region"], plan.centres[name]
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


def region_title(region: Json) -> str:
    return str(region["label"] or svg.spaced(region["name"]))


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


def region_names(
    plan: Plan, regions: dict[str, Json], features: Features, looks: dict[str, Look], taken: Collection[str]
) -> str:
    """Each name stands near the middle of its region, on bare ground and clear of the `taken` spaces if it can."""
    drawn = []
    for name, members in grouped(plan.spaces, lambda name: plan.spaces[name]["region"]).items():
        if name is None:
            continue
        points = [plan.centres[member] for member in members]
        middle = sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
        clutter = {member: _clutter(plan, member, features, looks, taken) for member in members}
        best = min(members, key=lambda member: math.dist(plan.centres[member], middle) + clutter[member])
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
    halo = svg.tag("g", *drawn, fill="none", stroke=svg.PAPER, stroke_width=3, opacity=0.8, stroke_linejoin="round")
    return svg.tag("g", halo, *drawn, class_="region-names", fill="#4a4133", **style)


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
        drawn.append(svg.tag("g", *lines, fill="#f3efe2" if dark else "#62594a", data_near=svg.pair(block)))
    return svg.tag("g", *drawn, class_="labels", font_size=7.5, text_anchor="middle")


def boxes(plan: Plan, regions: dict[str, Json], features: Features, looks: dict[str, Look]) -> str:
    drawn = []
    left, top, size, room = -BOX_WIDTH / 2, -BOX_HEIGHT / 2, plan.print_size, BOX_WIDTH - 42
    for name, space in plan.spaces.items():
        look = looks[features.terrain[name]]
        ink = svg.ink_on(look.colour)
        frame = {"x": left, "y": top, "width": BOX_WIDTH, "rx": 7}
        title = svg.spaced(name) if space["label"] == name else space["label"]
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
