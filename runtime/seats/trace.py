"""Records which lines shaped a value, while the ordinary generated code computes it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import attrs

from scnc.runtime.engine import secrecy
from scnc.runtime.engine.state import FIELD_TYPES, KIND, State, Values
from scnc.runtime.errors import MISFITS, Concealed
from scnc.runtime.records import Explanation, Reason, Step, spoken


@attrs.define
class Note:
    clause: int
    amount: Any
    calls: list[Call]


@attrs.define
class Call:
    function: int
    arguments: Values
    result: Any = None
    refused: bool = False
    notes: list[Note] = attrs.Factory(list)
    calls: list[Call] = attrs.Factory(list)  # Those made since the last note.


class Trace:
    def __init__(self, state: State, seat: int) -> None:
        self.state = state.copy()
        self.state.trace = self
        self.seat = seat
        self.current = Call(-1, ())

    def call(self, function: Callable[..., Any], *arguments: Any) -> Call:
        function(self.state, *arguments)
        return self.current.calls.pop()

    def note(self, clause: int, amount: Any) -> None:
        self.current.notes.append(Note(clause, amount, self.current.calls))
        self.current.calls = []

    def refuse(self, clause: int) -> None:
        self.current.refused = True
        self.note(clause, False)

    def variable(self, variable: int, key: Any) -> State:
        if not secrecy.knows_variable(self.state, self.seat, variable, key):
            raise Concealed
        return self.state

    def field(self, piece: int, field: int) -> Any:
        state, attribute = self.state, field - len(FIELD_TYPES)
        fields = state.pieces[piece]
        if not secrecy.sees_piece(state, self.seat, piece):
            raise Concealed
        if (field == KIND or attribute >= 0) and not secrecy.knows_kind(state, self.seat, piece):
            raise Concealed
        attributes = state.rules.data["families"][state.rules.family_of[fields[KIND]]]["fields"]
        is_secret = attribute >= 0 and attributes[attribute]["secret"]
        if is_secret and not secrecy.knows_field(state, self.seat, piece, field):
            raise Concealed
        return fields[field]

    def row(self, piece: int | None) -> Values | None:
        """All of a piece at once, which only a seat that knows each of its fields may have."""
        if piece is None:
            return None
        return tuple(self.field(piece, field) for field in range(len(self.state.pieces[piece])))

    def kin(self, kind: int | None, roster: Values) -> Values:
        self.state.spend(len(roster))
        return tuple(piece for piece in roster if self.field(piece, KIND) == kind)

    def contents(self, holder: int) -> Values:
        held = self.state.contents.get(holder, ())
        if not all(secrecy.sees_piece(self.state, self.seat, piece) for piece in held):
            raise Concealed
        return held

    def supply(self, kind: int) -> int:
        state, family_of = self.state, self.state.rules.family_of
        for piece, fields in enumerate(state.pieces):
            if family_of[fields[KIND]] == family_of[kind] and secrecy.is_unknown(state, self.seat, piece):
                raise Concealed
        return state.supply(kind)

    def own_seat(self, seat: int) -> int:
        if seat != self.seat:
            raise Concealed
        return seat

    def refusals(self, call: Call) -> list[Reason]:
        """The lines that made a yes-or-no rule say no, each followed by the lines behind it."""
        if not call.notes:
            return self._last_refusals(call.calls)
        reasons = []
        for note in (note for note in call.notes if note.amount is False):
            if self._effect(note) in ("forbid", "set"):
                reasons.append(self.state.rules.reason(note.clause))
            if self._effect(note) in ("forbid", "base"):
                reasons += self._last_refusals(note.calls)
        return reasons

    def _last_refusals(self, calls: list[Call]) -> list[Reason]:
        """What a line tried last is what made it say no."""
        return self.refusals(calls[-1]) if calls and calls[-1].result is False else []

    def grounds(self, call: Call) -> list[Reason]:
        """The lines that made a yes-or-no rule say yes."""
        if not call.notes and call.calls and call.calls[-1].result is True:
            return self.grounds(call.calls[-1])
        setting = (note for note in call.notes if note.amount is True and self._effect(note) == "set")
        return [self.state.rules.reason(note.clause) for note in setting]

    def _effect(self, note: Note) -> str:
        effect: str = self.state.rules.data["clauses"][note.clause]["effect"]
        return "forbid" if effect == "require" else effect

    def explanation(self, call: Call) -> Explanation | None:
        rules = self.state.rules
        value = next((entry for entry in rules.data["values"] if entry["function"] == call.function), None)
        if value is None:
            return None
        plain = rules.notation.plain
        typed = zip(value["parameters"], call.arguments, strict=True)
        given = [plain(self.state, parameter[1], argument) for parameter, argument in typed]
        arguments = ", ".join(f"[{spoken(one)}]" if isinstance(one, list) else spoken(one) for one in given)
        steps = tuple(self._step(note, value["type"]) for note in call.notes)
        return Explanation(f"{value['name']}({arguments})", plain(self.state, value["type"], call.result), steps)

    def _step(self, note: Note, kind: str) -> Step:
        rules, effect = self.state.rules, self._effect(note)
        amount: Any
        if effect == "times":
            amount = "/".join(map(str, note.amount)).removesuffix("/1")
        else:
            amount = None if effect in ("forbid", "waive") else rules.notation.plain(self.state, kind, note.amount)
        # Conditions would drown the numbers, and so would values that only pass a figure on without a word.
        deciding = note.calls[-1] if note.calls and kind == "flag" else None
        shown = [call for call in note.calls if not isinstance(call.result, bool) or call is deciding]
        parts = {part.question: part for part in map(self.explanation, shown) if part and self._is_telling(part)}
        return Step(effect, amount, rules.reason(note.clause), tuple(parts.values()))

    def _is_telling(self, shown: Explanation) -> bool:
        worded = type(shown.value) is int and self.state.rules.values[shown.question.partition("(")[0]]["label"]
        return bool(worded) or any(step.effect != "base" or step.parts for step in shown.steps)


def traced(index: int, function: Callable[..., Any]) -> Callable[..., Any]:
    def record(state: State, *arguments: Any) -> Any:
        trace = state.trace
        assert trace is not None
        state.spend(20)
        caller, call = trace.current, Call(index, arguments)
        trace.current = call
        try:
            call.result = function(state, *arguments)
        except MISFITS:
            # Past a refusal, a line may rely on what the refusing line would have ruled out.
            if not call.refused or state.fuel < 0:
                raise
        finally:
            trace.current = caller
        if call.refused:
            call.result = False
        caller.calls.append(call)
        return call.result

    return record
