"""Lays and lifts what lies along hexsides, such as rivers, and what crosses them, such as roads."""

from collections.abc import Iterable, Sequence, Set

from scnc.compiler.tools.model import Member, Model
from scnc.dsl import syntax
from scnc.dsl.source import Span
from scnc.frontends.authoring.painting import lines, strokes
from scnc.frontends.authoring.painting.areas import Areas
from scnc.frontends.authoring.painting.canvas import Board, Canvas, Refusal, boards_of
from scnc.frontends.authoring.painting.runs import Banks, River, Side, Way, ways
from scnc.frontends.drawing.lines import is_level

SideLine = syntax.SideLine | syntax.SideBetween | syntax.SideFacing


def side_lines(model: Model) -> list[tuple[Board, SideLine, list[Side]]]:
    """Each line with the hexsides that it gives."""
    given: dict[Span, list[Side]] = {}
    for (atop, below, _), span in zip(model.board.sides, model.board.side_spans, strict=True):
        given.setdefault(span, []).append((atop, below))
    boards = boards_of(model)
    return [(one, line, given[line.span]) for one in boards for line in one.node.items if isinstance(line, SideLine)]


def is_road(line: SideLine) -> bool:
    return isinstance(line, syntax.SideLine) and line.way == "along"


def areas_in(line: SideLine) -> tuple[syntax.Area, ...]:
    return (line.atop, line.below) if isinstance(line, syntax.SideBetween) else (line.area,)


def _is_level(feature: Member) -> bool:
    return is_level({"sloping": feature.details.get("sloping"), "symbol": feature.details.get("symbol")})


def _sides(canvas: Canvas, board: Board, labels: strokes.Hexsides) -> list[Side]:
    """Without those beside a hole, and with each only once."""
    found: dict[frozenset[int], Side] = {}
    geometry = canvas.model.geometry
    for pair in labels:
        here, there = (canvas.cells(board, [label])[0] for label in pair)
        if geometry.terrain[here] and geometry.terrain[there]:
            if there not in geometry.touching(here):
                raise Refusal(f"{pair[0]} and {pair[1]} share no hexside")
            found[frozenset((here, there))] = here, there
    return list(found.values())


def lay_sides(canvas: Canvas, stroke: strokes.Sides | strokes.Road) -> None:
    board = canvas.opened(stroke.board)
    feature, sides = canvas.feature(board.module, stroke.feature, "hexside"), _sides(canvas, board, stroke.sides)
    level, heights = _is_level(feature), canvas.model.board.elevation
    if feature.details.get("sloping"):
        sides = [side[::-1] if heights[side[0]] < heights[side[1]] else side for side in sides]
    if not level:  # Drawing over one the other way turns it round.
        _lift(canvas, [stroke.feature], {side[::-1] for side in sides})
        canvas.commit()
        board = canvas.board(stroke.board)
    own = [entry for entry in side_lines(canvas.model) if entry[1].feature.text == stroke.feature]
    laid = {side for _, _, given in own for side in given}
    if not (new := [side for side in sides if side not in laid and side[::-1] not in laid]):
        return
    areas = Areas(canvas.model, board)
    plain = [(line, given) for _, line, given in own if line in board.node.items and _is_plain(areas, line)]
    written: list[tuple[Sequence[SideLine], str]]
    if isinstance(stroke, strokes.Road):
        roads = ((line, given) for line, given in plain if isinstance(line, syntax.SideLine) and is_road(line))
        old = [Way([given[0][0], *(below for _, below in given)], [line]) for line, given in roads]
        written = [(way.lines, _along(areas, stroke.feature, way)) for way in ways(new, level, old)]
    else:
        between = (line for line, _ in plain if isinstance(line, syntax.SideBetween))
        banks = (Banks(areas.spaces(line.atop), areas.spaces(line.below), [line]) for line in between)
        river = River(canvas.model.geometry, laid, banks)
        river.lay(new, level)
        written = [
            (one.lines, _between(areas, stroke.feature, river, one, level)) for one in river.banks if one.has_grown
        ]
    for replaced, text in written:
        _write(canvas, board, stroke.feature, replaced, text)


def _is_plain(areas: Areas, line: SideLine) -> bool:
    return all(map(areas.is_plain, areas_in(line)))


def _write(canvas: Canvas, board: Board, feature: str, replaced: Sequence[SideLine], text: str) -> None:
    if not replaced:
        others = [line for line in board.node.items if isinstance(line, SideLine)]
        canvas.add_line(board, text, (line for line in others if line.feature.text == feature), others)
        return
    first, *rest = sorted(replaced, key=lambda line: line.span.start)
    for line in rest:
        canvas.edit(*lines.rewritten(line, []))
    canvas.edit(*lines.rewritten(first, [text]))


def _along(areas: Areas, feature: str, way: Way) -> str:
    return f"side {feature} along {', '.join(map(areas.name, way.hexes))}"


def _between(areas: Areas, feature: str, river: River, banks: Banks, may_turn: bool = False) -> str:
    inside = river.enclosed(banks.atop, banks.below)
    if inside is None and may_turn and not banks.lines:
        inside = river.enclosed(banks.below, banks.atop)
    if inside:
        return f"side {feature} around {areas.written(inside)}"
    return f"side {feature} between {areas.written(banks.atop)} and {areas.written(banks.below)}"


def erase_sides(canvas: Canvas, stroke: strokes.EraseSides) -> None:
    sides = _sides(canvas, canvas.board(stroke.board), stroke.sides)
    _lift(canvas, stroke.names, {*sides, *(side[::-1] for side in sides)})


def _lift(canvas: Canvas, features: Sequence[str], sides: Set[Side]) -> None:
    for board, line, given in side_lines(canvas.model):
        if line.feature.text in features and not sides.isdisjoint(given):
            canvas.edit(*lines.rewritten(line, without(Areas(canvas.model, board), line, given, sides)))


def without(areas: Areas, line: SideLine, given: Sequence[Side], gone: Set[Side]) -> list[str]:
    """The lines that give the rest of its hexsides. Banks that are worked out stay so, with a gap in them."""
    feature, left = line.feature.text, [side for side in given if side not in gone]
    if is_road(line):
        return [_along(areas, feature, way) for way in ways(left, is_level=False)]
    kept = []
    if isinstance(line, syntax.SideBetween) and not _is_plain(areas, line):
        gap = {atop for atop, below in given if (atop, below) in gone and areas.lost.isdisjoint((atop, below))}
        if any(atop not in gap for atop, _ in left):
            kept = [f"side {feature} between {areas.changed(line.atop, remove=gap)} and {areas.changed(line.below)}"]
            left = [side for side in left if side[0] in gap]
    return kept + _in_banks(areas, feature, left)


def _in_banks(areas: Areas, feature: str, sides: Iterable[Side]) -> list[str]:
    river = River(areas.geometry, ())
    river.lay(sides, is_level=False)
    return [_between(areas, feature, river, banks) for banks in river.banks]
