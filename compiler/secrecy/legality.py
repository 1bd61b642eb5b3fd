"""Refuses rules of legality that read what the acting player may not know, since a refusal would tell them."""

from scnc.compiler import ir
from scnc.compiler.model import Action, Clause, Effect, Model, Offer, Parameter
from scnc.compiler.secrecy.knowledge import ACTOR, Facts, Known, assuming
from scnc.compiler.secrecy.leaks import Leak
from scnc.compiler.secrecy.reading import SecretReader, candidates, legal_clauses, with_waivers
from scnc.compiler.secrecy.surroundings import Surroundings
from scnc.dsl.diagnostics import Mistake, Related

_MOST_RULES_NAMED = 4


def check_legality(model: Model) -> None:
    reader = SecretReader(model)
    surroundings = Surroundings(model, reader)
    for action in model.actions:
        if not action.parameters and not action.clauses:
            continue
        facts = {} if action.asked is None else surroundings.of(action, action.asked)
        _, leaks = _read_rules(reader, action, facts | {ir.Local(action.actor): ACTOR})
        model.diagnostics += (_mistake(clause, leak).diagnostic for clause, leak in leaks)


def facts_in_effects(reader: SecretReader, action: Action) -> Facts:
    """What an action's rules make certain of its actor and its arguments."""
    facts, _ = _read_rules(reader, action, {ir.Local(action.actor): ACTOR})
    return facts


def private_legality(reader: SecretReader, offer: Offer) -> list[Leak]:
    """The secrets of a seat that decide whether it has anything to do here, or is passed over."""
    if offer.always:
        return []
    leaks: list[Leak] = []
    for action in offer.actions:
        _, found = _read_rules(reader, action, {})
        counted = [parameter.clause for parameter in action.parameters if _is_only_counted(reader, action, parameter)]
        leaks += (leak for clause, leak in found if clause not in counted)
    return leaks


def secret_precondition(reader: SecretReader, action: Action) -> Leak | None:
    """A secret that plainly can leave a player unable to take an action, whatever they choose.

    Rules such as "follow suit if you can" read secrets too, but always leave something, and do not count.
    """
    chosen = {parameter.slot for parameter in action.parameters}
    lines = [clause for clause in legal_clauses(action) if clause.effect is Effect.REQUIRE]
    blunt = [clause for clause in lines if chosen.isdisjoint(ir.slots_read(clause.condition))]
    for parameter in action.parameters:
        if isinstance(parameter.domain, ir.Collect) and _only_matches(parameter.domain.condition):
            blunt.append(parameter.clause)
    _, found = _read_rules(reader, action, {})
    return next((leak for clause, leak in found if clause in blunt), None)


def _only_matches(condition: ir.Expr) -> bool:
    return all(isinstance(term, ir.Eq) for term in ir.conjuncts(condition))


def _is_only_counted(reader: SecretReader, action: Action, parameter: Parameter) -> bool:
    """Whether a choice among what a piece holds is possible or not just by how many there are, which all can see."""
    rules = [other.domain for other in action.parameters]
    rules += (code for clause in with_waivers(legal_clauses(action)) for code in (clause.condition, clause.amount))
    parts, chosen = list(ir.walk(rules)), ir.Local(parameter.slot)
    return reader.lists_contents(parameter.domain) and parts.count(chosen) == parts.count(ir.Len(chosen))


def _read_rules(reader: SecretReader, action: Action, facts: Facts) -> tuple[Facts, list[tuple[Clause, Leak]]]:
    """The facts once all the parameters are chosen, and the first secret that each line reads."""
    found = []

    def read(clause: Clause, code: ir.Expr) -> Known:
        reading = reader.read(code, facts)
        if not reading.leaks:
            return reading.known
        found.append((clause, reading.leaks[0]))
        return Known(is_own=True)  # So that one mistake is not reported again for each later use.

    clauses = legal_clauses(action)
    requirements = [clause for clause in clauses if clause.effect is Effect.REQUIRE and not clause.waivers]
    for parameter in action.parameters:
        known = read(parameter.clause, candidates(parameter))
        facts[ir.Local(parameter.slot)] = known.of_type(parameter.type)
        # What is required of a parameter holds for all that is checked after it.
        chosen = set(range(parameter.slot + 1))
        for clause in requirements:
            if ir.slots_read(clause.condition) <= chosen:
                facts = assuming(ir.negate(clause.condition), facts, reader.model)
    for clause in with_waivers(clauses):
        read(clause, ir.And((clause.condition, clause.amount)))
    return facts, found


def _mistake(clause: Clause, leak: Leak) -> Mistake:
    related = [Related(f"it uses {rule.name}", rule.span) for rule in leak.through[:_MOST_RULES_NAMED]]
    related.append(Related("the secret", leak.secret.span))
    message = f"What a player may choose depends here on {leak.what}, which they may not know"
    help = "A refusal would give the secret away. Accept the order, and let it fail in its effects."
    return Mistake("secret-leak", message, clause.span, help, related)
