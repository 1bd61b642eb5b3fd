"""Checks names, literals, arithmetic, attributes and calls."""

import re

from scnc.compiler import ir, types
from scnc.compiler.check import functions
from scnc.compiler.check.layers import whole_number
from scnc.compiler.check.scope import BROKEN, Scope, Typed, as_item, check_expression, quoted, roster, wrong_sort
from scnc.compiler.model import Abandoned, Box, Enumeration, Family, Member, Routine, Symbol, Value, Variable
from scnc.compiler.types import FLAG, NUMBER, SPACE, Type, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.runtime.engine import state

_CONSTANTS = {
    "yes": Typed(FLAG, True),
    "no": Typed(FLAG, False),
    "none": Typed(types.NONE, None),
    "nowhere": Typed(SPACE, 0),
    "reserve": Typed(types.RESERVE, 0),
    "Piece": Typed(list_of(types.PIECE), roster(None)),
    "Space": Typed(list_of(SPACE), ("all_spaces",)),
}
_PIECE_FIELDS = {
    "owner": (types.PLAYER, state.OWNER),
    "controller": (types.PLAYER, state.CONTROLLER),
    "space": (SPACE, state.SPACE),
    "holder": (types.maybe(types.PIECE), state.HOLDER),
    "facing": (types.DIRECTION, state.FACING),
    "hidden": (FLAG, state.HIDDEN),
}
_STATUSES = {"in_play": state.IN_PLAY, "in_reserve": state.RESERVE, "gone": state.GONE}
_SPACE_FIELDS = {"terrain": types.TERRAIN, "elevation": NUMBER, "region": types.REGION, "layer": types.REGION}
SPACE_ATTRIBUTES = (*_SPACE_FIELDS, "column", "row")
_HEX_LABEL = re.compile("[A-Za-z]{1,2}[0-9]+")
_SLIPS = {"true": "Write yes.", "false": "Write no.", "null": "Write none."}


def members(scope: Scope, enum: Enumeration) -> Typed:
    """Every member of an enumeration that a rule could mean."""
    listed = [
        member for member in enum.members if member.span.end or member.role == "direction" or member.name == "Open"
    ]
    return Typed(
        list_of(enum.type),
        ir.items(member for member in listed if enum.type != types.REGION or member.role == "region"),
    )


def call_value(value: Value, arguments: tuple[ir.Expr, ...]) -> Typed:
    return Typed(value.type, ("call", value, *arguments))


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
        return members(scope, scope.model.enums["Player"])
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    # In a test, Archer2 is the piece of that name, as it is in the test's actions.
    kind = scope.module.visible.get(text.rstrip("0123456789").removesuffix("_"))
    if "test" in scope.model.built_in and isinstance(kind, Member) and kind.role == "kind":
        return Typed(types.piece_of(kind.type.family), ("at", node.span, ("named", ("text", text))))
    geometry = scope.model.geometry
    if _HEX_LABEL.fullmatch(text) or any(layer.find(text) for layer in geometry.layers):
        return Typed(SPACE, scope.space(node))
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
            return Typed(symbol.type, symbol)
        case Box():
            return Typed(SPACE, symbol.space)
        case Variable() if symbol.keys:
            keys = ", ".join(name for name, _ in symbol.keys)
            raise Mistake(
                "wrong-count",
                f"{symbol.name} holds one value for each {keys}",
                node.span,
                f"Write {symbol.name}[{keys}].",
            )
        case Variable():
            return Typed(symbol.type, ("variable", symbol))
        case Value():
            return call_value(symbol, scope.arguments(node, (), symbol.parameters))
        case Family():
            return Typed(list_of(types.piece_of(symbol)), roster(symbol))
        case Enumeration():
            return members(scope, symbol)
        case Routine() if symbol.member:
            return Typed(types.PHASE, symbol.member)
    raise wrong_sort(node, symbol, "value")


@check_expression.register
def _number(node: syntax.Number, scope: Scope) -> Typed:
    return Typed(SPACE, scope.space(node)) if node in scope.model.hex_numbers else Typed(NUMBER, whole_number(node))


@check_expression.register
def _text(node: syntax.Text, scope: Scope) -> Typed:
    return Typed(types.TEXT, ("text", node.text))


