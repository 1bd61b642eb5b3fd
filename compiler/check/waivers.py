"""Lifts the rules that `labels.py` found to be waived."""

from scnc.compiler import ir, types
from scnc.compiler.check.conditions import guard
from scnc.compiler.check.routes import name_route
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Action, Clause, Effect, Label, Model, Typed, label_of
from scnc.compiler.model.words import Waiver
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related

# The errors that a line gets when it no longer knows what a requirement proved.
_LOST_PROOF = ("may-be-absent", "wrong-type")
_WITHOUT_CLAUSES = (syntax.Parameter, syntax.Part, syntax.Ending)


def _condition(scope: Scope, waiver: Waiver) -> ir.Expr:
    """A waiver knows the local names of its rule, and otherwise those of its own file."""
    return guard(Scope(scope.model, waiver.module, scope.slots, scope.names.copy()), waiver.node.condition).code


def is_waived(scope: Scope, rule: syntax.Node) -> ir.Expr:
    """When a rule that has no Clause is lifted: a parameter's `where`, a movement's part or an ending."""
    conditions = []
    for waiver in scope.model.waived.get(rule, ()):
        with scope.model.reporting():
            conditions.append(_condition(scope, waiver))
    return ir.YES if ir.YES in conditions else ir.any_of(*conditions)


def unless_waived(waived: ir.Expr, written: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
    if isinstance(waived, ir.Flag):
        return otherwise if waived.value else written
    return ir.If(waived, otherwise, written)


def cannot_waive(model: Model, rule: syntax.Node, why: str, help: str) -> None:
    for waiver in model.waived.get(rule, ()):
        related = [Related("the rule", rule.span)]
        mistake = Mistake("cannot-waive", f"This rule cannot be waived: {why}", waiver.node.words.span, help, related)
        model.diagnostics.append(mistake.diagnostic)


def waive_by_label(model: Model) -> None:
    for rule in model.waived:
        if isinstance(rule, syntax.Require):
            _blame_for_lost_proof(model, rule)
        elif isinstance(rule, syntax.Parameter) and rule.where is None:
            help = "Only a `where` can be lifted. Write an action of your own."
            cannot_waive(model, rule, f"it lists what {rule.name.text} may be", help)
    owners = _clauses(model)
    for clause, action in owners.items():
        for waiver in model.waived.get(clause.node, ()) if clause.node else ():
            with model.reporting():
                clause.waivers.append(_waiver(_scope_of(model, clause, action), clause, waiver))
    lifted = {clause.node for clause in owners}
    for rule in model.waived:
        if not (rule in lifted or isinstance(rule, _WITHOUT_CLAUSES) or model.has_errors):
            cannot_waive(model, rule, "it is part of a larger one", "Change that with `replace`.")


def _clauses(model: Model) -> dict[Clause, Action | None]:
    """Every clause, with the action or question that it belongs to, if it does."""
    found: dict[Clause, Action | None] = {clause: action for action in model.actions for clause in action.clauses}
    found |= {clause: None for value in model.values for clause in value.clauses}
    return found | {trigger.clause: None for trigger in model.triggers}


def _scope_of(model: Model, clause: Clause, action: Action | None) -> Scope:
    if action and not action.done:
        return _scope_of_question(model, clause, action)
    scope = Scope.taking(model, clause.module, clause.parameters)
    if action and not isinstance(clause.node, syntax.Quota | syntax.Duty):  # These have locals of their own.
        name_route(scope, action)
    return scope


def _scope_of_question(model: Model, clause: Clause, question: Action) -> Scope:
    # A question's locals come after those of the code around it.
    names = {"actor": Typed(types.PLAYER, ir.Local(question.actor))}
    names |= {one.name: Typed(one.type, ir.Local(one.slot)) for one in question.parameters}
    last = max([question.actor, *(one.slot for one in question.parameters)])
    return Scope(model, clause.module, [types.UNKNOWN] * (last + 1), names)


def _waiver(scope: Scope, rule: Clause, waiver: Waiver) -> Clause:
    node, condition = waiver.node, _condition(scope, waiver)
    label = label_of(node.label) if node.label else Label("A rule is waived")
    return Clause("", node.span, waiver.module, Effect.WAIVE, rule.parameters, condition, node=node, label=label)


def _blame_for_lost_proof(model: Model, rule: syntax.Require) -> None:
    """The lines after a requirement may lean on it. Then the mistake is the waiver's, and not theirs."""
    action = next((one.node for one in model.actions if one.node and rule in one.node.body), None)
    if action is None or not any(isinstance(part, syntax.Is | syntax.Compare) for part in syntax.walk(rule)):
        return
    named = {part.text for part in syntax.walk(rule.condition) if isinstance(part, syntax.Name)}
    leaning = [
        problem
        for problem in model.diagnostics
        if problem.code in _LOST_PROOF
        and problem.span.source is rule.span.source
        and rule.span.end <= problem.span.start < action.span.end
        and named & set(problem.message.replace(".", " ").split())
    ]
    if leaning:
        model.diagnostics[:] = [problem for problem in model.diagnostics if problem not in leaning]
        why = f"line {leaning[0].line} of its file relies on it. Without it, {leaning[0].message}"
        cannot_waive(model, rule, why, "Write an action of your own.")
