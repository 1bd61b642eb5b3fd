"""The worklist: runs every task that play can get to, again and again, until the world is a fixed point.

Following each piece over the map is the costly part, so moves wait until all else is stable, and stop as soon as the
goals have been seen. From then on a move is taken to lead anywhere.
"""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import assert_never

from scnc.compiler import ir, types
from scnc.compiler.analysis.chart import Spaces
from scnc.compiler.analysis.forecast import domain, ground
from scnc.compiler.analysis.forecast.budget import Budget
from scnc.compiler.analysis.forecast.domain import (
    BOTTOM,
    TOP,
    YES,
    AbstractList,
    AbstractValue,
    PieceClass,
    as_list,
    one,
)
from scnc.compiler.analysis.forecast.evaluator import ANSWER, Frame, frame_of
from scnc.compiler.analysis.forecast.executor import Executor
from scnc.compiler.analysis.forecast.record import Arguments, Chore, Move, Reachable, Task
from scnc.compiler.analysis.forecast.travel import Traveller
from scnc.compiler.analysis.forecast.world import WHOLE, General, Moment, Pieces, World
from scnc.compiler.analysis.inspection import REFUSALS
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Action, Body, Ending, Movement, Parameter, Trigger
from scnc.runtime.engine.geometry import NOWHERE


