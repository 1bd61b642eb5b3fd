"""Draws a hex layer in characters, at the largest scale that fits."""

from collections import Counter
from collections.abc import Collection
from typing import Literal

import attrs

from scnc.frontends.playing.terminal.canvas import Canvas, colour_of, on
from scnc.frontends.playing.terminal.scene import ARROWS, CARRYING, SPENT, STACKED, STEPS_LEFT, Scene, keys_for
from scnc.frontends.playing.terminal.text import BOLD, FAINT, Line, clipped, flowed, wrapped
from scnc.runtime.engine.geometry import column_letters
from scnc.runtime.records import Json

Theme = Literal["terrain", "regions", "heights"]
Slot = tuple[int, int, int]  # x, y and width
Stroke = tuple[int, int, str]
_MARGIN, _MOST_LINES, _CLOSE_UP_LINES = 5, 50, 28
_LIT, _LIT_STYLE = "<>", "bg:#ffff5f #000000 bold"


@attrs.frozen
class _Stencil:
    """How one hex is drawn. Sides are keyed by the neighbour's offset, in half hexes along the shifted axis."""

    pitch: tuple[int, int]
    sides: dict[tuple[int, int], list[Stroke]]
    face: Slot
    badges: Slot
    caption: Slot | None = None
    badges_on_side: tuple[int, int] | None = None


def _flat(inner: int) -> _Stencil:
    right, rule = inner + 1, "_" * inner
    sides = {
        (0, -2): [(1, -1, rule)],
        (-1, -1): [(0, 0, "/")],
        (1, -1): [(right, 0, "\\")],
        (-1, 1): [(0, 1, "\\")],
        (1, 1): [(right, 1, "/")],
        (0, 2): [(1, 1, rule)],
    }
    return _Stencil((right, 2), sides, (1, 0, inner), (1, 1, inner), badges_on_side=(0, 2))


_FLAT_CLOSE = _Stencil(
    (7, 4),
    {
        (0, -2): [(2, -1, "_____")],
        (-1, -1): [(1, 0, "/"), (0, 1, "/")],
        (1, -1): [(7, 0, "\\"), (8, 1, "\\")],
        (-1, 1): [(0, 2, "\\"), (1, 3, "\\")],
        (1, 1): [(8, 2, "/"), (7, 3, "/")],
        (0, 2): [(2, 3, "_____")],
    },
    face=(1, 1, 7),
    badges=(1, 2, 7),
    caption=(2, 0, 5),
)
_POINTY = _Stencil(
    (4, 2),
    {
        (-1, -1): [(1, -1, "/")],
        (1, -1): [(3, -1, "\\")],
        (-2, 0): [(0, 0, "|")],
        (2, 0): [(4, 0, "|")],
        (-1, 1): [(1, 1, "\\")],
        (1, 1): [(3, 1, "/")],
    },
    face=(1, 0, 3),
    badges=(2, 1, 1),
)
_POINTY_CLOSE = _Stencil(
    (8, 4),
    {
        (-1, -1): [(1, -1, ".-'")],
        (1, -1): [(5, -1, "'-.")],
        (-2, 0): [(0, y, "|") for y in range(3)],
        (2, 0): [(8, y, "|") for y in range(3)],
        (-1, 1): [(1, 3, "'-.")],
        (1, 1): [(5, 3, ".-'")],
    },
    face=(1, 1, 7),
    badges=(1, 2, 7),
    caption=(1, 0, 7),
)
_SCALES = {"flat": [_flat(5), _flat(4), _flat(3), _flat(2)], "pointy": [_POINTY]}
_CLOSE_UPS = {"flat": _FLAT_CLOSE, "pointy": _POINTY_CLOSE}


