"""Counters: what each shows, and where it stands."""

import math
import re
from collections.abc import Iterable

import attrs

from scnc.frontends.drawing import condition, styles, svg
from scnc.frontends.drawing.ground import grouped
from scnc.frontends.drawing.layout import BOX_HEIGHT, BOX_WIDTH, Plan
from scnc.frontends.drawing.pictures import Pictures
from scnc.frontends.drawing.svg import Point
from scnc.runtime.engine.geometry import DIRECTIONS
from scnc.runtime.records import Json, spoken
from scnc.runtime.stored.values import OPAQUE_STEM

SIZE = 38.0
PITCH = SIZE + 6
_ROW = PITCH + 6  # Leaves room for badges.
_WORDS_OF_AN_AREA = 40  # Its name above the counters, and its values below.
_ALARM = "#b3170f"
_BADGE_SPOTS = ((15, -23), (1, -23), (-13, -23), (24, 6))
_FRAME = "M-9-7H9V5H-9z"
_OVAL = "M-3-4H3a3 3 0 0 1 0 6H-3a3 3 0 0 1 0-6z"
# The usual military symbols: what is drawn inside the frame.
ARMS = {
    "infantry": "M-9-7L9 5M-9 5L9-7",
    "cavalry": "M-9 5L9-7",
    "armour": _OVAL,
    "armor": _OVAL,
    "artillery": "M-1.6-1a1.6 1.6 0 0 0 3.2 0a1.6 1.6 0 0 0-3.2 0M-.6-1a.6 .6 0 0 0 1.2 0a.6 .6 0 0 0-1.2 0",
}
# Degrees clockwise from north, for each of DIRECTIONS.
_BEARINGS = {"flat": (0, 60, 90, 120, 180, 240, 270, 300), "pointy": (0, 30, 90, 150, 180, 210, 270, 330)}


@attrs.frozen
class Stack:
    """Pieces that look alike, drawn as one counter."""

    pieces: tuple[str, ...]
    centre: Point
    scale: float
    markup: str


@attrs.frozen
class Tray:
    """Pieces that are off the map for one reason. Each pile is its pieces' names, its markup and its caption."""

    title: str
    key: list[str]
    piles: list[tuple[tuple[str, ...], str, str]]


