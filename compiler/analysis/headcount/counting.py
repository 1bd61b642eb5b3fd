"""How many pieces of each kind a game can need at once.

After a forecast, the code that makes pieces is run once more, with each call followed into its body and a tally of the
pieces so far. Branches give the larger tally, and a loop multiplies what its first round added. A tally falls only
where a rule clears away every piece of a kind, or requires there to be few. The result errs on the high side,
but it leans on `idioms`, and is no proof.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

import networkx as nx

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast import domain
from scnc.compiler.analysis.forecast.budget import Budget
from scnc.compiler.analysis.forecast.domain import AbstractValue, as_list
from scnc.compiler.analysis.forecast.evaluator import Frame
from scnc.compiler.analysis.forecast.record import Arguments, Task
from scnc.compiler.analysis.forecast.world import WHOLE, Pieces
from scnc.compiler.analysis.headcount.fates import Fates, Lot
from scnc.compiler.analysis.headcount.idioms import ceilings, clocks, is_put_back, lost_parameter, moments, removed_by
from scnc.compiler.analysis.inspection import code_in
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Action, Body, Effect, Member, Trigger

Tally: TypeAlias = dict[Lot, float]


def _larger(first: Tally, second: Tally) -> Tally:
    if first is second or not first or not second:
        return first or second
    return {lot: max(first.get(lot, 0), second.get(lot, 0)) for lot in first | second}


class Counter(Fates):
    def __init__(self, survey: Survey, budget: Budget) -> None:
        super().__init__(survey, budget)
        self._is_counting = False
        self._tally: Tally = {}
        self._at_exits: Tally = {}  # Where the present body or round was left early.
        self.most: Tally = {}
        self.made_in_play: set[Member] = set()
        self.making: set[str] = set()
        self._relevant: set[Task] = set()
        self._running: list[Body] = []
        self._recurring: set[Body] = set()
        self._locals: dict[int, ir.Expr] = {}  # What each local of the present body was set to.
        self._remains: dict[Body, tuple[Pieces, Tally]] = {}  # What a body makes for each of these that is lost.
        self._scheduled: dict[Hashable, Tally] = {}  # What is made at a fixed moment, or just once.
        self._clocks = clocks(survey)
        self._active: AbstractValue = domain.BOTTOM
        self._breadth = 1.0  # The product of the lengths of the lists that are being gone through.

    def count(self) -> None:
        self.begin()
        self.finish()
        self._relevant = self._leading_to(self._alters_the_tally)
        makers = self._leading_to(lambda node: isinstance(node, ir.Create))
        self.making = {task.name for task in makers if isinstance(task, Action)}
        self._is_counting = True
        for body in (*self.model.placements, *self.model.setups):
            self.call(body, ())
        self.made_in_play = set()
        self.call(self.model.play, ())
        self._add_what_was_set_apart()

    # Which code matters

    def _leading_to(self, is_wanted: Callable[[ir.Node], bool]) -> set[Task]:
        graph: nx.DiGraph[Task] = nx.DiGraph([(task, body) for task, body in self.record.causes if task])
        found: set[Task] = set()
        shuffles = {pile.remaking.body for pile in self.model.box.piles if pile.remaking}
        for task in self.tasks:
            body = task.done.body if isinstance(task, Action) and task.done else task
            graph.add_node(task)
            for node in ir.statements(code_in(body)) if isinstance(body, Body) and body not in shuffles else ():
                if isinstance(node, ir.Question):
                    graph.add_edges_from((task, action) for action in node.offer.actions)
                if is_wanted(node):
                    found.add(task)
        return found | {cause for task in found for cause in nx.ancestors(graph, task)}

    def _alters_the_tally(self, node: ir.Node) -> bool:
        return isinstance(node, ir.Create) or any(self._all_of(removed_by(node, self.model)))

    def _all_of(self, source: ir.Expr | None, frame: Frame | None = None) -> Iterator[Lot]:
        """The lots of which a list has every piece. Of `Fort of player`, those of each who could be the player."""
        match source:
            case ir.Roster(status=ir.Status.IN_PLAY):
                kinds = source.family.kinds if source.family else self.kinds
                owners: list[Member | None] = [*self.owners(source.controller, frame or {})]
                if isinstance(source.controller, ir.Absent):
                    owners = [None, *self.seats]
                yield from (Lot(kind, owner) for kind in kinds for owner in owners)
            case ir.Search(condition=ir.Eq(left=ir.Field(field=ir.PieceField.KIND), right=ir.Named(member=kind))):
                yield from (lot for lot in self._all_of(source.source, frame) if lot.kind is kind)

    # Statements

    def _step(self, statement: ir.Statement, frame: Frame, following: ir.Code) -> Frame | None:
        if not self._is_counting:
            return super()._step(statement, frame, following)
        match statement:
            case ir.Create():
                self._add(statement, frame)
            case ir.Set(variable) if variable is self.model.built_in.active:
                self._active = self.evaluate(statement.value, frame)
            case ir.Let():
                self._locals[statement.slot] = self._spelt_out(statement.value)
            case ir.Shuffle():
                self._locals[statement.slot] = self._spelt_out(statement.source)
            case ir.Leave() | ir.Stop():
                self._at_exits = _larger(self._at_exits, self._tally)
            case ir.When():
                ways = ((True, statement.then), (False, statement.otherwise))
                self._either([partial(self._branch, statement.condition, holds, code, frame) for holds, code in ways])
                return self._uncounted(statement, frame)
            case ir.For():
                self._count_rounds(statement, frame)
                return self._uncounted(statement, frame)
            case ir.Loop():
                self._times(math.inf, partial(self.execute, statement.body, frame))
                return self._uncounted(statement, frame)
            case ir.Question():
                self._count_answers(statement, frame)
                return self._uncounted(statement, frame)
        return super()._step(statement, frame, following)

    def evaluate(self, code: ir.Expr, frame: Frame) -> AbstractValue:
        """Whose turn it is, is known here. Inside a value it is not, since the memo keeps answers for all turns."""
        if self._active and not self.depth and isinstance(code, ir.Var) and code.variable is self.model.built_in.active:
            return self._active
        return super().evaluate(code, frame)

    def _uncounted(self, statement: ir.Statement, frame: Frame) -> Frame | None:
        self._is_counting = False
        after = super()._step(statement, frame, ())
        self._is_counting = True
        return after

    def _spelt_out(self, code: ir.Expr) -> ir.Expr:
        if isinstance(code, ir.Join):
            return ir.Join(self._spelt_out(code.left), code.right)
        return self._locals.get(code.slot, code) if isinstance(code, ir.Local) else code

    def _add(self, statement: ir.Create, frame: Frame) -> None:
        kind, owner = self._spelt_out(statement.kind), self._spelt_out(statement.owner)
        if is_put_back(kind, owner, self._running[-1], self.model):
            return
        name = statement.name.text if isinstance(statement.name, ir.Text) else None
        sort = types.kind_of(self._slot_types[statement.slot].family)
        for made in (self.kinds[index] for index in self._members(statement.kind, sort, frame)):
            self.made_in_play.add(made)
            for whose in (None, *self.owners(statement.owner, frame)):
                lot = Lot(made, whose, name)
                self._tally = self._tally | {lot: self._tally.get(lot, 0) + 1}
                self.most[lot] = max(self.most.get(lot, 0), self._tally[lot])

    def _either(self, ways: Sequence[Callable[[], object]]) -> None:
        """A way that gives None does not get to its end."""
        before, after = self._tally, Tally()
        for way in ways:
            self._tally = before
            if way() is not None:
                after = _larger(after, self._tally)
        self._tally = after or before

    def _branch(self, condition: ir.Expr, holds: bool, code: ir.Code, frame: Frame) -> Frame | None:
        narrowed = self.assume(condition, holds, frame)
        if narrowed is None:
            return None
        start = self.without_facts(narrowed)
        self._under(condition if holds else ir.negate(condition), start, partial(self.execute, code, start))
        return None if any(isinstance(last, ir.Leave | ir.Stop) for last in code[-1:]) else start

    def _under(self, condition: ir.Expr, frame: Frame, run: Callable[[], object]) -> None:
        """Count what is run only where a condition holds."""
        self._heed(condition, frame)
        if times := moments(condition, self._clocks):
            occasion = self.line, self._active, tuple(frame.items())
            self._scheduled[occasion] = {lot: count * times * self._breadth for lot, count in self._apart(run).items()}
        else:
            run()

    def _heed(self, condition: ir.Expr, frame: Frame) -> None:
        for pieces, limit, margin in ceilings(condition):
            self._lower(pieces, self._usual(limit, frame).high - margin, frame)

    def _lower(self, source: ir.Expr | None, most: float, frame: Frame) -> None:
        lots = (lot for lot in self._all_of(source, frame) if lot in self._tally)
        self._tally = self._tally | {lot: min(self._tally[lot], most) for lot in lots}

    def _usual(self, number: ir.Expr, frame: Frame) -> domain.Interval:
        """A kit is for the usual figures, and not for the longest game that an option allows."""
        is_option = isinstance(number, ir.Var) and number.variable.role == "option"
        usual = number.variable.initial if isinstance(number, ir.Var) and is_option else number
        return domain.bounds(self.evaluate(usual, frame))

    # Loops

    def _count_rounds(self, loop: ir.For, frame: Frame) -> None:
        owners = {lot.owner for lot in self._all_of(removed_by(loop, self.model), frame)}
        if None in owners or len(owners) == 1:
            self._lower(loop.source, 0, frame)
        outer = self._breadth
        for item, times in self._runs(self._spelt_out(loop.source), frame):
            if item and times >= 1:
                self._breadth = outer if isinstance(loop.source, ir.Numbers) else outer * times
                self._times(times, partial(self.execute, loop.body, {**frame, loop.slot: item}))
        self._breadth = outer

    def _runs(self, source: ir.Expr, frame: Frame) -> list[tuple[AbstractValue, float]]:
        """What a list can hold, and how many times over."""
        match source:
            case ir.Join():
                return self._runs(source.left, frame) + self._runs(source.right, frame)
            case ir.Flatten(item=ir.ListOf(items=(item,))):
                return [(self.evaluate(item, frame), sum(times for _, times in self._runs(source.source, frame)))]
            case ir.RegionSpaces() | ir.AllSpaces() | ir.Collect(source=ir.RegionSpaces() | ir.AllSpaces()):
                listed = source.source if isinstance(source, ir.Collect) and not ir.is_selection(source) else source
                possible = self.world.spaces(as_list(self.evaluate(listed, frame)).item)
                return [(as_list(self.evaluate(source, frame)).item, len(possible))]
            case ir.Numbers(low, high):
                length = self._usual(high, frame).high - self._usual(low, frame).low + 1
                return [(as_list(self.evaluate(source, frame)).item, length)]
        items = as_list(self.evaluate(source, frame))
        if items.parts is not None:
            return [(part, 1) for part in items.parts]
        if isinstance(items.item, frozenset) and all(isinstance(one, domain.PieceClass) for one in items.item):
            return [(items.item, min(items.longest, self._among(self.world.pieces(items.item), self._tally)))]
        return [(items.item, items.longest)]

    def _among(self, pieces: Pieces, tally: Tally) -> float:
        return sum(tally.get(lot, 0) for lot in set(map(self.lot_of, pieces)))

    def _times(self, times: float, once: Callable[[], object]) -> None:
        """No round adds more than the first, so only that and the last are run."""
        before = self._tally
        self._whole(once)
        gains = {lot: count - before.get(lot, 0) for lot, count in self._tally.items() if count > before.get(lot, 0)}
        if times > 2:
            self._tally = self._tally | {lot: self._tally[lot] + gain * (times - 2) for lot, gain in gains.items()}
        if times > 1 and gains:
            self._whole(once)
        self._tally = _larger(before, self._tally)

    def _whole(self, run: Callable[[], object]) -> None:
        outer, self._at_exits = self._at_exits, {}
        run()
        self._tally, self._at_exits = _larger(self._tally, self._at_exits), outer

    # Decisions, calls and events

    def _count_answers(self, question: ir.Question, frame: Frame) -> None:
        actions = [one for one in question.offer.actions if one.done and one in self._relevant]
        for seats, times in self._runs(question.seats, frame):
            ways: list[Callable[[], Frame]] = [
                lambda: frame,
                *(partial(self._take, action, seats, frame) for action in actions if seats),
            ]
            answers = min(times, len(self.model.players)) if question.offer.once else math.inf
            self._times(answers, partial(self._either, ways))
        answered = self.ask(question, frame)
        self._either([partial(self.execute, question.taken, answered), partial(self.execute, question.declined, frame)])

    def _take(self, action: Action, actors: AbstractValue, frame: Frame) -> Frame:
        for clause in action.clauses:
            if clause.effect in (Effect.FORBID, Effect.REQUIRE):
                self._heed(ir.negate(self.applies(clause)), {action.actor: actors})
        self.world.cells[action] = {WHOLE: actors}
        self._run_action(action, None)
        return frame

    def _fire(self, trigger: Trigger, arguments: Arguments) -> None:
        fire, before = partial(super()._fire, trigger, arguments), self._tally
        if not self._is_counting:
            fire()
        elif trigger.body in self._relevant:
            self.line = trigger.span
            if trigger.once:
                self._scheduled[trigger] = _larger(self._scheduled.get(trigger, {}), self._apart(fire))
            else:
                self._under(self.applies(trigger.clause), dict(enumerate(arguments)), fire)
            self._tally = _larger(before, self._tally)

    def call(self, body: Body | None, arguments: Sequence[AbstractValue]) -> None:
        if not self._is_counting:
            super().call(body, arguments)
        elif body in self._running:
            self._recurring.add(body)
        elif body is not None and body in self._relevant and all(arguments):
            self._count_call(body, arguments)

    def _count_call(self, body: Body, arguments: Sequence[AbstractValue]) -> None:
        run = partial(self.run_body, body, dict(enumerate(arguments)))
        if (slot := lost_parameter(body, self.model)) is not None and slot < len(arguments):
            lost, made = self._remains.get(body, (frozenset(), {}))
            self._remains[body] = lost | self.world.pieces(arguments[slot]), _larger(made, self._apart(run))
            return
        run()
        if body in self._recurring:
            self._times(math.inf, run)

    def run_body(self, body: Body, frame: Frame) -> None:
        outer = self._slot_types, self._locals
        self._locals = {}
        self._running.append(body)
        self._whole(partial(super().run_body, body, frame))
        self._running.pop()
        self._slot_types, self._locals = outer

    # What happens only so often, whatever loops it stands in

    def _apart(self, run: Callable[[], object]) -> Tally:
        outer = self._tally, self.most, self._at_exits
        self._tally, self.most = {}, {}
        run()
        made, (self._tally, self.most, self._at_exits) = self.most, outer
        return made

    def _add_what_was_set_apart(self) -> None:
        for made in self._scheduled.values():
            self._add_to_the_most(made, 1)
        for times, made in [(self._among(lost, self.most), made) for lost, made in self._remains.values()]:
            self._add_to_the_most(made, times)

    def _add_to_the_most(self, made: Tally, times: float) -> None:
        self.most |= {lot: self.most.get(lot, 0) + count * times for lot, count in made.items() if times}
