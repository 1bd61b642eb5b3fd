"""What an expression looks at that play can change. One that looks at nothing of the kind is *static*."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from scnc.compiler import ir
from scnc.compiler.goals.terms import TooLarge
from scnc.compiler.model import Attribute, Value, Variable
from scnc.compiler.modifiers import applies
from scnc.runtime.stored.instructions import Part

# A read of a place that statements assign to. A field counts only if it is an Attribute.
Stored: TypeAlias = ir.Var | ir.Entry | ir.Field

_STATIC_FIELDS = (ir.PieceField.KIND, ir.PieceField.NAME, ir.PieceField.OWNER)
_STATIC_ROLES = ("option", "named piece")
_CHANGING = Part.POSITION & ~Part.MAP  # The relaxed problem takes the map as it is.
_DEEPEST_CHAIN = 40


def place_read(node: ir.Node) -> Variable | Attribute | None:
    """The variable or the attribute that this very node reads."""
    match node:
        case ir.Var(variable=variable) | ir.Entry(variable=variable):
            return variable
        case ir.Field(field=Attribute() as attribute):
            return attribute
    return None


def stored_reads(term: ir.Expr) -> dict[Stored, Variable | Attribute]:
    """Each distinct read of a variable or an attribute, outermost first, with what it reads."""
    reads: dict[Stored, Variable | Attribute] = {}
    for part in ir.walk(term):
        if isinstance(part, Stored) and (place := place_read(part)):
            reads[part] = place
    return reads


class Dependencies:
    """Follows calls, and remembers the answer for each value."""

    def __init__(self) -> None:
        self._of_values: dict[Value, frozenset[Variable | Part]] = {}

    def is_static(self, *terms: ir.Expr) -> bool:
        return next(self._of(terms, 0), None) is None

    def reads_the_turn(self, term: ir.Expr) -> bool:
        """Whether it reads a variable of the language's own, such as the phase or the active player."""
        return any(isinstance(read, Variable) and read.role == "internal" for read in self._of([term], 0))

    def _of(self, terms: Iterable[ir.Expr], depth: int) -> Iterator[Variable | Part]:
        for part in ir.walk(terms):
            match part:
                case ir.Var(variable=variable):
                    if variable.role not in _STATIC_ROLES:
                        yield variable
                case ir.Field(field=field) if field in _STATIC_FIELDS:
                    pass
                case ir.PieceCalled():
                    pass  # A name stays with its piece.
                case ir.Call(function=value):
                    yield from self._of_value(value, depth)
                case _ if part.instruction.reads & _CHANGING:
                    yield part.instruction.reads

    def _of_value(self, value: Value, depth: int) -> frozenset[Variable | Part]:
        if depth > _DEEPEST_CHAIN:
            raise TooLarge
        if value not in self._of_values:
            terms: list[ir.Expr] = []
            for clause in (value.base, *value.clauses):
                if clause is not None:
                    terms += (applies(clause), clause.amount)
            terms += (row.result for row in value.rows or ())
            self._of_values[value] = frozenset(self._of(terms, depth + 1))
        return self._of_values[value]
