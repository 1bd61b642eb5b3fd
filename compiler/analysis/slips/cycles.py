"""Triggers that set themselves off, with nothing to end the chain."""

import graphlib
import itertools
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import TypeVar

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.record import Task
from scnc.compiler.analysis.logic.changes import can_undo, is_new
from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.logic.solver import can_hold
from scnc.compiler.analysis.logic.steps import Rule, Step
from scnc.compiler.analysis.logic.terms import is_closed, mentions, parameters_in
from scnc.compiler.analysis.slips import mending
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.slips.outcomes import SPACE, SUBJECT
from scnc.compiler.analysis.slips.paths import for_anyone
from scnc.compiler.analysis.survey import spoken
from scnc.compiler.model import Event, Routine, Trigger
from scnc.dsl.diagnostics import Diagnostic, Related, warning

_MOST_SUSPECTS = 40
_Vertex = TypeVar("_Vertex")


def cycles(inquiry: Inquiry) -> Iterator[Diagnostic]:
    suspects = _suspects(inquiry)
    if not any(inquiry.survey.owns(trigger.span) for trigger in suspects):
        return
    links = _links(inquiry.rules, suspects)
    if not _on_or_between_rings(links):
        return
    import networkx

    graph: networkx.DiGraph[Trigger] = networkx.DiGraph()
    graph.add_edges_from(links)
    for ring in networkx.strongly_connected_components(graph):
        start = next((one for one in suspects if one in ring and inquiry.survey.owns(one.span)), None)
        if start and (len(ring) > 1 or graph.has_edge(start, start)):
            paths = networkx.single_source_shortest_path(graph, start)
            shortest = min((paths[last] for last in graph.predecessors(start) if last in ring), key=len)
            yield _cycle(shortest, links)


def _on_or_between_rings(edges: Collection[tuple[_Vertex, _Vertex]]) -> set[_Vertex]:
    """What a topological sort cannot order, in either direction. Most games then need no networkx."""
    left = {vertex for edge in edges for vertex in edge}
    for way in (edges, [(end, start) for start, end in edges]):
        sorter: graphlib.TopologicalSorter[_Vertex] = graphlib.TopologicalSorter()
        for start, end in way:
            sorter.add(end, start)
        with suppress(graphlib.CycleError):
            sorter.prepare()
        while ready := sorter.get_ready():
            left.difference_update(ready)
            sorter.done(*ready)
    return left


def _suspects(inquiry: Inquiry) -> list[Trigger]:
    """The triggers that may set one another off, whatever they use up."""
    spent = {one.body for one in inquiry.model.triggers if one.once}
    causes = [(cause, effect) for cause, effect in inquiry.free.record.causes if cause and effect not in spent]
    looping: set[Task] = _on_or_between_rings(causes)
    return [one for one in inquiry.model.triggers if one.body in looping][-_MOST_SUSPECTS:]


def _links(rules: Rules, group: list[Trigger]) -> dict[tuple[Trigger, Trigger], Step]:
    """For each trigger that can go on setting off another, the step that does it."""
    read = [rules.of(trigger) for trigger in group]
    changes = [(rule, step) for rule in read for step in rule.changes]
    found: dict[tuple[Trigger, Trigger], Step] = {}
    for cause, rule in zip(group, read, strict=True):
        for step in rule.changes if rule.is_whole else ():
            effects = [one for one in group if one.event in _events_behind(rules, step)]
            effects = [
                one for one in effects if any(_can_set_off(rules, cause, step, one, way) for way in _onward(rules, one))
            ]
            if effects and not _has_brake(rules, rule, step, changes):
                found = {(cause, effect): step for effect in effects} | found
    return found


def _events_behind(rules: Rules, step: Step) -> set[Event]:
    """Those that a step announces, or that the sequences do which it runs."""
    found, pending, entered = set[Event](), [step], set[Routine]()
    for each in pending:
        found.update(rules.events_of(each))
        if isinstance(each.statement, ir.RunRoutine) and each.statement.routine not in entered:
            entered.add(each.statement.routine)
            pending += rules.of(each.statement.routine).changes
    return found


def _onward(rules: Rules, trigger: Trigger) -> set[tuple[ir.Expr, ...]]:
    """The conditions on which a trigger announces something in its turn."""
    return {tuple(step.conditions) for step in rules.of(trigger).changes if rules.events_of(step)}


