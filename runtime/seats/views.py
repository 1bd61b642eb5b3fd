"""What one seat may see of a game, built by adding only what that seat knows."""

from typing import cast

from scnc.runtime.engine import secrecy
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.state import State
from scnc.runtime.records import Json, Outcome
from scnc.runtime.seats.box import BoxView
from scnc.runtime.stored.tables import Variable, is_internal
from scnc.runtime.stored.values import (
    ACTIVE,
    AUDIENCE,
    CONTROLLER,
    ENDINGS_HELD,
    FACING,
    FIELD_TYPES,
    GONE,
    HIDDEN,
    HOLDER,
    IN_PLAY,
    KIND,
    NAME,
    OUTER_PHASE,
    OWNER,
    PHASE,
    POINTS,
    SPACE,
    STATUS,
    Plain,
    Value,
)


def points(state: State) -> dict[str, int]:
    names = state.rules.seat_names
    scores = cast("dict[Value, int]", state.entries(POINTS))
    return {names[seat]: scores.get(seat, 0) for seat in range(state.rules.nobody)}


def outcome(state: State) -> Outcome | None:
    if state.outcome is None:
        return None
    index, seats = state.outcome
    ending = state.rules.tables.endings[index]
    winners = tuple(state.rules.seat_names[seat] for seat in seats)
    if winners:
        result = "victory"
    elif ending.result == "defeat":
        result = "defeat"
    else:
        result = "draw"
    return Outcome(ending.name, ending.label, result, winners, points(state), _endings_held(state, index))


def _endings_held(state: State, first: int) -> dict[str, str]:
    held = {first, *cast("tuple[int, ...]", _internal(state, ENDINGS_HELD, "list of number") or ())}
    return {ending.name: ending.label for index, ending in enumerate(state.rules.tables.endings) if index in held}


def _internal(state: State, name: str, type_name: str) -> Value:
    index = state.rules.internal(name, type_name)
    return None if index is None else state.value_of(index)


def outer_phase(state: State) -> Plain:
    return state.rules.notation.plain((), "Phase", _internal(state, OUTER_PHASE, "Phase") or None)


def options(state: State) -> Json:
    return _variables(state, state.rules.nobody, "option")


def waiting_for(state: State, seat: int) -> list[str]:
    """Who has yet to hand in a sealed order, or has a secret choice to make, is not for others to know."""
    offer = None if state.offer is None else state.rules.tables.offers[state.offer]
    is_private_question = offer is not None and (offer.sealed or offer.secret)
    is_private_roll = state.rules.chance in state.waiting and state.variables[AUDIENCE] is not None
    private = is_private_question or is_private_roll
    return [state.rules.seat_names[other] for other in state.waiting if other == seat or not private]


def view(machine: Machine, state: State, seat: int) -> Json:
    rules, ended, box = state.rules, outcome(state), BoxView(machine, state, seat)
    seen = [
        piece
        for piece, fields in state.unarchived()
        if fields[STATUS] != GONE and secrecy.sees_piece(state, seat, piece)
    ]
    return {
        "player": _player(state, seat),
        "active": _player(state, state.value_of(ACTIVE)),
        "phase": rules.notation.plain((), "Phase", state.value_of(PHASE) or None),
        "outer_phase": outer_phase(state),
        "waiting_for": waiting_for(state, seat),
        "orders": [text for by, _, _, text in state.orders if by == seat],
        "points": points(state),
        "pieces": [_piece(state, seat, piece) | box.counter(piece) for piece in seen],
        "piles": box.piles(),
        "holders": box.holders(),
        "tracks": box.tracks(),
        "variables": _variables(state, seat, "variable"),
        "options": options(state),
        "changes": [_change(state, *change) for change in state.board.changes],
        "outcome": ended.to_json() if ended else None,
    }


def _player(state: State, seat: Value) -> Plain:
    return None if seat == state.rules.nobody else state.rules.notation.plain((), "Player", seat)


def _piece(state: State, seat: int, piece: int) -> Json:
    rules, fields = state.rules, state.pieces[piece]
    plain, family = rules.notation.plain, rules.family(fields[KIND])
    known = secrecy.knows_kind(state, seat, piece)
    attributes = {
        entry.name: plain(state.pieces, entry.type, fields[field])
        for field, entry in enumerate(family.fields, len(FIELD_TYPES))
        if known and not is_internal(entry.name)
        if not entry.secret or secrecy.knows_field(state, seat, piece, field)
    }
    return {
        "name": fields[NAME],
        "kind": plain(state.pieces, "Kind", fields[KIND]) if known else None,
        "family": family.name,
        "owner": _player(state, fields[OWNER]),
        "controller": _player(state, fields[CONTROLLER]),
        "space": plain(state.pieces, "space", fields[SPACE]) if fields[STATUS] == IN_PLAY else None,
        "holder": plain(state.pieces, "piece", fields[HOLDER]),
        "facing": plain(state.pieces, "Direction", fields[FACING]) if "facing" in family.show else None,
        "hidden": fields[HIDDEN],
        "holds": len(state.contents.get(piece, ())),
        "attributes": attributes,
    }


def _variables(state: State, seat: int, role: str) -> Json:
    shown: Json = {}
    plain = state.rules.notation.plain
    for index, entry in enumerate(state.rules.tables.variables):
        if entry.role != role:
            continue
        if entry.keys:
            entries = state.entries(index)
            known = (key for key in entries if secrecy.knows_variable(state, seat, index, key))
            shown[entry.name] = [_entry(state, entry, key, entries[key]) for key in sorted(known, key=repr)]
        elif secrecy.knows_variable(state, seat, index):
            shown[entry.name] = plain(state.pieces, entry.type, state.value_of(index))
    return shown


def _entry(state: State, variable: Variable, key: Value, value: Value) -> Json:
    plain = state.rules.notation.plain
    parts = zip(variable.keys, secrecy.key_parts(key, variable.keys), strict=True)
    return {"key": [plain(state.pieces, *part) for part in parts], "value": plain(state.pieces, variable.type, value)}


def _change(state: State, what: str, present: bool, feature: int, here: int, there: int) -> Json:
    plain = state.rules.notation.plain
    spaces = plain(state.pieces, "list of space", (here, there) if there else (here,))
    return {"change": what, "present": present, "terrain": plain(state.pieces, "Terrain", feature), "spaces": spaces}
