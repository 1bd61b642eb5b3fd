"""The expressions that ask about the game: its variables, board, pieces and rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scnc.compiler.ir.base import node
from scnc.compiler.ir.calculations import ListOf
from scnc.compiler.ir.shapes import Expr, OfKind, OfPiece, OfRegion, OfSpace, OfTwoSpaces, PieceField, Status
from scnc.dsl.source import Span

if TYPE_CHECKING:
    from scnc.compiler.model import Action, Attribute, Family, Movement, Value, Variable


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
