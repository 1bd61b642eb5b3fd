"""The built-in functions. They are ordinary names: a scenario's own value of the same name comes first."""

from collections.abc import Callable

from scnc.compiler import ir, types
from scnc.compiler.check import tables
from scnc.compiler.check.scope import Scope, Typed, wrong_count, wrong_sort
from scnc.compiler.model import Family, Member, Movement, Routine, Value
from scnc.compiler.types import DIRECTION, FLAG, NUMBER, PLAYER, SPACE, TERRAIN, Type, list_of, maybe
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.runtime.engine.board import ACROSS, DOWN, UP

Builder = Callable[[Scope, syntax.Call], Typed]
BUILT_IN: dict[str, Builder] = {}
PATH = list_of(SPACE)


def _built_in(*names: str) -> Callable[[Builder], Builder]:
    def register(builder: Builder) -> Builder:
        BUILT_IN.update(dict.fromkeys(names, builder))
        return builder

    return register


def _fixed(name: str, result: Type, build: Callable[..., ir.Expr] | None = None, /, **parameters: Type) -> None:
    """A function of fixed types. Without `build`, it is the instruction of the same name."""

    def builder(scope: Scope, node: syntax.Call) -> Typed:
        arguments = scope.arguments(node.name, node.arguments, list(parameters.items()))
        return Typed(result, build(*arguments) if build else (name, *arguments))

    BUILT_IN[name] = builder


def _side_test(way: int) -> Callable[..., ir.Expr]:
    def build(here: ir.Expr, there: ir.Expr, feature: ir.Expr) -> ir.Expr:
        code = feature.index * 3 + way if isinstance(feature, Member) else ("add", ("mul", feature, 3), way)
        return ("among", code, ("sides", here, there))

    return build


_fixed("abs", NUMBER, number=NUMBER)
_fixed("neighbours", PATH, space=SPACE)
_fixed("adjacent", FLAG, lambda here, there: ("in", there, ("neighbours", here)), here=SPACE, there=SPACE)
_fixed("distance", NUMBER, here=SPACE, there=SPACE)
_fixed("steps", NUMBER, here=SPACE, there=SPACE)
_fixed("within", PATH, lambda reach, centre: ("within", centre, reach), distance=NUMBER, centre=SPACE)
_fixed("lines", list_of(PATH), here=SPACE, there=SPACE)
_fixed("between", PATH, lambda path: ("slice", path, 1, -1), path=PATH)
_fixed("crosses", FLAG, _side_test(ACROSS), here=SPACE, there=SPACE, feature=TERRAIN)
_fixed("climbs", FLAG, _side_test(UP), here=SPACE, there=SPACE, feature=TERRAIN)
_fixed("descends", FLAG, _side_test(DOWN), here=SPACE, there=SPACE, feature=TERRAIN)
_fixed("beyond", SPACE, space=SPACE, direction=DIRECTION)
_fixed("direction", maybe(DIRECTION), here=SPACE, there=SPACE)
_fixed("directions", list_of(DIRECTION), space=SPACE)
_fixed("turned", DIRECTION, space=SPACE, direction=DIRECTION, sides=NUMBER)
_fixed("supply", NUMBER, kind=types.KIND)


def _only(node: syntax.Call, what: str, kind: Type) -> syntax.Expr:
    if len(node.arguments) != 1:
        raise wrong_count(node.name, len(node.arguments), [(what, kind)])
    return node.arguments[0]


def _takes(node: syntax.Call, how_many: int, what: str, example: str) -> None:
    if len(node.arguments) != how_many:
        name = node.name.text
        raise Mistake("wrong-count", f"{name} takes {what}", node.span, f"For example: {name}({example})")


def _the_list(scope: Scope, node: syntax.Call) -> Typed:
    _takes(node, 1, "one list", "x in ... where ...")
    return scope.list(node.arguments[0])


def _loop(scope: Scope, listed: Typed) -> tuple[int, ir.Expr, ir.Expr, ir.Expr]:
    """The slot, source, condition and item of a list, so that it need not be built just to be read."""
    if ir.is_op(listed.code, "collect"):
        return listed.code[1], listed.code[2], listed.code[3], listed.code[4]
    slot = scope.slot(listed.type.inner)
    return slot, listed.code, True, ir.local(slot)


