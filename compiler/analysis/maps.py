"""Faults in the printed map."""

from collections import Counter
from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Box
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, either, warning
from scnc.dsl.source import Span
from scnc.runtime.stored import tables

_MOST_REPORTS = 10


def islands(survey: Survey) -> Iterator[Diagnostic]:
    """Parts of a board that nothing joins to the rest. Separate boards are left alone: rules may carry pieces there."""
    model, geometry = survey.model, survey.model.geometry
    if all(model.board.terrain[1:]) and all(layer.shape != "boxes" for layer in geometry.layers):
        return
    if survey.makes_links:
        return
    chart = survey.chart
    groups = chart.landmasses()
    mentions = Counter(symbol.space for _, symbol in model.references if isinstance(symbol, Box))
    mainland: dict[str, list[int]] = {}
    for group in sorted(groups, key=len, reverse=True):
        for name in {geometry.layer_of[space].name for space in group}:
            mainland.setdefault(name, group)
    cut_off = [group for group in groups if not any(group is land for land in mainland.values())]
    for group in cut_off[:_MOST_REPORTS]:
        first = min(group)
        layer, span = geometry.layer_of[first], chart.span(first)
        # A lone box that rules name is a holding box. With no roads at all, the boxes are only places to put things.
        is_holding_box = len(group) == 1 and mentions[first] > 1
        has_no_roads = len(mainland[layer.name]) == 1
        if not survey.owns(span) or (layer.shape == "boxes" and (is_holding_box or has_no_roads)):
            continue
        others = f" and {len(group) - 1} more are" if len(group) > 1 else " is"
        fix = "Join it to another box" if layer.shape == "boxes" else "Fill a hole beside it, or join it to the rest"
        yield warning(
            "island",
            f"{geometry.name(first)}{others} cut off from the rest of {layer.name}",
            span,
            f"{fix} with a `link`.",
            [Related("on this board", chart.layer_of(first).span)],
        )


def one_way_links(survey: Survey) -> Iterator[Diagnostic]:
    """A link with no way back, of a sort that mostly runs both ways on its board."""
    model, geometry = survey.model, survey.model.geometry
    lines: dict[tuple[int, frozenset[str], bool], dict[Span, tables.Link]] = {}
    for link, span in zip(model.board.links, model.board.link_spans, strict=True):
        layers = frozenset(geometry.layer_of[end].name for end in (link.origin, link.target))
        alike = lines.setdefault((link.kind, layers, link.both), {})
        alike[span] = link
    suspects = [
        (span, link)
        for (kind, layers, both), written in lines.items()
        if not both and len(written) <= len(lines.get((kind, layers, True), ()))
        for span, link in written.items()
        if survey.owns(span)
    ]
    if not suspects:
        return
    import networkx

    patches = survey.patches
    graph = networkx.DiGraph((patch, edge.patch) for patch, edges in enumerate(patches.borders) for edge in edges)
    components = networkx.strongly_connected_components(graph)
    circuit = {patch: number for number, component in enumerate(components) for patch in component}
    for span, link in suspects[:_MOST_REPORTS]:
        if circuit[patches.of[link.origin]] != circuit[patches.of[link.target]]:
            here, there = geometry.name(link.origin), geometry.name(link.target)
            kind = model.enums["Terrain"].members[link.kind].name
            yield warning(
                "one-way-link",
                f"This {kind} leads from {here} to {there}, and nothing leads back",
                span,
                f"Other {kind} links here run both ways. If this one should too, write <-> in place of ->.",
                [Related(f"{there} is here", survey.chart.span(link.target))],
            )


def uphill_slopes(survey: Survey) -> Iterator[Diagnostic]:
    model, name = survey.model, survey.model.geometry.name
    terrains, heights = model.enums["Terrain"].members, model.board.elevation
    wrong: dict[Span, list[tuple[int, int, int]]] = {}
    for (atop, below, feature), span in zip(model.board.sides, model.board.side_spans, strict=True):
        if heights[atop] < heights[below] and terrains[feature].details.get("sloping"):
            wrong.setdefault(span, []).append((atop, below, feature))
    for span, ((atop, below, feature), *others) in wrong.items():
        if survey.owns(span):
            more = f" The same goes for {len(others)} more of its hexsides." if others else ""
            yield warning(
                "uphill-slope",
                f"This {terrains[feature].name} has its upper side on {name(atop)}, which is lower than {name(below)}",
                span,
                f"The area named first is the upper side. Swap the two, or change their heights.{more}",
                [
                    Related(f"{name(space)} is at height {heights[space]}", survey.chart.span(space))
                    for space in (atop, below)
                ],
            )


def odd_facings(survey: Survey) -> Iterator[Diagnostic]:
    """A piece that faces a corner has nothing ahead of it, and cannot turn."""
    geometry, compass = survey.model.geometry, survey.model.enums["Direction"].members
    sides = sorted({side for layer in geometry.layers for side in geometry.directions(layer.first)})
    if not sides or len(sides) == len(compass):
        return
    for node in survey.nodes_near("facing"):
        match node:
            case syntax.Setting(name=name, value=value) | syntax.Set(target=syntax.Attribute(name=name), value=value):
                way = survey.members.get(value.span) if value and name.text == "facing" else None
                if value and way and way in compass and way.index not in sides:
                    message = f"{way.name} points at a corner of these hexes, not at a side"
                    help = f"Here a piece can face {either([compass[side].name for side in sides])}."
                    yield warning("odd-facing", message, value.span, help)


def altered_sides(survey: Survey) -> Iterator[Diagnostic]:
    """A hexside that is put or cleared between two named spaces, where there can be none."""
    if not survey.map_changes:
        return
    for body in survey.own_bodies:
        line = body.span
        for node in ir.walk(body.code):
            if isinstance(node, ir.Line):
                line = node.span
            elif isinstance(node, ir.Change) and node.what == "side":
                ends = [end.value for end in (node.here, node.there) if isinstance(end, ir.Space) and end != ir.NOWHERE]
                if len(ends) < 2:
                    continue
                here, there = ends
                if problem := _not_touching(survey, here, there, line) or _never_there(survey, node, here, there, line):
                    yield problem


def _not_touching(survey: Survey, here: int, there: int, line: Span) -> Diagnostic | None:
    geometry, name = survey.model.geometry, survey.model.geometry.name
    is_linked = any({link.origin, link.target} == {here, there} for link in survey.model.board.links)
    if there in geometry.touching(here) or is_linked or survey.makes_links:
        return None
    touching = either([name(space) for space in geometry.touching(here)] or ["nothing"], "and")
    message = f"{name(here)} and {name(there)} do not touch"
    return Diagnostic("error", "no-hexside", message, line, f"{name(here)} touches {touching}.")


def _never_there(survey: Survey, change: ir.Change, here: int, there: int, line: Span) -> Diagnostic | None:
    feature, name = change.feature, survey.model.geometry.name
    if any(other.present and other.feature is feature for other in survey.map_changes):
        return None
    drawn = [(first, second) for first, second, kind in survey.model.board.sides if kind == feature.index]
    if (here, there) in drawn or (there, here) in drawn:
        return None
    help = "Draw it on the board with `side`."
    if near := [side for side in drawn if here in side or there in side] or drawn:
        help = f"There is one between {' and '.join(map(name, near[0]))}."
    message = f"There is never any {feature.name} between {name(here)} and {name(there)}"
    return warning("nothing-to-clear", message, line, help)
