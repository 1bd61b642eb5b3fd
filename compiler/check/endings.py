"""Checks endings, in their turn among the triggers, since an ending that waits for an event is one."""

import copy

from scnc.compiler import ir, types
from scnc.compiler.check.blocks import Block
from scnc.compiler.check.conditions import guard
from scnc.compiler.check.ruled_out import is_ruled_out, leave_out
from scnc.compiler.check.scope import Scope
from scnc.compiler.check.statements import award
from scnc.compiler.check.triggers import check_trigger, listen
from scnc.compiler.check.waivers import cannot_waive, is_waived
from scnc.compiler.model import Body, Ending, Model, Typed
from scnc.compiler.types import FLAG, PLAYER, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.reading import as_query, head_of


def check_triggers_and_endings(model: Model) -> None:
    for module in model.modules:
        for node in module.declarations(syntax.Trigger, syntax.Ending):
            own = module.declared.get(node)
            if isinstance(node, syntax.Trigger):
                with model.reporting(own):
                    check_trigger(Scope(model, module), node)
            elif isinstance(own, Ending) and not own.broken:
                with model.reporting():
                    _ending(Scope(model, module), own, node)


def _ending(outer: Scope, ending: Ending, node: syntax.Ending) -> None:
    node = _with_condition_in_query(node)
    conditional = node.query or node.condition.when or node.condition.unless
    if ending.parameters and (node.happening or conditional):
        message = "An ending with brackets is reached by `end`, so it cannot have a condition"
        raise Mistake("misplaced", message, node.name.span)
    if node.happening:
        holds = _ending_on_event(outer, ending, node, node.happening)
    elif conditional:
        holds = _ending_on_state(outer, ending, node)
    else:
        cannot_waive(
            outer.model, ending.node, "an `end` line leads to it", "Use `replace` on the block with that line."
        )
        scope = Scope.taking(outer.model, outer.module, ending.parameters)
        ending.body = Body(_conclusion(scope, ending, node), scope.slots, ending.span)
        return
    if is_ruled_out(outer.model, ending, holds):
        leave_out(outer.model, ending)


def _ending_on_event(outer: Scope, ending: Ending, node: syntax.Ending, happening: syntax.Happening) -> ir.Expr:
    """Returns what must hold for it to come about."""
    trigger, scope = listen(outer, node, happening)
    trigger.clause.node = ending.node  # `node` may be a rewritten copy, which no waiver would know.
    holds = trigger.clause.condition
    if node.query is None:
        code = _conclusion(scope, ending, node)
    else:
        cases = scope.list(_cases(node.query))
        slot = scope.bind(head_of(node.query).name.text, cases.type.inner)
        code = (ir.For(slot, cases.code, _conclusion(scope, ending, node)),)
        holds = ir.all_of(holds, ir.Some(cases.code))
    trigger.body = Body(code, scope.slots, ending.span)
    return holds


def _ending_on_state(outer: Scope, ending: Ending, node: syntax.Ending) -> ir.Expr:
    """Returns what must hold for it to come about, if it is not waived."""
    condition = guard(outer, node.condition)
    cases = Typed(list_of(FLAG), ir.list_of(ir.YES))
    if node.query:
        cases = outer.nested(condition.if_yes).list(_cases(node.query))
        ending.parameters = [(head_of(node.query).name.text, cases.type.inner)]
    holds = ir.all_of(condition.code, ir.negate(is_waived(outer, ending.node)))
    ending.cases = cases.code if holds == ir.YES else ir.If(holds, cases.code, ir.EMPTY)
    scope = Scope.taking(outer.model, outer.module, ending.parameters)
    scope.facts = {fact: kind for fact, kind in (condition.if_yes or {}).items() if not ir.slots_read(fact)}
    ending.body = Body(_conclusion(scope, ending, node), scope.slots, ending.span)
    return ir.all_of(condition.code, ir.Some(cases.code))


def _with_condition_in_query(node: syntax.Ending) -> syntax.Ending:
    """`for x in LIST if TEST`, where the test speaks of x, means `for x in LIST where TEST`."""
    when, unless = node.condition.when, node.condition.unless
    words = {part.text for part in syntax.walk(node.condition) if isinstance(part, syntax.Name)}
    if node.query is None or head_of(node.query).name.text not in words:
        return node
    query = as_query(node.query)
    tests = tuple(filter(None, (query.where, when, unless and syntax.Not(unless.span, unless))))
    merged = copy.copy(node)
    merged.query = syntax.Query(query.span, query.item, (), syntax.And(node.condition.span, tests), query.order)
    merged.condition = syntax.Condition(node.condition.span, None, None)
    return merged


def _cases(query: syntax.Expr) -> syntax.Expr:
    return query if isinstance(query, syntax.Query) else head_of(query).items


def _conclusion(scope: Scope, ending: Ending, node: syntax.Ending) -> ir.Code:
    """Award this ending's points and add its winners. The game stops when the queue is empty."""
    built_in, outcome = scope.model.built_in, node.outcome
    this = ir.Number(ending.index)
    first_declared = ir.Min(ir.list_of(this, ir.Otherwise(ir.Var(built_in.ended), this)))
    code: list[ir.Statement] = [ir.Line(outcome.span), ir.Conclude(ending), ir.Set(built_in.ended, first_declared)]
    if isinstance(outcome, syntax.SharedOutcome):
        if outcome.result == "draw":
            ending.result = "draw"
        elif outcome.result == "everyone loses":
            ending.result = "defeat"
        ending.most_points = outcome.result == "most points wins"
        if ending.most_points:
            code.append(ir.Set(built_in.by_points, ir.YES))
        return tuple(code)
    block = Block(scope)
    ending.subject = scope.one_or_many(outcome.players, PLAYER).code
    named = block.keep(list_of(PLAYER), ending.subject, code)
    players = ir.members(scope.model.players)
    others = ir.Without(players, named)
    gaining = others if outcome.fate == "loses" else ir.Without(players, others)
    code.append(ir.Set(built_in.winners, ir.Join(ir.Var(built_in.winners), gaining)))
    if outcome.points:
        ending.scoring = scope.expect(outcome.points, types.NUMBER)
        code += award(block, ending.scoring, named, None)
    return tuple(code)
