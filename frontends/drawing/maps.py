"""The drawing, for a front end of someone else's: as numbers to draw from, or as finished SVG."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from scnc.frontends.drawing import counters, ground, lines, styles, svg
from scnc.frontends.drawing.features import Features, Link
from scnc.frontends.drawing.forms import (
    Board,
    BoardLink,
    BoardPicture,
    BoardScenery,
    BoardSide,
    BoardSpace,
    Hit,
    Looks,
    Point,
    Rings,
    Stack,
)
from scnc.frontends.drawing.hits import Outlines
from scnc.frontends.drawing.layout import RADIUS, Plan, between
from scnc.frontends.drawing.sheet import Drawing
from scnc.runtime import Program
from scnc.runtime.errors import WrongArgument
from scnc.runtime.forms import Piece, View
from scnc.runtime.records import Json

_FURTHEST_COUNTER = 160  # From the centre of its space, along either axis.
_COUNTER_WITH_BADGES = 64


class Maps:
    """A Program's boards. With a view they are as that seat sees them now, and without one as they are printed."""

    def __init__(self, program: Program, options: Mapping[str, object] | None = None) -> None:
        """`options` are a view's. They matter only where a label gives their figures."""
        self._drawing = Drawing(program.describe(options), program.pictures)
        self._outlines: dict[str, Outlines] = {}
        places = (row for table in self._drawing.description["places"] for row in table["spaces"])
        self._titles: dict[str, str] = {row["space"]: row["title"] for row in places if row["title"]}

    @property
    def layers(self) -> tuple[str, ...]:
        return tuple(self._drawing.plans)

    def looks(self) -> Looks:
        drawing = self._drawing
        return {
            "terrains": {
                name: {
                    "role": look.role,
                    "title": svg.spaced(name),
                    "colour": look.colour,
                    "ink": svg.ink_on(look.colour),
                    "symbol": look.symbol,
                }
                for name, look in drawing.looks.items()
            },
            "players": {
                name: {"colour": livery.colour, "ink": svg.ink_on(livery.colour), "emblem": livery.emblem}
                for name, livery in (drawing.counters.liveries | {"nobody": styles.NEUTRAL}).items()
            },
            "kinds": {
                name: {
                    "title": counters.kind_title(kind),
                    "symbol": counters.kind_symbol(kind),
                    "picture": kind["picture"],
                }
                for name, kind in drawing.counters.kinds.items()
            },
        }

    def board(self, layer: str, view: View | None = None) -> Board:
        plan, features = self._plan(layer), self._features(view)
        neighbours = _neighbours(plan, features, Features(self._drawing.description).links)
        return {
            "name": plan.name,
            "title": self._drawing.layer_title(layer),
            "shape": "areas" if plan.areas else self._drawing.description["layers"][self.layers.index(layer)]["shape"],
            "width": round(plan.width, 2),
            "height": round(plan.height, 2),
            "spaces": [self._space(plan, features, name, neighbours[name]) for name in plan.spaces],
            "sides": [
                _side(plan, self._drawing.looks[terrain], atop, below)
                for terrain, atop, below in features.sides
                if plan.touch(atop, below) or (plan.is_boxes and {atop, below} <= plan.spaces.keys())
            ],
            "links": _links(plan, features),
            "scenery": _scenery(plan),
            "picture": _picture(plan),
            "stacks": self._stacks(plan, view["pieces"] if view else ()),
        }

    def hit(self, layer: str, x: float, y: float, view: View | None = None) -> Hit:
        """A counter that overhangs its space counts as on it."""
        plan = self._plan(layer)
        if layer not in self._outlines:
            self._outlines[layer] = Outlines(
                {name: _outline(plan, name) for name in plan.spaces}, plan.width, plan.height
            )

        def is_within(centre: Sequence[float], reach: float) -> bool:
            return centre[0] - reach <= x <= centre[0] + reach and centre[1] - reach <= y <= centre[1] + reach

        here = ((piece, plan.centres.get(piece["space"] or "")) for piece in (view["pieces"] if view else ()))
        near = [piece for piece, centre in here if centre and is_within(centre, _FURTHEST_COUNTER)]
        for stack in reversed(self._stacks(plan, near)):
            if is_within(stack["centre"], stack["size"] / 2):
                return {"space": stack["space"], "pieces": stack["pieces"]}
        return {"space": self._outlines[layer].at(x, y), "pieces": []}

    def svg(self, layer: str | None = None, view: View | None = None) -> str:
        """One layer, in the units of its `board`. With none, a sheet of all, with a key and what is off the map."""
        drawing, seen = self._drawing, cast("Json | None", view)
        if layer is None:
            return drawing.map(None, seen, standalone=True)
        plan = self._plan(layer)
        body = drawing.layer(plan, self._features(view), seen)
        return svg.document(
            drawing.pictures.definitions(body) + body, plan.width, plan.height, drawing.layer_title(layer)
        )

    def counter(self, piece: Piece) -> str:
        """The SVG of a view's piece, 64 units square. Its counter is the middle 38, and badges stand out from that."""
        face = self._drawing.piece_face(cast("Json", piece))
        side = _COUNTER_WITH_BADGES
        body = self._drawing.pictures.definitions(face) + svg.at((side / 2, side / 2), face)
        return svg.document(body, side, side, piece.get("title", piece["name"]))

    def _plan(self, layer: str) -> Plan:
        if layer not in self._drawing.plans:
            raise WrongArgument(f"There is no layer '{layer}'. The layers are: {', '.join(self.layers) or 'none'}")
        return self._drawing.plans[layer]

    def _features(self, view: View | None) -> Features:
        return Features(self._drawing.description, cast("list[Json]", view["changes"]) if view else ())

    def _space(self, plan: Plan, features: Features, name: str, neighbours: list[str]) -> BoardSpace:
        space = plan.spaces[name]
        return {
            "name": name,
            "title": self._titles.get(name) or (ground.box_title(space) if plan.is_boxes else space["label"]),
            "centre": _point(plan.centres[name]),
            "outline": _outline(plan, name),
            "neighbours": neighbours,
            "terrain": features.terrain[name],
            "marks": list(features.marks.get(name, ())),
            "elevation": space["elevation"],
            "region": space["region"],
        }

    def _stacks(self, plan: Plan, pieces: Sequence[Piece]) -> list[Stack]:
        spaces = {piece["name"]: str(piece["space"]) for piece in pieces}
        return [
            {
                "pieces": list(stack.pieces),
                "space": spaces[stack.pieces[0]],
                "centre": _point(stack.centre),
                "size": round(counters.SIZE * stack.scale, 2),
            }
            for stack in self._drawing.counters.stacks(plan, cast("Sequence[Json]", pieces))
        ]


