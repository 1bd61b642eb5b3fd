"""How values are written in actions, views and events, and read back."""

from __future__ import annotations

import difflib
import functools
import re
from collections.abc import Callable, Iterable
from typing import Any

from scnc.runtime.engine.board import Cache
from scnc.runtime.engine.geometry import NOWHERE, Geometry
from scnc.runtime.engine.secrecy import sees_piece
from scnc.runtime.engine.state import HIDDEN, NAME, State, Values
from scnc.runtime.errors import IllegalAction, unreadable
from scnc.runtime.limits import LARGEST_NUMBER
from scnc.runtime.records import Action, Event, Json, Reason, folded, spoken

Writer = Callable[[Any, Any], Any]
EventWriter = Callable[[State, Values], Event]
Speller = Callable[[Any], str]
_FLAGS = {"yes": True, "no": False}


class Notation:
    def __init__(self, members: dict[str, list[str]], geometry: Geometry) -> None:
        self.members = members
        self.geometry = geometry
        self.space_names = Cache(geometry.name)
        # For the start of an action, the whole action that ends with each space. Listing moves is mostly this.
        self.ending_in: Cache[str, Cache[int, Action]] = Cache(
            lambda start: Cache(lambda space: Action(start + self.space_names[space]), 1000), 200
        )
        self.writers: Cache[str, Writer] = Cache(self._writer)
        self._spaces = Cache(self._find_space)
        self._indexes = {kind: {name: index for index, name in enumerate(names)} for kind, names in members.items()}

    def plain(self, state: State | None, kind: str, value: Any) -> Any:
        """A value as JSON: names for everything but numbers and flags."""
        return None if value is None else self.writers[kind](state, value)

    def _writer(self, kind: str) -> Writer:
        if kind.startswith("maybe "):
            return self.writers[kind.removeprefix("maybe ")]
        if kind.startswith("list of "):
            item = self.writers[kind.removeprefix("list of ")]
            return lambda state, values: [None if value is None else item(state, value) for value in values]
        if kind == "piece":
            return lambda state, piece: state.pieces[piece][NAME]
        names = self.space_names if kind == "space" else self.members.get(kind)
        return (lambda state, value: value) if names is None else (lambda state, value: names[value])

    def speller(self, state: State, kind: str) -> Speller:
        """The function that writes a value of this type as one word."""
        if kind == "space":
            return self.space_names.__getitem__
        return spoken if kind in ("number", "flag") else functools.partial(self.writers[kind], state)

    def read(self, state: State, seat: int, kind: str, word: str) -> Any:
        """The value that a word names. Letter case matters only where it tells two names apart."""
        if kind == "piece":
            piece = state.names.get(word)
            if piece is not None and not state.pieces[piece][HIDDEN]:
                return piece
            seen = {name: piece for name, piece in state.names.items() if sees_piece(state, seat, piece)}
            return look_up(word, seen, "piece")
        if kind.startswith("maybe "):
            return None if word == "none" else self.read(state, seat, kind.removeprefix("maybe "), word)
        if kind == "space":
            return self._spaces[word]
        if kind == "number":
            if not re.fullmatch(r"-?[0-9]{1,16}", word) or abs(int(word)) > LARGEST_NUMBER:
                raise unreadable(f"'{word}' is not a number")
            return int(word)
        if kind == "text":
            return word
        if kind != "flag" and kind not in self._indexes:
            raise unreadable(f"a {kind} cannot be written as one word")
        return look_up(word, _FLAGS, "answer") if kind == "flag" else look_up(word, self._indexes[kind], kind)

    def _find_space(self, word: str) -> int:
        if word == self.space_names[NOWHERE]:
            return NOWHERE
        layer_name, _, label = word.rpartition(".")
        layers = [layer for layer in self.geometry.layers if folded(layer_name) in ("", folded(layer.name))]
        boxes = {name: layer.first + place for layer in layers for place, name in enumerate(layer.boxes)}
        found = [space for layer in layers if self.geometry.terrain[space := layer.find(label)]]
        if label in boxes or not found:
            return int(look_up(label, boxes, "space", word))
        if len(found) > 1:
            raise _ambiguous(word, map(self.geometry.name, found))
        return found[0]


def _ambiguous(word: str, names: Iterable[str]) -> IllegalAction:
    return IllegalAction((Reason(f"'{word}' could be {' or '.join(names)}"),), "ambiguous")


def look_up(word: str, names: dict[str, Any], what: str, written: str | None = None) -> Any:
    if word in names:
        return names[word]
    wanted = folded(word)
    alike = [name for name in names if folded(name) == wanted]
    if len(alike) > 1:
        raise _ambiguous(word, alike)
    if not alike:
        near = difflib.get_close_matches(word[:80], names, n=1)
        raise unreadable(
            f"There is no {what} called '{written or word}'" + "".join(f". Did you mean {name}?" for name in near)
        )
    return names[alike[0]]


def _labelled(shown: Any, labels: dict[str, str] | None) -> Any:
    """In a sentence, a member of an enumeration goes by its label."""
    if labels is None:
        return shown
    return [_labelled(item, labels) for item in shown] if isinstance(shown, list) else labels.get(shown, shown)


def event_writer(notation: Notation, message: Json, labels: Json) -> EventWriter:
    """The function that makes an event from the values of this message's fields."""
    fields = [(name, notation.writers[kind], labels.get(kind.rpartition(" ")[2])) for name, kind in message["fields"]]
    pattern = "".join(
        f"{{{part}}}" if type(part) is int else re.sub("[{}]", r"\g<0>\g<0>", part) for part in message["text"]
    )
    kind = message["kind"]

    def event(state: State, values: Values) -> Event:
        data, words = {}, []
        for (name, write, worded), value in zip(fields, values, strict=True):
            data[name] = shown = None if value is None else write(state, value)
            words.append(shown if type(shown) is str and not worded else spoken(_labelled(shown, worded)))
        return Event(kind, pattern.format(*words), data)

    return event


def render(state: State, message: int, values: Values) -> str:
    return state.rules.events[message](state, values).text
