"""Checks the duties that hold over a whole phase: `oblige ACTION for each ...`."""

from scnc.compiler import ir
from scnc.compiler.check import tallies
from scnc.compiler.check.actions import new_clause
from scnc.compiler.check.conditions import guard
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Action, Effect, Model
from scnc.compiler.model.usage import Duty
from scnc.compiler.types import PLAYER
from scnc.dsl import syntax


def check_duties(model: Model) -> None:
    for module in model.modules:
        for node in module.declarations(syntax.Duty):
            with model.reporting(module.declared.get(node)):
                _check_duty(Scope(model, module), node)


def _check_duty(outer: Scope, node: syntax.Duty) -> None:
    action = outer.symbol(node.target.name, "action", Action)
    for name in node.target.parameters or ():
        tallies.slot_named(outer, action, name)
    role = tallies.role_named(outer, action, node.each)
    subject = node.each.name.text if role.slot else "actor"
    # Who is under a duty is known before anything else is chosen, so the other parameters have no meaning here.
    parameters = list({"actor": PLAYER, subject: role.type}.items())
    condition = guard(Scope.taking(outer.model, outer.module, parameters), node.condition)
    clause = new_clause(outer, node, Effect.DUTY, parameters)
    clause.condition = condition.code
    action.clauses.append(clause)
    outer.model.usage.duties.append(Duty(clause, subject, role))


def settle_duty(model: Model, duty: Duty) -> None:
    """Start the count of who has met it, and leave it among the action's rules in their terms, for analyses."""
    duty.tally = tallies.new_tally(model, {duty.role: ir.YES}, "phase")
    tallies.restate(duty.clause, duty.subject, duty.role, ir.YES)
