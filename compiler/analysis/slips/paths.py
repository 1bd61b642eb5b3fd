"""The ways through a rule, and how often the order of play comes to a routine."""

from collections.abc import Iterable, Iterator

from scnc.compiler import ir, types
from scnc.compiler.analysis.inspection import code_in
from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.logic.steps import Rule, Source
from scnc.compiler.analysis.logic.terms import conjunction, disjunction, opposite, parameters_in
from scnc.compiler.model import Action, Event, Model, Routine, Trigger, Variable


def avoiding(model: Model, ways: Iterable[list[ir.Expr]]) -> list[ir.Expr]:
    """The conditions on which none of some ways is taken, given that a thing is one of its type's members."""
    found = [opposite(conjunction(way)) for way in ways]
    for part in dict.fromkeys(ir.walk(found)):
        if isinstance(part, ir.Eq | ir.Ne) and isinstance(part.right, ir.Named):
            kind = part.right.member.type
            if kind.name in model.enums and not isinstance(part.left, ir.First | ir.Find):
                is_a_side = kind == types.PLAYER and part.right.member in model.players
                members = model.players if is_a_side else (kind.family.kinds if kind.family else None)
                found.append(
                    disjunction(ir.Eq(part.left, ir.Named(one)) for one in members or model.enums[kind.name].members)
                )
    return found


def consequences(rules: Rules, rule: Rule) -> Iterator[Rule]:
    """The triggers, anyone's, that a rule sets off directly."""
    events: dict[Event, None] = {}
    if isinstance(rule.owner, Action) and rule.owner.done:
        events[rule.owner.done] = None
    events |= dict.fromkeys(event for step in rule.steps for event in rules.events_of(step))
    return (rules.of(trigger) for event in events for trigger in event.triggers)


def shares_parameters(rule: Rule, other: Rule) -> bool:
    events = [
        one.event if isinstance(one, Trigger) else one.done if isinstance(one, Action) else one
        for one in (rule.owner, other.owner)
    ]
    return events[0] is events[1]


def for_anyone(rules: Rules, term: ir.Expr) -> ir.Expr:
    """A term with unknowns for its parameters, to set against the steps of another rule."""
    if not parameters_in(term):
        return term
    return rules.normaliser.term(term, {slot: rules.unknown(Source.WORKED_OUT) for slot in parameters_in(term)})


def routine_of(model: Model, event: Event) -> Routine | None:
    return next((routine for routine in model.routines if event in (routine.starts, routine.ends)), None)


class Schedule:
    """Counts the runs of one routine that some code is sure to make, up to two."""

    def __init__(self, model: Model, routine: Routine) -> None:
        self._model, self._routine = model, routine
        self._runs: dict[Routine, int] = {}

    def runs_in(self, code: ir.Code) -> int:
        return min(2, sum(map(self._runs_by, code)))

    def _runs_by(self, statement: ir.Statement) -> int:
        match statement:
            case ir.RunRoutine(routine=routine):
                if routine not in self._runs:
                    self._runs[routine] = (routine is self._routine) or self.runs_in(code_in(routine.body))
                return self._runs[routine]
            case ir.For(source=ir.ListOf(items=items), body=body):
                return len(items) * self.runs_in(body)
            case ir.For(source=ir.Numbers(high=ir.Number(value=times)), body=body):
                return max(0, times) * self.runs_in(body)
            case ir.For(body=body) | ir.Loop(body=body):
                return 2 * self.runs_in(body)
        return 0

    def runs_per_tick(self, clock: Variable) -> int:
        """For each time that the order of play changes a variable."""
        ticking = ticks(self._model, clock)
        if len(ticking) != 1:
            return 0
        routine, code = ticking[0]
        return 1 if routine is self._routine else self.runs_in(code)


def ticks(model: Model, variable: Variable) -> list[tuple[Routine | None, ir.Code]]:
    """The blocks of the order of play that are sure to change a variable, with their routines. It is then a clock."""

    def sets_it(code: ir.Code) -> bool:
        return any(isinstance(statement, ir.Set) and statement.variable is variable for statement in code)

    found: list[tuple[Routine | None, ir.Code]] = []
    for routine in model.routines:
        code = code_in(routine.body)
        triggers = [one for event in (routine.starts, routine.ends) if event for one in event.triggers]
        bodies = [one.body for one in triggers if one.clause.condition == ir.YES and not one.once]
        if routine.role != "procedure" and (sets_it(code) or any(sets_it(code_in(body)) for body in bodies)):
            found.append((routine, code))
    loops = (one for one in ir.statements(code_in(model.play)) if isinstance(one, ir.For | ir.Loop))
    return found + [(None, loop.body) for loop in loops if sets_it(loop.body)]
