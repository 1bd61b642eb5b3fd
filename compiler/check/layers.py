"""Reads each `board` into a layer: its shape, terrain and elevation."""

import re
from typing import Literal

import attrs

from scnc.compiler.check.grids import HOLE, Cell, cells_of, legend_entries, span_of
from scnc.compiler.check.scope import Scope, wrong_sort
from scnc.compiler.model import Box, Member, Model
from scnc.compiler.types import counted
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related, unknown
from scnc.dsl.reading import whole_number
from scnc.dsl.source import Span
from scnc.runtime.engine.geometry import Geometry
from scnc.runtime.stored import tables

_OPEN = 1
BOARD_WORDS = ("hex", "boxes", "flat", "pointy", "odd", "even", "numbered", "framed")
_SINGLE_LINES: dict[type[syntax.Node], str] = {
    syntax.Fill: "map",
    syntax.Outlines: "outlines",
    syntax.Picture: "picture",
    syntax.Borders: "links across borders",
}


@attrs.define
class Draft:
    """A layer being read. `letters` has the spaces under each letter of its `regions` grid."""

    member: Member
    node: syntax.Board
    scope: Scope
    first: int
    columns: int = 0
    rows: int = 1
    letters: dict[str, list[int]] = attrs.Factory(dict)


def terrain_named(scope: Scope, name: syntax.Name, *roles: str) -> Member:
    symbol = scope.find(name)
    if symbol is None:
        visible = scope.module.visible.values()
        fitting = [other.name for other in visible if isinstance(other, Member) and other.role in roles]
        raise scope.unknown(roles[0], name, fitting, f"Declare it first: `{roles[0]} {name.text}`.")
    if not isinstance(symbol, Member) or symbol.role not in roles:
        raise wrong_sort(name, symbol, roles[0])
    return symbol


def read_layers(model: Model) -> list[Draft]:
    drafts = []
    for member in model.enums["Region"].members:
        if isinstance(member.node, syntax.Board):
            draft = Draft(member, member.node, Scope(model, member.module), len(model.board.terrain))
            with model.reporting(member):
                _read_layer(model, draft)
                drafts.append(draft)
            for letter, spaces in draft.letters.items():
                model.board.letters.setdefault(letter, []).extend(spaces)
    written = sum(len(module.declarations(syntax.Board)) for module in model.modules)
    model.board_broken = len(drafts) != written or any(
        "board" in module.parsed.doubtful_names for module in model.modules
    )
    model.geometry = Geometry(model.board.layers, model.board.terrain)
    return drafts


def _shape(node: syntax.Board) -> Literal["flat", "pointy", "boxes"]:
    for word in node.words:
        if word.text not in BOARD_WORDS:
            help = f"A board may be: {', '.join(BOARD_WORDS)}."
            raise unknown("sort of board", word.text, word.span, BOARD_WORDS, help)
    words = {word.text for word in node.words}
    if words - {"framed"} == {"boxes"}:
        return "boxes"
    is_at_odds = {"boxes", "framed"} & words or {"flat", "pointy"} <= words or {"odd", "even"} <= words
    if "hex" not in words or is_at_odds:
        help = f"Write `board {node.name.text} hex flat`, `hex pointy` or `boxes`."
        raise Mistake("board-shape", "Say what sort of board this is", node.name.span, help)
    return "pointy" if "pointy" in words else "flat"


def _read_layer(model: Model, draft: Draft) -> None:
    node, shape = draft.node, _shape(draft.node)
    parts_of(node)
    for item in node.items:
        is_for_hexes = isinstance(item, syntax.Drawing) and item.role in ("elevation", "regions")
        if shape == "boxes" and (is_for_hexes or isinstance(item, syntax.Fill)):
            raise Mistake("board-shape", "This does not belong on a board of boxes", item.span)
        if shape != "boxes" and isinstance(item, syntax.Box | syntax.Outlines | syntax.Borders):
            raise Mistake("board-shape", "This does not belong on a board of hexes", item.span)
    entries: list[tables.Box] = []
    if shape == "boxes":
        terrain, entries = _read_boxes(model, draft)
        elevation = [0] * len(terrain)
    else:
        terrain, elevation = _read_hexes(model, draft)
    model.board.terrain += terrain
    model.board.elevation += elevation
    words = {word.text for word in node.words}
    model.board.layers.append(
        tables.Layer(
            name=draft.member.name,
            label=node.title.text if node.title else "",
            shape=shape,
            columns=draft.columns,
            rows=draft.rows,
            shifted=0 if "odd" in words else 1,
            numbered="numbered" in words,
            framed="framed" in words,
            boxes=tuple(entries),
            region=draft.member.index,
        )
    )


def _set_size(model: Model, draft: Draft, columns: int, rows: int, span: Span) -> None:
    if not columns or not rows:
        raise Mistake("board-shape", "This map has no spaces", span)
    if draft.first - 1 + columns * rows > model.limits.spaces:
        raise Mistake("too-large", f"The maps have more than the limit of {model.limits.spaces:,} spaces", span)
    draft.columns, draft.rows = columns, rows


