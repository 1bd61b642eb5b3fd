"""The built-in functions. They are ordinary names: a scenario's own value of the same name comes first."""

from collections.abc import Callable

from scnc.compiler import ir, types
from scnc.compiler.check import tables
from scnc.compiler.check.names import SEATS
from scnc.compiler.check.scope import Scope, wrong_count, wrong_sort
from scnc.compiler.model import Family, Movement, Routine, Typed, Value
from scnc.compiler.types import DIRECTION, FLAG, NUMBER, PLAYER, SPACE, TERRAIN, Type, list_of, maybe
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.reading import is_blank
from scnc.runtime.engine.board import ACROSS, DOWN, UP
from scnc.runtime.stored.instructions import VARIES

Builder = Callable[[Scope, syntax.Call], Typed]
BUILT_IN: dict[str, Builder] = {}
PATH = list_of(SPACE)


def _built_in(*names: str) -> Callable[[Builder], Builder]:
    def register(builder: Builder) -> Builder:
        BUILT_IN.update(dict.fromkeys(names, builder))
        return builder

    return register


def result_type(code: ir.Expr) -> Type:
    """The type of an instruction whose result does not vary with its operands."""
    result = code.instruction.result
    assert result is not None and result != VARIES, code
    return types.from_stored(result)


def _fixed(name: str, build: Callable[..., ir.Expr], /, **parameters: Type) -> None:
    """A function of fixed types, which gives what the instruction that it builds gives."""

    def builder(scope: Scope, node: syntax.Call) -> Typed:
        code = build(*scope.arguments(node.name, node.arguments, list(parameters.items())))
        return Typed(result_type(code), code)

    BUILT_IN[name] = builder


def _side_test(way: int) -> Callable[[ir.Expr, ir.Expr, ir.Expr], ir.Expr]:
    """A board lists each feature of a hexside as three times its index, plus the way in which it is crossed."""

    def build(here: ir.Expr, there: ir.Expr, feature: ir.Expr) -> ir.Expr:
        crossing: ir.Expr
        if isinstance(feature, ir.Named):
            crossing = ir.Number(feature.member.index * 3 + way)
        else:
            crossing = ir.Add((ir.Mul(feature, ir.Number(3)), ir.Number(way)))
        return ir.Among(crossing, ir.Sides(here, there))

    return build


_fixed("abs", ir.Abs, number=NUMBER)
_fixed("neighbours", ir.Neighbours, space=SPACE)
_fixed("adjacent", lambda here, there: ir.In(there, ir.Neighbours(here)), here=SPACE, there=SPACE)
_fixed("distance", ir.Distance, here=SPACE, there=SPACE)
_fixed("steps", ir.Steps, here=SPACE, there=SPACE)
_fixed("within", lambda reach, centre: ir.Within(centre, reach), distance=NUMBER, centre=SPACE)
_fixed("lines", ir.Lines, here=SPACE, there=SPACE)
_fixed("crosses", _side_test(ACROSS), here=SPACE, there=SPACE, feature=TERRAIN)
_fixed("climbs", _side_test(UP), here=SPACE, there=SPACE, feature=TERRAIN)
_fixed("descends", _side_test(DOWN), here=SPACE, there=SPACE, feature=TERRAIN)
_fixed("beyond", ir.Beyond, space=SPACE, direction=DIRECTION)
_fixed("direction", ir.Direction, here=SPACE, there=SPACE)
_fixed("directions", ir.Directions, space=SPACE)
_fixed("turned", ir.Turned, space=SPACE, direction=DIRECTION, sides=NUMBER)
_fixed("supply", ir.Supply, kind=types.KIND)


@_built_in("between")
def _between(scope: Scope, node: syntax.Call) -> Typed:
    (path,) = scope.arguments(node.name, node.arguments, [("path", PATH)])
    return Typed(PATH, ir.Slice(path, ir.Number(1), ir.Number(-1)))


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


def _as_loop(scope: Scope, listed: Typed) -> ir.Collect:
    """A list as the loop that makes it, so that it need not be built just to be read."""
    if isinstance(listed.code, ir.Collect):
        return listed.code
    slot = scope.slot(listed.type.inner)
    return ir.Collect(slot, listed.code, ir.YES, ir.Local(slot))


