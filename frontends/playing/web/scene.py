"""Lays a scenario's layers out on one table, and puts the shared drawing in a form that a page can patch."""

import hashlib
import json
import math

import attrs

from scnc.frontends.drawing import cards, svg, tracks
from scnc.frontends.drawing.features import Features
from scnc.frontends.drawing.layout import Plan
from scnc.frontends.drawing.lines import is_level
from scnc.frontends.drawing.sheet import Drawing
from scnc.runtime import Game
from scnc.runtime.records import Json

_GAP, _HEADING = 50.0, 40.0
_SCREEN_SHAPE = 1.35


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]


class Scene:
    def __init__(self, game: Game) -> None:
        view: Json = dict(game.view(None))
        self.description: Json = dict(game.program.describe(view["options"]))
        self._taken = {piece["space"] for piece in view["pieces"]} - {None}
        self.drawing = Drawing(self.description, game.program.pictures)
        self.origins = _arranged(list(self.drawing.plans.values()))
        self._edition = digest(self.description, self.drawing.pictures.ids)
        self._last_map: Json = {}
        self._changes: list[Json] = []
        self._changed = Features(self.description)

    def _features(self, view: Json) -> Features:
        if view["changes"] != self._changes:
            self._changes, self._changed = view["changes"], Features(self.description, view["changes"])
        return self._changed

    def map_id(self, view: Json) -> str:
        return digest(self._edition, view["changes"])

    def map(self, view: Json) -> Json:
        """All that stays the same until the board itself changes. It holds nothing secret."""
        if self._last_map.get("id") != self.map_id(view):
            drawing, features = self.drawing, self._features(view)
            facts = {
                name: entry for name, entry in self.description.items() if name not in ("layers", "sides", "links")
            }
            self._last_map = facts | {
                "id": self.map_id(view),
                "pictures": drawing.pictures.ids,
                "card_picture": cards.PICTURE_SIZE if self._has_pictured_cards() else None,
                "layers": [self._layer(plan, features) for plan in drawing.plans.values()],
                "sides": list(features.sides),
                "level": [terrain["name"] for terrain in self.description["terrains"] if is_level(terrain)],
                "links": [(link.terrain, link.start, link.end, link.both) for link in features.links],
                "key": [(entry.sample, entry.words) for entry in drawing.key(drawing.plans.values(), features)],
                "players": [
                    {"name": name, "colour": livery.colour, "ink": svg.ink_on(livery.colour), "emblem": livery.emblem}
                    for name, livery in drawing.counters.liveries.items()
                ],
            }
        return self._last_map

    def _has_pictured_cards(self) -> bool:
        return any(kind["picture"] and self.is_card(kind) for kind in self.description["kinds"])

    def _layer(self, plan: Plan, features: Features) -> Json:
        left, top = self.origins[plan.name]
        return {
            "name": plan.name,
            "title": self.drawing.layer_title(plan.name),
            "short_title": svg.spaced(plan.name),
            "boxes": plan.is_boxes,
            "reach": plan.reach,
            "bounds": {"x": left, "y": top, "width": plan.width, "height": plan.height},
            "edge": plan.edge,
            "markup": self.drawing.land(plan, features, taken=self._taken),
            "spaces": [
                {
                    "name": name,
                    "label": space["label"],
                    "x": round(left + plan.centres[name][0], 1),
                    "y": round(top + plan.centres[name][1], 1),
                    **({"edge": plan.areas.edge(name)} if plan.areas else {}),
                    "terrain": features.terrain[name],
                    "marks": features.marks.get(name, ()),
                    "elevation": space["elevation"],
                    "region": space["region"],
                }
                for name, space in plan.spaces.items()
            ],
        }

    def stacks(self, view: Json) -> list[Json]:
        return [
            {
                "pieces": stack.pieces,
                "x": round(self.origins[name][0] + stack.centre[0], 1),
                "y": round(self.origins[name][1] + stack.centre[1], 1),
                "scale": round(stack.scale, 3),
                "markup": stack.markup,
            }
            for name, plan in self.drawing.plans.items()
            for stack in self.drawing.counters.stacks(plan, view["pieces"])
        ]

    def places(self, view: Json) -> str:
        """They change hands, and must be read over the marks of a move, so they lie over the map as counters do."""
        plans, places = self.drawing.plans.items(), self.drawing.places
        layers = ((self.origins[name], places.drawn(plan, view["holders"])) for name, plan in plans)
        return "".join(svg.at(origin, markup) for origin, markup in layers if markup)

    def over_counters(self, view: Json) -> str:
        features = self._features(view)
        layers = (
            (plan, self.drawing.over_counters(plan, features, view["pieces"])) for plan in self.drawing.plans.values()
        )
        return "".join(svg.at(self.origins[plan.name], markup) for plan, markup in layers if markup)

    def trays(self, view: Json) -> list[Json]:
        return [
            {
                "title": tray.title,
                "key": tray.key,
                "piles": [{"pieces": names, "markup": markup, "caption": words} for names, markup, words in tray.piles],
            }
            for tray in self.drawing.counters.trays(view)
        ]

    def piles(self, view: Json) -> list[Json]:
        return [attrs.asdict(pile) for pile in cards.piles(self.description, view, self.drawing.pictures)]

    def tracks(self, view: Json) -> list[Json]:
        return [attrs.asdict(track) | {"height": tracks.HEIGHT} for track in self.drawing.drawn_tracks(view)]

    def is_card(self, entry: Json) -> bool:
        """For a piece of a view, or a kind of the description."""
        return entry["family"] in self.drawing.counters.decks

    def piece_face(self, piece: Json) -> str:
        return self.drawing.piece_face(piece)

    def kind_face(self, kind: str, owner: str | None) -> str:
        return self.drawing.counters.face(self.drawing.counters.fresh(kind, owner))


def _arranged(plans: list[Plan]) -> dict[str, svg.Point]:
    """Layers in rows, in their own order, at the row width that best fills a screen."""

    def in_rows(width: float) -> tuple[float, dict[str, svg.Point]]:
        origins, x, y, right, bottom = {}, 0.0, _HEADING, 0.0, 0.0
        for plan in plans:
            if x and x + plan.width > width + 1:
                x, y = 0, bottom + _GAP + _HEADING
            origins[plan.name] = x, y
            right, bottom = max(right, x + plan.width), max(bottom, y + plan.height)
            x += plan.width + _GAP
        return max(right, bottom * _SCREEN_SHAPE), origins

    widest, area = max((plan.width for plan in plans), default=0), sum(plan.width * plan.height for plan in plans)
    widths = [max(widest, math.sqrt(area) * tenths / 10) for tenths in range(8, 25)]
    return min(map(in_rows, widths), key=lambda tried: tried[0])[1]
