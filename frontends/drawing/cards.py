"""Decks and bags: the heaps that a seat sees, and the face of a card."""

import textwrap
from typing import Literal

import attrs

from scnc.frontends.drawing import svg
from scnc.frontends.drawing.counters import kind_title
from scnc.frontends.drawing.pictures import Pictures
from scnc.frontends.drawing.places import worded
from scnc.runtime.records import Json

WIDTH, HEIGHT = 104.0, 128.0
PICTURE_SIZE = (96.0, 42.0)
_LINES_OF_A_PICTURE = 4
_BACK, _HEADING = "#3d4f6b", "#e9dfc3"
_LETTERS_IN_A_LINE, _LINES = 21, 7
_BAG = "M-9-26h18l-4 10c16 8 24 22 22 34c-1 7-8 9-27 9s-26-2-27-9c-2-12 6-26 22-34z"


@attrs.frozen
class Card:
    """A piece that a seat knows in a heap."""

    name: str
    title: str
    text: str
    values: list[str]
    picture: str  # Markup that fits PICTURE_SIZE, or nothing.


@attrs.frozen
class Heap:
    """`known` are those of its `count` pieces that the seat may see. `player` holds it, if it is a hand."""

    role: Literal["bag", "pile", "discards", "in_play", "hand"]
    title: str
    count: int
    known: list[Card]
    player: str | None = None


@attrs.frozen
class Pile:
    title: str
    heaps: list[Heap]


def piles(description: Json, view: Json, pictures: Pictures) -> list[Pile]:
    """Each deck and bag, less the heaps that are empty and would only take up room."""
    entries = {entry["name"]: entry for entry in description["piles"]}
    kinds = {kind["name"]: kind for kind in description["kinds"]}
    pieces = {piece["name"]: piece for piece in view["pieces"]}

    def known(heap: Json) -> list[Card]:
        return [_card(kinds[pieces[name]["kind"]], pieces[name], pictures) for name in heap["pieces"] if name in pieces]

    found = []
    for pile in view["piles"]:
        entry, stock = entries[pile["name"]], pile["pile"]
        if entry["role"] == "bag":
            heaps = [Heap("bag", "In the bag", stock["count"], known(stock))]
        else:
            others = [
                Heap("discards", "Discards", pile["discards"]["count"], known(pile["discards"])),
                Heap("in_play", "In play", pile["in_play"]["count"], known(pile["in_play"])),
                *(
                    Heap("hand", f"Hand of {svg.spaced(player)}", hand["count"], known(hand), player)
                    for player, hand in pile["hands"].items()
                ),
            ]
            heaps = [Heap("pile", "Draw pile", stock["count"], known(stock)), *(one for one in others if one.count)]
        found.append(Pile(entry["label"] or svg.spaced(entry["name"]), heaps))
    return found


def _card(kind: Json, piece: Json, pictures: Pictures) -> Card:
    figures = kind["attributes"] | piece["attributes"] | piece.get("face", {})
    values = [worded(name, value) for name, value in figures.items() if value or type(value) is int]
    picture = pictures.fitted(kind["picture"], 0, 0, *PICTURE_SIZE)
    return Card(piece["name"], kind_title(kind), kind["text"] or "", values, picture)


def _face(shown: Card) -> str:
    """With its top left corner at 0, 0."""
    values = textwrap.wrap(" · ".join(shown.values), _LETTERS_IN_A_LINE, max_lines=2, placeholder="…")
    first = _LINES_OF_A_PICTURE if shown.picture else 0
    lines = textwrap.wrap(shown.text, _LETTERS_IN_A_LINE, max_lines=_LINES + 1 - len(values) - first, placeholder="…")
    middle, room, foot = WIDTH / 2, WIDTH - 8, HEIGHT + 4 - 11 * len(values)
    return svg.tag(
        "g",
        svg.tag("rect", width=WIDTH, height=HEIGHT, rx=7, fill=svg.PAPER),
        svg.tag("rect", width=WIDTH, height=23, rx=7, fill=_HEADING),
        svg.tag("rect", width=WIDTH, height=HEIGHT, rx=7, fill="none", stroke=svg.INK),
        svg.text(shown.title, (middle, 16), 11.5, room, font_family=svg.SERIF, font_weight=700),
        *(svg.text(line, (middle, 38 + 11 * row), 9, room) for row, line in enumerate(lines, first)),
        svg.at((4, 26), shown.picture) if shown.picture else "",
        *(svg.text(line, (middle, foot + 11 * row), 9, room, font_weight=700) for row, line in enumerate(values)),
        class_="card",
        text_anchor="middle",
    )


def laid_out(pile: Pile) -> list[tuple[str, str]]:
    """Pictures of a card's size, each with its caption. Hands and cards in play are spread, and the rest stacked."""
    found = []
    for heap in pile.heaps:
        caption = f"{heap.title}: {heap.count}"
        if heap.role in ("hand", "in_play"):
            found += [(_face(one), heap.title) for one in heap.known]
            if unknown := heap.count - len(heap.known):
                found.append((_back(unknown), heap.title))
        elif heap.role == "discards" and len(heap.known) == heap.count:
            found.append((_face(heap.known[-1]), caption))
        else:
            found.append((_bag(heap.count) if heap.role == "bag" else _back(heap.count), heap.title))
    return found


def _count(count: int, down: float) -> str:
    return svg.text(str(count), (WIDTH / 2, down), 26, 70, fill=svg.WHITE, font_weight=700, text_anchor="middle")


def _back(count: int) -> str:
    plate = svg.tag("rect", width=WIDTH, height=HEIGHT, rx=7, fill=_BACK, stroke=svg.INK)
    frame = svg.tag("rect", x=7, y=7, width=WIDTH - 14, height=HEIGHT - 14, rx=4, fill="none", stroke=svg.PAPER)
    return plate + frame + _count(count, HEIGHT / 2 + 9)


def _bag(count: int) -> str:
    cloth = svg.tag("path", d=_BAG, fill="#7a5230", stroke=svg.INK, stroke_width=0.6)
    return svg.at((WIDTH / 2, HEIGHT - 50), cloth, scale=1.8) + _count(count, HEIGHT - 26)