class Counters:
    def __init__(self, description: Json, pictures: Pictures) -> None:
        self.pictures = pictures
        self.kinds: dict[str, Json] = {kind["name"]: kind for kind in description["kinds"]}
        self.families: dict[str, Json] = {family["name"]: family for family in description["families"]}
        self.liveries = styles.liveries(description)
        self.decks: set[str] = {pile["family"] for pile in description["piles"] if pile["role"] == "deck"}
        self._named = {row["space"] for table in description["places"] for row in table["spaces"] if row["title"]}
        self._named |= {region["spaces"][0] for region in description["regions"] if len(region["spaces"]) == 1}

    def fresh(self, kind: str, owner: str | None) -> Json:
        """A piece of this kind as it comes from the box, in the form that a view gives."""
        family, sides = self.kinds[kind]["family"], self.kinds[kind]["steps"]
        blank: Json = {"facing": None, "holds": 0, "hidden": False, "attributes": {}}
        if sides:
            blank |= {"steps": len(sides), "steps_left": len(sides), "face": sides[0]}
        return blank | {"name": kind, "kind": kind, "family": family, "owner": owner, "controller": owner}

    def face(self, piece: Json, shape: str = "flat", count: int = 1, over_a_name: bool = False) -> str:
        """The counter about 0, 0, for `count` pieces like this one. Nothing hangs below one that is `over_a_name`."""
        livery = self.liveries.get(piece["controller"], styles.NEUTRAL)
        ink, half = svg.ink_on(livery.colour), SIZE / 2
        square = {"width": SIZE, "height": SIZE, "rx": 4}
        edge = svg.mixed(livery.colour, "#000000", 0.5)
        depths, rim = ((3.4, 1.7), svg.PAPER) if count > 1 else ((1.3,), None)
        parts = [
            svg.tag("rect", x=depth - half, y=depth - half, **square, fill=edge, stroke=rim, stroke_width=0.6)
            for depth in depths
        ]
        parts.append(svg.tag("rect", x=-half, y=-half, **square, fill=livery.colour, stroke=edge, stroke_width=0.8))
        if piece["owner"] != piece["controller"]:
            owner = self.liveries.get(piece["owner"], styles.NEUTRAL).colour
            parts.append(
                svg.tag(
                    "rect",
                    x=-half,
                    y=-half,
                    width=SIZE,
                    height=10.5,
                    rx=3,
                    fill=owner,
                    stroke=svg.PAPER,
                    stroke_width=0.7,
                )
            )
        if livery.emblem:
            # Pips take the place of the piece's number, which moves under the emblem.
            down = -4 if condition.has_steps(piece) and _printed_serial(piece) else -0.5
            parts.append(svg.at((-13.6, down), svg.tag("path", d=livery.emblem), scale=0.85))
        if piece["kind"]:
            parts += self._print(piece, count, ink)
        else:
            parts.append(svg.text("?", (0, 8), 22, font_weight=700))
        if piece["hidden"]:
            parts.append(
                svg.tag(
                    "rect", x=-17.5, y=-17.5, width=35, height=35, rx=3, fill="none", stroke=ink, stroke_dasharray="2 2"
                )
            )
        if piece.get("spent"):
            parts.append(condition.spent(SIZE))
        if piece["facing"] in DIRECTIONS and shape != "boxes":
            parts.append(_pointer(piece["facing"], shape))
        if count > 1 and over_a_name:  # A stack has no number of its own, so that spot is free.
            spot: Point = (-15, 4.5) if condition.has_steps(piece) else (15, -0.5)
            parts.append(svg.at(spot, _pill(f"×{count}", (0, 0), svg.INK), scale=0.72))
        elif count > 1:
            parts.append(_pill(f"×{count}", (half - 1, half + 4), svg.INK))
        if piece["holds"]:
            spot = (-half - 6, half - 4) if over_a_name else (1 - half, half + 4)
            parts.append(_pill(f"+{piece['holds']}", spot, "#f0c64a"))
        if "title" in piece:
            parts.append(svg.tag("title", svg.escaped(piece["title"])))
        return svg.tag("g", *parts, fill=ink, text_anchor="middle")

    def _print(self, piece: Json, count: int, ink: str) -> list[str]:
        kind = self.kinds[piece["kind"]]
        title = svg.spaced(piece["name"]) if _serial(piece) is None else kind_title(kind)
        symbol = kind_symbol(kind)
        owner = self.liveries.get(piece["owner"], styles.NEUTRAL)
        family = self.families[piece["family"]]
        shown, figures = family["show"], kind["attributes"] | piece.get("face", {})
        printed = [_brief(name, figures[name]) for name in shown if name in figures]
        printed = [value for value in printed if value]
        if len(printed) > 2:  # Set apart, so many would run together.
            printed = [("-" if all(value.isalnum() for value in printed) else "/").join(printed)]
        foot = ""
        if not printed and " " in title and svg.text_width(title, 7.6) > SIZE:
            title, _, foot = title.partition(" ")
        title_size = 6 if len(title) > (10 if kind["title"] else 12) else 7.6
        is_striped = family["step_word"] == "step" and condition.is_reduced(piece)
        foot_ink = svg.INK if is_striped else None
        serial_spot = (-13.6, 6) if condition.has_steps(piece) else (14, 2)
        picture = self.pictures.fitted(kind["picture"], -10.5, -9, 21, 16.5 if printed or foot else 26)
        parts = [
            condition.stripe(SIZE) if is_striped else "",
            svg.text(foot, (0, 15), 7.6, SIZE - 4, font_weight=700, fill=foot_ink),
            svg.text(title, (0, -11), title_size, SIZE - 4, font_weight=700, fill=svg.ink_on(owner.colour)),
            picture or _symbol(symbol, ink, 16 if condition.has_steps(piece) else 20),
            svg.text(_printed_serial(piece), serial_spot, 7, 8) if count == 1 else "",
            condition.pips(piece, ink),
        ]
        room = (SIZE - 4) / max(1, len(printed))
        for index, value in enumerate(printed):
            across = (index + 0.5) * room - SIZE / 2 + 2
            parts.append(svg.text(value, (across, 16.3), 10, room - 1, font_weight=700, fill=foot_ink))
        # What changes in play, damage above all, is worn as a badge.
        worn = [(name, value) for name in shown if (value := piece["attributes"].get(name)) and value != "nobody"]
        for spot, (name, value) in zip(_BADGE_SPOTS, worn, strict=False):
            if type(value) is int:
                parts.append(_pill(str(value), spot, svg.WHITE, _ALARM))
            else:
                parts.append(_pill(_brief(name, value)[:4], spot, svg.PAPER))
        return parts

    def piles(
        self, pieces: Iterable[Json], shape: str = "flat", over_a_name: bool = False
    ) -> list[tuple[tuple[str, ...], str]]:
        """The names and the markup of each set of pieces that look alike, a player's together."""
        seats = {name: seat for seat, name in enumerate(self.liveries)}
        ordered = sorted(pieces, key=lambda piece: seats.get(piece["controller"], -1))
        return [
            (tuple(piece["name"] for piece in alike), self.face(alike[0], shape, len(alike), over_a_name))
            for alike in grouped(ordered, self._likeness).values()
        ]

    def _likeness(self, piece: Json) -> str:
        shown = [piece["attributes"].get(name) for name in self.families[piece["family"]]["show"]]
        own_name = piece["name"] if piece["holds"] or (piece["kind"] and _serial(piece) is None) else ""
        marks = [piece[key] for key in ("kind", "owner", "controller", "facing", "hidden")]
        marks += [piece.get(key) for key in ("face", "steps_left", "spent")]
        return repr([own_name, shown, marks, self.caption(piece)])

    def caption(self, piece: Json) -> str:
        """What is written under a piece that is off the map."""
        numbers = waiting_numbers(self.families[piece["family"]], piece)
        is_waiting = piece["kind"] and off_the_map([piece]) and not piece.get("off_map")
        if is_waiting and (due := self.kinds[piece["kind"]]["due"]) and "due" not in numbers:
            numbers = {"turn": due} | numbers
        return ", ".join(f"{svg.spaced(name)} {number}" for name, number in numbers.items())

    def trays(self, view: Json) -> list[Tray]:
        """The pieces that wait to come on, and those that have left. Cards and what is in a bag are in neither."""
        bagged = {name for pile in view["piles"] for name in pile["pile"]["pieces"]}
        loose = (piece for piece in view["pieces"] if piece["family"] not in self.decks and piece["name"] not in bagged)
        by_leaving = grouped(off_the_map(loose), lambda piece: bool(piece.get("off_map")))
        titles = {False: "Off the map", True: "Left the map, and not lost"}
        return [self._tray(title, by_leaving[has_left]) for has_left, title in titles.items() if has_left in by_leaving]

    def _tray(self, title: str, pieces: list[Json]) -> Tray:
        named = {piece["name"]: piece for piece in pieces}
        piles = [(names, markup, self.caption(named[names[0]])) for names, markup in self.piles(pieces)]
        return Tray(title, self._caption_key(pieces), piles)

    def _caption_key(self, pieces: list[Json]) -> list[str]:
        """What the captions of these pieces mean, in the scenario's words."""
        meanings = (
            f"{svg.spaced(entry['name'])}: {entry['label']}"
            for piece in pieces
            for entry in self.families[piece["family"]]["attributes"]
            if entry["label"] and entry["name"] in waiting_numbers(self.families[piece["family"]], piece)
        )
        return list(dict.fromkeys(meanings))

    def stacks(self, plan: Plan, pieces: Iterable[Json]) -> list[Stack]:
        standing = (piece for piece in pieces if piece["space"] in plan.centres and not piece["holder"])
        found = []
        for space, here in grouped(standing, lambda piece: str(piece["space"])).items():
            piles = self.piles(here, plan.shape, over_a_name=space in self._named and not plan.is_boxes)
            x, y = plan.centres[space]
            if plan.areas:
                width, height = plan.room(space)
                spots, scale = _packed(len(piles), width - 8, max(PITCH, height - _WORDS_OF_AN_AREA), 1.1)
                y += 5
            elif plan.is_boxes:
                spots, scale = _packed(
                    len(piles), BOX_WIDTH - 8, BOX_HEIGHT - plan.box_heading - 6, 1.3 * plan.print_size
                )
                y += plan.box_heading / 2 - 3
            elif len(piles) == 1:
                spots, scale = _packed(1, PITCH, PITCH)
            else:
                spots, scale = _packed(len(piles), 54, 48)
            for (names, markup), (across, down) in zip(piles, spots, strict=True):
                found.append(Stack(names, (x + across, y + down), scale, markup))
        return found


