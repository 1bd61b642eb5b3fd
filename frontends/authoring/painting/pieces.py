"""Places, moves and removes the pieces of the set-up: in `place` lines, or in the `starts` of an order of battle."""

import itertools
from collections import Counter
from collections.abc import Sequence

import attrs

from scnc.compiler.tools.model import Member, Model
from scnc.dsl import syntax
from scnc.frontends.authoring.painting import lines, strokes, tables
from scnc.frontends.authoring.painting.canvas import Canvas, Refusal, starts_in
from scnc.frontends.authoring.painting.links import end_of_the_maps
from scnc.frontends.authoring.painting.set_up import Placing, SetUp, Standing, line_of, read_set_up, setups, unit_named
from scnc.runtime.errors import FaultCode

_HOW_IT_STARTS = ("reduced", "revealed")
_NO_PLACE = (FaultCode.MAY_NOT_STAND, FaultCode.NO_ROOM)


def change_pieces(canvas: Canvas, stroke: strokes.Piece | strokes.MovePiece | strokes.ErasePiece) -> None:
    """The game has the last word: a stroke that would make the set-up fail is refused."""
    for block in setups(canvas.model.main):
        canvas.edit(*lines.opened_out(block, block.body))
    canvas.commit()
    canvas.make_playable()
    before, end = read_set_up(canvas.compilation), None
    match stroke:
        case strokes.Piece():
            end = canvas.space(stroke.at)
            _add(canvas, before, stroke, end)
        case strokes.MovePiece():
            end = canvas.space(stroke.end)
            _move(canvas, before, canvas.space(stroke.start), end)
        case strokes.ErasePiece():
            _move(canvas, before, canvas.space(stroke.at), None)
    canvas.commit(runnable=True)
    after = read_set_up(canvas.compilation)
    if before.failure or after is before:
        return
    # A line with a list of spaces does not fail where a piece may not stand. It takes another of them.
    if end and (after.failure.code in _NO_PLACE if after.failure else _standing(after, end) <= _standing(before, end)):
        raise Refusal(f"The rules do not let that piece stand at {canvas.model.geometry.name(end)}")
    if after.failure:
        raise Refusal(f"The set-up would fail: {after.failure.message}")


def _standing(set_up: SetUp, space: int) -> Counter[tuple[str, str | None]]:
    return Counter((piece.kind, piece.owner) for piece in set_up.pieces if piece.space == space)


def _add(canvas: Canvas, set_up: SetUp, stroke: strokes.Piece, space: int) -> None:
    model = canvas.model
    if unit := unit_named(model, stroke.kind):
        if not any(piece.kind == stroke.kind and piece.space == space for piece in set_up.pieces):
            _set_start(canvas, unit, space)
        return
    # A family with no table is its own one kind.
    kinds = {family: [kind.name for kind in family.kinds] or [family.name] for family in model.families}
    family = next((family for family, names in kinds.items() if stroke.kind in names), None)
    if family is None:
        raise Refusal(f"There is no kind of piece called {stroke.kind}")
    if stroke.owner is not None and stroke.owner not in (player.name for player in model.players):
        raise Refusal(f"There is no player called {stroke.owner}")
    piece = Standing(stroke.kind, stroke.owner, space)
    hosts = (line for line in reversed(set_up.placings) if _can_take(model, set_up, line, piece, family.secret))
    if host := next(hosts, None):
        _rewrite(canvas, set_up, [*set_up.pieces, attrs.evolve(piece, placing=host)], host, {space})
    else:
        text = _line(model, [piece], "hidden " if family.secret else "")
        _add_to_setup(canvas, text, [line.node for line in set_up.placings if line.owner == piece.owner], set_up, space)


def _can_take(model: Model, set_up: SetUp, line: Placing, piece: Standing, is_hidden: bool) -> bool:
    """Whether a line is a stack on the piece's space, or a list of such pieces that each have a space to themselves."""
    node = line.node
    is_own = line.is_in_setup and node.span.source is model.main.parsed.source
    if not is_own or line.owner != piece.owner or node.name or node.settings or bool(node.hidden) != is_hidden:
        return False
    is_alike = set(line.kinds) == {piece.kind}
    if line.spaces == (piece.space,):
        return is_alike or not is_hidden
    crowd = Counter(other.space for other in set_up.pieces)
    is_exact = len(line.kinds) == len(line.spaces) and all(crowd[space] == 1 for space in line.spaces)
    return is_alike and is_exact and not crowd[piece.space] and _lists_its_spaces(model, line)


