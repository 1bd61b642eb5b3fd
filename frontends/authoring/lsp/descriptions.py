"""Describes a symbol, a built-in function or a space, in Markdown."""

from collections.abc import Iterable, Iterator

from scnc.compiler.tools import types
from scnc.compiler.tools.constants import Constant, column_values, later_values
from scnc.compiler.tools.editing import PlaceValue
from scnc.compiler.tools.model import (
    Action,
    Attribute,
    Bag,
    Box,
    Clause,
    Die,
    Ending,
    Enumeration,
    Event,
    Family,
    Member,
    Model,
    Movement,
    Places,
    Routine,
    Signature,
    Symbol,
    Value,
    Variable,
)
from scnc.dsl import syntax
from scnc.dsl.formatter import on_one_line
from scnc.dsl.source import Span
from scnc.frontends.authoring.lsp.figures import Figures
from scnc.frontends.authoring.lsp.functions import FUNCTIONS
from scnc.frontends.authoring.lsp.markdown import code_block, escaped
from scnc.runtime.records import spoken

_MOST_LISTED = 24
_LONGEST_EXCERPT = 600


def describe_function(name: str) -> str:
    usage, meaning = FUNCTIONS[name]
    return f"{code_block(usage)}\n\n{meaning}"


def describe(figures: Figures, symbol: Symbol) -> str:
    place = f"{escaped(symbol.module.stored_name)}, line {symbol.span.line}" if symbol.span.end else "Built in"
    parts = [
        code_block(heading(symbol)),
        _words(symbol, figures),
        _remarks(symbol),
        *_details(figures, symbol),
        f"*{place}*",
    ]
    return "\n\n".join(part for part in parts if part)


def heading(symbol: Symbol) -> str:
    """One line, much as the thing is declared."""
    title = f"{symbol.noun} {symbol.name}"
    match symbol:
        case Member() if symbol.type.family:
            family = symbol.type.family
            sort = "card" if family.is_deck else "unit" if symbol.is_named_unit else "kind"
            return f"{family.name} {sort} {symbol.name}"
        case Family():
            return f"{'deck' if symbol.is_deck else 'piece'} {symbol.name}"
        case Bag():
            return f"bag {symbol.name} of {symbol.node.family.text}"
        case Places():
            return f"places {symbol.name}"
        case Attribute() | PlaceValue():
            return with_type(title, symbol.type)
        case Variable():
            noun = "variable" if symbol.noun == "internal" else symbol.noun
            return with_type(f"{noun} {symbol.name}{_inputs(symbol.keys, '[', ']')}", symbol.type)
        case Value():
            return with_type(title + _inputs(symbol.parameters), symbol.type)
        case Action():
            return title + _inputs([(parameter.name, parameter.type) for parameter in symbol.parameters])
        case Movement() | Event() | Routine() | Ending():
            return title + _inputs(symbol.parameters)
    return title


def with_type(text: str, kind: types.Type | None) -> str:
    return text if kind in (None, types.UNKNOWN) else f"{text}: {kind}"


def _inputs(signature: Signature, opening: str = "(", closing: str = ")") -> str:
    if not signature:
        return ""
    return opening + ", ".join(f"{name}: {kind}" for name, kind in signature) + closing


def _words(symbol: Symbol, figures: Figures) -> str:
    words = escaped(figures.fill(symbol.label.text, symbol.module))
    return f"{words} *(a ruling)*" if symbol.label.ruling else words


def _remarks(symbol: Symbol) -> str:
    """The comment just above a declaration."""
    if not symbol.span.end:
        return ""
    commented = {comment.line for comment in symbol.module.parsed.comments}
    lines = []
    for number in range(symbol.span.line - 1, 0, -1):
        line = symbol.span.source.line(number).strip()
        if number not in commented or not line.startswith("#"):
            break
        lines.append(line.lstrip("# "))
    return escaped(" ".join(reversed(lines)))


def _details(figures: Figures, symbol: Symbol) -> Iterator[str]:
    model, node = figures.model, symbol.node
    match symbol:
        case Member(role="kind"):
            yield _kind_values(figures, symbol)
        case Member(role="region" | "zone" | "layer") if symbol.index < len(model.board.regions):
            yield from _region_details(model, symbol)
        case Member():
            styles = symbol.details.items()
            yield ", ".join(name if value is True else escaped(f"{name} {value}") for name, value in styles)
        case Box() if symbol.space:
            yield describe_space(model, symbol.space)
        case Family():
            if symbol.declared_attributes:
                yield "Attributes: " + _some(escaped(attribute.name) for attribute in symbol.declared_attributes)
            if symbol.is_deck:
                yield "Cards: " + _some(
                    f"{escaped(one.label.text or one.name)} ×{one.details.get('counters', 1)}" for one in symbol.kinds
                )
            elif symbol.kinds:
                yield "Kinds: " + _some(escaped(kind.name) for kind in symbol.kinds)
        case Die():
            yield "Faces: " + _some(escaped(face.name.text) for face in symbol.node.faces)
        case Places():
            yield "Places: " + _some(escaped(title) or _label(model, space) for space, title in symbol.titles.items())
            if symbol.columns:
                yield "Values: " + _some(map(escaped, symbol.columns))
        case Enumeration():
            yield _some(escaped(member.name) for member in symbol.members if member.name in member.module.own)
        case Clause() if node is not None and not isinstance(node, syntax.Trigger):
            yield code_block(excerpt(node.span))
        case Value() | Action():
            if isinstance(node, syntax.Value):
                yield code_block(f"= {excerpt(node.base.span)}")
            rules = [clause for clause in symbol.clauses if clause.label.text and clause.effect != "advice"]
            yield _some((f"- {_rule(clause, figures)}" for clause in rules), "\n")
    if isinstance(node, syntax.Option):
        yield f"Default: {escaped(node.default.span.text)}"
        yield f"Can be: {escaped(on_one_line(node.allowed))}" if node.allowed else ""
        for module, setting in figures.settings_given(symbol):
            value = setting.value.span.text if setting.value else "yes"
            yield f"Set to {escaped(value)} in {escaped(module.stored_name)}"
    if isinstance(node, syntax.Variable):
        yield f"Stays in {escaped(node.bounds.span.text)}" if node.bounds else ""
        yield f"Lasts until {escaped(node.until.text)} ends" if node.until else ""


