"""What is laid over the layers: art, regions, marks, hexsides and links."""

import itertools
import operator

import attrs

from scnc.compiler.check.areas import Areas
from scnc.compiler.check.backdrops import fitted_grid
from scnc.compiler.check.layers import Draft, parts_of, read_layers, terrain_named
from scnc.compiler.check.outlines import outlined
from scnc.compiler.check.pictures import picture_named
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Abandoned, Member, Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related
from scnc.dsl.source import Span
from scnc.runtime.engine.geometry import DIRECTIONS
from scnc.runtime.stored import artwork, tables

# Any other line may name a region. The links that are written out come before those that borders add.
_TURNS: dict[type[syntax.Node], int] = {syntax.Region: 0, syntax.Borders: 2}


def build_board(model: Model) -> None:
    drafts = read_layers(model)
    layers = {draft.member: layer for draft, layer in zip(drafts, model.geometry.layers, strict=True)}
    for member in model.enums["Region"].members:
        if isinstance(member.node, syntax.Region):
            region = tables.Region(label="", role=member.node.role, terrain=0, spaces=())
            model.board.not_laid_out.add(member.index)
        else:
            spaces = model.geometry.spaces(layers[member]) if member in layers else ()
            region = tables.Region(label="", role="layer", terrain=0, spaces=spaces)
        model.board.regions.append(region)
    for place, draft in enumerate(drafts):
        with model.reporting():
            model.board.layers[place] = _with_art(model, draft, model.board.layers[place])
    overlays = [(_Overlay(draft.scope, draft), item) for draft in drafts for item in draft.node.items]
    overlays += [
        (_Overlay(Scope(model, module), None), link)
        for module in model.modules
        for link in module.declarations(syntax.Link)
    ]
    owners: dict[int, Member] = {}
    for overlay, item in sorted(overlays, key=lambda pair: _TURNS.get(type(pair[1]), 1)):
        with model.reporting():
            overlay.add(item, owners)


def _with_art(model: Model, draft: Draft, layer: tables.Layer) -> tables.Layer:
    """The layer with its outlines and its picture."""
    node = next((item for item in draft.node.items if isinstance(item, syntax.Picture)), None)
    picture = picture_named(model, node.file) if node else None
    grid: tuple[int, ...] = ()
    if layer.shape == "boxes":
        if node and node.pins:
            help = "A picture fills the drawn map or the SVG. With neither, each box's `at X, Y` is in its pixels."
            raise Mistake("picture-grid", "Only a board of hexes is fixed to its picture so", node.pins[0].span, help)
        layer = outlined(model, draft, layer, picture)
    elif node:
        grid = fitted_grid(Areas(draft.scope, draft), node, picture)
    if not (node and picture and (grid or layer.sheet)):
        return layer
    return attrs.evolve(layer, backdrop=artwork.Backdrop(picture=picture.digest, alone=bool(node.alone), grid=grid))


