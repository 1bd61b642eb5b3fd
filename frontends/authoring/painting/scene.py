"""One board as a page needs it for painting: the usual drawing, where its spaces lie, and what can be painted on it."""

import copy
import itertools
import statistics

import attrs

from scnc.compiler.tools.building import Compilation
from scnc.compiler.tools.maps import cells_of, describe_map
from scnc.compiler.tools.model import Member, Model
from scnc.dsl import syntax
from scnc.frontends.authoring.painting.boards import plain_ground
from scnc.frontends.authoring.painting.boxes import positions
from scnc.frontends.authoring.painting.canvas import Board, is_shipped
from scnc.frontends.authoring.painting.hexsides import is_road, side_lines
from scnc.frontends.authoring.painting.set_up import SetUp, Standing, read_set_up
from scnc.frontends.drawing import legend, lines, styles, svg
from scnc.frontends.drawing.counters import Counters, kind_title
from scnc.frontends.drawing.features import Features
from scnc.frontends.drawing.ground import region_title
from scnc.frontends.drawing.layout import BOX_HEIGHT, BOX_PITCH, BOX_WIDTH, Plan, hex_centre
from scnc.frontends.drawing.pictures import Pictures
from scnc.frontends.drawing.sheet import Drawing
from scnc.runtime.records import Json

_MARGIN = 6.0
_SYMBOLS = {"terrain": styles.TEXTURES, "hexside": styles.SIDE_SYMBOLS, "passage": "-:=+", "mark": "★◆●▲■✚⚑⌂"}
_NO_RULES: Json = {"kinds": [], "families": [], "piles": [], "places": [], "entries": []}
# A family with no table has a kind only once it is placed.
_SOLE_KIND: Json = dict.fromkeys(("symbol", "title", "side", "due", "picture")) | {"steps": [], "attributes": {}}


@attrs.frozen
class Dressing:
    """What only a whole Program can tell: the counters, and the places with their holders.

    That takes several times as long as a check, so a map is drawn with the last one while strokes keep coming.
    """

    description: Json = _NO_RULES
    pieces: list[Json] = attrs.Factory(list)
    holders: Json = attrs.Factory(dict)
    set_up: SetUp | None = None


def dressing_of(compilation: Compilation) -> Dressing:
    assert compilation.model is not None
    description: Json = dict(compilation.require_program().describe())
    set_up = read_set_up(compilation)
    counters, name = Counters(description, Pictures(description, {})), compilation.model.geometry.name

    def face_up(piece: Standing) -> Json:
        if piece.seen and piece.seen["kind"]:
            return piece.seen
        where = {"space": name(piece.space), "holder": None, "hidden": bool(piece.seen)}
        return counters.fresh(piece.kind, piece.owner) | where

    pieces = list(map(face_up, set_up.pieces))
    holders = set_up.view["holders"] if set_up.view else {}
    return Dressing({key: description[key] for key in _NO_RULES}, pieces, holders, set_up)


