"""Says what is under the pointer: a rule's words, a piece's values, a hex's label and region."""

import re
from pathlib import Path

from scnc.compiler.tools.model import Family, Model
from scnc.dsl import syntax
from scnc.dsl.formatter.columns import CELL
from scnc.dsl.source import Span
from scnc.frontends.authoring.lsp import glossary, rule_sets
from scnc.frontends.authoring.lsp.descriptions import describe, describe_function, describe_space, excerpt, with_type
from scnc.frontends.authoring.lsp.figures import Figures
from scnc.frontends.authoring.lsp.functions import FUNCTIONS
from scnc.frontends.authoring.lsp.markdown import code_block, escaped
from scnc.frontends.authoring.lsp.project import Analysis
from scnc.runtime import Program


def hover(analysis: Analysis, offset: int, program: Program | None = None) -> tuple[Span, str] | None:
    """A place, and Markdown about it. `program` works out figures until the analysis has been examined."""
    model = analysis.model
    if model is None or analysis.module is None:
        return None
    trail = _trail(analysis, offset)
    figures = Figures(model, analysis.examined.program if analysis.examined else program)
    if mention := analysis.index.at(analysis.source, offset):
        if mention.symbol:
            return mention.span, describe(figures, mention.symbol)
        is_in_a_card = mention.is_built_in and any(isinstance(node, syntax.Card) for node in trail)
        meaning = glossary.IN_A_CARD.get(mention.name, "") if is_in_a_card else ""
        return mention.span, _explained(with_type(mention.name, mention.type), meaning)
    if trail and (found := _first_word(trail[-1], offset)):
        return found
    if len(trail) < 2:
        return None
    *_, parent, node = trail
    if isinstance(parent, syntax.Use) and node is parent.what and (used := analysis.module.opened.get(parent)):
        summary = rule_sets.summary(used.parsed.declarations, lambda note: figures.fill(note, used))
        return node.span, _explained(f"use {node.span.text}", summary)
    if isinstance(parent, syntax.WaiveByLabel) and node is parent.words and (rule := analysis.index.waived_by(parent)):
        place = f"{escaped(Path(rule.span.source.name).name)}, line {rule.span.line}"
        return node.span, f"{code_block(excerpt(rule.span))}\n\n*{place}*"
    if isinstance(node, syntax.Name) and (sense := _meaning(analysis, trail, node)):
        kind = model.type_of.get(parent) if isinstance(parent, syntax.Attribute) else None
        return node.span, _explained(with_type(node.text, kind), sense)
    if isinstance(parent, syntax.Call) and isinstance(node, syntax.Name) and node.text in FUNCTIONS:
        return node.span, describe_function(node.text)
    span, space = _space_at(model, trail, offset)
    if space:
        return span, describe_space(model, space)
    if isinstance(parent, syntax.Attribute) and node is parent.name and parent in model.type_of:
        return node.span, code_block(f"{node.span.text}: {model.type_of[parent]}")
    return None


def definition(analysis: Analysis, offset: int) -> Span | None:
    """Where the name, the file or the waived rule at a place is declared."""
    if mention := analysis.index.at(analysis.source, offset):
        return None if mention.is_built_in else mention.home
    for declaration in _trail(analysis, offset)[:1]:
        if isinstance(declaration, syntax.Use) and (used := analysis.used_by(declaration)):
            return Span(used.parsed.source, 0, 0)
        if rule := analysis.index.waived_by(declaration):
            return next(child.span for child in syntax.children(rule) if isinstance(child, syntax.Label))
    return None


def _trail(analysis: Analysis, offset: int) -> list[syntax.Node]:
    """The nodes that hold a place, from its declaration down."""
    declaration = analysis.index.declaration_at(Span(analysis.source, offset, offset)) if analysis.module else None
    return (
        [node for node in syntax.walk(declaration) if node.span.start <= offset <= node.span.end] if declaration else []
    )


def _explained(code: str, meaning: str) -> str:
    return f"{code_block(code)}\n\n{meaning}".strip()


def _first_word(line: syntax.Node, offset: int) -> tuple[Span, str] | None:
    word = re.match(r"\w+", line.span.text[:20])
    if type(line) not in glossary.LINES or word is None or offset > line.span.start + word.end():
        return None
    return Span(line.span.source, line.span.start, line.span.start + word.end()), _explained(
        *glossary.LINES[type(line)]
    )


def _meaning(analysis: Analysis, trail: list[syntax.Node], name: syntax.Name) -> str | None:
    """Of a word that the language gives."""
    match parent := trail[-2]:
        case syntax.Attribute() if name is parent.name:
            subject = analysis.index.at(analysis.source, parent.subject.span.end)
            is_deck = subject and isinstance(subject.symbol, Family) and subject.symbol.is_deck
            return (glossary.PARTS_OF_DECKS if is_deck else glossary.ATTRIBUTES).get(name.text)
        case syntax.Is() | syntax.Show() | syntax.Setting():
            return glossary.ATTRIBUTES.get(name.text)
        case syntax.Quota() | syntax.Did() | syntax.Variable():
            return glossary.PERIODS.get(name.text)
        case syntax.Row() if parent.cells[0]:
            return glossary.HEADINGS.get(parent.cells[0][0].span.text, {}).get(name.text)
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
