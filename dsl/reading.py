"""Questions about a syntax tree that need no names resolved, so that the checker and the tools read it alike."""

from fractions import Fraction

from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake

_MOST_DIGITS_IN_A_FRACTION = 2


def as_query(node: syntax.Expr) -> syntax.Query:
    return node if isinstance(node, syntax.Query) else syntax.Query(node.span, node, (), None, None)


def head_of(node: syntax.Expr) -> syntax.Origin:
    """The `x in LIST` that a query or a `for` starts with."""
    query = as_query(node)
    head = query.item
    if (
        query.sources
        or not isinstance(head, syntax.Compare)
        or head.operator != "in"
        or not isinstance(head.left, syntax.Name)
    ):
        raise Mistake(
            "syntax",
            "Expected a new name, `in`, and a list here",
            head.span,
            "For example: unit in Piece where unit.owner == Red",
        )
    return syntax.Origin(head.span, head.left, head.right)


def is_blank(argument: syntax.Expr) -> bool:
    return isinstance(argument, syntax.Name) and argument.text == "_"


def sides_of(condition: syntax.Expr) -> list[syntax.Expr]:
    """The parts of an expectation whose values are shown when it fails."""
    if isinstance(condition, syntax.Compare):
        return [condition.left, condition.right]
    return [condition.subject] if isinstance(condition, syntax.Is) else []


def whole_number(node: syntax.Number) -> int:
    digits = node.text.lstrip("0") or "0"
    if len(digits) > 16 or int(digits) >= 2**53:
        raise Mistake("too-large", "This number is too large", node.span, f"The largest is {2**53 - 1:,}.")
    return int(digits)


def fraction_parts(node: syntax.Expr) -> tuple[syntax.Number, syntax.Number] | None:
    """The two numbers of an expression that is only one number over another."""
    match node:
        case syntax.Chain(
            first=syntax.Number() as above, terms=(syntax.Term(operator="/", operand=syntax.Number() as below),)
        ):
            return above, below
    return None


def written_fraction(cost: syntax.Expr) -> Fraction | None:
    """A fraction that is small enough for a step's cost, such as 1/2."""
    parts = fraction_parts(cost)
    if parts is None or not all(
        part.text.isdecimal() and len(part.text) <= _MOST_DIGITS_IN_A_FRACTION for part in parts
    ):
        return None
    numerator, denominator = (int(part.text) for part in parts)
    return Fraction(numerator, denominator) if denominator else None
