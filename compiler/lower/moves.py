"""Lowers moves: of one piece, and of a stack whose pieces go side by side."""

import functools
from collections.abc import Callable

from scnc.compiler import ir
from scnc.compiler.check.blocks import fail, log, message
from scnc.compiler.check.moving import told_together
from scnc.compiler.check.whereabouts import CAME_FROM, ENTERED_FROM, no_longer_off_map
from scnc.compiler.lower.procedures import Procedures
from scnc.compiler.model import Event, Model, Trigger
from scnc.compiler.modifiers import applies
from scnc.compiler.types import FLAG, NUMBER, PIECE, SPACE, list_of
from scnc.compiler.units import Procedure, function_of
from scnc.dsl.source import Span
from scnc.runtime.errors import FaultCode

_PIECES, _SPACES = list_of(PIECE), list_of(SPACE)
_MOVED = message(
    "move", "{piece} moves from {origin} to {space}", piece=PIECE, origin=SPACE, space=SPACE, route=_SPACES
)
_MOVED_TOGETHER = message(
    "move_stack", "{pieces} move to {space}", pieces=_PIECES, origin=SPACE, space=SPACE, route=_SPACES
)
_STOPPED = message("halt", "{piece} gets no further than {space}", piece=PIECE, space=SPACE)
_GONE = "{piece} has been removed from the game, and cannot come back"

Raising = Callable[[Event, ir.ListOf, bool], ir.Code]


def noting(model: Model, trail: str, piece: ir.Expr, space: ir.Expr) -> ir.Code:
    """Remember where a piece was, if any rule asks."""
    return (ir.SetEntry(model.trails[trail], piece, space),) if trail in model.trails else ()


def starting_afresh(model: Model, piece: ir.Expr) -> ir.Code:
    """A piece that is placed has come from nowhere."""
    wiping = (statement for trail in model.trails for statement in noting(model, trail, piece, ir.NOWHERE))
    return (*wiping, *no_longer_off_map(model, piece))


