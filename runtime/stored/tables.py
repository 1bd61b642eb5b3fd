"""What a Program holds. These declarations are its JSON form too: `codec` reads and writes them.

A record is an object with its fields in this order, and a NamedTuple is a list. A field with a default is left out
while it has that value, so that is how to add one which earlier files lack. The word in an `Annotated` type names what
`verify` demands of it: most often, that it is an index into the table of that name.

Records compare by identity, since making their `__eq__` and `__hash__` would slow the start of every command.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import attrs

from scnc.runtime.stored.artwork import Backdrop, Digest, Picture, Sheet
from scnc.runtime.stored.code import Stored, names_used
from scnc.runtime.stored.instructions import INSTRUCTIONS
from scnc.runtime.stored.values import Space, TerrainId, Value

Word = Annotated[str, "word"]  # A name that can stand in an action's text.
TypeName = Annotated[str, "type"]  # Such as "list of maybe piece".
Constant = Annotated[Value, "constant"]  # Of the type that its record gives.
Code = Annotated[list[Stored], "code"]
Slot = Annotated[int, "slot"]
RegionIndex = Annotated[int, "Region"]
PositionIndex = Annotated[int, "positions"]
ClauseIndex = Annotated[int, "clauses"]
FamilyIndex = Annotated[int, "families"]
FunctionIndex = Annotated[int, "functions"]
ValueIndex = Annotated[int, "values"]
VariableIndex = Annotated[int, "variables"]
ProcedureIndex = Annotated[int, "procedures"]
Effect = Literal["base", "set", "times", "add", "at least", "at most", "forbid", "require", "waive"]

# What the scenario names


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Note:
    role: str
    text: str
    ruling: bool


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Terrain:
    role: str
    colour: str | None
    symbol: str | None
    sloping: bool


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Attribute:
    name: Word
    label: str
    type: TypeName
    initial: Constant
    secret: bool


class Shown(NamedTuple):
    name: str
    value: ValueIndex


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Family:
    name: Word
    label: str
    show: tuple[str, ...]
    fields: tuple[Attribute, ...]
    # Format 2. Each value takes one piece.
    step_word: str | None = None  # If some kind has several steps. The field `steps_lost#` then counts them.
    shown: tuple[Shown, ...] = ()
    spent: ValueIndex | None = None


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Kind:
    family: FamilyIndex
    counters: int | None
    symbol: str | None
    # Format 2.
    title: str | None = None
    text: str | None = None
    steps: int = 1  # On step 2 and later, a column such as `attack#2#` takes the place of `attack`.
    side: Annotated[int, "Player"] | None = None  # Of a named unit.
    picture: Digest | None = None


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Column:
    name: Word
    family: FamilyIndex
    type: TypeName
    values: tuple[Constant, ...]  # One for each kind, and None for those of other families.


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Variable:
    name: Word
    label: str
    type: TypeName
    initial: Constant
    secret: bool
    keys: tuple[TypeName, ...]
    role: Literal["variable", "option", "internal"]
    ruling: bool
    range: tuple[int, int] | None
    choices: tuple[Constant, ...] | None


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Ending:
    name: Word
    label: str
    ruling: bool
    result: Literal["victory", "draw", "defeat"]


# The rest of the box, all of format 2


class Stock(NamedTuple):
    """Pieces that every game starts with."""

    kind: Annotated[int, "kinds"]
    owner: Annotated[int, "Player"]
    copies: int


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Pile:
    """A deck or a bag. Each of its variables lists pieces, and a bag has only the first."""

    name: Word
    label: str
    family: FamilyIndex
    contents: VariableIndex
    discards: VariableIndex | None = None
    on_table: VariableIndex | None = None
    stock: tuple[Stock, ...] = ()  # Of a bag's whole family, if that is secret.


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Die:
    name: Word
    label: str
    faces: tuple[Word, ...]


class PlaceColumn(NamedTuple):
    name: Word
    type: TypeName
    values: tuple[Constant, ...]


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Places:
    """`titles`, and each column, has an entry for each of the spaces."""

    name: Word
    label: str
    spaces: tuple[Space, ...]
    titles: tuple[str, ...]
    columns: tuple[PlaceColumn, ...]
    holder: ValueIndex


class Stop(NamedTuple):
    first: int
    last: int
    title: str


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Track:
    name: Word
    label: str
    position: ValueIndex  # Takes a player, or nothing.
    low: ValueIndex
    high: ValueIndex
    stops: tuple[Stop, ...]


# The board

BOXES_IN_A_ROW = 6  # How boxes stand that were given no position.


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Box:
    name: Word
    label: str
    x: int
    y: int


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Layer:
    name: Word
    label: str
    shape: Literal["flat", "pointy", "boxes"]
    columns: Annotated[int, "columns of a layer"]
    rows: Annotated[int, "rows of a layer"]
    shifted: Annotated[int, "parity"]
    numbered: bool
    boxes: tuple[Box, ...]
    region: RegionIndex
    framed: bool = False  # Whether its boxes are never to be drawn as territories.
    sheet: Sheet | None = None
    backdrop: Backdrop | None = None


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Region:
    label: str
    role: Literal["layer", "region", "zone"]
    terrain: TerrainId
    spaces: tuple[Space, ...]


class Mark(NamedTuple):
    space: Space
    terrain: TerrainId


class Side(NamedTuple):
    atop: Space
    below: Space
    terrain: TerrainId


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Link:
    kind: TerrainId
    origin: Space = attrs.field(metadata={"key": "from"})
    target: Space = attrs.field(metadata={"key": "to"})
    both: bool
    through: tuple[tuple[Space, Space], ...]  # The hexsides that it takes the place of.


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Board:
    layers: tuple[Layer, ...]
    terrain: tuple[TerrainId, ...]  # Of each space, as is `elevation`.
    elevation: tuple[int, ...]
    regions: tuple[Region, ...]
    marks: tuple[Mark, ...]
    sides: tuple[Side, ...]
    links: tuple[Link, ...]


# The lines and words that it shows


class Position(NamedTuple):
    file: Annotated[int, "files"]
    line: int
    column: int


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Clause:
    label: str
    ruling: bool
    effect: Effect
    position: PositionIndex


class MessageField(NamedTuple):
    name: str
    type: TypeName


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Message:
    kind: str
    text: tuple[Annotated[str | int, "words or a hole"], ...]  # A number stands for that field.
    fields: tuple[MessageField, ...]


class Wording(NamedTuple):
    """A label with figures between braces. Wherever it stands, a game shows `message` in its place."""

    written: str
    message: Annotated[int, "messages"]
    values: FunctionIndex  # Takes nothing, and lists the message's fields.


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Trigger:
    name: str
    label: str
    text: str
    ending: str | None
    position: PositionIndex
    fired: Annotated[int, "variables"]


# The code, and the tables that point into it


class ValueParameter(NamedTuple):
    name: Word
    type: TypeName
    family: FamilyIndex | None


@attrs.frozen(kw_only=True, eq=False, repr=False)
class NamedValue:
    name: Word
    label: str
    function: FunctionIndex
    in_rules: bool
    type: TypeName
    parameters: tuple[ValueParameter, ...]


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Function:
    parameters: tuple[Slot, ...]
    position: PositionIndex
    code: Code
    fast: Code | None  # What play runs in place of `code`, which explanations run.


class Recipe(NamedTuple):
    """A way to draw a local afresh. Each function's parameters name the locals that it is given."""

    dice: FunctionIndex | None  # Gives the number and the sides of the dice that `value` reads as the answer.
    value: FunctionIndex


