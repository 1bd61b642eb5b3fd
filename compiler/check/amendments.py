"""Checks what one file says about another's rules: forbid, oblige, modify, waive, replace, extend, advice."""

from typing import assert_never

from scnc.compiler import ir, types
from scnc.compiler.check.actions import new_clause
from scnc.compiler.check.blocks import Block
from scnc.compiler.check.conditions import guard
from scnc.compiler.check.decisions import add_actions
from scnc.compiler.check.definitions import check_routine
from scnc.compiler.check.names import EVENT
from scnc.compiler.check.routes import name_route
from scnc.compiler.check.scope import Scope
from scnc.compiler.check.tables import table_rows
from scnc.compiler.check.triggers import trigger_block
from scnc.compiler.check.waivers import waive_by_label
from scnc.compiler.model import (
    Abandoned,
    Action,
    Clause,
    Effect,
    Event,
    Label,
    Model,
    Routine,
    Signature,
    Value,
    label_of,
)
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, unknown
from scnc.dsl.syntax_errors import SAY_WHY
from scnc.runtime.stored.judgement import TERMS

_EFFECTS = {
    "to": Effect.SET,
    "by": Effect.ADD,
    "times": Effect.TIMES,
    "at least": Effect.AT_LEAST,
    "at most": Effect.AT_MOST,
}


_Replacement = syntax.ReplaceValue | syntax.ReplaceBlock
_Addition = syntax.Extend | syntax.ExtendWith | syntax.Forbid | syntax.Oblige | syntax.Modify | syntax.Advice
_Amendment = _Replacement | _Addition | syntax.Waive


def _stage(node: _Amendment) -> int:
    """Replacements come first and waivers last, since each works on what the others leave."""
    if isinstance(node, _Replacement):
        return 0
    return 1 if isinstance(node, _Addition) else 2


def check_amendments(model: Model) -> None:
    written = [
        (module, node)
        for module in model.modules
        for node in module.parsed.declarations
        if isinstance(node, _Amendment)
    ]
    for module, node in sorted(written, key=lambda pair: _stage(pair[1])):
        with model.reporting(module.declared.get(node)):
            _amend(Scope(model, module), node)
    if model.waived:
        waive_by_label(model)


def _scope_of(outer: Scope, target: syntax.Target, parameters: Signature) -> Scope:
    """An amendment speaks of its target's parameters by their own names, and may list them as a reminder."""
    scope = Scope.taking(outer.model, outer.module, parameters)
    if isinstance(action := outer.module.visible.get(target.name.text), Action):
        name_route(scope, action)
    names = list(scope.names)
    for name in target.parameters or ():
        if name.text not in names:
            raise unknown(
                f"part of {target.name.text}", name.text, name.span, names, f"It has: {', '.join(names) or 'none'}."
            )
    return scope


def _clause(
    outer: Scope,
    node: syntax.Forbid | syntax.Oblige | syntax.Modify | syntax.Waive | syntax.Advice,
    effect: Effect,
    parameters: Signature,
) -> tuple[Clause, Scope]:
    """The clause with its condition checked, and the scope in which that condition holds."""
    scope = _scope_of(outer, node.target, parameters)
    clause, condition = new_clause(scope, node, effect, parameters), guard(scope, node.condition)
    clause.condition = condition.code
    return clause, scope.nested(condition.if_yes)


def _amend(scope: Scope, node: _Amendment) -> None:
    match node:
        case syntax.Forbid():
            _forbid(scope, node)
        case syntax.Oblige():
            _oblige(scope, node)
        case syntax.Modify():
            _modify(scope, node)
        case syntax.Advice():
            _advice(scope, node)
        case syntax.Waive():
            _waive(scope, node)
        case syntax.ReplaceValue():
            _replace_value(scope, node)
        case syntax.ReplaceBlock():
            _replace_block(scope, node)
        case syntax.Extend():
            _extend(scope, node)
        case syntax.ExtendWith():
            _extend_with(scope, node)
        case _:
            assert_never(node)


def _forbid(outer: Scope, node: syntax.Forbid) -> None:
    target = outer.symbol(node.target.name, "action or yes-or-no value", Action, Value)
    assert isinstance(target, Action | Value)
    if isinstance(target, Value) and target.type != types.FLAG:
        message = f"{target.name} is {target.type.spoken()}, so it cannot be forbidden"
        raise Mistake("wrong-type", message, node.target.span, "Change it with `modify`.")
    parameters = target.signature if isinstance(target, Action) else target.parameters
    clause, _ = _clause(outer, node, Effect.FORBID, parameters)
    target.clauses.append(clause)


def _oblige(outer: Scope, node: syntax.Oblige) -> None:
    action = outer.symbol(node.target.name, "action", Action)
    clause, scope = _clause(outer, node, Effect.OBLIGE, action.signature)
    clause.amount = scope.condition(node.goal).code if node.goal else ir.YES
    action.clauses.append(clause)


def _factor(scope: Scope, amount: syntax.Expr) -> ir.ListOf:
    """A numerator and a denominator."""
    if not isinstance(amount, syntax.Chain) or [term.operator for term in amount.terms] != ["/"]:
        return ir.list_of(scope.expect(amount, types.NUMBER), ir.Number(1))
    (division,) = amount.terms
    numerator, denominator = scope.expect(amount.first, types.NUMBER), scope.expect(division.operand, types.NUMBER)
    if denominator == ir.Number(0):
        raise Mistake("zero-division", "This divides by zero", division.span)
    return ir.list_of(numerator, denominator)


