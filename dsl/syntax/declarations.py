"""A file's headings, and the declarations that bring in names."""

from __future__ import annotations

from scnc.dsl.syntax.nodes import Expr, Node, node
from scnc.dsl.syntax.signatures import Parameters, TypeName
from scnc.dsl.syntax.statements import Block, Condition, Setting
from scnc.dsl.syntax.words import Label, Name, Number, Text


@node
class Version(Node):
    number: Number


@node
class Heading(Node):
    role: str
    title: Text


@node
class Use(Node):
    what: Name | Text
    settings: tuple[Setting, ...] | None


@node
class Public(Node):
    names: tuple[Name, ...]


@node
class Note(Node):
    """`subjects` are the rules that it puts into words, and `see` those that it refers the reader to."""

    role: str
    subjects: tuple[Name, ...] | None
    label: Label
    see: tuple[Name, ...] | None
    condition: Condition


@node
class Style(Node):
    name: Name
    value: Text | None


@node
class Styled(Node):
    name: Name
    styles: tuple[Style, ...]


@node
class Roster(Node):
    role: str
    members: tuple[Styled, ...]


@node
class Labelled(Node):
    name: Name
    label: Label | None


@node
class Enum(Node):
    name: Name
    members: tuple[Labelled, ...]


@node
class Variable(Node):
    secret: str | None
    name: Name
    keys: Parameters
    type: TypeName
    bounds: Expr | None
    initial: Expr | None
    until: Name | None
    shown_during: Name | None
    label: Label | None


@node
class Column(Node):
    name: Name
    type: TypeName
    default: Expr | None
    label: Label | None


@node
class SecretWhenHeld(Node):
    pass


@node
class SecretFaceDown(Node):
    pass


@node
class Show(Node):
    names: tuple[Name, ...]


@node
class Row(Node):
    cells: tuple[tuple[Expr, ...], ...]


@node
class Family(Node):
    secret: str | None
    name: Name
    label: Label | None
    members: tuple[Node, ...]


@node
class Extend(Node):
    name: Name
    members: tuple[Node, ...]


@node
class ExtendWith(Node):
    name: Name
    additions: tuple[Labelled, ...]


@node
class Option(Node):
    role: str
    name: Name
    type: TypeName
    default: Expr
    allowed: Expr | None
    label: Label


@node
class Value(Node):
    name: Name
    parameters: Parameters
    type: TypeName
    label: Label | None
    base: Expr


@node
class Table(Node):
    name: Name
    parameters: Parameters
    type: TypeName
    label: Label | None
    members: tuple[Node, ...]


@node
class Part(Node):
    name: Name
    label: Label | None
    value: Expr


@node
class Movement(Node):
    name: Name
    parameters: Parameters
    label: Label | None
    parts: tuple[Part, ...]


@node
class Action(Node):
    name: Name
    parameters: Parameters
    label: Label | None
    body: Block


@node
class Event(Node):
    name: Name
    parameters: Parameters
    label: Label | None
    body: Block | None


@node
class Routine(Node):
    role: str
    name: Name
    parameters: Parameters
    label: Label | None
    body: Block


@node
class Main(Node):
    role: str
    body: Block
