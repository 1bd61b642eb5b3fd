"""What a game's box holds besides boards and pieces: decks, bags, dice, places with values, and tracks."""

from __future__ import annotations

from scnc.dsl.syntax.expressions import Titled
from scnc.dsl.syntax.nodes import Expr, Node, node
from scnc.dsl.syntax.statements import Block, Setting
from scnc.dsl.syntax.words import Label, Name, Number, Text


@node
class Deck(Node):
    name: Name
    label: Label | None
    members: tuple[Node, ...]


@node
class Card(Node):
    """`copies` is a word such as x4."""

    title: Name | Text
    copies: Name | None
    text: Label | None
    settings: tuple[Setting, ...] | None
    body: Block | None


@node
class WhenEmpty(Node):
    body: Block


@node
class Reshuffle(Node):
    pass


@node
class Bag(Node):
    name: Name
    family: Name
    label: Label | None
    members: tuple[Node, ...] | None


@node
class Face(Node):
    name: Name | Number
    label: Label | None


@node
class Die(Node):
    name: Name
    label: Label | None
    faces: tuple[Face, ...]


@node
class Places(Node):
    name: Name
    label: Label | None
    members: tuple[Node, ...]


@node
class HeldBy(Node):
    holder: Expr


@node
class HeldByLast(Node):
    family: Name


@node
class Track(Node):
    name: Name
    bounds: Expr | None
    label: Label | None
    stops: tuple[Titled | Name, ...] | None
