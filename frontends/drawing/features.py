"""What lies on the board at one moment: the printed map, with the changes that play has made."""

import itertools
from collections import Counter
from collections.abc import Iterable

import attrs

from scnc.runtime.engine.geometry import column_letters
from scnc.runtime.records import Json


@attrs.frozen
class Link:
    terrain: str
    start: str
    end: str
    both: bool
    through: tuple[tuple[str, str], ...] = ()


@attrs.frozen
class Portal:
    """Links of one kind that leave their layer and share one end, the hub. Every end shows the same letter."""

    letter: str
    hub: str
    links: tuple[Link, ...]

    @property
    def ends(self) -> list[str]:
        return list(dict.fromkeys(end for link in self.links for end in (link.start, link.end)))


class Features:
    def __init__(self, description: Json, changes: Iterable[Json] = ()) -> None:
        spaces = [space for layer in description["layers"] for space in layer["spaces"]]
        self.terrain: dict[str, str] = {space["name"]: space["terrain"] for space in spaces}
        self.marks: dict[str, list[str]] = {space["name"]: space["marks"] for space in spaces if space["marks"]}
        self.sides = dict.fromkeys((side["terrain"], side["atop"], side["below"]) for side in description["sides"])
        self.links = [
            Link(link["terrain"], link["from"], link["to"], link["both"], tuple(map(tuple, link["through"])))
            for link in description["links"]
        ]
        for change in changes:
            self._change(change["change"], change["present"], change["terrain"], *change["spaces"])
        self._layer_of = {space["name"]: layer["name"] for layer in description["layers"] for space in layer["spaces"]}
        self.portals = self._portals(_letters_in_use(description))

    def _change(self, what: str, present: bool, terrain: str, here: str = "", there: str = "") -> None:
        if what == "terrain":
            self.terrain[here] = terrain
        elif what == "mark":
            self.marks[here] = [mark for mark in self.marks.get(here, ()) if mark != terrain]
            if present:
                self.marks[here].append(terrain)
        elif what == "side":
            self.sides.pop((terrain, here, there), None)
            self.sides.pop((terrain, there, here), None)
            if present:
                self.sides[terrain, here, there] = None
        elif what == "link":
            ends = {here, there}
            self.links = [link for link in self.links if link.terrain != terrain or {link.start, link.end} != ends]
            if present:
                self.links.append(Link(terrain, here, there, both=True))

    def is_portal(self, link: Link) -> bool:
        return bool(link.through) or self._layer_of.get(link.start) != self._layer_of.get(link.end)

    def _portals(self, taken: set[str]) -> list[Portal]:
        links = list(filter(self.is_portal, self.links))
        leaving = Counter((link.terrain, link.start) for link in links)
        arriving = Counter((link.terrain, link.end) for link in links)
        fans: dict[tuple[str, bool, str], list[Link]] = {}
        for link in links:
            fans_out = leaving[link.terrain, link.start] >= arriving[link.terrain, link.end]
            fans.setdefault((link.terrain, fans_out, link.start if fans_out else link.end), []).append(link)
        letters = (letter for letter in map(column_letters, itertools.count()) if letter not in taken)
        return [Portal(next(letters), hub, tuple(fan)) for (_, _, hub), fan in fans.items()]


def _letters_in_use(description: Json) -> set[str]:
    """Those that mean something else on the map: a mark, or the badge of a piece's flag."""
    flags = {
        entry["name"][:1].upper()
        for family in description["families"]
        for entry in family["attributes"]
        if entry["type"] == "flag" and entry["name"] in family["show"]
    }
    return flags | {terrain["symbol"] for terrain in description["terrains"] if terrain["role"] == "mark"}
