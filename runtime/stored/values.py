"""The values that rules work with, and the numbers that every Program and save agree on."""

from collections.abc import Iterable
from typing import Annotated, Final, TypeAlias, cast

# A flag is a bool and a list is a tuple. Pieces, spaces and members of enumerations are numbers.
Value: TypeAlias = int | str | None | tuple["Value", ...]
Values: TypeAlias = tuple[Value, ...]
# A value as JSON, with names in place of those numbers.
Plain: TypeAlias = int | str | None | list["Plain"]

# The types of what generated code hands to a helper, each as a Program writes it. If the helper fails, they tell a
# misuse by the scenario from a bug in the helper.
Number = Annotated[int, "number"]
Text = Annotated[str, "text"]
MaybeText = Annotated[str | None, "maybe text"]
PieceId = Annotated[int, "piece"]
MaybePiece = Annotated[int | None, "maybe piece"]
KindId = Annotated[int, "Kind"]
TerrainId = Annotated[int, "Terrain"]
Direction = Annotated[int, "Direction"]
Seat = Annotated[int, "Player"]
Seats = Annotated[tuple[int, ...], "list of Player"]
Space = Annotated[int, "space"]
Spaces = Annotated[tuple[int, ...], "list of space"]
Items = Annotated[Values, "list"]

# A piece is a tuple: these fields, then the attributes that its family declares.
Piece: TypeAlias = tuple[int, str, int, int, int, int | None, int, int, bool, *tuple[Value, ...]]
KIND: Final = 0
NAME: Final = 1
OWNER: Final = 2
CONTROLLER: Final = 3
SPACE: Final = 4
HOLDER: Final = 5
STATUS: Final = 6
FACING: Final = 7
HIDDEN: Final = 8
FIELD_TYPES = ("Kind", "text", "Player", "Player", "space", "maybe piece", "number", "Direction", "flag")
RESERVE, IN_PLAY, GONE = range(3)

# The variables that every Program starts with, each with its type and then the types of its keys.
ACTIVE, PHASE, POINTS, AUDIENCE = range(4)
FIXED_VARIABLES = (("Player",), ("Phase",), ("number", "Player"), ("maybe list of Player",))
FIXED_SEATS = ("nobody", "chance", "referee")  # They follow the players.
ACTION_MESSAGE = 0
ENDINGS_HELD = "endings#"  # The variable that lists them by number. Programs of release 1.0 lack it.
OUTER_PHASE = "outer_phase#"  # The variable that holds the phase that runs the current one. They lack it too.
PREVIEWING = "previewing#"  # The variable that lets `preview` lines run.
SHOWN_SUFFIX = "_shown#"  # After a variable's name, it names the value that says whether that is on show.
OPAQUE_STEM = "Hidden"  # Of the name of a piece that is made face down.
ANY_FAMILY = -1
DIRECTIONS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
MOST_DICE = 10_000


def frozen(stored: object) -> Value:
    """Stored JSON with its lists as tuples. It is the caller's job to check its shape."""
    if isinstance(stored, list):
        return tuple(map(frozen, stored))
    return cast("Value", stored)


def in_order(members: Iterable[Value]) -> Values:
    """The members of a set, which are all of one type, as the list that stands for it."""
    return tuple(sorted(cast("Iterable[int]", members)))
