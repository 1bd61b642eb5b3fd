"""The public names for drawing a game's boards."""

from scnc.frontends.drawing.forms import Board, BoardLink, BoardSide, BoardSpace, Hit, Looks, Stack
from scnc.frontends.drawing.maps import Maps

__all__ = ["Board", "BoardLink", "BoardSide", "BoardSpace", "Hit", "Looks", "Maps", "Stack"]
