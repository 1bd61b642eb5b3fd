"""The types of the JSON that a host gets. The protocol's schema, and so the TypeScript types, are made from these.

The words in an `Annotated` type go into both. Fields and kinds are only ever added.
"""

from typing import Annotated, Generic, Literal, NotRequired, TypeAlias, TypedDict, TypeVar

K = TypeVar("K")
D = TypeVar("D")

Value: TypeAlias = Annotated[str | int | bool | None | list["Value"], "All but numbers and flags go by their names."]
# There are two spellings of no player: null in a field of this type, and "nobody" in a Value or an event.
MaybePlayer = Annotated[str | None, 'A player, or null for none. A value or an event says "nobody" instead.']
Pair = Annotated[list[int], "Two numbers."]
OPEN = "It also has what the designer's words mention between braces."

# Decisions


class Action(TypedDict):
    text: str
    name: str
    words: list[str]


class Parameter(TypedDict):
    name: str
    type: Annotated[str, 'As the language writes it, such as "piece", "space", "number" or "Kind".']
    set: Annotated[bool, "Whether it takes several, between the words [ and ]."]
    route: Annotated[bool, 'Whether it is the end of a move, which "via" and spaces may follow.']


class Usage(TypedDict):
    """An action that is on offer."""

    name: str
    label: str
    parameters: list[Parameter]
    dice: NotRequired[int]
    sides: NotRequired[int]
    faces: NotRequired[list[str]]
    withdraws: NotRequired[Annotated[bool, "Marks the `cancel` of a sealed order."]]


class Decision(TypedDict):
    player: str
    prompt: str
    actions: list[Usage]
    sealed: bool
    secret: bool


class Reason(TypedDict):
    label: str
    file: str | None
    line: int | None
    column: int | None
    ruling: bool


class Mention(TypedDict):
    """A word of an action, and what it stands for."""

    word: str
    kind: Literal["piece", "space", "card", "word"]
    type: Annotated[str | None, "As the language writes it. Null for an action's name, and the ] that ends a set."]
    title: str
    spaces: Annotated[list[str], "Where it is on the map: a space, a piece's space, or all of a region."]


class Choice(Mention):
    text: Annotated[str, "The action so far, with this word."]
    whole: Annotated[bool, "Whether `text` can be applied. If not, ask for its menu."]


class Menu(TypedDict):
    """An action in the making."""

    state: Literal["whole", "unfinished", "wrong"]
    action: Annotated[Usage | None, "Null until the first word has named one."]
    parameter: Annotated[Parameter | None, "What the choices fill in."]
    chosen: Annotated[list[Mention], "The arguments so far."]
    choices: Annotated[list[Choice], "There are some exactly if it is unfinished."]
    reasons: Annotated[list[Reason], "There are some exactly if it is wrong."]
    layer: Annotated[str | None, "The board to look at, or null if any will do."]


class Step(TypedDict):
    effect: Literal["base", "set", "times", "add", "at least", "at most", "forbid", "waive"]
    amount: Value
    reason: Reason
    parts: list["Explanation"]


class Explanation(TypedDict):
    question: str
    value: Value
    steps: list[Step]


# Views


class Outcome(TypedDict):
    ending: str
    label: str
    result: Literal["victory", "draw", "defeat"]
    winners: list[str]
    points: dict[str, int]
    endings: Annotated[dict[str, str], "The label of each ending that held, by name."]


class Piece(TypedDict):
    name: str
    kind: Annotated[str | None, "Null if the seat does not know it."]
    family: str
    owner: MaybePlayer
    controller: MaybePlayer
    space: Annotated[str | None, "Null off the map."]
    holder: Annotated[str | None, "The piece that holds it."]
    facing: str | None
    hidden: bool
    holds: Annotated[int, "How many pieces it holds."]
    attributes: dict[str, Value]
    title: NotRequired[str]
    steps: NotRequired[int]
    steps_left: NotRequired[int]
    face: NotRequired[Annotated[dict[str, Value], "The figures on the side that is up."]]
    spent: NotRequired[bool]
    off_map: NotRequired[Annotated[bool, "True if it has left the map, and does not just wait in reserve."]]


class Heap(TypedDict):
    count: int
    pieces: Annotated[list[str], "Those that the seat knows."]


class Pile(TypedDict):
    name: str
    pile: Heap
    discards: NotRequired[Heap]
    in_play: NotRequired[Heap]
    hands: NotRequired[dict[str, Heap]]


class Marker(TypedDict):
    player: MaybePlayer
    at: int


class Track(TypedDict):
    name: str
    low: int
    high: int
    markers: list[Marker]


class Entry(TypedDict):
    """Of a variable with keys. It is listed only while it differs from the default, and the seat knows it."""

    key: list[Value]
    value: Value


class Feature(TypedDict):
    """The last word on a terrain, mark, hexside or link that play has put on the map or cleared from it."""

    change: Literal["terrain", "mark", "side", "link"]
    present: bool
    terrain: str
    spaces: list[str]


