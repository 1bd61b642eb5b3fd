"""Says what is under the pointer: a rule's words, a piece's values, a hex's label and region."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from scnc.compiler.tools import types
from scnc.compiler.tools.constants import column_values
from scnc.compiler.tools.model import Action, Box, Clause, Enumeration, Family, Label, Member, Model, Symbol, Value
from scnc.dsl import syntax
from scnc.dsl.formatter.columns import CELL
from scnc.dsl.source import Span
from scnc.frontends.authoring.lsp.functions import FUNCTIONS
from scnc.frontends.authoring.lsp.project import Analysis
from scnc.runtime.records import spoken

_MOST_LISTED = 24


def hover(analysis: Analysis, offset: int) -> tuple[Span, str] | None:
    """A place, and Markdown about it."""
    model, module = analysis.model, analysis.module
    if model is None or module is None:
        return None
    if mention := analysis.index.at(analysis.source, offset):
        if mention.symbol:
            return mention.span, describe(model, mention.symbol)
        return mention.span, _code(
            mention.span.text + f": {mention.type}" * (mention.type not in (None, types.UNKNOWN))
        )
    declaration = analysis.index.declaration_at(Span(analysis.source, offset, offset))
    trail = (
        [node for node in syntax.walk(declaration) if node.span.start <= offset <= node.span.end] if declaration else []
    )
    if len(trail) < 2:
        return None
    *_, parent, node = trail
    if isinstance(parent, syntax.Call) and isinstance(node, syntax.Name) and node.text in FUNCTIONS:
        return node.span, describe_function(node.text)
    span, space = _space_at(model, trail, offset)
    if space is not None:
        return span, _describe_space(model, space)
    kind = model.type_of.get(parent) if isinstance(parent, syntax.Attribute) and node is parent.name else None
    return (node.span, _code(f"{node.span.text}: {kind}")) if kind else None


def plain_text(text: str) -> str:
    """A designer's words, which Markdown must not take for its own."""
    return re.sub(r"[\\`*_\[\]<>#|~&!]", r"\\\g<0>", text)


def _code(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}scn\n{text}\n{fence}"


def _some(items: Iterable[str], separator: str = ", ") -> str:
    items = list(items)
    more = len(items) - _MOST_LISTED
    return separator.join(items[:_MOST_LISTED] + [f"and {more:,} more"] * (more > 0))


def _words(label: Label) -> str:
    return plain_text(label.text) + " *(a ruling)*" * label.ruling


def describe_function(name: str) -> str:
    usage, meaning = FUNCTIONS[name]
    return f"{_code(usage)}\n\n{meaning}"


def heading(symbol: Symbol) -> str:
    """One line, much as the thing is declared."""
    if isinstance(symbol, Member):
        family = symbol.type.family
        return f"{family.name} kind {symbol.name}" if family else f"{symbol.noun} {symbol.name}"
    known: Any = symbol
    given = [(one.name, one.type) for one in known.parameters] if isinstance(symbol, Action) else None
    inputs = ", ".join(
        f"{name}: {kind}" for name, kind in given or getattr(known, "keys", getattr(known, "parameters", []))
    )
    inputs = (
        "" if not inputs or isinstance(symbol, Clause) else f"[{inputs}]" if hasattr(known, "keys") else f"({inputs})"
    )
    kind = None if isinstance(symbol, Enumeration) else getattr(known, "type", None)
    noun = "piece" if isinstance(symbol, Family) else "variable" if symbol.noun == "internal" else symbol.noun
    return f"{noun} {symbol.name}{inputs}" + f": {kind}" * (kind not in (None, types.UNKNOWN))


def describe(model: Model, symbol: Symbol) -> str:
    place = f"{plain_text(symbol.module.stored_name)}, line {symbol.span.line}" if symbol.span.end else "Built in"
    parts = [_code(heading(symbol)), _words(symbol.label), _remarks(symbol), *_details(model, symbol), f"*{place}*"]
    return "\n\n".join(filter(None, parts))


def _remarks(symbol: Symbol) -> str:
    """The comment just above a declaration."""
    source, number, lines = symbol.span.source, symbol.span.line, list[str]()
    starts = {comment.line for comment in symbol.module.parsed.comments}
    while symbol.span.end and number - 1 in starts and (line := source.line(number := number - 1).strip())[0] == "#":
        lines.insert(0, line.lstrip("# "))
    return plain_text(" ".join(lines))


