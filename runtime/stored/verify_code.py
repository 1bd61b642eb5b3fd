"""Checks a Program's code against the table of instructions, and that each rule is called as it expects."""

import graphlib
from collections.abc import Mapping

from scnc.runtime.limits import DEEPEST_LOOPS, Limits
from scnc.runtime.stored.code import Stored
from scnc.runtime.stored.instructions import INSTRUCTIONS, Instruction, Operand, Usage
from scnc.runtime.stored.schema import Damage, is_number, is_text
from scnc.runtime.stored.tables import Action, Function, Movement, Procedure, Tables
from scnc.runtime.stored.values import FIELD_TYPES

SLOTS = range(100_000)
_IN_EXPRESSIONS = (Usage.EXPRESSION,)
_IN_FUNCTIONS = (Usage.ANY_BODY, Usage.FUNCTION)
_IN_PROCEDURES = (Usage.ANY_BODY, Usage.PROCEDURE, Usage.JUMP)
_LIST = INSTRUCTIONS["list"]
_Rule = tuple[str, int]  # A table, and an index into it.


def check_code(tables: Tables, indexes: Mapping[str, range], limits: Limits) -> None:
    """Raises Damage. `indexes` has the range of each table."""
    _Checker(tables, indexes, limits).check()


class _Checker:
    def __init__(self, tables: Tables, indexes: Mapping[str, range], limits: Limits) -> None:
        self.tables, self.deepest = tables, 3 * limits.nesting
        attributes = max((len(family.fields) for family in tables.families), default=0)
        self.ranges = {kind: indexes[kind.value] for kind in Operand if kind.value in indexes}
        self.ranges[Operand.FIELD] = range(len(FIELD_TYPES) + attributes)
        self.call_graph: dict[_Rule, set[_Rule]] = {}
        self.owner: _Rule = ("", 0)

    def check(self) -> None:
        tables = self.tables
        for index, function in enumerate(tables.functions):
            self.start("functions", index)
            self.function(function)
        for index, procedure in enumerate(tables.procedures):
            self.start("procedures", index)
            self.procedure(procedure)
        for index, movement in enumerate(tables.movements):
            self.start("movements", index)
            self.movement(movement)
        for index, action in enumerate(tables.actions):
            self.start("actions", index)
            self.legality(action)
            self.start("advice", index)  # Apart, since advice may ask whether its own action is possible.
            self.advice(action)
        for index, offer in enumerate(tables.offers):
            self.start("offers", index)
            self.calls(offer.may_decline, 1)
            captured = {tables.actions[action].captured for action in offer.actions}
            self.need(captured <= {len(offer.context)}, "gives its actions the wrong context")
            if offer.one_order_each:
                subjects = [_outline(tables.actions[action])[:1] for action in offer.actions]
                orders_pieces = bool(subjects) and all(subject == [("piece", None)] for subject in subjects)
                self.need(offer.sealed and offer.optional and orders_pieces, "cannot give one order to each piece")
                self.need(len(offer.may_order) == len(offer.actions), "is incomplete")
            for may_order in offer.may_order:
                self.calls(may_order, 2)
        for index, value in enumerate(tables.values):
            self.start("values", index)
            self.calls(value.function, len(value.parameters))
        self.start("main", 0)
        self.calls(tables.standing, 1)
        self.calls(tables.heading, 1)
        self.runs(tables.main, 0)
        try:
            graphlib.TopologicalSorter(self.call_graph).prepare()
        except graphlib.CycleError as error:
            _, cycle = error.args
            raise Damage("calls itself", *cycle[0]) from None

    def start(self, table: str, index: int) -> None:
        self.owner = (table, index)
        self.call_graph[self.owner] = set()

    def damage(self, problem: str) -> Damage:
        return Damage(problem, *self.owner)

    def need(self, condition: bool, problem: str) -> None:
        if not condition:
            raise self.damage(problem)

    def calls(self, function: int | None, arguments: int) -> None:
        if function is not None:
            self.need(len(self.tables.functions[function].parameters) == arguments, "calls a function wrongly")
            self.call_graph[self.owner].add(("functions", function))

    def runs(self, procedure: int | None, arguments: int) -> None:
        if procedure is not None:
            self.need(self.tables.procedures[procedure].arity == arguments, "runs a procedure wrongly")

    def function(self, function: Function) -> None:
        self.ranges[Operand.SLOT] = SLOTS
        self.need(len(set(function.parameters)) == len(function.parameters), "repeats a parameter")
        self.body(function.code, _IN_FUNCTIONS)
        if function.fast is not None:
            self.body(function.fast, _IN_FUNCTIONS)

    def procedure(self, procedure: Procedure) -> None:
        self.ranges[Operand.SLOT] = range(len(procedure.locals))
        self.ranges[Operand.POINT] = range(1, len(procedure.blocks))
        self.need(procedure.arity <= len(procedure.locals) and bool(procedure.blocks), "is incomplete")
        for block in procedure.blocks:
            self.body(block, _IN_PROCEDURES)
        self.secrets(procedure)

    def secrets(self, procedure: Procedure) -> None:
        slots = [slot for resume in procedure.resumes for slot in resume.live]
        functions = [resume.handed_on for resume in procedure.resumes]
        for local in procedure.secret_locals:
            slots += (local.slot, local.label)
            functions += (function for recipe in local.recipes for function in recipe)
        for function in functions:
            if function is not None:
                slots += self.tables.functions[function].parameters
        self.need(all(slot < len(procedure.locals) for slot in slots), "describes a local that it lacks")
        is_label = (procedure.locals[local.label] == "list of Player" for local in procedure.secret_locals)
        self.need(all(is_label), "has a label of the wrong type")

    def movement(self, movement: Movement) -> None:
        """Each part is told the movement's own arguments, and then no space, one, or the two ends of a step."""
        for part in (movement.start, movement.allowance, movement.profile):
            self.calls(part, movement.arity)
        for part in (movement.may_enter, movement.must_stop, movement.may_end, movement.end_cost):
            self.calls(part, movement.arity + 1)
        for part in (movement.terms, movement.empty_terms):
            self.calls(part, movement.arity + 1)
        for part in (movement.step_cost, movement.may_cross, movement.step, movement.stops_after):
            self.calls(part, movement.arity + 2)

    def legality(self, action: Action) -> None:
        known, routes = 1 + action.captured, 0
        self.calls(action.gate, known)
        for parameter in action.parameters:
            for part in (parameter.domain, parameter.search, parameter.options):
                self.calls(part, known)
            known += 1
            for part in (parameter.check, parameter.limit, parameter.accepts, parameter.prospect):
                self.calls(part, known)
            if parameter.is_set:
                self.need(parameter.type.startswith("list of "), "has a set in the wrong place")
            else:
                self.need(parameter.options is not None, "is incomplete")
            if parameter.movement is not None:
                self.call_graph[self.owner].add(("movements", parameter.movement))
                routes += 1
        self.runs(action.effect, known + routes)
        if action.by_route is not None:
            twin = self.tables.actions[action.by_route]
            self.need(twin.captured == action.captured + 1, "gives its route the wrong context")
            self.need(_outline(twin) == _outline(action), "is judged by an action of another form")

    def advice(self, action: Action) -> None:
        actor_and_context = 1 + action.captured
        # Advice is given a list of last arguments, even for an action that has none.
        self.calls(action.advice, actor_and_context + max(1, len(action.parameters)))
        for preview in action.previews:
            self.calls(preview.function, actor_and_context + len(action.parameters))

    def body(self, code: list[Stored], allowed: tuple[Usage, ...]) -> None:
        rows = [self.instruction(statement, allowed, 0, 0) for statement in code]
        self.need(bool(rows) and rows[-1].is_final, "runs off its end")

    def instruction(self, node: Stored, allowed: tuple[Usage, ...], depth: int, loops: int) -> Instruction:
        if not (isinstance(node, list) and node and isinstance(node[0], str)):
            raise self.damage("has an unknown instruction")
        row, given = INSTRUCTIONS.get(node[0]), node[1:]
        if row is None or row.usage not in allowed:
            raise self.damage("has an unknown instruction")
        places = row.places(len(given))
        if len(places) != len(given):
            raise self.damage(f"has the wrong operands for '{row.name}'")
        if depth > self.deepest or loops > DEEPEST_LOOPS:
            raise self.damage("nests too deeply")
        if loops and row.usage is Usage.JUMP:
            raise self.damage("jumps out of a loop")
        for (name, kind), operand in zip(places, given, strict=True):
            inside = loops + 1 if name in row.repeats else loops
            if isinstance(operand, list) and kind is Operand.VALUE:
                self.instruction(operand, _IN_EXPRESSIONS, depth + 1, inside)
            elif isinstance(operand, list) and kind is Operand.CODE:
                for statement in operand:
                    self.instruction(statement, allowed, depth + 1, inside)
            elif type(operand) is int and operand in self.ranges.get(kind, ()):
                self.reference(row, name, operand, given)
            elif not _is_constant(kind, operand):
                raise self.damage(f"has a wrong operand for '{row.name}'")
        return row

    def reference(self, row: Instruction, name: str, index: int, given: list[Stored]) -> None:
        """An operand that names a rule: a function's arguments follow it, and a procedure's come last, as a list."""
        kind = row.operands[name]
        if name == row.calls:
            self.call_graph[self.owner].add((kind.value, index))
        if kind is Operand.FUNCTION:
            self.calls(index, len(given) - 1 if row.is_variadic else 1)  # Or it is told just the player.
        elif kind is Operand.PROCEDURE:
            arguments = given[-1]
            if not isinstance(arguments, list) or arguments[:1] != [_LIST.name]:
                raise self.damage("runs a procedure wrongly")
            self.runs(index, len(arguments) - 1)


def _outline(action: Action) -> list[tuple[str, int | None]]:
    return [(parameter.type, parameter.movement) for parameter in action.parameters]


def _is_constant(kind: Operand, operand: Stored) -> bool:
    if kind is Operand.VALUE:
        return operand is None or isinstance(operand, bool) or is_number(operand)
    return kind is Operand.TEXT and is_text(operand)
