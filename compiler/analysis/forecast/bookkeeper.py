"""Runs some code once more, in a world that is already a fixed point, and keeps a ledger of what it does how often."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast import domain
from scnc.compiler.analysis.forecast.budget import Budget
from scnc.compiler.analysis.forecast.conditions import join_frames
from scnc.compiler.analysis.forecast.domain import TOP, AbstractList, AbstractValue, Interval, as_list, bounds
from scnc.compiler.analysis.forecast.evaluator import FEW, Frame, frame_of
from scnc.compiler.analysis.forecast.executor import Way
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.ledger import FOR_EVER, Branches, Entry, Ledger, Repeated, Verb
from scnc.compiler.analysis.forecast.record import Arguments, Task
from scnc.compiler.analysis.forecast.sequels import Sequels
from scnc.compiler.analysis.forecast.world import Field
from scnc.compiler.model import Action, Body, Offer, Pile, Routine, Trigger, Variable
from scnc.compiler.model.usage import Quota

_ONCE = AbstractList(TOP, longest=1)


def pile_drawn_from(statement: ir.Node, piles: Mapping[Variable, Pile]) -> Pile | None:
    """A draw takes the top of a pile that lies face down, and mixes an open one first."""
    match statement:
        case ir.Let(_, ir.Item(ir.Var(contents), ir.Number(1))):
            return piles.get(contents)
        case ir.Shuffle(_, ir.Var(contents)) if contents in piles and piles[contents].remaking is None:
            return piles[contents]
    return None


class Bookkeeper(Interpreter):
    def __init__(self, finished: Interpreter, sequels: Sequels, budget: Budget) -> None:
        super().__init__(finished.survey, budget)
        self.take_over(finished)
        self.sequels = sequels
        self.ledger: Ledger = []
        self.resets: dict[Variable, list[tuple[frozenset[int], Interval]]] = {}  # What numbers are simply set to.
        self.latched: dict[Variable, list[Ledger]] = {}  # Of those for one flag, a game runs at most one, once.
        self._latch: Variable | None = None  # That of the branch which is about to be taken.
        self._piles = {pile.contents: pile for pile in self.model.box.piles}

    def rehearse(self, task: Task, subject: AbstractValue | None = None) -> Ledger:
        """The ledger of one run of a task, at any moment. `subject` narrows a body's first parameter."""
        with self._apart() as ledger:
            if isinstance(task, Body) and subject is not None:
                self.task = task
                self.run_body(task, frame_of([subject, *list(self.world.cell(task).values())[1:]]))
            else:
                self._run(task)
        return ledger

    @contextmanager
    def _apart(self) -> Iterator[Ledger]:
        outer, self.ledger = self.ledger, []
        yield self.ledger
        self.ledger = outer

    def _repeating(self, items: AbstractList, ledger: Ledger) -> None:
        if ledger:
            self.ledger.append(Repeated(items, ledger))

    # What is entered

    def call(self, body: Body | None, arguments: Sequence[AbstractValue]) -> None:
        if body is not None and all(arguments):
            self.ledger.append(Entry(Verb.RUNS, body))
            self.start(body)

    def _fire(self, trigger: Trigger, arguments: Arguments) -> None:
        with self._apart() as ledger:
            super()._fire(trigger, arguments)
        self._repeating(FOR_EVER if trigger.event is self.model.built_in.step else _ONCE, ledger)

    def _step(self, statement: ir.Statement, frame: Frame, following: ir.Code) -> Frame | None:
        if self._piles and (pile := pile_drawn_from(statement, self._piles)):
            self.ledger.append(Entry(Verb.DRAWS, pile.contents))
        return super()._step(statement, frame, following)

    def _create(self, statement: ir.Create, frame: Frame, following: ir.Code) -> Frame | None:
        after = super()._create(statement, frame, following)
        if after is not None:
            self.ledger.append(Entry(Verb.MAKES, among=frozenset(self.world.pieces(after[statement.slot]))))
        return after

    def _store(self, field: Field, pieces: AbstractValue, value: AbstractValue) -> None:
        """The world holds it already."""

    def _set(self, statement: ir.Set | ir.SetEntry, frame: Frame) -> None:
        variable = statement.variable
        pile = self._piles.get(variable)
        is_shuffling = pile and pile.remaking and self.task is pile.remaking.body  # That puts back what it took.
        if pile and isinstance(statement.value, ir.Join) and not is_shuffling:
            self.ledger.append(Entry(Verb.FILLS, variable))
        if variable.type is types.FLAG and variable.role == "variable" and statement.value != ir.YES:
            self.ledger.append(Entry(Verb.CLEARS, variable))
        if variable.type == types.NUMBER:
            target = ir.Entry(variable, statement.key) if isinstance(statement, ir.SetEntry) else ir.Var(variable)
            self._change_number(target, self._entries_set_by(statement, frame), statement.value, frame)

    def _change_number(self, target: ir.Var | ir.Entry, entries: frozenset[int], value: ir.Expr, frame: Frame) -> None:
        """A bounded number is kept with `min` and `max`. The one can only bring it down, and the other up."""
        variable = target.variable
        match value:
            case ir.Min(ir.ListOf((inner, limit))) | ir.Max(ir.ListOf((inner, limit))):
                self._change_number(target, entries, inner, frame)
                low, high = bounds(self.evaluate(limit, frame))
                reset = Interval(low, -math.inf) if isinstance(value, ir.Min) else Interval(math.inf, high)
                self.resets.setdefault(variable, []).append((entries, reset))
            case ir.Add(terms) if terms.count(target) == 1:
                low, high = bounds(self.evaluate(ir.Add(tuple(term for term in terms if term != target)), frame))
                for verb, amount in ((Verb.RAISES, high), (Verb.LOWERS, -low)):
                    if amount > 0:
                        self.ledger.append(Entry(verb, variable, entries, amount))
            case _ if value != target:
                self.resets.setdefault(variable, []).append((entries, bounds(self.evaluate(value, frame))))

    # Decisions

    def ask(self, question: ir.Question, frame: Frame) -> Frame | None:
        offer, seats = question.offer, as_list(self.evaluate(question.seats, frame))
        players = domain.integers(seats.item) if isinstance(seats.item, frozenset) else None
        actions = [action for action in offer.actions if action.done]
        with self._apart() as ledger:
            ledger.append(Entry(Verb.OFFERS, offer, players))
            ledger += (self._uses(offer, action) for action in actions)
        if not (offer.once or offer.sealed):  # Who is asked is worked out afresh after each action.
            seats = domain.some_of(seats.item, len(self.model.players), is_distinct=True)
        if actions:
            self._repeating(seats, ledger)
        return super().ask(question, frame)

    def _uses(self, offer: Offer, action: Action) -> Entry | Repeated:
        """How often one player can take an action, from when it is offered until they have done."""
        use = Entry(Verb.RUNS, action)
        if offer.once:
            return use
        for quota in self.binding_quotas(offer, action):
            role = next(role for role in quota.roles if role.action is action)
            subjects = domain.some_of(self.world.everything(role.type), is_distinct=True) if role.slot else _ONCE
            if not role.in_set:  # A set may be empty, and then uses nothing up.
                return Repeated(subjects, [use._replace(amount=self.uses_allowed(quota))])
        return use._replace(amount=math.inf)

    def binding_quotas(self, offer: Offer, action: Action) -> Iterator[Quota]:
        """The limits that always apply to an action, and whose counts nothing clears while the offer stands."""
        for quota in self.model.usage.quotas:
            is_waivable = quota.clause.waivers or quota.clause.condition != ir.YES
            if not is_waivable and not offer.sealed and any(role.action is action for role in quota.roles):
                period = quota.period
                if not isinstance(period, Routine) or period.body not in self.sequels.following(offer.actions):
                    yield quota

    def uses_allowed(self, quota: Quota) -> float:
        now = self.world.moment
        self.world.suppose({})
        most = bounds(self.evaluate(quota.times, {})).high
        self.world.suppose(now)
        return max(0, most)

    # Branches and loops

    def _when(self, statement: ir.When, frame: Frame) -> Frame | None:
        self._latch = self.sequels.latches.of(statement.condition, statement.then)
        after, self._latch = super()._when(statement, frame), None
        return after

    def _take_any(self, *ways: Way) -> Frame | None:
        after, ledgers = None, list[Ledger]()
        for way in ways:
            latch, self._latch = self._latch, None
            with self._apart() as ledger:
                after = join_frames(after, self._take_way(way))
            if ledger:
                (self.latched.setdefault(latch, []) if latch else ledgers).append(ledger)
        if ledgers:
            self.ledger += ledgers[0] if len(ledgers) == 1 else [Branches(ledgers)]
        return after

    def _for(self, loop: ir.For, frame: Frame) -> Frame | None:
        items = as_list(self.evaluate(loop.source, frame))
        outer, self._stopped = self._stopped, None
        after: Frame | None = frame
        if items.parts is None or len(items.parts) > FEW:
            after = self._go_round(loop.body, frame, {loop.slot: items.item}, items)
        else:
            for part in items.parts:
                after = None if after is None else self.execute(loop.body, {**after, loop.slot: part})
        stopped, self._stopped = self._stopped, outer
        return join_frames(after, stopped)

    def _loop(self, loop: ir.Loop, frame: Frame) -> Frame | None:
        outer, self._stopped = self._stopped, None
        match loop.body:
            case (ir.WorkOff(), ir.Question(offer)) if not offer.once:  # `ask` counts the rounds of an `allow`.
                self._settle(loop.body, frame, {}, _ONCE)
            case _:
                self._go_round(loop.body, frame, {}, FOR_EVER)
        stopped, self._stopped = self._stopped, outer
        return stopped

    def _go_round(self, body: ir.Code, frame: Frame, item: Frame, items: AbstractList) -> Frame | None:
        """The frame when the items run out."""
        return self._settle(body, frame, item, items) if items.item and items.longest else frame

    def _settle(self, body: ir.Code, frame: Frame, item: Frame, items: AbstractList) -> Frame | None:
        """Find a frame that covers the start of every round. One round from there stands for each in the ledger."""
        has_grown = False
        while True:
            with self._apart() as ledger:
                after = self.execute(body, {**frame, **item})
            covering = join_frames(frame, after) or frame
            if covering == frame:
                self._repeating(items, ledger)
                return after if items.shortest else frame
            frame = self._widen_locals(frame, covering) if has_grown else covering
            has_grown = True