class View(TypedDict):
    """All that one seat can see."""

    player: Annotated[str | None, "Null for a spectator."]
    active: MaybePlayer
    phase: str | None
    outer_phase: str | None
    waiting_for: list[str]
    orders: Annotated[list[str], "The seat's own sealed orders."]
    points: dict[str, int]
    pieces: list[Piece]
    piles: list[Pile]
    holders: Annotated[dict[str, MaybePlayer], "Who holds each place, by space."]
    tracks: list[Track]
    variables: dict[str, Value | list[Entry]]
    options: dict[str, Value]
    changes: list[Feature]
    outcome: Outcome | None


# Events


class EventOf(TypedDict, Generic[K, D]):
    kind: K
    text: str
    data: D


class Acted(TypedDict):
    player: str
    action: str


class PhaseBegun(TypedDict):
    phase: str
    player: str


class Rolled(TypedDict):
    faces: list[int | str]


class Drawn(TypedDict):
    drawn: Value
    pile: NotRequired[str]


class OnePiece(TypedDict):
    piece: str


class PieceAt(TypedDict):
    piece: str
    space: str


class Moved(TypedDict):
    piece: str
    origin: str
    space: str
    route: list[str]


class StackMoved(TypedDict):
    pieces: list[str]
    origin: str
    space: str
    route: list[str]


class StackExited(TypedDict):
    pieces: list[str]


class Dealt(TypedDict):
    pile: str
    players: list[str]
    count: int
    pieces: NotRequired[list[str]]


class Played(TypedDict):
    card: str
    player: str


class Kept(TypedDict):
    card: str


class Shuffled(TypedDict):
    pile: str
    count: NotRequired[int]


class Captured(TypedDict):
    player: str
    space: str


class Held(TypedDict):
    pieces: list[str]
    holder: str


class Given(TypedDict):
    piece: str
    player: str


class Altered(TypedDict):
    terrain: str
    space: str
    other: NotRequired[str]


class Awarded(TypedDict):
    player: str
    points: int


Event: TypeAlias = (
    EventOf[Literal["action"], Acted]
    | EventOf[Literal["phase"], PhaseBegun]
    | EventOf[Literal["roll"], Annotated[Rolled, OPEN]]
    | EventOf[Literal["draw"], Annotated[Drawn, OPEN]]
    | EventOf[Literal["place", "remove", "halt", "exit"], PieceAt]
    | EventOf[Literal["move"], Moved]
    | EventOf[Literal["move_stack"], StackMoved]
    | EventOf[Literal["exit_stack"], StackExited]
    | EventOf[Literal["reduce", "restore", "flip", "withdraw"], OnePiece]
    | EventOf[Literal["deal"], Dealt]
    | EventOf[Literal["play", "discard"], Played]
    | EventOf[Literal["keep"], Kept]
    | EventOf[Literal["shuffle"], Shuffled]
    | EventOf[Literal["capture"], Captured]
    | EventOf[Literal["hold"], Held]
    | EventOf[Literal["give"], Given]
    | EventOf[Literal["map"], Altered]
    | EventOf[Literal["award"], Annotated[Awarded, OPEN]]
    | EventOf[Literal["say", "tell", "reveal", "ending"], dict[str, Value]]
)

# Changes to a view


class Patch(TypedDict, Generic[K, D]):
    """Every change is also an operation of JSON Patch (RFC 6902) on the view."""

    kind: K
    op: Literal["add", "remove", "replace"]
    path: str
    value: NotRequired[Annotated[D, "Absent if it is removed."]]
    was: NotRequired[Annotated[D, "Absent if it is added."]]


class ViewChange(Patch[Literal["view"], View]):
    """The whole view, for a host that has none to build on."""


class PieceChange(Patch[Literal["piece"], Piece]):
    """A piece comes into the seat's sight, or goes out of it."""

    piece: str


class CounterChange(Patch[Literal["counter"], Value | dict[str, Value]]):
    """Any field of a piece but its attributes, such as `space`, `steps_left` or `face`."""

    piece: str
    name: str


class AttributeChange(Patch[Literal["attribute"], Value]):
    piece: str
    name: str


class VariableChange(Patch[Literal["variable"], Value]):
    name: str


class EntryChange(Patch[Literal["entry"], Entry]):
    name: str


class FeatureChange(Patch[Literal["feature"], Feature]):
    """One that is added says whether the feature is now `present`. One that is removed was overruled or undone."""


class PointsChange(Patch[Literal["points"], int]):
    player: str


class HolderChange(Patch[Literal["holder"], MaybePlayer]):
    space: str


class PileChange(Patch[Literal["pile"], Pile]):
    name: str


class TrackChange(Patch[Literal["track"], Track]):
    name: str


class StatusChange(Patch[Literal["status"], Value | Outcome]):
    """Any other field of the view, such as `phase`, `waiting_for` or `outcome`."""

    name: str


Change: TypeAlias = (
    ViewChange
    | PieceChange
    | CounterChange
    | AttributeChange
    | VariableChange
    | EntryChange
    | FeatureChange
    | PointsChange
    | HolderChange
    | PileChange
    | TrackChange
    | StatusChange
)


