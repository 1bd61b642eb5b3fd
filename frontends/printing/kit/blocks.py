"""Labels for wooden blocks, which stand facing their owner and are turned to show their strength."""

from collections.abc import Iterator

from scnc.frontends.drawing import svg
from scnc.frontends.printing.kit import paper
from scnc.frontends.printing.kit.counters import shortage, trimmed
from scnc.frontends.printing.kit.mix import EDGES, Supply, family_of, is_on_blocks
from scnc.frontends.printing.kit.paper import Page
from scnc.frontends.printing.kit.stock import Stock
from scnc.runtime.records import Json, spoken

_SIDE, _PITCH, _ACROSS, _ROWS = 21.0, 23.5, 8, 8
_FACE_SCALE, _EDGE = 0.39, -8.9
_ADVICE = (
    "Print on sticky paper at 100%, for blocks of 24 mm in each side’s colour. The dots on the top edge are a block’s "
    "strength: turn it anticlockwise for each loss. Without blocks, stick them on card and keep them face down."
)


def block_sheets(stock: Stock) -> list[Page]:
    supplies = [one for one in stock.mix.supplies if is_on_blocks(family_of(one.kind))]
    rows = [(title, row) for title, labels in _groups(stock, supplies) for row in paper.in_rows(labels, _ACROSS)]
    pages, advice, found = paper.shared_out(rows, _ROWS), f"{_ADVICE} {shortage(stock, supplies)}", []
    for name, page in paper.titled("Block labels", pages):
        drawn, down, last = [], paper.TOP, ""
        for title, labels in page:
            if title != last:
                down += 7
                drawn.append(paper.caption(title, (paper.LEFT + 2, down - 2), paper.ROOM[0] - 4))
            middles = (paper.LEFT + 2 + _SIDE / 2 + _PITCH * column for column in range(_ACROSS))
            drawn += (svg.at((across, down + _SIDE / 2), one) for across, one in zip(middles, labels, strict=False))
            down, last = down + _PITCH, title
        found.append(paper.sheet(f"{name}.", advice, *drawn))
    return found


def _groups(stock: Stock, supplies: list[Supply]) -> Iterator[tuple[str, list[str]]]:
    masters = stock.mix.count.masters
    for seat in (*stock.model.players, None):
        player = seat.name if seat else None
        own = [one for one in supplies if one.owner is seat]
        won = {lot.kind for lot, players in masters.items() if seat in players}
        taken = [one for one in supplies if one.owner is not seat and one.kind in won]
        title = svg.spaced(player or "Neutral")
        for heading, some in ((title, own), (f"{title}: for blocks that come over to this side", taken)):
            yield heading, [_label(stock, one, player) for one in some for _ in range(one.count)]


def _label(stock: Stock, supply: Supply, player: str | None) -> str:
    """About 0, 0. A figure that changes with the steps stands on each edge, and not in the middle."""
    drawn, colour = stock.drawing.counters, stock.drawing.colour(player)
    steps: list[Json] = drawn.kinds[supply.kind.name]["steps"] or [{}]
    shown = [name for name in family_of(supply.kind).show if any(one.get(name) != steps[0].get(name) for one in steps)]
    edges = steps if len(steps) <= EDGES else []
    piece = drawn.fresh(supply.kind.name, player) | {"name": supply.name or supply.kind.name}
    if edges:
        piece |= {"steps": 1, "steps_left": 1, "face": steps[0] | dict.fromkeys(shown)}
    plate = svg.tag("rect", x=-_SIDE / 2, y=-_SIDE / 2, width=_SIDE, height=_SIDE, fill=svg.PAPER)
    rim = svg.tag("rect", x=-_SIDE / 2, y=-_SIDE / 2, width=_SIDE, height=_SIDE, fill="none", stroke=colour)
    marks = (
        svg.at((0, 0), _edge(len(steps) - lost, "-".join(spoken(values[name]) for name in shown)), turn=90 * lost)
        for lost, values in enumerate(edges)
    )
    face = paper.scaled(trimmed(stock, piece), (0, 0), _FACE_SCALE)
    return svg.tag("g", plate, face, svg.tag("g", rim, stroke_width=0.3), *marks, class_="label")


def _edge(strength: int, figures: str) -> str:
    middle = -3 if figures else 0
    dots = (
        svg.tag("circle", cx=middle + 2.3 * (dot - (strength - 1) / 2), cy=_EDGE, r=0.85) for dot in range(strength)
    )
    return "".join(dots) + svg.text(figures, (2.2, _EDGE + 1), 2.7, 5.5, font_weight=700)