class Scene:
    def __init__(self, model: Model, board: Board, dressing: Dressing, earlier: "Scene | None" = None) -> None:
        """If only pieces differ from an `earlier` scene its land is kept, though a name may then lie under one."""
        self.model, self.board, self.dressing = model, board, dressing
        description = dressing.description | describe_map(model)
        if earlier and (earlier.plan.name != board.layer.name or earlier.drawing.description != description):
            earlier = None
        self.features: Features = earlier.features if earlier else Features(description)
        self.drawing: Drawing = earlier.drawing if earlier else Drawing(description, model.art.data)
        self.plan: Plan = self.drawing.plans[board.layer.name]
        self._drawn_land: str = earlier._drawn_land if earlier else ""

    def to_json(self) -> Json:
        drawing, plan, layer = self.drawing, self.plan, self.board.layer
        spaces = self._boxes() if plan.is_boxes else self._hexes()
        ground = plain_ground(self.model, self.board.module, self.board)
        pieces = [piece for piece in self.dressing.pieces if piece["space"] in plan.centres]
        stacks = (svg.at(one.centre, one.markup, scale=one.scale) for one in drawing.counters.stacks(plan, pieces))
        return spaces | {
            "name": layer.name,
            "shape": layer.shape,
            "size": [plan.width, plan.height],
            "picture": self._picture(),
            "land": self._land({piece["space"] for piece in pieces}),
            "counters": "".join(stacks) + drawing.over_counters(plan, self.features, pieces),
            "pieces": {self._label(piece["space"]): drawing.counters.face(piece) for piece in pieces},
            "ground": ground,
            "features": self._features(ground),
            "areas": self._areas(),
        }

    def _label(self, name: str) -> str:
        return name if self.plan.is_boxes else str(self.plan.spaces[name]["label"])

    def _land(self, taken: set[str]) -> str:
        """Even over a picture, which in play takes its place, so that it can be traced."""
        plan = copy.copy(self.plan)
        plan.backdrop = None
        self._drawn_land = self._drawn_land or self.drawing.land(plan, self.features, taken=taken)
        return self._drawn_land + self.drawing.places.drawn(plan, self.dressing.holders)

    def _picture(self) -> Json | None:
        line, backdrop = next(iter(self.board.lines(syntax.Picture)), None), self.plan.backdrop
        if line is None or backdrop is None:
            return {"file": line.file.text} if line else None
        markup = self.drawing.pictures.placed(backdrop.picture, backdrop.matrix)
        return {"file": line.file.text, "markup": markup, "matrix": backdrop.matrix}

    def _hexes(self) -> Json:
        """Holes included, column by column."""
        layer, plan, terrains = self.board.layer, self.plan, self.model.enums["Terrain"].members
        shape = {"shape": layer.shape, "shifted": layer.shifted}
        origin = (0.0, 0.0)
        for name, space in itertools.islice(plan.spaces.items(), 1):
            (x, y), (own_x, own_y) = plan.centres[name], hex_centre(shape, space["column"], space["row"])
            origin = x - own_x, y - own_y
        rim = itertools.product(*({0, min(1, count - 1), count - 1} for count in (layer.columns, layer.rows)))
        centres = [hex_centre(shape, column, row) for column, row in rim]
        reach = [half + _MARGIN for half in plan.reach]
        whole = slice(layer.first, layer.spaces.stop)
        return {
            "bounds": _bounds(plan, [(origin[0] + x, origin[1] + y) for x, y in centres], *reach),
            "hexes": {
                "origin": origin,
                "columns": layer.columns,
                "rows": layer.rows,
                "shifted": layer.shifted,
                "labels": list(map(layer.label, layer.spaces)),
                "terrain": [terrains[index].name if index else None for index in self.model.board.terrain[whole]],
                "heights": self.model.board.elevation[whole],
            },
        }

    def _boxes(self) -> Json:
        plan, lattice = self.plan, self._lattice()
        boxes = [
            {"label": name, "x": x, "y": y, "outline": plan.outline([name]), "terrain": self.features.terrain[name]}
            for name, (x, y) in plan.centres.items()
        ]
        corners = []
        if lattice and lattice["kind"] == "slots":
            far = [lattice[axis]["start"] + lattice[axis]["pitch"] * (lattice[axis]["count"] - 1) for axis in "xy"]
            corners = [(lattice["x"]["start"], lattice["y"]["start"]), (far[0], far[1])]
        bounds = _bounds(plan, corners, BOX_WIDTH / 2 + _MARGIN, BOX_HEIGHT / 2 + _MARGIN)
        return {"bounds": bounds, "boxes": boxes, "lattice": lattice}

    def _lattice(self) -> Json | None:
        """Where boxes can go. On each axis, place n is drawn at start + n * pitch, and written first + n * step."""
        board, plan = self.board, self.plan
        if board.lines(syntax.Outlines):
            return None
        if plan.areas and (drawn := board.drawing("map")):
            columns, rows, _ = cells_of(self.model, drawn.grid, "cell", board.node.span)
            return _over_sheet("cells", plan.areas.sheet, columns, rows)
        if plan.areas and plan.backdrop and (size := self.drawing.pictures.size(plan.backdrop.picture)):
            return _over_sheet("pixels", plan.areas.sheet, int(size[0]), int(size[1]))
        cells = positions(self.model, board)
        pairs = itertools.combinations(cells.values(), 2)
        step = min(filter(None, (max(abs(a - c), abs(b - d)) for (a, b), (c, d) in pairs)), default=1)
        x, y = (
            _slots([cell[axis] for cell in cells.values()], [plan.centres[box][axis] for box in cells], step, axis)
            for axis in (0, 1)
        )
        return {"kind": "slots", "x": x, "y": y}

    def _features(self, ground: str) -> list[Json]:
        roads = {line.feature.text for _, line, _ in side_lines(self.model) if is_road(line)}
        own = self.board.module.visible
        found = []
        built_in, *declared = (entry["name"] for entry in self.drawing.description["terrains"])
        # Beside a scenario's own plain ground, the language's would only puzzle.
        is_wanted = built_in == ground or any(space["terrain"] == built_in for space in self.plan.spaces.values())
        for name in [*declared, built_in] if is_wanted else declared:
            look = self.drawing.looks[name]
            member = (self.model.main.visible if look.role == "passage" else own).get(name)
            if isinstance(member, Member) and member.role == look.role:
                entry = {"name": name, "role": look.role, "colour": look.colour, "sample": legend.sample(look)}
                found.append(entry | {"markup": _markup(look), "symbol": look.symbol, "is_road": name in roads})
        return found

    def _areas(self) -> list[Json]:
        """Those on this board, and then the designer's others, which can be carried on to it."""
        own = {member.name for member in self.model.enums["Region"].members if not is_shipped(member.module)}
        found = []
        for name, region in self.drawing.regions.items():
            spaces = [self._label(space) for space in region["spaces"] if space in self.plan.spaces]
            if spaces or name in own:
                found.append({"name": name, "title": region_title(region), "role": region["role"], "spaces": spaces})
        return sorted(found, key=lambda area: not area["spaces"])

    def kinds(self) -> Json:
        """The counters that can be placed, for each player and for nobody. A named unit has only its own side."""
        counters, units = self.drawing.counters, {unit.name for unit in self.model.box.order_of_battle}
        for family in self.model.families:
            if not (family.kinds or is_shipped(family.module)) and family.name in counters.families:
                counters.kinds[family.name] = _SOLE_KIND | {"name": family.name, "family": family.name}
        kinds = [kind for kind in counters.kinds.values() if kind["family"] not in counters.decks]
        kinds = [kind for kind in kinds if "#" not in kind["name"]]

        def tray(owner: str | None) -> list[Json]:
            own = (kind for kind in kinds if kind["name"] not in units or kind["side"] == owner)
            return [
                {
                    "name": kind["name"],
                    "title": kind_title(kind),
                    "markup": counters.face(counters.fresh(kind["name"], owner)),
                }
                for kind in own
            ]

        owners = (*counters.liveries, None)
        return {"trays": [{"owner": one, "colour": self.drawing.colour(one), "kinds": tray(one)} for one in owners]}


