"""What a designer can do to a map. A space goes by its label on `board`, and a box by its name."""

from typing import Literal

import attrs

Labels = tuple[str, ...]
Hexsides = tuple[tuple[str, str], ...]  # The upper hex of each comes first.
Cell = tuple[int, int]
Cells = tuple[tuple[str, str], ...]  # Of a table: each heading, and what was typed under it.


@attrs.frozen
class Spot:
    board: str
    space: str


@attrs.frozen
class Row:
    """A cell that is left out stays as it was offered."""

    table: str
    cells: Cells = ()


@attrs.frozen
class NewBoard:
    """`columns` and `rows` are for hexes. A board of boxes starts with one box."""

    words: str
    shape: Literal["flat", "pointy", "boxes"]
    columns: int = 1
    rows: int = 1
    numbered: bool = False


@attrs.frozen
class NewFeature:
    """`rows` are for the charts."""

    board: str
    role: Literal["terrain", "hexside", "passage", "mark"]
    words: str
    colour: str
    symbol: str = ""
    sloping: bool = False
    rows: tuple[Row, ...] = ()


@attrs.frozen
class Resize:
    """Of the columns and rows that it gains, `left` and `top` come first. They are negative for those that it loses."""

    board: str
    columns: int
    rows: int
    left: int = 0
    top: int = 0

    @property
    def moves_hexes(self) -> bool:
        return bool(self.left or self.top)


@attrs.frozen
class Terrain:
    board: str
    terrain: str
    spaces: Labels


@attrs.frozen
class Remove:
    """Leaves holes for hexes, or takes boxes away. What lies on them or leads to them goes too."""

    board: str
    spaces: Labels


@attrs.frozen
class Heights:
    board: str
    height: int
    spaces: Labels


@attrs.frozen
class Area:
    """A region takes its spaces from any other region. `name` may be the words that it was started with."""

    board: str
    name: str
    spaces: Labels


@attrs.frozen
class NewArea:
    board: str
    role: Literal["region", "zone"]
    words: str
    spaces: Labels
    terrain: str = ""


@attrs.frozen
class EraseAreas:
    board: str
    names: tuple[str, ...]
    spaces: Labels


@attrs.frozen
class Marks:
    board: str
    mark: str
    spaces: Labels


@attrs.frozen
class EraseMarks:
    board: str
    names: tuple[str, ...]
    spaces: Labels


@attrs.frozen
class Sides:
    """A river or a wall. A `sloping` one takes its upper side from the heights, where they differ."""

    board: str
    feature: str
    sides: Hexsides


@attrs.frozen
class Road:
    board: str
    feature: str
    sides: Hexsides


@attrs.frozen
class EraseSides:
    board: str
    names: tuple[str, ...]
    sides: Hexsides


@attrs.frozen
class Link:
    """An end that is `through` a side, such as "NE", takes the place of that neighbour."""

    kind: str
    start: Spot
    end: Spot
    both: bool = True
    start_through: str = ""
    end_through: str = ""


@attrs.frozen
class EraseLinks:
    start: Spot
    end: Spot


@attrs.frozen
class NewBox:
    """`at` is on the board's own scale, and may be negative."""

    board: str
    words: str
    at: Cell
    terrain: str = ""


@attrs.frozen
class MoveBox:
    board: str
    box: str
    at: Cell


@attrs.frozen
class NewOutline:
    """A new box on a drawn map of areas."""

    board: str
    words: str
    cells: tuple[Cell, ...]
    terrain: str = ""


@attrs.frozen
class Outline:
    """Gives cells of a drawn map of areas to a box, to a terrain as scenery, or with no `name` to nothing."""

    board: str
    name: str
    cells: tuple[Cell, ...]


@attrs.frozen
class Place:
    """The space is then in just these tables of places. With no title and no rows, it is a plain space again."""

    at: Spot
    title: str = ""
    rows: tuple[Row, ...] = ()


@attrs.frozen
class NewKind:
    """Its row is a copy of that of the kind that it is `like`, but for `cells`."""

    words: str
    like: str = ""
    cells: Cells = ()


@attrs.frozen
class Piece:
    kind: str
    owner: str | None
    at: Spot


@attrs.frozen
class MovePiece:
    """The piece that was placed there last."""

    start: Spot
    end: Spot


@attrs.frozen
class ErasePiece:
    """The piece that was placed there last."""

    at: Spot


@attrs.frozen
class Pin:
    space: str
    x: int
    y: int


@attrs.frozen
class Picture:
    """`file` is named from the folder of the board's file. With no pins, the map is laid over the whole picture."""

    board: str
    file: str
    pins: tuple[Pin, ...] = ()


@attrs.frozen
class ErasePicture:
    board: str


Stroke = (
    NewBoard
    | NewFeature
    | Resize
    | Terrain
    | Remove
    | Heights
    | Area
    | NewArea
    | EraseAreas
    | Marks
    | EraseMarks
    | Sides
    | Road
    | EraseSides
    | Link
    | EraseLinks
    | NewBox
    | MoveBox
    | NewOutline
    | Outline
    | Place
    | NewKind
    | Piece
    | MovePiece
    | ErasePiece
    | Picture
    | ErasePicture
)
