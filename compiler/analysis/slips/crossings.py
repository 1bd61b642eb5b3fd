"""A line that is watched only where a move ends, so that a piece can cross it unseen."""

from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.chart import Spaces
from scnc.compiler.analysis.inspection import through_values
from scnc.compiler.analysis.logic.steps import Rule, Step
from scnc.compiler.analysis.logic.terms import literals, mentions
from scnc.compiler.analysis.slips import mending, words
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.slips.outcomes import SPACE, SUBJECT, arriving, places_in, sole_winner
from scnc.compiler.analysis.slips.paths import routine_of
from scnc.compiler.model import Trigger
from scnc.dsl.diagnostics import Diagnostic, Edit, Mend
from scnc.dsl.source import Span


def unseen_crossings(inquiry: Inquiry) -> Iterator[Diagnostic]:
    built_in = inquiry.model.built_in
    for trigger, rule in inquiry.triggers:
        said = trigger.label.text
        is_said = bool(words.CROSSING.search(said))
        if words.STOPPING.search(said) and not is_said:
            continue
        tests = [term for step in rule.outcomes for term in step.conditions]
        if trigger.event is built_in.stops:
            tests = [term for term in tests if mentions(term, SPACE) or mentions(term, ir.space_of(SUBJECT))]
        elif is_said and routine_of(inquiry.model, trigger.event):
            tests = [test for term in tests for test in literals(term) if arriving(test)]
        else:
            continue
        places = {place for term in tests if not isinstance(term, ir.Not | ir.Ne) for place in places_in(term)}
        if places and _can_pass(inquiry, places) and (is_said or _is_a_line(inquiry, rule, places)):
            yield Diagnostic(
                "note",
                "crossed-unseen",
                "A piece can pass through here without stopping. Is it meant not to set this off?",
                trigger.span,
                "To see every step of a move, write `when ... enters`.",
                mend=_entering(trigger),
            )


def _can_pass(inquiry: Inquiry, places: set[ir.Expr]) -> bool:
    """Whether moves have several steps, and no rule of movement or trigger on a step minds these places."""
    model = inquiry.model
    movements = {one.movement for action in model.actions for one in action.parameters if one.movement}
    long = [one for one in movements if one.parts["allowance"] != ir.Number(one.point)]
    halts = [one.parts["must_stop"] for one in long if "must_stop" in one.parts]
    watches = [
        term for trigger, rule in inquiry.triggers if trigger.event is model.built_in.step for term in rule.conditions
    ]
    return bool(long) and places.isdisjoint(through_values([*halts, *watches]))


def _is_about_the_stop(inquiry: Inquiry, rule: Rule, step: Step) -> bool:
    """Whether the piece has a reason to stop: it wins, scores, rests or is taken somewhere."""
    if step.ending:
        winner = sole_winner(inquiry.model, step.ending)
        return winner is None or winner in inquiry.owners(inquiry.pieces(rule, step.conditions, SUBJECT))
    return mentions(step.statement, SUBJECT) and inquiry.rules.removed_by(step) is None


def _is_a_line(inquiry: Inquiry, rule: Rule, places: set[ir.Expr]) -> bool:
    """Whether some zones or spaces cut the map in two."""
    import networkx

    chart, patches = inquiry.survey.chart, inquiry.survey.patches
    regions = (
        chart.regions[one.member.index]
        for one in places
        if isinstance(one, ir.Named) and one.member.type.name == "Region"
    )
    spaces = Spaces(one.value for one in places if isinstance(one, ir.Space)).union(*regions)
    if len(spaces) < 2 or any(_is_about_the_stop(inquiry, rule, step) for step in rule.changes):
        return False
    line = {patches.of[space] for space in spaces}
    graph = networkx.Graph((patch, border.patch) for patch, borders in enumerate(patches.borders) for border in borders)
    banks = set(networkx.node_boundary(graph, line))
    graph.remove_nodes_from(line)
    sides = [part for part in networkx.connected_components(graph) if part & banks]
    return sum(len(patches.spaces_of(part)) >= len(spaces) for part in sides) > 1


def _entering(trigger: Trigger) -> Mend | None:
    happening = trigger.node.happening
    if happening is None or happening.verb != "stops in" or happening.object is None:
        return None
    verb = Span(happening.span.source, happening.subject[-1].span.end, happening.object.span.start)
    return mending.mend("Change `stops in` to `enters`", Edit(verb, " enters "))
