"""Refuses rules of legality that read what the acting player may not know, since a refusal would tell them.

It follows each action's domains and conditions through every value that they use, keeping track of which
players are the actor and which pieces the actor controls or can see.
"""

import functools
from typing import Any

import attrs

from scnc.compiler import ir
from scnc.compiler.instruction_sets import LOOPS
from scnc.compiler.model import Action, Attribute, Clause, Family, Member, Model, Movement, Parameter, Symbol, Value
from scnc.compiler.types import PLAYER
from scnc.dsl.diagnostics import Mistake, Related
from scnc.runtime.engine import state

_PASSED_ON = {
    "at": 2,
    "first": 1,
    "last": 1,
    "item": 1,
    "slice": 1,
    "without": 1,
    "distinct": 1,
    "reversed": 1,
    "sorted_by": 1,
}


@attrs.frozen
class _Known:
    """What is certain of a player or a piece, or of every piece in a list."""

    is_actor: bool = False
    is_own: bool = False
    is_on_a_space: bool = False
    is_shown: bool = False
    family: Family | None = None

    def also(self, other: "_Known") -> "_Known":
        """What holds whichever of the two it is."""
        return _Known(
            self.is_actor and other.is_actor,
            self.is_own and other.is_own,
            self.is_on_a_space and other.is_on_a_space,
            self.is_shown and other.is_shown,
            self.family if self.family is other.family else None,
        )


_NOTHING, _ACTOR = _Known(), _Known(is_actor=True)
Facts = dict[ir.Expr, _Known]


class _Leak(Exception):
    def __init__(self, what: str, secret: Symbol) -> None:
        self.what, self.secret, self.through = what, secret, list[Symbol]()


def _with_waivers(clauses: list[Clause]) -> list[Clause]:
    return [line for clause in clauses for line in (clause, *clause.waivers)]


def _legal_clauses(action: Action) -> list[Clause]:
    return [clause for clause in action.clauses if clause.effect != "advice"]


def _domain(parameter: Parameter) -> ir.Expr:
    return ("reach", parameter.movement, parameter.domain) if parameter.movement else parameter.domain


def check_secrets(model: Model) -> None:
    if model.has_secrets and not model.has_errors:
        reader = _Reader(model)
        for action in model.actions:
            reader.action(action)


