"""Works out which spaces an area of a board covers."""

from scnc.compiler import ir, types
from scnc.compiler.check.layers import Draft
from scnc.compiler.check.scope import Scope, spaces_listed, wrong_sort
from scnc.compiler.model import Abandoned, Box, Member, Typed
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related, unknown
from scnc.dsl.reading import whole_number
from scnc.dsl.source import Span
from scnc.runtime.engine.geometry import Layer

_EDGES = ("north", "south", "east", "west", "every")


class Areas:
    """`draft` is the board in which the areas are written. A link outside any board has none."""

    def __init__(self, scope: Scope, draft: Draft | None) -> None:
        self.scope, self.draft, self.model = scope, draft, scope.model
        self.board, self.geometry = scope.model.board, scope.model.geometry
        self.layer = self.geometry.layer_of[draft.first] if draft else None

    def area(self, node: syntax.Area, repeats: bool = False) -> list[int]:
        spaces = [space for patch in node.patches for space in self.patch(patch)]
        unwanted = {space for patch in node.excepted or () for space in self.patch(patch)}
        spaces = [space for space in (spaces if repeats else dict.fromkeys(spaces)) if space not in unwanted]
        if not spaces:
            raise Mistake("empty-area", "This covers no space at all", node.span)
        return spaces

    def patch(self, node: syntax.Node) -> list[int]:
        if self.model.spaces_listed > 20 * self.model.limits.spaces:
            raise Mistake("too-large", "The areas of these maps cover too many spaces between them", node.span)
        spaces = self.board.covered[node] = self._patch(node)
        self.model.spaces_listed += len(spaces)
        return spaces

    def _patch(self, node: syntax.Node) -> list[int]:
        geometry = self.geometry
        match node:
            case syntax.Text():
                letters = self.draft.letters if self.draft else {}
                if node.text not in letters:
                    help = (
                        f"It has: {' '.join(letters)}"
                        if letters
                        else "Draw one in `regions { ... }`, the same size as the map."
                    )
                    raise Mistake("map-symbol", f"The grid of regions has no {node.text}", node.span, help)
                return letters[node.text]
            case syntax.Within():
                return list(geometry.within(self.hex(node.centre), whole_number(node.reach)))
            case syntax.Rectangle():
                return self.rectangle(self.hex(node.corner), self.hex(node.opposite), node.span)
            case syntax.Edge():
                return self.edge(node)
        assert isinstance(node, syntax.Spot)
        return self.spot(node)

    def rectangle(self, corner: int, opposite: int, span: Span) -> list[int]:
        layer = self.geometry.layer_of[corner]
        if layer is not self.geometry.layer_of[opposite]:
            raise Mistake("off-map", "These corners lie on different maps", span)
        (left, right), (top, bottom) = map(sorted, zip(layer.cell(corner), layer.cell(opposite), strict=True))
        cells = (layer.space_at(column, row) for column in range(left, right + 1) for row in range(top, bottom + 1))
        return [space for space in cells if self.geometry.terrain[space]]

    def layer_named(self, name: syntax.Name | syntax.Number) -> Layer:
        layers = {layer.name: layer for layer in self.geometry.layers}
        name = syntax.Name(name.span, name.text)
        self.scope.find(name)
        if name.text not in layers:
            raise self.scope.unknown("board", name, layers)
        return layers[name.text]

    def edge(self, node: syntax.Edge) -> list[int]:
        if node.side.text not in _EDGES:
            raise unknown("edge", node.side.text, node.side.span, _EDGES, f"Write one of: {', '.join(_EDGES)}.")
        layer = self.layer_named(node.layer) if node.layer else self.layer
        if layer is None or layer.shape == "boxes":
            raise Mistake(
                "off-map",
                "Say which map of hexes this is the edge of",
                node.span,
                f"Write `{node.side.text} edge of` and its name.",
            )

        def is_on_edge(space: int) -> bool:
            column, row = layer.cell(space)
            sides = {
                "north": row == 0,
                "south": row == layer.rows - 1,
                "east": column == layer.columns - 1,
                "west": column == 0,
            }
            return any(sides.values()) if node.side.text == "every" else sides[node.side.text]

        return list(filter(is_on_edge, self.geometry.spaces(layer)))

    def hex(self, node: syntax.Spot) -> int:
        spaces = self.spot(node)
        if len(spaces) != 1 or self.geometry.layer_of[spaces[0]].shape == "boxes":
            raise Mistake("wrong-type", "One hex is needed here", node.span)
        return spaces[0]

    def spot(self, node: syntax.Spot) -> list[int]:
        name = node.second or node.first
        layer = self.layer_named(node.first) if node.second else self.layer
        here = layer if layer and layer.shape != "boxes" else None
        if isinstance(name, syntax.Number) or (here and here.find(name.text)):
            return [self.scope.space(name, here.name if here else None)]
        symbol = self.scope.find(name)
        if symbol is None:
            if name.text.isascii() and name.text[-1].isdigit() and len(name.text.rstrip("0123456789")) <= 2:
                return [self.scope.space(name, here.name if here else None)]
            places = [
                other.name
                for other in self.scope.module.visible.values()
                if isinstance(other, Box) or other.noun in ("region", "zone", "terrain")
            ]
            raise self.scope.unknown("place", name, places)
        if isinstance(symbol, Box):
            if not symbol.space:
                raise Abandoned
            return [symbol.space]
        if isinstance(symbol, Member) and symbol.role == "terrain":
            return [space for space in self.geometry.spaces(layer) if self.board.terrain[space] == symbol.index]
        if not isinstance(symbol, Member) or symbol.role not in ("region", "zone", "layer"):
            raise wrong_sort(name, symbol, "place")
        if symbol.index in self.board.not_laid_out:
            if self.model.board_broken:
                raise Abandoned
            raise Mistake(
                "misplaced",
                f"{symbol.name} is not laid out yet",
                name.span,
                "Declare it above this line.",
                [Related("declared here", symbol.span)],
            )
        return list(self.board.regions[symbol.index].spaces)


def rectangle(scope: Scope, corner: ir.Space, opposite: ir.Expr, span: Span) -> Typed:
    """`A1..C5` in a rule."""
    corners = [code.value for code in (corner, opposite) if isinstance(code, ir.Space) and code.value]
    if len(corners) < 2 or any(scope.model.geometry.layer_of[space].shape == "boxes" for space in corners):
        raise Mistake("wrong-type", "A rectangle runs from one named hex to another", span, "For example: A1..C5")
    first, last = corners
    return Typed(types.list_of(types.SPACE), spaces_listed(Areas(scope, None).rectangle(first, last, span)))


def edge(scope: Scope, node: syntax.Rim, board: syntax.Name | None) -> Typed:
    """`east edge` in a rule. The board can go unsaid if there is only one of hexes."""
    areas = Areas(scope, None)
    hex_layers = [layer for layer in areas.geometry.layers if layer.shape != "boxes"]
    if len(hex_layers) == 1:
        areas.layer = hex_layers[0]
    return Typed(types.list_of(types.SPACE), spaces_listed(areas.edge(syntax.Edge(node.span, node.side, board))))
