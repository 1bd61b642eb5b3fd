"""Says what is under the pointer: a rule's words, a piece's values, a hex's label and region."""

import re

from scnc.compiler.tools.model import Model
from scnc.dsl import syntax
from scnc.dsl.formatter.columns import CELL
from scnc.dsl.source import Span
from scnc.frontends.authoring.lsp.descriptions import describe, describe_function, describe_space, with_type
from scnc.frontends.authoring.lsp.functions import FUNCTIONS
from scnc.frontends.authoring.lsp.markdown import code_block
from scnc.frontends.authoring.lsp.project import Analysis


def hover(analysis: Analysis, offset: int) -> tuple[Span, str] | None:
    """A place, and Markdown about it."""
    model = analysis.model
    if model is None or analysis.module is None:
        return None
    if mention := analysis.index.at(analysis.source, offset):
        if mention.symbol:
            return mention.span, describe(model, mention.symbol)
        return mention.span, code_block(with_type(mention.span.text, mention.type))
    declaration = analysis.index.declaration_at(Span(analysis.source, offset, offset))
    if declaration is None:
        return None
    trail = [node for node in syntax.walk(declaration) if node.span.start <= offset <= node.span.end]
    if len(trail) < 2:
        return None
    *_, parent, node = trail
    if isinstance(parent, syntax.Call) and isinstance(node, syntax.Name) and node.text in FUNCTIONS:
        return node.span, describe_function(node.text)
    span, space = _space_at(model, trail, offset)
    if space:
        return span, describe_space(model, space)
    if isinstance(parent, syntax.Attribute) and node is parent.name and parent in model.type_of:
        return node.span, code_block(f"{node.span.text}: {model.type_of[parent]}")
    return None


def _space_at(model: Model, trail: list[syntax.Node], offset: int) -> tuple[Span, int | None]:
    """The hex that a cell draws or a label names."""
    declaration = trail[0]
    *_, parent, node = trail
    layers = {layer.name: layer for layer in model.geometry.layers if layer.shape != "boxes"}
    layer = layers.get(declaration.name.text) if isinstance(declaration, syntax.Board) else None
    is_in_a_map = isinstance(parent, syntax.Drawing) and parent.role != "legend"
    if layer and is_in_a_map and (cell := _cell_at(node.span, offset)):
        span, column, row = cell
        return span, layer.space_at(column, row)
    if isinstance(parent, syntax.Spot) and parent.second:
        layer = layers.get(parent.first.text)
    elif isinstance(parent, syntax.Attribute):
        layer = layers.get(parent.subject.span.text)
    elif isinstance(node, syntax.Number) and not isinstance(parent, syntax.Spot):
        return node.span, None
    candidates = [layer] if layer else list(layers.values())
    found = [space for candidate in candidates if (space := candidate.find(node.span.text))]
    return node.span, found[0] if len(found) == 1 else None


def _cell_at(grid: Span, offset: int) -> tuple[Span, int, int] | None:
    """The cell of a drawn grid, with its column and row."""
    rows = (line for line in re.finditer("[^\n]+", grid.text) if CELL.search(line[0]))
    for row, line in enumerate(rows):
        start = grid.start + line.start()
        if not start <= offset <= start + len(line[0]):
            continue
        for column, cell in enumerate(CELL.finditer(line[0])):
            span = Span(grid.source, start + cell.start(), start + cell.end())
            if span.start <= offset <= span.end:
                return span, column, row
    return None
