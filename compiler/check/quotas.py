"""Checks limits on use, which are `only` lines and `limit` amendments, and works out when they leave a piece spent."""

from collections.abc import Iterator

from scnc.compiler import ir, types
from scnc.compiler.check import tallies
from scnc.compiler.check.actions import new_clause
from scnc.compiler.check.blocks import Block, check_statement
from scnc.compiler.check.conditions import guard
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Action, Effect, Family, Label, Model, Signature
from scnc.compiler.model.usage import Quota, Role
from scnc.compiler.modifiers import applies
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.formatter import on_one_line

_TIMES = {"once": 1, "twice": 2}
_FIRST_SLOT_OF_SPENT = 10_000  # Above those of any code that asks.


def check_quotas(model: Model) -> None:
    for action in model.actions:
        if action.done and not action.broken:
            for line in _only_lines(action):
                with model.reporting(action.module.declared.get(line.quota)):
                    _check_quota(Scope(model, action.module), [action], line.quota)
    for module in model.modules:
        for node in module.declarations(syntax.Limit):
            with model.reporting(module.declared.get(node.quota)):
                scope = Scope(model, module)
                _check_quota(scope, _actions_named(scope, node), node.quota)


def _only_lines(action: Action) -> Iterator[syntax.Only]:
    for line in action.node.body if action.node else ():
        if isinstance(line, syntax.Only):
            yield line
        elif not isinstance(line, syntax.Require | syntax.Prefer):
            return


def refuse_limits_on_questions(model: Model) -> None:
    for question in model.actions:
        if isinstance(question.node, syntax.Ask):
            for line in _only_lines(question):
                help = "Put the question inside an `if`, or make it an action."
                mistake = Mistake("misplaced", "Only an action can be limited, and this is a question", line.span, help)
                model.diagnostics.append(mistake.diagnostic)


@check_statement.register
def _among_effects(node: syntax.Only, block: Block) -> ir.Code:
    help = "Put it before the action's effects. From outside an action, write `limit ACTION to once per ...`."
    raise Mistake("misplaced", "`only` belongs at the top of an action", node.span, help)


def _actions_named(scope: Scope, node: syntax.Limit) -> list[Action]:
    actions: list[Action] = []
    for name in node.actions:
        action = scope.symbol(name, "action", Action)
        if action in actions:
            raise Mistake("duplicate-name", f"This limit names {name.text} twice", name.span)
        actions.append(action)
    return actions


def _check_quota(outer: Scope, actions: list[Action], node: syntax.Quota) -> None:
    roles = _roles(outer, actions, node.each)
    subject = node.each.name.text if node.each and roles[0].slot else "actor"
    parameters = _shared_parameters(roles, subject, node)
    scope = Scope.taking(outer.model, outer.module, parameters)
    period = tallies.period_named(scope, node.period)
    condition = guard(scope, node.condition)
    if isinstance(node.times, str):
        times: ir.Expr = ir.Number(_TIMES[node.times])
    else:
        times = scope.nested(condition.if_yes).expect(node.times, types.NUMBER)
    clause = new_clause(scope, node, Effect.REQUIRE, parameters)
    clause.condition = condition.code
    if node.label is None:
        clause.label = Label(_default_words(actions, node))
    outer.model.usage.quotas.append(Quota(clause, subject, roles, times, period))
    for action in actions:
        action.clauses.append(clause)


def _roles(scope: Scope, actions: list[Action], each: syntax.Each | None) -> list[Role]:
    """Where some of the actions take a set, the others may take one thing under the members' name."""
    if each is None or each.among is None or not any(each.among.text in dict(one.signature) for one in actions):
        return [tallies.role_named(scope, action, each) for action in actions]
    singly = syntax.Each(each.span, each.name, None)
    return [
        tallies.role_named(scope, one, each if each.among.text in dict(one.signature) else singly) for one in actions
    ]


def _shared_parameters(roles: list[Role], subject: str, node: syntax.Quota) -> Signature:
    """What the limit's own line, and a waiver of it, can speak of."""
    first, *others = roles
    kind = first.type
    for other in others:
        shared = types.common(kind, other.type)
        if shared is None:
            message = (
                f"{subject} is {kind.spoken()} in {first.action.name}, but {other.type.spoken()} in {other.action.name}"
            )
            raise Mistake("wrong-type", message, (node.each or node).span, "Give each action a limit of its own.")
        kind = shared
    in_all = [part for part in first.action.signature if all(part in other.action.signature for other in others)]
    return list((dict(in_all) | {subject: kind}).items())


