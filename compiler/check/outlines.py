"""Gives the boxes of a board their shapes: from a drawn grid, from an SVG, or round their places on a picture."""

import bisect
import cmath
import math
import statistics

import attrs

from scnc.compiler.check.grids import HOLE, cells_of, legend_entries, span_of
from scnc.compiler.check.layers import Draft, parts_of
from scnc.compiler.check.pictures import do_without, read_svg
from scnc.compiler.check.scope import wrong_sort
from scnc.compiler.check.tracing import shared_sides, traced
from scnc.compiler.model import Box, Member, Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, nearest
from scnc.dsl.reading import whole_number
from scnc.runtime.stored import artwork, tables

Rings = list[list[complex]]
_Owner = int | Member  # A box, by its place on the board, or a terrain that is only scenery.
_MOST_POINTS = 200_000
_SIDES_OF_A_DISC = 24
_DISC_ON_A_MAP = 0.04  # Its radius, as a share of the sheet.


@attrs.define
class _Shapes:
    """In the units of the drawing: cells, or pixels."""

    width: float
    height: float
    rings: dict[_Owner, Rings] = attrs.Factory(dict)
    borders: set[tuple[int, int]] = attrs.Factory(set)


def outlined(model: Model, draft: Draft, layer: tables.Layer, picture: artwork.Picture | None) -> tables.Layer:
    """The layer with its sheet, if its boxes have shapes."""
    boxes = [item for item in draft.node.items if isinstance(item, syntax.Box)]
    parts = parts_of(draft.node)
    drawn, source = parts.get("map"), parts.get("outlines")
    if drawn and source:
        raise Mistake("board-shape", "This board has a drawn map already", source.span, "Keep one of the two.")
    if "legend" in parts and not drawn:
        raise Mistake("board-shape", "This legend has no map", parts["legend"].span, "Draw one in `map { ... }`.")
    if isinstance(drawn, syntax.Drawing):
        shapes = _from_grid(model, draft, boxes, drawn, parts.get("legend"))
    elif isinstance(source, syntax.Outlines):
        try:
            shapes = _from_svg(model, draft, boxes, source.file)
        except Mistake as mistake:
            if mistake.diagnostic.code != "picture" or "links across borders" in parts:
                raise
            do_without(model, mistake)
            return layer
    elif picture:
        return attrs.evolve(layer, sheet=_sheet(_round_places(boxes, picture), len(boxes), picture))
    else:
        return layer
    for place, box in enumerate(boxes):
        radius = _DISC_ON_A_MAP * max(shapes.width, shapes.height)
        shapes.rings[place] = shapes.rings.get(place) or [_disc(_position(box), radius)]
    if sum(len(ring) for rings in shapes.rings.values() for ring in rings) > _MOST_POINTS:
        message = f"These outlines have more than {_MOST_POINTS:,} points"
        raise Mistake("too-large", message, draft.member.span, "Draw them more simply.")
    return attrs.evolve(layer, boxes=_arranged(layer.boxes, shapes), sheet=_sheet(shapes, len(boxes), picture))


def _from_grid(
    model: Model, draft: Draft, boxes: list[syntax.Box], drawn: syntax.Drawing, legend: syntax.Node | None
) -> _Shapes:
    if not isinstance(legend, syntax.Drawing):
        help = f"Say which box each symbol stands for: legend {{ a {boxes[0].name.text} ... }}"
        raise Mistake("map-symbol", "This map has no legend", drawn.span, help)
    meanings = {symbol: _owner(draft, boxes, name) for symbol, name in legend_entries(model, legend.grid)}
    grid = cells_of(model, drawn.grid, "cell", draft.member.span)
    cells = {}
    for place, (symbol, offset) in enumerate(grid.cells):
        if symbol in meanings:
            cells[divmod(place, grid.rows)] = meanings[symbol]
        elif symbol not in (HOLE, "."):
            help = f"Add it to the legend, or use one of: . {' '.join(meanings)}"
            raise Mistake("map-symbol", f"The legend has no {symbol}", span_of(drawn.grid, symbol, offset), help)
    rings = traced(cells, grid.columns, grid.rows)
    for place, box in enumerate(boxes):
        if place not in rings and not box.x:
            help = "Give it a symbol in the legend and draw it, or stand it at a column and a row with `at X, Y`."
            raise Mistake("no-outline", f"{box.name.text} is not drawn on the map", box.name.span, help)
    pairs = [(one, other) for one, other in shared_sides(cells) if isinstance(one, int) and isinstance(other, int)]
    return _Shapes(grid.columns, grid.rows, rings, {(min(pair), max(pair)) for pair in pairs})


def _owner(draft: Draft, boxes: list[syntax.Box], name: syntax.Name) -> _Owner:
    symbol = draft.scope.find(name)
    if symbol is None:
        help = f"Declare it first: `box {name.text}`, or `terrain {name.text}` for scenery such as a sea."
        raise draft.scope.unknown("box", name, [box.name.text for box in boxes], help)
    if isinstance(symbol, Member) and symbol.role == "terrain":
        return symbol
    if not isinstance(symbol, Box):
        raise wrong_sort(name, symbol, "box or a terrain")
    if not 0 <= symbol.space - draft.first < len(boxes):
        raise Mistake("off-map", f"{name.text} is a box of another board", name.span)
    return symbol.space - draft.first


