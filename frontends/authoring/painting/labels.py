"""Respells the hexes that a scenario names, when a second map or a hundredth column changes their labels."""

import re
from collections.abc import Iterator

from scnc.compiler.tools.model import Model, Module
from scnc.compiler.tools.types import SPACE
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit
from scnc.dsl.source import Span
from scnc.frontends.authoring.painting.canvas import Board, Canvas, boards_of, is_shipped
from scnc.runtime.engine.geometry import Layer

_TYPED_LABEL = re.compile(r"(?<![\w.])(?:(\w+)\.)?(\w+)(?![\w.])")
Mention = tuple[Span, bool]  # A label, and whether it is plain which board is meant.


def _mentions(model: Model, module: Module, layer: Layer) -> Iterator[Mention]:
    hex_boards = {board.node: board.layer for board in boards_of(model) if not board.is_boxes}
    for declaration in module.parsed.declarations:
        inside = hex_boards.get(declaration) if isinstance(declaration, syntax.Board) else None
        for node in syntax.walk(declaration):
            match node:
                case syntax.Spot(second=None, first=label) if inside in (None, layer):
                    yield label.span, inside is layer
                case syntax.Spot(first=board, second=syntax.Node() as label) if board.text == layer.name:
                    yield label.span, True
                case syntax.Attribute(subject=syntax.Name(text=layer.name), name=label):
                    yield label.span, True
                case syntax.Number() if node in model.hex_numbers:
                    yield node.span, False
                case syntax.Name() if model.type_of.get(node) == SPACE and _is_no_name(model, module, node):
                    yield node.span, False
                case syntax.Do() | syntax.Refuse():
                    yield from _typed(node, layer)


def _is_no_name(model: Model, module: Module, word: syntax.Name) -> bool:
    return word.text not in module.visible and word.text not in model.locals.get(word, {})


def _typed(step: syntax.Do | syntax.Refuse, layer: Layer) -> Iterator[Mention]:
    """In an action that a test types."""
    source, end = step.span.source, step.because.span.start if isinstance(step, syntax.Refuse) else step.span.end
    for word in _TYPED_LABEL.finditer(source.text, step.player.span.end, end):
        if word[1] in (None, layer.name):
            yield Span(source, *word.span(2)), word[1] is not None


def _hexes_named(canvas: Canvas, board: Board) -> Iterator[Mention]:
    for module in canvas.model.modules:
        if not is_shipped(module):
            yield from (one for one in _mentions(canvas.model, module, board.layer) if board.layer.find(one[0].text))


def name_the_board(canvas: Canvas, board: Board) -> None:
    """Wherever a hex or an edge goes without, since this has been the only board of hexes."""
    name = board.layer.name
    canvas.edit(*(Edit(span, f"{name}.{span.text}") for span, is_plain in _hexes_named(canvas, board) if not is_plain))
    for module in canvas.model.modules:
        nodes = [] if is_shipped(module) else [node for top in module.parsed.declarations for node in syntax.walk(top)]
        named = {node.pieces for node in nodes if isinstance(node, syntax.Select) and node.operator == "of"}
        edges = (node.span for node in nodes if isinstance(node, syntax.Rim) and node not in named)
        canvas.edit(*(Edit(span, f"{span.text} of {name}") for span in edges))


def renumber(canvas: Canvas, board: Board, resized: Layer) -> None:
    """For a `numbered` board whose labels gain or lose a digit. A hex that is lost keeps its label."""
    for span, _ in _hexes_named(canvas, board):
        if space := resized.space_at(*board.layer.cell(board.layer.find(span.text))):
            canvas.edit(Edit(span, resized.label(space)))
