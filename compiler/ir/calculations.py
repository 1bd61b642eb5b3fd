"""The expressions that work on their operands alone: logic, numbers and lists."""

from __future__ import annotations

from scnc.compiler.ir.base import node
from scnc.compiler.ir.shapes import Binary, Comparison, Expr, Gathering, ItemInList, OfList, OfNumber, Search, Variadic

# Logic


@node("not")
class Not(Expr):
    operand: Expr


@node("and")
class And(Variadic):
    pass


@node("or")
class Or(Variadic):
    pass


@node("if")
class If(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@node("otherwise")
class Otherwise(Expr):
    preferred: Expr
    fallback: Expr


@node("eq")
class Eq(Comparison):
    pass


@node("ne")
class Ne(Comparison):
    pass


@node("lt")
class Lt(Comparison):
    pass


@node("le")
class Le(Comparison):
    pass


@node("gt")
class Gt(Comparison):
    pass


@node("ge")
class Ge(Comparison):
    pass


# Numbers


@node("neg")
class Neg(OfNumber):
    pass


@node("abs")
class Abs(OfNumber):
    pass


@node("add")
class Add(Variadic):
    pass


@node("mul")
class Mul(Binary):
    pass


@node("div")
class Div(Binary):
    pass


@node("mod")
class Mod(Binary):
    pass


@node("larger")
class Larger(Binary):
    pass


@node("smaller")
class Smaller(Binary):
    pass


# Lists


@node("list")
class ListOf(Expr):
    items: tuple[Expr, ...]


@node("numbers")
class Numbers(Expr):
    low: Expr
    high: Expr


@node("among")
class Among(ItemInList):
    pass


@node("in")
class In(ItemInList):
    pass


@node("position")
class Position(ItemInList):
    pass


@node("len")
class Len(OfList):
    pass


@node("some")
class Some(OfList):
    pass


@node("item")
class Item(Expr):
    source: Expr
    place: Expr


@node("first")
class First(OfList):
    pass


@node("last")
class Last(OfList):
    pass


@node("weighed")
class Weighed(OfList):
    """The same list, with its whole size charged in steps."""


@node("slice")
class Slice(Expr):
    source: Expr
    start: Expr
    stop: Expr


@node("join")
class Join(Binary):
    pass


@node("without")
class Without(Binary):
    pass


@node("distinct")
class Distinct(OfList):
    pass


@node("reversed")
class Reversed(OfList):
    pass


@node("sorted_by")
class SortedBy(OfList):
    """The items of some pairs of a key and an item, in the order of the keys."""


@node("min")
class Min(OfList):
    pass


@node("max")
class Max(OfList):
    pass


@node("any")
class Exists(Search):
    pass


@node("find")
class Find(Gathering):
    pass


@node("sum")
class Sum(Gathering):
    pass


@node("collect")
class Collect(Gathering):
    pass


@node("flatten")
class Flatten(Gathering):
    pass
