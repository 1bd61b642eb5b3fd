"""The types of what `Maps` gives a host. As with the runtime's, the protocol's schema is made from them."""

from typing import Annotated, Literal, TypedDict

Point = Annotated[list[float], "x to the right and y downward, from the board's top left corner."]
Rings = Annotated[list[list[Point]], "Each ring closes by itself. A ring inside another is a hole."]
Colour = Annotated[str, "As #rrggbb."]


class BoardSpace(TypedDict):
    name: str
    title: str
    centre: Point
    outline: Rings
    neighbours: Annotated[list[str], "As the rules count them now, so with links, which may lead to another board."]
    terrain: str
    marks: list[str]
    elevation: int
    region: str | None


class BoardSide(TypedDict):
    terrain: str
    atop: str
    below: str
    crosses: Annotated[bool, "Whether it runs from one space into the other, as a road does, and not between them."]
    line: Annotated[list[Point], "Its two ends: the spaces' centres if it crosses, or else those of the hexside."]


class BoardLink(TypedDict):
    terrain: str
    start: str
    end: str
    both: bool
    line: Annotated[list[Point], "From start to end. Empty if the link leaves the board, or passes under it."]


class BoardScenery(TypedDict):
    """Ground that is only drawn, such as a sea. It lies under the spaces."""

    terrain: str
    outline: Rings


class BoardPicture(TypedDict):
    id: str
    alone: Annotated[bool, "Whether it is meant to be seen with no grid or names over it."]
    matrix: Annotated[list[float], "From its pixels to the board: a, b, c, d, e, f, as in SVG and on a canvas."]


class Stack(TypedDict):
    """Pieces that look alike on one space, which are drawn as one counter."""

    pieces: list[str]
    space: str
    centre: Point
    size: Annotated[float, "The side of its square."]


class Board(TypedDict):
    """One layer as it now stands. A hexside is 30 units long."""

    name: str
    title: str
    shape: Literal["flat", "pointy", "boxes", "areas"]
    width: float
    height: float
    spaces: list[BoardSpace]
    sides: list[BoardSide]
    links: list[BoardLink]
    scenery: list[BoardScenery]
    picture: BoardPicture | None
    stacks: list[Stack]


class Hit(TypedDict):
    """What lies under a point."""

    space: str | None
    pieces: Annotated[list[str], "Those of the counter that is there."]


class TerrainLook(TypedDict):
    role: str
    title: str
    colour: Colour
    ink: Annotated[str, "A colour that can be read on it."]
    symbol: str


class PlayerLook(TypedDict):
    colour: Colour
    ink: Annotated[str, "A colour that can be read on it."]
    emblem: Annotated[str, "SVG path data, about 8 units across, for those who cannot tell the colours apart."]


class KindLook(TypedDict):
    title: str
    symbol: Annotated[str, 'Text to print, or the name of a military symbol such as "infantry".']
    picture: str | None


class Looks(TypedDict):
    """The scenario's own colours and symbols, and the defaults where it gives none."""

    terrains: dict[str, TerrainLook]
    players: Annotated[dict[str, PlayerLook], 'It has "nobody" too.']
    kinds: dict[str, KindLook]
