"""What a game is played with: players, terrain, places, families of pieces and variables."""

from __future__ import annotations

from typing import Literal, TypedDict

import attrs

from scnc.compiler import ir, types
from scnc.compiler.ir import Expr
from scnc.compiler.model.symbols import Signature, Symbol
from scnc.compiler.types import Type
from scnc.dsl import syntax


class Details(TypedDict, total=False):
    """What a file says of a player, a terrain or a kind, in the order in which it says it."""

    colour: str
    symbol: str
    sloping: bool
    counters: int
    text: str  # What is printed on a card.
    picture: str  # Its digest.
    steps: int
    side: int  # Whose a named unit is.


@attrs.define(eq=False, repr=False)
class Member(Symbol):
    """A named constant: a player, terrain, kind, region, direction or member of an enumeration."""

    type: Type
    index: int
    role: str
    details: Details = attrs.Factory(lambda: Details())
    is_named_unit: bool = False  # A kind that has just one piece, for which its name also stands.
    piece: Variable | None = None  # Holds that piece, unless its family can be hidden.
    node: syntax.Styled | syntax.Board | syntax.Region | None = attrs.field(default=None, kw_only=True)

    @property
    def noun(self) -> str:
        return self.role


@attrs.define(eq=False, repr=False)
class Enumeration(Symbol):
    type: Type
    members: list[Member] = attrs.Factory(list)
    node: syntax.Enum | syntax.Die | None = attrs.field(default=None, kw_only=True)


@attrs.define(eq=False, repr=False)
class Box(Symbol):
    space: int = 0
    node: syntax.Box = attrs.field(kw_only=True)


@attrs.frozen
class Bounds:
    """What a number stays between. An open end is None."""

    low: Expr | None
    high: Expr | None


@attrs.define(eq=False, repr=False)
class Attribute(Symbol):
    """A `column` of a table of kinds, or a `var` of each piece. `index` is its column or field."""

    family: Family
    is_column: bool
    index: int
    type: Type = types.UNKNOWN
    secret: bool = False
    initial: Expr = ir.NONE  # Unknown for a column that every kind must fill in.
    values: dict[int, Expr] = attrs.Factory(dict)  # By kind, for a column.
    later: list[Attribute] = attrs.Factory(list)  # The same column on a piece's second step, third step and so on.
    bounds: Bounds | None = None
    node: syntax.Column | syntax.Variable | None = attrs.field(default=None, kw_only=True)


@attrs.define(eq=False, repr=False)
class Family(Symbol):
    index: int
    secret: bool
    attributes: list[Attribute] = attrs.Factory(list)
    kinds: list[Member] = attrs.Factory(list)
    show: list[str] = attrs.Factory(list)
    secret_when_held: bool = False
    is_ever_held: bool = False
    steps: Attribute | None = None  # The column of how many each kind has, if any has more than one.
    steps_lost: Attribute | None = None
    sole_kind: Member | None = None  # Of a family with no table.
    step_word: str = "step"
    arrivals: dict[str, Attribute] = attrs.Factory(dict)  # The columns `due` and `entry` of an order of battle.
    node: syntax.Family | syntax.Deck = attrs.field(kw_only=True)
    role = "family of pieces"

    @property
    def noun(self) -> str:
        return "deck" if self.is_deck else self.role

    @property
    def is_deck(self) -> bool:
        return isinstance(self.node, syntax.Deck)

    @property
    def declared_attributes(self) -> list[Attribute]:
        """Without those that the compiler keeps for itself."""
        return [attribute for attribute in self.attributes if attribute.node is not None]

    @property
    def is_secret_inside(self) -> bool:
        return self.secret_when_held or (self.secret and self.is_ever_held)

    @property
    def hides_pieces(self) -> bool:
        return self.secret or self.secret_when_held

    @property
    def keeps_secrets(self) -> bool:
        return self.hides_pieces or any(attribute.secret for attribute in self.attributes)


@attrs.define(eq=False, repr=False)
class Variable(Symbol):
    role: Literal["variable", "option", "setting", "named piece", "internal"]
    type: Type = types.UNKNOWN
    keys: Signature = attrs.Factory(list)
    secret: bool = False
    initial: Expr = ir.NONE
    range: tuple[int, int] | None = None
    bounds: Bounds | None = None
    choices: list[int] | None = None  # What an option may be, or what a set may hold, as a Program stores them.
    node: syntax.Variable | syntax.Option | syntax.Place | None = attrs.field(default=None, kw_only=True)

    @property
    def noun(self) -> str:
        return self.role
