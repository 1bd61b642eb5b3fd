"""Which kinds of unit and of card never mattered."""

from collections import Counter

from scnc.playtest.simulation.sketches import Identity, Sketch
from scnc.runtime.records import Json

_FEWEST_GAMES = 10  # With fewer, "never" is too likely to be chance.


class Usage:
    def __init__(self) -> None:
        self.present: Counter[Identity] = Counter()
        self.used: set[Identity] = set()
        self.engaged: set[Identity] = set()
        self.cards_present: Counter[str] = Counter()
        self.cards_played: set[str] = set()

    def add(self, sketch: Sketch) -> None:
        self.present.update(sketch.present)
        self.cards_present.update({kind for kind, _ in sketch.present})
        self.used |= sketch.used
        self.engaged |= sketch.engaged
        self.cards_played |= sketch.cards_played

    def report(self, about: Json) -> Json:
        """A kind is judged beside its own family, so a family of markers, none of which ever moves, is let be."""
        decks = {pile["family"] for pile in about["piles"] if pile["role"] == "deck"}
        found: Json = {"cards": [], "units": [], "only_moved": []}
        for family in (family["name"] for family in about["families"]):
            kinds = {kind["name"]: kind["title"] or kind["name"] for kind in about["kinds"] if kind["family"] == family}
            if family in decks:
                found["cards"] += self._cards(kinds)
                continue
            used, engaged = ({piece for piece in pieces if piece[0] in kinds} for pieces in (self.used, self.engaged))
            for piece, games in sorted(self.present.items(), key=str):
                kind, owner = piece
                if (
                    kind not in kinds
                    or games < _FEWEST_GAMES
                    or (owner is None and any(kind == one for one, _ in used))
                ):
                    continue
                entry = {"kind": kind, "title": kinds[kind], "owner": owner, "games": games}
                if used and piece not in used:
                    found["units"].append(entry)
                elif engaged and piece not in engaged:
                    found["only_moved"].append(entry)
        return found

    def _cards(self, kinds: dict[str, str]) -> list[Json]:
        """Where a deck's cards are `play`ed, nothing else is a use of one."""
        used = self.cards_played.intersection(kinds) or {kind for kind, _ in self.used}
        return [
            {"kind": kind, "title": title, "owner": None, "games": self.cards_present[kind]}
            for kind, title in kinds.items()
            if kind not in used and self.cards_present[kind] >= _FEWEST_GAMES
        ]
