"""Joins spaces by links, and parts them."""

from collections.abc import Callable, Collection, Set

from scnc.compiler.tools.model import Model, Module
from scnc.dsl import syntax
from scnc.dsl.source import Span
from scnc.frontends.authoring.painting import lines, strokes
from scnc.frontends.authoring.painting.areas import Areas
from scnc.frontends.authoring.painting.canvas import Board, Canvas, Refusal, boards_of, is_shipped, lines_of

_LONGEST_CHAIN = 8


def _end(spaces: str, through: str | None) -> str:
    return f"{spaces} through {through}" if through else spaces


def make_link(canvas: Canvas, stroke: strokes.Link) -> None:
    start, end, model = canvas.space(stroke.start), canvas.space(stroke.end), canvas.model
    kind = canvas.feature(model.main, stroke.kind, "passage")
    if start == end:
        raise Refusal("A link needs two different spaces")
    alike = [
        link for link in model.board.links if link.kind == kind.index and {link.origin, link.target} == {start, end}
    ]
    if alike:
        is_same = all(link.both == stroke.both and (link.both or link.origin == start) for link in alike)
        if is_same and not (stroke.start_through or stroke.end_through):
            return
        _part(canvas, start, end, stroke.kind)
        canvas.commit()
    own = canvas.opened(stroke.start.board) if stroke.start.board == stroke.end.board else None
    if own and _reopen_border(canvas, own, stroke, {start, end}):
        return
    is_inside = own and not is_shipped(own.module) and stroke.kind in own.module.visible
    _write(canvas, own if is_inside else None, stroke, start, end)


def _write(canvas: Canvas, board: Board | None, stroke: strokes.Link, start: int, end: int) -> None:
    areas, module = Areas(canvas.model, board), canvas.model.main
    others = board.lines(syntax.Link) if board else module.declarations(syntax.Link)
    alike = [line for line in others if line.kind.text == stroke.kind]
    arrow, far = "<->" if stroke.both else "->", _end(areas.name(end), stroke.end_through)
    for line in alike:
        last = line.hops[-1].end
        is_open = not (last.through or stroke.start_through) and len(line.hops) < _LONGEST_CHAIN - 1
        if is_open and areas.is_plain(last.area) and areas.spaces(last.area) == {start}:
            canvas.edit(*lines.reworded(line, last.span, f"{lines.words(last)} {arrow} {far}"))
            return
    text = f"link {stroke.kind}: {_end(areas.name(start), stroke.start_through)} {arrow} {far}"
    if board:
        canvas.add_line(board, text, alike, others)
    elif others:
        canvas.edit(lines.after((alike or others)[-1], text))
    else:
        canvas.edit(lines.after(end_of_the_maps(module), text, apart=True))


def end_of_the_maps(module: Module) -> syntax.Node:
    """The last board of a file, or else its last line before the tests."""
    others = [node for node in module.parsed.declarations if not isinstance(node, syntax.Test)]
    return (module.declarations(syntax.Board) or others)[-1]


def erase_links(canvas: Canvas, stroke: strokes.EraseLinks) -> None:
    start, end = canvas.space(stroke.start), canvas.space(stroke.end)
    _part(canvas, start, end)
    canvas.commit()
    # With no link of their own, two areas are joined across their border.
    for board in boards_of(canvas.model):
        for line in board.lines(syntax.Borders):
            if {start, end} in _ends_given(canvas.model, line.span):
                areas = Areas(canvas.model, board)
                pairs = [*map(lines.words, line.excepted or ()), f"{areas.name(start)} <-> {areas.name(end)}"]
                rewrite_borders(canvas, line, pairs)


def _ends_given(model: Model, line: Span) -> list[set[int]]:
    links = zip(model.board.links, model.board.link_spans, strict=True)
    return [{link.origin, link.target} for link, span in links if span == line]


def rewrite_borders(canvas: Canvas, line: syntax.Borders, excepted: Collection[str]) -> None:
    text = f"link {line.kind.text} across borders"
    canvas.edit(*lines.rewritten(line, [f"{text} except {', '.join(excepted)}" if excepted else text]))


def boxes_in(pair: syntax.Pair) -> set[str]:
    return {(spot.second or spot.first).text for spot in (pair.one, pair.other)}


def _reopen_border(canvas: Canvas, board: Board, stroke: strokes.Link, ends: Set[int]) -> bool:
    if not stroke.both or any({link.origin, link.target} == ends for link in canvas.model.board.links):
        return False
    for line in board.lines(syntax.Borders):
        closed = line.excepted or ()
        others = [pair for pair in closed if boxes_in(pair) != {stroke.start.space, stroke.end.space}]
        if line.kind.text == stroke.kind and len(others) < len(closed):
            rewrite_borders(canvas, line, [lines.words(pair) for pair in others])
            return True
    return False


def _part(canvas: Canvas, start: int, end: int, kind: str | None = None) -> None:
    for board, line in lines_of(canvas.model, syntax.Link):
        if kind in (None, line.kind.text) and {start, end} in _ends_given(canvas.model, line.span):
            left = without(Areas(canvas.model, board), line, lambda *ends: set(ends) == {start, end})
            canvas.edit(*lines.rewritten(line, left))


def without(areas: Areas, line: syntax.Link, is_gone: Callable[[int, int], bool]) -> list[str]:
    """The lines that make the rest of its links. A chain is cut where it loses any."""

    def worded(end: syntax.LinkEnd, spaces: Set[int]) -> str:
        area = areas.changed(end.area, remove=areas.spaces(end.area) - spaces)
        return _end(area, end.through.text if end.through else None)

    chains: list[str] = []
    start, goes_on = line.start, False
    for hop in line.hops:
        origins, targets = areas.spaces(start.area), areas.spaces(hop.end.area)
        groups: dict[frozenset[int], set[int]] = {}  # The origins that keep the same targets.
        for origin in sorted(origins):
            if kept := frozenset(target for target in targets if not is_gone(origin, target)):
                groups.setdefault(kept, set()).add(origin)
        is_whole = groups == {frozenset(targets): origins}
        for kept, its_origins in groups.items():
            if not (goes_on and is_whole):
                chains.append(f"link {line.kind.text}: {worded(start, its_origins)}")
            chains[-1] += f" {hop.arrow} {worded(hop.end, kept)}"
        start, goes_on = hop.end, is_whole
    return chains
