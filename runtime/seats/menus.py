"""An action in the making, for a front end: what each word stands for, what may follow, and where to look.

It uses only the choices and the refusals that the seat could ask for, and what its view shows of a piece.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, cast

from scnc.runtime import forms
from scnc.runtime.engine import secrecy
from scnc.runtime.engine.geometry import NOWHERE
from scnc.runtime.engine.reading import read_piece
from scnc.runtime.engine.state import State
from scnc.runtime.errors import MISFITS, IllegalAction
from scnc.runtime.forms import Choice, Mention, Menu, Parameter, Usage
from scnc.runtime.records import Reason
from scnc.runtime.seats.decisions import Question, Roll
from scnc.runtime.stored.values import IN_PLAY, KIND, NAME, SPACE, STATUS

_Kind = Literal["piece", "space", "card", "word"]
_WAYPOINT: Parameter = {"name": "via", "type": "space", "set": False, "route": False}


class _Reading(NamedTuple):
    arguments: list[tuple[Parameter, str]]
    unfilled: Sequence[Parameter]  # The first may be a set that is still open.


def wrong(reasons: Iterable[Reason]) -> Menu:
    return _blank() | {"state": "wrong", "reasons": [cast("forms.Reason", one.to_json()) for one in reasons]}


def _blank() -> Menu:
    return {
        "state": "unfinished",
        "action": None,
        "parameter": None,
        "chosen": [],
        "choices": [],
        "reasons": [],
        "layer": None,
    }


class MenuWriter:
    def __init__(self, asked: Question | Roll, state: State, seat: int) -> None:
        self._asked, self._state, self._seat, self._rules = asked, state, seat, state.rules
        self._decks = {pile.family for pile in state.rules.tables.piles if pile.discards is not None}

    def menu(self, words: list[str]) -> Menu:
        """Raises IllegalAction if the words lead to no legal action."""
        words, following = self._following(words)
        if not following and len(words) > 2 and words[-1].lower() == "via":
            following = self._waypoints(words)
        if not following:
            self._state.refuel()
            is_set_open = words.count("[") > words.count("]")
            self._asked.judge([*words, "]"] if is_set_open else words)
        if not words:
            return self._of_actions(following)
        usage = self._asked.usage(words[0])
        arguments, unfilled = _read(usage, words[1:])
        chosen = [self._mention(parameter, word) for parameter, word in arguments]
        choices = [self._choice(words, unfilled, word) for word in following]
        return _blank() | {
            "state": "unfinished" if choices else "whole",
            "action": usage,
            "parameter": unfilled[0].copy() if choices else None,
            "chosen": chosen,
            "choices": choices,
            "layer": self._layer(chosen, choices),
        }

    def _following(self, words: list[str]) -> tuple[list[str], list[str]]:
        """A set is opened without asking."""
        self._state.refuel()
        following = self._asked.choices(words)
        return self._following([*words, "["]) if following == ["["] else (words, following)

    def _waypoints(self, words: list[str]) -> list[str]:
        """Of the spaces that a move could end on, those that it can pass on its way."""
        *start, _, _ = words
        return [space for space in self._following(start)[1] if self._is_legal([*words, space])]

    def _is_legal(self, words: list[str]) -> bool:
        self._state.refuel()
        try:
            self._asked.judge(words)
        except IllegalAction:
            return False
        return True

    def _of_actions(self, names: list[str]) -> Menu:
        usages = [self._asked.usage(name) for name in names]
        choices: list[Choice] = [
            {
                "word": usage["name"],
                "kind": "word",
                "type": None,
                "title": usage["label"] or usage["name"].replace("_", " ").capitalize(),
                "spaces": [],
                "text": usage["name"],
                "whole": not usage["parameters"],
            }
            for usage in usages
        ]
        return _blank() | {"choices": choices, "layer": self._layer([], self._first_arguments(usages))}

    def _first_arguments(self, usages: Iterable[Usage]) -> Iterator[Mention]:
        for usage in (usage for usage in usages if usage["parameters"]):
            with suppress(*MISFITS):  # Whoever chooses this action will hear of the failure.
                _, following = self._following([usage["name"]])
                yield from (self._mention(usage["parameters"][0], word) for word in following if word != "]")

    def _choice(self, words: list[str], unfilled: Sequence[Parameter], word: str) -> Choice:
        parameter, *later = unfilled
        closing: Mention = {"word": word, "kind": "word", "type": None, "title": "That is all", "spaces": []}
        mention = closing if word == "]" else self._mention(parameter, word)
        is_whole = not later and (word == "]" or not parameter["set"])
        return {**mention, "text": " ".join([*words, word]), "whole": is_whole}

    def _layer(self, chosen: Sequence[Mention], choices: Iterable[Mention]) -> str | None:
        """The board of the latest argument, for as long as it has any of the choices. Or else the one with most."""
        geometry, spaces = self._rules.board.geometry, self._rules.notation.spaces
        if len(geometry.layers) == 1:
            return geometry.layers[0].name

        def layers(mentions: Iterable[Mention]) -> list[str]:
            return [geometry.layer_of[spaces[space]].name for mention in mentions for space in mention["spaces"]]

        latest, offered = next(reversed(layers(chosen)), None), Counter(layers(choices))
        return latest if latest in offered or not offered else offered.most_common(1)[0][0]

    def _mention(self, parameter: Parameter, word: str) -> Mention:
        type_name = parameter["type"].removeprefix("list of ")
        rules, plain_type = self._rules, type_name.removeprefix("maybe ")
        kind: _Kind = "word"
        title: str | None = None
        spaces: Sequence[int] = ()
        is_absent = plain_type != type_name and word == "none"
        if plain_type == "piece" and not is_absent:
            kind, word, title, spaces = self._piece(word)
        elif plain_type == "space" and not is_absent:
            space = rules.notation.spaces[word]
            word = rules.notation.space_names[space]
            if space != NOWHERE:
                kind, title, spaces = "space", self._space_title(space), (space,)
        elif plain_type in rules.members and not is_absent:
            member = cast("int", rules.notation.read(plain_type, word))
            word = rules.members[plain_type][member]
            title = rules.labels.get(plain_type, {}).get(word)
            if plain_type == "Kind":
                title = rules.tables.kinds[member].title
            elif plain_type == "Region":
                title, spaces = rules.tables.board.regions[member].label, rules.tables.board.regions[member].spaces
        names = [rules.notation.space_names[space] for space in spaces]
        return {"word": word, "kind": kind, "type": type_name, "title": title or word, "spaces": names}

    def _piece(self, word: str) -> tuple[_Kind, str, str, Sequence[int]]:
        """One that is on offer unseen, as in a blind draw, has only its name."""
        state, titles = self._state, self._rules.titles
        piece = self._piece_called(word)
        fields = state.pieces[piece]
        kind: _Kind = "card" if self._rules.family_of[fields[KIND]] in self._decks else "piece"
        title = titles.of_known(fields) if secrecy.knows_kind(state, self._seat, piece) else fields[NAME]
        is_on_the_map = fields[STATUS] == IN_PLAY and secrecy.sees_piece(state, self._seat, piece)
        return kind, fields[NAME], title, (fields[SPACE],) if is_on_the_map else ()

    def _piece_called(self, word: str) -> int:
        piece = self._state.names.get(word)
        if piece is not None and secrecy.sees_piece(self._state, self._seat, piece):
            return piece
        try:
            return read_piece(self._state, self._seat, word)
        except IllegalAction:
            if piece is None:
                raise
            return piece

    def _space_title(self, space: int) -> str:
        rules = self._rules
        name, layer = rules.notation.space_names[space], rules.board.geometry.layer_of[space]
        if title := rules.labels.get("space", {}).get(name):
            return title
        boxes = next(entry.boxes for entry in rules.tables.board.layers if entry.name == layer.name)
        return (boxes[space - layer.first].label if boxes else "") or layer.label(space)


def _read(usage: Usage, words: Iterable[str]) -> _Reading:
    arguments, unfilled = [], usage["parameters"]
    for word in words:
        if not unfilled:  # The word is `via`.
            unfilled = [_WAYPOINT]
            continue
        if word not in ("[", "]"):
            arguments.append((unfilled[0], word))
        if word == "]" or not (unfilled[0]["set"] or unfilled[0] is _WAYPOINT):
            unfilled = unfilled[1:]
    return _Reading(arguments, unfilled)
