"""Looking at a game from one seat: the commands that playing and replaying share."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import cast

from scnc.frontends.playing.sitting.figures import figures
from scnc.frontends.playing.sitting.log import log_lines
from scnc.frontends.playing.sitting.names import Refusal, named
from scnc.frontends.playing.terminal import reports, tabletop
from scnc.frontends.playing.terminal.boxes import box_map
from scnc.frontends.playing.terminal.commands import Command, Words, bare, split
from scnc.frontends.playing.terminal.console import Console
from scnc.frontends.playing.terminal.hexes import HexMap, Theme
from scnc.frontends.playing.terminal.scene import Atlas, Scene
from scnc.frontends.playing.terminal.text import BOLD, Line, definitions, flowed, wrapped
from scnc.runtime import Event, Game, guidance
from scnc.runtime.records import folded

_THEMES = ("regions", "heights")
_LOG_LENGTH = 20
_HAND = "the hand"  # Among what is drawn, where no layer can have this name.


class Viewer:
    def __init__(self, game: Game, console: Console, seat: str | None = None) -> None:
        self.game, self.console, self.seat = game, console, seat
        self.atlas = Atlas(game)
        self._drawn: dict[str | None, list[Line]] = {}
        self.commands = [
            Command("map [WHERE]", "Every layer, or one. Add `regions` or `heights`", self._map, self._map_words),
            Command("zoom WHERE", "A close-up around a hex or piece", self._zoom, self._place_words),
            Command("look WHAT", "All about a piece, space or region", self._look, self._place_words),
            Command("pieces [PLAYER]", "List the pieces", self._pieces, lambda _: bare(self.game.players)),
            Command("links", "List the links", self._links),
            *self._tabletop_commands(),
            Command("status", "Points, sealed orders, tracks, figures, variables and options", self._status),
            Command("log [N|all]", "What has happened", self._log),
            Command(
                "explain VALUE ...", "How a number comes about. Alone, it lists them", self.explain, self.value_words
            ),
            Command("about", "The scenario's notes, endings and credits", self._about),
        ]

    def _tabletop_commands(self) -> Iterator[Command]:
        """Those for what this scenario has."""
        if any(pile["role"] == "deck" for pile in self.atlas.piles.values()):
            yield Command("hand", "Your cards and those in play, with their text", self._hand)
        if self.atlas.piles:
            yield Command("piles", "Decks, discards, bags and the size of each hand", self._piles)
        if self.atlas.description["places"]:
            yield Command("places", "What each place is worth, and who holds it", self._places)

    def scene(self) -> Scene:
        return Scene(self.atlas, dict(self.game.view(self.seat)))

    def forget(self) -> None:
        """The screen has been cleared."""
        self._drawn.clear()

    def refresh(self) -> None:
        """Draw the layers that matter to this seat, unless they stand on the screen as they are."""
        scene = self.scene()
        for layer in self._layers_that_matter(scene):
            self._draw(layer, self._layer(scene, layer))
        self._draw(None, reports.roster(scene, None, self.console.width))

    def refresh_hand(self) -> None:
        if self.atlas.piles:
            self._draw(_HAND, tabletop.hand(self.scene(), self.console.width))

    def _layers_that_matter(self, scene: Scene) -> list[str]:
        """Those with this seat's pieces or a link away from one, with the fullest hex map nearest to the prompt."""
        standing = [piece for pieces in scene.standing.values() for piece in pieces]
        commanded = [piece for piece in standing if piece["controller"] is not None]
        own = [piece for piece in commanded if piece["controller"] == self.seat]
        spaces = [piece["space"] for piece in own or commanded]
        held = set(spaces)
        spaces += {link["to"] for link in scene.links if link["from"] in held}
        spaces += {link["from"] for link in scene.links if link["to"] in held and link["both"]}
        counts = Counter(map(scene.layer_of, spaces))
        layers = self.atlas.layers
        found = sorted(filter(counts.get, layers), key=lambda name: (layers[name]["shape"] != "boxes", counts[name]))
        return found or list(layers)[:1]

    def _draw(self, layer: str | None, lines: list[Line]) -> None:
        if self._drawn.get(layer) != lines:
            self._drawn[layer] = lines
            self.console.show(lines)

    def highlight(self, spaces: Collection[str]) -> None:
        scene = self.scene()
        for layer, centre in {scene.layer_of(space): space for space in spaces}.items():
            self.console.show(self._layer(scene, layer, centre, lit=set(spaces)))

    def tell(self, events: Sequence[Event]) -> None:
        lines, width = [], self.console.width
        told = zip(events, log_lines(events, guidance.seen_to_decide(self.game)), strict=True)
        for are_phases, run in itertools.groupby(told, key=lambda pair: pair[0].kind == "phase"):
            if are_phases:
                lines += flowed(([(BOLD, f"-- {text}")] for _, text in run), width, indent=0)
            else:
                lines += [line for _, text in run if text for line in wrapped(f"  {text}", width)]
        self.console.show(lines)

    def _layer(
        self,
        scene: Scene,
        name: str,
        centre: str | None = None,
        close: bool = False,
        theme: Theme = "terrain",
        lit: Collection[str] = (),
    ) -> list[Line]:
        layer, width = self.atlas.layers[name], self.console.width
        lines = [[], *wrapped(f"{name}: {layer['label']}" if layer["label"] else name, width, BOLD)]
        ends = [(link, [scene.layer_of(link[end]) == name for end in ("from", "to")]) for link in scene.links]
        if layer["shape"] == "boxes":
            lines += box_map(scene, layer, width, lit)
            listed = [link for link, here in ends if sum(here) == 1]
        else:
            centre = centre or self._home(scene, name)
            lines += HexMap(scene, layer, width, self.console.colour, centre, close, theme).lines(lit)
            listed = [link for link, here in ends if any(here)]
        if theme == "terrain" and not (close and layer["shape"] != "boxes"):
            lines += reports.links(scene, listed, width) + reports.roster(scene, name, width)
        return lines

    def _home(self, scene: Scene, layer: str) -> str | None:
        """The space of the middle one of this seat's pieces on a layer, or of anyone's."""
        here = [piece for space, pieces in scene.standing.items() if scene.layer_of(space) == layer for piece in pieces]
        spaces = [piece["space"] for piece in here if piece["controller"] == self.seat] or [p["space"] for p in here]
        spaces.sort(key=lambda space: self.atlas.spaces[space]["column"])
        return spaces[len(spaces) // 2] if spaces else None

    def _space_of(self, scene: Scene, word: str) -> str:
        name = named(word, [*scene.pieces, *self.atlas.spaces, *self.atlas.regions], "piece or place")
        if name in self.atlas.regions:
            spaces = self.atlas.regions[name]["spaces"]
            space = spaces[len(spaces) // 2] if spaces else None
        else:
            space = scene.pieces[name]["space"] if name in scene.pieces else name
        if space not in self.atlas.spaces:
            raise Refusal(f"{scene.title(name)} is not on the map")
        return str(space)

    def _map(self, text: str, close: bool = False) -> None:
        scene = self.scene()
        words = scene.typed.names(text)
        theme = cast(Theme, next((folded(word) for word in words if folded(word) in _THEMES), "terrain"))
        layers = {folded(name): name for name in self.atlas.layers}
        wanted: list[tuple[str, str | None]] = []
        for word in words:
            if folded(word) in layers:
                wanted.append((layers[folded(word)], None))
            elif folded(word) not in _THEMES:
                space = self._space_of(scene, word)
                wanted.append((scene.layer_of(space), space))
        for layer, centre in wanted or [(name, None) for name in self.atlas.layers]:
            self.console.show(self._layer(scene, layer, centre, close, theme))
        if not words:
            self.console.show(reports.roster(scene, None, self.console.width))

    def _zoom(self, text: str) -> None:
        if not text:
            raise Refusal("Zoom in on what? Name a hex, a piece or a region")
        self._map(text, close=True)

    def _look(self, text: str) -> None:
        scene, width, atlas = self.scene(), self.console.width, self.atlas
        words = scene.typed.names(text)
        if not words:
            raise Refusal("Look at what? Name a piece, a space or a region")
        for word in words:
            name = named(word, [*scene.pieces, *atlas.spaces, *atlas.regions, *atlas.kind_titles], "piece or place")
            if name in scene.pieces:
                self.console.show(reports.about_piece(scene, scene.pieces[name], width))
            elif name in atlas.spaces:
                self.console.show(reports.about_space(scene, name, width))
            elif name in atlas.regions:
                self.console.show(reports.about_region(scene, atlas.regions[name], width))
            else:
                self.console.show(reports.about_kind(scene, atlas.kinds[name], width))

    def _pieces(self, text: str) -> None:
        scene = self.scene()
        player = named(text, [*self.game.players, "nobody"], "player") if text else None
        pieces = [piece for piece in scene.pieces.values() if player in (None, piece["controller"] or "nobody")]
        pieces = [piece for piece in pieces if piece["name"] not in scene.in_piles]
        self.console.show(reports.piece_table(scene, pieces, self.console.width) or [[("", "There are no pieces.")]])

    def _links(self, _: str) -> None:
        scene = self.scene()
        self.console.show(
            reports.links(scene, scene.links, self.console.width, True) or [[("", "There are no links.")]]
        )

    def _hand(self, _: str) -> None:
        self.console.show(tabletop.hand(self.scene(), self.console.width) or [[("", "You hold no cards.")]])

    def _piles(self, _: str) -> None:
        self.console.show(tabletop.piles(self.scene(), self.console.width))

    def _places(self, _: str) -> None:
        self.console.show(tabletop.places(self.scene(), self.console.width))

    def _status(self, _: str) -> None:
        scene, worked_out = self.scene(), figures(self.game, self.seat, self.atlas.description)
        rows = [*tabletop.track_rows(scene), *((name, str(figure)) for name, figure in worked_out.items())]
        self.console.show(reports.status(scene, rows, self.console.width))

    def _log(self, text: str) -> None:
        if text not in ("", "all") and not (text.isdecimal() and len(text) < 10):
            raise Refusal("Write `log`, `log 50` or `log all`")
        events = self.game.events(self.seat)
        self.tell(events if text == "all" else events[max(0, len(events) - int(text or _LOG_LENGTH)) :])

    def explain(self, text: str) -> None:
        if text:
            scene = self.scene()
            value, rest = split(text.replace("(", " ", 1))
            question = " ".join([value, *scene.typed.names(rest)])
            for line in str(self.game.explain(self.seat, question)).split("\n"):
                self.console.say(scene.retitled(line))
            return
        rows = (
            (f"{value['name']}({', '.join(part['name'] for part in value['parameters'])})", value["label"] or "")
            for value in self.atlas.description["values"]
            if value["in_rules"]
        )
        self.console.show(definitions(rows, self.console.width))

    def _about(self, _: str) -> None:
        described = self.atlas.description
        self.console.say(described["title"], BOLD)
        for note in described["notes"]:
            if note["role"] != "section":
                self.console.say(f"Ruling: {note['text']}" if note["ruling"] else note["text"])
        self.console.say("Endings", BOLD)
        self.console.show(
            definitions(((end["name"], end["label"]) for end in described["endings"]), self.console.width)
        )

    def remarked(self, words: Collection[str]) -> Words:
        """Each word as a player would type it, with a remark: where a piece is, or what is in a space."""
        scene = self.scene()

        def remark(word: str) -> str:
            if word in scene.in_piles:
                return tabletop.card_text(scene, scene.pieces[word])
            if word in scene.pieces:
                piece = scene.pieces[word]
                return ", ".join([piece["space"] or "in reserve", *reports.remarks(scene, piece)])
            if word in self.atlas.spaces:
                ground = self.atlas.place_titles.get(word) or scene.space(word)["terrain"]
                return ", ".join([ground, *(scene.title(piece["name"]) for piece in scene.standing.get(word, ()))])
            return ""

        return list({scene.title(word): remark(word) for word in words}.items())

    def _map_words(self, begun: str) -> Words:
        return bare([*self.atlas.layers, *_THEMES]) + self._place_words(begun)

    def _place_words(self, _: str) -> Words:
        scene, atlas = self.scene(), self.atlas
        words = [*map(scene.title, scene.pieces), *atlas.place_titles.values(), *atlas.regions, *atlas.spaces]
        return bare(dict.fromkeys(words))

    def value_words(self, begun: str) -> Words:
        described = self.atlas.description
        words = self.scene().typed.names(begun)
        if not words:
            return [(value["name"], value["label"] or "") for value in described["values"]]
        for value in described["values"]:
            if value["name"] == words[0] and len(words) <= len(value["parameters"]):
                kind = value["parameters"][len(words) - 1]["type"].removeprefix("maybe ")
                names = {"piece": self.scene().pieces, "space": self.atlas.spaces, "flag": ("yes", "no")}
                return self.remarked(names.get(kind) or described["enums"].get(kind, ()))
        return []
