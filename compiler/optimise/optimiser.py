"""Rewrites each function, callees first, and decides at each call whether to inline it or to cache its result."""

import itertools
from collections.abc import Iterable, Mapping, Sequence

from scnc.compiler import ir
from scnc.compiler.model import Attribute
from scnc.compiler.optimise import nearness
from scnc.compiler.optimise.binders import Binder, rebound, source_and_scope
from scnc.compiler.optimise.folding import fold
from scnc.compiler.optimise.footprints import Footprint, Read, footprint, reads_only_the_map
from scnc.compiler.optimise.measures import depth, depth_of_code, size
from scnc.compiler.optimise.rows import with_rows
from scnc.compiler.types import Type
from scnc.compiler.units import (
    FIRST_INLINED,
    FIRST_LASTING,
    Function,
    MovementUnit,
    Procedure,
    Unit,
    Units,
    function_of,
)

_INLINE_UP_TO = 70  # Instructions in the callee.
_GROW_UP_TO = 500  # Instructions added to one caller.
_CACHE_WITH_MAP_FROM = 14  # Instructions, calls and loops counting for more.
_CACHE_WITH_POSITION_FROM = 200
_COST_OF_A_CALL = 2
_COST_OF_A_LOOP = 10
_HIGHEST_COST = 10_000
_SHALLOW = 40
_SHORT_LIST = 64
_DEEPEST_OPENING = 6  # Calls that are opened, one inside another, to find the part of a movement that lasts.
_ROOM_FOR_AN_OPENING = 25

Substitution = Mapping[ir.Local, ir.Expr]


def optimise(callees_first: Sequence[Unit], units: Units) -> None:
    optimiser = _Optimiser(units)
    # The runtime caches whole steps, so to cache their parts too would only fill the store.
    steps = set()
    for movement in units.movements.values():
        steps |= {movement.step, movement.parts["step_cost"], movement.parts["may_cross"]}
    for unit in callees_first:
        optimiser.may_cache_with_map = unit not in steps
        if isinstance(unit, Function):
            optimiser.function(unit)
        elif isinstance(unit, MovementUnit):
            optimiser.movement(unit)
    has_holders = any(_puts_a_piece_inside(unit) for unit in callees_first if isinstance(unit, Procedure))
    for unit in callees_first:
        if isinstance(unit, Function) and unit.fast is not None:
            if not has_holders:
                unit.fast = tuple(ir.map_expressions(statement, optimiser.narrowed) for statement in unit.fast)
            unit.fast = with_rows(unit.fast, unit.parameters)


def _puts_a_piece_inside(procedure: Procedure) -> bool:
    return any(isinstance(part, ir.Put) and part.holder != ir.NONE for part in ir.walk(procedure.code))


