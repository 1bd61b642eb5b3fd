"""Cards of poker size, nine to a sheet, with each back where it falls behind its front."""

import math
from collections.abc import Sequence

from scnc.compiler.tools.model import Family
from scnc.frontends.drawing import svg
from scnc.frontends.drawing.counters import kind_title
from scnc.frontends.printing.kit import paper
from scnc.frontends.printing.kit.mix import MOST_ALIKE
from scnc.frontends.printing.kit.paper import Page
from scnc.frontends.printing.kit.stock import Stock
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.charts import shown
from scnc.frontends.printing.rulebook.page import markup, tag
from scnc.runtime.records import Json

WIDTH, HEIGHT = 63.0, 88.0  # As in kit.css.
_ACROSS, _DOWN = 3, 3
_LEFT, _TOP = (paper.WIDTH - _ACROSS * WIDTH) / 2, (paper.HEIGHT - _DOWN * HEIGHT) / 2
_COLOURS = ("#3d4f6b", "#7a2e1d", "#2e5f45", "#5c3f73", "#6b5424")
_TEXT_WIDTH, _TEXT_HEIGHT, _PICTURE_HEIGHT = 53.0, 66.0, 30.0
_CAPITAL = 0.42  # In ems, what the widest takes beyond a usual letter.
_ADVICE = "Print on card at 100%, on both sides, turning on the long edge."

_Card = tuple[str, str]  # A front and a back.


def card_sheets(stock: Stock) -> list[Page]:
    cards: list[_Card] = []
    for place, deck in enumerate(pile for pile in stock.description["piles"] if pile["role"] == "deck"):
        title, colour = words.quoted(deck["label"]) or svg.spaced(deck["name"]), _COLOURS[place % len(_COLOURS)]
        if len(title) > 40:
            title = svg.spaced(deck["name"])
        game = svg.shortened(stock.text.title, 60)
        back = tag("div", tag("b", markup(game)), tag("span", markup(title)), class_="back", style=f"color:{colour}")
        family = next(family for family in stock.model.families if family.name == deck["family"])
        for kind in (kind for kind in stock.description["kinds"] if kind["family"] == deck["family"]):
            copies = kind["counters"] or 0
            picture = stock.drawing.pictures.fitted(kind["picture"], 0, 0, _TEXT_WIDTH, _PICTURE_HEIGHT)
            cards += [(_front(kind, family, title, colour, picture), back)] * min(copies, MOST_ALIKE)
            if copies > MOST_ALIKE:
                stock.notices.append(f"The kit has only {MOST_ALIKE} of the {copies} copies of {kind['name']}")
    pages, found = paper.shared_out(cards, _ACROSS * _DOWN), []
    for name, page in paper.titled("Cards", pages):
        found.append(_side(f"{name}: fronts. {_ADVICE}", [front for front, _ in page], is_back=False))
        found.append(_side(f"{name}: backs.", [back for _, back in page], is_back=True))
    return found


def _side(title: str, faces: Sequence[str], is_back: bool) -> Page:
    placed, lines = [], ""
    for place, face in enumerate(faces):
        row, column = divmod(place, _ACROSS)
        left, top = _LEFT + WIDTH * (_ACROSS - 1 - column if is_back else column), _TOP + HEIGHT * row
        placed.append(tag("div", face, class_="playing-card", style=f"left:{left:g}mm;top:{top:g}mm"))
        lines += f"M{svg.pair((left, top))}h{WIDTH:g}v{HEIGHT:g}h-{WIDTH:g}z"
    heading = svg.at((2.3, paper.HEIGHT - 4), svg.text(title, (0, 0), 2.4), turn=-90)
    cuts = "" if is_back else svg.stroke(lines, svg.FAINT_INK, paper.HAIRLINE)
    return paper.bare_sheet(paper.canvas(heading, cuts), *placed, is_back=is_back)


def _front(kind: Json, family: Family, deck: str, colour: str, picture: str) -> str:
    title, text = words.quoted(kind_title(kind)), words.quoted(kind["text"] or "")
    sorts = {column.name: column.type for column in family.attributes}
    said = {name: shown(value, sorts[name]) for name, value in kind["attributes"].items()}
    values = {words.common(name): value for name, value in said.items() if value not in ("", "nobody", "nowhere")}
    room = _TEXT_HEIGHT - _PICTURE_HEIGHT if picture else _TEXT_HEIGHT
    size = _type_size(title, text, [f"{name} {value}" for name, value in values.items()], room)
    art = picture and svg.tag("svg", picture, viewBox=f"0 0 {svg.pair((_TEXT_WIDTH, _PICTURE_HEIGHT))}")
    figures = (tag("li", markup(words.capital(name)), " ", tag("b", markup(value))) for name, value in values.items())
    inside = tag("h4", markup(title)), art, tag("p", markup(text)), tag("ul", *figures), tag("small", markup(deck))
    return tag("div", *inside, class_="front", style=f"color:{colour};font-size:{size:.2f}mm")


def _type_size(title: str, text: str, values: list[str], room: float) -> float:
    """In millimetres: the largest at which all the words are sure to fit."""

    def lines(said: str, size: float) -> int:
        capitals = sum(map(str.isupper, said)) * size * _CAPITAL
        return math.ceil((svg.text_width(said, size) * 1.12 + capitals) / _TEXT_WIDTH)

    size = 4.4
    while 1.3 * size * (1.3 * lines(title, 1.4 * size) + sum(lines(one, size) for one in (text, *values)) + 1) > room:
        size *= 0.95
    return size
