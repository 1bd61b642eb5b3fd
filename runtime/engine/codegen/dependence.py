"""Works out all that a question such as `any(space in reach(m(unit)) where ...)` depends on, but for where it starts.

Two movers that agree on all of it can share one search. What each instruction reads comes from its row in the table.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from scnc.runtime.stored import tables
from scnc.runtime.stored.code import Expression, Operation, operations
from scnc.runtime.stored.instructions import Operand, Part
from scnc.runtime.stored.values import CONTROLLER, HOLDER, KIND, SPACE, STATUS

# How code uses a local: the fields that it reads, if it is a piece and no more is asked of it, and otherwise None.
Use = frozenset[int] | None

_UNUSED: Use = frozenset()
_WHEREABOUTS = (KIND, CONTROLLER, SPACE, HOLDER, STATUS)  # The fields behind `Part.PIECES`.
_FOLLOWED = Part.MAP | Part.VARIABLE | Part.ENTRY | Part.FIELD | Part.PIECES


@attrs.frozen(eq=False)
class Dependence:
    """`uses` are of the movement's arguments, and then of the locals in `slots`. `fields` are of any piece."""

    slots: tuple[int, ...]
    uses: tuple[Use, ...]
    fields: frozenset[int]
    variables: tuple[int, ...]


@attrs.define
class _Reads:
    uses: dict[int, Use] = attrs.Factory(dict)
    fields: set[int] = attrs.Factory(set)
    variables: set[int] = attrs.Factory(set)
    is_complete: bool = True  # False if the code reads something else besides, such as orders or another search.

    def use(self, slot: int, use: Use) -> None:
        before = self.uses.get(slot, _UNUSED)
        self.uses[slot] = None if before is None or use is None else before | use

    def include(self, callee: "_Reads") -> None:
        self.fields |= callee.fields
        self.variables |= callee.variables
        self.is_complete &= callee.is_complete


class Dependences:
    """Those of one Program. Generated code names each by its place in `found`."""

    def __init__(self, program: tables.Tables) -> None:
        self._program = program
        self._of_functions: dict[int, _Reads] = {}
        self.found: list[Dependence] = []

    def add(self, movement: int, slot: int, condition: Expression) -> int | None:
        """The place of a question whose goals are the values of `slot` that pass. None if it cannot be shared."""
        entry = self._program.movements[movement]
        of_goals, of_search = self._reads([condition], frozenset([slot])), _Reads()
        stops = () if entry.stops_after is None else (entry.stops_after,)
        for function in (entry.step, entry.terms, *stops):
            of_search.include(self._of_function(function))
            for place, use in enumerate(self._parameter_uses(function)):
                of_search.use(place, use)
        of_search.include(of_goals)
        if not of_search.is_complete:
            return None
        uses = (*(of_search.uses.get(place) for place in range(entry.arity)), *of_goals.uses.values())
        fields, variables = frozenset(of_search.fields), tuple(of_search.variables)
        self.found.append(Dependence(tuple(of_goals.uses), uses, fields, variables))
        return len(self.found) - 1

    def reads_local(self, code: Expression, slot: int) -> bool:
        return slot in self._reads([code], frozenset()).uses

    def _of_function(self, index: int) -> _Reads:
        if index not in self._of_functions:
            self._of_functions[index] = self._reads(operations(self._program.functions[index].code), frozenset())
        return self._of_functions[index]

    def _parameter_uses(self, function: int) -> list[Use]:
        uses = self._of_function(function).uses
        return [uses.get(slot, _UNUSED) for slot in self._program.functions[function].parameters]

    def _reads(self, code: Iterable[Expression], own_slots: frozenset[int]) -> _Reads:
        reads = _Reads()
        # Each node waits with the use that is made of its value, and the slots that are bound around it.
        pending: list[tuple[Expression, Use, frozenset[int]]] = [(node, None, own_slots) for node in code]
        while pending:
            node, use, bound = pending.pop()
            if not isinstance(node, Operation):
                continue
            if node.instruction.name != "local":
                self._note(node, reads)
                pending += ((part, part_use, bound | binds) for part, part_use, binds in self._parts(node))
            elif node.index("slot") not in bound:
                reads.use(node.index("slot"), use)
        return reads

    def _note(self, node: Operation, reads: _Reads) -> None:
        row = node.instruction
        if row.name != "settled":  # A cache reads just what the code inside it does.
            reads.is_complete &= row.reads in _FOLLOWED
        if Part.PIECES in row.reads:
            reads.fields.update(_WHEREABOUTS)
        for name, kind in row.operands.items():
            if kind is Operand.FIELD:
                reads.fields.add(node.index(name))
            elif kind is Operand.VARIABLE:
                reads.variables.add(node.index(name))
            elif kind is Operand.FUNCTION:
                reads.include(self._of_function(node.index(name)))

    def _parts(self, node: Operation) -> Iterator[tuple[Expression, Use, frozenset[int]]]:
        """What is inside a node, how each part is used, and the slot that the node binds for it, if any."""
        row = node.instruction
        for name, parts in _operands(node).items():
            uses: Sequence[Use] = [None] * len(parts)
            if row.calls == "function":
                uses = self._parameter_uses(node.index("function"))
            elif "field" in row.operands:
                uses = [frozenset([node.index("field")])]
            binds: frozenset[int] = frozenset()
            if name in row.repeats or (row.name, name) == ("with", "inner"):
                binds = frozenset([node.index("slot")])
            yield from ((part, use, binds) for part, use in zip(parts, uses, strict=True))


def _operands(node: Operation) -> Mapping[str, Sequence[Expression]]:
    """Those that are code."""
    found: dict[str, Sequence[Expression]] = {}
    for name, kind in node.instruction.operands.items():
        if name == "key" and "inner" in node.operands:
            continue  # A cache's key names a whole piece, of which its rule may read only a field.
        if kind is Operand.VALUE:
            found[name] = [node.value(name)]
        elif kind is Operand.VALUES:
            found[name] = node.values(name)
        elif kind is Operand.CODE:
            found[name] = node.code(name)
    return found
