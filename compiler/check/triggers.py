"""Checks triggers and endings."""

import copy

from scnc.compiler import ir, types
from scnc.compiler.check.blocks import Block
from scnc.compiler.check.conditions import equal, guard, of_family, space_has
from scnc.compiler.check.decisions import new_clause
from scnc.compiler.check.names import EVENT
from scnc.compiler.check.queries import as_query, head_of
from scnc.compiler.check.scope import Scope, Typed, wrong_sort
from scnc.compiler.check.statements import award
from scnc.compiler.model import Abandoned, Action, Body, Ending, Event, Family, Member, Model, Routine, Trigger
from scnc.compiler.types import FLAG, PLAYER, SPACE, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, nearest

_FORMS = "For example: `when a Ship enters Harbour`, `when Flagship is removed`, `when Turn starts`."


def check_triggers(model: Model) -> None:
    for module in model.modules:
        for node in module.declarations(syntax.Trigger, syntax.Ending):
            own = module.declared_by(node)
            with model.reporting(own if isinstance(node, syntax.Trigger) else None):
                if isinstance(node, syntax.Trigger):
                    _trigger(Scope(model, module), node)
                elif isinstance(own, Ending) and not own.broken:
                    _ending(Scope(model, module), own, node)


def _event_of(scope: Scope, node: syntax.Happening) -> tuple[Event, tuple[syntax.Name, ...]]:
    """The event, and the words that describe its first parameter."""
    subject, verb, name = node.subject, node.verb, node.object
    if verb == ("stops" if name else "stops in"):
        help = "Write `stops in` and a place, or just `stops` for anywhere."
        raise Mistake("syntax", "`in` and a place go together", node.span, help)
    if verb in ("enters", "leaves", "stops", "stops in"):
        return scope.model.built_in["stops" if "stops" in verb else "step"], subject
    if verb == "is" and isinstance(name, syntax.Name) and name.text != "done":
        return scope.symbol(name, "event", Event, prefix=EVENT), subject
    for word in subject[1:] if verb is None else ():
        if near := nearest(word.text, ("enters", "leaves", "stops", "starts", "ends")):
            raise Mistake(
                "syntax",
                "This does not name something that can happen",
                word.span,
                f"Did you mean {near}?",
                replacement=near,
            )
    if len(subject) > 1 or (verb == "is") != isinstance(name, syntax.Name):
        raise Mistake("syntax", "This does not name something that can happen", node.span, _FORMS)
    if verb is None:
        return scope.symbol(subject[0], "event", Event, prefix=EVENT), ()
    if verb == "is":
        event = scope.symbol(subject[0], "action", Action).done
    else:
        routine = scope.symbol(subject[0], "phase or sequence", Routine)
        event = routine.starts if verb == "starts" else routine.ends
        if event is None:
            raise wrong_sort(subject[0], routine, "phase or sequence")
    assert event is not None
    return event, ()


def _subject(scope: Scope, event: Event, words: tuple[syntax.Name, ...], node: syntax.Happening) -> Typed:
    """`a Ship`, `a Ship raider` or `Flagship`, as a test of the event's first parameter."""
    if not event.parameters:
        raise Mistake("wrong-count", f"{event.name} is not about anything", node.span, f"Write `when {event.name}`.")
    first = scope.names[event.parameters[0][0]]
    if len(words) == 1:
        what = words[0]
    elif words[0].text in ("a", "an") and len(words) <= 3:
        what = words[1]
        scope.names |= {alias.text: first for alias in words[2:]}
    else:
        slip = words[-2] if len(words) > 2 and node.verb is None else words[-1]
        raise Mistake("syntax", "This does not name something that can happen", slip.span, _FORMS)
    symbol = scope.find(what)
    if symbol is None and what.text in ("Piece", "piece", "player", event.parameters[0][0]):
        return Typed(FLAG, True)
    if isinstance(symbol, Family) and first.type.name == "piece":
        return of_family(scope, first, symbol)
    return equal(scope, first, scope.check(what), what)


def _place_test(scope: Scope, node: syntax.Happening) -> ir.Expr:
    if node.object is None or node.verb == "is":
        return True
    place = scope.check_as(node.object, SPACE)
    space, origin = ir.local(1), ir.local(2)
    here, there = (origin, space) if node.verb == "leaves" else (space, origin)
    if place.type == types.TERRAIN:
        if isinstance(place.code, Member) and place.code.role not in ("terrain", "mark"):
            help = f"Write `enters if crosses(origin, space, {place.code.name})`."
            raise Mistake("wrong-sort", f"{place.code.name} lies between spaces, not on one", node.object.span, help)
        return space_has(scope, here, place.code)
    if place.type != types.REGION:
        return ("eq", here, scope.fit(place, SPACE, node.object.span))
    return ir.all_of(
        ("in_region", here, place.code),
        node.verb not in ("enters", "leaves") or ("not", ("in_region", there, place.code)),
    )


