"""A campaign's chapters, and what passes between them."""

from __future__ import annotations

from scnc.dsl.syntax.nodes import Expr, Node, node
from scnc.dsl.syntax.signatures import TypeName
from scnc.dsl.syntax.words import Label, Name, Number, Text


@node
class Chapter(Node):
    name: Name
    label: Label | None
    scenario: Name | Text
    lines: tuple[Node, ...]


@node
class Prerequisite(Node):
    label: Label
    condition: Expr


@node
class ChapterOption(Node):
    name: Name
    value: Expr


@node
class Carry(Node):
    name: Name
    value: Expr
    condition: Expr | None


@node
class MostPoints(Node):
    points: Number


@node
class Carried(Node):
    name: Name
    type: TypeName
    default: Expr | None
    label: Label


@node
class Advantage(Node):
    name: Name
    label: Label
    cost: Number
    chapter: Name
    option: Name
