"""Walks through a game in the order of play, following the values of its plain variables.

The main line is the set-up, `play`, the routines that those run, and the triggers on their starts and ends. Everything
else is *loose*: actions, events and other triggers. Where the main line sets loose tasks going, whatever they could
change is forgotten, and what is left is noted as a moment at which they can run.
"""

import math
import operator
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast import domain
from scnc.compiler.analysis.forecast.bookkeeper import Bookkeeper
from scnc.compiler.analysis.forecast.budget import Budget
from scnc.compiler.analysis.forecast.conditions import join_frames
from scnc.compiler.analysis.forecast.domain import ABSENT, NO, YES, AbstractList, AbstractValue, as_flag, as_list, join
from scnc.compiler.analysis.forecast.evaluator import Frame, frame_of
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.ledger import Entry, Ledger, Verb
from scnc.compiler.analysis.forecast.operations import constant
from scnc.compiler.analysis.forecast.record import Arguments, Sides, Task
from scnc.compiler.analysis.forecast.sequels import Sequels
from scnc.compiler.analysis.forecast.world import Moment
from scnc.compiler.model import Body, Ending, Event, Model, Routine, Trigger, Variable

# Below its locals, a frame holds the state: whether an ending has been reached; the numbers of the loose tasks whose
# triggers may be waiting in the queue, with `none` so that the set is never empty; and then the followed variables.
_ENDED, _QUEUED = -2, -3
_DEEPEST_CALL = 10
_DEEPEST_LOOP = 2  # Such as turns and players. A phase is followed one deeper.
# Rounds are followed one by one up to so many of a loop, and while the walk has taken fewer than so many steps.
_MOST_ROUNDS, _STEPS_FOR_ROUNDS = 200, 15_000


class _Upshot(NamedTuple):
    """What some loose tasks, and all that they lead to, could do."""

    changed: set[Variable]
    may_end: bool
    may_finish: bool  # Whether they run a phase or a sequence, in which the game could come to its finish.


def plain_variables(model: Model) -> list[Variable]:
    def is_plain(kind: types.Type) -> bool:
        return kind in (types.NUMBER, types.FLAG) or kind.name in model.enums

    return [one for one in model.variables if one.role == "variable" and not one.keys and is_plain(one.type)]


def join_moments(first: Moment | None, second: Moment) -> Moment:
    return second if first is None else {variable: join(value, second[variable]) for variable, value in first.items()}


