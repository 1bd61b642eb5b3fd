"""A scenario in which any one of its own rules can be switched off, to see what that changes."""

import attrs

from scnc.compiler import ir, types
from scnc.compiler.lower.program import lower
from scnc.compiler.model import Clause, Effect, Model, Variable
from scnc.dsl.source import Span
from scnc.runtime.program import Program
from scnc.runtime.records import Json
from scnc.runtime.stored.tables import is_internal

__all__ = ["SWITCH", "Switchable", "switchable"]

SWITCH = "rule_left_out#"
_OF_LEGALITY = (Effect.FORBID, Effect.REQUIRE, Effect.LIMIT, Effect.OBLIGE)


@attrs.frozen
class Switchable:
    """With the option SWITCH at N, `program` plays without the Nth of the `rules`, counting from 1."""

    program: Program
    rules: tuple[Json, ...]


def switchable(model: Model, plain: Program) -> Switchable:
    """Uses the model up. `plain` is its Program, which knows the values that only advice reads."""
    in_rules = {value["name"] for value in plain.describe()["values"] if value["in_rules"]}
    values = [value for value in model.values if value.name in in_rules or is_internal(value.name)]
    clauses = [clause for value in values for clause in value.clauses]
    clauses += [clause for action in model.actions for clause in action.clauses if clause.effect in _OF_LEGALITY]
    waivers = [waiver for clause in clauses for waiver in clause.waivers]
    by_line: dict[int, list[Clause]] = {}  # One line can make several clauses.
    for clause in dict.fromkeys((*clauses, *waivers)):
        if clause.node is not None and not clause.module.stored_name.startswith("rules/"):
            by_line.setdefault(id(clause.node), []).append(clause)
    lines = sorted(by_line.values(), key=lambda made: (made[0].module.stored_name, made[0].span.start))
    whole_file = Span(model.main.parsed.source, 0, 0)
    switch = Variable(SWITCH, whole_file, model.main, "option", types.NUMBER, initial=ir.Number(0))
    model.variables.append(switch)
    for number, made in enumerate(lines, 1):
        is_off = ir.Eq(ir.Var(switch), ir.Number(number))
        for clause in made:
            if clause.effect is Effect.WAIVE:
                clause.condition = ir.all_of(ir.negate(is_off), clause.condition)
            else:
                clause.waivers.append(Clause("", clause.span, clause.module, Effect.WAIVE, clause.parameters, is_off))
    rules = tuple({"file": one.module.stored_name, "line": one.span.line, "label": one.label.text} for one, *_ in lines)
    return Switchable(Program(lower(model), model.limits), rules)
