"""Finds the hexes that a scenario names, for when a second map or a new size changes their labels."""

import re
from collections.abc import Iterator

from scnc.compiler.tools.model import Model, Module, Variable
from scnc.compiler.tools.types import SPACE, Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit
from scnc.dsl.source import Span
from scnc.dsl.tokens import tokenize
from scnc.frontends.authoring.painting.canvas import Board, Canvas, boards_of, is_shipped
from scnc.runtime.engine.geometry import Layer

_TYPED_LABEL = re.compile(r"(?<![\w.])(?:(\w+)\.)?(\w+)(?![\w.])")
_TYPED_ARGUMENT = re.compile(r"\[[^\]]*|[^\s,:\[\]]+")  # A set, or one word.
Mention = tuple[Span, bool]  # A label, and whether it is plain which board is meant.


def _mentions(model: Model, module: Module, layer: Layer) -> Iterator[Mention]:
    hex_boards = {board.node: board.layer for board in boards_of(model) if not board.is_boxes}
    # The parse of a file lacks what stands between braces in quoted words.
    checked = [node for node in model.type_of if node.span.source is module.parsed.source]
    for top, nodes in [*((top, syntax.walk(top)) for top in module.parsed.declarations), (None, checked)]:
        inside = hex_boards.get(top) if isinstance(top, syntax.Board) else None
        for node in nodes:
            match node:
                case syntax.Spot(second=None, first=label) if inside is layer:
                    yield label.span, True
                case syntax.Spot(second=None, first=label) if inside is None and label.text not in module.visible:
                    yield label.span, False
                case syntax.Spot(first=board, second=syntax.Node() as label) if board.text == layer.name:
                    yield label.span, True
                case syntax.Attribute(subject=syntax.Name(text=layer.name), name=label):
                    yield label.span, True
                case syntax.Number() if node in model.hex_numbers:
                    yield node.span, False
                case syntax.Name() if model.type_of.get(node) == SPACE and _is_no_name(model, module, node):
                    yield node.span, False
                case syntax.Do() | syntax.Refuse():
                    yield from _in_an_action(model, node, layer)
                case syntax.SetOption(name=name) if isinstance(option := module.visible.get(name.text), Variable):
                    if _holds_spaces(option.type):
                        yield from _typed(Span(node.span.source, name.span.end, node.span.end), layer)


def _is_no_name(model: Model, module: Module, word: syntax.Name) -> bool:
    return word.text not in module.visible and word.text not in model.locals.get(word, {})


def _holds_spaces(kind: Type) -> bool:
    return _holds_spaces(kind.item) if kind.item else kind == SPACE


def _in_an_action(model: Model, step: syntax.Do | syntax.Refuse, layer: Layer) -> Iterator[Mention]:
    """Only its parameter tells whether a word such as M4 is a hex or a tank."""
    source, end = step.span.source, step.because.span.start if isinstance(step, syntax.Refuse) else step.span.end
    words = list(_TYPED_ARGUMENT.finditer(source.text, step.player.span.end, end))
    signatures = [action.parameters for verb in words[:1] for action in model.actions if action.name == verb[0]]
    for place, argument in enumerate(words[1:]):
        kinds = [parameters[place].type for parameters in signatures if place < len(parameters)]
        if not kinds or any(map(_holds_spaces, kinds)):
            yield from _typed(Span(source, *argument.span()), layer)


def _typed(words: Span, layer: Layer) -> Iterator[Mention]:
    """In what a test types as a player would, which the parser leaves as text."""
    for word in _TYPED_LABEL.finditer(words.source.text, words.start, words.end):
        if word[1] in (None, layer.name):
            yield Span(words.source, *word.span(2)), word[1] is not None


def hexes_named(canvas: Canvas, board: Board) -> dict[Span, bool]:
    """Each label of the board in the designer's files, and whether it is plain which board is meant."""
    model, layer = canvas.model, board.layer
    others = [other for other in model.geometry.layers if other is not layer]

    def is_ours(label: str, is_plain: bool) -> bool:
        space = layer.find(label)
        is_elsewhere = any(model.board.terrain[other.find(label)] for other in others)
        return bool(space) and (is_plain or bool(model.board.terrain[space]) or not is_elsewhere)

    modules = (module for module in model.modules if layer.name in module.visible and not is_shipped(module))
    mentions = (mention for module in modules for mention in _mentions(model, module, layer))
    return {span: is_plain for span, is_plain in mentions if is_ours(span.text, is_plain)}


def labels_in_prose(model: Model, layer: Layer) -> Iterator[Span]:
    """The quoted words and comments that seem to name a hex. A T34 may as well be a tank, so they are never changed."""
    for source in (module.parsed.source for module in model.modules if not is_shipped(module)):
        code, comments = tokenize(source)
        for token in sorted([*comments, *(one for one in code if one.kind == "STRING")], key=lambda one: one.start):
            words = re.findall(r"(?<![#\w])[A-Z\d]+\b", re.sub(r"\{.*?\}", "", token.text))
            if any(map(layer.find, words)):
                yield Span(source, token.start, token.end)


def name_the_board(canvas: Canvas, board: Board) -> None:
    """Wherever a hex or an edge goes without, since this has been the only board of hexes."""
    name = board.layer.name
    bare = (span for span, is_plain in hexes_named(canvas, board).items() if not is_plain)
    canvas.edit(*(Edit(span, f"{name}.{span.text}") for span in bare))
    for module in canvas.model.modules:
        nodes = [] if is_shipped(module) else [node for top in module.parsed.declarations for node in syntax.walk(top)]
        named = {node.pieces for node in nodes if isinstance(node, syntax.Select) and node.operator == "of"}
        edges = (node.span for node in nodes if isinstance(node, syntax.Rim) and node not in named)
        canvas.edit(*(Edit(span, f"{span.text} of {name}") for span in edges))
