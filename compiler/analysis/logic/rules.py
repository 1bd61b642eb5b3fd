"""Each rule as a list of guarded effects: what it does, and every test on the way there.

A test counts the same in a header, in a `require`, around a block, or before a `finish`. Procedures and the blocks of
events are read as if they were written out where they are run.
"""

import enum
import functools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeAlias

import attrs

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.budget import Budget, GaveUp
from scnc.compiler.analysis.inspection import Store, is_guard, stores_read, through_procedures, through_values
from scnc.compiler.analysis.logic.terms import Normaliser, conjunction, disjunction, is_small, opposite, unknowns_in
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Action, Body, Clause, Effect, Ending, Event, Routine, Trigger
from scnc.compiler.modifiers import applies
from scnc.dsl import syntax
from scnc.dsl.source import Span
from scnc.runtime.stored.instructions import Part

Owner: TypeAlias = Trigger | Action | Ending | Routine | Body
Cell: TypeAlias = ir.Var | ir.Entry | ir.Field

_REFUSALS = (Effect.FORBID, Effect.REQUIRE, Effect.LIMIT)
_DEEPEST_CALLS = 8
# In nodes. A rule that needs more is not read to its end, and nothing is concluded from it.
_WORK_FOR_A_RULE, _WORK_FOR_ALL = 10_000, 200_000
_STEPS_FOR_A_CHECK = 100_000


class Test(NamedTuple):
    """One term of the `and` of all that must hold. `clause` is None for a test in a block."""

    term: ir.Expr
    line: Span
    clause: Clause | None = None
    is_written: bool = True  # Or else the language makes it, as `remove` asks whether a piece is still there.


class Source(enum.Enum):
    """Where something that only play can tell comes from."""

    ITEM = enum.auto()
    CHANCE = enum.auto()  # A roll, a shuffle, or whether a player accepts.
    NEW_PIECE = enum.auto()
    WORKED_OUT = enum.auto()  # A name that is set again, or that stands for too much to copy.


class Unknown(NamedTuple):
    """`terms` is an item's list, a new piece's kind and owner, a roll's range, or all that a name is given."""

    source: Source
    terms: list[ir.Expr]


class Write(NamedTuple):
    """`value` is what is asked for, before any bounds stop it."""

    cell: Cell
    value: ir.Expr

    @property
    def store(self) -> Store:
        return store_of(self.cell)


def store_of(cell: Cell) -> Store:
    return cell.field if isinstance(cell, ir.Field) else cell.variable


def key_of(cell: Cell) -> ir.Expr:
    """The piece or the entry's key. A plain variable has NONE."""
    return cell.piece if isinstance(cell, ir.Field) else cell.key if isinstance(cell, ir.Entry) else ir.NONE


@attrs.frozen(eq=False)
class Step:
    """A statement with its operands in normal form. `line` is the designer's own, if one leads to it."""

    statement: ir.Statement
    tests: tuple[Test, ...]
    loops: tuple[ir.Expr, ...]
    line: Span
    write: Write | None = None

    @property
    def conditions(self) -> list[ir.Expr]:
        return [test.term for test in self.tests if test.is_written]

    @property
    def ending(self) -> Ending | None:
        return self.statement.ending if isinstance(self.statement, ir.End | ir.Conclude) else None

    @property
    def is_change(self) -> bool:
        """Whether it does more than tell, ask or roll."""
        if isinstance(self.statement, ir.Question):
            return any(action.done for action in self.statement.offer.actions)
        return not isinstance(self.statement, ir.Log | ir.Fail | ir.Dice)


@attrs.frozen(eq=False)
class Rule:
    """`tests` are those of its header, with which every step's begin. `domains` are an action's, by slot."""

    owner: Owner
    tests: tuple[Test, ...]
    steps: list[Step]
    domains: dict[int, ir.Expr]
    is_whole: bool

    @property
    def span(self) -> Span:
        return self.owner.span

    @property
    def conditions(self) -> list[ir.Expr]:
        return [test.term for test in self.tests]

    @property
    def changes(self) -> list[Step]:
        return [step for step in self.steps if step.is_change]

    @property
    def outcomes(self) -> list[Step]:
        """What it is for: its changes, or if it makes none, what it says."""
        return self.changes or [step for step in self.steps if isinstance(step.statement, ir.Log)]


