"""Placings that fail in only some games, and so may get past the one trial of the set-up."""

import math
from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.barriers import refusing_rule
from scnc.compiler.analysis.forecast.domain import NO, one
from scnc.compiler.analysis.forecast.evaluator import frame_of
from scnc.compiler.analysis.forecast.review import Review
from scnc.compiler.analysis.outlook import Outlook
from scnc.dsl.diagnostics import Diagnostic, Related, warning


def faults(seen: Outlook) -> Iterator[Diagnostic]:
    with seen.questioning():
        yield from _on_bad_ground(seen)
        if seen.review:
            seen.review.at_any_time(seen.free.budget)
            yield from _short_of_counters(seen, seen.review)


def _on_bad_ground(seen: Outlook) -> Iterator[Diagnostic]:
    """The trial passed, so such a line of the set-up hangs on an option, a roll or a choice."""
    survey, free = seen.survey, seen.free
    for site, (pieces, space) in free.record.arrivals.items():
        if site.task not in survey.model.setups or not survey.owns(site.line):
            continue
        frame = frame_of([pieces, one(space)])
        rule = refusing_rule(free, survey.may_stand, frame)
        if free.flag(survey.may_stand, frame) == NO:
            where = survey.chart.geometry.name(space)
            message = f"The set-up fails whenever it gets here: this piece may never stand at {where}"
            related = [Related("this rule keeps it out", rule.span)] if rule else []
            yield warning("illegal-space", message, site.line, "Choose another space.", related)
    free.thorough = False


def _short_of_counters(seen: Outlook, review: Review) -> Iterator[Diagnostic]:
    """Hidden pieces are made in mixed lots, and recycled ones give their counters back, so those are left out."""
    survey = seen.survey
    if any(isinstance(node, ir.Supply) or _recycles(seen, node) for node in survey.instructions):
        return
    for kind in seen.free.kinds:
        counters, family = kind.details.get("counters"), kind.type.family
        if counters is None or family is None or family.hides_pieces or not survey.owns(kind.span):
            continue
        made = review.totals.made(frozenset(piece for piece in seen.free.world.pieces() if piece.kind == kind.index))
        if counters < made < math.inf:
            message = f"Are there enough of {kind.name}? A game may place {made:.0f}, and has counters for {counters}"
            help = f"To place one more stops the game. Add counters, or test `supply({kind.name}) > 0` first."
            yield Diagnostic("note", "few-counters", message, kind.span, help)


def _recycles(seen: Outlook, node: ir.Node) -> bool:
    removed = seen.survey.model.built_in.removed
    return isinstance(node, ir.Raise) and node.event is removed and node.arguments.items[-1] == ir.YES
