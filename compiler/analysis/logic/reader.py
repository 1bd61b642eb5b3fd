"""Reads a rule's code as guarded effects.

A test counts the same in a header, in a `require`, around a block, or before a `finish`. Procedures and the blocks of
events are read as if they were written out where they are run.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import attrs

from scnc.compiler import ir
from scnc.compiler.analysis.inspection import REFUSALS, begins_with, is_guard
from scnc.compiler.analysis.logic.steps import Cell, Owner, Rule, Source, Step, Test, Unknown, Write, store_of
from scnc.compiler.analysis.logic.terms import Normaliser, conjunction, disjunction, is_small, opposite
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Action, Body, Clause, Ending, Routine, Trigger
from scnc.compiler.modifiers import applies
from scnc.dsl import syntax
from scnc.dsl.source import Span

_DEEPEST_CALLS = 8
# In nodes. A rule that needs more is not read to its end, and nothing is concluded from it.
_WORK_FOR_A_RULE, _WORK_FOR_ALL = 10_000, 200_000


class Library:
    """What the rules of one scenario share as they are read. `entered` has the blocks that have been."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.model = survey, survey.model
        self.normaliser = Normaliser(survey.owns)
        self.unknowns: dict[int, Unknown] = {}
        self.entered: set[Body] = set()

    def unknown(self, source: Source, *terms: ir.Expr) -> ir.Local:
        local = self.normaliser.unknown()
        self.unknowns[local.slot] = Unknown(source, list(terms))
        return local

    def read(self, owner: Owner) -> Rule:
        return _Reader(self, owner).read()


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
    def __init__(self, library: Library, owner: Owner) -> None:
        self._library, self._owner = library, owner
        self._steps: list[Step] = []
        self._domains: dict[int, ir.Expr] = {}
        self._line = owner.span
        self._most_work = min(library.normaliser.work + _WORK_FOR_A_RULE, _WORK_FOR_ALL)
        self._is_whole = True
        built_in = library.model.built_in
        self._bookkeeping = (built_in.active, built_in.ended, built_in.winners, built_in.by_points)

    def read(self) -> Rule:
        owner, term = self._owner, self._library.normaliser.term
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
        term, tests = self._library.normaliser.term, []
        for parameter in action.parameters:
            domain = ir.AllSpaces() if parameter.movement else term(parameter.domain, names)
            if action.done is None:
                names[parameter.slot] = self._library.unknown(Source.ITEM, domain)
            else:
                self._domains[parameter.slot] = domain
            if parameter.type.name != "set":
                chosen = names.get(parameter.slot, ir.Local(parameter.slot))
                tests += _tests(self._selecting(domain, chosen), parameter.clause.span, parameter.clause)
        for clause in action.clauses:
            if clause.effect in REFUSALS and not isinstance(clause.node, syntax.Quota):
                tests += _tests(opposite(term(applies(clause), names)), clause.span, clause)
        return tests

    def _selecting(self, source: ir.Expr, item: ir.Expr) -> ir.Expr:
        """What a list's `where` says of an item."""
        if isinstance(source, ir.Collect) and ir.is_selection(source):
            return self._library.normaliser.term(source.condition, {source.slot: item})
        return ir.YES

    def _body(self, body: Body | None, arguments: Sequence[ir.Expr], outer: _Place) -> None:
        if body is None or body in outer.inside:
            return
        if len(outer.inside) > _DEEPEST_CALLS:
            self._is_whole = False
            return
        self._library.entered.add(body)
        assignments = Counter(one.slot for one in ir.statements(body.code) if isinstance(one, ir.Let))
        reassigned = {slot for slot, count in assignments.items() if count > 1}
        names = {slot: self._kept(argument) for slot, argument in enumerate(arguments)}
        line = self._line
        self._code(body.code, attrs.evolve(outer, names=names, reassigned=reassigned, inside=(*outer.inside, body)))
        self._line = line

    def _kept(self, term: ir.Expr) -> ir.Expr:
        return term if is_small(term) else self._library.unknown(Source.WORKED_OUT, term)

    def _code(self, code: ir.Code, place: _Place) -> list[Test] | None:
        """The further tests that hold once this code has run, or None if it never gets to its end."""
        start, written = len(place.tests), None
        for statement in code:
            if self._library.normaliser.work > self._most_work:
                self._is_whole = False
                break
            if isinstance(statement, ir.Line):
                if self._library.survey.owns(statement.span) or not self._library.survey.owns(self._line):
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
        self._library.normaliser.work += 1 + len(place.tests) // 8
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
                place.names[statement.slot] = self._library.unknown(Source.CHANCE, self._term(statement.source, place))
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
        return self._library.normaliser.term(code, place.names)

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
                piece = self._library.unknown(Source.NEW_PIECE, statement.kind, statement.owner)
                place.names[statement.slot] = piece
                made = ir.Create(piece.slot, statement.kind, statement.owner, statement.name, statement.hidden)
                return self._record(made, place)
            case _:
                return self._record(statement, place)
        return self._record(statement, place, Write(cell, _unbounded(cell, statement.value)))

    def _let(self, statement: ir.Let, place: _Place) -> None:
        slot, value = statement.slot, self._term(statement.value, place)
        if any(isinstance(part, ir.Answer) for part in ir.walk(value)):
            place.names.setdefault(slot, self._library.unknown(Source.CHANCE, *self._range_of(value, slot, place)))
        elif slot not in place.reassigned:
            place.names[slot] = self._kept(value)
        elif isinstance(name := place.names.get(slot), ir.Local) and name.slot in self._library.unknowns:
            self._library.unknowns[name.slot].terms.extend([value, *(test.term for test in place.tests)])
        else:
            place.names[slot] = self._library.unknown(Source.WORKED_OUT, value)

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
        is_written = written is not None and begins_with(written, "if")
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
                item = place.names[loop.slot] = self._library.unknown(Source.ITEM, source)
                inside = inside.given(_tests(self._selecting(source, item), line))
        self._code(loop.body, inside)
        if any(isinstance(statement, ir.Leave) for statement in ir.statements(loop.body)):
            return _tests(self._library.unknown(Source.WORKED_OUT, source), line)
        return []

    def _question(self, question: ir.Question, place: _Place) -> list[Test] | None:
        seats, action = self._term(question.seats, place), question.offer.actions[0]
        self._record(ir.Question(question.offer, seats, ir.EMPTY, (), ()), place)
        answers = Test(self._library.unknown(Source.CHANCE), self._line, is_written=question.offer.optional)
        requirements = [] if action.done else self._legality(action, place.names)
        declines = answers._replace(term=ir.Not(answers.term))
        return self._either(place, ([answers, *requirements], question.taken), ([declines], question.declined))