def _region_details(model: Model, region: Member) -> Iterator[str]:
    entry = model.board.regions[region.index]
    yield escaped(entry.label)
    if entry.terrain:
        yield f"Terrain: {_member(model, 'Terrain', entry.terrain)}"
    spaces = entry.spaces
    noun = "space" if len(spaces) == 1 else "spaces"
    yield f"{len(spaces):,} {noun}: {_some(_label(model, space) for space in spaces)}"


def _some(items: Iterable[str], separator: str = ", ") -> str:
    listed = list(items)
    left_out = len(listed) - _MOST_LISTED
    if left_out > 0:
        listed = [*listed[:_MOST_LISTED], f"and {left_out:,} more"]
    return separator.join(listed)


def excerpt(span: Span) -> str:
    return span.text if len(span.text) <= _LONGEST_EXCERPT else span.text[:_LONGEST_EXCERPT] + " ..."


def _rule(clause: Clause, figures: Figures) -> str:
    effect = clause.node.change.span.text if isinstance(clause.node, syntax.Modify) else clause.effect
    waivers = "".join(f" (waived: {_words(waiver, figures)})" for waiver in clause.waivers)
    return f"**{escaped(' '.join(effect.split())[:60])}** {_words(clause, figures)}{waivers}"


def _member(model: Model, enum: str, index: int) -> str:
    return escaped(model.enums[enum].members[index].name)


def _label(model: Model, space: int) -> str:
    return escaped(model.geometry.layer_of[space].label(space))


def _shown(model: Model, value: Constant, kind: types.Type) -> str:
    if value is None or value == []:
        return "none"
    if kind.name == "maybe":
        return _shown(model, value, kind.inner)
    if isinstance(value, list):
        return ", ".join(_shown(model, item, kind.inner) for item in value)
    if isinstance(value, int) and kind.name in model.enums:
        return _member(model, kind.name, value)
    if isinstance(value, int) and kind == types.SPACE:
        return _label(model, value)
    return escaped(spoken(value))


def _kind_values(figures: Figures, kind: Member) -> str:
    model = figures.model
    rows = [
        (column.name, " then ".join(_shown(model, one, column.type) for one in (value, *later_values(column, kind))))
        for column, value in column_values(kind).items()
    ]
    details = {name: escaped(figures.fill(str(value), kind.module)) for name, value in kind.details.items()}
    if "side" in kind.details:
        details["side"] = _member(model, "Player", kind.details["side"])
    if (unit := model.box.order_of_battle.get(kind)) and unit.spaces:
        details["enters at" if unit.due else "starts at"] = _some(_label(model, space) for space in unit.spaces)
    if unit and unit.due:
        details["due"] = str(unit.due)
    rows += details.items()
    return "\n".join(f"- {escaped(name)}: **{value}**" for name, value in rows if value)


def describe_space(model: Model, space: int) -> str:
    board = model.board
    title = f"**{_label(model, space)}** on {escaped(model.geometry.layer_of[space].name)}"
    if not board.terrain[space]:
        return f"{title}: a hole in the map"

    def areas(role: str) -> list[str]:
        return [
            _member(model, "Region", index)
            for index, region in enumerate(board.regions)
            if region.role == role and space in region.spaces
        ]

    def joins(features: Iterable[tuple[int, int, int]]) -> list[str]:
        """Of these hexsides or links, each with its two ends, those that touch the space."""
        found = []
        for here, there, feature in features:
            if space in (here, there):
                other = there if space == here else here
                found.append(f"{_member(model, 'Terrain', feature)} to {escaped(model.geometry.name(other))}")
        return found

    elevation = board.elevation[space]
    facts = {
        "Terrain": [_member(model, "Terrain", board.terrain[space])],
        "Region": areas("region") or ["none"],
        "Elevation": [str(elevation)] if elevation else [],
        "Zones": areas("zone"),
        "Marks": [_member(model, "Terrain", mark) for where, mark in board.marks if where == space],
        "Hexsides": joins(board.sides),
        "Links": joins((link.origin, link.target, link.kind) for link in board.links),
    }
    return "\n".join([title, "", *(f"- {name}: {_some(values)}" for name, values in facts.items() if values)])
