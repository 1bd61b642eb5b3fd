"""Checks names, literals, attributes and calls."""

import re
from collections.abc import Callable

from scnc.compiler import ir, types
from scnc.compiler.check import functions
from scnc.compiler.check.functions import result_type
from scnc.compiler.check.scope import BROKEN, Scope, as_item, check_expression, of_type, quoted, roster, wrong_sort
from scnc.compiler.check.whereabouts import is_in_reserve
from scnc.compiler.model import Abandoned, Box, Enumeration, Family, Member, Routine, Symbol, Typed, Value, Variable
from scnc.compiler.types import FLAG, NUMBER, SPACE, Type, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.reading import whole_number

_CONSTANTS = {
    "yes": Typed(FLAG, ir.YES),
    "no": Typed(FLAG, ir.NO),
    "none": Typed(types.NONE, ir.NONE),
    "nowhere": Typed(SPACE, ir.NOWHERE),
    "reserve": Typed(types.RESERVE, ir.NOWHERE),
    "Piece": Typed(list_of(types.PIECE), roster(None)),
    "Space": Typed(list_of(SPACE), ir.AllSpaces()),
}
_PIECE_FIELDS = {
    "owner": (types.PLAYER, ir.PieceField.OWNER),
    "controller": (types.PLAYER, ir.PieceField.CONTROLLER),
    "space": (SPACE, ir.PieceField.SPACE),
    "holder": (types.maybe(types.PIECE), ir.PieceField.HOLDER),
    "facing": (types.DIRECTION, ir.PieceField.FACING),
    "hidden": (FLAG, ir.PieceField.HIDDEN),
}
_STATUSES = {"in_play": ir.Status.IN_PLAY, "in_reserve": ir.Status.RESERVE, "gone": ir.Status.GONE}
_SPACE_FIELDS: dict[str, Callable[[ir.Expr], ir.Expr]] = {
    "terrain": ir.Terrain,
    "elevation": ir.Elevation,
    "region": ir.Region,
    "layer": ir.Layer,
}
_PLACE_IN_CELL = {"column": 1, "row": 2}
SPACE_ATTRIBUTES = (*_SPACE_FIELDS, *_PLACE_IN_CELL)
# The attributes that a word of the language brings with it. Each gives None for a subject that lacks it, and each
# comes after a scenario's own attributes and values, so that no older file changes its meaning.
DERIVED_ATTRIBUTES: dict[str, Callable[[Scope, Typed], Typed | None]] = {}
_HEX_LABEL = re.compile("[A-Za-z]{1,2}[0-9]+")
_SLIPS = {"true": "Write yes.", "false": "Write no.", "null": "Write none."}


def members(enum: Enumeration) -> Typed:
    """Every member of an enumeration that a rule could mean."""
    listed = [
        member for member in enum.members if member.span.end or member.role == "direction" or member.name == "Open"
    ]
    if enum.type == types.REGION:
        listed = [member for member in listed if member.role == "region"]
    return Typed(list_of(enum.type), ir.members(listed))


def call_value(value: Value, arguments: tuple[ir.Expr, ...]) -> Typed:
    return Typed(value.type, ir.Call(value, arguments))


@check_expression.register
def _name(node: syntax.Name, scope: Scope) -> Typed:
    text = node.text
    scope.model.locals[node] = scope.names.copy()
    if text in scope.names:
        if scope.names[text] is BROKEN:
            raise Abandoned
        return scope.names[text]
    symbol = scope.find(node)
    if symbol is not None:
        return _symbol(node, symbol, scope)
    if text == "players":
        return members(scope.model.enums["Player"])
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    # In a test, Archer2 is the piece of that name, as it is in the test's actions.
    kind = scope.module.visible.get(text.rstrip("0123456789").removesuffix("_"))
    if scope.model.test_switches and isinstance(kind, Member) and kind.role == "kind":
        return Typed(types.piece_of(kind.type.family), ir.At(node.span, ir.PieceCalled(ir.Text(text))))
    geometry = scope.model.geometry
    if _HEX_LABEL.fullmatch(text) or any(layer.find(text) for layer in geometry.layers):
        return Typed(SPACE, ir.Space(scope.space(node)))
    if text.lower() in _SLIPS:
        raise scope.unknown("name", node, (), _SLIPS[text.lower()])
    known = [
        name
        for name, other in scope.module.visible.items()
        if isinstance(other, Member | Box | Variable | Value | Family)
    ]
    here = [name for name in scope.names if name.isidentifier()]
    raise scope.unknown(
        "name",
        node,
        [*here, *known, *_CONSTANTS, "players"],
        f"The names at hand here are: {', '.join(here)}." if here else None,
    )


