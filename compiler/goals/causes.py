"""The graph of causes: for everything that can change, the ways in which play can change it.

It comes from running the rules symbolically, from each action, phase and ending down to each statement.
"""

from __future__ import annotations

import enum
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TypeAlias, assert_never

import attrs

from scnc.compiler import ir
from scnc.compiler.goals.terms import ALL_PIECES, UNKNOWN, Rewriter
from scnc.compiler.model import (
    Action,
    Attribute,
    Body,
    Effect,
    Ending,
    Event,
    Family,
    Model,
    Routine,
    Trigger,
    Variable,
)
from scnc.compiler.modifiers import applies
from scnc.dsl import syntax

_DEEPEST_CALLS = 8


class Change(enum.Enum):
    REMOVAL = enum.auto()
    HOLDER = enum.auto()
    MAP = enum.auto()


@attrs.frozen
class Creation:
    family: Family | None


# What a statement can change or bring about.
Target: TypeAlias = Variable | Attribute | ir.PieceField | Ending | Trigger | Change | Creation


@attrs.frozen
class Choice:
    slot: int
    source: ir.Expr


@attrs.frozen
class Way:
    """Some `choices` for which all `conditions` hold."""

    choices: tuple[Choice, ...] = ()
    conditions: tuple[ir.Expr, ...] = ()
    actors: tuple[int, ...] = ()  # The slots that stand for whoever acts.
    inside: tuple[Body, ...] = ()  # The bodies that it enters, outermost first.
    movers: tuple[int, ...] = ()  # The slots of the pieces that must be moved.

    def given(self, *conditions: ir.Expr) -> Way:
        added = tuple(test for test in conditions if test != ir.YES)
        return attrs.evolve(self, conditions=self.conditions + added)

    def choosing(self, slot: int, source: ir.Expr) -> Way:
        return attrs.evolve(self, choices=(*self.choices, Choice(slot, source)))

    def expressions(self) -> list[ir.Expr]:
        return [*(choice.source for choice in self.choices), *self.conditions]


@attrs.frozen
class Cause:
    """A statement: the way to it, the piece or key that it concerns, if any, and what it writes."""

    way: Way
    subject: ir.Expr = ir.NONE
    value: ir.Expr = UNKNOWN


@attrs.define
class _Locals:
    """What is known of a body's slots. One that is `reassigned` is never known."""

    values: dict[int, ir.Expr]
    reassigned: set[int]

    def branch(self) -> _Locals:
        return _Locals(dict(self.values), self.reassigned)


