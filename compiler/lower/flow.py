"""Lowers what happens: phases, events with their triggers, moves and endings all become plain procedures."""

import functools
from collections.abc import Callable, Hashable, Iterable, Sequence

from scnc.compiler import ir, types
from scnc.compiler.check.blocks import fail, log, message
from scnc.compiler.lower.rules import applies, function_of
from scnc.compiler.lower.split import split
from scnc.compiler.lower.units import Function, Procedure
from scnc.compiler.model import Action, Body, Event, Message, Model, Offer, Routine, Signature, Trigger, Variable
from scnc.compiler.types import FLAG, PIECE, PLAYER, SPACE, Type, list_of
from scnc.dsl.source import Span
from scnc.runtime.engine import state

_DROPPED = 2  # The slot after a removal's piece and whether it is recycled.
_MOVED = message(
    "move", "{piece} moves from {origin} to {space}", piece=PIECE, origin=SPACE, space=SPACE, route=list_of(SPACE)
)
_STOPPED = message("halt", "{piece} gets no further than {space}", piece=PIECE, space=SPACE)
_PHASE_BEGINS = [message("phase", text, phase=types.PHASE, player=PLAYER) for text in ("{phase}", "{phase} ({player})")]
_REMOVED = message("remove", "{piece} is removed", piece=PIECE, space=SPACE)


def _get(variable: Variable) -> ir.Expr:
    return ("variable", variable)


def _kinds(parameters: Signature) -> list[Type]:
    return [kind for _, kind in parameters]


def _arguments(count: int) -> ir.Expr:
    return ir.items(map(ir.local, range(count)))


