"""A scenario's description and one seat's view, indexed for drawing."""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable

from scnc.dsl.diagnostics import display_width
from scnc.frontends.playing.terminal.canvas import colour_of, on
from scnc.frontends.playing.terminal.text import clipped
from scnc.runtime import Program
from scnc.runtime.records import Json

ARROWS = {"N": "↑", "NE": "↗", "E": "→", "SE": "↘", "S": "↓", "SW": "↙", "W": "←", "NW": "↖"}
NEUTRAL_KEY, STACKED, CARRYING = "-", "+", "&"
_MANY_LINKS = 4
_NEUTRAL_COLOUR, _OPEN_COLOUR = "#ffffff", "#e4e4d8"


def keys_for(names: Iterable[str], upper: bool, taken: Iterable[str] = ()) -> dict[str, str]:
    """A different character for each name, from its own letters where possible."""
    keys, used = {}, set(taken)
    for name in names:
        initials = "" if upper else "".join(filter(str.isupper, name))[::-1]
        letters = (name.upper() if upper else (initials + name).lower()) + string.digits + string.ascii_letters
        keys[name] = next((char for char in letters if char not in used and display_width(char) == 1), "?")
        used.add(keys[name])
    return keys


def abbreviated(name: str, width: int) -> str:
    """A piece's name cut to a counter's width, keeping its number: Archer12 is Ar12 or A2."""
    stem, number = re.findall(r"(.*?)([0-9]*)$", name)[0]
    number = number[-(width - 1) :]
    return f"{clipped(stem, width - len(number))}{number}"


class Atlas:
    """What is the same throughout a game."""

    def __init__(self, program: Program) -> None:
        self.description = described = program.describe()
        self.layers: dict[str, Json] = {layer["name"]: layer for layer in described["layers"]}
        self.spaces: dict[str, Json] = {
            space["name"]: space | {"layer": name} for name, layer in self.layers.items() for space in layer["spaces"]
        }
        self.regions, self.kinds, self.families, self.terrains = (
            {entry["name"]: entry for entry in described[part]} for part in ("regions", "kinds", "families", "terrains")
        )
        self.player_keys = keys_for(program.players, upper=True)
        self._player_colours = {
            player["name"]: colour_of(player["colour"], index, 0.38)
            for index, player in enumerate(described["players"])
        }
        self.colours = {
            name: colour_of(terrain["colour"], index, 0.78 if terrain["role"] == "terrain" else 0.35)
            for index, (name, terrain) in enumerate(self.terrains.items())
        } | {"Open": _OPEN_COLOUR}
        self.symbols = self._symbols()

    def _symbols(self) -> dict[str, str]:
        given: dict[str, str] = {"Open": " "}
        for name, terrain in self.terrains.items():
            symbol = clipped(terrain["symbol"] or "", 1)
            if symbol and symbol not in given.values():
                given[name] = symbol
        # Hexsides choose first, since they have the least room to explain themselves.
        printed = {space["terrain"] for space in self.spaces.values()}
        rest = sorted(
            (name for name in self.terrains if name not in given),
            key=lambda name: (
                self.terrains[name]["role"] != "hexside",
                self.terrains[name]["role"] == "terrain" and name not in printed,
            ),
        )
        return given | keys_for(rest, upper=False, taken=given.values())

    def player_style(self, player: str | None) -> str:
        return on(self._player_colours.get(player or "", _NEUTRAL_COLOUR)) + " bold"

    def player_key(self, player: str | None) -> str:
        return self.player_keys.get(player or "", NEUTRAL_KEY)


class Scene:
    """The board as one seat sees it now, with the changes that play has made to the printed map."""

    def __init__(self, atlas: Atlas, view: Json) -> None:
        self.atlas, self.view = atlas, view
        self.pieces: dict[str, Json] = {piece["name"]: piece for piece in view["pieces"]}
        self.standing: dict[str, list[Json]] = defaultdict(list)
        self.held: dict[str, list[Json]] = defaultdict(list)
        for piece in view["pieces"]:
            if piece["holder"]:
                self.held[piece["holder"]].append(piece)
            elif piece["space"] in atlas.spaces:
                self.standing[piece["space"]].append(piece)
        self.sides = [(side["terrain"], side["atop"], side["below"]) for side in atlas.description["sides"]]
        self.links: list[Json] = list(atlas.description["links"])
        self._changed: dict[str, Json] = {}
        for change in view["changes"]:
            self._change(change["terrain"], change["present"], change["spaces"])
        self.link_counts = Counter((link["terrain"], end, link[end]) for link in self.links for end in ("from", "to"))

    def hub_end(self, link: Json) -> str | None:
        """The end, "from" or "to", that this link shares with too many others for each to be shown."""
        counts = {end: self.link_counts[link["terrain"], end, link[end]] for end in ("from", "to")}
        return next((end for end, count in counts.items() if count > _MANY_LINKS), None)

    def _change(self, feature: str, present: bool, spaces: list[str]) -> None:
        role = self.atlas.terrains[feature]["role"]
        if len(spaces) == 1:
            space = self._changed[spaces[0]] = dict(self.space(spaces[0]))
            if role == "mark":
                space["marks"] = [mark for mark in space["marks"] if mark != feature]
                if present:
                    space["marks"].append(feature)
            elif present or space["terrain"] == feature:
                space["terrain"] = feature if present else "Open"
        elif role == "hexside":
            self.sides = [side for side in self.sides if side[0] != feature or set(side[1:]) != set(spaces)]
            if present:
                self.sides.append((feature, spaces[0], spaces[1]))
        else:
            self.links = [
                link for link in self.links if link["terrain"] != feature or {link["from"], link["to"]} != set(spaces)
            ]
            if present:
                self.links.append({"terrain": feature, "from": spaces[0], "to": spaces[1], "both": True, "through": []})

    def space(self, name: str) -> Json:
        return self._changed.get(name) or self.atlas.spaces[name]

    def layer_of(self, space: str) -> str:
        return str(self.atlas.spaces[space]["layer"])

    def faces(self, piece: Json) -> bool:
        """Whether a piece's facing means anything: it is shown, and the piece stands in a hex."""
        on_map = bool(piece["facing"]) and not piece["holder"] and piece["space"] in self.atlas.spaces
        return on_map and self.atlas.layers[self.layer_of(piece["space"])]["shape"] != "boxes"

    def contents(self, piece: Json) -> list[Json]:
        """What a piece holds, and what that holds in turn."""
        found = list(self.held.get(piece["name"], ()))
        for inner in found:
            found += self.held.get(inner["name"], ())
        return found

    def flipped_by(self, piece: Json) -> list[str]:
        """The yes-or-no attributes that the piece's counter shows, and that hold."""
        shown = self.atlas.families[piece["family"]]["show"]
        return [name for name in shown if piece["attributes"].get(name) is True]

    def counter(self, piece: Json, width: int) -> str:
        if piece["kind"] is None:
            return "?"
        # A name such as TheDragon says more from its end.
        name = abbreviated(piece["kind"] if piece["name"].endswith(piece["kind"]) else piece["name"], width)
        return name.lower() if self.flipped_by(piece) else name[:1].upper() + name[1:]
