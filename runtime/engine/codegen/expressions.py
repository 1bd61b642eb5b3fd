"""Python for expressions. Each method returns one, and adds to `out` the statements that must run before it."""

import ast
import enum
from collections.abc import Callable, Sequence
from typing import NamedTuple, assert_never

from scnc.runtime.engine.codegen import loops
from scnc.runtime.engine.codegen.dependence import Dependences
from scnc.runtime.engine.codegen.emitter import WORK_PER_STEP, Emitter
from scnc.runtime.engine.codegen.templates import Statements, uses
from scnc.runtime.limits import LARGEST_NUMBER
from scnc.runtime.stored.code import Expression, Operation
from scnc.runtime.stored.instructions import INSTRUCTIONS, Operand, Secret, Usage
from scnc.runtime.stored.values import KIND

_CALL_WORK = 15
_IN_BOUNDS = f"_total if abs(_total := _sum) <= {LARGEST_NUMBER} else bounded(_total)"


class Form(enum.Enum):
    """The expressions that no template can stand for."""

    LOCAL = "local"
    AT = "at"
    CALL = "call"
    AND = "and"
    OR = "or"
    IF = "if"
    OTHERWISE = "otherwise"
    LIST = "list"
    ADD = "add"
    COLUMN = "column"
    WITH = "with"
    KEPT = "kept"
    MAP_CACHE = "remembered"
    POSITION_CACHE = "settled"
    VOLATILE = "volatile"
    ANY = "any"
    FIND = "find"
    SUM = "sum"
    COLLECT = "collect"
    FLATTEN = "flatten"


# A row that has neither Python nor a form stops the import here.
_FORMS = {row: Form(row.name) for row in INSTRUCTIONS.values() if row.usage is Usage.EXPRESSION and not row.python}


class _Fold(NamedTuple):
    """How a loop makes a value: what the result starts as, how an item joins it, and how it is finished."""

    start: str
    step: str
    finish: str


_ANY = _Fold("False", "_result = True\nbreak", "_result")
_FIND = _Fold("None", "_result = _item\nbreak", "_result")
_SUM = _Fold("0", "_result += _item", "bounded(_result)")
_COLLECT = _Fold("[]", "_result.append(_item)", "tuple(_result)")
_FLATTEN = _Fold("[]", "_result += gathered(s, _item)", "tuple(_result)")


class _Cache(NamedTuple):
    look_up: str
    store: str


_MAP_CACHE = _Cache("s.board.memos.get(_key)", "_result = s.board.remember(_key, _value)")
_POSITION_CACHE = _Cache("s.position_cache.get(_key)", "_result = s.position_cache[_key] = _value")
# A key reads fields that the rule reads only of a piece that has them. Without one, nothing matches.
_KEY_OR_NO_MATCH = "try: _key = _parts\nexcept (IndexError, TypeError): _key = object()"
_GOAL_SEARCH = "goal_search(s, MOVEMENTS[_movement], DEPENDENCES[_place], _mover, _others)"
_TURN_BACK = "if _search.turns_back(s):\n try: _body\n except MISFITS: pass"

_HEAVY_LOOP = """
if len(_items) > SHORT_LOOP: _items = rounds(s, _loop, _subject, _items, _each)
else:
    s.fuel -= len(_items) * _each
    if s.fuel < 0: s.spend(0)
"""
_LIGHT_LOOP = """
if len(_items) > 1000: light_rounds(s, _loop, len(_items), _each)
else:
    s.fuel -= len(_items) * _each
    if s.fuel < 0: s.spend(0)
"""