def _window(size: int, room: int, centre: int) -> range:
    first = max(0, min(centre - room // 2, size - room))
    return range(first, min(size, first + room))


def _lettered(stroke: str, symbol: str, colour: bool) -> str:
    """A hexside with a feature. Where colour marks it out, one letter is enough, and counters stand out better."""
    if not colour:
        return symbol * len(stroke)
    middle = len(stroke) // 2
    return stroke[:middle] + symbol + stroke[middle + 1 :] if middle else stroke


class HexMap:
    """One drawing of a layer. Where it cannot all be shown, the part around `centre` is."""

    def __init__(
        self, scene: Scene, layer: Json, width: int, colour: bool, centre: str | None, close: bool, theme: Theme
    ) -> None:
        self.scene, self.atlas, self.layer = scene, scene.atlas, layer
        self.width, self.colour, self.theme = width, colour, theme
        self.flat = layer["shape"] == "flat"
        scales = [_CLOSE_UPS[layer["shape"]]] if close else _SCALES[layer["shape"]]
        room = width - _MARGIN - (0 if self.flat else scales[0].pitch[0] // 2)
        self.stencil = next((scale for scale in scales if scale.pitch[0] * layer["columns"] <= room), scales[-1])
        middle = self.atlas.spaces[centre] if centre else {"column": 0, "row": 0}
        across, down = self.stencil.pitch
        self.columns = _window(layer["columns"], room // across, middle["column"])
        self.rows = _window(layer["rows"], (_CLOSE_UP_LINES if close else _MOST_LINES) // down, middle["row"])
        self.spaces = {
            space["name"]: scene.space(space["name"])
            for space in layer["spaces"]
            if space["column"] in self.columns and space["row"] in self.rows
        }
        regions = dict.fromkeys(space["region"] for space in self.spaces.values() if space["region"])
        self.region_keys = keys_for(regions, upper=False)
        # The commonest ground is left blank, so that everything else stands out.
        grounds = Counter(space["terrain"] for space in layer["spaces"])
        self._blank = "Open" if "Open" in grounds else max(grounds, key=grounds.__getitem__, default="")
        self.canvas = Canvas()
        self._key: dict[str, Line] = {}
        self._features: dict[tuple[str, tuple[int, int]], tuple[str, ...]] = {}
        self._side_symbols: dict[tuple[str, ...], str] = {}
        self._link_ends = {
            link[end]: link["terrain"] for link in scene.links if not scene.hub_end(link) for end in ("from", "to")
        }

    def lines(self, lit: Collection[str] = ()) -> list[Line]:
        through = [(link["terrain"], *side) for link in self.scene.links for side in link["through"]]
        for (here, there), features in self._gathered(self.scene.sides + through).items():
            for one, other in ((here, there), (there, here)):
                if one in self.spaces and other in self.atlas.spaces:
                    (x, y), (to_x, to_y) = self._halves(self.spaces[one]), self._halves(self.atlas.spaces[other])
                    self._features[one, (to_x - x, to_y - y)] = features
        # Lower hexes go first, so that the side that two share takes the colour of the hex above it.
        for space in sorted(self.spaces.values(), key=lambda space: -self._origin(space)[1]):
            self._outline(space)
        for space in self.spaces.values():
            self._fill(space, space["name"] in lit)
        if self.stencil.caption is None:
            self._rulers()
        return self.canvas.lines() + self._legend()

    def _gathered(self, sides: list[tuple[str, str, str]]) -> dict[tuple[str, ...], tuple[str, ...]]:
        """The features of each hexside, rarest last. It has room for one symbol, so each mixture gets its own."""
        counts = Counter(feature for feature, _, _ in sides)
        gathered: dict[tuple[str, ...], tuple[str, ...]] = {}
        for feature, *ends in sorted(sides, key=lambda side: (-counts[side[0]], side[0])):
            key = tuple(sorted(ends))
            gathered[key] = tuple(dict.fromkeys((*gathered.get(key, ()), feature)))
        for mixture in sorted(set(gathered.values()), key=lambda mixture: (len(mixture), mixture)):
            symbol, taken = self.atlas.symbols[mixture[-1]], list(self._side_symbols.values())
            if symbol in taken:
                (symbol,) = keys_for(mixture[-1:], upper=False, taken=[*taken, *self.atlas.symbols.values()]).values()
            self._side_symbols[mixture] = symbol
        return gathered

    def _halves(self, space: Json) -> tuple[int, int]:
        column, row = space["column"], space["row"]
        if self.flat:
            return column, 2 * row + self._shift(column)
        return 2 * column + self._shift(row), row

    def _shift(self, line: int) -> int:
        """How many half hexes this column of flat hexes, or row of pointy ones, is moved along."""
        return 1 if line % 2 == self.layer["shifted"] else 0

    def _origin(self, space: Json) -> tuple[int, int]:
        (x, y), (across, down) = self._halves(space), self.stencil.pitch
        return (x * across, y * down // 2) if self.flat else (x * across // 2, y * down)

    def _ground(self, space: Json) -> tuple[str, str, str]:
        """The symbol, name and colour of what this theme shows in an empty hex."""
        if self.theme == "regions" and space["region"]:
            region = self.atlas.regions[space["region"]]
            name = f"{region['name']} ({region['terrain']})" if region["terrain"] else region["name"]
            colour = colour_of(None, list(self.region_keys).index(region["name"]), 0.78)
            return self.region_keys[region["name"]], name, colour
        if self.theme == "heights" and space["elevation"]:
            return str(space["elevation"]), "", colour_of(None, 8, max(0.3, min(0.9, 0.85 - 0.13 * space["elevation"])))
        terrain = space["terrain"] if self.theme == "terrain" else "Open"
        return " " if terrain == self._blank else self.atlas.symbols[terrain], terrain, self.atlas.colours[terrain]

    def _outline(self, space: Json) -> None:
        (x, y), ground = self._origin(space), self._ground(space)[2]
        for offset, strokes in self.stencil.sides.items():
            features = self._features.get((space["name"], offset))
            for across, down, text in strokes:
                if features:
                    symbol, style = self._side_symbols[features], on(self.atlas.colours[features[-1]])
                    role = " hexside" if self.atlas.terrains[features[-1]]["role"] == "hexside" else ""
                    self._key[f"b{'+'.join(features)}"] = [(style, symbol), ("", f" {'+'.join(features)}{role}")]
                    self.canvas.put(x + across, y + down, _lettered(text, symbol, self.colour), style)
                else:
                    self.canvas.put(
                        x + across, y + down, text, on(ground, 0.25) if down >= 0 or not self.flat else FAINT
                    )

    def _noted(self, feature: str) -> tuple[str, str]:
        """A feature's symbol and style, which the legend will explain."""
        symbol, style = self.atlas.symbols[feature], on(self.atlas.colours[feature])
        self._key[f"b{feature}"] = [(style, symbol), ("", f" {feature}")]
        return symbol, style

    def _fill(self, space: Json, lit: bool) -> None:
        (x, y), stencil, name = self._origin(space), self.stencil, space["name"]
        symbol, meaning, ground = self._ground(space)
        if meaning and meaning != "Open":
            self._key[f"a{meaning}"] = [(on(ground), symbol.strip() or "( )"), ("", f" {meaning}")]
        signs = [*space["marks"], self._link_ends[name]] if name in self._link_ends else space["marks"]
        pieces = self.scene.standing.get(name, []) if self.theme == "terrain" else []
        top = min(pieces, key=lambda piece: piece["controller"] is None, default=None)

        def write(slot: Slot, text: str, style: str) -> None:
            self.canvas.put(x + slot[0], y + slot[1], " " * slot[2], style)
            self.canvas.centre(x + slot[0], y + slot[1], slot[2], clipped(text, slot[2]), style)

        if stencil.caption:
            write(stencil.caption, space["label"], on(ground, 0.7))
        if not stencil.badges_on_side:
            write(stencil.badges, "", on(ground))
        if top:
            style = _LIT_STYLE if lit else self.atlas.player_style(top["controller"])
            write(stencil.face, self.scene.counter(top, stencil.face[2]), style)
        elif lit:
            write(stencil.face, _LIT, _LIT_STYLE)
            self._key["z"] = [(_LIT_STYLE, _LIT), ("", " can be chosen")]
        elif signs:
            write(stencil.face, "".join(self._noted(sign)[0] for sign in signs), self._noted(signs[0])[1])
        elif self.theme == "heights":
            write(stencil.face, symbol, on(ground, 0.6))
        else:
            centred = symbol if stencil.face[2] % 2 else symbol * 2
            write(stencil.face, centred, on(ground, 0.6))

        badges = self._badges(top, pieces) if top else []
        # What the face has no room for goes among the badges.
        if top or lit:
            badges += [(self._noted(sign)[0], "") for sign in signs]
        if top or lit or signs:
            badges.append((symbol.strip(), ""))
        if stencil.caption and space["elevation"]:
            badges.append((f"h{space['elevation']}", "height"))
        self._badge(space, badges, on(ground))

    def _badges(self, top: Json, pieces: list[Json]) -> list[tuple[str, str]]:
        """What to write under a counter, most needed first, each with its meaning."""
        badges = [(ARROWS[top["facing"]], "")] if top["facing"] else []
        if not self.colour or self.stencil.caption:
            badges.insert(0, (self.atlas.player_key(top["controller"]), ""))
        if top["holds"]:
            badges.append((CARRYING, "holds something"))
        if len(pieces) > 1:
            badges.append((f"{STACKED}{len(pieces) - 1}", "more pieces"))
        if top.get("spent"):
            badges.append((SPENT, "spent"))
        if top.get("steps_left") != top.get("steps"):
            badges.append((f"{STEPS_LEFT}{top['steps_left']}", "steps left"))
        for flag in self.scene.flipped_by(top):
            self._key[f"y{flag}"] = [("", f"lower case: {flag}")]
        return badges

    def _badge(self, space: Json, badges: list[tuple[str, str]], style: str) -> None:
        (x, y), (across, down, room) = self._origin(space), self.stencil.badges
        if (space["name"], self.stencil.badges_on_side) in self._features:
            room -= 1  # The hexside's own symbol must still show.
        roomy = self.stencil.caption is not None and len(badges) < 4
        text = ""
        for badge, meaning in badges:
            gap = " " if roomy and text and badge else ""
            if badge.startswith(STACKED) and len(text + gap + badge) > room:
                badge = STACKED
            if len(text + gap + badge) <= room:
                text += gap + badge
                if meaning:
                    self._key[f"x{meaning}"] = [("", f"{badge[0]} {meaning}")]
        self.canvas.centre(x + across, y + down, room, text, style)

    def _column_name(self, column: int) -> str:
        return f"{column + 1:02}" if self.layer["numbered"] else column_letters(column)

    def _rulers(self) -> None:
        across, down = self.stencil.pitch
        top, left = self.rows[0] * down - 2, self.columns[0] * across
        shift = 0 if self.flat else self._shift(self.rows[0]) * (across // 2)
        lower = self._shift(self.columns[0]) if self.flat else 0
        for column in self.columns:
            self.canvas.centre(column * across + 1 + shift, top, self.stencil.face[2], self._column_name(column), BOLD)
        for row in self.rows:
            name = f"{row + 1:02}" if self.layer["numbered"] else str(row + 1)
            self.canvas.put(left - len(name) - 1, row * down + lower, name, BOLD)

    def _legend(self) -> list[Line]:
        lines = flowed([self._key[name] for name in sorted(self._key)], self.width, "  ", 0)
        if len(self.spaces) < len(self.layer["spaces"]) and self.stencil.caption is None:
            first, last = self._column_name(self.columns[0]), self._column_name(self.columns[-1])
            part = f"Columns {first} to {last}, rows {self.rows[0] + 1} to {self.rows[-1] + 1}"
            lines += wrapped(f"{part}. `map HEX` shows another part.", self.width, FAINT)
        return lines
