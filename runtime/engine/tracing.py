"""Records which lines shaped a value while generated code computes it, and stops at what the seat may not know."""

from __future__ import annotations

import attrs

from scnc.runtime.engine import secrecy
from scnc.runtime.engine.budget import WEIGHT_OF_A_RECORD
from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.state import State
from scnc.runtime.errors import MISFITS, Concealed, trusts_rules
from scnc.runtime.stored.values import FIELD_TYPES, KIND, KindId, MaybePiece, Value, Values

_STEPS_FOR_A_COPY = 100


@attrs.define
class Note:
    """A line that took effect, and the calls that it made."""

    clause: int
    amount: Value
    calls: list[Call]


@attrs.define
class Call:
    function: int
    arguments: Values
    result: Value = None
    refused: bool = False
    notes: list[Note] = attrs.Factory(list)
    calls: list[Call] = attrs.Factory(list)  # Those made since the last note.


class TracedState(State):
    """The copy of a State that traced code runs on."""

    __slots__ = ("trace",)

    def __init__(self, state: State, trace: Trace) -> None:
        self._copy_from(state)
        self.trace = trace


class Trace:
    def __init__(self, state: State, seat: int) -> None:
        self.state = TracedState(state, self)
        self.seat = seat
        self.current = Call(-1, ())

    def call(self, function: Rule[object], *arguments: Value) -> Call:
        function(self.state, *arguments)
        return self.current.calls.pop()

    def note(self, clause: int, amount: Value) -> None:
        self.current.notes.append(Note(clause, amount, self.current.calls))
        self.current.calls = []

    def refuse(self, clause: int) -> None:
        self.current.refused = True
        self.note(clause, False)

    # The `traced` Python of the instructions calls these. Each raises Concealed if the seat may not know the answer.

    def variable(self, variable: int, key: Value) -> State:
        if not secrecy.knows_variable(self.state, self.seat, variable, key):
            raise Concealed
        return self.state

    @trusts_rules  # The piece may be of a family that lacks the field.
    def field(self, piece: int, field: int) -> Value:
        state, attribute = self.state, field - len(FIELD_TYPES)
        fields = state.pieces[piece]
        if not secrecy.sees_piece(state, self.seat, piece):
            raise Concealed
        if (field == KIND or attribute >= 0) and not secrecy.knows_kind(state, self.seat, piece):
            raise Concealed
        is_secret = attribute >= 0 and state.rules.family(fields[KIND]).fields[attribute].secret
        if is_secret and not secrecy.knows_field(state, self.seat, piece, field):
            raise Concealed
        return fields[field]

    @trusts_rules
    def family(self, piece: int) -> int:
        if not secrecy.sees_piece(self.state, self.seat, piece):
            raise Concealed
        return self.state.rules.family_of[self.state.pieces[piece][KIND]]

    def row(self, piece: MaybePiece) -> Values | None:
        """All of a piece at once, which only a seat that knows each of its fields may have."""
        if piece is None:
            return None
        return tuple(self.field(piece, field) for field in range(len(self.state.pieces[piece])))

    def pieces_of_kind(self, kind: int | None, roster: tuple[int, ...]) -> Values:
        self.state.spend(len(roster))
        return tuple(piece for piece in roster if self.field(piece, KIND) == kind)

    def contents(self, holder: int) -> Values:
        held = self.state.contents.get(holder, ())
        if not all(secrecy.sees_piece(self.state, self.seat, piece) for piece in held):
            raise Concealed
        return held

    def supply(self, kind: KindId) -> int:
        state, family_of = self.state, self.state.rules.family_of
        for piece, fields in enumerate(state.pieces):
            if family_of[fields[KIND]] == family_of[kind] and secrecy.is_unknown(state, self.seat, piece):
                raise Concealed
        return state.supply(kind)

    def own_seat(self, seat: int) -> int:
        if seat != self.seat:
            raise Concealed
        return seat


def traced(index: int, function: Rule[Value]) -> Rule[Value]:
    def record(state: State, /, *arguments: Value) -> Value:
        assert isinstance(state, TracedState)
        trace = state.trace
        state.spend(20)
        state.weight += WEIGHT_OF_A_RECORD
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


def unaware(state: State, function: Rule[Value], arguments: Values) -> tuple[int, ...]:
    """The seats that would be refused an explanation of this call. `function` is the traced one.

    The rules did not ask for this work, so it has a budget of its own. Once that is spent, nobody is taken to know.
    """

    def can_work_it_out(seat: int) -> bool:
        if state.label_fuel <= 0:
            return False
        trace = Trace(state, seat)
        trace.state.fuel = state.label_fuel - _STEPS_FOR_A_COPY - len(state.names) // 16
        trace.state.free_spaces, trace.state.rewarming = 0, None  # Or each copy would be spared its searches afresh.
        try:
            trace.call(function, *arguments)
        except (Concealed, *MISFITS):
            return False
        finally:
            state.label_fuel = trace.state.fuel
        return True

    if can_work_it_out(state.rules.nobody):  # Then everyone can.
        return ()
    return tuple(seat for seat in range(len(state.rules.seat_names)) if not can_work_it_out(seat))
