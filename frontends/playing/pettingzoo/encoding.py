"""Turns words into a fixed set of tokens, and a player's view into a vector of fixed length."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from scnc.runtime import Action
from scnc.runtime.records import Json

LARGEST = float(2**53)
_Value = str | int | None | list["_Value"]
_SPARE_TOKENS, _PREFIX_WORDS = 64, 32
_PIECE_FIELDS = ("kind", "owner", "controller", "space", "holder", "facing", "hidden", "holds")
_OFF_MAP = (-1, 0, 0)
_HEAPS = ("pile", "discards", "in_play")
_IN_HAND = len(_HEAPS) + 1


class Encoding:
    """Token 0 is padding. Pieces have no fixed names, so `piece#3` is the fourth piece in the player's view."""

    def __init__(self, description: Json, max_pieces: int, max_number: int, max_facts: int) -> None:
        self._places = {
            space["name"]: (index + 1, space["column"], space["row"])
            for index, layer in enumerate(description["layers"])
            for space in layer["spaces"]
        }
        self._players = [player["name"] for player in description["players"]]
        attributes = [entry["name"] for family in description["families"] for entry in family["attributes"]]
        self._attributes = list(dict.fromkeys(attributes))
        words = [
            *("", "done", "pass", "[", "]", "yes", "no", "none"),
            *(action["name"] for action in description["actions"]),
            *itertools.chain.from_iterable(description["enums"].values()),
            *(entry["name"] for entry in (*description["variables"], *description["options"])),
            *self._attributes,
            *("#order", "#put", "#clear"),
            *self._places,
            *map(str, range(max_number + 1)),
            *(f"piece#{slot}" for slot in range(max_pieces)),
            *(f"other#{slot}" for slot in range(_SPARE_TOKENS)),
        ]
        self.tokens = tuple(dict.fromkeys(words))
        self._numbers = {word: token for token, word in enumerate(self.tokens)}
        self._max_pieces = max_pieces
        # A scenario without steps, limits or piles has no columns for them, so what was trained on it still fits.
        self._counter_fields, self._figures = _counter_fields(description), _changing_figures(description)
        later = (*self._counter_fields, *self._figures)
        self.piece_columns = ("token", "chosen", "layer", "column", "row", *_PIECE_FIELDS, *self._attributes, *later)
        self._held = list(dict.fromkeys(one["space"] for group in description["places"] for one in group["spaces"]))
        keys = max((len(entry["keys"]) for entry in description["variables"]), default=0)
        self.shapes: dict[str, tuple[int, ...]] = {
            "turn": (3,),
            "points": (len(self._players),),
            "prefix": (_PREFIX_WORDS,),
            "pieces": (max_pieces, len(self.piece_columns)),
            "facts": (max_facts, 2 + max(3, keys)),
            "piles": (len(description["piles"]), len(_HEAPS) + len(self._players)),
            "holders": (len(self._held), 2),
            "tracks": (len(description["tracks"]), 2 + len(self._players)),
        }
        self.size = sum(int(np.prod(shape)) for shape in self.shapes.values())

    def parts(self, vector: NDArray[np.float32]) -> dict[str, NDArray[np.float32]]:
        """The named parts of an observation, as views of it."""
        ends = np.cumsum([np.prod(shape) for shape in self.shapes.values()])
        chunks = zip(self.shapes.items(), np.split(vector, ends[:-1]), strict=True)
        return {name: chunk.reshape(shape) for (name, shape), chunk in chunks}

    def names(self, view: Json) -> dict[str, int]:
        """The token of each piece in a view."""
        shown = _pieces(view)[: self._max_pieces]
        return {piece["name"]: self._numbers[f"piece#{slot}"] for slot, piece in enumerate(shown)}

    def offer(self, words: Sequence[str], names: dict[str, int]) -> dict[int, str]:
        """A token for each word. Those that have none of their own take the spare ones, while they last."""
        spare = iter(range(len(self.tokens) - _SPARE_TOKENS, len(self.tokens)))
        tokens = ((self._token(word, names) or next(spare, 0), word) for word in words)
        return {token: word for token, word in tokens if token}

    def _token(self, word: str, names: dict[str, int]) -> int:
        return names.get(word) or self._numbers.get(word, 0)

    def encode(self, view: Json) -> tuple[NDArray[np.float32], bool]:
        """The vector of a view, with nothing yet chosen, and whether some of the view did not fit."""
        vector, names = np.zeros(self.size, np.float32), self.names(view)
        parts = self.parts(vector)

        def number(value: _Value) -> int:
            if isinstance(value, str):
                return self._token(value, names)
            return len(value) if isinstance(value, list) else value or 0

        parts["turn"][:] = [number(view[field]) for field in ("player", "active", "phase")]
        parts["points"][:] = [view["points"][player] for player in self._players]
        for row, piece in zip(parts["pieces"], _pieces(view), strict=False):
            values = [*map(piece.get, _PIECE_FIELDS), *map(piece["attributes"].get, self._attributes)]
            values += [*map(piece.get, self._counter_fields), *map(piece.get("face", {}).get, self._figures)]
            place = _OFF_MAP if piece.get("off_map") else self._places.get(piece["space"], (0, 0, 0))
            row[:] = (names[piece["name"]], 0, *place, *map(number, values))
            # A named unit has its kind's name, which would otherwise be read as the piece.
            row[self.piece_columns.index("kind")] = self._numbers.get(piece["kind"], 0)
        facts = list(_facts(view))
        rows: dict[str, Iterable[Sequence[_Value]]] = {
            "facts": facts,
            "piles": ([heap["count"] for _, heap in _heaps(pile)] for pile in view["piles"]),
            "holders": ((space, view["holders"][space]) for space in self._held),
            "tracks": (
                (one["low"], one["high"], *(marker["at"] for marker in one["markers"])) for one in view["tracks"]
            ),
        }
        for part, listed in rows.items():
            for row, cells in zip(parts[part], listed, strict=False):
                row[: len(cells)] = list(map(number, cells))
        return vector, len(view["pieces"]) > self._max_pieces or len(facts) > len(parts["facts"])

    def with_prefix(self, vector: NDArray[np.float32], tokens: Sequence[int]) -> NDArray[np.float32]:
        vector = vector.copy()
        parts, latest = self.parts(vector), tokens[-_PREFIX_WORDS:]
        parts["prefix"][: len(latest)] = latest
        parts["pieces"][:, 1] = np.isin(parts["pieces"][:, 0], tokens)
        return vector