class MainLine(Bookkeeper):
    def __init__(self, finished: Interpreter, sequels: Sequels, budget: Budget, counts_rounds: bool) -> None:
        super().__init__(finished, sequels, budget)
        self._spare = budget.left - _STEPS_FOR_ROUNDS if counts_rounds else math.inf  # What rounds must leave.
        model, built_in = self.model, self.model.built_in
        events = {event for routine in model.routines for event in (routine.starts, routine.ends)}
        fired = [trigger.fired for trigger in model.triggers if trigger.once and trigger.event in events]
        variables = [*plain_variables(model), built_in.active, built_in.started, *fired]
        self._followed = {variable: _QUEUED - number for number, variable in enumerate(variables, 1)}  # The slots.
        self._state_slots = [*self._followed.values(), _ENDED, _QUEUED]
        self._values_in = operator.itemgetter(*self._followed.values())
        self._supposed: tuple[AbstractValue, ...] = ()
        self._walks: dict[Hashable, tuple[Frame | None, Ledger]] = {}
        self._is_walked: dict[Body, bool] = {}
        self._at_any_time = {variable: self.world.variable(variable) for variable in variables}
        self._numbers = {task: number for number, task in enumerate(sequels.tasks)}
        self._upshots: dict[frozenset[int], _Upshot] = {}
        self._loose_moments: dict[frozenset[int], Moment] = {}
        self._set_going: list[Task] = []
        self._walking: list[Body] = []
        self._phases = self._loops = 0  # How many of each are running.
        self._is_quiet = True  # Whether nothing waits in an outer queue, which would put off the finish.
        self._left: Frame | None = None  # The state at any `finish` of the innermost body.
        self.compared = {}
        self.calls: dict[tuple[Body, Arguments], None] = {}  # Of loose bodies.
        self.last_moment: Moment | None = None  # As the game finishes.

    def walk(self) -> None:
        model = self.model
        start: Frame = {slot: constant(variable.initial) for variable, slot in self._followed.items()}
        with self._apart():  # `Totals` knows that these run once.
            for body in model.placements:
                self.call(body, ())
        state = self._work_off(self._let_loose({**start, _ENDED: NO, _QUEUED: ABSENT}))
        for body in model.setups:
            state = self._work_off(self._enter(body, (), state))
        if state is not None:
            state = self._work_off({**state, self._followed[model.built_in.started]: YES})
        state = self._work_off(self._enter(model.play, (), state))
        if state is not None:  # Play runs out, which is a fault of its own.
            self.last_moment = join_moments(self.last_moment, self._moment(state))
        self.world.suppose({})

    def loose_moments(self) -> dict[Task, Moment]:
        moments: dict[Task, Moment] = {}
        for numbers, moment in self._loose_moments.items():
            for task in self._following(numbers):
                moments[task] = join_moments(moments.get(task), moment)
        return moments

    # The state

    def without_facts(self, frame: Frame) -> Frame:
        """What a condition has shown of a followed variable holds until it is next set."""
        kept = super().without_facts(frame)
        for code, value in frame.items():
            if isinstance(code, ir.Var) and code.variable in self._followed:
                kept[self._followed[code.variable]] = value
        return kept

    def _state(self, frame: Frame) -> Frame:
        return {slot: frame[slot] for slot in self._state_slots}

    def _moment(self, frame: Frame) -> Moment:
        return dict(zip(self._followed, self._values_in(frame), strict=True))

    def _suppose(self, frame: Frame) -> None:
        if (values := self._values_in(frame)) != self._supposed:
            self._supposed = values
            self.world.suppose(self._moment(frame))

    def _widen_locals(self, before: Frame, after: Frame) -> Frame:
        widened = super()._widen_locals(before, after)
        for variable, slot in self._followed.items():
            endless = domain.widen(before[slot], after[slot], variable.type)
            widened[slot] = join(after[slot], self.capped(variable, endless))
        return widened

    # Statements

    def _step(self, statement: ir.Statement, frame: Frame, following: ir.Code) -> Frame | None:
        match statement:
            case ir.Line() | ir.Log():
                return super()._step(statement, frame, following)
            case ir.WorkOff():
                return self._work_off(frame)
            case ir.Leave():
                self._left = join_frames(self._left, self._state(frame))
                return None
            case ir.Conclude():
                frame = {**frame, _ENDED: YES}
            case ir.Question():
                self._set_going += (action for action in statement.offer.actions if action.done)
                frame = self._let_loose(frame)
        self._suppose(frame)
        match statement:
            case ir.RunRoutine(routine, ir.ListOf(arguments)) if self._is_worth_walking(routine):
                return _resumed(frame, self._play(routine, self.evaluate_all(arguments, frame), self._state(frame)))
            case ir.End(ending, ir.ListOf(arguments)):
                return _resumed(frame, self._enter(ending.body, self.evaluate_all(arguments, frame), frame))
            case ir.Set(variable, value) if variable in self._followed:
                self._set(statement, frame)
                slot = self._followed[variable]
                return {**frame, slot: self.capped(variable, self.evaluate(value, frame)) or frame[slot]}
        after = super()._step(statement, frame, following)
        return self._let_loose(after) if self._set_going and after is not None else after

    def _is_worth_walking(self, rule: Routine | Trigger) -> bool:
        """What bears on no count and no followed variable may as well be loose. So may what lies deep in loops."""
        body = rule.body
        if body is None or body in self._walking or body not in self._numbers:
            return False
        has_turns = isinstance(rule, Routine) and rule.starts is not None
        if self._loops > _DEEPEST_LOOP + has_turns or len(self._walking) >= _DEEPEST_CALL:
            return False
        if body not in self._is_walked:
            upshot = self._upshot(frozenset([self._numbers[body]]))
            counts = any(isinstance(one, ir.Create | ir.SetEntry) for one in self.sequels.statements(body))
            self._is_walked[body] = has_turns or counts or any(upshot)
        return self._is_walked[body]

    def _enter(self, body: Body | None, arguments: Sequence[AbstractValue], frame: Frame | None) -> Frame | None:
        """The state after a body."""
        if frame is None or body is None or not all(arguments):
            return frame
        state = self._state(frame)
        case = body, tuple(arguments), tuple(state.values()), self._is_quiet, self._phases
        if case not in self._walks:
            with self._apart() as ledger:
                self._walks[case] = self._walk_body(body, state | frame_of(arguments)), ledger
        after, ledger = self._walks[case]
        self.budget.spend(len(ledger) // 8)
        self.ledger += ledger
        return after

    def _walk_body(self, body: Body, frame: Frame) -> Frame | None:
        outer = self.task, self.line, self._slot_types, self._stopped, self._left
        self.task, self.line, self._slot_types, self._stopped, self._left = body, body.span, body.locals, None, None
        self._walking.append(body)
        after = join_frames(self.execute(body.code, frame), self._left)
        self._walking.pop()
        self.task, self.line, self._slot_types, self._stopped, self._left = outer
        return None if after is None else self._state(after)

    # Routines. These follow what `lower/turns.py` spells out.

    def _play(self, routine: Routine, arguments: Arguments, state: Frame) -> Frame | None:
        if routine.starts is None or routine.ends is None:
            self.record.reached.add(routine)
            return self._enter(routine.body, arguments, state)
        played = self.unless_replaced(routine.starts, arguments)
        is_replaceable = bool(self._set_going)
        replaced = self._let_loose(state) if is_replaceable else None
        if played is None:
            return replaced
        self.record.reached.add(routine)
        was_quiet, self._is_quiet = self._is_quiet, self._is_quiet and state[_QUEUED] == ABSENT
        self._phases += routine.member is not None
        after = self._react(routine.starts, played, {**state, _QUEUED: ABSENT})
        after = self._work_off(self._enter(routine.body, played, after))
        after = self._react(routine.ends, played, after and self._run_out(routine, after))
        self._phases -= routine.member is not None
        self._is_quiet = was_quiet
        return join_frames(replaced, after and {**after, _QUEUED: state[_QUEUED]})

    def _run_out(self, routine: Routine, state: Frame) -> Frame:
        after = dict(state)
        for lasting in self.model.usage.lasting:
            if isinstance(lasting.stored, Variable) and (slot := self._followed.get(lasting.stored)):
                initial = constant(lasting.stored.initial)
                if lasting.period is routine:
                    after[slot] = initial
                elif lasting.period == "phase" and routine.member:  # An outer phase may have set it, and keep it.
                    after[slot] = initial if self._phases == 1 else join(initial, state[slot])
        return after

    def _react(self, event: Event, arguments: Arguments, state: Frame | None) -> Frame | None:
        triggers = [trigger for trigger in event.triggers if not trigger.instead]
        if state is None or not triggers:
            return state
        self.record.raised.setdefault(event, {})[arguments] = None
        was_quiet, self._is_quiet = self._is_quiet, False
        for trigger in triggers:
            state = state and self._try(trigger, arguments, self._let_loose(state))
        self._is_quiet = was_quiet
        return self._work_off(state)

    def _try(self, trigger: Trigger, arguments: Arguments, state: Frame) -> Frame | None:
        self._suppose(state)
        condition, frame = self.applies(trigger.clause), state | frame_of(arguments)
        if trigger.once:
            condition = ir.all_of(ir.Not(ir.Var(trigger.fired)), condition)
        firing, passing = (self.assume(condition, holds, frame) for holds in (True, False))
        if firing is not None:
            self.record.reached.add(trigger)
            firing, given = self.without_facts(firing), [firing[slot] for slot in range(len(arguments))]
            if not self._is_worth_walking(trigger):
                self.call(trigger.body, given)
                firing = self._let_loose(self._state(firing))
            elif trigger.once:  # It is counted as a whole, however many rounds might have been its one.
                self.ledger.append(Entry(Verb.RUNS, trigger.body))
                with self._apart():
                    firing = self._enter(trigger.body, given, {**firing, self._followed[trigger.fired]: YES})
            else:
                firing = self._enter(trigger.body, given, firing)
        return join_frames(firing, passing and self._state(self.without_facts(passing)))

    # Loose tasks

    def call(self, body: Body | None, arguments: Sequence[AbstractValue]) -> None:
        super().call(body, arguments)
        if body is not None and all(arguments):
            self._set_going.append(body)
            self.calls[body, tuple(arguments)] = None

    def _following(self, numbers: Iterable[int]) -> list[Task]:
        return self.sequels.following(self.sequels.tasks[number] for number in numbers)

    def _upshot(self, numbers: frozenset[int]) -> _Upshot:
        if numbers not in self._upshots:
            tasks = self._following(numbers)
            code = [statement for task in tasks for statement in self.sequels.statements(task)]
            self.budget.spend(len(code) // 16)
            changed = {statement.variable for statement in code if isinstance(statement, ir.Set)}
            changed |= {self.sequels.triggers[task].fired for task in tasks if task in self.sequels.triggers}
            may_finish = any(isinstance(one, ir.RunRoutine) and one.routine.starts for one in code)
            if may_finish:
                changed |= {one.stored for one in self.model.usage.lasting if isinstance(one.stored, Variable)}
            may_end = any(isinstance(statement, ir.Conclude) for statement in code)
            self._upshots[numbers] = _Upshot(changed & self._followed.keys(), may_end, may_finish)
        return self._upshots[numbers]

    def _let_loose(self, frame: Frame) -> Frame:
        """The frame after the tasks just set going, and any that wait in the queue, may have run."""
        fresh, self._set_going = self._set_going, []
        queued = as_flag(frame[_QUEUED]).union(self._numbers[task] for task in fresh if task in self._numbers)
        if not (numbers := domain.integers(queued)):
            return frame
        upshot, active = self._upshot(numbers), self._followed[self.model.built_in.active]
        after = {**frame, _QUEUED: queued, _ENDED: join(frame[_ENDED], YES) if upshot.may_end else frame[_ENDED]}
        for variable in upshot.changed:
            slot = self._followed[variable]
            after[slot] = join(frame[slot], self.capped(variable, self._at_any_time[variable]))
        self._loose_moments[numbers] = join_moments(self._loose_moments.get(numbers), self._moment(after))
        if upshot.may_finish:
            self._unless_over(self._state(after))
        return {**after, active: frame[active]}  # Whatever changes who is active changes it back.

    # The finish

    def _work_off(self, frame: Frame | None) -> Frame | None:
        if frame is None:
            return None
        frame = {**self._let_loose(frame), _QUEUED: ABSENT}
        going_on = self._unless_over(self._state(frame))
        return _resumed(frame, going_on) if self._is_quiet else frame

    def _unless_over(self, state: Frame) -> Frame | None:
        """The state in which the game goes on, if it can. Notes any in which it may finish."""
        self._suppose(state)
        moment, may_finish = self.world.moment, True in as_flag(state[_ENDED])
        going_on = {**state, _ENDED: NO} if False in as_flag(state[_ENDED]) else None
        for ending in self.model.endings if moment[self.model.built_in.started] == YES else ():
            cases = self.remembered(MainLine._cases, ending)
            if cases.item:
                may_finish = True
                self.record.reached.add(ending)
                going_on = None if cases.shortest or going_on is None else self._short_of(ending, going_on)
        if may_finish:
            self.last_moment = join_moments(self.last_moment, moment)
        return going_on

    def _cases(self, ending: Ending) -> AbstractList:
        return domain.EMPTY_LIST if ending.cases is None else as_list(self.evaluate(ending.cases, {}))

    def _short_of(self, ending: Ending, state: Frame) -> Frame | None:
        """A game that goes on has not met the ending, which may say more of a variable that it tests."""
        match ending.cases:
            case ir.If(condition, ir.ListOf((_,)), _) if self._tests_a_variable(condition):
                narrowed = self.assume(condition, False, state)
                return narrowed and self.without_facts(narrowed)
        return state

    def _tests_a_variable(self, condition: ir.Expr) -> bool:
        return any(isinstance(part, ir.Var) and part.variable in self._followed for part in condition.children())

    # Loops

    def _for(self, loop: ir.For, frame: Frame) -> Frame | None:
        self._loops += 1
        after = super()._for(loop, frame)
        self._loops -= 1
        return after

    def _loop(self, loop: ir.Loop, frame: Frame) -> Frame | None:
        self._loops += 1
        after = super()._loop(loop, frame)
        self._loops -= 1
        return after

    def _go_round(self, body: ir.Code, frame: Frame, item: Frame, items: AbstractList) -> Frame | None:
        """Rounds are taken one by one while a variable changes, and either they or some count is running out."""
        finished: Frame | None = None
        gaps: dict[Sides, float] = {}
        for _ in range(_MOST_ROUNDS):
            if not items.item or not items.longest or self.budget.left < self._spare:
                break
            finished = finished if items.shortest else join_frames(finished, frame)
            outer, self.compared = self.compared or {}, {}
            with self._apart() as ledger:
                after = self.execute(body, {**frame, **item})
            is_closing_in = _is_closing_in(self.compared, gaps)
            self.compared = outer | self.compared
            if after is not None and join_frames(frame, after) == frame:
                self._repeating(items, ledger)
                return join_frames(finished, after)
            if after is not None and items.is_distinct:
                break  # The ledger can count the things themselves.
            self.ledger += ledger
            if after is None:
                return finished
            is_counting = self._state(after) != self._state(frame) and (is_closing_in or items.longest <= _MOST_ROUNDS)
            frame = {key: after[key] for key in frame}
            items = items._replace(shortest=max(0, items.shortest - 1), longest=items.longest - 1)
            if not is_counting:
                break
        return join_frames(finished, super()._go_round(body, frame, item, items))


def _resumed(frame: Frame, state: Frame | None) -> Frame | None:
    return None if state is None else frame | state


def _is_closing_in(compared: dict[Sides, tuple[domain.Interval, domain.Interval]], gaps: dict[Sides, float]) -> bool:
    """Whether two numbers that are compared have come nearer than ever. `gaps` keeps the nearest so far."""
    now = {sides: abs(left.high - right.high) for sides, (left, right) in compared.items()}
    nearer = {sides: gap for sides, gap in now.items() if gap < gaps.get(sides, math.inf)}
    gaps.update(nearer)
    return bool(nearer)
