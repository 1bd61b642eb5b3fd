"""Expressions."""

from __future__ import annotations

from scnc.dsl.syntax.nodes import Expr, Node, node
from scnc.dsl.syntax.words import Name, Number, Text


@node
class Origin(Node):
    name: Name
    items: Expr


@node
class Query(Expr):
    item: Expr
    sources: tuple[Origin, ...]
    where: Expr | None
    order: Expr | None


@node
class Choice(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@node
class Otherwise(Expr):
    preferred: Expr
    fallback: Expr


@node
class Or(Expr):
    terms: tuple[Expr, ...]


@node
class And(Expr):
    terms: tuple[Expr, ...]


@node
class Not(Expr):
    operand: Expr


@node
class Compare(Expr):
    left: Expr
    operator: str
    right: Expr


@node
class Is(Expr):
    subject: Expr
    negated: str | None
    first: Name
    second: Name | None
    complement: Expr | None


@node
class Deed(Expr):
    player: Expr
    verb: str
    action: Name
    arguments: tuple[Expr, ...]


@node
class Select(Expr):
    pieces: Expr
    operator: str
    right: Expr


@node
class Range(Expr):
    low: Expr
    high: Expr


@node
class Titled(Expr):
    key: Expr
    title: Text


@node
class OpenRange(Expr):
    bound: Expr
    direction: str


@node
class Term(Node):
    operator: str
    operand: Expr


@node
class Chain(Expr):
    first: Expr
    terms: tuple[Term, ...]


@node
class Signed(Expr):
    sign: str
    operand: Expr


@node
class Attribute(Expr):
    subject: Expr
    name: Name | Number


@node
class Index(Expr):
    subject: Expr
    keys: tuple[Expr, ...]


@node
class ListOf(Expr):
    items: tuple[Expr, ...]


@node
class Call(Expr):
    name: Name
    arguments: tuple[Expr, ...]


@node
class EachPlayer(Expr):
    pass


@node
class Did(Expr):
    """`unit did march this phase`."""

    subject: Expr
    negated: str | None
    action: Name
    period: Name


@node
class Portion(Expr):
    """`within 2 of E4`, `top 3 of Orders`."""

    word: Name
    count: Number
    whole: Expr


@node
class Rim(Expr):
    """`east edge`."""

    side: Name


@node
class Succession(Expr):
    """`8 then 4`: a value for each step, or the keys of a sort."""

    values: tuple[Expr, ...]


@node
class Anywhere(Expr):
    """`anywhere in Line`, in an order of battle."""

    word: Name
    area: Expr


@node
class Due(Expr):
    """`turn 4`, in an order of battle."""

    word: Name
    turn: Number


@node
class Precedence(Expr):
    """`first where TEST` or `last where TEST`, as a key of a sort."""

    word: Name
    test: Expr