def _details(model: Model, symbol: Symbol) -> Iterator[str]:
    node = symbol.node
    match symbol:
        case Member(role="kind"):
            yield _kind_values(model, symbol)
        case Member(role="region" | "zone" | "layer") if symbol.index < len(model.board.get("regions", ())):
            entry = model.board["regions"][symbol.index]
            yield plain_text(entry["label"])
            yield f"Terrain: {_member(model, 'Terrain', entry['terrain'])}" if entry["terrain"] else ""
            spaces = entry["spaces"] or []
            yield f"{len(spaces):,} space{'s' * (len(spaces) != 1)}: {_some(_label(model, one) for one in spaces)}"
        case Member():
            yield ", ".join(
                name if value is True else plain_text(f"{name} {value}") for name, value in symbol.details.items()
            )
        case Box() if symbol.space:
            yield _describe_space(model, symbol.space)
        case Family():
            yield (
                "Attributes: " + _some(plain_text(entry.name) for entry in symbol.attributes)
                if symbol.attributes
                else ""
            )
            yield "Kinds: " + _some(plain_text(kind.name) for kind in symbol.kinds) if symbol.kinds else ""
        case Enumeration():
            yield _some(plain_text(member.name) for member in symbol.members if member.name in member.module.own)
        case Clause() if node is not None and not isinstance(node, syntax.Trigger):
            yield _code(_source(node.span))
        case Value() | Action():
            yield _code(f"= {_source(node.base.span)}") if isinstance(node, syntax.Value) else ""
            yield _some((f"- {line}" for clause in symbol.clauses if (line := _rule(clause))), "\n")
    if isinstance(node, syntax.Option):
        yield f"Default: {plain_text(node.default.span.text)}"


def _source(span: Span) -> str:
    return span.text if len(span.text) <= 600 else span.text[:600] + " ..."


def _rule(clause: Clause) -> str:
    if not clause.label.text or clause.effect == "advice":
        return ""
    effect = clause.node.change.span.text if isinstance(clause.node, syntax.Modify) else clause.effect
    waivers = "".join(f" (waived: {_words(waiver.label)})" for waiver in clause.waivers)
    return f"**{plain_text(' '.join(effect.split())[:60])}** {_words(clause.label)}{waivers}"


def _member(model: Model, enum: str, index: int) -> str:
    return plain_text(model.enums[enum].members[index].name)


def _label(model: Model, space: int) -> str:
    return plain_text(model.geometry.layer_of[space].label(space))


def _shown(model: Model, value: Any, kind: types.Type) -> str:
    if value is None or value == []:
        return "none"
    if kind.item is not None:
        return ", ".join(_shown(model, item, kind.item) for item in (value if kind.is_list else [value]))
    if kind.name in model.enums:
        return _member(model, kind.name, value)
    return _label(model, value) if kind == types.SPACE else plain_text(spoken(value))


def _kind_values(model: Model, kind: Member) -> str:
    rows = [(column.name, _shown(model, value, column.type)) for column, value in column_values(kind).items()]
    rows += [(name, plain_text(str(value))) for name, value in kind.details.items()]
    return "\n".join(f"- {plain_text(name)}: **{value}**" for name, value in rows if value)


def _space_at(model: Model, trail: list[syntax.Node], offset: int) -> tuple[Span, int | None]:
    """The hex that a cell draws or a label names."""
    board, (parent, node) = trail[0], trail[-2:]
    layers = {layer.name: layer for layer in model.geometry.layers if layer.shape != "boxes"}
    layer = layers.get(board.name.text) if isinstance(board, syntax.Board) else None
    if isinstance(parent, syntax.Drawing) and parent.role != "legend" and layer:
        rows = (line for line in re.finditer("[^\n]+", node.span.text) if CELL.search(line[0]))
        for row, line in enumerate(rows):
            start = node.span.start + line.start()
            for column, cell in enumerate(CELL.finditer(line[0])) if start <= offset <= start + len(line[0]) else ():
                if start + cell.start() <= offset <= start + cell.end():
                    return Span(node.span.source, start + cell.start(), start + cell.end()), layer.space_at(
                        column, row
                    ) or None
    if isinstance(parent, syntax.Spot) and parent.second:
        layer = layers.get(parent.first.text)
    elif isinstance(parent, syntax.Attribute):
        layer = layers.get(parent.subject.span.text)
    elif isinstance(node, syntax.Number) and not isinstance(parent, syntax.Spot):
        return node.span, None
    found = [space for one in ([layer] if layer else layers.values()) if (space := one.find(node.span.text))]
    return node.span, found[0] if len(found) == 1 else None


def _describe_space(model: Model, space: int) -> str:
    board, layer = model.board, model.geometry.layer_of[space]
    title = f"**{_label(model, space)}** on {plain_text(layer.name)}"
    if not board["terrain"][space]:
        return f"{title}: a hole in the map"

    def areas(role: str) -> list[str]:
        inside = (
            place
            for place, one in enumerate(board["regions"])
            if one["role"] == role and space in (one["spaces"] or ())
        )
        return [_member(model, "Region", place) for place in inside]

    def joined(feature: int, ends: tuple[int, int]) -> str:
        return f"{_member(model, 'Terrain', feature)} to {plain_text(model.geometry.name(sum(ends) - space))}"

    facts = {
        "Terrain": [_member(model, "Terrain", board["terrain"][space])],
        "Region": areas("region") or ["none"],
        "Elevation": [str(board["elevation"][space])] * bool(board["elevation"][space]),
        "Zones": areas("zone"),
        "Marks": [_member(model, "Terrain", mark) for where, mark in board["marks"] if where == space],
        "Hexsides": [joined(side, (a, b)) for a, b, side in board["sides"] if space in (a, b)],
        "Links": [joined(one["kind"], ends) for one in board["links"] if space in (ends := (one["from"], one["to"]))],
    }
    return "\n".join([title, "", *(f"- {name}: {_some(values)}" for name, values in facts.items() if values)])
