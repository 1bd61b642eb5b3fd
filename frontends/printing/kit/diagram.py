"""The diagram of the set-up."""

from collections.abc import Iterator

from scnc.frontends.drawing import legend, svg
from scnc.frontends.drawing.layout import Plan
from scnc.frontends.printing.kit import columns, paper
from scnc.frontends.printing.kit.maps import FEW_BOXES, KEY_SCALE, board_title, boards_in_use, key
from scnc.frontends.printing.kit.paper import Block, Page
from scnc.frontends.printing.kit.stock import Stock
from scnc.frontends.printing.rulebook.page import tag

_SCALES = [scale / 100 for scale in range(36, 14, -1)]  # Millimetres to a drawing's unit.
_CAPTION, _FOOT = 5.0, 12.0
_WAITING, _WAITING_ACROSS, _MOST_WAITING = 13.0, 14, 56


def set_up_sheets(stock: Stock) -> list[Page]:
    """The boards are as large as they can be on as few pages as leave them readable."""
    plans = boards_in_use(stock)
    if not plans:
        return []
    players = [legend.player(*seat) for seat in stock.drawing.counters.liveries.items()]
    beside = [key(stock, plans, paper.ROOM[0], players), *_waiting(stock)]
    drawn = {plan: _position(stock, plan) for plan in plans}
    tallest = paper.ROOM[1] - _CAPTION - min(sum(block.height + 3 for block in beside), paper.ROOM[1] / 3)

    def figure(plan: Plan, wanted: float) -> Block:
        board = drawn[plan]
        wanted /= 2 if plan.is_boxes and len(plan.spaces) <= FEW_BOXES else 1
        scale = min(wanted, paper.ROOM[0] / board.width, tallest / board.height)
        width, title = board.width * scale, paper.caption(board_title(stock, plan), (24 * scale, 4), paper.ROOM[0] / 2)
        return Block(width, board.height * scale + _CAPTION / 2, paper.scaled(board.markup, (0, 2.5), scale) + title)

    ways = (paper.packed([*(figure(plan, scale) for plan in plans), *beside]) for scale in _SCALES)
    pages = min(ways, key=len)
    advice = "This is in place before any die is rolled or choice made. “Setting up” has any steps that follow."
    found = []
    for title, page in paper.titled("Set-up", pages):
        steps = _steps_below(stock, page.height) if page is pages[-1] else ""
        found.append(paper.sheet(f"{title}.", advice, page.markup, over=steps))
    return found


def _steps_below(stock: Stock, top: float) -> str:
    """The set-up in words, if there is room for it."""
    written, room = stock.text.setup.html, paper.HEIGHT - top - _FOOT
    sizes = (size for size in columns.SIZES[4:] if columns.height(written, size) / 2 * 1.15 <= room)
    # A table that stays whole makes one column the longer, which may run into the foot of the sheet.
    size = next((size for size in sizes if columns.depth(written, size) <= room + _FOOT), None)
    if size is None or not written:
        return ""
    return tag("div", columns.set_in_columns("", written, size), class_="below", style=f"top:{top:.1f}mm")


def picture(stock: Stock) -> str:
    """A whole `<svg>` of the main board as the game begins."""
    return "".join(_position(stock, plan).markup for plan in boards_in_use(stock)[:1])


def _position(stock: Stock, plan: Plan) -> Block:
    """In the drawing's own units."""
    drawn, size = stock.drawing.diagram(plan, stock.opening)
    return Block(*size, drawn)


def _waiting(stock: Stock) -> Iterator[Block]:
    """The pieces that begin off the map."""
    for tray in stock.drawing.counters.trays(stock.opening) if stock.opening else ():
        for piles in paper.in_rows(tray.piles, _MOST_WAITING):
            rows = paper.in_rows(piles, _WAITING_ACROSS)
            drawn = [paper.caption(". ".join([tray.title, *tray.key]), (0, 3.5), paper.ROOM[0])]
            for row, piles_in_row in enumerate(rows):
                for column, (_, face, said) in enumerate(piles_in_row):
                    under = svg.text(said, (0, 38), 10, 52, text_anchor="middle")
                    drawn.append(paper.scaled(face + under, ((column + 0.5) * _WAITING, 11 + row * 16), KEY_SCALE))
            yield Block(paper.ROOM[0], _CAPTION + 16 * len(rows), "".join(drawn))
