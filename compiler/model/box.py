"""The rest of a game's box: decks and bags, dice with faces, places with values, tracks, and the order of battle."""

from __future__ import annotations

import attrs

from scnc.compiler.ir import Expr
from scnc.compiler.model.components import Attribute, Enumeration, Family, Member, Variable
from scnc.compiler.model.play import Event
from scnc.compiler.model.rules import Value
from scnc.compiler.model.symbols import Label, Module, Symbol
from scnc.dsl import syntax
from scnc.dsl.source import Span


@attrs.define(eq=False, repr=False)
class Pile(Symbol):
    """A deck or a bag. Its pieces are in reserve, where nobody controls them, and `contents` lists them, top first."""

    family: Family = attrs.field(init=False)
    contents: Variable = attrs.field(init=False)
    when_empty: Event | None = None
    remaking: Event | None = None  # Makes the contents anew in another order, if they can be hidden.


@attrs.define(eq=False, repr=False)
class Bag(Pile):
    was_seen: Variable | None = None  # Whether anyone has looked inside since it was shuffled.
    node: syntax.Bag = attrs.field(kw_only=True)


@attrs.define(eq=False, repr=False)
class Deck(Pile):
    """Its name is its family's. A hand is the cards that a player controls, less those `on_table`."""

    discards: Variable = attrs.field(init=False)
    on_table: Variable = attrs.field(init=False)  # Those being played, and those `kept`.
    kept: Variable = attrs.field(init=False)
    playable: Value | None = None  # Made only if some card has a requirement.
    cards: dict[Member, tuple[Module, syntax.Card]] = attrs.Factory(dict)  # The last line for each, and its file.
    node: syntax.Deck = attrs.field(kw_only=True)


@attrs.define(eq=False, repr=False)
class Die(Enumeration):
    """Its members are its different faces. One with numbers on its faces has none, and its type is number."""

    faces: list[Expr] = attrs.Factory(list)  # One for each side.
    node: syntax.Die = attrs.field(kw_only=True)


@attrs.define(eq=False)
class PlaceColumn:
    value: Value  # Takes any space.
    default: Expr
    cells: dict[int, Expr] = attrs.Factory(dict)  # By space.


@attrs.define(eq=False, repr=False)
class Places(Symbol):
    """`rule` says who holds one of them. Without it, that is the last side to have entered with a piece of `taker`."""

    titles: dict[int, str] = attrs.Factory(dict)  # For each of its spaces, in order. Empty where it has none.
    columns: dict[str, PlaceColumn] = attrs.Factory(dict)
    first_holders: dict[int, Expr] = attrs.Factory(dict)
    rule: Value | None = None
    taker: Family | None = None
    node: syntax.Places = attrs.field(kw_only=True)

    @property
    def noun(self) -> str:
        return "table of places"


@attrs.frozen
class Track:
    """A number that is drawn. `position` takes a player, or nothing."""

    name: str
    label: Label
    position: Value
    low: Value
    high: Value
    stops: list[tuple[int, int, str]]  # The first and last boxes that have a title.


@attrs.define(eq=False)
class Deployment:
    """A row of an order of battle. A unit with neither spaces nor a bag, or that is `due` later, waits in reserve."""

    kind: Member
    span: Span
    spaces: list[int] = attrs.Factory(list)
    is_chosen: bool = False  # Whether its player picks among the spaces.
    is_reduced: bool = False
    is_revealed: bool = False  # Whether one of a secret family starts face up.
    due: int = 0
    bag: Bag | None = None
    settings: list[tuple[Attribute, Expr]] = attrs.Factory(list)


@attrs.define(eq=False)
class GameBox:
    piles: list[Pile] = attrs.Factory(list)
    dice: list[Die] = attrs.Factory(list)
    places: list[Places] = attrs.Factory(list)
    tracks: dict[str, Track] = attrs.Factory(dict)  # A later line for the same number takes the place of an earlier.
    order_of_battle: dict[Member, Deployment] = attrs.Factory(dict)
    titled: dict[str, list[Member]] = attrs.Factory(dict)  # The named units and the cards, by title.
    last_holders: Variable | None = None
    holder: Value | None = None  # Who holds any space.
    shown: dict[Family, dict[str, Value]] = attrs.Factory(dict)  # The values that `show` lines name.
    spent: dict[Family, Value] = attrs.Factory(dict)
    held_fire: HeldFire | None = None

    def deck_of(self, family: Family | None) -> Deck | None:
        return next((pile for pile in self.piles if isinstance(pile, Deck) and pile.family is family), None)


@attrs.frozen
class HeldFire:
    """What `at once` blocks keep until the outermost ends. `losses` has a piece once for each step."""

    is_held: Variable
    losses: Variable
    removals: Variable
    recyclings: Variable
