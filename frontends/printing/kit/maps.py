"""Boards at playing size, cut into sheets."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs

from scnc.dsl import syntax
from scnc.frontends.drawing import legend, svg
from scnc.frontends.drawing.features import Features
from scnc.frontends.drawing.layout import APOTHEM, Plan
from scnc.frontends.printing.kit import paper
from scnc.frontends.printing.kit.paper import Block, Page
from scnc.frontends.printing.kit.stock import Stock

_SCALE = 19 / (2 * APOTHEM)  # Millimetres to a drawing's unit, for hexes of 19 mm.
_HEX_SHRINKING, _BOX_SHRINKING = (1, 0.97), (1, 0.95, 0.9, 0.85)  # How much smaller each may be, to save a sheet.
FEW_BOXES, _HOLDING_BOXES = 3, 0.68  # So few boxes only hold what is off the map, and can be small.
_OVERLAP, _BORDER, _CAPTION, _MOST_SHEETS = 8.0, 2.0, 5.0, 24
_ROOM = paper.ROOM[0], paper.ROOM[1] - _CAPTION
KEY_SCALE, _KEY_WIDTHS = 0.24, (186, 92, 60, 44)
_PASTING = "Trim each sheet to its frame, and paste it over its neighbours where the map is the same."


class _Cutting(NamedTuple):
    scale: float
    size: svg.Point
    is_turned: bool
    across: int
    down: int

    @property
    def sheets(self) -> int:
        return self.across * self.down


def map_sheets(stock: Stock) -> list[Page]:
    plans = []
    for plan in stock.drawing.plans.values():
        if (count := _cutting(plan).sheets) > _MOST_SHEETS:
            title = board_title(stock, plan)
            stock.notices.append(f"{title} would take {count} sheets, and is left out. `scnc render` draws it")
        elif plan.spaces:
            plans.append(plan)
    if not plans:
        return []
    first = boards_in_use(stock)
    plans.sort(key=lambda plan: (plan not in first, -_cutting(plan).sheets))
    ways = [[tile for plan in plans for tile in _tiles(stock, plan, turning)] for turning in (False, True)]
    keys = [key(stock, plans, width) for width in _KEY_WIDTHS]
    keys = [one for one in keys if one.markup.count("…") == keys[0].markup.count("…")]  # None that cuts words short.
    # The key goes in where it needs no sheet of its own. The set-up diagram has it too.
    pages = min(map(paper.packed, [*([*tiles, one] for tiles in ways for one in keys), *ways]), key=len)
    advice = "Print at 100%, on one side. " + (_PASTING if len(ways[0]) > len(plans) else "")
    features = Features(stock.description)
    boards = (svg.tag("g", stock.drawing.board(plan, features), id=_id(stock, plan)) for plan in plans)
    pages[0] = attrs.evolve(pages[0], markup=svg.tag("defs", *boards) + pages[0].markup)
    return [paper.sheet(f"{title}.", advice, page.markup) for title, page in paper.titled("Maps", pages)]


def _id(stock: Stock, plan: Plan) -> str:
    return f"map-{stock.drawing.layers.index(plan.name)}"


def boards_in_use(stock: Stock) -> list[Plan]:
    """The designer's own, and those with pieces on them. Failing those, the one with the most spaces."""
    modules = (module for module in stock.model.modules if module.parsed.source in stock.book.own)
    own = {node.name.text for module in modules for node in module.declarations(syntax.Board)}
    taken = {piece["space"] for piece in stock.opening["pieces"]} if stock.opening else set()
    plans = sorted((plan for plan in stock.drawing.plans.values() if plan.spaces), key=lambda plan: -len(plan.spaces))
    return [plan for plan in plans if plan.name in own or not taken.isdisjoint(plan.spaces)] or plans[:1]


def board_title(stock: Stock, plan: Plan) -> str:
    """The rules call a hex by its board's name, as in "Caves C4"."""
    title, name = stock.drawing.layer_title(plan.name), svg.spaced(plan.name)
    is_needed = len(stock.drawing.plans) > 1 and not plan.is_boxes and name.lower() not in title.lower()
    return f"{name}: {title}" if is_needed else title


def _cutting(plan: Plan, turning: bool = False) -> _Cutting:
    """The one that takes fewest sheets. With `turning`, a board of one sheet lies on its side if it can."""
    full = _SCALE / plan.print_size if plan.is_boxes else _SCALE
    if plan.is_boxes and not plan.areas and len(plan.spaces) <= FEW_BOXES:
        full *= _HOLDING_BOXES
    ways = []
    for scale in (full * share for share in (_BOX_SHRINKING if plan.is_boxes else _HEX_SHRINKING)):
        size = plan.width * scale + 2 * _BORDER, plan.height * scale + 2 * _BORDER
        for is_turned, rooms in ((False, _ROOM), (True, _ROOM[::-1])):
            lengths = zip(size, rooms, strict=True)
            across, down = (max(1, math.ceil((length - _OVERLAP) / (room - _OVERLAP))) for length, room in lengths)
            ways.append(_Cutting(scale, size, is_turned, across, down))
    return min(ways, key=lambda way: (way.sheets, way.is_turned != (turning and way.sheets == 1)))


def _tiles(stock: Stock, plan: Plan, turning: bool) -> Iterator[Block]:
    scale, size, is_turned, across, down = _cutting(plan, turning)
    title = board_title(stock, plan)
    board = paper.scaled(svg.tag("use", href=f"#{_id(stock, plan)}"), (_BORDER, _BORDER), scale)
    width, height = (size[0] - _OVERLAP) / across + _OVERLAP, (size[1] - _OVERLAP) / down + _OVERLAP
    frame = svg.tag("rect", width=width, height=height, fill="none", stroke=svg.FAINT_INK, stroke_width=paper.HAIRLINE)
    for row in range(down):
        for column in range(across):
            window = f"{svg.pair((column * (width - _OVERLAP), row * (height - _OVERLAP)))} {svg.pair((width, height))}"
            drawn = svg.tag("svg", board, viewBox=window, width=width, height=height, class_="tile") + frame
            wide, tall = (height, width) if is_turned else (width, height)
            drawn = svg.at((0, _CAPTION + tall), drawn, turn=-90) if is_turned else svg.at((0, _CAPTION), drawn)
            axes = (("row", row, down), ("column", column, across))
            place = [f"{word} {index + 1} of {count}" for word, index, count in axes if count > 1]
            yield Block(wide, tall + _CAPTION, paper.caption(", ".join([title, *place]), (0, 3.5), wide) + drawn)


def key(stock: Stock, plans: Sequence[Plan], width: float, more: Sequence[legend.Entry] = ()) -> Block:
    entries = [*stock.drawing.key(plans, Features(stock.description)), *more]
    drawn, height = legend.flowed(entries, width / KEY_SCALE)
    return Block(width, height * KEY_SCALE, paper.scaled(drawn, (0, 0), KEY_SCALE))