def _lists_its_spaces(model: Model, line: Placing) -> bool:
    where = line.node.where
    items = where.items if isinstance(where, syntax.ListOf) else [where]
    return [item.span.text for item in items if item] == list(map(model.geometry.name, line.spaces))


def _add_to_setup(canvas: Canvas, text: str, kin: Sequence[syntax.Node], set_up: SetUp, space: int) -> None:
    """Before anyone is asked anything, and after any line that would find the space taken."""
    module = canvas.model.main
    block = next(iter(setups(module)), None)
    if block is None:
        canvas.edit(lines.after(end_of_the_maps(module), f"setup {{\n{lines.INDENT}{text}\n}}", apart=True))
        return
    opening = list(itertools.takewhile(_asks_nothing, block.body))
    harmless = {line.node for line in set_up.placings if space not in line.spaces}
    anchors = [line for line in opening if line in kin or line not in harmless]
    if opening:
        canvas.edit(lines.after(anchors[-1] if any(line in kin for line in opening) else opening[-1], text))
    else:
        canvas.edit(lines.before(block.body[0], text) if block.body else lines.inside_empty(block, text))


def _asks_nothing(statement: syntax.Node) -> bool:
    return not any(isinstance(node, syntax.Ask | syntax.Allow | syntax.Run) for node in syntax.walk(statement))


def _move(canvas: Canvas, set_up: SetUp, start: int, end: int | None) -> None:
    piece = next((piece for piece in reversed(set_up.pieces) if piece.space == start), None)
    if piece is None or start == end:
        return
    if piece.placing:
        moved = [attrs.evolve(piece, space=end)] if end else []
        place = set_up.pieces.index(piece)
        pieces = [*set_up.pieces[:place], *moved, *set_up.pieces[place + 1 :]]
        _rewrite(canvas, set_up, pieces, piece.placing, {start, end or start})
    elif unit := unit_named(canvas.model, piece.kind):
        _set_start(canvas, unit, end)
    else:
        message = f"The rules work out where this {piece.kind} starts, so it can be changed only in the text"
        raise Refusal(message, line_of(canvas.model, piece))


def _rewrite(canvas: Canvas, set_up: SetUp, pieces: Sequence[Standing], first: Placing, changed: set[int]) -> None:
    """A line that has a choice of spaces takes the emptiest. So later ones that could choose anew are spelt out too."""
    crowd = Counter(piece.space for piece in pieces)
    for line in set_up.placings[set_up.placings.index(first) :]:
        if line is first or (len(line.spaces) > 1 and not changed.isdisjoint(line.spaces)):
            groups: dict[int | None, list[Standing]] = {}  # By their space. Those that stand alone share a list.
            for piece in (piece for piece in pieces if piece.placing is line):
                groups.setdefault(piece.space if crowd[piece.space] > 1 else None, []).append(piece)
            node = line.node
            hidden, name = "hidden " if node.hidden else "", f" as {node.name.text}" if node.name else ""
            settings = f" with {', '.join(map(lines.words, node.settings))}" if node.settings else ""
            written = [_line(canvas.model, group, hidden, name) + settings for group in groups.values()]
            canvas.edit(*lines.rewritten(node, written))


def _line(model: Model, pieces: Sequence[Standing], hidden: str, name: str = "") -> str:
    counts = Counter(piece.kind for piece in pieces)
    lots = ", ".join(kind if count == 1 else f"{count} {kind}" for kind, count in counts.items())
    spaces = dict.fromkeys(piece.space for kind in counts for piece in pieces if piece.kind == kind)
    owner = f" for {pieces[0].owner}" if pieces[0].owner else ""
    return f"place {hidden}{lots}{name}{owner} at {', '.join(map(model.geometry.name, spaces))}"


def _set_start(canvas: Canvas, unit: Member, space: int | None) -> None:
    model, place = canvas.model, canvas.model.box.order_of_battle[unit].span
    parts = (part for family in model.families for part in tables.parts_of(model, family))
    part, row = next((part, row) for part in parts for row in part.table if starts_in(place, row.span))
    kept = [words for words in map(lines.words, part.cells(row).get("starts", ())) if words in _HOW_IT_STARTS]
    start = model.geometry.name(space) if space else "reserve"
    tables.set_cells(canvas, part, row, {"starts": ", ".join([start, *kept])})
