"""Slips in the logic of rules, found from what each rule reads, writes and requires.

A check gives a warning where the rules show the mistake, and a note, put as a question, where they leave a doubt.
"""

from collections.abc import Callable, Iterable, Iterator

from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.analysis.slips import (
    absence,
    brackets,
    components,
    contradictions,
    crossings,
    crowding,
    cycles,
    duplicates,
    goal_order,
    limits,
    mending,
    once,
    prices,
    races,
    repeats,
    retries,
    sides,
    stalemates,
    swings,
    ties,
)
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic

_Check = Callable[[Inquiry], Iterable[Diagnostic]]

# One mistake in a rule can look like several. These are in order of how well they name its cause.
_OF_WHOLE_RULES: tuple[_Check, ...] = (
    cycles.cycles,
    races.races,
    goal_order.states_as_events,
    ties.at_once,
    limits.broken_limits,
    retries.unlimited,
    swings.swings,
    repeats.repeated,
    sides.wrong_sides,
    crossings.unseen_crossings,
)
_OF_THE_TEXT = (once.wasted, prices.unpaid_prices, duplicates.counted_twice, components.hand_built, brackets.loose_ors)
_FIRST_CAUSES = ("once-wasted", "counts-twice")
_OF_LINES: tuple[_Check, ...] = (prices.overdrafts, absence.absent_pieces, duplicates.in_a_table)


def in_the_text(rules: Rules) -> list[Diagnostic]:
    """Those that need no forecast, and so are found in a rule set too."""
    found: list[Diagnostic] = []
    for check in _OF_THE_TEXT:
        with rules.questioning():
            found += check(rules)
    return found


def in_play(rules: Rules, seen: Outlook, found: list[Diagnostic]) -> list[Diagnostic]:
    """What has been `found` so far, with the rest. A finding takes the place of a vaguer one of the same."""
    inquiry, added = Inquiry(rules, seen), []
    faulty = {node for problem in found if problem.code in _FIRST_CAUSES for node in _rules_in(rules, problem)}
    for check in _OF_WHOLE_RULES:
        fresh = [one for one in _asking(inquiry, check) if mending.declaration_of(rules.survey, one.span) not in faulty]
        faulty.update(node for problem in fresh for node in _rules_in(rules, problem))
        added += fresh
    added += (problem for check in _OF_LINES for problem in _asking(inquiry, check))
    replaced = {(problem.code, problem.span) for problem in added}
    return [*(problem for problem in found if (problem.code, problem.span) not in replaced), *added]


def unexplained(dead: list[Diagnostic], found: list[Diagnostic]) -> list[Diagnostic]:
    """Without what may be dead only because a `once` is used up too soon, or a limit never lifts."""
    if not any(problem.code in ("once-wasted", "broken-limit") for problem in found):
        return dead
    return [problem for problem in dead if problem.severity == "error" or not problem.code.startswith("dead-")]


def unforeseen(rules: Rules, seen: Outlook) -> list[Diagnostic]:
    """Cases that the rules do not cover. They are worth asking about only when no rule is dead."""
    inquiry = Inquiry(rules, seen)
    dead = _asking(inquiry, contradictions.contradictions)
    return dead or [*_asking(inquiry, stalemates.open_questions), *_asking(inquiry, crowding.illegal_spaces)]


def endless_chains(rules: Rules, seen: Outlook) -> list[Diagnostic]:
    return _asking(Inquiry(rules, seen), cycles.cycles)


def _asking(inquiry: Inquiry, check: _Check) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    with inquiry.seen.questioning(), inquiry.rules.questioning():
        found += check(inquiry)
    return found


def _rules_in(rules: Rules, problem: Diagnostic) -> Iterator[syntax.Node]:
    spans = (problem.span, *(related.span for related in problem.related))
    nodes = (mending.declaration_of(rules.survey, span) for span in spans)
    return (node for node in nodes if isinstance(node, syntax.Trigger | syntax.Ending | syntax.Action))