class News(TypedDict):
    """All that has happened in a seat's sight since a cursor."""

    cursor: Annotated[str, "Give this with the next call."]
    continues: Annotated[bool, "False if there was no cursor or it is lost. The events then start from the first."]
    undone: Annotated[int, "How many of the events that came before have been taken back, from the last."]
    events: list[Event]
    changes: Annotated[list[Change], "In order, they turn the view at the old cursor into the view now."]


# What is the same in every game


class Note(TypedDict):
    role: str
    text: str
    ruling: bool


class Player(TypedDict):
    name: str
    colour: str | None


class Terrain(TypedDict):
    name: str
    role: str
    colour: str | None
    symbol: str | None
    sloping: bool


class Space(TypedDict):
    name: str
    label: str
    column: Annotated[int, "From 0. For a box it is its x, to the right, in no unit: only proportions count."]
    row: Annotated[int, "From 0. For a box it is its y, downward."]
    terrain: str
    elevation: int
    region: str | None
    marks: list[str]


Outline = Annotated[list[list[Pair]], "Rings of points on the sheet. A ring inside another is a hole."]


class Scenery(TypedDict):
    terrain: str
    outline: Outline


class Sheet(TypedDict):
    """The shapes of boxes, in units of which the longer side has 4,000."""

    width: int
    height: int
    outlines: dict[str, Outline]
    borders: list[list[str]]
    scenery: list[Scenery]


class Backdrop(TypedDict):
    id: str
    alone: bool
    grid: list[float]


class Layer(TypedDict):
    name: str
    label: str
    shape: Literal["flat", "pointy", "boxes"]
    columns: int
    rows: int
    shifted: Annotated[int, "Flat hexes lie half a hex lower if column % 2 is this; pointy ones further right, by row."]
    numbered: bool
    spaces: list[Space]
    framed: bool
    sheet: Sheet | None
    picture: Backdrop | None


class Region(TypedDict):
    name: str
    label: str
    role: Literal["region", "zone"]
    terrain: str | None
    spaces: list[str]


class Side(TypedDict):
    terrain: str
    atop: str
    below: str


Link = TypedDict("Link", {"terrain": str, "from": str, "to": str, "both": bool, "through": list[list[str]]})


class Attribute(TypedDict):
    name: str
    label: str
    type: str
    secret: bool
    default: Value


class Variable(Attribute):
    keys: list[str]
    range: Pair | None


class Option(Attribute):
    ruling: bool
    range: Pair | None
    choices: list[Value] | None


class Family(TypedDict):
    name: str
    label: str
    show: list[str]
    step_word: str | None
    can_be_spent: bool
    attributes: list[Attribute]


class Kind(TypedDict):
    name: str
    family: str
    counters: int | None
    symbol: str | None
    title: str | None
    text: str | None
    side: MaybePlayer
    due: int | None
    picture: str | None
    steps: list[dict[str, Value]]
    attributes: dict[str, Value]


class DescribedPile(TypedDict):
    name: str
    label: str
    role: Literal["deck", "bag"]
    family: str


class Arrival(TypedDict):
    side: MaybePlayer
    due: Annotated[int | None, "Null for an area of the set-up."]
    spaces: list[str]


class Picture(TypedDict):
    id: str
    name: str
    format: Literal["png", "jpeg", "svg"]
    width: int
    height: int


class Die(TypedDict):
    name: str
    label: str
    faces: list[str]


class Place(TypedDict):
    space: str
    title: str | None
    values: dict[str, Value]


class Places(TypedDict):
    name: str
    label: str
    spaces: list[Place]


class Stop(TypedDict):
    first: int
    last: int
    title: str


class DescribedTrack(TypedDict):
    name: str
    label: str
    stops: list[Stop]


class ValueParameter(TypedDict):
    name: str
    type: str


class NamedValue(TypedDict):
    name: str
    label: str
    type: str
    in_rules: bool
    parameters: list[ValueParameter]


class Trigger(TypedDict):
    name: str
    label: str
    text: str
    ending: str | None
    file: str
    line: int
    column: int


class Ending(TypedDict):
    name: str
    label: str
    ruling: bool
    result: Literal["victory", "draw", "defeat"]


class Description(TypedDict):
    title: str
    notes: list[Note]
    players: list[Player]
    terrains: list[Terrain]
    layers: list[Layer]
    regions: list[Region]
    sides: list[Side]
    links: list[Link]
    families: list[Family]
    kinds: list[Kind]
    piles: list[DescribedPile]
    entries: list[Arrival]
    pictures: list[Picture]
    dice: list[Die]
    places: list[Places]
    tracks: list[DescribedTrack]
    enums: dict[str, list[str]]
    labels: dict[str, dict[str, str]]
    variables: list[Variable]
    options: list[Option]
    actions: list[Usage]
    values: list[NamedValue]
    triggers: list[Trigger]
    endings: list[Ending]
