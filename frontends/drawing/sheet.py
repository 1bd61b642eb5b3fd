"""Puts the parts together."""

import functools
import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import cast

from scnc.frontends.drawing import (
    cards,
    counters,
    country,
    ground,
    legend,
    lines,
    overprint,
    places,
    styles,
    svg,
    tracks,
)
from scnc.frontends.drawing import heat as heat_map
from scnc.frontends.drawing.features import Features
from scnc.frontends.drawing.layout import Plan
from scnc.frontends.drawing.pictures import Pictures
from scnc.frontends.drawing.zones import Zones
from scnc.runtime.forms import Description
from scnc.runtime.records import Json

_MARGIN, _NARROWEST = 24.0, 460.0
_WIDEST_READABLE = 1300.0


class Drawing:
    """Draws one scenario, given `Program.describe()`. Whatever is drawn from a view shows only what that view holds."""

    def __init__(self, described: Description | Json, pictures: Mapping[str, bytes] | None = None) -> None:
        """`pictures` are the Program's. A page that holds drawings needs `self.pictures.store` too."""
        self.description = description = cast("Json", described)
        self.pictures = Pictures(description, pictures or {})
        self.plans = {
            layer["name"]: Plan(
                layer, description["links"], layer["picture"] and self.pictures.size(layer["picture"]["id"])
            )
            for layer in description["layers"]
        }
        self.regions = {region["name"]: region for region in description["regions"]}
        self.looks = styles.looks(description)
        self.counters = counters.Counters(description, self.pictures)
        self.places = places.Places(description, self.counters.liveries)
        self.zones = Zones(description, self.counters.liveries)

    @functools.cached_property
    def _printed(self) -> Features:
        return Features(self.description)

    @property
    def layers(self) -> list[str]:
        return list(self.plans)

    def colour(self, player: str | None) -> str:
        return self.counters.liveries.get(player or "", styles.NEUTRAL).colour

    def layer_title(self, layer: str) -> str:
        return self.plans[layer].title or svg.spaced(layer)

    def map(
        self,
        layers: str | Sequence[str] | None = None,
        view: Json | None = None,
        *,
        heat: Mapping[str, float] | None = None,
        heat_label: str = "",
        title: bool = True,
        labels: bool = True,
        key: bool = True,
        standalone: bool = False,
    ) -> str:
        """A whole `<svg>` of one layer, several or all. One that is `standalone` holds its pictures.

        `view` adds counters, holders and the map's changes, and all that lies beside the map.
        `heat` gives a number for any spaces, by their names.
        """
        names = [layers] if isinstance(layers, str) else layers or self.layers
        plans = [self.plans[name] for name in names]
        features = Features(self.description, view["changes"] if view else ())
        pieces = view["pieces"] if view else []
        heat = None if heat is None else heat_map.positive(heat)
        page = _Page(max([_NARROWEST, *(plan.width for plan in plans)]))
        if title:
            page.heading(self.description["title"], 24)
        top = 25 * page.zoom if title or len(plans) > 1 else 0  # Room for each layer's heading.
        for row in _side_by_side(plans, page.width):
            left = (page.width - _span(row)) / 2
            blocks = []
            for plan in row:
                blocks.append(svg.at((left, top), self.layer(plan, features, view, labels, heat)))
                if top:
                    start, room = (left, plan.width) if len(row) > 1 else (0, page.width)
                    blocks.append(_heading(self.layer_title(plan.name), 15 * page.zoom, room, start))
                left += plan.width + _MARGIN
            page.add("".join(blocks), top + max(plan.height for plan in row))
        if key:
            found = self.key(plans, features)
            if pieces:
                found += [legend.player(*seat) for seat in self.counters.liveries.items()]
            page.note(*legend.flowed(found, page.measure))
            if heat:
                page.note(*legend.flowed(_heat_key(heat, heat_label), page.measure))
        if view:
            self._beside_the_map(page, view)
        if standalone:
            page.blocks.insert(0, self.pictures.definitions("".join(page.blocks)))
        return page.finished(self._title(plans))

    def diagram(self, plan: Plan, view: Json | None) -> tuple[str, svg.Point]:
        """A whole `<svg>` of one layer with nothing beside it, and its size."""
        page = _Page(max(_NARROWEST, plan.width))
        drawn = self.layer(plan, Features(self.description, view["changes"] if view else ()), view)
        page.add(svg.at(((page.width - plan.width) / 2, 0), drawn), plan.height)
        return page.finished(self._title([plan])), page.size

    def _title(self, plans: Sequence[Plan]) -> str:
        return ": ".join([self.description["title"], *(self.layer_title(plan.name) for plan in plans[:1])])

    def layer(
        self,
        plan: Plan,
        features: Features,
        view: Json | None,
        labels: bool = True,
        heat: Mapping[str, float] | None = None,
    ) -> str:
        """One layer with all that stands on it, in the plan's own coordinates."""
        pieces = view["pieces"] if view else []
        drawn = self.land(plan, features, labels, {piece["space"] for piece in pieces} - {None})
        drawn += self.places.drawn(plan, view["holders"] if view else {})
        if heat is not None:
            drawn += heat_map.overlay(plan, heat)
        stacks = (svg.at(s.centre, s.markup, scale=s.scale) for s in self.counters.stacks(plan, pieces))
        return drawn + svg.tag("g", *stacks, class_="counters") + self.over_counters(plan, features, pieces)

    def _beside_the_map(self, page: "_Page", view: Json) -> None:
        for track in self.drawn_tracks(view):
            scale = min(1, page.measure / track.width)
            page.note(svg.at((0, 0), track.markup, scale=scale), tracks.HEIGHT * scale)
        for tray in self.counters.trays(view):
            page.heading(tray.title, 15)
            for meaning in tray.key:
                page.note(svg.text(meaning, (4, 6), 11, page.measure), 6)
            page.note(*_rows([(markup, caption) for _, markup, caption in tray.piles], page.measure))
        for pile in cards.piles(self.description, view, self.pictures):
            page.heading(pile.title, 15)
            page.note(*_card_rows(cards.laid_out(pile), page.measure))

    def drawn_tracks(self, view: Json) -> list[tracks.Drawn]:
        return tracks.drawn(self.description, view, self.counters.liveries)

    def board(self, plan: Plan, features: Features) -> str:
        """One layer as it is printed, in the plan's own coordinates."""
        marks = lines.marks_again(plan, features, self.looks, plan.spaces)  # Real counters will stand on it.
        return self.land(plan, features) + self.places.drawn(plan, {}) + marks

    def land(self, plan: Plan, features: Features, labels: bool = True, taken: Collection[str] = ()) -> str:
        """One layer without places or counters. Names keep clear of the `taken` spaces."""
        parts = plan, features, self.looks
        drawn = self._ground(plan, features)
        if not (plan.backdrop and plan.backdrop.alone):
            drawn += self._lines_and_names(plan, features, labels, {*taken, *self.places.by_space})
        return drawn + lines.marks(*parts) + lines.portals(*parts)

    def _ground(self, plan: Plan, features: Features) -> str:
        parts = plan, features, self.looks
        if plan.backdrop:
            picture = self.pictures.placed(plan.backdrop.picture, plan.backdrop.matrix)
            grid = "" if plan.backdrop.alone else overprint.grid(plan)
            return picture + grid + overprint.changes(plan, self._printed, features, self.looks)
        if plan.areas:
            return country.ground(plan, plan.areas, features, self.looks)
        if plan.is_boxes:
            return self.zones.drawn(plan) + lines.links(*parts) + ground.boxes(plan, self.regions, features, self.looks)
        return ground.hexes(*parts, plan.spaces)

    def _lines_and_names(self, plan: Plan, features: Features, labels: bool, taken: Collection[str]) -> str:
        if plan.is_boxes and not plan.areas:
            return self.zones.words(plan, taken)
        parts, zones = (plan, features, self.looks), self.zones.drawn(plan)
        if plan.areas:
            ways = country.ways(plan, plan.areas, features, self.looks)
            return zones + ways + country.names(plan, self.regions) + self.zones.words(plan, taken)
        titled = [name for name, place in self.places.by_space.items() if place.title]
        named = ground.region_spots(plan, features, self.looks, taken, titled)
        return "".join(
            (
                ground.borders(plan, self.regions, self.looks),
                zones,
                "" if plan.backdrop else lines.sides(plan, features.sides, self.looks),
                "" if plan.backdrop else ground.borders_over_sides(plan, self.regions, features, self.looks),
                lines.links(*parts),
                ground.labels(*parts) if labels else "",
                ground.region_names(plan, self.regions, named, taken),
                self.zones.words(plan, {*taken, *features.marks, *named.values()}, self.places.by_space),
            )
        )

    def piece_face(self, piece: Json) -> str:
        """Its counter alone, with its facing drawn for the layer that it stands on."""
        shapes = (plan.shape for plan in self.plans.values() if piece["space"] in plan.centres)
        return self.counters.face(piece, next(shapes, "flat"))

    def over_counters(self, plan: Plan, features: Features, pieces: Collection[Json]) -> str:
        """The marks and the values that these pieces would hide."""
        standing = Counter(piece["space"] for piece in pieces if not piece["holder"])
        values = self.places.over_counters(plan, {space for space, count in standing.items() if count > 1})
        return values + lines.marks_again(plan, features, self.looks, standing)

    def key(self, plans: Collection[Plan], features: Features) -> list[legend.Entry]:
        marked = [plan for plan in plans if not (plan.backdrop and plan.backdrop.alone)]
        hexes = {name for plan in marked if not plan.is_boxes for name in plan.spaces}
        zones = self.zones.key({name for plan in marked for name in plan.spaces})
        return legend.entries(plans, self._printed, features, self.looks) + zones + self.places.key(hexes)

    def counter(self, kind: str, owner: str | None = None, name: str | None = None) -> str:
        """A whole `<svg>` of one fresh counter, 42 units square. `name` is a piece's, such as Archer2."""
        piece = self.counters.fresh(kind, owner) | {"name": name or kind}
        side = counters.SIZE + 4
        return svg.document(svg.at((side / 2 - 0.5, side / 2 - 0.5), self.counters.face(piece)), side, side, kind)


