"""What lies on a space or a hexside, and where each thing is written."""

from collections.abc import Iterator
from typing import TypeGuard

import attrs

from scnc.compiler.tools.maps import cells_of
from scnc.compiler.tools.model import Model
from scnc.dsl import syntax
from scnc.dsl.source import Span
from scnc.frontends.authoring.painting.areas import Areas
from scnc.frontends.authoring.painting.canvas import Board, lines_of
from scnc.frontends.authoring.painting.hexsides import is_road, side_lines
from scnc.frontends.authoring.painting.places import rows_listing, title_of
from scnc.frontends.authoring.painting.set_up import SetUp, line_of
from scnc.frontends.drawing.svg import spaced


@attrs.frozen
class Written:
    words: str
    span: Span


def written_at(model: Model, board: Board, space: int, beside: int | None, set_up: SetUp | None) -> list[Written]:
    """From the top down. `beside` is the hex beyond a side that was pointed at, whose features then come first."""
    sides = list(_sides(model, space))
    pointed = [entry for entry, others in sides if beside in others]
    pieces = [
        Written(" ".join(map(spaced, filter(None, (piece.owner, piece.kind)))), line_of(model, piece))
        for piece in reversed(set_up.pieces if set_up else [])
        if piece.space == space
    ]
    covering = list(_covering(model, space))
    marks = [Written(spaced(line.feature.text), line.span) for line in covering if _is(line, "mark")]
    regions = [
        Written(f"{line.role.title()}: {line.title.text if line.title else spaced(line.name.text)}", line.span)
        for line in covering
        if isinstance(line, syntax.Region)
    ]
    places = [
        Written(": ".join(filter(None, (title_of(table), table.titles[space]))), row.span)
        for table, row in rows_listing(model, space)
    ]
    ground = _ground(model, board, space, [line for line in covering if _is(line, "terrain")])
    others = [entry for entry, _ in sides if entry not in pointed]
    return [*pointed, *pieces, *places, *marks, *ground, *regions, *others, *_links(model, space)]


def _is(line: syntax.Node, role: str) -> TypeGuard[syntax.Paint]:
    return isinstance(line, syntax.Paint) and line.role == role


def _covering(model: Model, space: int) -> Iterator[syntax.Region | syntax.Paint]:
    for board, line in lines_of(model, syntax.Node):
        if isinstance(line, syntax.Region | syntax.Paint) and space in Areas(model, board).spaces(line.area):
            yield line


def _sides(model: Model, space: int) -> Iterator[tuple[Written, set[int]]]:
    for _, line, given in side_lines(model):
        if others := {other for side in given if space in side for other in side if other != space}:
            names = ", ".join(model.geometry.layer_of[other].label(other) for other in sorted(others))
            yield (
                Written(f"{spaced(line.feature.text)} {'to' if is_road(line) else 'beside'} {names}", line.span),
                others,
            )


def _ground(model: Model, board: Board, space: int, painted: list[syntax.Paint]) -> Iterator[Written]:
    index, place = model.board.terrain[space], space - board.layer.first
    words = spaced(model.enums["Terrain"].members[index].name) if index else "A hole"
    if painted:
        yield Written(words, painted[-1].span)
    elif board.is_boxes:
        yield Written(words, board.lines(syntax.Box)[place].span)
    else:
        yield from (Written(words, fill.span) for fill in board.lines(syntax.Fill))
        yield from (Written(words, span) for span in _cell(model, board, "map", place))
    if height := model.board.elevation[space]:
        yield from (Written(f"Height {height}", span) for span in _cell(model, board, "elevation", place))


def _cell(model: Model, board: Board, role: str, place: int) -> Iterator[Span]:
    if drawing := board.drawing(role):
        symbol, offset = cells_of(model, drawing.grid, "hex", board.node.span).cells[place]
        yield Span(drawing.span.source, offset, offset + len(symbol))


def _links(model: Model, space: int) -> Iterator[Written]:
    ends: dict[tuple[int, Span], list[str]] = {}
    for link, span in zip(model.board.links, model.board.link_spans, strict=True):
        if space in (link.origin, link.target):
            other = link.target if link.origin == space else link.origin
            ends.setdefault((link.kind, span), []).append(model.geometry.name(other))
    for (kind, span), names in ends.items():
        listed = ", ".join(names) if len(names) <= 4 else f"{len(names)} spaces"
        yield Written(f"{spaced(model.enums['Terrain'].members[kind].name)} with {listed}", span)


def followers(before: Model, after: Model) -> list[Span]:
    """The lines that read as they did but now cover other spaces, since they are worked out from what changed."""
    old = dict(_worked_out(before))
    changed = {text for text, spaces in _worked_out(after) if old.get(text, spaces) != spaces}
    return [line.span for _, line in lines_of(after, syntax.Node) if line.span.text in changed]


def _worked_out(model: Model) -> Iterator[tuple[str, list[set[str]]]]:
    """What the areas of each line cover, where any is worked out from anything but the line's own letters."""
    for board, line in lines_of(model, syntax.Node):
        areas, parts = Areas(model, board), [part for part in syntax.walk(line) if isinstance(part, syntax.Area)]
        patches = (patch for part in parts for patch in (*part.patches, *(part.excepted or ())))
        if any(isinstance(patch, syntax.Spot) and not areas.is_listed(patch) for patch in patches):
            yield line.span.text, [set(map(areas.name, areas.spaces(part))) for part in parts]