class Interpreter(Executor):
    def __init__(self, survey: Survey, budget: Budget, is_rough: bool = False) -> None:
        super().__init__(survey, World(survey.model, survey.chart, is_rough), budget)
        self.moments: Mapping[Task, Moment] = {}  # Where it is known when in a game a task can run.
        self.tasks: dict[Task, int] = {}  # Every task that has been started, and the topics that it last read.
        self.travellers: dict[tuple[Movement, Arguments], Traveller] = {}
        # The worklist has three parts, from the cheapest to the dearest. Each is a set that keeps its order.
        self._due: dict[Task, None] = {}
        self._actions_due: dict[Action, None] = {}
        self.moves_due: dict[Move, None] = {}
        self._moves_lead_anywhere = False
        # A push is one step that a rule set makes a piece take, as in a retreat. It is not known where that leads, so
        # it would hide every barrier. A forecast that follows moves and ignores pushes is no proof.
        self.heeds_pushes, self.has_ignored_a_push = True, False

    def begin(self, with_setup: bool = True) -> None:
        self.task = None
        if with_setup:
            for body in (*self.model.placements, *self.model.setups):
                self.call(body, ())
        self.call(self.model.play, ())
        for ending in self.model.endings:
            if ending.cases is not None:
                self.start(ending)

    def fork(self) -> Interpreter:
        """A copy that goes on by itself, out of the same budget."""
        twin = copy.copy(self)
        twin.world = self.world.fork()
        twin.memo = self.memo.copy()
        twin.record = self.record.copy()
        twin.tasks = self.tasks.copy()
        twin.travellers = {}
        twin._due = self._due.copy()
        twin._actions_due = self._actions_due.copy()
        twin.moves_due = self.moves_due.copy()
        return twin

    def take_over(self, finished: Interpreter) -> None:
        """Start from a fixed point, so as to go through the rules once more with more known."""
        self.world, self.memo = finished.world.fork(), finished.memo.copy()
        self.world.stale |= self.world.bit(General.TOTALS)
        self._moves_lead_anywhere = True

    def supposing_gone(self, pieces: Pieces) -> Interpreter:
        """A fresh start from any position that this one found, but with these pieces gone."""
        twin = Interpreter(self.survey, self.budget)
        twin.world = self.world.fork()
        twin.world.cells = {topic: cell for topic, cell in twin.world.cells.items() if not isinstance(topic, Body)}
        twin.gone = pieces
        twin._moves_lead_anywhere = True
        return twin

    # The worklist

    def start(self, task: Task) -> None:
        if task not in self.tasks:
            self.tasks[task] = 0
            self._enqueue(task)

    def _enqueue(self, task: Task) -> None:
        if isinstance(task, Move):
            self.moves_due[task] = None
        else:
            self._due[task] = None

    def stabilise(self, with_actions: bool = True) -> None:
        """Run to a fixed point, apart from moves. An action that has been run before waits until all else is stable."""
        while True:
            if not self._due and not self.world.grown:
                if not (with_actions and self._actions_due):
                    return
                action = next(iter(self._actions_due))
                del self._actions_due[action]
                self._run(action)
            self._run_what_is_due()
            self._enqueue_readers()

    def _run_what_is_due(self) -> None:
        while self._due:
            batch, self._due = self._due, {}
            for task in batch:
                if isinstance(task, Action) and task in self.record.reached and not self.survey.moved_by(task):
                    self._actions_due[task] = None
                else:
                    self._run(task)

    def _enqueue_readers(self) -> None:
        grown, self.world.grown = self.world.grown, 0
        self.budget.spend(len(self.tasks) // 16)
        for task, read in self.tasks.items():
            if read & grown:
                self._enqueue(task)

    def follow(self, goals: Collection[Reachable], movers: Callable[[PieceClass], bool] = lambda piece: True) -> bool:
        """Move these pieces until every goal is reached, or they can get no further. Says whether it is the first."""
        self.stabilise()
        while not self.record.reached.issuperset(goals):
            waiting = [move for move in self.moves_due if movers(move.piece)]
            if waiting:
                move = min(waiting, key=lambda move: not move.piece.is_one_piece)
                del self.moves_due[move]
                self._run(move)
                self.stabilise(with_actions=False)
            elif self._actions_due:
                self.stabilise()
            else:
                return False
        return True

    def finish(self) -> None:
        """Run to a fixed point with every move leading anywhere."""
        self._moves_lead_anywhere = True
        self.tasks = {task: read for task, read in self.tasks.items() if not isinstance(task, Move)}
        self.moves_due.clear()
        self.world.note_growth(General.MOVES)
        self.stabilise()

    def _run(self, task: Task) -> None:
        self.task = task
        self.world.read = 0
        self.depth = 0
        self.thorough = False
        self.world.suppose(self._moment_of(task))
        match task:
            case Body():
                frame: Frame = {}
                if task in self.world.cells:
                    frame.update(self.world.cell(task).items())
                self.run_body(task, frame)
            case Ending():
                self._run_ending(task)
            case Action():
                self._run_action(task, None)
            case Move():
                self._run_action(task.action, task.piece)
            case Chore():
                self.carry()
            case _:
                assert_never(task)
        self.tasks[task] = self.world.read
        self.world.suppose({})

    def _moment_of(self, task: Task) -> Moment:
        return {self.model.built_in.started: YES} if isinstance(task, Ending) else self.moments.get(task, {})

    def _fire(self, trigger: Trigger, arguments: Arguments) -> None:
        """One that is not an `instead` waits in a queue, and so is tested at a moment of its own."""
        now = self.world.moment
        if not trigger.instead and trigger.body is not None:
            self.world.suppose(self.moments.get(trigger.body, {}))
        super()._fire(trigger, arguments)
        self.world.suppose(now)

    def cases_of(self, ending: Ending) -> AbstractValue:
        """What an ending that is written as a state could hold for."""
        return BOTTOM if ending.cases is None else as_list(self.evaluate(ending.cases, {})).item

    def _run_ending(self, ending: Ending) -> None:
        self.line = ending.span
        if cases := self.cases_of(ending):
            self.call(ending.body, [cases for _ in ending.parameters])

    # Decisions

    def ask(self, question: ir.Question, frame: Frame) -> Frame | None:
        answered: Frame | None = frame
        actors = as_list(self.evaluate(question.seats, frame)).item
        if isinstance(actors, frozenset):
            actors -= {self.model.nobody.index}
        for action in question.offer.actions:
            if action.done is None:
                answered = self._choose(action, frame, {})
                if answered is not None:
                    choices = [answered[parameter.slot] for parameter in action.parameters]
                    answered = {**answered, ANSWER: domain.exactly([*choices, answered[ANSWER]])}
            elif actors:
                self.record.reached.add(question.offer)
                self.record.offered[self.task, action] = None
                self.world.add(action, [WHOLE], actors, types.PLAYER)
                self.start(action)
        return answered

    def _run_action(self, action: Action, piece: PieceClass | None) -> None:
        done = action.done
        assert done is not None and done.body is not None
        self.line = action.span
        frame: Frame = {action.actor: self.world.cell(action)[WHOLE]}
        mover = self.survey.moved_by(action)
        pinned: dict[int, frozenset[int]] = {}
        if mover is not None and piece is not None:
            pinned[mover.slot] = frozenset([piece])
        elif mover is not None and self._follows_moves():
            self._start_moves(action, mover, frame)
            return
        for legal in self._legal_choices(action, frame, pinned):
            self.record.reached.add(action)
            legal[len(action.signature)] = legal.pop(ANSWER)  # The route is the event's last parameter.
            arguments = tuple(legal[slot] for slot in range(len(done.parameters)))
            if (happening := self.unless_replaced(done, arguments)) is not None:
                self.run_body(done.body, frame_of(happening))
                self.announce(done, happening)

    def legal_choice(self, action: Action, given: Frame, *conditions: ir.Expr, deeply: bool = True) -> Frame | None:
        """The frame of a legal choice that meets some conditions. `given` has parameters that are fixed, and facts."""
        self.task, self.depth, self.thorough = action, 0, deeply
        self.world.suppose(self.moments.get(action, {}))
        pinned = {
            slot: domain.integers(domain.as_flag(value)) for slot, value in given.items() if isinstance(slot, int)
        }
        frame = self._choose(action, {action.actor: self.world.cell(action).get(WHOLE, BOTTOM), **given}, pinned)
        for condition in conditions:
            frame = frame and self.assume(condition, True, frame)
            frame = frame and self._assume_legal(action, frame)
        self.world.suppose({})
        self.thorough = False
        return frame

    def may_arrive(self, destination: Parameter, frame: Frame) -> bool:
        """Whether a move could end on any of the spaces that a frame has for it."""
        if destination.movement is None:
            return True
        asked = frame_of([*self.evaluate_all(ir.subexpressions(destination.domain), frame), frame[destination.slot]])
        tests = (destination.movement.parts.get(name, ir.YES) for name in ("may_enter", "may_end"))
        self.thorough = True
        may_end = all(True in self.flag(test, asked) for test in tests)
        self.thorough = False
        return may_end

    def _start_moves(self, action: Action, mover: Parameter, frame: Frame) -> None:
        if chosen := self._choose(action, frame, {}, until=mover):
            for piece in sorted(self.world.pieces(chosen[mover.slot])):
                self.start(Move(action, piece))

    def _legal_choices(self, action: Action, frame: Frame, pinned: dict[int, frozenset[int]]) -> Iterator[Frame]:
        """Where one piece picks a space without a movement, each look of space is tried alone."""
        legal = self._choose(action, frame, pinned)
        if legal is None:
            return
        picked = [parameter for parameter in action.parameters if parameter.type == types.SPACE]
        if not pinned or len(picked) != 1 or picked[0].movement:
            yield legal
            return
        slot, patches = picked[0].slot, self.survey.patches
        spaces = self.world.spaces(legal[slot])
        for look in dict.fromkeys(patches.look[patches.of[space]] for space in spaces if space != NOWHERE):
            if narrower := self._choose(action, frame, pinned | {slot: look}):
                yield narrower
        if NOWHERE in spaces:
            yield {**legal, slot: one(NOWHERE)}

    def _choose(
        self, action: Action, outer: Frame, pinned: dict[int, frozenset[int]], until: Parameter | None = None
    ) -> Frame | None:
        """The frame once a player has made a legal choice. Its ANSWER is the route, if there is one."""
        frame: Frame = {**outer, ANSWER: domain.EMPTY_LIST}
        for parameter in action.parameters:
            options: AbstractValue
            if parameter.movement:
                if pinned:  # A piece that may not move at all is not followed.
                    able = self._assume_legal(action, {**frame, parameter.slot: TOP})
                    if able is None:
                        return None
                    frame = able
                mover = self.evaluate_all(ir.subexpressions(parameter.domain), frame)
                passed, options = self._reach(parameter.movement, mover)
                frame[ANSWER] = AbstractList(passed if self.model.built_in.step.triggers else options, shortest=1)
            else:
                options = as_list(self.evaluate(parameter.domain, frame)).item
            if parameter.slot in pinned:
                wanted = pinned[parameter.slot]
                options = wanted & options if isinstance(options, frozenset) else wanted
            frame[parameter.slot] = domain.some_of(options) if parameter.type.name == "set" else options
            if not frame[parameter.slot]:
                return None
            if parameter is until:
                return frame
        return self._assume_legal(action, frame)

    def _assume_legal(self, action: Action, frame: Frame) -> Frame | None:
        refusals = [self.applies(clause) for clause in action.clauses if clause.effect in REFUSALS]
        was_thorough, is_a_jump = self.thorough, not any(parameter.movement for parameter in action.parameters)
        self.thorough = was_thorough or (isinstance(self.task, Move) and is_a_jump)
        narrowed = self.assume(ir.any_of(*refusals), False, frame)
        self.thorough = was_thorough
        return None if narrowed is None else self.without_facts(narrowed)

    # Moves

    def _follows_moves(self) -> bool:
        self.world.note_read(General.MOVES)
        return not self._moves_lead_anywhere

    def _route(self, route: ir.Expr, movers: Pieces, frame: Frame) -> AbstractValue:
        steps = super()._route(route, movers, frame)
        if self.heeds_pushes or not isinstance(self.task, Body) or self.survey.owns(self.task.span):
            return steps
        is_one_step = isinstance(route, ir.ListOf) and len(route.items) == 1
        ends = self.world.spaces(as_list(steps).item)
        # A step along a link, such as a fall down a shaft, is known to end at one of the link's ends.
        if is_one_step and len(ends) > 1 and not ends <= self._link_ends and self._follows_moves():
            self.has_ignored_a_push = True
            return BOTTOM
        return steps

    @functools.cached_property
    def _link_ends(self) -> Spaces:
        """Those on hex boards, where a link is the exception."""
        layer_of = self.model.geometry.layer_of
        ends = {end for link in self.model.board.links for end in (link.origin, link.target)}
        return frozenset({NOWHERE, *(end for end in ends if layer_of[end].shape != "boxes")})

    def _reach(self, movement: Movement, mover: Arguments) -> tuple[Spaces, Spaces]:
        """The spaces that a move could pass through, and those where it could end."""
        if not self._follows_moves():
            return self.world.chart.everywhere, self.world.chart.everywhere
        if not all(mover):
            return BOTTOM, BOTTOM
        if (movement, mover) not in self.travellers:
            self.travellers[movement, mover] = Traveller(self, self.survey.patches, movement, mover)
        return self.travellers[movement, mover].reach()

    def spaces_around(self, centres: Spaces) -> Spaces:
        """While a piece is followed, it pays to know that these are only the patches next to it."""
        if not isinstance(self.task, Move):
            return super().spaces_around(centres)
        patches = self.survey.patches
        occupied = {patches.of[space] for space in centres if space != NOWHERE}
        near = {border.patch for patch in occupied for border in patches.borders[patch]}
        self.budget.spend(len(near) + len(centres) // 8)
        linked = [ends for starts, ends in ground.new_links(self.world) if not starts.isdisjoint(centres)]
        return patches.spaces_of(near).union(*linked)