def _symbol(node: syntax.Name, symbol: Symbol, scope: Scope) -> Typed:
    match symbol:
        case Member():
            return Typed(symbol.type, ir.Named(symbol))
        case Box():
            return Typed(SPACE, ir.Space(symbol.space))
        case Variable() if symbol.keys:
            keys = ", ".join(name for name, _ in symbol.keys)
            raise Mistake(
                "wrong-count",
                f"{symbol.name} holds one value for each {keys}",
                node.span,
                f"Write {symbol.name}[{keys}].",
            )
        case Variable():
            return Typed(symbol.type, ir.Var(symbol))
        case Value():
            return call_value(symbol, scope.arguments(node, (), symbol.parameters))
        case Family():
            return Typed(list_of(types.piece_of(symbol)), roster(symbol))
        case Enumeration():
            return members(symbol)
        case Routine() if symbol.member:
            return Typed(types.PHASE, ir.Named(symbol.member))
    raise wrong_sort(node, symbol, "value")


@check_expression.register
def _number(node: syntax.Number, scope: Scope) -> Typed:
    if node in scope.model.hex_numbers:
        return Typed(SPACE, ir.Space(scope.space(node)))
    return Typed(NUMBER, ir.Number(whole_number(node)))


@check_expression.register
def _text(node: syntax.Text, scope: Scope) -> Typed:
    return Typed(types.TEXT, ir.Text(node.text))


@check_expression.register
def _table_key(node: syntax.Titled | syntax.OpenRange, scope: Scope) -> Typed:
    raise Mistake("misplaced", "This can stand only among a table's keys", node.span)


def shared_type(scope: Scope, parts: list[tuple[Typed, syntax.Expr]]) -> Type:
    kind = types.UNKNOWN
    for typed, node in parts:
        shared = types.common(kind, typed.type)
        if shared is None:
            raise scope.mismatch(typed, kind.spoken(), node.span)
        kind = shared
    return kind


@check_expression.register
def _list(node: syntax.ListOf, scope: Scope) -> Typed:
    if len(node.items) == 1 and isinstance(node.items[0], syntax.Query):
        return scope.check(node.items[0])
    parts = [(scope.check(item), item) for item in node.items]
    item = shared_type(scope, parts)
    if item.is_too_deep:
        raise Mistake("too-deep", "These lists nest too deeply", node.span)
    return Typed(list_of(item), ir.ListOf(tuple(as_item(typed) for typed, _ in parts)))


@check_expression.register
def _choice(node: syntax.Choice, scope: Scope) -> Typed:
    condition = scope.condition(node.condition)
    then = scope.nested(condition.if_yes).check(node.then)
    otherwise = scope.nested(condition.if_no).check(node.otherwise)
    kind = shared_type(scope, [(then, node.then), (otherwise, node.otherwise)])
    return Typed(kind, ir.If(condition.code, then.code, otherwise.code))


@check_expression.register
def _otherwise(node: syntax.Otherwise, scope: Scope) -> Typed:
    preferred = scope.check_as_declared(node.preferred)
    fallback = scope.check_as(node.fallback, preferred.type)
    if preferred.type.name != "maybe":
        raise Mistake(
            "wrong-type",
            f"{quoted(node.preferred.span)} is never absent, so it needs no stand-in",
            node.span,
            "Remove `otherwise` and what follows.",
        )
    kind = shared_type(scope, [(of_type(preferred.type.inner), node.preferred), (fallback, node.fallback)])
    return Typed(kind, ir.Otherwise(preferred.code, fallback.code))


def _keyed_variable(subject: syntax.Expr, scope: Scope) -> Variable | None:
    if not isinstance(subject, syntax.Name) or subject.text in scope.names:
        return None
    variable = scope.find(subject)
    return variable if isinstance(variable, Variable) and variable.keys else None


@check_expression.register
def _index(node: syntax.Index, scope: Scope) -> Typed:
    if isinstance(node.subject, syntax.Name) and (variable := _keyed_variable(node.subject, scope)):
        keys = scope.arguments(node.subject, node.keys, variable.keys)
        return Typed(variable.type, ir.Entry(variable, keys[0] if len(keys) == 1 else ir.ListOf(keys)))
    listed = scope.list(node.subject)
    if len(node.keys) != 1:
        raise Mistake("wrong-count", "An item of a list is picked by one number, counting from 1", node.span)
    place = scope.expect(node.keys[0], NUMBER)
    return Typed(listed.type.inner, ir.At(node.span, ir.Item(listed.code, place)))


@check_expression.register
def _attribute(node: syntax.Attribute, scope: Scope) -> Typed:
    subject = scope.check(node.subject)
    name = syntax.Name(node.name.span, node.name.text)
    if isinstance(subject.code, ir.Named) and subject.code.member.role == "layer":
        box = scope.module.visible.get(name.text)
        if isinstance(box, Box):
            return _symbol(name, box, scope)
        if name.text[-1].isdigit():
            return Typed(SPACE, ir.Space(scope.space(name, subject.code.member.name)))
    found = attribute(scope, subject, name, node.subject)
    if found is None:
        raise no_attribute(scope, subject, name, node.subject)
    return found