def _counter_fields(description: Json) -> list[str]:
    families = description["families"]
    are_used = {
        "steps": any(family["step_word"] for family in families),
        "steps_left": any(family["step_word"] for family in families),
        "spent": any(family["can_be_spent"] for family in families),
        "heap": bool(description["piles"]),
    }
    return [field for field, is_used in are_used.items() if is_used]


def _changing_figures(description: Json) -> list[str]:
    """The names that a piece's `face` can have: columns that differ by step, and values that are shown."""
    names = [name for kind in description["kinds"] for side in kind["steps"] for name in side]
    values = {value["name"] for value in description["values"]}
    for family in description["families"]:
        own = {attribute["name"] for attribute in family["attributes"]}
        own.update(
            name for kind in description["kinds"] if kind["family"] == family["name"] for name in kind["attributes"]
        )
        names += [name for name in family["show"] if name in values - own]
    return list(dict.fromkeys(names))


def _heaps(pile: Json) -> Iterator[tuple[int, Json]]:
    """Each heap of a deck or bag, with its number in the `heap` column."""
    yield from ((number, pile[name]) for number, name in enumerate(_HEAPS, 1) if name in pile)
    yield from ((_IN_HAND, hand) for hand in pile.get("hands", {}).values())


def _pieces(view: Json) -> list[Json]:
    """Each with its `heap`. Those in a pile or the discards come last, so that they are the first not to fit."""
    heaps = {name: number for pile in view["piles"] for number, heap in _heaps(pile) for name in heap["pieces"]}
    pieces = [piece | {"heap": heaps[piece["name"]]} if piece["name"] in heaps else piece for piece in view["pieces"]]
    put_away = [_HEAPS.index(name) + 1 for name in ("pile", "discards")]
    return sorted(pieces, key=lambda piece: piece.get("heap") in put_away)


def _facts(view: Json) -> Iterator[tuple[_Value, ...]]:
    """All else in a view, as rows of a name, a value and keys. A list has a row for each item."""
    for name, value in (view["options"] | view["variables"]).items():
        keyed = isinstance(value, list) and all(isinstance(entry, dict) for entry in value)
        entries = value if keyed else [{"key": (), "value": value}]
        for entry in entries:
            items = entry["value"] if isinstance(entry["value"], list) else [entry["value"]]
            yield from ((name, item, *entry["key"]) for item in items)
    for number, order in enumerate(view["orders"]):
        yield from (("#order", word, number, place) for place, word in enumerate(Action(order).words))
    for piece in view["pieces"]:
        for name, value in piece["attributes"].items():
            if isinstance(value, list):
                yield from ((name, item, piece["name"]) for item in value)
    for change in view["changes"]:
        yield "#put" if change["present"] else "#clear", change["terrain"], *change["spaces"]
