"""Runs statements on guesses, adding to the world whatever they could do."""

from collections.abc import Hashable, Sequence
from typing import Any

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast import ground
from scnc.compiler.analysis.forecast import guesses as g
from scnc.compiler.analysis.forecast.conditions import Reasoner, merged, without_facts
from scnc.compiler.analysis.forecast.expressions import ANSWER, Frame
from scnc.compiler.analysis.forecast.guesses import ABSENT, ANYTHING, NOTHING, Guess, Listing, Sort, as_list, one
from scnc.compiler.analysis.forecast.world import Budget, GaveUp, World, constant, settled
from scnc.compiler.lower.rules import applies
from scnc.compiler.model import Attribute, Body, Ending, Event, Routine, Trigger, Variable
from scnc.compiler.types import Type
from scnc.dsl.source import Span
from scnc.runtime.engine import state

_HARMLESS = ("log", "reveal", "conceal", "expose", "work_off")


class Performer(Reasoner):
    """`reached` holds the triggers, endings, routines and actions that can come about.

    `branches` has the ways that each `if` can go, and `causes` which code can set which other code going.
    """

    def __init__(self, world: World, budget: Budget) -> None:
        super().__init__(world, budget)
        self.model = world.model
        self.reached: set[Any] = set()
        self.branches: dict[Span, frozenset[bool]] = {}
        self.causes: dict[tuple[Hashable, Body], Span] = {}
        self.raised: dict[Event, dict[tuple[Guess, ...], None]] = {}
        self.removals: dict[tuple[Hashable, Span], frozenset[Sort]] = {}
        self.sweeps: set[tuple[Hashable, Span]] = set()  # The removals that stand in a loop over several pieces.
        self.arrivals: dict[tuple[Hashable, Span], tuple[Guess, int]] = {}  # Pieces sent to a space that is named.
        self.paintings: dict[tuple[Hashable, Span], tuple[int, frozenset[int]]] = {}
        self.made: set[Sort] = set()
        self.task: Hashable = None
        self.sweeping = False
        self._printed = set(self.model.placements)
        self.slots: Sequence[Type] = ()
        self.stopped: Frame | None = None

    def start(self, task: Hashable) -> None:
        raise NotImplementedError

    def perform(self, code: ir.Code, frame: Frame | None) -> Frame | None:
        """The locals after this code, or None if it never gets to its end."""
        for place, statement in enumerate(code):
            if frame is None:
                return None
            name = statement[0]
            if name == "line":
                self.line = statement[1]
            elif name == "create":
                frame = self.create(frame, statement, code, place)
            elif name not in _HARMLESS:
                self.budget.spend(3)
                if (method := getattr(self, "do_" + name, None)) is None:
                    raise GaveUp
                frame = method(frame, *statement[1:])
        return frame

    # Steering

    def do_let(self, frame: Frame, slot: int, code: ir.Expr) -> Frame | None:
        if ir.is_op(code, "find") and ir.is_op(code[3], "call") and code[3][1] is self.model.built_in["may_stand"]:
            code = (*code[:3], ("quiet",), code[4])  # A piece being placed has no position yet to reason from.
        guess = self.guess(code, frame)
        return {**frame, slot: guess} if guess else None

    def do_when(self, frame: Frame, condition: ir.Expr, then: ir.Code, otherwise: ir.Code) -> Frame | None:
        if not otherwise and len(then) == 1 and then[0][0] == "fail":
            return self.guarded(frame, condition)
        line, ways = self.line, [self.assume(condition, holds, frame) for holds in (True, False)]
        self.branches[line] = self.branches.get(line, NOTHING) | g.truth(*(way is not None for way in ways))
        after = [
            None if way is None else self.perform(code, without_facts(way))
            for way, code in zip(ways, (then, otherwise), strict=True)
        ]
        return merged(*after)

    def guarded(self, frame: Frame, failure: ir.Expr) -> Frame:
        """A check that the language makes is taken to pass. Trying the set-up reports those that cannot."""
        for part in ir.walk(failure):
            if part[:2] == ("call", self.model.built_in["may_stand"]) and type(part[3]) is int:
                self.arrivals[self.task, self.line] = self.guess(part[2], frame), part[3]
        return without_facts(self.assume(failure, False, frame) or frame) if ir.is_op(failure, "eq") else frame

    def do_for(self, frame: Frame, slot: int, source: ir.Expr, body: ir.Code) -> Frame | None:
        listing = as_list(self.guess(source, frame))

        def once_round(before: Frame) -> Frame | None:
            after: Frame | None = None
            for inner in self.rounds(before, slot, listing):
                after = merged(after, self.perform(body, inner))
            return after

        outer, self.sweeping = self.sweeping, self.sweeping or listing.longest > 1
        after = merged(*self.repeated(frame, once_round))
        self.sweeping = outer
        return after

    def do_loop(self, frame: Frame, body: ir.Code) -> Frame | None:
        return self.repeated(frame, lambda before: self.perform(body, before))[1]

    def repeated(self, frame: Frame, once_round: Any) -> tuple[Frame, Frame | None]:
        """The locals after any number of rounds, and those at any `stop`."""
        outer, self.stopped = self.stopped, None
        rounds = 0
        while (after := merged(frame, once_round(frame)) or frame) != frame:
            rounds += 1
            frame = {
                slot: settled(frame[slot], guess, self.slots[slot]) if rounds > 1 and slot != ANSWER else guess
                for slot, guess in after.items()
            }
        stopped, self.stopped = self.stopped, outer
        return frame, stopped

    def do_stop(self, frame: Frame) -> None:
        self.stopped = merged(self.stopped, frame)

    def do_leave(self, frame: Frame) -> None:
        return None

    def do_fail(self, frame: Frame, *details: Any) -> Frame:
        return frame

    def do_dice(self, frame: Frame, offer: Any, context: ir.Expr) -> Frame:
        count, sides = (g.bounds(self.guess(code, frame)) for code in context[1:3])
        faces = g.span_of(1, max(1, sides.high))
        faces = g.Rolled(faces) if isinstance(faces, frozenset) else faces
        return {**frame, ANSWER: Listing(faces, max(0, count.low), max(0, count.high))}

    def do_shuffle(self, frame: Frame, slot: int, items: ir.Expr) -> Frame:
        return {**frame, slot: as_list(self.guess(items, frame))._replace(parts=None)}

    # Calls and events

    def call(self, body: Body | None, arguments: Sequence[Guess]) -> None:
        if body is not None and all(arguments):
            for slot, (guess, kind) in enumerate(zip(arguments, body.locals, strict=False)):
                self.world.add(body, [slot], guess, kind)
            self.causes.setdefault((self.task, body), self.line)
            self.start(body)

    def announce(self, event: Event | None, arguments: tuple[Guess, ...], raw: bool = False) -> None:
        if event is None or not event.triggers or not all(arguments):
            return
        self.raised.setdefault(event, {})[arguments] = None
        for trigger in event.triggers:
            if not (raw and trigger.instead):
                self.fire(trigger, arguments)

    def fire(self, trigger: Trigger, arguments: tuple[Guess, ...]) -> None:
        frame = self.assume(applies(trigger.clause), True, dict(enumerate(arguments)))
        if frame is not None:
            self.reached.add(trigger)
            self.call(trigger.body, [frame[slot] for slot in range(len(trigger.event.parameters))])

    def do_call_routine(self, frame: Frame, routine: Routine, given: ir.Expr) -> Frame:
        self.reached.add(routine)
        arguments = self.arguments(given, frame)
        self.call(routine.body, arguments)
        self.announce(routine.starts, arguments)
        self.announce(routine.ends, arguments)
        return frame

    def do_raise(self, frame: Frame, event: Event, given: ir.Expr, raw: bool) -> Frame:
        arguments = self.arguments(given, frame)
        if event is self.model.built_in["removed"]:
            arguments = (self.world.pieces(arguments[0]) - self.absent,)
            self.removals[self.task, self.line] = self.removals.get((self.task, self.line), NOTHING) | arguments[0]
            self.sweeps |= {(self.task, self.line)} if self.sweeping else set()
            self.store(state.STATUS, arguments[0], one(state.GONE))
            self.store(state.HOLDER, arguments[0], ABSENT)
        self.call(event.body, arguments)
        self.announce(event, arguments, raw)
        return frame

    def do_end(self, frame: Frame, ending: Ending, given: ir.Expr) -> Frame:
        self.call(ending.body, self.arguments(given, frame))
        return frame

    def do_conclude(self, frame: Frame, ending: Ending) -> Frame:
        self.reached.add(ending)
        return frame

    # Changes

    def do_set(self, frame: Frame, variable: Variable, *key_and_value: ir.Expr) -> Frame:
        self.world.add(variable, [None], self.guess(key_and_value[-1], frame), variable.type)
        return frame

    do_set_entry = do_set

    def store(self, field: Any, pieces: Guess, guess: Guess) -> None:
        sorts = self.world.pieces(pieces)
        self.budget.spend(len(sorts) * (1 + len(guess) // 256))
        self.world.add(field, sorts, guess, field.type if isinstance(field, Attribute) else types.UNKNOWN)

    def do_set_field(self, frame: Frame, field: Any, piece: ir.Expr, value: ir.Expr) -> Frame:
        if field == state.KIND:
            raise GaveUp
        self.store(field, self.guess(piece, frame), self.guess(value, frame))
        return frame

    def create(self, frame: Frame, statement: ir.Statement, code: ir.Code, place: int) -> Frame | None:
        """A new piece never shows the first values of the fields that its own `place` statement fills."""
        _, slot, kind, owner, name, hidden = statement
        filled: set[Any] = set()
        for later in code[place + 1 : place + 50]:
            if later[0] in ("line", "create"):
                break
            if later[0] == "put":
                filled |= {state.STATUS, state.SPACE}
            elif later[0] == "set_field" and later[2] == ir.local(slot) and not isinstance(later[3], tuple):
                filled.add(later[1])
        kinds, owners = (
            guess if isinstance(guess := self.guess(part, frame), frozenset) else self.world.everything(sort)
            for part, sort in ((kind, types.kind_of(self.slots[slot].family)), (owner, types.PLAYER))
        )
        made: set[Sort] = set()
        for each in sorted(kinds - ABSENT):
            family = self.kinds[each].type.family
            for player in sorted(owners - ABSENT):
                made.add(sort := self.world.sort(each, player, name and name[1], self.task in self._printed))
                first: dict[Any, Any] = {state.OWNER: player, state.CONTROLLER: player, state.HIDDEN: hidden}
                first |= {state.STATUS: state.RESERVE, state.SPACE: 0, state.HOLDER: None, state.FACING: 0}
                first |= {
                    entry: entry.initial for entry in (family.attributes if family else ()) if not entry.is_column
                }
                for field in first.keys() - filled:
                    self.store(field, one(sort), constant(first[field]))
        self.made |= made
        return {**frame, slot: frozenset(made)} if made else None

    def do_put(self, frame: Frame, piece: ir.Expr, space: ir.Expr, holder: ir.Expr) -> Frame:
        pieces = self.world.pieces(self.guess(piece, frame))
        if holder is None:
            self.store(state.SPACE, pieces, self.world.spaces(self.guess(space, frame)))
            self.store(state.STATUS, pieces, one(state.RESERVE if space == 0 else state.IN_PLAY))
        else:
            self.store(state.HOLDER, pieces, self.world.pieces(self.guess(holder, frame)))
            self.start("carrying")
        return frame

    def carry(self) -> None:
        """What is held goes wherever its holder does, and is left with the holder's own holder."""
        for sort, guess in list(self.world.cell(state.HOLDER).items()):
            holders = self.world.pieces(guess)
            for field in (state.SPACE, state.STATUS, state.HOLDER) if holders else ():
                found = g.either_of(self.world.cell(field).get(holder, NOTHING) for holder in holders)
                self.store(field, one(sort), found - {state.GONE} if field == state.STATUS else found)

    def do_travel(self, frame: Frame, piece: ir.Expr, route: ir.Expr, raw: bool) -> Frame:
        self.travel(self.world.pieces(self.guess(piece, frame)), self.guess(route, frame), raw)
        return frame

    def travel(self, pieces: frozenset[Sort], route: Guess = ANYTHING, raw: bool = False) -> None:
        spaces = self.world.spaces(as_list(route).item)
        if spaces:
            self.store(state.SPACE, pieces, spaces)
            self.store(state.STATUS, pieces, one(state.IN_PLAY))
            origins = g.either_of(self.fields(state.SPACE, pieces).values())
            self.announce(self.model.built_in["step"], (pieces, spaces, origins), raw)
            self.announce(self.model.built_in["stops"], (pieces, origins, origins))

    def do_change(self, frame: Frame, what: str, appears: bool, feature: Any, *ends: ir.Expr) -> Frame:
        here, there = (self.world.spaces(self.guess(end, frame)) for end in ends)
        if what == "terrain" and here and 0 not in here:
            self.paintings[self.task, self.line] = feature.index, here
        ground.change(self.world, what, appears, feature.index, here, there)
        return frame
