"""Adds the ledgers up over a whole game: how often a task runs, how many pieces there are, how high a number goes.

Each answer is worked out when it is first asked for, from the tasks that could bear on it. A question that comes
round to itself, as when a trigger sets itself off, has no bound.
"""

import math
from collections.abc import Callable, Iterable

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.bookkeeper import Bookkeeper
from scnc.compiler.analysis.forecast.domain import AbstractList, Interval, PieceClass, bounds, one
from scnc.compiler.analysis.forecast.ledger import Branches, Entry, Ledger, Repeated, Verb
from scnc.compiler.analysis.forecast.operations import constant
from scnc.compiler.analysis.forecast.record import Task
from scnc.compiler.analysis.forecast.sequels import body_of
from scnc.compiler.analysis.forecast.world import Pieces
from scnc.compiler.analysis.inspection import code_in
from scnc.compiler.model import Action, Body, Bounds, Effect, Offer, Variable

_LONGEST_CHAIN = 40  # Of tasks that set one another going. Beyond it there is taken to be no bound.


def _product(first: float, second: Callable[[], float]) -> float:
    """Nought times infinity is nought. The second is worked out only if it matters."""
    return first * factor if first and (factor := second()) else 0


class Totals:
    """`main_line` has walked a whole game. `keeper` is for rehearsing whatever that set going."""

    def __init__(self, main_line: Bookkeeper, keeper: Bookkeeper) -> None:
        self._main_line, self._keeper = main_line, keeper
        self._model, self._sequels = keeper.model, keeper.sequels
        self._answers: dict[Entry, float] = {}
        self._placements = frozenset(self._model.placements)
        self._chain = 0
        self._ledgers: dict[tuple[Task, PieceClass | None], Ledger] = {}
        self._ranges: dict[tuple[Variable, frozenset[int]], Interval] = {}
        self._doers: dict[object, dict[Task, None]] = {}  # The tasks with a statement about each subject.
        for task in self._sequels.tasks:
            for statement in self._sequels.statements(task):
                match statement:
                    case ir.Create():
                        self._doers.setdefault(None, {})[task] = None
                    case ir.Set(subject) | ir.SetEntry(subject) | ir.Question(subject):
                        self._doers.setdefault(subject, {})[task] = None

    def runs(self, task: Task) -> float:
        most = self._total(Entry(Verb.RUNS, task))
        if isinstance(task, Action):
            most = min(most, self._uses_in_a_game(task))
        return min(most, self._runs_let_through(task))

    def openings(self, offer: Offer, player: int) -> float:
        return self._total(Entry(Verb.OFFERS, offer, frozenset([player])))

    def draws(self, pile: Variable) -> float:
        return self._total(Entry(Verb.DRAWS, pile))

    def fills(self, pile: Variable) -> float:
        return self._total(Entry(Verb.FILLS, pile))

    def in_one_run(self, task: Task, question: Entry) -> float:
        """What a task itself can do, without those that it sets going."""
        return self._in(self._ledger(task), question)

    def made(self, pieces: Pieces) -> float:
        return self._total(Entry(Verb.MAKES, among=frozenset(pieces)))

    def most_at_once(self, pieces: Pieces) -> float:
        kinds = (self._keeper.kinds[kind] for kind in {piece.kind for piece in pieces})
        return min(sum(kind.details.get("counters", math.inf) for kind in kinds), self.made(pieces))

    def range_of(self, variable: Variable, entries: frozenset[int]) -> Interval:
        """A number is what it was last set to, and what has been added since."""
        if (variable, entries) not in self._ranges:
            ranges = [self._range_of_entry(variable, entry) for entry in entries]
            lows, highs = zip(*ranges, strict=True)
            self._ranges[variable, entries] = Interval(min(lows), max(highs))
        return self._ranges[variable, entries]

    def _range_of_entry(self, variable: Variable, entry: int) -> Interval:
        gained, lost = (self._total(Entry(verb, variable, frozenset([entry]))) for verb in (Verb.RAISES, Verb.LOWERS))
        for task in self._doers.get(variable, ()):
            if self.runs(task):
                self._ledger(task)  # For what it sets the number to.
        resets = [reset for keeper in (self._main_line, self._keeper) for reset in keeper.resets.get(variable, ())]
        starts = [bounds(constant(variable.initial)), *(value for entries, value in resets if entry in entries)]
        lowest, highest = min(start.low for start in starts), max(start.high for start in starts)
        limits = variable.bounds or Bounds(None, None)
        floor, ceiling = (bounds(constant(limit or ir.Unknown())) for limit in (limits.low, limits.high))
        return Interval(max(lowest - lost, min(lowest, floor.low)), min(highest + gained, max(highest, ceiling.high)))

    def _runs_let_through(self, task: Task) -> float:
        """By `once`, or by a flag that the task needs clear and then sets."""
        needs, actor = list[ir.Expr](), None
        if trigger := self._sequels.triggers.get(task):
            if trigger.once:
                return 1
            needs = [trigger.clause.condition]
        elif isinstance(task, Action) and self._is_done_at_once(task):
            rules = (one for one in task.clauses if one.effect in (Effect.REQUIRE, Effect.FORBID) and not one.waivers)
            needs, actor = [ir.negate(rule.condition) for rule in rules], ir.Local(task.actor)
        flags = self._sequels.latches.catches(ir.all_of(*needs), code_in(body_of(task)), actor)
        seats = len(self._model.enums["Player"].members)
        runs = ((seats if flag.keys else 1) + self._total(Entry(Verb.CLEARS, flag)) for flag in flags)
        return min(runs, default=math.inf)

    def _is_done_at_once(self, action: Action) -> bool:
        """Whether its own effects always follow its tests."""
        if action.done is None or any(trigger.instead for trigger in action.done.triggers):
            return False
        return not any(offer.sealed and action in offer.actions for offer in self._model.offers)

    def _uses_in_a_game(self, action: Action) -> float:
        most = math.inf
        offers = [offer for offer in self._model.offers if action in offer.actions]
        for quota in self._model.usage.quotas:
            is_binding = all(quota in self._keeper.binding_quotas(offer, action) for offer in offers)
            role = next((role for role in quota.roles if role.action is action), None)
            if quota.period == "game" and is_binding and role and not role.slot:
                most = min(most, self._keeper.uses_allowed(quota) * len(self._model.players))
        return most

    def _total(self, question: Entry) -> float:
        if question not in self._answers:
            if self._chain >= _LONGEST_CHAIN:
                return math.inf
            self._answers[question] = math.inf
            self._chain += 1
            found = self._in_the_main_line(question)
            for task in self._bearing_on(question):
                if math.isinf(found):
                    break
                found += self._in_all_runs(task, question)
            for keeper in (self._main_line, self._keeper):
                found += sum(self._in_part(Branches(ledgers), question) for ledgers in list(keeper.latched.values()))
            self._chain -= 1
            self._answers[question] = found
        return self._answers[question]

    def _in_the_main_line(self, question: Entry) -> float:
        if question.subject in self._placements:  # There may be thousands, and each runs just once.
            return 1
        return self._in(self._main_line.ledger, question)

    def _bearing_on(self, question: Entry) -> Iterable[Task]:
        if question.verb is not Verb.RUNS:
            return self._doers.get(question.subject, ())
        assert isinstance(question.subject, Body | Action)
        return [task for task in self._sequels.before.get(question.subject, ()) if isinstance(task, Body | Action)]

    def _in_all_runs(self, task: Task, question: Entry) -> float:
        """A piece is removed just once, which bounds the triggers on that however many attacks there are."""
        found = _product(self.runs(task), lambda: self.in_one_run(task, question))
        trigger = self._sequels.triggers.get(task)
        if not found or trigger is None or trigger.instead or trigger.event is not self._model.built_in.removed:
            return found
        assert isinstance(task, Body)
        removed = self._keeper.world.pieces(self._keeper.world.cells[task][0])
        made = [piece for piece in sorted(removed) if self.made(frozenset([piece]))]
        each = {piece: self._in(self._ledger(task, piece), question) for piece in made}
        by_class = sum(amount * self.made(frozenset([piece])) for piece, amount in each.items() if amount)
        counting = frozenset(piece for piece, amount in each.items() if amount)
        return min(found, by_class, _product(max(each.values(), default=0), lambda: self.made(counting)))

    def _ledger(self, task: Task, subject: PieceClass | None = None) -> Ledger:
        if (task, subject) not in self._ledgers:
            self._ledgers[task, subject] = self._keeper.rehearse(task, None if subject is None else one(subject))
        return self._ledgers[task, subject]

    def _in(self, ledger: Ledger, question: Entry) -> float:
        self._keeper.budget.spend(1 + len(ledger) // 8)
        return sum(self._in_part(part, question) for part in ledger)

    def _in_part(self, part: Entry | Repeated | Branches, question: Entry) -> float:
        if isinstance(part, Entry):
            return part.amount if part.answers(question) else 0
        if isinstance(part, Branches):
            return max(self._in(branch, question) for branch in part.ledgers)
        return _product(self._in(part.ledger, question), lambda: self._length(part.items))

    def _length(self, items: AbstractList) -> float:
        things = items.item
        if not items.is_distinct or not isinstance(things, frozenset):
            return items.longest
        pieces = frozenset(thing for thing in things if isinstance(thing, PieceClass))
        return min(items.longest, len(things - pieces) + (self.made(pieces) if pieces else 0))
