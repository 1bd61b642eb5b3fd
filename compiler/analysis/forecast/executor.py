"""The meaning of every statement: it adds to the world whatever it could do, and gives the locals after it."""

import abc
from collections.abc import Callable, Sequence
from typing import TypeAlias, assert_never

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast import domain, ground
from scnc.compiler.analysis.forecast.budget import Budget, GaveUp
from scnc.compiler.analysis.forecast.conditions import Narrower, join_frames
from scnc.compiler.analysis.forecast.domain import (
    ABSENT,
    BOTTOM,
    TOP,
    AbstractList,
    AbstractValue,
    PieceClass,
    as_list,
    one,
)
from scnc.compiler.analysis.forecast.evaluator import ANSWER, Frame, frame_of, rounds
from scnc.compiler.analysis.forecast.operations import constant
from scnc.compiler.analysis.forecast.record import Arguments, Chore, Landing, Site, Task
from scnc.compiler.analysis.forecast.world import WHOLE, Field, MapChange, Pieces, World
from scnc.compiler.analysis.inspection import is_guard
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.ir import PieceField, Status
from scnc.compiler.model import Attribute, Body, Event, Trigger
from scnc.compiler.types import Type
from scnc.runtime.engine.geometry import NOWHERE

Way: TypeAlias = tuple[ir.Code, Frame | None]  # A branch, and the locals with which it can be taken, if it can.
_LONGEST_PLACEMENT = 50  # In statements, from the making of a piece to its arrival.