@check_expression.register
def _signed(node: syntax.Signed, scope: Scope) -> Typed:
    operand = scope.expect(node.operand, NUMBER)
    return Typed(NUMBER, operand if node.sign == "+" else negative(operand))


def negative(code: ir.Expr) -> ir.Expr:
    return -code if isinstance(code, int) else ("neg", code)


@check_expression.register
def _range(node: syntax.Range, scope: Scope) -> Typed:
    return Typed(
        list_of(NUMBER), ("at", node.span, ("numbers", scope.expect(node.low, NUMBER), scope.expect(node.high, NUMBER)))
    )


@check_expression.register
def _chain(node: syntax.Chain, scope: Scope) -> Typed:
    first = scope.check(node.first)
    adding = node.terms[0].operator in "+-"
    listed = scope.listed(first) if adding else None
    if adding and listed is None and first.type != NUMBER and first.type.name != "maybe":
        message = f"{quoted(node.first.span)} is {first.type.spoken()}, but only numbers and lists can be added"
        help = "If it follows `of` or `at`, put brackets round that selection, as in (Ship of Red) + ..."
        raise Mistake("wrong-type", message, node.first.span, help)
    if adding and listed is None:
        terms = [(term.operator, scope.expect(term.operand, NUMBER)) for term in node.terms]
        signed = (code if sign == "+" else negative(code) for sign, code in terms)
        return Typed(NUMBER, ("add", scope.fit(first, NUMBER, node.first.span), *signed))
    if len(node.terms) > scope.model.limits.nesting // 2:
        raise Mistake("too-deep", "This calculation is too long", node.span, "Give its parts names of their own.")
    if listed is not None:
        for term in node.terms:
            other = scope.list(term.operand)
            shared = types.common(list_of(listed.type.inner), other.type)
            if shared is None:
                raise scope.mismatch(other, listed.type.spoken(), term.operand.span)
            kind = shared if term.operator == "+" else listed.type
            listed = Typed(kind, ("join" if term.operator == "+" else "without", listed.code, other.code))
        return listed
    code = scope.fit(first, NUMBER, node.first.span)
    for term in node.terms:
        operand = scope.expect(term.operand, NUMBER)
        if operand == 0 and term.operator != "*":
            raise Mistake("zero-division", "This divides by zero", term.span)
        if term.operator == "/" and type(code) is type(operand) is int and 0 < code < operand:
            help = (
                "Write `times 1/2` to modify a value. A movement's own line may say `step_cost = if ... then 1/2 ...`."
            )
            raise Mistake("fraction", f"Numbers are whole, so {code}/{operand} would be 0", node.span, help)
        code = ({"*": "mul", "/": "div", "mod": "mod"}[term.operator], code, operand)
    return Typed(NUMBER, ("at", node.span, code))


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
    return Typed(list_of(item), ir.items(as_item(typed) for typed, _ in parts))


@check_expression.register
def _choice(node: syntax.Choice, scope: Scope) -> Typed:
    condition = scope.condition(node.condition)
    then, otherwise = (
        scope.nested(condition.if_yes).check(node.then),
        scope.nested(condition.if_no).check(node.otherwise),
    )
    kind = shared_type(scope, [(then, node.then), (otherwise, node.otherwise)])
    return Typed(kind, ("if", condition.code, then.code, otherwise.code))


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
    kind = shared_type(scope, [(Typed(preferred.type.inner, None), node.preferred), (fallback, node.fallback)])
    return Typed(kind, ("otherwise", preferred.code, fallback.code))


def entry(node: syntax.Index, scope: Scope) -> tuple[Variable, ir.Expr] | None:
    """The variable and key, if this is an entry of a keyed variable."""
    name = node.subject
    variable = scope.find(name) if isinstance(name, syntax.Name) and name.text not in scope.names else None
    if not isinstance(variable, Variable) or not variable.keys or not isinstance(name, syntax.Name):
        return None
    keys = scope.arguments(name, node.keys, variable.keys)
    return variable, keys[0] if len(keys) == 1 else ir.items(keys)


@check_expression.register
def _index(node: syntax.Index, scope: Scope) -> Typed:
    if keyed := entry(node, scope):
        return Typed(keyed[0].type, ("entry", *keyed))
    listed = scope.list(node.subject)
    if len(node.keys) != 1:
        raise Mistake("wrong-count", "An item of a list is picked by one number, counting from 1", node.span)
    return Typed(listed.type.inner, ("at", node.span, ("item", listed.code, scope.expect(node.keys[0], NUMBER))))


