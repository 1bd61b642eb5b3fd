"""Narrows a frame to the cases in which a condition holds."""

import math
from collections.abc import Callable
from typing import Any

from scnc.compiler import ir
from scnc.compiler.analysis.forecast import ground
from scnc.compiler.analysis.forecast import guesses as g
from scnc.compiler.analysis.forecast.expressions import Frame, Guesser
from scnc.compiler.analysis.forecast.guesses import NOTHING, Guess, as_list, either, one
from scnc.compiler.model import Value

_OPPOSITES = {"ne": "eq", "ge": "lt", "le": "gt"}
_DEEPEST_CALL = 2
# The instructions of which a frame can hold a fact, and those from which one can be worked back.
_STORED = ("local", "variable", "entry", "field")
_NARROWED = {*_STORED, *ground.ASPECTS, "column", "family", "region_terrain"}


def _can_narrow(code: ir.Expr) -> bool:
    return type(code) is tuple and code[0] in _NARROWED


def without_facts(frame: Frame) -> Frame:
    """Only what is known of the locals, since a statement may change anything else."""
    return {slot: guess for slot, guess in frame.items() if type(slot) is int}


class Reasoner(Guesser):
    def assume(self, code: ir.Expr, holds: bool, frame: Frame) -> Frame | None:
        if type(code) is not tuple:
            return frame if bool(code) == holds else None
        name = code[0]
        if name == "not":
            return self.assume(code[1], not holds, frame)
        if name == ("and" if holds else "or"):
            inner: Frame | None = frame
            for term in code[1:]:
                if inner is None:
                    break
                inner = self.assume(term, holds, inner)
            return inner
        if name in ("and", "or"):
            ways = [way for term in code[1:] if (way := self.assume(term, holds, frame)) is not None]
            if len(ways) < 2:
                return ways[0] if ways else None
            return {key: g.either_of(way[key] for way in ways) for key in frame}
        if name in _OPPOSITES:
            return self.assume((_OPPOSITES[name], *code[1:]), not holds, frame)
        found = (name != "local" and frame.get(code)) or self.flag(code, frame)
        if holds not in found:
            return None
        if len(found) == 1:
            return frame
        narrowed = dict(frame)
        self.narrow(code, holds, narrowed)
        narrowed[code] = one(holds)
        return narrowed if all(narrowed.values()) else None

    def narrow(self, code: ir.Expr, holds: bool, frame: Frame) -> None:
        name = code[0]
        if name == "eq":
            for part, other in (code[1:], code[:0:-1]):
                wanted = self.guess(other, frame) if _can_narrow(part) else None
                if isinstance(wanted, frozenset) and (holds or g.is_certain(wanted)):
                    self.restrict(part, wanted, holds, frame)
        elif name in ("lt", "gt"):
            small, large = code[1:] if (name == "lt") == holds else code[:0:-1]
            low, high = g.bounds(self.guess(small, frame)).low, g.bounds(self.guess(large, frame)).high
            self.replace(small, lambda guess: g.clipped(guess, -math.inf, high - holds), frame)
            self.replace(large, lambda guess: g.clipped(guess, low + holds, math.inf), frame)
        elif name in ("among", "in", "in_region"):
            listing = as_list(self.guess(("region_spaces", code[2]) if name == "in_region" else code[2], frame))
            if isinstance(wanted := listing.item if holds else listing.sure, frozenset):
                self.restrict(code[1], wanted, holds, frame)
            if holds and ir.is_op(code[2], "marks") and isinstance(marks := self.guess(code[1], frame), frozenset):
                self.restrict(code[2][1], self.spaces_with("marks", marks), True, frame)
        elif name == "call":
            self.narrow_call(code, holds, frame)
        else:
            self.restrict(code, one(holds), True, frame)

    def narrow_call(self, code: ir.Expr, holds: bool, frame: Frame) -> None:
        """A yes-or-no value that no modifier sets says yes only where its base does."""
        value, arguments = code[1], code[2:]
        effects = {clause.effect for clause in value.clauses}
        if self.depth >= _DEEPEST_CALL or value.rows is not None or "set" in effects or (effects and not holds):
            return
        given = tuple([self.guess(argument, frame) for argument in arguments])
        inner = self.remembered(Reasoner.arguments_if, value, given, holds)
        for slot, argument in enumerate(arguments):
            if inner is not None and isinstance(inner[slot], frozenset) and inner[slot] is not given[slot]:
                self.restrict(argument, inner[slot], True, frame)

    def arguments_if(self, value: Value, given: tuple[Guess, ...], holds: bool) -> Frame | None:
        assert value.base is not None
        condition = ir.all_of(value.base.amount, *(ir.negate(c.condition) for c in value.clauses if not c.waivers))
        self.depth += 1
        inner = self.assume(condition, holds, dict(enumerate(given)))
        self.depth -= 1
        return inner

    def replace(self, code: ir.Expr, change: Callable[[Guess], Guess], frame: Frame) -> None:
        if type(code) is tuple and code[0] in _STORED:
            frame[code[1] if code[0] == "local" else code] = change(self.guess(code, frame))

    def spaces_with(self, aspect: str, values: frozenset[int]) -> frozenset[int]:
        return NOTHING.union(
            *(spaces for value, spaces in ground.having(self.world, aspect).items() if value in values)
        )

    def restrict(self, code: ir.Expr, values: frozenset[object], inside: bool, frame: Frame) -> None:
        """Keep the cases in which an expression is one of these values, or is none of them."""
        if not _can_narrow(code):
            return
        known = self.guess(code, frame)
        if not isinstance(known, frozenset):
            if inside and code[0] == "local":
                frame[code[1]] = g.clipped(values, *known) if type(known) is g.Between else values
            return
        self.budget.spend(len(known) // 64)
        if known <= values if inside else known.isdisjoint(values):
            return
        kept = g.like(known & values if inside else known - values, known)
        name, subject = code[0], code[-1]
        sources: dict[Any, Guess] | None = None
        if name == "field":
            sources = self.fields(code[1], self.world.pieces(self.guess(subject, frame)))
        elif name == "column":
            sources = self.column(code[1], self.guess(subject, frame))
        elif name == "family":
            sources = {kind.index: one(self.family(kind.index)) for kind in self.kinds}
        elif name == "region_terrain":
            sources = {index: one(entry["terrain"]) for index, entry in enumerate(self.world.model.board["regions"])}
        elif name in ground.ASPECTS:
            self.restrict(subject, self.spaces_with(name, kept), True, frame)
        if sources is not None:
            self.restrict(subject, g.keys_that_may_equal(sources, kept), True, frame)
        if name in _STORED:
            frame[code[1] if name == "local" else code] = kept


def merged(first: Frame | None, second: Frame | None) -> Frame | None:
    """The locals after either of two ways through some code."""
    if first is None or second is None:
        return second if first is None else first
    return {slot: either(guess, second[slot]) for slot, guess in first.items() if slot in second}
