"""Checks names, literals and calls."""

import re

import attrs

from scnc.compiler import ir, types
from scnc.compiler.check import functions
from scnc.compiler.check.scope import (
    BROKEN,
    Scope,
    as_item,
    check_expression,
    of_type,
    quoted,
    roster,
    spaces_listed,
    wrong_sort,
)
from scnc.compiler.model import (
    Abandoned,
    Bag,
    Box,
    Die,
    Enumeration,
    Family,
    Member,
    Places,
    Routine,
    Symbol,
    Typed,
    Value,
    Variable,
)
from scnc.compiler.types import FLAG, NUMBER, SPACE, Type, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related, either, nearest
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
_HEX_LABEL = re.compile("[A-Za-z]{1,2}[0-9]+")
_SLIPS = {"true": "Write yes.", "false": "Write no.", "null": "Write none."}
_WORDS_FOR_A_SPACE = ("hex", "space", "square", "area", "box", "cell", "tile", "location", "destination")


def members(enum: Enumeration) -> Typed:
    """Every member of an enumeration that a rule could mean."""
    listed = [
        member for member in enum.members if member.span.end or member.role == "direction" or member.name == "Open"
    ]
    if enum.type == types.REGION:
        listed = [member for member in listed if member.role == "region"]
    return Typed(list_of(enum.type), ir.members(listed))


def is_settled(node: syntax.Expr, condition: ir.Expr) -> bool:
    """Whether a setting decides a condition. What it rules out is left out, so that it cannot read a secret."""
    written = node.operand if isinstance(node, syntax.Not) else node
    return isinstance(condition, ir.Flag) and isinstance(written, syntax.Name) and written.text not in _CONSTANTS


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
        if isinstance(other, Member | Box | Variable | Value | Family | Places)
    ]
    here = [name for name in scope.names if name.isidentifier()]
    candidates = [*here, *known, *_CONSTANTS, "players"]
    fitting = [name for name in candidates if node in scope.wanted and _could_be(scope, name, scope.wanted[node])]
    hint = f"The names at hand here are: {', '.join(here)}." if here else None
    if place := _naming_in_a_block(scope, text):
        help = f"A name given inside a block ends with it. Move `{quoted(place.span)}` out, to stand by itself."
        raise Mistake("unknown-name", f"Nothing is called {text}", node.span, help, [Related("named here", place.span)])
    if scope.wanted.get(node) == types.TEXT and not nearest(text, fitting):
        raise _unquoted(node, scope)
    spaces = [name for name in here if scope.names[name].type == SPACE]
    if spaces and text in _WORDS_FOR_A_SPACE and not nearest(text, here):
        raise scope.unknown("name", node, (), f"Here the {text} is called {either(spaces)}.")
    raise scope.unknown("name", node, fitting if nearest(text, fitting) else candidates, hint)


def _unquoted(node: syntax.Name, scope: Scope) -> Exception:
    words = f'"{node.text}"'
    problem = scope.unknown("name", node, (), f"Words go in quotes: {words}.")
    if isinstance(problem, Mistake) and problem.diagnostic.code == "unknown-name":
        problem.diagnostic = attrs.evolve(problem.diagnostic, replacement=words)
    return problem


def _could_be(scope: Scope, name: str, wanted: Type) -> bool:
    match scope.names.get(name) or scope.module.visible.get(name) or _CONSTANTS.get(name):
        case Box():
            given = SPACE
        case Typed(type=given) | Member(type=given) | Variable(type=given) | Value(type=given):
            pass
        case _:
            return wanted.is_list
    return any(scope.convert(of_type(given), kind) for kind in (wanted, wanted.item or list_of(wanted)))


