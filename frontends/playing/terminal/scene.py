"""A scenario's description and one seat's view, indexed for drawing."""

import functools
import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterable

from scnc.dsl.diagnostics import display_width
from scnc.frontends.playing.sitting.titles import piece_titles, retitled
from scnc.frontends.playing.terminal.canvas import colour_of, on
from scnc.frontends.playing.terminal.text import clipped
from scnc.frontends.playing.terminal.typed import Titled
from scnc.runtime import Game
from scnc.runtime.engine.titles import is_opaque
from scnc.runtime.records import Json

ARROWS = {"N": "↑", "NE": "↗", "E": "→", "SE": "↘", "S": "↓", "SW": "↙", "W": "←", "NW": "↖"}
NEUTRAL_KEY, STACKED, CARRYING, STEPS_LEFT, SPENT = "-", "+", "&", "•", "✓"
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

    def __init__(self, game: Game) -> None:
        described: Json = dict(game.program.describe(game.view(None)["options"]))
        self.description = described
        self.layers: dict[str, Json] = {layer["name"]: layer for layer in described["layers"]}
        self.spaces: dict[str, Json] = {
            space["name"]: space | {"layer": name} for name, layer in self.layers.items() for space in layer["spaces"]
        }
        self.regions, self.kinds, self.families, self.terrains = (
            {entry["name"]: entry for entry in described[part]} for part in ("regions", "kinds", "families", "terrains")
        )
        self.piles: dict[str, Json] = {pile["name"]: pile for pile in described["piles"]}
        self.kind_titles: dict[str, str] = {name: kind["title"] for name, kind in self.kinds.items() if kind["title"]}
        places = [place for group in described["places"] for place in group["spaces"]]
        self.place_titles: dict[str, str] = {place["space"]: place["title"] for place in places if place["title"]}
        self.face_titles: dict[str, str] = {}
        for die in described["dice"]:
            self.face_titles |= described["labels"].get(die["name"], {})
        self.player_keys = keys_for(game.program.players, upper=True)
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

    @functools.cached_property
    def titles(self) -> dict[str, str]:
        """By name. Blocks that share a title keep the number that others see, as in `Levy #7`; cards need none."""
        titles = piece_titles(self.pieces.values())
        blocks = [name for name in titles if is_opaque(name) and name not in self.in_piles]
        counts = Counter(titles[name] for name in blocks)
        alike = (name for name in blocks if counts[titles[name]] > 1)
        return titles | {name: f"{titles[name]} #{name.lstrip(string.ascii_letters)}" for name in alike}

    @functools.cached_property
    def in_piles(self) -> dict[str, str]:
        """Where each piece in view lies that belongs to a deck or is in a bag."""
        heaps = []
        for pile in self.view["piles"]:
            heaps.append((f"in {pile['name']}", pile["pile"]))
            if "hands" in pile:
                heaps += [("in the discards", pile["discards"]), ("in play", pile["in_play"])]
                heaps += [("in hand", heap) for heap in pile["hands"].values()]
        return {name: where for where, heap in heaps for name in heap["pieces"]}

    @functools.cached_property
    def typed(self) -> Titled:
        atlas, seat = self.atlas, self.view["player"]
        own_first = sorted(self.titles, key=lambda name: self.pieces[name]["controller"] != seat)
        others = atlas.kind_titles | atlas.place_titles | atlas.face_titles
        return Titled({name: self.titles[name] for name in own_first}, others)

    def title(self, word: str) -> str:
        """What to call a piece or a kind. Any other word is left as it is."""
        return self.titles.get(word) or self.atlas.kind_titles.get(word, word)

    def retitled(self, text: str) -> str:
        return retitled(text, self.titles)

    def retitled_action(self, action: str) -> str:
        verb, space, rest = action.partition(" ")
        if self.titles:  # They have spaces of their own, so commas part the members of a set.
            rest = re.sub(r"(?<=\[)[^\]]*", lambda members: ", ".join(members[0].split()), rest)
        return verb + space + retitled(rest, self.atlas.kind_titles | self.titles)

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
        name = piece["kind"] if piece["name"].endswith(piece["kind"]) else piece["name"]
        name = abbreviated(re.sub(r"[\s#]", "", self.titles.get(piece["name"]) or name), width)
        return name.lower() if self.flipped_by(piece) else name[:1].upper() + name[1:]