def _from_svg(model: Model, draft: Draft, boxes: list[syntax.Box], file: syntax.Text) -> _Shapes:
    from scnc.compiler.check import named_shapes  # Its libraries are slow to import.

    svg, plain = read_svg(file, model.art.read(file)), named_shapes.plain_name
    terrains = [member for member in model.enums["Terrain"].members[1:] if member.role == "terrain"]
    owners: dict[str, _Owner] = {plain(terrain.name): terrain for terrain in terrains}
    owners |= {plain(box.title.text): place for place, box in enumerate(boxes) if box.title}
    owners |= {plain(box.name.text): place for place, box in enumerate(boxes)}
    owners.pop("", None)
    try:
        painted = named_shapes.shapes_named(svg.root, owners)
    except ValueError as error:
        raise Mistake("picture", f"{file.text} cannot be read: {error}", file.span, "Save it again.") from None
    tolerance = max(svg.width, svg.height) * artwork.BORDER_TOLERANCE / artwork.SHEET_SIZE
    areas = named_shapes.visible([(owner, shape) for owner, shape in painted if isinstance(owner, int)], tolerance)
    scenery = named_shapes.visible([(owner, shape) for owner, shape in painted if isinstance(owner, Member)], tolerance)
    shapes = _Shapes(svg.width, svg.height)
    shapes.rings |= {terrain: named_shapes.rings_of(shape) for terrain, shape in scenery.items()}
    shapes.rings |= {place: named_shapes.rings_of(shape) for place, shape in areas.items()}
    spare = [name for name in named_shapes.all_names(svg.root) if plain(name) not in owners]
    for place, box in enumerate(boxes):
        if not shapes.rings.get(place) and (place in areas or not box.x):
            raise _no_shape(box, file, spare, is_empty=place in areas)
    places = list(areas)
    pairs = ((places[one], places[other]) for one, other in named_shapes.bordering(list(areas.values()), tolerance))
    shapes.borders = {(min(pair), max(pair)) for pair in pairs}
    return shapes


def _no_shape(box: syntax.Box, file: syntax.Text, spare: list[str], is_empty: bool) -> Mistake:
    name = box.name
    if is_empty:
        message = f"The shape {name.text} in {file.text} encloses nothing, or others cover it"
        return Mistake("no-outline", message, name.span, "Draw it as a closed shape, above those that it overlaps.")
    help = "Give a shape or a group that name, as its id or its label. Or stand the box at some pixel with `at X, Y`."
    if near := nearest(name.text, spare[:2000]):
        help = f"It has one called {near}. {help}"
    return Mistake("no-outline", f"{file.text} has no shape called {name.text}", name.span, help)


def _position(box: syntax.Box) -> complex:
    if not (box.x and box.y):
        help = "Write `at X, Y` after it, in pixels from the picture's top left corner."
        raise Mistake("no-outline", f"Say where {box.name.text} lies on the picture", box.name.span, help)
    return complex(whole_number(box.x), whole_number(box.y))


def _round_places(boxes: list[syntax.Box], picture: artwork.Picture) -> _Shapes:
    """Discs of one size, about as large as the gaps between them allow."""
    points = [_position(box) for box in boxes]
    radius = max(picture.width, picture.height) * 2 * _DISC_ON_A_MAP
    if len(distinct := set(points)) > 1:
        gaps = [min(abs(point - other) for other in distinct - {point}) for point in points[:200]]
        radius = min(radius, max(min(gaps) / 2, statistics.median(gaps) / 3) * 0.9)
    return _Shapes(picture.width, picture.height, {place: [_disc(point, radius)] for place, point in enumerate(points)})


def _disc(centre: complex, radius: float) -> list[complex]:
    return [centre + cmath.rect(radius, math.tau * side / _SIDES_OF_A_DISC) for side in range(_SIDES_OF_A_DISC)]


def _arranged(boxes: tuple[tables.Box, ...], shapes: _Shapes) -> tuple[tables.Box, ...]:
    """Rough columns and rows, for front ends that draw no outlines."""
    near = math.sqrt(shapes.width * shapes.height / len(boxes)) / 3
    rings = (max(shapes.rings[place], key=len) for place in range(len(boxes)))
    middles = [sum(ring) / len(ring) for ring in rings]
    columns, rows = _lines([one.real for one in middles], near), _lines([one.imag for one in middles], near)
    return tuple(attrs.evolve(box, x=x, y=y) for box, x, y in zip(boxes, columns, rows, strict=True))


def _lines(positions: list[float], near: float) -> list[int]:
    """The number of each one's column or row. Those that are `near` to the first in a line share it."""
    starts: list[float] = []
    for position in sorted(positions):
        if not starts or position - starts[-1] > near:
            starts.append(position)
    return [bisect.bisect(starts, position) - 1 for position in positions]


def _sheet(shapes: _Shapes, boxes: int, picture: artwork.Picture | None) -> artwork.Sheet:
    """Under a picture, the shapes are stretched to its proportions."""
    size = (picture.width, picture.height) if picture else (shapes.width, shapes.height)
    width, height = (math.ceil(side / max(size) * artwork.SHEET_SIZE) for side in size)
    across, down, most = width / shapes.width, height / shapes.height, artwork.LARGEST_SHEET

    def stored(rings: Rings) -> artwork.Outline:
        parts = ([part for point in ring for part in (point.real * across, point.imag * down)] for ring in rings)
        return tuple(tuple(round(min(most, max(-most, part))) for part in ring) for ring in parts)

    scenery = [(owner, rings) for owner, rings in shapes.rings.items() if isinstance(owner, Member)]
    return artwork.Sheet(
        width=width,
        height=height,
        outlines=tuple(stored(shapes.rings[place]) for place in range(boxes)),
        borders=tuple(sorted(shapes.borders)),
        scenery=tuple(artwork.Scenery(terrain.index, stored(rings)) for terrain, rings in scenery),
    )