@check_expression.register
def _attribute(node: syntax.Attribute, scope: Scope) -> Typed:
    subject = scope.check(node.subject)
    name = syntax.Name(node.name.span, node.name.text)
    if isinstance(subject.code, Member) and subject.code.role == "layer":
        box = scope.module.visible.get(name.text)
        if isinstance(box, Box):
            return _symbol(name, box, scope)
        if name.text[-1].isdigit():
            return Typed(SPACE, scope.space(name, subject.code.name))
    found = attribute(scope, subject, name, node.subject)
    if found is None:
        raise no_attribute(scope, subject, name, node.subject)
    return found


def attribute(scope: Scope, subject: Typed, name: syntax.Name, written: syntax.Expr) -> Typed | None:
    """`subject.name`: a built-in, an attribute of a piece or kind, or a value that takes just the subject."""
    kind, code, text = subject.type, subject.code, name.text
    if kind.name == "maybe":
        raise scope.mismatch(subject, "", written.span)
    if kind.name in ("piece", "Kind") and (found := _of_piece(scope, subject, name)):
        return found
    if kind == types.REGION and text == "terrain":
        return Typed(types.TERRAIN, ("region_terrain", code))
    space = scope.convert(subject, SPACE)
    if space and text in _SPACE_FIELDS:
        return Typed(_SPACE_FIELDS[text], (text, space.code))
    if space and text in ("column", "row"):
        return Typed(NUMBER, ("add", ("item", ("cell", space.code), 1 + (text == "row")), 1))
    value = scope.module.visible.get(text)
    if isinstance(value, Value) and scope.find(name) and len(value.parameters) == 1:
        return call_value(value, (scope.fit(subject, value.parameters[0][1], written.span),))
    return None


def _of_piece(scope: Scope, subject: Typed, name: syntax.Name) -> Typed | None:
    is_piece, code, text = subject.type.name == "piece", subject.code, name.text
    declared = scope.attributes(subject.type.family).get(text)
    if declared is not None:
        scope.model.references.append((name.span, declared))
        if declared.broken:
            raise Abandoned
        if declared.is_column:
            return Typed(declared.type, ("column", declared, ir.kind_of(code) if is_piece else code))
        return Typed(declared.type, ("field", declared, code)) if is_piece else None
    if not is_piece:
        return None
    if text == "kind":
        return Typed(types.kind_of(subject.type.family), ir.kind_of(code))
    if text in _STATUSES:
        return Typed(FLAG, ("eq", ir.field(state.STATUS, code), _STATUSES[text]))
    return Typed(_PIECE_FIELDS[text][0], ir.field(_PIECE_FIELDS[text][1], code)) if text in _PIECE_FIELDS else None


def no_attribute(
    scope: Scope, subject: Typed, name: syntax.Name, written: syntax.Expr, others: tuple[str, ...] = ()
) -> Exception:
    kind = subject.type
    for family in scope.model.families if kind.name in ("piece", "Kind") else ():
        if name.text in scope.attributes(family):
            if kind == types.kind_of(family):
                return scope.mismatch(subject, types.piece_of(family).spoken(), written.span, types.piece_of(family))
            help = (
                f"Test it first with `if {quoted(written.span)} is a {family.name}`." if kind.family is None else None
            )
            return Mistake(
                "wrong-type",
                f"Only a {family.name} has {name.text}, and {quoted(written.span)} is {kind.spoken()}",
                name.span,
                help,
            )
    known = [*others, *scope.attributes(kind.family)]
    known += [*_PIECE_FIELDS, *_STATUSES, "kind"] * (kind.name == "piece") + ["terrain"] * (kind == types.REGION)
    known += [*SPACE_ATTRIBUTES] * (kind.name in ("piece", "space"))
    known += [
        value.name
        for value in scope.module.visible.values()
        if isinstance(value, Value) and len(value.parameters) == 1 and types.accepts(value.parameters[0][1], kind)
    ]
    return scope.unknown(
        f"attribute of {kind.spoken()}", name, known, f"It has: {', '.join(known[:25])}." if known else None
    )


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