def _modify(outer: Scope, node: syntax.Modify) -> None:
    value = outer.symbol(node.target.name, "value", Value)
    effect, amount = _EFFECTS[node.change.effect], node.change.amount
    adds_to_a_list = effect is Effect.ADD and value.type.name == "list"
    if effect is not Effect.SET and value.type != types.NUMBER and not adds_to_a_list:
        help = f"Write `modify {value.name} to ...`."
        raise Mistake("wrong-type", f"{value.name} is {value.type.spoken()}, not a number", node.change.span, help)
    clause, scope = _clause(outer, node, effect, value.parameters)
    clause.amount = _factor(scope, amount) if effect is Effect.TIMES else scope.expect(amount, value.type)
    value.clauses.append(clause)


def _advice(outer: Scope, node: syntax.Advice) -> None:
    target = node.target.name.text
    is_action = isinstance(outer.module.visible.get(target), Action)
    if target == "position" and not is_action:
        clauses, parameters = outer.model.standing, [("player", types.PLAYER)]
    elif not is_action and any(term.name == target for term in TERMS):
        clauses, parameters = outer.model.weights.setdefault(target, []), [("player", types.PLAYER)]
    else:
        action = outer.symbol(node.target.name, "action", Action)
        clauses, parameters = action.clauses, action.signature
    clause, scope = _clause(outer, node, Effect.ADVICE, parameters)
    clause.amount = scope.expect(node.score, types.NUMBER)
    clauses.append(clause)


def _named_rule(outer: Scope, name: syntax.Name) -> Clause:
    symbol = outer.module.visible.get(name.text)
    if isinstance(symbol, Action | Value):
        help = "Waive one of its rules by the name after `as`"
        if isinstance(symbol, Value):
            help += f", or write `modify {name.text} to ...`"
        raise Mistake("wrong-sort", f"{name.text} is not a rule that can be waived", name.span, f"{help}.")
    rule = outer.symbol(name, "rule", Clause)
    if rule.effect is Effect.UNCHECKED:
        raise Abandoned
    return rule


def _waive(outer: Scope, node: syntax.Waive) -> None:
    rule = _named_rule(outer, node.target.name)
    waiver, _ = _clause(outer, node, Effect.WAIVE, rule.parameters)
    rule.waivers.append(waiver)


def _reason_to_replace(outer: Scope, node: syntax.ReplaceValue | syntax.ReplaceBlock) -> Label:
    """No player reads a companion file of tests, so there alone the words can be left out."""
    if node.label is None and outer.module is not outer.model.companion:
        raise Mistake("incomplete", "This does not say what the new rule is", node.name.span, SAY_WHY)
    return label_of(node.label) if node.label else Label("Replaced for the tests")


def _replace_value(outer: Scope, node: syntax.ReplaceValue) -> None:
    value = outer.symbol(node.name, "value", Value)
    base = Scope.taking(outer.model, outer.module, value.parameters).expect(node.base, value.type)
    label = _reason_to_replace(outer, node)
    value.base = Clause("", node.span, outer.module, Effect.BASE, value.parameters, amount=base, node=node, label=label)
    value.rows = None


def _replace_block(outer: Scope, node: syntax.ReplaceBlock) -> None:
    model, module = outer.model, outer.module
    _reason_to_replace(outer, node)
    is_event = node.name.text not in module.visible or isinstance(module.visible[node.name.text], Value)
    prefix = EVENT if is_event and EVENT + node.name.text in module.visible else ""
    target = outer.symbol(
        node.name, "phase, procedure, action, event or trigger", Routine, Action, Event, Clause, prefix=prefix
    )
    event = target.done if isinstance(target, Action) else target
    if isinstance(target, Routine):
        check_routine(model, module, target, node.body)
    elif isinstance(event, Event) and event.span.end:
        event.body = Block(Scope.taking(model, module, event.parameters), event=event).body(node.body, node.span)
    else:
        trigger = next((trigger for trigger in model.triggers if trigger.clause is target), None)
        if trigger is None:
            raise Mistake(
                "wrong-sort",
                f"{target.name} has no block to replace",
                node.name.span,
                "`waive` it, and write your own rule.",
            )
        scope = Scope.taking(model, module, trigger.clause.parameters)
        trigger.body = trigger_block(scope, trigger).body(node.body, node.span)


def _extend(outer: Scope, node: syntax.Extend) -> None:
    table = outer.module.visible.get(node.name.text)
    if isinstance(table, Value) and not table.broken:
        if table.rows is None:
            raise Mistake("wrong-sort", f"{table.name} is not a table", node.name.span, "Change a value with `modify`.")
        # A later file's rows come first, so that they can overrule.
        table.rows[:0] = table_rows(
            Scope.taking(outer.model, outer.module, table.parameters), table, node.members, node.name.span
        )


def _extend_with(outer: Scope, node: syntax.ExtendWith) -> None:
    routine = outer.module.visible.get(node.name.text)
    if not isinstance(routine, Routine) or routine.broken:
        return
    if not routine.offers and not outer.model.has_errors:
        help = f"Write `when {routine.name} starts` and run a phase of your own."
        raise Mistake("wrong-sort", f"{routine.name} allows no actions to add to", node.name.span, help)
    for addition in node.additions:
        if addition.label:
            raise Mistake("misplaced", "An action's label belongs where the action is declared", addition.label.span)
    if routine.offers:
        add_actions(outer, routine.offers[0], [addition.name for addition in node.additions])
