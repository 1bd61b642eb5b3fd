"""What is laid over the layers: regions, marks, hexsides and links."""

import itertools

from scnc.compiler.check.areas import Areas
from scnc.compiler.check.layers import read_layers, terrain_named
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Member, Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related
from scnc.dsl.source import Span
from scnc.runtime.engine.geometry import DIRECTIONS
from scnc.runtime.stored import tables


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
    overlays = [(_Overlay(draft.scope, draft), item) for draft in drafts for item in draft.node.items]
    overlays += [
        (_Overlay(Scope(model, module), None), link)
        for module in model.modules
        for link in module.declarations(syntax.Link)
    ]
    owners: dict[int, Member] = {}
    for overlay, item in sorted(overlays, key=lambda pair: not isinstance(pair[1], syntax.Region)):
        with model.reporting():
            overlay.add(item, owners)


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
                        "A hexside lies between two hexes that touch.",
                    )
                self.need_room("sides", len(self.board.sides) + len(pairs), item.span)
                self.board.sides += [tables.Side(atop, below, feature) for atop, below in pairs]
                self.board.side_spans += [item.span] * len(pairs)
            case syntax.Link():
                self.link(item)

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
