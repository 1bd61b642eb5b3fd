"""A trigger that fires more often than its designer can have meant."""

from collections.abc import Iterator

from scnc.compiler import ir, types
from scnc.compiler.analysis.inspection import code_in, heading
from scnc.compiler.analysis.logic.changes import accumulates, can_meet, can_undo, cells_in, direction, reading
from scnc.compiler.analysis.logic.solver import implies
from scnc.compiler.analysis.logic.steps import Rule, Step, Write, store_of
from scnc.compiler.analysis.logic.terms import conjunction, is_closed, mentions, unnegated
from scnc.compiler.analysis.slips import mending, words
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.slips.outcomes import ORIGIN, SPACE, SUBJECT, arriving
from scnc.compiler.analysis.slips.paths import Schedule, for_anyone, routine_of, ticks
from scnc.compiler.analysis.slips.sides import favoured_by
from scnc.compiler.analysis.survey import is_ending, spoken
from scnc.compiler.model import Ending, Trigger, Variable
from scnc.dsl.diagnostics import Diagnostic, Related, Severity

_FIXED = ("option", "setting", "named piece")


def repeated(inquiry: Inquiry) -> Iterator[Diagnostic]:
    for trigger, rule in inquiry.triggers:
        if trigger.once or trigger.instead or is_ending(trigger):
            continue
        for step in rule.outcomes:
            if _piles_up(step) and (found := _Repeat(inquiry, trigger, rule, step).finding()):
                yield found
                break


def _piles_up(step: Step) -> bool:
    """Whether to do it twice is more than to do it once."""
    return isinstance(step.statement, ir.Create | ir.Log) or (step.write is not None and accumulates(step.write))