def exists(scope: Scope, listed: Typed, test: Callable[[ir.Expr], ir.Expr] = lambda item: True) -> ir.Expr:
    if ir.is_op(listed.code, "flatten"):
        _, slot, source, condition, inner = listed.code
        return ("any", slot, source, ir.all_of(condition, exists(scope, Typed(listed.type, inner), test)))
    slot, source, condition, item = _loop(scope, listed)
    condition = ir.all_of(condition, test(item))
    return ("some", source) if condition is True else ("any", slot, source, condition)


@_built_in("any", "no", "all")
def _quantifier(scope: Scope, node: syntax.Call) -> Typed:
    listed, word = _the_list(scope, node), node.name.text
    if listed.type.inner != FLAG:
        if word == "all":
            raise Mistake("wrong-type", "all(...) needs something to test", node.span, "Write all(TEST for x in LIST).")
        found = exists(scope, listed)
    else:
        found = exists(scope, listed, ir.negate if word == "all" else lambda item: item)
    return Typed(FLAG, found if word == "any" else ir.negate(found))


@_built_in("count")
def _count(scope: Scope, node: syntax.Call) -> Typed:
    listed = _the_list(scope, node)
    slot, source, condition, item = _loop(scope, listed)
    condition = ir.all_of(condition, item if listed.type.inner == FLAG else True)
    return Typed(NUMBER, ("len", source) if condition is True else ("sum", slot, source, condition, 1))


@_built_in("sum")
def _sum(scope: Scope, node: syntax.Call) -> Typed:
    listed = _the_list(scope, node)
    scope.fit(listed, list_of(NUMBER), node.arguments[0].span)
    return Typed(NUMBER, ("sum", *_loop(scope, listed)))


@_built_in("min", "max")
def _extreme(scope: Scope, node: syntax.Call) -> Typed:
    if len(node.arguments) > 1:
        return Typed(NUMBER, (node.name.text, ir.items(scope.expect(argument, NUMBER) for argument in node.arguments)))
    numbers = Typed(list_of(NUMBER), scope.expect(_only(node, "numbers", list_of(NUMBER)), list_of(NUMBER)))
    return Typed(
        maybe(NUMBER), scope.sharing(numbers, lambda code: ("if", ("some", code), (node.name.text, code), None))
    )


@_built_in("first", "last")
def _end(scope: Scope, node: syntax.Call) -> Typed:
    if node.name.text == "first" and len(node.arguments) == 2:
        how_many, listed = scope.expect(node.arguments[0], NUMBER), scope.list(node.arguments[1])
        return Typed(listed.type, ("slice", listed.code, 0, ("max", ("list", 0, how_many))))
    listed = _the_list(scope, node)
    lazy = node.name.text == "first" and ir.is_op(listed.code, "collect")
    return Typed(maybe(listed.type.inner), ("find", *_loop(scope, listed)) if lazy else (node.name.text, listed.code))


@_built_in("distinct")
def _distinct(scope: Scope, node: syntax.Call) -> Typed:
    listed = _the_list(scope, node)
    if not listed.type.inner.is_single:
        raise scope.mismatch(listed, "a list of simple things", node.arguments[0].span)
    return Typed(Type("set", listed.type.inner), ("distinct", listed.code))


@_built_in("reversed")
def _reversed(scope: Scope, node: syntax.Call) -> Typed:
    listed = _the_list(scope, node)
    return Typed(list_of(listed.type.inner), ("reversed", listed.code))


@_built_in("position")
def _position(scope: Scope, node: syntax.Call) -> Typed:
    _takes(node, 2, "an item and a list", "Red, players")
    listed = scope.list(node.arguments[1])
    return Typed(NUMBER, ("position", scope.expect(node.arguments[0], listed.type.inner), listed.code))


@_built_in("kinds")
def _kinds(scope: Scope, node: syntax.Call) -> Typed:
    name = _only(node, "family", types.PIECE)
    if not isinstance(name, syntax.Name):
        raise Mistake("wrong-type", "Name a family of pieces here", name.span)
    family = scope.symbol(name, "family of pieces", Family)
    return Typed(list_of(types.kind_of(family)), ir.items(family.kinds))