class _Page:
    """Blocks set one below another. The words around a very wide map grow with it."""

    def __init__(self, width: float) -> None:
        self.width, self.height = width, _MARGIN
        self.zoom = max(1.0, width / _WIDEST_READABLE)
        self.measure = width / self.zoom
        self.blocks: list[str] = []

    def add(self, markup: str, height: float) -> None:
        self.blocks.append(svg.at((_MARGIN, self.height), markup))
        self.height += height + 10

    def note(self, markup: str, height: float) -> None:
        """Add what was laid out to the `measure`."""
        self.add(svg.at((0, 0), markup, scale=self.zoom), height * self.zoom)

    def heading(self, words: str, size: float) -> None:
        self.note(_heading(words, size, self.measure), size)

    @property
    def size(self) -> svg.Point:
        return self.width + 2 * _MARGIN, self.height + _MARGIN - 10

    def finished(self, title: str) -> str:
        width, height = self.size
        paper = svg.tag("rect", width=width, height=height, fill=svg.WHITE)
        return svg.document(paper + "".join(self.blocks), width, height, title)


def _heading(words: str, size: float, room: float, left: float = 0) -> str:
    return svg.text(words, (left + 4, size * 0.9), size, room, font_family=svg.SERIF, font_weight=700)


def _span(row: list[Plan]) -> float:
    return sum(plan.width + _MARGIN for plan in row) - _MARGIN