class _Overlay(Areas):
    def need_room(self, noun: str, count: int, span: Span) -> None:
        if count > 4 * self.model.limits.spaces:
            raise Mistake("too-large", f"The maps have too many {noun}", span)

    def add(self, item: syntax.Node, owners: dict[int, Member]) -> None:
        match item:
            case syntax.Region():
                if isinstance(member := self.scope.module.declared.get(item), Member):
                    with self.model.reporting(member):
                        self.region(member, item, owners)
            case syntax.Paint():
                feature = terrain_named(self.scope, item.feature, item.role).index
                if item.role == "mark":
                    marks = [tables.Mark(space, feature) for space in self.area(item.area)]
                    self.need_room("marks", len(self.board.marks) + len(marks), item.span)
                    self.board.marks += marks
                else:
                    for space in self.area(item.area):
                        self.board.terrain[space] = feature
            case syntax.SideLine() | syntax.SideBetween() | syntax.SideFacing():
                feature = terrain_named(self.scope, item.feature, "hexside").index
                pairs = self.sides(item)
                if not pairs:
                    raise Mistake(
                        "no-hexside",
                        "These hexes share no hexside",
                        item.span,
                        self.missed_side(item) or "A hexside lies between two hexes that touch.",
                    )
                self.need_room("sides", len(self.board.sides) + len(pairs), item.span)
                self.board.sides += [tables.Side(atop, below, feature) for atop, below in pairs]
                self.board.side_spans += [item.span] * len(pairs)
            case syntax.Link():
                self.link(item)
            case syntax.Borders():
                self.link_across_borders(item)

    def region(self, member: Member, node: syntax.Region, owners: dict[int, Member]) -> None:
        label = node.title.text if node.title else ""
        terrain = terrain_named(self.scope, node.terrain, "terrain").index if node.terrain else 0
        spaces = sorted(self.area(node.area))
        if node.role == "region":
            self.claim(spaces, member, owners, node.area.span)
        region = tables.Region(label=label, role=node.role, terrain=terrain, spaces=tuple(spaces))
        self.board.regions[member.index] = region
        self.board.not_laid_out.remove(member.index)

    def claim(self, spaces: list[int], region: Member, owners: dict[int, Member], span: Span) -> None:
        for space in spaces:
            other = owners.setdefault(space, region)
            if other is not region:
                message = f"{self.geometry.name(space)} is already in {other.name}"
                help = (
                    f"A space lies in one region. Add `except {other.name}`, or make this a `zone`, which may overlap."
                )
                raise Mistake("region-overlap", message, span, help, [Related("the other region", other.span)])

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
        pairs = list(itertools.pairwise(spaces))
        for here, there in pairs:
            if there not in touching(here):
                message = f"{self.geometry.name(here)} and {self.geometry.name(there)} do not touch"
                help = self.other_offset(pairs) or "List every hex along the way, in order."
                raise Mistake("no-hexside", message, node.area.span, help)
        return pairs

    def missed_side(self, node: syntax.Node) -> str | None:
        if not isinstance(node, syntax.SideBetween):
            return None
        atop, below = self.area(node.atop), self.area(node.below)
        return self.other_offset([(atop[0], below[0])]) if len(atop) == len(below) == 1 else None

    def other_offset(self, pairs: list[tuple[int, int]]) -> str | None:
        """Advice, if all of these would touch were the other columns or rows shifted."""
        layer = self.geometry.layer_of[pairs[0][0]]
        if layer.shape == "boxes" or any(space not in layer.spaces for pair in pairs for space in pair):
            return None
        other = attrs.evolve(layer, shifted=1 - layer.shifted)
        for here, there in pairs:
            across, down = map(operator.sub, other.axial(here), other.axial(there))
            if max(abs(across), abs(down), abs(across + down)) != 1:
                return None
        word, lines = "even" if other.shifted else "odd", "columns" if layer.shape == "flat" else "rows"
        return f"They all join up if the {word} {lines} are the shifted ones. Write `hex {layer.shape} {word}`."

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
            links, both = [], hop.arrow == "<->"
            for origin, target in itertools.product(origins, targets):
                if origin == target:
                    raise Mistake("bad-link", f"This links {self.geometry.name(origin)} to itself", hop.end.span)
                through = []
                for space, end in ((origin, start), (target, hop.end)):
                    if end.through and (behind := self.beyond(space, end.through, may_be_off_map=True)):
                        through.append((space, behind))
                links.append(tables.Link(kind=kind, origin=origin, target=target, both=both, through=tuple(through)))
            self.need_room("links", len(self.board.links) + len(links), node.span)
            self.board.links += links
            self.board.link_spans += [node.span] * len(links)
            start = hop.end

    def link_across_borders(self, node: syntax.Borders) -> None:
        """Boxes that share a border are joined, unless a link joins them already."""
        assert self.draft is not None
        kind, first = terrain_named(self.scope, node.kind, "passage").index, self.draft.first
        if not {"map", "outlines"} & parts_of(self.draft.node).keys():
            help = 'Draw them in `map { ... }`, or take them from an SVG with `outlines from "map.svg"`.'
            raise Mistake("no-outline", "These boxes have no outlines, and so no borders", node.span, help)
        sheet = next(layer.sheet for layer in self.board.layers if layer.region == self.draft.member.index)
        if sheet is None:
            raise Abandoned
        borders = [(first + one, first + other) for one, other in sheet.borders]
        settled = {frozenset((link.origin, link.target)) for link in self.board.links}
        for pair in node.excepted or ():
            closed = set(map(frozenset, itertools.product(self.spot(pair.one), self.spot(pair.other))))
            if closed.isdisjoint(map(frozenset, borders)):
                raise Mistake("bad-link", f"{pair.one.span.text} and {pair.other.span.text} share no border", pair.span)
            settled |= closed
        for origin, target in borders:
            if frozenset((origin, target)) not in settled:
                self.board.links.append(tables.Link(kind=kind, origin=origin, target=target, both=True, through=()))
                self.board.link_spans.append(node.span)
