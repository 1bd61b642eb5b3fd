"""The parts of a view for what a counter shows, for decks and bags, and for places and tracks."""

from typing import cast

from scnc.runtime.engine import secrecy
from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.state import State
from scnc.runtime.errors import trusts_rules
from scnc.runtime.records import Json
from scnc.runtime.stored.tables import Pile
from scnc.runtime.stored.values import IN_PLAY, KIND, NAME, RESERVE, STATUS, Plain, Value


class BoxView:
    def __init__(self, machine: Machine, state: State, seat: int) -> None:
        self.machine, self.state, self.seat, self.rules = machine, state, seat, state.rules

    @trusts_rules
    def _value(self, index: int, *arguments: Value) -> Plain:
        """Each has a budget of its own, since a view asks one of every piece."""
        entry = self.rules.tables.values[index]
        function: Rule[Value] = self.machine.playing.functions.required(entry.function)
        self.state.refuel()
        return self.rules.notation.plain(self.state.pieces, entry.type, function(self.state, *arguments))

    def counter(self, piece: int) -> Json:
        """Only the fields that the piece's family has a use for."""
        rules, fields = self.rules, self.state.pieces[piece]
        family, found = rules.family(fields[KIND]), Json()
        if family.spent is not None:
            found["spent"] = self._value(family.spent, piece)
        if fields[STATUS] == RESERVE and self._has_left_the_map(piece):
            found["off_map"] = True
        is_plain = not (rules.titles.are_used or family.step_word or family.shown)
        if is_plain or not secrecy.knows_kind(self.state, self.seat, piece):
            return found
        if (title := rules.titles.of_known(fields)) != fields[NAME]:
            found["title"] = title
        if family.step_word is not None:
            sides = rules.sides[fields[KIND]]
            lost = min(max(0, cast("int", fields[rules.field_of(family, "steps_lost#")])), len(sides) - 1)
            found |= {"steps": len(sides), "steps_left": len(sides) - lost, "face": dict(sides[lost])}
        if family.shown and fields[STATUS] == IN_PLAY:
            found["face"] = found.get("face", {}) | {name: self._value(value, piece) for name, value in family.shown}
        return found

    def _has_left_the_map(self, piece: int) -> bool:
        """The engine keeps such a piece in reserve, and the compiler notes that it did not just wait there."""
        return self.rules.exits is not None and bool(self.state.entries(self.rules.exits).get(piece))

    def piles(self) -> list[Json]:
        return [self._pile(pile) for pile in self.rules.tables.piles]

    def _listed(self, variable: int) -> tuple[int, ...]:
        return cast("tuple[int, ...]", self.state.value_of(variable))

    def _heap(self, pieces: tuple[int, ...]) -> Json:
        known = (piece for piece in pieces if secrecy.knows_kind(self.state, self.seat, piece))
        return {"count": len(pieces), "pieces": [self.state.pieces[piece][NAME] for piece in known]}

    def _pile(self, pile: Pile) -> Json:
        found = {"name": pile.name, "pile": self._heap(self._listed(pile.contents))}
        if pile.discards is None or pile.on_table is None:
            return found
        on_table, hands = self._listed(pile.on_table), {}
        for player in range(self.rules.nobody):
            controlled = self.state.roster(pile.family, player, RESERVE)
            hands[self.rules.seat_names[player]] = self._heap(tuple(one for one in controlled if one not in on_table))
        discards = self._heap(self._listed(pile.discards))
        return found | {"discards": discards, "in_play": self._heap(on_table), "hands": hands}

    def holders(self) -> Json:
        name = self.rules.notation.space_names
        held = {name[space]: self._value(one.holder, space) for one in self.rules.tables.places for space in one.spaces}
        return {space: None if holder == "nobody" else holder for space, holder in held.items()}

    def tracks(self) -> list[Json]:
        found = []
        for track in self.rules.tables.tracks:
            markers: list[Json] = []
            if self.rules.tables.values[track.position].parameters:
                players = enumerate(self.rules.seat_names[: self.rules.nobody])
                markers += ({"player": name, "at": self._value(track.position, seat)} for seat, name in players)
            else:
                markers.append({"player": None, "at": self._value(track.position)})
            ends = {"low": self._value(track.low), "high": self._value(track.high)}
            found.append({"name": track.name, **ends, "markers": markers})
        return found
