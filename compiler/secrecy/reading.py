"""Finds the secrets that an expression reads, through every rule that it uses.

It is an abstract interpreter whose values are `Known`. On its way it notes the places that a secret can make fail.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import assert_never

import attrs

from scnc.compiler import ir
from scnc.compiler.model import Action, Clause, Effect, Family, Model, Movement, Parameter, Row, Value
from scnc.compiler.secrecy.knowledge import ACTOR, NOTHING, Facts, Known, assuming, is_actor, meet_all
from scnc.compiler.secrecy.leaks import Leak, Leaks, Operands, is_open_kind, owner_of
from scnc.compiler.types import Type
from scnc.compiler.units import Function
from scnc.dsl.source import Span

Rule = Value | Movement | Action | Function


@attrs.frozen
class Reading:
    known: Known
    leaks: tuple[Leak, ...] = ()
    failures: tuple[Span, ...] = ()  # The places that a secret can make fail.


@attrs.define
class _Findings:
    """What has been met so far in one rule, and the conditions around the place that is being read."""

    conditions: list[ir.Expr] = attrs.Factory(list)
    secrets_read: int = 0
    leaks: dict[Leak, None] = attrs.Factory(dict)
    failures: dict[Span, None] = attrs.Factory(dict)

    def reading(self, known: Known) -> Reading:
        return Reading(known, tuple(self.leaks), tuple(self.failures))


def is_tested(value: ir.Expr, conditions: Iterable[ir.Expr]) -> bool:
    """Whether a condition speaks of a value, in which case we trust that it rules the failure out."""
    return value in ir.walk(conditions)


def legal_clauses(action: Action) -> list[Clause]:
    return [clause for clause in action.clauses if clause.effect is not Effect.ADVICE]


def with_waivers(clauses: Sequence[Clause]) -> list[Clause]:
    return [line for clause in clauses for line in (clause, *clause.waivers)]


def candidates(parameter: Parameter) -> ir.Expr:
    return ir.Reach(parameter.movement, parameter.domain) if parameter.movement else parameter.domain


class SecretReader:
    """`uncounted` has the families whose pieces are made in secret."""

    def __init__(self, model: Model, uncounted: frozenset[Family] = frozenset()) -> None:
        self.model, self.leaks = model, Leaks(model, uncounted)
        self._readings: dict[tuple[Rule, tuple[Known, ...]], Reading] = {}
        self._found = _Findings()
        self._depth = 0

    def read(self, code: ir.Expr, facts: Facts, conditions: Sequence[ir.Expr] = ()) -> Reading:
        """`conditions` are those that decide whether this is worked out at all."""
        self._found = _Findings(list(conditions))
        return self._found.reading(self._evaluate(code, facts))

    def _evaluate(self, code: ir.Expr, facts: Facts) -> Known:
        if isinstance(code, ir.Constant | ir.Local):
            known = facts.get(code, NOTHING)
            if known.is_secret:
                self._found.secrets_read += 1
        else:
            before = self._found.secrets_read
            known = facts.get(code, self._instruction(code, facts))
            if self._found.secrets_read > before:
                known = attrs.evolve(known, is_secret=True)
        if is_actor(ir.controller_of(code), facts):
            return attrs.evolve(known, is_own=True)
        return known

    def _provided(self, condition: ir.Expr, code: ir.Expr, facts: Facts) -> Known:
        """Evaluate what is worked out only if a condition holds."""
        self._found.conditions.append(condition)
        known = self._evaluate(code, assuming(condition, facts, self.model))
        self._found.conditions.pop()
        return known

    def _instruction(self, code: ir.Expr, facts: Facts) -> Known:
        if (counted := _counted(code)) is not None and self.lists_contents(counted):
            return self._headcount(counted, facts)
        match code:
            case ir.And() | ir.Or():
                outside = len(self._found.conditions)
                for term in code.terms:
                    self._evaluate(term, facts)
                    self._found.conditions.append(term)
                    facts = assuming(term if isinstance(code, ir.And) else ir.negate(term), facts, self.model)
                del self._found.conditions[outside:]
                return NOTHING
            case ir.If():
                self._evaluate(code.condition, facts)
                known = self._provided(code.condition, code.then, facts)
                return known.meet(self._provided(ir.negate(code.condition), code.otherwise, facts))
            case ir.At():
                known = self._evaluate(code.inner, facts)
                if self._may_fail_by_a_secret(code.inner, facts):
                    self._found.failures.setdefault(code.span)
                return known
            case ir.Search():
                return self._loop(code, facts)
            # Anyone can see a hidden piece's family.
            case ir.FamilyOf(kind=ir.Field(field=ir.PieceField.KIND, piece=piece)):
                self._evaluate(piece, facts)
                return NOTHING
            case ir.Comparison(left=ir.Field(field=ir.PieceField.KIND, piece=piece), right=kind) if is_open_kind(kind):
                self._evaluate(piece, facts)
                return NOTHING
            case ir.Call(function=rule, arguments=arguments) | ir.CallFunction(function=rule, arguments=arguments):
                given = [self._evaluate(argument, facts) for argument in arguments]
                if isinstance(rule, Value) and self._may_lack_a_row(rule, arguments, given):
                    self._found.failures.setdefault(rule.span)
                return self._enter(rule, given)
            case ir.Moving(movement=movement, mover=ir.ListOf(items=arguments)):
                self._enter(movement, [self._evaluate(argument, facts) for argument in arguments])
            case ir.ListOf(items=items):
                return _of_items(items, [self._evaluate(item, facts) for item in items])
            case ir.Variadic(terms=terms):
                for term in terms:
                    self._evaluate(term, facts)
                return NOTHING
            case ir.Can(action=action, player=player) if not self._evaluate(player, facts).is_actor:
                self._enter(action, [])
            case _ if code.instruction.calls and not isinstance(code, ir.Can):
                raise AssertionError(f"secrets are not followed into the rule that {code.instruction.name} calls")
        operands = self.operands(code, facts)
        for leak in self.leaks.of(code, operands):
            self._found.leaks.setdefault(leak)
            self._found.secrets_read += 1
        return _result(code, operands)

    def _may_fail_by_a_secret(self, code: ir.Expr, facts: Facts) -> bool:
        """Whether what the designer wrote at one place can fail, and a secret can decide if it does."""
        operands = ir.expression_operands(code)
        culprits = [operands[name] for name in code.instruction.fails_on]
        is_ruled_out = any(is_tested(one, self._found.conditions) for one in culprits if not ir.is_constant(one))
        deciding = [one for one in culprits if not isinstance(one, ir.ListOf)]  # Its length is written out.
        if not is_ruled_out and any(self._evaluate(one, facts).is_secret for one in deciding):
            return True
        # In `a / b * c` the whole calculation has one place.
        return isinstance(code, ir.Binary) and self._may_fail_by_a_secret(code.left, facts)

    def _may_lack_a_row(self, table: Value, keys: Sequence[ir.Expr], known: Sequence[Known]) -> bool:
        """Whether a secret key may be one that a table has no row for. Numbers are left to the `table-gap` check."""
        if table.rows is None:
            return False
        for place, (_, kind) in enumerate(table.parameters):
            if known[place].is_secret and not is_tested(keys[place], self._found.conditions):
                values = _few_values(kind, self.model)
                if not all(any(_fits(value, row, place) for row in table.rows) for value in values):
                    return True
        return False

    def lists_contents(self, items: ir.Expr, depth: int = 0) -> bool:
        """Whether this is all that a piece holds, or all of one family where no other can be hidden there."""
        if isinstance(items, ir.Collect):
            hideable = [family for family in self.model.families if family.is_secret_inside]
            return len(hideable) == 1 and _picks_a_family(items) and self.lists_contents(items.source, depth)
        if isinstance(items, ir.Call) and depth < self.model.limits.nesting:
            value = items.function
            return not value.clauses and value.base is not None and self.lists_contents(value.base.amount, depth + 1)
        return isinstance(items, ir.Contents)

    def _headcount(self, items: ir.Expr, facts: Facts) -> Known:
        """Anyone can see how many pieces a piece holds, so only the way to that piece is read."""
        while isinstance(items, ir.Collect):
            items = items.source
        if isinstance(items, ir.Call) and items.function.base is not None:
            arguments = [self._evaluate(argument, facts) for argument in items.arguments]
            return self._headcount(items.function.base.amount, _facts_of(items.function, tuple(arguments)))
        assert isinstance(items, ir.Contents)
        self._evaluate(items.holder, facts)
        return NOTHING

    def operands(self, node: ir.Node, facts: Facts) -> dict[str, Known]:
        known = {name: self._evaluate(operand, facts) for name, operand in ir.expression_operands(node).items()}
        if isinstance(node, ir.Entry) and node.variable.secret and (owner := owner_of(node)) is not None:
            known["owner"] = self._evaluate(owner, facts)
        return known

    def _loop(self, loop: ir.Search, facts: Facts) -> Known:
        inner = facts | {ir.Local(loop.slot): self._evaluate(loop.source, facts)}
        self._evaluate(loop.condition, inner)
        if isinstance(loop, ir.Gathering):
            return self._provided(loop.condition, loop.item, inner)
        return NOTHING

    # Other rules

    def _enter(self, rule: Rule, arguments: Sequence[Known]) -> Known:
        """A rule is read once for each thing that can be known of its arguments, whichever slots hold them."""
        parameters = tuple(
            known if known.slot is None else attrs.evolve(known, slot=place) for place, known in enumerate(arguments)
        )
        reading = self._reading(rule, parameters)
        for leak in reading.leaks:
            slot = None if leak.slot is None else arguments[leak.slot].slot
            through = leak.through if isinstance(rule, Function) else (rule, *leak.through)
            self._found.leaks.setdefault(attrs.evolve(leak, slot=slot, through=through))
        self._found.secrets_read += len(reading.leaks)
        self._found.failures |= dict.fromkeys(reading.failures)
        return attrs.evolve(reading.known, slot=None)

    def _reading(self, rule: Rule, parameters: tuple[Known, ...]) -> Reading:
        key = (rule, parameters)
        if key not in self._readings and self._depth <= self.model.limits.nesting:
            self._readings[key] = Reading(NOTHING)  # Recursion is reported by lowering.
            outer, self._found = self._found, _Findings()
            self._depth += 1
            known = self._inside(rule, parameters)
            self._depth -= 1
            self._readings[key] = self._found.reading(known)
            self._found = outer
        return self._readings.get(key, Reading(NOTHING))

    def _inside(self, rule: Rule, parameters: tuple[Known, ...]) -> Known:
        match rule:
            case Action():
                for parameter in rule.parameters:
                    self._evaluate(candidates(parameter), {})
                for line in with_waivers(legal_clauses(rule)):
                    self._evaluate(ir.And((line.condition, line.amount)), {})
                return NOTHING
            case Movement():
                for part in rule.parts.values():
                    self._evaluate(part, _facts_of(rule, parameters))
                return NOTHING
            case Value():
                return self._value(rule, _facts_of(rule, parameters)).of_type(rule.type)
            case Function(code=code):
                facts: Facts = dict(zip(ir.local_values(rule.parameters), parameters, strict=True))
                results = [statement.value for statement in code if isinstance(statement, ir.Return)]
                return meet_all(self._evaluate(result, facts) for result in results)
            case _:
                assert_never(rule)

    def _value(self, value: Value, facts: Facts) -> Known:
        if value.rows is not None:
            results = [self._evaluate(row.result, facts) for row in value.rows]
        else:
            results = [self._evaluate(value.base.amount, facts)] if value.base else []
        for clause in with_waivers(value.clauses):
            self._evaluate(clause.condition, facts)
            if clause.amount != ir.NONE:
                results.append(self._provided(clause.condition, clause.amount, facts))
        return meet_all(results)


def _counted(code: ir.Expr) -> ir.Expr | None:
    """The list that an expression only counts."""
    if isinstance(code, ir.Len | ir.Some):
        return code.source
    if isinstance(code, ir.Exists) or (isinstance(code, ir.Sum) and code.item == ir.Number(1)):
        return ir.Collect(code.slot, code.source, code.condition, ir.Local(code.slot))
    return None


def _picks_a_family(selection: ir.Collect) -> bool:
    test, family = selection.condition, ir.FamilyOf(ir.kind_of(ir.Local(selection.slot)))
    return ir.is_selection(selection) and isinstance(test, ir.Eq) and test.left == family


def _few_values(kind: Type, model: Model) -> list[int]:
    """The values of a key that is a family's kind, or of one of the scenario's enumerations."""
    if kind.name == "Kind" and kind.family:
        return [member.index for member in kind.family.kinds]
    enumeration = model.enums.get(kind.name)
    return [member.index for member in enumeration.members] if enumeration and enumeration.node else []


def _fits(value: int, row: Row, place: int) -> bool:
    ranges = row.keys[place] or [(None, None)]
    return any((low is None or low <= value) and (high is None or value <= high) for low, high in ranges)


def _facts_of(rule: Value | Movement, parameters: tuple[Known, ...]) -> Facts:
    typed = zip(parameters, rule.parameters, strict=True)
    return {ir.Local(slot): known.of_type(kind) for slot, (known, (_, kind)) in enumerate(typed)}


def _of_items(parts: Sequence[ir.Expr], known: Sequence[Known]) -> Known:
    """What holds of every piece that comes from these. A constant or an empty list brings none."""
    return meet_all(
        each for part, each in zip(parts, known, strict=True) if not ir.is_constant(part) and part != ir.EMPTY
    )


def _result(code: ir.Expr, operands: Operands) -> Known:
    """What is certain of an instruction's result. To know nothing is always safe."""
    match code:
        case ir.Field(field=ir.PieceField.CONTROLLER) if operands["piece"].is_own:
            return ACTOR
        case ir.Contents():
            return Known(is_own=operands["holder"].is_own)
        case ir.Roster(family=family):
            return Known(is_own=operands["controller"].is_actor, family=family)
        case ir.Occupants() | ir.OccupantsOf():
            return Known(is_on_a_space=True)
        case ir.Join() | ir.Otherwise():
            return _of_items(ir.subexpressions(code), list(operands.values()))
        case ir.Var() | ir.Entry():
            return NOTHING.of_type(code.variable.type)
        case ir.Without():
            return operands["left"]
        case (
            ir.First()
            | ir.Last()
            | ir.Item()
            | ir.Slice()
            | ir.Distinct()
            | ir.Reversed()
            | ir.SortedBy()
            | ir.Weighed()
        ):
            return operands["source"]
    return NOTHING
