"""What a Program holds of pictures and outlines. The records are declared as in `tables`, and all are of format 2."""

from typing import Annotated, Literal, NamedTuple

import attrs

from scnc.runtime.stored.values import TerrainId

SHEET_SIZE = 4000  # The longer side of a sheet.
BORDER_TOLERANCE = 12  # On a sheet, shapes that come this near each other touch.
LARGEST_SHEET = 10**6
PARTS_OF_A_PIXEL = 10**6
# Rings of x, y, x, y and so on. A ring inside another is a hole.
Outline = Annotated[tuple[tuple[int, ...], ...], "outline"]
Digest = Annotated[str, "digest"]  # Of a picture's bytes.


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Picture:
    """Its bytes are kept apart, as `pictures.py` says."""

    name: str
    digest: Digest
    format: Literal["png", "jpeg", "svg"]
    width: Annotated[int, "length"]
    height: Annotated[int, "length"]


class Scenery(NamedTuple):
    """Ground that is only drawn, such as a sea."""

    terrain: TerrainId
    outline: Outline


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Sheet:
    """The shapes of a layer's boxes."""

    width: Annotated[int, "length"]
    height: Annotated[int, "length"]
    outlines: tuple[Outline, ...]
    borders: tuple[tuple[int, int], ...]  # The boxes that touch, by their places in the layer.
    scenery: tuple[Scenery, ...]


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Backdrop:
    """The picture under a layer. Under boxes it fills their sheet.

    Under hexes, `grid` has three pairs of x and y, in PARTS_OF_A_PIXEL: the centre of the first hex, and what the
    length of a hexside comes to across the board and down it.
    """

    picture: Digest
    alone: bool
    grid: tuple[int, ...]