class SecretLocal(NamedTuple):
    slot: Slot
    label: Slot  # The local that lists the seats who do not know this one.
    recipes: tuple[Recipe, ...]  # The first that works is followed.


class Resume(NamedTuple):
    """A point at which a procedure can be waiting."""

    point: Slot
    live: tuple[Slot, ...]  # The locals that are still needed.
    handed_on: FunctionIndex | None  # Gives the arguments of the call, or the context of the decision, waited for.


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Procedure:
    arity: Slot
    locals: tuple[TypeName, ...]
    position: PositionIndex
    blocks: tuple[Code, ...]
    # Format 2. These are for `sample`, and only a procedure that handles secrets has them.
    secret_locals: tuple[SecretLocal, ...] = ()
    resumes: tuple[Resume, ...] = ()


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Movement:
    """Refusals use the parts as written. Searches use `terms`, `empty_terms` and `step`, which put them together."""

    start: FunctionIndex
    allowance: FunctionIndex
    step_cost: FunctionIndex
    may_cross: FunctionIndex
    may_enter: FunctionIndex
    must_stop: FunctionIndex
    may_end: FunctionIndex
    end_cost: FunctionIndex
    terms: FunctionIndex
    empty_terms: FunctionIndex
    step: FunctionIndex
    clause: ClauseIndex
    arity: Slot
    point: Annotated[int, "parts of a point"]
    free_steps: bool
    profile: FunctionIndex | None
    stops_after: FunctionIndex | None = None  # Format 2. A `must_stop` that is told both ends of the step.


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Parameter:
    name: Word
    type: TypeName
    is_set: bool = attrs.field(metadata={"key": "set"})
    clause: ClauseIndex
    domain: FunctionIndex
    movement: Annotated[int, "movements"] | None
    search: FunctionIndex | None
    options: FunctionIndex | None
    check: FunctionIndex | None
    limit: FunctionIndex | None
    accepts: FunctionIndex
    prospect: FunctionIndex | None = None  # Format 2. It cuts short the search of a set, where one is not last.


