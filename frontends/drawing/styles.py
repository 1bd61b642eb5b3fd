"""How each terrain and player looks: as the scenario says, or by a default that does not rest on colour alone."""

import itertools
import re
from collections import Counter

import attrs

from scnc.frontends.drawing import svg
from scnc.runtime.records import Json

# Relative path data about a hex's centre, so that one path can hold every hex of a terrain.
TEXTURES = {
    ".": "",
    ",": "m-9 5l2-1m13 5l2 1m-5-14l2-1",
    "*": "m-11-2l-4-6m4 6v-8m0 8l4-6m17 4l-4-6m4 6v-8m0 8l4-6m-15 19l-4-6m4 6v-8m0 8l4-6",
    "~": "m-15-5q3.5-4 7 0t7 0t7 0m-13 8q3.5-4 7 0t7 0t7 0m-26 8q3.5-4 7 0t7 0t7 0",
    "^": "m-16 11l11-20l3 2l4-2l12 20m-21-12l3 3l3-3l3 3l3-3",
    "#": "m-13-8h26v18h-26zm0 6h26m-26 6h26m-17-12v6m9-6v6m-13 0v6m8-6v6m9-6v6m-13 0v6m9-6v6",
    ":": "m-13-6h.6m8-2h.6m9 1h.6m7 4h.6m-12 2h.6m-10 3h.6m-7 3h.6m14 0h.6m9 1h.6m-16 6h.6m9 1h.6",
    "=": "m-14-5h17m4 0h5m-27 7h5m4 0h20m-25 7h13m4 0h6",
    "%": "m-17 0h14m-7 0v-7m-3 7l-2-5m8 5l2-5m6 8h14m-7 0v-7m-3 7l-2-5m8 5l2-5m-23 14h14m-7 0v-6",
    "T": "m0 15v-9m0 0h-6a6 6 0 0 1-2-11a8 8 0 0 1 16 0a6 6 0 0 1-2 11z",
    "/": "m-14 4l12-12m-8 19l20-20m-8 21l12-12",
    "+": "m-14-2h8m-4-4v8m16-4h8m-4-4v8m-14 8h8m-4-4v8",
    "o": "m-13-3a3 3 0 1 0 6 0a3 3 0 1 0-6 0m19 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0m-9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "x": "m-13-6l6 6m0-6l-6 6m20-6l6 6m0-6l-6 6m-10 6l6 6m0-6l-6 6",
    "|": "m-12-5v12m8-15v19m8-19v19m8-16v12",
}
# Each has a colour and a shape, drawn about its own centre.
_PLAYERS = (
    ("#c8372d", "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"),
    ("#2f62b8", "M0-3.4L3.5 2.8H-3.5z"),
    ("#e0b12f", "M-2.7-2.7h5.4v5.4h-5.4z"),
    ("#2e7d4f", "M0-3.8L3.4 0L0 3.8L-3.4 0z"),
    ("#7a4aa0", "M0-4L1.1-1.3L3.9-1.2L1.7.6L2.4 3.4L0 1.8L-2.4 3.4L-1.7.6L-3.9-1.2L-1.1-1.3z"),
    ("#d9772b", "M-1.2-3.5h2.4v2.3h2.3v2.4H1.2v2.3h-2.4V1.2h-2.3v-2.4h2.3z"),
    ("#1f8a94", "M0 3.4L3.5-2.8H-3.5z"),
    ("#5a4632", "M-3.2-3.2h6.4L-3.2 3.2h6.4z"),
)
_GROUNDS = ("#a9c48a", "#dcc28c", "#a8c8dc", "#c9a28c", "#b9b5ad", "#c5b3d1", "#8fb8a4", "#e3b7a8")
_LINES = ("#7a5230", "#35679b", "#4c4c55", "#9a3b34", "#3c7048", "#74498f")
_OPEN_GROUND, _NEUTRAL = "#ece6cf", "#77726a"
SIDE_SYMBOLS = ("|", "~", "^", "#", "-", ":", "+", "=", "H")
CROSSING_SYMBOLS = ("=", "H")  # Of hexsides that are drawn across, and not along.
# Seven marks share no factor with the six colours, so 42 differ before a pair comes round again.
_SPARE_SYMBOLS = {"terrain": "/+ox|:=*%", "mark": "★◆●▲■✚▼", "passage": "-:=+"}