class _Optimiser:
    def __init__(self, units: Units) -> None:
        self.units = units
        self.footprints: dict[Function, Footprint] = {}
        self.expressions: dict[Function, ir.Expr] = {}  # The fast bodies that are one expression.
        self.sizes: dict[Function, int] = {}  # Of those that are shallow enough to be inlined.
        self.costs: dict[Function, int] = {}
        self.memo_numbers = itertools.count()
        # These three belong to the function that is being rewritten.
        self.slots = itertools.count()
        self.room = 0
        self.may_cache_with_map = True

    def function(self, function: Function) -> None:
        self.slots, self.room = itertools.count(FIRST_INLINED), _GROW_UP_TO
        code = function.code if function.meaning is None else (ir.Return(function.meaning),)
        function.fast = fast = self.body(code, inline=depth_of_code(code) < _SHALLOW)
        self.footprints[function] = footprint(fast, function.parameters, self.footprints)
        self.costs[function] = self.cost(fast)
        match fast:
            case (ir.Return(value=result),):
                self.expressions[function] = result
                if depth(result) <= _SHALLOW:
                    self.sizes[function] = size(result)

    def cost(self, code: ir.Code) -> int:
        total = size(code)
        for part in ir.walk(code):
            if isinstance(part, ir.CallFunction):
                total += _COST_OF_A_CALL + self.costs[part.function]
            elif isinstance(part, ir.Search):
                total += _CACHE_WITH_POSITION_FROM if isinstance(part.source, ir.Roster) else _COST_OF_A_LOOP
        return min(total, _HIGHEST_COST)

    def body(self, code: ir.Code, inline: bool) -> ir.Code:
        """The statements with their expressions rewritten, and without the notes that only explanations read."""
        fast: list[ir.Statement] = []
        for statement in code:
            if isinstance(statement, ir.When):
                condition = self.rewrite(statement.condition, {}, inline=inline)
                then, otherwise = self.body(statement.then, inline), self.body(statement.otherwise, inline)
                fast.append(ir.When(condition, then, otherwise))
            elif not isinstance(statement, ir.Note):
                fast.append(ir.map_expressions(statement, lambda part: self.rewrite(part, {}, inline=inline)))
        return tuple(fast)

    def rewrite(self, code: ir.Expr, given: Substitution, *, inline: bool = False, rename: bool = False) -> ir.Expr:
        """An expression with `given` put in for its locals, then simplified. `rename` gives its loops new slots."""
        if isinstance(code, ir.Constant):
            return code
        if isinstance(code, ir.Local):
            return given.get(code, code)
        if rename and isinstance(code, Binder):
            slot = next(self.slots)
            source, scope = source_and_scope(code)
            source = self.rewrite(source, given, rename=True)
            inner = {**given, ir.Local(code.slot): ir.Local(slot)}
            return fold(rebound(code, slot, source, [self.rewrite(part, inner, rename=True) for part in scope]))
        if isinstance(code, ir.Call):
            code = ir.CallFunction(self.units.values[code.function], code.arguments)
        code = fold(ir.map_expressions(code, lambda part: self.rewrite(part, given, inline=inline, rename=rename)))
        if inline and isinstance(code, ir.CallFunction):
            return self.call(code)
        return code

    def narrowed(self, code: ir.Expr) -> ir.Expr:
        code = ir.map_expressions(code, self.narrowed)
        return nearness.narrowed(code, self.expressions) if isinstance(code, ir.Search) else code

    # Calls

    def call(self, call: ir.CallFunction) -> ir.Expr:
        callee = call.function
        is_cached = self.is_worth_caching(callee)
        if not is_cached and not self.is_worth_inlining(callee):
            return call
        given: dict[ir.Local, ir.Expr] = {}
        bindings: list[tuple[int, ir.Expr]] = []
        for parameter, argument in zip(ir.local_values(callee.parameters), call.arguments, strict=True):
            if _is_cheap(argument):
                given[parameter] = argument
            else:
                slot = next(self.slots)
                bindings.append((slot, argument))
                given[parameter] = ir.Local(slot)
        result = self.cached(callee, given) if is_cached else self.inlined(callee, given)
        for slot, argument in reversed(bindings):
            if slot in ir.slots_read(result):
                result = ir.With(slot, argument, result)
        return result

    def is_worth_caching(self, callee: Function) -> bool:
        reads, cost = self.footprints[callee], self.costs[callee]
        if reads is None:
            return cost >= _CACHE_WITH_POSITION_FROM and bool(callee.name)
        return self.may_cache_with_map and callee.types is not None and cost >= _CACHE_WITH_MAP_FROM + len(reads)

    def is_worth_inlining(self, callee: Function) -> bool:
        return callee in self.sizes and self.sizes[callee] <= min(_INLINE_UP_TO, self.room)

    def inlined(self, callee: Function, given: Substitution) -> ir.Expr:
        body = self.expressions[callee]
        self.room -= self.sizes[callee]
        return fold(ir.At(callee.span, self.rewrite(body, given, rename=True)))

    def cached(self, callee: Function, given: Substitution) -> ir.Expr:
        if callee.memo is None:
            callee.memo = next(self.memo_numbers)
        reads = self.footprints[callee]
        keyed_by: Iterable[Read] = given if reads is None else reads
        parts = [_key_part(read, callee.types or ()) for read in keyed_by]
        key = self.rewrite(ir.list_of(ir.Number(callee.memo), *parts), given)
        call = ir.CallFunction(callee, tuple(given.values()))
        return ir.Settled(key, call) if reads is None else ir.Remembered(key, call)

    # Movements

    def movement(self, unit: MovementUnit) -> None:
        """Say what steps, and the terms of an empty space, depend on: the runtime caches them by that profile."""
        arity = len(unit.movement.parameters)
        step_cost = self.expressions.get(unit.parts["step_cost"])
        unit.has_free_steps = step_cost is None or not _is_positive(step_cost)
        unit.step.fast = self.lasting_body(unit.step, empty_space=None)
        unit.empty_terms.code = unit.empty_terms.fast = self.lasting_body(unit.terms, empty_space=ir.Local(arity))
        spaces = ir.local_values([arity, arity + 1])
        profile: dict[Read, None] = {}
        for code, parameters in (
            (unit.step.fast, unit.step.parameters),
            (unit.empty_terms.fast, unit.terms.parameters),
        ):
            reads = footprint(code, parameters, self.footprints) or []
            profile |= {read: None for read in reads if read not in spaces}
        unit.profile = function_of(unit.span, range(arity), ir.list_of(*(_key_part(read, ()) for read in profile)))

    def lasting_body(self, function: Function, empty_space: ir.Local | None) -> ir.Code:
        """A body for when no piece is on `empty_space`, with all that a profile cannot hold marked as volatile."""
        self.slots, self.room = itertools.count(FIRST_LASTING), _GROW_UP_TO

        def lasting(code: ir.Expr, openings: int) -> ir.Expr:
            if footprint([code], function.parameters, self.footprints) is not None:
                return code
            match code:
                case ir.Occupants(space=space) if space == empty_space:
                    return ir.EMPTY
                case ir.Occupied(space=space) if space == empty_space:
                    return ir.NO
                case ir.Settled(inner=inner):
                    return lasting(inner, openings)
                case ir.CallFunction(function=callee, arguments=arguments) if openings and self.may_open(code):
                    self.room -= _ROOM_FOR_AN_OPENING
                    given = dict(zip(ir.local_values(callee.parameters), arguments, strict=True))
                    return lasting(self.rewrite(self.expressions[callee], given, rename=True), openings - 1)
            if isinstance(code, ir.CallFunction | ir.Remembered) or not reads_only_the_map(code):
                return ir.Volatile(code)
            return fold(ir.map_expressions(code, lambda part: lasting(part, openings)))

        return (ir.Return(lasting(self.expressions[function], _DEEPEST_OPENING)),)

    def may_open(self, call: ir.CallFunction) -> bool:
        body = self.expressions.get(call.function)
        is_simple = all(isinstance(argument, ir.Constant | ir.Local) for argument in call.arguments)
        return is_simple and body is not None and self.room > 0 and depth(body) < _SHALLOW