def _point(point: Sequence[float]) -> Point:
    return [round(point[0], 2), round(point[1], 2)]


def _points(points: Iterable[Sequence[float]]) -> list[Point]:
    return list(map(_point, points))


def _outline(plan: Plan, name: str) -> Rings:
    if plan.areas:
        return list(map(_points, plan.areas.rings(name)))
    x, y = plan.centres[name]
    return [_points((x + across, y + down) for across, down in plan.corners)]


def _neighbours(plan: Plan, features: Features, printed: Iterable[Link]) -> dict[str, list[str]]:
    """A printed link may take the place of some hexsides, which stay closed even if play clears the link."""
    closed = {frozenset(side) for link in printed for side in link.through}
    found: dict[str, list[str]] = {name: [] for name in plan.spaces}
    if not plan.is_boxes:
        for name in plan.spaces:
            around = [other for other, _, _ in plan.sides(name)]
            from_the_north = around[4:] + around[:4]
            found[name] = [other for other in from_the_north if other and frozenset((name, other)) not in closed]
    for link in features.links:
        for start, end in ((link.start, link.end), (link.end, link.start))[: 2 if link.both else 1]:
            if start in found and end not in found[start]:
                found[start].append(end)
    return found


def _side(plan: Plan, look: styles.Look, atop: str, below: str) -> BoardSide:
    crosses = look.symbol in styles.CROSSING_SYMBOLS
    line = (plan.centres[atop], plan.centres[below]) if crosses else _barrier(plan, atop, below)
    return {"terrain": look.name, "atop": atop, "below": below, "crosses": crosses, "line": _points(line)}


def _barrier(plan: Plan, atop: str, below: str) -> Sequence[svg.Point]:
    """Boxes have no hexside, so they get a stroke across the way between them."""
    if not plan.is_boxes:
        return next(ends for other, *ends in plan.sides(atop) if other == below)
    start, end = plan.areas.crossing(atop, below) if plan.areas else (plan.centres[atop], plan.centres[below])
    (x, y), angle = between(start, end), math.atan2(end[1] - start[1], end[0] - start[0])
    across, down = -math.sin(angle) * RADIUS / 2, math.cos(angle) * RADIUS / 2
    return (x - across, y - down), (x + across, y + down)


def _links(plan: Plan, features: Features) -> list[BoardLink]:
    touching = [link for link in features.links if link.start in plan.spaces or link.end in plan.spaces]
    drawn = (link for link in touching if link.start != link.end and not features.is_portal(link))
    ways: dict[Link, Sequence[svg.Point]] = {}
    for alike in ground.grouped(drawn, lambda link: frozenset((link.start, link.end))).values():
        for link, aside in lines.in_lanes(alike):
            if plan.areas:
                ways[link] = plan.areas.crossing(link.start, link.end, aside)
            else:
                ways[link] = lines.link_ends(plan, link, aside)
    return [
        {
            "terrain": link.terrain,
            "start": link.start,
            "end": link.end,
            "both": link.both,
            "line": _points(ways.get(link, ())),
        }
        for link in touching
    ]


def _scenery(plan: Plan) -> list[BoardScenery]:
    shapes = plan.areas.scenery_rings() if plan.areas else ()
    return [{"terrain": terrain, "outline": list(map(_points, rings))} for terrain, rings in shapes]


def _picture(plan: Plan) -> BoardPicture | None:
    if plan.backdrop is None:
        return None
    return {"id": plan.backdrop.picture, "alone": plan.backdrop.alone, "matrix": list(plan.backdrop.matrix)}
