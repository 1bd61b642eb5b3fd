"""What is laid over the layers: regions, marks, hexsides and links."""

from typing import Any

from scnc.compiler.check.layers import Draft, read_layers, terrain_named, whole_number
from scnc.compiler.check.scope import Scope, wrong_sort
from scnc.compiler.model import Abandoned, Box, Member, Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related, unknown
from scnc.dsl.source import Span
from scnc.runtime.engine.geometry import DIRECTIONS, Layer

_EDGES = ("north", "south", "east", "west", "every")


def build_board(model: Model) -> None:
    drafts = read_layers(model)
    model.board["regions"] = [
        {"label": "", "role": member.role, "terrain": 0, "spaces": None if member.role != "layer" else []}
        for member in model.enums["Region"].members
    ]
    for draft, layer in zip(drafts, model.geometry.layers, strict=True):
        model.board["regions"][draft.member.index]["spaces"] = list(model.geometry.spaces(layer))
    overlays = [(_Overlay(draft.scope, draft), item) for draft in drafts for item in draft.member.node.items]
    overlays += [
        (_Overlay(Scope(model, module), None), link)
        for module in model.modules
        for link in module.declarations(syntax.Link)
    ]
    owners: dict[int, Member] = {}
    for overlay, item in sorted(overlays, key=lambda pair: not isinstance(pair[1], syntax.Region)):
        with model.reporting():
            overlay.add(item, owners)