def _default_words(actions: list[Action], node: syntax.Quota) -> str:
    verbs = " or ".join(action.name for action in actions)
    often = node.times if isinstance(node.times, str) else f"{on_one_line(node.times)} times"
    each = f" for each {node.each.name.text}" if node.each else ""
    return f"You may {verbs} only {often} per {node.period.text}{each}".replace("_", " ")


# Once all the amendments are known


def settle_quota(model: Model, quota: Quota) -> None:
    """Start the count, and give each action the refusal in its own terms."""
    uses = {role: _local(quota, role, quota.clause.condition) for role in quota.roles}
    quota.tally = tallies.new_tally(model, uses, quota.period)
    for role in quota.roles:
        is_used_up = ir.Ge(tallies.uses_so_far(model, quota.tally, role), _local(quota, role, quota.times))
        tallies.restate(quota.clause, quota.subject, role, is_used_up)


def _local(quota: Quota, role: Role, code: ir.Expr) -> ir.Expr:
    return tallies.in_terms_of(role, quota.subject, quota.clause, code)


def binds(quota: Quota, role: Role) -> ir.Expr:
    """Whether the limit applies to the subject of an action that is being chosen."""
    return _local(quota, role, applies(quota.clause))


def uses_left(model: Model, quota: Quota, role: Role) -> ir.Expr:
    return ir.Add((_local(quota, role, quota.times), ir.Neg(tallies.uses_so_far(model, quota.tally, role))))


def spent(model: Model, family: Family | None, piece: ir.Expr) -> ir.Expr | None:
    """Whether limits leave a piece none of the actions that this phase offers it. None if they never could.

    It reads only what every seat may know, and holds once checking is complete.
    """
    if not (model.usage.quotas and model.usage.is_settled):
        return None
    if family is None:
        found = [(one, spent(model, one, piece)) for one in model.families]
        cases = [ir.all_of(ir.is_of_family(ir.kind_of(piece), one), test) for one, test in found if test]
        return ir.any_of(*cases) if cases else None
    cases = []
    for phase, offers in tallies.offers_by_phase(model):
        actions = dict.fromkeys(action for offer in offers for action in offer.actions)
        barred = [_is_barred(model, role, piece) for action in actions if (role := _doer(action, family))]
        if barred and ir.NO not in barred:
            cases.append(ir.all_of(ir.Eq(ir.Var(model.built_in.phase), phase), *barred))
    return ir.any_of(*cases) if cases else None


def _doer(action: Action, family: Family) -> Role | None:
    """The parameter that names who acts, as against whom it is done to, if a piece of this family can fill it."""
    roles = [Role(action, slot) for slot in range(1, len(action.signature))]
    pieces = [role for role in roles if role.type.name == "piece"]
    doers = tallies.own_pieces(pieces) or pieces[:1]
    return next((role for role in doers if role.type.family in (None, family) and not _is_in_reserve(role)), None)


def _is_in_reserve(role: Role) -> bool:
    """What only a waiting piece can do does not keep one on the map from being spent."""
    domain = next((one.domain for one in role.action.parameters if one.slot == role.slot), None)
    source = domain.source if isinstance(domain, ir.Collect) else domain
    return isinstance(source, ir.Roster) and source.status is ir.Status.RESERVE


def _is_barred(model: Model, role: Role, piece: ir.Expr) -> ir.Expr:
    """Whether some limit keeps a piece out of an action, whatever else is chosen."""
    cases = []
    given: dict[int, ir.Expr] = {0: ir.controller_of(piece), role.subject.slot: piece}
    for quota in model.usage.quotas:
        if role in quota.roles:
            used = tallies.entry(model, quota.tally, tallies.ACTOR, role.subject)
            test = ir.all_of(binds(quota, role), ir.Ge(used, _local(quota, role, quota.times)))
            if ir.free_slots(test) <= given.keys() and tallies.is_open(model, test):
                cases.append(tallies.filled_in(test, given, _FIRST_SLOT_OF_SPENT))
    return ir.any_of(*cases)
