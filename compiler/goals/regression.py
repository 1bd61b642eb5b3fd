"""One step of backward chaining: from a change that is wanted to the ways to statements that could make it."""

from __future__ import annotations

import enum

import attrs

from scnc.compiler import ir
from scnc.compiler.goals.causes import Cause, Causes, Target, Way
from scnc.compiler.goals.dependencies import Dependencies
from scnc.compiler.goals.terms import Rewriter
from scnc.compiler.model import Body

SUBJECT = ir.Local(-1)  # The parameter of a subgoal that is about any piece or key.
_MOST_CAUSES = 4


class Trend(enum.Enum):
    """Which way a stored number is wanted to go."""

    RISING = enum.auto()
    FALLING = enum.auto()


@attrs.frozen
class Subgoal:
    """A change to `target`, for one piece or key if there is a `subject`.

    `read` is the expression that sees the change. `wanted` is a test that mentions it, or the way that it should go.
    """

    target: Target
    subject: ir.Expr = ir.NONE
    read: ir.Expr | None = None
    wanted: ir.Expr | Trend = ir.YES

    def lifted(self) -> Subgoal:
        """The same for any SUBJECT, so that one function serves all. A constant, or several keys at once, stays."""
        if ir.is_constant(self.subject) or isinstance(self.subject, ir.ListOf):
            return self
        read = None if self.read is None else ir.replaced(self.read, self.subject, SUBJECT)
        if isinstance(self.wanted, Trend):
            return Subgoal(self.target, SUBJECT, read, self.wanted)
        # The test may also speak of the subject of the subgoal that led here, and the two must not be confused.
        if SUBJECT in ir.walk(masked(self.wanted, self.subject)):
            return Subgoal(self.target, SUBJECT, read)
        return Subgoal(self.target, SUBJECT, read, ir.replaced(self.wanted, self.subject, SUBJECT))

    def slots(self) -> set[int]:
        if isinstance(self.wanted, Trend):
            return ir.free_slots(self.subject)
        return ir.free_slots(self.subject, self.wanted)

    def may_be_served_by(self, value: ir.Expr) -> bool:
        """False if writing this value plainly works against what is wanted."""
        if self.read is None:
            return True
        if isinstance(value, ir.Flag):
            opposite = ir.Not(self.read) if value.value else self.read
            return self.wanted != opposite
        if not isinstance(self.wanted, Trend):
            return True
        match value:
            case ir.Add(terms=[*_, ir.Neg()]):
                return self.wanted is Trend.FALLING
            case ir.Add(terms=[*_, ir.Number(value=change)]) if change < 0:
                return self.wanted is Trend.FALLING
            case ir.Add():
                return self.wanted is Trend.RISING
            case ir.Number(value=0):
                return self.wanted is Trend.FALLING
        return True


def masked(term: ir.Expr, part: ir.Expr) -> ir.Expr:
    """A term with a constant in place of one part, to ask about the rest of it."""
    return ir.replaced(term, part, ir.NONE)


@attrs.frozen
class Regression:
    rewriter: Rewriter
    dependencies: Dependencies
    causes: Causes

    def ways_to(self, subgoal: Subgoal) -> list[Way]:
        """The few shortest ways that may serve, no two of which begin in the same body."""
        shortest: dict[Body, Way] = {}
        for cause in sorted(self.causes.of(subgoal.target), key=_length):
            if len(shortest) == _MOST_CAUSES:
                break
            root = cause.way.inside[0]
            if root not in shortest and subgoal.may_be_served_by(cause.value):
                shortest[root] = self._regressed(subgoal, cause)
        return list(shortest.values())

    def comes_by_itself(self, subgoal: Subgoal, way: Way) -> bool:
        """Whether no player need do anything, as when a phase resets a flag."""
        if way.actors or way.choices:
            return False
        conditions = way.conditions
        if subgoal.read is not None:
            conditions = tuple(masked(condition, subgoal.read) for condition in conditions)
        return self.dependencies.is_static(*conditions)

    def _regressed(self, subgoal: Subgoal, cause: Cause) -> Way:
        """The way to a cause, in slots of its own and narrowed to the subgoal's subject."""
        rewriter, subject = self.rewriter, subgoal.subject
        renamed = {choice.slot: rewriter.fresh_slot() for choice in cause.way.choices}
        values: dict[int, ir.Expr] = {old: ir.Local(new) for old, new in renamed.items()}
        # Where the statement's subject is one of its choices, that choice is made: it unifies with ours.
        unified = None
        if subject != ir.NONE and isinstance(cause.subject, ir.Local):
            unified = cause.subject.slot
            values[unified] = subject

        way = Way(
            actors=tuple(renamed[slot] for slot in cause.way.actors if slot != unified),
            movers=tuple(renamed[slot] for slot in cause.way.movers if slot != unified),
        )
        for choice in cause.way.choices:
            source = rewriter.instantiate(choice.source, values)
            if choice.slot == unified:
                way = way.given(*self._membership(subject, source))
            else:
                way = way.choosing(renamed[choice.slot], source)
        way = way.given(*(rewriter.instantiate(condition, values) for condition in cause.way.conditions))
        if subject != ir.NONE and unified is None:
            way = way.given(ir.Eq(rewriter.instantiate(cause.subject, values), subject))

        written = rewriter.instantiate(cause.value, values)
        if subgoal.read is None or isinstance(subgoal.wanted, Trend) or not self.dependencies.is_static(written):
            return way
        return way.given(ir.replaced(subgoal.wanted, subgoal.read, written))

    def _membership(self, item: ir.Expr, source: ir.Expr) -> tuple[ir.Expr, ir.Expr]:
        """Two tests that together say that an item is in a list."""
        slot = self.rewriter.fresh_slot()
        wider, narrowing = self.rewriter.widened(slot, source)
        return self.rewriter.substitute(narrowing, slot, item), _is_in(item, wider)


def _length(cause: Cause) -> int:
    return len(cause.way.choices) + len(cause.way.conditions)


def _is_in(item: ir.Expr, source: ir.Expr) -> ir.Expr:
    if not isinstance(source, ir.Roster):
        return ir.In(item, source)
    tests = []
    if source.family is not None:
        tests.append(ir.is_of_family(ir.kind_of(item), source.family))
    if source.controller != ir.NONE:
        tests.append(ir.Eq(ir.controller_of(item), source.controller))
    return ir.all_of(*tests)