class Rules:
    """Each rule is read when it is first asked for."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.model = survey, survey.model
        self.normaliser = Normaliser(survey.owns)
        self.unknowns: dict[int, Unknown] = {}
        self.entered: set[Body] = set()
        self.budget = Budget(_STEPS_FOR_A_CHECK)
        self._rules: dict[Owner, Rule] = {}
        self._unknowns_in = functools.cache(unknowns_in)
        self.read_by = functools.cache(self._read_by)

    def of(self, owner: Owner) -> Rule:
        if owner not in self._rules:
            self._rules[owner] = _Reader(self, owner).read()
        return self._rules[owner]

    @contextmanager
    def questioning(self) -> Iterator[None]:
        """Give a check a fresh budget, and leave the block quietly when that is spent."""
        self.budget = Budget(_STEPS_FOR_A_CHECK)
        with suppress(GaveUp):
            yield

    def unknown(self, source: Source, *terms: ir.Expr) -> ir.Local:
        local = self.normaliser.unknown()
        self.unknowns[local.slot] = Unknown(source, list(terms))
        return local

    def is_chancy(self, term: ir.Node) -> bool:
        """Whether it depends on a roll or on a player's consent."""
        return any(self.unknowns[slot].source is Source.CHANCE for slot in self.behind(term))

    def behind(self, term: ir.Node) -> set[int]:
        """The unknowns in a term, and those that they come from."""
        found, pending = set[int](), {*self._unknowns_in(term)}
        while pending:
            found.add(slot := pending.pop())
            pending |= {inner for part in self.unknowns[slot].terms for inner in self._unknowns_in(part)} - found
        return found

    def nodes_behind(self, terms: Iterable[ir.Node]) -> Iterator[ir.Node]:
        """The nodes of some terms, of the values that they call and of what their unknowns come from."""
        found = list(terms)
        slots = {slot for term in found for slot in self.behind(term)}
        for node in through_values([*found, *(part for slot in slots for part in self.unknowns[slot].terms)]):
            self.budget.spend(1)
            yield node

    def _read_by(self, term: ir.Node) -> tuple[frozenset[Store], Part]:
        nodes, parts = list(self.nodes_behind([term])), Part.NOTHING
        for read in {node.instruction.reads for node in nodes} - {Part.VARIABLE, Part.ENTRY, Part.FIELD}:
            parts |= read
        return frozenset(stores_read(nodes)), parts

    def _is_own(self, body: Body | None) -> bool:
        lines = (statement.span for statement in (body.code if body else ()) if isinstance(statement, ir.Line))
        return any(map(self.survey.owns, lines))

    @functools.cached_property
    def triggers(self) -> list[tuple[Trigger, Rule]]:
        """The designer's own, with the endings that wait for an event. Those that `places` makes are not theirs."""
        model, owns = self.model, self.survey.owns
        own = (one for one in model.triggers if owns(one.span) and one.module is not model.modules[0])
        return [(trigger, self.of(trigger)) for trigger in own]

    @functools.cached_property
    def actions(self) -> list[tuple[Action, Rule]]:
        """Those that the designer has written or amended."""
        owns = self.survey.owns
        return [
            (action, self.of(action))
            for action in self.model.actions
            if action.done
            and (
                owns(action.span)
                or self._is_own(action.done.body)
                or any(owns(clause.span) and clause.effect in _REFUSALS for clause in action.clauses)
            )
        ]

    @functools.cached_property
    def own(self) -> list[Rule]:
        """Between them, these hold every statement of the designer's that can run once the set-up is over."""
        model = self.model
        found = [rule for _, rule in (*self.triggers, *self.actions)]
        found += (self.of(end) for end in model.endings if end.cases is not None and self.survey.owns(end.span))
        found += (self.of(one) for one in model.routines if one.role != "procedure" and self._is_own(one.body))
        if model.play and self._is_own(model.play):
            found.append(self.of(model.play))
        # What is left is run only by a rule set, or by the set-up.
        holders: list[Routine | Event | Trigger] = [*model.routines, *model.events, *model.triggers]
        for body in (holder.body for holder in holders):
            if body and body not in self.entered and self._is_own(body) and body not in self._only_in_setup:
                found.append(self.of(body))
        return found

    @functools.cached_property
    def _only_in_setup(self) -> set[Body | None]:
        model = self.model
        setting_up = [*model.placements, *model.setups]
        early = _bodies_run(through_procedures(line for body in setting_up for line in body.code))
        others = [line for body in model.bodies if body not in early and body not in setting_up for line in body.code]
        return early and early - _bodies_run(through_procedures(others))

    @functools.cached_property
    def are_whole(self) -> bool:
        return all(rule.is_whole for rule in self.own)

    @functools.cached_property
    def _writers(self) -> dict[Store, list[tuple[Rule, Step, Write]]]:
        found: dict[Store, list[tuple[Rule, Step, Write]]] = {}
        for rule in self.own:
            for step in rule.steps:
                if step.write:
                    found.setdefault(step.write.store, []).append((rule, step, step.write))
        return found

    def writers(self, store: Store) -> list[tuple[Rule, Step, Write]]:
        """Where the designer's rules change a variable or a field, once the set-up is over."""
        return self._writers.get(store, [])

    def events_of(self, step: Step) -> list[Event]:
        """Those that a step announces."""
        match step.statement:
            case ir.Raise(event=event):
                return [event]
            case ir.Travel():
                return [self.model.built_in.step, self.model.built_in.stops]
            case ir.RunRoutine(routine=routine):
                return [event for event in (routine.starts, routine.ends) if event]
        return []

    def removed_by(self, step: Step) -> ir.Expr | None:
        match step.statement:
            case ir.Raise(event=event, arguments=arguments) if event is self.model.built_in.removed:
                return arguments.items[0]
            case ir.Remove(piece=piece):
                return piece
        return None