def _side_by_side(plans: list[Plan], width: float) -> list[list[Plan]]:
    rows: list[list[Plan]] = []
    for plan in plans:
        if rows and _span([*rows[-1], plan]) <= width:
            rows[-1].append(plan)
        else:
            rows.append([plan])
    return rows


def _rows(piles: list[tuple[str, str]], width: float) -> tuple[str, float]:
    """Counters with their captions, in rows."""
    step = counters.PITCH + 6
    across = int(width // step)
    depth = step + 12 if any(caption for _, caption in piles) else step
    drawn = (
        svg.at(
            ((index % across + 0.5) * step, index // across * depth + step / 2),
            face,
            svg.text(caption, (0, 38), 9, step - 2, text_anchor="middle"),
        )
        for index, (face, caption) in enumerate(piles)
    )
    return "".join(drawn), math.ceil(len(piles) / across) * depth


def _card_rows(pictures: list[tuple[str, str]], width: float) -> tuple[str, float]:
    step, depth = cards.WIDTH + 8, cards.HEIGHT + 22
    across = int(width // step)
    drawn = (
        svg.at(
            (4 + index % across * step, index // across * depth),
            picture,
            svg.text(caption, (cards.WIDTH / 2, cards.HEIGHT + 13), 10, cards.WIDTH, text_anchor="middle"),
        )
        for index, (picture, caption) in enumerate(pictures)
    )
    return "".join(drawn), math.ceil(len(pictures) / across) * depth


def _heat_key(heat: Mapping[str, float], label: str) -> list[legend.Entry]:
    most = max(heat.values())
    samples = [most / 10, most / 2, most]
    if all(isinstance(value, int) for value in heat.values()):
        samples = sorted({max(1, round(sample)) for sample in samples})
    entries = []
    for value in samples:
        words = heat_map.figure(value)
        if value == most:
            words = f"{words} {label}".strip()
        entries.append(legend.Entry(heat_map.disc(value / most, 14), words))
    return entries