@attrs.frozen
class Look:
    """A terrain's colour, and a symbol that picks its texture or line, or else is printed."""

    name: str
    role: str
    colour: str
    symbol: str
    is_sloping: bool = False


@attrs.frozen
class Livery:
    colour: str
    emblem: str


NEUTRAL = Livery(_NEUTRAL, "")


def _colour(given: object, default: str) -> str:
    # A Program may come from a stranger's file and not from the compiler.
    return given if isinstance(given, str) and re.fullmatch("#[0-9a-fA-F]{6}", given) else default


def liveries(description: Json) -> dict[str, Livery]:
    """Each time that the colours come round again, they go with other emblems."""
    found = {}
    for seat, player in enumerate(description["players"]):
        rounds, place = divmod(seat, len(_PLAYERS))
        (colour, _), (_, emblem) = _PLAYERS[place], _PLAYERS[(place + rounds) % len(_PLAYERS)]
        found[player["name"]] = Livery(_colour(player["colour"], colour), emblem)
    return found


def looks(description: Json) -> dict[str, Look]:
    first, *others = description["terrains"]
    found = {first["name"]: Look(first["name"], "terrain", _OPEN_GROUND, ".")}
    painted = Counter(space["terrain"] for layer in description["layers"] for space in layer["spaces"])
    # The commonest ground is left bare, unless another has that look already.
    is_bare_taken = (
        any(entry["symbol"] == "." and entry["name"] in painted for entry in others) or first["name"] in painted
    )
    bare = None if is_bare_taken else max(painted, key=painted.__getitem__, default=None)
    has_slopes = any(entry["sloping"] for entry in others)
    # Where nothing slopes, a hexside is more likely a river or a fence than something with an upper side.
    spare_symbols = _SPARE_SYMBOLS | {"hexside": "~^#-:+" if has_slopes else "-:+#^~"}
    for role in dict.fromkeys(entry["role"] for entry in others):
        entries = [entry for entry in others if entry["role"] == role]
        entries.sort(key=lambda entry: entry["name"] not in painted)
        taken = {entry["symbol"] for entry in entries}
        choices = spare_symbols.get(role, "-")
        spare = itertools.cycle([symbol for symbol in choices if symbol not in taken] or choices)
        for entry, colour in zip(entries, itertools.cycle(_GROUNDS if role == "terrain" else _LINES)):
            symbol = entry["symbol"] or ("." if entry["name"] == bare else None)
            if role == "hexside" and symbol not in SIDE_SYMBOLS:
                symbol = None
            if not symbol and entry["sloping"] and "|" not in taken:
                symbol = "|"
                taken.add(symbol)
            colour = _colour(entry["colour"], colour)
            found[entry["name"]] = Look(entry["name"], role, colour, symbol or next(spare), bool(entry["sloping"]))
    return found


def texture(look: Look, centres: list[svg.Point]) -> str:
    """The terrain's picture, or its symbol in print, at each centre."""
    towards, share = (svg.WHITE, 0.55) if svg.is_dark(look.colour) else (svg.INK, 0.42)
    ink = svg.mixed(look.colour, towards, share)
    if look.symbol not in TEXTURES:
        return _printed(ink, [svg.text(look.symbol, (x, y + 7), 19, 34) for x, y in centres])
    shape = TEXTURES[look.symbol]
    outline = "".join(f"M{svg.pair(centre)}{shape}" for centre in centres) if shape else ""
    return svg.stroke(outline, ink, 2 if look.symbol == ":" else 1.3)


def _printed(ink: str, symbols: list[str]) -> str:
    return svg.tag("g", *symbols, fill=ink, text_anchor="middle", font_family=svg.SERIF)