class _Overlay:
    def __init__(self, scope: Scope, draft: Draft | None) -> None:
        self.scope, self.draft, self.model = scope, draft, scope.model
        self.board, self.geometry = scope.model.board, scope.model.geometry
        self.layer = self.geometry.layer_of[draft.first] if draft else None

    def record(self, table: str, entries: list[Any], span: Span) -> None:
        if len(self.board[table]) + len(entries) > 4 * self.model.limits.spaces:
            raise Mistake("too-large", f"The maps have too many {table}", span)
        for entry in entries:
            self.model.board_spans[table, len(self.board[table])] = span
            self.board[table].append(entry)

    def add(self, item: syntax.Node, owners: dict[int, Member]) -> None:
        match item:
            case syntax.Region():
                if isinstance(member := self.scope.module.declared_by(item), Member):
                    with self.model.reporting(member):
                        self.region(member, item, owners)
            case syntax.Paint():
                feature = terrain_named(self.scope, item.feature, item.role).index
                if item.role == "mark":
                    self.record("marks", [[space, feature] for space in self.area(item.area)], item.span)
                for space in self.area(item.area) if item.role == "terrain" else ():
                    self.board["terrain"][space] = feature
            case syntax.SideLine() | syntax.SideBetween() | syntax.SideFacing():
                feature = terrain_named(self.scope, item.feature, "hexside").index
                pairs = self.sides(item)
                if not pairs:
                    raise Mistake(
                        "no-hexside",
                        "These hexes share no hexside",
                        item.span,
                        "A hexside lies between two hexes that touch.",
                    )
                self.record("sides", [[atop, below, feature] for atop, below in pairs], item.span)
            case syntax.Link():
                self.link(item)

    def region(self, member: Member, node: syntax.Region, owners: dict[int, Member]) -> None:
        entry = self.board["regions"][member.index]
        entry["label"] = node.title.text if node.title else ""
        entry["terrain"] = terrain_named(self.scope, node.terrain, "terrain").index if node.terrain else 0
        spaces = sorted(self.area(node.area))
        for space in spaces if node.role == "region" else ():
            if (other := owners.setdefault(space, member)) is not member:
                help = (
                    f"A space lies in one region. Add `except {other.name}`, or make this a `zone`, which may overlap."
                )
                message = f"{self.geometry.name(space)} is already in {other.name}"
                raise Mistake(
                    "region-overlap", message, node.area.span, help, [Related("the other region", other.span)]
                )
        entry["spaces"] = spaces

    def sides(self, node: syntax.SideLine | syntax.SideBetween | syntax.SideFacing) -> list[tuple[int, int]]:
        touching = self.geometry.touching
        if isinstance(node, syntax.SideFacing):
            return [(space, self.beyond(space, name)) for space in self.area(node.area) for name in node.directions]
        if isinstance(node, syntax.SideBetween):
            below = set(self.area(node.below))
            return [(space, other) for space in self.area(node.atop) for other in touching(space) if other in below]
        spaces = self.area(node.area, repeats=node.way == "along")
        if node.way == "around":
            inside = set(spaces)
            return [(space, other) for space in spaces for other in touching(space) if other not in inside]
        pairs = list(zip(spaces, spaces[1:], strict=False))
        for here, there in pairs:
            if there not in touching(here):
                message = f"{self.geometry.name(here)} and {self.geometry.name(there)} do not touch"
                raise Mistake("no-hexside", message, node.area.span, "List every hex along the way, in order.")
        return pairs

    def beyond(self, space: int, name: syntax.Name, may_be_off_map: bool = False) -> int:
        sides = [DIRECTIONS[side] for side in self.geometry.directions(space)]
        if name.text.upper() not in sides:
            help = f"Its sides are {', '.join(sides)}." if sides else "Only hexes have sides."
            raise Mistake("no-hexside", f"{self.geometry.name(space)} has no side {name.text}", name.span, help)
        other = self.geometry.beyond(space, DIRECTIONS.index(name.text.upper()))
        if not other and not may_be_off_map:
            raise Mistake("no-hexside", f"There is no hex to the {name.text} of {self.geometry.name(space)}", name.span)
        return other

    def link(self, node: syntax.Link) -> None:
        kind, start = terrain_named(self.scope, node.kind, "passage").index, node.start
        for hop in node.hops:
            origins, targets = self.area(start.area), self.area(hop.end.area)
            if len(origins) * len(targets) > self.model.limits.spaces:
                raise Mistake("too-large", "This makes too many links", hop.span)
            links = []
            for origin, target in ((origin, target) for origin in origins for target in targets):
                if origin == target:
                    raise Mistake("bad-link", f"This links {self.geometry.name(origin)} to itself", hop.end.span)
                mouths = [(space, end.through) for space, end in ((origin, start), (target, hop.end)) if end.through]
                through = [[space, behind] for space, side in mouths if (behind := self.beyond(space, side, True))]
                links.append(
                    {"kind": kind, "from": origin, "to": target, "both": hop.arrow == "<->", "through": through}
                )
            self.record("links", links, node.span)
            start = hop.end

    # Areas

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
        spaces = self._patch(node)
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
                corner, opposite = self.hex(node.corner), self.hex(node.opposite)
                layer = geometry.layer_of[corner]
                if layer is not geometry.layer_of[opposite]:
                    raise Mistake("off-map", "These corners lie on different maps", node.span)
                (left, right), (top, bottom) = map(sorted, zip(layer.cell(corner), layer.cell(opposite), strict=True))
                cells = (
                    layer.space_at(column, row) for column in range(left, right + 1) for row in range(top, bottom + 1)
                )
                return [space for space in cells if geometry.terrain[space]]
            case syntax.Edge():
                return self.edge(node)
        assert isinstance(node, syntax.Spot)
        return self.spot(node)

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
            sides = (row == 0, row == layer.rows - 1, column == layer.columns - 1, column == 0)
            return any(sides) if node.side.text == "every" else sides[_EDGES.index(node.side.text)]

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
            return [space for space in self.geometry.spaces(layer) if self.board["terrain"][space] == symbol.index]
        if not isinstance(symbol, Member) or symbol.role not in ("region", "zone", "layer"):
            raise wrong_sort(name, symbol, "place")
        spaces: list[int] | None = self.board["regions"][symbol.index]["spaces"]
        if spaces is None:
            if self.model.board_broken:
                raise Abandoned
            raise Mistake(
                "misplaced",
                f"{symbol.name} is not laid out yet",
                name.span,
                "Declare it above this line.",
                [Related("declared here", symbol.span)],
            )
        return spaces
