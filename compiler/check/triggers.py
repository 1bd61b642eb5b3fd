"""Checks triggers: what each waits for, and on what condition."""

from scnc.compiler import ir, types
from scnc.compiler.check.actions import new_clause
from scnc.compiler.check.blocks import Block
from scnc.compiler.check.conditions import equal, guard, of_family, side_feature
from scnc.compiler.check.names import EVENT
from scnc.compiler.check.scope import Scope, wrong_sort
from scnc.compiler.model import Abandoned, Action, Effect, Event, Family, Places, Routine, Trigger, Typed
from scnc.compiler.types import FLAG, SPACE
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, nearest

_REPLACEABLE = ("step", "removed", "reduced", "restored", "played")
_FORMS = "For example: `when a Ship enters Harbour`, `when Flagship is removed`, `when Turn starts`."


def _refuse_misspelt_verb(words: tuple[syntax.Name, ...]) -> None:
    for word in words:
        if near := nearest(word.text, ("enters", "leaves", "stops", "starts", "ends")):
            message = "This does not name something that can happen"
            raise Mistake("syntax", message, word.span, f"Did you mean {near}?", replacement=near)


def _event_of(scope: Scope, node: syntax.Happening) -> tuple[Event, tuple[syntax.Name, ...]]:
    """The event, and the words that describe its first parameter."""
    subject, verb, name = node.subject, node.verb, node.object
    if (verb == "stops" and name) or (verb == "stops in" and not name):
        help = "Write `stops in` and a place, or just `stops` for anywhere."
        raise Mistake("syntax", "`in` and a place go together", node.span, help)
    if verb in ("enters", "leaves"):
        return scope.model.built_in.step, subject
    if verb in ("stops", "stops in"):
        return scope.model.built_in.stops, subject
    if verb == "is" and isinstance(name, syntax.Name) and name.text != "done":
        return scope.symbol(name, "event", Event, prefix=EVENT), subject
    if verb is None and len(subject) > 1 and subject[-1].text == "exits":
        return scope.model.built_in.exits, subject[:-1]
    if verb is None:
        _refuse_misspelt_verb(subject[1:])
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
        return Typed(FLAG, ir.YES)
    if isinstance(symbol, Family) and first.type.name == "piece":
        return of_family(scope, first, symbol)
    return equal(first, scope.check(what), what)


def _place_test(scope: Scope, node: syntax.Happening) -> ir.Expr:
    if node.object is None or node.verb == "is":
        return ir.YES
    place = scope.check_as(node.object, SPACE)
    space, origin = ir.Local(1), ir.Local(2)
    here, there = (origin, space) if node.verb == "leaves" else (space, origin)
    if place.type == types.TERRAIN:
        if feature := side_feature(place.code):
            help = f"Write `enters if crosses(origin, space, {feature.name})`."
            raise Mistake("wrong-sort", f"{feature.name} lies between spaces, not on one", node.object.span, help)
        return scope.space_has(here, place.code)
    if place.type.is_list:
        spaces = scope.fit(place, types.list_of(SPACE), node.object.span)
        # Each of a table's places is entered by itself, even from the one beside it.
        is_a_table = isinstance(scope.module.visible.get(node.object.span.text), Places)
        is_crossing = node.verb in ("enters", "leaves") and not is_a_table
        return ir.all_of(ir.In(here, spaces), ir.Not(ir.In(there, spaces)) if is_crossing else ir.YES)
    if place.type != types.REGION:
        return ir.Eq(here, scope.fit(place, SPACE, node.object.span))
    inside = ir.InRegion(here, place.code)
    if node.verb in ("enters", "leaves"):
        return ir.all_of(inside, ir.Not(ir.InRegion(there, place.code)))
    return inside


def _can_be_replaced(event: Event) -> bool:
    return event.node is not None or event.name in _REPLACEABLE or event.name.endswith((" starts", " is done"))


def listen(outer: Scope, node: syntax.Trigger | syntax.Ending, happening: syntax.Happening) -> tuple[Trigger, Scope]:
    """A trigger with its condition checked and no body yet, and the scope in which that condition holds."""
    event, words = _event_of(outer, happening)
    if event.broken:
        raise Abandoned
    scope = Scope.taking(outer.model, outer.module, event.parameters)
    subject = _subject(scope, event, words, happening) if words else Typed(FLAG, ir.YES)
    scope = scope.nested(subject.if_yes)
    parameters = [(name, scope.facts.get(ir.Local(slot), kind)) for slot, (name, kind) in enumerate(event.parameters)]
    clause = new_clause(scope, node, Effect.FORBID, parameters)
    place = _place_test(scope, happening)
    condition = guard(scope, node.condition)
    clause.condition = ir.all_of(subject.code, place, condition.code)
    once = isinstance(node, syntax.Trigger) and node.once is not None
    instead = isinstance(node, syntax.Trigger) and node.instead is not None
    if instead and not _can_be_replaced(event):
        message = "Nothing can happen instead of this, since it is already over"
        raise Mistake("misplaced", message, happening.span, "Remove `instead`.")
    fired = scope.model.internal("fired", FLAG, ir.NO)
    trigger = Trigger(
        clause.name, happening.span, scope.module, event, clause, once, instead, fired, node=node, label=clause.label
    )
    event.triggers.append(trigger)
    scope.model.triggers.append(trigger)
    return trigger, scope.nested(condition.if_yes)


def trigger_block(scope: Scope, trigger: Trigger) -> Block:
    return Block(scope, event=trigger.event, replacing=trigger.event if trigger.instead else None)


def check_trigger(outer: Scope, node: syntax.Trigger) -> None:
    trigger, scope = listen(outer, node, node.happening)
    trigger.body = trigger_block(scope, trigger).body(node.body, node.happening.span)
