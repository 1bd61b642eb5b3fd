"""A game that one seat cannot tell from the real one, with the dice and all other secrets drawn afresh.

Nothing drawn here may depend on what is being replaced, or a sample would give it away.
"""

from collections.abc import Sequence
from typing import TypeVar, cast

from scnc.runtime.engine import dice, secrecy
from scnc.runtime.engine.frames import Frame, chained, unchained
from scnc.runtime.engine.geometry import NOWHERE
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.state import State
from scnc.runtime.seats.secret_locals import redraw_locals
from scnc.runtime.stored.values import CONTROLLER, FIELD_TYPES, GONE, HOLDER, KIND, STATUS, Piece, Value

T = TypeVar("T")
_MOST_DRAWS = 20


def sample(machine: Machine, real: State, seat: int, dice_state: int) -> State:
    state = real.copy()
    state.dice = dice_state
    if not state.rules.tables.has_secrets and not state.rules.has_secret_locals:
        state.position_cache = real.position_cache
        return state
    state.revealed = {secret: seats for secret, seats in state.revealed.items() if seat in seats}
    state.frame = _without_unresolved_orders(machine, state, seat)
    is_question = state.offer is not None and state.rules.chance not in state.waiting
    offer = machine.pending_offer(state) if is_question else None
    for _ in range(_MOST_DRAWS):
        _redraw_pieces(state, seat)
        _redraw_variables(state, seat)
        redraw_locals(machine, state, seat)
        if offer and offer.sealed:
            _forget_orders(machine, state, seat)
            return state
        # Whoever is seen to be deciding must have something to decide.
        if not offer or all(offer.has_work(state, other, state.context) for other in state.waiting):
            return state
    machine.resolve(state)
    return state


def _pick(state: State, options: Sequence[T]) -> T:
    state.dice, face = dice.roll_die(state.dice, len(options))
    return options[face - 1]


def _draw(state: State, kind: str, default: Value) -> Value:
    """Any value of a type with few values. Other types fall back on their starting value."""
    members = state.rules.members
    if kind == "flag":
        return _pick(state, (False, True))
    if kind in members and kind not in ("Kind", "Phase", "Region", "Terrain"):
        return _pick(state, range(state.rules.nobody if kind == "Player" else len(members[kind])))
    return default


def _redraw_variables(state: State, seat: int) -> None:
    rules = state.rules
    for index, entry in enumerate(rules.tables.variables):
        if not entry.secret:
            continue
        if entry.role == "internal":  # Such as whether a trigger on a secret has fired.
            state.variables[index] = rules.defaults[index]
            continue
        if not entry.keys:
            if not secrecy.knows_variable(state, seat, index):
                state.variables[index] = _draw(state, entry.type, rules.defaults[index])
            continue
        known = {
            key: value for key, value in state.entries(index).items() if secrecy.knows_variable(state, seat, index, key)
        }
        state.variables[index] = known
        if entry.keys != ("Player",):
            continue
        for player in range(rules.nobody):
            if not secrecy.knows_variable(state, seat, index, player):
                state.set_entry(index, player, _draw(state, entry.type, rules.defaults[index]))


def _redraw_kinds(state: State, unknown: list[int]) -> None:
    rules = state.rules
    used = state.used = dict(state.used)
    counted = {piece for piece in unknown if (~STATUS, piece) not in state.revealed}
    for piece in counted:
        kind = state.pieces[piece][KIND]
        used[kind] = used.get(kind, 0) - 1
    for piece in unknown:
        fields = state.pieces[piece]
        family = rules.family_of[fields[KIND]]
        kinds = [kind for kind, other in enumerate(rules.family_of) if other == family]
        kind = _pick(state, [kind for kind in kinds if state.supply(kind) > 0] or kinds)
        if piece in counted:
            used[kind] = used.get(kind, 0) + 1
        kept = fields[KIND + 1 : len(FIELD_TYPES)]
        state.pieces[piece] = cast("Piece", (kind, *kept, *rules.initial_attributes[family]))
    state.used = {kind: count for kind, count in used.items() if count}


def _redraw_holders(state: State, unknown: list[int]) -> None:
    """Deal each player's hidden pieces afresh among the holders, each of which keeps as many as it had."""
    held = {
        piece: holder
        for piece in unknown
        if (holder := state.pieces[piece][HOLDER]) is not None and piece not in state.contents
    }
    for player in sorted({state.pieces[piece][CONTROLLER] for piece in held}):
        theirs = [piece for piece in held if state.pieces[piece][CONTROLLER] == player]
        state.dice, holders = dice.shuffle(state.dice, sorted(held[piece] for piece in theirs))
        for piece, holder in zip(theirs, holders, strict=True):
            state.put(piece, NOWHERE, holder)


def _redraw_pieces(state: State, seat: int) -> None:
    rules = state.rules
    unknown = [piece for piece in range(len(state.pieces)) if not secrecy.knows_kind(state, seat, piece)]
    _redraw_kinds(state, [piece for piece in unknown if secrecy.is_unknown(state, seat, piece)])
    _redraw_holders(state, unknown)
    for piece, fields in enumerate(state.pieces):
        family = rules.family_of[fields[KIND]]
        for place, entry in enumerate(rules.tables.families[family].fields):
            field, default = len(FIELD_TYPES) + place, rules.initial_attributes[family][place]
            if entry.secret and not secrecy.knows_field(state, seat, piece, field):
                drawn = default if fields[STATUS] == GONE else _draw(state, entry.type, default)
                state.set_field(piece, field, drawn)
    state.rosters = {}


def _without_unresolved_orders(machine: Machine, state: State, seat: int) -> Frame | None:
    """Orders that wait their turn to resolve are frames that have not started. Others' secret ones are dropped."""
    offers = (offer for offer in machine.playing.offers if offer.secret)
    secret = {action.effect for offer in offers for action in offer.actions.values()}
    kept = []
    for procedure, point, values in unchained(state.frame):
        is_secret_order = point == 0 and procedure in secret
        if not is_secret_order or values[0] == seat:  # An effect's first argument is its actor.
            kept.append((procedure, point, values))
    return chained(kept)


def _forget_orders(machine: Machine, state: State, seat: int) -> None:
    """Forget the others' sealed orders, and who has finished: all who were asked are asked again."""
    state.orders = tuple((by, action, arguments, text) for by, action, arguments, text in state.orders if by == seat)
    offer = machine.pending_offer(state)
    waiting = [other for other in state.asked if other != seat and offer.has_work(state, other, state.context)]
    if seat in state.waiting:
        waiting.append(seat)
    state.waiting = tuple(sorted(waiting))
    if not state.waiting:
        machine.resolve(state)
