"""Places: their titles and values, which are printed on the map, and the flags of those who hold them."""

from collections.abc import Collection, Mapping

import attrs

from scnc.frontends.drawing import legend, svg
from scnc.frontends.drawing.ground import region_title
from scnc.frontends.drawing.layout import Plan
from scnc.frontends.drawing.styles import Livery
from scnc.runtime.records import Json, spoken

_GOLD = "#f6dc8a"
_WIDEST_IN_A_SMALL_AREA = 100
_FOOT, _HEAD = 29.0, -22.0  # Where a title clears a counter.


@attrs.define
class _Place:
    title: str = ""
    values: Json = attrs.Factory(dict)


class Places:
    def __init__(self, description: Json, liveries: Mapping[str, Livery]) -> None:
        self._liveries = liveries
        self._tables: list[Json] = description["places"]
        self._regions = {region["name"]: region for region in description["regions"]}
        self.by_space: dict[str, _Place] = {}
        for table in self._tables:
            for row in table["spaces"]:
                place = self.by_space.setdefault(row["space"], _Place())
                place.title = place.title or row["title"] or ""
                place.values |= row["values"]

    def drawn(self, plan: Plan, holders: Mapping[str, str | None]) -> str:
        """Titles lie over the holders' rims, so that they can be read."""
        words = self._on_box if plan.is_boxes else self._on_hex
        here = [name for name in self.by_space if name in plan.centres]
        held = [(name, player) for name in here if (player := holders.get(name)) and player in self._liveries]
        flags = (_flag(plan, name, player, self._liveries[player]) for name, player in held)
        is_on_the_picture = plan.backdrop and plan.backdrop.alone
        titles = (svg.at(plan.centres[name], words(plan, name)) for name in here if not is_on_the_picture)
        return svg.tag("g", *flags, *titles, class_="places", text_anchor="middle", fill=svg.INK) if here else ""

    def _on_hex(self, plan: Plan, name: str) -> str:
        place, region = self.by_space[name], self._regions.get(plan.spaces[name]["region"])
        title, down = place.title, _FOOT
        if region and len(region["spaces"]) == 1:  # Its own name is at the foot already.
            title, down = "" if title == region_title(region) else title, _HEAD
        words = svg.text(title, (0, down), 9.5, 84, font_family=svg.SERIF, font_weight=700)
        halo = svg.tag("g", words, stroke=svg.PAPER, stroke_width=3, stroke_linejoin="round") if words else ""
        return halo + words + _figures(place)

    def over_counters(self, plan: Plan, crowded: Collection[str]) -> str:
        """The values of the hexes that hold so many counters as to hide them."""
        if plan.is_boxes or (plan.backdrop and plan.backdrop.alone):
            return ""
        places = ((name, place) for name, place in self.by_space.items() if name in crowded and name in plan.centres)
        return "".join(svg.at(plan.centres[name], _figures(place)) for name, place in places)

    def _on_box(self, plan: Plan, name: str) -> str:
        place = self.by_space[name]
        title = "" if place.title == plan.spaces[name]["label"] else place.title
        values = [worded(column, value) for column, value in place.values.items() if value]
        parts = list(filter(None, [title, *values]))
        room, height = plan.room(name)
        size, foot = (9.5, height / 2 - 13) if plan.areas else (11 * plan.print_size, height / 2 - 1)
        rows = [" · ".join(parts)]
        if plan.areas and len(parts) > 1 and svg.text_width(rows[0], size) + 10 > room:
            rows = [" · ".join(half) for half in (parts[: len(parts) // 2], parts[len(parts) // 2 :])]
        width = min(max(room, _WIDEST_IN_A_SMALL_AREA), max(svg.text_width(row, size) for row in rows) + 10)
        depth = size * len(rows) + 6
        plate = svg.tag("rect", x=-width / 2, width=width, height=depth, rx=4, fill=_GOLD, stroke=svg.INK)
        style = {"font_family": svg.SERIF, "font_weight": "700"}
        lines = (svg.text(row, (0, size * place + 1), size, width - 9, **style) for place, row in enumerate(rows, 1))
        return svg.at((0, foot - 5 * (len(rows) - 1)), plate, *lines) if parts else ""

    def key(self, spaces: Collection[str]) -> list[legend.Entry]:
        """What the figures mean, for each table that has places among these hexes."""
        found = []
        for table in self._tables:
            rows = [row for row in table["spaces"] if row["space"] in spaces and any(row["values"].values())]
            if rows:
                sample = "/".join(_brief(*entry) for entry in rows[0]["values"].items())
                columns = " / ".join(map(svg.spaced, rows[0]["values"]))
                found.append(legend.Entry(_badge(sample), f"{table['label'] or svg.spaced(table['name'])}: {columns}"))
        return found


def worded(name: str, value: object) -> str:
    """A value of a place or a card, such as "points 5". A flag that is set is just its name."""
    return svg.spaced(name) if value is True else f"{svg.spaced(name)} {spoken(value)}"


def _flag(plan: Plan, name: str, player: str, livery: Livery) -> str:
    """A rim in the holder's colour, and their emblem beside where a counter stands."""
    (x, y), (width, height) = plan.centres[name], plan.room(name)
    if plan.areas:  # Soft, so that the borders can still be told apart.
        rim = svg.stroke(plan.areas.rim([name], 8), livery.colour, 8, opacity=0.33)
        token = svg.at((x + width / 2 - 6, y + 32 - height / 2), legend.token(livery), scale=1.6)
    else:
        inset, (across, down), scale = (1.02, (width / 2, -height / 2), 2) if plan.is_boxes else (0.87, (25, 0), 1)
        outline = svg.through(((x + a * inset, y + b * inset) for a, b in plan.corners), closed=True)
        rim = svg.stroke(outline, livery.colour, 2.2 * scale, opacity=0.75)
        token = svg.at((x + across, y + down), legend.token(livery), scale=scale)
    return svg.tag("g", rim, token, svg.tag("title", svg.escaped(f"Held by {svg.spaced(player)}")), class_="holder")


def _brief(name: str, value: object) -> str:
    if isinstance(value, bool):
        return name[:1].upper() if value else "–"
    return spoken(value)


def _figures(place: _Place) -> str:
    figures = "/".join(_brief(*entry) for entry in place.values.items())
    return svg.at((-25, 0), _badge(figures)) if any(place.values.values()) else ""


def _badge(figures: str) -> str:
    width = min(26, max(12, svg.text_width(figures, 8.5) + 4))
    plate = svg.tag("rect", x=-width / 2, y=-6, width=width, height=12, rx=6, fill=_GOLD, stroke=svg.INK)
    return plate + svg.text(figures, (0, 3), 8.5, width - 3, font_weight=700, text_anchor="middle")