def kind_title(kind: Json) -> str:
    return str(kind["title"] or svg.spaced(kind["name"]))


def kind_symbol(kind: Json) -> str:
    return str(kind["symbol"] or _monogram(kind_title(kind)))


def off_the_map(pieces: Iterable[Json]) -> list[Json]:
    return [piece for piece in pieces if piece["space"] is None and not piece["holder"]]


def waiting_numbers(family: Json, piece: Json) -> dict[str, int]:
    """The numbers set on a piece off the map that its counter does not show, such as the turn on which it arrives."""
    if not off_the_map([piece]):
        return {}
    return {
        entry["name"]: value
        for entry in family["attributes"]
        if entry["type"] == "number" and entry["name"] not in family["show"]
        if (value := piece["attributes"].get(entry["name"], entry["default"])) != entry["default"]
    }


def _packed(count: int, width: float, height: float, largest: float = 1) -> tuple[list[Point], float]:
    """Centres and a scale for counters, as large as fits, about the middle of a rectangle."""

    def fit(columns: int) -> float:
        return min(largest, width / columns / PITCH, height / (math.ceil(count / columns) * _ROW - _ROW + PITCH))

    columns = max(range(count, 0, -1), key=fit)
    scale, rows = fit(columns), math.ceil(count / columns)
    cells = [(index % columns - (columns - 1) / 2, index // columns - (rows - 1) / 2) for index in range(count)]
    return [(across * PITCH * scale, down * _ROW * scale) for across, down in cells], scale


def _was_made_face_down(piece: Json) -> bool:
    """It keeps a name such as Hidden9 when it is turned up."""
    return re.fullmatch(f"{OPAQUE_STEM}[0-9]+", piece["name"]) is not None


def _serial(piece: Json) -> str | None:
    """The number in a name such as Archer2. None if the piece has a name of its own."""
    stem = OPAQUE_STEM if piece["hidden"] or _was_made_face_down(piece) else piece["kind"]
    rest: str = piece["name"].removeprefix(stem)
    return rest.lstrip("_") if not rest or rest.lstrip("_").isdigit() else None


def _printed_serial(piece: Json) -> str:
    """A hidden piece that has a title is never called by its number."""
    if not piece["kind"] or ((piece["hidden"] or _was_made_face_down(piece)) and "title" in piece):
        return ""
    return _serial(piece) or ""


def _symbol(symbol: str, ink: str, room: float) -> str:
    if symbol in ARMS:
        return svg.stroke(_FRAME + ARMS[symbol], ink, 1.2)
    return svg.text(symbol, (0, 5), 15 if len(symbol) < 3 else 11, room, font_family=svg.SERIF, font_weight=700)


def _monogram(title: str) -> str:
    """The number of a unit such as "16th Army", or else two letters."""
    if number := re.match("[0-9]{1,3}", title):
        return number[0]
    words = title.split()
    return words[0][0] + words[1][0].upper() if len(words) > 1 else title[:2]


def _brief(name: str, value: object) -> str:
    if isinstance(value, bool):
        return name[:1].upper() if value else ""
    return "" if value is None or value == [] else spoken(value)


def _pill(words: str, centre: Point, colour: str, ink: str | None = None) -> str:
    width = max(12.5, svg.text_width(words, 9) + 5)
    rim = ink or svg.ink_on(colour)
    plate = svg.tag("rect", x=-width / 2, y=-6.25, width=width, height=12.5, rx=6.25, fill=colour, stroke=rim)
    return svg.at(centre, plate, svg.text(words, (0, 3.2), 9, fill=rim, font_weight=700))


def _pointer(facing: str, shape: str) -> str:
    index = DIRECTIONS.index(facing)
    degrees = _BEARINGS[shape][index]
    angle = math.radians(degrees)
    reach = SIZE / 2 / max(abs(math.sin(angle)), abs(math.cos(angle)))
    head = svg.tag("path", d=f"M-7 {1 - reach:.1f}l7-9l7 9z", fill=svg.INK, stroke=svg.PAPER, stroke_width=1.1)
    return svg.at((0, 0), head, turn=degrees)