def _read_boxes(model: Model, draft: Draft) -> tuple[list[int], list[tables.Box]]:
    boxes = [item for item in draft.node.items if isinstance(item, syntax.Box)]
    _set_size(model, draft, len(boxes), 1, draft.member.span)
    terrain = [_OPEN] * len(boxes)
    entries = []
    for place, box in enumerate(boxes):
        if isinstance(symbol := draft.scope.module.declared.get(box), Box):
            symbol.space = draft.first + place
        y, x = divmod(place, tables.BOXES_IN_A_ROW)
        with model.reporting():
            if box.x and box.y:
                x, y = whole_number(box.x), whole_number(box.y)
            if box.terrain:
                terrain[place] = terrain_named(draft.scope, box.terrain, "terrain").index
        entries.append(tables.Box(name=box.name.text, label=box.title.text if box.title else "", x=x, y=y))
    return terrain, entries


def parts_of(node: syntax.Board) -> dict[str, syntax.Node]:
    """The lines that a board has at most one of."""
    parts: dict[str, syntax.Node] = {}
    for item in node.items:
        if role := item.role if isinstance(item, syntax.Drawing) else _SINGLE_LINES.get(type(item)):
            if role in parts:
                related = [Related("the first", parts[role].span)]
                raise Mistake("board-shape", f"This board already has its {role}", item.span, related=related)
            parts[role] = item
    return parts


def _read_hexes(model: Model, draft: Draft) -> tuple[list[int], list[int]]:
    parts = parts_of(draft.node)
    if "map" not in parts:
        help = "Draw one in `map { ... }`, or write `fill Open 10 by 8`."
        raise Mistake("board-shape", "This board has no map", draft.node.name.span, help)
    grids = {role: part.grid for role, part in parts.items() if isinstance(part, syntax.Drawing)}
    if isinstance(fill := parts["map"], syntax.Fill):
        _set_size(model, draft, whole_number(fill.columns), whole_number(fill.rows), fill.span)
        terrain = [terrain_named(draft.scope, fill.terrain, "terrain").index] * (draft.columns * draft.rows)
    else:
        terrain = _read_terrain(model, draft, grids["map"], grids.get("legend"))
    elevation = [0] * len(terrain)
    if "elevation" in grids:
        with model.reporting():
            _read_heights(model, draft, grids["elevation"], elevation)
    if "regions" in grids:
        for place, (symbol, _) in enumerate(_cells(model, draft, grids["regions"])):
            if terrain[place]:
                draft.letters.setdefault(symbol, []).append(draft.first + place)
    return terrain, elevation


def _read_heights(model: Model, draft: Draft, grid: syntax.Grid, elevation: list[int]) -> None:
    for place, (symbol, offset) in enumerate(_cells(model, draft, grid)):
        if re.fullmatch("-?[0-9]{1,9}", symbol):
            elevation[place] = int(symbol)
        elif symbol not in (".", HOLE):
            help = "Write a whole number, or . for ground level."
            raise Mistake("map-symbol", f"{symbol} is not a height", span_of(grid, symbol, offset), help)


def _cells(model: Model, draft: Draft, grid: syntax.Grid) -> list[Cell]:
    """A grid's cells column by column. The first grid read gives the layer its size."""
    columns, rows, cells = cells_of(model, grid, "hex", draft.member.span, draft.columns)
    if not draft.columns:
        _set_size(model, draft, columns, rows, grid.span)
    if rows != draft.rows:
        raise Mistake(
            "ragged-map",
            f"This grid has {counted(rows, 'row')}, but the map has {draft.rows}",
            span_of(grid, "{", grid.span.start - 1),
        )
    return cells


def _read_terrain(model: Model, draft: Draft, grid: syntax.Grid, legend: syntax.Grid | None) -> list[int]:
    meanings = {HOLE: 0} | (_read_legend(model, draft.scope, legend) if legend else {".": _OPEN})
    cells = _cells(model, draft, grid)
    for place, (symbol, offset) in enumerate(cells):
        model.cells[draft.first + place] = offset
        if symbol not in meanings:
            help = f"Add it to the legend, or use one of: {' '.join(meanings)}"
            model.diagnostics.append(
                Mistake("map-symbol", f"The legend has no {symbol}", span_of(grid, symbol, offset), help).diagnostic
            )
            meanings[symbol] = _OPEN
    return [meanings[symbol] for symbol, _ in cells]


def _read_legend(model: Model, scope: Scope, legend: syntax.Grid) -> dict[str, int]:
    meanings = {}
    for symbol, name in legend_entries(model, legend):
        meanings[symbol] = _OPEN
        with model.reporting():
            terrain = terrain_named(scope, name, "terrain")
            terrain.details.setdefault("symbol", symbol)
            meanings[symbol] = terrain.index
    return meanings