class Preview(NamedTuple):
    name: str
    function: FunctionIndex


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Action:
    name: Word
    label: str
    captured: Slot
    parameters: tuple[Parameter, ...]
    gate: FunctionIndex | None
    effect: ProcedureIndex | None
    advice: FunctionIndex | None
    previews: tuple[Preview, ...]
    # Format 2. The action that judges this one for a route that the player names, which ends its context.
    by_route: Annotated[int, "actions"] | None = None

    @property
    def needs_format_2(self) -> bool:
        return self.by_route is not None or any(parameter.is_set for parameter in self.parameters[:-1])


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Offer:
    once: bool
    optional: bool
    always: bool
    sealed: bool
    secret: bool
    actions: tuple[Annotated[int, "actions"], ...]
    prompt: Annotated[int, "messages"]
    context: tuple[TypeName, ...]
    may_decline: FunctionIndex | None
    faces: tuple[Word, ...] = ()  # Format 2. What is on each side of a die that has its own faces.
    skips_by_secrets: bool = False  # Format 2. Whether a seat's own secrets can decide if it has anything to do.
    one_order_each: bool = False  # Format 2. Whether each action's first argument can have only one sealed order.
    may_order: tuple[FunctionIndex | None, ...] = ()  # Then, for each action: is a seat's piece free of other duties?


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Tables:
    """A whole Program, but for the name and number of its format."""

    title: str
    files: tuple[str, ...]
    notes: tuple[Note, ...]
    enums: dict[str, tuple[Word, ...]]
    labels: dict[str, dict[str, str]]
    colours: tuple[str | None, ...]
    terrains: tuple[Terrain, ...]
    families: tuple[Family, ...]
    kinds: tuple[Kind, ...]
    columns: tuple[Column, ...]
    variables: tuple[Variable, ...]
    endings: tuple[Ending, ...]
    has_secrets: bool
    board: Board
    main: ProcedureIndex | None
    standing: FunctionIndex | None
    heading: FunctionIndex | None
    triggers: tuple[Trigger, ...]
    values: tuple[NamedValue, ...]
    positions: tuple[Position, ...]
    clauses: tuple[Clause, ...]
    messages: tuple[Message, ...]
    functions: tuple[Function, ...]
    procedures: tuple[Procedure, ...]
    movements: tuple[Movement, ...]
    actions: tuple[Action, ...]
    offers: tuple[Offer, ...]
    # Format 2.
    wordings: tuple[Wording, ...] = ()
    piles: tuple[Pile, ...] = ()
    dice: tuple[Die, ...] = ()
    places: tuple[Places, ...] = ()
    tracks: tuple[Track, ...] = ()
    pictures: tuple[Picture, ...] = ()

    @property
    def oldest_format(self) -> int:
        """A Program is written in the oldest format that can hold it, so that older runtimes play what they can."""
        parameters = [parameter for action in self.actions for parameter in action.parameters]
        records: tuple[attrs.AttrsInstance, ...] = (
            self,
            *self.board.layers,
            *self.families,
            *self.kinds,
            *self.procedures,
            *self.movements,
            *self.offers,
            *parameters,
        )
        if any(map(_has_later_fields, records)) or any(action.needs_format_2 for action in self.actions):
            return 2
        if any(is_internal(column.name) for column in self.columns):
            return 2
        return max((INSTRUCTIONS[name].since for name in names_used(self.bodies())), default=1)

    def bodies(self) -> Iterator[list[Stored]]:
        """All of the Program's code."""
        for function in self.functions:
            yield function.code
            if function.fast is not None:
                yield function.fast
        for procedure in self.procedures:
            yield from procedure.blocks


def _has_later_fields(record: attrs.AttrsInstance) -> bool:
    """Only the fields that came after format 1 have defaults."""
    later = (field for field in attrs.fields(type(record)) if field.default is not attrs.NOTHING)
    return any(getattr(record, field.name) != field.default for field in later)


def is_internal(name: str) -> bool:
    """Whether a column, a field or a value is the compiler's own, and so is not shown to hosts."""
    return name.endswith("#")
