"""Checks what one file says about another's rules: forbid, oblige, modify, waive, replace, extend, advice."""

from collections.abc import Callable
from typing import Any

from scnc.compiler import ir, types
from scnc.compiler.check.blocks import Block
from scnc.compiler.check.conditions import guard
from scnc.compiler.check.decisions import add_actions, new_clause
from scnc.compiler.check.definitions import check_routine
from scnc.compiler.check.names import EVENT
from scnc.compiler.check.scope import Scope
from scnc.compiler.check.tables import table_rows
from scnc.compiler.check.triggers import trigger_block
from scnc.compiler.model import Abandoned, Action, Clause, Event, Label, Model, Routine, Signature, Value, label_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, unknown
from scnc.dsl.syntax_errors import SAY_WHY

_EFFECTS = {"to": "set", "by": "add"}


def check_amendments(model: Model) -> None:
    """Replacements come first and waivers last, since each works on what the others leave."""
    stages = (
        (syntax.ReplaceValue, syntax.ReplaceBlock),
        (syntax.Extend, syntax.ExtendWith, syntax.Forbid, syntax.Oblige, syntax.Modify, syntax.Advice),
        (syntax.Waive,),
    )
    for classes in stages:
        for module in model.modules:
            for node in module.declarations(*classes):
                with model.reporting(module.declared_by(node)):
                    _AMENDERS[type(node)](Scope(model, module), node)


def _scope_of(outer: Scope, target: syntax.Target, parameters: Signature) -> Scope:
    """An amendment speaks of its target's parameters by their own names, and may list them as a reminder."""
    names = [name for name, _ in parameters]
    for name in target.parameters or ():
        if name.text not in names:
            raise unknown(
                f"part of {target.name.text}", name.text, name.span, names, f"It has: {', '.join(names) or 'none'}."
            )
    return Scope.taking(outer.model, outer.module, parameters)


def _clause(
    outer: Scope,
    node: syntax.Forbid | syntax.Oblige | syntax.Modify | syntax.Waive | syntax.Advice,
    effect: str,
    parameters: Signature,
) -> tuple[Clause, Scope]:
    """The clause with its condition checked, and the scope in which that condition holds."""
    scope = _scope_of(outer, node.target, parameters)
    clause, condition = new_clause(scope, node, effect, parameters), guard(scope, node.condition)
    clause.condition = condition.code
    return clause, scope.nested(condition.if_yes)


def _forbid(outer: Scope, node: syntax.Forbid) -> None:
    target = outer.symbol(node.target.name, "action or yes-or-no value", Action, Value)
    if isinstance(target, Value) and target.type != types.FLAG:
        raise Mistake(
            "wrong-type",
            f"{target.name} is {target.type.spoken()}, so it cannot be forbidden",
            node.target.span,
            "Change it with `modify`.",
        )
    assert isinstance(target, Action | Value)
    target.clauses.append(
        _clause(outer, node, "forbid", target.signature if isinstance(target, Action) else target.parameters)[0]
    )


def _oblige(outer: Scope, node: syntax.Oblige) -> None:
    action = outer.symbol(node.target.name, "action", Action)
    clause, scope = _clause(outer, node, "oblige", action.signature)
    clause.amount = scope.condition(node.goal).code if node.goal else True
    action.clauses.append(clause)


def _modify(outer: Scope, node: syntax.Modify) -> None:
    value = outer.symbol(node.target.name, "value", Value)
    effect, amount = _EFFECTS.get(node.change.effect, node.change.effect), node.change.amount
    if effect != "set" and value.type != types.NUMBER and not (effect == "add" and value.type.name == "list"):
        raise Mistake(
            "wrong-type",
            f"{value.name} is {value.type.spoken()}, not a number",
            node.change.span,
            f"Write `modify {value.name} to ...`.",
        )
    clause, scope = _clause(outer, node, effect, value.parameters)
    if effect != "times":
        clause.amount = scope.expect(amount, value.type)
    elif isinstance(amount, syntax.Chain) and [term.operator for term in amount.terms] == ["/"]:
        clause.amount = ir.items(scope.expect(part, types.NUMBER) for part in (amount.first, amount.terms[0].operand))
        if clause.amount[2] == 0:
            raise Mistake("zero-division", "This divides by zero", amount.terms[0].span)
    else:
        clause.amount = ("list", scope.expect(amount, types.NUMBER), 1)
    value.clauses.append(clause)


def _advice(outer: Scope, node: syntax.Advice) -> None:
    if node.target.name.text == "position" and not isinstance(outer.module.visible.get("position"), Action):
        clauses, parameters = outer.model.standing, [("player", types.PLAYER)]
    else:
        action = outer.symbol(node.target.name, "action", Action)
        clauses, parameters = action.clauses, action.signature
    clause, scope = _clause(outer, node, "advice", parameters)
    clause.amount = scope.expect(node.score, types.NUMBER)
    clauses.append(clause)


def _named_rule(outer: Scope, name: syntax.Name) -> Clause:
    symbol = outer.module.visible.get(name.text)
    if isinstance(symbol, Action | Value):
        help = f"Waive one of its rules by the name after `as`, or write `modify {name.text} to ...`."
        raise Mistake(
            "wrong-sort",
            f"{name.text} is not a rule that can be waived",
            name.span,
            help if isinstance(symbol, Value) else help.split(", or")[0] + ".",
        )
    rule = outer.symbol(name, "rule", Clause)
    if not rule.effect:
        raise Abandoned
    return rule


def _waive(outer: Scope, node: syntax.Waive) -> None:
    rule = _named_rule(outer, node.target.name)
    rule.waivers.append(_clause(outer, node, "waive", rule.parameters)[0])


def _reason_to_replace(outer: Scope, node: syntax.ReplaceValue | syntax.ReplaceBlock) -> Label:
    """No player reads a companion file of tests, so there alone the words can be left out."""
    if node.label is None and outer.module is not outer.model.companion:
        raise Mistake("incomplete", "This does not say what the new rule is", node.name.span, SAY_WHY)
    return label_of(node.label) if node.label else Label("Replaced for the tests")


def _replace_value(outer: Scope, node: syntax.ReplaceValue) -> None:
    value = outer.symbol(node.name, "value", Value)
    base = Scope.taking(outer.model, outer.module, value.parameters).expect(node.base, value.type)
    label = _reason_to_replace(outer, node)
    value.base = Clause("", node.span, outer.module, "base", value.parameters, amount=base, node=node, label=label)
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
        trigger.body = trigger_block(Scope.taking(model, module, trigger.clause.parameters), trigger).body(
            node.body, node.span
        )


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
    if isinstance(routine, Routine) and not routine.broken:
        if not routine.offers and not outer.model.has_errors:
            raise Mistake(
                "wrong-sort",
                f"{routine.name} allows no actions to add to",
                node.name.span,
                f"Write `when {routine.name} starts` and run a phase of your own.",
            )
        for label in (addition.label for addition in node.additions if addition.label):
            raise Mistake("misplaced", "An action's label belongs where the action is declared", label.span)
        for offer in routine.offers[:1]:
            add_actions(outer, offer, [addition.name for addition in node.additions])


_AMENDERS: dict[type, Callable[[Scope, Any], None]] = {
    syntax.Forbid: _forbid,
    syntax.Oblige: _oblige,
    syntax.Modify: _modify,
    syntax.Advice: _advice,
    syntax.Waive: _waive,
    syntax.ReplaceValue: _replace_value,
    syntax.ReplaceBlock: _replace_block,
    syntax.Extend: _extend,
    syntax.ExtendWith: _extend_with,
}