class _Repeat:
    """One step of one trigger."""

    def __init__(self, inquiry: Inquiry, trigger: Trigger, rule: Rule, step: Step) -> None:
        self.inquiry, self.rules, self.model = inquiry, inquiry.rules, inquiry.model
        self.trigger, self.rule, self.step = trigger, rule, step
        self.routine = routine_of(self.model, trigger.event)
        self._moves = (self.model.built_in.step, self.model.built_in.stops)
        self.is_on_moves = trigger.event in self._moves
        # What is asked of the game, and not of what set the trigger off.
        self.states = [term for term in step.conditions if is_closed(term)]
        logs = (one.statement for one in rule.steps if one.line == step.line and step.write)
        reasons = [part for log in logs if isinstance(log, ir.Log) for part in log.message.text[3:]]
        self.words = " ".join([trigger.label.text, *(part for part in reasons if isinstance(part, str))])

    def finding(self) -> Diagnostic | None:
        found = self._for_each_player() or self._farmed() or self._again()
        return found if found and not self._is_braked() else None

    def _report(self, severity: Severity, code: str, message: str, more: str = "") -> Diagnostic:
        help = f"To have it happen one time, write: once when {spoken(self.trigger.span)}{more}"
        cure = mending.making_once(self.trigger.node)
        if self._keeps_a_tally():  # `once` would stop the count as well.
            help, cure = f"Set a flag when it is done, and test that flag first.{more}", None
        related = (Related("this is then done again", heading(self.step.line)),)
        return Diagnostic(severity, code, message, self.trigger.span, help, related, mend=cure)

    def _keeps_a_tally(self) -> bool:
        """Whether it adds to a count that it or an ending waits for, which a single firing might never reach."""
        counts = {one.write.store for one in self.rule.steps if one.write and accumulates(one.write)}
        tests = [*self.step.conditions, *(term for _, _, way in self.inquiry.ways() for term in way.conditions)]
        return not counts.isdisjoint(reading(self.rules, *tests).stores)

    def _is_braked(self) -> bool:
        """Whether the game ends, or the firing uses up something that the step needs."""
        rules, step = self.rules, self.step
        alongside = [rule for trigger, rule in self.inquiry.triggers if trigger.event is self.trigger.event]
        needs = [*step.conditions, *(ir.Lt(ir.Number(0), ir.Len(source)) for source in step.loops)]
        needs = [term for term in needs if not self._is_out_of_step(term) and not self._is_given_back(term)]
        amounts = reading(
            rules, *(part for part in cells_in(step.statement) if not step.write or part != step.write.cell)
        )
        for other in (other for rule in alongside for other in rule.changes):
            is_sure = other in self.rule.steps and implies(step.conditions, conjunction(other.conditions))
            taken = other.statement.piece if isinstance(other.statement, ir.Put) else rules.removed_by(other)
            if is_sure and (other.ending or (self.is_on_moves and taken == SUBJECT)):
                return True
            if other is not step and other.write and other.write.store in amounts.stores:
                return True
            if any(can_undo(rules, other, term) for term in needs):
                return True
        return self._ends_the_game()

    def _ends_the_game(self) -> bool:
        """Whether an ending holds as soon as the step's own conditions do."""
        states = (rule for _, rule, _ in self.inquiry.ways() if isinstance(rule.owner, Ending))
        return any(implies(self.states, conjunction(rule.conditions)) for rule in states)

    # Once for each player

    def _for_each_player(self) -> Diagnostic | None:
        clock = next(filter(None, map(_counter_in, self.states)), None)
        if self.routine is None or clock is None or self.trigger.event.parameters or not self.step.is_change:
            return None
        read = reading(self.rules, *self.step.conditions, *self.step.loops, *self.step.statement.children())
        if self.model.built_in.active in read.stores or words.AGAIN.search(self.words):
            return None
        if Schedule(self.model, self.routine).runs_per_tick(clock) < 2:
            return None
        message = f"{self.routine.name} is run more than once in each {clock.name}, so this trigger fires each time"
        return self._report("warning", "fires-again", message)

    # Points for coming back

    def _farmed(self) -> Diagnostic | None:
        write, conditions = self.step.write, self.step.conditions
        is_placed = any(mentions(term, part) for term in conditions for part in (SPACE, ORIGIN, ir.space_of(SUBJECT)))
        if not self.is_on_moves or not is_placed or words.EACH_TIME.search(self.words):
            return None
        if write is None or direction(write) <= 0 or not self._pays_the_mover(write):
            return None
        steps = (one for rule in self._rules_on_moves() for one in rule.steps)
        if any(one.write and one.write.store is write.store and direction(one.write) < 0 for one in steps):
            return None  # What is won is lost again.
        message = "A piece can leave and come back, and gain this again each time"
        more = "\nFor points that go to whoever holds a place, declare it in a `places` table."
        return self._report("warning", "farmed-points", message, more)

    def _rules_on_moves(self) -> list[Rule]:
        self.rules.budget.spend(len(self.inquiry.triggers) // 4)
        return [rule for trigger, rule in self.inquiry.triggers if trigger.event in self._moves]

    def _pays_the_mover(self, write: Write) -> bool:
        movers = self.inquiry.owners(self.inquiry.pieces(self.rule, self.step.conditions, SUBJECT))
        match write.cell:
            case ir.Entry(variable=purse, key=key) if self._is_worth_having(purse):
                return key.member in movers if isinstance(key, ir.Named) else isinstance(key, ir.Field | ir.Var)
            case ir.Var(variable=purse):
                is_money = words.MONEY.search(words.words_of(purse))
                return bool(is_money) or favoured_by(self.inquiry, self.step, is_once=False) in movers
        return False

    def _is_worth_having(self, purse: Variable) -> bool:
        if purse is self.model.built_in.points or words.MONEY.search(words.words_of(purse)):
            return True
        tests = [term for _, _, way in self.inquiry.ways() for term in way.conditions]
        winners = [ending.subject for ending in self.model.endings if ending.subject]
        is_by_player = [kind for _, kind in purse.keys] == [types.PLAYER]
        return is_by_player and purse in reading(self.rules, *tests, *winners).stores

    def _is_given_back(self, term: ir.Expr) -> bool:
        """Whether a flag that bars the way is cleared again by the piece's own move."""
        steps = (step for rule in self._rules_on_moves() if rule is not self.rule for step in rule.steps)
        anyones = for_anyone(self.rules, term)
        clearings = (step for step in steps if step.write and step.write.value == ir.NO)
        return self.is_on_moves and any(can_meet(self.rules, step, anyones) for step in clearings)

    # A test that goes on holding

    def _again(self) -> Diagnostic | None:
        statement, happening = self.step.statement, spoken(self.trigger.span)
        name = statement.name if isinstance(statement, ir.Create) else None
        is_unique = isinstance(name, ir.Text) and name.text[0].isupper()
        is_said_once = bool(words.ONLY_ONCE.search(self.words)) and not words.EACH_PERIOD.search(self.words)
        if not is_said_once and words.AGAIN.search(self.words) and not is_unique:
            return None
        lasting = [term for term in self.states if self._lasts(term)]
        passing = [term for term in self.states if self._can_change(term) and term not in lasting]
        if any(not is_unique or not arriving(term) for term in passing) or not self._recurs():
            return None
        if is_unique or is_said_once or (lasting and words.ONE_MOMENT.search(self.words)):
            since = "Once its test holds, this" if lasting else "This"
            return self._report("warning", "fires-again", f"{since} trigger fires again each time that {happening}")
        is_a_count = not self.routine and any(
            isinstance(unnegated(term), ir.Lt) and not self._is_clock(term) for term in lasting
        )
        is_award = self.step.write and self.step.write.store is self.model.built_in.points
        is_a_visit = self.is_on_moves and any(mentions(term, SPACE) for term in self.step.conditions)
        if isinstance(statement, ir.Create) and (lasting or is_a_visit) or (is_award and is_a_count):
            since = "Once its test holds, should" if lasting else "Should"
            return self._report("note", "fires-again", f"{since} this trigger fire again each time that {happening}?")
        return None

    def _recurs(self) -> bool:
        built_in, event = self.model.built_in, self.trigger.event
        if self.routine:
            return Schedule(self.model, self.routine).runs_in(code_in(self.model.play)) > 1
        if event in (built_in.removed, built_in.placed, built_in.exits):
            pieces = self.inquiry.pieces(self.rule, self.step.conditions, SUBJECT)
            is_counted = any(isinstance(unnegated(term), ir.Lt) for term in self.states)
            return (len(pieces) > 1 or is_counted) and not any(map(self._is_the_last, self.states))
        return event.node is None or bool(self.states)

    def _is_the_last(self, term: ir.Expr) -> bool:
        """Whether a test holds only when none is left of the pieces that could set the trigger off."""
        return self.inquiry.pieces(self.rule, self.rule.conditions, SUBJECT) <= self.inquiry.victims(term)

    def _is_clock(self, term: ir.Expr) -> bool:
        return any(isinstance(cell, ir.Var) and ticks(self.model, cell.variable) for cell in cells_in(term))

    def _can_change(self, term: ir.Expr) -> bool:
        read = reading(self.rules, term)
        stores = read.stores - {self.model.built_in.active}
        return bool(read.parts) or any(not isinstance(one, Variable) or one.role not in _FIXED for one in stores)

    def _lasts(self, term: ir.Expr) -> bool:
        """Whether a test comes true in play, and then stays true."""
        if self.inquiry.victims(term) or self._is_out_of_step(term):
            return True
        if self.inquiry.dwindling(term):
            return self.trigger.event is self.model.built_in.removed
        if self._is_clock(term):
            return _is_threshold(term)
        stores = [store_of(cell) for cell in cells_in(term)]
        if (
            not stores
            or reading(self.rules, term).parts
            or any(one.stored in stores for one in self.model.usage.lasting)
        ):
            return False
        writers = [step for store in stores for _, step, _ in self.rules.writers(store)]
        anyones = for_anyone(self.rules, term)
        return bool(writers) and not any(can_undo(self.rules, step, anyones) for step in writers)

    def _is_out_of_step(self, term: ir.Expr) -> bool:
        """Whether this is `count == 3`, of a count that need not move on between two firings."""
        counter = _counter_in(term)
        if counter is None or counter.initial in term.children() or self._is_clock(term):
            return False
        writers = self.rules.writers(counter)
        if not writers or not all(direction(write) for _, _, write in writers):
            return False
        own = [test for test in self.step.conditions if test != term]
        for rule, step, _ in writers:
            is_alongside = isinstance(rule.owner, Trigger) and rule.owner.event is self.trigger.event
            if is_alongside and implies(own, conjunction(step.conditions)):
                return False
            if not is_alongside and not (self.routine and isinstance(rule.owner, Trigger)):
                return False  # It may be counted by whatever raises the event.
        return True


def _counter_in(term: ir.Expr) -> Variable | None:
    """The variable, in a test that it has got to just one number."""
    match term:
        case ir.Eq(left=ir.Var(variable=counter), right=ir.Number() | ir.Var(variable=Variable(role="option"))):
            return counter
    return None


def _is_threshold(term: ir.Expr) -> bool:
    """Whether it asks that a variable has got as far as some number."""
    match term:
        case ir.Lt(left=ir.Number(), right=ir.Var()) | ir.Not(operand=ir.Lt(left=ir.Var(), right=ir.Number())):
            return True
    return False