def _markup(look: styles.Look) -> str:
    """About 0, 0, to show a stroke before it is written."""
    if look.role == "terrain":
        return styles.texture(look, [(0, 0)])
    return lines.side(look) if look.role == "hexside" else lines.mark(look)


def samples(role: str, colour: str) -> list[Json]:
    """The looks that a new terrain, hexside, passage or mark can choose from."""
    drawn = ((symbol, legend.sample(styles.Look("", role, colour, symbol))) for symbol in _SYMBOLS.get(role, ""))
    return [{"symbol": symbol, "sample": sample} for symbol, sample in drawn]


def _bounds(plan: Plan, centres: list[svg.Point], across: float, down: float) -> Json:
    """A rectangle round the drawing and round spaces at these centres."""
    xs = [0, plan.width, *(x + side for x, _ in centres for side in (-across, across))]
    ys = [0, plan.height, *(y + side for _, y in centres for side in (-down, down))]
    return {"x": min(xs), "y": min(ys), "width": max(xs) - min(xs), "height": max(ys) - min(ys)}


def _over_sheet(kind: str, sheet: tuple[float, float, float, float], columns: int, rows: int) -> Json:
    def axis(start: float, length: float, count: int) -> Json:
        return {"start": start + length / count / 2, "pitch": length / count, "count": count, "first": 0, "step": 1}

    left, top, width, height = sheet
    return {"kind": kind, "x": axis(left, width, columns), "y": axis(top, height, rows)}


def _slots(written: list[int], drawn: list[float], step: int, axis: int) -> Json:
    """One more at each end. The drawing may stretch the written positions, so a straight line is fitted to it."""
    scale = BOX_PITCH[axis] / step
    if len(set(written)) > 1:
        scale = max(statistics.linear_regression(written, drawn).slope, scale / 4)
    first = min(written) - step
    start = statistics.fmean(drawn) + (first - statistics.fmean(written)) * scale
    return {
        "start": start,
        "pitch": scale * step,
        "count": (max(written) - first) // step + 2,
        "first": first,
        "step": step,
    }
