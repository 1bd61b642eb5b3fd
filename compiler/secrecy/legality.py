"""Refuses rules of legality that read what the acting player may not know, since a refusal would tell them."""

from scnc.compiler import ir
from scnc.compiler.model import Action, Clause, Effect, Model
from scnc.compiler.secrecy.knowledge import ACTOR, Facts, Known, assuming
from scnc.compiler.secrecy.reading import Leak, SecretReader, candidates, legal_clauses, with_waivers
from scnc.dsl.diagnostics import Mistake, Related

_MOST_RULES_NAMED = 4


def check_legality(model: Model) -> None:
    if not model.has_secrets or model.has_errors:
        return
    reader = SecretReader(model)
    for action in model.actions:
        facts: Facts = {ir.Local(action.actor): ACTOR}
        if action.asked is not None:
            facts[action.asked] = ACTOR
        _check_action(reader, action, facts)


def _check_action(reader: SecretReader, action: Action, facts: Facts) -> None:
    clauses = legal_clauses(action)
    requirements = [clause for clause in clauses if clause.effect is Effect.REQUIRE and not clause.waivers]
    for parameter in action.parameters:
        known = _check_rule(reader, parameter.clause, candidates(parameter), facts)
        facts[ir.Local(parameter.slot)] = known.of_type(parameter.type)
        # What is required of a parameter holds for all that is checked after it.
        chosen = set(range(parameter.slot + 1))
        for clause in requirements:
            if ir.slots_read(clause.condition) <= chosen:
                facts = assuming(ir.negate(clause.condition), facts, reader.model)
    for clause in with_waivers(clauses):
        _check_rule(reader, clause, ir.And((clause.condition, clause.amount)), facts)


def _check_rule(reader: SecretReader, clause: Clause, code: ir.Expr, facts: Facts) -> Known:
    reading = reader.read(code, facts)
    if not reading.leaks:
        return reading.known
    reader.model.diagnostics.append(_mistake(clause, reading.leaks[0]).diagnostic)
    return Known(is_own=True)  # So that one mistake is not reported again for each later use.


def _mistake(clause: Clause, leak: Leak) -> Mistake:
    related = [Related(f"it uses {rule.name}", rule.span) for rule in leak.through[:_MOST_RULES_NAMED]]
    related.append(Related("the secret", leak.secret.span))
    message = f"What a player may choose depends here on {leak.what}, which they may not know"
    help = "A refusal would give the secret away. Accept the order, and let it fail in its effects."
    return Mistake("secret-leak", message, clause.span, help, related)
