"""The expressions of the IR: a class for each instruction that gives a value."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, Self, TypeAlias

from scnc.compiler.ir.base import Node, node
from scnc.dsl.source import Span
from scnc.runtime.stored import values
from scnc.runtime.stored.instructions import VARIES, Failure, Instruction, Operand, Part, Secret, Usage

if TYPE_CHECKING:
    from scnc.compiler.model import Action, Attribute, Family, Member, Movement, Value, Variable
    from scnc.compiler.units import ActionUnit, Function


class Expr(Node):
    """A node that gives a value."""


class PieceField(enum.IntEnum):
    """What every piece has, besides the attributes of its family."""

    KIND = values.KIND
    NAME = values.NAME
    OWNER = values.OWNER
    CONTROLLER = values.CONTROLLER
    SPACE = values.SPACE
    HOLDER = values.HOLDER
    STATUS = values.STATUS
    FACING = values.FACING
    HIDDEN = values.HIDDEN


class Status(enum.IntEnum):
    RESERVE = values.RESERVE
    IN_PLAY = values.IN_PLAY
    GONE = values.GONE


def _constant(*fields: str) -> Instruction:
    return Instruction(
        name="constant",
        usage=Usage.EXPRESSION,
        operands=dict.fromkeys(fields, Operand.VALUE),
        result=VARIES,
        reads=Part.NOTHING,
        writes=Part.NOTHING,
        reveals=Secret.NOTHING,
        fails=Failure.NEVER,
    )


_CONSTANT, _MEMBER, _NOTHING = _constant("value"), _constant("member"), _constant()

# Constants. A Program writes each as a bare JSON value, but here a space is not a number.


@node()
class Literal(Expr):
    value: int


@node(_CONSTANT)
class Number(Literal):
    pass


@node(_CONSTANT)
class Flag(Literal):
    value: bool


@node(_CONSTANT)
class Space(Literal):
    pass


@node(_CONSTANT)
class StatusLiteral(Literal):
    value: Status


@node(_CONSTANT)
class FamilyLiteral(Literal):
    """A family's index, to compare with `FamilyOf`."""


@node(_MEMBER)
class Named(Expr):
    """A player, terrain, kind, region, phase, direction or member of an enumeration."""

    member: Member


@node(_NOTHING)
class Absent(Expr):
    pass


@node(_NOTHING)
class Unknown(Expr):
    """Stands for what has a mistake in it, or what an analysis cannot know. No Program holds one."""


@node("text")
class Text(Expr):
    text: str


# Shapes that several instructions share


@node()
class Binary(Expr):
    left: Expr
    right: Expr


@node()
class Comparison(Binary):
    pass


@node()
class Variadic(Expr):
    terms: tuple[Expr, ...]


@node()
class OfNumber(Expr):
    number: Expr


@node()
class OfList(Expr):
    source: Expr


@node()
class ItemInList(Expr):
    item: Expr
    source: Expr


@node()
class OfSpace(Expr):
    space: Expr


@node()
class OfTwoSpaces(Expr):
    here: Expr
    there: Expr


@node()
class OfRegion(Expr):
    region: Expr


@node()
class OfKind(Expr):
    kind: Expr


@node()
class OfPiece(Expr):
    piece: Expr


@node()
class Search(Expr):
    """A loop that puts each item of `source` in `slot`, and passes over those that fail `condition`."""

    slot: int
    source: Expr
    condition: Expr

    def over(self, source: Expr, condition: Expr) -> Self:
        """The same loop over other items."""
        return type(self)(self.slot, source, condition)


@node()
class Gathering(Search):
    item: Expr

    def over(self, source: Expr, condition: Expr) -> Self:
        return type(self)(self.slot, source, condition, self.item)


@node()
class Deed(Expr):
    """In `pattern`, none matches any argument."""

    action: Action
    player: Expr
    pattern: ListOf


@node()
class Moving(Expr):
    """`mover` gives the list of the movement's arguments. In checked code it is a ListOf."""

    movement: Movement
    mover: Expr


@node()
class MovingTo(Moving):
    target: Expr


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


# Names for values


@node("local")
class Local(Expr):
    slot: int


@node("at")
class At(Expr):
    """Says where `inner` is written, in case it fails."""

    span: Span
    inner: Expr


@node("variable")
class Var(Expr):
    variable: Variable


@node("entry")
class Entry(Expr):
    """Several keys make a ListOf."""

    variable: Variable
    key: Expr


# The board


@node("all_spaces")
class AllSpaces(Expr):
    pass


@node("terrain")
class Terrain(OfSpace):
    pass


@node("marks")
class Marks(OfSpace):
    pass


@node("elevation")
class Elevation(OfSpace):
    pass


@node("region")
class Region(OfSpace):
    pass


@node("layer")
class Layer(OfSpace):
    pass


@node("cell")
class Cell(OfSpace):
    pass


@node("neighbours")
class Neighbours(OfSpace):
    pass


@node("directions")
class Directions(OfSpace):
    pass


@node("sides")
class Sides(OfTwoSpaces):
    pass


@node("distance")
class Distance(OfTwoSpaces):
    pass


@node("steps")
class Steps(OfTwoSpaces):
    pass


@node("lines")
class Lines(OfTwoSpaces):
    pass


@node("direction")
class Direction(OfTwoSpaces):
    pass


@node("region_terrain")
class RegionTerrain(OfRegion):
    pass


@node("region_spaces")
class RegionSpaces(OfRegion):
    pass


