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
