"""The syntax tree. Each class is built by the rule of the same name in `grammar/scn.lark`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar, dataclass_transform

import attrs

from scnc.dsl.source import Span

T = TypeVar("T")


def _define(cls: type[T]) -> type[T]:
    no_hook = attrs.setters.NO_OP
    define = attrs.define(init=True, eq=False, repr=False, slots=False, match_args=False, on_setattr=no_hook)
    return define(cls)


@dataclass_transform(eq_default=False, field_specifiers=(attrs.field,))
def node(cls: type[T]) -> type[T]:
    """An attrs class. Completing them all would slow every start-up, so each waits for its first node."""

    def first_init(self: T, *fields: Any, **named: Any) -> None:
        _define(cls).__init__(self, *fields, **named)

    if cls.__bases__ == (object,):
        return _define(cls)  # The others inherit its field.
    cls.__init__ = first_init  # type: ignore[method-assign, assignment]
    return cls


@node
class Node:
    span: Span

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.span.text[:40]!r}>"


class Expr(Node):
    pass


def children(parent: Node) -> Iterator[Node]:
    pending: list[Any] = list(reversed(vars(parent).values()))
    while pending:
        value = pending.pop()
        if isinstance(value, Node):
            yield value
        elif isinstance(value, tuple):
            pending += reversed(value)


def walk(root: Node) -> Iterator[Node]:
    """A node and all below it, in the order of the text."""
    yield root
    for child in children(root):
        yield from walk(child)


# Words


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


# Types and parameters


@node
class NamedType(Node):
    name: Name
    kind: str | None


@node
class ContainerType(Node):
    container: str
    item: TypeName


@node
class Parameter(Node):
    name: Name
    type: TypeName | None
    domain: Expr | None
    where: Expr | None
    label: Label | None


@node
class Destination(Node):
    name: Name
    movement: Call


# Expressions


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


# Statements


@node
class Let(Node):
    name: Name
    type: TypeName | None
    value: Expr


@node
class Set(Node):
    target: Expr
    value: Expr


@node
class Add(Node):
    amount: Expr
    target: Expr


@node
class Take(Node):
    amount: Expr
    target: Expr


@node
class If(Node):
    condition: Expr
    then: Block
    otherwise: Block | None


@node
class For(Node):
    query: Expr
    body: Block


@node
class Repeat(Node):
    times: Expr | None
    body: Block


@node
class While(Node):
    condition: Expr
    body: Block


@node
class Jump(Node):
    word: str


@node
class Run(Node):
    name: Name
    arguments: tuple[Expr, ...]
    player: Expr | None


@node
class Raise(Node):
    name: Name
    arguments: tuple[Expr, ...]


@node
class End(Node):
    name: Name
    arguments: tuple[Expr, ...]


@node
class Lot(Node):
    count: Number
    what: Name


@node
class SingleLot(Node):
    what: Expr


@node
class Setting(Node):
    name: Name
    value: Expr | None


@node
class Place(Node):
    hidden: str | None
    lots: tuple[Lot | SingleLot, ...]
    name: Name | None
    owner: Expr | None
    way: str | None
    where: Expr | None
    settings: tuple[Setting, ...] | None


@node
class Move(Node):
    piece: Expr
    way: str
    where: Expr


@node
class Dispose(Node):
    verb: str
    pieces: Expr


@node
class Give(Node):
    pieces: Expr
    player: Expr


@node
class Reveal(Node):
    secret: Expr
    audience: Expr | None


@node
class AlterSpace(Node):
    verb: str
    feature: Expr
    space: Expr


@node
class AlterSide(Node):
    verb: str
    feature: Expr
    here: Expr
    there: Expr


@node
class RollTotal(Node):
    dice: Dice
    name: Name
    label: Label | None
    audience: Expr | None


@node
class RollFaces(Node):
    count: Expr
    sides: Expr | None
    name: Name
    label: Label | None
    audience: Expr | None


@node
class Draw(Node):
    name: Name
    items: Expr
    label: Label | None
    audience: Expr | None


@node
class Shuffle(Node):
    items: Expr
    name: Name


@node
class Say(Node):
    label: Label


@node
class Tell(Node):
    audience: Expr
    label: Label


@node
class Award(Node):
    points: Expr
    player: Expr
    label: Label | None


@node
class Ask(Node):
    always: str | None
    verb: str
    player: Expr
    name: Name
    parameters: Parameters
    label: Label | None
    secret: str | None
    body: Block
    otherwise: Block | None


@node
class Allow(Node):
    always: str | None
    verb: str
    who: Expr
    one: str | None
    actions: tuple[Name, ...]
    label: Label | None
    secret: str | None


@node
class Require(Node):
    verb: str
    name: Name | None
    label: Label | None
    condition: Expr


@node
class Prefer(Node):
    score: Expr
    label: Label | None
    condition: Condition


@node
class Skip(Node):
    phase: Name
    player: Expr | None


# Declarations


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


@node
class Public(Node):
    names: tuple[Name, ...]


@node
class Note(Node):
    role: str
    label: Label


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
    initial: Expr | None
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


@node
class Target(Node):
    name: Name
    parameters: tuple[Name, ...] | None


@node
class Condition(Node):
    when: Expr | None
    unless: Expr | None


@node
class Change(Node):
    effect: str
    amount: Expr


@node
class Forbid(Node):
    target: Target
    name: Name | None
    label: Label
    condition: Condition


@node
class Oblige(Node):
    target: Target
    name: Name | None
    label: Label
    condition: Condition
    goal: Expr | None


@node
class Modify(Node):
    target: Target
    change: Change
    name: Name | None
    label: Label
    condition: Condition


@node
class Waive(Node):
    target: Target
    label: Label
    condition: Condition


@node
class ReplaceValue(Node):
    name: Name
    label: Label | None
    base: Expr


@node
class ReplaceBlock(Node):
    name: Name
    label: Label | None
    body: Block


@node
class Happening(Node):
    subject: tuple[Name, ...]
    verb: str | None
    object: Expr | None


@node
class Trigger(Node):
    once: str | None
    instead: str | None
    happening: Happening
    name: Name | None
    label: Label | None
    condition: Condition
    body: Block


@node
class SharedOutcome(Node):
    result: str


@node
class PlayerOutcome(Node):
    players: Expr
    fate: str
    points: Expr | None


@node
class Ending(Node):
    name: Name
    parameters: Parameters
    label: Label
    happening: Happening | None
    query: Expr | None
    condition: Condition
    outcome: SharedOutcome | PlayerOutcome


@node
class Advice(Node):
    target: Target
    score: Expr
    label: Label | None
    condition: Condition


# Boards


@node
class Spot(Node):
    first: Name | Number
    second: Name | Number | None


@node
class Rectangle(Node):
    corner: Spot
    opposite: Spot


@node
class Within(Node):
    reach: Number
    centre: Spot


@node
class Edge(Node):
    side: Name
    layer: Name | None


@node
class Area(Node):
    patches: tuple[Node, ...]
    excepted: tuple[Node, ...] | None


@node
class LinkEnd(Node):
    area: Area
    through: Name | None


@node
class Hop(Node):
    arrow: str
    end: LinkEnd


@node
class Link(Node):
    kind: Name
    start: LinkEnd
    hops: tuple[Hop, ...]


@node
class Drawing(Node):
    role: str
    grid: Grid


@node
class Fill(Node):
    terrain: Name
    columns: Number
    rows: Number


@node
class Region(Node):
    role: str
    name: Name
    title: Text | None
    terrain: Name | None
    area: Area


@node
class Paint(Node):
    role: str
    feature: Name
    area: Area


@node
class SideLine(Node):
    feature: Name
    way: str
    area: Area


@node
class SideBetween(Node):
    feature: Name
    atop: Area
    below: Area


@node
class SideFacing(Node):
    feature: Name
    area: Area
    directions: tuple[Name, ...]


@node
class Box(Node):
    name: Name
    title: Text | None
    terrain: Name | None
    x: Number | None
    y: Number | None


@node
class Board(Node):
    name: Name
    title: Text | None
    words: tuple[Name, ...]
    items: tuple[Node, ...]


# Campaigns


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


# Tests


@node
class Given(Node):
    body: Block


@node
class SetOption(Node):
    name: Name
    value: str


@node
class FixedDice(Node):
    mode: Name | None
    faces: tuple[Number, ...]


@node
class Do(Node):
    player: Name
    action: str


@node
class Refuse(Node):
    player: Name
    action: str
    because: Text


@node
class Reload(Node):
    pass


@node
class Expect(Node):
    condition: Expr


@node
class ExpectNames(Node):
    what: str
    names: tuple[Name, ...]


@node
class ExpectHeard(Node):
    player: Expr
    verb: str
    words: Text


@node
class Test(Node):
    title: Text
    steps: tuple[Node, ...]


TypeName = NamedType | ContainerType
Parameters = tuple[Parameter | Destination, ...]
Block = tuple[Node, ...]
NamingStatement = Let | RollTotal | RollFaces | Draw | Shuffle | Place
