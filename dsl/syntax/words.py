"""Single words, and labels."""

from __future__ import annotations

from scnc.dsl.syntax.nodes import Expr, Node, node


@node
class Name(Expr):
    text: str


@node
class Number(Expr):
    text: str


@node
class Text(Expr):
    text: str


@node
class Dice(Node):
    text: str


@node
class Grid(Node):
    text: str


@node
class Label(Node):
    ruling: str | None
    words: Text
