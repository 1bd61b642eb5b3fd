"""Runs every piece of code that play can get to, again and again, until nothing new is possible.

Following each piece over the map is the costly part, so it waits until all else has settled, and stops as
soon as the goals have been seen. From then on a move is taken to lead anywhere.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Hashable, Iterator
from typing import Any, NamedTuple

from scnc.compiler import ir
from scnc.compiler.analysis.chart import Patches
from scnc.compiler.analysis.forecast import ground
from scnc.compiler.analysis.forecast import guesses as g
from scnc.compiler.analysis.forecast.conditions import merged, without_facts
from scnc.compiler.analysis.forecast.expressions import ANSWER, Frame
from scnc.compiler.analysis.forecast.guesses import NOTHING, Guess, Listing, Sort, as_list, one
from scnc.compiler.analysis.forecast.statements import Performer
from scnc.compiler.analysis.forecast.travel import Traveller
from scnc.compiler.analysis.forecast.world import MOVES, Budget, World
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.lower.rules import applies
from scnc.compiler.model import Action, Body, Ending, Movement, Offer, Parameter
from scnc.compiler.types import PLAYER


class Move(NamedTuple):
    """An action that moves a piece, taken with pieces of one sort."""

    action: Action
    sort: Sort


class Search(Performer):
    def __init__(self, survey: Survey, budget: Budget) -> None:
        super().__init__(World(survey.model, survey.chart), budget)
        self.survey = survey
        self.anywhere = False
        self.reads: dict[Hashable, int] = {}  # Every task that has been started, and the topics that it last read.
        self.due: dict[Hashable, None] = {}
        self.put_off: dict[Hashable, None] = {}
        self.moves_due: dict[Move, None] = {}
        self.travellers: dict[tuple[Movement, tuple[Guess, ...]], Traveller] = {}

    def begin(self, with_setup: bool = True) -> None:
        model = self.model
        self.task = None
        for body in [*model.placements, *model.setups] * with_setup + [model.play]:
            self.call(body, ())
        for ending in model.endings:
            if ending.cases is not None:
                self.start(ending)

    def fork(self) -> Search:
        twin = copy.copy(self)
        twin.world, twin._memo, twin.travellers = self.world.fork(), self._memo.copy(), {}
        vars(twin).update({name: kept.copy() for name, kept in vars(twin).items() if type(kept) in (dict, set)})
        twin.raised = {event: cases.copy() for event, cases in self.raised.items()}
        return twin

    def supposing_gone(self, sorts: frozenset[Sort]) -> Search:
        """A fresh search from any position that this one found, but with these pieces gone."""
        twin = Search(self.survey, self.budget)
        twin.world, twin.absent, twin.anywhere = self.world.fork(), sorts, True
        twin.world.cells = {topic: cell for topic, cell in twin.world.cells.items() if not isinstance(topic, Body)}
        return twin

    # Scheduling

    def start(self, task: Hashable) -> None:
        if task not in self.reads:
            self.reads[task] = 0
            self.queue(task)

    def queue(self, task: Hashable) -> None:
        if isinstance(task, Move):
            self.moves_due[task] = None
        else:
            self.due[task] = None

    def settle(self, hasty: bool = False) -> None:
        """Run all that is due, apart from moves.

        Actions are costly, so one that has been run before waits until all else is quiet. If `hasty`, it waits on.
        """
        world = self.world
        while self.due or world.grown or (self.put_off and not hasty):
            if not self.due and not world.grown:
                self.run(task := next(iter(self.put_off)))
                del self.put_off[task]
            while self.due:
                batch, self.due = self.due, {}
                for task in batch:
                    if isinstance(task, Action) and task in self.reached and not self.survey.moved_by(task):
                        self.put_off[task] = None
                    else:
                        self.run(task)
            grown, world.grown = world.grown, 0
            self.budget.spend(len(self.reads) // 16)
            for task, read in self.reads.items():
                if read & grown:
                    self.queue(task)

    def follow(self, goals: Collection[Any], sorts: Callable[[Sort], bool] = lambda sort: True) -> bool:
        """Move pieces of these sorts until every goal is reached, or they can get no further. Says which."""
        self.settle()
        while not self.reached.issuperset(goals):
            waiting = [move for move in self.moves_due if sorts(move.sort)]
            if not waiting:
                if not self.put_off:
                    return False
                self.settle()
                continue
            move = min(waiting, key=lambda move: not move.sort.is_one_piece)
            del self.moves_due[move]
            self.run(move)
            self.settle(hasty=True)
        return True

    def finish(self) -> None:
        """Settle with every move leading anywhere."""
        self.anywhere = True
        self.reads = {task: read for task, read in self.reads.items() if not isinstance(task, Move)}
        self.moves_due.clear()
        self.world.touch(MOVES)
        self.settle()

    def run(self, task: Hashable) -> None:
        world = self.world
        self.task, world.read, self.depth, self.thorough = task, 0, 0, False
        if isinstance(task, Body):
            self.run_body(task, dict(world.cell(task)) if task in world.cells else {})
        elif isinstance(task, Ending):
            self.line = task.span
            if cases := as_list(self.guess(task.cases, {})).item:
                self.call(task.body, [cases] * len(task.parameters))
        elif isinstance(task, Action):
            self.run_action(task, None)
        elif isinstance(task, Move):
            self.run_action(task.action, task.sort)
        else:
            self.carry()
        self.reads[task] = world.read

    def run_body(self, body: Body, frame: Frame) -> None:
        self.slots, self.line, self.stopped = body.locals, body.span, None
        self.perform(body.code, frame)

    # Decisions

    def do_question(
        self, frame: Frame, offer: Offer, seats: ir.Expr, context: ir.Expr, taken: ir.Code, declined: ir.Code
    ) -> Frame | None:
        answered: Frame | None = frame
        actors = as_list(self.guess(seats, frame)).item
        actors = actors - {self.model.nobody.index} if isinstance(actors, frozenset) else actors
        for action in offer.actions:
            if action.done is None:
                answered = self.chosen(action, frame)
                if answered is not None:
                    parts = [answered[parameter.slot] for parameter in action.parameters]
                    answered = {**answered, ANSWER: g.exactly([*parts, answered.pop(ANSWER)])}
            elif actors:
                self.reached.add(offer)
                self.world.add(action, [None], actors, PLAYER)
                self.start(action)
        return merged(self.perform(taken, answered), self.perform(declined, frame))

    def run_action(self, action: Action, sort: Sort | None) -> None:
        done, self.line = action.done, action.span
        assert done is not None and done.body is not None
        frame = {action.actor: self.world.cell(action)[None]}
        mover = self.survey.moved_by(action)
        if mover is not None and sort is None and not self.follows_nobody():
            domains = self.chosen(action, frame, until=mover)
            for each in sorted(self.world.pieces(domains[mover.slot])) if domains else ():
                self.start(Move(action, each))
            return
        for legal in self.ways(action, frame, mover, sort):
            self.reached.add(action)
            legal[len(action.signature)] = legal.pop(ANSWER)
            arguments = tuple(legal[slot] for slot in range(len(done.parameters)))
            self.run_body(done.body, dict(enumerate(arguments)))
            self.announce(done, arguments)

    def ways(self, action: Action, frame: Frame, mover: Parameter | None, sort: Sort | None) -> Iterator[Frame]:
        """The legal arguments. Where one piece picks a space without a movement, each look of space is tried alone."""
        pinned = {mover.slot: one(sort)} if mover and sort else {}
        legal = self.chosen(action, frame, pinned)
        picked = [part for part in action.parameters if part.type.name == "space"]
        if legal is None or not pinned or len(picked) != 1 or picked[0].movement:
            yield from filter(None, [legal])
            return
        slot, patches = picked[0].slot, self.patches
        for look in dict.fromkeys(patches.look[patches.of[space]] for space in self.world.spaces(legal[slot]) if space):
            yield from filter(None, [self.chosen(action, frame, pinned | {slot: look})])
        if 0 in self.world.spaces(legal[slot]):
            yield legal | {slot: one(0)}

    def chosen(
        self, action: Action, outer: Frame, pinned: Frame | None = None, until: Parameter | None = None
    ) -> Frame | None:
        """The frame once a player has made a legal choice. Its ANSWER is the route, if there is one."""
        frame: Frame | None = {**outer, ANSWER: g.EMPTY}
        for parameter in action.parameters:
            assert frame is not None
            if parameter.movement:
                if pinned and (frame := self.legal(action, frame | {parameter.slot: g.ANYTHING})) is None:
                    return None
                passed, options = self.reach(parameter.movement, self.arguments(parameter.domain, frame))
                frame[ANSWER] = Listing(passed if self.model.built_in["step"].triggers else options, 1)
            else:
                options = as_list(self.guess(parameter.domain, frame)).item
            if pinned and parameter.slot in pinned:
                options = pinned[parameter.slot] & options if isinstance(options, frozenset) else pinned[parameter.slot]
            frame[parameter.slot] = g.some_of(options) if parameter.type.name == "set" else options
            if not frame[parameter.slot]:
                return None
            if parameter is until:
                return frame
        return frame and self.legal(action, frame)

    def legal(self, action: Action, frame: Frame) -> Frame | None:
        refusals = (applies(rule) for rule in action.clauses if rule.effect in ("forbid", "require", "limit"))
        self.thorough = isinstance(self.task, Move) and not any(part.movement for part in action.parameters)
        narrowed = self.assume(ir.any_of(*refusals), False, frame)
        self.thorough = False
        return narrowed and without_facts(narrowed)

    # Moves

    def follows_nobody(self) -> bool:
        self.world.read |= self.world.bit(MOVES)
        return self.anywhere

    @property
    def patches(self) -> Patches:
        return self.survey.patches

    def traveller(self, movement: Movement, mover: tuple[Guess, ...]) -> Traveller:
        if (movement, mover) not in self.travellers:
            self.travellers[movement, mover] = Traveller(self, self.patches, movement, mover)
        return self.travellers[movement, mover]

    def reach(self, movement: Movement, mover: tuple[Guess, ...]) -> tuple[Guess, Guess]:
        if self.follows_nobody():
            return self.chart.everywhere, self.chart.everywhere
        return self.traveller(movement, mover).reach() if all(mover) else (NOTHING, NOTHING)

    def around(self, spaces: frozenset[int]) -> Listing:
        if len(spaces) == 1 or not isinstance(self.task, Move):
            return super().around(spaces)
        patches = self.patches
        near = {
            border.patch
            for patch in {patches.of[space] for space in spaces if space}
            for border in patches.borders[patch]
        }
        linked = (ends for starts, ends in ground.new_links(self.world) if not starts.isdisjoint(spaces))
        self.budget.spend(len(near) + len(spaces) // 8)
        return Listing(NOTHING.union(*(patches.spaces[patch] for patch in near), *linked))
