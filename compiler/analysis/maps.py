"""Faults in the printed map."""

from collections import Counter
from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Box
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, either, warning
from scnc.dsl.source import Span

_MOST_REPORTS = 10


def islands(survey: Survey) -> Iterator[Diagnostic]:
    """Parts of a board that nothing joins to the rest. Separate boards are left alone: rules may carry pieces there."""
    model, geometry = survey.model, survey.model.geometry
    if all(model.board["terrain"][1:]) and all(layer.shape != "boxes" for layer in geometry.layers):
        return
    if any(part[:3] == ("change", "link", True) for part in survey.instructions):
        return
    chart = survey.chart
    groups = chart.connected(lambda here, there: True, both_ways=True)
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
        holding = layer.shape == "boxes" and (
            len(mainland[layer.name]) == 1 or (len(group) == 1 and mentions[first] > 1)
        )
        if survey.owns(span) and not holding:
            others = f" and {len(group) - 1} more are" if len(group) > 1 else " is"
            board = model.enums["Region"].members[chart.aspects["layer"][first]]
            fix = (
                "Join it to another box" if layer.shape == "boxes" else "Fill a hole beside it, or join it to the rest"
            )
            message = f"{geometry.name(first)}{others} cut off from the rest of {layer.name}"
            yield warning("island", message, span, f"{fix} with a `link`.", [Related("on this board", board.span)])


def one_way_links(survey: Survey) -> Iterator[Diagnostic]:
    """A link with no way back, of a sort that mostly runs both ways on its board."""
    model, geometry = survey.model, survey.model.geometry
    lines: dict[tuple[object, ...], dict[Span, dict[str, int]]] = {}
    for index, link in enumerate(model.board["links"]):
        layers = frozenset(geometry.layer_of[link[end]].name for end in ("from", "to"))
        lines.setdefault((link["kind"], layers, link["both"]), {})[model.board_spans["links", index]] = link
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
    circuit = {patch: min(group) for group in networkx.strongly_connected_components(graph) for patch in group}
    for span, link in suspects[:_MOST_REPORTS]:
        if circuit[patches.of[link["from"]]] != circuit[patches.of[link["to"]]]:
            here, there = geometry.name(link["from"]), geometry.name(link["to"])
            kind = model.enums["Terrain"].members[link["kind"]].name
            yield warning(
                "one-way-link",
                f"This {kind} leads from {here} to {there}, and nothing leads back",
                span,
                f"Other {kind} links here run both ways. If this one should too, write <-> in place of ->.",
                [Related(f"{there} is here", survey.chart.span(link["to"]))],
            )


def uphill_slopes(survey: Survey) -> Iterator[Diagnostic]:
    model, name = survey.model, survey.model.geometry.name
    terrains, heights = model.enums["Terrain"].members, model.board["elevation"]
    wrong: dict[Span, list[list[int]]] = {}
    for index, side in enumerate(model.board["sides"]):
        if heights[side[0]] < heights[side[1]] and terrains[side[2]].details.get("sloping"):
            wrong.setdefault(model.board_spans["sides", index], []).append(side)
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
    for node in (part for declaration in survey.declarations for part in syntax.walk(declaration)):
        match node:
            case syntax.Setting(name=name, value=value) | syntax.Set(target=syntax.Attribute(name=name), value=value):
                way = survey.members.get(value.span) if value and name.text == "facing" else None
                if value and way and way in compass and way.index not in sides:
                    message = f"{way.name} points at a corner of these hexes, not at a side"
                    help = f"Here a piece can face {either([compass[side].name for side in sides])}."
                    yield warning("odd-facing", message, value.span, help)


def altered_sides(survey: Survey) -> Iterator[Diagnostic]:
    """A hexside that is put or cleared between two named spaces, where there can be none."""
    model, geometry = survey.model, survey.model.geometry
    changes = [part for part in survey.instructions if part[0] == "change"]
    relinked = any(part[1:3] == ("link", True) for part in changes)
    made = {part[3] for part in changes if part[2]}
    for body in survey.bodies:
        line = body.span
        for part in ir.walk(body.code) if changes and survey.owns(body.span) else ():
            line = part[1] if part[0] == "line" else line
            if part[:2] != ("change", "side") or not all(type(end) is int and end for end in part[4:6]):
                continue
            putting, feature, here, there = part[2:6]
            both = f"{geometry.name(here)} and {geometry.name(there)}"
            linked = any({link["from"], link["to"]} == {here, there} for link in model.board["links"])
            drawn = [side[:2] for side in model.board["sides"] if side[2] == feature.index]
            if there not in geometry.touching(here) and not linked and not relinked:
                touching = either([geometry.name(space) for space in geometry.touching(here)] or ["nothing"], "and")
                yield Diagnostic(
                    "error", "no-hexside", f"{both} do not touch", line, f"{geometry.name(here)} touches {touching}."
                )
            elif not putting and feature not in made and [here, there] not in drawn and [there, here] not in drawn:
                near = [side for side in drawn if here in side or there in side] or drawn
                help = "Draw it on the board with `side`."
                if near:
                    help = f"There is one between {' and '.join(map(geometry.name, near[0]))}."
                yield warning("nothing-to-clear", f"There is never any {feature.name} between {both}", line, help)