class MoveLowering:
    def __init__(self, model: Model, procedures: Procedures, whole_file: Span, raising: Raising) -> None:
        self.model, self.built_in = model, model.built_in
        self.procedures, self.whole_file, self.raising = procedures, whole_file, raising

    def alone(self, move: ir.Travel) -> ir.Code:
        build = functools.partial(self._travelling, raw=move.raw)
        procedure = self.procedures.get(("travel", move.raw), "", self.whole_file, [PIECE, _SPACES], build)
        return (*self._unless_gone(move), ir.CallProcedure(procedure, ir.list_of(move.piece, move.route)))

    def together(self, loop: ir.For, move: ir.Travel) -> ir.Code:
        build = functools.partial(self._travelling_together, raw=move.raw)
        procedure = self.procedures.get(("stack", move.raw), "", self.whole_file, [_PIECES, _SPACES], build)
        checking = ir.For(loop.slot, loop.source, self._unless_gone(move))
        return (checking, ir.CallProcedure(procedure, ir.list_of(loop.source, move.route)))

    def _unless_gone(self, move: ir.Travel) -> ir.Code:
        """The procedure that all moves share would fail too, but could not say at which line."""
        rivals = [trigger for trigger in self.built_in.step.triggers if trigger.instead and not move.raw]
        if rivals and move.together:
            return ()  # The stack goes on without it.
        # The first step may be replaced by something that works.
        first_step = (move.piece, ir.Item(move.route, ir.Number(1)), ir.space_of(move.piece))
        unreplaced = (ir.Not(_would_fire(trigger, first_step)) for trigger in rivals)
        is_gone = ir.all_of(ir.has_status(move.piece, ir.Status.GONE), ir.Some(move.route), *unreplaced)
        return ir.when(is_gone, [fail(FaultCode.PIECE_GONE, _GONE, move.piece, piece=PIECE)])

    def _stopping(self, piece: ir.Expr, start: ir.Expr) -> ir.Code:
        return self.raising(self.built_in.stops, ir.list_of(piece, ir.space_of(piece), start), True)

    def _in_one_go(self, piece: ir.Expr, route: ir.Expr) -> ir.Code:
        """No trigger waits for a step, so the piece goes straight to the end."""
        steps = ir.Len(route)
        last_but_one = ir.Item(route, ir.Add((steps, ir.Number(-1))))
        before = ir.If(ir.Gt(steps, ir.Number(1)), last_but_one, ir.space_of(piece))
        return (
            *noting(self.model, ENTERED_FROM, piece, before),
            *no_longer_off_map(self.model, piece),
            ir.Put(piece, ir.Last(route), ir.NONE),
        )

    def _step_by_step(self, procedure: Procedure, space: ir.Local, route: ir.Expr, one_step: ir.Code) -> ir.Code:
        """A move has a queue of its own, and `stop moving` is for this move alone."""
        halted, was_halted = self.built_in.halted, ir.Local(procedure.new_slot(FLAG))
        return (
            ir.Let(was_halted.slot, ir.Var(halted)),
            ir.OpenQueue(),
            ir.For(space.slot, route, (ir.Set(halted, ir.NO), *one_step)),
            ir.CloseQueue(),
            ir.Set(halted, was_halted),
        )

    def _travelling(self, procedure: Procedure, raw: bool) -> ir.Code:
        step = self.built_in.step
        piece, route = ir.local_values(range(2))
        start, space, origin = ir.local_values(map(procedure.new_slot, (SPACE, SPACE, SPACE)))
        here, goal, witnesses = ir.space_of(piece), ir.Last(route), ir.Witnesses(piece)
        setting_out = (
            *ir.when(ir.Not(ir.Some(route)), [ir.Leave()]),
            ir.Let(start.slot, here),
            log(_MOVED, witnesses, piece, here, goal, route),
            *noting(self.model, CAME_FROM, piece, here),
        )
        arriving = self._stopping(piece, start)
        if not step.triggers:
            return (*setting_out, *self._in_one_go(piece, route), *arriving)
        # A trigger that takes the piece elsewhere, or out of play, ends this move too.
        on_course = _stands_at(piece, space)
        one_step = (
            ir.Let(origin.slot, here),
            *self.raising(step, ir.list_of(piece, space, here), raw),
            ir.RunQueue(),
            *ir.when(ir.any_of(ir.Var(self.built_in.halted), ir.Not(on_course)), [ir.Stop()]),
        )
        falling_short = ir.when(ir.Ne(here, goal), [log(_STOPPED, witnesses, piece, here)])
        # A step that was replaced by nothing leaves the piece where the step began.
        held_up = ir.when(_stands_at(piece, origin), falling_short + ir.when(ir.Ne(here, start), arriving))
        return (
            *setting_out,
            *self._step_by_step(procedure, space, route, one_step),
            *ir.when(on_course, falling_short + arriving, held_up),
        )

    def _travelling_together(self, procedure: Procedure, raw: bool) -> ir.Code:
        stack, route = ir.local_values(range(2))
        piece, starts, number = ir.local_values(map(procedure.new_slot, (PIECE, _SPACES, NUMBER)))
        here, goal = ir.space_of(piece), ir.Last(route)
        alone = log(_MOVED, ir.Witnesses(piece), piece, here, goal, route)
        together = log(_MOVED_TOGETHER, ir.NONE, stack, ir.Item(starts, ir.Number(1)), goal, route)
        setting_out = (
            *ir.when(ir.Not(ir.Some(route)), [ir.Leave()]),
            ir.Let(starts.slot, ir.Collect(piece.slot, stack, ir.YES, here)),
            *told_together(piece, stack, alone, together),
            ir.For(piece.slot, stack, noting(self.model, CAME_FROM, piece, here)),
        )
        start = ir.Item(starts, number)
        ending = self._stopping(piece, start)
        if self.built_in.step.triggers:
            moving, has_moved = self._side_by_side(procedure, piece, raw)
            falling_short = ir.when(ir.Ne(here, goal), [log(_STOPPED, ir.Witnesses(piece), piece, here)])
            ending = ir.when(has_moved, falling_short + ending, ir.when(_stands_at(piece, start), falling_short))
        else:
            moving = (ir.For(piece.slot, stack, self._in_one_go(piece, route)),)
        numbers = ir.Numbers(ir.Number(1), ir.Len(stack))
        return (
            *setting_out,
            *moving,
            ir.For(number.slot, numbers, (ir.Let(piece.slot, ir.Item(stack, number)), *ending)),
        )

    def _side_by_side(self, procedure: Procedure, piece: ir.Local, raw: bool) -> tuple[ir.Code, ir.Expr]:
        """The steps of a stack, and then whether `piece` has moved and come to rest on the route.

        All take a step before any trigger runs. One that is held up, removed or taken elsewhere drops out, and the
        rest go on. `stop moving` stops them all.
        """
        stack, route = ir.local_values(range(2))
        space, origin, going, left_behind = ir.local_values(map(procedure.new_slot, (SPACE, SPACE, _PIECES, _PIECES)))

        def those_at(place: ir.Expr) -> ir.Expr:
            return ir.Collect(piece.slot, going, _stands_at(piece, place), piece)

        stepping = self.raising(self.built_in.step, ir.list_of(piece, space, ir.space_of(piece)), raw)
        one_step = (
            ir.For(piece.slot, going, ir.when(ir.negate(ir.has_status(piece, ir.Status.GONE)), stepping)),
            ir.RunQueue(),
            ir.Let(left_behind.slot, ir.Join(left_behind, those_at(origin))),
            ir.Let(going.slot, those_at(space)),
            ir.Let(origin.slot, space),
            *ir.when(ir.any_of(ir.Var(self.built_in.halted), ir.Not(ir.Some(going))), [ir.Stop()]),
        )
        before = (ir.Let(going.slot, stack), ir.Let(left_behind.slot, ir.EMPTY), ir.Let(origin.slot, ir.NOWHERE))
        has_moved = ir.all_of(ir.In(piece, ir.Join(going, left_behind)), ir.has_status(piece, ir.Status.IN_PLAY))
        return (*before, *self._step_by_step(procedure, space, route, one_step)), has_moved


def _would_fire(trigger: Trigger, arguments: tuple[ir.Expr, ...]) -> ir.Expr:
    holds = ir.CallFunction(function_of(trigger.span, range(len(arguments)), applies(trigger.clause)), arguments)
    return ir.all_of(ir.Not(ir.Var(trigger.fired)), holds) if trigger.once else holds


def _stands_at(piece: ir.Expr, space: ir.Expr) -> ir.Expr:
    return ir.all_of(ir.Eq(ir.space_of(piece), space), ir.has_status(piece, ir.Status.IN_PLAY))