def exists(scope: Scope, listed: Typed, test: Callable[[ir.Expr], ir.Expr] = lambda item: ir.YES) -> ir.Expr:
    if isinstance(listed.code, ir.Flatten):
        outer = listed.code
        inner = exists(scope, Typed(listed.type, outer.item), test)
        return ir.Exists(outer.slot, outer.source, ir.all_of(outer.condition, inner))
    loop = _as_loop(scope, listed)
    condition = ir.all_of(loop.condition, test(loop.item))
    return ir.Some(loop.source) if condition == ir.YES else ir.Exists(loop.slot, loop.source, condition)


@_built_in("any", "no")
def _any(scope: Scope, node: syntax.Call) -> Typed:
    listed = _the_list(scope, node)
    found = exists(scope, listed, lambda item: item if listed.type.inner == FLAG else ir.YES)
    return Typed(FLAG, found if node.name.text == "any" else ir.negate(found))


@_built_in("all")
def _all(scope: Scope, node: syntax.Call) -> Typed:
    listed = _the_list(scope, node)
    if listed.type.inner != FLAG:
        raise Mistake("wrong-type", "all(...) needs something to test", node.span, "Write all(TEST for x in LIST).")
    return Typed(FLAG, ir.negate(exists(scope, listed, ir.negate)))


@_built_in("count")
def _count(scope: Scope, node: syntax.Call) -> Typed:
    match node.arguments:
        case [syntax.Compare(operator="in") as sought]:
            return _occurrences(scope, sought)
    listed = _the_list(scope, node)
    loop = _as_loop(scope, listed)
    condition = ir.all_of(loop.condition, loop.item if listed.type.inner == FLAG else ir.YES)
    if condition == ir.YES:
        return Typed(NUMBER, ir.Len(loop.source))
    return Typed(NUMBER, ir.Sum(loop.slot, loop.source, condition, ir.Number(1)))


def _occurrences(scope: Scope, sought: syntax.Compare) -> Typed:
    """`count(Hit in faces)`, or `count([Hit, Star] in faces)`."""
    listed = scope.list(sought.right)
    item = ir.Local(scope.slot(listed.type.inner))
    given = scope.check_as(sought.left, listed.type.inner)
    kinds = scope.several(given, types.KIND) if listed.type.inner.name == "piece" else None
    if kinds is not None:
        is_sought = ir.In(ir.kind_of(item), kinds.code)
    else:
        is_sought = ir.In(item, scope.one_or_many(sought.left, listed.type.inner).code)
    return Typed(NUMBER, ir.Sum(item.slot, listed.code, is_sought, ir.Number(1)))


@_built_in("sum")
def _sum(scope: Scope, node: syntax.Call) -> Typed:
    listed = _the_list(scope, node)
    scope.fit(listed, list_of(NUMBER), node.arguments[0].span)
    loop = _as_loop(scope, listed)
    return Typed(NUMBER, ir.Sum(loop.slot, loop.source, loop.condition, loop.item))


@_built_in("min", "max")
def _extreme(scope: Scope, node: syntax.Call) -> Typed:
    extreme = ir.Min if node.name.text == "min" else ir.Max
    if len(node.arguments) > 1:
        given = [scope.expect(argument, NUMBER) for argument in node.arguments]
        return Typed(NUMBER, extreme(ir.list_of(*given)))
    kind = list_of(NUMBER)
    numbers = Typed(kind, scope.expect(_only(node, "numbers", kind), kind))
    return Typed(maybe(NUMBER), scope.sharing(numbers, lambda code: ir.If(ir.Some(code), extreme(code), ir.NONE)))


@_built_in("first")
def _first(scope: Scope, node: syntax.Call) -> Typed:
    if len(node.arguments) == 2:
        how_many, listed = scope.expect(node.arguments[0], NUMBER), scope.list(node.arguments[1])
        zero = ir.Number(0)
        return Typed(listed.type, ir.Slice(listed.code, zero, ir.Max(ir.list_of(zero, how_many))))
    listed = _the_list(scope, node)
    kind, code = maybe(listed.type.inner), listed.code
    if isinstance(code, ir.Collect):
        return Typed(kind, ir.Find(code.slot, code.source, code.condition, code.item))
    return Typed(kind, ir.First(code))


@_built_in("last")
def _last(scope: Scope, node: syntax.Call) -> Typed:
    listed = _the_list(scope, node)
    return Typed(maybe(listed.type.inner), ir.Last(listed.code))


@_built_in("distinct")
def _distinct(scope: Scope, node: syntax.Call) -> Typed:
    listed = _the_list(scope, node)
    if not listed.type.inner.is_single:
        raise scope.mismatch(listed, "a list of simple things", node.arguments[0].span)
    return Typed(Type("set", listed.type.inner), ir.Distinct(listed.code))


