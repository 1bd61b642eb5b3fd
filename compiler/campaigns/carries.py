"""Carried values that make no difference: they are always the same, or no later chapter ever sees them."""

import functools
from collections.abc import Iterator

from scnc.compiler import types
from scnc.compiler.analysis.forecast.world import Moment
from scnc.compiler.analysis.outlook import look_ahead
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.campaigns.paths import ways_through
from scnc.compiler.campaigns.plan import ALWAYS, Campaign, Carry, Chapter
from scnc.compiler.model import Model, Variable
from scnc.dsl.diagnostics import Diagnostic, Related, warning


def idle_carries(campaign: Campaign) -> Iterator[Diagnostic]:
    order = _Order(campaign)
    finishes = functools.cache(_last_moment)
    for name, carried in campaign.carried.items():
        readers = [
            chapter
            for chapter in campaign.chapters.values()
            if any((source.origin, source.name) == ("carried", name) for source in chapter.options.values())
        ]
        carries = [(one, carry) for one in campaign.chapters.values() for carry in one.carries if carry.name == name]
        if readers and not carries:
            help = f"Write `carry {name} = ...` in an earlier chapter."
            yield warning("never-set", f"A chapter reads {name}, but none ever carries it", carried.span, help)
        for chapter, carry in carries:
            if readers and (unseen := _unseen(order, chapter, carry, readers)):
                yield unseen
            elif carry.source.origin == "variable" and (
                same := _always_the_same(chapter, carry, finishes(chapter.model))
            ):
                yield same


class _Order:
    def __init__(self, campaign: Campaign) -> None:
        self.chapters = campaign.chapters
        self.ways = {name: [dict(way).keys() for way in ways] for name, ways in ways_through(campaign).items()}

    def needs(self, later: Chapter, earlier: Chapter) -> bool:
        return all(earlier.name in way for way in self.ways[later.name])


def _unseen(order: _Order, chapter: Chapter, carry: Carry, readers: list[Chapter]) -> Diagnostic | None:
    """Every chapter that reads it comes first, or only after another that has set it afresh."""
    later_lines = chapter.carries[chapter.carries.index(carry) + 1 :]
    overwrites = {
        other.name: line
        for other in order.chapters.values()
        for line in (later_lines if other is chapter else other.carries if order.needs(other, chapter) else ())
        if (line.name, line.condition) == (carry.name, ALWAYS)
    }
    later = [reader for reader in readers if reader is not chapter and not order.needs(chapter, reader)]
    ways = (way for reader in later for way in order.ways[reader.name])
    if chapter.name not in overwrites and not all(way & overwrites.keys() for way in ways):
        return None
    message = f"No chapter ever sees the {carry.name} that {chapter.name} carries"
    if not later:
        help = "Every chapter that reads it has been played by then. Look at what each requires."
        return warning("idle-carry", message, carry.source.span, help)
    help = "Carry the two under different names, or give the later line an `if`."
    related = [Related(f"{name} always sets it afresh", line.source.span) for name, line in overwrites.items()]
    return warning("idle-carry", message, carry.source.span, help, related)


def _last_moment(scenario: Model) -> Moment:
    seen = look_ahead(Survey(scenario))
    return (seen.review.last_moment if seen and seen.review else None) or {}


def _always_the_same(chapter: Chapter, carry: Carry, moment: Moment) -> Diagnostic | None:
    for variable, values in moment.items():
        if variable.name == carry.source.name and isinstance(values, frozenset) and len(values) == 1:
            message = f"{variable.name} is always {_spoken(chapter.model, variable, *values)} when this chapter ends"
            help = "Look for a rule that clears it before the end, or for the one that should set it."
            return warning("idle-carry", message, carry.source.span, help, [Related("the variable", variable.span)])
    return None


def _spoken(scenario: Model, variable: Variable, value: int | None) -> str:
    if variable.type == types.FLAG:
        return "yes" if value else "no"
    enum = scenario.enums.get(variable.type.name)
    return enum.members[value].name if enum and value is not None else str(value)