class FlowLowering:
    def __init__(self, model: Model) -> None:
        self.model, self.built_in = model, model.built_in
        self.span = Span(model.main.parsed.source, 0, 0)
        self.dice_offers: list[Offer] = []
        self._made: dict[Hashable, Procedure] = {}
        self._unbuilt: list[tuple[Procedure, Callable[[Procedure], Iterable[ir.Statement]]]] = []
        self._ending_is_due = self._due()
        self.effects = {action: self._effect(action) for action in model.actions if action.done}
        self.main = (
            self._procedure("main", "", self.span, [], self._main)
            if model.tests or (model.play and model.players)
            else None
        )
        for routine in model.routines:
            self._routine(routine)
        while self._unbuilt:
            procedure, build = self._unbuilt.pop()
            split(procedure, self._expand(build(procedure)))
        self.procedures = list(self._made.values())

    def _procedure(
        self,
        key: Hashable,
        name: str,
        span: Span,
        parameters: Sequence[Type],
        build: Callable[[Procedure], Iterable[ir.Statement]],
    ) -> Procedure:
        """The procedure for a key. It is built later, so that chains of calls need no recursion here."""
        if key not in self._made:
            self._made[key] = Procedure(name, span, len(parameters), list(parameters))
            self._unbuilt.append((self._made[key], build))
        return self._made[key]

    def _call_body(self, body: Body, arity: int, name: str = "", arguments: ir.Expr = None) -> ir.Statement:
        def build(procedure: Procedure) -> ir.Code:
            procedure.locals = list(body.locals)
            return body.code

        procedure = self._procedure(body, name, body.span, body.locals[:arity], build)
        return ("call_procedure", procedure, arguments or _arguments(arity))

    @staticmethod
    def _slot(procedure: Procedure, kind: Type) -> int:
        procedure.locals.append(kind)
        return len(procedure.locals) - 1

    def _expand(self, code: Iterable[ir.Statement]) -> ir.Code:
        out: list[ir.Statement] = []
        for statement in code:
            name, *operands = statement
            if name in ("when", "for", "loop", "question"):
                bodies = {"when": 2, "question": 2}.get(name, 1)
                out.append((*statement[:-bodies], *map(self._expand, statement[-bodies:])))
            elif name == "call_routine":
                out.append(("call_procedure", self._routine(operands[0]), operands[1]))
            elif name == "raise":
                out += self._raise(*operands)
            elif name == "travel":
                travel = self._procedure(
                    ("travel", operands[2]),
                    "",
                    self.span,
                    [PIECE, list_of(SPACE)],
                    functools.partial(self._travel, raw=operands[2]),
                )
                out.append(("call_procedure", travel, ir.items(operands[:2])))
            elif name == "end":
                out.append(self._call_body(operands[0].body, len(operands[0].parameters), arguments=operands[1]))
            elif name == "work_off":
                finish = ("call_procedure", self._procedure("finish", "", self.span, [], self._finish), ("list",))
                out += (
                    [("settle",), *ir.when(("call", self._ending_is_due), (finish,))]
                    if self.model.endings
                    else [("settle",)]
                )
            elif name == "log":  # Its lists will be written out in full.
                values = map(ir.weighed, operands[2][1:], _kinds(operands[0].fields))
                out.append((*statement[:3], ir.items(values)))
            elif name in ("set_field", "set_entry") and not isinstance(operands[0], int):  # So will these, in a view.
                out.append((*statement[:-1], ir.weighed(statement[-1], operands[0].type)))
            elif name != "conclude":
                self.dice_offers += operands[:1] if name == "dice" else []
                out.append(statement)
        return tuple(out)

    # Events

    def _raise(self, event: Event, arguments: ir.Expr, raw: bool) -> ir.Code:
        replaceable = not raw and any(trigger.instead for trigger in event.triggers)
        if not replaceable and event.body is None and event.name not in ("step", "removed"):
            return self._announce(event, arguments)
        # A removal is also told whether the counter goes back into the mix.
        parameters = _kinds(event.parameters) + [FLAG] * (event is self.built_in["removed"])

        def build(procedure: Procedure) -> ir.Code:
            procedure.locals += [PIECE] * (event is self.built_in["removed"])
            return (
                *(self._insteads(event) if replaceable else ()),
                *self._change(event),
                *self._announce(event, _arguments(len(event.parameters))),
            )

        procedure = self._procedure(
            (event, replaceable), event.name, event.span if event.span.end else self.span, parameters, build
        )
        return (("call_procedure", procedure, arguments),)

    def _change(self, event: Event) -> ir.Code:
        piece = ir.local(0)
        if event is self.built_in["step"]:
            return (("put", piece, ir.local(1), None),)
        if event is self.built_in["removed"]:
            return (
                *self._uncovering(piece),
                log(_REMOVED, ("witnesses", piece), piece, ir.space_of(piece)),
                ("remove", piece, ir.local(1)),
            )
        return (self._call_body(event.body, len(event.parameters)),) if event.body else ()

    def _uncovering(self, holder: ir.Expr) -> ir.Code:
        """What is secret only while held shows when its holder goes and leaves it on the ground."""
        families = [family.index for family in self.model.families if family.secret_when_held]
        held = ir.local(_DROPPED)
        shown = ir.when(
            ("among", ("family", ir.kind_of(held)), ir.items(families)), (("set_field", state.HIDDEN, held, False),)
        )
        on_the_ground = ("eq", ir.field(state.HOLDER, holder), None)
        return ir.when(on_the_ground, (("for", _DROPPED, ("contents", holder), shown),)) if families else ()

    def _announce(self, event: Event, arguments: ir.Expr) -> ir.Code:
        listeners = [trigger for trigger in event.triggers if not trigger.instead]
        # A trigger that runs a phase must leave the later ones in the queue, or an ending could cut them off.
        runs = any(part[0] == "call_routine" for one in listeners[:-1] if one.body for part in ir.walk(one.body.code))
        groups = [(trigger,) for trigger in listeners] if runs else [tuple(listeners)] * bool(listeners)
        return tuple(("enqueue", self._listening(group), arguments) for group in groups)

    def _listening(self, triggers: tuple[Trigger, ...]) -> Procedure:
        def build(procedure: Procedure) -> ir.Code:
            return tuple(statement for trigger in triggers for statement in self._fire(trigger))

        return self._procedure(triggers, "", triggers[0].span, _kinds(triggers[0].event.parameters), build)

    def _insteads(self, event: Event) -> ir.Code:
        """The first that matches, the scenario's before the rule set's."""
        rivals = sorted(
            (trigger for trigger in event.triggers if trigger.instead),
            key=lambda trigger: -self.model.modules.index(trigger.module),
        )
        return tuple(statement for trigger in rivals for statement in self._fire(trigger, ("leave",)))

    def _fire(self, trigger: Trigger, *then: ir.Statement) -> ir.Code:
        assert trigger.body is not None
        arity, fired = len(trigger.event.parameters), trigger.fired
        condition = applies(trigger.clause)
        if condition is not True:
            condition = ("call", function_of(trigger.span, range(arity), condition), *_arguments(arity)[1:])
        body = (("set", fired, True), self._call_body(trigger.body, arity, trigger.name or "a trigger"), *then)
        return (("line", trigger.span), *ir.when(ir.all_of(not trigger.once or ("not", _get(fired)), condition), body))

    def _effect(self, action: Action) -> Procedure:
        done, audience = action.done, self.built_in["audience"]
        assert done is not None
        secret = any(offer.secret and action in offer.actions for offer in self.model.offers)
        if not secret and not done.triggers and done.body is not None:
            procedure: Procedure = self._call_body(done.body, len(done.parameters), action.name)[1]
            return procedure
        code = self._raise(done, _arguments(len(done.parameters)), False)
        if secret:
            code = (("set", audience, ("list", ir.local(0))), *code, ("set", audience, None))
        return self._procedure(action, action.name, action.span, _kinds(done.parameters), lambda _: code)

    def _travel(self, procedure: Procedure, raw: bool) -> ir.Code:
        step, halted = self.built_in["step"], self.built_in["halted"]
        piece, route = ir.local(0), ir.local(1)
        here, seen = ir.space_of(piece), ("witnesses", piece)
        start, space, origin, was_halted = (self._slot(procedure, kind) for kind in (SPACE, SPACE, SPACE, FLAG))
        code: list[ir.Statement] = [*ir.when(("not", ("some", route)), (("leave",),)), ("let", start, here)]
        code.append(log(_MOVED, seen, piece, here, ("last", route), route))
        arrived = self._announce(self.built_in["stops"], ("list", piece, here, ir.local(start)))
        if not step.triggers:
            return (*code, ("put", piece, ("last", route), None), *arrived)
        # A trigger that takes the piece elsewhere, or out of play, ends this move too.
        on_course = ("and", ("eq", here, ir.local(space)), ("eq", ir.field(state.STATUS, piece), state.IN_PLAY))
        one_step = (
            ("set", halted, False),
            ("let", origin, here),
            *self._raise(step, ("list", piece, ir.local(space), here), raw),
            ("settle",),
            *ir.when(("or", _get(halted), ("not", on_course)), (("stop",),)),
        )
        code += [("let", was_halted, _get(halted)), ("open_queue",), ("for", space, route, one_step), ("close_queue",)]
        short = ir.when(("ne", here, ("last", route)), (log(_STOPPED, seen, piece, here),))
        # A step that was replaced by nothing leaves the piece where the step began.
        stayed = ("and", ("eq", here, ir.local(origin)), on_course[2])
        held_up = ir.when(stayed, (*short, *ir.when(("ne", here, ir.local(start)), arrived)))
        return (*code, ("set", halted, ir.local(was_halted)), *ir.when(on_course, (*short, *arrived), held_up))

    # Turns

    def _routine(self, routine: Routine) -> Procedure:
        assert routine.body is not None
        if routine.role == "procedure":
            procedure: Procedure = self._call_body(routine.body, len(routine.parameters), routine.name)[1]
            return procedure
        return self._procedure(
            routine, routine.name, routine.span, _kinds(routine.parameters), lambda made: self._sequence(routine, made)
        )

    def _sequence(self, routine: Routine, procedure: Procedure) -> ir.Code:
        assert routine.body and routine.starts and routine.ends
        arguments, active = _arguments(procedure.arity), _get(self.built_in["active"])
        code: list[ir.Statement] = []
        playing: ir.Expr = True
        if skip := self.built_in.get("skip_phase"):
            playing, player = ("eq", _get(skip), 0), _get(self.built_in["skip_player"])
            if routine.member:
                arrived = ("and", ("eq", _get(skip), routine.member), ("eq", ("otherwise", player, active), active))
                # A test's position is complete once it plays a phase.
                in_given = ("among", _get(self.built_in["test"]), ir.items(self._givens()))
                code += ir.when(in_given, (("set", self.built_in["started"], True),))
                code += (*ir.when(arrived, (("set", skip, 0),)), *ir.when(ir.negate(playing), (("leave",),)))
        code += (*self._insteads(routine.starts), ("open_queue",))
        restore = []
        for variable, value in ((self.built_in["phase"], routine.member), (routine.running, True)):
            if variable is not None and value is not None:
                before = self._slot(procedure, variable.type)
                code += (("let", before, _get(variable)), ("set", variable, value))
                restore.append(("set", variable, ir.local(before)))
        if routine.member:
            alone, in_turn = (log(entry, None, routine.member, active) for entry in _PHASE_BEGINS)
            code += ir.when(("eq", active, self.model.nobody), (alone,), (in_turn,))

        def announce(event: Event) -> ir.Code:
            listening = self._announce(event, arguments)
            return ir.when(playing, (*listening, ("work_off",))) if listening else ()

        body = self._call_body(routine.body, procedure.arity)
        return (
            *code,
            *announce(routine.starts),
            body,
            ("work_off",),
            *restore,
            *announce(routine.ends),
            ("close_queue",),
        )

    def _givens(self) -> dict[int, Body]:
        return {number: test.given for number, test in enumerate(self.model.tests, 1) if test.given}

    def _main(self, procedure: Procedure) -> ir.Code:
        model, started = self.model, ("set", self.built_in["started"], True)
        setup: ir.Code = (
            *(statement for body in model.setups for statement in (self._call_body(body, 0), ("work_off",))),
            started,
        )
        code = [*(self._call_body(body, 0) for body in model.placements), ("work_off",)]
        if givens := self._givens():
            chosen = _get(self.built_in["test"])
            for number, given in givens.items():
                code += ir.when(("eq", chosen, number), (self._call_body(given, 0), started))
            setup = ir.when(("not", ("among", chosen, ir.items(givens))), setup)
        code += (*setup, ("work_off",))
        if model.play:
            code += (self._call_body(model.play, 0), ("work_off",), ("line", model.play.span))
        return (*code, fail("Play ran out without reaching an ending"))

    # Endings

    def _due(self) -> Function:
        holding = (
            ("at", ending.span, _is_some(ending.cases)) for ending in self.model.endings if ending.cases is not None
        )
        due = ir.any_of(
            ("ne", _get(self.built_in["ended"]), None), ir.all_of(_get(self.built_in["started"]), ir.any_of(*holding))
        )
        return function_of(self.span, (), ("and", due, ("quiet",)))

    def _finish(self, procedure: Procedure) -> ir.Code:
        """Every ending that holds is found before any awards its points. The first declared names the result."""
        model, winners, ended = self.model, self.built_in["winners"], _get(self.built_in["ended"])
        finding: list[ir.Statement] = []
        concluding: list[ir.Statement] = []
        for ending in model.endings:
            if ending.cases is not None and ending.body is not None:
                item = ending.parameters[0][1] if ending.parameters else FLAG
                cases, case = self._slot(procedure, list_of(item)), self._slot(procedure, item)
                holding = ("call", function_of(ending.span, (), ending.cases))
                finding.append(("let", cases, ("if", _get(self.built_in["started"]), holding, ("list",))))
                conclude = self._call_body(
                    ending.body, len(ending.parameters), arguments=ir.items([ir.local(case)] * len(ending.parameters))
                )
                concluding.append(("for", case, ir.local(cases), (conclude,)))
        leaders = self._slot(procedure, list_of(PLAYER))
        sole = ir.when(
            ("eq", ("len", ir.local(leaders)), 1), (("set", winners, ("join", _get(winners), ir.local(leaders))),)
        )
        by_points = ir.when(_get(self.built_in["by_points"]), (("let", leaders, ("call", self._leaders())), *sole))
        code = [*finding, *concluding, *by_points]
        for ending in model.endings:
            finale = [
                log(Message("ending", [ending.label.text], [], ending.label.ruling), None),
                ("finish", ending, ("distinct", _get(winners))),
            ]
            code += ir.when(("eq", ended, ending.index), finale)
        return tuple(code)

    def _leaders(self) -> Function:
        players = ir.items(self.model.players)
        mine, theirs = (("entry", self.built_in["points"], ir.local(slot)) for slot in (0, 1))
        return function_of(
            self.span, (), ("collect", 0, players, ("not", ("any", 1, players, ("gt", theirs, mine))), ir.local(0))
        )


def _is_some(cases: ir.Expr) -> ir.Expr:
    if ir.is_op(cases, "if"):
        return ("if", cases[1], *map(_is_some, cases[2:]))
    if ir.is_op(cases, "collect"):
        return ("any", *cases[1:4])
    return len(cases) > 1 if ir.is_op(cases, "list") else ("some", cases)
