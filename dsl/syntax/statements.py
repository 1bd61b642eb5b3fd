"""What stands in a block."""

from __future__ import annotations

from scnc.dsl.syntax.nodes import Expr, Node, node
from scnc.dsl.syntax.signatures import Parameters, TypeName
from scnc.dsl.syntax.words import Dice, Label, Name, Number

Block = tuple[Node, ...]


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
    player: Expr | None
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
class Preview(Node):
    content: Label | Block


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
    manner: Alternating | OneOrderEach | None
    label: Label | None
    secret: str | None


@node
class Require(Node):
    verb: str
    name: Name | None
    label: Label | None
    condition: Expr


@node
class Condition(Node):
    when: Expr | None
    unless: Expr | None


@node
class Prefer(Node):
    score: Expr
    label: Label | None
    condition: Condition


@node
class Skip(Node):
    phase: Name
    player: Expr | None


@node
class Exit(Node):
    pieces: Expr


@node
class TurnOver(Node):
    """`amount` is a number of steps, or the word "fully"."""

    verb: str
    pieces: Expr
    amount: Expr | str | None


@node
class Spend(Node):
    amount: Expr
    target: Expr
    label: Label | None


@node
class Deal(Node):
    count: Expr
    pile: Name
    who: Expr


@node
class Handle(Node):
    verb: str
    cards: Expr


@node
class Keep(Node):
    cards: Expr


@node
class ShuffleIn(Node):
    pieces: Expr
    pile: Name | None


@node
class RollDie(Node):
    die: Name
    name: Name
    label: Label | None
    audience: Expr | None


@node
class Activate(Node):
    query: Expr
    label: Label | None
    body: Block


@node
class AtOnce(Node):
    body: Block


@node
class Alternating(Node):
    pass


@node
class OneOrderEach(Node):
    parameter: Name


@node
class Each(Node):
    """`for each target`, which names a parameter, or `for each unit in attackers`, which names a set's members."""

    name: Name
    among: Name | None


@node
class Quota(Node):
    """`times` is a number, or the word "once" or "twice"."""

    times: Expr | str
    period: Name
    each: Each | None
    name: Name | None
    label: Label | None
    condition: Condition


@node
class Only(Node):
    quota: Quota


NamingStatement = Let | RollTotal | RollFaces | RollDie | Draw | Shuffle | Place