def _is_cheap(argument: ir.Expr) -> bool:
    """Whether it is quicker to work it out at each use than to give it a slot."""
    if isinstance(argument, ir.Field):
        return isinstance(argument.piece, ir.Local)
    return isinstance(argument, ir.Constant | ir.Local)


def _is_positive(number: ir.Expr) -> bool:
    match number:
        case ir.If(then=then, otherwise=otherwise):
            return _is_positive(then) and _is_positive(otherwise)
        case ir.At(inner=inner) | ir.With(inner=inner):
            return _is_positive(inner)
    return isinstance(number, ir.Number) and number.value > 0


def _key_part(read: Read, parameters: Sequence[Type]) -> ir.Expr:
    """To look up a long list takes time, which is charged."""
    kind = _type_of(read, parameters)
    if kind is None or not ir.holds_a_list(kind):
        return read
    if kind.is_list and not ir.holds_a_list(kind.inner):
        return ir.If(ir.Lt(ir.Len(read), ir.Number(_SHORT_LIST)), read, ir.Weighed(read))
    return ir.Weighed(read)


def _type_of(read: Read, parameters: Sequence[Type]) -> Type | None:
    match read:
        case ir.Local(slot=slot) if slot < len(parameters):
            return parameters[slot]
        case ir.Var(variable=variable):
            return variable.type
        case ir.Field(field=Attribute() as attribute):
            return attribute.type
    return None