def _can_set_off(rules: Rules, cause: Trigger, step: Step, effect: Trigger, needs: tuple[ir.Expr, ...]) -> bool:
    """Whether some conditions of the other trigger can hold for what this step announces."""
    statement, built_in = step.statement, rules.model.built_in
    facts = [term for term in step.conditions if not any(isinstance(one, ir.Var | ir.Entry) for one in ir.walk(term))]
    if isinstance(statement, ir.Raise | ir.Travel) and statement.raw and effect.instead:
        return False
    if isinstance(statement, ir.Raise) and statement.event is effect.event:
        given = dict(enumerate(statement.arguments.items))
        return can_hold(rules.normaliser.term(term, given) for term in needs)
    if not isinstance(statement, ir.Travel):
        return True
    route = statement.route.items if isinstance(statement.route, ir.ListOf) else ()
    if len(route) != 1 or not ir.is_constant(route[0]):
        # A piece that is carried along is taken to come out somewhere.
        return not any(parameters_in(term) - {0} for term in needs)
    is_subject = statement.piece == SUBJECT and cause.event in (built_in.step, built_in.stops)
    origin = SPACE if is_subject else rules.normaliser.unknown()
    arrived = (rules.normaliser.term(term, {0: statement.piece, 1: route[0], 2: origin}) for term in needs)
    tests = [rules.normaliser.replacing(term, ir.space_of(statement.piece), route[0]) for term in arrived]
    about_places = [term for term in facts if not mentions(term, SUBJECT)]
    return can_hold([*about_places, *(_on_the_map(rules, term) for term in tests)])


def _on_the_map(rules: Rules, term: ir.Expr) -> ir.Expr:
    """A test, with the answer in place of each question whether a named space is in a region."""
    for part in list(ir.walk(term)):
        match part:
            case ir.InRegion(space=ir.Space(value=space), region=ir.Named(member=region)):
                is_inside = space in rules.survey.chart.regions[region.index]
                term = rules.normaliser.replacing(term, part, ir.Flag(is_inside))
    return term


def _has_brake(rules: Rules, rule: Rule, step: Step, changes: list[tuple[Rule, Step]]) -> bool:
    """Whether the step uses up a piece, waits on chance, or needs something that the chain uses up."""
    if rules.removed_by(step) is not None and not any(isinstance(one.statement, ir.Create) for _, one in changes):
        return True
    needs = [test.term for test in step.tests if test.is_written or not _is_formality(test.term)]
    needs += (ir.Lt(ir.Number(0), ir.Len(source)) for source in step.loops)
    if any(rules.is_chancy(term) for term in needs) or any(one.ending for one in rule.steps):
        return True
    for term in needs:
        if isinstance(step.statement, ir.Raise) and _is_counted_down(rules, step.statement, term):
            return True
        anyones = for_anyone(rules, term)
        if any(can_undo(rules, other, term if whose is rule else anyones) for whose, other in changes):
            return True
    return False


def _is_formality(term: ir.Expr) -> bool:
    """The language asks whether a piece is gone before it removes it."""
    return mentions(term, ir.StatusLiteral(ir.Status.GONE))


def _is_counted_down(rules: Rules, raising: ir.Raise, term: ir.Expr) -> bool:
    """Whether a test is of a parameter, and the event is raised with one that is worked out anew."""
    given = raising.arguments.items
    changed = (one for slot, one in enumerate(given) if slot in parameters_in(term) and one != ir.Local(slot))
    return any(not is_closed(one) and not is_new(rules, one) for one in changed)


def _cycle(ring: list[Trigger], links: dict[tuple[Trigger, Trigger], Step]) -> Diagnostic:
    start, steps = ring[0], []
    for cause, effect in itertools.pairwise([*ring, start]):
        what = "it off again" if effect is start else f"off `when {spoken(effect.span)}`"
        steps.append(Related(f"this sets {what}", links[cause, effect].line))
    return warning(
        "trigger-cycle",
        "This trigger can set itself off, and nothing in it would end the chain",
        start.span,
        "Make it `once`, or give it an `if` that its own effects make false.",
        steps[:8],
        mending.making_once(start.node),
    )
