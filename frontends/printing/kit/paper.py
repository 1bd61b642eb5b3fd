"""Sheets that are laid out to the millimetre. Each is centred on its page, and fits both A4 and Letter."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, TypeVar

import attrs

from scnc.frontends.drawing import svg
from scnc.frontends.printing.rulebook.page import markup, tag

Thing = TypeVar("Thing")

WIDTH, HEIGHT = 196.0, 266.0  # As in kit.css.
LEFT, TOP = 3.0, 15.0
ROOM = WIDTH - 2 * LEFT, HEIGHT - TOP - 2
HAIRLINE = 0.12
_GAP = 3.0


@attrs.frozen
class Block:
    """SVG markup in millimetres, with its top left corner at 0, 0."""

    width: float
    height: float
    markup: str


@attrs.frozen
class Page:
    """HTML that begins a page. Text runs on over as many as it takes, but a front or a back is one side of a sheet."""

    markup: str
    role: Literal["text", "front", "back"] = "text"


def sheet(title: str, advice: str, *drawn: str, is_back: bool = False, over: str = "") -> Page:
    """A page of SVG in millimetres, under a heading. `over` is HTML."""
    heading = tag("div", tag("b", markup(title)), " ", markup(advice), class_="heading")
    return bare_sheet(heading, canvas(*drawn), over, is_back=is_back)


def bare_sheet(*inside: str, is_back: bool) -> Page:
    return Page(tag("div", *inside, class_="sheet") + "\n", "back" if is_back else "front")


def canvas(*drawn: str) -> str:
    return svg.tag("svg", *drawn, viewBox=f"0 0 {svg.pair((WIDTH, HEIGHT))}", font_family=svg.SANS, fill=svg.INK)


def caption(words: str, point: svg.Point, room: float) -> str:
    return svg.text(words, point, 2.9, room, font_weight=700)


def scaled(markup: str, point: svg.Point, scale: float) -> str:
    """`svg.at` rounds its scale, which would show across a whole map."""
    return svg.tag("g", markup, transform=f"translate({svg.pair(point)}) scale({scale:.5f})")


def packed(blocks: Iterable[Block]) -> list[Block]:
    """Pages, by first-fit shelf packing. Each is as high as what it holds reaches down the sheet."""
    pages: list[list[list[Block]]] = []
    for block in blocks:
        for shelves in pages:
            if _shelve(block, shelves):
                break
        else:
            pages.append([[block]])
    return [_laid_out(shelves) for shelves in pages]


def _shelve(block: Block, shelves: list[list[Block]]) -> bool:
    spare = ROOM[1] + _GAP - sum(_height(shelf) + _GAP for shelf in shelves)
    for shelf in shelves:
        if _width([*shelf, block]) <= ROOM[0] and block.height - _height(shelf) <= spare:
            shelf.append(block)
            return True
    if block.height + _GAP > spare:
        return False
    shelves.append([block])
    return True


def _width(shelf: list[Block]) -> float:
    return sum(block.width + _GAP for block in shelf) - _GAP


def _height(shelf: list[Block]) -> float:
    return max(block.height for block in shelf)


def _laid_out(shelves: list[list[Block]]) -> Block:
    drawn, down = [], TOP
    for shelf in shelves:
        across = (WIDTH - _width(shelf)) / 2
        for block in shelf:
            drawn.append(svg.at((across, down), block.markup))
            across += block.width + _GAP
        down += _height(shelf) + _GAP
    return Block(WIDTH, down, "".join(drawn))


def in_rows(things: Sequence[Thing], across: int) -> list[Sequence[Thing]]:
    return [things[start : start + across] for start in range(0, len(things), across)]


def shared_out(things: Sequence[Thing], most: int) -> list[Sequence[Thing]]:
    """The fewest runs of at most `most`, and of nearly one length, so that no sheet is left with a stray few."""
    runs = math.ceil(len(things) / most)
    return [things[-(-len(things) * run // runs) : -(-len(things) * (run + 1) // runs)] for run in range(runs)]


def titled(title: str, pages: Sequence[Thing]) -> Iterator[tuple[str, Thing]]:
    for number, page in enumerate(pages, 1):
        yield f"{title}, sheet {number} of {len(pages)}" if len(pages) > 1 else title, page
