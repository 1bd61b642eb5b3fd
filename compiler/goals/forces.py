"""What the rules of fighting say of a piece: how strong its kind is, how near it is to being lost, and its cover."""

from collections.abc import Iterable, Iterator

import attrs

from scnc.compiler import ir, types
from scnc.compiler.goals.dependencies import Dependencies
from scnc.compiler.goals.reading import formulas_of, nodes_behind
from scnc.compiler.goals.terms import UNKNOWN, Rewriter, mentions_unknown
from scnc.compiler.model import Action, Attribute, Body, Family, Model, Parameter
from scnc.compiler.modifiers import applies

_WHOLE, _HALF, _ONE, _ZERO = map(ir.Number, (100, 50, 1, 0))
_GUESSED_LIMIT = ir.Number(4)  # Of wounds, where the rules work out how many a piece can bear from more than the piece.


@attrs.frozen
class Forces:
    model: Model
    rewriter: Rewriter
    dependencies: Dependencies

    def can_be_harmed(self) -> bool:
        """Whether a piece can be lost in any way but by its own move or its own player's order."""
        built_in = self.model.built_in
        own: dict[Body | None, list[ir.Expr]] = {
            trigger.body: [ir.Local(0)] for trigger in (*built_in.step.triggers, *built_in.stops.triggers)
        }
        for action in self.model.actions:
            if action.done:
                own[action.done.body] = [ir.Local(one.slot) for one in action.parameters if _is_own(one, action)]
        return any(
            victim not in own.get(body, ())
            for body in self._written_bodies()
            for _, victim in self._losses(body.code, (ir.YES,), {})
        )

    def strength(self, kind: ir.Expr) -> ir.Expr:
        """The sum of the numbers on a counter that are read where dice are rolled or, with no dice, pieces lost."""
        if not self.can_be_harmed():
            return _ZERO
        removing = [body for body in self._written_bodies() if self._removes(body)]
        columns = _columns_read(self._rolling_bodies()) or _columns_read(removing)
        strength: ir.Expr = _ZERO if columns else _ONE
        for family in dict.fromkeys(column.family for column in columns):
            numbers = (ir.Abs(ir.Column(column, kind)) for column in columns if column.family is family)
            total = ir.Max(ir.list_of(_ONE, ir.Add((_ZERO, *numbers))))
            strength = ir.If(ir.is_of_family(kind, family), total, strength)
        return strength

    def condition(self, piece: ir.Expr) -> ir.Expr:
        """A percentage: its steps, or whichever attribute that the rules test before they remove it is worst."""
        gauges: dict[Family, dict[Attribute, ir.Expr]] = {family: {} for family in self.model.families}
        for family in self.model.families:
            if family.steps and family.steps_lost:
                full = ir.Column(family.steps, ir.kind_of(piece))
                gauges[family][family.steps_lost] = _share_left(ir.Field(family.steps_lost, piece), full)
        for test, victim in self._tests_before_a_loss():
            if found := self._wear(test, victim, piece):
                attribute, gauge = found
                gauges[attribute.family].setdefault(attribute, gauge)
        condition: ir.Expr = _WHOLE
        for family, by_attribute in gauges.items():
            if by_attribute:
                worst = ir.Min(ir.list_of(_WHOLE, *by_attribute.values()))
                condition = ir.If(ir.is_of_family(ir.kind_of(piece), family), worst, condition)
        return condition

    def cover(self, space: ir.Expr) -> ir.Expr:
        """What the ground changes where dice are rolled: its figure in each chart, and 1 for each terrain named."""
        code = [statement for body in self._rolling_bodies() for statement in body.code]
        return ir.Add((_ZERO, *dict.fromkeys(self._ground_read(code, {}, space, set()))))

    def _ground_read(
        self, code: Iterable[ir.Node], constants: dict[ir.Expr, ir.Expr], space: ir.Expr, seen: set[ir.Call]
    ) -> Iterator[ir.Expr]:
        """Calls are followed with their constant arguments, since one value may read any column of a chart."""
        for node in ir.walk(code):
            match node:
                case ir.Eq(left=ir.Terrain(), right=ir.Named() as terrain):
                    yield ir.If(ir.Eq(ir.Terrain(space), terrain), _ONE, _ZERO)
                case ir.Call(function=value):
                    given = [constants.get(one, one if ir.is_constant(one) else UNKNOWN) for one in node.arguments]
                    unknown = [kind for (_, kind), one in zip(value.parameters, given, strict=True) if one == UNKNOWN]
                    call = ir.Call(value, tuple(given))
                    if unknown == [types.SPACE] and value.type == types.NUMBER and self.dependencies.is_static(call):
                        yield ir.Abs(ir.replaced(call, UNKNOWN, space))
                    elif call not in seen:
                        seen.add(call)
                        known: dict[ir.Expr, ir.Expr] = {ir.Local(slot): one for slot, one in enumerate(given)}
                        yield from self._ground_read(formulas_of(value), known, space, seen)

    def _rolling_bodies(self) -> list[Body]:
        bodies = self._written_bodies()
        return [body for body in bodies if any(isinstance(one, ir.Dice) for one in ir.statements(body.code))]

    def _written_bodies(self) -> list[Body]:
        return [body for body in self.model.bodies if body is not self.model.built_in.removed.body]

    def _lost_by(self, statement: ir.Statement) -> ir.Expr | None:
        """The piece, if this very statement takes one off the map."""
        match statement:
            case ir.Raise(event=event, arguments=arguments) if event is self.model.built_in.removed:
                return arguments.items[0]
            case ir.Put(piece=piece, space=ir.NOWHERE, holder=ir.NONE):
                return piece
        return None

    def _removes(self, body: Body | None) -> bool:
        return body is not None and any(self._lost_by(statement) for statement in ir.statements(body.code))

    def _victims(self, statement: ir.Statement) -> list[ir.Expr]:
        match statement:
            case ir.RunRoutine(routine=routine, arguments=arguments) if self._removes(routine.body):
                return list(arguments.items)
        return [piece] if (piece := self._lost_by(statement)) else []

    def _tests_before_a_loss(self) -> Iterator[tuple[ir.Expr, ir.Expr]]:
        guards = {trigger.body: (applies(trigger.clause),) for trigger in self.model.triggers}
        for body in self._written_bodies():
            for guard, victim in self._losses(body.code, guards.get(body, ()), {}):
                for test in ir.conjuncts(self.rewriter.normal_form(self._unplaced(guard))):
                    yield from ((one, victim) for one in ir.disjuncts(test))

    def _unplaced(self, term: ir.Expr) -> ir.Expr:
        return self._unplaced(term.inner) if isinstance(term, ir.At) else ir.map_expressions(term, self._unplaced)

    def _losses(
        self, code: ir.Code, guards: tuple[ir.Expr, ...], aliases: dict[ir.Expr, ir.Expr]
    ) -> Iterator[tuple[ir.Expr, ir.Expr]]:
        """Each condition on the way to a statement that removes a piece, with that piece."""
        for statement in code:
            for victim in self._victims(statement):
                yield from ((guard, aliases.get(victim, victim)) for guard in guards)
            match statement:
                case ir.Let(slot=slot, value=ir.Local() as same):
                    aliases = {**aliases, ir.Local(slot): aliases.get(same, same)}
                case ir.When(condition=test, then=then, otherwise=otherwise):
                    yield from self._losses(then, (*guards, test), aliases)
                    yield from self._losses(otherwise, (*guards, ir.negate(test)), aliases)
                    if then and isinstance(then[-1], ir.Leave):
                        guards = (*guards, ir.negate(test))
                case ir.For(slot=slot, source=ir.ListOf(items=[only]), body=body):
                    yield from self._losses(body, guards, {**aliases, ir.Local(slot): only})
                case ir.For(slot=slot, source=ir.Collect() as chosen, body=body):
                    yield from self._losses(body, (*guards, chosen.condition), {**aliases, ir.Local(slot): chosen.item})
                case ir.For(body=body) | ir.Loop(body=body) | ir.Question(taken=body):
                    yield from self._losses(body, guards, aliases)

    def _wear(self, test: ir.Expr, victim: ir.Expr, piece: ir.Expr) -> tuple[Attribute, ir.Expr] | None:
        """The attribute of the victim that a test reads, and how much of `piece` is left by that measure."""

        def own(term: ir.Expr) -> Attribute | None:
            match term:
                case ir.Field(field=Attribute() as attribute, piece=subject) if subject == victim:
                    return attribute if attribute.node is not None else None
            return None

        if flag := own(test):
            return flag, ir.If(ir.Field(flag, piece), _HALF, _WHOLE)
        is_negated = isinstance(test, ir.Not)
        comparison = test.operand if isinstance(test, ir.Not) else test
        if not isinstance(comparison, ir.Comparison) or isinstance(comparison, ir.Ne):
            return None
        number = own(comparison.left)
        if number is None or number.type != types.NUMBER:
            return None
        now, limit = ir.Field(number, piece), comparison.right
        if isinstance(comparison, ir.Eq):
            is_rising = limit != _ZERO
        else:
            is_rising = isinstance(comparison, ir.Ge | ir.Gt) != is_negated
        if not is_rising:
            start = number.initial
            return number, _percentage(now, start if isinstance(start, ir.Number) and start.value else _GUESSED_LIMIT)
        if ir.free_slots(limit) - ir.free_slots(victim) or mentions_unknown(limit) or not isinstance(victim, ir.Local):
            return number, _share_left(now, _GUESSED_LIMIT)
        limit = self.rewriter.instantiate(limit, {victim.slot: piece})
        return number, _share_left(now, ir.Add((limit, _ONE)) if isinstance(comparison, ir.Gt | ir.Le) else limit)


def _is_own(parameter: Parameter, action: Action) -> bool:
    rosters = (part for part in ir.walk(parameter.domain) if isinstance(part, ir.Roster))
    return any(roster.controller == ir.Local(action.actor) for roster in rosters)


def _columns_read(bodies: list[Body]) -> list[Attribute]:
    nodes = nodes_behind(statement for body in bodies for statement in body.code)
    columns = dict.fromkeys(node.column for node in nodes if isinstance(node, ir.Column))
    return [one for one in columns if one.type == types.NUMBER and one.node is not None and not one.family.is_deck]


def _percentage(part: ir.Expr, whole: ir.Expr) -> ir.Expr:
    return ir.Div(ir.Mul(_WHOLE, part), ir.Max(ir.list_of(_ONE, whole)))


def _share_left(lost: ir.Expr, whole: ir.Expr) -> ir.Expr:
    return ir.Add((_WHOLE, ir.Neg(_percentage(lost, whole))))
