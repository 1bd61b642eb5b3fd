"""Lowers what happens: phases, events with their triggers, moves and endings all become plain procedures."""

from collections.abc import Iterable
from typing import assert_never

from scnc.compiler import ir
from scnc.compiler.lower.endings import EndingLowering
from scnc.compiler.lower.events import EventLowering
from scnc.compiler.lower.procedures import Procedures, types_of
from scnc.compiler.lower.turns import TurnLowering
from scnc.compiler.lower.usage import counting, noting_change
from scnc.compiler.model import Attribute, Model, Offer
from scnc.compiler.units import Procedure
from scnc.dsl.source import Span


class FlowLowering:
    def __init__(self, model: Model) -> None:
        whole_file = Span(model.main.parsed.source, 0, 0)
        self._model = model
        self._made = made = Procedures()
        self._endings = EndingLowering(model, made, whole_file)
        self._events = EventLowering(model, made, whole_file)
        self._turns = TurnLowering(model, made, self._events)
        self.dice_offers: list[Offer] = []
        self.effects = {
            action: counting(model, made, action, self._events.effect(action, action.done))
            for action in model.actions
            if action.done
        }
        self.main: Procedure | None = None
        if model.tests or (model.play and model.players):
            self.main = made.get("main", "", whole_file, [], self._turns.main)
        for routine in model.routines:
            self._turns.routine(routine)
        while made.unbuilt:
            procedure, build = made.unbuilt.pop()
            procedure.code = self._expand(build(procedure))
        self.procedures = list(made.made.values())

    def _expand(self, code: Iterable[ir.Statement]) -> ir.Code:
        return tuple(plain for statement in code for plain in self._expand_one(statement))

    def _expand_one(self, statement: ir.Statement) -> ir.Code:
        match statement:
            case ir.When(condition=condition, then=then, otherwise=otherwise):
                return (ir.When(condition, self._expand(then), self._expand(otherwise)),)
            case ir.For(body=(ir.Travel(together=True) as move,)):
                return self._events.moves.together(statement, move)
            case ir.For(slot=slot, source=source, body=body):
                return (ir.For(slot, source, self._expand(body)),)
            case ir.Loop(body=body):
                return (ir.Loop(self._expand(body)),)
            case ir.Question(offer=offer, seats=seats, context=context, taken=taken, declined=declined):
                return (ir.Question(offer, seats, context, self._expand(taken), self._expand(declined)),)
            case ir.RunRoutine(routine=routine, arguments=arguments):
                return (ir.CallProcedure(self._turns.routine(routine), arguments),)
            case ir.Raise(event=event, arguments=arguments, raw=raw):
                return self._events.raising(event, arguments, raw)
            case ir.Travel():
                return self._events.moves.alone(statement)
            case ir.End(ending=ending, arguments=arguments):
                assert ending.body is not None
                return (ir.CallProcedure(self._made.of_body(ending.body, len(ending.parameters)), arguments),)
            case ir.WorkOff():
                return (ir.RunQueue(), *self._endings.finishing_if_due())
            case ir.Conclude(ending=ending):
                held = self._model.built_in.endings_held
                return (ir.Set(held, ir.Distinct(ir.Join(ir.Var(held), ir.list_of(ir.Number(ending.index))))),)
            case ir.Dice(offer=offer):
                self.dice_offers.append(offer)
                return (statement,)
            # A list that is logged or stored will be written out in full, so its size is charged here.
            case ir.Log(message=message, audience=audience, values=values):
                weighed = map(ir.weighed, values.items, types_of(message.fields))
                return (ir.Log(message, audience, ir.list_of(*weighed)),)
            case ir.SetEntry(variable=variable, key=key, value=value):
                stored = ir.SetEntry(variable, key, ir.weighed(value, variable.type))
                return (stored, *noting_change(self._model, variable, value))
            case ir.Set(variable=variable, value=value):
                return (statement, *noting_change(self._model, variable, value))
            case ir.SetField(field=field, piece=piece, value=value):
                if not isinstance(field, Attribute):
                    return (statement,)
                filled = ir.SetField(field, piece, ir.weighed(value, field.type))
                return (filled, *noting_change(self._model, field, value))
            case (
                ir.Line() | ir.Let() | ir.Leave() | ir.Stop() | ir.Fail() | ir.Create() | ir.Put() | ir.Remove()
                | ir.Change() | ir.Shuffle() | ir.Reveal() | ir.Conceal() | ir.Expose() | ir.LoweredStatement()
            ):  # fmt: skip
                return (statement,)
            case _:
                assert_never(statement)