def _listen(outer: Scope, node: syntax.Trigger | syntax.Ending, happening: syntax.Happening) -> tuple[Trigger, Scope]:
    """A trigger with its condition checked and no body yet, and the scope in which that condition holds."""
    event, words = _event_of(outer, happening)
    if event.broken:
        raise Abandoned
    scope = Scope.taking(outer.model, outer.module, event.parameters)
    subject = _subject(scope, event, words, happening) if words else Typed(FLAG, True)
    scope = scope.nested(subject.if_yes)
    parameters = [(name, scope.facts.get(ir.local(slot), kind)) for slot, (name, kind) in enumerate(event.parameters)]
    clause, place = new_clause(scope, node, "forbid", parameters), _place_test(scope, happening)
    condition = guard(scope, node.condition)
    clause.condition = ir.all_of(subject.code, place, condition.code)
    once, instead = (bool(getattr(node, word, None)) for word in ("once", "instead"))
    if instead and not (
        event.node is not None or event.name in ("step", "removed") or event.name.endswith((" starts", " is done"))
    ):
        raise Mistake(
            "misplaced",
            "Nothing can happen instead of this, since it is already over",
            happening.span,
            "Remove `instead`.",
        )
    fired = scope.model.internal("fired", FLAG, False)
    trigger = Trigger(
        clause.name, happening.span, scope.module, event, clause, once, instead, fired, node=node, label=clause.label
    )
    event.triggers.append(trigger)
    scope.model.triggers.append(trigger)
    return trigger, scope.nested(condition.if_yes)


def trigger_block(scope: Scope, trigger: Trigger) -> Block:
    return Block(scope, event=trigger.event, replacing=trigger.event if trigger.instead else None)


def _trigger(outer: Scope, node: syntax.Trigger) -> None:
    trigger, scope = _listen(outer, node, node.happening)
    trigger.body = trigger_block(scope, trigger).body(node.body, node.happening.span)


def _ending(outer: Scope, ending: Ending, node: syntax.Ending) -> None:
    node = _with_condition_in_query(node)
    conditional = node.condition.when or node.condition.unless
    if ending.parameters and (node.happening or node.query or conditional):
        raise Mistake(
            "misplaced", "An ending with brackets is reached by `end`, so it cannot have a condition", node.name.span
        )
    if node.happening:
        trigger, scope = _listen(outer, node, node.happening)
        if node.query is None:
            trigger.body = Body(_conclusion(scope, ending, node), scope.slots, ending.span)
        else:
            cases = scope.list(_cases(node.query))
            slot = scope.bind(head_of(node.query).name.text, cases.type.inner)
            trigger.body = Body(
                (("for", slot, cases.code, _conclusion(scope, ending, node)),), scope.slots, ending.span
            )
        return
    scope = Scope.taking(outer.model, outer.module, ending.parameters)
    if node.query or conditional:
        condition = guard(outer, node.condition)
        cases = (
            outer.nested(condition.if_yes).list(_cases(node.query))
            if node.query
            else Typed(list_of(FLAG), ("list", True))
        )
        ending.cases = cases.code if condition.code is True else ("if", condition.code, cases.code, ("list",))
        if node.query:
            ending.parameters = [(head_of(node.query).name.text, cases.type.inner)]
            scope = Scope.taking(outer.model, outer.module, ending.parameters)
        scope.facts = {fact: kind for fact, kind in (condition.if_yes or {}).items() if not ir.slots_read(fact)}
    ending.body = Body(_conclusion(scope, ending, node), scope.slots, ending.span)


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
    ended, winners = built_in["ended"], built_in["winners"]
    first = ("min", ("list", ending.index, ("otherwise", ("variable", ended), ending.index)))
    code: list[ir.Statement] = [("line", outcome.span), ("conclude", ending), ("set", ended, first)]
    if isinstance(outcome, syntax.SharedOutcome):
        ending.result = {"draw": "draw", "everyone loses": "defeat"}.get(outcome.result, "victory")
        ending.most_points = outcome.result == "most points wins"
        return (*code, *[("set", built_in["by_points"], True)] * ending.most_points)
    block = Block(scope)
    named = block.keep(list_of(PLAYER), scope.one_or_many(outcome.players, PLAYER).code, code)
    others = ("without", ir.items(scope.model.players), named)
    gaining = others if outcome.fate == "loses" else ("without", ir.items(scope.model.players), others)
    code.append(("set", winners, ("join", ("variable", winners), gaining)))
    return (*code, *(award(block, scope.expect(outcome.points, types.NUMBER), named, None) if outcome.points else ()))