@_built_in("heading")
def _heading(scope: Scope, node: syntax.Call) -> Typed:
    help = "Give one key, and _ for each of the others: heading(combat_result(_, column))"
    lookup = node.arguments[0] if len(node.arguments) == 1 else None
    if not isinstance(lookup, syntax.Call):
        raise Mistake("wrong-type", "Name a table and its keys here", node.span, help)
    table = scope.symbol(lookup.name, "table", Value)
    if not isinstance(table.node, syntax.Table):
        raise wrong_sort(lookup.name, table, "table")
    if len(lookup.arguments) != len(table.parameters):
        raise wrong_count(lookup.name, len(lookup.arguments), table.parameters)
    given = [place for place, argument in enumerate(lookup.arguments) if not is_blank(argument)]
    if len(given) != 1:
        raise Mistake("wrong-count", "A heading belongs to just one key", lookup.span, help)
    (place,) = given
    kind = table.parameters[place][1]
    key = Typed(kind, scope.expect(lookup.arguments[place], kind))
    return Typed(types.TEXT, scope.sharing(key, lambda code: tables.heading(scope.model, table, place, code)))


def is_blank(argument: syntax.Expr) -> bool:
    return isinstance(argument, syntax.Name) and argument.text == "_"


@_built_in("opponent")
def _opponent(scope: Scope, node: syntax.Call) -> Typed:
    players, seats = scope.model.players, scope.model.enums["Player"].members
    following = [*players[1:], *players[:1], *[scope.model.nobody] * (len(seats) - len(players))]
    return Typed(PLAYER, ("item", ir.items(following), ("add", scope.expect(_only(node, "player", PLAYER), PLAYER), 1)))


@_built_in("turn_order")
def _turn_order(scope: Scope, node: syntax.Call) -> Typed:
    players, first = scope.model.players, scope.expect(_only(node, "first", PLAYER), PLAYER)
    orders = [ir.items(players[start:] + players[:start]) for start in (*range(len(players)), 0, 0, 0)]
    return Typed(list_of(PLAYER), ("item", ir.items(orders), ("add", first, 1)))


@_built_in("during")
def _during(scope: Scope, node: syntax.Call) -> Typed:
    name = _only(node, "phase", types.PHASE)
    if not isinstance(name, syntax.Name):
        raise Mistake("wrong-type", "Name a phase or a sequence here", name.span)
    routine = scope.symbol(name, "phase or sequence", Routine)
    if routine.role == "procedure":
        raise wrong_sort(name, routine, "phase or sequence")
    routine.running = routine.running or scope.model.internal(f"during_{routine.name}", FLAG, False)
    return Typed(FLAG, ("variable", routine.running))


def mover(scope: Scope, node: syntax.Expr) -> tuple[Movement, ir.Expr]:
    """A movement and its arguments, written as in `march(unit)`."""
    if not isinstance(node, syntax.Call):
        raise Mistake("wrong-type", "Name a movement and what moves, as in march(unit)", node.span)
    movement = scope.symbol(node.name, "movement", Movement)
    arguments = scope.arguments(node.name, node.arguments, movement.parameters)
    return movement, ir.items(map(ir.weighed, arguments, (kind for _, kind in movement.parameters)))


@_built_in("reach")
def _reach(scope: Scope, node: syntax.Call) -> Typed:
    return Typed(PATH, ("at", node.span, ("reach", *mover(scope, _only(node, "movement", PATH)))))


@_built_in("path", "path_cost")
def _path(scope: Scope, node: syntax.Call) -> Typed:
    _takes(node, 2, "a movement and a space", "march(unit), C4")
    operands = (*mover(scope, node.arguments[0]), scope.expect(node.arguments[1], SPACE))
    if node.name.text == "path":
        return Typed(PATH, ("at", node.span, ("route", *operands)))
    return Typed(maybe(NUMBER), ("at", node.span, ("route_cost", *operands)))


@_built_in("journey")
def _journey(scope: Scope, node: syntax.Call) -> Typed:
    _takes(node, 3, "a movement, a start and a goal", "march(unit), unit, Harbour")
    movement, origin, goal = node.arguments
    operands = (*mover(scope, movement), scope.expect(origin, SPACE), scope.one_or_many(goal, SPACE).code)
    return Typed(NUMBER, ("at", node.span, ("journey", *operands)))
