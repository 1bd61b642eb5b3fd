"""Lowers the order of play: phases and sequences, and the main procedure that sets up and plays."""

from scnc.compiler import ir
from scnc.compiler.check.blocks import fail, log, message
from scnc.compiler.lower.events import EventLowering
from scnc.compiler.lower.procedures import Procedures, own_arguments, types_of
from scnc.compiler.lower.usage import closing_counts, running_out, starting_afresh
from scnc.compiler.model import Body, Event, Member, Model, Routine, TestSwitches, Variable
from scnc.compiler.types import PHASE, PLAYER
from scnc.compiler.units import Procedure
from scnc.runtime.errors import FaultCode

_PHASE_BEGINS = message("phase", "{phase}", phase=PHASE, player=PLAYER)
_PLAYERS_PHASE_BEGINS = message("phase", "{phase} ({player})", phase=PHASE, player=PLAYER)


class TurnLowering:
    def __init__(self, model: Model, procedures: Procedures, events: EventLowering) -> None:
        self.model, self.built_in = model, model.built_in
        self.procedures, self.events = procedures, events
        self.givens: dict[ir.Expr, Body] = {
            ir.Number(number): test.given for number, test in enumerate(model.tests, 1) if test.given
        }
        self.no_phase = ir.Named(model.no_phase)

    def routine(self, routine: Routine) -> Procedure:
        assert routine.body is not None
        if routine.role == "procedure":
            return self.procedures.of_body(routine.body, len(routine.parameters), routine.name)
        parameters = types_of(routine.parameters)
        return self.procedures.get(
            routine, routine.name, routine.span, parameters, lambda made: self._sequence(routine, made)
        )

    def _sequence(self, routine: Routine, procedure: Procedure) -> ir.Code:
        assert routine.body and routine.starts and routine.ends
        phase, switches = routine.member, self.model.test_switches
        code: list[ir.Statement] = []
        if switches and phase:
            code += self._skipping(switches, phase)
        code += (*self.events.insteads(routine.starts), ir.OpenQueue(), *starting_afresh(self.model, routine))
        settings: dict[Variable, ir.Expr] = {}
        if phase:
            settings[self.built_in.outer_phase] = ir.Var(self.built_in.phase)
            settings[self.built_in.phase] = ir.Named(phase)
        if routine.running:
            settings[routine.running] = ir.YES
        restoring = []
        for variable, value in settings.items():
            before = procedure.new_slot(variable.type)
            code += (ir.Let(before, ir.Var(variable)), ir.Set(variable, value))
            restoring.append(ir.Set(variable, ir.Local(before)))
        if phase:
            code += self._beginning(phase)
        body = self.procedures.call(routine.body, procedure.arity)
        code += (*self._announcing(routine.starts), body, ir.WorkOff(), *restoring)
        code += running_out(self.model, routine, procedure)
        return (*code, *self._announcing(routine.ends), *closing_counts(self.model, routine), ir.CloseQueue())

    def _beginning(self, phase: Member) -> ir.Code:
        active = ir.Var(self.built_in.active)
        alone = log(_PHASE_BEGINS, ir.NONE, ir.Named(phase), active)
        in_turn = log(_PLAYERS_PHASE_BEGINS, ir.NONE, ir.Named(phase), active)
        return ir.when(ir.Eq(active, ir.Named(self.model.nobody)), [alone], [in_turn])

    def _announcing(self, event: Event) -> ir.Code:
        listening = self.events.announcing(event, own_arguments(len(event.parameters)))
        if not listening:
            return ()
        switches = self.model.test_switches
        is_played = ir.Eq(ir.Var(switches.skip_phase), self.no_phase) if switches else ir.YES
        return ir.when(is_played, [*listening, ir.WorkOff()])

    def _skipping(self, switches: TestSwitches, phase: Member) -> ir.Code:
        """Leaves each phase until the one that a test skips to. A test's position is complete once it plays one."""
        wanted, active = ir.Var(switches.skip_phase), ir.Var(self.built_in.active)
        is_their_turn = ir.Eq(ir.Otherwise(ir.Var(switches.skip_player), active), active)
        has_arrived = ir.all_of(ir.Eq(wanted, ir.Named(phase)), is_their_turn)
        return (
            *ir.when(self._has_given(switches), [ir.Set(self.built_in.started, ir.YES)]),
            *ir.when(has_arrived, [ir.Set(switches.skip_phase, self.no_phase)]),
            *ir.when(ir.Ne(wanted, self.no_phase), [ir.Leave()]),
        )

    def _has_given(self, switches: TestSwitches) -> ir.Expr:
        return ir.Among(ir.Var(switches.test), ir.list_of(*self.givens))

    def main(self, procedure: Procedure) -> ir.Code:
        model, call = self.model, self.procedures.call
        starting = ir.Set(self.built_in.started, ir.YES)
        setup: ir.Code = ()
        for body in model.setups:
            setup += (call(body), ir.WorkOff())
        setup += (starting,)
        code: ir.Code = (*map(call, model.placements), ir.WorkOff())
        if self.givens and (switches := model.test_switches):
            for number, given in self.givens.items():
                code += ir.when(ir.Eq(ir.Var(switches.test), number), [call(given), starting])
            setup = ir.when(ir.Not(self._has_given(switches)), setup)
        code += (*setup, ir.WorkOff())
        if model.play:
            code += (call(model.play), ir.WorkOff(), ir.Line(model.play.span))
        return (*code, fail(FaultCode.NO_ENDING, "Play ran out without reaching an ending"))