class Expressions(Emitter):
    def __init__(self, unit: str, types: Sequence[str], dependences: Dependences, tracing: bool) -> None:
        super().__init__(unit, types, tracing)
        self.dependences = dependences

    def value(self, node: Expression, out: Statements) -> ast.expr:
        if not isinstance(node, Operation):
            return self.constant(node)
        row = node.instruction
        self.work += 1
        if row.calls:
            self.work += _CALL_WORK
            self.makes_calls = True
        if self.tracing and (piece := _whose_family(node)) is not None:
            return self.fill_expression("s.trace.family(_piece)", piece=self.value(piece, out))
        if row.python is not None:
            template = row.traced if self.tracing and row.traced else row.python
            return self.fill_expression(template, **self.operands(node, template, out))
        match form := _FORMS[row]:
            case Form.LOCAL:
                return self.slot(node.index("slot"))
            case Form.AT:
                outer = self.line
                self.move_to(node.index("span"))
                inner = self.value(node.value("inner"), out)
                self.line = outer
                return inner
            case Form.CALL:
                arguments = [self.value(argument, out) for argument in node.values("arguments")]
                return self.located(ast.Call(self.name(f"f{node.index('function')}"), [self.name("s"), *arguments], []))
            case Form.AND:
                return self.short_circuit(node.values("terms"), ast.And(), "if _result: _body", out)
            case Form.OR:
                return self.short_circuit(node.values("terms"), ast.Or(), "if not _result: _body", out)
            case Form.IF:
                return self.conditional(node, out)
            case Form.OTHERWISE:
                if candidates := loops.room_sought(node):
                    return self.finding_room(candidates, out)
                result = self.hold(self.value(node.value("preferred"), out), out)
                return self.unless_present(result, node.value("fallback"), out)
            case Form.LIST:
                items = node.values("items")
                self.work += len(items) // 8
                return self.tuple_of([self.value(item, out) for item in items])
            case Form.ADD:
                return self.fill_expression(_IN_BOUNDS, total=self.temporary(), sum=self.unbounded(node, out))
            case Form.COLUMN:
                column = self.name(f"c{node.index('column')}")
                return self.fill_expression("_column[_kind]", column=column, kind=self.value(node.value("kind"), out))
            case Form.WITH:
                self.let(node, out)
                # Held at once, since a modifier or a waiver later in the same expression may use the same slot.
                return self.hold(self.value(node.value("inner"), out), out)
            case Form.KEPT:
                return self.unless_present(self.slot(node.index("slot")), node.value("inner"), out)
            case Form.MAP_CACHE:
                key, parts = self.temporary(), self.value(node.value("key"), out)
                out += self.fill(_KEY_OR_NO_MATCH, key=key, parts=parts)
                return self.cached(node, key, _MAP_CACHE, out)
            case Form.POSITION_CACHE:
                key = self.hold(self.value(node.value("key"), out), out)
                return self.cached(node, key, _POSITION_CACHE, out)
            case Form.VOLATILE:
                out += self.fill("s.volatile = True")
                return self.value(node.value("inner"), out)
            case Form.ANY:
                return self.shared_any(node, out) or self.fold(node, _ANY, None, out)
            case Form.FIND:
                return self.fold(node, _FIND, node.value("item"), out)
            case Form.SUM:
                return self.fold(node, _SUM, node.value("item"), out)
            case Form.COLLECT:
                return self.fold(node, _COLLECT, node.value("item"), out)
            case Form.FLATTEN:
                return self.fold(node, _FLATTEN, node.value("item"), out)
            case _:
                assert_never(form)

    def operands(self, node: Operation, template: str, out: Statements) -> dict[str, ast.expr]:
        """What goes in the holes of an instruction's template."""
        row, holes = node.instruction, {}
        for name, kind in row.operands.items():
            if kind is Operand.SLOT:
                holes[name] = self.slot(node.index(name))
                continue
            if kind is Operand.VALUES:
                holes[name] = self.tuple_of([self.value(item, out) for item in node.values(name)])
                continue
            if kind is not Operand.VALUE:
                holes[name] = self.constant(node.constant(name))
                continue
            if row.only_compares:
                value = self.unbounded(node.value(name), out)
            elif row.only_counts and self.tracing:
                value = self.counted(node.value(name), out)
            else:
                value = self.value(node.value(name), out)
            if uses(template)[name] > 1 and not isinstance(value, ast.Name | ast.Constant):
                value = self.hold(value, out)
            holes[name] = value
        return holes

    def unbounded(self, node: Expression, out: Statements) -> ast.expr:
        """A value that is only compared or added to, so that a sum need not be within bounds."""
        if not isinstance(node, Operation) or _FORMS.get(node.instruction) is not Form.ADD:
            return self.value(node, out)
        terms = [self.unbounded(term, out) for term in node.values("terms")]
        self.work += 1 + len(terms) // 8
        if len(terms) != 2:
            return self.fill_expression("sum(_terms)", terms=self.tuple_of(terms))
        left, right = terms
        return self.fill_expression("_left + _right", left=left, right=right)

    def counted(self, node: Expression, out: Statements) -> ast.expr:
        """A list that is only counted. Anyone can count what a holder has, so that is not traced."""
        if isinstance(node, Operation) and node.instruction.reveals is Secret.CONTENTS and node.instruction.python:
            template = node.instruction.python
            return self.fill_expression(template, **self.operands(node, template, out))
        return self.value(node, out)

    def deferred(self, node: Expression) -> tuple[ast.expr, Statements]:
        """A value that may not be needed, with the statements that only it needs."""
        before: Statements = []
        return self.value(node, before), before

    def let(self, node: Operation, out: Statements) -> None:
        value = self.value(node.value("value"), out)
        out += self.assign(self.slot(node.index("slot")), value)

    def unless_present(self, result: ast.expr, fallback: Expression, out: Statements) -> ast.expr:
        value, before = self.deferred(fallback)
        out += self.fill("if _result is None: _body", result=result, body=before + self.assign(result, value))
        return result

    def cached(self, node: Operation, key: ast.expr, cache: _Cache, out: Statements) -> ast.expr:
        result = self.hold(self.fill_expression(cache.look_up, key=key), out)
        value, on_miss = self.deferred(node.value("inner"))
        if cache is _MAP_CACHE:
            on_miss = self.fill("s.board.note_miss()") + on_miss
        on_miss += self.fill(cache.store, result=result, key=key, value=value)
        out += self.fill("if _result is None: _body", result=result, body=on_miss)
        return result

    def short_circuit(self, terms: list[Expression], operator: ast.boolop, proceed: str, out: Statements) -> ast.expr:
        if not terms:
            return self.constant(isinstance(operator, ast.And))
        # A term that needs no statements of its own joins the run of terms before it.
        first_run = run = [self.value(terms[0], out)]
        later_runs: list[tuple[Statements, list[ast.expr]]] = []
        for value, before in map(self.deferred, terms[1:]):
            if before:
                run = []
                later_runs.append((before, run))
            run.append(value)
        if not later_runs:
            return self.joined(first_run, operator)
        result = self.hold(self.joined(first_run, operator), out)
        for before, run in later_runs:
            out += self.fill(proceed, result=result, body=before + self.assign(result, self.joined(run, operator)))
        return result

    def joined(self, run: list[ast.expr], operator: ast.boolop) -> ast.expr:
        return self.located(ast.BoolOp(operator, run)) if len(run) > 1 else run[0]

    def conditional(self, node: Operation, out: Statements) -> ast.expr:
        test = self.value(node.value("condition"), out)
        yes, before_yes = self.deferred(node.value("then"))
        no, before_no = self.deferred(node.value("otherwise"))
        if not before_yes and not before_no:
            return self.located(ast.IfExp(test, yes, no))
        result = self.hold(yes, before_yes)
        out.append(self.branch(test, before_yes, before_no + self.assign(result, no)))
        return result

    def loop(self, node: Operation, source: ast.expr, build_body: Callable[[], Statements], out: Statements) -> None:
        items = self.hold(source, out)
        work_outside, self.work = self.work, 0
        body = build_body()
        steps_each = self.constant(1 + self.work // WORK_PER_STEP)
        self.work = work_outside
        charge = self.fill(
            _HEAVY_LOOP if loops.is_heavy(node) else _LIGHT_LOOP,
            items=items,
            loop=self.loop_name(),
            subject=self.constant(loops.subject(node, self.types).value),
            each=steps_each,
        )
        rounds = self.fill("for _slot in _items: _body", slot=self.slot(node.index("slot")), items=items, body=body)
        # Dropping the items closes `rounds` at once, though the loop may have stopped early.
        closing = self.fill("_items = None", items=items) if loops.is_heavy(node) else []
        out += self.fill("if _items: _body", items=items, body=charge + rounds + closing)

    def finding_room(self, candidates: Operation, out: Statements) -> ast.expr:
        """The first of the emptiest spaces that pass the condition of `candidates`."""
        area, space = self.value(candidates.value("source"), out), self.slot(candidates.index("slot"))
        result = self.hold(self.constant(None), out)
        work_outside, self.work = self.work, 0
        test, body = self.deferred(candidates.value("condition"))
        body.append(self.branch(test, self.fill(_FIND.step, result=result, item=space), []))
        each = self.constant(5 + self.work // WORK_PER_STEP)
        self.work = work_outside
        template = "for _space in emptiest_first(s, _area, _each): _body"
        out += self.fill(template, space=space, area=area, each=each, body=body)
        return result

    def fold(self, node: Operation, fold: _Fold, item: Expression, out: Statements) -> ast.expr:
        return self.fold_over(self.value(node.value("source"), out), node, fold, item, out)

    def fold_over(self, source: ast.expr, node: Operation, fold: _Fold, item: Expression, out: Statements) -> ast.expr:
        result = self.hold(self.fill_expression(fold.start), out)

        def body() -> Statements:
            test, before_test = self.deferred(node.value("condition"))
            value, step = self.deferred(item)
            step += self.fill(fold.step, result=result, item=value)
            return [*before_test, self.branch(test, step, [])]

        self.loop(node, source, body, out)
        return self.fill_expression(fold.finish, result=result)

    def shared_any(self, node: Operation, out: Statements) -> ast.expr | None:
        """Whether any space within a mover's reach is a goal, if like movers can share the search. Otherwise None."""
        reach = _as_instruction(node.value("source"), "reach")
        if reach is None or self.tracing:
            return None
        place = self.dependences.add(reach.index("movement"), node.index("slot"), node.value("condition"))
        if place is None:
            return None
        self.work += _CALL_WORK
        self.makes_calls = True
        mover = self.hold(self.value(reach.value("mover"), out), out)
        others = self.tuple_of([self.slot(slot) for slot in self.dependences.found[place].slots])
        numbers = {"movement": self.constant(reach.index("movement")), "place": self.constant(place)}
        search = self.hold(self.fill_expression(_GOAL_SEARCH, mover=mover, others=others, **numbers), out)

        backward: Statements = []
        goals = self.goals(node, backward)
        backward += self.fill("_search.backward(s, _mover, _goals)", search=search, mover=mover, goals=goals)
        out += self.fill(_TURN_BACK, search=search, body=backward)

        result = self.hold(self.fill_expression("_search.answer(s, _mover)", search=search, mover=mover), out)
        forward: Statements = []
        ends = self.fill_expression("_search.forward(s, _mover)", search=search, mover=mover)
        found = self.fold_over(ends, node, _ANY, None, forward)
        out += self.fill("if _result is None: _body", result=result, body=forward + self.assign(result, found))
        return result

    def goals(self, node: Operation, out: Statements) -> ast.expr:
        """Every space that passes a loop's condition."""
        slot = node.index("slot")
        local = Operation(INSTRUCTIONS["local"], {"slot": slot})
        test = _as_instruction(node.value("condition"), "in")
        if test and test.value("item") == local and not self.dependences.reads_local(test.value("source"), slot):
            return self.value(test.value("source"), out)
        everywhere = self.value(Operation(INSTRUCTIONS["all_spaces"], {}), out)
        return self.fold_over(everywhere, node, _COLLECT, local, out)


def _as_instruction(node: Expression, name: str) -> Operation | None:
    """The node without the places that are wrapped around it, if it is that instruction."""
    while isinstance(node, Operation) and node.instruction.name == Form.AT.value:
        node = node.value("inner")
    return node if isinstance(node, Operation) and node.instruction.name == name else None


def _whose_family(node: Operation) -> Expression | None:
    """The piece, if this asks only for its family, which anyone can see even when its kind is hidden."""
    kind = node.value("kind") if node.instruction is INSTRUCTIONS["family"] else None
    is_of_a_piece = isinstance(kind, Operation) and kind.instruction is INSTRUCTIONS["field"]
    return (
        kind.value("piece") if isinstance(kind, Operation) and is_of_a_piece and kind.index("field") == KIND else None
    )
