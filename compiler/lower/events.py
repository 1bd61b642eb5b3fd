"""Lowers events with their triggers, and the effects of actions."""

from scnc.compiler import ir
from scnc.compiler.check.blocks import log, message
from scnc.compiler.check.whereabouts import ENTERED_FROM, no_longer_off_map
from scnc.compiler.lower.moves import MoveLowering, noting, starting_afresh
from scnc.compiler.lower.procedures import Procedures, own_arguments, types_of
from scnc.compiler.model import Action, Event, Model, Trigger
from scnc.compiler.modifiers import applies
from scnc.compiler.types import FLAG, PIECE, SPACE
from scnc.compiler.units import Procedure, calling, function_of
from scnc.dsl.source import Span

_REMOVED = message("remove", "{piece} is removed", piece=PIECE, space=SPACE)


class EventLowering:
    def __init__(self, model: Model, procedures: Procedures, whole_file: Span) -> None:
        self.model, self.built_in = model, model.built_in
        self.procedures, self.whole_file = procedures, whole_file
        self.moves = MoveLowering(model, procedures, whole_file, self.raising)

    def raising(self, event: Event, arguments: ir.ListOf, raw: bool) -> ir.Code:
        if event is self.built_in.placed:
            return starting_afresh(self.model, arguments.items[0]) + self.announcing(event, arguments)
        replaceable = not raw and any(trigger.instead for trigger in event.triggers)
        changes_something = event.body is not None or event.name in ("step", "removed")
        if not replaceable and not changes_something:
            return self.announcing(event, arguments)
        parameters = types_of(event.parameters)
        if event is self.built_in.removed:
            parameters.append(FLAG)  # Whether the counter goes back into the mix.

        def build(procedure: Procedure) -> ir.Code:
            insteads = self.insteads(event) if replaceable else ()
            change = self._change(event, procedure)
            return insteads + change + self.announcing(event, own_arguments(len(event.parameters)))

        span = event.span if event.span.end else self.whole_file
        procedure = self.procedures.get((event, replaceable), event.name, span, parameters, build)
        return (ir.CallProcedure(procedure, arguments),)

    def _change(self, event: Event, procedure: Procedure) -> ir.Code:
        piece = ir.Local(0)
        if event is self.built_in.step:
            return (
                *noting(self.model, ENTERED_FROM, piece, ir.space_of(piece)),
                *no_longer_off_map(self.model, piece),
                ir.Put(piece, space=ir.Local(1), holder=ir.NONE),
            )
        if event is self.built_in.removed:
            return (
                *self._uncovering(piece, procedure.new_slot(PIECE)),
                log(_REMOVED, ir.Witnesses(piece), piece, ir.space_of(piece)),
                ir.Remove(piece, recycle=ir.Local(1)),
            )
        if event.body is None:
            return ()
        return (self.procedures.call(event.body, len(event.parameters)),)

    def _uncovering(self, holder: ir.Expr, slot: int) -> ir.Code:
        """What is secret only while held shows when its holder goes and leaves it on the ground."""
        families = [ir.FamilyLiteral(family.index) for family in self.model.families if family.secret_when_held]
        if not families:
            return ()
        held = ir.Local(slot)
        is_covered = ir.Among(ir.FamilyOf(ir.kind_of(held)), ir.list_of(*families))
        shown = ir.when(is_covered, [ir.SetField(ir.PieceField.HIDDEN, held, ir.NO)])
        on_the_ground = ir.Eq(ir.holder_of(holder), ir.NONE)
        return ir.when(on_the_ground, [ir.For(slot, ir.Contents(holder), shown)])

    # Triggers

    def announcing(self, event: Event, arguments: ir.ListOf) -> ir.Code:
        listeners = tuple(trigger for trigger in event.triggers if not trigger.instead)
        if not listeners:
            return ()
        # A trigger that runs a phase must leave the later ones in the queue, or an ending could cut them off.
        if any(map(_runs_a_routine, listeners[:-1])):
            return tuple(ir.Enqueue(self._listening((trigger,)), arguments) for trigger in listeners)
        return (ir.Enqueue(self._listening(listeners), arguments),)

    def _listening(self, triggers: tuple[Trigger, ...]) -> Procedure:
        def build(procedure: Procedure) -> ir.Code:
            return tuple(statement for trigger in triggers for statement in self._firing(trigger))

        first = triggers[0]
        return self.procedures.get(triggers, "", first.span, types_of(first.event.parameters), build)

    def insteads(self, event: Event) -> ir.Code:
        """The first that matches, the scenario's before the rule set's."""
        rivals = [trigger for trigger in event.triggers if trigger.instead]
        rivals.sort(key=lambda trigger: -self.model.modules.index(trigger.module))
        return tuple(statement for trigger in rivals for statement in self._firing(trigger, ir.Leave()))

    def _firing(self, trigger: Trigger, *then: ir.Statement) -> ir.Code:
        assert trigger.body is not None
        arity = len(trigger.event.parameters)
        condition = applies(trigger.clause)
        if condition != ir.YES:
            condition = calling(function_of(trigger.span, range(arity), condition))
        if trigger.once:
            condition = ir.all_of(ir.Not(ir.Var(trigger.fired)), condition)
        body = self.procedures.call(trigger.body, arity, trigger.name or "a trigger")
        return (ir.Line(trigger.span), *ir.when(condition, [ir.Set(trigger.fired, ir.YES), body, *then]))

    # Actions

    def effect(self, action: Action, done: Event) -> Procedure:
        secret = any(offer.secret and action in offer.actions for offer in self.model.offers)
        if not secret and not done.triggers and done.body is not None:
            return self.procedures.of_body(done.body, len(done.parameters), action.name)
        code = self.raising(done, own_arguments(len(done.parameters)), raw=False)
        if secret:
            audience, actor = self.built_in.audience, ir.Local(0)
            code = (ir.Set(audience, ir.list_of(actor)), *code, ir.Set(audience, ir.NONE))
        return self.procedures.get(action, action.name, action.span, types_of(done.parameters), lambda _: code)


def _runs_a_routine(trigger: Trigger) -> bool:
    return trigger.body is not None and any(isinstance(part, ir.RunRoutine) for part in ir.walk(trigger.body.code))