class _Reader:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.results: dict[tuple[Any, ...], _Known] = {}
        self.depth = 0

    def action(self, action: Action) -> None:
        facts: Facts = {ir.local(action.actor): _ACTOR} | ({action.asked: _ACTOR} if action.asked is not None else {})
        clauses = _legal_clauses(action)
        for parameter in action.parameters:
            code, kind = _domain(parameter), parameter.type.item or parameter.type
            facts[ir.local(parameter.slot)] = attrs.evolve(self.rule(parameter.clause, code, facts), family=kind.family)
            # What is required of a parameter holds for all that is checked after it.
            chosen = set(range(parameter.slot + 1))
            for clause in clauses:
                if clause.effect == "require" and not clause.waivers and ir.slots_read(clause.condition) <= chosen:
                    facts = self.assuming(ir.negate(clause.condition), facts)
        for clause in _with_waivers(clauses):
            self.rule(clause, ("and", clause.condition, clause.amount), facts)

    def rule(self, clause: Symbol, code: ir.Expr, facts: Facts) -> _Known:
        with self.model.reporting():
            try:
                return self.read(code, facts)
            except _Leak as leak:
                related = [Related(f"it uses {value.name}", value.span) for value in leak.through[::-1][:4]]
                related += [Related("the secret", leak.secret.span)]
                message = f"What a player may choose depends here on {leak.what}, which they may not know"
                help = "A refusal would give the secret away. Accept the order, and let it fail in its effects."
                raise Mistake("secret-leak", message, clause.span, help, related) from None
        return _Known(is_own=True)

    def assuming(self, condition: ir.Expr, facts: Facts) -> Facts:
        facts = facts.copy()
        for term in condition[1:] if ir.is_op(condition, "and") else (condition,):
            piece, learnt = None, dict[str, Any]()
            if ir.is_op(term, "not") and ir.is_op(term[1], "field") and term[1][1] == state.HIDDEN:
                piece, learnt = term[1][2], {"is_shown": True}
            elif ir.is_op(term, "eq") and ir.is_op(term[1], "family") and ir.is_op(term[1][1], "field"):
                piece, learnt = term[1][1][2], {"family": self.model.families[term[2]]}
            for one, other in (term[1:], term[:0:-1]) if ir.is_op(term, "eq") else ():
                if ir.is_op(one, "field") and one[1] == state.CONTROLLER and facts.get(other) == _ACTOR:
                    piece, learnt = one[2], {"is_own": True}
                elif ir.is_op(one, "field") and one[1] == state.KIND and isinstance(other, Member):
                    piece, learnt = one[2], {"family": other.type.family}
                elif facts.get(other) == _ACTOR:
                    piece, learnt = one, {"is_actor": True}
            if piece is not None:
                facts[piece] = attrs.evolve(facts.get(piece, _NOTHING), **learnt)
        return facts

    def read(self, node: ir.Expr, facts: Facts) -> _Known:
        if not isinstance(node, tuple):
            return facts.get(node, _NOTHING) if isinstance(node, Member) else _NOTHING
        found = self.instruction(node[0], node[1:], facts)
        return facts.get(node, found)

    def instruction(self, name: str, operands: tuple[Any, ...], facts: Facts) -> _Known:
        if name in ("and", "or"):
            for term in operands:
                self.read(term, facts)
                facts = self.assuming(term if name == "and" else ir.negate(term), facts)
            return _NOTHING
        if name == "if":
            test, then, otherwise = operands
            self.read(test, facts)
            return self.read(then, self.assuming(test, facts)).also(
                self.read(otherwise, self.assuming(ir.negate(test), facts))
            )
        if name in LOOPS:
            slot, source, condition, *item = operands
            inner = facts | {ir.local(slot): self.read(source, facts)}
            self.read(condition, inner)
            return self.read(item[0], self.assuming(condition, inner)) if item else _NOTHING
        if self.is_public(name, operands):
            self.read(operands[0][-1], facts)
            return _NOTHING
        if name in ("reach", "route", "route_cost", "journey"):
            self.enter(operands[0], tuple(self.read(argument, facts) for argument in operands[1][1:]))
        known = [self.read(operand, facts) for operand in operands]
        return self.result(name, operands, known, facts)

    @staticmethod
    def is_public(name: str, operands: tuple[Any, ...]) -> bool:
        """Anyone can see how much a piece holds, and a hidden piece's family."""
        if name in ("len", "some"):
            return ir.is_op(operands[0], "contents")
        of_kind = bool(operands) and ir.is_op(operands[0], "field") and operands[0][1] == state.KIND
        plain_kind = name in ("eq", "ne") and isinstance(operands[1], Member) and operands[1].type.family
        return of_kind and (name == "family" or (isinstance(plain_kind, Family) and not plain_kind.secret))

    def result(self, name: str, operands: tuple[Any, ...], known: list[_Known], facts: Facts) -> _Known:
        if name in ("variable", "entry") and operands[0].secret:
            variable = operands[0]
            keys = () if name == "variable" else operands[1][1:] if len(variable.keys) > 1 else operands[1:]
            owner = next((key for key, (_, kind) in zip(keys, variable.keys, strict=True) if kind == PLAYER), None)
            if owner is None or not self.read(owner, facts).is_actor:
                raise _Leak(variable.name if owner is None else f"another player's {variable.name}", variable)
        elif name == "field":
            return self.field(operands[0], known[1])
        elif name == "contents":
            hideable = next((family for family in self.model.families if family.is_secret_inside), None)
            if hideable and not known[0].is_own:
                raise _Leak("what another player's piece holds", hideable)
            return _Known(is_own=known[0].is_own)
        elif name == "supply" and (hidden := next((family for family in self.model.families if family.secret), None)):
            if not isinstance(operands[0], Member) or getattr(operands[0].type.family, "secret", False):
                raise _Leak("how many counters are hidden", hidden)
        elif name == "ordered" and not known[1].is_actor:
            raise _Leak("another player's sealed orders", operands[0])
        elif name == "can" and not known[1].is_actor:
            self.enter(operands[0], ())
        elif name == "call":
            return self.enter(operands[0], tuple(known[1:]))
        elif name == "roster":
            return _Known(
                is_own=known[1].is_actor, family=self.model.families[operands[0]] if operands[0] >= 0 else None
            )
        elif name in ("occupants", "occupants_of"):
            return _Known(is_on_a_space=True)
        elif name in ("list", "join", "otherwise"):
            items = [
                each
                for each, operand in zip(known, operands, strict=True)
                if isinstance(operand, tuple) and operand != ("list",)
            ]
            return functools.reduce(_Known.also, items) if items else _NOTHING
        return known[_PASSED_ON[name] - 1] if name in _PASSED_ON else _NOTHING

    def field(self, field: Attribute | int, piece: _Known) -> _Known:
        if piece.is_own:
            return _ACTOR if field == state.CONTROLLER else _NOTHING
        if isinstance(field, Attribute) and field.secret:
            raise _Leak(f"the {field.name} of a piece that is not theirs", field)
        families = (
            [field.family] if isinstance(field, Attribute) else [piece.family] if piece.family else self.model.families
        )
        for family in () if piece.is_shown else families:
            if family.secret and (field == state.KIND or isinstance(field, Attribute)):
                raise _Leak(f"what a hidden {family.name} is", family)
            if family.is_secret_inside and field in (state.SPACE, state.HOLDER) and not piece.is_on_a_space:
                raise _Leak(f"where a hidden {family.name} is", family)
        return _NOTHING

    def enter(self, rule: Value | Movement | Action, arguments: tuple[_Known, ...]) -> _Known:
        key = (rule, *arguments)
        if key not in self.results and self.depth <= self.model.limits.nesting:
            self.results[key] = _NOTHING  # Recursion is reported later.
            self.depth += 1
            try:
                self.results[key] = self.inside(rule, arguments)
            except _Leak as leak:
                del self.results[key]
                leak.through.append(rule)
                raise
            finally:
                self.depth -= 1
        return self.results.get(key, _NOTHING)

    def inside(self, rule: Value | Movement | Action, arguments: tuple[_Known, ...]) -> _Known:
        if isinstance(rule, Action):
            lines = (("and", line.condition, line.amount) for line in _with_waivers(_legal_clauses(rule)))
            for code in (*map(_domain, rule.parameters), *lines):
                self.read(code, {})
            return _NOTHING
        facts = {
            ir.local(slot): attrs.evolve(known, family=(kind.item or kind).family or known.family)
            for slot, (known, (_, kind)) in enumerate(zip(arguments, rule.parameters, strict=True))
        }
        if isinstance(rule, Movement):
            for code in rule.parts.values():
                self.read(code, facts)
            return _NOTHING
        results = [row.result for row in rule.rows] if rule.rows is not None else [rule.base and rule.base.amount]
        known = functools.reduce(_Known.also, [self.read(code, facts) for code in results] or [_NOTHING])
        for clause in _with_waivers(rule.clauses):
            self.read(clause.condition, facts)
            amount = self.read(clause.amount, self.assuming(clause.condition, facts))
            known = known if clause.amount is None else known.also(amount)
        return known