class Executor(Narrower):
    def __init__(self, survey: Survey, world: World, budget: Budget) -> None:
        super().__init__(survey, world, budget)
        self.task: Task | None = None
        self._placements = frozenset(self.model.placements)
        self._slot_types: Sequence[Type] = ()
        self._stopped: Frame | None = None  # The locals at any `stop` of the innermost loop.
        self._is_sweeping = False  # Whether this is inside a loop over several items.

    @abc.abstractmethod
    def start(self, task: Task) -> None:
        """Play can get to this task."""

    @abc.abstractmethod
    def ask(self, question: ir.Question, frame: Frame) -> Frame | None:
        """The locals once a question is answered, or None if it cannot be."""

    @property
    def _site(self) -> Site:
        return Site(self.task, self.line)

    def run_body(self, body: Body, frame: Frame) -> None:
        self._slot_types = body.locals
        self._stopped = None
        self.line = body.span
        self.execute(body.code, frame)

    def execute(self, code: ir.Code, frame: Frame | None) -> Frame | None:
        """The locals after this code, or None if it never gets to its end."""
        named: dict[ir.Expr, ir.Expr] = {}  # The tests that have just been given names with `let`.
        for place, statement in enumerate(code):
            if frame is None:
                break
            if isinstance(statement, ir.Let):
                named = self._naming(statement, named)
            elif named and not isinstance(statement, ir.Line | ir.Log):
                statement, named = _spelt_out(statement, named), {}
            frame = self._step(statement, frame, following=code[place + 1 : place + _LONGEST_PLACEMENT])
        return frame

    def _step(self, statement: ir.Statement, frame: Frame, following: ir.Code) -> Frame | None:
        match statement:
            case ir.Line():
                self.line = statement.span
                return frame
            case ir.Log() | ir.Reveal() | ir.Conceal() | ir.Expose() | ir.WorkOff():
                return frame  # The world holds neither what players know nor the order in which things happen.
            case ir.Create():
                return self._create(statement, frame, following)
        self.budget.spend(3)
        match statement:
            case ir.Let():
                return self._let(statement, frame)
            case ir.When():
                return self._when(statement, frame)
            case ir.Set() | ir.SetEntry():
                self._set(statement, frame)
            case ir.SetField():
                if statement.field is PieceField.KIND:
                    raise GaveUp  # A class of pieces has one kind.
                pieces, value = self.evaluate(statement.piece, frame), self.evaluate(statement.value, frame)
                self._store(statement.field, pieces, value)
            case ir.Raise():
                self._raise(statement, frame)
            case ir.Put():
                self._put(statement, frame)
            case ir.For():
                return self._for(statement, frame)
            case ir.RunRoutine():
                self._run_routine(statement, frame)
            case ir.Question():
                return self._take_any((statement.taken, self.ask(statement, frame)), (statement.declined, frame))
            case ir.Loop():
                return self._loop(statement, frame)
            case ir.Stop():
                self._stopped = join_frames(self._stopped, frame)
                return None
            case ir.Leave():
                return None
            case ir.Fail():
                pass  # A fault is reported as that, and not also through all that would have followed.
            case ir.Dice():
                return {**frame, ANSWER: self._faces(statement, frame)}
            case ir.Shuffle():
                return {**frame, statement.slot: as_list(self.evaluate(statement.source, frame))._replace(parts=None)}
            case ir.Travel():
                movers = self.world.pieces(self.evaluate(statement.piece, frame))
                self.travel(movers, self._route(statement.route, movers, frame), statement.raw)
            case ir.Change():
                self._change(statement, frame)
            case ir.End():
                self.call(statement.ending.body, self.evaluate_all(statement.arguments.items, frame))
            case ir.Remove():
                self._remove(self.world.pieces(self.evaluate(statement.piece, frame)) - self.gone)
            case ir.Conclude():
                self.record.reached.add(statement.ending)
            case ir.LoweredStatement():
                raise TypeError(f"checked code holds no {type(statement).__name__}")
            case _:
                assert_never(statement)
        return frame

    # Locals and branches

    def _let(self, statement: ir.Let, frame: Frame) -> Frame | None:
        code = statement.value
        if isinstance(code, ir.Find) and self._asks_may_stand(code.condition):
            # A piece being placed has no position yet to reason from.
            code = ir.Find(code.slot, code.source, ir.Unknown(), code.item)
        value = self.evaluate(code, frame)
        return {**frame, statement.slot: value} if value else None

    def _naming(self, let: ir.Let, named: dict[ir.Expr, ir.Expr]) -> dict[ir.Expr, ir.Expr]:
        """The names that stand for tests after one more `let`, which may change what an earlier one read."""
        name, is_a_test = ir.Local(let.slot), self._slot_types[let.slot] is types.FLAG and not self.world.is_rough
        tests = named | {name: let.value} if is_a_test else named
        return {known: test for known, test in tests.items() if let.slot not in ir.slots_read(test)}

    def _set(self, statement: ir.Set | ir.SetEntry, frame: Frame) -> None:
        variable, value = statement.variable, self.evaluate(statement.value, frame)
        self.world.add(variable, self._entries_set_by(statement, frame), value, variable.type)

    def _entries_set_by(self, statement: ir.Set | ir.SetEntry, frame: Frame) -> frozenset[int]:
        key = self.key_of(statement.variable, statement.key, frame) if isinstance(statement, ir.SetEntry) else TOP
        return self.world.entries(statement.variable, key)

    def _asks_may_stand(self, code: ir.Node) -> bool:
        return isinstance(code, ir.Call) and code.function is self.model.built_in.may_stand

    def _faces(self, dice: ir.Dice, frame: Frame) -> AbstractList:
        count = domain.bounds(self.evaluate(dice.count, frame))
        sides = domain.bounds(self.evaluate(dice.sides, frame))
        face = domain.between(1, max(1, sides.high))
        if isinstance(face, frozenset):
            face = domain.Rolled(face)
        return AbstractList(face, max(0, count.low), max(0, count.high))

    def _when(self, statement: ir.When, frame: Frame) -> Frame | None:
        if is_guard(statement):
            return self._pass_guard(statement.condition, frame)
        if_yes = self.assume(statement.condition, True, frame)
        if_no = self.assume(statement.condition, False, frame)
        ways = domain.truth(if_yes is not None, if_no is not None)
        self.record.branches[self.line] = self.record.branches.get(self.line, BOTTOM) | ways
        return self._take_any((statement.then, if_yes), (statement.otherwise, if_no))

    def _take_any(self, *ways: Way) -> Frame | None:
        after = None
        for way in ways:
            after = join_frames(after, self._take_way(way))
        return after

    def _take_way(self, way: Way) -> Frame | None:
        code, frame = way
        return None if frame is None else self.execute(code, self.without_facts(frame))

    def _pass_guard(self, failure: ir.Expr, frame: Frame) -> Frame:
        """A check that the language makes is taken to pass. Trying the set-up reports those that cannot."""
        for part in ir.walk(failure):
            if isinstance(part, ir.Call) and self._asks_may_stand(part):
                piece, space = part.arguments
                if isinstance(space, ir.Space):
                    self.record.arrivals[self._site] = self.evaluate(piece, frame), space.value
        if isinstance(failure, ir.Eq):
            return self.without_facts(self.assume(failure, False, frame) or frame)
        return frame

    # Loops

    def _for(self, loop: ir.For, frame: Frame) -> Frame | None:
        items = as_list(self.evaluate(loop.source, frame))
        if self.survey.owns(self.line):
            is_empty = not items.item or not items.longest
            self.record.empty_loops[loop] = is_empty and self.record.empty_loops.get(loop, True)

        def once_round(before: Frame) -> Frame | None:
            after = None
            for inner in rounds(before, loop.slot, items):
                after = join_frames(after, self.execute(loop.body, inner))
            return after

        was_sweeping = self._is_sweeping
        self._is_sweeping = was_sweeping or items.longest > 1
        finished, stopped = self._repeat(frame, once_round)
        self._is_sweeping = was_sweeping
        return join_frames(finished, stopped)

    def _loop(self, loop: ir.Loop, frame: Frame) -> Frame | None:
        _, stopped = self._repeat(frame, lambda before: self.execute(loop.body, before))
        return stopped

    def _repeat(self, frame: Frame, once_round: Callable[[Frame], Frame | None]) -> tuple[Frame, Frame | None]:
        """The locals after any number of rounds, which is a fixed point of its own, and those at any `stop`."""
        outer, self._stopped = self._stopped, None
        has_grown = False
        while True:
            after = join_frames(frame, once_round(frame)) or frame
            if after == frame:
                break
            frame = self._widen_locals(frame, after) if has_grown else after
            has_grown = True
        stopped, self._stopped = self._stopped, outer
        return frame, stopped

    def _widen_locals(self, before: Frame, after: Frame) -> Frame:
        widened = dict(after)
        for slot, value in after.items():
            if isinstance(slot, int) and slot > ANSWER:
                widened[slot] = domain.widen(before[slot], value, self._slot_types[slot])
        return widened

    # Calls and events

    def call(self, body: Body | None, arguments: Sequence[AbstractValue]) -> None:
        """A body is not run at once. Its arguments join those of its other calls, and it becomes a task."""
        if body is None or not all(arguments):
            return
        for slot, (argument, kind) in enumerate(zip(arguments, body.locals, strict=False)):
            self.world.add(body, [slot], argument, kind)
        self.record.causes.setdefault((self.task, body), self.line)
        self.start(body)

    def unless_replaced(self, event: Event | None, arguments: Arguments, raw: bool = False) -> Arguments | None:
        """Fire an event's `instead` triggers. Gives the cases in which it may happen all the same, if there are any."""
        if event is None or raw or not all(arguments):
            return arguments
        left: Frame | None = frame_of(arguments)
        for trigger in event.triggers:
            if trigger.instead:
                self.record.raised.setdefault(event, {})[arguments] = None
                self._fire(trigger, arguments)
                if left is not None and not trigger.once and not self.world.is_rough:
                    left = self.assume(self.applies(trigger.clause), False, left)
        return None if left is None else tuple(left[slot] for slot in range(len(arguments)))

    def announce(self, event: Event | None, arguments: Arguments) -> None:
        if event is None or not event.triggers or not all(arguments):
            return
        self.record.raised.setdefault(event, {})[arguments] = None
        for trigger in event.triggers:
            if not trigger.instead:
                self._fire(trigger, arguments)

    def _fire(self, trigger: Trigger, arguments: Arguments) -> None:
        frame = self.assume(self.applies(trigger.clause), True, frame_of(arguments))
        if frame is not None:
            self.record.reached.add(trigger)
            self.call(trigger.body, [frame[slot] for slot in range(len(trigger.event.parameters))])

    def _run_routine(self, statement: ir.RunRoutine, frame: Frame) -> None:
        routine, arguments = statement.routine, self.evaluate_all(statement.arguments.items, frame)
        if (played := self.unless_replaced(routine.starts, arguments)) is not None:
            self.record.reached.add(routine)
            self.call(routine.body, played)
            self.announce(routine.starts, played)
            self.announce(routine.ends, played)

    def _raise(self, statement: ir.Raise, frame: Frame) -> None:
        event, arguments = statement.event, self.evaluate_all(statement.arguments.items, frame)
        is_removal = event is self.model.built_in.removed
        if is_removal:
            named, *_ = arguments  # The rest are for the runtime alone.
            arguments = (self.world.pieces(named) - self.gone,)
        if (happening := self.unless_replaced(event, arguments, statement.raw)) is None:
            return
        if is_removal:
            self._remove(self.world.pieces(happening[0]))
        self.call(event.body, happening)
        self.announce(event, happening)

    # Pieces

    def _store(self, field: Field, pieces: AbstractValue, value: AbstractValue) -> None:
        classes = self.world.pieces(pieces)
        size = len(value) if isinstance(value, frozenset) else 0
        self.budget.spend(len(classes) * (1 + size // 256))
        self.world.add(field, classes, value, field.type if isinstance(field, Attribute) else types.UNKNOWN)

    def _remove(self, pieces: Pieces) -> None:
        self.record.removals[self._site] = self.record.removals.get(self._site, BOTTOM) | pieces
        if self._is_sweeping:
            self.record.sweeps.add(self._site)
        self._store(PieceField.STATUS, pieces, one(Status.GONE))
        self._store(PieceField.HOLDER, pieces, ABSENT)

    def _create(self, statement: ir.Create, frame: Frame, following: ir.Code) -> Frame | None:
        kinds = self._members(statement.kind, types.kind_of(self._slot_types[statement.slot].family), frame)
        owners = self._members(statement.owner, types.PLAYER, frame)
        name = statement.name.text if isinstance(statement.name, ir.Text) else None
        # A variable that runs out gets its first value back.
        filled = _fields_filled(statement.slot, following) - {one.stored for one in self.model.usage.lasting}
        is_numbered = any(isinstance(field, Attribute) and field.type == types.NUMBER for field in filled)
        waiting_at = self.line if is_numbered and PieceField.STATUS not in filled else None
        made: set[PieceClass] = set()
        for kind in kinds:
            for owner in owners:
                piece = self.world.piece_class(kind, owner, name, self.task in self._placements, waiting_at)
                made.add(piece)
                for field, value in self._first_values(kind, owner, statement.hidden).items():
                    if field not in filled:
                        self._store(field, one(piece), value)
        self.record.made |= made
        return {**frame, statement.slot: frozenset(made)} if made else None

    def _members(self, code: ir.Expr, enumeration: Type, frame: Frame) -> list[int]:
        value = self.evaluate(code, frame)
        if not isinstance(value, frozenset):
            value = self.world.everything(enumeration)
        assert isinstance(value, frozenset)
        return sorted(domain.integers(value))

    def _first_values(self, kind: int, owner: int, hidden: bool) -> dict[Field, AbstractValue]:
        values: dict[Field, AbstractValue] = {
            PieceField.OWNER: one(owner),
            PieceField.CONTROLLER: one(owner),
            PieceField.HIDDEN: one(hidden),
            PieceField.STATUS: one(Status.RESERVE),
            PieceField.SPACE: one(NOWHERE),
            PieceField.HOLDER: ABSENT,
            PieceField.FACING: one(0),
        }
        if family := self.kinds[kind].type.family:
            values |= {entry: constant(entry.initial) for entry in family.attributes if not entry.is_column}
        return values

    def _put(self, statement: ir.Put, frame: Frame) -> None:
        pieces = self.world.pieces(self.evaluate(statement.piece, frame))
        if isinstance(statement.holder, ir.Absent):
            status = Status.RESERVE if statement.space == ir.NOWHERE else Status.IN_PLAY
            spaces = self.world.spaces(self.evaluate(statement.space, frame))
            self._store(PieceField.SPACE, pieces, spaces)
            if status is Status.IN_PLAY:
                self.record.landings[Landing(self.task, pieces, spaces, is_a_move=False)] = None
            self._store(PieceField.STATUS, pieces, one(status))
        else:
            self._store(PieceField.HOLDER, pieces, self.world.pieces(self.evaluate(statement.holder, frame)))
            self.record.landings[Landing(self.task, pieces, self.world.chart.everywhere, is_a_move=False)] = None
            self.start(Chore.CARRYING)

    def carry(self) -> None:
        """What is held goes wherever its holder does, and is left with the holder's own holder."""
        for piece, held_by in list(self.world.cell(PieceField.HOLDER).items()):
            holders = self.world.pieces(held_by)
            if not holders:
                continue
            for field in (PieceField.SPACE, PieceField.STATUS, PieceField.HOLDER):
                cell = self.world.cell(field)
                value = domain.join_all(cell.get(holder, BOTTOM) for holder in holders)
                if field is PieceField.STATUS and isinstance(value, frozenset):
                    value -= {Status.GONE}
                self._store(field, one(piece), value)

    def _route(self, route: ir.Expr, movers: Pieces, frame: Frame) -> AbstractValue:
        return self.evaluate(route, frame)

    def travel(self, pieces: Pieces, route: AbstractValue, raw: bool = False) -> None:
        spaces = self.world.spaces(as_list(route).item)
        if not spaces:
            return
        self.record.landings[Landing(self.task, pieces, spaces, is_a_move=True)] = None
        self._store(PieceField.SPACE, pieces, spaces)
        self._store(PieceField.STATUS, pieces, one(Status.IN_PLAY))
        visited = self.field_of(PieceField.SPACE, pieces)
        for trail in self.model.trails.values():
            self.world.add(trail, [WHOLE], visited, trail.type)
        self.unless_replaced(self.model.built_in.step, (pieces, spaces, visited), raw)
        self.announce(self.model.built_in.step, (pieces, spaces, visited))
        self.announce(self.model.built_in.stops, (pieces, visited, visited))

    # The map

    def _change(self, statement: ir.Change, frame: Frame) -> None:
        here = self.world.spaces(self.evaluate(statement.here, frame))
        there = self.world.spaces(self.evaluate(statement.there, frame))
        feature = statement.feature.index
        if statement.what == "terrain" and here and NOWHERE not in here:
            self.record.paintings[self._site] = feature, here
        ground.add_change(self.world, MapChange(statement.what, statement.present, feature), here, there)


def _spelt_out(statement: ir.Statement, named: dict[ir.Expr, ir.Expr]) -> ir.Statement:
    """A branch on a name tells as much as one on the test that it stands for."""
    if not isinstance(statement, ir.When):
        return statement
    condition = statement.condition
    for name, test in reversed(named.items()):
        condition = ir.replaced(condition, name, test)
    return ir.When(condition, statement.then, statement.otherwise)


def _fields_filled(slot: int, following: ir.Code) -> set[Field]:
    """The fields that a `place` statement fills as soon as it has made a piece. Their first values never show."""
    filled: set[Field] = set()
    for statement in following:
        match statement:
            case ir.Line() | ir.Create():
                break
            case ir.Put():
                filled |= {PieceField.STATUS, PieceField.SPACE}
            case ir.SetField() if statement.piece == ir.Local(slot) and ir.is_constant(statement.value):
                filled.add(statement.field)
    return filled