def _bodies_run(nodes: Iterable[ir.Node]) -> set[Body | None]:
    return {node.routine.body for node in nodes if isinstance(node, ir.RunRoutine)}


@attrs.frozen
class _Place:
    """Where the reader stands. `names` is shared with the places before and after it in one body."""

    names: dict[int, ir.Expr]
    reassigned: set[int]
    inside: tuple[Body, ...]
    tests: tuple[Test, ...]
    loops: tuple[ir.Expr, ...] = ()

    def given(self, tests: Iterable[Test]) -> "_Place":
        return attrs.evolve(self, tests=(*self.tests, *tests))


def _tests(term: ir.Expr, line: Span, clause: Clause | None = None, is_written: bool = True) -> list[Test]:
    return [Test(part, line, clause, is_written) for part in ir.conjuncts(term) if part != ir.YES]


def _unbounded(cell: Cell, value: ir.Expr) -> ir.Expr:
    store = store_of(cell)
    bounds = None if isinstance(store, ir.PieceField) else store.bounds
    for limit in (bounds.low, bounds.high) if bounds else ():
        if limit and isinstance(value, ir.Max | ir.Min) and isinstance(value.source, ir.ListOf):
            value = value.source.items[0]
    return value


class _Reader:
    def __init__(self, rules: Rules, owner: Owner) -> None:
        self._rules, self._owner = rules, owner
        self._steps: list[Step] = []
        self._domains: dict[int, ir.Expr] = {}
        self._line = owner.span
        self._most_work = min(rules.normaliser.work + _WORK_FOR_A_RULE, _WORK_FOR_ALL)
        self._is_whole = True
        built_in = rules.model.built_in
        self._bookkeeping = (built_in.active, built_in.ended, built_in.winners, built_in.by_points)

    def read(self) -> Rule:
        owner, term = self._owner, self._rules.normaliser.term
        tests: list[Test] = []
        body: Body | None
        match owner:
            case Trigger():
                tests, body = _tests(term(applies(owner.clause), {}), owner.span, owner.clause), owner.body
            case Action():
                tests, body = self._legality(owner, {}), owner.done.body if owner.done else None
            case Ending():
                tests, body = _tests(term(ir.Some(owner.cases or ir.EMPTY), {}), owner.span), owner.body
            case Routine():
                body = owner.body
            case Body():
                body = owner
        self._body(body, (), _Place({}, set(), (), tuple(tests)))
        return Rule(owner, tuple(tests), self._steps, self._domains, self._is_whole)

    def _legality(self, action: Action, names: dict[int, ir.Expr]) -> list[Test]:
        """What an action or a question requires. Limits on use are left out. A question's parameters are named."""
        term, tests = self._rules.normaliser.term, []
        for parameter in action.parameters:
            domain = ir.AllSpaces() if parameter.movement else term(parameter.domain, names)
            if action.done is None:
                names[parameter.slot] = self._rules.unknown(Source.ITEM, domain)
            else:
                self._domains[parameter.slot] = domain
            if parameter.type.name != "set":
                chosen = names.get(parameter.slot, ir.Local(parameter.slot))
                tests += _tests(self._selecting(domain, chosen), parameter.clause.span, parameter.clause)
        for clause in action.clauses:
            if clause.effect in _REFUSALS and not isinstance(clause.node, syntax.Quota):
                tests += _tests(opposite(term(applies(clause), names)), clause.span, clause)
        return tests

    def _selecting(self, source: ir.Expr, item: ir.Expr) -> ir.Expr:
        """What a list's `where` says of an item."""
        if isinstance(source, ir.Collect) and ir.is_selection(source):
            return self._rules.normaliser.term(source.condition, {source.slot: item})
        return ir.YES

    def _body(self, body: Body | None, arguments: Sequence[ir.Expr], outer: _Place) -> None:
        if body is None or body in outer.inside:
            return
        if len(outer.inside) > _DEEPEST_CALLS:
            self._is_whole = False
            return
        self._rules.entered.add(body)
        assignments = Counter(one.slot for one in ir.statements(body.code) if isinstance(one, ir.Let))
        reassigned = {slot for slot, count in assignments.items() if count > 1}
        names = {slot: self._kept(argument) for slot, argument in enumerate(arguments)}
        line = self._line
        self._code(body.code, attrs.evolve(outer, names=names, reassigned=reassigned, inside=(*outer.inside, body)))
        self._line = line

    def _kept(self, term: ir.Expr) -> ir.Expr:
        return term if is_small(term) else self._rules.unknown(Source.WORKED_OUT, term)

    def _code(self, code: ir.Code, place: _Place) -> list[Test] | None:
        """The further tests that hold once this code has run, or None if it never gets to its end."""
        start, written = len(place.tests), None
        for statement in code:
            if self._rules.normaliser.work > self._most_work:
                self._is_whole = False
                break
            if isinstance(statement, ir.Line):
                if self._rules.survey.owns(statement.span) or not self._rules.survey.owns(self._line):
                    self._line = statement.span
                written = statement.span
                continue
            further = self._statement(statement, place, written)
            if further is None:
                return None
            place, written = place.given(further) if further else place, None
        return list(place.tests[start:])

    def _statement(self, statement: ir.Statement, place: _Place, written: Span | None) -> list[Test] | None:
        """`written` is the line, if this is the first statement that it became."""
        self._rules.normaliser.work += 1 + len(place.tests) // 8
        match statement:
            case ir.Leave() | ir.Stop():
                return None
            case ir.When():
                return self._when(statement, place, written)
            case ir.For() | ir.Loop():
                return self._loop(statement, place)
            case ir.Question():
                return self._question(statement, place)
            case ir.Let():
                self._let(statement, place)
            case ir.Shuffle():
                place.names[statement.slot] = self._rules.unknown(Source.CHANCE, self._term(statement.source, place))
            case ir.Set() if statement.variable in self._bookkeeping:
                pass
            case ir.Conceal() | ir.Expose() | ir.WorkOff():
                pass
            case ir.Log():
                self._record(ir.Log(statement.message, ir.NONE, ir.EMPTY), place)
            case ir.Dice():
                count, sides = self._term(statement.count, place), self._term(statement.sides, place)
                self._record(ir.Dice(statement.offer, count, sides, ir.EMPTY, ir.NONE), place)
            case _:
                self._effect(ir.map_expressions(statement, lambda code: self._term(code, place)), place)
        return []

    def _term(self, code: ir.Expr, place: _Place) -> ir.Expr:
        return self._rules.normaliser.term(code, place.names)

    def _record(self, statement: ir.Statement, place: _Place, write: Write | None = None) -> None:
        self._steps.append(Step(statement, place.tests, place.loops, self._line, write))

    def _effect(self, statement: ir.Statement, place: _Place) -> None:
        cell: Cell
        match statement:
            case ir.Set():
                cell = ir.Var(statement.variable)
            case ir.SetEntry():
                cell = ir.Entry(statement.variable, statement.key)
            case ir.SetField():
                cell = ir.Field(statement.field, statement.piece)
            case ir.RunRoutine(routine=Routine(role="procedure", body=body)):
                return self._body(body, statement.arguments.items, place)
            case ir.Raise():
                self._record(statement, place)
                return self._body(statement.event.body, statement.arguments.items, place)
            case ir.Create():
                piece = self._rules.unknown(Source.NEW_PIECE, statement.kind, statement.owner)
                place.names[statement.slot] = piece
                made = ir.Create(piece.slot, statement.kind, statement.owner, statement.name, statement.hidden)
                return self._record(made, place)
            case _:
                return self._record(statement, place)
        return self._record(statement, place, Write(cell, _unbounded(cell, statement.value)))

    def _let(self, statement: ir.Let, place: _Place) -> None:
        slot, value = statement.slot, self._term(statement.value, place)
        if any(isinstance(part, ir.Answer) for part in ir.walk(value)):
            place.names.setdefault(slot, self._rules.unknown(Source.CHANCE, *self._range_of(value, slot, place)))
        elif slot not in place.reassigned:
            place.names[slot] = self._kept(value)
        elif isinstance(name := place.names.get(slot), ir.Local) and name.slot in self._rules.unknowns:
            self._rules.unknowns[name.slot].terms.extend([value, *(test.term for test in place.tests)])
        else:
            place.names[slot] = self._rules.unknown(Source.WORKED_OUT, value)

    def _range_of(self, value: ir.Expr, slot: int, place: _Place) -> list[ir.Expr]:
        """The least and the most of a total that has just been rolled. Of a draw, the list."""
        match value, self._steps[-1].statement:
            case ir.Sum(), ir.Dice(count=ir.Number() as count, sides=ir.Number() as sides):
                return [] if slot in place.reassigned else [count, ir.Number(count.value * sides.value)]
            case ir.Item(source=source), ir.Dice():
                return [source]
        return []

    def _when(self, branch: ir.When, place: _Place, written: Span | None) -> list[Test] | None:
        condition, line = self._term(branch.condition, place), self._line
        is_written = written is not None and written.text.startswith("if")
        passing = _tests(condition, line, is_written=is_written)
        if is_guard(branch):
            self._record(branch.then[0], place.given([Test(condition, line, is_written=False)]))
            return []
        failing = _tests(opposite(condition), line, is_written=is_written)
        return self._either(place, (passing, branch.then), (failing, branch.otherwise))

    def _either(self, place: _Place, *branches: tuple[list[Test], ir.Code]) -> list[Test] | None:
        line, ways, always_goes_on = self._line, [], True
        for tests, code in branches:
            further = None if any(test.term == ir.NO for test in tests) else self._code(code, place.given(tests))
            self._line = line
            always_goes_on = always_goes_on and further == []
            if further is not None:
                ways.append([*tests, *further])
        if always_goes_on or len(ways) < 2:
            return [] if always_goes_on else next(iter(ways), None)
        either = disjunction(conjunction(test.term for test in way) for way in ways)
        return _tests(self._kept(either), line)

    def _loop(self, loop: ir.For | ir.Loop, place: _Place) -> list[Test] | None:
        line, source = self._line, self._term(loop.source, place) if isinstance(loop, ir.For) else ir.Unknown()
        inside = attrs.evolve(place, loops=(*place.loops, source))
        if isinstance(loop, ir.For):
            if isinstance(source, ir.ListOf) and len(source.items) == 1:
                place.names[loop.slot], inside = self._kept(source.items[0]), place
            else:
                item = place.names[loop.slot] = self._rules.unknown(Source.ITEM, source)
                inside = inside.given(_tests(self._selecting(source, item), line))
        self._code(loop.body, inside)
        if any(isinstance(statement, ir.Leave) for statement in ir.statements(loop.body)):
            return _tests(self._rules.unknown(Source.WORKED_OUT, source), line)
        return []

    def _question(self, question: ir.Question, place: _Place) -> list[Test] | None:
        seats, action = self._term(question.seats, place), question.offer.actions[0]
        self._record(ir.Question(question.offer, seats, ir.EMPTY, (), ()), place)
        answers = Test(self._rules.unknown(Source.CHANCE), self._line, is_written=question.offer.optional)
        requirements = [] if action.done else self._legality(action, place.names)
        declines = answers._replace(term=ir.Not(answers.term))
        return self._either(place, ([answers, *requirements], question.taken), ([declines], question.declined))