def attribute(scope: Scope, subject: Typed, name: syntax.Name, written: syntax.Expr) -> Typed | None:
    """`subject.name`: a built-in, an attribute of a piece or kind, or a value that takes just the subject."""
    kind, text = subject.type, name.text
    if kind.name == "maybe":
        raise scope.mismatch(subject, "", written.span)
    if kind.name in ("piece", "Kind") and (found := _of_piece(scope, subject, name)):
        return found
    if kind == types.REGION and text == "terrain":
        return Typed(types.TERRAIN, ir.RegionTerrain(subject.code))
    space = scope.convert(subject, SPACE)
    if space and text in _SPACE_FIELDS:
        code = _SPACE_FIELDS[text](space.code)
        return Typed(result_type(code), code)
    if space and text in _PLACE_IN_CELL:
        from_zero = ir.Item(ir.Cell(space.code), ir.Number(_PLACE_IN_CELL[text]))
        return Typed(NUMBER, ir.Add((from_zero, ir.Number(1))))
    value = scope.module.visible.get(text)
    if isinstance(value, Value) and scope.find(name) and len(value.parameters) == 1:
        [(_, wanted)] = value.parameters
        return call_value(value, (scope.fit(subject, wanted, written.span),))
    return DERIVED_ATTRIBUTES[text](scope, subject) if text in DERIVED_ATTRIBUTES else None


def _of_piece(scope: Scope, subject: Typed, name: syntax.Name) -> Typed | None:
    is_piece, code, text = subject.type.name == "piece", subject.code, name.text
    declared = scope.attributes(subject.type.family).get(text)
    if declared is not None:
        scope.model.references.append((name.span, declared))
        if declared.broken:
            raise Abandoned
        if declared.is_column:
            return Typed(declared.type, ir.Column(declared, ir.kind_of(code) if is_piece else code))
        return Typed(declared.type, ir.Field(declared, code)) if is_piece else None
    if not is_piece:
        return None
    if text == "kind":
        return Typed(types.kind_of(subject.type.family), ir.kind_of(code))
    if text == "in_reserve":
        return Typed(FLAG, is_in_reserve(scope.model, code))
    if text in _STATUSES:
        return Typed(FLAG, ir.has_status(code, _STATUSES[text]))
    if text in _PIECE_FIELDS:
        kind, field = _PIECE_FIELDS[text]
        return Typed(kind, ir.Field(field, code))
    return None


def _not_of_family(scope: Scope, subject: Typed, name: syntax.Name, written: syntax.Expr, family: Family) -> Mistake:
    """The attribute belongs to the pieces of a family, and the subject is not known to be one."""
    kind, text = subject.type, quoted(written.span)
    if kind == types.kind_of(family):
        return scope.mismatch(subject, types.piece_of(family).spoken(), written.span, types.piece_of(family))
    help = f"Test it first with `if {text} is a {family.name}`." if kind.family is None else None
    return Mistake(
        "wrong-type", f"Only a {family.name} has {name.text}, and {text} is {kind.spoken()}", name.span, help
    )


def _attribute_names(scope: Scope, kind: Type) -> list[str]:
    names = list(scope.attributes(kind.family))
    if kind.name == "piece":
        names += [*_PIECE_FIELDS, *_STATUSES, "kind"]
    if kind == types.REGION:
        names.append("terrain")
    if kind.name in ("piece", "space"):
        names += SPACE_ATTRIBUTES
    for value in scope.module.visible.values():
        if isinstance(value, Value) and len(value.parameters) == 1 and types.accepts(value.parameters[0][1], kind):
            names.append(value.name)
    return names


def no_attribute(
    scope: Scope, subject: Typed, name: syntax.Name, written: syntax.Expr, others: tuple[str, ...] = ()
) -> Exception:
    kind = subject.type
    if kind.name in ("piece", "Kind"):
        for family in scope.model.families:
            if name.text in scope.attributes(family):
                return _not_of_family(scope, subject, name, written, family)
    known = [*others, *_attribute_names(scope, kind)]
    hint = f"It has: {', '.join(known[:25])}." if known else None
    return scope.unknown(f"attribute of {kind.spoken()}", name, known, hint)


@check_expression.register
def _call(node: syntax.Call, scope: Scope) -> Typed:
    name = node.name
    # Only a value hides a built-in function. A variable called `first` is not what `first(list)` refers to.
    if name.text in functions.BUILT_IN and not isinstance(scope.module.visible.get(name.text), Value):
        return functions.BUILT_IN[name.text](scope, node)
    symbol = scope.find(name)
    if isinstance(symbol, Value):
        return call_value(symbol, scope.arguments(name, node.arguments, symbol.parameters))
    if isinstance(symbol, Variable) and symbol.keys:
        raise Mistake("wrong-sort", f"{name.text} is a variable, so its keys go in square brackets", name.span)
    if symbol is not None:
        raise wrong_sort(name, symbol, "value")
    values = [other.name for other in scope.module.visible.values() if isinstance(other, Value)]
    raise scope.unknown("value", name, [*values, *functions.BUILT_IN])
