"""How values are written in actions, views and events, and read back."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

from scnc.runtime.board import Cache
from scnc.runtime.errors import IllegalAction, unreadable
from scnc.runtime.geometry import Geometry
from scnc.runtime.records import Event, Reason, spoken
from scnc.runtime.secrecy import sees_piece
from scnc.runtime.state import HIDDEN, NAME, Entry, State, Values

_FLAGS = {"yes": True, "no": False}


class Notation:
    def __init__(self, members: dict[str, list[str]], geometry: Geometry) -> None:
        self.members = members
        self.geometry = geometry
        self.space_names = Cache(geometry.name)
        self._spaces = Cache(self._find_space)
        self._indexes = {kind: {name: index for index, name in enumerate(names)} for kind, names in members.items()}
        self._boxes = {name: layer.first + place for layer in geometry.layers for place, name in enumerate(layer.boxes)}

    def plain(self, state: State | None, kind: str, value: Any) -> Any:
        """A value as JSON: names for everything but numbers and flags."""
        if value is None or kind in ("number", "flag", "text"):
            return value
        if kind == "space":
            return self.space_names[value]
        if kind == "piece":
            assert state is not None
            return state.pieces[value][NAME]
        if kind in self.members:
            return self.members[kind][value]
        if kind.startswith("maybe "):
            return self.plain(state, kind.removeprefix("maybe "), value)
        return [self.plain(state, kind.removeprefix("list of "), item) for item in value]

    def speller(self, state: State, kind: str) -> Callable[[Any], str]:
        """The function that writes a value of this type as one word."""
        if kind == "space":
            return self.space_names.__getitem__
        return lambda value: spoken(self.plain(state, kind, value))

    def read(self, state: State, seat: int, kind: str, word: str) -> Any:
        """The value that a word names. Letter case matters only where it tells two names apart."""
        if kind.startswith("maybe "):
            return None if word == "none" else self.read(state, seat, kind.removeprefix("maybe "), word)
        if kind == "space":
            return self._spaces[word]
        if kind == "piece":
            names = state.piece_names()
            piece = names.get(word)
            if piece is not None and not state.pieces[piece][HIDDEN]:
                return piece
            return look_up(
                word, {name: piece for name, piece in names.items() if sees_piece(state, seat, piece)}, "piece"
            )
        if kind == "number":
            if not re.fullmatch(r"-?[0-9]{1,15}", word):
                raise unreadable(f"'{word}' is not a number")
            return int(word)
        if kind == "text":
            return word
        if kind != "flag" and kind not in self._indexes:
            raise unreadable(f"a {kind} cannot be written as one word")
        return look_up(word, _FLAGS, "answer") if kind == "flag" else look_up(word, self._indexes[kind], kind)

    def _find_space(self, word: str) -> int:
        layer_name, _, label = word.rpartition(".")
        layers = [layer for layer in self.geometry.layers if _folded(layer_name) in ("", _folded(layer.name))]
        found = [space for layer in layers if self.geometry.terrain[space := layer.find(label)]]
        if len(found) > 1 and label not in self._boxes:
            raise _ambiguous(word, map(self.geometry.name, found))
        return found[0] if found and label not in self._boxes else int(look_up(label, self._boxes, "space", word))


def _folded(word: str) -> str:
    return unicodedata.normalize("NFC", word).casefold()


def _ambiguous(word: str, names: Iterable[str]) -> IllegalAction:
    return IllegalAction((Reason(f"'{word}' could be {' or '.join(names)}"),), "ambiguous")


def look_up(word: str, names: dict[str, Any], what: str, written: str | None = None) -> Any:
    if word in names:
        return names[word]
    folded = _folded(word)
    alike = [name for name in names if _folded(name) == folded]
    if len(alike) > 1:
        raise _ambiguous(word, alike)
    if not alike:
        near = difflib.get_close_matches(word[:80], names, n=1)
        raise unreadable(
            f"There is no {what} called '{written or word}'" + "".join(f". Did you mean {name}?" for name in near)
        )
    return names[alike[0]]


def event(state: State, entry: Entry) -> Event:
    message, _, values = entry
    template, plain = state.rules.data["messages"][message], state.rules.notation.plain
    fields = template["fields"]
    shown = [plain(state, field[1], value) for field, value in zip(fields, values, strict=True)]
    text = "".join([part if isinstance(part, str) else spoken(shown[part]) for part in template["text"]])
    return Event(template["kind"], text, {field[0]: value for field, value in zip(fields, shown, strict=True)})


def render(state: State, message: int, values: Values) -> str:
    return event(state, (message, None, values)).text