@node("in_region")
class InRegion(Expr):
    space: Expr
    region: Expr


@node("within")
class Within(Expr):
    centre: Expr
    reach: Expr


@node("beyond")
class Beyond(Expr):
    space: Expr
    direction: Expr


@node("turned")
class Turned(Expr):
    space: Expr
    direction: Expr
    sides: Expr


# Pieces


@node("field")
class Field(Expr):
    field: Attribute | PieceField
    piece: Expr


@node("column")
class Column(Expr):
    column: Attribute
    kind: Expr


@node("family")
class FamilyOf(OfKind):
    pass


@node("supply")
class Supply(OfKind):
    pass


@node("roster")
class Roster(Expr):
    """Without a family it lists every piece, and with NONE for a controller, everyone's."""

    family: Family | None
    controller: Expr
    status: Status


@node("occupants")
class Occupants(OfSpace):
    pass


@node("occupants_of")
class OccupantsOf(Expr):
    spaces: Expr


@node("contents")
class Contents(Expr):
    holder: Expr


@node("named")
class PieceCalled(Expr):
    name: Expr


@node("witnesses")
class Witnesses(OfPiece):
    pass


# Play, and other rules


@node("answer")
class Answer(Expr):
    pass


@node("call")
class Call(Expr):
    function: Value
    arguments: tuple[Expr, ...]


@node("can")
class Can(Deed):
    pass


@node("ordered")
class Ordered(Deed):
    pass


@node("orders")
class Orders(Deed):
    """The arguments of each sealed order that fits."""


@node("reach")
class Reach(Moving):
    pass


@node("route")
class Route(MovingTo):
    pass


@node("route_cost")
class RouteCost(MovingTo):
    pass


@node("journey")
class Journey(Moving):
    origin: Expr
    targets: Expr


# What only lowering and the optimiser write


@node()
class Lowered(Expr):
    """No checked code holds one of these."""


@node("call")
class CallFunction(Lowered):
    function: Function
    arguments: tuple[Expr, ...]


@node("can")
class CanMeet(Lowered):
    """`Can`, of an action that the compiler made to stand for meeting an obligation."""

    action: ActionUnit
    player: Expr
    pattern: ListOf


@node("plays")
class Plays(Lowered):
    """The first `length` arguments of each legal action, with one member, or none, in place of each set."""

    action: ActionUnit
    player: Expr
    length: Expr


@node()
class LookAhead(Lowered):
    """`options` lists a player's ways to meet duties. An action meets the duties in `met`, and uses up `spent`."""

    options: Function
    player: Expr
    met: Expr
    spent: Expr


@node("shortfall")
class Shortfall(LookAhead):
    """How many fewer duties can be met in all after that action."""


@node("contested")
class Contested(LookAhead):
    """The plays that meet the duties which that action meets, or takes means from."""


@node("unaware")
class Unaware(Lowered):
    function: Function
    arguments: tuple[Expr, ...]


@node("quiet")
class Quiet(Lowered):
    pass


@node("easy_end")
class EasyEnd(Lowered):
    movement: Movement
    mover: Expr


@node("kin")
class Kin(Lowered):
    kind: Expr
    family: Family | None
    controller: Expr
    status: Status


@node("occupied")
class Occupied(Lowered):
    space: Expr


@node("nearby")
class Nearby(Lowered):
    space: Expr


@node("row")
class Row(Lowered):
    piece: Expr


@node("row_field")
class RowField(Lowered):
    field: Attribute | PieceField
    row: Expr


@node("with")
class With(Lowered):
    slot: int
    value: Expr
    inner: Expr


@node("kept")
class Kept(Lowered):
    slot: int
    inner: Expr


@node("volatile")
class Volatile(Lowered):
    inner: Expr


@node()
class Cached(Lowered):
    key: Expr
    inner: Expr


@node("remembered")
class Remembered(Cached):
    pass


@node("settled")
class Settled(Cached):
    pass


AnyExpr: TypeAlias = (
    Number | Flag | Space | StatusLiteral | FamilyLiteral | Named | Absent | Unknown | Text | Not | And | Or | If
    | Otherwise | Eq | Ne | Lt | Le | Gt | Ge | Neg | Abs | Add | Mul | Div | Mod | Larger | Smaller | ListOf
    | Numbers | Among | In | Position | Len | Some | Item | First | Last | Weighed | Slice | Join | Without | Distinct
    | Reversed | SortedBy | Min | Max | Exists | Find | Sum | Collect | Flatten | Local | At | Var | Entry | AllSpaces
    | Terrain | Marks | Elevation | Region | Layer | Cell | Neighbours | Directions | Sides | Distance | Steps | Lines
    | Direction | RegionTerrain | RegionSpaces | InRegion | Within | Beyond | Turned | Field | Column | FamilyOf
    | Supply | Roster | Occupants | OccupantsOf | Contents | PieceCalled | Witnesses | Answer | Call | Can | Ordered
    | Reach | Route | RouteCost | Journey | CallFunction | CanMeet | Quiet | EasyEnd | Kin | Occupied | Nearby | Row
    | RowField | With | Kept | Volatile | Remembered | Settled | Unaware | Orders | Plays | Shortfall | Contested
)  # fmt: skip

Constant: TypeAlias = Number | Flag | Space | StatusLiteral | FamilyLiteral | Named | Absent


def variant(code: Expr) -> AnyExpr:
    """The same node, typed so that mypy can tell whether a `match` has a case for every class."""
    return code  # type: ignore[return-value]  # The forecast calls this too often to afford a `cast`.
