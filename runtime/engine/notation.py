"""How values are written in actions, views and events, and how names are read back."""

import difflib
import functools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar, cast

from scnc.runtime.engine.cache import Cache
from scnc.runtime.engine.geometry import NOWHERE, Geometry
from scnc.runtime.engine.titles import Titles
from scnc.runtime.errors import IllegalAction, trusts_rules, unreadable
from scnc.runtime.limits import LARGEST_NUMBER
from scnc.runtime.records import Action, Event, Reason, folded, spoken
from scnc.runtime.stored import tables
from scnc.runtime.stored.values import NAME, Piece, Plain, Value, Values

T = TypeVar("T")
Pieces = Sequence[Piece]
Writer = Callable[[Pieces, Value], Plain]
EventWriter = Callable[[Pieces, Values], Event]
Labels = Mapping[str, Mapping[str, str]]  # For a type, what sentences call some of its values.
Speller = Callable[[Value], str]
_FLAGS = {"yes": True, "no": False}


class Notation:
    def __init__(self, members: Mapping[str, Sequence[str]], geometry: Geometry) -> None:
        self.members = members
        self.geometry = geometry
        self.space_names = Cache(geometry.name)
        # For the start of an action, the whole action that ends with each space. Listing moves is mostly this.
        self.ending_in: Cache[str, Cache[int, Action]] = Cache(
            lambda start: Cache(lambda space: Action(start + self.space_names[space]), 1000), 200
        )
        self.writers: Cache[str, Writer] = Cache(self._writer)
        self.spaces = Cache(self._find_space)
        self._indexes = {kind: {name: index for index, name in enumerate(names)} for kind, names in members.items()}

    def plain(self, pieces: Pieces, kind: str, value: Value) -> Plain:
        """A value as JSON: names for everything but numbers and flags."""
        return None if value is None else self.writers[kind](pieces, value)

    @trusts_rules
    def _writer(self, kind: str) -> Writer:
        def write_list(pieces: Pieces, values: Values) -> Plain:
            return [None if value is None else write_item(pieces, value) for value in values]

        def write_piece(pieces: Pieces, piece: int) -> Plain:
            return pieces[piece][NAME]

        def write_name(pieces: Pieces, number: int) -> Plain:
            return names[number]

        if kind.startswith("maybe "):
            return self.writers[kind.removeprefix("maybe ")]
        if kind.startswith("list of "):
            write_item = self.writers[kind.removeprefix("list of ")]
            return cast("Writer", write_list)
        if kind == "piece":
            return cast("Writer", write_piece)
        if kind == "space" or kind in self.members:
            names = self.space_names if kind == "space" else self.members[kind]
            return cast("Writer", write_name)
        return cast("Writer", lambda pieces, value: value)

    def speller(self, pieces: Pieces, kind: str) -> Speller:
        """The function that writes a value of this type as one word."""
        if kind == "space":
            return cast("Speller", self.space_names.__getitem__)
        if kind in ("number", "flag"):
            return spoken
        return cast("Speller", functools.partial(self.writers[kind], pieces))

    def read(self, kind: str, word: str) -> Value:
        """The value that a word names, if it is no piece. Letter case matters only where it tells two names apart."""
        if kind == "space":
            return self.spaces[word]
        if kind == "number":
            if not re.fullmatch(r"-?[0-9]{1,16}", word) or abs(int(word)) > LARGEST_NUMBER:
                raise unreadable(f"'{word}' is not a number")
            return int(word)
        if kind == "text":
            return word
        if kind == "flag":
            return look_up(word, _FLAGS, "answer")
        if kind not in self._indexes:
            raise unreadable(f"a {kind} cannot be written as one word")
        return look_up(word, self._indexes[kind], kind)

    def _find_space(self, word: str) -> int:
        if word == self.space_names[NOWHERE]:
            return NOWHERE
        layer_name, _, label = word.rpartition(".")
        layers = [layer for layer in self.geometry.layers if folded(layer_name) in ("", folded(layer.name))]
        boxes = {name: layer.first + place for layer in layers for place, name in enumerate(layer.boxes)}
        found = [space for layer in layers if self.geometry.terrain[space := layer.find(label)]]
        if label in boxes or not found:
            return look_up(label, boxes, "space", word)
        if len(found) > 1:
            raise _ambiguous(word, map(self.geometry.name, found))
        return found[0]


def _ambiguous(word: str, names: Iterable[str]) -> IllegalAction:
    return IllegalAction((Reason(f"'{word}' could be {' or '.join(names)}"),), "ambiguous")


def look_up(word: str, names: Mapping[str, T], what: str, written: str | None = None) -> T:
    if word in names:
        return names[word]
    wanted = folded(word)
    alike = [name for name in names if folded(name) == wanted]
    if len(alike) > 1:
        raise _ambiguous(word, alike)
    if not alike:
        problem = f"There is no {what} called '{written or word}'"
        if near := difflib.get_close_matches(word[:80], names, n=1):
            problem += f". Did you mean {near[0]}?"
        raise unreadable(problem)
    return names[alike[0]]


def _labelled(shown: Plain, labels: Mapping[str, str] | None) -> Plain:
    """In a sentence, a member of an enumeration goes by its label."""
    if labels is None:
        return shown
    if isinstance(shown, list):
        return [_labelled(item, labels) for item in shown]
    return labels.get(shown, shown) if isinstance(shown, str) else shown


def _format_string(text: Iterable[str | int]) -> str:
    """A message's text as `str.format` takes it."""
    parts = []
    for part in text:
        if isinstance(part, int):
            parts.append(f"{{{part}}}")
        else:
            parts.append(part.replace("{", "{{").replace("}", "}}"))
    return "".join(parts)


@trusts_rules
def event_writer(notation: Notation, message: tables.Message, labels: Labels) -> EventWriter:
    """The function that makes an event from the values of this message's fields."""
    fields = [(name, notation.writers[kind], labels.get(kind.rpartition(" ")[2])) for name, kind in message.fields]
    pattern, kind = _format_string(message.text), message.kind

    def event(pieces: Pieces, values: Values) -> Event:
        data, words = {}, []
        for (name, write, worded), value in zip(fields, values, strict=True):
            data[name] = shown = None if value is None else write(pieces, value)
            words.append(shown if type(shown) is str and not worded else spoken(_labelled(shown, worded)))
        return Event(kind, pattern.format(*words), data)

    return event


@trusts_rules
def titled(write: EventWriter, message: tables.Message, titles: Titles, labels: Labels) -> EventWriter:
    """The same events, with pieces called by their titles in the text. See `telling` for the value after the last."""
    pattern, count = _format_string(message.text), len(message.fields)

    def called(pieces: Pieces, value: Value, known: tuple[int, ...]) -> Plain:
        if isinstance(value, tuple):
            return [called(pieces, item, known) for item in value]
        return None if value is None else titles.of(pieces, cast("int", value), known)

    def event(pieces: Pieces, values: Values) -> Event:
        plain = write(pieces, values[:count])
        known = cast("tuple[int, ...]", values[count]) if len(values) > count else ()
        words = []
        for (name, kind), value in zip(message.fields, values, strict=False):
            shown = plain.data[name]
            if kind.endswith("piece"):
                shown = called(pieces, value, known)
            elif (message.kind, name) == ("action", "action"):
                shown = titles.in_action(pieces, shown, known)
            words.append(spoken(_labelled(shown, labels.get(kind.rpartition(" ")[2]))))
        return Event(plain.kind, pattern.format(*words), plain.data)

    return event