def _naming_in_a_block(scope: Scope, name: str) -> syntax.Place | None:
    """A `place ... as` in the set-up that gives this name."""
    places = (node for main in scope.module.declarations(syntax.Main) for node in syntax.walk(main))
    return next((one for one in places if isinstance(one, syntax.Place) and one.name and one.name.text == name), None)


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
        case Variable(role="setting"):
            return Typed(symbol.type, ir.Unknown() if symbol.initial == ir.NONE else symbol.initial)
        case Variable():
            return Typed(symbol.type, ir.Var(symbol))
        case Value():
            return call_value(symbol, scope.arguments(node, (), symbol.parameters))
        case Family(is_deck=True) | Bag():
            return _whole_pile(node, symbol, scope)
        case Places():
            return Typed(list_of(SPACE), spaces_listed(symbol.titles))
        case Die(type=types.NUMBER):
            raise Mistake("wrong-sort", f"{symbol.name} is a die", node.span, f"Write `roll {symbol.name} as face`.")
        case Family():
            return Typed(list_of(types.piece_of(symbol)), roster(symbol))
        case Enumeration():
            return members(symbol)
        case Routine() if symbol.member:
            return Typed(types.PHASE, ir.Named(symbol.member))
    raise wrong_sort(node, symbol, "value")


def _whole_pile(node: syntax.Name, symbol: Family | Bag, scope: Scope) -> Typed:
    if isinstance(symbol, Bag):
        return Typed(symbol.contents.type, ir.Var(symbol.contents))
    name = symbol.name
    help = f"Write {name}.pile, {name}.discards or {name}.in_play, or for a hand `{name} of` and a player."
    raise Mistake("wrong-sort", f"{name} is a whole deck. Say which of its cards are meant", node.span, help)


@check_expression.register
def _number(node: syntax.Number, scope: Scope) -> Typed:
    if node in scope.model.hex_numbers:
        return Typed(SPACE, ir.Space(scope.space(node)))
    return Typed(NUMBER, ir.Number(whole_number(node)))


@check_expression.register
def _text(node: syntax.Text, scope: Scope) -> Typed:
    kinds = scope.model.box.titled.get(node.text, [])
    if not kinds or scope.wanted.get(node) == types.TEXT:
        return Typed(types.TEXT, ir.Text(node.text))
    if len(kinds) > 1:
        related = [Related(f"this one is {kind.name}", kind.span) for kind in kinds]
        help = "Write the name of the one that you mean."
        raise Mistake("duplicate-name", f"More than one piece has the title {node.text}", node.span, help, related)
    return Typed(kinds[0].type, ir.Named(kinds[0]))


@check_expression.register
def _table_key(node: syntax.Titled | syntax.OpenRange, scope: Scope) -> Typed:
    raise Mistake("misplaced", "This can stand only among a table's keys", node.span)


@check_expression.register
def _cell_of_pieces(node: syntax.Succession | syntax.Anywhere | syntax.Due, scope: Scope) -> Typed:
    where = "in a table of pieces" if isinstance(node, syntax.Succession) else "in the `starts` of an order of battle"
    raise Mistake("misplaced", f"This can stand only {where}", node.span)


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
    if len({typed.type for typed, _ in parts}) > 1 and (mixed := _mixed_list(scope, [typed for typed, _ in parts])):
        return mixed
    item = shared_type(scope, parts)
    if item.is_too_deep:
        raise Mistake("too-deep", "These lists nest too deeply", node.span)
    return Typed(list_of(item), ir.ListOf(tuple(as_item(typed) for typed, _ in parts)))


def _mixed_list(scope: Scope, items: list[Typed]) -> Typed | None:
    """Things of unlike types that still belong together: spaces with areas, or a die's faces."""
    if all(types.common(items[0].type, item.type) for item in items):
        return None
    if (spaces := scope.joined_areas(items)) and not any(item.type.name == "piece" for item in items):
        return Typed(list_of(SPACE), spaces)
    for die in scope.model.box.dice:
        faces = [scope.convert(item, die.type) for item in items]
        if all(faces):
            return Typed(list_of(die.type), ir.ListOf(tuple(face.code for face in faces if face)))
    return None


@check_expression.register
def _choice(node: syntax.Choice, scope: Scope) -> Typed:
    condition = scope.condition(node.condition)
    then = scope.nested(condition.if_yes).check(node.then)
    otherwise = scope.nested(condition.if_no).check(node.otherwise)
    kind = shared_type(scope, [(then, node.then), (otherwise, node.otherwise)])
    if is_settled(node.condition, condition.code):
        return Typed(kind, then.code if condition.code == ir.YES else otherwise.code)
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