@_built_in("reversed")
def _reversed(scope: Scope, node: syntax.Call) -> Typed:
    listed = _the_list(scope, node)
    return Typed(list_of(listed.type.inner), ir.Reversed(listed.code))


@_built_in("position")
def _position(scope: Scope, node: syntax.Call) -> Typed:
    _takes(node, 2, "an item and a list", "Red, players")
    listed = scope.list(node.arguments[1])
    return Typed(NUMBER, ir.Position(scope.expect(node.arguments[0], listed.type.inner), listed.code))


@_built_in("kinds")
def _kinds(scope: Scope, node: syntax.Call) -> Typed:
    name = _only(node, "family", types.PIECE)
    if not isinstance(name, syntax.Name):
        raise Mistake("wrong-type", "Name a family of pieces here", name.span)
    family = scope.symbol(name, "family of pieces", Family)
    return Typed(list_of(types.kind_of(family)), ir.members(family.kinds))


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


def _by_seat(entries: list[ir.Expr], seat: ir.Expr) -> ir.Expr:
    """One of some entries, of which there is one for each player and then for each other seat."""
    return ir.Item(ir.list_of(*entries), ir.Add((seat, ir.Number(1))))


@_built_in("opponent")
def _opponent(scope: Scope, node: syntax.Call) -> Typed:
    player = scope.expect(_only(node, "player", PLAYER), PLAYER)
    players = scope.model.players
    following = players[1:] + players[:1] + [scope.model.nobody for _ in SEATS]
    return Typed(PLAYER, _by_seat([ir.Named(member) for member in following], player))


@_built_in("turn_order")
def _turn_order(scope: Scope, node: syntax.Call) -> Typed:
    first = scope.expect(_only(node, "first", PLAYER), PLAYER)
    players = scope.model.players
    orders = [players[start:] + players[:start] for start in range(len(players))]
    orders += [players for _ in SEATS]
    return Typed(list_of(PLAYER), _by_seat([ir.members(order) for order in orders], first))


@_built_in("during")
def _during(scope: Scope, node: syntax.Call) -> Typed:
    name = _only(node, "phase", types.PHASE)
    if not isinstance(name, syntax.Name):
        raise Mistake("wrong-type", "Name a phase or a sequence here", name.span)
    return is_running(scope, name)


def is_running(scope: Scope, name: syntax.Name) -> Typed:
    routine = scope.symbol(name, "phase or sequence", Routine)
    if routine.role == "procedure":
        raise wrong_sort(name, routine, "phase or sequence")
    if routine.running is None:
        routine.running = scope.model.internal(f"during_{routine.name}", FLAG, ir.NO)
    return Typed(FLAG, ir.Var(routine.running))


def mover(scope: Scope, node: syntax.Expr) -> tuple[Movement, ir.Expr]:
    """A movement and its arguments, written as in `march(unit)`."""
    if not isinstance(node, syntax.Call):
        raise Mistake("wrong-type", "Name a movement and what moves, as in march(unit)", node.span)
    movement = scope.symbol(node.name, "movement", Movement)
    arguments = scope.arguments(node.name, node.arguments, movement.parameters)
    kinds = [kind for _, kind in movement.parameters]
    return movement, ir.ListOf(tuple(map(ir.weighed, arguments, kinds)))


def _placed(node: syntax.Call, search: ir.Expr) -> Typed:
    return Typed(result_type(search), ir.At(node.span, search))


@_built_in("reach")
def _reach(scope: Scope, node: syntax.Call) -> Typed:
    movement, arguments = mover(scope, _only(node, "movement", PATH))
    return _placed(node, ir.Reach(movement, arguments))


@_built_in("path", "path_cost")
def _path(scope: Scope, node: syntax.Call) -> Typed:
    _takes(node, 2, "a movement and a space", "march(unit), C4")
    movement, arguments = mover(scope, node.arguments[0])
    search = ir.Route if node.name.text == "path" else ir.RouteCost
    return _placed(node, search(movement, arguments, scope.expect(node.arguments[1], SPACE)))


@_built_in("journey")
def _journey(scope: Scope, node: syntax.Call) -> Typed:
    _takes(node, 3, "a movement, a start and a goal", "march(unit), unit, Harbour")
    moving, start, goal = node.arguments
    movement, arguments = mover(scope, moving)
    origin, targets = scope.expect(start, SPACE), scope.one_or_many(goal, SPACE).code
    return _placed(node, ir.Journey(movement, arguments, origin, targets))