class Causes:
    def __init__(self, model: Model, rewriter: Rewriter) -> None:
        self._model = model
        self._rewriter = rewriter
        self._by_target: defaultdict[Target, list[Cause]] = defaultdict(list)
        for action in model.actions:
            self._action(action)
        self._piece_events()
        for routine in filter(_comes_round, model.routines):
            self._routine(routine, Way(), ())
        self._body(model.play, Way(), ())
        for ending in model.endings:
            self._state_ending(ending)

    def of(self, target: Target) -> Sequence[Cause]:
        return self._by_target.get(target, ())

    # Where ways begin

    def _action(self, action: Action) -> None:
        if action.done is None:
            return
        actor = self._rewriter.fresh_slot()
        values: dict[int, ir.Expr] = {action.actor: ir.Local(actor)}
        way = Way(actors=(actor,)).choosing(actor, ir.members(self._model.players))
        way = self._legal(action, way, values)
        self._event(action.done, way, [values.get(slot, UNKNOWN) for slot in range(len(action.signature))])

    def _piece_events(self) -> None:
        """Any piece may step, stop or be removed."""
        built_in = self._model.built_in
        piece = ir.Local(self._rewriter.fresh_slot())
        way = Way().choosing(piece.slot, ALL_PIECES)
        for event in (built_in.step, built_in.stops):
            self._event(event, attrs.evolve(way, movers=(piece.slot,)), (piece, ir.space_of(piece), UNKNOWN))
        self._event(built_in.removed, way.given(ir.has_status(piece, ir.Status.GONE)), (piece,))

    def _state_ending(self, ending: Ending) -> None:
        if ending.cases is None:
            return
        slot = self._rewriter.fresh_slot()
        way = Way().choosing(slot, self._rewriter.instantiate(ending.cases, {}))
        self._body(ending.body, way, [ir.Local(slot)] * len(ending.parameters))

    # How they go on

    def _legal(self, action: Action, way: Way, values: dict[int, ir.Expr]) -> Way:
        """The way to a legal action. Its parameters are added to `values`."""
        for parameter in action.parameters:
            if parameter.movement is None and parameter.type.name != "set":
                slot = self._rewriter.fresh_slot()
                way = way.choosing(slot, self._rewriter.instantiate(parameter.domain, values))
                values[parameter.slot] = ir.Local(slot)
        for clause in action.clauses:
            is_quota = isinstance(clause.node, syntax.Quota)  # The relaxed problem uses nothing up.
            if clause.effect in (Effect.FORBID, Effect.REQUIRE) and not is_quota:
                way = way.given(ir.negate(self._rewriter.instantiate(applies(clause), values)))
        return way

    def _event(self, event: Event | None, way: Way, arguments: Sequence[ir.Expr]) -> None:
        if event is None:
            return
        self._body(event.body, way, arguments)
        for trigger in event.triggers:
            firing = way.given(self._rewriter.instantiate(applies(trigger.clause), dict(enumerate(arguments))))
            self._by_target[trigger].append(Cause(firing))
            self._body(trigger.body, firing, arguments)

    def _routine(self, routine: Routine, way: Way, arguments: Sequence[ir.Expr]) -> None:
        self._event(routine.starts, way, arguments)
        self._body(routine.body, way, arguments)
        self._event(routine.ends, way, arguments)

    def _body(self, body: Body | None, way: Way, arguments: Sequence[ir.Expr]) -> None:
        if body is None or body in way.inside or len(way.inside) > _DEEPEST_CALLS:
            return
        assignments = Counter(part.slot for part in ir.walk(body.code) if isinstance(part, ir.Let))
        reassigned = {slot for slot, count in assignments.items() if count > 1}
        entered = attrs.evolve(way, inside=(*way.inside, body))
        self._code(body.code, entered, _Locals(dict(enumerate(arguments)), reassigned))

    def _code(self, code: ir.Code, way: Way, known: _Locals) -> None:
        for statement in code:
            way = self._statement(statement, way, known)

    def _statement(self, statement: ir.Statement, way: Way, known: _Locals) -> Way:
        """Record what it causes, and give the way to the statement after it."""

        def record(target: Target, subject: ir.Expr = ir.NONE, value: ir.Expr = UNKNOWN) -> None:
            self._by_target[target].append(Cause(way, self._value(subject, known), self._value(value, known)))

        match statement:
            case ir.Let(slot=slot, value=value):
                known.values.setdefault(slot, UNKNOWN if slot in known.reassigned else self._value(value, known))
            case ir.When():
                return self._when(statement, way, known)
            case ir.For():
                self._for(statement, way, known)
            case ir.Loop(body=body):
                self._code(body, way, known.branch())
            case ir.Question():
                self._question(statement, way, known)
            case ir.RunRoutine(routine=routine, arguments=arguments):
                if not _comes_round(routine):
                    self._routine(routine, way, self._values(arguments, known))
            case ir.Raise(event=event, arguments=arguments):
                if event is self._model.built_in.removed:
                    record(Change.REMOVAL, arguments.items[0])
                else:
                    self._event(event, way, self._values(arguments, known))
            case ir.End(ending=ending, arguments=arguments):
                self._body(ending.body, way, self._values(arguments, known))
            case ir.Conclude(ending=ending):
                record(ending)
            case ir.Set(variable=variable, value=value):
                record(variable, value=value)
            case ir.SetEntry(variable=variable, key=key, value=value):
                record(variable, key, value)
            case ir.SetField(field=field, piece=piece, value=value):
                record(field, piece, value)
            case ir.Remove(piece=piece):
                record(Change.REMOVAL, piece)
            case ir.Create(slot=slot, kind=kind):
                record(Creation(way.inside[-1].locals[slot].family), kind)
            case ir.Put(piece=piece, holder=holder):
                if holder != ir.NONE:
                    record(Change.HOLDER, piece, holder)
            case ir.Change():
                record(Change.MAP)
            case ir.Travel():
                pass  # Where a piece stands is measured on the map, and not traced to a cause.
            case ir.Dice() | ir.Shuffle():
                pass  # Their results stay unknown.
            case ir.Line() | ir.Leave() | ir.Stop() | ir.Fail() | ir.WorkOff():
                pass
            case ir.Log() | ir.Reveal() | ir.Conceal() | ir.Expose():
                pass
            case ir.LoweredStatement():
                raise TypeError(f"checked code holds no {statement.instruction.name}")
            case _:
                assert_never(statement)
        return way

    def _when(self, branch: ir.When, way: Way, known: _Locals) -> Way:
        test = self._value(branch.condition, known)
        failing = way.given(ir.negate(test))
        self._code(branch.then, way.given(test), known.branch())
        self._code(branch.otherwise, failing, known.branch())
        leaves_early = bool(branch.then) and isinstance(branch.then[-1], ir.Leave | ir.Stop)
        return failing if leaves_early else way

    def _for(self, loop: ir.For, way: Way, known: _Locals) -> None:
        inside = known.branch()
        match self._value(loop.source, known):
            case ir.Numbers():
                inside.values[loop.slot] = UNKNOWN
            case ir.ListOf(items=[only]):
                inside.values[loop.slot] = only
            case source:
                slot = self._rewriter.fresh_slot()
                way = way.choosing(slot, source)
                inside.values[loop.slot] = ir.Local(slot)
        self._code(loop.body, way, inside)

    def _question(self, question: ir.Question, way: Way, known: _Locals) -> None:
        action, answered = question.offer.actions[0], known.branch()
        # An action that is allowed has ways of its own. A question's conditions lead to the code that follows it.
        taking = way if action.done else self._legal(action, way, answered.values)
        self._code(question.taken, taking, answered)
        self._code(question.declined, way, known.branch())

    def _value(self, term: ir.Expr, known: _Locals) -> ir.Expr:
        return self._rewriter.instantiate(term, known.values)

    def _values(self, arguments: ir.ListOf, known: _Locals) -> list[ir.Expr]:
        return ir.subexpressions(self._value(arguments, known))


def _comes_round(routine: Routine) -> bool:
    """A phase or a sequence is taken to come round by itself."""
    return routine.role != "procedure" and not routine.parameters
